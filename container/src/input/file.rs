//! A file's shaders, taken out of the PDB or source text around them.

use std::borrow::Cow;

use dxil_base::{Error, Result, bail, error};

use super::{Form, Input, Lookalike, Refusal, Wrapper, recognize, source};
use crate::{Container, DebugName, FourCc, Part, ShaderHash, pdb};

/// Names of shaders that a message lists.
const NAMES_SHOWN: usize = 4;

/// A file that holds a shader, taken out of its PDB or source text if it was in one.
#[derive(Clone, Debug)]
pub struct ShaderFile<'a> {
    bytes: Cow<'a, [u8]>,
    form: Form,
    wrapper: Option<Wrapper>,
    /// Where `bytes` stand in the file, if they do so in one piece.
    offset: Option<usize>,
    /// The container of the PDB that was attached, or nothing.
    pdb: Vec<u8>,
}

/// One of the shaders in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// In source text, the name of its array, or else its line. No two in a file are alike, and
    /// they hold only ASCII letters, digits and `_@.`.
    pub name: Option<String>,
    /// The shader, or the damage to the text or PDB around it.
    pub file: Result<ShaderFile<'a>>,
}

impl Found<'_> {
    /// As [`ShaderFile::is_legacy`]. One that cannot be read is not.
    pub fn is_legacy(&self) -> bool {
        self.file.as_ref().is_ok_and(ShaderFile::is_legacy)
    }
}

impl<'a> ShaderFile<'a> {
    /// Says what form a file with one DXIL shader has. Damage to the shader itself shows later, in
    /// [`input`](Self::input).
    pub fn recognize(file: &'a [u8]) -> Result<Self, Refusal> {
        let mut found = Self::all_in(file)?;
        found.retain(|it| !it.is_legacy());
        if let Some(fault) = found.iter().find_map(|it| it.file.as_ref().err()) {
            return Err(Refusal::Damaged(fault.clone()));
        }
        if found.len() > 1 {
            let names = found.iter().filter_map(|it| it.name.as_deref());
            let names = names.take(NAMES_SHOWN).collect::<Vec<_>>().join(", ");
            let more = if found.len() > NAMES_SHOWN {
                ", ..."
            } else {
                ""
            };
            let fault = error!("the text holds more than one shader: {names}{more}");
            return Err(Refusal::Damaged(fault));
        }
        let only = found.pop().ok_or(Lookalike::LegacyBytecode)?;
        only.file.map_err(Refusal::Damaged)
    }

    /// Every shader in a file, of which only source text has more than one. Containers of Shader
    /// Model 4 and 5 are among them. For executables and packs, see [`scan`](super::scan).
    pub fn all_in(file: &'a [u8]) -> Result<Vec<Found<'a>>, Lookalike> {
        let new = |bytes, form, wrapper, offset| Self {
            bytes,
            form,
            wrapper,
            offset,
            pdb: Vec::new(),
        };
        let only = match recognize::form_of_any_model(file) {
            Ok(form) => Ok(new(file.into(), form, None, Some(0))),
            Err(Lookalike::OtherPdb) => match pdb::container(file) {
                Ok(held) => {
                    let form = recognize::form_of_any_model(&held.bytes);
                    let form = form.map_err(|_| Lookalike::OtherPdb)?;
                    Ok(new(held.bytes, form, Some(Wrapper::Pdb), held.offset))
                }
                Err(_) if pdb::lacks_container(file) => return Err(Lookalike::OtherPdb),
                Err(fault) => Err(fault),
            },
            Err(Lookalike::Text) => match source::arrays(file) {
                Ok(arrays) => {
                    let in_text = |(bytes, form): (Vec<u8>, _)| {
                        new(bytes.into(), form, Some(Wrapper::CHeader), None)
                    };
                    let found = arrays.into_iter().map(|array| Found {
                        name: Some(array.name),
                        file: array.shader.map(in_text),
                    });
                    return Ok(found.collect());
                }
                Err(Refusal::Damaged(fault)) => Err(fault),
                Err(Refusal::NotAShader(lookalike)) => return Err(lookalike),
            },
            Err(lookalike) => return Err(lookalike),
        };
        Ok(vec![Found {
            name: None,
            file: only,
        }])
    }

    /// The same, free of the file's bytes.
    pub fn into_owned(self) -> ShaderFile<'static> {
        ShaderFile {
            bytes: self.bytes.into_owned().into(),
            ..self
        }
    }

