//! From a module to a whole container.

use dxil_base::{Context, Result, bail};
use dxil_bitcode::{Layout, ir::Module};
use dxil_container::root_signature::{RootParameter, RootSignature};
use dxil_container::{Container, FourCc, ShaderHash, ShaderKind, rdat::RuntimeData};

use super::carried::{self, Target};
use super::parts::{self, Header, Payload};
use super::{reflection, strip};
use crate::derive::{self, Needs};
use crate::metadata::Records;
use crate::{ModulePart, Program, Shader};

/// The order in which DXC writes parts. PRIV is last, since it alone may have any size.
const ORDER: [FourCc; 15] = [
    FourCc::RDEF,
    FourCc::SFI0,
    FourCc::ISG1,
    FourCc::OSG1,
    FourCc::PSG1,
    FourCc::VERS,
    FourCc::RDAT,
    FourCc::PSV0,
    FourCc::RTS0,
    FourCc::ILDB,
    FourCc::STAT,
    FourCc::ILDN,
    FourCc::HASH,
    FourCc::DXIL,
    FourCc::PRIV,
];

/// Makes the container that DXC would make for a module: every derived part, the hash and the digest.
///
/// A module with debug information goes into ILDB, and DXIL gets it without that and without its
/// reflection. Any other goes into DXIL as it is. A root signature or subobjects in the metadata
/// move to their parts.
///
/// The digest claims that the shader is valid, and nothing here checks that. The `dxil-analysis`
/// crate validates, and its `assemble` does both.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Assembler<'a> {
    original: Option<&'a Shader<'a>>,
    layout: Option<&'a Layout>,
    updates_flags: bool,
    root_parameters: Vec<RootParameter>,
}

/// The result of an [`Assembler`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembled {
    /// The signed container.
    pub bytes: Vec<u8>,
    /// What the original has and the result has lost, or has out of date.
    pub warnings: Vec<String>,
}

impl<'a> Assembler<'a> {
    /// An assembler that has only the module to go by.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes from an earlier build what the module does not say: names and layouts, the root
    /// signature, subobjects, the debug name and private data.
    pub fn like(mut self, original: &'a Shader<'a>) -> Self {
        self.original = Some(original);
        self
    }

    /// Encodes the module as the file that it was read from, so that an untouched one keeps its
    /// bytes and its hash.
    pub fn encoding(mut self, layout: &'a Layout) -> Self {
        self.layout = Some(layout);
        self
    }

    /// Makes the shader flags in the metadata those that the code and the resources now need.
    pub fn update_flags(mut self) -> Self {
        self.updates_flags = true;
        self
    }

    /// Appends a parameter to the embedded root signature, if there is one, to cover a new resource.
    pub fn add_root_parameter(mut self, parameter: RootParameter) -> Self {
        self.root_parameters.push(parameter);
        self
    }

    /// Makes the container. It fails for a module that does not say what shader it is.
    pub fn assemble(&self, module: Module) -> Result<Assembled> {
        // Everything below indexes by the module's ids.
        module.check_invariants()?;
        let mut program = Program::new(module);
        if program.is_high_level() {
            bail!(Unsupported: "this is a high-level module (dxc -fcgl), which only DXC can lower to DXIL");
        }
        let header = Header::of(&program)?;
        let target = Target {
            stage: header.stage,
            validator: program.validator_version()?,
            has_debug_module: strip::has_debug_information(program.module()),
        };
        let input = self.original.map(Shader::input);
        let mut warnings = Vec::new();
        let mut parts =
            input.map_or_else(Vec::new, |it| carried::parts(it, &target, &mut warnings));

        if self.updates_flags {
            program = with_needed_flags(program)?;
        }
        let subobjects = self.subobjects(&program, &mut warnings)?;
        self.set_root_signature(&program, &mut parts)?;
        program = without_state(program)?;

        let plain = Layout::default();
        let mut layout = self.layout.unwrap_or(&plain);
        if target.has_debug_module {
            parts.push((FourCc::ILDB, header.before(program.module(), layout)?));
            let mut module = program.into_module();
            strip::debug_information(&mut module)?;
            (program, layout) = (Program::new(module), &plain);
        }
        if self.wants_reflection(&target, &parts) {
            let module = self.reflection(&program, &mut warnings)?;
            parts.push((FourCc::STAT, header.before(&module, &plain)?));
        }
        if target.has_debug_module {
            program = Program::new(strip::reflection(program)?);
        }

        let bitcode = program.module().write(layout)?;
        let hash = ShaderHash::of_bitcode(&bitcode);
        parts.extend(parts::derived(&program, subobjects.as_ref())?);
        parts.extend(carried::debug_name(input, &target, &hash)?.map(|name| (FourCc::ILDN, name)));
        if target.validator.at_least(1, 5) {
            parts.push((FourCc::HASH, hash.to_bytes()?));
        }
        parts.push((FourCc::DXIL, header.before_bitcode(&bitcode)?));
        Ok(Assembled {
            bytes: container(parts)?,
            warnings,
        })
    }

