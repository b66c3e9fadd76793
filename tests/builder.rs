//! The builder: what it makes must compute the right thing, and misuse must be named.

use proptest::prelude::*;
use vplan::interp::{Interpreter, Lanes};
use vplan::ir::{Builder, Effects, Flags, IntPredicate, Module, Signature, Type, Value};
use vplan::text::{parse, print};

fn build(params: &[Type], result: Type, body: impl FnOnce(&mut Builder<'_>)) -> Module {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module, "f", Signature::new(params.iter().copied(), result));
    body(&mut b);
    b.finish().unwrap();
    module
}

fn call(module: &Module, arguments: &[i64]) -> i64 {
    let arguments: Vec<Lanes> = arguments.iter().map(|&bits| (bits as u64).into()).collect();
    Interpreter::new(module).unwrap().call("f", &arguments).unwrap().bits().unwrap() as i64
}

#[test]
fn variables_become_phis_through_nests_breaks_and_continues() {
    let module = build(&[Type::I64], Type::I64, |b| {
        let [n] = b.params();
        let [zero, one, three, limit] = [0, 1, 3, 50].map(|number| b.int(Type::I64, number));
        let steps = b.variable(zero);
        b.for_range(one, n, |b, start| {
            let skips = b.icmp(IntPredicate::Eq, start, three);
            b.if_then(skips, Builder::continue_loop);
            let x = b.variable(start);
            let goes_on = |b: &mut Builder<'_>| {
                let x = b.get(x);
                b.icmp(IntPredicate::Ne, x, one)
            };
            b.while_loop(goes_on, |b| {
                let old = b.get(x);
                let is_odd = b.trunc(old, Type::I1);
                let is_large = b.icmp(IntPredicate::Sgt, old, limit);
                b.if_then(is_large, Builder::break_loop);
                let tripled = b.mul(old, three);
                let halved = b.lshr(old, one);
                b.if_else(is_odd, |b| b.update(x, |b, _| b.add(tripled, one)), |b| b.set(x, halved));
                b.update(steps, |b, steps| b.add(steps, one));
            });
        });
        let steps = b.get(steps);
        b.ret(steps);
    });
    let walk = |start| std::iter::successors(Some(start), |x| Some(if x % 2 == 1 { 3 * x + 1 } else { x / 2 }));
    for n in [-1, 1, 2, 30] {
        let steps = (1..n).filter(|&start| start != 3).flat_map(|start| walk(start).take_while(|&x| x != 1 && x <= 50));
        assert_eq!(call(&module, &[n]), steps.count() as i64);
    }
    assert!(!print(&module).contains("alloca"));
}

#[test]
fn plain_blocks_tables_and_recursion() {
    let mut module = Module::new();
    let signature = Signature::new([Type::I64], Type::I64);
    let this = module.declare_function("f", signature.clone(), Effects::READ_ONLY).unwrap();
    let mut b = Builder::new(&mut module, "f", signature);
    let n = b.param(0);
    let one = b.int(Type::I64, 1);
    let [small, large, end] = ["small", "large", "end"].map(|name| b.new_block(name));
    b.switch(n, &[(0, small), (1, small)], large);
    b.switch_to(small);
    let table = b.module().define_constant("table", [7, 2]).unwrap();
    let table = b.address(table);
    let byte = b.load_element(Type::I8, table, n);
    let first = b.zext(byte, Type::I64);
    b.jump(end);
    b.switch_to(large);
    let less = b.sub(n, one);
    let earlier = b.call(this, &[less]);
    let product = b.mul(earlier, n);
    b.jump(end);
    b.switch_to(end);
    let result = b.phi(Type::I64);
    b.add_incoming(result, first, small);
    b.add_incoming(result, product, large);
    b.ret(result);
    assert_eq!(b.finish(), Ok(this));
    assert_eq!([0, 1, 5].map(|n| call(&module, &[n])), [7, 2, 240]);
}

