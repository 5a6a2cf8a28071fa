//! The flags that instructions call for.

use dxil_bitcode::ir::{BinaryOp, Body, CastOp, GlobalId, Instruction, Module, Op, Type, Value};
use dxil_container::{ResourceClass, Version};

use super::causes::{Cause, Causes};
use super::function_needs::FunctionNeeds;
use crate::ops::GROUP_SHARED_SPACE;
use crate::{
    Program,
    handles::DirectHandle,
    metadata::{ResourceType, Resources, ShaderFlags as Flags},
    ops::{Call, Category, OpCall, OpFunctions, Opcode, Operand},
};

/// How many phis and selects are followed. Valid code has none between a handle and its use.
const MERGE_STEPS: usize = 64;

/// Vectors count for nothing, whatever their elements.
fn for_type(ty: &Type) -> Flags {
    match ty {
        Type::Double => Flags::DOUBLE_PRECISION,
        Type::Half | Type::Integer { bits: 16 } => Flags::LOW_PRECISION_PRESENT,
        Type::Integer { bits: 64 } => Flags::INT64_OPS,
        Type::Pointer {
            address_space: GROUP_SHARED_SPACE,
            ..
        } => Flags::REQUIRES_GROUP,
        _ => Flags::EMPTY,
    }
}

/// Reads function bodies one after another.
pub(super) struct Scanner<'a> {
    program: &'a Program,
    module: &'a Module,
    ops: &'a OpFunctions<'a>,
    resources: &'a Resources,
    validator: Version,
    is_library: bool,
    /// What a value of each type needs.
    by_type: Vec<Flags>,
    has_needy_type: bool,
    pub(super) causes: Causes,
    pub(super) atomic64_uavs: Vec<bool>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(
        program: &'a Program,
        ops: &'a OpFunctions<'a>,
        resources: &'a Resources,
        validator: Version,
        is_library: bool,
        causes: Causes,
    ) -> Self {
        let module = program.module();
        let by_type: Vec<Flags> = module.types().iter().map(for_type).collect();
        let atomic64_uavs = vec![false; resources.uavs.len()];
        Self {
            program,
            module,
            ops,
            resources,
            validator,
            is_library,
            has_needy_type: by_type.iter().any(|flags| !flags.is_empty()),
            by_type,
            causes,
            atomic64_uavs,
        }
    }

    /// What a function's own instructions need.
    pub(super) fn scan(&mut self, function: GlobalId, body: &Body) -> FunctionNeeds {
        let mut needs = FunctionNeeds::NONE;
        for (id, instruction) in body.iter() {
            let call = self.ops.call(instruction);
            if call.is_none() && matches!(instruction.op, Op::Call { .. }) {
                continue;
            }
            let mut raised = self.for_types(instruction, body);
            if let Some(call) = call {
                if let Some(requirements) = call.requirements(self.validator, self.is_library) {
                    needs.require(requirements.shader_model, requirements.stages.bits());
                }
                raised |= self.for_operation(&call, Value::Instruction(id), raised, body);
                // DXC takes this flag from the last such sample, and not from any.
                if sample_clamp(&call).is_some() {
                    needs.flags.set(Flags::SAMPLE_CMP_GRADIENT_OR_BIAS, false);
                }
            }
            self.causes
                .raise(&mut needs.flags, raised, Cause::Instruction(function, id));
        }
        needs
    }

    fn for_types(&self, instruction: &Instruction, body: &Body) -> Flags {
        if !self.has_needy_type {
            return Flags::EMPTY;
        }
        let module = self.module;
        let operands = module[instruction.operands]
            .iter()
            .map(|&operand| module.type_of(operand, body));
        let flags = operands.fold(self.by_type[instruction.ty.index()], |flags, ty| {
            flags | self.by_type[ty.index()]
        });
        match instruction.op {
            _ if flags.is_empty() => flags,
            Op::ExtractElement | Op::InsertElement => Flags::EMPTY,
            Op::Binary {
                op: BinaryOp::SDIV, ..
            }
            | Op::Cast(CastOp::UI_TO_FP | CastOp::SI_TO_FP | CastOp::FP_TO_UI | CastOp::FP_TO_SI)
                if flags.contains(Flags::DOUBLE_PRECISION) =>
            {
                flags | Flags::DOUBLE_EXTENSIONS
            }
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } if flags.contains(Flags::INT64_OPS) => {
                flags | Flags::ATOMIC_INT64_ON_GROUP_SHARED
            }
            _ => flags,
        }
    }

    /// What the operation's row says, and what depends on the arguments.
    fn for_operation(
        &mut self,
        call: &OpCall,
        result: Value,
        for_types: Flags,
        body: &Body,
    ) -> Flags {
        let Some(operation) = call.operation() else {
            return Flags::EMPTY;
        };
        let mut flags = operation.flags;
        let mut raise = |flag, on| flags |= if on { flag } else { Flags::EMPTY };
        match operation.category {
            Category::Load | Category::Sample => {
                // DXC overlooks the second offset of a load.
                let overlooked = (call.opcode == Opcode::TEXTURE_LOAD).then_some(1);
                let has_variable_offset = (call.offsets().enumerate())
                    .any(|(axis, offset)| !offset.is_constant() && Some(axis) != overlooked);
                raise(Flags::ADVANCED_TEXTURE_OPS, has_variable_offset);
                let clamps = sample_clamp(call).is_some_and(|clamp| self.clamps(clamp));
                raise(
                    Flags::TILED_RESOURCES,
                    clamps && self.validator.at_least(1, 8),
                );
            }
            Category::Barrier => raise(Flags::REQUIRES_GROUP, call.barrier_needs_group()),
            _ => {}
        }
        match call.opcode {
            Opcode::TEXTURE_LOAD | Opcode::BUFFER_LOAD => {
                let ty = self.handle_of(call, body).and_then(type_for_dxc);
                let is_wide = |ty: ResourceType| ty.kind.is_typed() && ty.element_count > 1;
                let counts = |ty: ResourceType| {
                    ty.class == ResourceClass::UAV
                        && (is_wide(ty) || !self.validator.at_least(1, 1))
                };
                raise(Flags::UAV_LOAD_ADDITIONAL_FORMATS, ty.is_some_and(counts));
            }
            Opcode::FMA => raise(
                Flags::DOUBLE_EXTENSIONS,
                for_types.contains(Flags::DOUBLE_PRECISION),
            ),
            Opcode::ATOMIC_BIN_OP | Opcode::ATOMIC_COMPARE_EXCHANGE
                if for_types.contains(Flags::INT64_OPS) =>
            {
                let handle = self.handle_of(call, body);
                let is_typed = handle
                    .and_then(type_for_dxc)
                    .is_some_and(|ty| ty.kind.is_typed());
                raise(Flags::ATOMIC_INT64_ON_TYPED_RESOURCE, is_typed);
                match handle.and_then(|handle| self.annotated_uav(handle)) {
                    Some(uav) => self.atomic64_uavs[uav] = true,
                    None => raise(Flags::ATOMIC_INT64_ON_HEAP_RESOURCE, true),
                }
            }
            Opcode::CREATE_HANDLE_FROM_HEAP => {
                let is_sampler = matches!(call.typed(), Some(Call::CreateHandleFromHeap(create))
                    if create.sampler_heap().is_true());
                raise(Flags::SAMPLER_DESCRIPTOR_HEAP_INDEXING, is_sampler);
                raise(Flags::RESOURCE_DESCRIPTOR_HEAP_INDEXING, !is_sampler);
            }
            Opcode::CREATE_HANDLE | Opcode::CREATE_HANDLE_FOR_LIB | Opcode::ANNOTATE_HANDLE => {
                let ty = self
                    .program
                    .direct_handle(result, body)
                    .and_then(type_for_dxc);
                if let Some(uav) = ty.filter(|ty| ty.class == ResourceClass::UAV) {
                    raise(Flags::RESOURCES_MAY_NOT_ALIAS, true);
                    raise(
                        Flags::WRITEABLE_MSAA_TEXTURES,
                        uav.kind.is_multisampled() && self.validator.at_least(1, 8),
                    );
                }
            }
            _ => {}
        }
        flags
    }

    /// Whether a clamp is other than `undef` or zero of either sign.
    fn clamps(&self, clamp: Operand) -> bool {
        match self.module.float_bits(clamp.value()) {
            Some(bits) => bits & !(1 << 31) != 0,
            None => !clamp.is_undef(),
        }
    }

    /// The value that the first choice of each phi and select leads to.
    fn first_choice(&self, mut value: Value, body: &Body) -> Option<Value> {
        for _ in 0..MERGE_STEPS {
            value = match body
                .instruction(value)
                .map(|it| (it.op, &self.module[it.operands]))
            {
                Some((Op::Phi, [first, ..]) | (Op::Select, [_, first, ..])) => *first,
                _ => return Some(value),
            };
        }
        None
    }

    /// The handle of an access. DXC takes the first of a merge, and looks no further than one call.
    fn handle_of(&self, access: &OpCall, body: &Body) -> Option<DirectHandle> {
        let handle = self.first_choice(access.handle()?.value(), body)?;
        self.program.direct_handle(handle, body)
    }

    /// The position among the UAVs of an annotated handle's resource, if DXC finds it.
    fn annotated_uav(&self, handle: DirectHandle) -> Option<usize> {
        let creation = handle.creation.filter(|_| handle.is_annotated)?;
        let is_found = match creation.opcode {
            Opcode::CREATE_HANDLE_FOR_LIB => creation.index.is_none(),
            opcode => opcode == Opcode::CREATE_HANDLE_FROM_BINDING,
        };
        let uav = creation
            .resource()?
            .checked_sub(self.resources.start_of(ResourceClass::UAV))?;
        (is_found && uav < self.resources.uavs.len()).then_some(uav)
    }
}

/// The type of a handle, if DXC finds it. In a library it misses the elements of arrays.
fn type_for_dxc(handle: DirectHandle) -> Option<ResourceType> {
    let is_found = handle.is_annotated
        || handle
            .creation
            .is_some_and(|creation| match creation.opcode {
                Opcode::CREATE_HANDLE_FOR_LIB => {
                    creation.index.is_none()
                        && handle.ty.is_some_and(|ty| ty.class == ResourceClass::UAV)
                }
                opcode => opcode == Opcode::CREATE_HANDLE,
            });
    handle.ty.filter(|_| is_found)
}

/// The clamp of a sample that has one. Writing sampler feedback is no sample.
fn sample_clamp<'a>(call: &OpCall<'a>) -> Option<Operand<'a>> {
    call.clamp().filter(|_| {
        call.operation()
            .is_some_and(|it| it.category == Category::Sample)
    })
}
