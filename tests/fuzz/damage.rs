//! Changes the bytes, words and lines of valid text.

use vplan::text::{parse, parse_bytes, print};
use vplan::{Compiler, Options, Target};

use crate::shapes::SHAPES;
use crate::{Dice, campaign};

/// Words that can often stand for each other.
const FAMILIES: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i127 i128 ptr",
    "float double",
    "unordered monotonic acquire release acq_rel seq_cst",
    "xchg nand max umin fmax uinc_wrap",
    "cleanup catch filter resume unreachable nounwind",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "eq ne ult ule ugt uge slt sle sgt sge",
    "oeq one olt ole ogt oge ord uno ueq une true false",
    "zext sext trunc bitcast ptrtoint inttoptr sitofp uitofp fptosi fptoui",
    "nsw nuw exact disjoint inbounds volatile noalias internal private weak constant global",
];
const NUMBERS: &str = "0 1 -1 2 3 7 8 31 63 64 65 127 -128 255 1024 4096 2147483647 -2147483648 4294967295 4294967296
    1152921504606846976 4611686018427387904 9223372036854775807 -9223372036854775808 -9223372036854775807";
const CONSTANTS: &str = "undef poison null zeroinitializer 0 1 -1 true 0.0";
const TYPES: [&str; 6] = ["<1 x i64>", "<3 x i8>", "<5 x i1>", "<33 x i16>", "<3 x double>", "[0 x i8]"];

#[test]
fn damaged_text_is_refused_or_compiles() {
    let corpus = corpus();
    campaign("text", 4000, |dice, input| {
        let original = &corpus[dice.below(corpus.len())];
        let text = (0..=dice.below(3)).fold(original.clone(), |text, _| match dice.below(6) {
            0 => damage_lines(dice, &text),
            _ => damage_words(dice, &text),
        });
        *input = text.into();
        if dice.one_in(8) {
            damage_bytes(dice, input);
        }
        let lines = input.split(|byte| b"\r\n".contains(byte)).count() as u32;
        parse_bytes(input).inspect_err(|error| assert!((1..=lines).contains(&error.line()) && error.column() > 0)).ok()
    });
}

/// Scalar code of each shape, and the vector code that is made of it.
fn corpus() -> Vec<String> {
    let mut texts = vec![include_str!("../fixtures/sample.ll").to_owned(); 8];
    for _ in 0..4 {
        texts.extend(
            [include_str!("../fixtures/constructs.ll"), include_str!("../fixtures/exceptions.ll")].map(String::from),
        );
    }
    texts.extend(SHAPES.iter().map(|shape| shape.text(20)));
    for entry in std::env::var("VPLAN_CORPUS").iter().flat_map(|folder| std::fs::read_dir(folder).unwrap()) {
        texts.push(std::fs::read_to_string(entry.unwrap().path()).unwrap());
    }
    let compiler = Compiler::new(Options::new().target(Target::X86_64_V4).vf(4).uf(1));
    let vectorized = texts.iter().filter_map(|text| compiler.vectorize(&parse(text).ok()?).ok());
    let vectorized = vectorized.filter(|it| it.loops().iter().any(|report| report.vf() > 1));
    let more = Vec::from_iter(vectorized.step_by(2).map(|it| print(it.module())));
    [texts, more].concat()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "%@!#._-".contains(letter)
}

/// Each word, and each character between words.
fn split(mut text: &str) -> Vec<&str> {
    let next = || {
        let first = text.chars().next()?;
        let end = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()).max(first.len_utf8());
        let word;
        (word, text) = text.split_at(end);
        Some(word)
    };
    std::iter::from_fn(next).collect()
}

fn any_of<'a>(dice: &mut Dice, list: &'a str) -> &'a str {
    dice.pick(&Vec::from_iter(list.split_whitespace()))
}

fn damage_words(dice: &mut Dice, text: &str) -> String {
    let mut words = split(text);
    let places = Vec::from_iter((0..words.len()).filter(|&at| words[at].starts_with(is_in_word)));
    let family = |word: &str| FAMILIES.iter().position(|family| family.split(' ').any(|it| it == word));
    let is_definition = |at: usize| words.get(at + 2) == Some(&"=");
    // Most tries go on until they meet a word with a likely stand-in.
    loop {
        let at = dice.pick(&places);
        let old = words[at];
        let (new, is_everywhere) = match family(old) {
            _ if dice.one_in(30) => (if dice.one_in(2) { "" } else { words[dice.below(words.len())] }, false),
            Some(0 | 1) if dice.one_in(8) => (dice.pick(&TYPES), true),
            Some(family) => (any_of(dice, FAMILIES[family]), family < 2 || dice.one_in(4)),
            None if old.parse::<i128>().is_ok() => (any_of(dice, NUMBERS), dice.one_in(4)),
            None if old.starts_with('%') && dice.one_in(4) && !is_definition(at) => (any_of(dice, CONSTANTS), false),
            None if old.starts_with(['%', '@', '!']) && !is_definition(at) => {
                let near = &words[at.saturating_sub(100)..=at];
                (dice.pick(&Vec::from_iter(near.iter().copied().filter(|word| word.starts_with(&old[..1])))), false)
            }
            None => continue,
        };
        words[at] = new;
        return words.iter().map(|&word| if is_everywhere && word == old { new } else { word }).collect();
    }
}

fn damage_lines(dice: &mut Dice, text: &str) -> String {
    let mut lines = Vec::from_iter(text.lines());
    let [from, to] = [(); 2].map(|()| dice.below(lines.len()));
    match dice.below(3) {
        0 => lines[from] = "",
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, from.saturating_sub(1)),
    }
    lines.join("\n")
}

fn damage_bytes(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let at = dice.below(bytes.len());
    match dice.below(5) {
        0 => bytes.truncate(at),
        1 => bytes[at] = dice.below(256) as u8,
        2 => bytes.insert(at, dice.pick(b"\"\\\0\r\n;:,=*()[]{}<>!#%@x0-")),
        3 => _ = bytes.splice(at..at, "é".bytes()),
        _ => _ = bytes.drain(at..bytes.len().min(at + dice.below(30))),
    }
}
