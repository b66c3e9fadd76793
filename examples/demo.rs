//! Builds a loop, compiles it in this process, checks it against the scalar code and times both.
//!
//! The loop is a query's inner loop: the sum of `price * quantity` over the rows whose price is above a limit.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use vplan::ir::{Builder, IntPredicate, Module, Signature, Type};
use vplan::{Compiler, Options, Target};

const ROWS: usize = 4003;
const LIMIT: i32 = 500;

type Revenue = unsafe extern "C" fn(*const i32, *const i32, i32, usize) -> i32;

fn main() -> Result<(), Box<dyn Error>> {
    let module = build()?;
    let compiler = Compiler::new(Options::new());
    let scalar_jit = Compiler::new(Options::new().vf(1).uf(1)).jit(&module)?;
    let compiled = compiler.compile(&module)?;
    let vector_jit = compiled.load()?;
    let vector = vector_jit.function::<Revenue>("revenue")?;
    let scalar = scalar_jit.function::<Revenue>("revenue")?;

    let prices: Vec<i32> = (0..ROWS).map(|row| (row * 7919 % 1000) as i32).collect();
    let quantities: Vec<i32> = (0..ROWS).map(|row| (row % 13) as i32).collect();
    // SAFETY: the function reads `rows` elements of each column, and both have at least that many.
    let call = |function: Revenue, rows: usize| unsafe {
        function(prices.as_ptr(), quantities.as_ptr(), LIMIT, rows.min(ROWS))
    };

    let mut expected = 0;
    for rows in 0..=ROWS {
        assert_eq!((call(*vector, rows), call(*scalar, rows)), (expected, expected), "with {rows} rows");
        let row = prices.get(rows).zip(quantities.get(rows));
        expected += row.filter(|&(&price, _)| price > LIMIT).map_or(0, |(price, quantity)| price * quantity);
    }

    let report = &compiled.loops()[0];
    let [vector_time, scalar_time] = [*vector, *scalar].map(|function| best_time(|| call(function, ROWS)));
    println!("chose VF {} x UF {} for target {}", report.vf(), report.uf(), Target::native());
    println!("compiled and loaded in {:.0?}", best_time(|| compiler.jit(&module)));
    println!("matches the scalar code on 0 to {ROWS} rows");
    println!("{vector_time:.1?} against {scalar_time:.1?}: {:.1}x faster", scalar_time.div_duration_f64(vector_time));
    Ok(())
}

fn build() -> Result<Module, Box<dyn Error>> {
    let mut module = Module::new();
    let mut b =
        Builder::new(&mut module, "revenue", Signature::new([Type::PTR, Type::PTR, Type::I32, Type::I64], Type::I32));
    let [prices, quantities, limit, rows] = b.params();
    let first = b.int(Type::I64, 0);
    let nothing = b.int(Type::I32, 0);
    let total = b.variable(nothing);
    b.for_range(first, rows, |b, row| {
        let price = b.load_element(Type::I32, prices, row);
        let quantity = b.load_element(Type::I32, quantities, row);
        let is_dear = b.icmp(IntPredicate::Sgt, price, limit);
        b.if_then(is_dear, |b| {
            let amount = b.mul(price, quantity);
            b.update(total, |b, total| b.add(total, amount));
        });
    });
    let result = b.get(total);
    b.ret(result);
    b.finish()?;
    Ok(module)
}

/// The time of one run, from the best of many batches.
fn best_time<T>(run: impl Fn() -> T) -> Duration {
    let batch = |_| {
        let start = Instant::now();
        (0..20).for_each(|_| drop(black_box(run())));
        start.elapsed() / 20
    };
    (0..30).map(batch).min().unwrap_or_default()
}
