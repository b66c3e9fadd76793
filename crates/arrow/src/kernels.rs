//! Answers a query with one of Arrow's kernels for each operator. Arrow has none for groups, so a plain loop adds those up.

use std::sync::Arc;

use arrow_arith::{aggregate, boolean, numeric};
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, Datum, Int64Array, StringArray};
use arrow_select::filter::FilterBuilder;

use crate::Outcome;
use crate::query::{Answer, Expression, Operator, Query};

pub fn run(query: &Query, table: &[ArrayRef]) -> Outcome<Answer> {
    let filter = FilterBuilder::new(evaluate(&query.filter, table)?.get().0.as_boolean()).optimize().build();
    let kept = |expression| -> Outcome<Int64Array> {
        Ok(filter.filter(evaluate(expression, table)?.get().0)?.as_primitive::<Int64Type>().clone())
    };
    let mut answer = query.empty_answer();
    let Some((group, _)) = &query.group else {
        answer[0] = filter.count() as i64;
        for (total, terms) in answer[1..].iter_mut().zip(&query.sums) {
            *total = aggregate::sum(&kept(terms)?).unwrap_or(0);
        }
        return Ok(answer);
    };
    let groups = kept(group)?;
    let records = || groups.values().iter().map(|&group| group as usize * query.totals_in_a_group());
    records().for_each(|record| answer[record] += 1);
    for (field, terms) in (1..).zip(&query.sums) {
        for (record, term) in records().zip(&kept(terms)?) {
            answer[record + field] = answer[record + field].wrapping_add(term.unwrap_or(0));
        }
    }
    Ok(answer)
}

fn evaluate(expression: &Expression, table: &[ArrayRef]) -> Outcome<Box<dyn Datum>> {
    let result: ArrayRef = match *expression {
        Expression::Literal(number) => return Ok(Box::new(Int64Array::new_scalar(number))),
        Expression::Column(field) => table[field as usize].clone(),
        Expression::Equals(field, text) => {
            Arc::new(arrow_ord::cmp::eq(&table[field as usize], &StringArray::new_scalar(text))?)
        }
        Expression::StartsWith(field, text) => {
            Arc::new(arrow_string::like::starts_with(&table[field as usize], &StringArray::new_scalar(text))?)
        }
        Expression::Binary(operator, ref operands) => {
            apply(operator, &*evaluate(&operands[0], table)?, &*evaluate(&operands[1], table)?)?
        }
    };
    Ok(Box::new(result))
}

fn apply(operator: Operator, left: &dyn Datum, right: &dyn Datum) -> Outcome<ArrayRef> {
    Ok(match operator {
        Operator::Add => numeric::add_wrapping(left, right)?,
        Operator::Subtract => numeric::sub_wrapping(left, right)?,
        Operator::Multiply => numeric::mul_wrapping(left, right)?,
        Operator::Greater => Arc::new(arrow_ord::cmp::gt(left, right)?),
        Operator::And => Arc::new(boolean::and(left.get().0.as_boolean(), right.get().0.as_boolean())?),
    })
}
