//! Finding the `dx.op.*` calls in a module.

use std::borrow::Cow;

use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module, TypeId, Value};

use super::{Call, FUNCTION_PREFIX, Opcode, Operation};
use crate::Program;

/// Which of a module's functions are operations. Names are compared once, here, and not per call.
#[derive(Clone, Debug)]
pub struct OpFunctions<'a> {
    module: &'a Module,
    is_operation: Cow<'a, [bool]>,
}

impl Program {
    /// The module's operations. It costs nothing after the first time.
    #[inline]
    pub fn ops(&self) -> OpFunctions<'_> {
        let module = self.module();
        let find = || OpFunctions::new(module).is_operation.into_owned();
        OpFunctions {
            module,
            is_operation: Cow::Borrowed(self.facts.is_operation.get_or_init(find)),
        }
    }

    /// An instruction as a call to a known operation with the right number of arguments.
    #[inline]
    pub fn call(&self, instruction: &Instruction) -> Option<Call<'_>> {
        self.op_call(instruction)?.typed()
    }

    /// An instruction as a call to any `dx.op.*` function with a constant opcode.
    #[inline]
    pub fn op_call(&self, instruction: &Instruction) -> Option<OpCall<'_>> {
        self.ops().call(instruction)
    }
}

impl<'a> OpFunctions<'a> {
    /// Looks through the module's functions. It needs none of their bodies.
    pub fn new(module: &'a Module) -> Self {
        let is_operation = module.globals.iter().map(|global| {
            global.function().is_some()
                && module[global.name].starts_with(FUNCTION_PREFIX.as_bytes())
        });
        Self {
            module,
            is_operation: is_operation.collect(),
        }
    }

    /// Whether a global is a `dx.op.*` function.
    #[inline]
    pub fn contains(&self, global: GlobalId) -> bool {
        self.is_operation[global.index()]
    }

    /// The instruction as a call to a `dx.op.*` function with a constant opcode, if it is one.
    #[inline(always)]
    pub fn call(&self, instruction: &Instruction) -> Option<OpCall<'a>> {
        let module = self.module;
        let (callee, arguments) = module.direct_call(instruction)?;
        if !self.contains(callee) {
            return None;
        }
        let opcode = u32::try_from(module.integer(*arguments.first()?)?).ok()?;
        Some(OpCall {
            opcode: Opcode(opcode),
            callee,
            arguments,
            ty: instruction.ty,
            module,
        })
    }

    /// The call whose result a value is, if it is one.
    #[inline]
    pub fn call_of(&self, value: Value, body: &Body) -> Option<OpCall<'a>> {
        self.call(body.instruction(value)?)
    }

    /// The calls in a function, in order.
    pub fn calls(&self, body: &Body) -> impl Iterator<Item = (InstructionId, OpCall<'a>)> {
        body.iter()
            .filter_map(|(id, instruction)| Some((id, self.call(instruction)?)))
    }
}

/// A call to an operation. Nothing says that its arguments are those that the operation takes:
/// [`typed`](Self::typed) counts them, and gives each its name.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct OpCall<'a> {
    /// The first argument.
    pub opcode: Opcode,
    /// The function that is called.
    pub callee: GlobalId,
    /// All the arguments, the opcode first.
    pub arguments: &'a [Value],
    /// The type of the result.
    pub ty: TypeId,
    pub(super) module: &'a Module,
}

impl OpCall<'_> {
    /// The operation, unless it is from a newer compiler.
    #[inline]
    pub fn operation(&self) -> Option<&'static Operation> {
        self.opcode.operation()
    }

    /// The argument at a position. The opcode is at 0.
    #[inline]
    #[deprecated = "use `typed`, whose operands have names"]
    pub fn arg(&self, position: usize) -> Option<Value> {
        self.arguments.get(position).copied()
    }

    /// The argument at a position, zero-extended, if it is an integer constant.
    #[inline]
    #[deprecated = "use `typed`, whose operands have names"]
    pub fn integer(&self, position: usize) -> Option<u64> {
        self.module.integer(*self.arguments.get(position)?)
    }

    /// The argument for the parameter of this name.
    #[inline]
    #[deprecated = "use `typed`, whose operands have names"]
    pub fn named(&self, parameter: &str) -> Option<Value> {
        let position = self.operation()?.class.position(parameter)?;
        self.arguments.get(position).copied()
    }

    /// The argument for the parameter of this name, zero-extended, if it is an integer constant.
    #[inline]
    #[deprecated = "use `typed`, whose operands have names"]
    pub fn named_integer(&self, parameter: &str) -> Option<u64> {
        let position = self.operation()?.class.position(parameter)?;
        self.module.integer(*self.arguments.get(position)?)
    }

    /// The type that the call is overloaded on; the first, if there are several.
    pub fn overload(&self) -> Option<TypeId> {
        let function_type = self.module[self.callee].value_type;
        self.operation()?
            .instance(self.module, function_type)?
            .overloads()
            .first()
            .copied()
    }
}

impl std::fmt::Debug for OpCall<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{:?}", self.opcode, self.arguments)
    }
}