#[test]
fn bits_are_copied_between_any_offsets() {
    let module = build(&[Type::PTR, Type::I64, Type::PTR, Type::I64, Type::I64], Type::VOID, |b| {
        let [to, to_offset, from, from_offset, n] = b.params();
        let zero = b.int(Type::I64, 0);
        b.for_range(zero, n, |b, i| {
            let bit = b.load_bit(from, from_offset, i);
            b.store_bit(to, to_offset, i, bit);
        });
    });
    let old = 0xf0f0_f0f0_f0f0_f0f0_u64;
    let source = 0x0123_4567_89ab_cdef_u64;
    for (to_offset, from_offset, n) in [(0, 0, 8), (3, 13, 29), (9, 2, 1), (5, 5, 0)] {
        let mut interpreter = Interpreter::new(&module).unwrap();
        let [to, from] = [old, source].map(|bits| interpreter.memory().allocate(&bits.to_le_bytes()));
        interpreter.call("f", &[to, to_offset, from, from_offset, n].map(Lanes::from)).unwrap();
        let mask = ((1 << n) - 1) << to_offset;
        let expected = old & !mask | (source >> from_offset << to_offset) & mask;
        assert_eq!(interpreter.memory().read(to, 8).unwrap(), expected.to_le_bytes());
    }
}

#[test]
fn checked_arithmetic_agrees_with_rust() {
    type Checked = fn(&mut Builder<'_>, Value, Value) -> (Value, Value);
    type Expected = fn(i8, i8) -> Option<i8>;
    let cases: [(Checked, Expected); 5] = [
        (|b, x, y| b.checked_sadd(x, y), i8::checked_add),
        (|b, x, y| b.checked_smul(x, y), i8::checked_mul),
        (|b, x, y| b.checked_sdiv(x, y), i8::checked_div),
        (|b, x, y| b.checked_usub(x, y), |x, y| (x as u8).checked_sub(y as u8).map(|it| it as i8)),
        (|b, x, y| b.checked_udiv(x, y), |x, y| (x as u8).checked_div(y as u8).map(|it| it as i8)),
    ];
    for (checked, expected) in cases {
        let module = build(&[Type::I8, Type::I8], Type::I64, |b| {
            let [x, y] = b.params();
            let (result, fails) = checked(b, x, y);
            let result = b.sext(result, Type::I64);
            let failure = b.int(Type::I64, 1000);
            let result = b.select(fails, failure, result);
            b.ret(result);
        });
        for (x, y) in [-128, -1, 0, 1, 12, 127].into_iter().flat_map(|x| [-128, -1, 0, 11, 127].map(|y| (x, y))) {
            assert_eq!(call(&module, &[x.into(), y.into()]), expected(x, y).map_or(1000, i64::from), "{x}, {y}");
        }
    }
}

#[test]
fn plain_numbers_take_the_type_of_their_place() {
    let module = build(&[Type::I8], Type::I64, |b| {
        let [byte] = b.params();
        let wrapped = b.add(byte, b.num(255));
        let negated = b.sub(b.num(0), wrapped);
        let float = b.sitofp(negated, Type::F32);
        let scaled = b.fma(float, b.num(2.5), b.num(100));
        let whole = b.fptosi(scaled, Type::I64);
        let is_small = b.icmp(IntPredicate::Slt, whole, b.num(0));
        b.if_then(is_small, |b| b.ret(b.num(-1)));
        b.ret(whole);
    });
    assert_eq!([5, -19, 100].map(|byte| call(&module, &[byte])), [90, 150, -1]);
}

#[test]
fn only_the_chosen_arm_gives_its_value() {
    let module = build(&[Type::I64], Type::I64, |b| {
        let [x] = b.params();
        let is_zero = b.icmp(IntPredicate::Eq, x, b.num(0));
        let quotient = b.if_value(is_zero, |b| b.num(7), |b| b.sdiv(b.num(100), x));
        let is_negative = b.icmp(IntPredicate::Slt, quotient, b.num(0));
        let leave = |b: &mut Builder<'_>| {
            b.ret(x);
            b.num(0)
        };
        let doubled = b.if_value(is_negative, leave, |b| b.add(quotient, quotient));
        b.ret(doubled);
    });
    assert_eq!([0, 20, -4].map(|x| call(&module, &[x])), [14, 10, -4]);
}

