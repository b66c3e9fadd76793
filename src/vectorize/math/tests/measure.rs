//! The large accuracy sweep behind `docs/math.md`. LLVM compiles the formulas, so the figures do not
//! depend on our back end.

use std::process::Command;

use super::{ELEMENTS, define, functions};
use crate::ir::{Access, Block, Flags, IntPredicate, Label, MathFn, Module, Op, Type, Value};
use crate::vectorize::math::expand;

#[test]
#[ignore = "takes minutes, and needs llc-22, clang-22, glibc 2.35 and AVX-512"]
fn measure() {
    let samples = std::env::var("SAMPLES").unwrap_or("24000000".into());
    let stem = std::env::temp_dir().join("vplan-math").display().to_string();
    let source = format!("{stem}.ll");
    let object = format!("{stem}.o");
    let harness = concat!(env!("CARGO_MANIFEST_DIR"), "/src/vectorize/math/tools/measure.c");
    for (cpu, bytes, isa) in [("x86-64-v4", 64, 'e'), ("x86-64-v3", 32, 'd'), ("x86-64-v2", 16, 'b')] {
        if !cpu.parse::<crate::Target>().unwrap().runs_here() {
            continue;
        }
        let loops = functions().flat_map(|function| ELEMENTS.map(|element| array_loop(function, element, bytes)));
        std::fs::write(&source, link(loops)).unwrap();
        println!("{cpu}");
        run("llc-22", &[&format!("-mcpu={cpu}"), "-relocation-model=pic", "-filetype=obj", &source, "-o", &object]);
        let options = format!(
            "-O2 -march={cpu} -DBYTES={bytes} -DISA=\"{isa}\" -DFLOATS=\"{}\" -DDOUBLES=\"{}\" -lmvec -lm -o",
            bytes / 4,
            bytes / 8
        );
        run("clang-22", &[harness, &object].into_iter().chain(options.split(' ')).chain([&*stem]).collect::<Vec<_>>());
        run(&stem, &[&samples]);
    }
}

fn run(program: &str, arguments: &[&str]) {
    let status =
        Command::new(program).args(arguments).status().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(status.success(), "{program} failed");
}

/// The functions of all the modules as one text. LLVM needs no declarations of its intrinsics.
fn link(modules: impl Iterator<Item = Module>) -> String {
    let text: String = modules.map(|module| crate::text::print(&module)).collect();
    text.lines()
        .filter(|line| !line.starts_with("declare") && !line.starts_with('!'))
        .flat_map(|line| [line.split(", !").next().unwrap(), "\n"])
        .collect()
}

/// `void NAME_ELEMENT(out, x, y, size)`, which takes `bytes` at a time.
fn array_loop(function: MathFn, element: Type, bytes: u32) -> Module {
    let ty = Type::vector(element, bytes / element.bytes());
    define(&format!("void @{}_{element}(ptr, ptr, ptr, i64)", function.keyword()), |cursor| {
        let [body, exit] = [(); 2].map(|()| cursor.function.add_block(Label::Unnamed));
        let zero = cursor.int(Type::I64, 0);
        cursor.jump(body);
        cursor.block = body;
        let offset = cursor.phi(Type::I64, &[(zero, Block::ENTRY)]);
        let [out, x, y] = [0, 1, 2].map(|param| cursor.emit(Op::Gep(1), Type::PTR, &[Value(param), offset]));
        let args = [x, y].map(|address| cursor.emit(Op::Load(Access::default()), ty, &[address]));
        let result = expand(cursor, function, Flags::NONE, &args[..function.arity()], bytes > 16);
        cursor.emit(Op::Store(Access::default()), Type::VOID, &[out, result]);
        let next = cursor.with_constant(Op::Add, offset, bytes.into());
        let goes_on = cursor.compare(IntPredicate::Ult, next, Value(3));
        cursor.branch(goes_on, body, exit);
        cursor.function.add_incoming(offset, next, cursor.block);
        cursor.block = exit;
        cursor.terminate(Op::Return, &[], &[]);
    })
}
