//! Which accesses cannot touch the same memory, whatever their offsets.

use std::cell::OnceCell;

use smallvec::{SmallVec, smallvec};

use crate::ir::{Access, AliasTag, Block, Data, Function, Module, Op, Signature, Value};

/// The most values that are followed back from one pointer.
const WALK_LIMIT: usize = 32;

/// The values that a pointer is derived from.
pub(crate) type Roots = SmallVec<[Value; 2]>;

/// The memory that an access may touch.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// Empty if the pointer may be derived from anything.
    pub roots: Roots,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq)]
enum Object {
    /// A `noalias` parameter or an `alloca`.
    Private,
    Global,
    Parameter,
    Unknown,
}

/// Answers questions about one function. It stays right while passes add no new way for a pointer to escape.
pub(crate) struct Aliases<'m> {
    module: &'m Module,
    signature: &'m Signature,
    /// The roots that memory, an integer or a callee may get hold of; `None` if any may.
    escaped: OnceCell<Option<Vec<Value>>>,
}

impl<'m> Aliases<'m> {
    pub fn new(module: &'m Module, signature: &'m Signature) -> Aliases<'m> {
        Aliases { module, signature, escaped: OnceCell::new() }
    }

    /// Whether two accesses may touch the same byte. `use_scopes` must be false unless both run under
    /// the same declaration of their `noalias` scopes.
    pub fn may_alias(&self, function: &Function, a: &Location, b: &Location, use_scopes: bool) -> bool {
        let [first, second] = [a, b].map(|it| &self.module.alias_tags[usize::from(it.access.tag)]);
        if types_differ(first, second) || use_scopes && (excludes(first, second) || excludes(second, first)) {
            return false;
        }
        a.roots.is_empty()
            || b.roots.is_empty()
            || a.roots.iter().any(|&a| b.roots.iter().any(|&b| !self.are_distinct(function, a, b)))
    }

    /// Whether nothing writes the location while the function runs.
    pub fn is_constant(&self, function: &Function, location: &Location) -> bool {
        let is_table = |&root: &Value| self.data(function, root).is_some_and(|data| data.constant);
        location.access.invariant || !location.roots.is_empty() && location.roots.iter().all(is_table)
    }

    /// Whether a call may read or write the location.
    pub fn call_may_touch(&self, function: &Function, call: Value, location: &Location) -> bool {
        let Op::Call(site) = function[call].op else { return true };
        let effects = function.calls[site as usize].effects;
        let may_point_there = |&argument: &Value| {
            let ty = function.ty(argument);
            // A pair may hold a pointer, which then counts as any.
            let passed = Location { roots: roots(function, argument), access: Access::default() };
            !ty.is_int() && !ty.is_float() && self.may_alias(function, &passed, location, false)
        };
        (effects.reads || effects.writes)
            && self.is_visible(function, location)
            && (!effects.arguments_only || function.args(call)[1..].iter().any(may_point_there))
    }

    /// Whether only pointers that are based on this one reach its object.
    pub fn is_private(&self, function: &Function, root: Value) -> bool {
        self.object(function, root) == Object::Private
    }

    /// Whether a callee may reach the location.
    fn is_visible(&self, function: &Function, location: &Location) -> bool {
        location.roots.is_empty() || location.roots.iter().any(|&root| !self.is_hidden(function, root))
    }

    /// Whether the location may lie in one of the function's own stack slots.
    pub fn may_be_on_stack(&self, function: &Function, location: &Location) -> bool {
        let is_slot = |value: Value| matches!(function[value].op, Op::Alloca { .. });
        let mut slots = function[Block::ENTRY].insts.iter().copied().filter(|&value| is_slot(value));
        slots.any(|slot| {
            location.roots.is_empty() || location.roots.iter().any(|&root| !self.are_distinct(function, root, slot))
        })
    }

    /// The bytes that can be read at `pointer` at any time, if it is the start of a known object.
    pub fn readable_bytes(&self, function: &Function, pointer: Value) -> u64 {
        match function[pointer].op {
            Op::Alloca { bytes, .. } => bytes.into(),
            Op::Address(_) => {
                self.data(function, pointer).filter(|data| data.bytes.is_some()).map_or(0, |data| data.size)
            }
            _ => function.readable_bytes(pointer),
        }
    }

    fn data(&self, function: &Function, root: Value) -> Option<&Data> {
        let Op::Address(symbol) = function[root].op else { return None };
        self.module.item(symbol).data()
    }

    fn object(&self, function: &Function, root: Value) -> Object {
        match function[root].op {
            Op::Param(index) if self.signature.params[index as usize].noalias => Object::Private,
            Op::Alloca { .. } => Object::Private,
            Op::Param(_) => Object::Parameter,
            // An alias may be another name of any global.
            Op::Address(symbol) if self.module.item(symbol).aliasee.is_some() => Object::Parameter,
            Op::Address(_) => Object::Global,
            _ => Object::Unknown,
        }
    }

    fn are_distinct(&self, function: &Function, a: Value, b: Value) -> bool {
        match (self.object(function, a), self.object(function, b)) {
            _ if a == b => false,
            (Object::Unknown, _) => self.is_hidden(function, b),
            (_, Object::Unknown) => self.is_hidden(function, a),
            (Object::Private, _) | (_, Object::Private) | (Object::Global, Object::Global) => true,
            _ => false,
        }
    }

    fn is_hidden(&self, function: &Function, root: Value) -> bool {
        self.object(function, root) == Object::Private
            && self
                .escaped
                .get_or_init(|| escaped(function))
                .as_ref()
                .is_some_and(|all| all.binary_search(&root).is_err())
    }
}

