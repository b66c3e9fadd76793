//! The builder's methods for what a query asks beyond arithmetic: byte strings and lists, and math that only the C library has.

use std::cmp::Ordering;

use super::Builder;
use crate::ir::{Effects, IntPredicate, Signature, Type, Value};

/// Defines methods that call the C function of their name.
macro_rules! library_math {
    ($($name:ident, $doc:literal;)*) => {$(
        #[doc = concat!($doc, " It takes a scalar.")]
        #[track_caller]
        pub fn $name(&mut self, a: Value) -> Value {
            self.call_math(stringify!($name), a)
        }
    )*};
}

impl Builder<'_> {
    library_math! {
        erf, "The error function.";
        log1p, "The natural logarithm of one more, which stays precise near zero.";
        expm1, "One less than the exponential, which stays precise near zero.";
    }

    /// Compares `length` bytes at two addresses, as C's `memcmp`: an `i32` below, at or above zero.
    /// All the bytes must be readable. With a small constant length it takes no call.
    #[track_caller]
    pub fn compare_bytes(&mut self, left: Value, right: Value, length: Value) -> Value {
        let signature = Signature::new([Type::PTR, Type::PTR, Type::I64], Type::I32);
        let effects = Effects { reads: true, arguments_only: true, ..Effects::PURE };
        self.call_library("memcmp", signature, effects, &[left, right, length])
    }

    /// Whether the bytes from `address` on are these. As many must be readable.
    #[track_caller]
    pub fn bytes_are(&mut self, address: Value, bytes: &[u8]) -> Value {
        let mut are_equal = self.int(Type::I1, 1);
        let mut offset = 0;
        while offset < bytes.len() {
            let piece = &bytes[offset..][..1 << (bytes.len() - offset).min(8).ilog2()];
            let place = self.offset(address, offset as i64);
            let found = self.load(Type::int(8 * piece.len() as u32), place);
            let wanted = piece.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let is_equal = self.icmp(IntPredicate::Eq, found, self.num(wanted));
            are_equal = self.and(are_equal, is_equal);
            offset += piece.len();
        }
        are_equal
    }

    /// Whether an integer is in a list, which may have repeats and be in any order. A long list becomes a bit set or a hash table.
    #[track_caller]
    pub fn is_in(&mut self, value: Value, list: &[i128]) -> Value {
        let ty = self.type_of(value);
        let mut keys = Vec::with_capacity(list.len());
        for &key in list {
            self.typed(self.num(key), ty);
            keys.push(key & ty.ones() as i128);
        }
        keys.sort_unstable();
        keys.dedup();
        let [found, end] = ["in.found", "in.end"].map(|name| self.new_block(name));
        let start = self.current_block();
        self.switch(value, &Vec::from_iter(keys.into_iter().map(|key| (key, found))), end);
        self.switch_to(found);
        self.jump(end);
        self.switch_to(end);
        let is_member = self.phi(Type::I1);
        self.add_incoming(is_member, self.num(0), start);
        self.add_incoming(is_member, self.num(1), found);
        is_member
    }

    /// States that an unsigned index is below `count`, and gives it back as an `i64`. A larger one becomes `count - 1`.
    /// A few groups can then be summed in registers, and a small table be kept in them.
    #[track_caller]
    pub fn below(&mut self, index: Value, count: u64) -> Value {
        let Some(last) = count.checked_sub(1) else { return self.fail("no index is below 0".into()) };
        let ty = self.type_of(index);
        let bounded = self.umin(index, self.num(u128::from(last).min(ty.ones()) as u64));
        match ty.bits().cmp(&64) {
            Ordering::Less => self.zext(bounded, Type::I64),
            Ordering::Equal => bounded,
            Ordering::Greater => self.trunc(bounded, Type::I64),
        }
    }

    #[track_caller]
    fn call_math(&mut self, name: &str, a: Value) -> Value {
        let ty = self.type_of(a);
        if self.own(a).is_some() && !matches!(ty, Type::F32 | Type::F64) {
            return self.fail(format!("`{name}` needs a float or a double, not {ty}"));
        }
        let name = format!("{name}{}", if ty == Type::F32 { "f" } else { "" });
        self.call_library(&name, Signature::new([ty], ty), Effects::SPECULATABLE, &[a])
    }

    #[track_caller]
    fn call_library(&mut self, name: &str, signature: Signature, effects: Effects, args: &[Value]) -> Value {
        if self.mistake.is_some() {
            return self.fail(String::new());
        }
        match self.module.declare_function(name, signature, effects) {
            Ok(callee) => self.call(callee, args),
            Err(_) => self.fail(format!("the module has another @{name} than the C library's")),
        }
    }
}