    /// How the shader is framed.
    pub fn form(&self) -> Form {
        self.form
    }

    /// What the shader was taken out of.
    pub fn wrapper(&self) -> Option<Wrapper> {
        self.wrapper
    }

    /// Whether it holds Shader Model 4 or 5 bytecode, so that only its parts and its root signature
    /// can be read. [`recognize`](Self::recognize) gives no such file.
    pub fn is_legacy(&self) -> bool {
        self.form == Form::Container && recognize::is_legacy(&self.bytes)
    }

    /// Whether it is what a build leaves beside a shader, and nothing loads: a PDB, a PDB's
    /// container, or reflection without a container.
    pub fn is_companion(&self) -> bool {
        let has = |tag: FourCc| Container::tags(&self.bytes).any(|found| *found == tag.0);
        let is_from_pdb = || {
            [FourCc::ILDB, FourCc::SRCI, FourCc::PDBI]
                .into_iter()
                .any(has)
                && ![FourCc::DXIL, FourCc::SFI0, FourCc::PSV0]
                    .into_iter()
                    .any(has)
        };
        self.wrapper == Some(Wrapper::Pdb)
            || self.form == Form::Parts
            || self.form == Form::Container && is_from_pdb()
    }

    /// The shader without its wrapper. Offsets count from the start of these bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Finds the parts, or the bitcode.
    pub fn input(&self) -> Result<Input<'_>> {
        let (input, fault) = self.input_lenient();
        fault.map_or(Ok(input), Err)
    }

    /// Finds every part that is whole, and the first fault if there is one.
    pub fn input_lenient(&self) -> (Input<'_>, Option<Error>) {
        let (mut input, fault) = Input::read(&self.bytes, self.form, self.wrapper);
        if !self.pdb.is_empty() {
            input.pdb_parts = Container::parse_lenient(&self.pdb).0.parts;
            input.pdb_parts.retain(|part| LENT.contains(&part.tag));
        }
        (input, fault)
    }

    /// Makes an error's offset count from the start of the file, or, where the shader does not
    /// stand in the file byte for byte, makes the error say what it counts from.
    pub fn locate(&self, fault: Error) -> Error {
        match (self.offset, self.wrapper) {
            (None, Some(wrapper)) if fault.offset().is_some() => {
                fault.within(format_args!("in the shader that the {wrapper} holds"))
            }
            (offset, _) => fault.shifted(offset.unwrap_or(0)),
        }
    }
}

/// The parts that a PDB lends to its shader.
const LENT: [FourCc; 5] = [
    FourCc::ILDB,
    FourCc::STAT,
    FourCc::SRCI,
    FourCc::PDBI,
    FourCc::VERS,
];

/// Pairing a shader with its PDB.
impl ShaderFile<'_> {
    /// The hash that a shader and its PDB share: that of the HASH part, or else of the program.
    pub fn hash(&self) -> Option<[u8; 16]> {
        let (input, _) = self.input_lenient();
        let hash = match input.part(FourCc::HASH) {
            Some(part) => ShaderHash::parse(part.data).ok()?,
            None => ShaderHash::of_bitcode(input.part(FourCc::DXIL)?.program().ok()?.bitcode),
        };
        Some(hash.digest)
    }

    /// The name under which the compiler saved the PDB, without its folders.
    pub fn pdb_name(&self) -> Option<&[u8]> {
        let Part { data, .. } = *self.input_lenient().0.part(FourCc::ILDN)?;
        let path = DebugName::parse(data).ok()?.name;
        path.rsplit(|byte| b"/\\".contains(byte)).next()
    }

    /// Lets names, layouts and source lines come from the shader's PDB: see
    /// [`Input::part_with_pdb`]. A PDB with another hash is refused.
    pub fn attach_pdb(&mut self, pdb: &ShaderFile) -> Result<()> {
        let hex = u128::from_be_bytes;
        match (self.hash(), pdb.hash()) {
            (None, _) => bail!("the shader has no hash to match"),
            (Some(own), Some(other)) if pdb.form == Form::Container => {
                if own != other {
                    let (own, other) = (hex(own), hex(other));
                    bail!("its hash {other:032x} does not match the shader's, {own:032x}");
                }
            }
            _ => bail!("it has no hash to match"),
        }
        pdb.input().map_err(|fault| pdb.locate(fault))?;
        self.pdb = pdb.bytes.to_vec();
        Ok(())
    }
}
