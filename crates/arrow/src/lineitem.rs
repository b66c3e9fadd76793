//! Generates rows like those of TPC-H's `lineitem`. Money is in cents, rates in hundredths, and flags are dictionary codes.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, StringArray};

/// The columns, in the table's order.
#[derive(Clone, Copy)]
pub enum Field {
    Quantity,
    Price,
    Discount,
    Tax,
    ShipDate,
    ReturnFlag,
    LineStatus,
    ShipMode,
    ShipInstruction,
}

const MODES: &[&str] = &["REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB"];
const INSTRUCTIONS: &[&str] = &["DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN"];

/// The first day of a year, counted from 1970.
pub fn day(year: i64) -> i64 {
    365 * (year - 1970) + (year - 1969) / 4
}

/// With nulls, one price and one quantity in ten is missing.
pub fn generate(rows: usize, with_nulls: bool) -> Vec<ArrayRef> {
    let numbers =
        |cell: &dyn Fn(usize) -> Option<i64>| -> ArrayRef { Arc::new(Int64Array::from_iter((0..rows).map(cell))) };
    let strings = |seed: u64, choices: &[&str]| -> ArrayRef {
        let cell = |row| choices[random(seed, row, choices.len() as i64) as usize];
        Arc::new(StringArray::from_iter_values((0..rows).map(cell)))
    };
    let is_present = |seed, row| !with_nulls || random(seed, row, 10) != 0;
    let quantity = |row| 1 + random(1, row, 50);
    let shipped = |row| day(1992) + 1 + random(2, row, 2526);
    let today = day(1995) + 167;
    let has_arrived = |row| shipped(row) + 1 + random(3, row, 30) <= today;
    vec![
        numbers(&|row| is_present(4, row).then(|| quantity(row))),
        numbers(&|row| is_present(5, row).then(|| quantity(row) * (90_000 + random(6, row, 120_000)))),
        numbers(&|row| Some(random(7, row, 11))),
        numbers(&|row| Some(random(8, row, 9))),
        numbers(&|row| Some(shipped(row))),
        numbers(&|row| Some(if has_arrived(row) { 2 * random(9, row, 2) } else { 1 })),
        numbers(&|row| Some((shipped(row) > today).into())),
        strings(10, MODES),
        strings(11, INSTRUCTIONS),
    ]
}

fn random(seed: u64, row: usize, limit: i64) -> i64 {
    let stir = |bits: u64, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((0..3).fold(seed << 40 | row as u64, stir) >> 24) as i64 % limit
}
