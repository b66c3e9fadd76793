//! Decides at which lane width each mask is held, and gives it at the one that a user needs.

use super::layout::default_lane_bits;
use super::{Form, Layout, Pieces, Select, Selector};
use crate::ir::{Op, Value};

/// How many masks are visited in search of the comparison that a phi comes from.
const SEARCH_BUDGET: usize = 12;

/// Mask registers, or vectors whose lanes are all ones or all zeros.
pub(crate) struct Mask {
    pub pieces: Pieces,
    pub lane_bits: u32,
    /// The registers hold the complement, which most users can take as it is.
    pub inverted: bool,
}

impl<I: Select> Selector<'_, I> {
    pub fn is_mask(&self, value: Value) -> bool {
        self.ty(value).is_bool() && self.ty(value).is_vector()
    }

    pub fn define_mask(&mut self, value: Value, mask: Mask) {
        self.define(value, &mask.pieces);
        let entry = &mut self.entries[value.index()];
        entry.lane_bits = mask.lane_bits as u8;
        entry.inverted = mask.inverted;
    }

    /// The lane width of a mask that has one; a constant, for one, can be made at any.
    pub fn own_lane_bits(&self, mask: Value) -> Option<u32> {
        let entry = &self.entries[mask.index()];
        entry.is_computed().then_some(entry.lane_bits.into())
    }

    pub fn wanted_lane_bits(&self, mask: Value) -> u32 {
        match self.entries[mask.index()].lane_bits {
            0 => default_lane_bits(self.ty(mask)),
            bits => bits.into(),
        }
    }

    /// The width at which to combine masks: one of theirs, as near as possible to what the user wants.
    pub fn common_lane_bits(&self, value: Value) -> u32 {
        let wanted = self.wanted_lane_bits(value);
        let varying = self.args(value).iter().filter(|&&arg| !self.is_invariant(arg));
        let widths = varying.filter_map(|&arg| self.own_lane_bits(arg));
        widths.min_by_key(|bits| (bits.ilog2().abs_diff(wanted.ilog2()), *bits)).unwrap_or(wanted)
    }

    /// The width of a comparison that flows into the phi, if one is near.
    pub fn phi_lane_bits(&self, phi: Value) -> u32 {
        let mut pending: smallvec::SmallVec<[Value; 16]> =
            self.args(phi).iter().rev().take(SEARCH_BUDGET).copied().collect();
        for visited in 0..SEARCH_BUDGET {
            let Some(&mask) = pending.get(visited) else { break };
            match self.op(mask) {
                _ if self.entries[mask.index()].is_computed() => return self.entries[mask.index()].lane_bits.into(),
                Op::ICmp(_) | Op::FCmp(_) => return self.ty(self.arg(mask, 0)).bits(),
                Op::And | Op::Or | Op::Xor | Op::Freeze => pending.extend_from_slice(self.args(mask)),
                _ => {}
            }
        }
        self.wanted_lane_bits(phi)
    }

    pub fn mask(&mut self, value: Value, lane_bits: u32) -> Mask {
        let to = self.mask_layout(self.ty(value), lane_bits);
        let form = Form::Lanes(lane_bits as u8);
        let Some(own) = self.own_lane_bits(value) else {
            let pieces = if self.op(value).is_leaf() {
                I::make_mask(self, value, to)
            } else {
                self.variant(value, form, |this| I::make_mask(this, value, to))
            };
            return Mask { pieces, lane_bits, inverted: false };
        };
        let from = self.mask_layout(self.ty(value), own);
        let pieces = self.defined(value);
        let is_same = own == lane_bits || self.has_masks() && from.count == 1 && to.count == 1;
        let pieces =
            if is_same { pieces } else { self.variant(value, form, |this| I::resize_mask(this, pieces, from, to)) };
        Mask { pieces, lane_bits, inverted: self.entries[value.index()].inverted }
    }

    /// A mask that is not inverted.
    pub fn plain_mask(&mut self, value: Value, lane_bits: u32) -> Pieces {
        if !self.entries[value.index()].inverted {
            return self.mask(value, lane_bits).pieces;
        }
        self.variant(value, Form::PlainLanes(lane_bits as u8), |this| {
            let own = this.entries[value.index()].lane_bits.into();
            let [from, layout] = [own, lane_bits].map(|bits| this.mask_layout(this.ty(value), bits));
            if layout.count > from.count {
                let fewer = this.plain_mask(value, own);
                return I::resize_mask(this, fewer, from, layout);
            }
            let pieces = this.mask(value, lane_bits).pieces;
            I::invert_mask(this, pieces, layout)
        })
    }

    /// The bit of one lane of a constant mask. Poison and `undef` are clear.
    pub fn constant_lane(&self, mask: Value, lane: u32) -> u64 {
        match self.op(mask) {
            Op::Literal(span) => self.function.words(span)[lane as usize],
            Op::Const(bit) => bit,
            _ => 0,
        }
    }

    /// A constant mask as lanes of ones and zeros.
    pub fn constant_lanes(&mut self, mask: Value, layout: Layout) -> Pieces {
        let function = self.function;
        match self.op(mask) {
            Op::Literal(span) => self.lanes_constant(layout, |lane| function.words(span)[lane as usize].wrapping_neg()),
            _ => {
                Pieces::from_elem(self.pattern(self.constant_lane(mask, 0).wrapping_neg(), layout.width), layout.count)
            }
        }
    }
}
