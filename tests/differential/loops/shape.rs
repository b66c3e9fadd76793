//! The function around a loop's body: its counter, its tests, its exits and the loop around it.

use vplan::ir::Type;

use super::input::{Contents, Parameter, Quantity, Run};
use super::statements;
use super::writer::{Edge, Value, Writer, constant};

#[derive(Clone, Copy, PartialEq)]
enum Counter {
    /// From the start while below the bound.
    Up,
    /// The same, tested with `!=`.
    UpToEqual,
    /// The same, tested against the bound less one.
    UpInclusive,
    /// From the bound while above the start; the index is one less.
    Down,
    /// From the bound less one while not below the start.
    DownInclusive,
    /// A pointer that walks to the end of an array.
    Pointer,
    /// From zero with no guard, so that a bound of 0 is the whole range of the counter.
    Wrapping,
    /// Only a sentinel ends the loop.
    Endless,
}

pub struct Shape {
    counter: Counter,
    ty: Type,
    signed: bool,
    start: usize,
    step: usize,
    flagged: bool,
    top_tested: bool,
    known_bound: Option<usize>,
    reloads_bound: bool,
    /// The trips of an outer loop; 1 for none.
    rows: usize,
    inverted_branch: bool,
    /// Whether the values used after the loop are the phis, rather than the next values.
    stale_results: bool,
    /// Whether the counter runs at an end of its range, or across one.
    biased: bool,
    parallel: bool,
}

impl Shape {
    pub fn choose(w: &Writer) -> Shape {
        use Counter::*;
        let counter = w.pick(&[
            UpToEqual,
            UpToEqual,
            UpToEqual,
            Up,
            Up,
            Up,
            UpInclusive,
            Down,
            DownInclusive,
            Pointer,
            Wrapping,
            Endless,
        ]);
        let ty = w.pick(&[Type::I64, Type::I64, Type::I64, Type::I64, Type::I32, Type::I32, Type::I16, Type::I8]);
        let is_free = matches!(counter, Up | UpInclusive | DownInclusive);
        let is_guarded = !matches!(counter, Wrapping | Endless);
        let top_tested = w.one_in(4) && is_guarded;
        Shape {
            counter,
            ty: match counter {
                Pointer => Type::I64,
                Wrapping => Type::I8,
                _ => ty,
            },
            signed: w.one_in(2) && is_free || matches!(counter, UpInclusive | DownInclusive),
            start: w.pick(&[0, 0, 0, 1, 5]) * usize::from(is_free),
            step: if is_free { w.pick(&[1, 1, 1, 1, 1, 2, 3]) } else { 1 },
            flagged: !w.one_in(3) && counter != Wrapping,
            top_tested,
            known_bound: w.one_in(8).then(|| w.pick(&[8, 1, 2, 3, 7, 16, 17, 64, 65, 100])),
            reloads_bound: w.one_in(3) && top_tested && counter == Up,
            rows: w.pick(&[1, 1, 1, 1, 1, 1, 2, 3]),
            inverted_branch: w.one_in(2),
            stale_results: w.one_in(8),
            biased: w.one_in(5) && counter != Pointer,
            parallel: w.one_in(8),
        }
    }

    /// The run with about this many trips, as far as the counter allows.
    pub fn run(&self, trips: usize) -> Run {
        let range = 1 << (self.ty.bits().min(31) - u32::from(self.signed));
        let (least, most) = match self.counter {
            Counter::Wrapping => (1, range),
            counter => (usize::from(counter == Counter::Endless), range - self.step - self.start),
        };
        let wanted = if trips == 0 { self.start / 2 } else { self.start + trips * self.step - trips % self.step };
        let bound = self.known_bound.unwrap_or(wanted.clamp(least, most));
        let trips = bound.saturating_sub(self.start).div_ceil(self.step);
        let unused =
            if self.counter == Counter::DownInclusive { 0 } else { bound.saturating_sub(self.start + 1) % self.step };
        Run { bound, trips, indices: bound - unused + self.rows - 1 }
    }

