//! Random chains of operations through branches and loops, where selection combines, defers and hoists.

use vplan::ir::Type;

use super::kernel::{Fill, Kernel, Sweep, like};
use super::{FLOATS, INTEGERS, intrinsic};
use crate::oracle;
use crate::values::{literal, ones, suffix};

#[test]
fn mixtures() {
    let rounds = oracle::environment("VPLAN_ROUNDS").unwrap_or(12);
    Sweep::run(|sweep| {
        for (lanes, round) in [0, 0, 2, 4, 5, 8, 16, 32, 64].into_iter().cycle().zip(0..9 * rounds) {
            let shape = if lanes == 0 { Type::I1 } else { Type::vector(Type::I1, lanes) };
            sweep.case("mixture", format!("{lanes}-{round}"), |kernel| Mixer::new(kernel, shape).write());
        }
    });
}

#[test]
fn mixtures_of_long_vectors() {
    Sweep::run(|sweep| {
        for (lanes, round) in [24, 100, 128, 257, 1024].into_iter().cycle().zip(0..10) {
            let shape = Type::vector(Type::I1, lanes);
            sweep.case("long mixture", format!("{lanes}-{round}"), |kernel| Mixer::new(kernel, shape).write());
        }
    });
}

/// Each member of a group of interleaved fields, and the way back.
#[test]
fn interleaved_fields() {
    Sweep::run(|sweep| {
        let shapes =
            INTEGERS.into_iter().flat_map(|element| [16, 32, 64].map(|bytes| (element, 8 * bytes / element.bits())));
        for ((element, lanes), stride) in shapes.flat_map(|shape| (2..=8).map(move |stride| (shape, stride))) {
            let [field, group] = [lanes, lanes * stride].map(|count| Type::vector(element, count));
            sweep.case("interleave", format!("{}-{stride}", suffix(field)), |kernel| {
                let all = kernel.load(group);
                let shuffle = |count: u32, pick: &dyn Fn(u32) -> u32| {
                    let picks = Vec::from_iter((0..count).map(|lane| format!("i32 {}", pick(lane)))).join(", ");
                    format!("shufflevector {group} {all}, {group} poison, <{count} x i32> <{picks}>")
                };
                for member in 0..stride {
                    let value = kernel.yields(field, shuffle(lanes, &|lane| lane * stride + member));
                    if element.bits() < 32 {
                        let wide = like(field, Type::int(element.bits() << (1 + member % 2)));
                        kernel.yields(wide, format!("zext {field} {value} to {wide}"));
                    }
                }
                kernel.yields(group, shuffle(lanes * stride, &|lane| lane % stride * lanes + lane / stride));
            });
        }
    });
}

/// The immediate is sign-extended, which sets bits above an odd width.
#[test]
fn negative_constants_in_odd_widths() {
    Sweep::run(|sweep| {
        for op in ["and", "or", "xor", "add"] {
            sweep.case("negative constant", op, |kernel| {
                let wide = kernel.load(Type::I64);
                let junk = kernel.emit(format!("trunc i64 {wide} to i40"));
                let clean = kernel.emit(format!("lshr i40 {junk}, 1"));
                for value in [junk, clean] {
                    let result = kernel.emit(format!("{op} i40 {value}, -5"));
                    kernel.yields(Type::I64, format!("zext i40 {result} to i64"));
                }
            });
        }
    });
}

#[test]
fn a_remainder_does_not_build_on_an_exact_quotient() {
    Sweep::run(|sweep| {
        sweep.case("exact", "udiv", |kernel| {
            let value = kernel.load(Type::I32);
            let quotient = kernel.emit(format!("udiv exact i32 {value}, 7"));
            let remainder = kernel.yields(Type::I32, format!("urem i32 {value}, 7"));
            let divides = kernel.emit(format!("icmp eq i32 {remainder}, 0"));
            kernel.yields(Type::I32, format!("select i1 {divides}, i32 {quotient}, i32 0"));
        });
    });
}

struct Mixer<'k> {
    kernel: &'k mut Kernel,
    /// The type of a condition, which has as many lanes as every other value.
    mask: Type,
    /// Those that dominate the current place.
    values: Vec<(Type, String)>,
    block: String,
    /// Memory that is both read and written.
    cell: String,
    names: usize,
}

