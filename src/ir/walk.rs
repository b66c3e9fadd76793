//! A read-only view of a function, for a back end outside this crate.

use super::idiom::without_idioms;
use super::{Block, Builtin, Cfg, Flags, Function, Module, Op, POISON_LANE, Type, Value};

impl Op {
    /// A name that, unlike [`Op::name`], tells all operations apart.
    pub(crate) fn public_name(self) -> &'static str {
        match self {
            Op::Param(_) => "parameter",
            Op::Address(_) => "address",
            Op::Undef => "undef",
            Op::Poison => "poison",
            Op::FTrunc => "ftrunc",
            op => op.name(),
        }
    }
}

impl Module {
    /// The blocks of a function that has a body. The entry is first, and each comes after those that dominate it.
    ///
    /// ```
    /// let module = vplan::text::parse("define i32 @f(i32 %x) { %y = shl i32 %x, 3  ret i32 %y }")?;
    /// let shift = module.blocks("f").unwrap()[0].instructions().next().unwrap();
    /// assert_eq!((shift.operation(), shift.name()), ("shl", Some("y")));
    /// assert_eq!(shift.operands().nth(1).unwrap().constant(), Some(vec![3]));
    /// # Ok::<(), vplan::text::ParseError>(())
    /// ```
    pub fn blocks(&self, function: &str) -> Option<Vec<BlockRef<'_>>> {
        let function = self.body(function)?;
        Some(Cfg::new(function).order().iter().map(|&block| BlockRef { module: self, function, block }).collect())
    }

    /// A copy in which each idiom, except `overflows`, is spelled out in operations that LLVM has.
    pub fn without_idioms(&self) -> Module {
        let mut plain = self.clone();
        for (symbol, _, body) in self.functions() {
            plain.set_body(symbol, without_idioms(body));
        }
        plain
    }
}

/// A block, with the function that it is in.
#[derive(Clone, Copy, Debug)]
pub struct BlockRef<'m> {
    module: &'m Module,
    function: &'m Function,
    block: Block,
}

impl<'m> BlockRef<'m> {
    /// What tells it from the function's other blocks.
    pub fn id(&self) -> Block {
        self.block
    }

    /// Its label, which need not be unique.
    pub fn name(&self) -> Option<&'m str> {
        self.function[self.block].label.text()
    }

    /// Its phis, its other instructions and its terminator.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = ValueRef<'m>> + use<'m> {
        let BlockRef { module, function, block } = *self;
        function[block].insts.iter().map(move |&value| ValueRef { module, function, value })
    }
}

/// An instruction, a parameter or a constant, with the function that it is in.
#[derive(Clone, Copy, Debug)]
pub struct ValueRef<'m> {
    module: &'m Module,
    function: &'m Function,
    value: Value,
}

impl<'m> ValueRef<'m> {
    /// What tells it from the function's other values.
    pub fn id(&self) -> Value {
        self.value
    }

    /// Its name in the input.
    pub fn name(&self) -> Option<&'m str> {
        self.function.name(self.value)
    }

    /// Its type.
    pub fn ty(&self) -> Type {
        self.function.ty(self.value)
    }

    /// Its flags.
    pub fn flags(&self) -> Flags {
        self.function[self.value].flags
    }

    /// LLVM's name for the instruction, or for the intrinsic without `llvm.`, or the name of an idiom;
    /// `llvm.trunc` is `ftrunc`.
    /// What lies in no block is a `parameter`, `constant`, `address`, `undef` or `poison`. The guide to
    /// embedding lists the operands. Later versions may add operations.
    pub fn operation(&self) -> &'static str {
        self.function.builtin(self.value).map_or(self.op().public_name(), Builtin::name)
    }

    /// The predicate of a comparison, the kind of a `reduce`, `overflows` or `dot`, or `catching` for a `call` that was an `invoke`.
    pub fn variant(&self) -> Option<&'static str> {
        match self.function.call_site(self.value) {
            Some(site) => site.handler.as_ref().map(|_| "catching"),
            None => self.op().variant(),
        }
    }

    /// The position of a parameter, the bytes that a `getelementptr` multiplies its index by, the
    /// field of an `extractvalue` or `insertvalue`, or the size of an `alloca`.
    pub fn immediate(&self) -> Option<u64> {
        match self.op() {
            Op::Param(number) | Op::Alloca { bytes: number, .. } => Some(number.into()),
            Op::Gep(scale) => Some(scale),
            Op::ExtractValue(field) | Op::InsertValue(field) => Some(field.into()),
            _ => None,
        }
    }

    /// The zero-extended bits of each lane of a `constant`. A constant pair is zero.
    pub fn constant(&self) -> Option<Vec<u128>> {
        match (self.function.as_constant(self.value), self.op()) {
            (Some(bits), _) => Some(vec![bits; self.ty().lanes() as usize]),
            (None, Op::Literal(lanes)) => Some(self.function.words(lanes).iter().map(|&lane| lane.into()).collect()),
            _ => None,
        }
    }

    /// The function or datum that an `address` is of.
    pub fn symbol(&self) -> Option<&'m str> {
        if let Op::Address(symbol) = self.op() { Some(self.module.name(symbol)) } else { None }
    }

    /// Which lane of its operands, laid end to end, each lane of a `shufflevector` takes; `None` for poison.
    pub fn shuffle_mask(&self) -> Option<Vec<Option<u32>>> {
        let Op::Shuffle(mask) = self.op() else { return None };
        Some(self.function.words(mask).iter().map(|&lane| (lane != POISON_LANE).then_some(lane as u32)).collect())
    }

    /// The alignment of an access or an `alloca`, in bytes.
    pub fn alignment(&self) -> Option<u64> {
        match self.op() {
            Op::Alloca { align_log2, .. } => Some(1 << align_log2),
            Op::Call(_) => match self.function.builtin(self.value)? {
                Builtin::Allocate { align_log2 } => Some(1 << align_log2),
                _ => None,
            },
            op => op.access().map(|access| 1 << access.align_log2),
        }
    }

    /// Whether it is a volatile access. Such a load may read past its object, within a readable page.
    pub fn is_volatile(&self) -> bool {
        self.op().access().is_some_and(|access| !access.is_plain())
    }

    /// Its operands.
    pub fn operands(&self) -> impl ExactSizeIterator<Item = ValueRef<'m>> + use<'m> {
        let this = *self;
        let callees = usize::from(this.function.builtin(this.value).is_some());
        this.function.args(this.value)[callees..].iter().map(move |&value| ValueRef { value, ..this })
    }

    /// Where a terminator leads, or where each operand of a phi comes from.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = BlockRef<'m>> + use<'m> {
        let ValueRef { module, function, value } = *self;
        function.targets(value).iter().map(move |&block| BlockRef { module, function, block })
    }

    fn op(&self) -> Op {
        self.function[self.value].op
    }
}
