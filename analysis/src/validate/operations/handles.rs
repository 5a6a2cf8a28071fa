//! Handles: how they are made, and which resource each stands for.
//!
//! This is DXC's view, which is narrower than that of `dxil_shader::handles`: a handle is known
//! only where it is the direct result of the call that creates or annotates it.

use dxil_bitcode::ir::{ConstantKind, Type, Value};
use dxil_container::{ResourceClass, ResourceKind, SamplerKind};
use dxil_shader::metadata::{Resource, ResourceType};
use dxil_shader::ops::{OpCall, OpType, Opcode};

use super::call::{Call, Function};
use super::resource_globals::ResourceGlobals;
use crate::validate::Context;
use crate::validate::context::fail;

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

    /// The resource that a call's argument is a handle of. Where there is none,
    /// [`check_arguments`](Self::check_arguments) has said so.
    pub fn resource(&self, call: &Call, position: usize) -> Option<ResourceType> {
        let cx = self.cx;
        let source = cx.ops.call_of(call.op.arg(position)?, call.function.body)?;
        let declared =
            |ty: &ResourceType| (ty.sampler != SamplerKind::INVALID).then(|| ty.to_words());
        let words = match (source.opcode, &self.globals) {
            (Opcode::ANNOTATE_HANDLE, _) => ResourceType::constant_words(cx.module, source.arg(2)?),
            (Opcode::CREATE_HANDLE, None) => declared(&self.range(&source)?.ty),
            (Opcode::CREATE_HANDLE_FOR_LIB, Some(globals)) => {
                declared(globals.resource(source.arg(1)?)?)
            }
            _ => None,
        };
        Some(ResourceType::from_words(words?)).filter(|ty| ty.kind != ResourceKind::INVALID)
    }

    /// The range that a `CreateHandle` names by class and id.
    fn range(&self, creation: &OpCall) -> Option<&'a Resource> {
        let class = ResourceClass(creation.integer(1)? as u32);
        self.cx
            .resources
            .of_class(class)
            .get(creation.integer(2)? as usize)
    }

    #[inline]
    pub fn check_creation(&self, call: &Call) {
        match call.op.opcode {
            Opcode::CREATE_HANDLE if !self.cx.is_library => self.check_range(call),
            Opcode::CREATE_HANDLE_FROM_BINDING => check_binding(call),
            Opcode::ANNOTATE_HANDLE => {
                let ty = call
                    .arg("props")
                    .and_then(|it| ResourceType::from_constant(self.cx.module, it));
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

    fn check_range(&self, call: &Call) {
        let (cx, module) = (self.cx, self.cx.module);
        let (Some(class), Some(id)) = (call.op.integer(1), call.op.integer(2)) else {
            return fail!(
                call,
                INSTR_OP_CONST_RANGE,
                "resourceClass and rangeId must be constants"
            );
        };
        let Some(resource) = self.range(&call.op) else {
            let class = ResourceClass(class as u32);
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
        match call.op.integer(3) {
            Some(index) if !(first..=last).contains(&(index as u32)) => fail!(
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

    #[inline]
    pub fn check_arguments(&self, call: &Call) {
        // An annotation is where a handle first gets its type.
        if matches!(
            call.op.opcode,
            Opcode::ANNOTATE_HANDLE
                | Opcode::ANNOTATE_NODE_HANDLE
                | Opcode::ANNOTATE_NODE_RECORD_HANDLE
        ) {
            return;
        }
        for (position, parameter) in (1..).zip(call.operation.class.parameters) {
            if !matches!(
                parameter.ty,
                OpType::Handle | OpType::NodeHandle | OpType::NodeRecordHandle
            ) {
                continue;
            }
            let (name, parameter_name) = (call.name(), parameter.name);
            if call
                .op
                .arg(position)
                .is_some_and(|handle| self.is_blank(handle))
            {
                fail!(
                    call,
                    INSTR_NO_READING_UNINITIALIZED,
                    "{parameter_name} of {name} is a handle that was never given a value"
                );
            } else if parameter.ty == OpType::Handle {
                match self.resource(call, position) {
                    None => fail!(
                        call,
                        INSTR_HANDLE_NOT_FROM_CREATE_HANDLE,
                        "{parameter_name} of {name} does not come straight from a call that creates or annotates the handle of a resource"
                    ),
                    Some(ty) if ty.reorder_coherent && !call.cx.has_model(9) => fail!(
                        call,
                        INSTR_REORDER_COHERENT_REQUIRES_SM69,
                        "the resource is reordercoherent, which needs shader model 6.9; the module has {}",
                        self.cx.shader_model
                    ),
                    Some(_) => {}
                }
            }
        }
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

fn check_binding(call: &Call) {
    let field = |index| call.cx.module.integer_element(call.arg("bind")?, index);
    let (Some(first), Some(last), Some(class)) = (field(0), field(1), field(3)) else {
        return fail!(call, INSTR_OP_CONST_RANGE, "bind must be a constant");
    };
    if class > u64::from(ResourceClass::SAMPLER.0) {
        fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "the class in bind is {class}, and must be 0 to 3"
        );
    } else if let Some(index) = call
        .integer("index")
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
