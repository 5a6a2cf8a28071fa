//! Inserting calls to operations.

use dxil_base::{Result, bail, error};
use dxil_bitcode::edit::Cursor;
use dxil_bitcode::ir::{
    Attachment, BinaryOp, ConstantKind, Instruction, Metadata, Module, Op, Type, TypeId, Value,
};
use dxil_container::ShaderKind;

use super::declare::{add_op_type, declare_operation};
use crate::handles::NON_UNIFORM;
use crate::metadata::{Profile, Resource};
use crate::ops::{AtomicOp, OpType, Opcode};

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Cursor<'_, '_> {}
}

/// What a [`Cursor`] can insert in a DXIL module. Each method declares the functions that it calls.
pub trait Operations: sealed::Sealed {
    /// Calls an operation. `arguments` are those after the opcode, and `overloads` as for
    /// [`declare_operation`].
    fn operation(
        &mut self,
        opcode: Opcode,
        overloads: &[TypeId],
        arguments: &[Value],
    ) -> Result<Value>;

    /// Makes a handle to a resource, or to the first of an array, as the shader model asks.
    fn create_handle(&mut self, resource: &Resource) -> Result<Value>;

    /// Makes a handle to an element of an array of resources. The `i32` index counts from 0, and
    /// `is_non_uniform` says that it may differ between lanes.
    fn create_element_handle(
        &mut self,
        resource: &Resource,
        index: Value,
        is_non_uniform: bool,
    ) -> Result<Value>;

    /// Adds to the integer at a byte of a raw buffer, or in an element of a typed buffer, and gives
    /// what it held before.
    fn atomic_add(&mut self, handle: Value, index: Value, amount: Value) -> Result<Value>;
}

impl Operations for Cursor<'_, '_> {
    fn operation(
        &mut self,
        opcode: Opcode,
        overloads: &[TypeId],
        arguments: &[Value],
    ) -> Result<Value> {
        let function = declare_operation(self.module_mut(), opcode, overloads)?;
        let module = self.module();
        let wanted = module[module[function].value_type].parameters().len() - 1;
        if wanted != arguments.len() {
            bail!(Request: "{opcode} takes {wanted} arguments, and {} are given",
                arguments.len()
            );
        }
        let opcode = self.module_mut().add_integer(32, opcode.0.into());
        self.call(function, &[&[opcode], arguments].concat())
    }

    fn create_handle(&mut self, resource: &Resource) -> Result<Value> {
        let first = self.module_mut().add_integer(32, 0);
        self.create_element_handle(resource, first, false)
    }

    fn create_element_handle(
        &mut self,
        resource: &Resource,
        index: Value,
        is_non_uniform: bool,
    ) -> Result<Value> {
        let (stage, shader_model) = Profile::of(self.module())?;
        let is_annotated = shader_model.at_least(6, 6);
        let handle = match stage {
            ShaderKind::LIBRARY => from_variable(self, resource, index, is_non_uniform)?,
            _ => from_register(self, resource, index, is_non_uniform, is_annotated)?,
        };
        if !is_annotated {
            return Ok(handle);
        }
        let words = resource.ty.to_words();
        let properties = constant_struct(self.module_mut(), OpType::ResourceProperties, &words)?;
        self.operation(Opcode::ANNOTATE_HANDLE, &[], &[handle, properties])
    }

    fn atomic_add(&mut self, handle: Value, index: Value, amount: Value) -> Result<Value> {
        let module = self.module_mut();
        let add = module.add_integer(32, AtomicOp::ADD.0.into());
        let unused = module.add_constant(module.common.i32, ConstantKind::Undef);
        let arguments = [handle, add, index, unused, unused, amount];
        self.operation(Opcode::ATOMIC_BIN_OP, &[self.type_of(amount)], &arguments)
    }
}

/// Outside a library, code names a resource by its range and a register in it.
fn from_register(
    cursor: &mut Cursor,
    resource: &Resource,
    index: Value,
    is_non_uniform: bool,
    states_range: bool,
) -> Result<Value> {
    let (class, binding) = (resource.ty.class.0, resource.binding);
    let first = u64::from(binding.lower_bound);
    let register = match cursor.module().integer(index) {
        Some(element) => cursor
            .module_mut()
            .add_integer(32, first.wrapping_add(element)),
        None => {
            let first = cursor.module_mut().add_integer(32, first);
            cursor.binary(BinaryOp::ADD, index, first)
        }
    };
    let module = cursor.module_mut();
    let is_non_uniform = module.add_integer(1, is_non_uniform.into());
    if states_range {
        let range = [
            binding.lower_bound,
            binding.upper_bound(),
            binding.space,
            class,
        ];
        let range = constant_struct(module, OpType::ResBind, &range)?;
        cursor.operation(
            Opcode::CREATE_HANDLE_FROM_BINDING,
            &[],
            &[range, register, is_non_uniform],
        )
    } else {
        let (class, id) = (
            module.add_integer(8, class.into()),
            module.add_integer(32, binding.id.into()),
        );
        cursor.operation(
            Opcode::CREATE_HANDLE,
            &[],
            &[class, id, register, is_non_uniform],
        )
    }
}

/// In a library, code loads a resource from the variable that stands for it.
fn from_variable(
    cursor: &mut Cursor,
    resource: &Resource,
    index: Value,
    is_non_uniform: bool,
) -> Result<Value> {
    let module = cursor.module_mut();
    let variable = resource
        .global(module)
        .ok_or_else(|| error!(Request: "the resource has no variable"))?;
    let mut pointer = Value::Global(variable);
    if let Type::Array { element, .. } = module[module[variable].value_type] {
        let operands = [pointer, module.add_integer(32, 0), index];
        let (ty, operands) = (module.pointer_to(element, 0), module.add_list(operands));
        let mut step = Instruction::new(Op::GetElementPtr { in_bounds: true }, ty, operands);
        if is_non_uniform {
            let mark = non_uniform_mark(module);
            step.attachments = module.add_list([mark]);
        }
        pointer = Value::Instruction(cursor.insert(step));
    }
    let object = cursor.load(pointer)?;
    cursor.operation(
        Opcode::CREATE_HANDLE_FOR_LIB,
        &[cursor.type_of(object)],
        &[object],
    )
}

fn non_uniform_mark(module: &mut Module) -> Attachment {
    let one = Metadata::Value(module.add_integer(32, 1));
    let one = module.add_metadata(one);
    let node = Metadata::Node {
        distinct: false,
        operands: module.add_list([Some(one)]),
    };
    Attachment::new(
        module.add_metadata_kind(NON_UNIFORM),
        module.add_metadata(node),
    )
}

/// A constant of one of the operations' structs of integers.
fn constant_struct(module: &mut Module, declared: OpType, numbers: &[u32]) -> Result<Value> {
    let ty = add_op_type(module, declared, &[])?;
    let widths = module[ty]
        .members()
        .iter()
        .map(|&member| module[member].integer_bits());
    let widths: Option<Vec<_>> = widths.collect();
    let Some(widths) = widths.filter(|widths| widths.len() == numbers.len()) else {
        bail!(Request: "the module's {declared:?} is not the struct that DXIL defines");
    };
    let member = |(bits, &number): (u32, &u32)| module.add_integer(bits, number.into());
    let members: Vec<_> = widths.into_iter().zip(numbers).map(member).collect();
    let members = module.add_list(members);
    Ok(module.add_constant(ty, ConstantKind::Aggregate(members)))
}
