//! How handles are made, and that each one that is used stands for a resource.

use dxil_bitcode::ir::{ConstantKind, Type, Value};
use dxil_container::{ResourceClass, ResourceKind, SamplerKind};
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{self, Category, OpType, Opcode, Operand, calls};

use super::call::{Call, Function};
use super::resource_globals::ResourceGlobals;
use crate::validate::Context;
use crate::validate::context::fail;

/// What the handles of one call stand for. Where one stands for nothing, that has been reported.
#[derive(Default)]
pub(super) struct Accessed {
    pub resource: Option<ResourceType>,
    pub sampler: Option<ResourceType>,
}

pub(super) struct Handles<'a> {
    cx: &'a Context<'a>,
    /// In a library, which has no `CreateHandle`.
    globals: Option<ResourceGlobals<'a>>,
}

impl<'a> Handles<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            globals: cx.is_library.then(|| ResourceGlobals::new(cx)),
        }
    }

    pub fn enter(&mut self, function: &Function) {
        if let Some(globals) = &mut self.globals {
            globals.enter(function);
        }
    }

    /// The type that DXC takes a handle to have. It knows one only as the direct result of the
    /// call that creates or annotates it.
    fn type_of(&self, handle: Value, function: &Function) -> Option<ResourceType> {
        let cx = self.cx;
        // A declaration says more than the two words that DXC keeps of it.
        let declared = |ty: ResourceType| {
            (ty.sampler != SamplerKind::INVALID).then(|| ResourceType::from_words(ty.to_words()))
        };
        let ty = match (
            cx.ops.call_of(handle, function.body)?.typed()?,
            &self.globals,
        ) {
            (ops::Call::AnnotateHandle(annotation), _) => {
                ResourceType::from_constant(cx.module, annotation.properties().value())
            }
            (ops::Call::CreateHandle(_), None) => {
                declared(cx.program.direct_handle(handle, function.body)?.ty?)
            }
            (ops::Call::CreateHandleForLib(creation), Some(globals)) => {
                declared(*globals.resource(creation.resource().value())?)
            }
            _ => None,
        };
        ty.filter(|ty| ty.kind != ResourceKind::INVALID)
    }

    #[inline]
    pub fn check_creation(&self, call: &Call) {
        if call.operation.category != Category::Handle {
            return;
        }
        match call.op.typed() {
            Some(ops::Call::CreateHandle(creation)) if !self.cx.is_library => {
                check_range(call, creation)
            }
            Some(ops::Call::CreateHandleFromBinding(creation)) => check_binding(call, creation),
            // DXC takes the choice of heap for a constant, and crashes on anything else.
            Some(ops::Call::CreateHandleFromHeap(creation)) => {
                call.constant(creation.sampler_heap());
            }
            Some(ops::Call::AnnotateHandle(annotation)) => {
                let ty =
                    ResourceType::from_constant(self.cx.module, annotation.properties().value());
                if ty.is_none_or(|ty| ty.kind == ResourceKind::INVALID) {
                    fail!(
                        call,
                        INSTR_OP_CONST_RANGE,
                        "props must be a constant that states a kind of resource"
                    );
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn check_arguments(&self, call: &Call) -> Accessed {
        let mut accessed = Accessed::default();
        // An annotation is where a handle first gets its type.
        if matches!(
            call.op.opcode,
            Opcode::ANNOTATE_HANDLE
                | Opcode::ANNOTATE_NODE_HANDLE
                | Opcode::ANNOTATE_NODE_RECORD_HANDLE
        ) {
            return accessed;
        }
        let is_handle = |operand: &Operand| {
            matches!(
                operand.parameter().ty,
                OpType::Handle | OpType::NodeHandle | OpType::NodeRecordHandle
            )
        };
        for handle in call.op.operands().filter(is_handle) {
            let ty = self.check_argument(call, handle);
            let is = |role: Option<Operand>| {
                role.is_some_and(|role| role.position() == handle.position())
            };
            if is(call.op.handle()) {
                accessed.resource = ty;
            } else if is(call.op.sampler()) {
                accessed.sampler = ty;
            }
        }
        accessed
    }

    fn check_argument(&self, call: &Call, handle: Operand) -> Option<ResourceType> {
        let (name, parameter) = (call.name(), handle.parameter().name);
        if self.is_blank(handle.value()) {
            fail!(
                call,
                INSTR_NO_READING_UNINITIALIZED,
                "{parameter} of {name} is a handle that was never given a value"
            );
            return None;
        }
        if handle.parameter().ty != OpType::Handle {
            return None;
        }
        let ty = self.type_of(handle.value(), call.function);
        match ty {
            None => fail!(
                call,
                INSTR_HANDLE_NOT_FROM_CREATE_HANDLE,
                "{parameter} of {name} does not come straight from a call that creates or annotates the handle of a resource"
            ),
            Some(ty) if ty.reorder_coherent && !self.cx.has_model(9) => fail!(
                call,
                INSTR_REORDER_COHERENT_REQUIRES_SM69,
                "the resource is reordercoherent, which needs shader model 6.9; the module has {}",
                self.cx.shader_model
            ),
            Some(_) => {}
        }
        ty
    }

    fn is_blank(&self, handle: Value) -> bool {
        let module = self.cx.module;
        let is_blank = |value| {
            module
                .constant(value)
                .is_some_and(|it| matches!(it.kind, ConstantKind::Undef | ConstantKind::Null))
        };
        match module.constant(handle).map(|constant| constant.kind) {
            Some(ConstantKind::Aggregate(members)) => {
                module[members].first().is_none_or(|&it| is_blank(it))
            }
            _ => is_blank(handle),
        }
    }
}

fn check_range(call: &Call, creation: calls::CreateHandle) {
    let (cx, module) = (call.cx, call.cx.module);
    let (Some(class), Some(id)) = (
        creation.resource_class().as_u32(),
        creation.range_id().as_u32(),
    ) else {
        return fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "resourceClass and rangeId must be constants"
        );
    };
    let named = cx.program.creation(&call.op, call.function.body);
    let Some(resource) = named.and_then(|named| cx.resources.get(named.resource()?)) else {
        let class = ResourceClass(class);
        return fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "rangeId is {id}, and the shader has {} resources of class {class}",
            cx.resources.of_class(class).len()
        );
    };
    let (first, last) = (resource.binding.lower_bound, resource.binding.upper_bound());
    let pointee = module
        .constant_type(resource.symbol)
        .and_then(|ty| module[ty].pointee());
    match creation.index().as_u32() {
        Some(index) if !(first..=last).contains(&index) => fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "index is {index}, and {} has the registers {first} to {last}",
            cx.resource_name(resource)
        ),
        None if !pointee.is_some_and(|ty| matches!(module[ty], Type::Array { .. })) => fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "index must be a constant, since {} is no array",
            cx.resource_name(resource)
        ),
        _ => {}
    }
}

