//! The builder's methods for addresses, loads and stores, and what a front end knows about them.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::ir::{Access, AliasTag, Block, Flags, Function, IntPredicate, Op, Type, Value};

const MAX_ALLOCA_BYTES: u32 = 256 << 20;
/// The root of the types that stand for regions. A text numbers its own from zero.
const REGIONS: u32 = u32::MAX;
/// The most values that are followed back from one address.
const WALK_LIMIT: usize = 64;

/// Memory. An access needs no alignment, and an index is a signed integer of any width.
impl Builder<'_> {
    /// The address of element `index` in an array of `ty`, within the object that `base` points into.
    #[track_caller]
    pub fn element(&mut self, ty: Type, base: Value, index: Value) -> Value {
        let stride = |ty: Type| u64::from(ty.bytes()).next_power_of_two();
        let stride = if ty.is_pair() { 2 * stride(ty.field(0)).max(stride(ty.field(1))) } else { stride(ty) };
        if ty.bits() == 0 {
            return self.fail(format!("an element cannot have type {ty}"));
        }
        let index = self.typed(index, Type::I64);
        let address = self.emit(Op::Gep(stride), Type::PTR, &[base, index]);
        self.flagged(address, Flags::INBOUNDS)
    }

    /// The address of a field that starts `bytes` after `base`.
    #[track_caller]
    pub fn offset(&mut self, base: Value, bytes: i64) -> Value {
        let bytes = self.int(Type::I64, bytes.into());
        self.element(Type::I8, base, bytes)
    }

    /// The address that lies some bytes after `base`. It may lie outside the object, and wraps around.
    #[track_caller]
    pub fn wrapping_offset(&mut self, base: Value, bytes: Value) -> Value {
        let bytes = self.typed(bytes, Type::I64);
        self.emit(Op::Gep(1), Type::PTR, &[base, bytes])
    }

    /// Reads a value.
    #[track_caller]
    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.emit(Op::Load(self.access), ty, &[address])
    }

    /// Writes a value.
    #[track_caller]
    pub fn store(&mut self, address: Value, value: Value) {
        self.emit(Op::Store(self.access), Type::VOID, &[address, value]);
    }

    /// Makes the loads and stores from here on volatile, or plain again. Those that are volatile happen one by one
    /// and in order, so their loop stays scalar.
    pub fn set_volatile(&mut self, is_volatile: bool) {
        self.access.volatile = is_volatile;
    }

    /// Reads `base[index]`.
    #[track_caller]
    pub fn load_element(&mut self, ty: Type, base: Value, index: Value) -> Value {
        let address = self.element(ty, base, index);
        self.load(ty, address)
    }

    /// Writes `base[index]`.
    #[track_caller]
    pub fn store_element(&mut self, base: Value, index: Value, value: Value) {
        let address = self.element(self.type_of(value), base, index);
        self.store(address, value);
    }

    /// Reads bit `offset + index` of a bitmap as an `i1`. As in Arrow, bit `k` is bit `k & 7` of byte
    /// `k >> 3`. Both numbers are `i64`, and their sum is not negative.
    #[track_caller]
    pub fn load_bit(&mut self, bitmap: Value, offset: Value, index: Value) -> Value {
        let Bit { byte, shift, .. } = self.locate_bit(bitmap, offset, index);
        let shifted = self.lshr(byte, shift);
        let bit = self.with_number(Op::And, shifted, 1);
        let zero = self.int(Type::I8, 0);
        self.icmp(IntPredicate::Ne, bit, zero)
    }

    /// Writes an `i1` to the bit that [`Builder::load_bit`] reads, and keeps the other bits.
    #[track_caller]
    pub fn store_bit(&mut self, bitmap: Value, offset: Value, index: Value, bit: Value) {
        let bit = self.typed(bit, Type::I1);
        if self.own(bit).is_some() && self.type_of(bit) != Type::I1 {
            self.fail(format!("a bit must be i1, not {}", self.type_of(bit)));
        }
        let Bit { address, byte, shift } = self.locate_bit(bitmap, offset, index);
        let one = self.int(Type::I8, 1);
        let bit = self.zext(bit, Type::I8);
        let place = self.shl(one, shift);
        let placed = self.shl(bit, shift);
        let others = self.not(place);
        let kept = self.and(byte, others);
        let updated = self.or(kept, placed);
        self.store(address, updated);
    }

    #[track_caller]
    fn locate_bit(&mut self, bitmap: Value, offset: Value, index: Value) -> Bit {
        let index = self.typed(index, Type::I64);
        if self.own(index).is_some() && self.type_of(index) != Type::I64 {
            self.fail(format!("a bit's index must be i64, not {}", self.type_of(index)));
        }
        let number = self.add(offset, index);
        self.flagged(number, Flags::NSW);
        let byte_index = self.with_number(Op::LShr, number, 3);
        let low = self.trunc(number, Type::I8);
        let address = self.element(Type::I8, bitmap, byte_index);
        Bit { address, byte: self.load(Type::I8, address), shift: self.with_number(Op::And, low, 7) }
    }

    /// Stack memory that lasts until the function returns, aligned for any scalar.
    #[track_caller]
    pub fn alloca(&mut self, bytes: u32) -> Value {
        if bytes > MAX_ALLOCA_BYTES {
            return self.fail(format!("an `alloca` may take at most {} MiB", MAX_ALLOCA_BYTES >> 20));
        }
        let slot = self.slot(bytes, 4);
        self.handle(slot)
    }

    pub(super) fn slot(&mut self, bytes: u32, align_log2: u8) -> Value {
        let slot = self.function.create(Op::Alloca { bytes, align_log2 }, Type::PTR, Flags::NONE, &[], &[]);
        self.function.place(Block::ENTRY, slot);
        slot
    }

    /// Fills `length` bytes with an `i8`.
    #[track_caller]
    pub fn memset(&mut self, address: Value, byte: Value, length: Value) {
        let byte = self.typed(byte, Type::I8);
        let length = self.typed(length, Type::I64);
        self.emit(Op::MemSet, Type::VOID, &[address, byte, length]);
    }

    /// Copies `length` bytes between ranges that do not overlap.
    #[track_caller]
    pub fn memcpy(&mut self, to: Value, from: Value, length: Value) {
        let length = self.typed(length, Type::I64);
        self.emit(Op::MemCpy, Type::VOID, &[to, from, length]);
    }

    /// Copies `length` bytes between ranges that may overlap.
    #[track_caller]
    pub fn memmove(&mut self, to: Value, from: Value, length: Value) {
        let length = self.typed(length, Type::I64);
        self.emit(Op::MemMove, Type::VOID, &[to, from, length]);
    }

    /// Asks the processor to fetch the memory at an address, which may be any. A vector loop leaves it out if the
    /// address moves steadily, since the processor foresees that.
    #[track_caller]
    pub fn prefetch(&mut self, address: Value) {
        self.emit(Op::Prefetch(3), Type::VOID, &[address]);
    }
}