    /// Writes the function, with one statement for each tape.
    pub fn write(&self, w: &Writer, tapes: &[Vec<u8>]) -> String {
        w.is_parallel.set(self.parallel);
        w.start_block("outer");
        let row = w.fresh(Type::I64);
        let next_row = w.fresh(Type::I64);
        if self.rows > 1 {
            w.line(format_args!("{} = phi i64 [ 0, %entry ], [ {}, %done ]", row.name, next_row.name));
            w.pool.borrow_mut().push(row);
        }
        let (first, limit, bias) = self.range(w);
        let is_guarded = !self.top_tested && !matches!(self.counter, Counter::Wrapping | Counter::Endless);
        self.branch(w, is_guarded.then_some((first, limit)));
        w.start_block("loop");
        let before = w.text.take();

        let (slot, counter) = w.carry(first, true);
        if self.top_tested {
            self.test_at_top(w, counter, limit);
        }
        self.find_index(w, if self.biased { w.binary("sub", counter, bias) } else { counter }, row);
        if self.counter == Counter::Endless {
            statements::sentinel(w);
        }
        for tape in tapes {
            w.follow(tape);
            statements::any(w);
        }
        let next = self.advance(w, counter);
        w.set(slot, next);
        let is_tested = !self.top_tested && self.counter != Counter::Endless;
        self.branch(w, is_tested.then_some((next, limit)));
        mark_latch(w);
        let body = w.text.take();
        let phis = header_phis(w);

        let result = self.join_exits(w, is_guarded, is_tested);
        self.store_results(w);
        if self.rows > 1 {
            w.line(format_args!("{} = add nuw nsw {row}, 1", next_row.name));
            w.line(format_args!("br {}, label %outer, label %return", w.with("icmp ult", next_row, self.rows as i64)));
            w.start_block("return");
        }
        let parameters = declare(&w.parameters.borrow());
        let prologue = w.prologue.take();
        let after = w.text.take();
        let definitions = w.definitions.take();
        format!(
            "define i64 @f({parameters}) {{\nentry:\n{prologue}  br label %outer\n{before}{phis}{body}{after}  ret {result}\n}}\n{definitions}"
        )
    }

    /// The counter's first value, what it is compared with, and what is added to both.
    fn range(&self, w: &Writer) -> (Value, Value, Value) {
        let passed = || w.parameter(self.ty, Parameter::Quantity(self.ty, Quantity::Bound));
        let bound = self.known_bound.map_or_else(passed, |bound| constant(self.ty, bound as i64));
        let start = constant(self.ty, self.start as i64);
        let (first, limit) = match self.counter {
            Counter::UpInclusive => (start, w.with("add nsw", bound, -1)),
            Counter::Down => (bound, start),
            Counter::DownInclusive => (w.with("add nsw", bound, -1), start),
            Counter::Pointer => {
                let array = w.array(w.home, Quantity::Bound.plus(0), false);
                (array, w.element(w.home, array, bound))
            }
            _ => (start, bound),
        };
        if !self.biased {
            return (first, limit, constant(self.ty, 0));
        }
        let least = if self.signed { -1 << (self.ty.bits() - 1) } else { 0 };
        let room = (self.step + self.start) as i64;
        let bias = match self.counter {
            Counter::UpToEqual | Counter::Down | Counter::Wrapping | Counter::Endless if !self.flagged => {
                w.invariant(self.ty)
            }
            _ if self.signed && self.inverted_branch => constant(self.ty, least + room),
            _ => w.binary("sub", constant(self.ty, least.wrapping_sub(room)), bound),
        };
        (w.binary("add", first, bias), w.binary("add", limit, bias), bias)
    }

    fn test_at_top(&self, w: &Writer, counter: Value, limit: Value) {
        let reload = || w.load(self.ty, w.private_array(self.ty, Contents::Bound, Quantity::Always.plus(0), false));
        self.test(w, counter, if self.reloads_bound && !self.biased { reload() } else { limit }, "body");
        w.exits.borrow_mut().push(w.edge(constant(Type::I64, 0)));
        w.start_block("body");
    }

    /// Goes to the head of the loop, if the counter is within its limit or there is no test.
    fn branch(&self, w: &Writer, test: Option<(Value, Value)>) {
        match test {
            Some((counter, limit)) => self.test(w, counter, limit, "loop"),
            None => w.line("br label %loop"),
        }
    }

    fn test(&self, w: &Writer, counter: Value, limit: Value, stay: &str) {
        let [holds, fails] = match (self.counter, self.signed) {
            (Counter::Up, true) => ["slt", "sge"],
            (Counter::Up, false) => ["ult", "uge"],
            (Counter::UpInclusive, _) => ["sle", "sgt"],
            (Counter::DownInclusive, _) => ["sge", "slt"],
            (Counter::Down, _) if self.flagged => ["ugt", "ule"],
            (Counter::Pointer, _) if !self.flagged => ["ult", "uge"],
            _ => ["ne", "eq"],
        };
        let (predicate, then, otherwise) =
            if self.inverted_branch { (fails, "done", stay) } else { (holds, stay, "done") };
        let condition = w.binary(&format!("icmp {predicate}"), counter, limit);
        w.line(format_args!("br {condition}, label %{then}, label %{otherwise}"));
    }

