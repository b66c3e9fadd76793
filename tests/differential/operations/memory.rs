//! Masked accesses, addresses, stack memory and data.

use vplan::ir::Type;

use super::kernel::{Fill, Form, Kernel, Sweep, like};
use super::{ELEMENTS, INTEGERS, shapes, vectors};
use crate::values::suffix;

/// A mask, and the number of elements that it needs. Disabled lanes often lie in an unreadable page.
fn mask_and_extent(kernel: &mut Kernel, ty: Type, partial: bool) -> (String, usize) {
    let mask = like(ty, Type::I1);
    let lanes = ty.lanes() as usize;
    let form = kernel.random.pick(&[Form::Loaded, Form::Loaded, Form::Loaded, Form::Constant]);
    let extent = if partial { kernel.random.below(lanes) } else { lanes };
    let enabled = kernel.input(mask, form, if partial { Fill::Prefix(extent) } else { Fill::Edges });
    (format!("{mask} {enabled}"), extent)
}

#[test]
fn masked_accesses() {
    Sweep::run(|sweep| {
        for (ty, partial) in vectors(&ELEMENTS).into_iter().flat_map(|ty| [(ty, false), (ty, true)]) {
            let name = suffix(ty);
            let detail = format!("{}-{partial}", suffix(ty));
            for (op, pointer) in [("load", ".p0"), ("expandload", "")] {
                sweep.case(&format!("masked.{op}"), &detail, |kernel| {
                    let (mask, extent) = mask_and_extent(kernel, ty, partial);
                    let address = kernel.buffer(ty.element(), extent, Fill::Edges, false);
                    let fresh = kernel.any(ty, Fill::Edges);
                    let other = kernel.random.pick(&[fresh.as_str(), "zeroinitializer", "poison"]);
                    kernel.yields(
                        ty,
                        format!(
                            "call {ty} @llvm.masked.{op}.{name}{pointer}(ptr align 1 {address}, {mask}, {ty} {other})"
                        ),
                    );
                });
            }
            for (op, pointer) in [("store", ".p0"), ("compressstore", "")] {
                sweep.case(&format!("masked.{op}"), &detail, |kernel| {
                    let (mask, extent) = mask_and_extent(kernel, ty, partial);
                    let address = kernel.buffer(ty.element(), extent, Fill::Edges, true);
                    let value = kernel.load(ty);
                    kernel.line(format!(
                        "call void @llvm.masked.{op}.{name}{pointer}({ty} {value}, ptr align 1 {address}, {mask})"
                    ));
                });
            }
        }
    });
}

#[test]
fn gathers_and_scatters() {
    Sweep::run(|sweep| {
        for (ty, index) in
            vectors(&ELEMENTS).into_iter().flat_map(|ty| [Type::I8, Type::I32, Type::I64].map(|it| (ty, it)))
        {
            let indices = like(ty, index);
            let pointers = like(ty, Type::PTR);
            let masks = like(ty, Type::I1);
            let element = ty.element();
            let name = format!("{}.{}", suffix(ty), suffix(pointers));
            for op in ["gather", "scatter"] {
                sweep.case(op, format!("{}-{index}", suffix(ty)), |kernel| {
                    // Indices run from -20 to 19, and those of disabled lanes may be anything.
                    let table = kernel.buffer(element, 40, Fill::Edges, op == "scatter");
                    let middle = kernel.emit(format!("getelementptr {element}, ptr {table}, i64 20"));
                    let raw = kernel.input(indices, Form::Loaded, Fill::Below(40));
                    let wild = kernel.load(indices);
                    let near = kernel.emit(format!("sub {indices} {raw}, splat ({index} 20)"));
                    let mask = if kernel.random.below(3) == 0 { "splat (i1 true)".into() } else { kernel.load(masks) };
                    let at = kernel.emit(format!("select {masks} {mask}, {indices} {near}, {indices} {wild}"));
                    let addresses = kernel.emit(format!("getelementptr {element}, ptr {middle}, {indices} {at}"));
                    let place = format!("{pointers} align 1 {addresses}, {masks} {mask}");
                    let value = kernel.any(ty, Fill::Edges);
                    if op == "gather" {
                        kernel.yields(ty, format!("call {ty} @llvm.masked.gather.{name}({place}, {ty} {value})"));
                    } else {
                        kernel.line(format!("call void @llvm.masked.scatter.{name}({ty} {value}, {place})"));
                    }
                });
            }
        }
    });
}

