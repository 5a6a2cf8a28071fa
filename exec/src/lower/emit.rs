//! Adding instructions, registers, constants and labels.

use dxil_base::{Result, limits::LOWERED_SIZE};

use super::Lowering;
use crate::arithmetic::{Denormals, Function, IntegerOperator, Operator, Scalar};
use crate::code::{Action, Address, Component, Instruction, Register};

/// A place in the code that jumps can name before it is known.
#[derive(Clone, Copy)]
pub(super) struct Label(pub u32);

const COPY: Function = Function::new(Operator::Copy, Scalar::I32, Scalar::I32);
const SELECT: Function = Function::new(Operator::Select, Scalar::I32, Scalar::I32);

impl Lowering<'_> {
    /// Counts work that is about to be done. Inlining and shared types can multiply it.
    pub(super) fn charge(&mut self, amount: usize) -> Result<()> {
        self.size = self.size.saturating_add(amount);
        LOWERED_SIZE.check(self.size)
    }

    pub(super) fn emit(&mut self, action: Action, inputs: &[Component], outputs: &[Component]) {
        self.size += 1 + inputs.len() + outputs.len();
        let mut append = |list: &[Component]| {
            let start = self.code.components.len() as u32;
            self.code.components.extend_from_slice(list);
            start..self.code.components.len() as u32
        };
        let instruction = Instruction {
            action,
            inputs: append(inputs),
            outputs: append(outputs),
            is_masked: false,
            origin: self.origin,
        };
        self.code.instructions.push(instruction);
    }

    /// Emits an instruction that has one output.
    pub(super) fn produce(
        &mut self,
        action: Action,
        inputs: &[Component],
        result: Scalar,
    ) -> Component {
        let output = self.fresh(result);
        self.emit(action, inputs, &[output]);
        output
    }

    fn register(&mut self) -> Register {
        self.code.register_count += 1;
        Register(self.code.register_count as u32 - 1)
    }

    pub(super) fn fresh(&mut self, scalar: Scalar) -> Component {
        let low = self.register();
        let high = match scalar.bits() {
            64 => self.register(),
            _ => Register::ZERO,
        };
        Component { low, high }
    }

    pub(super) fn constant(&mut self, bits: u64) -> Component {
        let [low, high] = [bits as u32, (bits >> 32) as u32].map(|word| {
            if let Some(&known) = self.constant_registers.get(&word) {
                return known;
            }
            let register = self.register();
            self.constant_registers.insert(word, register);
            self.constant_values.insert(register, word);
            self.code.constants.push((register, word));
            register
        });
        Component { low, high }
    }

    /// The bits of a component, if they are constant.
    pub(super) fn known(&self, component: Component) -> Option<u64> {
        let word = |register| self.constant_values.get(&register).copied().map(u64::from);
        Some(word(component.low)? | word(component.high)? << 32)
    }

    pub(super) fn compute(&mut self, function: Function, operands: &[Component]) -> Component {
        self.compute_with(function, false, operands)
    }

    pub(super) fn compute_with(
        &mut self,
        function: Function,
        is_fast: bool,
        operands: &[Component],
    ) -> Component {
        match self.folded(function, operands) {
            Some(bits) => self.constant(bits),
            None => self.produce(
                Action::Compute { function, is_fast },
                operands,
                function.result,
            ),
        }
    }

    /// Only integers are folded, so that floats keep the precision that a run asks for.
    fn folded(&self, function: Function, operands: &[Component]) -> Option<u64> {
        let Operator::Integer(_) = function.operator else {
            return None;
        };
        let mut known = [0; 4];
        for (bits, &operand) in known.iter_mut().zip(operands) {
            *bits = self.known(operand)?;
        }
        let is_defined = function.undefined_for(known).is_none();
        is_defined.then(|| function.apply(known, Denormals::Preserve))
    }

    pub(super) fn integer(
        &mut self,
        operator: IntegerOperator,
        ty: Scalar,
        operands: &[Component],
    ) -> Component {
        self.compute(Function::integer(operator, ty), operands)
    }

    /// An operator whose second operand is a constant.
    pub(super) fn integer_by(
        &mut self,
        operator: IntegerOperator,
        ty: Scalar,
        value: Component,
        constant: u64,
    ) -> Component {
        let constant = self.constant(constant & ty.mask());
        self.integer(operator, ty, &[value, constant])
    }

    /// The low bits of an integer.
    pub(super) fn truncate(&mut self, value: Component, to: Scalar) -> Component {
        let mask = self.constant(to.mask());
        let and = Function::new(Operator::Integer(IntegerOperator::And), Scalar::I32, to);
        self.compute(and, &[value, mask])
    }

    pub(super) fn copy(&mut self, from: Component, to: Component) {
        self.each_half(COPY, None, &[from], to);
    }

    pub(super) fn select(&mut self, condition: Component, choices: [Component; 2]) -> Component {
        let is_narrow = choices.iter().all(|choice| choice.high == Register::ZERO);
        let result = self.fresh(if is_narrow { Scalar::I32 } else { Scalar::I64 });
        self.each_half(SELECT, Some(condition), &choices, result);
        result
    }

    /// Moves bits 32 at a time, which has a kernel.
    fn each_half(
        &mut self,
        function: Function,
        condition: Option<Component>,
        sources: &[Component],
        to: Component,
    ) {
        let is_fast = false;
        for half in 0..if to.high == Register::ZERO { 1 } else { 2 } {
            let half_of = |component: &Component| Component::narrow(component.registers()[half]);
            let inputs = condition.into_iter().chain(sources.iter().map(half_of));
            let inputs: super::Components = inputs.collect();
            let action = Action::Compute { function, is_fast };
            self.emit(action, &inputs, &[half_of(&to)]);
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn place_label(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.instructions.len() as Address;
    }

    pub(super) fn jump(&mut self, Label(target): Label) {
        self.emit(Action::Jump { target }, &[], &[]);
    }

    pub(super) fn jump_unless(&mut self, condition: Component, Label(target): Label) {
        let when = false;
        self.emit(Action::Branch { when, target }, &[condition], &[]);
    }
}
