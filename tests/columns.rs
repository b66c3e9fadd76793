//! The loops of a query engine, made with the builder: each must vectorize and give Rust's result.

use vplan::ir::{Builder, Effects, IntPredicate, Module, Signature, Type, Value};
use vplan::{Compiler, Jit, LoopReport, Options, text};

const LENGTHS: [usize; 7] = [0, 1, 7, 16, 63, 130, 1001];

/// `i64 @f(ptr %context)`, where the context is an array of words and the first is the row count.
struct Kernel {
    jits: Vec<Jit>,
}

impl Kernel {
    /// `row` gets the context and the index. The function returns -1 unless `row` returns.
    #[track_caller]
    fn new(row: impl FnOnce(&mut Builder<'_>, Value, Value)) -> Kernel {
        Kernel::build(Module::new(), |b, context| {
            let zero = b.int(Type::I64, 0);
            let rows = word(b, Type::I64, context, 0);
            b.for_range(zero, rows, |b, i| row(b, context, i));
        })
    }

    #[track_caller]
    fn build(mut module: Module, body: impl FnOnce(&mut Builder<'_>, Value)) -> Kernel {
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::PTR], Type::I64));
        let context = b.param(0);
        let none = b.int(Type::I64, -1);
        body(&mut b, context);
        b.ret(none);
        b.finish().unwrap();
        let vectorized = Compiler::new(Options::new().target("x86-64-v4".parse().unwrap())).vectorize(&module).unwrap();
        assert!(vectorized.loops().iter().any(LoopReport::is_vectorized), "it stays scalar:\n{}", text::print(&module));
        let jit = |options: Options| Compiler::new(options.verify(true)).jit(&module).unwrap();
        Kernel { jits: vec![jit(Options::new()), jit(Options::new().vf(4).uf(3))] }
    }

    /// Runs each compilation on the words that `context` makes for a fresh copy of `output`.
    #[track_caller]
    fn check<T: Clone + PartialEq + std::fmt::Debug>(
        &self,
        output: &[T],
        context: impl Fn(u64) -> Vec<u64>,
        expected: (i64, &[T]),
    ) {
        for jit in &self.jits {
            let mut output = output.to_vec();
            let context = context(output.as_mut_ptr() as u64);
            // SAFETY: each test passes columns that hold the rows which its kernel accesses.
            let result =
                unsafe { jit.function::<unsafe extern "C" fn(*const u64) -> i64>("f").unwrap()(context.as_ptr()) };
            assert_eq!((result, &output[..]), expected);
        }
    }
}

fn word(b: &mut Builder<'_>, ty: Type, context: Value, index: i64) -> Value {
    let address = b.offset(context, 8 * index);
    b.load(ty, address)
}

/// Loads a column's pointer from the context, and then a row of it.
fn cell(b: &mut Builder<'_>, ty: Type, context: Value, column: i64, row: Value) -> Value {
    let column = word(b, Type::PTR, context, column);
    b.load_element(ty, column, row)
}

/// Column 1 is the output.
fn output(b: &mut Builder<'_>, context: Value, row: Value, value: Value) {
    let column = word(b, Type::PTR, context, 1);
    b.store_element(column, row, value);
}

fn numbers(count: usize, seed: u32) -> Vec<i32> {
    (0..count as u32).map(|at| (at + 7919 * seed).wrapping_mul(0x9e37_79b9).rotate_left(9) as i32 >> 12).collect()
}

fn address<T>(column: &[T]) -> u64 {
    column.as_ptr() as u64
}

fn bit(bitmap: &[u8], index: usize) -> bool {
    bitmap[index >> 3] >> (index & 7) & 1 == 1
}

fn bitmap(bits: usize) -> Vec<u8> {
    numbers(bits.div_ceil(8), 9).iter().map(|&bits| bits as u8).collect()
}

