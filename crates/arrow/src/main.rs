//! Compiles queries over Arrow arrays into one fused loop each, checks them against Arrow's own compute kernels, and
//! times both. Two are TPC-H's Q1 and Q6, one filters by strings, and one reads columns with nulls.

mod compiled;
mod kernels;
mod lineitem;
mod query;

use std::error::Error;
use std::time::{Duration, Instant};

use arrow_array::{Array, ArrayRef};
use lineitem::Field::*;
use query::{Answer, Expression, Query};

const ROWS: usize = 1_000_000;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let table = lineitem::generate(ROWS, false);
    let with_nulls = lineitem::generate(ROWS, true);
    let queries = [
        ("TPC-H Q1", pricing_summary(), &table),
        ("TPC-H Q6", revenue_change(), &table),
        ("strings", mailed_in_person(), &table),
        ("nulls", dear_and_few(), &with_nulls),
    ];
    let start = Instant::now();
    compiled::run(&revenue_change(), &last_rows(&table, 0))?;
    println!("The first compilation of the process takes {:.2?}.\n", start.elapsed());
    println!("{ROWS} rows     Arrow     vplan  of which compiling  times as fast");
    for (name, query, table) in queries {
        for rows in (0..=70).chain([1001, ROWS]) {
            let batch = last_rows(table, rows);
            assert_eq!(compiled::run(&query, &batch)?, kernels::run(&query, &batch)?, "{name} on {rows} rows");
        }
        let theirs = best_time(|| kernels::run(&query, table))?;
        let ours = best_time(|| compiled::run(&query, table))?;
        let compiling = best_time(|| compiled::run(&query, &last_rows(table, 0)))?;
        println!("{name:12} {theirs:9.2?} {ours:9.2?} {compiling:19.2?} {:14.1}", theirs.div_duration_f64(ours));
    }
    if cfg!(debug_assertions) {
        println!("\nArrow is not optimized in this build; run with --release to compare the two.");
    }
    Ok(())
}

/// The sums of Q1, from which its averages follow.
fn pricing_summary() -> Query {
    let discounted = || Price.column() * (Expression::from(100) - Discount.column());
    let charge = discounted() * (Tax.column() + 100.into());
    Query {
        filter: ShipDate.column().below(lineitem::day(1998) + 245),
        group: Some((ReturnFlag.column() * 2.into() + LineStatus.column(), 6)),
        sums: vec![Quantity.column(), Price.column(), discounted(), charge, Discount.column()],
    }
}

fn revenue_change() -> Query {
    let is_in_year = ShipDate.column().above(lineitem::day(1994) - 1) & ShipDate.column().below(lineitem::day(1995));
    let has_discount = Discount.column().above(4) & Discount.column().below(8);
    Query {
        filter: is_in_year & has_discount & Quantity.column().below(24),
        group: None,
        sums: vec![Price.column() * Discount.column()],
    }
}

fn mailed_in_person() -> Query {
    let filter = Expression::Equals(ShipMode, "MAIL") & Expression::StartsWith(ShipInstruction, "DELIVER");
    Query { filter, group: None, sums: vec![Price.column()] }
}

fn dear_and_few() -> Query {
    let filter = (Price.column() - Discount.column()).above(4_000_000) & Quantity.column().below(40);
    Query { filter, group: None, sums: vec![Price.column() * Quantity.column()] }
}

/// Such a slice's bitmaps may start within a byte.
fn last_rows(table: &[ArrayRef], rows: usize) -> Vec<ArrayRef> {
    table.iter().map(|column| column.slice(column.len() - rows, rows)).collect()
}

fn best_time(run: impl Fn() -> Outcome<Answer>) -> Outcome<Duration> {
    (0..15).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        run().map(|_| best.min(start.elapsed()))
    })
}