fn check_binding(call: &Call, creation: calls::CreateHandleFromBinding) {
    let binding = creation.binding().value();
    let members = std::array::from_fn(|member| call.cx.module.integer_element(binding, member));
    let [Some(first), Some(last), Some(_space), Some(class)] = members else {
        return fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "each member of bind must be a constant"
        );
    };
    if class > u64::from(ResourceClass::SAMPLER.0) {
        fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "the class in bind is {class}, and must be 0 to 3"
        );
    } else if let Some(index) = creation
        .index()
        .integer()
        .filter(|index| !(first..=last).contains(index))
    {
        fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "index is {index}, and the binding has the registers {first} to {last}"
        );
    }
}

/// Whether this kind of module makes its handles this way.
pub(super) fn check_target(call: &Call) {
    let cx = call.cx;
    let purpose = match call.op.opcode {
        Opcode::CREATE_HANDLE_FOR_LIB if !cx.is_library => "libraries",
        Opcode::CREATE_HANDLE if cx.is_library => "modules that are no library",
        Opcode::CREATE_HANDLE if cx.dxil_version.at_least(1, 6) => "shader model 6.5 and before",
        _ => return,
    };
    fail!(
        call,
        SM_OPCODE_IN_INVALID_FUNCTION,
        "{} is only for {purpose}",
        call.name()
    );
}