    /// Runtime data with a library's subobjects: those of its metadata, or else the original's.
    fn subobjects(
        &self,
        program: &Program,
        warnings: &mut Vec<String>,
    ) -> Result<Option<RuntimeData<'a>>> {
        let is_library = program.shader_model()?.0 == ShaderKind::LIBRARY;
        if is_library && !program.subobjects()?.is_empty() {
            return derive::runtime_data(program, &Needs::of(program)?, None).map(Some);
        }
        let Some(original) = self.original else {
            return Ok(None);
        };
        let data = original.input().decode(FourCc::RDAT, RuntimeData::parse);
        let data = data
            .within(|| "the original")?
            .filter(|data| !data.subobjects.rows.is_empty());
        if data.is_some() && !(is_library && program.validator_version()?.at_least(1, 4)) {
            warnings.push("the original's subobjects are left out: only a library for validator 1.4 or later can have them".into());
        }
        Ok(data)
    }

    /// The module's own root signature replaces the original's.
    fn set_root_signature(&self, program: &Program, parts: &mut Vec<Payload>) -> Result<()> {
        if let own @ [_, ..] = &program.root_signature()?[..] {
            parts.retain(|(tag, _)| *tag != FourCc::RTS0);
            parts.push((FourCc::RTS0, own.to_vec()));
        }
        if let Some((_, payload)) = parts.iter_mut().find(|(tag, _)| *tag == FourCc::RTS0)
            && !self.root_parameters.is_empty()
        {
            let mut signature = RootSignature::parse(payload).within(|| "the root signature")?;
            signature
                .parameters
                .extend_from_slice(&self.root_parameters);
            *payload = signature.to_bytes()?;
        }
        Ok(())
    }

    /// A shader that shipped without reflection stays so.
    fn wants_reflection(&self, target: &Target, parts: &[Payload]) -> bool {
        let was_stripped = self.original.is_some_and(|original| {
            original.has(ModulePart::Program) && !original.has(ModulePart::Reflection)
        });
        let has_statistics = parts.iter().any(|(tag, _)| *tag == FourCc::STAT);
        !has_statistics && (target.has_debug_module || !was_stripped)
    }

    fn reflection(&self, program: &Program, warnings: &mut Vec<String>) -> Result<Module> {
        let describes = |original: &&Shader| {
            [
                ModulePart::Reflection,
                ModulePart::Debug,
                ModulePart::Program,
            ]
            .into_iter()
            .any(|part| original.has(part))
        };
        let described = self
            .original
            .filter(describes)
            .map(Shader::described)
            .transpose();
        reflection::module(program, described.within(|| "the original")?, warnings)
    }
}

fn with_needed_flags(program: Program) -> Result<Program> {
    let needs = Needs::of(&program)?;
    let flags = program.flags()?.without(needs.wrong_flags()) | needs.flags;
    let mut module = program.into_module();
    let mut records = Records::decode(&module)?;
    if let Some(entry) = records.entry_points.first_mut() {
        entry.properties.flags = flags;
    }
    records.encode(&mut module)?;
    Ok(Program::new(module))
}

/// The program without the root signature and the subobjects, which the container now holds.
fn without_state(program: Program) -> Result<Program> {
    let has_subobjects =
        program.shader_model()?.0 == ShaderKind::LIBRARY && !program.subobjects()?.is_empty();
    if !has_subobjects && program.root_signature()?.is_empty() {
        return Ok(program);
    }
    let mut module = program.into_module();
    module.remove_named("dx.rootSignature");
    if has_subobjects {
        module.remove_named("dx.subobjects");
    }
    module.compact()?;
    Ok(Program::new(module))
}

fn container(mut parts: Vec<Payload>) -> Result<Vec<u8>> {
    parts.sort_by_key(|(tag, _)| ORDER.iter().position(|known| known == tag));
    let mut container = Container::default();
    for (tag, payload) in &parts {
        container.set_part(*tag, payload);
    }
    container.to_bytes_signed()
}
