//! Bounds on how deep types and constants nest, which also rule out cycles.

use crate::ir::{ConstantId, Module, Type, TypeId, Value};
use dxil_base::Result;
use dxil_base::limits::{CONSTANT_NESTING, TYPE_NESTING};

/// Bounds each type's depth as it is printed, which stops at named structs, and as it is made
/// up, which stops at pointers. A struct that contains itself is over the second bound.
pub(crate) fn check_type_nesting(module: &Module) -> Result<()> {
    let printed: Leaves = |ty| ty.name().map(|_| 0);
    let contained: Leaves = |ty| ty.pointee().map(|_| 1);
    for leaves in [printed, contained] {
        let mut known = vec![0; module.types().len()];
        for index in 0..known.len() {
            type_depth(module, TypeId::new(index), leaves, 0, &mut known)?;
        }
    }
    Ok(())
}

/// The depth of a type that is not to be looked into.
type Leaves = fn(&Type) -> Option<usize>;

fn type_depth(
    module: &Module,
    ty: TypeId,
    leaves: Leaves,
    level: usize,
    known: &mut [usize],
) -> Result<usize> {
    if let Some(depth) = leaves(&module[ty]) {
        return Ok(depth);
    }
    TYPE_NESTING.check(level)?;
    if known[ty.index()] == 0 {
        let mut deepest = 0;
        for part in module[ty].subtypes() {
            deepest = deepest.max(type_depth(module, part, leaves, level + 1, known)?);
        }
        TYPE_NESTING.check(deepest + 1)?;
        known[ty.index()] = deepest + 1;
    }
    Ok(known[ty.index()])
}

/// Bounds the depth of the constants from `first` on. `known` keeps depths for the next call.
pub(crate) fn check_constant_nesting(
    module: &Module,
    first: usize,
    known: &mut Vec<u16>,
) -> Result<()> {
    for (index, constant) in module.constants.iter().enumerate().skip(first) {
        if !constant.kind.operands().is_empty() {
            known.resize(module.constants.len(), 0);
            constant_depth(module, ConstantId::new(index), 1, known)?;
        }
    }
    Ok(())
}

fn constant_depth(module: &Module, id: ConstantId, level: usize, known: &mut [u16]) -> Result<u16> {
    CONSTANT_NESTING.check(level)?;
    if known[id.index()] == 0 {
        let mut deepest = 0;
        for operand in &module[module[id].kind.operands()] {
            if let Value::Constant(inner) = *operand {
                deepest = deepest.max(constant_depth(module, inner, level + 1, known)?);
            }
        }
        CONSTANT_NESTING.check(usize::from(deepest) + 1)?;
        known[id.index()] = deepest + 1;
    }
    Ok(known[id.index()])
}
