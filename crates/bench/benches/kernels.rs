//! Times kernels with each VF × UF. The pair that the cost model picks is marked `model`.

mod common;

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use vplan::{Compiler, Options};

const ROWS: usize = 2003;

type Kernel = unsafe extern "C" fn(*mut f32, *const f32, *const f32, usize);

#[repr(align(64))]
struct Column([f32; ROWS]);

fn pairs(criterion: &mut Criterion) {
    // As integers too, these have mixed signs and sizes.
    let column =
        |seed: usize| Box::new(Column(std::array::from_fn(|row| ((row * row + 1) * seed % 1009) as f32 - 504.5)));
    let mut out = column(0);
    let x = column(7919);
    let y = column(104_729);
    for (name, body) in common::KERNELS {
        let module = common::module(body);
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(ROWS as u64));
        let unforced = Compiler::default().vectorize(&module).unwrap();
        let pick = (unforced.loops()[0].vf(), unforced.loops()[0].uf());
        for (vf, uf) in (0..7).flat_map(|log| (1..=Options::MAX_UF).map(move |uf| (1 << log, uf))) {
            let jit = Compiler::new(Options::new().vf(vf).uf(uf)).jit(&module).unwrap();
            let kernel = jit.function::<Kernel>("kernel").unwrap();
            group.bench_function(format!("{vf}x{uf}{}", if (vf, uf) == pick { " model" } else { "" }), |bencher| {
                // SAFETY: each kernel stays within the first `ROWS` elements of its three separate columns.
                bencher.iter(|| unsafe { kernel(out.0.as_mut_ptr(), x.0.as_ptr(), y.0.as_ptr(), ROWS) });
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(100))
        .sample_size(20)
        .nresamples(2000);
    targets = pairs
}
criterion_main!(benches);
