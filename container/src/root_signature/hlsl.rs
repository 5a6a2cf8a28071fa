//! A root signature in the language of HLSL's `RootSignature` attribute.
//!
//! What has its default value is left out.

use std::fmt::{self, Display, Formatter};

use dxil_base::{put, text::Put};

use super::*;

impl RootSignaturePart<'_> {
    /// Appends [`RootSignature::write_hlsl`], or a comment that names a later version.
    pub fn write_hlsl(&self, name: &str, out: &mut Vec<u8>) {
        match self {
            Self::Known(signature) => signature.write_hlsl(name, out),
            Self::Later { version, bytes } => put!(
                out,
                "// {name}: root signature version {version} ({} bytes), which HLSL cannot spell\n",
                bytes.len()
            ),
        }
    }
}

impl RootSignature {
    /// Appends the definition of a macro `name`, under the command that compiles it. A comment
    /// gives the same as one string, for an attribute, a subobject or a `-D` argument.
    pub fn write_hlsl(&self, name: &str, out: &mut Vec<u8>) {
        let target = self.version.to_string().replace('.', "_");
        let compiler = match self.version {
            RootSignatureVersion::V1_2 => "clang-dxc",
            _ => "dxc",
        };
        put!(out, "// {compiler} -T rootsig_{target} -E {name}\n");
        let mut filters = self.static_samplers.iter().map(|sampler| sampler.filter);
        if let Some(filter) = filters.find(|filter| filter.is_newer_than_dxc()) {
            put!(out, "// Direct3D has {filter}, but DXC does not.\n");
        }
        if !self.can_be_spelled() {
            out.put("// It holds values that HLSL cannot spell, which are shown as numbers.\n");
        }
        let mut items: Vec<Vec<String>> = Vec::new();
        if !self.flags.is_empty() {
            let flags = self.flags.to_string();
            items.push(wrapped("RootFlags", flags.split(" | ").collect(), " |"));
        }
        let clauses = self.parameters.iter().map(RootParameter::clause);
        for clause in clauses.chain(self.static_samplers.iter().map(StaticSampler::clause)) {
            let arguments = clause.arguments.iter().map(String::as_str).collect();
            items.push(wrapped(&clause.name, arguments, ","));
        }
        if items.is_empty() {
            items.push(vec!["RootFlags(0)".into()]);
        }
        put!(out, "#define {name}");
        for (index, lines) in items.iter().enumerate() {
            for (row, line) in lines.iter().enumerate() {
                let more = row + 1 == lines.len() && index + 1 < items.len();
                let indent = if row == 0 { "" } else { "    " };
                let comma = if more { ", " } else { "" };
                put!(out, " \\\n    {indent}\"{line}{comma}\"");
            }
        }
        out.put("\n");
        if items.len() > 1 || items[0].len() > 1 {
            let clauses: Vec<String> = items.iter().map(|lines| lines.concat()).collect();
            put!(out, "// As one string: \"{}\"\n", clauses.join(", "));
        }
    }

    fn can_be_spelled(&self) -> bool {
        let named = |flags: DescriptorFlags| flags.iter().all(|flag| flag.name().is_some());
        let parameters = self.parameters.iter().all(|parameter| {
            parameter.visibility.name().is_some()
                && match &parameter.kind {
                    ParameterKind::Table(ranges) => (ranges.iter())
                        .all(|range| range.class <= ResourceClass::SAMPLER && named(range.flags)),
                    ParameterKind::Constants(_) => true,
                    ParameterKind::Cbv(it) | ParameterKind::Srv(it) | ParameterKind::Uav(it) => {
                        named(it.flags)
                    }
                }
        });
        let samplers = self.static_samplers.iter().all(|it| {
            let names = [
                it.comparison.name(),
                it.border_color.name(),
                it.visibility.name(),
            ];
            it.filter.is_known()
                && it.flags.iter().all(|flag| flag.name().is_some())
                && it.address.iter().all(|mode| mode.name().is_some())
                && names.iter().all(Option::is_some)
                && [it.mip_lod_bias, it.min_lod, it.max_lod]
                    .iter()
                    .all(|x| x.is_finite())
        });
        self.flags.iter().all(|flag| flag.name().is_some()) && parameters && samplers
    }
}

/// `Name(a, b)` on one line if it is short, else with a line for each argument.
fn wrapped(name: &str, arguments: Vec<&str>, separator: &str) -> Vec<String> {
    const WIDTH: usize = 88;
    let line = format!("{name}({})", arguments.join(&format!("{separator} ")));
    let Some((last, rest)) = arguments.split_last().filter(|_| line.len() > WIDTH) else {
        return vec![line];
    };
    let mut lines = vec![format!("{name}(")];
    lines.extend(rest.iter().map(|it| format!("{it}{separator} ")));
    lines.push(format!("{last})"));
    lines
}

