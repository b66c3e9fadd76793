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
use crate::codegen::mir::table::table;

scalar_rows!([integer_rows float_rows movement_rows mask_rows table]);
