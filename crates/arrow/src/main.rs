//! Compiles a filter-and-aggregate query over Arrow arrays with nulls into one fused loop, checks it
//! against Arrow's own compute kernels, and times both.
//!
//! ```sql
//! SELECT sum(price * quantity), count(price * quantity) WHERE price - discount > 400 AND 40 > quantity
//! ```

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arrow_arith::{aggregate, boolean, numeric};
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, Datum, Int64Array};
use vplan::Compiler;
use vplan::ir::{Builder, IntPredicate, Module, Param, Signature, Type, Value};

const ROWS: usize = 1_000_000;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Null if any column in it is. Arithmetic wraps.
enum Expression {
    Column(usize),
    Literal(i64),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Copy)]
enum Operator {
    Subtract,
    Multiply,
    Greater,
    And,
}

struct Query {
    filter: Expression,
    summed: Expression,
}

#[derive(PartialEq, Debug, Default)]
#[repr(C)]
struct Answer {
    sum: i64,
    count: i64,
}

/// What the compiled code sees of a column.
#[repr(C)]
struct Column {
    values: *const i64,
    validity: *const u8,
    bit_offset: usize,
}

fn main() -> Outcome<()> {
    use {Expression::*, Operator::*};
    let binary = |operator, left, right| Binary(operator, Box::new([left, right]));
    let is_dear = binary(Greater, binary(Subtract, Column(0), Column(2)), Literal(400));
    let filter = binary(And, is_dear, binary(Greater, Literal(40), Column(1)));
    let query = Query { filter, summed: binary(Multiply, Column(0), Column(1)) };
    let columns = [column(1, 1000, 10), column(2, 50, 20), column(3, 100, 0)];

    let start = Instant::now();
    let answer = with_vplan(&query, &columns)?;
    let first = start.elapsed();
    for rows in (0..=70).chain([1001, ROWS]) {
        let batch = columns.each_ref().map(|column| column.slice(ROWS - rows, rows));
        assert_eq!(with_vplan(&query, &batch)?, with_arrow(&query, &batch)?, "on {rows} rows");
    }
    let ours = best_time(|| with_vplan(&query, &columns))?;
    let theirs = best_time(|| with_arrow(&query, &columns))?;
    let empty = columns.each_ref().map(|column| column.slice(0, 0));
    println!("{answer:?} over {ROWS} rows, from both");
    let compiling = best_time(|| with_vplan(&query, &empty))?;
    println!("Arrow's kernels: {theirs:.2?}");
    println!("vplan:           {ours:.2?}, of which {compiling:.2?} to build and compile");
    println!("                 {first:.2?} for the first query of the process");
    if cfg!(debug_assertions) {
        println!("Arrow is not optimized in this build; run with --release to compare the two.");
    } else {
        println!("{:.1}x as fast, compile time included", theirs.div_duration_f64(ours));
    }
    Ok(())
}

/// Numbers below `limit`, one in `null_odds` of them null. It is a slice, so its bitmap starts within a byte.
fn column(seed: usize, limit: u64, null_odds: u64) -> Int64Array {
    let random =
        |row: usize| ((row * row + seed * row) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15 + 2 * seed as u64) >> 24;
    let cell = |row| ((random(row) >> 16).checked_rem(null_odds) != Some(0)).then(|| (random(row) % limit) as i64);
    Int64Array::from_iter((0..ROWS + seed).map(cell)).slice(seed, ROWS)
}

fn with_vplan(query: &Query, columns: &[Int64Array]) -> Outcome<Answer> {
    let nullable = Vec::from_iter(columns.iter().map(|column| column.nulls().is_some()));
    let jit = Compiler::default().jit(&lower(query, &nullable)?)?;
    let function = jit.function::<unsafe extern "C" fn(*mut Answer, *const Column, usize)>("query")?;
    let views = Vec::from_iter(columns.iter().map(|column| Column {
        values: column.values().as_ptr(),
        validity: column.nulls().map_or(std::ptr::null(), |nulls| nulls.validity().as_ptr()),
        bit_offset: column.nulls().map_or(0, |nulls| nulls.offset()),
    }));
    let mut answer = Answer::default();
    let rows = columns.iter().map(Array::len).min().unwrap_or(0);
    // SAFETY: the code reads `rows` values of each column, and as many bits of each that has a bitmap.
    unsafe { function(&mut answer, views.as_ptr(), rows) };
    Ok(answer)
}

