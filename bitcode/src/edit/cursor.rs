//! Inserting instructions at one place.

use super::BodyEditor;
use crate::ir::*;
use dxil_base::{Result, error};

/// A place in a body that is being edited. Each new instruction goes after the one before, and
/// has the source location of the instruction at which the cursor was made.
///
/// Operands of the wrong type are reported by [`BodyEditor::finish`].
#[derive(Debug)]
pub struct Cursor<'editor, 'module> {
    editor: &'editor mut BodyEditor<'module>,
    block: BlockId,
    next: Option<InstructionId>,
    location: Option<LocationId>,
}

impl<'editor, 'module> Cursor<'editor, 'module> {
    pub(super) fn new(
        editor: &'editor mut BodyEditor<'module>,
        block: BlockId,
        next: Option<InstructionId>,
        location: Option<LocationId>,
    ) -> Self {
        Self {
            editor,
            block,
            next,
            location,
        }
    }

    /// The module.
    pub fn module(&self) -> &Module {
        self.editor.module
    }

    /// The module, to add types, constants, metadata and globals to.
    pub fn module_mut(&mut self) -> &mut Module {
        self.editor.module
    }

    /// The type of a value, old or new.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.editor.type_of(value)
    }

    /// Inserts an instruction just as it is.
    pub fn insert(&mut self, instruction: Instruction) -> InstructionId {
        self.editor.body.instructions.push(instruction);
        self.editor.link_next_id(self.block, self.next)
    }

    /// Inserts any operation, with the operands that [`Op`] lists, and gives its result.
    pub fn add(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let operands = self.module_mut().add_list(operands.iter().copied());
        Value::Instruction(self.insert(Instruction {
            location: self.location,
            ..Instruction::new(op, ty, operands)
        }))
    }

    fn add_void(&mut self, op: Op, operands: &[Value]) {
        self.add(op, self.module().common.void, operands);
    }

    /// Inserts a call. It fails if the global is not a function.
    pub fn call(&mut self, callee: GlobalId, arguments: &[Value]) -> Result<Value> {
        let module = self.module();
        let signature = |global: &Global| {
            let convention = global.function()?.calling_convention as u16;
            Some((module[global.value_type].result()?, convention))
        };
        let (result, calling_convention) = (module.globals.get(callee.index()))
            .and_then(signature)
            .ok_or_else(|| error!("global {} is not a function", callee.index()))?;
        let call = Op::Call {
            attributes: None,
            calling_convention,
            tail: TailCall::No,
        };
        let operands = [arguments, &[Value::Global(callee)]].concat();
        Ok(self.add(call, result, &operands))
    }

    /// Inserts an operator with no flags.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let flags = OpFlags::default();
        self.add(Op::Binary { op, flags }, self.type_of(left), &[left, right])
    }

    /// Inserts `icmp` or `fcmp`.
    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let (compared, flags) = (self.type_of(left), OpFlags::default());
        let module = self.module_mut();
        let ty = module.shaped_like(compared, module.common.i1);
        self.add(Op::Compare { predicate, flags }, ty, &[left, right])
    }

    /// Inserts `select`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let operands = [condition, if_true, if_false];
        self.add(Op::Select, self.type_of(if_true), &operands)
    }

    /// Inserts a conversion to `ty`.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.add(Op::Cast(op), ty, &[value])
    }

    /// Inserts `extractvalue`. It fails if there is no such member.
    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Result<Value> {
        let member = self.module().member_at(self.type_of(aggregate), index);
        let member = member.ok_or_else(|| error!("{aggregate:?} has no member {index}"))?;
        Ok(self.add(Op::ExtractValue, member, &[aggregate, Value::Index(index)]))
    }

    /// Inserts a plain `load`. It fails if the value is not a pointer.
    pub fn load(&mut self, pointer: Value) -> Result<Value> {
        let ty = self.module()[self.type_of(pointer)].pointee();
        let ty = ty.ok_or_else(|| error!("{pointer:?} is not a pointer"))?;
        let load = Op::Load {
            alignment: Alignment::default(),
            volatile: false,
            atomic: None,
        };
        Ok(self.add(load, ty, &[pointer]))
    }

    /// Inserts a plain `store`.
    pub fn store(&mut self, value: Value, pointer: Value) {
        let store = Op::Store {
            alignment: Alignment::default(),
            volatile: false,
            atomic: None,
        };
        self.add_void(store, &[value, pointer]);
    }

    /// Inserts a phi. [`BodyEditor::set_operands`] can give it values that are made later.
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, BlockId)]) -> Value {
        let pair = |&(value, from): &(Value, BlockId)| [value, Value::Block(from)];
        let operands: Vec<Value> = incoming.iter().flat_map(pair).collect();
        self.add(Op::Phi, ty, &operands)
    }

    /// Inserts `br` to one block.
    pub fn branch(&mut self, target: BlockId) {
        self.add_void(Op::Branch, &[Value::Block(target)]);
    }

    /// Inserts `br` to one of two blocks.
    pub fn branch_if(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        let operands = [condition, Value::Block(if_true), Value::Block(if_false)];
        self.add_void(Op::Branch, &operands);
    }

    /// Inserts `ret`.
    pub fn ret(&mut self, value: Option<Value>) {
        self.add_void(Op::Return, value.as_slice());
    }
}
