//! Making the moves in everything that states a binding.

use std::borrow::Cow;

use dxil_base::{Result, bail};
use dxil_bitcode::ir::Module;
use dxil_container::{FourCc, Program, input::Input, psv::Psv, rdat::RuntimeData};

use super::{Register, handles, plan::Plan};
use crate::{
    metadata::Resources,
    reassemble::{self, holds_module},
};

/// The payload of each part after the moves.
pub(super) fn in_parts<'a>(input: &Input<'a>, plan: &Plan) -> Result<Vec<Cow<'a, [u8]>>> {
    let parts = input.parts();
    let mut payloads: Vec<_> = parts.iter().map(|part| Cow::from(part.data)).collect();
    if plan.moves().is_empty() {
        return Ok(payloads);
    }
    for (part, payload) in parts.iter().zip(&mut payloads) {
        let rebind = match part.tag {
            tag if holds_module(tag, part.data) => in_program,
            FourCc::PSV0 => in_psv,
            FourCc::RDAT => in_runtime_data,
            _ => continue,
        };
        *payload = part.decode(|bytes| rebind(bytes, plan))?.into();
    }
    reassemble::update_hash(input, &mut payloads)?;
    Ok(payloads)
}

fn in_program(payload: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    let program = Program::parse(payload)?;
    let bitcode = in_bitcode(program.bitcode, plan);
    let bitcode = bitcode.map_err(|fault| fault.shifted(program.bitcode_offset))?;
    program.with_bitcode(&bitcode).to_bytes()
}

pub(super) fn in_bitcode(bitcode: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    if plan.moves().is_empty() {
        return Ok(bitcode.to_vec());
    }
    let (mut module, layout) = Module::read_with_layout(bitcode)?;
    in_metadata(&mut module, plan)?;
    handles::rebind(&mut module, plan)?;
    module.write(&layout)
}

fn in_metadata(module: &mut Module, plan: &Plan) -> Result<()> {
    let mut resources = Resources::decode(module)?;
    let mut moved = 0;
    for resource in resources.iter_mut() {
        if let Some(found) = plan.of_id(resource.ty.class, resource.binding.id) {
            if resource.binding != found.old {
                bail!(
                    "it disagrees with the program on where {} is",
                    found.label()
                );
            }
            resource.binding = found.new;
            moved += 1;
        }
    }
    if moved != plan.moves().len() {
        bail!("it does not list each of the program's resources once");
    }
    resources.encode(module)
}

fn in_psv(payload: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    let mut psv = Psv::parse(payload)?;
    for resource in &mut psv.resources {
        let class = resource.binding_type.class();
        let first = Register::new(class, resource.lower_bound, resource.space);
        if let Some(found) = plan.of_register(first) {
            resource.space = found.new.space;
            resource.lower_bound = resource.lower_bound.wrapping_add(found.distance());
            resource.upper_bound = found.moved_end(resource.upper_bound);
        }
    }
    psv.to_bytes()
}

fn in_runtime_data(payload: &[u8], plan: &Plan) -> Result<Vec<u8>> {
    let mut data = RuntimeData::parse(payload)?;
    for resource in &mut data.resources.rows {
        if let Some(found) = plan.of_id(resource.class, resource.id) {
            resource.space = found.new.space;
            resource.lower_bound = found.new.lower_bound;
            resource.upper_bound = found.new.upper_bound();
        }
    }
    data.to_bytes()
}