    fn find_index(&self, w: &Writer, counter: Value, row: Value) {
        let narrow = match self.counter {
            Counter::Down => w.with("add", counter, -1),
            Counter::Pointer => {
                let (slot, index) = w.carry(constant(Type::I64, 0), false);
                let element = w.load(w.home, counter);
                w.set(slot, w.with("add", index, 1));
                w.pool.borrow_mut().push(element);
                index
            }
            _ => counter,
        };
        let index = w.resize(if self.signed { "sext" } else { "zext" }, narrow, Type::I64);
        w.index.set(if self.rows > 1 { w.binary("add nuw nsw", index, row) } else { index });
        w.pool.borrow_mut().push(narrow);
    }

    fn advance(&self, w: &Writer, counter: Value) -> Value {
        let step = self.step as i64;
        match (self.counter, self.flagged, self.signed) {
            (Counter::Pointer, ..) => w.element(w.home, counter, constant(Type::I64, 1)),
            (Counter::Down, ..) | (Counter::DownInclusive, false, _) => w.with("sub", counter, step),
            (Counter::DownInclusive, ..) => w.with("add nsw", counter, -step),
            (_, true, true) => w.with("add nsw", counter, step),
            (_, true, false) => w.with("add nuw", counter, step),
            (_, false, _) => w.with("add", counter, step),
        }
    }

    /// Gathers all the ways out of the loop, and the way around it, in one block; gives the number of the exit.
    fn join_exits(&self, w: &Writer, is_guarded: bool, is_tested: bool) -> Value {
        let mut edges = w.exits.take();
        let tag = constant(Type::I64, 0);
        if is_tested {
            let last = w.edge(tag);
            edges.push(if self.stale_results { Edge { carried: Vec::new(), ..last } } else { last });
        }
        if is_guarded {
            let carried = w.carried.borrow().iter().map(|it| it.start).collect();
            edges.push(Edge { from: "outer".into(), carried, value: tag });
        }
        w.start_block("done");
        w.merge(&edges)
    }

    fn store_results(&self, w: &Writer) {
        let escaping = Vec::from_iter(w.carried.borrow().iter().filter(|it| it.escapes).map(|it| it.current));
        // The counter comes first; most loops do not use it afterwards.
        for value in escaping.into_iter().skip(usize::from(self.flagged)) {
            let value = if value.ty.is_ptr() { w.cast("ptrtoint", value, Type::I64) } else { value };
            w.store(value, w.private_array(value.ty, Contents::Data, Quantity::Always.plus(0), true));
        }
    }
}

/// Attaches the loop's metadata, if it has any, to the branch that was written last.
fn mark_latch(w: &Writer) {
    let mut properties = String::new();
    if w.is_parallel.get() {
        properties += r#", !{!"llvm.loop.parallel_accesses", !0}"#;
    }
    if w.asks_for_lanes.get() {
        properties += r#", !{!"llvm.loop.vectorize.enable", i1 true}"#;
    }
    if properties.is_empty() {
        return;
    }
    let body = w.text.take();
    w.text.replace(format!("{}, !llvm.loop !1\n", body.trim_end()));
    w.definitions.borrow_mut().push_str(&format!("!0 = distinct !{{}}\n!1 = distinct !{{!1{properties}}}\n"));
}

fn header_phis(w: &Writer) -> String {
    let carried = w.carried.borrow();
    let latch = w.block.borrow();
    String::from_iter(carried.iter().map(|it| {
        format!(
            "  {} = phi {} [ {}, %outer ], [ {}, %{latch} ]\n",
            it.phi.name, it.phi.ty, it.start.name, it.current.name
        )
    }))
}

fn declare(parameters: &[Parameter]) -> String {
    let one = |(number, parameter): (usize, &Parameter)| match parameter {
        Parameter::Array(array) => format!("ptr {}%p{number}", if array.noalias { "noalias " } else { "" }),
        Parameter::Quantity(ty, _) | Parameter::Scalar(ty) | Parameter::Divisor(ty) => format!("{ty} %p{number}"),
    };
    Vec::from_iter(parameters.iter().enumerate().map(one)).join(", ")
}
