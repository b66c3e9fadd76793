//! The operations that work lane by lane.

use vplan::ir::Type;

use super::kernel::{Fill, Form, Kernel, Sweep, like};
use super::{FLOATS, INTEGERS, ODD_INTEGERS, all_integers, intrinsic, shapes};
use crate::values::{ones, sign_bit, suffix};

/// Writes an operation twice: on operands from memory, and on operands of any form. The second
/// result goes through a select half of the time, which AVX-512 folds into the operation.
fn twice(kernel: &mut Kernel, from: Type, to: Type, fills: &[Fill], write: impl Fn(&[String]) -> String) {
    let loaded = Vec::from_iter(fills.iter().map(|&fill| kernel.input(from, Form::Loaded, fill)));
    kernel.yields(to, write(&loaded));
    let kept = kernel.random.below(fills.len()).min(kernel.random.below(fills.len()));
    let mut mixed = Vec::from_iter(fills.iter().map(|&fill| kernel.any(from, fill)));
    mixed[kept] = loaded[kept].clone();
    let value = kernel.emit(write(&mixed));
    if kernel.random.below(2) == 0 {
        return kernel.output(to, &value);
    }
    let mask = like(to, Type::I1);
    let fresh = kernel.any(to, Fill::Edges);
    let other = kernel.random.pick(&[fresh.as_str(), "zeroinitializer", if from == to { &mixed[0] } else { &fresh }]);
    let condition = kernel.load(mask);
    let flip = kernel.random.below(2);
    let arms = [value.as_str(), other];
    kernel.yields(to, format!("select {mask} {condition}, {to} {}, {to} {}", arms[flip], arms[1 - flip]));
}

#[test]
fn integer_instructions() {
    Sweep::run(|sweep| {
        for ty in all_integers() {
            for op in ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"] {
                let divides = op.ends_with("div") || op.ends_with("rem");
                if divides && ty.bits() == 1 {
                    continue;
                }
                sweep.case(op, suffix(ty), |kernel| {
                    let fills = match op {
                        "shl" | "lshr" | "ashr" => [Fill::Edges, Fill::Below(ty.bits() as usize)],
                        _ if !divides => [Fill::Edges; 2],
                        "udiv" | "urem" => [Fill::Edges, Fill::Except([0; 2])],
                        _ if kernel.random.below(2) == 0 => [Fill::Edges, Fill::Except([0, ones(ty)])],
                        _ => [Fill::Except([sign_bit(ty); 2]), Fill::Except([0; 2])],
                    };
                    twice(kernel, ty, ty, &fills, |it| format!("{op} {ty} {}, {}", it[0], it[1]));
                });
            }
        }
    });
}

#[test]
fn integer_intrinsics() {
    let binary = ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"].map(|op| (op, 2, ""));
    let unary = [("abs", 1, ", i1 false"), ("ctlz", 1, ", i1 false"), ("cttz", 1, ", i1 false"), ("ctpop", 1, "")];
    let others = [("bitreverse", 1, ""), ("bswap", 1, ""), ("fshl", 3, ""), ("fshr", 3, "")];
    Sweep::run(|sweep| {
        for ty in all_integers() {
            for &(op, arity, extra) in binary.iter().chain(&unary).chain(&others) {
                if op != "bswap" || ty.bits() % 16 == 0 {
                    let fills = &[Fill::Edges; 3][..arity];
                    sweep
                        .case(op, suffix(ty), |kernel| twice(kernel, ty, ty, fills, |it| intrinsic(op, ty, it, extra)));
                }
            }
            sweep.case("rotate", suffix(ty), |kernel| {
                let op = kernel.random.pick(&["fshl", "fshr"]);
                twice(kernel, ty, ty, &[Fill::Edges; 2], |it| {
                    intrinsic(op, ty, &[0, 0, 1].map(|at| it[at].clone()), "")
                });
            });
            for op in ["scmp", "ucmp"] {
                sweep.case(op, suffix(ty), |kernel| {
                    let to = kernel.any_width(ty);
                    let name = format!("@llvm.{op}.{}.{}", suffix(to), suffix(ty));
                    twice(kernel, ty, to, &[Fill::Edges; 2], |it| {
                        format!("call {to} {name}({ty} {}, {ty} {})", it[0], it[1])
                    });
                });
            }
        }
    });
}

