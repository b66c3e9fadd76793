//! The instruction table: one row for each operation, whatever its width.
//!
//! A row's name is its mnemonic, followed by a capitalized word where several rows share one. An instruction's width is that
//! of its general registers, of its scalar floats, of its access, or of its narrowest lanes. Vectors fill whole registers.
//! Where two rows give the same bits, the one that reads better comes first.

mod forms;
mod general;
mod row;
mod vector;

use self::forms::*;
use self::general::general_rows;
pub(super) use self::row::{CostClass, Field, Look, Mode, Operand, Row, Sizing, Trait};
use self::vector::vector_rows;
use crate::codegen::mir::table::table;

general_rows!([vector_rows table]);
