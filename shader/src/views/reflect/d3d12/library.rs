//! `ID3D12LibraryReflection`: each function in RDAT, with what it uses.

use super::Subject;
use super::writer::{NULL, Writer, hexadecimal};
use crate::metadata::{EntryPoint, ShaderFlags};
use dxil_base::{Result, error, put, text::printable};
use dxil_container::rdat::{Function, RuntimeData};
use dxil_container::{FeatureFlags, FourCc, ResourceClass, ShaderKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// `D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL`. In RDAT the same bit is another feature.
const EARLY_DEPTH_STENCIL: FeatureFlags = FeatureFlags(2);

/// A resource's class and id.
type Key = (ResourceClass, u32);

struct Library<'a> {
    subject: &'a Subject<'a>,
    data: &'a RuntimeData<'a>,
    entries: FxHashMap<&'a [u8], (ShaderKind, &'a EntryPoint)>,
    /// Positions in the subject's lists.
    resources: FxHashMap<Key, usize>,
    buffers: FxHashMap<Key, usize>,
}

pub(super) fn write(subject: &Subject, data: &RuntimeData, to: &mut Writer) -> Result<()> {
    let module = subject.program.module();
    let entries = subject.program.shaders()?;
    let entries = entries.filter_map(|it| Some((module.name(it.1.function?), it)));
    let resources = subject
        .resources
        .iter()
        .map(|it| (it.ty.class, it.binding.id));
    // DXC looks a buffer up by name, and so misses an array's, which ends in `[0]`.
    let buffers = subject.buffers.iter().zip(0..);
    let buffers = buffers.filter(|(it, _)| it.name == module[it.resource.name]);
    let buffers =
        buffers.map(|(it, index)| ((it.resource.ty.class, it.resource.binding.id), index));
    let library = Library {
        subject,
        data,
        entries: entries.collect(),
        resources: resources.zip(0..).collect(),
        buffers: buffers.collect(),
    };
    let mut functions = BTreeMap::new();
    for function in &data.functions.rows {
        let name = data.string(function.name);
        subject.layouts.budget.spend(name.len())?;
        functions.insert(name, function);
    }
    to.section("ID3D12LibraryReflection:", |to| {
        to.section("D3D12_LIBRARY_DESC:", |to| {
            to.text("Creator", NULL);
            to.number("Flags", 0);
            to.count("FunctionCount", functions.len());
            Ok(())
        })?;
        functions
            .iter()
            .try_for_each(|(name, it)| library.write_function(name, it, to))
    })
}

impl Library<'_> {
    fn write_function(&self, name: &[u8], function: &Function, to: &mut Writer) -> Result<()> {
        let (buffers, resources) = self.used_by(function).map_err(|fault| {
            fault
                .within(format!("function {}", printable(name)))
                .in_part(FourCc::RDAT)
        })?;
        let entry = self.entries.get(name);
        let stage = entry.map_or(ShaderKind::LIBRARY, |it| it.0);
        let model = self.subject.program.shader_model()?.1;
        let flags = entry.map(|it| it.1.properties.flags).unwrap_or_default();
        let is_early = flags.contains(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL);
        let mut features = function.features.without(FeatureFlags::USES_DERIVATIVES);
        features.set(EARLY_DEPTH_STENCIL, is_early && stage == ShaderKind::PIXEL);
        to.section("ID3D12FunctionReflection:", |to| {
            to.named("D3D12_FUNCTION_DESC", &escaped(name), |to| {
                to.version(stage, model);
                to.text("Creator", NULL);
                to.number("Flags", 0);
                to.text("RequiredFeatureFlags", hexadecimal(features.0));
                to.count("ConstantBuffers", buffers.len());
                to.count("BoundResources", resources.len());
                to.number("FunctionParameterCount", 0);
                to.text("HasReturn", "FALSE");
            })?;
            self.subject.write_bound(&buffers, &resources, to)
        })
    }

    /// The positions of a function's buffers and of its resources, each once.
    fn used_by(&self, function: &Function) -> Result<(Vec<usize>, Vec<usize>)> {
        let (mut buffers, mut resources, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let references = self.data.array(function.resources);
        self.subject.layouts.budget.spend(references.len())?;
        for record in references.filter_map(|it| self.data.get(it)) {
            let key @ (class, id) = (record.class, record.id);
            if seen.insert(key) {
                let missing =
                    || error!("resources: expected one of the module's, found {class} {id}");
                resources.push(*self.resources.get(&key).ok_or_else(missing)?);
                buffers.extend(self.buffers.get(&key));
            }
        }
        Ok((buffers, resources))
    }
}

fn escaped(name: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in name {
        match byte {
            b' '..=b'~' if !b"\\\"".contains(&byte) => text.push(byte),
            _ => put!(text, "\\{byte:02X}"),
        }
    }
    text
}
