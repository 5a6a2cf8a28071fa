//! Values and types as lists of scalars.

use std::iter::repeat_n;
use std::ops::Range;
use std::rc::Rc;

use dxil_base::{Result, bail, error};
use dxil_bitcode::ir::{ConstantKind, InstructionId, Type, TypeId, Value};

use super::{Components, Lowering};
use crate::arithmetic::Scalar;
use crate::code::Component;

/// One scalar of a type.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// A pointer, which is also what a handle holds, counts as 64 bits.
    pub scalar: Scalar,
    pub is_pointer: bool,
    /// Its bytes from the start of the type.
    pub offset: u64,
}

impl Lowering<'_> {
    pub(super) fn leaves(&mut self, ty: TypeId) -> Result<Rc<[Leaf]>> {
        if let Some(known) = self.leaves.get(&ty) {
            return Ok(known.clone());
        }
        let leaf = |scalar, is_pointer| Leaf {
            scalar,
            is_pointer,
            offset: 0,
        };
        let mut leaves = Vec::new();
        let module = self.module;
        match module[ty] {
            Type::Void => {}
            Type::Pointer { .. } => leaves.push(leaf(Scalar::I64, true)),
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                let stride = self.layout.size_of(element);
                for index in 0..module[ty].element_count().unwrap_or_default() {
                    self.append_leaves(&mut leaves, element, index.saturating_mul(stride))?;
                }
            }
            Type::Struct { ref members, .. } => {
                let offsets: Vec<u64> = self.layout.member_offsets(ty).collect();
                for (&member, offset) in members.iter().zip(offsets) {
                    self.append_leaves(&mut leaves, member, offset)?;
                }
            }
            _ => leaves.push(leaf(self.scalar_of(ty)?, false)),
        }
        let leaves: Rc<[Leaf]> = leaves.into();
        self.leaves.insert(ty, leaves.clone());
        Ok(leaves)
    }

    fn append_leaves(&mut self, leaves: &mut Vec<Leaf>, ty: TypeId, start: u64) -> Result<()> {
        let of_member = self.leaves(ty)?;
        self.charge(2 * (1 + of_member.len()))?;
        leaves.extend(of_member.iter().map(|&leaf| Leaf {
            offset: leaf.offset.saturating_add(start),
            ..leaf
        }));
        Ok(())
    }

    /// The scalar that a type is, or that a vector is made of.
    pub(super) fn scalar_of(&self, ty: TypeId) -> Result<Scalar> {
        let ty = &self.module[self.module.scalar_type(ty)];
        Scalar::of(ty).ok_or_else(|| error!("a value has a type that DXIL does not allow there"))
    }

    pub(super) fn type_of(&self, value: impl Into<Value>) -> TypeId {
        self.module.type_of(value.into(), self.frame.body)
    }

    pub(super) fn scalar_of_value(&self, value: impl Into<Value>) -> Result<Scalar> {
        self.scalar_of(self.type_of(value))
    }

    /// New registers for a value.
    pub(super) fn fresh_value(&mut self, ty: TypeId) -> Result<Components> {
        let leaves = self.leaves(ty)?;
        self.charge(leaves.len())?;
        Ok(leaves.iter().map(|leaf| self.fresh(leaf.scalar)).collect())
    }

    /// The scalars of the member that `extractvalue`'s indices name.
    pub(super) fn member(&mut self, mut ty: TypeId, indices: &[Value]) -> Result<Range<usize>> {
        let (module, mut start) = (self.module, 0);
        for &index in indices {
            let Value::Index(index) = index else {
                bail!("a member's index is no number");
            };
            let is_within = module[ty].element_count() > Some(index.into());
            let Some(member) = module[ty].element(index.into()).filter(|_| is_within) else {
                bail!("there is no member {index}");
            };
            match module[ty].members() {
                [] => start += index as usize * self.leaves(member)?.len(),
                members => {
                    for &earlier in &members[..index as usize] {
                        self.charge(1)?;
                        start += self.leaves(earlier)?.len();
                    }
                }
            }
            ty = member;
        }
        Ok(start..start + self.leaves(ty)?.len())
    }

    pub(super) fn define(&mut self, id: InstructionId, components: Components) -> Result<()> {
        if components.len() != self.leaves(self.frame.body[id].ty)?.len() {
            bail!("the result has another type than its operation gives");
        }
        self.frame.values[id.index()] = Some(components);
        Ok(())
    }

    /// It has one component for each leaf of the value's type.
    pub(super) fn value(&mut self, value: impl Into<Value>) -> Result<Components> {
        let components = match value.into() {
            Value::Instruction(id) => self.frame.values[id.index()].clone(),
            Value::Argument(index) => self.frame.arguments.get(index as usize).cloned(),
            Value::Global(id) => Some([self.global(id)?].into_iter().collect()),
            Value::Constant(id) => Some(self.constant_value(id)?),
            _ => bail!("a label or metadata is used as a value"),
        };
        let components = components.ok_or_else(|| error!("a value is used before it is made"))?;
        self.charge(1 + components.len())?;
        Ok(components)
    }

    /// An element that a constant names, without copying all of a long vector.
    pub(super) fn known_element(&self, vector: Value, index: Value) -> Option<Component> {
        let Value::Instruction(id) = vector else {
            return None;
        };
        let position = usize::try_from(self.module.integer(index)?).ok()?;
        self.frame.values[id.index()]
            .as_ref()?
            .get(position)
            .copied()
    }

    /// A value of one scalar.
    pub(super) fn single(&mut self, value: impl Into<Value>) -> Result<Component> {
        match self.value(value)?[..] {
            [only] => Ok(only),
            _ => bail!("an operand must be a scalar"),
        }
    }

    /// An operand that is `undef` where it does not apply, and then counts as zero.
    pub(super) fn optional(&mut self, value: Option<impl Into<Value>>) -> Result<Component> {
        match value.map(Into::into) {
            Some(value) if !self.module.is_undef(value) => self.single(value),
            _ => Ok(Component::ZERO),
        }
    }

    fn constant_value(&mut self, id: dxil_bitcode::ir::ConstantId) -> Result<Components> {
        let (module, value) = (self.module, Value::Constant(id));
        let leaves = self.leaves(module[id].ty)?;
        let mut components = Components::new();
        match module[id].kind {
            ConstantKind::Null => components.extend(repeat_n(Component::ZERO, leaves.len())),
            ConstantKind::Undef => components.extend(repeat_n(Component::UNDEF, leaves.len())),
            ConstantKind::Data(elements) => {
                for (bits, leaf) in module[elements].iter().zip(&*leaves) {
                    components.push(self.constant(bits & leaf.scalar.mask()));
                }
            }
            ConstantKind::Aggregate(members) => {
                for &member in &module[members] {
                    components.extend(self.value(member)?);
                }
            }
            ConstantKind::Expression { op, operands } => {
                components = self.expression(op, &module[operands], module[id].ty)?;
            }
            _ => {
                let bits = module.integer(value).or(module.float_bits(value));
                components.extend(bits.map(|bits| self.constant(bits)));
            }
        }
        match components.len() == leaves.len() {
            true => Ok(components),
            false => bail!("a constant is of a kind that DXIL does not allow"),
        }
    }
}
