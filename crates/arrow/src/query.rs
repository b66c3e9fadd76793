//! The queries: a filter, perhaps a few groups, and sums.

use std::ops::{Add, BitAnd, Mul, Sub};

use crate::lineitem::Field;

/// Null if any column in it is. Arithmetic wraps.
pub enum Expression {
    Column(Field),
    Literal(i64),
    Binary(Operator, Box<[Expression; 2]>),
    Equals(Field, &'static str),
    StartsWith(Field, &'static str),
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Greater,
    And,
}

pub struct Query {
    pub filter: Expression,
    /// A row's group, which is not null, and the number of groups.
    pub group: Option<(Expression, usize)>,
    pub sums: Vec<Expression>,
}

/// For each group in turn: the count of its rows, and then its sums.
pub type Answer = Vec<i64>;

impl Query {
    pub fn totals_in_a_group(&self) -> usize {
        1 + self.sums.len()
    }

    pub fn empty_answer(&self) -> Answer {
        vec![0; self.totals_in_a_group() * self.group.as_ref().map_or(1, |&(_, count)| count)]
    }
}

impl Field {
    pub fn column(self) -> Expression {
        Expression::Column(self)
    }
}

impl Expression {
    pub fn above(self, limit: i64) -> Expression {
        Expression::Binary(Operator::Greater, Box::new([self, limit.into()]))
    }

    pub fn below(self, limit: i64) -> Expression {
        Expression::Binary(Operator::Greater, Box::new([limit.into(), self]))
    }
}

impl From<i64> for Expression {
    fn from(number: i64) -> Expression {
        Expression::Literal(number)
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident is $operator:ident),*) => {$(
        impl $name for Expression {
            type Output = Expression;

            fn $method(self, other: Expression) -> Expression {
                Expression::Binary(Operator::$operator, Box::new([self, other]))
            }
        }
    )*};
}

operators!(Add::add is Add, Sub::sub is Subtract, Mul::mul is Multiply, BitAnd::bitand is And);
