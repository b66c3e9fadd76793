//! Each pass must give the shape that it promises, and the interpreter must find the same results.

mod random;

use super::{FINISH, Inputs, PREPARE, Stage};
use crate::interp::{Interpreter, Lanes};
use crate::ir::{Function, Module, Signature, verify_function, verify_module};
use crate::target::Operand;
use crate::text::{parse, print};
use crate::{Target, isa};

const BUFFER_BYTES: usize = 1024;

/// Runs a stage for x86-64-v3, and verifies the function after every pass.
fn run_stage(stage: &Stage, module: &Module, signature: &Signature, function: &mut Function) {
    let machine = isa::machine(Target::X86_64_V3);
    let latency = |op, result, operand| machine.cost(op, result, operand, Operand::Varying).latency();
    let inputs = Inputs {
        module,
        signature,
        is_bound: &|_| false,
        latency: &latency,
        has_jump_tables: true,
        is_quick: false,
        callees: &Default::default(),
    };
    let verified = stage.run(function, &inputs, |pass, function, _| verify_function(module, pass, signature, function));
    verified.unwrap_or_else(|error| panic!("{error}, from\n{}", print(module)));
}

pub(crate) fn finish(module: &Module, signature: &Signature, function: &mut Function) {
    run_stage(&FINISH, module, signature, function);
}

/// Unrolling would hide the shapes that most tests look for.
fn optimized(module: &Module, may_unroll: bool) -> Module {
    let mut result = module.clone();
    for (symbol, signature, body) in module.functions() {
        let mut function = body.clone();
        run_stage(&PREPARE, module, signature, &mut function);
        for block in function.blocks() {
            function[block].hints.enable = (!may_unroll).then_some(false);
        }
        finish(module, signature, &mut function);
        result.set_body(symbol, function);
    }
    verify_module(&result).unwrap_or_else(|error| panic!("{error}, from\n{}", print(module)));
    result
}

/// Runs `i64 @f(ptr %p, ptr %q, ptr %r, i64 %n, i32 %x)`, where `%r` points into the buffer of `%q`.
/// Gives the result and both buffers, or nothing if the run is undefined.
fn run(module: &Module, n: u64, x: u32) -> Option<(u128, [Vec<u8>; 2])> {
    let mut interpreter = Interpreter::new(module).unwrap();
    interpreter.set_fuel(20_000);
    let noise = |seed: u32| -> Vec<u8> {
        let bytes =
            (0..BUFFER_BYTES as u32).map(|at| ((at + seed).wrapping_mul(x | 1).wrapping_mul(0x9e37_79b9) >> 24) as u8);
        bytes.map(|byte| [byte, byte, 0, 255, 127, 128, byte, byte][usize::from(byte) % 8]).collect()
    };
    let buffers = [1, 5000].map(|seed| interpreter.memory().allocate(&noise(seed)));
    let arguments = [buffers[0], buffers[1], buffers[1] + u64::from(x % 3 * 4), n, x.into()].map(Lanes::from);
    let result = interpreter.call("f", &arguments).ok()?.bits()?;
    let [p, q] = buffers.map(|address| interpreter.memory().read(address, BUFFER_BYTES).ok());
    Some((result, [p?, q?]))
}

/// Checks that optimizing keeps the results, and returns how many runs were defined.
fn compare(before: &Module, after: &Module) -> usize {
    let inputs = [(0, 0), (1, 1), (2, 0x8000_0000), (3, u32::MAX), (7, 0x7fff_ffff), (12, 200), (20, 0x1234_5681)];
    let agrees = |&&(n, x): &&(u64, u32)| {
        let Some(expected) = run(before, n, x) else { return false };
        let actual = run(after, n, x);
        assert!(actual == Some(expected), "for n = {n} and x = {x},\n{}\nbecame\n{}", print(before), print(after));
        true
    };
    inputs.iter().filter(agrees).count()
}

fn function(others: &str, body: &str) -> Module {
    parse(&format!("{others}\ndefine i64 @f(ptr noalias %p, ptr %q, ptr %r, i64 %n, i32 %x) {{\nentry:\n{body}\n}}"))
        .unwrap()
}

/// Optimizes `@f` with this body, and checks how often each piece of text occurs in the result.
#[track_caller]
fn check(others: &str, body: &str, counts: &[(&str, usize)]) -> String {
    let before = function(others, body);
    compare(&before, &optimized(&before, true));
    let after = optimized(&before, false);
    assert!(compare(&before, &after) >= 4, "too few runs are defined");
    let text = print(&after);
    let function = text[text.find("@f(").unwrap()..].split("\n}").next().unwrap();
    for &(piece, count) in counts {
        assert_eq!(function.matches(piece).count(), count, "`{piece}` in\n{function}");
    }
    function.into()
}