#[test]
fn the_first_error_of_a_closure_comes_back() {
    let sum_below_ten = |failing: &'static str| {
        let step = |name: &'static str| if name == failing { Err(name) } else { Ok(()) };
        let mut module = Module::new();
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::I64], Type::I64));
        let [n] = b.params();
        let zero = b.int(Type::I64, 0);
        let sum = b.variable(zero);
        let built = b.try_for_range(zero, n, |b, i| {
            let is_small = b.icmp(IntPredicate::Slt, i, b.num(10));
            let term = b.try_if_value(is_small, |_| step("value").map(|()| i), |b| Ok(b.num(0)))?;
            b.try_if_else(is_small, |_| step("then"), |_| step("otherwise"))?;
            b.try_if_then(is_small, |b| b.try_update(sum, |b, sum| step("update").map(|()| b.add(sum, term))))?;
            b.try_while_loop(|b| step("condition").map(|()| b.int(Type::I1, 0)), |_| step("body"))
        });
        let sum = b.get(sum);
        b.ret(sum);
        assert_eq!(b.finish().is_ok(), built.is_ok());
        built.map(|()| call(&module, &[20]))
    };
    assert_eq!(sum_below_ten("none"), Ok(45));
    for failing in ["value", "then", "otherwise", "update", "condition", "body"] {
        assert_eq!(sum_below_ten(failing), Err(failing));
    }
}

#[test]
fn an_index_is_unsigned_and_kept_below_its_count() {
    for (ty, count, index, expected) in
        [(Type::I8, 1000, -1, 255), (Type::I8, 200, -1, 199), (Type::I64, 3, 1, 1), (Type::I128, 3, -1, 2)]
    {
        let module = build(&[], Type::I64, |b| {
            let index = b.int(ty, index);
            let bounded = b.below(index, count);
            b.ret(bounded);
        });
        assert_eq!(call(&module, &[]), expected);
    }
}

#[test]
fn bytes_compare_as_slices_do() {
    let text = b"the quick brown \xff fox";
    for length in 0..=text.len() {
        let module = build(&[Type::PTR, Type::PTR], Type::I64, |b| {
            let [left, right] = b.params();
            b.prefetch(left);
            let is_text = b.bytes_are(left, &text[..length]);
            b.if_then(is_text, |b| b.ret(b.num(0)));
            let order = b.compare_bytes(left, right, b.num(length));
            let is_less = b.icmp(IntPredicate::Slt, order, b.num(0));
            b.if_else(is_less, |b| b.ret(b.num(-1)), |b| b.ret(b.num(1)));
        });
        for changed in 0..text.len() {
            let mut other = *text;
            other[changed] ^= 0x80;
            let mut interpreter = Interpreter::new(&module).unwrap();
            let [left, right] = [&other, text].map(|bytes| interpreter.memory().allocate(&bytes[..length]).into());
            let order = interpreter.call("f", &[left, right]).unwrap().bits().unwrap() as i64;
            assert_eq!(order, other[..length].cmp(&text[..length]) as i64, "byte {changed} of {length}");
        }
    }
}

#[test]
fn facts_print_as_llvm_metadata_and_read_back() {
    let module = build(&[Type::PTR, Type::I64], Type::VOID, |b| {
        let [context, n] = b.params();
        let zero = b.int(Type::I64, 0);
        let second = b.offset(context, 8);
        let to = b.load_invariant(Type::PTR, context);
        let from = b.load(Type::PTR, second);
        b.assume_disjoint(to);
        b.assume_readable(from, 400);
        let host = b.module().declare_function("host", Signature::new([Type::F32], Type::F32), Effects::PURE).unwrap();
        b.set_fast_math(Flags::NNAN);
        b.for_range(zero, n, |b, i| {
            b.assume_independent_iterations();
            b.set_loop_vf(4);
            b.set_loop_uf(3);
            let x = b.load_element(Type::F32, from, i);
            let y = b.call(host, &[x]);
            b.store_element(to, i, y);
        });
    });
    let printed = print(&module);
    assert_eq!(print(&parse(&printed).unwrap()), printed);
    let line = |start: &str| printed.lines().find(|line| line.contains(start)).unwrap();
    assert!(line("store float").contains("!alias.scope") && line("load float").contains("!noalias"));
    assert!(line("call nnan float @host").contains("memory(none)"));
    for piece in ["!invariant.load", "!{i64 400}", "parallel_accesses", "width\", i32 4", "count\", i32 3"] {
        assert!(printed.contains(piece), "no `{piece}` in\n{printed}");
    }
}

