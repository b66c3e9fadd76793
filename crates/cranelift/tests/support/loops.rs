//! Loops as the front ends of query engines, array languages and DSP tools build them.
//!
//! Each function takes three arrays and a count, may write the first array, and gives a number.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Function, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, TrapCode, Type, Value};
use cranelift_frontend::FunctionBuilder;

use crate::cranelift::{build, signature};

pub type Entry = unsafe extern "C" fn(*mut u64, *const u64, *const u64, usize) -> u64;
type Builder<'a> = FunctionBuilder<'a>;

pub struct Loop {
    pub name: &'static str,
    /// What the arrays hold.
    pub element: Type,
    pub function: Function,
}

impl Loop {
    /// Room for `count` elements and a few more. Integers of 32 bits or more are below 1000, and floats below 1.
    pub fn array(&self, count: usize, seed: u64) -> Vec<u64> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut word = || match self.element {
            F64 => random.f64().to_bits(),
            F32 => u64::from(random.f32().to_bits()) << 32 | u64::from(random.f32().to_bits()),
            I64 => random.u64(..1000),
            I32 => random.u64(..1000) << 32 | random.u64(..1000),
            _ => random.u64(..),
        };
        (0..count + 8).map(|_| word()).collect()
    }
}

#[derive(Clone, Copy)]
struct Arguments {
    out: Value,
    x: Value,
    y: Value,
    count: Value,
}

fn address(b: &mut Builder<'_>, ty: Type, array: Value, index: Value) -> Value {
    let index = if b.func.dfg.value_type(index) == I64 { index } else { b.ins().uextend(I64, index) };
    let offset = b.ins().imul_imm_u(index, i64::from(ty.bytes()));
    b.ins().iadd(array, offset)
}

fn load(b: &mut Builder<'_>, ty: Type, array: Value, index: Value) -> Value {
    let address = address(b, ty, array, index);
    b.ins().load(ty, MemFlagsData::trusted(), address, 0)
}

fn store(b: &mut Builder<'_>, array: Value, index: Value, value: Value) {
    let address = address(b, b.func.dfg.value_type(value), array, index);
    b.ins().store(MemFlagsData::trusted(), value, address, 0);
}

/// Runs `body` from `start` by `step` while the counter is below `end`, and carries one `i64` that starts as 0.
fn fold_range(
    b: &mut Builder<'_>,
    [start, end]: [Value; 2],
    step: i64,
    body: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value,
) -> Value {
    let [test, inside, exit] = [(); 3].map(|()| b.create_block());
    let counter = b.append_block_param(test, b.func.dfg.value_type(start));
    let carried = b.append_block_param(test, I64);
    let zero = b.ins().iconst(I64, 0);
    b.ins().jump(test, &[start.into(), zero.into()]);
    b.switch_to_block(test);
    let goes_on = b.ins().icmp(IntCC::UnsignedLessThan, counter, end);
    b.ins().brif(goes_on, inside, &[], exit, &[]);
    b.switch_to_block(inside);
    let next = body(b, counter, carried);
    let following = b.ins().iadd_imm_s(counter, step);
    b.ins().jump(test, &[following.into(), next.into()]);
    b.switch_to_block(exit);
    carried
}

fn whole(name: &'static str, element: Type, body: impl FnOnce(&mut Builder<'_>, Arguments) -> Value) -> Loop {
    let function = build(signature(&[I64; 4], &[I64]), |b, params| {
        let result = body(b, Arguments { out: params[0], x: params[1], y: params[2], count: params[3] });
        b.ins().return_(&[result]);
    });
    Loop { name, element, function }
}

