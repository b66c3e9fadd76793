//! Which instructions are selected. That they compute the right thing is checked in `differential`.

use vplan::{Compiler, Options, Os, Target};

const V2: Target = Target::X86_64_V2;
const V3: Target = Target::X86_64_V3;
const V4: Target = Target::X86_64_V4;

/// The instructions of a function, without its return, register copies and `vzeroupper`.
fn instructions(target: Target, signature: &str, body: &str) -> Vec<String> {
    let module =
        vplan::text::parse(&format!("define {signature} {{\nentry:\n{}\n}}", body.replace(';', "\n"))).unwrap();
    let compiler = Compiler::new(Options::new().target(target.for_os(Os::Linux)).vf(1).uf(1).verify(true));
    let assembly = compiler.compile(&module).unwrap().assembly().unwrap();
    let lines = assembly.lines().filter_map(|line| line.strip_prefix('\t')).filter(|line| !line.starts_with('.'));
    let is_copy =
        |line: &str| ["mov r", "movaps", "vmovaps"].iter().any(|it| line.starts_with(it)) && !line.contains('[');
    let code = lines.map(|line| line.split('#').next().unwrap().trim());
    code.filter(|&line| !is_copy(line) && line != "ret" && line != "vzeroupper").map(String::from).collect()
}

#[track_caller]
fn expect(target: Target, signature: &str, body: &str, mnemonics: &str) {
    let code = instructions(target, signature, body);
    let found = Vec::from_iter(code.iter().map(|line| line.split(' ').next().unwrap()));
    assert_eq!(found.join(" "), mnemonics, "{code:#?}");
}

/// A function of two vectors `%a` and `%b` that returns `%r`; `T` stands for their type.
#[track_caller]
fn expect_binary(target: Target, ty: &str, body: &str, mnemonics: &str) {
    expect(target, &"T @f(T %a, T %b)".replace('T', ty), &format!("{body}; ret T %r").replace('T', ty), mnemonics);
}

#[test]
fn an_address_is_one_operand() {
    let body = "%j = add i64 %i, 3; %q = getelementptr i32, ptr %p, i64 %j; %v = load i32, ptr %q; ret i32 %v";
    assert_eq!(instructions(V3, "i32 @f(ptr %p, i64 %i)", body), ["mov eax, dword ptr [rdi + rsi*4 + 12]"]);
}

#[test]
fn only_junk_is_extended() {
    let body = "%s = add i32 %a, %b; %r = zext i32 %s to i64; ret i64 %r";
    expect(V3, "i64 @f(i32 %a, i32 %b)", body, "lea");
    assert_eq!(instructions(V3, "i64 @f(i32 %a)", "%r = zext i32 %a to i64; ret i64 %r"), ["mov eax, edi"]);
}

#[test]
fn a_quotient_and_its_remainder_share_a_multiplication() {
    let body = "%q = udiv i64 %a, 1000; %m = urem i64 %a, 1000; %r = xor i64 %q, %m; ret i64 %r";
    let code = instructions(V3, "i64 @f(i64 %a)", body);
    let count = |mnemonic| code.iter().filter(|line| line.starts_with(mnemonic)).count();
    assert_eq!((count("mul "), count("div ")), (1, 0), "{code:#?}");
}

#[test]
fn an_overflow_test_reads_the_flags_of_its_sum() {
    let body = "%p = call {i64, i1} @llvm.sadd.with.overflow.i64(i64 %a, i64 %b); %s = extractvalue {i64, i1} %p, 0;
        %o = extractvalue {i64, i1} %p, 1; %r = select i1 %o, i64 %c, i64 %s; ret i64 %r";
    expect(V3, "i64 @f(i64 %a, i64 %b, i64 %c)", body, "add cmovo");
}

#[test]
fn a_select_of_the_compared_floats_is_one_instruction() {
    let select = |predicate| format!("%c = fcmp {predicate} T %a, %b; %r = select <4 x i1> %c, T %a, T %b");
    expect_binary(V2, "<4 x float>", &select("olt"), "minps");
    expect_binary(V2, "<4 x float>", &select("uge"), "maxps");
    // On a tie this takes the other zero.
    expect_binary(V3, "<4 x float>", &select("ole"), "vcmpleps vblendvps");
}

#[test]
fn contraction_needs_the_flag_on_both_operations() {
    let body = |flag| format!("%m = fmul {flag} T %a, %b; %r = fsub contract T %b, %m");
    let first =
        |flag| instructions(V3, "float @f(float %a, float %b)", &(body(flag) + "; ret T %r").replace('T', "float"));
    assert!(first("contract")[0].starts_with("vfnmadd"));
    assert!(first("")[0].starts_with("vmulss"));
}

#[test]
fn a_mask_is_counted_without_making_ones() {
    let body = "%c = icmp sgt T %a, %b; %one = zext <8 x i1> %c to T; %r = add T %a, %one";
    expect_binary(V3, "<8 x i32>", body, "vpcmpgtd vpsubd");
}

