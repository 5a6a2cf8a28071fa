//! The vertices or pixels that the file lists, and where their outputs go.

use std::collections::BTreeMap;

use dxil_base::{Result, bail, limits};
use dxil_container::ShaderKind;
use dxil_shader::Shader;
use dxil_shader::reflect::{Reflection, SignatureElement};

use super::keys::{Attribute, Name};
use super::read::Names;
use super::{Buffer, Pipeline};
use crate::resource::{Emitted, Encoding, Invocation, Launch, Semantic};

impl Attribute {
    pub(super) fn semantic(&self) -> Result<Semantic> {
        let parsed = self.semantic.text.parse();
        parsed.map_err(|fault| self.semantic.fault("Semantic", fault))
    }
}

/// The semantic of each row.
pub(super) fn rows(element: &SignatureElement) -> impl Iterator<Item = Semantic> {
    let indices = element.indices.iter();
    indices.map(|&index| Semantic::new(&element.semantic, index))
}

impl Pipeline {
    /// The groups to dispatch, or the vertices or pixels to run.
    pub fn launch(&self) -> Result<Launch> {
        if self.stage == ShaderKind::COMPUTE {
            if let Some((key, name)) = self.listed().next() {
                return Err(name.fault(key, "only a vertex or pixel shader has this"));
            }
            return Ok(Launch::Groups(self.groups.unwrap_or([1; 3])));
        }
        let names = Names::of(self);
        let count = self.count_invocations(&names)?;
        let mut invocations = vec![Invocation::default(); count];
        for input in &self.inputs {
            let buffer = &self.buffers[names.buffer("Buffer", &input.buffer)?];
            let semantic = input.semantic()?;
            for (invocation, numbers) in invocations.iter_mut().zip(buffer.items().cycle()) {
                invocation.inputs.insert(semantic.clone(), numbers);
            }
        }
        if let Some(name) = &self.helpers {
            let flags = self.buffers[names.buffer("Helpers", name)?].items().cycle();
            for (invocation, [flag, ..]) in invocations.iter_mut().zip(flags) {
                invocation.is_helper = flag != 0.0;
            }
        }
        Ok(Launch::Invocations(invocations))
    }

    /// Each buffer that has an element for each invocation, and the key that names it.
    fn listed(&self) -> impl Iterator<Item = (&'static str, &Name)> {
        let inputs = self.inputs.iter().map(|it| ("Inputs", &it.buffer));
        let outputs = self.outputs.iter().map(|it| ("Outputs", &it.buffer));
        inputs
            .chain(self.helpers.iter().map(|name| ("Helpers", name)))
            .chain(outputs)
            .chain(self.discarded.iter().map(|name| ("Discarded", name)))
    }

    fn count_invocations(&self, names: &Names) -> Result<usize> {
        let mut lengths = Vec::new();
        for (key, name) in self.listed() {
            let buffer = &self.buffers[names.buffer(key, name)?];
            if buffer.channels > 4 || buffer.stride != 0 || buffer.array_size > 1 {
                let what = format!("{name} takes up to 4 Channels, and no Stride or ArraySize");
                return Err(name.fault(key, what));
            }
            lengths.push((key, name, buffer.bytes.len() / buffer.item_size()));
        }
        let longest = lengths.iter().map(|(_, _, length)| *length).max();
        let Some(count) = self.vertex_count.map(|it| it as usize).or(longest) else {
            bail!("there are no Inputs, Outputs or VertexCount to say how often the shader runs");
        };
        limits::PIPELINE_ATTRIBUTES.check(count.saturating_mul(lengths.len().max(1)))?;
        for (key, name, length) in lengths {
            let is_shared = length == 1 && ["Inputs", "Helpers"].contains(&key);
            if length != count && !is_shared {
                let what = format!("{name} has {length} elements, for {count} invocations");
                return Err(name.fault(key, what));
            }
        }
        Ok(count)
    }

