//! The operations that touch memory. A disabled lane touches nothing.

use smallvec::SmallVec;

use super::lanes::{Lane, Lanes};
use super::memory::Byte;
use super::pure::regroup;
use super::{Fault, Memory};
use crate::ir::{Access, Function, Op, Type, Value};

impl Memory {
    pub(super) fn execute(&mut self, function: &Function, value: Value, args: &[&Lanes]) -> Result<Lanes, Fault> {
        let op = function[value].op;
        let ty = function.ty(value);
        let stored = || function.ty(function.args(value)[1]);
        let reads_ahead =
            matches!(op, Op::Load(access) | Op::MaskedLoad(access) | Op::ExpandLoad(access) if !access.is_plain());
        match op {
            Op::Load(access) => return self.load(aligned(args[0].at(0), access)?, ty, reads_ahead),
            Op::Store(access) => self.store(aligned(args[0].at(0), access)?, stored(), &args[1].0)?,
            Op::MaskedLoad(_) | Op::Gather(_) | Op::ExpandLoad(_) => {
                let mut result = args[2].clone();
                for (lane, address) in enabled_lanes(op, ty, args[0], args[1])? {
                    result.0[lane] = self.load(address, ty.element(), reads_ahead)?.at(0);
                }
                return Ok(result);
            }
            Op::MaskedStore(_) | Op::Scatter(_) | Op::CompressStore(_) => {
                for (lane, address) in enabled_lanes(op, stored(), args[0], args[2])? {
                    self.store(address, stored().element(), &[args[1].at(lane)])?;
                }
            }
            _ => self.fill_or_copy(op, args)?,
        }
        Ok(Lanes::default())
    }

    pub(super) fn load(&self, address: u64, ty: Type, reads_ahead: bool) -> Result<Lanes, Fault> {
        if ty.is_pair() {
            let mut pair = self.load(address, ty.field(0), false)?;
            pair.0.extend(self.load(address + u64::from(ty.second_offset()), ty.field(1), false)?.0);
            return Ok(pair);
        }
        let bytes: SmallVec<[Lane; 8]> = if reads_ahead {
            let ahead = |offset: u32| self.byte_ahead(address.wrapping_add(offset.into())).map(|it| Some(it.into()));
            (0..ty.bytes()).map(ahead).collect::<Result<_, _>>()?
        } else {
            self.bytes(address, ty.bytes().into())?.iter().map(|byte| byte.map(u128::from)).collect()
        };
        Ok(regroup(&bytes, 8, ty.bits()).take(ty.lanes() as usize).collect())
    }

    pub(super) fn store(&mut self, address: u64, ty: Type, lanes: &[Lane]) -> Result<(), Fault> {
        if ty.is_pair() {
            let (first, second) = lanes.split_at(ty.field(0).lanes() as usize);
            self.store(address, ty.field(0), first)?;
            return self.store(address + u64::from(ty.second_offset()), ty.field(1), second);
        }
        let bytes = self.bytes_mut(address, ty.bytes().into())?;
        for (old, new) in bytes.iter_mut().zip(regroup(lanes, ty.bits(), 8)) {
            *old = new.map(|it| it as u8);
        }
        Ok(())
    }

    pub(super) fn fill_or_copy(&mut self, op: Op, args: &[&Lanes]) -> Result<(), Fault> {
        let length = u64::try_from(args[2].bits().ok_or(Fault::Poison)?).map_err(|_| Fault::OutOfBounds)?;
        if length == 0 {
            return Ok(());
        }
        let to = aligned(args[0].at(0), Access::default())?;
        if op == Op::MemSet {
            self.bytes_mut(to, length)?.fill(args[1].at(0).map(|byte| byte as u8));
            return Ok(());
        }
        let from = aligned(args[1].at(0), Access::default())?;
        if op == Op::MemCpy && from != to && from.abs_diff(to) < length {
            return Err(Fault::Overlap);
        }
        let bytes: Vec<Byte> = self.bytes(from, length)?.into();
        self.bytes_mut(to, length)?.copy_from_slice(&bytes);
        Ok(())
    }

    /// C's `memcmp`.
    pub(super) fn compare(&self, arguments: &[Lanes]) -> Result<Lanes, Fault> {
        let [left, right, length] = arguments else { return Err(Fault::Signature) };
        let word = |argument: &Lanes| argument.bits().map(|bits| bits as u64).ok_or(Fault::Signature);
        let length = word(length)? as usize;
        let order = self.read(word(left)?, length)?.cmp(&self.read(word(right)?, length)?);
        Ok(Lanes::scalar(Some((order as i32 as u32).into())))
    }
}

/// Each enabled lane of a masked access, with its address.
fn enabled_lanes(op: Op, ty: Type, addresses: &Lanes, mask: &Lanes) -> Result<Vec<(usize, u64)>, Fault> {
    let access = op.access().unwrap_or_default();
    let mut enabled = Vec::new();
    for (lane, bit) in mask.0.iter().enumerate() {
        if bit.ok_or(Fault::Poison)? != 0 {
            let element = match op {
                Op::Gather(_) | Op::Scatter(_) => 0,
                Op::ExpandLoad(_) | Op::CompressStore(_) => enabled.len(),
                _ => lane,
            };
            let offset = element as u64 * u64::from(ty.element().bytes());
            enabled.push((lane, aligned(addresses.at(lane), access)?.wrapping_add(offset)));
        }
    }
    Ok(enabled)
}

pub(super) fn aligned(address: Lane, access: Access) -> Result<u64, Fault> {
    let address = address.ok_or(Fault::Poison)? as u64;
    if address.trailing_zeros() >= access.align_log2.into() { Ok(address) } else { Err(Fault::Misaligned) }
}