/// `body` gets the index and the number so far.
fn fold(
    name: &'static str,
    element: Type,
    body: impl FnOnce(&mut Builder<'_>, Arguments, Value, Value) -> Value,
) -> Loop {
    whole(name, element, |b, arguments| {
        let zero = b.ins().iconst(I64, 0);
        fold_range(b, [zero, arguments.count], 1, |b, i, carried| body(b, arguments, i, carried))
    })
}

fn map(name: &'static str, element: Type, body: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value) -> Loop {
    fold(name, element, |b, Arguments { out, x, y, .. }, i, nothing| {
        let [x, y] = [x, y].map(|array| load(b, element, array, i));
        let result = body(b, x, y);
        store(b, out, i, result);
        nothing
    })
}

/// Gives `then`'s value if the condition holds, and else `otherwise`.
fn branch(
    b: &mut Builder<'_>,
    condition: Value,
    otherwise: Value,
    then: impl FnOnce(&mut Builder<'_>) -> Value,
) -> Value {
    let [inside, join] = [(); 2].map(|()| b.create_block());
    let result = b.append_block_param(join, I64);
    b.ins().brif(condition, inside, &[], join, &[otherwise.into()]);
    b.switch_to_block(inside);
    let value = then(b);
    b.ins().jump(join, &[value.into()]);
    b.switch_to_block(join);
    result
}

fn add_wide(b: &mut Builder<'_>, sum: Value, term: Value) -> Value {
    let term = b.ins().uextend(I64, term);
    b.ins().iadd(sum, term)
}

pub fn all() -> Vec<Loop> {
    [maps(), queries(), other_spellings()].into_iter().flatten().collect()
}

fn maps() -> Vec<Loop> {
    vec![
        map("add_i32", I32, |b, x, y| b.ins().iadd(x, y)),
        map("axpy_f32", F32, |b, x, y| {
            let factor = b.ins().f32const(2.5);
            let scaled = b.ins().fmul(x, factor);
            b.ins().fadd(scaled, y)
        }),
        map("hypot_f64", F64, |b, x, y| {
            let [x, y] = [x, y].map(|it| b.ins().fmul(it, it));
            let sum = b.ins().fadd(x, y);
            b.ins().sqrt(sum)
        }),
        map("clamp_f32", F32, |b, x, _| {
            let [low, high] = [0.25, 0.75].map(|it: f32| b.ins().f32const(it));
            let raised = b.ins().fmax(x, low);
            b.ins().fmin(raised, high)
        }),
        map("quantize_f32", F32, |b, x, _| {
            let scale = b.ins().f32const(32767.0);
            let scaled = b.ins().fmul(x, scale);
            let number = b.ins().fcvt_to_sint_sat(I32, scaled);
            b.ins().ireduce(I16, number)
        }),
        map("mix_i16", I16, |b, x, y| {
            let [x, y] = [x, y].map(|it| b.ins().sextend(I32, it));
            let sum = b.ins().iadd(x, y);
            let [low, high] = [i16::MIN, i16::MAX].map(|it| b.ins().iconst(I32, i64::from(it)));
            let raised = b.ins().smax(sum, low);
            let clamped = b.ins().smin(raised, high);
            b.ins().ireduce(I16, clamped)
        }),
        map("hash_i64", I64, |b, x, y| {
            let product = b.ins().imul_imm_u(x, 0x2545_F491_4F6C_DD1D);
            let turned = b.ins().rotl_imm_u(product, 23);
            b.ins().bxor(turned, y)
        }),
        map("divide_by_7", I32, |b, x, _| b.ins().sdiv_imm_s(x, 7)),
        map("checked_add", I32, |b, x, y| b.ins().uadd_overflow_trap(x, y, TrapCode::INTEGER_OVERFLOW)),
    ]
}

fn queries() -> Vec<Loop> {
    vec![
        fold("sum_i64", I64, |b, it, i, sum| {
            let x = load(b, I64, it.x, i);
            b.ins().iadd(sum, x)
        }),
        fold("max_i64", I64, |b, it, i, most| {
            let x = load(b, I64, it.x, i);
            b.ins().smax(most, x)
        }),
        fold("count_bytes", I8, |b, it, i, count| {
            let x = load(b, I8, it.x, i);
            let is_comma = b.ins().icmp_imm_u(IntCC::Equal, x, 44);
            add_wide(b, count, is_comma)
        }),
        fold("sum_where", I32, |b, it, i, sum| {
            let x = load(b, I32, it.x, i);
            let is_small = b.ins().icmp_imm_s(IntCC::SignedLessThan, x, 500);
            branch(b, is_small, sum, |b| {
                let y = load(b, I32, it.y, i);
                add_wide(b, sum, y)
            })
        }),
        fold("select_rows", F32, |b, it, i, kept| {
            let [x, y] = [it.x, it.y].map(|array| load(b, F32, array, i));
            let is_kept = b.ins().fcmp(FloatCC::LessThan, x, y);
            branch(b, is_kept, kept, |b| {
                let row = b.ins().ireduce(I32, i);
                store(b, it.out, kept, row);
                b.ins().iadd_imm_u(kept, 1)
            })
        }),
        fold("find_i32", I32, |b, it, i, nothing| {
            let x = load(b, I32, it.x, i);
            let is_found = b.ins().icmp_imm_u(IntCC::Equal, x, 1000);
            let [found, next] = [(); 2].map(|()| b.create_block());
            b.ins().brif(is_found, found, &[], next, &[]);
            b.switch_to_block(found);
            b.ins().return_(&[i]);
            b.switch_to_block(next);
            nothing
        }),
        // Without reassociation, which Cranelift has no flag for, this is one chain of additions.
        fold("sum_f64", F64, |b, it, i, bits| {
            let sum = b.ins().bitcast(F64, MemFlagsData::new(), bits);
            let x = load(b, F64, it.x, i);
            let more = b.ins().fadd(sum, x);
            b.ins().bitcast(I64, MemFlagsData::new(), more)
        }),
    ]
}

/// The bridge has not been tuned for these, so some may stay scalar.
#[allow(dead_code, reason = "only the benchmark has them")]
pub fn unseen() -> Vec<Loop> {
    vec![
        map("abs_diff_u8", I8, |b, x, y| {
            let [high, low] = [b.ins().umax(x, y), b.ins().umin(x, y)];
            b.ins().isub(high, low)
        }),
        map("count_bits", I64, |b, x, y| {
            let differences = b.ins().bxor(x, y);
            b.ins().popcnt(differences)
        }),
        map("shift_by_lane", I32, |b, x, y| b.ins().ishl(x, y)),
        map("divide_by_lane", I32, |b, x, y| {
            let divisor = b.ins().iadd_imm_u(y, 1);
            b.ins().udiv(x, divisor)
        }),
        map("trapping_cast", F64, |b, x, _| b.ins().fcvt_to_sint(I32, x)),
        fold("reverse_bytes", I8, |b, it, i, nothing| {
            let left = b.ins().isub(it.count, i);
            let from = b.ins().iadd(it.x, left);
            let x = b.ins().load(I8, MemFlagsData::trusted(), from, -1);
            store(b, it.out, i, x);
            nothing
        }),
        fold("look_up", I32, |b, it, i, nothing| {
            let index = load(b, I32, it.x, i);
            let entry = load(b, I32, it.y, index);
            store(b, it.out, i, entry);
            nothing
        }),
        fold("prefix_sum", I64, |b, it, i, sum| {
            let x = load(b, I64, it.x, i);
            let more = b.ins().iadd(sum, x);
            store(b, it.out, i, more);
            more
        }),
        fold("last_match", I32, |b, it, i, last| {
            let [x, y] = [it.x, it.y].map(|array| load(b, I32, array, i));
            let is_less = b.ins().icmp(IntCC::SignedLessThan, x, y);
            b.ins().select(is_less, i, last)
        }),
        whole("stereo_to_mono", F32, |b, it| {
            let zero = b.ins().iconst(I64, 0);
            let end = b.ins().ishl_imm_u(it.count, 2);
            fold_range(b, [zero, end], 4, |b, bytes, nothing| {
                let twice = b.ins().iadd(bytes, bytes);
                let from = b.ins().iadd(twice, it.x);
                let [left, right] = [0, 4].map(|offset| b.ins().load(F32, MemFlagsData::trusted(), from, offset));
                let sum = b.ins().fadd(left, right);
                let to = b.ins().iadd(bytes, it.out);
                b.ins().store(MemFlagsData::trusted(), sum, to, 0);
                nothing
            })
        }),
    ]
}

fn other_spellings() -> Vec<Loop> {
    vec![
        whole("by_pointer", I32, |b, it| {
            let end = address(b, I32, it.x, it.count);
            fold_range(b, [it.x, end], 4, |b, pointer, sum| {
                let x = b.ins().load(I32, MemFlagsData::trusted(), pointer, 0);
                add_wide(b, sum, x)
            })
        }),
        whole("by_i32_index", F32, |b, it| {
            let range = [b.ins().iconst(I32, 0), b.ins().ireduce(I32, it.count)];
            fold_range(b, range, 1, |b, i, nothing| {
                let address = address(b, F32, it.x, i);
                let [left, middle, right] =
                    [0, 4, 8].map(|offset| b.ins().load(F32, MemFlagsData::trusted(), address, offset));
                let sides = b.ins().fadd(left, right);
                let sum = b.ins().fadd(sides, middle);
                store(b, it.out, i, sum);
                nothing
            })
        }),
        whole("in_stack_slots", I32, |b, it| {
            let slot = b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 3));
            let zero = b.ins().iconst(I64, 0);
            b.ins().stack_store(I64, zero, slot, 0);
            b.ins().stack_store(I64, it.x, slot, 8);
            fold_range(b, [zero, it.count], 1, |b, i, nothing| {
                let [sum, array] = [0, 8].map(|offset| b.ins().stack_load(I64, I64, slot, offset));
                let x = load(b, I32, array, i);
                let more = add_wide(b, sum, x);
                b.ins().stack_store(I64, more, slot, 0);
                nothing
            });
            b.ins().stack_load(I64, I64, slot, 0)
        }),
        fold("bounds_checked", I32, |b, it, i, nothing| {
            let length = b.ins().iadd_imm_u(it.count, 8);
            let is_outside = b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, i, length);
            b.ins().trapnz(is_outside, TrapCode::HEAP_OUT_OF_BOUNDS);
            let x = load(b, I32, it.x, i);
            let square = b.ins().imul(x, x);
            store(b, it.out, i, square);
            nothing
        }),
    ]
}
