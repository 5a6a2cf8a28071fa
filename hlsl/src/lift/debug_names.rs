//! The names that debug information has for a function's values.
//!
//! The code always comes from the module that the driver runs. The debug module lends its names
//! only if it has the same instructions.

use crate::interface::Unit;
use crate::names::{Symbol, legal};
use dxil_bitcode::ir::{
    Body, DebugField, DebugNode, GlobalId, Instruction, InstructionId, Module, Value,
};
use dxil_shader::{Depth, ModulePart};

const DW_TAG_MEMBER: u64 = 0x0d;
const DW_TAG_ARG_VARIABLE: u64 = 0x101;
/// The most typedefs, structs and members that are looked through for one name.
const MOST_STEPS: usize = 8;
const MOST_MEMBERS: usize = 64;

/// By instruction; empty if there are none.
pub fn of(unit: &mut Unit, function: GlobalId, body: &Body) -> Vec<Option<Symbol>> {
    let Some((module, described)) = unit.debug_body(function) else {
        return Vec::new();
    };
    let code = |module: &Module, body: &Body| -> Vec<InstructionId> {
        body.iter()
            .filter(|(_, instruction)| debug_arguments(module, instruction).is_none())
            .map(|(id, _)| id)
            .collect()
    };
    let (ours, theirs) = (code(unit.module, body), code(module, described));
    let kind = |body: &Body, id: InstructionId| std::mem::discriminant(&body[id].op);
    if !ours
        .iter()
        .map(|&id| kind(body, id))
        .eq(theirs.iter().map(|&id| kind(described, id)))
    {
        return Vec::new();
    }
    // A local says more of a value than the parameter that it is later passed as.
    let mut found: Vec<Option<(&[u8], bool)>> = vec![None; described.instructions.len()];
    for instruction in &described.instructions {
        if let Some((id, name, is_parameter)) = debug_arguments(module, instruction)
            .and_then(|arguments| described_value(module, arguments))
            && let Some(slot) = found.get_mut(id.index())
            && slot.is_none_or(|(_, was_parameter)| was_parameter && !is_parameter)
        {
            *slot = Some((name, is_parameter));
        }
    }
    let mut names = vec![None; body.instructions.len()];
    for (our, their) in ours.into_iter().zip(theirs) {
        let local = found[their.index()].filter(|&(_, is_parameter)| !is_parameter);
        names[our.index()] = local.map(|(name, _)| unit.names.add(legal(name)));
    }
    names
}

impl<'a> Unit<'a> {
    fn debug_body(&mut self, function: GlobalId) -> Option<(&'a Module, &'a Body)> {
        let module = self
            .shader
            .module(ModulePart::Debug, Depth::Whole)
            .ok()??
            .module();
        let by_name = self.debug_bodies.get_or_insert_with(|| {
            module
                .bodies()
                .map(|(id, body)| (module.name(id), body))
                .collect()
        });
        Some((module, *by_name.get(self.module.name(function))?))
    }
}

fn debug_arguments<'m>(module: &'m Module, instruction: &Instruction) -> Option<&'m [Value]> {
    let (callee, arguments) = module.direct_call(instruction)?;
    module
        .name(callee)
        .starts_with(b"llvm.dbg.")
        .then_some(arguments)
}

/// The instruction that a `dbg.value` or `dbg.declare` names, the name, and whether it is a parameter's.
fn described_value<'m>(
    module: &'m Module,
    arguments: &[Value],
) -> Option<(InstructionId, &'m [u8], bool)> {
    let &[
        Value::Metadata(value),
        ..,
        Value::Metadata(variable),
        Value::Metadata(expression),
    ] = arguments
    else {
        return None;
    };
    let Value::Instruction(id) = module.metadata_value(value)? else {
        return None;
    };
    let variable = module.debug_node(variable)?;
    let bit = match module.debug_node(expression)?.fields {
        &[_, DebugField::Number(first_bit), _] => first_bit,
        _ => 0,
    };
    let member = variable
        .node("type")
        .and_then(|ty| member_at(module, ty, bit));
    let name = member
        .or(variable.string("name"))
        .filter(|name| !name.is_empty())?;
    Some((
        id,
        name,
        variable.number("tag") == Some(DW_TAG_ARG_VARIABLE),
    ))
}

/// The name of the innermost member of a struct that holds a bit. A vector's lanes do not count.
fn member_at<'m>(module: &'m Module, mut ty: DebugNode<'m>, mut bit: u64) -> Option<&'m [u8]> {
    let mut name = None;
    for _ in 0..MOST_STEPS {
        let is_number = ty
            .string("name")
            .is_some_and(|name| name.starts_with(b"vector<") || name.starts_with(b"matrix<"));
        let members = ty
            .reference("elements")
            .and_then(|list| module.node(list))
            .unwrap_or_default();
        let mut members = members
            .iter()
            .take(MOST_MEMBERS)
            .filter_map(|&member| module.debug_node(member?));
        let holds_bit = |member: &DebugNode| {
            member.number("tag") == Some(DW_TAG_MEMBER)
                && member.number("offset").is_some_and(|offset| offset <= bit)
        };
        if is_number {
            break;
        }
        if let Some(member) = members.rfind(holds_bit) {
            (name, bit, ty) = (
                member.string("name"),
                bit - member.number("offset")?,
                member,
            );
        }
        let Some(base) = ty.node("baseType") else {
            break;
        };
        ty = base;
    }
    name
}
