//! A module together with its typed metadata.

use crate::analyses::Facts;
use crate::metadata::{Cache, EntryPoint, ShaderFlags, ViewIdState};
use dxil_base::{Error, Result, error};
use dxil_bitcode::ir::Module;
use dxil_container::{FourCc, ShaderKind, Version};
use std::sync::OnceLock;

/// A module, and its `dx.*` metadata.
///
/// Each record is decoded once, when it is first asked for, so a malformed record fails only the
/// questions that need it. A record that is absent is empty.
#[derive(Debug)]
pub struct Program {
    module: Module,
    part: Option<FourCc>,
    pub(crate) cache: Cache,
    pub(crate) facts: Facts,
}

impl Program {
    /// Wraps a module. It decodes nothing yet.
    pub fn new(module: Module) -> Self {
        Self::in_part(module, None)
    }

    pub(crate) fn in_part(module: Module, part: Option<FourCc>) -> Self {
        Self {
            module,
            part,
            cache: Cache::default(),
            facts: Facts::default(),
        }
    }

    /// The module.
    #[inline]
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Gives the module back.
    pub fn into_module(self) -> Module {
        self.module
    }

    pub(crate) fn recycle(&mut self) {
        self.module.recycle();
    }

    /// The container part that the module came from.
    pub fn part(&self) -> Option<FourCc> {
        self.part
    }

    /// Names the module's part in an error.
    pub fn locate(&self, error: Error) -> Error {
        match self.part {
            Some(tag) => error.in_part(tag),
            None => error,
        }
    }

    #[inline]
    pub(crate) fn cached<'a, T>(
        &self,
        cell: &'a OnceLock<Result<T>>,
        decode: impl FnOnce(&Module) -> Result<T>,
    ) -> Result<&'a T> {
        let decode = || decode(&self.module).map_err(|error| self.locate(error));
        cell.get_or_init(decode).as_ref().map_err(Error::clone)
    }

    /// Whether the module has yet to be lowered to DXIL, as `dxc -fcgl` writes it.
    pub fn is_high_level(&self) -> bool {
        self.module.named("dx.fnprops").is_some()
    }

    /// Whether the names of resources, and the layouts of their types, have been stripped. A
    /// library keeps the names that linking needs, so there only the layouts tell.
    pub fn is_stripped(&self) -> Result<bool> {
        let resources = self.resources()?;
        if resources.is_empty() {
            return Ok(false);
        }
        let lacks_layouts =
            !resources.cbuffers.is_empty() && self.type_annotations()?.structs().is_empty();
        Ok(lacks_layouts || resources.iter().all(|resource| resource.name.is_empty()))
    }

    /// The stage and the shader model.
    pub fn shader_model(&self) -> Result<(ShaderKind, Version)> {
        let missing = || self.locate(error!("the module has no !dx.shaderModel"));
        let profile = self.profile()?.as_ref().ok_or_else(missing)?;
        Ok((profile.kind(&self.module), profile.version))
    }

    /// The validator that the module was compiled for: 1.0 if it names none, and 0.0, which
    /// counts as the newest, if it is not meant for validation.
    pub fn validator_version(&self) -> Result<Version> {
        Ok(self
            .stated_validator_version()?
            .unwrap_or(Version::new(1, 0)))
    }

    /// The only entry point, or the one that stands for a whole library.
    pub fn main_entry_point(&self) -> Result<&EntryPoint> {
        let missing = || self.locate(error!("the module has no !dx.entryPoints"));
        self.entry_points()?.first().ok_or_else(missing)
    }

    /// Each shader with its stage: the only entry point, or all of a library's but the first.
    pub fn shaders(&self) -> Result<impl Iterator<Item = (ShaderKind, &EntryPoint)> + Clone> {
        let kind = self.shader_model()?.0;
        let entries = self
            .entry_points()?
            .iter()
            .skip(usize::from(kind == ShaderKind::LIBRARY));
        Ok(entries.map(move |entry| (entry.properties.kind.unwrap_or(kind), entry)))
    }

    /// The flags that the module states.
    pub fn flags(&self) -> Result<ShaderFlags> {
        Ok(self.main_entry_point()?.properties.flags)
    }

    /// Which outputs depend on the view ID and on which inputs, if the module says.
    pub fn view_id_state(&self) -> Result<Option<ViewIdState<'_>>> {
        let words = self.view_id_words()?;
        if words.iter().all(|&word| word == 0) {
            return Ok(None);
        }
        let uses_view_id = self.flags()?.contains(ShaderFlags::VIEW_ID);
        let state = ViewIdState::parse(words, self.shader_model()?.0, uses_view_id);
        state
            .map(Some)
            .map_err(|error| self.locate(error.within("!dx.viewIdState")))
    }
}
