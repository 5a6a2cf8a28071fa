//! The open blocks and the abbreviations in force, which decoder and encoder must track alike.

use super::abbreviation::{Field, Shape, Tail};
use super::recipe::Recipe;
use super::{TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::codes::{block, block_info};
use dxil_base::{Result, bail, error, limits};
use smallvec::SmallVec;

/// An open block.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) id: u32,
    pub(super) width: u32,
    /// To the decoder, the bit at which the block should end; to the encoder, its first byte.
    pub(super) mark: usize,
    /// Where its abbreviations start among those in force.
    first: usize,
}

/// An abbreviation whose fields stand in [`Scopes::fields`].
#[derive(Clone, Copy)]
struct Definition {
    start: usize,
    end: usize,
    tail: Option<Tail>,
}

/// An index into [`Scopes::definitions`], and the quick way to read its records.
#[derive(Clone, Copy)]
struct Known {
    definition: u32,
    recipe: Option<Recipe>,
}

/// What the entries at the start of a block have defined, with indices that count from there.
pub(super) struct Opening {
    fields: Vec<Field>,
    definitions: Vec<Definition>,
    own: Vec<Known>,
    shared: Vec<(u32, Known)>,
    target: Option<u32>,
}

/// How long each list of [`Scopes`] is.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    fields: usize,
    definitions: usize,
    in_force: usize,
    shared: usize,
}

impl Definition {
    fn moved(self, by: impl Fn(usize) -> usize) -> Self {
        let (start, end) = (by(self.start), by(self.end));
        Self { start, end, ..self }
    }
}

impl Known {
    fn moved(self, by: impl Fn(usize) -> usize) -> Self {
        let definition = by(self.definition as usize) as u32;
        Self { definition, ..self }
    }
}

pub(super) struct Scopes {
    pub(super) current: Scope,
    outer: SmallVec<[Scope; 4]>,
    /// The fields of every abbreviation so far, and then of the one being defined.
    pub(super) fields: Vec<Field>,
    definitions: Vec<Definition>,
    /// The abbreviations of the open blocks, inherited or their own.
    in_force: Vec<Known>,
    /// Those of BLOCKINFO, each with the kind of block that inherits it.
    shared: Vec<(u32, Known)>,
    /// The kind of block that a BLOCKINFO block is defining abbreviations for.
    target: Option<u32>,
}

impl Scopes {
    pub(super) fn new() -> Self {
        Self {
            current: Scope {
                id: u32::MAX,
                width: TOP_LEVEL_WIDTH,
                mark: 0,
                first: 0,
            },
            outer: SmallVec::new(),
            // Room for what LLVM defines.
            fields: Vec::with_capacity(80),
            definitions: Vec::with_capacity(32),
            in_force: Vec::with_capacity(16),
            shared: Vec::with_capacity(16),
            target: None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    pub(super) fn enter(&mut self, id: u32, width: u32, mark: usize) -> Result<()> {
        limits::BLOCK_NESTING.check(self.depth() + 1)?;
        if !(2..=32).contains(&width) {
            bail!("abbreviation ids cannot be {width} bits wide");
        }
        self.outer.push(self.current);
        self.current = Scope {
            id,
            width,
            mark,
            first: self.in_force.len(),
        };
        let inherited = self.shared.iter().filter(|shared| shared.0 == id);
        self.in_force.extend(inherited.map(|shared| shared.1));
        self.target = None;
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<Scope> {
        let outer = self.outer.pop();
        let outer = outer.ok_or_else(|| error!("a block ends, but none is open"))?;
        self.in_force.truncate(self.current.first);
        Ok(std::mem::replace(&mut self.current, outer))
    }

    /// Makes an abbreviation of the fields from `start` on.
    #[inline]
    pub(super) fn define(&mut self, start: usize, tail: Option<Tail>) -> Result<()> {
        let end = self.fields.len();
        let known = Known {
            definition: self.definitions.len() as u32,
            recipe: Recipe::new(&self.fields[start..], tail),
        };
        self.definitions.push(Definition { start, end, tail });
        match (self.current.id, self.target) {
            (block::BLOCKINFO, Some(id)) => self.shared.push((id, known)),
            (block::BLOCKINFO, None) => bail!("an abbreviation comes before any SETBID record"),
            _ => self.in_force.push(known),
        }
        limits::SHARED_ABBREVIATIONS.check(self.shared.len())
    }

    pub(super) fn lengths(&self) -> Lengths {
        Lengths {
            fields: self.fields.len(),
            definitions: self.definitions.len(),
            in_force: self.in_force.len(),
            shared: self.shared.len(),
        }
    }

    /// What has been defined since the lists had these lengths.
    pub(super) fn opening(&self, before: Lengths) -> Opening {
        let definition = |it: &Definition| it.moved(|at| at - before.fields);
        let known = |it: &Known| it.moved(|at| at - before.definitions);
        let (definitions, shared) = (
            &self.definitions[before.definitions..],
            &self.shared[before.shared..],
        );
        Opening {
            fields: self.fields[before.fields..].to_vec(),
            definitions: definitions.iter().map(definition).collect(),
            own: self.in_force[before.in_force..].iter().map(known).collect(),
            shared: shared.iter().map(|(id, it)| (*id, known(it))).collect(),
            target: self.target,
        }
    }

    /// Defines what another block of this kind did.
    pub(super) fn adopt(&mut self, opening: &Opening) {
        let before = self.lengths();
        let definition = |it: &Definition| it.moved(|at| at + before.fields);
        let known = |it: &Known| it.moved(|at| at + before.definitions);
        self.fields.extend_from_slice(&opening.fields);
        (self.definitions).extend(opening.definitions.iter().map(definition));
        self.in_force.extend(opening.own.iter().map(known));
        (self.shared).extend(opening.shared.iter().map(|(id, it)| (*id, known(it))));
        self.target = opening.target;
    }

    /// Follows BLOCKINFO's choice of the block that its abbreviations are for.
    #[inline]
    pub(super) fn observe(&mut self, code: u32, operands: &[u64]) {
        if self.current.id == block::BLOCKINFO && code == block_info::SETBID {
            self.target = operands.first().map(|&id| id as u32);
        }
    }

    /// The abbreviation that was defined last.
    pub(super) fn newest(&self) -> Option<Shape<'_>> {
        self.definitions.last().map(|it| self.shape(it))
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Option<Shape<'_>> {
        Some(self.shape(&self.definitions[self.known(id)?.definition as usize]))
    }

    #[inline]
    pub(super) fn recipe(&self, id: u32) -> Option<&Recipe> {
        self.known(id)?.recipe.as_ref()
    }

    #[inline]
    fn known(&self, id: u32) -> Option<&Known> {
        let index = id.checked_sub(UNABBREVIATED + 1)? as usize;
        self.in_force.get(self.current.first.checked_add(index)?)
    }

    #[inline]
    fn shape(&self, definition: &Definition) -> Shape<'_> {
        Shape {
            fields: &self.fields[definition.start..definition.end],
            tail: definition.tail,
        }
    }
}
