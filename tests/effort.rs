//! What the quick effort leaves out, and what late unrolling leaves to the back end. `tests/differential` checks the results.

use vplan::text::{parse, print};
use vplan::{Compiler, Effort, Options, Target};

/// `a[i] = b[i] * 3 + 1`.
fn scaling(attribute: &str) -> String {
    format!(
        "define void @f(ptr {attribute} %a, ptr {attribute} %b, i64 %n) {{
         entry: br label %loop
         loop: %i = phi i64 [ 0, %entry ], [ %next, %loop ]
           %from = getelementptr inbounds i32, ptr %b, i64 %i
           %x = load i32, ptr %from
           %y = mul i32 %x, 3
           %z = add i32 %y, 1
           %to = getelementptr inbounds i32, ptr %a, i64 %i
           store i32 %z, ptr %to
           %next = add nuw nsw i64 %i, 1
           %more = icmp ne i64 %next, %n
           br i1 %more, label %loop, label %done
         done: ret void
         }}"
    )
}

/// Adds up the columns of a matrix, which another order of the loops does better.
const COLUMN_SUMS: &str = "define void @f(ptr noalias %sums, ptr noalias %matrix, i64 %n) {
    entry: br label %column
    column: %j = phi i64 [ 0, %entry ], [ %j.next, %summed ]
      br label %row
    row: %i = phi i64 [ 0, %column ], [ %i.next, %row ]
      %sum = phi float [ 0.0, %column ], [ %sum.next, %row ]
      %start = mul nsw i64 %i, %n
      %at = add nsw i64 %start, %j
      %from = getelementptr inbounds float, ptr %matrix, i64 %at
      %x = load float, ptr %from
      %sum.next = fadd float %sum, %x
      %i.next = add nuw nsw i64 %i, 1
      %more.rows = icmp ne i64 %i.next, %n
      br i1 %more.rows, label %row, label %summed
    summed: %to = getelementptr inbounds float, ptr %sums, i64 %j
      store float %sum.next, ptr %to
      %j.next = add nuw nsw i64 %j, 1
      %more.columns = icmp ne i64 %j.next, %n
      br i1 %more.columns, label %column, label %done
    done: ret void
    }";

fn options(effort: Effort) -> Options {
    Options::new().target(Target::X86_64_V4).effort(effort)
}

fn assembly(source: &str, options: Options) -> String {
    Compiler::new(options.verify(true)).compile(&parse(source).unwrap()).unwrap().assembly().unwrap()
}

#[test]
fn the_quick_effort_vectorizes_without_weighing_candidates() {
    let module = parse(&scaling("noalias")).unwrap();
    let [full, quick] = [Effort::Full, Effort::Quick]
        .map(|effort| Compiler::new(options(effort).describe(true)).vectorize(&module).unwrap().loops()[0].clone());
    assert_eq!([full.vf(), quick.vf()], [16, 16]);
    assert!(full.candidates().len() > 2 && quick.candidates().is_empty());
}

#[test]
fn the_pair_is_the_same_whoever_takes_the_vector_ir() {
    let module = parse(&scaling("noalias")).unwrap();
    for compiler in [Effort::Full, Effort::Quick].map(|effort| Compiler::new(options(effort))) {
        let pair = |report: &vplan::LoopReport| (report.vf(), report.uf());
        assert_eq!(
            pair(&compiler.compile(&module).unwrap().loops()[0]),
            pair(&compiler.vectorize(&module).unwrap().loops()[0])
        );
    }
}

#[test]
fn the_quick_effort_leaves_nests_and_outer_loops_alone() {
    let module = parse(COLUMN_SUMS).unwrap();
    let [full, quick] =
        [Effort::Full, Effort::Quick].map(|effort| Compiler::new(options(effort)).vectorize(&module).unwrap());
    assert!(!full.nests().is_empty() && print(full.module()).contains("x float>"));
    assert!(quick.nests().is_empty() && !print(quick.module()).contains("x float>"));
}

#[test]
fn what_is_forced_is_done_at_the_quick_effort() {
    let module = parse(&scaling("noalias")).unwrap();
    let forced = Compiler::new(options(Effort::Quick).vf(4).uf(3)).vectorize(&module).unwrap();
    assert_eq!((forced.loops()[0].vf(), forced.loops()[0].uf()), (4, 3));
    let nest = Compiler::new(options(Effort::Quick).nest_plan(1)).vectorize(&parse(COLUMN_SUMS).unwrap()).unwrap();
    assert_eq!(nest.nests()[0].chosen(), 1);
}

#[test]
fn our_back_end_gets_one_part_and_any_other_gets_all() {
    let module = parse(&scaling("noalias")).unwrap();
    let compiler = Compiler::new(options(Effort::Full).vf(16).uf(4).print_after("finish"));
    let stores = |ir: &str| ir.matches("store <16 x i32>").count();
    assert_eq!(stores(compiler.compile(&module).unwrap().printed_ir()), 1);
    assert_eq!(stores(compiler.vectorize(&module).unwrap().printed_ir()), 4);
}

#[test]
fn the_copies_of_a_vector_loop_share_one_step_and_one_test() {
    let text = assembly(&scaling("noalias"), options(Effort::Full).vf(16).uf(4));
    let round = &text[text.find("zmmword ptr [rsi").unwrap()..text.find("*4 + 192], zmm").unwrap()];
    assert!(round.contains("*4 + 64], zmm") && round.contains("*4 + 128], zmm"), "{text}");
    assert!(!["\tadd ", "\tcmp ", "\tj"].iter().any(|word| round.contains(word)), "{text}");
}

#[test]
fn the_scalar_loop_behind_a_check_is_copied_unless_the_effort_is_quick() {
    let stores = |effort| assembly(&scaling(""), options(effort)).matches("mov dword ptr").count();
    assert_eq!([Effort::Full, Effort::Quick].map(stores), [4, 1]);
}

#[test]
#[cfg(target_os = "linux")]
fn each_copy_keeps_its_source_lines() {
    let source = scaling("noalias")
        .replace("i64 %n) {", "i64 %n) !dbg !1 {")
        .replace("%x, 3", "%x, 3, !dbg !3")
        .replace("%z, ptr %to", "%z, ptr %to, !dbg !4")
        + r#"!1 = distinct !DISubprogram(name: "f", file: !2, line: 7000)
             !2 = !DIFile(filename: "scale.c", directory: "/src")
             !3 = !DILocation(line: 7001, scope: !1)
             !4 = !DILocation(line: 7002, scope: !1)"#;
    Compiler::new(Options::new().vf(4).uf(8).jitdump(true)).jit(&parse(&source).unwrap()).unwrap();
    let folder = std::env::var_os("JITDUMPDIR").map_or_else(std::env::temp_dir, Into::into);
    let path = folder.join(format!("jit-{}.dump", std::process::id()));
    let dump = std::fs::read(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    // An entry ends in its line, a discriminator and the file's name.
    let entry = [&7002_u64.to_le_bytes()[..], b"/src/scale.c"].concat();
    assert!(dump.windows(entry.len()).filter(|&bytes| bytes == entry).count() >= 8);
}
