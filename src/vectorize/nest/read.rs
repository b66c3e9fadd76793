//! Reads a nest into formulas, from its stores back to its loads.
//!
//! Needs closed loops, so that a value leaves one only through a phi.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::algebra::base;
use super::forms::{Forms, Slanted};
use super::model::{Access, Form, Formula, Levels, Loop, MAX_LEVELS, Nest, Node, NodeId, Sum};
use super::triangle::{self, Opening};
use crate::analysis::{Location, Reading, Scope, roots};
use crate::ir::{Flags, Op, Type, Value};
use crate::vectorize::math;

/// How far back a stored value is followed.
const MAX_DEPTH: u32 = 128;

struct Reader<'r, 'a, 'f> {
    forms: &'r mut Forms<'a, 'f>,
    approximate_math: bool,
    nest: Nest,
    /// One for each loop.
    counts: Vec<Slanted>,
    nodes: FxHashMap<Value, NodeId>,
    /// The instructions on the path that touch memory, in order.
    accesses: Vec<Value>,
    depth: u32,
}

pub(super) fn read(forms: &mut Forms<'_, '_>, approximate_math: bool) -> Option<Nest> {
    let path = forms.path;
    let function = forms.graph();
    let instructions = path.blocks.iter().flat_map(|&block| &function[block].insts).copied();
    let accesses: Vec<Value> = instructions.filter(|&value| function.touches_memory(value)).collect();
    let stores: SmallVec<[Value; 4]> = accesses.iter().copied().filter(|&it| function.has_effect(it)).collect();
    let latch = path.loops[0].latch;
    let is_fixed = |&phi: &Value| function.incoming(phi, latch).is_some_and(|it| path.is_outside(function, it));
    if stores.is_empty() || !function.phis(path.exit).iter().all(is_fixed) {
        return None;
    }
    let counts = (0..path.loops.len()).map(|level| forms.count(level)).collect::<Option<_>>()?;
    let opening = |&(test, sides): &_| {
        let room = forms.room(test)?;
        let is_all = path.is_idle_without(forms.graph(), room.slope?.0, sides);
        Some(Opening { room, is_all, fold: path.fold_behind(forms.graph(), sides) })
    };
    let mut openings: Vec<Opening> = path.skips.iter().map(opening).collect::<Option<_>>()?;
    let loops = path.loops.iter().map(|it| Loop::new(it.id, it.chain)).collect();
    let nest = Nest { loops, accesses: Vec::new(), nodes: Vec::new(), guards: path.guards.clone() };
    let mut reader = Reader { forms, approximate_math, nest, counts, nodes: FxHashMap::default(), accesses, depth: 0 };
    for store in stores {
        if reader.forms.graph()[store].op == Op::MemSet {
            reader.clear(store)?;
            continue;
        }
        let stored = reader.node(reader.forms.graph().args(store)[1])?;
        reader.access(store, reader.nest.nodes[stored].ty, Some(stored))?;
    }
    let Reader { mut nest, mut counts, .. } = reader;
    for form in nest.forms_mut() {
        form.strides.resize(counts.len(), Sum::constant(0));
    }
    let most: Vec<Sum> = counts.iter().map(|count| count.most(&counts)).collect::<Option<_>>()?;
    forms.check_narrow(&most)?;
    triangle::open(&mut nest, &mut counts, &mut openings, forms.algebra, forms.checks)?;
    triangle::bound(&mut nest, &counts, forms.checks)?;
    Some(nest)
}

fn is_element(ty: Type) -> bool {
    ty.fits_a_lane() && ty.is_scalar() && !ty.is_ptr()
}

