//! A small language of array expressions, from source text to running code.
//!
//! ```text
//! cargo run --release --example arrays -- 'sum(where(x > 0, sqrt(x) * y, 0))'
//! cargo run --release --example arrays -- 'c[i,j] += a[i,k] * b[k,j]'
//! ```
//!
//! Arrays hold doubles. An expression has numbers, `+ - * /`, `<` and `>`, which give 1 or 0, and `abs`, `sqrt`, `min`, `max`
//! and `where`. Over `x`, `y` and `z` it becomes one loop, and `sum(…)` may enclose the whole. An assignment in index notation
//! becomes a nest, with a loop for each index.

#[path = "arrays/language.rs"]
mod language;
#[path = "arrays/nest.rs"]
mod nest;

use std::error::Error;
use std::time::Instant;

use language::{Assignment, Element, Expression, Program, emit, evaluate, parse};
use nest::Nest;
use vplan::Compiler;
use vplan::ir::{Builder, Flags, Module, Param, Signature, Type};

const ARRAYS: [&str; 3] = ["x", "y", "z"];
const LENGTH: usize = 10_007;
/// About so many iterations are run of a nest.
const ITERATIONS: f64 = 2.4e6;

type Kernel = unsafe extern "C" fn(*mut f64, *const f64, *const f64, *const f64, usize);

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args().nth(1).unwrap_or("sum(where(x > 0, sqrt(x) * y, max(y, z) / 2))".into());
    match parse(&source)? {
        Program::Map(expression) => run_loop(&source, &expression, false),
        Program::Sum(expression) => run_loop(&source, &expression, true),
        Program::Assign(assignment) => run_nest(&source, &assignment),
    }
}

fn run_nest(source: &str, assignment: &Assignment<'_>) -> Result<(), Box<dyn Error>> {
    let nest = Nest::new(assignment)?;
    let side = ITERATIONS.powf(1.0 / nest.depth().max(2) as f64) as usize;
    let start = Instant::now();
    let module = nest.lower()?;
    let compiler = Compiler::default();
    let compiled = compiler.compile(&module)?;
    let jit = compiled.load()?;
    let compile_time = start.elapsed();

    let [mut actual, mut expected] = [(); 2].map(|()| nest.arrays(side));
    let start = Instant::now();
    nest.call(&jit, &mut actual, side)?;
    let run_time = start.elapsed();
    let start = Instant::now();
    nest.walk(&mut expected, side);
    let walk_time = start.elapsed();
    // Whatever the order of the loops, each sum keeps its own.
    let agree = |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan();
    assert!(expected[0].iter().zip(&actual[0]).all(agree), "the compiled code differs from the tree walk");

    println!("{source} gives {:.4?} and so on", &actual[0][..actual[0].len().min(4)]);
    compiled.nests().iter().for_each(|report| println!("its loops: {}", report.candidates()[report.chosen()]));
    println!(
        "compiled in {compile_time:.0?}; a side of {side} takes {run_time:.1?}, and {walk_time:.1?} by walking the tree"
    );
    Ok(())
}

fn run_loop(source: &str, expression: &Expression<'_>, is_sum: bool) -> Result<(), Box<dyn Error>> {
    if let Some(other) = expression.elements().iter().find(|it| !ARRAYS.contains(&it.array) || !it.indices.is_empty()) {
        return Err(format!(
            "without an assignment the arrays are x, y and z, with no index; `{}` is not",
            other.array
        )
        .into());
    }
    let start = Instant::now();
    let module = lower(expression, is_sum)?;
    let compiler = Compiler::default();
    let compiled = compiler.compile(&module)?;
    let jit = compiled.load()?;
    let kernel = jit.function::<Kernel>("kernel")?;
    let compile_time = start.elapsed();

    let [x, y, z] = [0.7, 1.3, 2.9].map(|rate| Vec::from_iter((0..LENGTH).map(|i| 10.0 * (rate * i as f64).sin())));
    let mut out = vec![1.0; LENGTH];
    let start = Instant::now();
    // SAFETY: the kernel stays within `LENGTH` elements of four separate arrays of that length.
    unsafe { kernel(out.as_mut_ptr(), x.as_ptr(), y.as_ptr(), z.as_ptr(), LENGTH) };
    let run_time = start.elapsed();

    let start = Instant::now();
    let elements =
        Vec::from_iter((0..LENGTH).map(|i| evaluate(expression, &|element| [x[i], y[i], z[i]][column(element)])));
    let walk_time = start.elapsed();
    // The sum may be regrouped; all else is exact.
    let slack = if is_sum { 1e-12 * elements.iter().map(|it| it.abs()).sum::<f64>() } else { 0.0 };
    let expected = if is_sum { vec![elements.iter().sum()] } else { elements };
    let agree = |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= slack;
    assert!(expected.iter().zip(&out).all(agree), "the compiled code differs from the tree walk");

    println!("{source} = {:.4?}{}", &out[..expected.len().min(4)], if is_sum { "" } else { " and so on" });
    compiled.loops().iter().for_each(|report| println!("one loop, with VF {} and UF {}", report.vf(), report.uf()));
    println!(
        "compiled in {compile_time:.0?}; {LENGTH} elements take {run_time:.1?}, and {walk_time:.1?} by walking the tree"
    );
    Ok(())
}

fn column(element: &Element<'_>) -> usize {
    ARRAYS.iter().position(|&name| name == element.array).expect("the names have been checked")
}

/// Builds `kernel(out, x, y, z, length)`. A sum goes to `out[0]`.
fn lower(expression: &Expression<'_>, is_sum: bool) -> Result<Module, vplan::ir::VerifyError> {
    let mut module = Module::new();
    let params = [Param::NOALIAS, Type::PTR.into(), Type::PTR.into(), Type::PTR.into(), Type::I64.into()];
    let mut b = Builder::new(&mut module, "kernel", Signature::new(params, Type::VOID));
    let [out, x, y, z, length] = b.params();
    let first = b.int(Type::I64, 0);
    let zero = b.float(Type::F64, 0.0);
    let total = b.variable(zero);
    b.for_range(first, length, |b, i| {
        let value = emit(b, expression, &|b, element| b.load_element(Type::F64, [x, y, z][column(element)], i));
        if is_sum {
            b.update(total, |b, total| {
                let sum = b.fadd(total, value);
                b.flagged(sum, Flags::REASSOC)
            });
        } else {
            b.store_element(out, i, value);
        }
    });
    if is_sum {
        let sum = b.get(total);
        b.store(out, sum);
    }
    b.finish()?;
    Ok(module)
}
