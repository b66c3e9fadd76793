//! The public way to make a function.

/// Builds one function.
pub struct Builder;
