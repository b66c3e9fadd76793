//! Compares two texts line by line.

/// The unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 3;

struct Line<'a> {
    /// `-`, `+` or a space.
    sign: char,
    text: &'a str,
}

/// The lines that differ, each under its sign, with their context. It is empty if none do.
pub fn diff(old: &str, new: &str) -> String {
    let lines = align(&Vec::from_iter(old.lines()), &Vec::from_iter(new.lines()));
    let mut shown = String::new();
    let mut has_gap = false;
    for (at, line) in lines.iter().enumerate() {
        let nearby = &lines[at.saturating_sub(CONTEXT)..lines.len().min(at + CONTEXT + 1)];
        if nearby.iter().all(|line| line.sign == ' ') {
            has_gap = !shown.is_empty();
            continue;
        }
        if std::mem::take(&mut has_gap) {
            shown += "@@\n";
        }
        shown += format!("{}{}", line.sign, line.text).trim_end();
        shown.push('\n');
    }
    shown
}

/// Keeps a longest common subsequence.
fn align<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<Line<'a>> {
    // How many lines `old[i..]` and `new[j..]` have in common.
    let mut common = vec![vec![0_u32; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            common[i][j] =
                if old[i] == new[j] { common[i + 1][j + 1] + 1 } else { common[i + 1][j].max(common[i][j + 1]) };
        }
    }
    let mut lines = Vec::new();
    let mut i = 0;
    let mut j = 0;
    while i < old.len() || j < new.len() {
        if old.get(i) == new.get(j) {
            lines.push(Line { sign: ' ', text: old[i] });
            i += 1;
            j += 1;
        } else if j == new.len() || i < old.len() && common[i + 1][j] >= common[i][j + 1] {
            lines.push(Line { sign: '-', text: old[i] });
            i += 1;
        } else {
            lines.push(Line { sign: '+', text: new[j] });
            j += 1;
        }
    }
    lines
}

#[test]
fn changes_are_shown_with_their_context() {
    let text = |letters: &str| letters.replace(' ', "\n");
    assert_eq!(diff(&text("a b"), &text("a b")), "");
    let shown = diff(&text("a b c d e f g h i j k l m"), &text("a b c d X f g h i j k l m n"));
    assert_eq!(shown, " b\n c\n d\n-e\n+X\n f\n g\n h\n@@\n k\n l\n m\n+n\n");
}
