//! `dx.viewIdState`: which outputs depend on the view ID, and on which inputs.
//!
//! Inputs and outputs are numbered as scalars: four times the register, plus the component.

use dxil_base::{Result, error};
use dxil_container::ShaderKind;

/// The dependencies of a shader's outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewIdState<'a> {
    /// From the inputs to the outputs of each stream. Only a geometry shader has more than one.
    pub streams: [Dependencies<'a>; 4],
    /// From a hull shader's inputs to its patch constants, from a mesh shader's to its primitive
    /// outputs, or from a domain shader's patch constants to its outputs.
    pub patch_constants: Dependencies<'a>,
}

/// How one set of outputs depends on one set of inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependencies<'a> {
    /// The number of input scalars.
    pub inputs: u32,
    /// The number of output scalars.
    pub outputs: u32,
    /// A bit for each output that depends on the view ID; empty if the shader does not read it.
    pub view_id_mask: &'a [u32],
    /// For each input, a bit for each output that depends on it, in whole words.
    pub table: &'a [u32],
}

impl Dependencies<'_> {
    /// The outputs that depend on the view ID.
    pub fn on_view_id(&self) -> impl Iterator<Item = u32> {
        let outputs = if self.view_id_mask.is_empty() {
            0
        } else {
            self.outputs
        };
        (0..outputs).filter(|&output| has_bit(self.view_id_mask, output))
    }

    /// The inputs that an output depends on.
    pub fn inputs_of(&self, output: u32) -> impl Iterator<Item = u32> {
        let rows = self.table.chunks(self.outputs.div_ceil(32).max(1) as usize);
        (0..)
            .zip(rows)
            .filter(move |(_, row)| has_bit(row, output))
            .map(|(input, _)| input)
    }
}

fn has_bit(words: &[u32], bit: u32) -> bool {
    words
        .get(bit as usize / 32)
        .is_some_and(|word| word >> (bit % 32) & 1 != 0)
}

struct Words<'a>(&'a [u32]);

impl<'a> Words<'a> {
    fn take(&mut self, count: u64, what: &str) -> Result<&'a [u32]> {
        let left = self.0.len();
        let words = usize::try_from(count)
            .ok()
            .and_then(|count| self.0.split_off(..count));
        words.ok_or_else(|| error!("{what}: expected {count} words, found {left}"))
    }

    fn count(&mut self, what: &str) -> Result<u32> {
        Ok(self.take(1, what)?[0])
    }

    fn dependencies(
        &mut self,
        inputs: u32,
        outputs: u32,
        view_id: bool,
    ) -> Result<Dependencies<'a>> {
        let row = u64::from(outputs.div_ceil(32));
        let view_id_mask = self.take(if view_id { row } else { 0 }, "view ID mask")?;
        let table = self.take(row * u64::from(inputs), "dependency table")?;
        Ok(Dependencies {
            inputs,
            outputs,
            view_id_mask,
            table,
        })
    }
}

impl<'a> ViewIdState<'a> {
    /// Splits the words of `dx.viewIdState`, whose layout follows the stage and its view ID flag.
    pub fn parse(words: &'a [u32], kind: ShaderKind, uses_view_id: bool) -> Result<Self> {
        let mut words = Words(words);
        let mut state = Self::default();
        let inputs = words.count("input count")?;
        let streams = if kind == ShaderKind::GEOMETRY { 4 } else { 1 };
        for stream in &mut state.streams[..streams] {
            let outputs = words.count("output count")?;
            *stream = words.dependencies(inputs, outputs, uses_view_id)?;
        }
        if matches!(
            kind,
            ShaderKind::HULL | ShaderKind::DOMAIN | ShaderKind::MESH
        ) {
            let constants = words.count("patch constant count")?;
            state.patch_constants = match kind {
                ShaderKind::DOMAIN => {
                    words.dependencies(constants, state.streams[0].outputs, false)?
                }
                _ => words.dependencies(inputs, constants, uses_view_id)?,
            };
        }
        Ok(state)
    }
}
