//! The operations that move or combine lanes.

use vplan::ir::Type;

use super::kernel::{FORMS, Fill, Form, Sweep, like};
use super::{ELEMENTS, FLOATS, INTEGERS, LANES, shapes, vectors, wide_vectors};
use crate::values::{Random, suffix};

fn all_vectors() -> Vec<Type> {
    [vectors(&ELEMENTS), vectors(&[Type::I1]), wide_vectors()].concat()
}

/// Gives the length of the result and its lanes, from the lanes of a source and some random bits.
type Pattern = fn(usize, usize) -> Vec<usize>;

const PATTERNS: [(&str, Pattern); 14] = [
    ("reverse", |n, _| (0..n).rev().collect()),
    ("broadcast", |n, r| vec![r % n; n]),
    ("splice", |n, r| (0..n).map(|i| i + r % n).collect()),
    ("last then first", |n, _| (0..n).map(|i| i + n - 1).collect()),
    ("rotate", |n, r| (0..n).map(|i| (i + r % n) % n).collect()),
    ("blend", |n, r| (0..n).map(|i| i + n * (r >> i & 1)).collect()),
    ("interleave", |n, _| (0..2 * n).map(|i| i / 2 + i % 2 * n).collect()),
    ("deinterleave", |n, r| (0..n).map(|i| 2 * i + r % 2).collect()),
    ("stride", |n, r| (r / 8 % n..2 * n).step_by(3 + r % 6).collect()),
    ("concatenate", |n, _| (0..2 * n).collect()),
    ("half", |n, r| (0..n.div_ceil(2)).map(|i| i + r % 2 * (n / 2)).collect()),
    ("within fours", |n, r| {
        (0..n).map(|i| (i / 4 * 4 + (r >> (2 * (i % 4)) & 3)) % n + (r >> (8 + i / 2 % 2) & 1) * n).collect()
    }),
    ("one source", |n, r| (0..n).map(|i| Random::new((r ^ i) as u64).below(n)).collect()),
    ("anything", |n, r| (0..LANES[r % 8] as usize).map(|i| Random::new((r ^ i) as u64).below(2 * n)).collect()),
];

#[test]
fn shuffles() {
    Sweep::run(|sweep| {
        for ty in all_vectors() {
            for (name, pattern) in PATTERNS {
                sweep.case(&format!("shuffle {name}"), suffix(ty), |kernel| {
                    let sources = [kernel.load(ty), kernel.load(ty)];
                    for holes in [false, true] {
                        let mask = pattern(ty.lanes() as usize, kernel.random.word() as usize);
                        let spell = |lane| {
                            if holes && kernel.random.below(5) == 0 {
                                "i32 poison".into()
                            } else {
                                format!("i32 {lane}")
                            }
                        };
                        let length = mask.len();
                        let lanes = Vec::from_iter(mask.iter().map(spell)).join(", ");
                        let [a, b] = match kernel.random.below(if holes { 4 } else { 1 }) {
                            1 => [sources[0].as_str(), "zeroinitializer"],
                            2 => ["zeroinitializer", &sources[1]],
                            _ => [sources[0].as_str(), &sources[1]],
                        };
                        let shuffle = format!("shufflevector {ty} {a}, {ty} {b}, <{length} x i32> <{lanes}>");
                        kernel.yields(Type::vector(ty.element(), length as u32), shuffle);
                    }
                });
            }
        }
    });
}

