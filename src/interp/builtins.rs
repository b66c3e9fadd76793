//! The calls that the back end itself performs, and the arguments that travel in memory. There is only one thread.

use super::control::{Frame, Step};
use super::lanes::{JUNK, Lanes};
use super::memory::Byte;
use super::{Fault, Interpreter};
use crate::ir::{Abi, Access, Builtin, CallSite, Clause, ExceptionType, Extent, Handler, Type, Value};

/// What a `va_list` says if the saved general and vector registers are used up.
const ALL_REGISTERS_TAKEN: u64 = 48 | 176 << 32;

/// What a host function throws. See [`Interpreter::bind_throwing`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Exception {
    pub(super) address: u64,
    pub(super) type_info: u64,
}

impl Exception {
    /// Landing pads get `address`. A clause takes it if that is null or names the address `type_info`.
    pub fn new(address: u64, type_info: u64) -> Exception {
        Exception { address, type_info }
    }
}

impl<'m> Interpreter<'m> {
    pub(super) fn builtin(
        &mut self,
        frame: &mut Frame<'m>,
        builtin: Builtin,
        args: &[Lanes],
    ) -> Result<Step<'m>, Fault> {
        let function = frame.function;
        let value = frame.current();
        let word = |index: usize| args[index].at(0).map(|bits| bits as u64).ok_or(Fault::Poison);
        let ty = function.args(value).get(2).map_or(function.ty(value), |&operand| function.ty(operand));
        let place = || {
            super::access::aligned(args[0].at(0), Access { align_log2: ty.bytes().ilog2() as u8, ..Access::default() })
        };
        let nothing = Lanes::default();
        Ok(Step::Next(match builtin {
            Builtin::AtomicLoad => self.memory.load(place()?, ty, false)?,
            Builtin::ReleaseStore => self.memory.store(place()?, ty, &args[1].0).map(|()| nothing)?,
            Builtin::Exchange | Builtin::FetchAdd | Builtin::CompareExchange => {
                let old = self.memory.load(place()?, ty, false)?;
                let new = match builtin {
                    Builtin::Exchange => args[1].at(0),
                    Builtin::FetchAdd => old.at(0).zip(args[1].at(0)).map(|(a, b)| (a + b) & ty.ones()),
                    _ if old.at(0).ok_or(Fault::Poison)? == word(1)?.into() => args[2].at(0),
                    _ => old.at(0),
                };
                self.memory.store(place()?, ty, &[new]).map(|()| old)?
            }
            Builtin::Fence | Builtin::WeakFence => nothing,
            Builtin::Volatile(op) => self.memory.fill_or_copy(op, &Vec::from_iter(args)).map(|()| nothing)?,
            Builtin::StartArguments => {
                let list: &[u64] = match self.module.abi {
                    Abi::SystemV => &[ALL_REGISTERS_TAKEN, frame.other_arguments, 0],
                    Abi::Aapcs64 => &[frame.other_arguments, 0, 0, 0],
                    Abi::Microsoft | Abi::Apple => &[frame.other_arguments],
                };
                self.memory
                    .write(word(0)?, &Vec::from_iter(list.iter().flat_map(|word| word.to_le_bytes())))
                    .map(|()| nothing)?
            }
            Builtin::Allocate { align_log2 } => {
                let address = self.memory.reserve(word(0)?, align_log2, JUNK as u8)?;
                frame.late_allocas.push(address);
                address.into()
            }
            Builtin::SaveStack => (frame.late_allocas.len() as u64).into(),
            Builtin::RestoreStack => {
                let freed = frame.late_allocas.get(word(0)? as usize..).ok_or(Fault::OutOfBounds)?;
                freed.iter().for_each(|&address| self.memory.free(address));
                frame.late_allocas.truncate(word(0)? as usize);
                nothing
            }
            // No memory lies at either.
            Builtin::ThreadPointer | Builtin::ReturnAddress => super::FUNCTIONS.into(),
            Builtin::Thrown => Lanes::filled(Type::I1, Some(frame.pending.is_some().into())),
            Builtin::Landing => frame.pending.take().ok_or(Fault::Invalid)?,
            Builtin::Raise => {
                frame.pending = Some(args[0].clone());
                nothing
            }
            Builtin::Resume => {
                let address = word(0)?;
                return self
                    .exceptions
                    .iter()
                    .rfind(|it| it.address == address)
                    .map(|&it| Step::Unwind(it))
                    .ok_or(Fault::Invalid);
            }
            Builtin::TypeSelector => Lanes::filled(Type::I32, Some(self.selector(word(0)?).into())),
        }))
    }

    /// A positive number for each address that a clause can name.
    fn selector(&self, type_info: u64) -> u32 {
        self.addresses.iter().position(|&address| address == type_info).map_or(1, |symbol| symbol as u32 + 2)
    }

    /// What a pad with this handler is given, unless the exception passes it by.
    pub(super) fn landing(&self, handler: &Handler, exception: Exception) -> Option<Lanes> {
        let address = |ty: &ExceptionType| ty.map_or(0, |symbol| self.addresses[symbol.0 as usize]);
        let takes = |ty: &ExceptionType| ty.is_none() || address(ty) == exception.type_info;
        let selector = handler.clauses.iter().find_map(|clause| match clause {
            Clause::Catch(ty) => takes(ty).then(|| self.selector(address(ty))),
            Clause::Filter(allowed) => (!allowed.iter().any(takes)).then_some(u32::MAX),
        });
        let selector = selector.or((handler.cleans_up || handler.clauses.is_empty()).then_some(0))?;
        Some([exception.address.into(), selector.into()].into_iter().map(Some).collect())
    }

    /// Replaces a `byval` pointer with the address of a new copy, which it returns.
    pub(super) fn copy_argument(&mut self, pointer: &mut Lanes, extent: Extent) -> Result<u64, Fault> {
        let bytes = self.pointee(pointer, extent)?;
        let copy = self.allocate_bytes(&bytes, extent.align_log2)?;
        *pointer = copy.into();
        Ok(copy)
    }

    fn pointee(&self, pointer: &Lanes, extent: Extent) -> Result<Vec<Byte>, Fault> {
        Ok(self.memory.bytes(pointer.bits().ok_or(Fault::Poison)? as u64, extent.bytes.into())?.to_vec())
    }

    fn allocate_bytes(&mut self, bytes: &[Byte], align_log2: u8) -> Result<u64, Fault> {
        let address = self.memory.reserve(bytes.len() as u64, align_log2, 0)?;
        self.memory.bytes_mut(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(address)
    }

    /// Lays out the arguments of the current call from the position `first` on, as if no register were left for them.
    pub(super) fn stack_arguments(&mut self, frame: &Frame<'m>, site: &CallSite, first: usize) -> Result<u64, Fault> {
        let passed: &[Value] = &frame.function.args(frame.current())[1..];
        let mut bytes: Vec<Byte> = Vec::new();
        for (position, &argument) in passed.iter().enumerate().skip(first) {
            let lanes = &frame.values[argument.index()];
            let ty = frame.function.ty(argument);
            let (contents, alignment) = match site.copy_of(position) {
                Some(extent) => (self.pointee(lanes, extent)?, 1 << extent.align_log2.min(12)),
                None if ty.is_pair() => return Err(Fault::Signature),
                None => {
                    let own = super::pure::regroup(&lanes.0, ty.bits(), 8).map(|byte| byte.map(|it| it as u8));
                    (own.collect(), ty.bytes().next_power_of_two() as usize)
                }
            };
            bytes.resize(bytes.len().next_multiple_of(alignment.max(8)), Some(0));
            bytes.extend(contents);
        }
        bytes.resize(bytes.len().next_multiple_of(8), Some(0));
        self.allocate_bytes(&bytes, 0)
    }
}
