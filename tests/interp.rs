//! The interpreter against values worked out from LLVM's language reference.

use vplan::interp::{Fault, Interpreter, Lanes, Trap};
use vplan::text::parse;

const POISON: Option<u128> = None;

/// Runs `body` with `%p` pointing at the 16 bytes 0, 1, 2 and so on, and returns its `%r`.
fn run(ty: &str, body: &str) -> Result<Lanes, Trap> {
    let source = format!(
        "@table = constant [2 x i32] [i32 10, i32 20]\n@pointer = constant ptr getelementptr (i8, ptr @table, i64 4)\n\
         define {ty} @f(ptr %p) {{\n{}\nret {ty} %r\n}}",
        body.replace("; ", "\n")
    );
    let module = parse(&source).unwrap_or_else(|error| panic!("{error} in {body}"));
    let mut interpreter = Interpreter::new(&module)?;
    interpreter.set_fuel(1000);
    let buffer = interpreter.memory().allocate(&Vec::from_iter(0..16));
    interpreter.call("f", &[buffer.into()])
}

#[track_caller]
fn check(ty: &str, body: &str, expected: &[Option<u128>]) {
    assert_eq!(run(ty, body).unwrap_or_else(|trap| panic!("{trap} in {body}")).as_slice(), expected, "{body}");
}

#[test]
fn integer_operations() {
    for (operation, expected) in [
        ("add i8 -56, 100", 44),
        ("sdiv i8 -7, 2", 253),
        ("srem i8 -7, 2", 255),
        ("urem i8 -7, 2", 1),
        ("ashr i8 -128, 7", 255),
        ("shl nsw i8 -1, 7", 128),
        ("trunc nsw i16 -2 to i8", 254),
        ("sext i3 -4 to i8", 252),
        ("call i8 @llvm.sadd.sat.i8(i8 100, i8 100)", 127),
        ("call i8 @llvm.ssub.sat.i8(i8 -100, i8 100)", 128),
        ("call i8 @llvm.usub.sat.i8(i8 1, i8 2)", 0),
        ("call i8 @llvm.abs.i8(i8 -128, i1 false)", 128),
        ("call i8 @llvm.ctlz.i8(i8 0, i1 false)", 8),
        ("call i8 @llvm.cttz.i8(i8 48, i1 false)", 4),
        ("call i8 @llvm.bitreverse.i8(i8 6)", 96),
        ("call i8 @llvm.fshl.i8(i8 15, i8 15, i8 11)", 120),
        ("call i8 @llvm.fshr.i8(i8 15, i8 15, i8 11)", 225),
        ("call i8 @llvm.fshr.i8(i8 1, i8 2, i8 8)", 2),
        ("call i8 @llvm.scmp.i8.i32(i32 -1, i32 1)", 255),
        ("call i8 @llvm.ucmp.i8.i32(i32 -1, i32 1)", 1),
        ("call i8 @llvm.fptosi.sat.i8.f32(float -1000.0)", 128),
        ("call i8 @llvm.fptoui.sat.i8.f64(double 0x7FF8000000000000)", 0),
        ("fptoui float -0.5 to i8", 0),
        ("fptosi double -128.5 to i8", 128),
    ] {
        check("i8", &format!("%r = {operation}"), &[Some(expected)]);
    }
    check("i128", "%r = mul i128 18446744073709551616, -1", &[Some(u128::MAX << 64)]);
    let overflow = "%r = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 16, i8 8)";
    check("{ i8, i1 }", overflow, &[Some(128), Some(1)]);
}