impl Reader<'_, '_, '_> {
    fn node(&mut self, value: Value) -> Option<NodeId> {
        if let Some(&known) = self.nodes.get(&value) {
            return Some(known);
        }
        let ty = self.forms.graph().ty(value);
        self.depth += 1;
        let fits = is_element(ty) && self.depth < MAX_DEPTH;
        let id = fits.then(|| self.new_node(value, ty))??;
        self.depth -= 1;
        self.nodes.insert(value, id);
        Some(id)
    }

    fn new_node(&mut self, value: Value, ty: Type) -> Option<NodeId> {
        let path = self.forms.path;
        let function = self.forms.graph();
        let inst = function[value];
        let args: SmallVec<[Value; 3]> = function.args(value).into();
        let formula = match inst.op {
            _ if path.is_outside(function, value) => {
                let bits = function.as_constant(value).map(|bits| bits as u64);
                return Some(self.add(Formula::Fixed(value, bits), ty, &[]));
            }
            Op::Phi => return self.phi(value, ty),
            Op::Load(_) => {
                let access = self.access(value, ty, None)?;
                return Some(self.add(Formula::Load(access), ty, &[]));
            }
            Op::Math(kind)
                if !math::is_supported(kind) || !inst.flags.contains(Flags::AFN) && !self.approximate_math =>
            {
                return None;
            }
            Op::FRem => return None,
            op => Formula::Operation(op, inst.flags),
        };
        let operands: SmallVec<[NodeId; 3]> = args.into_iter().map(|arg| self.node(arg)).collect::<Option<_>>()?;
        // The way round a cycle may have come by here already.
        Some(self.nodes.get(&value).copied().unwrap_or_else(|| self.add(formula, ty, &operands)))
    }

    fn phi(&mut self, phi: Value, ty: Type) -> Option<NodeId> {
        let path = self.forms.path;
        let function = self.forms.graph();
        let Some(level) = path.headed_by(function[phi].block) else {
            let taken = path.taken(function, phi)?;
            let left = path.chain_of(function, taken).without(path.chain_of(function, phi));
            let inner = self.node(taken)?;
            let last = |inner: NodeId, level| self.add(Formula::Last(level), ty, &[inner]);
            return Some(left.iter().rev().fold(inner, last));
        };
        let [start, next] = path.start_and_next(function, phi, level)?;
        if let Some(affine) = self.forms.form(phi, Reading::Wrapping) {
            return Some(self.add(Formula::Counter(Box::new(Form::of(affine, path.loops.len()))), ty, &[]));
        }
        let id = self.add(Formula::Carried(level), ty, &[]);
        self.nodes.insert(phi, id);
        self.nest.nodes[id].operands = smallvec![self.node(start)?, self.node(next)?];
        Some(id)
    }

    fn add(&mut self, formula: Formula, ty: Type, operands: &[NodeId]) -> NodeId {
        self.nest.nodes.push(Node { formula, ty, operands: operands.into() });
        self.nest.nodes.len() - 1
    }

    /// An optimizer makes a `memset` of a loop that clears a row. It becomes that loop again, over what else is stored there.
    fn clear(&mut self, memset: Value) -> Option<()> {
        let function = self.forms.graph();
        let &[address, _, length] = function.args(memset) else { return None };
        let is_to_same_array = |&&it: &&Value| {
            matches!(function[it].op, Op::Store(_)) && roots(function, function.args(it)[0]) == roots(function, address)
        };
        let ty = function.ty(function.args(*self.accesses.iter().find(is_to_same_array)?)[1]);
        let bytes = i64::from(ty.bytes());
        let length = self.forms.form(length, Reading::Unsigned).filter(|_| is_element(ty))?;
        let Slanted { first: length, slope } = self.forms.slanted(length, bytes)?;
        let count = Sum {
            constant: length.constant / bytes,
            terms: length.terms.iter().map(|&(term, factor)| (term, factor / bytes)).collect(),
        };
        let level = self.nest.loops.len();
        if count.scaled(bytes) != length || level == MAX_LEVELS {
            return None;
        }
        let zero = self.forms.algebra.cursor.constant(ty, 0);
        let zero = self.add(Formula::Fixed(zero, Some(0)), ty, &[]);
        let at = self.access(memset, ty, Some(zero))?;
        let store = &mut self.nest.accesses[at];
        let id = self.nest.loops[store.chain.iter().next_back()?].id;
        store.chain = store.chain | Levels::only(level);
        store.address.strides.resize(level, Sum::constant(0));
        store.address.strides.push(Sum::constant(bytes));
        self.nest.loops.push(Loop::new(id, store.chain));
        self.counts.push(Slanted { first: count, slope });
        Some(())
    }

    fn access(&mut self, input: Value, ty: Type, stored: Option<NodeId>) -> Option<usize> {
        let path = self.forms.path;
        let address =
            Form::of(self.forms.form(self.forms.graph().args(input)[0], Reading::Wrapping)?, path.loops.len());
        self.forms.check_strides(&address)?;
        let function = self.forms.graph();
        base(function, &address.start).filter(|_| !ty.is_bool())?;
        let facts = function[input].op.access().unwrap_or_default();
        let location = Location { roots: roots(function, function.args(input)[0]), access: facts };
        let position = self.accesses.iter().position(|&it| it == input)?;
        let chain = path.chain_of(function, input);
        self.nest.accesses.push(Access { address, ty, facts, location, chain, position, stored });
        Some(self.nest.accesses.len() - 1)
    }
}
