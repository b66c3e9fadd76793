//! The calling convention, control flow, and more live values than registers.

use vplan::ir::Type;

use super::kernel::{Fill, Form, Sweep, like};
use super::{ELEMENTS, INTEGERS, ODD_INTEGERS, shapes};
use crate::values::{literal, suffix};

const SCALARS: [Type; 9] =
    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::I128, Type::F32, Type::F64, Type::F64];

/// The trampoline passes the arguments to `@f`, which passes them in another order to a function that stores them.
#[test]
fn arguments_and_results() {
    Sweep::run(|sweep| {
        for (count, variant) in (1..=24).flat_map(|count| (0..4).map(move |variant| (count, variant))) {
            sweep.case("call", format!("{count}-{variant}"), |kernel| {
                let mut values = Vec::new();
                let mut stores = String::new();
                for index in 0..count {
                    let ty = match kernel.random.pick(&SCALARS) {
                        ty if variant == 3 && ELEMENTS.contains(&ty) => Type::vector(ty, 128 / ty.bits()),
                        ty => ty,
                    };
                    let extension = if ty.bits() < 32 && !ty.is_vector() { kernel.random.pick(&["", "signext", "zeroext"]) } else { "" };
                    let form = kernel.random.pick(&[Form::Passed, Form::Passed, Form::Passed, Form::Uniform]);
                    values.push((format!("{ty} {extension}"), kernel.input(ty, form, Fill::Edges), format!("%x{index}"), ty));
                    let out = kernel.buffer(ty.element(), ty.lanes() as usize, Fill::Edges, true);
                    values.push(("ptr".into(), out, format!("%out{index}"), Type::PTR));
                    stores += &format!("  store {ty} %x{index}, ptr %out{index}, align 1\n");
                }
                let (_, kept, returned, ty) = values[2 * kernel.random.below(count)].clone();
                values.sort_by_cached_key(|_| kernel.random.word());
                let parameters = Vec::from_iter(values.iter().map(|it| format!("{} {}", it.0, it.2))).join(", ");
                let arguments = Vec::from_iter(values.iter().map(|it| format!("{} {}", it.0, it.1))).join(", ");
                kernel.prelude = format!(
                    "@slot = global ptr @g\ndefine {ty} @g({parameters}) noinline {{\n  call void @record(i64 1)\n{stores}  ret {ty} {returned}\n}}\n"
                );
                let callee = if variant == 0 { kernel.emit("load ptr, ptr @slot") } else { "@g".into() };
                kernel.yields(ty, format!("call {ty} {callee}({arguments})"));
                kernel.output(ty, &kept);
            });
        }
        for (first, second) in ELEMENTS.into_iter().flat_map(|first| ELEMENTS.map(|second| (first, second))) {
            sweep.case("pair result", format!("{first}-{second}"), |kernel| {
                let pair = Type::pair(first, second);
                kernel.prelude = format!(
                    "define {pair} @g({second} %b, {first} %a) noinline {{\n  %half = insertvalue {pair} poison, {first} %a, 0\n  \
                     %both = insertvalue {pair} %half, {second} %b, 1\n  ret {pair} %both\n}}\n"
                );
                let [a, b] = [first, second].map(|ty| kernel.any(ty, Fill::Edges));
                let both = kernel.emit(format!("call {pair} @g({second} {b}, {first} {a})"));
                kernel.yields(first, format!("extractvalue {pair} {both}, 0"));
                kernel.yields(second, format!("extractvalue {pair} {both}, 1"));
            });
        }
    });
}

/// A loop rotates many values through its phis, with and without a call that spoils the registers.
#[test]
fn register_pressure() {
    Sweep::run(|sweep| {
        for ty in [shapes(&ELEMENTS), shapes(&[Type::I1]), ODD_INTEGERS.into()].concat() {
            for count in [3, 10, 35].into_iter().filter(|&count| count * ty.lanes() * ty.bits() <= 40 * 512) {
                sweep.case("pressure", format!("{}-{count}", suffix(ty)), |kernel| {
                    let starts = Vec::from_iter((0..count).map(|_| kernel.any(ty, Fill::Edges)));
                    let trips = kernel.input(Type::I64, Form::Passed, Fill::Below(4));
                    let mask = like(ty, Type::I1);
                    let enabled = kernel.load(mask);
                    kernel.line("br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %next, %latch ]");
                    let kept = Vec::from_iter((0..count).map(|_| kernel.random.below(3) == 0));
                    for (index, start) in starts.iter().enumerate() {
                        let from = (index + 1) % starts.len();
                        let carried = format!("%{}{from}", if kept[from] { "old" } else { "new" });
                        kernel.line(format!("%old{index} = phi {ty} [ {start}, %entry ], [ {carried}, %latch ]"));
                    }
                    let call = kernel.random.pick(&["", "call void @record(i64 %i)\n  "]);
                    kernel.line(format!("%odd = trunc i64 %i to i1\n  br i1 %odd, label %side, label %latch\nside:\n  {call}br label %latch\nlatch:"));
                    for index in 0..count {
                        let other = kernel.random.below(count as usize);
                        let op = kernel.random.pick(if ty.is_float() { &["fadd", "fsub", "select"] } else { &["sub", "xor", "select"] });
                        kernel.line(match op {
                            "select" => format!("%new{index} = select {mask} {enabled}, {ty} %old{other}, {ty} %old{index}"),
                            _ => format!("%new{index} = {op} {ty} %old{other}, %old{index}"),
                        });
                    }
                    kernel.line(format!("%next = add i64 %i, 1\n  %more = icmp ult i64 %i, {trips}\n  br i1 %more, label %loop, label %done\ndone:"));
                    for index in 0..count {
                        let age = kernel.random.pick(&["old", "new"]);
                        kernel.output(ty, &format!("%{age}{index}"));
                    }
                });
            }
        }
    });
}

#[test]
fn switches() {
    Sweep::run(|sweep| {
        for ty in [&INTEGERS[..], &ODD_INTEGERS].concat() {
            for (count, dense) in [(1, false), (3, true), (7, false), (30, true), (30, false)] {
                sweep.case("switch", format!("{ty}-{count}-{dense}"), |kernel| {
                    let tested =
                        kernel.input(ty, Form::Passed, if dense { Fill::Below(count + 2) } else { Fill::Edges });
                    let draw = |case| literal(ty, if dense { case as u128 } else { kernel.random.edge(ty) });
                    let cases = std::collections::BTreeSet::from_iter((0..count).map(draw));
                    let arms = String::from_iter(
                        cases.iter().map(|case| format!("{ty} {case}, label %to{} ", kernel.random.below(4))),
                    );
                    kernel.line(format!("switch {ty} {tested}, label %done [ {arms}]"));
                    kernel.line("\nto0:\n  br label %done\nto1:\n  call void @record(i64 1)\n  br label %to2");
                    kernel.line("\nto2:\n  br label %done\nto3:\n  br label %done\ndone:");
                    kernel.yields(Type::I32, "phi i32 [ 9, %entry ], [ 0, %to0 ], [ 2, %to2 ], [ 3, %to3 ]");
                });
            }
        }
    });
}