#[test]
fn float_operations() {
    for (operation, expected) in [
        ("frem float -5.5, 2.0", -1.5_f32),
        ("fneg float 0.0", -0.0),
        ("uitofp i64 -1 to float", 18446744073709551616.0),
        // Through a double this would round twice, and downwards.
        ("sitofp i64 1152921573326323713 to float", 1152921642045800448.0),
        ("call float @llvm.round.f32(float -2.5)", -3.0),
        ("call float @llvm.roundeven.f32(float -2.5)", -2.0),
        ("call float @llvm.minimum.f32(float 0.0, float -0.0)", -0.0),
        ("call float @llvm.maxnum.f32(float 0x7FF8000000000000, float 1.0)", 1.0),
        ("call float @llvm.fma.f32(float 4097.0, float 4097.0, float -16785408.0)", 1.0),
        ("call float @llvm.fmuladd.f32(float 4097.0, float 4097.0, float -16785408.0)", 0.0),
        ("call float @llvm.pow.f32(float 2.0, float 10.0)", 1024.0),
        ("call float @llvm.vector.reduce.fadd.v2f32(float 16777216.0, <2 x float> <float 1.0, float 1.0>)", 16777216.0),
    ] {
        check("float", &format!("%r = {operation}"), &[Some(expected.to_bits().into())]);
    }
}

#[test]
fn broken_promises_give_poison() {
    for operation in [
        "add nsw i8 127, 1",
        "sub nuw i8 0, 1",
        "mul nuw i8 16, 16",
        "shl i8 1, 8",
        "shl nsw i8 1, 7",
        "shl nuw i8 2, 7",
        "lshr exact i8 3, 1",
        "sdiv exact i8 3, 2",
        "or disjoint i8 3, 1",
        "zext nneg i4 -1 to i8",
        "trunc nuw i16 256 to i8",
        "fptosi float 128.0 to i8",
        "fptoui float -1.0 to i8",
        "and i8 poison, 0",
        "extractelement <2 x i8> zeroinitializer, i64 2",
    ] {
        check("i8", &format!("%r = {operation}"), &[POISON]);
    }
    check("float", "%r = fdiv ninf float 1.0, 0.0", &[POISON]);
    check("ptr", "%r = getelementptr inbounds i8, ptr %p, i64 17", &[POISON]);
    assert!(run("ptr", "%r = getelementptr inbounds i8, ptr %p, i64 16").unwrap().bits().is_some());
}

#[test]
fn poison_stays_in_its_lane() {
    let start = "%a = add nuw <2 x i8> <i8 1, i8 -1>, <i8 1, i8 1>";
    for (rest, expected) in [
        ("%r = xor <2 x i8> %a, <i8 1, i8 1>", [Some(3), POISON]),
        ("%r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %a, <2 x i8> zeroinitializer", [Some(2), Some(0)]),
        ("%r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>", [POISON, Some(2)]),
        ("store <2 x i8> %a, ptr %p; %r = load <2 x i8>, ptr %p", [Some(2), POISON]),
        ("%w = bitcast <2 x i8> %a to i16; %r = bitcast i16 %w to <2 x i8>", [POISON, POISON]),
        ("%f = freeze <2 x i8> %a; %r = sub <2 x i8> %f, %f", [Some(0), Some(0)]),
    ] {
        check("<2 x i8>", &format!("{start}; {rest}"), &expected);
    }
}

#[test]
fn memory_accesses() {
    check("i24", "%r = load i24, ptr %p, align 1", &[Some(0x020100)]);
    check("{ i8, i32 }", "%r = load { i8, i32 }, ptr %p", &[Some(0), Some(0x07060504)]);
    check("i32", "%q = load ptr, ptr @pointer; %r = load i32, ptr %q", &[Some(20)]);
    check("i4", "%r = bitcast <4 x i1> <i1 true, i1 false, i1 true, i1 true> to i4", &[Some(13)]);
    let end = "%q = getelementptr i8, ptr %p, i64 14";
    let mask = "<4 x i1> <i1 false, i1 true, i1 false, i1 true>";
    let expand = format!("call <4 x i8> @llvm.masked.expandload.v4i8(ptr %q, {mask}, <4 x i8> zeroinitializer)");
    check("<4 x i8>", &format!("{end}; %r = {expand}"), &[0, 14, 0, 15].map(Some));
    let values = "<4 x i8> <i8 5, i8 6, i8 7, i8 8>";
    let compress = format!("call void @llvm.masked.compressstore.v4i8({values}, ptr %p, {mask})");
    check("i32", &format!("{compress}; %r = load i32, ptr %p"), &[Some(0x03020806)]);
    let scatter = format!(
        "%all = getelementptr i8, ptr %p, <4 x i64> zeroinitializer; \
         call void @llvm.masked.scatter.v4i8.v4p0({values}, <4 x ptr> align 1 %all, {mask})"
    );
    check("i8", &format!("{scatter}; %r = load i8, ptr %p"), &[Some(8)]);
}