impl<'k> Mixer<'k> {
    fn new(kernel: &'k mut Kernel, mask: Type) -> Mixer<'k> {
        let cell = kernel.buffer(Type::I64, mask.lanes() as usize + 2, Fill::Edges, true);
        Mixer { kernel, mask, values: Vec::new(), block: "%entry".into(), cell, names: 0 }
    }

    fn write(mut self) {
        for _ in 0..2 {
            self.steps(5);
            match self.kernel.random.below(3) {
                0 => self.branch(),
                1 => self.repeat(),
                _ => {}
            }
        }
        self.steps(2);
        for (ty, value) in self.values.iter().rev().step_by(2).take(5) {
            self.kernel.output(*ty, value);
        }
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%n{}", self.names)
    }

    fn start(&mut self, block: &str) {
        self.kernel.line(format!("{}:", &block[1..]));
        self.block = block.into();
    }

    fn branch(&mut self) {
        let condition = self.condition();
        let before = self.block.clone();
        let known = self.values.len();
        let [then, after] = [0; 2].map(|_| self.fresh());
        self.kernel.line(format!("br i1 {condition}, label {then}, label {after}"));
        self.start(&then);
        self.steps(4);
        let merged = self.values.split_off(known);
        self.kernel.line(format!("br label {after}"));
        self.start(&after);
        for (ty, value) in merged.into_iter().rev().take(2) {
            let earlier = self.values[..known].iter().rev().find(|it| it.0 == ty);
            let earlier = earlier.map_or("zeroinitializer".into(), |it| it.1.clone());
            self.add(ty, format!("phi {ty} [{value}, {then}], [{earlier}, {before}]"));
        }
    }

    fn repeat(&mut self) {
        let carried = Vec::from_iter(self.values.iter().rev().take(2).cloned());
        let before = self.block.clone();
        let [body, after, count, nexts @ ..] = [0; 5].map(|_| self.fresh());
        self.kernel.line(format!("br label {body}"));
        self.start(&body);
        let counter = self.kernel.emit(format!("phi i64 [0, {before}], [{count}, {body}]"));
        for ((ty, start), next) in carried.iter().zip(&nexts) {
            self.add(*ty, format!("phi {ty} [{start}, {before}], [{next}, {body}]"));
        }
        self.steps(8);
        for ((ty, _), next) in carried.iter().zip(&nexts) {
            let value = self.operand(*ty);
            self.kernel.line(format!("{next} = freeze {ty} {value}"));
        }
        self.kernel.line(format!("{count} = add i64 {counter}, 1"));
        let done = format!("icmp eq i64 {}, 2", self.kernel.random.pick(&[&count, &counter]));
        let done = self.kernel.emit(done);
        self.kernel.line(format!("br i1 {done}, label {after}, label {body}"));
        self.start(&after);
    }

    /// A scalar condition.
    fn condition(&mut self) -> String {
        let ty = self.mask;
        let mask = self.operand(self.mask);
        let lanes = self.mask.lanes();
        let lane = self.kernel.random.below(lanes as usize);
        match self.kernel.random.pick(&["or", "and", "xor", "lane"]) {
            _ if !ty.is_vector() => mask,
            "lane" => self.kernel.emit(format!("extractelement {ty} {mask}, i32 {lane}")),
            op => self.kernel.emit(format!("call i1 @llvm.vector.reduce.{op}.{}({ty} {mask})", suffix(ty))),
        }
    }

    fn add(&mut self, ty: Type, text: String) {
        let value = self.kernel.emit(text);
        self.values.push((ty, value));
    }

    /// Mostly a recent value, so that chains form.
    fn operand(&mut self, ty: Type) -> String {
        let skipped = self.kernel.random.pick(&[0, 0, 0, 1, 1, 2, usize::MAX]);
        let known = self.values.iter().rev().filter(|it| it.0 == ty).nth(skipped);
        known.map(|it| it.1.clone()).unwrap_or_else(|| self.kernel.any(ty, Fill::Edges))
    }

    fn constant(&self, ty: Type, bits: u128) -> String {
        let lane = literal(ty.element(), bits & ones(ty));
        if ty.is_vector() { format!("splat ({} {lane})", ty.element()) } else { lane }
    }

    fn any_type(&mut self) -> Type {
        let odd: &[Type] = if self.mask.is_vector() { &[] } else { &[Type::int(5), Type::int(40), Type::I128] };
        like(self.mask, self.kernel.random.pick(&[&INTEGERS[..], &INTEGERS, &FLOATS, &[Type::I1], odd].concat()))
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let latest = self.values.last().map(|it| it.0).filter(|_| self.kernel.random.below(5) > 0);
            let ty = latest.unwrap_or_else(|| self.any_type());
            match self.kernel.random.below(10) {
                0 | 1 => self.convert(ty),
                2 => self.compare(ty),
                3 => self.select(),
                4 if ty.bits().is_multiple_of(8) => self.reload(ty),
                5 if ty.is_vector() => self.move_lanes(ty),
                _ => self.compute(ty),
            }
        }
    }

