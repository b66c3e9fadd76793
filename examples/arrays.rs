//! A small language of array expressions, from source text to running code.
//!
//! ```text
//! cargo run --release --example arrays -- 'sum(where(x > 0, sqrt(x) * y, 0))'
//! ```
//!
//! The arrays `x`, `y` and `z` hold doubles. An expression has numbers, `+ - * /`, `<` and `>`, which give
//! 1 or 0, and `abs`, `sqrt`, `min`, `max` and `where`. `sum(…)` may enclose the whole. It becomes one loop.

use std::error::Error;
use std::iter::Peekable;
use std::time::Instant;

use vplan::Compiler;
use vplan::ir::{Builder, Flags, FloatPredicate, Module, Param, Signature, Type, Value};

const ARRAYS: [&str; 3] = ["x", "y", "z"];
const FUNCTIONS: [(&str, usize); 5] = [("abs", 1), ("sqrt", 1), ("min", 2), ("max", 2), ("where", 3)];
/// From the loosest to the tightest.
const OPERATORS: [[&str; 2]; 3] = [["<", ">"], ["+", "-"], ["*", "/"]];
const MOST_TOKENS: usize = 500;
const LENGTH: usize = 10_007;

enum Expression<'s> {
    Number(f64),
    Array(usize),
    Apply(&'s str, Vec<Expression<'s>>),
}

type Kernel = unsafe extern "C" fn(*mut f64, *const f64, *const f64, *const f64, usize);

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args().nth(1).unwrap_or("sum(where(x > 0, sqrt(x) * y, max(y, z) / 2))".into());
    let (is_sum, expression) = parse(&source)?;

    let start = Instant::now();
    let module = lower(&expression, is_sum)?;
    let compiler = Compiler::default();
    let compiled = compiler.compile(&module)?;
    let jit = compiled.load()?;
    let kernel = jit.function::<Kernel>("kernel")?;
    let compile_time = start.elapsed();

    let [x, y, z] = [0.7, 1.3, 2.9].map(|rate| Vec::from_iter((0..LENGTH).map(|i| 10.0 * (rate * i as f64).sin())));
    let mut out = vec![1.0; LENGTH];
    let start = Instant::now();
    // SAFETY: the kernel stays within `LENGTH` elements of four separate arrays of that length.
    unsafe { kernel(out.as_mut_ptr(), x.as_ptr(), y.as_ptr(), z.as_ptr(), LENGTH) };
    let run_time = start.elapsed();

    let start = Instant::now();
    let elements = Vec::from_iter((0..LENGTH).map(|i| evaluate(&expression, [x[i], y[i], z[i]])));
    let walk_time = start.elapsed();
    // The sum may be regrouped; all else is exact.
    let slack = if is_sum { 1e-12 * elements.iter().map(|it| it.abs()).sum::<f64>() } else { 0.0 };
    let expected = if is_sum { vec![elements.iter().sum()] } else { elements };
    let agree = |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= slack;
    assert!(expected.iter().zip(&out).all(agree), "the compiled code differs from the tree walk");

    println!("{source} = {:.4?}{}", &out[..expected.len().min(4)], if is_sum { "" } else { " and so on" });
    compiled.loops().iter().for_each(|report| println!("one loop, with VF {} and UF {}", report.vf(), report.uf()));
    println!(
        "compiled in {compile_time:.0?}; {LENGTH} elements take {run_time:.1?}, and {walk_time:.1?} by walking the tree"
    );
    Ok(())
}

/// Gives whether the expression is summed, and the expression.
fn parse(source: &str) -> Result<(bool, Expression<'_>), String> {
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
    let mut parser = Parser(tokens.into_iter().peekable());
    let is_sum = parser.0.next_if_eq(&"sum").is_some();
    let expression = if is_sum { parser.arguments(1)?.remove(0) } else { parser.binary(0)? };
    parser.0.next().map_or(Ok((is_sum, expression)), |token| Err(format!("expected the end, not `{token}`")))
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
        match (token, ARRAYS.iter().position(|&name| name == token)) {
            ("-", _) => Ok(Expression::Apply("-", vec![Expression::Number(0.0), self.atom()?])),
            (_, Some(array)) => Ok(Expression::Array(array)),
            _ => {
                token.parse().map(Expression::Number).map_err(|_| format!("`{token}` is no number, array or function"))
            }
        }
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

/// Builds `kernel(out, x, y, z, length)`. A sum goes to `out[0]`.
fn lower(expression: &Expression<'_>, is_sum: bool) -> Result<Module, vplan::ir::VerifyError> {
    let mut module = Module::new();
    let params = [Param::NOALIAS, Type::PTR.into(), Type::PTR.into(), Type::PTR.into(), Type::I64.into()];
    let mut b = Builder::new(&mut module, "kernel", Signature::new(params, Type::VOID));
    let [out, x, y, z, length] = b.params();
    let first = b.int(Type::I64, 0);
    let zero = b.float(Type::F64, 0.0);
    let total = b.variable(zero);
    b.for_range(first, length, |b, i| {
        let value = emit(b, expression, [x, y, z], i);
        if is_sum {
            b.update(total, |b, total| {
                let sum = b.fadd(total, value);
                b.flagged(sum, Flags::REASSOC)
            });
        } else {
            b.store_element(out, i, value);
        }
    });
    if is_sum {
        let sum = b.get(total);
        b.store(out, sum);
    }
    b.finish()?;
    Ok(module)
}

fn emit(b: &mut Builder<'_>, expression: &Expression<'_>, arrays: [Value; 3], i: Value) -> Value {
    let (name, operands) = match expression {
        Expression::Number(number) => return b.float(Type::F64, *number),
        Expression::Array(array) => return b.load_element(Type::F64, arrays[*array], i),
        Expression::Apply(name, operands) => (*name, Vec::from_iter(operands.iter().map(|it| emit(b, it, arrays, i)))),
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

/// The meaning of an expression, for one element of each array.
fn evaluate(expression: &Expression<'_>, elements: [f64; 3]) -> f64 {
    let (name, operands) = match expression {
        Expression::Number(number) => return *number,
        Expression::Array(array) => return elements[*array],
        Expression::Apply(name, operands) => (*name, operands),
    };
    let [p, q, r] = [0, 1, 2].map(|at| operands.get(at).map_or(0.0, |it| evaluate(it, elements)));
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
