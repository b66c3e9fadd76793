//! The kernels that the benchmarks time. Each is `kernel(out, a, b, n)` over 32-bit or narrower elements.

use vplan::ir::{Builder, Flags, IntPredicate, Module, Param, Signature, Type, Value};

type Body = fn(&mut Builder<'_>, [Value; 4]);

pub const KERNELS: [(&str, Body); 6] = [
    ("saxpy", saxpy),
    ("dot", dot),
    ("saturating_add", saturating_add),
    ("guarded_divide", guarded_divide),
    ("filter", filter),
    ("prefix_sum", prefix_sum),
];

pub fn module(body: impl FnOnce(&mut Builder<'_>, [Value; 4])) -> Module {
    let mut module = Module::new();
    let params = [Param::NOALIAS, Param::NOALIAS, Param::NOALIAS, Type::I64.into()];
    let mut b = Builder::new(&mut module, "kernel", Signature::new(params, Type::VOID));
    let params = b.params();
    body(&mut b, params);
    b.finish().unwrap();
    module
}

pub fn each_row(b: &mut Builder<'_>, n: Value, body: impl FnOnce(&mut Builder<'_>, Value)) {
    let first = b.int(Type::I64, 0);
    b.for_range(first, n, body);
}

fn saxpy(b: &mut Builder<'_>, [out, x, y, n]: [Value; 4]) {
    each_row(b, n, |b, i| {
        let x = b.load_element(Type::F32, x, i);
        let y = b.load_element(Type::F32, y, i);
        let factor = b.float(Type::F32, 1.5);
        let scaled = b.fmul(factor, x);
        let sum = b.fadd(scaled, y);
        b.store_element(out, i, sum);
    });
}

fn dot(b: &mut Builder<'_>, [out, x, y, n]: [Value; 4]) {
    b.set_fast_math(Flags::FAST);
    let zero = b.float(Type::F32, 0.0);
    let sum = b.variable(zero);
    each_row(b, n, |b, i| {
        let x = b.load_element(Type::F32, x, i);
        let y = b.load_element(Type::F32, y, i);
        let product = b.fmul(x, y);
        b.update(sum, |b, sum| b.fadd(sum, product));
    });
    let total = b.get(sum);
    b.store(out, total);
}

fn saturating_add(b: &mut Builder<'_>, [out, x, y, n]: [Value; 4]) {
    each_row(b, n, |b, i| {
        let [x, y] = [x, y].map(|column| {
            let byte = b.load_element(Type::I8, column, i);
            b.zext(byte, Type::I32)
        });
        let sum = b.add(x, y);
        let most = b.int(Type::I32, 255);
        let clamped = b.umin(sum, most);
        let byte = b.trunc(clamped, Type::I8);
        b.store_element(out, i, byte);
    });
}

fn guarded_divide(b: &mut Builder<'_>, [out, x, y, n]: [Value; 4]) {
    each_row(b, n, |b, i| {
        let divisor = b.load_element(Type::I32, y, i);
        let zero = b.int(Type::I32, 0);
        let is_positive = b.icmp(IntPredicate::Sgt, divisor, zero);
        b.if_then(is_positive, |b| {
            let dividend = b.load_element(Type::I32, x, i);
            let quotient = b.sdiv(dividend, divisor);
            b.store_element(out, i, quotient);
        });
    });
}

fn filter(b: &mut Builder<'_>, [out, x, y, n]: [Value; 4]) {
    let zero = b.int(Type::I64, 0);
    let one = b.int(Type::I64, 1);
    let kept = b.variable(zero);
    each_row(b, n, |b, i| {
        let x = b.load_element(Type::I32, x, i);
        let y = b.load_element(Type::I32, y, i);
        let is_kept = b.icmp(IntPredicate::Slt, x, y);
        b.if_then(is_kept, |b| {
            let position = b.get(kept);
            b.store_element(out, position, x);
            b.update(kept, |b, kept| b.add(kept, one));
        });
    });
}

fn prefix_sum(b: &mut Builder<'_>, [out, x, _, n]: [Value; 4]) {
    let zero = b.int(Type::I32, 0);
    let sum = b.variable(zero);
    each_row(b, n, |b, i| {
        let x = b.load_element(Type::I32, x, i);
        b.update(sum, |b, sum| b.add(sum, x));
        let total = b.get(sum);
        b.store_element(out, i, total);
    });
}