/// A loop over `%i` below `%n` that is tested at its top; the body ends in the block `%next`.
fn counted(before: &str, body: &str) -> String {
    format!(
        "{before} br label %test
        test: %i = phi i64 [0, %entry], [%following, %next]  %more = icmp slt i64 %i, %n  br i1 %more, label %body, label %done
        body: %pi = getelementptr inbounds i32, ptr %p, i64 %i  %qi = getelementptr inbounds i32, ptr %q, i64 %i
        {body} br label %next
        next: %following = add nsw i64 %i, 1  br label %test
        done: ret i64 %i"
    )
}

/// The text of the block `%body`.
fn body_of(function: &str) -> &str {
    function.split("\nbody:").nth(1).unwrap().split("\n\n").next().unwrap()
}

#[test]
fn structs_are_cut_into_values_across_copies_and_a_call() {
    let swap = "define internal i64 @swap(i64 %both) {
        %s = alloca {i32, float}  %second = getelementptr i8, ptr %s, i64 4
        store i64 %both, ptr %s, align 4  %a = load i32, ptr %s  %b = load i32, ptr %second
        store i32 %b, ptr %s  store i32 %a, ptr %second  %r = load i64, ptr %s, align 4  ret i64 %r }";
    let body = "%s = alloca {i32, i32}  %t = alloca {i32, i32}  %at = alloca ptr
        call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 8, i1 false)  store i32 %x, ptr %s
        store ptr %t, ptr %at  %to = load ptr, ptr %at
        call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %s, i64 8, i1 false)
        %both = load i64, ptr %t, align 4  %swapped = call i64 @swap(i64 %both)  store i64 %swapped, ptr %s, align 4
        %first = load i32, ptr %s  %wide = zext i32 %first to i64  ret i64 %wide";
    check(swap, body, &[("alloca", 0), ("call", 0), ("ret i64 16843009", 1)]);
}

#[test]
fn a_slot_that_is_indexed_or_passed_on_stays() {
    let fill = "define void @fill(ptr %to) noinline { store i64 7, ptr %to  ret void }";
    let body = "%a = alloca [2 x i64]  %b = alloca i64  store i64 1, ptr %b  call void @fill(ptr %b)
        %odd = and i64 %n, 1  %at = getelementptr i64, ptr %a, i64 %odd  store i64 3, ptr %a  store i64 4, ptr %at
        %u = load i64, ptr %a  %v = load i64, ptr %b  %sum = add i64 %u, %v  ret i64 %sum";
    check(fill, body, &[("alloca", 2), ("call", 1), ("load", 2)]);
}

#[test]
fn recursion_is_not_inlined_for_ever() {
    let others = "define i64 @even(i64 %k) { %zero = icmp eq i64 %k, 0  br i1 %zero, label %yes, label %on
        yes: ret i64 1  on: %less = sub i64 %k, 1  %r = call i64 @odd(i64 %less)  ret i64 %r }
        define i64 @odd(i64 %k) { %zero = icmp eq i64 %k, 0  br i1 %zero, label %no, label %on
        no: ret i64 0  on: %less = sub i64 %k, 1  %r = call i64 @even(i64 %less)  ret i64 %r }";
    check(others, "%e = call i64 @even(i64 %n)  ret i64 %e", &[("call", 1)]);
}

#[test]
fn loads_merge_only_across_stores_that_cannot_alias() {
    let body = |to: &str| {
        format!(
            "%a = load i64, ptr %q, align 4  store i32 %x, ptr {to}  %b = load i64, ptr %q, align 4  %sum = add i64 %a, %b  ret i64 %sum"
        )
    };
    check("", &body("%p"), &[("load", 1)]);
    check("", &body("%r"), &[("load", 2)]);
    check("", &body("%q"), &[("load", 2)]);
}

#[test]
fn a_loop_is_rotated_and_ends_on_equality() {
    let function = check("", &counted("", "store i32 %x, ptr %pi"), &[("icmp", 2)]);
    assert!(body_of(&function).contains("icmp ne i64 %following, %n"), "{function}");
}

#[test]
fn a_fixed_load_leaves_the_loop_unless_a_store_may_reach_it() {
    for (to, stays) in [("%pi", false), ("%qi", true)] {
        let body = format!("%v = load i32, ptr %r  %w = add i32 %v, 1  store i32 %w, ptr {to}");
        assert_eq!(body_of(&check("", &counted("", &body), &[("load", 1)])).contains("load"), stays);
    }
}