#[test]
fn addresses() {
    Sweep::run(|sweep| {
        for ty in shapes(&INTEGERS) {
            sweep.case("getelementptr", suffix(ty), |kernel| {
                let words = like(ty, Type::I64);
                let pointers = like(ty, Type::PTR);
                let bits = kernel.load(words);
                let mut address = kernel.emit(format!("inttoptr {words} {bits} to {pointers}"));
                for _ in 0..3 {
                    let scale = kernel.random.pick(&[1_u64, 2, 3, 4, 8, 9, 12, 16, 24, 1000, 1 << 33]);
                    let index = kernel.any(ty, Fill::Edges);
                    address = kernel.emit(format!("getelementptr [{scale} x i8], {pointers} {address}, {ty} {index}"));
                }
                kernel.yields(words, format!("ptrtoint {pointers} {address} to {words}"));
            });
        }
    });
}

#[test]
fn fills_and_copies() {
    Sweep::run(|sweep| {
        for length in [0, 1, 2, 3, 7, 8, 13, 16, 24, 31, 32, 33, 64, 100, 128, 129, 1000] {
            for (op, form) in
                ["memset", "memcpy", "memmove"].into_iter().flat_map(|op| [(op, Form::Uniform), (op, Form::Passed)])
            {
                sweep.case(op, format!("{length}-{form:?}"), |kernel| {
                    let extent = length + if op == "memmove" { 5 } else { 0 };
                    let buffer = kernel.buffer(Type::I8, extent, Fill::Edges, true);
                    let [to, from] = match op {
                        "memset" => [format!("ptr {buffer}"), format!("i8 {}", kernel.any(Type::I8, Fill::Edges))],
                        "memcpy" => {
                            [buffer, kernel.buffer(Type::I8, length, Fill::Edges, false)].map(|it| format!("ptr {it}"))
                        }
                        _ => [0; 2].map(|_| {
                            let offset = kernel.random.below(6);
                            format!("ptr {}", kernel.emit(format!("getelementptr i8, ptr {buffer}, i64 {offset}")))
                        }),
                    };
                    let count = if form == Form::Uniform {
                        length.to_string()
                    } else {
                        kernel.input(Type::I32, form, Fill::Below(length + 1))
                    };
                    let types = if op == "memset" { "p0.i32" } else { "p0.p0.i32" };
                    kernel.line(format!("call void @llvm.{op}.{types}({to}, {from}, i32 {count}, i1 false)"));
                });
            }
        }
    });
}

#[test]
fn stack_memory_and_data() {
    Sweep::run(|sweep| {
        for (count, align) in [(1, 4), (5, 16), (16, 32), (40, 64), (3000, 256), (100_000, 16)] {
            sweep.case("alloca", format!("{count}-{align}"), |kernel| {
                let slots = [1, count].map(|count| kernel.emit(format!("alloca [{count} x i32], align {align}")));
                let passed = [0; 9].map(|_| kernel.input(Type::I32, Form::Passed, Fill::Edges));
                let index = kernel.input(Type::I64, Form::Passed, Fill::Below(count));
                let cell = kernel.emit(format!("getelementptr i32, ptr {}, i64 {index}", slots[1]));
                for (address, value) in [&slots[0], &cell].into_iter().zip(passed.iter().rev()) {
                    kernel.line(format!("store i32 {value}, ptr {address}\n  call void @bump(ptr {address})"));
                }
                for address in [&slots[0], &cell] {
                    kernel.yields(Type::I32, format!("load i32, ptr {address}"));
                }
                let bits = kernel.emit(format!("ptrtoint ptr {} to i64", slots[1]));
                kernel.yields(Type::I64, format!("urem i64 {bits}, {align}"));
            });
        }
        for linkage in ["", "internal", "weak"] {
            sweep.case("data", linkage, |kernel| {
                kernel.prelude = format!(
                    "@numbers = {linkage} constant [4 x i32] [i32 5, i32 -6, i32 7, i32 8], align 16\n\
                     @rows = {linkage} constant [2 x ptr] [ptr @numbers, ptr getelementptr (i8, ptr @numbers, i64 8)]\n\
                     @cell = {linkage} global [3 x i32] zeroinitializer\n"
                );
                let [row, column] = [0; 2].map(|_| kernel.input(Type::I64, Form::Passed, Fill::Below(2)));
                let entry = kernel.emit(format!("getelementptr ptr, ptr @rows, i64 {row}"));
                let start = kernel.emit(format!("load ptr, ptr {entry}"));
                let address = kernel.emit(format!("getelementptr i32, ptr {start}, i64 {column}"));
                let number = kernel.emit(format!("load i32, ptr {address}"));
                let last = "ptr getelementptr (i8, ptr @cell, i64 8)";
                kernel.line(format!("store i32 {number}, {last}\n  call void @bump({last})"));
                kernel.yields(Type::I32, format!("load i32, {last}"));
                kernel.yields(Type::I32, "load i32, ptr @cell");
            });
        }
    });
}
