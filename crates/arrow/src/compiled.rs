//! Answers a query with one loop, which vplan compiles.

use std::mem::offset_of;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use vplan::Compiler;
use vplan::ir::{Builder, IntPredicate, Module, Param, Signature, Type, Value};

use crate::Outcome;
use crate::lineitem::Field;
use crate::query::{Answer, Expression, Operator, Query};

/// What the compiled code sees of a column.
#[repr(C)]
struct Column {
    /// The numbers, or the bytes of all the strings.
    values: *const u8,
    /// Where each string starts, and the last one ends.
    offsets: *const i32,
    validity: *const u8,
    bit_offset: usize,
}

pub fn run(query: &Query, table: &[ArrayRef]) -> Outcome<Answer> {
    let nullable = Vec::from_iter(table.iter().map(|column| column.nulls().is_some()));
    let jit = Compiler::default().jit(&lower(query, &nullable)?)?;
    let function = jit.function::<unsafe extern "C" fn(*mut i64, *const Column, usize)>("query")?;
    let columns = Vec::from_iter(table.iter().map(view));
    let mut answer = query.empty_answer();
    let rows = table.iter().map(|column| column.len()).min().unwrap_or(0);
    // SAFETY: the code reads `rows` cells of each column, and writes only to the groups that the answer has.
    unsafe { function(answer.as_mut_ptr(), columns.as_ptr(), rows) };
    Ok(answer)
}

fn view(column: &ArrayRef) -> Column {
    let (values, offsets) = match column.as_string_opt::<i32>() {
        Some(strings) => (strings.value_data().as_ptr(), strings.value_offsets().as_ptr()),
        None => (column.as_primitive::<Int64Type>().values().as_ptr().cast(), std::ptr::null()),
    };
    let validity = column.nulls().map_or(std::ptr::null(), |nulls| nulls.validity().as_ptr());
    Column { values, offsets, validity, bit_offset: column.nulls().map_or(0, |nulls| nulls.offset()) }
}

/// Builds `query(answer, columns, rows)`, for columns that have a bitmap or do not.
fn lower(query: &Query, nullable: &[bool]) -> Outcome<Module> {
    let mut module = Module::new();
    let signature = Signature::new([Param::NOALIAS, Type::PTR.into(), Type::I64.into()], Type::VOID);
    let mut b = Builder::new(&mut module, "query", signature);
    let [answer, columns, rows] = b.params();
    b.for_range(b.num(0), rows, |b, index| {
        let row = Row { columns, nullable, index };
        let passes = row.value_or_zero(b, &query.filter);
        b.if_then(passes, |b| {
            let totals = query.group.as_ref().map_or(answer, |(group, count)| {
                let group = row.value_or_zero(b, group);
                let group = b.below(group, *count as u64);
                let first = b.mul(group, b.num(query.totals_in_a_group()));
                b.element(Type::I64, answer, first)
            });
            for (field, term) in [Expression::Literal(1)].iter().chain(&query.sums).enumerate() {
                let term = row.value_or_zero(b, term);
                let total = b.load_element(Type::I64, totals, b.num(field));
                let total = b.add(total, term);
                b.store_element(totals, b.num(field), total);
            }
        });
    });
    b.finish()?;
    Ok(module)
}

struct Row<'a> {
    columns: Value,
    nullable: &'a [bool],
    index: Value,
}

impl Row<'_> {
    /// Zero stands for null.
    fn value_or_zero(&self, b: &mut Builder<'_>, expression: &Expression) -> Value {
        let mut is_valid = b.int(Type::I1, 1);
        let value = self.emit(b, expression, &mut is_valid);
        b.select(is_valid, value, b.num(0))
    }

    /// Computes an expression, and clears `is_valid` if it is null.
    fn emit(&self, b: &mut Builder<'_>, expression: &Expression, is_valid: &mut Value) -> Value {
        match *expression {
            Expression::Literal(number) => b.int(Type::I64, number.into()),
            Expression::Column(field) => {
                let values = self.values(b, field, is_valid);
                b.load_element(Type::I64, values, self.index)
            }
            Expression::Equals(field, text) => self.begins(b, field, IntPredicate::Eq, text, is_valid),
            Expression::StartsWith(field, text) => self.begins(b, field, IntPredicate::Sge, text, is_valid),
            Expression::Binary(operator, ref operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.emit(b, operand, is_valid));
                match operator {
                    Operator::Add => b.add(left, right),
                    Operator::Subtract => b.sub(left, right),
                    Operator::Multiply => b.mul(left, right),
                    Operator::Greater => b.icmp(IntPredicate::Sgt, left, right),
                    Operator::And => b.and(left, right),
                }
            }
        }
    }

    /// Whether a string begins with a text, and its length compares so with the text's.
    fn begins(&self, b: &mut Builder<'_>, field: Field, test: IntPredicate, text: &str, is_valid: &mut Value) -> Value {
        let bytes = self.values(b, field, is_valid);
        let offsets = self.member(b, field, offset_of!(Column, offsets), Type::PTR);
        let next = b.add(self.index, b.num(1));
        let [start, end] = [self.index, next].map(|index| b.load_element(Type::I32, offsets, index));
        let length = b.sub(end, start);
        let is_long_enough = b.icmp(test, length, b.num(text.len()));
        let compare = |b: &mut Builder<'_>| {
            let first = b.element(Type::I8, bytes, start);
            b.bytes_are(first, text.as_bytes())
        };
        b.if_value(is_long_enough, compare, |b| b.num(0))
    }

    /// The address of a column's values. Clears `is_valid` if this row's is null.
    fn values(&self, b: &mut Builder<'_>, field: Field, is_valid: &mut Value) -> Value {
        if self.nullable[field as usize] {
            let bitmap = self.member(b, field, offset_of!(Column, validity), Type::PTR);
            let offset = self.member(b, field, offset_of!(Column, bit_offset), Type::I64);
            let bit = b.load_bit(bitmap, offset, self.index);
            *is_valid = b.and(*is_valid, bit);
        }
        self.member(b, field, offset_of!(Column, values), Type::PTR)
    }

    fn member(&self, b: &mut Builder<'_>, field: Field, offset: usize, ty: Type) -> Value {
        let address = b.offset(self.columns, (field as usize * size_of::<Column>() + offset) as i64);
        b.load_invariant(ty, address)
    }
}
