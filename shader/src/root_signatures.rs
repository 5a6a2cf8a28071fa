//! Every root signature that a file holds, wherever it keeps them.

use dxil_base::{Context, Result, limits, put, text::printable};
use dxil_container::{
    FourCc,
    rdat::{RuntimeData, SubobjectValue},
    root_signature::RootSignaturePart,
};

use crate::{ModulePart, Program, Shader, metadata::SubobjectState};

/// The name of the macro for a shader's own root signature.
const OWN: &str = "ROOT_SIGNATURE";

/// Appends each root signature as an HLSL macro, and returns how many there are: the shader's own,
/// and those of a library's subobjects and entry points, which go by their names.
pub fn write_hlsl(shader: &Shader, out: &mut Vec<u8>) -> Result<usize> {
    let mut writer = Writer { out, count: 0 };
    let input = shader.input();
    if let Some(part) = input.part(FourCc::RTS0) {
        part.decode(|bytes| writer.write(OWN, bytes))?;
    }
    if let Some(part) = input.part(FourCc::RDAT) {
        let data = part.decode(RuntimeData::parse)?;
        for subobject in &data.subobjects.rows {
            if let SubobjectValue::RootSignature(signature) = subobject.value {
                let name = data.string(subobject.name);
                let written = writer.named("subobject", name, data.bytes(signature.data));
                written.map_err(|fault| part.locate(fault))?;
            }
        }
    }
    // Until DXC wraps a module in a container, they are in its metadata.
    if input.part(FourCc::RTS0).is_none()
        && (shader.has(ModulePart::Program) || shader.has(ModulePart::Debug))
    {
        let program = shader.declarations()?;
        let written = writer.metadata(program, input.part(FourCc::RDAT).is_none());
        written.map_err(|fault| program.locate(fault))?;
    }
    Ok(writer.count)
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    count: usize,
}

impl Writer<'_> {
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if self.count > 0 {
            put!(self.out, "\n");
        }
        self.count += 1;
        RootSignaturePart::parse(bytes)?.write_hlsl(name, self.out);
        limits::OUTPUT_SIZE.check(self.out.len())
    }

    fn named(&mut self, what: &str, name: &[u8], bytes: &[u8]) -> Result<()> {
        let name = printable(name);
        let identifier = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // Its offsets count from its own start, which is no place in the file.
        self.write(&format!("{OWN}_{identifier}"), bytes)
            .map_err(|fault| dxil_base::error!("{fault}"))
            .within(|| format!("{what} {name}"))
    }

    fn metadata(&mut self, program: &Program, with_subobjects: bool) -> Result<()> {
        let module = program.module();
        let own = program.root_signature()?;
        if !own.is_empty() {
            self.write(OWN, own).within(|| "!dx.rootSignature")?;
        }
        for subobject in program.subobjects()?.iter().filter(|_| with_subobjects) {
            if let SubobjectState::GlobalRootSignature { data, .. }
            | SubobjectState::LocalRootSignature { data, .. } = &subobject.state
            {
                self.named("subobject", &module[subobject.name], data)?;
            }
        }
        for entry in program.entry_points()? {
            let bytes = &entry.properties.root_signature;
            if !bytes.is_empty() {
                self.named("entry point", &module[entry.name], bytes)?;
            }
        }
        Ok(())
    }
}
