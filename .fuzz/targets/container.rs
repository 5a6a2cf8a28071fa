//! The container, and each part that holds no bitcode: decoded, printed and encoded.

#![no_main]

use dxil_container::{
    Container, DebugName, FeatureInfo, FourCc, Part, Result, ShaderHash,
    provenance::{CompilerVersion, PdbInfoPart, SourceInfo},
    psv::Psv,
    rdat::RuntimeData,
    root_signature::RootSignaturePart,
    signature::Signature,
};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (container, _) = Container::parse_lenient(file);
    container.dump_parts(&mut Vec::new());
    let _ = container.to_bytes_keeping_state();
    for part in &container.parts {
        let _ = there_and_back(part, &mut Vec::new());
    }
});

fn there_and_back(part: &Part, text: &mut Vec<u8>) -> Result<Vec<u8>> {
    let data = part.data;
    match part.tag {
        FourCc::SFI0 => FeatureInfo::parse(data)?.to_bytes(),
        FourCc::HASH => ShaderHash::parse(data)?.to_bytes(),
        FourCc::ILDN => DebugName::parse(data)?.to_bytes(),
        FourCc::VERS => CompilerVersion::parse(data)?.to_bytes(),
        FourCc::SRCI => SourceInfo::parse(data)?.to_bytes(),
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => Signature::parse(data)?.to_bytes(),
        FourCc::PDBI => {
            let info = PdbInfoPart::parse(data)?;
            info.with_tables(&info.tables()?)
        }
        FourCc::PSV0 => {
            let psv = Psv::parse(data)?;
            psv.dump(text);
            psv.to_bytes()
        }
        FourCc::RDAT => {
            let tables = RuntimeData::parse(data)?;
            tables.dump(text)?;
            tables.to_bytes()
        }
        FourCc::RTS0 => {
            let signature = RootSignaturePart::parse(data)?;
            signature.write_hlsl("RS", text);
            signature.to_bytes()
        }
        _ => part.program()?.to_bytes(),
    }
}
