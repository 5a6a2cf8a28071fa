//! Every root signature that a file holds, wherever it keeps them.

use dxil_base::{Context, Result, limits, put, text::printable};
use dxil_container::{
    FourCc,
    rdat::{RuntimeData, SubobjectValue},
    root_signature::RootSignaturePart,
};

use crate::{ModulePart, Program, Shader, metadata::SubobjectState};

/// The name of the macro for a shader's own root signature.
pub(crate) const OWN: &str = "ROOT_SIGNATURE";

/// Appends each root signature as an HLSL macro, and returns how many there are: the shader's own,
/// and those of a library's subobjects and entry points, which go by their names.
pub fn write_hlsl(shader: &Shader, out: &mut Vec<u8>) -> Result<usize> {
    let mut count = 0;
    for_each(shader, &mut |name, bytes| {
        if count > 0 {
            put!(out, "\n");
        }
        count += 1;
        RootSignaturePart::parse(bytes)?.write_hlsl(name, out);
        limits::OUTPUT_SIZE.check(out.len())
    })?;
    Ok(count)
}

/// Takes the name of a root signature's macro, and its serialized bytes.
type Visit<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Result<()>;

/// Visits each root signature. An error says where that one is kept.
pub(crate) fn for_each(shader: &Shader, visit: Visit) -> Result<()> {
    let mut visitor = Visitor(visit);
    let input = shader.input();
    if let Some(part) = input.part(FourCc::RTS0) {
        part.decode(|bytes| visitor.0(OWN, bytes))?;
    }
    if let Some(part) = input.part(FourCc::RDAT) {
        let data = part.decode(RuntimeData::parse)?;
        for subobject in &data.subobjects.rows {
            if let SubobjectValue::RootSignature(signature) = subobject.value {
                let name = data.string(subobject.name);
                let visited = visitor.named("subobject", name, data.bytes(signature.data));
                visited.map_err(|fault| part.locate(fault))?;
            }
        }
    }
    // Until DXC wraps a module in a container, they are in its metadata.
    if input.part(FourCc::RTS0).is_none()
        && (shader.has(ModulePart::Program) || shader.has(ModulePart::Debug))
    {
        let program = shader.declarations()?;
        let visited = visitor.metadata(program, input.part(FourCc::RDAT).is_none());
        visited.map_err(|fault| program.locate(fault))?;
        // DXC takes those of a library's entry points out of the program, and leaves them in STAT.
        let program = match of_entry_points(program)?.next() {
            Some(_) => program,
            None => shader.described().unwrap_or(program),
        };
        for (name, bytes) in of_entry_points(program)? {
            let visited = visitor.named("entry point", name, bytes);
            visited.map_err(|fault| program.locate(fault))?;
        }
    }
    Ok(())
}

/// The name and the serialized root signature of each of a library's entry points that has one.
pub(crate) fn of_entry_points(program: &Program) -> Result<impl Iterator<Item = (&[u8], &[u8])>> {
    let entries = program.entry_points()?.iter();
    let named = entries.map(|it| {
        (
            &program.module()[it.name],
            &it.properties.root_signature[..],
        )
    });
    Ok(named.filter(|(_, bytes)| !bytes.is_empty()))
}

struct Visitor<'a>(Visit<'a>);

impl Visitor<'_> {
    fn named(&mut self, what: &str, name: &[u8], bytes: &[u8]) -> Result<()> {
        let name = printable(name);
        let identifier = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // Its offsets count from its own start, which is no place in the file.
        self.0(&format!("{OWN}_{identifier}"), bytes)
            .map_err(|fault| dxil_base::error!("{fault}"))
            .within(|| format!("{what} {name}"))
    }

    fn metadata(&mut self, program: &Program, with_subobjects: bool) -> Result<()> {
        let module = program.module();
        let own = program.root_signature()?;
        if !own.is_empty() {
            self.0(OWN, own).within(|| "!dx.rootSignature")?;
        }
        for subobject in program.subobjects()?.iter().filter(|_| with_subobjects) {
            if let SubobjectState::GlobalRootSignature { data, .. }
            | SubobjectState::LocalRootSignature { data, .. } = &subobject.state
            {
                self.named("subobject", &module[subobject.name], data)?;
            }
        }
        Ok(())
    }
}
