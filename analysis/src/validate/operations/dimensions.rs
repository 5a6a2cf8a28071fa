//! `GetDimensions`: which components of its result a kind of resource has.

use dxil_bitcode::ir::{InstructionId, Op, TypeId, Value};
use dxil_container::ResourceKind as Kind;
use dxil_shader::{metadata::ResourceType, ops};

use super::call::{Call, Function};

use crate::validate::Rule;
use crate::validate::context::fail;

const COMPONENTS: [&str; 5] = ["x", "y", "z", "w", "a fifth component"];

/// The calls in one function.
#[derive(Default)]
pub(super) struct Queries {
    result_type: Option<TypeId>,
    /// Each call, with the kind of its resource and a bit for each component that has a meaning.
    calls: Vec<(InstructionId, Kind, u8)>,
}

impl Queries {
    pub fn note(&mut self, call: &Call, resource: Option<ResourceType>) {
        self.result_type = Some(call.op.ty);
        let (Some(ops::Call::GetDimensions(query)), Some(ResourceType { kind, .. })) =
            (call.op.typed(), resource)
        else {
            return;
        };
        let defined = match kind {
            Kind::TEXTURE_1D => 0b1001,
            Kind::TEXTURE_1D_ARRAY
            | Kind::TEXTURE_2D
            | Kind::TEXTURE_2D_MS
            | Kind::TEXTURE_CUBE => 0b1011,
            Kind::TEXTURE_2D_ARRAY
            | Kind::TEXTURE_2D_MS_ARRAY
            | Kind::TEXTURE_3D
            | Kind::TEXTURE_CUBE_ARRAY => 0b1111,
            Kind::TYPED_BUFFER | Kind::RAW_BUFFER | Kind::STRUCTURED_BUFFER | Kind::TBUFFER => {
                if !query.mip_level().is_undef() {
                    fail!(
                        call,
                        INSTR_MIP_LEVEL_FOR_GET_DIMENSION,
                        "a {kind} has no mip levels, so mipLevel must be undef"
                    );
                }
                0b0001
            }
            _ => {
                return fail!(
                    call,
                    INSTR_RESOURCE_KIND_FOR_GET_DIM,
                    "GetDimensions cannot be used on a {kind}"
                );
            }
        };
        self.calls.push((call.id, kind, defined));
    }

    pub fn finish(self, function: &Function) {
        let Some(result_type) = self.result_type else {
            return;
        };
        let read = components_read(function, result_type);
        for (id, kind, defined) in self.calls {
            let undefined = read[id.index()] & !defined;
            for (_, component) in COMPONENTS
                .iter()
                .enumerate()
                .filter(|(bit, _)| undefined >> bit & 1 != 0)
            {
                report!(
                    function.cx,
                    Rule::INSTR_UNDEF_RESULT_FOR_GET_DIMENSION,
                    (function.id, id),
                    "the shader reads {component} of the result, which a {kind} leaves undefined"
                );
            }
        }
    }
}

/// By instruction, a bit for each component that is taken from its result, even through phis.
fn components_read(function: &Function, result_type: TypeId) -> Vec<u8> {
    let (cx, body) = (function.cx, function.body);
    let is_result = |id: InstructionId| {
        body[id].ty == result_type && matches!(body[id].op, Op::Call { .. } | Op::Phi)
    };
    let results = |id: InstructionId| {
        cx.module[body[id].operands]
            .iter()
            .filter_map(move |operand| match *operand {
                Value::Instruction(source) if is_result(source) => Some(source),
                _ => None,
            })
    };

    let mut read = vec![0; body.instructions.len()];
    let mut pending = Vec::new();
    for (id, instruction) in body.iter() {
        for source in results(id) {
            match (instruction.op, cx.module[instruction.operands].last()) {
                (Op::Phi, _) => {}
                (Op::ExtractValue, Some(&Value::Index(index @ 0..=4))) => {
                    pending.push((source, 1 << index))
                }
                (Op::ExtractValue, _) => report!(
                    cx,
                    Rule::INSTR_DXIL_STRUCT_USER_OUT_OF_BOUND,
                    (function.id, id),
                    "the result of GetDimensions has four components, and a later one is read"
                ),
                _ => report!(
                    cx,
                    Rule::INSTR_DXIL_STRUCT_USER,
                    (function.id, id),
                    "the result of GetDimensions is used whole, and may only be taken apart"
                ),
            }
        }
    }
    while let Some((id, bit)) = pending.pop() {
        if read[id.index()] & bit == 0 {
            read[id.index()] |= bit;
            if body[id].op == Op::Phi {
                pending.extend(results(id).map(|source| (source, bit)));
            }
        }
    }
    read
}