/// Follows a pointer back through offsets, casts, selects and phis. Gives nothing if there are too many, or the trail is lost.
pub(crate) fn roots(function: &Function, mut pointer: Value) -> Roots {
    let mut seen: SmallVec<[Value; 8]> = SmallVec::new();
    let mut pending: SmallVec<[Value; 8]> = SmallVec::new();
    let mut roots = Roots::new();
    for _ in 0..WALK_LIMIT {
        match function[pointer].op {
            Op::Gep(_) | Op::Bitcast | Op::Freeze | Op::Splat => pending.push(function.args(pointer)[0]),
            _ if seen.contains(&pointer) => {}
            op => {
                seen.push(pointer);
                match op {
                    Op::Select => pending.extend_from_slice(&function.args(pointer)[1..]),
                    Op::Phi => pending.extend_from_slice(function.args(pointer)),
                    _ if was_folded_away(function, pointer) => return smallvec![],
                    _ => roots.push(pointer),
                }
            }
        }
        let Some(next) = pending.pop() else { return roots };
        pointer = next;
    }
    smallvec![]
}

/// A pass may ask before it has updated the uses of such a value. What it was made from no longer shows as escaped.
fn was_folded_away(function: &Function, value: Value) -> bool {
    function[value].block == Block::NONE && function[value].op.is_pure() && !function.args(value).is_empty()
}

fn escaped(function: &Function) -> Option<Vec<Value>> {
    let mut all = Vec::new();
    // A pass may ask while it has taken the instructions out of a block.
    for user in (0..function.value_count() as u32).map(Value).filter(|&it| function[it].block != Block::NONE) {
        let op = function[user].op;
        let passed = match op {
            Op::Gep(_) | Op::Bitcast | Op::Freeze | Op::Splat | Op::Select | Op::Phi => continue,
            Op::ICmp(_) | Op::Return | Op::MemSet | Op::MemCpy | Op::MemMove | Op::Prefetch(_) => continue,
            _ => &function.args(user)[usize::from(op.access().is_some())..],
        };
        for &pointer in passed.iter().filter(|&&value| function.ty(value).is_ptr()) {
            all.extend(Some(roots(function, pointer)).filter(|roots| !roots.is_empty())?);
        }
    }
    all.sort_unstable();
    Some(all)
}

/// Whether two types of one tree are not the same, and neither is an ancestor of the other.
fn types_differ(a: &AliasTag, b: &AliasTag) -> bool {
    a.type_path.first() == b.type_path.first() && a.type_path.iter().zip(&b.type_path).any(|(a, b)| a != b)
}

/// Whether, in some domain, `a` is declared disjoint from every scope of `b`.
fn excludes(a: &AliasTag, b: &AliasTag) -> bool {
    b.scopes.iter().any(|&(domain, _)| {
        b.scopes.iter().filter(|(other, _)| *other == domain).all(|(_, scope)| a.disjoint_from.contains(scope))
    })
}
