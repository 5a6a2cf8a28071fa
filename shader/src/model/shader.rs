//! The library's front door: a shader's modules, each read when it is first needed.

use crate::Program;
use dxil_base::{Error, Result, error};
use dxil_bitcode::ir::Module;
use dxil_container::{FourCc, input::Input};
use std::sync::{Mutex, OnceLock, PoisonError};

/// One of the modules that a file can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModulePart {
    /// What the driver runs: the DXIL part, or bare bitcode.
    Program,
    /// The same with debug information: the ILDB part.
    Debug,
    /// Names and types, without code: the STAT part.
    Reflection,
}

impl ModulePart {
    /// The tag of the container part.
    pub const fn tag(self) -> FourCc {
        match self {
            Self::Program => FourCc::DXIL,
            Self::Debug => FourCc::ILDB,
            Self::Reflection => FourCc::STAT,
        }
    }
}

/// How much of a module is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Depth {
    /// Types, globals and metadata. Function bodies are skipped, unless they have been read.
    Declarations,
    /// Everything.
    Whole,
    /// Less than `Declarations`: globals may lack their names and attributes.
    Metadata,
}

type Slot = OnceLock<Result<Recycled>>;

#[derive(Debug)]
struct Recycled(Box<Program>);

impl Drop for Recycled {
    fn drop(&mut self) {
        self.0.recycle();
    }
}

/// A compiled shader.
///
/// Nothing is decoded until it is asked for, and then only once. An error names its part, and its
/// offset counts from the start of the input's bytes.
#[derive(Debug)]
pub struct Shader<'a> {
    input: Input<'a>,
    /// By part, then by depth.
    modules: [[Slot; 3]; 3],
    side_faults: Mutex<Vec<Error>>,
}

impl<'a> Shader<'a> {
    /// Reads a container, parts, a program or bitcode. For a PDB or a C header too, open a
    /// [`ShaderFile`](dxil_container::input::ShaderFile) and pass its input to [`Self::new`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Input::parse(bytes).map(Self::new)
    }

    /// The shader in an input.
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            modules: Default::default(),
            side_faults: Mutex::default(),
        }
    }

    /// The parts, or the bitcode.
    pub fn input(&self) -> &Input<'a> {
        &self.input
    }

    /// Why each part that a view has so far gone without does not decode. A damaged part beside the
    /// modules fails only the views of that part; the others go on, and leave its fault here.
    pub fn side_faults(&self) -> Vec<Error> {
        let faults = self.side_faults.lock();
        faults.unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Decodes a part that a view can do without, if it is there and decodes.
    pub(crate) fn side_part<T>(
        &self,
        tag: FourCc,
        parse: impl FnOnce(&'a [u8]) -> Result<T>,
    ) -> Option<T> {
        let decoded = self.input.decode(tag, parse);
        decoded.map_err(|fault| self.note_side_fault(fault)).ok()?
    }

    pub(crate) fn note_side_fault(&self, fault: Error) {
        let faults = self.side_faults.lock();
        let mut faults = faults.unwrap_or_else(PoisonError::into_inner);
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    /// Whether the file, or the PDB attached to it, holds this module. A STAT part may hold other
    /// statistics instead.
    pub fn has(&self, part: ModulePart) -> bool {
        match (part, self.input.part_with_pdb(part.tag())) {
            (ModulePart::Reflection, Some(it)) => dxil_container::Program::is_program(it.data),
            (ModulePart::Program, None) => self.input.bitcode().is_some(),
            (_, found) => found.is_some(),
        }
    }

    /// Whether this module is not the file's own, but lent by the PDB attached to it.
    pub fn is_from_pdb(&self, part: ModulePart) -> bool {
        self.input.part(part.tag()).is_none() && self.input.part_with_pdb(part.tag()).is_some()
    }

    /// One of the modules, if the file holds it.
    pub fn module(&self, part: ModulePart, depth: Depth) -> Result<Option<&Program>> {
        if !self.has(part) {
            return Ok(None);
        }
        let slots = &self.modules[part as usize];
        if let Some(Ok(whole)) = slots[Depth::Whole as usize].get() {
            return Ok(Some(&whole.0));
        }
        let has_declarations = slots[Depth::Declarations as usize].get().is_some();
        let depth = match depth {
            Depth::Metadata if has_declarations => Depth::Declarations,
            depth => depth,
        };
        let program = slots[depth as usize].get_or_init(|| match self.read(part, depth) {
            Err(fault) if self.is_from_pdb(part) => Err(fault.within("in its PDB")),
            read => read.map(|program| Recycled(Box::new(program))),
        });
        program
            .as_ref()
            .map(|it| Some(&*it.0))
            .map_err(Error::clone)
    }

    fn read(&self, part: ModulePart, depth: Depth) -> Result<Program> {
        let (tag, (offset, bitcode)) = match self.input.part_with_pdb(part.tag()) {
            Some(part) => {
                let header = part.program()?;
                (Some(part.tag), (header.bitcode_offset, header.bitcode))
            }
            None => (None, self.input.bitcode().unwrap_or_default()),
        };
        let module = match depth {
            Depth::Declarations => Module::read_declarations(bitcode),
            Depth::Whole => Module::read(bitcode),
            Depth::Metadata => Module::read_metadata(bitcode),
        };
        let module = module.map_err(|error| match tag {
            Some(tag) => error.shifted(offset).in_part(tag),
            None => error.shifted(offset),
        })?;
        Ok(Program::in_part(module, tag))
    }

    /// The first of these modules that the file holds.
    pub fn first_of(&self, parts: &[ModulePart], depth: Depth) -> Result<&Program> {
        for &part in parts {
            if let Some(program) = self.module(part, depth)? {
                return Ok(program);
            }
        }
        let tags: Vec<_> = parts.iter().map(|part| part.tag().to_string()).collect();
        Err(error!(Missing: "there is no {} part", tags.join(" or ")))
    }

    /// The code: the program, or else, as in a PDB, the debug module.
    pub fn program(&self) -> Result<&Program> {
        self.first_of(&[ModulePart::Program, ModulePart::Debug], Depth::Whole)
    }

    /// The declarations and metadata of the program, or else of whichever module there is.
    pub fn declarations(&self) -> Result<&Program> {
        let parts = [
            ModulePart::Program,
            ModulePart::Debug,
            ModulePart::Reflection,
        ];
        self.first_of(&parts, Depth::Declarations)
    }

    /// The module that says the most of names and types: the reflection module, or else the debug
    /// module, or else the program. [`Program::part`] tells which, and [`Program::is_stripped`]
    /// whether even that one has lost them.
    pub fn described(&self) -> Result<&Program> {
        let parts = [
            ModulePart::Reflection,
            ModulePart::Debug,
            ModulePart::Program,
        ];
        self.first_of(&parts, Depth::Declarations)
    }
}
