//! A pipeline as YAML, in the layout that `offloader` prints and that its tests match.

use std::fmt::{Debug, Display};

use dxil_base::text::printable;

use super::element::Element;
use super::keys::{Attribute, DenormMode, Expectation, Resource, RootParameter, stage_name};
use super::sampler::SamplerKeys;
use super::values::Real;
use super::{Buffer, Pipeline};
use crate::resource::Extent;

/// A list goes on in a new line once it is past this column.
const WRAP_COLUMN: usize = 70;

impl Pipeline {
    /// The text of a file that gives this pipeline again, bit for bit.
    pub fn to_yaml(&self) -> String {
        self.write(false)
    }

    /// The text that `offloader` prints after a run: every value, with floats cut to six digits.
    pub fn to_offloader_yaml(&self) -> String {
        self.write(true)
    }

    fn write(&self, is_brief: bool) -> String {
        let mut out = Writer {
            text: "---\n".into(),
            indent: 0,
            starts_item: false,
            is_brief,
        };
        out.list("Shaders", &[self], |out, pipeline| {
            out.key("Stage", stage_name(pipeline.stage));
            out.name("Entry", &pipeline.entry);
        });
        if !self.root_parameters.is_empty() {
            out.section("RuntimeSettings", |out| {
                out.section("DirectX", |out| {
                    out.list(
                        "RootParameters",
                        &self.root_parameters,
                        Writer::root_parameter,
                    );
                });
            });
        }
        if self.buffers.is_empty() {
            out.key("Buffers", "[]");
        }
        out.list("Buffers", &self.buffers, Writer::buffer);
        out.list("Samplers", &self.samplers, Writer::sampler);
        out.list("Inputs", &self.inputs, Writer::attribute);
        out.list("Outputs", &self.outputs, Writer::attribute);
        for (key, name) in [("Helpers", &self.helpers), ("Discarded", &self.discarded)] {
            name.iter().for_each(|name| out.name(key, &name.text));
        }
        out.list("Results", &self.results, Writer::expectation);
        if !self.resources.is_empty() {
            out.list("DescriptorSets", &[self], |out, pipeline| {
                out.list("Resources", &pipeline.resources, Writer::resource);
            });
        }
        if self.groups.is_some() || self.vertex_count.is_some() {
            out.section("DispatchParameters", |out| {
                let groups = self.groups.map(|[x, y, z]| format!("[ {x}, {y}, {z} ]"));
                out.optional("DispatchGroupCount", groups);
                out.optional("VertexCount", self.vertex_count);
            });
        }
        for line in &self.advice {
            out.text += &format!("# {}\n", comment(line));
        }
        out.text + "...\n"
    }
}

struct Writer {
    text: String,
    indent: usize,
    /// Whether the next key is the first of an item of a list.
    starts_item: bool,
    is_brief: bool,
}

impl Writer {
    fn start_key(&mut self, key: &str) {
        let dash = if self.starts_item { "- " } else { "" };
        self.text += &format!("{dash:>0$}{key}:", self.indent);
        self.starts_item = false;
    }

    fn start_value(&mut self, key: &str) {
        self.start_key(key);
        self.text += &" ".repeat(16usize.saturating_sub(key.len()).max(1));
    }

    fn key(&mut self, key: &str, value: impl Display) {
        self.start_value(key);
        self.text += &format!("{value}\n");
    }

    fn name(&mut self, key: &str, name: &str) {
        self.key(key, quoted(name));
    }

