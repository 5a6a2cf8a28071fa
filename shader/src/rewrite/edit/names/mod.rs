//! Taking the user's names out of every part.

mod aliases;
mod kept;
mod module;

use std::borrow::Cow;

use dxil_base::{Result, bail};
use dxil_bitcode::{Layout, ir::Module};
use dxil_container::{DebugName, FourCc, input::Input, pdb, psv::Psv, rdat::RuntimeData};

pub(super) use self::kept::warnings;
use crate::derive::{self, Needs};
use crate::{Program, reassemble};

/// Changes those of `payloads`, which stand for the input's parts, that hold names and must stay.
pub(super) fn in_parts(input: &Input, payloads: &mut [Cow<'_, [u8]>]) -> Result<()> {
    let parts = input.parts();
    let Some(position) = parts.iter().position(|part| part.tag == FourCc::DXIL) else {
        bail!(Missing: "it has no program to take the names from; a PDB or reflection is there to hold them");
    };
    if parts[position + 1..]
        .iter()
        .any(|part| part.tag == FourCc::DXIL)
    {
        bail!("it has two DXIL parts");
    }
    let nameless = |payload: &[u8]| {
        let header = dxil_container::Program::parse(payload)?;
        let (program, bitcode) =
            in_bitcode(header.bitcode).map_err(|fault| fault.shifted(header.bitcode_offset))?;
        Ok((program, header.with_bitcode(&bitcode).to_bytes()?))
    };
    let (program, payload) =
        nameless(&payloads[position]).map_err(|fault| parts[position].locate(fault))?;
    payloads[position] = payload.into();

    for (part, payload) in parts.iter().zip(&mut *payloads) {
        let nameless = match part.tag {
            FourCc::PSV0 => in_psv(payload, &program),
            FourCc::RDAT => in_runtime_data(payload, &program),
            _ => continue,
        };
        *payload = nameless.map_err(|fault| part.locate(fault))?.into();
    }
    reassemble::update_hash(input, payloads)
}

/// The program without names, and its bitcode. It is encoded anew, since a file's own encoding
/// can hold blocks that nothing reads.
pub(super) fn in_bitcode(bitcode: &[u8]) -> Result<(Program, Vec<u8>)> {
    let module = module::without_names(Module::read(bitcode)?)?;
    let bitcode = module.write(&Layout::default())?;
    Ok((Program::new(module), bitcode))
}

fn in_psv(payload: &[u8], program: &Program) -> Result<Vec<u8>> {
    let mut psv = Psv::parse(payload)?;
    if !psv.info.entry_name.is_empty() {
        psv.info.entry_name = &program.module()[program.main_entry_point()?.name];
    }
    psv.to_bytes()
}

fn in_runtime_data(payload: &[u8], program: &Program) -> Result<Vec<u8>> {
    let old = RuntimeData::parse(payload)?;
    derive::runtime_data(program, &Needs::of(program)?, Some(&old))?.to_bytes()
}

/// The parts that must go in this file, though they hold no name in others: a debug name that the
/// user chose, and private data that is a PDB.
pub(super) fn revealing_parts(input: &Input) -> Vec<FourCc> {
    let revealing = input.parts().iter().filter(|part| match part.tag {
        FourCc::ILDN => !DebugName::parse(part.data).is_ok_and(|name| name.is_hash()),
        FourCc::PRIV => pdb::is_pdb(part.data),
        _ => false,
    });
    revealing.map(|part| part.tag).collect()
}
