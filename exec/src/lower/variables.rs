//! Local, groupshared and constant memory, and the instructions on it.

use dxil_base::{Result, bail, error, limits::VARIABLES_SIZE, text::printable};
use dxil_bitcode::ir::{ConstantKind, GlobalId, Op, Predicate, RmwOp, Type, TypeId, Value};
use dxil_shader::ops::Call;
use smallvec::smallvec;

use super::values::Leaf;
use super::{Components, Lowering};
use crate::arithmetic::{Function, IntegerOperator, Operator, Scalar};
use crate::code::{Action, Component, Declaration, Register, Space, Update, Variable};

const GROUPSHARED: u32 = 3;

/// The bytes of a register of shader model 5, of which its arrays are made.
const LEGACY_REGISTER_SIZE: u64 = 16;

/// Where null and undefined pointers point.
pub(super) const NOTHING: Variable = Variable {
    declaration: None,
    space: Space::Constant,
    start: 0,
    size: 0,
    element_size: 0,
};

impl Lowering<'_> {
    /// A pointer to a global.
    pub(super) fn global(&mut self, id: GlobalId) -> Result<Component> {
        let number = match self.globals.get(&id) {
            Some(&number) => number,
            None => self.declare_global(id)?,
        };
        Ok(self.constant(u64::from(number) << 32))
    }

    fn declare_global(&mut self, id: GlobalId) -> Result<u32> {
        let global = &self.module[id];
        let Some(variable) = global.variable() else {
            let name = printable(self.module.name(id));
            bail!("{name} is used as a variable, and is none");
        };
        let space = match self.module[global.ty].address_space() {
            Some(GROUPSHARED) => Space::Groupshared,
            _ if variable.is_constant => Space::Constant,
            _ => Space::Local,
        };
        self.code.threads_communicate |= space == Space::Groupshared;
        let number = self.declare(Declaration::Global(id), space, global.value_type, 1)?;
        self.globals.insert(id, number);
        if let Some(initializer) = variable.initializer {
            let start = self.code.variables[number as usize].start;
            self.initialise(space, start.into(), initializer)?;
        }
        Ok(number)
    }

    fn declare(
        &mut self,
        declaration: Declaration,
        space: Space,
        ty: TypeId,
        count: u64,
    ) -> Result<u32> {
        let size = self.layout.size_of(ty).saturating_mul(count);
        let image = &mut self.code.images[space as usize];
        let start = image.bytes.len();
        let end = start.saturating_add(usize::try_from(size).unwrap_or(usize::MAX));
        VARIABLES_SIZE.check(end)?;
        image.bytes.resize(end, 0);
        image.is_initialised.resize(end, false);
        let element = self.module.without_arrays(ty);
        let element_size = match element == ty && count == 1 {
            true => 0,
            false => self.layout.size_of(element) as u32,
        };
        self.code.variables.push(Variable {
            declaration: Some(declaration),
            space,
            start: start as u32,
            size: size as u32,
            element_size,
        });
        Ok(self.code.variables.len() as u32 - 1)
    }

    fn declare_local(&mut self, ty: TypeId, count: u64) -> Result<Component> {
        let declaration = Declaration::Instruction(self.origin);
        let number = self.declare(declaration, Space::Local, ty, count)?;
        Ok(self.constant(u64::from(number) << 32))
    }

    fn initialise(&mut self, space: Space, start: u64, value: Value) -> Result<()> {
        let (module, ty) = (self.module, self.type_of(value));
        self.charge(1)?;
        let stride = module[ty].element(0).map(|ty| self.layout.size_of(ty));
        let stride = stride.unwrap_or_default();
        match module.constant(value).map(|constant| constant.kind) {
            Some(ConstantKind::Undef) => {}
            Some(ConstantKind::Null) => self.put(space, start, self.layout.size_of(ty), 0),
            Some(ConstantKind::Data(elements)) => {
                self.charge(elements.len())?;
                for (index, &bits) in (0..).zip(&module[elements]) {
                    self.put(space, start + index * stride, stride, bits);
                }
            }
            Some(ConstantKind::Aggregate(members)) => {
                for (index, &member) in module[members].iter().enumerate() {
                    let offset = match module[ty] {
                        Type::Struct { .. } => self.layout.member_offset(ty, index),
                        _ => Some(index as u64 * stride),
                    };
                    self.initialise(space, start + offset.unwrap_or_default(), member)?;
                }
            }
            _ => {
                let bits = module.integer(value).or(module.float_bits(value));
                let bits = bits.ok_or_else(|| error!("a variable's first value is no number"))?;
                self.put(space, start, self.layout.size_of(ty), bits);
            }
        }
        Ok(())
    }

    /// Sets bytes of an image that are still zero.
    fn put(&mut self, space: Space, start: u64, size: u64, bits: u64) {
        let image = &mut self.code.images[space as usize];
        let span = start as usize..start.saturating_add(size) as usize;
        if let Some(bytes) = image.bytes.get_mut(span.clone()) {
            let pairs = bytes.iter_mut().zip(bits.to_le_bytes());
            pairs.for_each(|(byte, new)| *byte = new);
            image.is_initialised[span].fill(true);
        }
    }

    fn advance(&mut self, pointer: Component, index: (Component, Scalar), by: u64) -> Component {
        if index.0 == Component::ZERO || by == 0 {
            return pointer;
        }
        let advance = Operator::Integer(IntegerOperator::Advance);
        let stride = self.constant(by.min(u32::MAX.into()));
        let operands = [Component::narrow(pointer.low), index.0, stride];
        let offset = self.compute(Function::new(advance, index.1, Scalar::I32), &operands);
        Component {
            low: offset.low,
            high: pointer.high,
        }
    }

    fn offset_by(&mut self, pointer: Component, bytes: u64) -> Component {
        let one = self.constant(1);
        self.advance(pointer, (one, Scalar::I32), bytes)
    }

    pub(super) fn element_pointer(&mut self, base: Value, indices: &[Value]) -> Result<Component> {
        let (module, mut ty) = (self.module, self.type_of(base));
        let mut pointer = self.single(base)?;
        for &index in indices {
            let position = module.integer(index).unwrap_or_default();
            let Some(inner) = module[ty].pointee().or(module[ty].element(position)) else {
                bail!("an index of getelementptr names nothing");
            };
            pointer = if let Type::Struct { .. } = module[ty] {
                let offset = self.layout.member_offset(ty, position as usize);
                self.offset_by(pointer, offset.unwrap_or_default())
            } else {
                let index = (self.single(index)?, self.scalar_of_value(index)?);
                self.advance(pointer, index, self.layout.size_of(inner))
            };
            ty = inner;
        }
        Ok(pointer)
    }

    pub(super) fn memory_instruction(
        &mut self,
        op: Op,
        operands: &[Value],
        ty: TypeId,
    ) -> Result<Components> {
        match (op, operands) {
            (Op::Alloca { .. }, &[count]) => {
                let allocated = self.module[ty].pointee().zip(self.module.integer(count));
                let (ty, count) = allocated.ok_or_else(|| error!("an alloca's size varies"))?;
                Ok(smallvec![self.declare_local(ty, count)?])
            }
            (Op::Load { .. }, &[pointer]) => {
                let pointer = self.single(pointer)?;
                self.load(pointer, ty)
            }
            (Op::Store { .. }, &[value, pointer]) => {
                let pointer = self.single(pointer)?;
                self.store(pointer, value)
            }
            (Op::AtomicRmw { op, .. }, &[pointer, value]) => {
                let update = update_of(op, self.scalar_of(ty)?)?;
                let inputs = [self.single(pointer)?, self.single(value)?, Component::ZERO];
                Ok(smallvec![self.atomic(
                    Action::Atomic(update),
                    update,
                    &inputs
                )])
            }
            (Op::CmpXchg { value_only, .. }, &[pointer, expected, new]) => {
                let scalar = self.scalar_of_value(new)?;
                let (update, expected) = (Update::CompareExchange(scalar), self.single(expected)?);
                let inputs = [self.single(pointer)?, self.single(new)?, expected];
                let old = self.atomic(Action::Atomic(update), update, &inputs);
                let equal = Operator::Integer(IntegerOperator::Compare(Predicate::EQ));
                let equal = Function::new(equal, scalar, Scalar::I1);
                Ok(match value_only {
                    true => smallvec![old],
                    false => smallvec![old, self.compute(equal, &[old, expected])],
                })
            }
            _ => bail!("the instruction lacks an operand"),
        }
    }

    pub(super) fn atomic(
        &mut self,
        action: Action,
        update: Update,
        inputs: &[Component],
    ) -> Component {
        self.code.threads_communicate = true;
        self.code.groups_communicate |= matches!(action, Action::Access(_));
        self.produce(action, inputs, update.scalar())
    }

    fn load(&mut self, pointer: Component, ty: TypeId) -> Result<Components> {
        let leaves = self.leaves(ty)?;
        self.charge(leaves.len())?;
        // A library loads its resources' variables, only to name them to `createHandleForLib`.
        if pointer.high == Register::ZERO {
            return Ok(smallvec![Component::UNDEF; leaves.len()]);
        }
        let loads = leaves.iter().map(|&leaf| {
            let place = self.place_of(pointer, leaf)?;
            Ok(self.produce(Action::Load(leaf.scalar), &[place], leaf.scalar))
        });
        loads.collect()
    }

    fn store(&mut self, pointer: Component, value: Value) -> Result<Components> {
        let leaves = self.leaves(self.type_of(value))?;
        for (&leaf, component) in leaves.iter().zip(self.value(value)?) {
            let place = self.place_of(pointer, leaf)?;
            self.emit(Action::Store(leaf.scalar), &[place, component], &[]);
        }
        Ok(Components::new())
    }

    fn place_of(&mut self, pointer: Component, leaf: Leaf) -> Result<Component> {
        if leaf.is_pointer {
            bail!(Unsupported: "a pointer or a handle is kept in memory");
        }
        Ok(self.offset_by(pointer, leaf.offset))
    }

    /// The registers of shader model 5, which a converter from DXBC may leave in a module.
    pub(super) fn legacy_register(&mut self, call: Call<'_>) -> Result<Components> {
        let pointer = match call {
            Call::MinPrecXRegLoad(load) => self.single(load.reg_index())?,
            Call::MinPrecXRegStore(store) => self.single(store.reg_index())?,
            _ => self.temporary_register(call.index().and_then(|index| index.as_u32()))?,
        };
        let pointer = match call.component() {
            Some(component) => {
                let row = (self.optional(call.index())?, Scalar::I32);
                let row = self.advance(pointer, row, LEGACY_REGISTER_SIZE);
                let column = (self.single(component)?, Scalar::I8);
                self.advance(row, column, LEGACY_REGISTER_SIZE / 4)
            }
            None => pointer,
        };
        match call.value() {
            Some(value) => self.store(pointer, value.into()),
            None => self.load(pointer, call.ty),
        }
    }

    fn temporary_register(&mut self, index: Option<u32>) -> Result<Component> {
        let index = index.ok_or_else(|| error!("a temporary register's number varies"))?;
        if let Some(&known) = self.temporary_registers.get(&index) {
            return Ok(known);
        }
        let pointer = self.declare_local(self.module.common.i32, 1)?;
        self.temporary_registers.insert(index, pointer);
        Ok(pointer)
    }
}

fn update_of(op: RmwOp, scalar: Scalar) -> Result<Update> {
    let operator = match op {
        RmwOp::XCHG => return Ok(Update::Exchange(scalar)),
        RmwOp::ADD => IntegerOperator::Add,
        RmwOp::SUB => IntegerOperator::Sub,
        RmwOp::AND => IntegerOperator::And,
        RmwOp::OR => IntegerOperator::Or,
        RmwOp::XOR => IntegerOperator::Xor,
        RmwOp::MAX => IntegerOperator::SMax,
        RmwOp::MIN => IntegerOperator::SMin,
        RmwOp::UMAX => IntegerOperator::UMax,
        RmwOp::UMIN => IntegerOperator::UMin,
        _ => bail!("DXIL has no atomicrmw {op}"),
    };
    Ok(Update::Combine(Function::integer(operator, scalar)))
}
