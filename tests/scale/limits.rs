//! What happens past each limit of the planner and the back end.

use vplan::ir::{Builder, Module, Param, Signature, Type};
use vplan::text::{parse, print};
use vplan::{Compiler, Error, LoopReport, Options, Target};

use crate::assert_agrees;
use crate::shapes::{SHAPES, nest};

fn shape(name: &str, instructions: usize) -> Module {
    parse(&SHAPES.iter().find(|shape| shape.name == name).unwrap().text(instructions)).unwrap()
}

fn reports(module: &Module, options: Options) -> Vec<LoopReport> {
    Compiler::new(options).vectorize(module).unwrap().loops().to_vec()
}

fn reason(report: &LoopReport) -> &str {
    report.remark().map_or("", |remark| remark.reason())
}

#[test]
fn a_loop_past_a_limit_stays_scalar_and_says_why() {
    for (name, within, past, cause) in [
        ("arithmetic in a loop", 19_000, 21_000, "20,000 instructions"),
        ("branches in a loop", 700, 4000, "1,024 blocks"),
        ("sums in a loop", 1200, 1400, "more than 256 values"),
        ("stores in a loop", 2500, 2700, "1024 memory accesses"),
        ("overlaps in a loop", 100, 300, "256 overlap checks"),
    ] {
        let [within, past] = [within, past].map(|size| reports(&shape(name, size), Options::new().vf(2)).remove(0));
        assert_eq!((within.vf(), past.vf()), (2, 1), "{name}: {}", reason(&within));
        assert!(reason(&past).contains(cause), "{name}: {}", reason(&past));
    }
}

#[test]
fn a_forced_pair_is_lowered_once_the_function_has_grown_enough() {
    let largest = Options::new().target(Target::X86_64_V2).vf(64).uf(8);
    for (name, size) in [("arithmetic in a loop", 3000), ("loops", 3000)] {
        let reports = reports(&shape(name, size), largest.clone());
        let last = reports.last().unwrap();
        assert!(last.vf() > 1 && last.vf() * last.uf() < 512 && reason(last).contains("grow past"), "{name}: {last:?}");
        assert!(reports.len() == 1 || (reports[0].vf(), reports[0].uf()) == (64, 8));
    }
}

#[test]
fn loops_nest_to_a_limit() {
    let compile = |depth| {
        let source = format!("define void @f(ptr %a, i64 %n) {{ {} ret void }}", nest(0, depth));
        Compiler::default().jit(&parse(&source).unwrap()).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!((compile(512), compile(513)), (Ok(()), Err("in @f: loops may not nest deeper than 512".into())));
}

#[test]
fn a_function_that_comes_to_millions_of_instructions_is_refused() {
    let steps = (0..4200).map(|k| format!("%v{} = add <1024 x i64> %v{k}, %v0\n", k + 1)).collect::<String>();
    let source = format!(
        "define void @f(ptr %p) {{ %v0 = load <1024 x i64>, ptr %p {steps} store <1024 x i64> %v4200, ptr %p ret void }}"
    );
    let error =
        Compiler::new(Options::new().target(Target::X86_64_V2)).compile(&parse(&source).unwrap()).err().unwrap();
    assert!(matches!(&error, Error::Unsupported(cause) if cause.contains("2,000,000 instructions")), "{error}");
}

#[test]
fn too_many_values_around_too_many_side_paths_are_refused() {
    let count = 3000;
    let each = |piece: fn(usize) -> String| (0..count).map(piece).collect::<String>();
    let source = format!(
        "define i64 @f(ptr %p, i64 %r0) {{ {} {} {} ret i64 %r{count}  out: ret i64 0 }}",
        each(|k| format!("%x{k} = load volatile i64, ptr %p\n")),
        each(|k| format!(
            "%c{k} = icmp eq i64 %r0, %x{k}  br i1 %c{k}, label %side{k}, label %b{k}
             side{k}: store i64 {k}, ptr %p  br label %out  b{k}:\n"
        )),
        each(|k| format!("%r{} = udiv i64 %r{k}, %x{k}\n", k + 1)),
    );
    let error = Compiler::default().jit(&parse(&source).unwrap()).unwrap_err();
    assert!(matches!(&error, Error::Unsupported(cause) if cause.contains("side paths")), "{error}");
}

#[test]
fn variables_that_would_need_too_many_phis_stay_in_memory() {
    let mut module = Module::new();
    let signature = Signature::new([Param::NOALIAS, Type::PTR.into(), Type::I64.into()], Type::I64);
    let mut b = Builder::new(&mut module, "f", signature);
    let [_, input, n] = b.params();
    let [zero, step] = [0, 11].map(|number| b.int(Type::I64, number));
    let types = [Type::I64, Type::int(24), Type::I8];
    let variables = Vec::from_iter((0..400).map(|k| {
        let initial = b.int(types[k % 3], k as i128);
        b.variable(initial)
    }));
    b.for_range(zero, n, |b, i| {
        let state = b.mul(i, step);
        let end = b.new_block("end");
        let cases = Vec::from_iter((0..400).map(|k| (k, b.new_block("case"))));
        b.switch(state, &cases, end);
        for (&(_, case), &variable) in cases.iter().zip(&variables) {
            b.switch_to(case);
            b.update(variable, |b, old| {
                let number = b.load_element(b.type_of(old), input, i);
                b.add(old, number)
            });
            b.jump(end);
        }
        b.switch_to(end);
    });
    let total = variables.iter().fold(n, |total, &variable| {
        let value = b.get(variable);
        let scaled = b.mul(total, step);
        let value = if b.type_of(value) == Type::I64 { value } else { b.zext(value, Type::I64) };
        b.add(scaled, value)
    });
    b.ret(total);
    b.finish().unwrap();

    assert!((1..400).contains(&print(&module).matches("alloca").count()));
    assert_agrees("variables", &module, &Compiler::new(Options::new().verify(true)).jit(&module).unwrap(), 0);
}
