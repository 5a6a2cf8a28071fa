//! The flags that instructions call for.

use std::cell::OnceCell;

use dxil_bitcode::ir::{BinaryOp, Body, CastOp, GlobalId, Instruction, Module, Op, Type, Value};
use dxil_container::{ResourceClass, Version};
use rustc_hash::FxHashMap;

use super::{Cause, FunctionNeeds, GROUP_SHARED_SPACE, needs::Causes};
use crate::{
    metadata::{ResourceType, Resources, ShaderFlags as Flags},
    ops::{OpCall, OpFunctions, Opcode},
};

/// How many phis and selects are followed. Valid code has none between a handle and its use.
const MERGE_STEPS: usize = 64;

/// How a handle's creation names a UAV.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum UavKey {
    Global(GlobalId),
    /// The lower bound, the upper bound and the space.
    Range([u32; 3]),
}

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
    module: &'a Module,
    ops: &'a OpFunctions<'a>,
    resources: &'a Resources,
    validator: Version,
    is_library: bool,
    /// What a value of each type needs.
    by_type: Vec<Flags>,
    has_needy_type: bool,
    uavs: OnceCell<FxHashMap<UavKey, usize>>,
    pub(super) causes: Causes,
    pub(super) atomic64_uavs: Vec<bool>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(
        module: &'a Module,
        ops: &'a OpFunctions<'a>,
        resources: &'a Resources,
        validator: Version,
        is_library: bool,
        causes: Causes,
    ) -> Self {
        let by_type: Vec<Flags> = module.types().iter().map(for_type).collect();
        let atomic64_uavs = vec![false; resources.uavs.len()];
        Self {
            module,
            ops,
            resources,
            validator,
            is_library,
            has_needy_type: by_type.iter().any(|flags| !flags.is_empty()),
            by_type,
            uavs: OnceCell::new(),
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
                raised |= self.for_operation(&call, raised, body);
                // DXC takes this flag from the last such sample, and not from any.
                if has_clamp(call.opcode) {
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

    fn for_operation(&mut self, call: &OpCall, for_types: Flags, body: &Body) -> Flags {
        let Some(operation) = call.operation() else {
            return Flags::EMPTY;
        };
        let mut flags = for_opcode(call.opcode);
        let mut raise = |flag, on| flags |= if on { flag } else { Flags::EMPTY };
        raise(Flags::WAVE_OPS, operation.is_wave);
        raise(Flags::SAMPLER_FEEDBACK, operation.is_feedback);
        let has_variable_offset = |first: usize| {
            let mut offsets = call.arguments.iter().skip(first).take(3);
            offsets.any(|offset| !matches!(offset, Value::Constant(_) | Value::Global(_)))
        };
        match call.opcode {
            Opcode::TEXTURE_LOAD | Opcode::BUFFER_LOAD => {
                raise(
                    Flags::ADVANCED_TEXTURE_OPS,
                    call.opcode == Opcode::TEXTURE_LOAD && has_variable_offset(6),
                );
                let ty = self
                    .handle_of(call, body)
                    .and_then(|handle| self.type_of(&handle, body));
                let is_wide = |ty: ResourceType| ty.kind.is_typed() && ty.element_count > 1;
                let counts = |ty: ResourceType| {
                    ty.class == ResourceClass::UAV
                        && (is_wide(ty) || !self.validator.at_least(1, 1))
                };
                raise(Flags::UAV_LOAD_ADDITIONAL_FORMATS, ty.is_some_and(counts));
            }
            Opcode::SAMPLE_LEVEL | Opcode::SAMPLE_CMP_LEVEL_ZERO => {
                raise(Flags::ADVANCED_TEXTURE_OPS, has_variable_offset(7))
            }
            opcode if has_clamp(opcode) => {
                raise(Flags::ADVANCED_TEXTURE_OPS, has_variable_offset(7));
                raise(
                    Flags::TILED_RESOURCES,
                    self.validator.at_least(1, 8) && self.clamps(call),
                );
            }
            Opcode::FMA => raise(
                Flags::DOUBLE_EXTENSIONS,
                for_types.contains(Flags::DOUBLE_PRECISION),
            ),
            Opcode::ATOMIC_BIN_OP | Opcode::ATOMIC_COMPARE_EXCHANGE
                if for_types.contains(Flags::INT64_OPS) =>
            {
                let handle = self.handle_of(call, body);
                let ty = handle
                    .as_ref()
                    .and_then(|handle| self.type_of(handle, body));
                raise(
                    Flags::ATOMIC_INT64_ON_TYPED_RESOURCE,
                    ty.is_some_and(|ty| ty.kind.is_typed()),
                );
                match handle.and_then(|handle| self.annotated_uav(&handle, body)) {
                    Some(uav) => self.atomic64_uavs[uav] = true,
                    None => raise(Flags::ATOMIC_INT64_ON_HEAP_RESOURCE, true),
                }
            }
            Opcode::CREATE_HANDLE_FROM_HEAP => {
                let is_sampler = call.integer(2).is_some_and(|flag| flag != 0);
                raise(Flags::SAMPLER_DESCRIPTOR_HEAP_INDEXING, is_sampler);
                raise(Flags::RESOURCE_DESCRIPTOR_HEAP_INDEXING, !is_sampler);
            }
            Opcode::CREATE_HANDLE | Opcode::CREATE_HANDLE_FOR_LIB | Opcode::ANNOTATE_HANDLE => {
                if let Some(uav) = self
                    .type_of(call, body)
                    .filter(|ty| ty.class == ResourceClass::UAV)
                {
                    raise(Flags::RESOURCES_MAY_NOT_ALIAS, true);
                    raise(
                        Flags::WRITEABLE_MSAA_TEXTURES,
                        uav.kind.is_multisampled() && self.validator.at_least(1, 8),
                    );
                }
            }
            Opcode::BARRIER
            | Opcode::BARRIER_BY_MEMORY_TYPE
            | Opcode::BARRIER_BY_MEMORY_HANDLE
            | Opcode::BARRIER_BY_NODE_RECORD_HANDLE => {
                raise(Flags::REQUIRES_GROUP, call.barrier_needs_group());
            }
            _ => {}
        }
        flags
    }

    /// Whether a sample's last argument is a clamp other than `undef` or zero of either sign.
    fn clamps(&self, call: &OpCall) -> bool {
        call.arguments
            .last()
            .is_some_and(|&clamp| match self.module.float_bits(clamp) {
                Some(bits) => bits & !(1 << 31) != 0,
                None => !self.module.is_undef(clamp),
            })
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

    /// The call that made the handle of an access. Unlike [`Handles`](crate::handles::Handles),
    /// DXC looks no further than one call, and the flags must agree with what it finds.
    fn handle_of(&self, access: &OpCall, body: &Body) -> Option<OpCall<'a>> {
        self.ops
            .call_of(self.first_choice(access.arg(1)?, body)?, body)
    }

    fn type_of(&self, handle: &OpCall, body: &Body) -> Option<ResourceType> {
        match handle.opcode {
            Opcode::CREATE_HANDLE => {
                let class = ResourceClass(u32::try_from(handle.integer(1)?).ok()?);
                let range = self
                    .module
                    .integer(self.first_choice(handle.arg(2)?, body)?)?;
                Some(
                    self.resources
                        .of_class(class)
                        .get(usize::try_from(range).ok()?)?
                        .ty,
                )
            }
            Opcode::CREATE_HANDLE_FOR_LIB => {
                Some(self.resources.uavs[self.created_uav(handle, body)?].ty)
            }
            Opcode::ANNOTATE_HANDLE => ResourceType::from_constant(self.module, handle.arg(2)?),
            _ => None,
        }
    }

    fn annotated_uav(&self, handle: &OpCall, body: &Body) -> Option<usize> {
        let inner = handle
            .arg(1)
            .filter(|_| handle.opcode == Opcode::ANNOTATE_HANDLE)?;
        self.created_uav(&self.ops.call_of(inner, body)?, body)
    }

    fn created_uav(&self, creation: &OpCall, body: &Body) -> Option<usize> {
        let (module, source) = (self.module, creation.arg(1)?);
        let key = match (creation.opcode, module.operation(source, body)) {
            (Opcode::CREATE_HANDLE_FOR_LIB, Some((Op::Load { .. }, [Value::Global(global)]))) => {
                UavKey::Global(*global)
            }
            (Opcode::CREATE_HANDLE_FROM_BINDING, _) => {
                let field = |index| {
                    module
                        .integer_element(source, index)
                        .map(|word| word as u32)
                };
                field(3).filter(|&class| class == ResourceClass::UAV.0)?;
                UavKey::Range([field(0)?, field(1)?, field(2)?])
            }
            _ => return None,
        };
        let uavs = self.uavs.get_or_init(|| {
            let mut uavs = FxHashMap::default();
            for (index, uav) in self.resources.uavs.iter().enumerate().rev() {
                let binding = uav.binding;
                uavs.insert(
                    UavKey::Range([binding.lower_bound, binding.upper_bound(), binding.space]),
                    index,
                );
                uavs.extend(
                    uav.global(module)
                        .map(|global| (UavKey::Global(global), index)),
                );
            }
            uavs
        });
        uavs.get(&key).copied()
    }
}

fn has_clamp(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::SAMPLE
            | Opcode::SAMPLE_BIAS
            | Opcode::SAMPLE_GRAD
            | Opcode::SAMPLE_CMP
            | Opcode::SAMPLE_CMP_BIAS
            | Opcode::SAMPLE_CMP_GRAD
    )
}

/// The flags that an operation calls for whatever its arguments.
fn for_opcode(opcode: Opcode) -> Flags {
    match opcode {
        Opcode::CHECK_ACCESS_FULLY_MAPPED => Flags::TILED_RESOURCES,
        Opcode::MSAD => Flags::MSAD,
        Opcode::INNER_COVERAGE => Flags::INNER_COVERAGE,
        Opcode::VIEW_ID => Flags::VIEW_ID,
        Opcode::ATTRIBUTE_AT_VERTEX => Flags::BARYCENTRICS,
        Opcode::ALLOCATE_RAY_QUERY | Opcode::ALLOCATE_RAY_QUERY2 | Opcode::GEOMETRY_INDEX => {
            Flags::RAYTRACING_TIER_1_1
        }
        Opcode::SAMPLE
        | Opcode::SAMPLE_BIAS
        | Opcode::SAMPLE_CMP
        | Opcode::CALCULATE_LOD
        | Opcode::DERIV_FINE_X
        | Opcode::DERIV_FINE_Y
        | Opcode::DERIV_COARSE_X
        | Opcode::DERIV_COARSE_Y => Flags::USES_DERIVATIVES,
        Opcode::SAMPLE_CMP_BIAS => Flags::USES_DERIVATIVES | Flags::SAMPLE_CMP_GRADIENT_OR_BIAS,
        Opcode::SAMPLE_CMP_GRAD => Flags::SAMPLE_CMP_GRADIENT_OR_BIAS,
        Opcode::TEXTURE_STORE_SAMPLE => {
            Flags::WRITEABLE_MSAA_TEXTURES | Flags::ADVANCED_TEXTURE_OPS
        }
        Opcode::SAMPLE_CMP_LEVEL | Opcode::TEXTURE_GATHER_RAW => Flags::ADVANCED_TEXTURE_OPS,
        Opcode::START_VERTEX_LOCATION | Opcode::START_INSTANCE_LOCATION => {
            Flags::EXTENDED_COMMAND_INFO
        }
        Opcode::GET_GROUP_WAVE_INDEX | Opcode::GET_GROUP_WAVE_COUNT => Flags::REQUIRES_GROUP,
        _ => Flags::EMPTY,
    }
}
