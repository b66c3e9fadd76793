//! The builder's structured helpers for closures that may fail.

use std::cell::RefCell;

use super::{Builder, Variable};
use crate::ir::Value;

/// The first error of some closures.
struct Failure<E>(RefCell<Option<E>>);

impl<E> Failure<E> {
    /// Runs a closure, unless an earlier one has failed.
    fn run<T>(&self, otherwise: T, closure: impl FnOnce() -> Result<T, E>) -> T {
        if self.0.borrow().is_some() {
            return otherwise;
        }
        closure().unwrap_or_else(|error| {
            self.0.replace(Some(error));
            otherwise
        })
    }
}

/// Each does what its namesake without `try_` does, with closures that may use `?`.
///
/// It returns the first error, and calls no closure after that. The function is then incomplete, so
/// [`Builder::finish`] refuses it.
#[allow(clippy::missing_errors_doc, reason = "the errors are the closures'")]
impl Builder<'_> {
    /// See [`Builder::for_range`].
    #[track_caller]
    pub fn try_for_range<E>(
        &mut self,
        start: Value,
        end: Value,
        body: impl FnOnce(&mut Self, Value) -> Result<(), E>,
    ) -> Result<(), E> {
        let failure = Failure(RefCell::new(None));
        self.for_range(start, end, |b, index| failure.run((), || body(b, index)));
        self.unless_failed(failure, ())
    }

    /// See [`Builder::while_loop`].
    #[track_caller]
    pub fn try_while_loop<E>(
        &mut self,
        condition: impl FnOnce(&mut Self) -> Result<Value, E>,
        body: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let failure = Failure(RefCell::new(None));
        self.while_loop(|b| failure.run(b.num(0), || condition(b)), |b| failure.run((), || body(b)));
        self.unless_failed(failure, ())
    }

    /// See [`Builder::if_then`].
    #[track_caller]
    pub fn try_if_then<E>(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let failure = Failure(RefCell::new(None));
        self.if_then(condition, |b| failure.run((), || then(b)));
        self.unless_failed(failure, ())
    }

    /// See [`Builder::if_else`].
    #[track_caller]
    pub fn try_if_else<E>(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<(), E>,
        otherwise: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let failure = Failure(RefCell::new(None));
        self.if_else(condition, |b| failure.run((), || then(b)), |b| failure.run((), || otherwise(b)));
        self.unless_failed(failure, ())
    }

    /// See [`Builder::if_value`].
    #[track_caller]
    pub fn try_if_value<E>(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<Value, E>,
        otherwise: impl FnOnce(&mut Self) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let failure = Failure(RefCell::new(None));
        let value =
            self.if_value(condition, |b| failure.run(b.num(0), || then(b)), |b| failure.run(b.num(0), || otherwise(b)));
        self.unless_failed(failure, value)
    }

    /// See [`Builder::update`].
    #[track_caller]
    pub fn try_update<E>(
        &mut self,
        variable: Variable,
        change: impl FnOnce(&mut Self, Value) -> Result<Value, E>,
    ) -> Result<(), E> {
        let failure = Failure(RefCell::new(None));
        self.update(variable, |b, old| failure.run(old, || change(b, old)));
        self.unless_failed(failure, ())
    }

    #[track_caller]
    fn unless_failed<T, E>(&mut self, failure: Failure<E>, result: T) -> Result<T, E> {
        let Some(error) = failure.0.into_inner() else { return Ok(result) };
        self.fail("a closure returned an error".into());
        Err(error)
    }
}
