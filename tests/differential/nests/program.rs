//! Writes a nest as a simple front end would, with its variables in stack slots.

use vplan::ir::Type;

use crate::values::{Random, literal, number, suffix};

/// The number of sizes that are parameters. The pitch comes after them.
pub const SIZES: usize = 3;
const ARRAYS: usize = 4;
const MAX_DEPTH: usize = 5;

type Sizes = [i64; SIZES];

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Size(usize),
    Pitch,
    Constant(i64),
}

/// It runs from `first` to below its bound, or over a part of that which starts or ends at an outer counter.
#[derive(Clone)]
struct Counter {
    name: String,
    first: i64,
    bound: Bound,
}

/// A sum of counters, each times 1 or -1, and a constant.
#[derive(Clone)]
struct Subscript(Vec<(Counter, i64)>, i64);

pub struct Array {
    pub ty: Type,
    pub noalias: bool,
    pub is_written: bool,
    /// What steps over a row, and over a plane's rows.
    pitches: [Bound; 2],
    /// The subscripts of each access, from the innermost dimension.
    accesses: Vec<Vec<Subscript>>,
}

pub struct Program {
    pub source: String,
    pub arrays: Vec<Array>,
    /// The bounds of the loops around each innermost one.
    depths: Vec<Vec<Bound>>,
}

impl Bound {
    fn value(self, sizes: &Sizes, pitch: i64) -> i64 {
        match self {
            Bound::Size(at) => sizes[at],
            Bound::Pitch => pitch,
            Bound::Constant(number) => number,
        }
    }
}

impl Array {
    /// The lowest and the highest element that may be touched, or that the pointer is to.
    pub fn reach(&self, sizes: &Sizes, pitch: i64) -> [i64; 2] {
        let [row, plane] = self.pitches.map(|it| it.value(sizes, pitch));
        let reach = |subscripts: &Vec<Subscript>| {
            let terms =
                subscripts.iter().zip([1, row, row * plane]).flat_map(|(Subscript(counters, offset), stride)| {
                    let ends = move |(it, sign): &(Counter, i64)| {
                        [it.first, it.bound.value(sizes, pitch) - 1].map(|end| end * sign * stride)
                    };
                    counters.iter().map(ends).chain([[offset * stride; 2]])
                });
            terms.fold([0, 0], |[low, high], [a, b]| [low + a.min(b), high + a.max(b)])
        };
        self.accesses.iter().map(reach).fold([0, 0], |[low, high], [a, b]| [low.min(a), high.max(b)])
    }
}

impl Program {
    pub fn new(random: &mut Random) -> Program {
        let ty = random.pick(&[Type::F32, Type::F32, Type::F64, Type::F64, Type::I32, Type::I64, Type::I16, Type::I8]);
        let index = random.pick(&[Type::I64, Type::I64, Type::I32]);
        let [is_restricted, is_square] = [3, 2].map(|odds| random.below(odds) != 0);
        let is_triangular = random.below(3) == 0;
        let mut array = |_| {
            let row = random.pick(&[
                Bound::Pitch,
                Bound::Pitch,
                Bound::Size(0),
                Bound::Size(1),
                Bound::Size(2),
                Bound::Constant(24),
            ]);
            let pitches = if is_square { [Bound::Size(0); 2] } else { [row, Bound::Size(random.below(SIZES))] };
            let own = if ty.is_int() && random.below(6) == 0 { Type::I8 } else { ty };
            Array {
                ty: own,
                noalias: is_restricted && random.below(8) != 0,
                is_written: false,
                pitches,
                accesses: Vec::new(),
            }
        };
        let program =
            Program { source: String::new(), arrays: (0..ARRAYS).map(&mut array).collect(), depths: Vec::new() };
        let mut writer = Writer {
            random,
            program,
            ty,
            index,
            is_square,
            is_triangular,
            slots: String::new(),
            names: 0,
            open: Vec::new(),
            variables: Vec::new(),
            constants: Vec::new(),
        };
        let depth = writer.random.pick(&[2, 2, 2, 3, 3, 3, 3, 4, MAX_DEPTH]);
        writer.write_loop(depth);
        let Writer { mut program, slots, .. } = writer;
        let pointers = program
            .arrays
            .iter()
            .enumerate()
            .map(|(at, it)| format!("ptr {} %a{at}, ", if it.noalias { "noalias" } else { "" }));
        let sizes = (0..SIZES).map(|at| format!("{index} %n{at}, "));
        let parameters: String = pointers.chain(sizes).collect();
        program.source =
            format!("define void @f({parameters}{index} %pitch) {{\nentry:\n{slots}{}  ret void\n}}\n", program.source);
        program
    }