#[test]
fn a_volatile_vector_load_reads_ahead_within_the_page() {
    let load =
        |offset| format!("%q = getelementptr i8, ptr %p, i64 {offset}; %r = load volatile <2 x i8>, ptr %q, align 1");
    let lanes = run("<2 x i8>", &load(15)).unwrap();
    assert!(matches!(lanes.as_slice(), [Some(15), Some(_)]));
    assert_eq!(run("<2 x i8>", &load(4095)).unwrap_err().fault(), Fault::OutOfBounds);
}

#[test]
fn undefined_behaviour_traps() {
    for (body, fault) in [
        ("%r = udiv i8 1, 0", Fault::DivisionByZero),
        ("%r = urem i8 1, poison", Fault::DivisionByZero),
        ("%r = srem i8 -128, -1", Fault::DivisionOverflow),
        ("br i1 poison, label %a, label %a; a:; %r = add i8 0, 0", Fault::Poison),
        ("%r = load i8, ptr poison", Fault::Poison),
        ("%q = getelementptr i8, ptr %p, i64 16; %r = load i8, ptr %q", Fault::OutOfBounds),
        ("%q = getelementptr i8, ptr %p, i64 1; %r = load i8, ptr %q, align 2", Fault::Misaligned),
        ("store i8 0, ptr @table; %r = add i8 0, 0", Fault::ReadOnly),
        ("unreachable; a:; %r = add i8 0, 0", Fault::Unreachable),
        ("br label %a; a:; br label %a; b:; %r = add i8 0, 0", Fault::OutOfFuel),
        ("%r = call i8 %p()", Fault::NoSuchFunction),
    ] {
        assert_eq!(run("i8", body).unwrap_err().fault(), fault, "{body}");
    }
    let trap = run("i8", "br label %here; here:; %r = sdiv i8 1, 0").unwrap_err();
    assert_eq!(trap.to_string(), "in @f, at `%r = sdiv`, instruction 1 of block %here: division by zero or by poison");
}

#[test]
fn phis_swap_and_calls_reach_the_host_in_order() {
    let module = parse(
        "declare void @note(i32)
         define internal void @forward(i32 %x) {
           call void @note(i32 %x)
           ret void
         }
         define void @f() {
         entry:
           br label %loop
         loop:
           %a = phi i32 [ 1, %entry ], [ %b, %loop ]
           %b = phi i32 [ 2, %entry ], [ %a, %loop ]
           %i = phi i32 [ 0, %entry ], [ %next, %loop ]
           call void @forward(i32 %a)
           %next = add i32 %i, 1
           switch i32 %next, label %loop [ i32 3, label %done ]
         done:
           ret void
         }",
    )
    .unwrap();
    let mut log = Vec::new();
    let mut interpreter = Interpreter::new(&module).unwrap();
    interpreter.bind("note", |_, arguments| {
        log.push(arguments[0].bits());
        Lanes::default()
    });
    interpreter.call("f", &[]).unwrap();
    assert_eq!(interpreter.call("f", &[1.into()]).unwrap_err().fault(), Fault::Signature);
    drop(interpreter);
    assert_eq!(log, [1, 2, 1].map(Some));
}

#[test]
fn endless_recursion_is_a_trap() {
    let module = parse("define void @f() {\n call void @f()\n ret void\n}").unwrap();
    assert_eq!(Interpreter::new(&module).unwrap().call("f", &[]).unwrap_err().fault(), Fault::OutOfMemory);
}