/// Facts about memory. Code that is compiled under a false one may do anything.
impl Builder<'_> {
    /// Reads a value that does not change while the function runs: `!invariant.load`.
    #[track_caller]
    pub fn load_invariant(&mut self, ty: Type, address: Value) -> Value {
        self.emit(Op::Load(Access { invariant: !self.access.volatile, ..self.access }), ty, &[address])
    }

    /// Puts the loads and stores from here on in a numbered region, or in none. It promises that accesses in different
    /// regions do not overlap, as `!tbaa` does for types.
    pub fn set_alias_region(&mut self, region: Option<u16>) {
        let tags = &mut self.module.alias_tags;
        let position = region.map_or(0, |region| {
            let type_path = [REGIONS, REGIONS - 1 - u32::from(region)].into_iter().collect();
            let tag = AliasTag { type_path, ..AliasTag::default() };
            tags.iter().position(|known| *known == tag).unwrap_or_else(|| {
                tags.push(tag);
                tags.len() - 1
            })
        });
        self.access.tag = position.try_into().unwrap_or(0);
    }

    /// Promises that `bytes` bytes can be read at a parameter or a loaded pointer, for as long as
    /// the function runs: `dereferenceable`.
    #[track_caller]
    pub fn assume_readable(&mut self, pointer: Value, bytes: u64) {
        if let Some(pointer) = self.source_of_pointers(pointer) {
            self.function.set_readable_bytes(pointer, bytes);
        }
    }

    /// Promises that, while the function runs, its loads and stores through a parameter or a loaded
    /// pointer do not overlap those through any other, unless both only read: `!alias.scope` and
    /// `!noalias`. A second load of the same pointer counts as another, so reuse the value.
    #[track_caller]
    pub fn assume_disjoint(&mut self, pointer: Value) {
        if let Some(pointer) = self.source_of_pointers(pointer)
            && !self.disjoint_pointers.contains(&pointer)
        {
            self.disjoint_pointers.push(pointer);
        }
    }

    #[track_caller]
    fn source_of_pointers(&mut self, pointer: Value) -> Option<Value> {
        let pointer = self.own(pointer)?;
        let is_source = matches!(self.function[pointer].op, Op::Param(_) | Op::Load(_));
        if !is_source || self.function.ty(pointer) != Type::PTR {
            self.fail("this fact needs a pointer that is a parameter or was loaded".into());
            return None;
        }
        Some(pointer)
    }

    /// Gives each disjoint pointer a scope, and tags the accesses whose origin is certain.
    pub(super) fn tag_disjoint_accesses(&mut self) {
        if self.disjoint_pointers.is_empty() {
            return;
        }
        let function = &mut self.function;
        let tags = &mut self.module.alias_tags;
        let used = tags.iter().flat_map(|tag| {
            tag.scopes.iter().map(|&(domain, scope)| domain.max(scope)).chain(tag.disjoint_from.iter().copied())
        });
        let domain = used.max().map_or(0, |last| last + 1);
        let scopes = domain + 1..domain + 1 + self.disjoint_pointers.len() as u32;
        let mut known: FxHashMap<Option<u32>, u16> = FxHashMap::default();
        for value in (0..function.value_count() as u32).map(Value) {
            let is_access = function[value].block != Block::NONE && function[value].op.access().is_some();
            let Some(source) = is_access.then(|| only_source(function, function.args(value)[0])).flatten() else {
                continue;
            };
            let own =
                scopes.clone().zip(&self.disjoint_pointers).find(|(_, it)| **it == source).map(|(scope, _)| scope);
            let tag = *known.entry(own).or_insert_with(|| {
                let Ok(tag) = u16::try_from(tags.len()) else { return 0 };
                let disjoint_from = scopes.clone().filter(|&scope| Some(scope) != own).collect();
                let scopes = own.map(|scope| (domain, scope)).into_iter().collect();
                tags.push(AliasTag { scopes, disjoint_from, ..AliasTag::default() });
                tag
            });
            if let Some(access) = function[value].op.access_mut() {
                access.tag = tag;
            }
        }
    }
}

/// A bit of a bitmap: the address of its byte, that byte, and its position there.
struct Bit {
    address: Value,
    byte: Value,
    shift: Value,
}

/// The one parameter, loaded pointer or object that an address is derived from.
fn only_source(function: &Function, address: Value) -> Option<Value> {
    let mut found = vec![address];
    let mut next = 0;
    let mut source = None;
    while let Some(&pointer) = found.get(next) {
        if found.len() > WALK_LIMIT {
            return None;
        }
        let inputs = match (function[pointer].op, function.args(pointer)) {
            (Op::Gep(_) | Op::Freeze, args) => &args[..1],
            (Op::Select, args) => &args[1..],
            (Op::Phi, args) if args.len() <= WALK_LIMIT => args,
            (Op::Param(_) | Op::Load(_) | Op::Alloca { .. } | Op::Address(_), _) if source.is_none() => {
                source = Some(pointer);
                &[]
            }
            _ => return None,
        };
        for &input in inputs {
            if !found.contains(&input) {
                found.push(input);
            }
        }
        next += 1;
    }
    source
}
