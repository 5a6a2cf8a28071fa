//! The arguments of a call to an operation, singly and in groups.

use std::fmt;

use dxil_bitcode::ir::{Module, Value};

use super::Parameter;

/// One argument of a call to an operation.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    module: &'a Module,
    parameter: &'static Parameter,
    value: Value,
    position: usize,
}

impl Operand<'_> {
    /// The argument.
    #[inline]
    pub fn value(self) -> Value {
        self.value
    }

    /// The argument, unless it is `undef`, which stands for one that does not apply.
    #[inline]
    pub fn defined(self) -> Option<Value> {
        (!self.is_undef()).then_some(self.value)
    }

    /// The parameter that it is passed for.
    #[inline]
    pub fn parameter(self) -> &'static Parameter {
        self.parameter
    }

    /// Its place among the call's operands. The opcode is at 0.
    #[inline]
    pub fn position(self) -> usize {
        self.position
    }

    /// The argument, zero-extended, if it is an integer constant.
    #[inline]
    pub fn integer(self) -> Option<u64> {
        self.module.integer(self.value)
    }

    /// The argument, sign-extended, if it is an integer constant.
    #[inline]
    pub fn signed_integer(self) -> Option<i64> {
        self.module.signed_integer(self.value)
    }

    /// The argument, if it is an integer constant that fits 32 bits.
    #[inline]
    pub fn as_u32(self) -> Option<u32> {
        self.integer()?.try_into().ok()
    }

    /// Whether it is an integer constant other than 0.
    #[inline]
    pub fn is_true(self) -> bool {
        self.integer().is_some_and(|flag| flag != 0)
    }

    /// Whether it is a constant of any kind, `undef` included.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self.value, Value::Constant(_) | Value::Global(_))
    }

    /// Whether it is `undef`.
    #[inline]
    pub fn is_undef(self) -> bool {
        self.module.is_undef(self.value)
    }
}

impl From<Operand<'_>> for Value {
    fn from(operand: Operand<'_>) -> Self {
        operand.value
    }
}

impl fmt::Debug for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}", self.parameter.name, self.value)
    }
}

/// Neighbouring arguments, such as the coordinates of a sample. It is an iterator over them.
#[derive(Clone)]
pub struct Operands<'a> {
    pub(super) module: &'a Module,
    /// As many as `values`.
    pub(super) parameters: &'static [Parameter],
    pub(super) values: &'a [Value],
    /// The position of the first.
    pub(super) position: usize,
}

impl<'a> Operands<'a> {
    /// The arguments that are left.
    #[inline]
    pub fn values(&self) -> &'a [Value] {
        self.values
    }

    /// Whether none is left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// One of those that are left.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Operand<'a>> {
        Some(Operand {
            module: self.module,
            parameter: self.parameters.get(index)?,
            value: *self.values.get(index)?,
            position: self.position + index,
        })
    }
}

impl<'a> Iterator for Operands<'a> {
    type Item = Operand<'a>;

    #[inline]
    fn next(&mut self) -> Option<Operand<'a>> {
        let first = self.get(0)?;
        self.parameters = &self.parameters[1..];
        self.values = &self.values[1..];
        self.position += 1;
        Some(first)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.values.len(), Some(self.values.len()))
    }
}

impl ExactSizeIterator for Operands<'_> {}

impl fmt::Debug for Operands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
