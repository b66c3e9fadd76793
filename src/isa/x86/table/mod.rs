//! The instruction table: one row for each operation, whatever its width, memory operand and mask.
//!
//! A row's name is its mnemonic, without the `v` of VEX and EVEX, followed by a capitalized word
//! where several rows share a mnemonic. Its code is the prefix, the escape bytes and the opcode.
#![expect(clippy::mistyped_literal_suffixes, reason = "the last group of a code is an opcode, such as 16 or 64")]

mod float;
mod integer;
mod mask;
mod movement;
mod notation;
mod row;
mod scalar;

pub(crate) use row::{Commute, CostClass, Encoding, Field, Immediate, Row, Size, Sizing, Trait};

use self::float::float_rows;
use self::integer::integer_rows;
use self::mask::mask_rows;
use self::movement::movement_rows;
use self::notation::*;
use self::scalar::scalar_rows;

/// Ends the chain of macros, each of which adds its file's rows and calls the next.
macro_rules! table {
    ([] $($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        /// A row of the table.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) enum Opcode { $($(#[$doc])* $name,)* }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$name),*];
        }

        static ROWS: [Row; Opcode::ALL.len()] = [$($row.finished()),*];
    };
}

scalar_rows!([integer_rows float_rows movement_rows mask_rows table]);

impl Opcode {
    /// The first word of its name.
    pub fn mnemonic(self) -> String {
        let name = format!("{self:?}");
        name[..name[1..].find(char::is_uppercase).map_or(name.len(), |at| at + 1)].to_lowercase()
    }

    #[inline]
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

impl From<Opcode> for u64 {
    fn from(op: Opcode) -> u64 {
        op as u64
    }
}
