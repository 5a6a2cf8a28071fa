//! Putting new payloads back into the form that a shader came in.

use std::borrow::Cow;

use dxil_base::{Result, error};
use dxil_container::{
    Container, FourCc, Program, ShaderHash,
    input::{Form, Input, ShaderFile, Wrapper},
    pdb::Pdb,
};

/// Whether a payload is a program header and bitcode. A converted shader's STAT has FXC's counts.
pub(crate) fn holds_module(tag: FourCc, payload: &[u8]) -> bool {
    matches!(tag, FourCc::DXIL | FourCc::ILDB)
        || tag == FourCc::STAT && Program::is_program(payload)
}

/// Makes the HASH among `payloads`, which stand for the input's parts, that of their program. A
/// hash of the source stays.
pub(crate) fn update_hash(input: &Input, payloads: &mut [Cow<'_, [u8]>]) -> Result<()> {
    let parts = input.parts();
    let place = |tag| parts.iter().position(|part| part.tag == tag);
    if let (Some(program), Some(at)) = (place(FourCc::DXIL), place(FourCc::HASH)) {
        let mut hash = parts[at].decode(ShaderHash::parse)?;
        if !hash.includes_source() {
            hash.digest =
                ShaderHash::of_bitcode(Program::parse(&payloads[program])?.bitcode).digest;
            payloads[at] = hash.to_bytes()?.into();
        }
    }
    Ok(())
}

/// The input's parts, each with the payload of the same index, in its container or else a new one.
pub(crate) fn with_payloads<'a>(
    input: &Input<'a>,
    payloads: &'a [impl AsRef<[u8]>],
) -> Container<'a> {
    let mut container = input.container().cloned().unwrap_or_else(|| {
        let mut container = Container::default();
        container.parts = input.parts().to_vec();
        container
    });
    for (part, payload) in container.parts.iter_mut().zip(payloads) {
        part.data = payload.as_ref();
    }
    container
}

/// The parts of `container`, framed as those of `input` are. Only a container needs `write`.
pub(crate) fn framed<'a>(
    input: &Input,
    container: &Container<'a>,
    write: impl FnOnce(&Container<'a>) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match input.form() {
        Form::Container => return write(container),
        Form::Parts => {
            (container.parts.iter()).try_for_each(|part| part.write(&mut bytes))?;
            let end = input.parts().last().map_or(0, |last| last.end());
            bytes.extend(&input.bytes()[end..]);
        }
        _ => (container.parts.iter()).for_each(|part| bytes.extend(part.data)),
    }
    Ok(bytes)
}

/// New bare bitcode, behind the input's wrapper header if it has one.
pub(crate) fn framed_bitcode(input: &Input, bitcode: &[u8]) -> Result<Vec<u8>> {
    let bytes = input.with_bitcode(bitcode);
    bytes.ok_or_else(|| error!("the bitcode has outgrown its header"))
}

/// `shader` in the PDB that `file` is, or else alone. `recognized` is what `file` was found to be.
pub(crate) fn wrapped(file: &[u8], recognized: &ShaderFile, shader: Vec<u8>) -> Result<Vec<u8>> {
    if recognized.wrapper() != Some(Wrapper::Pdb) {
        return Ok(shader);
    }
    let mut pdb = Pdb::parse(file)?;
    pdb.set_container(shader)?;
    Ok(pdb.to_bytes())
}