#[test]
fn a_conditional_load_leaves_the_loop_only_if_it_is_readable() {
    for (fact, stays) in [("", true), (", !dereferenceable !{i64 4}", false)] {
        let before = format!("store ptr %r, ptr %q  %far = load volatile ptr, ptr %q{fact}  store i64 0, ptr %q");
        let body = "%odd = trunc i64 %i to i1  br i1 %odd, label %then, label %next
            then: %v = load i32, ptr %far  store i32 %v, ptr %pi";
        let function = check("", &counted(&before, body), &[]);
        assert_eq!(function.split("then:").nth(1).unwrap().contains("load"), stays, "{function}");
    }
}

#[test]
fn an_accumulator_in_private_memory_lives_in_a_register() {
    for (total, stays) in [("%p", false), ("%r", true)] {
        let body = format!(
            "%v = load i32, ptr %qi  %old = load i32, ptr {total}  %new = add i32 %old, %v  store i32 %new, ptr {total}"
        );
        assert_eq!(body_of(&check("", &counted("", &body), &[("store", 1)])).contains("store"), stays);
    }
}

#[test]
fn an_invariant_test_is_unswitched() {
    let body = "%nulls = icmp ugt i32 %x, 5  br i1 %nulls, label %then, label %next  then: store i32 1, ptr %pi";
    let function = check("", &counted("", body), &[("br i1", 4)]);
    assert!(body_of(&function).contains("store"), "{function}");
}

#[test]
fn stores_in_both_arms_become_a_select() {
    let body = "%v = load i32, ptr %qi  %big = icmp sgt i32 %v, %x  br i1 %big, label %then, label %else
        then: store i32 %v, ptr %pi  br label %next  else: store i32 %x, ptr %pi";
    check("", &counted("", body), &[("store", 1), ("llvm.smax", 1)]);
}

#[test]
fn a_load_in_both_arms_is_made_once_unless_a_store_comes_first() {
    for (first, loads) in [("", 1), ("store i32 1, ptr %r", 2)] {
        let body = format!(
            "%odd = trunc i64 %i to i1  br i1 %odd, label %then, label %else
            then: {first}  %v = load i32, ptr %qi  store i32 %v, ptr %p  br label %next
            else: %w = load i32, ptr %qi  store i32 %w, ptr %pi"
        );
        check("", &counted("", &body), &[("load", loads)]);
    }
}

#[test]
fn a_division_leaves_the_loop_but_stays_behind_its_guard() {
    let function =
        check("", &counted("", "%share = udiv i64 1000, %n  store i64 %share, ptr %pi, align 4"), &[("udiv", 1)]);
    assert!(!body_of(&function).contains("udiv"), "{function}");
}

#[test]
fn a_narrow_counter_is_widened_only_if_it_cannot_wrap() {
    for (flag, extensions) in [("nsw", 0), ("", 1)] {
        let body = format!(
            "br label %body
            body: %i = phi i8 [0, %entry], [%following, %body]  %wide = sext i8 %i to i64
            %at = getelementptr i32, ptr %p, i64 %wide  store i32 %x, ptr %at  %following = add {flag} i8 %i, 3
            %more = icmp ne i8 %following, 90  br i1 %more, label %body, label %done  done: ret i64 0"
        );
        check("", &body, &[("sext", extensions)]);
    }
}

#[test]
fn a_running_maximum_is_narrowed_if_its_start_fits() {
    for (start, maximum) in [(-128, "smax.i8"), (300, "smax.i64")] {
        let body = format!(
            "br label %body
            body: %i = phi i64 [0, %entry], [%following, %body]  %high = phi i64 [{start}, %entry], [%higher, %body]
            %at = getelementptr i8, ptr %p, i64 %i  %v = load i8, ptr %at  %wide = sext i8 %v to i64
            %higher = call i64 @llvm.smax.i64(i64 %high, i64 %wide)  %following = add i64 %i, 1
            %more = icmp ult i64 %i, %n  br i1 %more, label %body, label %done  done: ret i64 %higher"
        );
        check("", &body, &[(maximum, 1)]);
    }
}

#[test]
fn a_stored_value_is_carried_to_a_later_iteration() {
    let reloads = |bytes: u32, also: &str| {
        let body = format!(
            "%v = load i32, ptr %qi  %w = mul i32 %v, 5  %ahead = getelementptr inbounds i8, ptr %qi, i64 {bytes}
            store i32 %w, ptr %ahead, align 1  {also}"
        );
        body_of(&check("", &counted("", &body), &[])).contains("load")
    };
    assert!(!reloads(4, "") && !reloads(32, "store i32 1, ptr %pi"));
    assert!(reloads(36, "") && reloads(6, "") && reloads(8, "store i32 1, ptr %r"));
}

