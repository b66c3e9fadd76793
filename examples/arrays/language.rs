//! The syntax of the language, and the meaning of its expressions: as numbers, and as IR.

use std::iter::Peekable;

use vplan::ir::{Builder, FloatPredicate, Type, Value};

const FUNCTIONS: [(&str, usize); 5] = [("abs", 1), ("sqrt", 1), ("min", 2), ("max", 2), ("where", 3)];
/// From the loosest to the tightest.
const OPERATORS: [[&str; 2]; 3] = [["<", ">"], ["+", "-"], ["*", "/"]];
const MOST_TOKENS: usize = 500;

/// An array, with a name for each index. An array without any is indexed by the one loop.
pub struct Element<'s> {
    pub array: &'s str,
    pub indices: Vec<&'s str>,
}

pub enum Expression<'s> {
    Number(f64),
    Element(Element<'s>),
    Apply(&'s str, Vec<Expression<'s>>),
}

pub enum Program<'s> {
    Map(Expression<'s>),
    Sum(Expression<'s>),
    Assign(Assignment<'s>),
}

pub struct Assignment<'s> {
    pub target: Element<'s>,
    /// Whether it is `+=`.
    pub adds: bool,
    pub value: Expression<'s>,
}

impl<'s> Expression<'s> {
    /// From left to right.
    pub fn elements(&self) -> Vec<&Element<'s>> {
        match self {
            Expression::Number(_) => Vec::new(),
            Expression::Element(element) => vec![element],
            Expression::Apply(_, operands) => operands.iter().flat_map(Expression::elements).collect(),
        }
    }
}

pub fn parse(source: &str) -> Result<Program<'_>, String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '.';
    let mut tokens = Vec::new();
    let mut rest = source.trim();
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|it| !is_word(it)).unwrap_or(rest.len()) } else { first.len_utf8() };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    if tokens.len() > MOST_TOKENS {
        return Err(format!("an expression may have at most {MOST_TOKENS} tokens"));
    }
    let is_assignment = tokens.contains(&"=");
    let mut parser = Parser(tokens.into_iter().peekable());
    let program = if is_assignment {
        let array = parser.0.next().unwrap_or_default();
        let target = parser.element(array)?;
        let adds = parser.0.next_if_eq(&"+").is_some();
        parser.expect("=")?;
        Program::Assign(Assignment { target, adds, value: parser.binary(0)? })
    } else if parser.0.next_if_eq(&"sum").is_some() {
        Program::Sum(parser.arguments(1)?.remove(0))
    } else {
        Program::Map(parser.binary(0)?)
    };
    parser.0.next().map_or(Ok(program), |token| Err(format!("expected the end, not `{token}`")))
}

struct Parser<'s>(Peekable<std::vec::IntoIter<&'s str>>);

impl<'s> Parser<'s> {
    fn binary(&mut self, level: usize) -> Result<Expression<'s>, String> {
        let Some(operators) = OPERATORS.get(level) else { return self.atom() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.0.next_if(|token| operators.contains(token)) {
            left = Expression::Apply(operator, vec![left, self.binary(level + 1)?]);
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Expression<'s>, String> {
        if self.0.peek() == Some(&"(") {
            return Ok(self.arguments(1)?.remove(0));
        }
        let token = self.0.next().ok_or("the expression ends too soon")?;
        if let Some(&(name, arity)) = FUNCTIONS.iter().find(|(name, _)| *name == token) {
            return Ok(Expression::Apply(name, self.arguments(arity)?));
        }
        match token {
            "-" => Ok(Expression::Apply("-", vec![Expression::Number(0.0), self.atom()?])),
            _ if token.starts_with(char::is_alphabetic) => Ok(Expression::Element(self.element(token)?)),
            _ => {
                token.parse().map(Expression::Number).map_err(|_| format!("`{token}` is no number, array or function"))
            }
        }
    }

    fn element(&mut self, array: &'s str) -> Result<Element<'s>, String> {
        let mut indices = Vec::new();
        while self.0.next_if_eq(&if indices.is_empty() { "[" } else { "," }).is_some() {
            let index = self.0.next_if(|token| token.starts_with(char::is_alphabetic));
            indices.push(index.ok_or(format!("an index of `{array}` must be a name"))?);
        }
        if !indices.is_empty() {
            self.expect("]")?;
        }
        Ok(Element { array, indices })
    }

    fn arguments(&mut self, count: usize) -> Result<Vec<Expression<'s>>, String> {
        let arguments = (0..count).map(|at| self.expect(if at == 0 { "(" } else { "," }).and_then(|()| self.binary(0)));
        let arguments = arguments.collect::<Result<_, _>>()?;
        self.expect(")").map(|()| arguments)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        match self.0.next() {
            Some(token) if token == wanted => Ok(()),
            other => Err(format!("expected `{wanted}`, not `{}`", other.unwrap_or("the end"))),
        }
    }
}

/// `load` gives an element of an array.
pub fn emit(
    b: &mut Builder<'_>,
    expression: &Expression<'_>,
    load: &dyn Fn(&mut Builder<'_>, &Element<'_>) -> Value,
) -> Value {
    let (name, operands) = match expression {
        Expression::Number(number) => return b.float(Type::F64, *number),
        Expression::Element(element) => return load(b, element),
        Expression::Apply(name, operands) => (*name, Vec::from_iter(operands.iter().map(|it| emit(b, it, load)))),
    };
    let [zero, one] = [0.0, 1.0].map(|number| b.float(Type::F64, number));
    let (predicate, [left, right, then, otherwise]) = match (name, &operands[..]) {
        ("+", &[p, q]) => return b.fadd(p, q),
        ("-", &[p, q]) => return b.fsub(p, q),
        ("*", &[p, q]) => return b.fmul(p, q),
        ("/", &[p, q]) => return b.fdiv(p, q),
        ("abs", &[p]) => return b.fabs(p),
        ("sqrt", &[p]) => return b.sqrt(p),
        ("<", &[p, q]) => (FloatPredicate::Olt, [p, q, one, zero]),
        (">", &[p, q]) => (FloatPredicate::Ogt, [p, q, one, zero]),
        ("min", &[p, q]) => (FloatPredicate::Olt, [p, q, p, q]),
        ("max", &[p, q]) => (FloatPredicate::Ogt, [p, q, p, q]),
        ("where", &[test, p, q]) => (FloatPredicate::Une, [test, zero, p, q]),
        _ => unreachable!("the parser makes no other operation"),
    };
    let condition = b.fcmp(predicate, left, right);
    b.select(condition, then, otherwise)
}

/// The meaning of an expression, given that of each element.
pub fn evaluate(expression: &Expression<'_>, load: &dyn Fn(&Element<'_>) -> f64) -> f64 {
    let (name, operands) = match expression {
        Expression::Number(number) => return *number,
        Expression::Element(element) => return load(element),
        Expression::Apply(name, operands) => (*name, operands),
    };
    let [p, q, r] = [0, 1, 2].map(|at| operands.get(at).map_or(0.0, |it| evaluate(it, load)));
    let choose = |condition: bool, then: f64, otherwise: f64| if condition { then } else { otherwise };
    match name {
        "+" => p + q,
        "-" => p - q,
        "*" => p * q,
        "/" => p / q,
        "abs" => p.abs(),
        "sqrt" => p.sqrt(),
        "<" => choose(p < q, 1.0, 0.0),
        ">" => choose(p > q, 1.0, 0.0),
        "min" => choose(p < q, p, q),
        "max" => choose(p > q, p, q),
        _ => choose(p != 0.0, q, r),
    }
}