    /// The most iterations that it may run.
    pub fn work(&self, sizes: &Sizes) -> i64 {
        self.depths.iter().map(|bounds| bounds.iter().map(|it| it.value(sizes, 0).max(1)).product::<i64>()).sum()
    }
}

struct Writer<'r> {
    random: &'r mut Random,
    program: Program,
    /// The types of values and of counters.
    ty: Type,
    index: Type,
    /// Whether all sizes and pitches are one.
    is_square: bool,
    /// Whether a bound may follow an outer counter.
    is_triangular: bool,
    slots: String,
    names: u32,
    open: Vec<Counter>,
    /// The slots of the variables that are in scope.
    variables: Vec<String>,
    /// What was loaded in the loops around, from arrays that may since have changed.
    constants: Vec<String>,
}

impl Writer<'_> {
    fn one_in(&mut self, odds: usize) -> bool {
        self.random.below(odds) == 0
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn line(&mut self, text: String) {
        self.program.source += &format!("  {text}\n");
    }

    fn emit(&mut self, text: String) -> String {
        let name = self.fresh();
        self.line(format!("%{name} = {text}"));
        format!("%{name}")
    }

    fn slot(&mut self, ty: Type, start: &str) -> String {
        let name = self.fresh();
        self.slots += &format!("  %{name} = alloca {ty}\n");
        self.line(format!("store {ty} {start}, ptr %{name}"));
        format!("%{name}")
    }

    fn bound(bound: Bound) -> String {
        match bound {
            Bound::Size(at) => format!("%n{at}"),
            Bound::Pitch => "%pitch".into(),
            Bound::Constant(number) => number.to_string(),
        }
    }

    /// A loop with so many levels, itself included. Statements may come before and after the loops in it.
    fn write_loop(&mut self, levels: usize) {
        let index = self.index;
        let size = if self.is_square { 0 } else { self.random.below(SIZES) };
        let is_constant = self.one_in(12) && self.open.iter().all(|it| matches!(it.bound, Bound::Size(_)));
        let mut bound = if is_constant { Bound::Constant(self.random.pick(&[9, 10, 17])) } else { Bound::Size(size) };
        let mut limit = Writer::bound(bound);
        let first = i64::from(self.one_in(5));
        let mut least = first.to_string();
        let outer = self.open.get(self.random.below(MAX_DEPTH) / 2).cloned();
        if let Some(outer) = outer.filter(|it| self.is_triangular && matches!(it.bound, Bound::Size(_))) {
            let edge = format!("add nsw {index} {}, {}", outer.name, self.random.below(2) as i64);
            self.is_triangular = self.one_in(4);
            if self.one_in(2) {
                (bound, limit) = (outer.bound, self.emit(edge));
            } else {
                let edge = self.emit(edge);
                least = if first == 0 { edge } else { self.emit(format!("add nsw {index} {edge}, 1")) };
            }
        }
        let descends = self.one_in(12);
        let start = if descends { self.emit(format!("add nsw {index} {limit}, -1")) } else { least.clone() };
        let slot = self.slot(index, &start);
        let [head, body, done] = [(); 3].map(|()| self.fresh());
        self.line(format!("br label %{head}\n{head}:"));
        let name = self.emit(format!("load {index}, ptr {slot}"));
        let test = self.emit(if descends {
            format!("icmp sge {index} {name}, {least}")
        } else {
            format!("icmp slt {index} {name}, {limit}")
        });
        self.line(format!("br i1 {test}, label %{body}, label %{done}\n{body}:"));
        self.open.push(Counter { name: name.clone(), first, bound });
        self.write_body(levels - 1);
        self.open.pop();
        let next = self.emit(format!("add nsw {index} {name}, {}", if descends { -1 } else { 1 }));
        self.line(format!("store {index} {next}, ptr {slot}\n  br label %{head}\n{done}:"));
    }

    fn write_body(&mut self, levels: usize) {
        if levels == 0 {
            self.program.depths.push(self.open.iter().map(|it| it.bound).collect());
            for variable in self.variables.clone() {
                self.update(&variable, self.ty);
            }
            let statements =
                if self.variables.is_empty() { self.random.pick(&[1, 1, 1, 2]) } else { usize::from(self.one_in(4)) };
            return (0..statements).for_each(|_| self.write_store(None));
        }
        match self.random.below(16) {
            0 | 1 => self.write_store(None),
            2 => self.clear_row(),
            _ => {}
        }
        let constants = self.constants.len();
        if self.one_in(5) {
            let array = self.random.pick(&[0, 0, 1]);
            let loaded = self.element(array);
            self.constants.push(loaded);
        }
        let count = if levels <= 2 && self.variables.is_empty() { self.random.pick(&[0, 0, 0, 1, 1, 2]) } else { 0 };
        for _ in 0..count {
            let start = if self.one_in(2) { self.value(0) } else { self.constant() };
            let variable = self.slot(self.ty, &start);
            self.variables.push(variable);
        }
        for _ in 0..1 + usize::from(self.one_in(8)) {
            self.write_loop(levels);
        }
        for variable in self.variables.split_off(self.variables.len() - count) {
            let total = self.emit(format!("load {}, ptr {variable}", self.ty));
            self.write_store(Some(total));
        }
        self.constants.truncate(constants);
    }

    /// As an optimizer writes a loop that stores zeros.
    fn clear_row(&mut self) {
        let bound = self.program.arrays[0].pitches[0];
        let Bound::Size(_) = bound else { return };
        let row = self.open[self.open.len() - 1].clone();
        let subscripts =
            [Counter { name: "0".into(), first: 0, bound }, row].map(|counter| Subscript(vec![(counter, 1)], 0));
        let address = self.address_of(0, subscripts.into());
        let count = self.resize(Writer::bound(bound), self.index, Type::I64);
        let bytes = self.emit(format!("mul nsw i64 {count}, {}", self.program.arrays[0].ty.bits() / 8));
        self.program.arrays[0].is_written = true;
        self.line(format!("call void @llvm.memset.p0.i64(ptr {address}, i8 0, i64 {bytes}, i1 false)"));
    }

    fn write_store(&mut self, value: Option<String>) {
        let array = self.random.pick(&[0, 0, 0, 1]);
        let ty = self.program.arrays[array].ty;
        self.program.arrays[array].is_written = true;
        let address = self.address(array, true);
        if value.is_none() && self.one_in(2) {
            return self.update(&address, ty);
        }
        let value = value.unwrap_or_else(|| self.value(self.open.len() % 3));
        let value = self.resize(value, self.ty, ty);
        self.line(format!("store {ty} {value}, ptr {address}"));
        let mut mirror = self.program.arrays[array].accesses.last().unwrap().clone();
        if mirror.len() > 1 && self.one_in(6) {
            mirror.swap(0, 1);
            mirror[0].1 += self.random.pick(&[0, 0, 0, 1, -1]);
            let address = self.address_of(array, mirror);
            self.line(format!("store {ty} {value}, ptr {address}"));
        }
    }

    fn update(&mut self, address: &str, ty: Type) {
        let depth = self.random.pick(&[0, 1, 1, 1, 2]);
        let value = self.value(depth);
        let old = self.emit(format!("load {ty}, ptr {address}"));
        let old = self.resize(old, ty, self.ty);
        let new = self.combine(old, value);
        let new = self.resize(new, self.ty, ty);
        self.line(format!("store {ty} {new}, ptr {address}"));
    }

    fn resize(&mut self, value: String, from: Type, to: Type) -> String {
        let cast = if from.bits() < to.bits() { "sext" } else { "trunc" };
        if from == to { value } else { self.emit(format!("{cast} {from} {value} to {to}")) }
    }

    fn constant(&mut self) -> String {
        literal(self.ty, number(self.ty, self.random.pick(&[0, 1, 3, -2])))
    }

    fn value(&mut self, depth: usize) -> String {
        if depth > 0 {
            let [left, right] = [depth - 1, 0].map(|depth| self.value(depth));
            return self.combine(left, right);
        }
        match self.random.below(16) {
            0 => self.constant(),
            1 => {
                let counter = self.open[self.random.below(self.open.len())].name.clone();
                let (index, ty) = (self.index, self.ty);
                if ty.is_float() {
                    self.emit(format!("sitofp {index} {counter} to {ty}"))
                } else {
                    self.resize(counter, index, ty)
                }
            }
            2 | 3 if !self.variables.is_empty() => self.emit(format!("load {}, ptr {}", self.ty, self.variables[0])),
            4..9 if !self.constants.is_empty() => self.constants[self.random.below(self.constants.len())].clone(),
            _ => {
                let array = self.random.pick(&[2, 2, 2, 2, 3, 3, 3, 3, 1, 0]);
                self.element(array)
            }
        }
    }

    fn element(&mut self, array: usize) -> String {
        let ty = self.program.arrays[array].ty;
        let address = self.address(array, false);
        let loaded = self.emit(format!("load {ty}, ptr {address}"));
        self.resize(loaded, ty, self.ty)
    }

    /// Most of these are not associative, so that any change of order shows.
    fn combine(&mut self, a: String, b: String) -> String {
        let ty = self.ty;
        let ops = if ty.is_float() {
            ["fadd", "fadd", "fsub", "fmul", "fcmp olt", "fma"]
        } else {
            ["add", "sub", "mul", "xor", "icmp slt", "fma"]
        };
        match self.random.pick(&ops) {
            "fma" if ty.is_float() => {
                self.emit(format!("call {ty} @llvm.fmuladd.{}({ty} {a}, {ty} 0.75, {ty} {b})", suffix(ty)))
            }
            "fma" => {
                let scaled = self.emit(format!("mul {ty} {a}, 3"));
                self.emit(format!("add {ty} {scaled}, {b}"))
            }
            test if test.contains("cmp") => {
                let holds = self.emit(format!("{test} {ty} {a}, {b}"));
                self.emit(format!("select i1 {holds}, {ty} {a}, {ty} {b}"))
            }
            op => self.emit(format!("{op} {ty} {a}, {b}")),
        }
    }

    fn address(&mut self, array: usize, is_store: bool) -> String {
        let subscripts = self.subscripts(array, is_store);
        self.address_of(array, subscripts)
    }

    fn address_of(&mut self, array: usize, subscripts: Vec<Subscript>) -> String {
        let index = self.index;
        let pitches = self.program.arrays[array].pitches.map(Writer::bound);
        let mut total = "0".to_owned();
        for (dimension, Subscript(counters, offset)) in subscripts.iter().enumerate().rev() {
            if dimension + 1 < subscripts.len() {
                let flag = self.random.pick(&["nsw", "nsw", "nsw", ""]);
                total = self.emit(format!("mul {flag} {index} {total}, {}", pitches[dimension]));
            }
            for (counter, sign) in counters {
                total = self.emit(format!(
                    "{} nsw {index} {total}, {}",
                    if *sign > 0 { "add" } else { "sub" },
                    counter.name
                ));
            }
            total = self.emit(format!("add nsw {index} {total}, {offset}"));
        }
        let total = self.resize(total, index, Type::I64);
        self.program.arrays[array].accesses.push(subscripts);
        self.emit(format!("getelementptr inbounds {}, ptr %a{array}, i64 {total}", self.program.arrays[array].ty))
    }

    /// Those of the array's last access if their counters are still open, or nearly those; else new ones.
    fn subscripts(&mut self, array: usize, is_store: bool) -> Vec<Subscript> {
        let is_open =
            |it: &Subscript| it.0.iter().all(|(counter, _)| self.open.iter().any(|open| open.name == counter.name));
        let known = self.program.arrays[array].accesses.last().filter(|known| known.iter().all(is_open)).cloned();
        let mut subscripts = known.filter(|_| array < 2 || self.random.below(3) == 0).unwrap_or_else(|| {
            let mut counters = self.open.clone();
            if !self.one_in(3) {
                (1..counters.len()).for_each(|at| counters.swap(at, self.random.below(at + 1)));
            }
            let rank = if is_store { self.random.pick(&[2, 2, 2, 1, 3]) } else { self.random.pick(&[2, 2, 1, 3]) };
            counters.into_iter().rev().take(rank).map(|counter| Subscript(vec![(counter, 1)], 0)).collect()
        });
        let at = self.random.below(subscripts.len());
        match self.random.below(16) {
            0..3 => subscripts[at].1 += self.random.pick(&[-1, 1, -1, 1, 2, -3]),
            3 => subscripts.swap(0, at),
            4 => subscripts[at].0[0].1 *= -1,
            6 if is_store && self.open.len() > 1 => {
                let last = self.open.iter().rev().take(2).map(|counter| (counter.clone(), 1));
                subscripts = vec![Subscript(last.collect(), 0)];
            }
            5 => subscripts[at].0.push((self.open[self.random.below(self.open.len())].clone(), 1)),
            _ => {}
        }
        subscripts
    }
}
