//! Choosing the instructions that are done for many lanes at once, and how carefully.
//!
//! Flushing denormal operands and making all NaNs alike cost more than the arithmetic itself.
//! Between two float operations neither is needed: the first has flushed its result, and the second
//! takes all NaNs alike.

use crate::arithmetic::{Denormals, FloatOperator, Function, Operator, Scalar};
use crate::code::{Access, Action, Code, Register};
use crate::machine::Kernel;

/// By address, whether an operand may be a denormal or the bits of the result may be seen.
pub(super) struct Care(Vec<bool>);

impl Care {
    pub fn new(code: &Code) -> Self {
        let mut may_be_denormal = vec![false; code.register_count];
        let mut is_seen = vec![false; code.register_count];
        for &(register, bits) in &code.constants {
            may_be_denormal[register.index()] = Denormals::Flush.flush(bits) != bits;
        }
        let mut moves = Vec::new();
        for instruction in &code.instructions {
            let (mut inputs, outputs) = (code.inputs_of(instruction), code.outputs_of(instruction));
            let function = match instruction.action {
                Action::Compute { function, .. } => Some(function),
                _ => None,
            };
            if let Some(Operator::Copy | Operator::Select) = function.map(|moved| moved.operator)
                && function.is_some_and(|moved| moved.result.bits() <= 32)
            {
                let (conditions, sources) = inputs.split_at(usize::from(inputs.len() > 1));
                let sources = sources.iter().map(|source| source.low.index());
                moves.extend(sources.map(|source| (source, outputs[0].low.index())));
                inputs = conditions;
            } else if !function.is_some_and(rounds_to_float) {
                for output in outputs.iter().flat_map(|output| output.registers()) {
                    may_be_denormal[output.index()] |= output != Register::ZERO;
                }
            }
            if !function.is_some_and(takes_floats) {
                for input in inputs.iter().flat_map(|input| input.registers()) {
                    is_seen[input.index()] = true;
                }
            }
        }
        let backward = moves.iter().map(|&(from, to)| (to, from)).collect();
        super::spread(&mut is_seen, backward);
        super::spread(&mut may_be_denormal, moves);

        let needs_care = code.instructions.iter().map(|instruction| {
            let mut inputs = code.inputs_of(instruction).iter();
            let mut outputs = code.outputs_of(instruction).iter();
            let gives_float = matches!(
                instruction.action,
                Action::Compute { function, .. } if rounds_to_float(function)
            );
            inputs.any(|input| may_be_denormal[input.low.index()])
                || gives_float && outputs.any(|output| is_seen[output.low.index()])
        });
        Self(needs_care.collect())
    }

    pub fn choose_kernels(&self, code: &mut Code) {
        for (at, &is_careful) in self.0.iter().enumerate() {
            let instruction = &code.instructions[at];
            let (inputs, outputs) = (code.inputs_of(instruction), code.outputs_of(instruction));
            let faster = match instruction.action {
                Action::Compute { function, .. } => {
                    Kernel::of(function, is_careful, inputs, outputs[0]).map(Action::Kernel)
                }
                Action::Access(Access::Load(scalar)) => (inputs.iter())
                    .all(|&input| code.is_constant(input))
                    .then_some(Action::UniformLoad(scalar)),
                _ => None,
            };
            if let Some(faster) = faster {
                code.instructions[at].action = faster;
            }
        }
    }
}

/// `abs` only clears a bit, and so keeps a NaN's others, and a denormal.
fn takes_floats(function: Function) -> bool {
    function.operand == Scalar::F32
        && matches!(function.operator, Operator::Float(operator) if operator != FloatOperator::Abs)
}

fn rounds_to_float(function: Function) -> bool {
    let converts = matches!(
        function.operator,
        Operator::FromSigned | Operator::FromUnsigned
    );
    function.result == Scalar::F32 && (converts || takes_floats(function))
}
