//! Times assignments in the index notation of `examples/arrays.rs`, across sizes: as planned, and in the order written.

#![expect(dead_code, reason = "the example's language has more than assignments")]

#[path = "../../../examples/arrays/language.rs"]
mod language;
#[path = "../../../examples/arrays/nest.rs"]
mod nest;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use language::Program;
use nest::Nest;
use vplan::{Compiler, Options};

const PROGRAMS: [(&str, &str); 4] = [
    ("product", "c[i,j] += a[i,k] * b[k,j]"),
    ("distances", "d[i,j] += abs(p[i,k] - q[j,k])"),
    ("matrix_vector", "y[i] += m[i,j] * x[j]"),
    ("transpose", "t[i,j] = m[j,i]"),
];
const SIDES: [usize; 4] = [16, 133, 512, 1024];

fn nests(criterion: &mut Criterion) {
    for (name, source) in PROGRAMS {
        let Ok(Program::Assign(assignment)) = language::parse(source) else { panic!("`{source}` is an assignment") };
        let nest = Nest::new(&assignment).unwrap();
        let module = nest.lower().unwrap();
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for (order, options) in [("planned", Options::new()), ("as written", Options::new().nest_plan(0))] {
            let jit = Compiler::new(options).jit(&module).unwrap();
            for side in SIDES {
                let mut arrays = nest.arrays(side);
                group.throughput(Throughput::Elements(side.pow(nest.depth() as u32) as u64));
                group.bench_function(BenchmarkId::new(order, side), |bencher| {
                    bencher.iter(|| nest.call(&jit, &mut arrays, side).unwrap())
                });
            }
        }
        group.finish();
    }
}

criterion_group!(benches, nests);
criterion_main!(benches);
