//! Prices an operation by selecting a loop that holds nothing else.

use smallvec::{SmallVec, smallvec};

use super::Price;
use crate::analysis::Flow;
use crate::codegen::mir::{self, BlockId, slot};
use crate::codegen::{legalize, select};
use crate::ir::{Block, Cursor, Flags, Function, Label, Module, Op, POISON_LANE, Signature, Type, Value};
use crate::processor::Target;
use crate::target::{Cost, Operand, Permutation};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Query {
    /// The result's type, the first operand's or the data's, and what is known of the second operand.
    Operation(Op, Type, Type, Operand),
    Permutation(Permutation, Type),
}

const POINTER: Value = Value(0);
const INVARIANT: Value = Value(1);

pub(super) fn price<I: Price>(target: Target, query: Query) -> Cost {
    let invariant = match query {
        Query::Operation(_, _, operand, Operand::Invariant) => operand.element(),
        _ => Type::I64,
    };
    price_loop::<I>(target, invariant, &|probe| match query {
        Query::Operation(op, result, operand, second) => smallvec![probe.operation(op, result, operand, second)],
        Query::Permutation(permutation, ty) => probe.permutations(permutation, ty),
    })
}

/// That of picking some lanes from vectors of one type.
pub(super) fn price_shuffle<I: Price>(target: Target, source: Type, picks: &[u64]) -> Cost {
    price_loop::<I>(target, Type::I64, &|probe| smallvec![probe.shuffle(source, picks)])
}

/// The mean price of the values that `write` gives.
fn price_loop<I: Price>(
    target: Target,
    invariant: Type,
    write: &dyn Fn(&mut Probe<'_>) -> SmallVec<[Value; 8]>,
) -> Cost {
    let signature = Signature::new([Type::PTR, invariant], Type::VOID);
    let mut function = Function::new(&signature).working_copy();
    let [entry, body] = [(); 2].map(|()| function.add_block(Label::Unnamed));
    Cursor::new(&mut function, entry).jump(body);
    let mut probe = Probe { cursor: Cursor::new(&mut function, body) };
    let results = write(&mut probe);
    probe.close(body, &results);
    let flow = Flow::new(&function);
    legalize::legalize::<I>(&mut function, &flow.cfg, target);
    let selected = select::select::<I>(&Module::new(), None, &signature, &function, &flow, target)
        .expect("the loop has no switch");
    add_up(&selected, BlockId(1)) * (1.0 / results.len() as f32)
}

struct Probe<'f> {
    cursor: Cursor<'f>,
}