/// Builds `query(answer, columns, rows)`, for columns that have a bitmap or do not.
fn lower(query: &Query, nullable: &[bool]) -> Outcome<Module> {
    let mut module = Module::new();
    let mut b = Builder::new(
        &mut module,
        "query",
        Signature::new([Param::NOALIAS, Type::PTR.into(), Type::I64.into()], Type::VOID),
    );
    let [answer, views, rows] = b.params();
    let columns = Vec::from_iter((0..nullable.len()).map(|index| {
        let [values, validity, bit_offset] = [(0, Type::PTR), (8, Type::PTR), (16, Type::I64)].map(|(field, ty)| {
            let address = b.offset(views, (index * size_of::<Column>() + field) as i64);
            b.load(ty, address)
        });
        (values, nullable[index].then_some((validity, bit_offset)))
    }));
    let [zero, one] = [0, 1].map(|number| b.int(Type::I64, number));
    let totals = [b.variable(zero), b.variable(zero)];
    b.for_range(zero, rows, |b, row| {
        let mut is_valid = b.int(Type::I1, 1);
        let [passes, term] = [&query.filter, &query.summed].map(|it| emit(b, it, &columns, row, &mut is_valid));
        let counts = b.and(passes, is_valid);
        b.if_then(counts, |b| {
            b.update(totals[0], |b, sum| b.add(sum, term));
            b.update(totals[1], |b, count| b.add(count, one));
        });
    });
    for (field, total) in [0, 8].into_iter().zip(totals) {
        let address = b.offset(answer, field);
        let value = b.get(total);
        b.store(address, value);
    }
    b.finish()?;
    Ok(module)
}

/// The values of a column, and its bitmap with the offset into that.
type Source = (Value, Option<(Value, Value)>);

/// Computes an expression for one row, and clears `is_valid` where it is null.
fn emit(b: &mut Builder<'_>, expression: &Expression, columns: &[Source], row: Value, is_valid: &mut Value) -> Value {
    match expression {
        Expression::Literal(number) => b.int(Type::I64, (*number).into()),
        Expression::Column(index) => {
            if let Some((bitmap, offset)) = columns[*index].1 {
                let bit = b.load_bit(bitmap, offset, row);
                *is_valid = b.and(*is_valid, bit);
            }
            b.load_element(Type::I64, columns[*index].0, row)
        }
        Expression::Binary(operator, operands) => {
            let [left, right] = operands.each_ref().map(|operand| emit(b, operand, columns, row, is_valid));
            match operator {
                Operator::Subtract => b.sub(left, right),
                Operator::Multiply => b.mul(left, right),
                Operator::Greater => b.icmp(IntPredicate::Sgt, left, right),
                Operator::And => b.and(left, right),
            }
        }
    }
}

fn with_arrow(query: &Query, columns: &[Int64Array]) -> Outcome<Answer> {
    let [passes, terms] = [evaluate(&query.filter, columns)?, evaluate(&query.summed, columns)?];
    let kept = arrow_select::filter::filter(terms.get().0, passes.get().0.as_boolean())?;
    let sum = aggregate::sum(kept.as_primitive::<Int64Type>()).unwrap_or(0);
    Ok(Answer { sum, count: (kept.len() - kept.null_count()) as i64 })
}

/// Runs one of Arrow's kernels for each operator.
fn evaluate(expression: &Expression, columns: &[Int64Array]) -> Outcome<Box<dyn Datum>> {
    let (operator, left, right) = match expression {
        Expression::Literal(number) => return Ok(Box::new(Int64Array::new_scalar(*number))),
        Expression::Column(index) => return Ok(Box::new(columns[*index].clone())),
        Expression::Binary(operator, it) => (operator, evaluate(&it[0], columns)?, evaluate(&it[1], columns)?),
    };
    let result: ArrayRef = match operator {
        Operator::Subtract => numeric::sub_wrapping(&*left, &*right)?,
        Operator::Multiply => numeric::mul_wrapping(&*left, &*right)?,
        Operator::Greater => Arc::new(arrow_ord::cmp::gt(&*left, &*right)?),
        Operator::And => Arc::new(boolean::and(left.get().0.as_boolean(), right.get().0.as_boolean())?),
    };
    Ok(Box::new(result))
}

fn best_time(run: impl Fn() -> Outcome<Answer>) -> Outcome<Duration> {
    (0..15).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        run().map(|_| best.min(start.elapsed()))
    })
}