#[test]
fn single_lanes() {
    Sweep::run(|sweep| {
        for ty in all_vectors() {
            let element = ty.element();
            let lanes = ty.lanes() as usize;
            for form in [Form::Uniform, Form::Passed] {
                sweep.case("extractelement", format!("{}-{form:?}", suffix(ty)), |kernel| {
                    let vector = kernel.load(ty);
                    for _ in 0..4 {
                        let index = kernel.input(Type::I32, form, Fill::Below(lanes));
                        kernel.yields(element, format!("extractelement {ty} {vector}, i32 {index}"));
                    }
                });
                sweep.case("insertelement", format!("{}-{form:?}", suffix(ty)), |kernel| {
                    let mut vector = kernel.any(ty, Fill::Edges);
                    for _ in 0..4 {
                        let lane = kernel.any(element, Fill::Edges);
                        let index = kernel.input(Type::I64, form, Fill::Below(lanes));
                        vector =
                            kernel.yields(ty, format!("insertelement {ty} {vector}, {element} {lane}, i64 {index}"));
                    }
                });
            }
            sweep.case("pack", suffix(ty), |kernel| {
                let packed = (0..lanes).fold("poison".into(), |vector, index| {
                    let lane = kernel.any(element, Fill::Edges);
                    kernel.emit(format!("insertelement {ty} {vector}, {element} {lane}, i64 {index}"))
                });
                kernel.output(ty, &packed);
            });
            sweep.case("first lane", suffix(ty), |kernel| {
                for form in [Form::Loaded, Form::Passed] {
                    let lane = kernel.input(element, form, Fill::Edges);
                    kernel.yields(ty, format!("insertelement {ty} zeroinitializer, {element} {lane}, i64 0"));
                }
            });
            sweep.case("splat", suffix(ty), |kernel| {
                for form in FORMS {
                    let value = kernel.input(ty, form, Fill::Edges);
                    kernel.output(ty, &value);
                }
            });
        }
    });
}

#[test]
fn reductions() {
    Sweep::run(|sweep| {
        for ty in [vectors(&INTEGERS), vectors(&[Type::I1]), vectors(&FLOATS)].concat() {
            let element = ty.element();
            let ops: &[&str] = match ty.is_float() {
                true => &["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"],
                false => &["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"],
            };
            for &op in ops {
                sweep.case(&format!("reduce.{op}"), suffix(ty), |kernel| {
                    kernel.any_zero = matches!(op, "fmin" | "fmax");
                    let prefix =
                        Fill::Prefix(kernel.random.pick(&[0, 1, ty.lanes() as usize - 1, ty.lanes() as usize]));
                    for fill in [Fill::Edges, if ty.is_float() { Fill::Edges } else { prefix }] {
                        let vector = kernel.input(ty, Form::Loaded, fill);
                        let start =
                            matches!(op, "fadd" | "fmul").then(|| format!("{element} {}, ", kernel.any(element, fill)));
                        let name = format!("@llvm.vector.reduce.{op}.{}", suffix(ty));
                        kernel.yields(
                            element,
                            format!("call {element} {name}({}{ty} {vector})", start.unwrap_or_default()),
                        );
                    }
                });
            }
        }
        for ty in vectors(&FLOATS) {
            // Sums of small whole numbers are exact in any order.
            sweep.case("reduce.fadd reassoc", suffix(ty), |kernel| {
                let bytes = like(ty, Type::I8);
                let element = ty.element();
                let small = kernel.load(bytes);
                let vector = kernel.emit(format!("sitofp {bytes} {small} to {ty}"));
                let name = format!("@llvm.vector.reduce.fadd.{}", suffix(ty));
                kernel.yields(element, format!("call reassoc {element} {name}({element} 3.0, {ty} {vector})"));
            });
        }
    });
}

#[test]
fn bitcasts_and_lane_masks() {
    let scalars = [2, 3, 4, 24, 48, 128].map(Type::int);
    let types = [shapes(&ELEMENTS), shapes(&[Type::I1]), scalars.into()].concat();
    Sweep::run(|sweep| {
        for &from in &types {
            for &to in types.iter().filter(|&&to| to != from && to.bits() * to.lanes() == from.bits() * from.lanes()) {
                sweep.case("bitcast", format!("{}.{}", suffix(to), suffix(from)), |kernel| {
                    let value = kernel.load(from);
                    kernel.yields(to, format!("bitcast {from} {value} to {to}"));
                });
            }
        }
        for ty in vectors(&[Type::I1]) {
            sweep.case("lane mask", suffix(ty), |kernel| {
                for fill in [Fill::Edges, Fill::Below(80), Fill::Below(300)] {
                    let base = kernel.any(Type::I64, fill);
                    let count = kernel.input(Type::I64, Form::Passed, fill);
                    kernel.yields(
                        ty,
                        format!("call {ty} @llvm.get.active.lane.mask.{}.i64(i64 {base}, i64 {count})", suffix(ty)),
                    );
                }
            });
        }
    });
}