#[test]
fn the_bound_and_the_columns_are_reloaded_and_a_helper_takes_pairs() {
    let mut module = Module::new();
    let nullable = Type::pair(Type::I32, Type::I1);
    let mut b = Builder::new(&mut module, "value_or", Signature::new([nullable, Type::I32], Type::I32));
    let [pair, default] = b.params();
    let (value, is_valid) = b.fields(pair);
    b.if_then(is_valid, |b| b.ret(value));
    b.ret(default);
    let value_or = b.finish().unwrap();
    let kernel = Kernel::build(module, |b, context| {
        let [zero, one] = [0, 1].map(|number| b.int(Type::I64, number));
        let row = b.variable(zero);
        let goes_on = |b: &mut Builder<'_>| {
            let i = b.get(row);
            let rows = word(b, Type::I64, context, 0);
            b.icmp(IntPredicate::Slt, i, rows)
        };
        b.while_loop(goes_on, |b| {
            let i = b.get(row);
            let [x, default] = [2, 3].map(|column| cell(b, Type::I32, context, column, i));
            let is_odd = b.trunc(x, Type::I1);
            let pair = b.pair(x, is_odd);
            let chosen = b.call(value_or, &[pair, default]);
            output(b, context, i, chosen);
            b.update(row, |b, i| b.add(i, one));
        });
    });
    for n in LENGTHS {
        let x = numbers(n, 1);
        let y = numbers(n, 2);
        let expected: Vec<i32> = x.iter().zip(&y).map(|(&x, &y)| if x & 1 == 1 { x } else { y }).collect();
        kernel.check(&vec![0; n], |out| vec![n as u64, out, address(&x), address(&y)], (-1, &expected));
    }
}

#[test]
fn thirty_two_columns_with_and_without_facts() {
    for has_facts in [false, true] {
        let kernel = Kernel::new(|b, context, i| {
            let column = |b: &mut Builder<'_>, index: i64| {
                let address = b.offset(context, 8 * index);
                let column = if has_facts { b.load_invariant(Type::PTR, address) } else { b.load(Type::PTR, address) };
                if has_facts {
                    b.assume_disjoint(column);
                }
                column
            };
            let sum = (2..34).fold(b.int(Type::I32, 0), |sum, index| {
                let column = column(b, index);
                let term = b.load_element(Type::I32, column, i);
                b.add(sum, term)
            });
            let column = column(b, 1);
            b.store_element(column, i, sum);
        });
        for n in LENGTHS {
            let columns: Vec<Vec<i32>> = (0..32).map(|seed| numbers(n, seed)).collect();
            let expected: Vec<i32> = (0..n).map(|row| columns.iter().map(|column| column[row]).sum()).collect();
            let context = |out| [n as u64, out].into_iter().chain(columns.iter().map(|it| address(it))).collect();
            kernel.check(&vec![0; n], context, (-1, &expected));
        }
    }
}

#[test]
fn bitmaps_are_read_and_written_at_any_offset() {
    let kernel = Kernel::build(Module::new(), |b, context| {
        let [rows, to_offset, from_offset] = [0, 4, 5].map(|index| word(b, Type::I64, context, index));
        let [to, valid, values] = [1, 2, 3].map(|index| word(b, Type::PTR, context, index));
        let first = b.int(Type::I64, 0);
        let zero = b.int(Type::I32, 0);
        b.for_range(first, rows, |b, i| {
            let is_valid = b.load_bit(valid, from_offset, i);
            let x = b.load_element(Type::I32, values, i);
            let is_positive = b.icmp(IntPredicate::Sgt, x, zero);
            let both = b.and(is_valid, is_positive);
            b.store_bit(to, to_offset, i, both);
        });
    });
    for (n, (to, from)) in LENGTHS.into_iter().flat_map(|n| [(0, 0), (3, 13), (64, 7)].map(|offsets| (n, offsets))) {
        let x = numbers(n, 1);
        let valid = bitmap(from + n);
        let old = vec![0x5a_u8; (to + n).div_ceil(8)];
        let mut expected = old.clone();
        for (row, at) in (0..n).zip(to..) {
            expected[at >> 3] =
                expected[at >> 3] & !(1 << (at & 7)) | u8::from(bit(&valid, from + row) && x[row] > 0) << (at & 7);
        }
        kernel.check(
            &old,
            |out| vec![n as u64, out, address(&valid), address(&x), to as u64, from as u64],
            (-1, &expected),
        );
    }
}