#[test]
fn an_inverted_mask_costs_nothing_in_a_select() {
    let body = "%c = icmp ne T %a, %b; %r = select <8 x i1> %c, T %a, T zeroinitializer";
    expect_binary(V3, "<8 x i32>", body, "vpcmpeqd vpandn");
}

#[test]
fn any_lane_of_two_masks_is_one_test() {
    let body = "%c = icmp eq <32 x i32> %a, %b; %any = call i1 @llvm.vector.reduce.or.v32i1(<32 x i1> %c); ret i1 %any";
    expect(V4, "i1 @f(<32 x i32> %a, <32 x i32> %b)", body, "vpcmpeqd vpcmpeqd xor kortestw setne");
}

#[test]
fn three_inputs_are_ternary_logic() {
    let body = "%x = xor <8 x i64> %a, %b; %y = and <8 x i64> %x, %c; %r = or <8 x i64> %y, %a; ret <8 x i64> %r";
    expect(V4, "<8 x i64> @f(<8 x i64> %a, <8 x i64> %b, <8 x i64> %c)", body, "vpternlogq");
}

#[test]
fn an_extension_loads_each_piece_itself() {
    let body = "%v = load <16 x i8>, ptr %p, align 1; %r = zext <16 x i8> %v to <16 x i32>; ret <16 x i32> %r";
    expect(V3, "<16 x i32> @f(ptr %p)", body, "vpmovzxbd vpmovzxbd");
}

#[test]
fn a_gather_keeps_narrow_indices() {
    let body = "%w = sext <8 x i32> %i to <8 x i64>; %q = getelementptr i32, ptr %p, <8 x i64> %w;
        %r = call <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr> align 4 %q, <8 x i1> splat (i1 true), <8 x i32> poison);
        ret <8 x i32> %r";
    let code = instructions(V3, "<8 x i32> @f(ptr %p, <8 x i32> %i)", body);
    assert!(code.iter().any(|line| line.starts_with("vpgatherdd") && line.contains("[rdi + ymm")), "{code:#?}");
}

#[test]
fn four_streams_of_bytes_are_joined_by_eight_unpacks() {
    let picks = Vec::from_iter((0..64).map(|lane| format!("i32 {}", lane % 4 * 16 + lane / 4))).join(", ");
    let body = format!(
        "%v = load <64 x i8>, ptr %p; %r = shufflevector <64 x i8> %v, <64 x i8> poison, <64 x i32> <{picks}>; \
         store <64 x i8> %r, ptr %p; ret void"
    );
    let code = instructions(V2, "void @f(ptr %p)", &body);
    let shuffles = Vec::from_iter(code.iter().filter(|line| !line.starts_with("mov")));
    assert!(shuffles.len() == 8 && shuffles.iter().all(|line| line.starts_with("punpck")), "{code:#?}");
}

#[test]
fn a_conversion_in_a_loop_does_not_wait_for_the_one_before() {
    let body = "br label %loop; loop:; %i = phi i64 [0, %entry], [%next, %loop]; %x = sitofp i64 %i to float; \
        store volatile float %x, ptr %p; %next = add i64 %i, 1; %more = icmp ne i64 %next, %n; \
        br i1 %more, label %loop, label %end; end:; ret void";
    let code = instructions(V2, "void @f(ptr %p, i64 %n)", body);
    let conversion = code.iter().position(|line| line.starts_with("cvtsi2ss")).unwrap();
    assert!(code[conversion - 1].contains("xor"), "{code:#?}");
}

#[test]
fn shuffles_take_their_shortest_form() {
    let cases: [(Target, &str, &[u32], &str); 9] = [
        (V2, "i32", &[3, 2, 1, 0], "pshufd"),
        (V2, "float", &[0, 5, 2, 7], "blendps"),
        (V2, "float", &[0, 2, 4, 6], "shufps"),
        (V2, "i16", &[4, 12, 5, 13, 6, 14, 7, 15], "punpckhwd"),
        (V2, "i16", &[7, 8, 9, 10, 11, 12, 13, 14], "palignr"),
        (V3, "double", &[3, 2, 1, 0], "vpermpd"),
        (V3, "i32", &[7, 8, 9, 10, 11, 12, 13, 14], "vperm2i128 vpalignr"),
        (V3, "i32", &[0, 1, 2, 3, 8, 9, 10, 11], "vinserti128"),
        (V4, "i64", &[7, 8, 9, 10, 11, 12, 13, 14], "valignd"),
    ];
    for (target, element, picks, mnemonics) in cases {
        let lanes = picks.len();
        let picks = Vec::from_iter(picks.iter().map(|pick| format!("i32 {pick}"))).join(", ");
        let body = format!("%r = shufflevector T %a, T %b, <{lanes} x i32> <{picks}>");
        expect_binary(target, &format!("<{lanes} x {element}>"), &body, mnemonics);
    }
}