#[test]
fn the_first_mistake_is_named_with_its_call() {
    type Misuse = fn(&mut Builder<'_>, Value, Value);
    let cases: [(Misuse, &str); 19] = [
        (|b, int, _| _ = b.add(int, b.num(1_i64 << 32)), "the number 4294967296 does not fit i32"),
        (|b, int, _| _ = b.add(int, b.num(0.5)), "the number 0.5 does not fit i32"),
        (|b, _, _| _ = b.add(b.num(1), b.num(2)), "nothing here gives a plain number its type"),
        (|b, int, _| _ = b.is_in(int, &[1, 1 << 40]), "the number 1099511627776 does not fit i32"),
        (|b, int, _| _ = b.erf(int), "`erf` needs a float or a double, not i32"),
        (|b, int, _| _ = b.below(int, 0), "no index is below 0"),
        (|b, int, _| _ = b.compare_bytes(int, int, b.num(4)), "the callee takes"),
        (|b, int, _| b.prefetch(int), "cannot take (i32)"),
        (|b, int, float| _ = b.add(int, float), "`add` cannot take (i32, float)"),
        (|b, int, _| _ = b.load(Type::I8, int), "`load` cannot take (i32)"),
        (|b, _, _| _ = b.int(Type::int(200), 1), "an integer constant cannot have type"),
        (|b, _, _| _ = b.params::<3>(), "has 2 parameters, not 3"),
        (|b, _, _| b.break_loop(), "`break_loop` is outside any"),
        (|b, int, _| b.if_then(int, |_| {}), "`br` cannot take (i32)"),
        (|b, _, float| b.ret(float), "the function returns i32, not (float)"),
        (|b, int, _| b.ret(int), "`ret` comes after the end of its block"),
        (|b, int, _| b.assume_disjoint(int), "needs a pointer"),
        (|b, _, _| b.set_loop_vf(3), "VF must be a power of two"),
        (
            |b, int, float| {
                let variable = b.variable(int);
                b.set(variable, float);
            },
            "a variable of type i32 cannot be set to float",
        ),
    ];
    for (misuse, cause) in cases {
        let mut module = Module::new();
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::I32, Type::F32], Type::I32));
        let [int, float] = b.params();
        misuse(&mut b, int, float);
        b.ret(int);
        let message = b.finish().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("in @f, at tests/builder.rs:"), "{message}");
        assert!(module.symbol("f").is_none());
    }
}

#[test]
fn mistakes_of_the_whole_function_are_named() {
    let finish = |name: &str, body: fn(&mut Builder<'_>)| {
        let mut module = build(&[], Type::VOID, |_| {});
        let mut b = Builder::new(&mut module, name, Signature::new([Type::I1], Type::I1));
        body(&mut b);
        b.finish().unwrap_err().to_string()
    };
    let returns = |b: &mut Builder<'_>| {
        let x = b.param(0);
        b.ret(x);
    };
    assert!(finish("f", returns).contains("defined twice"));
    assert!(finish("llvm.g", returns).contains("`llvm.`"));
    assert!(finish("g", |_| {}).contains("no terminator"));
    let escapes = |b: &mut Builder<'_>| {
        let x = b.param(0);
        let mut inner = None;
        b.if_then(x, |b| inner = Some(b.not(x)));
        b.ret(inner.unwrap());
    };
    assert!(finish("g", escapes).contains("does not dominate"));
}

