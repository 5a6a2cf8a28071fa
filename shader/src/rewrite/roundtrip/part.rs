//! A part's payload to its typed value and back.

use dxil_base::Result;
use dxil_container::{
    DebugName, FeatureInfo, FourCc, Program, ShaderHash,
    provenance::{CompilerVersion, PdbInfoPart, SourceInfo},
    psv::Psv,
    rdat::RuntimeData,
    root_signature::RootSignaturePart,
    signature::Signature,
};

use super::{Difference, Layer, Rebuilt, module};
use crate::reassemble::holds_module;

/// Decodes a payload and encodes it again, or gives `None` if its structure is unknown.
type Codec = fn(&[u8]) -> Result<Option<Vec<u8>>>;

macro_rules! through {
    ($typed:ty) => {
        |payload| <$typed>::parse(payload)?.to_bytes().map(Some)
    };
}

fn codec(tag: FourCc) -> Codec {
    match tag {
        FourCc::SFI0 => through!(FeatureInfo),
        FourCc::HASH => through!(ShaderHash),
        FourCc::ILDN => through!(DebugName),
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => through!(Signature),
        FourCc::PSV0 => through!(Psv),
        FourCc::RDAT => through!(RuntimeData),
        FourCc::SRCI => through!(SourceInfo),
        FourCc::PDBI => through!(PdbInfoPart),
        FourCc::VERS => through!(CompilerVersion),
        FourCc::RTS0 => |payload| match RootSignaturePart::parse(payload)? {
            RootSignaturePart::Known(signature) => signature.to_bytes().map(Some),
            _ => Ok(None),
        },
        _ => |_| Ok(None),
    }
}

/// Offsets count from the start of the payload.
pub(crate) fn rebuild(tag: FourCc, payload: &[u8]) -> Result<Rebuilt> {
    if holds_module(tag, payload) {
        return program(payload);
    }
    let codec = codec(tag);
    let Some(bytes) = codec(payload)? else {
        return Ok(Rebuilt::carried(payload));
    };
    let record = |at| {
        let whole = || tag.description().unwrap_or_default().to_owned();
        record_at(codec, payload, at).unwrap_or_else(whole)
    };
    Ok(Rebuilt {
        deepest: Some(Layer::Part),
        difference: Difference::of_bytes(Layer::Part, (payload, &bytes), record),
        bytes,
    })
}

fn program(payload: &[u8]) -> Result<Rebuilt> {
    let program = Program::parse(payload)?;
    let module = module::rebuild(program.bitcode, program.bitcode_offset)?;
    let bytes = program.with_bitcode(&module.bytes).to_bytes()?;
    let own = || Difference::of_bytes(Layer::Part, (payload, &bytes), |_| "program header".into());
    Ok(Rebuilt {
        deepest: module.deepest,
        difference: module.difference.or_else(own),
        bytes,
    })
}

/// The record that holds a byte: the one that the decoder finds cut short if the payload ends there.
fn record_at(codec: Codec, payload: &[u8], at: usize) -> Option<String> {
    let cut = codec(&payload[..at]).err()?;
    let record: Vec<_> = cut.context().collect();
    (!record.is_empty()).then(|| record.join(": "))
}

#[cfg(test)]
mod tests {
    use dxil_container::Container;

    use super::*;

    #[test]
    fn a_byte_is_placed_in_its_record() {
        let shader = std::fs::read("../fixtures/forms/decal.dxil").unwrap();
        let psv = Container::parse(&shader)
            .unwrap()
            .part(FourCc::PSV0)
            .unwrap()
            .data;
        let record = |at| record_at(codec(FourCc::PSV0), psv, at).unwrap();
        assert!(record(20).contains("runtime info"), "{}", record(20));
        assert!(record(70).contains("resource"), "{}", record(70));
    }
}
