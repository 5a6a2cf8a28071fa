//! The calls that mesh and amplification shaders must make, once and in the right place.

use dxil_bitcode::ir::{BlockId, InstructionId, TypeId};
use dxil_container::ShaderKind;
use dxil_shader::metadata::EntryProperties;
use dxil_shader::ops::Opcode;

use super::call::{Call, Function};
use crate::validate::{Place, Rule};

const MAX_PAYLOAD: u64 = 16 * 1024;

/// The calls in one function. Of each that may stand only once, it keeps the last.
#[derive(Default)]
pub(super) struct Calls {
    counts: Option<InstructionId>,
    /// With the type of the pointer to the payload.
    payload: Option<(InstructionId, Option<TypeId>)>,
    dispatch: Option<(InstructionId, Option<TypeId>)>,
    writes: Vec<InstructionId>,
}

impl Calls {
    #[inline]
    pub fn note(&mut self, call: &Call) {
        let with_payload = || (call.id, call.op.overload());
        let (is_repeated, rule) = match call.op.opcode {
            Opcode::STORE_VERTEX_OUTPUT | Opcode::STORE_PRIMITIVE_OUTPUT | Opcode::EMIT_INDICES => {
                return self.writes.push(call.id);
            }
            Opcode::SET_MESH_OUTPUT_COUNTS => (
                self.counts.replace(call.id).is_some(),
                Rule::INSTR_MULTIPLE_SET_MESH_OUTPUT_COUNTS,
            ),
            Opcode::GET_MESH_PAYLOAD => (
                self.payload.replace(with_payload()).is_some(),
                Rule::INSTR_MULTIPLE_GET_MESH_PAYLOAD,
            ),
            Opcode::DISPATCH_MESH => (
                self.dispatch.replace(with_payload()).is_some(),
                Rule::INSTR_NOT_ONCE_DISPATCH_MESH,
            ),
            _ => return,
        };
        if is_repeated {
            report!(
                call.cx,
                rule,
                call,
                "{} is called more than once",
                call.name()
            );
        }
    }

    pub fn finish(self, function: &Function) {
        match (function.cx.entry(function.id), function.stage) {
            (Some(entry), ShaderKind::MESH) => self.check_mesh(function, &entry.properties),
            (Some(entry), ShaderKind::AMPLIFICATION) => {
                self.check_amplification(function, &entry.properties)
            }
            _ => {}
        }
    }

    fn check_mesh(&self, function: &Function, properties: &EntryProperties) {
        let (cx, body) = (function.cx, function.body);
        let bypassed = self
            .counts
            .map(|counts| reached_without(function, body.block_of(counts)));
        for &write in &self.writes {
            let place = (function.id, write);
            match &bypassed {
                None => report!(
                    cx,
                    Rule::INSTR_MISSING_SET_MESH_OUTPUT_COUNTS,
                    place,
                    "an output is written, and SetMeshOutputCounts is never called"
                ),
                Some(blocks) if blocks[body.block_of(write).index()] => {
                    report!(
                        cx,
                        Rule::INSTR_NON_DOMINATING_SET_MESH_OUTPUT_COUNTS,
                        place,
                        "an output is written on a path that does not call SetMeshOutputCounts"
                    );
                }
                Some(_) => {}
            }
        }

        if let Some((call, Some(pointer))) = self.payload {
            let declared = properties.mesh.as_ref().map_or(0, |mesh| mesh.payload_size);
            let rules = [
                Rule::SM_MESH_SHADER_PAYLOAD_SIZE_DECLARED,
                Rule::SM_MESH_SHADER_PAYLOAD_SIZE,
            ];
            let size = payload_size(function, pointer);
            check_payload(function, call, rules, size, size, declared);
        }
    }

    fn check_amplification(&self, function: &Function, properties: &EntryProperties) {
        let (cx, body) = (function.cx, function.body);
        let Some((call, pointer)) = self.dispatch else {
            return report!(
                cx,
                Rule::INSTR_NOT_ONCE_DISPATCH_MESH,
                function.id,
                "DispatchMesh is never called"
            );
        };
        let bypassed = reached_without(function, body.block_of(call));
        let is_exit = |block: BlockId| cx.module.successors(body, block).next().is_none();
        if body
            .block_ids()
            .into_iter()
            .any(|block| bypassed[block.index()] && is_exit(block))
        {
            report!(
                cx,
                Rule::INSTR_NON_DOMINATING_DISPATCH_MESH,
                (function.id, call),
                "the shader can end without calling DispatchMesh"
            );
        }

        if let Some(pointer) = pointer {
            let declared = properties
                .amplification
                .as_ref()
                .map_or(0, |it| it.payload_size);
            let rules = [
                Rule::SM_AMPLIFICATION_SHADER_PAYLOAD_SIZE_DECLARED,
                Rule::SM_AMPLIFICATION_SHADER_PAYLOAD_SIZE,
            ];
            // DXC holds the declared size against that of the pointer, and not of the payload.
            check_payload(
                function,
                call,
                rules,
                payload_size(function, pointer),
                cx.layout.size_of(pointer),
                declared,
            );
        }
    }
}

fn payload_size(function: &Function, pointer: TypeId) -> u64 {
    let cx = function.cx;
    cx.module[pointer]
        .pointee()
        .map_or(0, |payload| cx.layout.size_of(payload))
}

fn check_payload(
    function: &Function,
    call: InstructionId,
    rules: [Rule; 2],
    size: u64,
    needed: u64,
    declared: u32,
) {
    let (cx, place) = (function.cx, Place::from((function.id, call)));
    let ([undeclared, too_large], declared) = (rules, u64::from(declared));
    if declared < needed {
        report!(
            cx,
            undeclared,
            place,
            "the payload takes {size} bytes, and the shader declares {declared}"
        );
    }
    let largest = size.max(declared);
    if largest > MAX_PAYLOAD {
        report!(
            cx,
            too_large,
            place,
            "the payload takes {largest} bytes, and may take {MAX_PAYLOAD}"
        );
    }
}

/// By block, whether some path from the entry reaches it without going through `avoided`.
fn reached_without(function: &Function, avoided: BlockId) -> Vec<bool> {
    let body = function.body;
    let mut reached = vec![false; body.blocks.len()];
    let mut pending = vec![BlockId::new(0)];
    while let Some(block) = pending.pop() {
        if block != avoided && !std::mem::replace(&mut reached[block.index()], true) {
            pending.extend(function.cx.module.successors(body, block));
        }
    }
    reached
}
