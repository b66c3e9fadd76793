//! Holds each row of the table against the GNU assembler.

use super::encode::{decode, encode, read_as};
use super::mir::{Indexing, Inst, Width, slot};
use super::table::{Opcode, Trait};

/// Some forms of an operation, with whatever its fields can hold. An access names no register twice.
fn forms(op: Opcode, width: Width) -> Vec<Inst> {
    let mut state = u64::from(op) << 8 | width as u64;
    let words = std::iter::repeat_with(|| {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (state >> 32) as u32
    });
    let is_predictable = |inst: &Inst| {
        let named = Vec::from_iter(inst.regs.iter().skip(op.row().is(Trait::Tied).into()).filter(|reg| reg.is_some()));
        let wraps = op.row().list().is_some() && inst.imm < 0
            || op.row().list().is_some_and(|it| inst.imm.count_ones() != it.0);
        let repeats = (0..named.len()).any(|at| named[..at].contains(&named[at]))
            || inst.result() == inst.regs[slot::SECOND_RESULT] && op == Opcode::Ldp;
        let steps_a_prefetch = op == Opcode::Prfm && inst.memory.is_some_and(|it| it.indexing == Indexing::After);
        let shifts_too_far = op == Opcode::Extr && inst.imm >= (8 * width.bytes()).into();
        !(wraps || shifts_too_far || steps_a_prefetch || inst.memory.is_some() && repeats)
    };
    words
        .take(4000)
        .map(|word| read_as(word, op, width))
        .filter(|inst| encode(inst).is_some() && is_predictable(inst))
        .take(60)
        .collect()
}

fn all_forms() -> Vec<Inst> {
    let real = Opcode::ALL.iter().copied().filter(|op| !op.row().is(Trait::Pseudo) && !op.row().is(Trait::Macro));
    let rows = real.flat_map(|op| {
        Width::ALL.into_iter().filter(move |&width| op.row().has_width(width)).map(move |width| (op, width))
    });
    rows.flat_map(|(op, width)| {
        let forms = forms(op, width);
        assert!(!forms.is_empty(), "{op:?} has no form of {width:?}");
        forms
    })
    .collect()
}

#[cfg(target_os = "linux")]
fn line(inst: &Inst) -> String {
    use super::assembly::text;
    use super::table::Operand;

    let unit = if inst.op == Opcode::Adrp { 4096 } else { 1 };
    let is_relative = matches!(inst.op.row().operands.last(), Some(Operand::Target(..) | Operand::Place));
    let distance = inst.memory.filter(|_| is_relative).map_or(0, |memory| i64::from(memory.displacement));
    text(inst, &format!(".{:+}", unit * distance))
}

#[test]
fn each_word_decodes_to_one_that_encodes_alike() {
    for word in all_forms().iter().step_by(5).filter_map(encode) {
        assert_eq!(decode(word).and_then(|inst| encode(&inst)), Some(word), "{word:#x}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_gnu_assembler_gives_each_form_the_same_bits() {
    use std::io::Write;
    use std::process::Command;

    // A linker fills in the page of an `adrp`.
    let forms = Vec::from_iter(all_forms().into_iter().filter(|inst| inst.op != Opcode::Adrp));
    let path = std::env::temp_dir().join(format!("vplan-words-{}", std::process::id()));
    let lines = Vec::from_iter(forms.iter().map(line));
    std::fs::write(&path, format!("{}\n{}\n", super::assembly::GNU.preamble, lines.join("\n"))).unwrap();
    let script = r#"aarch64-linux-gnu-as "$0" -o "$0.o" && aarch64-linux-gnu-objcopy -O binary -j .text "$0.o" && cat "$0.o"
        status=$?; rm -f "$0" "$0.o"; exit $status"#;
    let output = Command::new("sh").args(["-c", script]).arg(&path).output().unwrap();
    if output.status.code() == Some(127) {
        assert!(std::env::var_os("CI").is_none(), "CI needs `aarch64-linux-gnu-as`, which is not installed");
        // The test harness would hide what `eprintln!` writes.
        return writeln!(std::io::stderr(), "skipped: `aarch64-linux-gnu-as` is not installed").unwrap();
    }
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let words = output.stdout.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    assert_eq!(words.len(), forms.len());
    let wrong = forms.iter().zip(lines).zip(words).filter(|((inst, _), word)| encode(inst) != Some(*word));
    assert_eq!(Vec::from_iter(wrong.map(|((_, line), _)| line).take(20)), [""; 0]);
}