#[test]
fn checked_operations_report_the_first_failing_row_that_is_not_null() {
    type Checked = fn(&mut Builder<'_>, Value, Value) -> (Value, Value);
    type Expected = fn(i32, i32) -> Option<i32>;
    let narrowed: Checked = |b, x, _| {
        let five = b.int(Type::I32, 5);
        let scaled = b.ashr(x, five);
        let (narrow, fails) = b.checked_strunc(scaled, Type::I16);
        (b.sext(narrow, Type::I32), fails)
    };
    let cases: [(Checked, Expected); 3] = [
        (|b, x, y| b.checked_sadd(x, y), i32::checked_add),
        (|b, x, y| b.checked_sdiv(x, y), i32::checked_div),
        (narrowed, |x, _| i16::try_from(x >> 5).ok().map(i32::from)),
    ];
    for (checked, operation) in cases {
        let kernel = Kernel::build(Module::new(), |b, context| {
            let [rows, offset] = [0, 5].map(|index| word(b, Type::I64, context, index));
            let [out, left, right, valid] = [1, 2, 3, 4].map(|index| word(b, Type::PTR, context, index));
            let first = b.int(Type::I64, 0);
            let zero = b.int(Type::I32, 0);
            b.for_range(first, rows, |b, i| {
                let [x, y] = [left, right].map(|column| b.load_element(Type::I32, column, i));
                let is_valid = b.load_bit(valid, offset, i);
                let (result, fails) = checked(b, x, y);
                let is_error = b.and(is_valid, fails);
                b.if_then(is_error, |b| b.ret(i));
                let result = b.select(is_valid, result, zero);
                b.store_element(out, i, result);
            });
        });
        for n in LENGTHS {
            let mut x = numbers(n, 1);
            let mut y = numbers(n, 2);
            let valid = bitmap(n + 5);
            for row in (0..n).filter(|&row| !bit(&valid, row + 5) || row > 100) {
                x[row] = i32::MIN;
                y[row] = -1;
            }
            let results =
                (0..n).map_while(|row| if bit(&valid, row + 5) { operation(x[row], y[row]) } else { Some(0) });
            let mut expected: Vec<i32> = results.collect();
            let failed = if expected.len() < n { expected.len() as i64 } else { -1 };
            expected.resize(n, 9);
            kernel.check(
                &vec![9; n],
                |out| vec![n as u64, out, address(&x), address(&y), address(&valid), 5],
                (failed, &expected),
            );
        }
    }
}

#[test]
fn a_decimal_column_goes_lane_by_lane_beside_vector_work() {
    let kernel = Kernel::new(|b, context, i| {
        let decimal = cell(b, Type::I128, context, 2, i);
        let limit = b.int(Type::I128, 1 << 70);
        let is_large = b.icmp(IntPredicate::Sgt, decimal, limit);
        let x = cell(b, Type::F32, context, 3, i);
        let root = b.sqrt(x);
        let ratio = b.fdiv(root, x);
        let result = b.select(is_large, ratio, root);
        output(b, context, i, result);
    });
    for n in LENGTHS {
        let decimals: Vec<i128> = numbers(n, 1).iter().map(|&it| i128::from(it) << 53).collect();
        let x: Vec<f32> = (0..n).map(|row| row as f32 + 0.5).collect();
        let expected: Vec<f32> =
            decimals.iter().zip(&x).map(|(&it, x)| if it > 1 << 70 { x.sqrt() / x } else { x.sqrt() }).collect();
        kernel.check(&vec![0.0; n], |out| vec![n as u64, out, address(&decimals), address(&x)], (-1, &expected));
    }
}

#[test]
fn byte_strides_may_be_the_element_size_zero_or_anything() {
    let kernel = Kernel::build(Module::new(), |b, context| {
        let zero = b.int(Type::I64, 0);
        let rows = word(b, Type::I64, context, 0);
        let operands =
            [1, 2, 3].map(|index| (word(b, Type::PTR, context, index), word(b, Type::I64, context, index + 3)));
        b.for_range(zero, rows, |b, i| {
            let [out, x, y] = operands.map(|(base, stride)| {
                let bytes = b.mul(i, stride);
                b.element(Type::I8, base, bytes)
            });
            let [x, y] = [x, y].map(|address| b.load(Type::I32, address));
            let difference = b.sub(x, y);
            b.store(out, difference);
        });
    });
    for (n, (left, right)) in LENGTHS.into_iter().flat_map(|n| [(1, 1), (1, 0), (0, 1), (3, 2)].map(|steps| (n, steps)))
    {
        let x = numbers(3 * n, 1);
        let y = numbers(3 * n, 2);
        let expected: Vec<i32> = (0..n).map(|row| x[row * left] - y[row * right]).collect();
        let context = |out| vec![n as u64, out, address(&x), address(&y), 4, 4 * left as u64, 4 * right as u64];
        kernel.check(&vec![0; n], context, (-1, &expected));
    }
}

#[test]
fn a_rare_slow_path_calls_through_a_pointer() {
    extern "C" fn slow(x: i32) -> i32 {
        x.count_ones() as i32
    }
    let kernel = Kernel::build(Module::new(), |b, context| {
        let [out, column, callee] = [1, 2, 3].map(|index| word(b, Type::PTR, context, index));
        let first = b.int(Type::I64, 0);
        let rows = word(b, Type::I64, context, 0);
        let limit = b.int(Type::I32, 500_000);
        b.for_range(first, rows, |b, i| {
            let x = b.load_element(Type::I32, column, i);
            let square = b.mul(x, x);
            let is_rare = b.icmp(IntPredicate::Sgt, x, limit);
            let result = b.variable(square);
            b.if_then(is_rare, |b| {
                b.mark_cold();
                b.update(result, |b, _| {
                    b.call_indirect(callee, &Signature::new([Type::I32], Type::I32), Effects::PURE, &[x])
                });
            });
            let result = b.get(result);
            b.store_element(out, i, result);
        });
    });
    for n in LENGTHS {
        let x = numbers(n, 1);
        let expected: Vec<i32> = x.iter().map(|&x| if x > 500_000 { slow(x) } else { x.wrapping_mul(x) }).collect();
        kernel.check(&vec![0; n], |out| vec![n as u64, out, address(&x), slow as *const () as u64], (-1, &expected));
    }
}

/// Strings of 0 to 15 letters, of which many are alike.
fn strings(count: usize) -> Vec<Vec<u8>> {
    let letter = |bits: i32, at: i32| b"AAAB"[(bits >> (4 + at % 6 * 2) & 3) as usize];
    numbers(count, 3).iter().map(|&bits| (0..bits & 15).map(|at| letter(bits, at)).collect()).collect()
}

fn byte_of(b: &mut Builder<'_>, context: Value, row: Value, truth: Value) {
    let byte = b.zext(truth, Type::I8);
    let column = word(b, Type::PTR, context, 1);
    b.assume_disjoint(column);
    b.store_element(column, row, byte);
}

#[test]
fn strings_are_tested_through_their_offsets() {
    type Test = fn(&[u8], &[u8]) -> bool;
    let tests: [(IntPredicate, bool, Test); 3] = [
        (IntPredicate::Eq, false, |string, text| string == text),
        (IntPredicate::Sge, false, <[u8]>::starts_with),
        (IntPredicate::Sge, true, <[u8]>::ends_with),
    ];
    for ((length_test, is_at_end, test), text) in tests.into_iter().zip([&b"AAAA"[..], b"AAABAAA", b"BAA"]) {
        let kernel = Kernel::new(|b, context, i| {
            let next = b.add(i, b.num(1));
            let [start, end] = [i, next].map(|row| cell(b, Type::I32, context, 2, row));
            let length = b.sub(end, start);
            let is_long_enough = b.icmp(length_test, length, b.num(text.len()));
            let compare = |b: &mut Builder<'_>| {
                let first = if is_at_end { b.sub(end, b.num(text.len())) } else { start };
                let bytes = word(b, Type::PTR, context, 3);
                let first = b.element(Type::I8, bytes, first);
                b.bytes_are(first, text)
            };
            let passes = b.if_value(is_long_enough, compare, |b| b.num(0));
            byte_of(b, context, i, passes);
        });
        for n in LENGTHS {
            let strings = strings(n);
            let bytes = strings.concat();
            let mut offsets = vec![0];
            strings.iter().for_each(|string| offsets.push(offsets[offsets.len() - 1] + string.len() as i32));
            let expected = Vec::from_iter(strings.iter().map(|string| u8::from(test(string, text))));
            assert!(n < 1000 || expected.contains(&1));
            kernel.check(&vec![9; n], |out| vec![n as u64, out, address(&offsets), address(&bytes)], (-1, &expected));
        }
    }
}

