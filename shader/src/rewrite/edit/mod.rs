//! Changing a compiled shader without compiling it again: its parts, its bindings and its digest.
//!
//! ```
//! use dxil_shader::{Shader, edit::{Edit, Strip}};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let shader = std::fs::read("decal.dxil")?;
//! let edited = Edit::new()
//!     .rebind("decalMap=t7,space2".parse()?)
//!     .strip(Strip::Reflection)
//!     .apply(&shader)?;
//! assert!(edited.warnings.is_empty());
//!
//! let again = Shader::parse(&edited.bytes)?;
//! let binding = again.declarations()?.resources()?.srvs[0].binding;
//! assert_eq!((binding.lower_bound, binding.space), (7, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coverage;
mod handles;
mod names;
mod plan;
mod rebind;
mod request;
mod warnings;

use dxil_base::{Result, bail, error};
use dxil_container::{
    Container, FourCc, Part,
    input::{Form, Input, ShaderFile},
};

use self::plan::Plan;
pub use self::request::Rebind;
pub use crate::Register;
use crate::{Shader, reassemble};

/// What a shipped shader can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// The debug module and embedded sources. The debug name stays, to find the PDB by.
    Debug,
    /// The module that holds names and layouts.
    Reflection,
    /// The embedded root signature.
    RootSignature,
    /// Private data.
    Private,
    /// Every name that the user chose, in whatever part, and so debug information and reflection
    /// too. Those that linking needs stay, and a warning lists them.
    Names,
}

impl Strip {
    /// The parts that it removes.
    pub const fn tags(self) -> &'static [FourCc] {
        match self {
            Self::Debug => &[FourCc::ILDB, FourCc::SRCI, FourCc::PDBI],
            Self::Reflection => &[FourCc::STAT, FourCc::RDEF],
            Self::RootSignature => &[FourCc::RTS0],
            Self::Private => &[FourCc::PRIV],
            Self::Names => &[
                FourCc::ILDB,
                FourCc::SRCI,
                FourCc::PDBI,
                FourCc::STAT,
                FourCc::RDEF,
            ],
        }
    }
}

/// Changes to make to a shader. In whatever order they are asked for, resources are moved first,
/// then parts are removed, then parts are set, and the digest comes last.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Edit {
    rebinds: Vec<Rebind>,
    strips: Vec<Strip>,
    removals: Vec<FourCc>,
    new_parts: Vec<(FourCc, Vec<u8>)>,
    root_signature: Option<Vec<u8>>,
    sign: bool,
}

/// The result of an [`Edit`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The new file, in the form of the old one; but a C header gives the shader that it held.
    pub bytes: Vec<u8>,
    /// What the edit left undone or has broken, such as a root signature that no longer fits.
    pub warnings: Vec<String>,
}

impl Edited {
    #[doc(hidden)]
    pub fn new(bytes: Vec<u8>, warnings: Vec<String>) -> Self {
        Self { bytes, warnings }
    }
}

impl Edit {
    /// No change.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves a resource. All moves are made at once, so two resources can swap.
    pub fn rebind(mut self, rebind: Rebind) -> Self {
        self.rebinds.push(rebind);
        self
    }

    /// Removes those of a group of parts that are there.
    pub fn strip(mut self, what: Strip) -> Self {
        self.strips.push(what);
        self
    }

    /// Removes a part, which must be there.
    pub fn remove_part(mut self, tag: FourCc) -> Self {
        self.removals.push(tag);
        self
    }

    /// Replaces a part's payload, or adds the part. For a known tag other than PRIV, `payload` may
    /// also be a container, or parts without one, that holds such a part.
    pub fn set_part(mut self, tag: FourCc, payload: impl Into<Vec<u8>>) -> Self {
        self.new_parts.push((tag, payload.into()));
        self
    }

    /// Embeds a root signature, given as a payload or in a container. Unlike
    /// [`set_part`](Self::set_part), this puts a new part where the compiler would have.
    pub fn root_signature(mut self, compiled: impl Into<Vec<u8>>) -> Self {
        self.root_signature = Some(compiled.into());
        self
    }

    /// Gives the container a valid digest. Without this, a digest that was valid is made valid
    /// again and any other is kept.
    ///
    /// A digest claims that the shader is valid, and nothing here checks that:
    /// `dxil_analysis::edit` does.
    pub fn sign(mut self) -> Self {
        self.sign = true;
        self
    }

    /// Whether no change has been asked for.
    pub fn is_empty(&self) -> bool {
        self.rebinds.is_empty() && self.strips.is_empty() && !self.changes_parts() && !self.sign
    }

    /// Whether [`sign`](Self::sign) has been asked for.
    #[doc(hidden)]
    pub fn signs(&self) -> bool {
        self.sign
    }

