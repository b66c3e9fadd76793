//! Reads a loop's signature and the comment above it, whose fields are split by `;`.
//!
//! | Field | Meaning |
//! |---|---|
//! | `vector: A, B` | the cost model vectorizes it with these recipes, and nothing else goes lane by lane |
//! | `forced: A, B` | a forced VF gives these recipes |
//! | `refused: why` | even a forced VF leaves it scalar, for this reason |
//! | `a[2n+1]`, `a[n/8]` | the elements in a buffer, rounded up; else `n` |
//! | `a=0..9` | the range of its contents; else any integer, or floats that tie often and are sometimes odd |
//! | `a ends 0` | its last element |
//! | `k=n/2` | the value of a scalar |
//! | `approximate` | floats may differ in their last bits |

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Expectation {
    Vector,
    Forced,
    Refused,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Element {
    pub bytes: usize,
    pub is_float: bool,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub element: Element,
    pub is_buffer: bool,
    pub is_written: bool,
}

pub struct Case<'a> {
    pub name: &'a str,
    pub expectation: Expectation,
    pub words: Vec<&'a str>,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Option<Element>,
    fields: Vec<&'a str>,
}

impl<'a> Case<'a> {
    pub fn all_in(source: &'a str) -> Vec<Case<'a>> {
        let pairs = source.lines().zip(source.lines().skip(1));
        let pairs = pairs.filter_map(|(above, line)| above.strip_prefix("    // ").zip(line.strip_prefix("    fn ")));
        pairs.map(|(comment, signature)| Case::read(comment, signature).expect(signature)).collect()
    }

    fn read(comment: &'a str, signature: &'a str) -> Option<Case<'a>> {
        let fields: Vec<&str> = comment.split("; ").collect();
        let (expectation, words) = match fields[0].split_once(": ")? {
            ("vector", words) => (Expectation::Vector, words.split(", ").collect()),
            ("forced", words) => (Expectation::Forced, words.split(", ").collect()),
            ("refused", reason) => (Expectation::Refused, vec![reason]),
            _ => return None,
        };
        let (name, rest) = signature.split_once('(')?;
        let (parameters, rest) = rest.split_once(')')?;
        let parameters = parameters.split(", ").map(Parameter::read).collect::<Option<_>>()?;
        let result = rest.strip_prefix(" -> ").map(|rest| Element::named(rest.trim_end_matches(" {")));
        Some(Case { name, expectation, words, parameters, result, fields })
    }

    fn field(&self, name: &str, before: &str) -> Option<&'a str> {
        self.fields.iter().find_map(|field| field.strip_prefix(name)?.strip_prefix(before))
    }

    pub fn length(&self, name: &str, n: i64) -> usize {
        self.field(name, "[").map_or(n, |formula| evaluate(formula.trim_end_matches(']'), n)) as usize
    }

    pub fn range(&self, name: &str) -> Option<(i64, i64)> {
        let (low, high) = self.field(name, "=")?.split_once("..").expect("a buffer has a range");
        Some((low.parse().unwrap(), high.parse().unwrap()))
    }

    pub fn last(&self, name: &str) -> Option<i64> {
        self.field(name, " ends ").map(|number| number.parse().unwrap())
    }

    pub fn scalar(&self, name: &str, n: i64) -> i64 {
        evaluate(if name == "n" { name } else { self.field(name, "=").expect("a scalar has a value") }, n)
    }

    pub fn is_approximate(&self) -> bool {
        self.fields.contains(&"approximate")
    }
}

impl<'a> Parameter<'a> {
    fn read(text: &'a str) -> Option<Parameter<'a>> {
        let (name, ty) = text.trim_start_matches("mut ").split_once(": ")?;
        let (wrapper, element) = ty.trim_end_matches('>').split_once('<').unwrap_or(("", ty));
        let is_buffer = !wrapper.is_empty();
        let is_written = wrapper != "In";
        Some(Parameter { name, element: Element::named(element), is_buffer, is_written })
    }
}

impl Element {
    fn named(name: &str) -> Element {
        Element { bytes: name[1..].parse().unwrap_or(usize::BITS as usize) / 8, is_float: name.starts_with('f') }
    }
}

/// A sum of terms such as `3`, `n`, `2n` and `n/8`.
fn evaluate(formula: &str, n: i64) -> i64 {
    let term = |term: &str| match term.split_once('n') {
        None => term.parse().unwrap(),
        Some((factor, rest)) => {
            let divisor: i64 = rest.strip_prefix('/').map_or(1, |divisor| divisor.parse().unwrap());
            (factor.parse().unwrap_or(1) * n + divisor - 1) / divisor
        }
    };
    formula.split('+').map(term).sum()
}
