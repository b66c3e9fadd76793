//! Times compilation: warm, in a fresh process, and as the input grows.

mod common;

use std::process::Command;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use vplan::ir::{Builder, Module, Type, Value};
use vplan::{Compiler, Options};

/// Makes this program compile one kernel and print the nanoseconds that it took.
const FIRST: &str = "--first-compilation";

fn main() {
    if std::env::args().any(|argument| argument == FIRST) {
        let module = common::module(common::KERNELS[0].1);
        let start = Instant::now();
        let _jit = Compiler::new(Options::new()).jit(&module).unwrap();
        return println!("{}", start.elapsed().as_nanos());
    }
    let criterion =
        Criterion::default().warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    let mut criterion = criterion.sample_size(10).configure_from_args();
    warm(&mut criterion);
    first(&mut criterion);
    scaling(&mut criterion, "statements in a loop", long_body);
    scaling(&mut criterion, "loops in a function", many_loops);
    criterion.final_summary();
}

fn warm(criterion: &mut Criterion) {
    let compiler = Compiler::default();
    let mut group = criterion.benchmark_group("warm");
    for (name, body) in common::KERNELS {
        let module = common::module(body);
        group.bench_function(BenchmarkId::new("compile", name), |bencher| {
            bencher.iter(|| compiler.compile(&module).unwrap())
        });
        group.bench_function(BenchmarkId::new("jit", name), |bencher| bencher.iter(|| compiler.jit(&module).unwrap()));
    }
}

fn first(criterion: &mut Criterion) {
    let once = |_| {
        let output = Command::new(std::env::current_exe().unwrap()).arg(FIRST).output().unwrap();
        Duration::from_nanos(String::from_utf8(output.stdout).unwrap().trim().parse().unwrap())
    };
    criterion.bench_function("first in a process", |bencher| bencher.iter_custom(|times| (0..times).map(once).sum()));
}

/// Time is linear if the throughput is the same at each size.
fn scaling(criterion: &mut Criterion, name: &str, build: fn(u64) -> Module) {
    let compiler = Compiler::default();
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for size in [10, 100, 1000, 10_000] {
        let module = build(size);
        group.throughput(Throughput::Elements(size));
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| compiler.compile(&module).unwrap())
        });
    }
}

/// Mixes element `row + number` of a column into a value.
fn statement(b: &mut Builder<'_>, value: Value, column: Value, row: Value, number: u64) -> Value {
    let offset = b.int(Type::I64, number.into());
    let factor = b.int(Type::I32, (2 * number + 3).into());
    let index = b.add(row, offset);
    let element = b.load_element(Type::I32, column, index);
    let scaled = b.mul(value, factor);
    b.xor(scaled, element)
}

fn long_body(statements: u64) -> Module {
    common::module(|b, [out, x, y, n]| {
        common::each_row(b, n, |b, row| {
            let first = b.load_element(Type::I32, x, row);
            let last = (0..statements).fold(first, |value, number| statement(b, value, y, row, number));
            b.store_element(out, row, last);
        });
    })
}

fn many_loops(loops: u64) -> Module {
    common::module(|b, [out, x, _, n]| {
        for number in 0..loops {
            common::each_row(b, n, |b, row| {
                let old = b.load_element(Type::I32, out, row);
                let new = statement(b, old, x, row, number);
                b.store_element(out, row, new);
            });
        }
    })
}