    /// Whether it only removes parts that no shader needs, so that the result need not be validated.
    #[doc(hidden)]
    pub fn keeps_validity(&self) -> bool {
        use Strip::*;
        let is_needless =
            |strip: &Strip| [Debug, Reflection, RootSignature, Private].contains(strip);
        let mut rest = self.clone();
        rest.strips.retain(|strip| !is_needless(strip));
        rest.is_empty()
    }

    fn strips_names(&self) -> bool {
        self.strips.contains(&Strip::Names)
    }

    /// Whether it needs a form that has parts. Bare bitcode has names too.
    fn changes_parts(&self) -> bool {
        self.strips.iter().any(|strip| *strip != Strip::Names)
            || self.removals.len() + self.new_parts.len() > 0
            || self.root_signature.is_some()
    }

    /// Makes the changes to a file in any form, or none of them.
    pub fn apply(&self, file: &[u8]) -> Result<Edited> {
        let recognized = ShaderFile::recognize(file)?;
        let edited = recognized.input().and_then(|input| self.apply_to(input));
        let mut edited = edited.map_err(|fault| recognized.locate(fault))?;
        edited.bytes = reassemble::wrapped(file, &recognized, edited.bytes)?;
        Ok(edited)
    }

    fn apply_to(&self, input: Input) -> Result<Edited> {
        self.check_fits(input.form())?;
        let shader = Shader::new(input);
        let plan = Plan::new(&shader, &self.rebinds)?;
        let bytes = self.rewrite(shader.input(), &plan)?;
        let warnings = warnings::about(self, &plan, shader.input(), &bytes);
        Ok(Edited { bytes, warnings })
    }

    fn rewrite(&self, input: &Input, plan: &Plan) -> Result<Vec<u8>> {
        if let Some((offset, bitcode)) = input.bitcode() {
            let mut bitcode = rebind::in_bitcode(bitcode, plan).map_err(|it| it.shifted(offset))?;
            if self.strips_names() {
                (_, bitcode) = names::in_bitcode(&bitcode).map_err(|it| it.shifted(offset))?;
            }
            return reassemble::framed_bitcode(input, &bitcode);
        }
        let mut payloads = rebind::in_parts(input, plan)?;
        let mut revealing = Vec::new();
        if self.strips_names() {
            names::in_parts(input, &mut payloads)?;
            revealing = names::revealing_parts(input);
        }
        let mut container = reassemble::with_payloads(input, &payloads);
        self.change_parts(&mut container, &revealing)?;
        if container.parts.is_empty() && input.form() == Form::Parts {
            bail!(Request: "no part would be left");
        }
        let write = match self.sign {
            true => Container::to_bytes_signed,
            false => Container::to_bytes_keeping_state,
        };
        reassemble::framed(input, &container, write)
    }

    fn check_fits(&self, form: Form) -> Result<()> {
        if self.sign && form != Form::Container {
            bail!(Request: "only a container can be signed, and this is {form}");
        }
        if self.changes_parts() && !matches!(form, Form::Container | Form::Parts) {
            bail!(Request: "this is {form}, with no parts to strip, remove or set");
        }
        Ok(())
    }

    fn change_parts<'a>(
        &'a self,
        container: &mut Container<'a>,
        revealing: &[FourCc],
    ) -> Result<()> {
        if let Some(tag) = (self.removals.iter()).find(|&&tag| container.part(tag).is_none()) {
            bail!(Missing: "there is no {tag} part to remove");
        }
        let stripped = self.strips.iter().flat_map(|strip| strip.tags());
        for &tag in stripped.chain(&self.removals).chain(revealing) {
            container.remove_part(tag);
        }
        for (tag, given) in &self.new_parts {
            container.set_part(*tag, payload_in(given, *tag)?);
        }
        if let Some(given) = &self.root_signature {
            set_root_signature(container, payload_in(given, FourCc::RTS0)?);
        }
        Ok(())
    }
}

/// The compiler writes a root signature after PSV0.
fn set_root_signature<'a>(container: &mut Container<'a>, payload: &'a [u8]) {
    let psv = container.parts.iter().position(|it| it.tag == FourCc::PSV0);
    match psv.filter(|_| container.part(FourCc::RTS0).is_none()) {
        Some(psv) => {
            let part = Part::new(FourCc::RTS0, container.parts[psv].offset, payload);
            container.parts.insert(psv + 1, part);
        }
        None => container.set_part(FourCc::RTS0, payload),
    }
}

/// DXC saves a root signature in a container (`-Frs`) and reflection with its tag (`-Fre`), and
/// the payload is what is meant. Private data and unknown parts may be anything, a shader too.
fn payload_in(given: &[u8], tag: FourCc) -> Result<&[u8]> {
    let has_structure = tag != FourCc::PRIV && tag.description().is_some();
    match Input::parse(given) {
        Ok(input) if has_structure && matches!(input.form(), Form::Container | Form::Parts) => {
            let missing =
                || error!(Request: "the file for {tag} has parts of its own, and {tag} is not one");
            Ok(input.part(tag).ok_or_else(missing)?.data)
        }
        _ => Ok(given),
    }
}