impl Probe<'_> {
    /// A value that is new in each iteration, and costs nothing.
    fn varying(&mut self, ty: Type) -> Value {
        self.cursor.phi(ty, &[])
    }

    fn second(&mut self, ty: Type, second: Operand) -> Value {
        match second {
            Operand::Varying => self.varying(ty),
            Operand::Invariant if ty.is_vector() => self.cursor.splat(INVARIANT, ty),
            Operand::Invariant => INVARIANT,
            Operand::Constant(bits) => self.cursor.constant(ty, bits.into()),
        }
    }

    fn operation(&mut self, op: Op, result: Type, operand: Type, second: Operand) -> Value {
        use Op::*;
        if op == Lookup {
            let table = self.cursor.function.vector_constant(operand, 0..operand.lanes().into());
            let index = self.varying(result.as_int());
            return self.cursor.emit(op, result, &[table, index]);
        }
        let first = self.varying(operand);
        let mask = self.varying(operand.as_bool());
        let args: SmallVec<[Value; 3]> = match op {
            Load(_) => SmallVec::from_slice(&[POINTER]),
            Store(_) => SmallVec::from_slice(&[POINTER, first]),
            MaskedLoad(_) | ExpandLoad(_) => [POINTER, mask, self.cursor.function.poison(operand)].into(),
            MaskedStore(_) | CompressStore(_) => [POINTER, first, mask].into(),
            Gather(_) => [self.addresses(operand), mask, self.cursor.function.poison(operand)].into(),
            Scatter(_) => [self.addresses(operand), first, mask].into(),
            Select => [mask, first, self.varying(operand)].into(),
            Fshl | Fshr => [first, first, self.second(operand, second)].into(),
            Fma | FMulAdd => [first, self.varying(operand), self.varying(operand)].into(),
            Dot(kind) => {
                let factors = Type::vector(Type::int(32 / kind.group()), result.lanes() * kind.group());
                [self.varying(result), self.varying(factors), self.second(factors, second)].into()
            }
            InsertLane => [first, self.varying(operand.element()), self.second(Type::I64, second)].into(),
            ExtractLane => SmallVec::from_slice(&[first, self.second(Type::I64, second)]),
            LaneMask => SmallVec::from_slice(&[self.cursor.int(Type::I64, 0), self.varying(Type::I64)]),
            Reduce(kind) if kind.rounds() => {
                SmallVec::from_slice(&[self.varying(result), self.varying(result.widened(operand.lanes()))])
            }
            _ if is_unary(op) => SmallVec::from_slice(&[first]),
            _ => SmallVec::from_slice(&[first, self.second(operand, second)]),
        };
        let is_store = matches!(op, Store(_) | MaskedStore(_) | Scatter(_) | CompressStore(_));
        // Only a total that may be formed in any order is asked about.
        let flags = if matches!(op, Reduce(_)) { Flags::REASSOC } else { Flags::NONE };
        self.cursor.flagged(op, if is_store { Type::VOID } else { result }, flags, &args)
    }

    fn addresses(&mut self, data: Type) -> Value {
        let indices = self.varying(data.with_bits(32));
        self.cursor.emit(Op::Gep(data.element().bytes().into()), data.with_element(Type::PTR), &[POINTER, indices])
    }

    fn shuffle(&mut self, source: Type, picks: &[u64]) -> Value {
        let last = picks.iter().filter(|&&pick| pick != POISON_LANE).max().map_or(0, |&pick| pick as u32);
        let sources: SmallVec<[Value; 8]> = (0..=last / source.lanes()).map(|_| self.varying(source)).collect();
        self.cursor.shuffle(&sources, picks.iter().copied())
    }

    /// All the vectors of a group, since they may share work.
    fn permutations(&mut self, permutation: Permutation, ty: Type) -> SmallVec<[Value; 8]> {
        let (sources, results) = match permutation {
            Permutation::Reverse | Permutation::Swap | Permutation::Broadcast => (1, 1),
            Permutation::Splice => (2, 1),
            Permutation::Deinterleave(count) | Permutation::Interleave(count) => (count, count),
        };
        let vectors: SmallVec<[Value; 8]> = (0..sources).map(|_| self.varying(ty)).collect();
        let lanes = ty.lanes();
        let pick = move |member: u32, lane: u32| match permutation {
            Permutation::Reverse => lanes - 1 - lane,
            Permutation::Swap => (lane ^ 1).min(lanes - 1),
            Permutation::Broadcast => lanes - 1,
            Permutation::Splice => lanes - 1 + lane,
            Permutation::Deinterleave(count) => lane * count + member,
            Permutation::Interleave(count) => (member * lanes + lane) % count * lanes + (member * lanes + lane) / count,
        };
        (0..results)
            .map(|member| self.cursor.shuffle(&vectors, (0..lanes).map(|lane| pick(member, lane).into())))
            .collect()
    }

    /// Ends the loop so that it needs the results: a condition for its branch, anything else for a phi.
    fn close(&mut self, body: Block, results: &[Value]) {
        if self.cursor.ty(results[0]) == Type::I1 {
            let exit = self.cursor.function.add_block(Label::Unnamed);
            self.cursor.branch(results[0], body, exit);
            return Cursor::new(self.cursor.function, exit).terminate(Op::Unreachable, &[], &[]);
        }
        for &result in results {
            if self.cursor.ty(result) != Type::VOID {
                self.cursor.phi(self.cursor.ty(result), &[(result, body)]);
            }
        }
        self.cursor.jump(body);
    }
}

fn is_unary(op: Op) -> bool {
    use Op::*;
    matches!(op, Abs | Ctpop | Ctlz | Cttz | Bswap | BitReverse | FNeg | FAbs | Sqrt | Floor | Ceil | FTrunc | Round)
        || matches!(op, RoundEven | FpToSiSat | FpToUiSat | PackSigned | PackUnsigned | Splat | Reduce(_))
        || matches!(op, FpToSiWrap | RoughReciprocal | RoughReciprocalRoot)
        || matches!(op, Math(function) if function.arity() == 1)
        || Op::CAST_INSTRUCTIONS.iter().any(|&(cast, _)| cast == op)
}

/// The cost of a block's live instructions, with the latency of its longest chain.
fn add_up<I: Price>(function: &mir::Function<I>, block: BlockId) -> Cost {
    // For each register that is needed, the longest time from there to the end.
    let mut remaining: Vec<Option<f32>> = vec![None; function.reg_count()];
    for &(_, reg) in function.phi_inputs.iter().flatten() {
        remaining[reg.index()] = Some(0.0);
    }
    let mut total = Cost::FREE;
    let mut longest = 0f32;
    for inst in function[block].insts[function.first_non_phi(block)..].iter().rev().map(|&id| &function[id]) {
        let results = inst.regs[..slot::PREDICATE].iter().filter(|reg| reg.is_some());
        let needed = results.filter_map(|reg| remaining[reg.index()]).reduce(f32::max);
        let Some(after) = needed.or((inst.has_effect() || inst.writes_flags()).then_some(0.0)) else { continue };
        let cost = I::instruction_cost(function.target, inst);
        total += cost;
        longest = longest.max(after + cost.latency());
        let inputs = inst.regs[slot::PREDICATE..].iter().copied().chain(mir::members(inst.implicit_inputs()));
        for reg in inputs.filter(|reg| reg.is_some()) {
            remaining[reg.index()] = Some(remaining[reg.index()].unwrap_or(0.0).max(after + cost.latency()));
        }
    }
    total.with_latency(longest)
}