#[test]
fn handles_of_another_function_are_refused() {
    let signature = Signature::new([Type::I64], Type::VOID);
    let mut other = Module::new();
    let symbol = other.declare_function("g", signature.clone(), Effects::UNKNOWN).unwrap();
    let mut b = Builder::new(&mut other, "other", signature.clone());
    let [value] = b.params();
    let block = b.new_block("next");
    let variable = b.variable(value);
    type Misuse<'a> = &'a dyn Fn(&mut Builder<'_>);
    let misuses: [(&str, Misuse<'_>); 4] = [
        ("a value belongs to another function", &|b| _ = b.add(value, value)),
        ("a block belongs to another function", &|b| b.jump(block)),
        ("a variable belongs to another function", &|b| _ = b.get(variable)),
        ("the symbol belongs to another module", &|b| _ = b.address(symbol)),
    ];
    for (cause, misuse) in misuses {
        // This one has all of the same, in the same order.
        let mut module = Module::new();
        module.declare_function("g", signature.clone(), Effects::UNKNOWN).unwrap();
        let mut b = Builder::new(&mut module, "f", signature.clone());
        let [own] = b.params();
        b.new_block("next");
        b.variable(own);
        misuse(&mut b);
        let error = b.finish().unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("tests/builder.rs"), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    /// Any sequence of calls, even with the handles of another builder, gives an error or valid IR.
    #[test]
    fn misuse_never_causes_a_panic(calls in prop::collection::vec(any::<[u8; 4]>(), 0..8)) {
        let types = [Type::I1, Type::I64, Type::PTR, Type::VOID, Type::int(0), Type::pair(Type::I8, Type::F64), Type::vector(Type::I8, 4)];
        let mut values = Vec::new();
        let mut blocks = Vec::new();
        let mut variables = Vec::new();
        for _ in 0..2 {
            let mut module = Module::new();
            let mut b = Builder::new(&mut module, "f", Signature::new([Type::I1, Type::I64, Type::PTR], Type::VOID));
            values.extend(b.params::<3>());
            blocks.push(b.new_block("other"));
            variables.push(b.variable(values[values.len() - 2]));
            for &[method, first, second, third] in &calls {
                let [x, y] = [first, second].map(|at| values[usize::from(at) % values.len()]);
                let ty = types[usize::from(third) % types.len()];
                let block = blocks[usize::from(third) % blocks.len()];
                let variable = variables[usize::from(third) % variables.len()];
                match method % 28 {
                    0 => values.push(b.add(x, y)),
                    1 => values.push(b.checked_sdiv(x, y).0),
                    2 => values.push(b.load_element(ty, x, y)),
                    3 => values.push(b.load_bit(x, y, y)),
                    4 => values.push(b.phi(ty)),
                    5 => values.push(b.get(variable)),
                    6 => values.push(b.bitcast(x, ty)),
                    7 => values.push(b.pair(x, y)),
                    8 => values.push(b.fields(x).1),
                    9 => values.push(b.int(ty, -1)),
                    10 => variables.push(b.variable(x)),
                    11 => b.set(variable, x),
                    12 => b.store(x, y),
                    13 => b.for_range(x, y, |b, i| b.set(variable, i)),
                    14 => b.branch(x, block, b.current_block()),
                    15 => b.switch_to(block),
                    16 => b.add_incoming(x, y, block),
                    17 => b.assume_disjoint(x),
                    18 => b.switch(x, &[(1, block)], block),
                    19 => values.push(b.num(i16::from(third) - 9)),
                    20 => values.push(b.if_value(x, |_| y, |b| b.num(1))),
                    21 => values.push(b.is_in(x, &[0, 1, 1])),
                    22 => values.push(b.below(x, third.into())),
                    23 => values.push(b.bytes_are(x, b"abc")),
                    24 => values.push(b.compare_bytes(x, x, y)),
                    25 => values.push(b.expm1(x)),
                    26 => _ = b.try_if_value(x, |_| Ok(y), |_| Err(())),
                    _ => b.ret_void(),
                }
            }
            if b.finish().is_ok() {
                prop_assert!(parse(&print(&module)).is_ok(), "{}", print(&module));
            }
        }
    }
}

#[test]
fn regions_and_volatility_hold_from_where_they_are_set_and_survive_printing() {
    let copy = |regions: [Option<u16>; 2], is_volatile: bool| {
        let mut module = Module::new();
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::PTR, Type::PTR, Type::I64], Type::VOID));
        let [to, from, count] = b.params();
        b.for_range(b.num(0), count, |b, i| {
            let bytes = b.mul(i, b.num(4));
            let [to, from] = [to, from].map(|array| b.wrapping_offset(array, bytes));
            b.set_alias_region(regions[0]);
            let number = b.load(Type::I32, from);
            let square = b.mul(number, number);
            b.set_alias_region(regions[1]);
            b.set_volatile(is_volatile);
            b.store(to, square);
        });
        b.finish().unwrap();
        let again = vplan::text::parse(&vplan::text::print(&module)).unwrap();
        let report = vplan::Compiler::default().vectorize(&again).unwrap().loops()[0].clone();
        (report.is_vectorized(), report.checks().len())
    };
    assert_eq!(copy([Some(0), Some(1)], false), (true, 0));
    assert_eq!(copy([Some(1), Some(1)], false), (true, 1));
    assert_eq!(copy([Some(0), None], false), (true, 1));
    assert_eq!(copy([Some(0), Some(1)], true), (false, 0));
}