#[test]
fn overflow_arithmetic() {
    Sweep::run(|sweep| {
        for ty in all_integers() {
            for op in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
                sweep.case(&format!("{op}.with.overflow"), suffix(ty), |kernel| {
                    let a = kernel.load(ty);
                    let b = kernel.any(ty, Fill::Edges);
                    let fields = [ty, like(ty, Type::I1)];
                    let pair = Type::pair(fields[0], fields[1]);
                    let both =
                        kernel.emit(format!("call {pair} @llvm.{op}.with.overflow.{}({ty} {a}, {ty} {b})", suffix(ty)));
                    for (index, field) in fields.into_iter().enumerate() {
                        kernel.yields(field, format!("extractvalue {pair} {both}, {index}"));
                    }
                });
            }
        }
    });
}

#[test]
fn float_operations() {
    let unary = ["fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "exp", "exp10", "log2", "tanh"];
    let binary = ["copysign", "minnum", "maxnum", "minimum", "maximum", "pow"];
    let intrinsics = [&unary.map(|op| (op, 1))[..], &binary.map(|op| (op, 2)), &[("fma", 3), ("fmuladd", 3)]].concat();
    Sweep::run(|sweep| {
        for ty in shapes(&FLOATS) {
            for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
                let write = |it: &[String]| format!("{op} {ty} {}, {}", it[0], it[1]);
                sweep.case(op, suffix(ty), |kernel| twice(kernel, ty, ty, &[Fill::Edges; 2], write));
            }
            sweep.case("fneg", suffix(ty), |kernel| {
                twice(kernel, ty, ty, &[Fill::Edges], |it| format!("fneg {ty} {}", it[0]))
            });
            for &(op, arity) in &intrinsics {
                sweep.case(op, suffix(ty), |kernel| {
                    kernel.any_zero = op.ends_with("num");
                    twice(kernel, ty, ty, &[Fill::Edges; 3][..arity], |it| intrinsic(op, ty, it, ""));
                });
            }
            sweep.case("negated fma", suffix(ty), |kernel| {
                let mut operands = [0; 3].map(|_| kernel.load(ty));
                for _ in 0..3 {
                    let at = kernel.random.below(3);
                    operands[at] = kernel.emit(format!("fneg {ty} {}", operands[at]));
                    kernel.yields(ty, intrinsic("fma", ty, &operands, ""));
                }
            });
        }
    });
}

#[test]
fn comparisons_and_selects() {
    let integer = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"].map(|it| format!("icmp {it}"));
    let float = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"];
    let float = float.map(|it| format!("fcmp {it}"));
    Sweep::run(|sweep| {
        for ty in [all_integers(), shapes(&FLOATS)].concat() {
            let mask = like(ty, Type::I1);
            for compare in if ty.is_float() { &float[..] } else { &integer } {
                sweep.case(compare, suffix(ty), |kernel| {
                    twice(kernel, ty, mask, &[Fill::Edges; 2], |it| format!("{compare} {ty} {}, {}", it[0], it[1]));
                    // A select between the operands themselves is a minimum or a maximum, or nearly so.
                    let pair = [kernel.load(ty), kernel.any(ty, Fill::Edges)];
                    let flip = kernel.random.below(2);
                    let test = kernel.emit(format!("{compare} {ty} {}, {}", pair[0], pair[1]));
                    kernel.yields(ty, format!("select {mask} {test}, {ty} {}, {ty} {}", pair[flip], pair[1 - flip]));
                    if !ty.is_vector() {
                        let test = kernel.emit(format!("{compare} {ty} {}, {}", pair[1], pair[0]));
                        kernel.line(format!("br i1 {test}, label %then, label %done\nthen:"));
                        kernel.line("call void @record(i64 1)\n  br label %done\ndone:");
                    }
                });
            }
            sweep.case("select", suffix(ty), |kernel| {
                for test in [mask, mask, Type::I1] {
                    let [condition, a, b] = [test, ty, ty].map(|ty| kernel.any(ty, Fill::Edges));
                    kernel.yields(ty, format!("select {test} {condition}, {ty} {a}, {ty} {b}"));
                }
            });
        }
    });
}