    /// Puts what the vertices or pixels gave in the buffers of `Outputs` and `Discarded`.
    pub fn store(&mut self, emitted: &[Emitted]) -> Result<()> {
        let names = Names::of(self);
        for output in &self.outputs {
            let buffer = &mut self.buffers[names.buffer("Buffer", &output.buffer)?];
            buffer.store(output_values(&output.semantic()?, emitted));
        }
        if let Some(name) = &self.discarded {
            self.buffers[names.buffer("Discarded", name)?].store(discard_values(emitted));
        }
        Ok(())
    }

    /// A line for each input and output that is not what the shader declares.
    pub fn warnings(&self, shader: &Shader<'_>) -> Result<Vec<String>> {
        if self.inputs.is_empty() && self.outputs.is_empty() {
            return Ok(Vec::new());
        }
        let reflection = Reflection::without_code(shader)?;
        let entry = super::entry_point(&reflection, Some(&self.entry))?;
        let names = Names::of(self);
        let mut warnings = Vec::new();
        let sides = [
            ("Inputs", &self.inputs, &entry.inputs),
            ("Outputs", &self.outputs, &entry.outputs),
        ];
        for (key, attributes, elements) in sides {
            let declared = elements
                .iter()
                .flat_map(|it| rows(it).map(move |row| (row, it)));
            let declared: BTreeMap<_, _> = declared.collect();
            for attribute in attributes {
                let (semantic, name) = (attribute.semantic()?, &attribute.buffer);
                let is_whole = self.buffers[names.buffer("Buffer", name)?].holds_integers();
                let what = match declared.get(&semantic) {
                    // Some system values, such as a pixel's coverage, are in no signature.
                    None if key == "Inputs" && semantic.is_system_value() => continue,
                    None => format!("the shader has no {semantic}"),
                    Some(it) if key == "Outputs" && is_whole && it.component_type.contains('F') => {
                        format!("{semantic} is a float, and {name} keeps only its whole part")
                    }
                    Some(_) => continue,
                };
                warnings.push(attribute.semantic.fault(key, what).to_string());
            }
        }
        Ok(warnings)
    }
}

/// What reaches an output from each invocation. Nothing does from a discarded pixel.
pub(super) fn output_values(
    semantic: &Semantic,
    emitted: &[Emitted],
) -> impl Iterator<Item = [Option<f64>; 4]> + Clone {
    emitted.iter().map(|one| {
        let written = one.outputs.get(semantic).filter(|_| !one.is_discarded);
        written.copied().unwrap_or_default()
    })
}

pub(super) fn discard_values(emitted: &[Emitted]) -> impl Iterator<Item = [Option<f64>; 4]> {
    let flags = emitted.iter().map(|one| u8::from(one.is_discarded));
    flags.map(|flag| [Some(flag.into()); 4])
}

impl Buffer {
    fn holds_integers(&self) -> bool {
        self.format().is_integer() || self.element.encoding() == Encoding::Typeless
    }

    /// Each element's channels, filled up as a vertex fetch does.
    fn items(&self) -> impl Iterator<Item = [f64; 4]> + Clone {
        let items = self.bytes.chunks_exact(self.item_size());
        items.map(|item| self.format().numbers(item))
    }

    /// Writes one element for each invocation. A channel with no value stays as it was.
    pub(super) fn store(&mut self, values: impl Iterator<Item = [Option<f64>; 4]>) {
        let (format, size, wraps) = (self.format(), self.element.size(), self.holds_integers());
        for (item, numbers) in self.bytes.chunks_exact_mut(format.size()).zip(values) {
            for (channel, (place, number)) in item.chunks_exact_mut(size).zip(numbers).enumerate() {
                let bits = match number {
                    None => continue,
                    // A signature does not say whether its integers are signed.
                    Some(number) if wraps => number as i64 as u64,
                    Some(number) => format.encode(channel, number),
                };
                place.copy_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
    }
}
