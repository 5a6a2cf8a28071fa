//! A hash that shaders which are `same` share, so that few pairs of many files need comparing.

use super::definition::{contents, lines, plain_op, prepares_handle};
use dxil_base::Result;
use dxil_bitcode::ir::{ConstantKind, GlobalId, Module, Op, Value};
use dxil_shader::{ModulePart, Program, Shader, ops::Call, reflect::Reflection};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// Leaves out all that `same` allows to differ, and more: it may only propose a pair.
pub(in crate::diff) fn fingerprint(shader: &Shader<'_>) -> Result<u64> {
    let has_code = shader.has(ModulePart::Program) || shader.has(ModulePart::Debug);
    let code = has_code
        .then(|| shader.program().map(of_code))
        .transpose()?;
    Ok(hash((
        code,
        of_interface(&Reflection::without_code(shader)?),
    )))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash of items in any order. Each is squared, or else two could trade parts unnoticed.
fn of_set(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, |sum, it| {
        sum.wrapping_add(it.wrapping_mul(it | 1).rotate_left(29))
    })
}

fn of_interface(reflection: &Reflection) -> u64 {
    let resources = reflection.resources.iter().map(|resource| {
        let descriptor = &resource.descriptor;
        let ty = (
            descriptor.kind,
            descriptor.size,
            descriptor.stride,
            &descriptor.component_type,
        );
        hash((ty, resource.register, resource.space, resource.count))
    });
    let entries = reflection.entry_points.iter().map(|entry| {
        let elements = entry.inputs.iter().chain(&entry.outputs).map(|it| {
            let semantic = (it.semantic.to_ascii_uppercase(), &it.indices);
            hash((semantic, it.register, it.mask, &it.interpolation))
        });
        hash((entry.stage, entry.threads, of_set(elements)))
    });
    let root = reflection.root_signature.iter().flat_map(|signature| {
        let parameters = signature.parameters.iter().map(|it| hash(&it.hlsl));
        parameters.chain(signature.static_samplers.iter().map(|it| hash(&it.hlsl)))
    });
    let exports = reflection.exports.iter().map(|export| hash(&export.name));
    of_set(resources.chain(entries).chain(root).chain(exports))
}

fn of_code(program: &Program) -> u64 {
    let module = program.module();
    let mut constants = Constants {
        module,
        hashes: vec![None; module.constants.len()],
    };
    let definitions = module
        .iter_globals()
        .filter_map(|(id, global)| match contents(global) {
            [Some(initializer), ..] => Some(constants.of(initializer)),
            _ => of_function(program, id, &mut constants),
        });
    of_set(definitions)
}

fn of_function(program: &Program, function: GlobalId, constants: &mut Constants) -> Option<u64> {
    let module = program.module();
    let body = module[function].body()?;
    let mut hashes = vec![0; body.instructions.len()];
    let mut whole = FxHasher::default();
    for line in lines(module, function) {
        let (Value::Instruction(id), Some(instruction)) = (line, body.instruction(line)) else {
            continue;
        };
        let call = program.op_call(instruction);
        // These numbers shift when declarations are reordered.
        let renumbered = call.and_then(|call| match call.typed()? {
            Call::CreateHandle(create) => Some(create.range_id()),
            _ => call.element_id(),
        });
        let mut own = FxHasher::default();
        match plain_op(module, instruction) {
            Op::Call { .. } | Op::Invoke { .. } => {}
            op => op.hash(&mut own),
        }
        for (position, &operand) in module[instruction.operands].iter().enumerate() {
            own.write_u64(match operand {
                _ if renumbered.is_some_and(|it| it.position() == position) => 0,
                Value::Instruction(used) => hashes[used.index()],
                Value::Block(_) | Value::Argument(_) | Value::Index(_) => hash(operand),
                _ => constants.of(operand),
            });
        }
        hashes[id.index()] = own.finish();
        // Handles may be made in any order.
        if !prepares_handle(module, instruction, call.map(|call| call.opcode)) {
            whole.write_u64(own.finish());
        }
    }
    Some(whole.finish())
}

struct Constants<'a> {
    module: &'a Module,
    hashes: Vec<Option<u64>>,
}

impl Constants<'_> {
    /// The numbers in a constant, however it is spelled. Zeros of any shape give 0.
    fn of(&mut self, value: Value) -> u64 {
        let (Value::Constant(id), module) = (value, self.module) else {
            return 0;
        };
        if let Some(known) = self.hashes[id.index()] {
            return known;
        }
        let next =
            |sum: u64, number: u64| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(number);
        let own = match module[id].kind {
            ConstantKind::Data(numbers) => module[numbers].iter().copied().fold(0, next),
            kind => module
                .integer(value)
                .or(module.float_bits(value))
                .unwrap_or_else(|| {
                    let parts = module[kind.operands()].iter();
                    parts.map(|&part| self.of(part)).fold(0, next)
                }),
        };
        self.hashes[id.index()] = Some(own);
        own
    }
}