/// Random trees of bit operations, which AVX-512 turns into ternary logic and masked comparisons.
#[test]
fn logic() {
    Sweep::run(|sweep| {
        for (ty, variant) in all_integers().into_iter().flat_map(|ty| (0..4).map(move |variant| (ty, variant))) {
            sweep.case("logic", format!("{}-{variant}", suffix(ty)), |kernel| {
                let mut values = Vec::from_iter((0..3).map(|_| kernel.load(ty)));
                let all_ones = if ty.is_vector() { format!("splat ({} -1)", ty.element()) } else { "-1".into() };
                for _ in 0..3 + 2 * variant {
                    let [b, c] = [0; 2].map(|_| values[kernel.random.below(values.len())].clone());
                    let a = &values[values.len() - 1 - kernel.random.below(2)];
                    let text = match kernel.random.pick(&["and", "or", "xor", "not", "select"]) {
                        "select" if ty.bits() == 1 => format!("select {ty} {a}, {ty} {b}, {ty} {c}"),
                        "not" | "select" => format!("xor {ty} {a}, {all_ones}"),
                        op => format!("{op} {ty} {a}, {b}"),
                    };
                    values.push(kernel.emit(text));
                }
                values.iter().rev().take(2).for_each(|value| kernel.output(ty, value));
            });
        }
    });
}

#[test]
fn casts() {
    let elements = [&INTEGERS[..], &FLOATS, &[Type::I1]].concat();
    Sweep::run(|sweep| {
        for from in [shapes(&elements), ODD_INTEGERS.into()].concat() {
            let odd: &[Type] = if from.is_vector() { &[] } else { &ODD_INTEGERS };
            for to in elements.iter().chain(odd).map(|&element| like(from, element)).filter(|&to| to != from) {
                let ops: &[&str] = match (from.is_float(), to.is_float(), to.bits() > from.bits()) {
                    (false, false, true) => &["zext", "sext"],
                    (false, false, false) => &["trunc"],
                    (false, true, _) => &["sitofp", "uitofp"],
                    (true, false, _) => &["fptosi", "fptoui", "fptosi.sat", "fptoui.sat"],
                    (true, true, true) => &["fpext"],
                    (true, true, false) => &["fptrunc"],
                };
                let detail = format!("{}.{}", suffix(to), suffix(from));
                for op in ops {
                    let write = |it: &[String]| match op.ends_with(".sat") {
                        true => format!("call {to} @llvm.{op}.{detail}({from} {})", it[0]),
                        false => format!("{op} {from} {} to {to}", it[0]),
                    };
                    sweep.case(op, &detail, |kernel| twice(kernel, from, to, &[Fill::Edges], write));
                }
            }
        }
    });
}

/// Arithmetic on extended operands, where the back end knows more than the type says.
#[test]
fn extended_operands() {
    Sweep::run(|sweep| {
        for ty in shapes(&INTEGERS[1..]) {
            for op in ["mul", "add", "udiv", "srem", "trunc", "uitofp", "icmp ult"] {
                sweep.case(&format!("extended {op}"), suffix(ty), |kernel| {
                    let [a, b] = [0; 2].map(|_| {
                        let narrow = like(ty, Type::int((ty.bits() >> kernel.random.pick(&[1, 1, 2, 3])).max(8)));
                        let value = kernel.input(narrow, Form::Loaded, Fill::Except([0; 2]));
                        let extend = kernel.random.pick(&["zext", "sext"]);
                        kernel.emit(format!("{extend} {narrow} {value} to {ty}"))
                    });
                    let half = like(ty, Type::int(ty.bits() / 2));
                    let float = like(ty, kernel.random.pick(&FLOATS));
                    match op {
                        "trunc" => {
                            let sum = kernel.emit(format!("add {ty} {a}, {b}"));
                            kernel.yields(half, format!("trunc {ty} {sum} to {half}"))
                        }
                        "uitofp" => kernel.yields(float, format!("uitofp {ty} {a} to {float}")),
                        "icmp ult" => kernel.yields(like(ty, Type::I1), format!("{op} {ty} {a}, {b}")),
                        _ => kernel.yields(ty, format!("{op} {ty} {a}, {b}")),
                    };
                });
            }
        }
    });
}