#[test]
fn vectors_of_i128_keep_both_halves_of_each_lane() {
    const LOW: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
    let vectors = "%x = load i128, ptr %p, align 1; %a = insertelement <2 x i128> <i128 poison, i128 -1>, i128 %x, i32 0; \
        %slot = alloca <2 x i128>; store <2 x i128> %a, ptr %slot; %high = getelementptr i8, ptr %slot, i64 16";
    let sum = "%r = call i128 @llvm.vector.reduce.add.v2i128(<2 x i128> %b)";
    for (body, expected) in [
        (format!("%b = add <2 x i128> %a, splat (i128 18446744073709551616); {sum}"), LOW + (2 << 64) - 1),
        (format!("%b = lshr <2 x i128> %a, <i128 64, i128 127>; {sum}"), (LOW >> 64) + 1),
        (
            format!("%b = shufflevector <2 x i128> %a, <2 x i128> <i128 5, i128 6>, <2 x i32> <i32 3, i32 0>; {sum}"),
            LOW + 6,
        ),
        (format!("%b = sext <2 x i8> <i8 -3, i8 1> to <2 x i128>; {sum}"), -2_i128 as u128),
        (
            format!(
                "%c = icmp slt <2 x i128> %a, zeroinitializer; %b = select <2 x i1> %c, <2 x i128> splat (i128 9), <2 x i128> %a; {sum}"
            ),
            LOW + 9,
        ),
        (
            format!(
                "%b = call <2 x i128> @llvm.masked.load.v2i128.p0(ptr %p, i32 1, <2 x i1> <i1 1, i1 0>, <2 x i128> splat (i128 4)); {sum}"
            ),
            LOW + 4,
        ),
        (
            format!(
                "%at = getelementptr i128, ptr %slot, <2 x i64> <i64 1, i64 1>; \
                 %b = call <2 x i128> @llvm.masked.gather.v2i128.v2p0(<2 x ptr> %at, i32 1, <2 x i1> splat (i1 1), <2 x i128> poison); {sum}"
            ),
            -2_i128 as u128,
        ),
        (
            format!(
                "call void @llvm.masked.store.v2i128.p0(<2 x i128> splat (i128 3), ptr %slot, i32 1, <2 x i1> <i1 0, i1 1>); \
                 %b = load <2 x i128>, ptr %slot; {sum}"
            ),
            LOW + 3,
        ),
        (
            format!(
                "br label %loop; loop:; %old = phi <2 x i128> [%a, %0], [%b, %loop]; %i = phi i8 [0, %0], [%next, %loop]; \
                 %b = add <2 x i128> %old, %old; %next = add i8 %i, 1; %more = icmp ult i8 %next, 3; \
                 br i1 %more, label %loop, label %end; end:; {sum}"
            ),
            8 * (LOW - 1),
        ),
        ("%r = load i128, ptr %high".into(), u128::MAX),
        ("%i = load i8, ptr %p; %r = extractelement <2 x i128> %a, i8 %i".into(), LOW),
        ("%r = call i128 @llvm.vector.reduce.smax.v2i128(<2 x i128> %a)".into(), LOW),
    ] {
        check("i128", &format!("{vectors}; {body}"), &[Some(expected)]);
    }
    let halves = [LOW & u128::from(u64::MAX), LOW >> 64, u64::MAX.into(), u64::MAX.into()].map(Some);
    check("<4 x i64>", &format!("{vectors}; %r = bitcast <2 x i128> %a to <4 x i64>"), &halves);
    check("<2 x i8>", &format!("{vectors}; %r = trunc <2 x i128> %a to <2 x i8>"), &[Some(0), Some(255)]);
}

#[test]
fn a_vector_of_i128_cannot_cross_a_call() {
    for source in [
        "define void @f(<2 x i128> %a) {\nret void\n}",
        "define <2 x i128> @f() {\nret <2 x i128> zeroinitializer\n}",
        "declare void @g(...)\ndefine void @f() {\ncall void (...) @g(<2 x i128> zeroinitializer)\nret void\n}",
    ] {
        let message = parse(source).unwrap_err().to_string();
        assert!(message.contains("<2 x i128>"), "{message}");
    }
}