/// `Name(argument, key = value)`.
struct Clause {
    name: String,
    arguments: Vec<String>,
}

impl Clause {
    fn new(name: impl Display, class: ResourceClass, register: u32) -> Self {
        Self {
            name: name.to_string(),
            arguments: vec![format!(
                "{}{register}",
                class.register_letter().unwrap_or('?')
            )],
        }
    }

    /// A clause that is named after its class.
    fn view(class: ResourceClass, register: u32) -> Self {
        match ["SRV", "UAV", "CBV", "Sampler"].get(class.0 as usize) {
            Some(name) => Self::new(name, class, register),
            None => Self::new(class.0, class, register),
        }
    }

    /// Adds `key = value`, unless the value is the default.
    fn with<T: Display + PartialEq>(mut self, key: &str, value: T, default: T) -> Self {
        if value != default {
            self.arguments.push(format!("{key} = {value}"));
        }
        self
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.arguments.join(", "))
    }
}

/// The shortest text that gives these bits in DXC, which reads a double, refuses one above
/// `f32::MAX`, and then rounds it.
fn float(value: f32) -> String {
    let short = format!("{value:?}");
    match short.parse::<f64>() {
        Ok(read) if read.abs() <= f32::MAX.into() && read as f32 == value => short,
        _ => format!("{:?}", f64::from(value)),
    }
}

impl RootParameter {
    fn clause(&self) -> Clause {
        let descriptor = |class, it: &RootDescriptor| {
            Clause::view(class, it.register)
                .with("space", it.space, 0)
                .with("flags", it.flags, DescriptorFlags::EMPTY)
        };
        let clause = match &self.kind {
            ParameterKind::Table(ranges) => Clause {
                name: "DescriptorTable".into(),
                arguments: ranges.iter().map(ToString::to_string).collect(),
            },
            ParameterKind::Constants(it) => {
                let mut clause = Clause::new("RootConstants", ResourceClass::CBUFFER, it.register);
                (clause.arguments).insert(0, format!("num32BitConstants = {}", it.count));
                clause.with("space", it.space, 0)
            }
            ParameterKind::Cbv(it) => descriptor(ResourceClass::CBUFFER, it),
            ParameterKind::Srv(it) => descriptor(ResourceClass::SRV, it),
            ParameterKind::Uav(it) => descriptor(ResourceClass::UAV, it),
        };
        // The grammar has no empty parentheses.
        let default = (!clause.arguments.is_empty()).then_some(Visibility::EVERY_STAGE);
        let default = default.map_or(String::new(), |it| it.to_string());
        clause.with("visibility", self.visibility.to_string(), default)
    }
}

impl StaticSampler {
    fn clause(&self) -> Clause {
        let default = Self::default();
        let floats = |of: fn(&Self) -> f32| (float(of(self)), float(of(&default)));
        let bias = floats(|it| it.mip_lod_bias);
        let (min, max) = (floats(|it| it.min_lod), floats(|it| it.max_lod));
        Clause::new("StaticSampler", ResourceClass::SAMPLER, self.register)
            .with("space", self.space, 0)
            .with("filter", self.filter, default.filter)
            .with("addressU", self.address[0], default.address[0])
            .with("addressV", self.address[1], default.address[1])
            .with("addressW", self.address[2], default.address[2])
            .with("mipLODBias", bias.0, bias.1)
            .with("maxAnisotropy", self.max_anisotropy, default.max_anisotropy)
            .with("comparisonFunc", self.comparison, default.comparison)
            .with("borderColor", self.border_color, default.border_color)
            .with("minLOD", min.0, min.1)
            .with("maxLOD", max.0, max.1)
            .with("visibility", self.visibility, default.visibility)
            .with("flags", self.flags, default.flags)
    }
}

impl Display for RootParameter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.clause().fmt(f)
    }
}

impl Display for StaticSampler {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.clause().fmt(f)
    }
}

impl Display for DescriptorRange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let count = match self.count {
            UNBOUNDED => "unbounded".into(),
            count => count.to_string(),
        };
        Clause::view(self.class, self.register)
            .with("numDescriptors", count.as_str(), "1")
            .with("space", self.space, 0)
            .with("flags", self.flags, DescriptorFlags::EMPTY)
            .with("offset", self.offset, APPEND)
            .fmt(f)
    }
}
