//! What the back end makes of a function.

use std::ops::AddAssign;

use std::sync::Arc;

use gimli::write::CallFrameInstruction;

use super::exceptions::Catches;
use crate::ir::Symbol;

/// The alignment of a kernel's code, which is that of a cache line.
pub(crate) const CODE_ALIGNMENT: usize = 64;

/// Position-independent machine code, entered at its first byte.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(crate) struct Code {
    /// The instructions, then the constant pool.
    pub bytes: Vec<u8>,
    pub align_log2: u8,
    /// Where the instructions end.
    pub text_len: usize,
    /// Where the constant pool starts, if there is one. The jump tables end it.
    pub pool_start: usize,
    pub jump_tables: Vec<JumpTable>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
    /// Each with the offset from which it holds, in order.
    pub frame_changes: Vec<(u32, CallFrameInstruction)>,
    pub catches: Option<Box<Catches>>,
    pub source_file: Option<Arc<str>>,
    /// The offset at which each run of one source line starts, and that line.
    pub lines: Vec<(u32, u32)>,
    pub counters: Counters,
}

impl Code {
    /// The module's symbols that it or its tables refer to.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        let in_code = self.relocations.iter().filter_map(|relocation| match relocation.reference {
            Reference::Symbol(symbol) => Some(symbol),
            Reference::Routine(_) => None,
        });
        in_code.chain(self.catches.iter().flat_map(|catches| catches.symbols()))
    }
}

/// Each entry is the distance from the table's start to an instruction, in 32 bits.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct JumpTable {
    pub offset: u32,
    /// The offsets of those instructions.
    pub targets: Vec<u32>,
}

/// Something outside the function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Reference {
    Symbol(Symbol),
    /// A function of the C library or the compiler's run-time library, such as `memcpy` or `__divti3`.
    Routine(&'static str),
}

/// The bytes from `offset` on must come to refer to `destination + addend`, in the way of their instruction set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Relocation {
    pub offset: u32,
    pub kind: RelocationKind,
    pub reference: Reference,
    pub addend: i64,
}

/// What a relocation's destination is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum RelocationKind {
    /// The symbol itself, which is local to the module.
    Direct,
    /// The function, or a stub that jumps to it.
    Call,
    /// A cell that holds the symbol's address.
    Got,
}

macro_rules! counters {
    ($($field:ident $name:literal,)*) => {
        /// How often the machine passes did each thing.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
        pub(crate) struct Counters { $(pub $field: u32,)* }

        impl Counters {
            /// Each counter with its name.
            pub fn named(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
                [$(($name, self.$field)),*].into_iter()
            }
        }

        impl AddAssign for Counters {
            fn add_assign(&mut self, other: Counters) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

counters! {
    loads_folded "loads folded",
    predicated "instructions predicated",
    tied "two-address: tied operands",
    undefined "two-address: undefined sources renamed",
    commuted "two-address: commuted",
    commuted_aggressively "two-address: commuted for nearby copies",
    converted "two-address: converted to three addresses",
    sunk "two-address: sunk after converting",
    moved_down "two-address: rescheduled down",
    moved_up "two-address: rescheduled up",
    unfolded "two-address: loads unfolded",
    copies_inserted "two-address: copies inserted",
    subregister_copies "two-address: subregister copies",
    spills "spills",
    reloads "reloads",
    reloads_folded "reloads folded",
    rematerialized "constants rematerialized",
    copies "copies remaining",
    instructions "instructions",
}