    fn compute(&mut self, ty: Type) {
        let [a, b] = [0; 2].map(|_| self.operand(ty));
        let random = &mut self.kernel.random;
        let small = random.below(ty.bits() as usize) as u128;
        let special = random.pick(&[1, 3, 7, 10, 255, 0xffff_ffff, u128::MAX, !4, 1 << small]);
        let text = match random.below(7) {
            _ if ty.is_float() => format!("{} {ty} {a}, {b}", random.pick(&["fadd", "fsub", "fmul"])),
            0 => format!("{} {ty} {a}, {}", random.pick(&["shl", "lshr", "ashr"]), self.constant(ty, small)),
            1 | 2 => {
                format!("{} {ty} {a}, {}", random.pick(&["and", "or", "xor", "add", "mul"]), self.constant(ty, special))
            }
            3 if ty.bits() >= 8 => {
                format!("{} {ty} {a}, {}", random.pick(&["udiv", "sdiv", "urem", "srem"]), self.constant(ty, small + 2))
            }
            4 => intrinsic(random.pick(&["smin", "umax", "uadd.sat", "ssub.sat"]), ty, &[a, b], ""),
            _ => format!("{} {ty} {a}, {b}", random.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        self.add(ty, text);
    }

    fn convert(&mut self, from: Type) {
        let to = self.any_type();
        let value = self.operand(from);
        let ops: &[&str] = match (from.is_float(), to.is_float(), to.bits() > from.bits()) {
            _ if from == to => &["bitcast"],
            (false, false, true) => &["zext", "sext"],
            (false, false, false) => &["trunc"],
            (false, true, _) => &["sitofp", "uitofp"],
            (true, true, true) => &["fpext"],
            (true, true, false) => &["fptrunc"],
            (true, false, _) => {
                let name = format!("@llvm.fptosi.sat.{}.{}", suffix(to), suffix(from));
                return self.add(to, format!("call {to} {name}({from} {value})"));
            }
        };
        let op = self.kernel.random.pick(ops);
        self.add(to, format!("{op} {from} {value} to {to}"));
    }

    fn compare(&mut self, ty: Type) {
        let a = self.operand(ty);
        let mut b = self.operand(ty);
        if !ty.is_float() && self.kernel.random.below(2) == 0 {
            let bits = self.kernel.random.pick(&[0, 0, 1, u128::MAX]);
            b = self.constant(ty, bits);
        }
        let integer = ["icmp eq", "icmp ne", "icmp slt", "icmp sgt", "icmp sle", "icmp ult", "icmp uge"];
        let float = ["fcmp oeq", "fcmp une", "fcmp olt", "fcmp uge", "fcmp one"];
        let compare = self.kernel.random.pick(if ty.is_float() { &float[..] } else { &integer });
        self.add(self.mask, format!("{compare} {ty} {a}, {b}"));
    }

    fn select(&mut self) {
        let ty = self.any_type();
        let (test, condition) = match self.kernel.random.below(5) {
            0 => (Type::I1, self.condition()),
            _ => (self.mask, self.operand(self.mask)),
        };
        let [a, b] = [0; 2].map(|_| self.operand(ty));
        self.add(ty, format!("select {test} {condition}, {ty} {a}, {ty} {b}"));
    }

    /// Loads a value and overwrites its memory, so that loading it again would be wrong.
    fn reload(&mut self, ty: Type) {
        let ty = like(ty, Type::int(ty.bits()));
        let cell = self.cell.clone();
        let stored = self.operand(ty);
        self.add(ty, format!("load {ty}, ptr {cell}, align 1"));
        self.kernel.line(format!("store {ty} {stored}, ptr {cell}, align 1"));
    }

    fn move_lanes(&mut self, ty: Type) {
        let [a, b] = [0; 2].map(|_| self.operand(ty));
        let lanes = ty.lanes() as usize;
        let [from, to, step] = [lanes, lanes, 4].map(|limit| self.kernel.random.below(limit));
        if self.kernel.random.below(2) == 0 {
            let lane = self.kernel.emit(format!("extractelement {ty} {b}, i32 {from}"));
            return self.add(ty, format!("insertelement {ty} {a}, {} {lane}, i32 {to}", ty.element()));
        }
        let picks = Vec::from_iter((0..lanes).map(|lane| format!("i32 {}", (from + lane * step) % (2 * lanes))));
        self.add(ty, format!("shufflevector {ty} {a}, {ty} {b}, <{lanes} x i32> <{}>", picks.join(", ")));
    }
}