    fn optional(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.key(key, value);
        }
    }

    /// For the enums whose variants have the file's names.
    fn variant(&mut self, key: &str, value: Option<impl Debug>) {
        self.optional(key, value.map(|value| format!("{value:?}")));
    }

    fn real(&mut self, key: &str, value: Option<Real>) {
        self.variant(key, value.map(|real| real.0));
    }

    fn section(&mut self, key: &str, contents: impl FnOnce(&mut Self)) {
        self.start_key(key);
        self.text.push('\n');
        self.indent += 2;
        contents(self);
        self.indent -= 2;
    }

    fn list<T>(&mut self, key: &str, items: &[T], item: impl Fn(&mut Self, &T)) {
        if items.is_empty() {
            return;
        }
        self.section(key, |out| {
            out.indent += 2;
            for each in items {
                out.starts_item = true;
                item(out, each);
            }
            out.indent -= 2;
        });
    }

    /// A list of scalars, from where the line has got to.
    fn flow(&mut self, values: impl Iterator<Item = impl AsRef<str>>) {
        let mut line_start = self.text.rfind('\n').map_or(0, |end| end + 1);
        let margin = self.text.len() - line_start + 2;
        self.text.push('[');
        for (index, value) in values.enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            if index > 0 && self.text.len() - line_start >= WRAP_COLUMN {
                self.text.push('\n');
                line_start = self.text.len();
                self.text += &" ".repeat(margin.min(WRAP_COLUMN / 2) - 1);
            }
            self.text.push(' ');
            self.text += value.as_ref();
        }
        self.text += " ]";
    }

    fn buffer(&mut self, buffer: &Buffer) {
        let unless = |usual: usize, value: usize| (value != usual).then_some(value);
        let fields = buffer.fields.as_ref().filter(|_| !self.is_brief);
        self.name("Name", &buffer.name);
        if let Some(fields) = fields.filter(|fields| !fields.is_empty()) {
            return self.section("Fields", |out| {
                for field in fields {
                    out.start_value(&quoted(&field.path));
                    match &field.values[..] {
                        [value] if is_plain_number(value) => out.text += value,
                        values => out.flow(values.iter().map(|it| number(it))),
                    }
                    if !field.remark.is_empty() {
                        out.text += &format!("  # {}", comment(&field.remark));
                    }
                    out.text.push('\n');
                }
            });
        }
        self.key("Format", buffer.format_name());
        self.optional("Channels", unless(1, buffer.channels.into()));
        self.optional("Stride", unless(0, buffer.stride as usize));
        self.optional("ArraySize", unless(1, buffer.array_size));
        match buffer.counters.len() {
            0 => {}
            1 => self.optional("Counter", buffer.counters().next()),
            _ => {
                self.start_value("Counters");
                self.flow(buffer.counters().map(|count| count.to_string()));
                self.text.push('\n');
            }
        }
        self.data(buffer);
        // `offloader` prints them for every buffer.
        if let Some(extent) = buffer
            .extent
            .or(self.is_brief.then(|| Extent::new(0, 0, 0)))
        {
            self.section("OutputProps", |out| {
                out.key("Height", extent.height);
                out.key("Width", extent.width);
                out.key("Depth", extent.depth);
                out.optional("MipLevels", unless(1, extent.mips as usize));
                out.optional("Layers", unless(1, extent.layers as usize));
                out.optional("Samples", unless(1, extent.samples as usize));
            });
        }
    }

    fn data(&mut self, buffer: &Buffer) {
        let element = buffer.element;
        let is_zero = !buffer.bytes.is_empty() && buffer.bytes.iter().all(|&byte| byte == 0);
        if is_zero && !self.is_brief {
            return self.key("FillSize", buffer.part_size());
        }
        let spell = match self.is_brief {
            true => Element::spell_briefly,
            false => Element::spell,
        };
        match buffer.array_size {
            1 => self.start_value("Data"),
            _ => self.start_key("Data"),
        }
        for part in buffer.parts() {
            if buffer.array_size > 1 {
                self.text += &format!("\n{:>1$}", "- ", self.indent + 4);
            }
            self.flow(element.each(part).map(|bits| spell(element, bits)));
        }
        self.text.push('\n');
    }

    fn sampler(&mut self, keys: &SamplerKeys) {
        self.name("Name", &keys.name.text);
        self.variant("Kind", Some(keys.kind));
        self.optional("ArraySize", keys.array_size);
        self.variant("MinFilter", keys.min_filter);
        self.variant("MagFilter", keys.mag_filter);
        self.variant("MipFilter", keys.mip_filter);
        self.optional("MaxAnisotropy", keys.max_anisotropy);
        self.variant("Reduction", keys.reduction);
        self.variant("Address", keys.address);
        self.variant("AddressU", keys.address_u);
        self.variant("AddressV", keys.address_v);
        self.variant("AddressW", keys.address_w);
        self.variant(
            "BorderColor",
            keys.border_color.map(|it| it.map(|real| real.0)),
        );
        self.real("MinLOD", keys.min_lod);
        self.real("MaxLOD", keys.max_lod);
        self.real("MipLODBias", keys.mip_lod_bias);
        self.variant("ComparisonOp", keys.comparison_op);
        self.optional("Unnormalized", keys.unnormalized.then_some(true));
    }

    fn attribute(&mut self, attribute: &Attribute) {
        self.name("Semantic", &attribute.semantic.text);
        self.name("Buffer", &attribute.buffer.text);
    }

    fn expectation(&mut self, result: &Expectation) {
        self.name("Result", &result.result.text);
        self.variant("Rule", Some(result.rule));
        self.name("Actual", &result.actual.text);
        self.name("Expected", &result.expected.text);
        self.optional("ULPT", result.ulps);
        self.real("Epsilon", result.epsilon);
        self.real("ZeroTolerance", result.zero_tolerance);
        match result.denorm_mode {
            DenormMode::Any => {}
            DenormMode::Flush => self.key("DenormMode", "FTZ"),
            DenormMode::Preserve => self.key("DenormMode", "Preserve"),
        }
    }

    fn resource(&mut self, resource: &Resource) {
        self.name("Name", &resource.name.text);
        self.key("Kind", resource.kind);
        self.optional("HasCounter", resource.has_counter.then_some(true));
        if let Some(name) = &resource.counter_buffer {
            self.name("CounterBuffer", &name.text);
        }
        if let Some(binding) = resource.direct_x_binding {
            self.section("DirectXBinding", |out| {
                out.key("Register", binding.register);
                out.key("Space", binding.space);
            });
        }
        self.optional("HeapIndex", resource.heap_index);
    }

    fn root_parameter(&mut self, parameter: &RootParameter) {
        self.name("Kind", &parameter.kind.text);
        if let Some(name) = &parameter.name {
            self.name("Name", &name.text);
        }
        if let Some(resource) = &parameter.resource {
            self.section("Resource", |out| {
                out.name("Name", &resource.name.text);
                out.key("Kind", resource.kind);
            });
        }
    }
}

/// A name as a scalar that YAML reads as just that text.
fn quoted(name: &str) -> String {
    let is_plain = name
        .starts_with(|first: char| first.is_ascii_alphabetic() || "_$".contains(first))
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "_$.[]".contains(it))
        && !name.eq_ignore_ascii_case("null");
    if is_plain {
        return name.into();
    }
    let escaped = name.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn is_plain_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

fn number(text: &str) -> String {
    match is_plain_number(text) {
        true => text.into(),
        false => quoted(text),
    }
}

/// Text that cannot end the comment that it is in.
fn comment(text: &str) -> String {
    printable(text.as_bytes()).replace(|letter: char| !letter.is_ascii(), "?")
}