#[test]
fn string_views_are_compared_in_place() {
    let view_of = |string: &[u8]| {
        let mut view = [0; 16];
        view[0] = string.len() as u8;
        view[4..].iter_mut().zip(string).for_each(|(place, &byte)| *place = byte);
        view
    };
    let wanted = view_of(b"AAAAA");
    let kernel = Kernel::new(|b, context, i| {
        let views = word(b, Type::PTR, context, 2);
        let view = b.element(Type::I128, views, i);
        let is_equal = b.bytes_are(view, &wanted);
        byte_of(b, context, i, is_equal);
    });
    for n in LENGTHS {
        let views = Vec::from_iter(strings(n).iter().map(|string| view_of(string)));
        let expected = Vec::from_iter(views.iter().map(|view| u8::from(*view == wanted)));
        assert!(n < 1000 || expected.contains(&1));
        kernel.check(&vec![9; n], |out| vec![n as u64, out, address(&views)], (-1, &expected));
    }
}

#[test]
fn lists_may_be_short_dense_or_sparse() {
    let column = Vec::from_iter(numbers(1001, 4).iter().map(|&it| it >> (it & 15)));
    let sparse = Vec::from_iter(column.iter().step_by(5).map(|&it| i128::from(it)));
    for list in [vec![], vec![3, -1, 3], Vec::from_iter((-300..300).step_by(3)), sparse] {
        let kernel = Kernel::new(|b, context, i| {
            let value = cell(b, Type::I32, context, 2, i);
            let is_listed = b.is_in(value, &list);
            let result = b.select(is_listed, value, b.num(7));
            let result = b.xor(result, value);
            output(b, context, i, result);
        });
        for n in LENGTHS {
            let expected =
                Vec::from_iter(column[..n].iter().map(|&it| if list.contains(&it.into()) { 0 } else { it ^ 7 }));
            kernel.check(&vec![9; n], |out| vec![n as u64, out, address(&column)], (-1, &expected));
        }
    }
}

#[test]
fn a_stated_count_of_groups_is_summed_in_registers() {
    let kernel = Kernel::new(|b, context, i| {
        let totals = word(b, Type::PTR, context, 1);
        b.assume_disjoint(totals);
        let code = cell(b, Type::I8, context, 2, i);
        let group = b.below(code, 3);
        let total = b.load_element(Type::I32, totals, group);
        let value = cell(b, Type::I32, context, 3, i);
        let total = b.add(total, value);
        b.store_element(totals, group, total);
    });
    for n in LENGTHS {
        let codes = Vec::from_iter(numbers(n, 1).iter().map(|&it| [0, 1, 2, 200_u8][it as usize % 4]));
        let values = numbers(n, 2);
        let mut expected = [5; 3];
        codes.iter().zip(&values).for_each(|(&code, value)| expected[usize::from(code.min(2))] += value);
        kernel.check(&[5; 3], |out| vec![n as u64, out, address(&codes), address(&values)], (-1, &expected));
    }
}