#[test]
fn a_scalar_loop_is_unrolled_once_for_each_carried_value() {
    let body = "%v = load i32, ptr %qi  %w = mul i32 %v, 5  %ahead = getelementptr i32, ptr %qi, i64 3  store i32 %w, ptr %ahead";
    let printed = print(&optimized(&function("", &counted("", body)), true));
    // The original loop stays behind the three copies, and only it tests for the last iteration.
    let counts = ["store", "load", "br i1"].map(|text| printed.matches(text).count());
    assert_eq!(counts, [4, 3, 4], "{printed}");
}

#[test]
fn a_select_that_waits_long_for_what_it_keeps_becomes_branches() {
    let selects = |condition: &str| {
        let body = format!(
            "br label %body
            body: %i = phi i64 [0, %entry], [%next, %body]  %at = phi i64 [-1, %entry], [%new, %body]
            %qi = getelementptr inbounds i8, ptr %q, i64 %i  %v = load i8, ptr %qi  %hit = icmp eq i8 %v, 127
            {condition}  %new = select i1 %takes, i64 %i, i64 %at
            %next = add nsw i64 %i, 1  %more = icmp slt i64 %next, %n  br i1 %more, label %body, label %done
            done: ret i64 %new"
        );
        check("", &body, &[]);
        print(&optimized(&function("", &body), true)).contains("select")
    };
    assert!(!selects("%gap = sub i64 %i, %at  %far = icmp sgt i64 %gap, 9  %takes = and i1 %hit, %far"));
    assert!(selects("%takes = icmp sgt i8 %v, 0"));
}

#[test]
fn a_call_that_a_loop_can_skip_is_cold() {
    let body = "%odd = trunc i64 %i to i1  br i1 %odd, label %then, label %next  then: call void @fill(ptr %qi)";
    check(
        "define void @fill(ptr %to) noinline { store i32 7, ptr %to  ret void }",
        &counted("", body),
        &[("!prof", 1)],
    );
}

#[test]
fn idioms_are_recognized() {
    for (code, idiom) in [
        ("%c = icmp slt i32 %x, 0  %m = sub i32 0, %x  %y = select i1 %c, i32 %m, i32 %x", "llvm.abs.i32"),
        ("%c = icmp uge i32 %x, 200  %y = select i1 %c, i32 200, i32 %x", "llvm.umin.i32"),
        ("%s = add i32 %a, %b  %c = icmp sgt i32 %s, 255  %y = select i1 %c, i32 255, i32 %s", "llvm.uadd.sat.i8"),
        ("%s = sub i32 %a, %b  %c = icmp slt i32 %s, 0  %y = select i1 %c, i32 0, i32 %s", "llvm.usub.sat.i8"),
        ("%s = add i32 %x, %a  %c = icmp ult i32 %s, %x  %y = select i1 %c, i32 -1, i32 %s", "llvm.uadd.sat.i32"),
        ("%l = shl i32 %x, 5  %h = lshr i32 %x, 27  %y = or i32 %h, %l", "llvm.fshl.i32"),
        (
            "%k = and i32 %a, 31  %m = sub i32 0, %a  %j = and i32 %m, 31  %l = lshr i32 %x, %k  %h = shl i32 %x, %j  %y = or i32 %h, %l",
            "llvm.fshr.i32",
        ),
        ("%m = mul i32 %a, %b  %y = sdiv i32 %m, 255", "udiv i16"),
        (
            "%w = and i32 %x, 255  %m = mul i32 %a, %w  %k = sub i32 255, %w  %j = mul i32 %k, %b  %s = add i32 %j, %m  %y = sdiv i32 %s, 255",
            "udiv i16",
        ),
        ("%m = mul i32 %x, 77  %l = mul i32 %x, 616  %h = lshr i32 %m, 29  %y = or i32 %h, %l", "llvm.fshr.i32"),
        ("%m = mul i32 %a, %b  %t = trunc i32 %m to i8  %y = zext i8 %t to i32", "mul i8"),
    ] {
        let operands = "%u = load i8, ptr %p  %v = load i8, ptr %q  %a = zext i8 %u to i32  %b = zext i8 %v to i32";
        check(
            "",
            &format!("{operands}  {code}  %wide = zext i32 %y to i64  ret i64 %wide"),
            &[(idiom, 1), ("select", 0)],
        );
    }
}

#[test]
fn random_naive_functions_keep_their_results() {
    let cases = std::env::var("VPLAN_CASES").map_or(400, |count| count.parse().unwrap());
    let defined = (0..cases).map(random::module).filter(|before| compare(before, &optimized(before, true)) > 0).count();
    assert!(2 * defined > cases as usize, "only {defined} functions had a defined run");
}
