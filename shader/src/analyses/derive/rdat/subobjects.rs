//! The records of ray tracing subobjects, from metadata or from another RDAT.

use dxil_base::{Result, bail, limits, text::printable};
use dxil_bitcode::ir::{Module, Text};
use dxil_container::{
    StateObjectFlags,
    rdat::{self, Builder, RuntimeData, StringRef, SubobjectValue as Value},
};
use rustc_hash::FxHashSet;

use crate::{
    derive::record::build,
    metadata::{Subobject, SubobjectState as State},
};

pub(super) fn need_tier_1_1(data: &RuntimeData) -> bool {
    data.subobjects
        .rows
        .iter()
        .any(|subobject| match subobject.value {
            Value::StateObjectConfig(config) => config
                .flags
                .contains(StateObjectFlags::ALLOW_STATE_OBJECT_ADDITIONS),
            value => matches!(value, Value::PipelineConfig1(_)),
        })
}

pub(super) fn add(builder: &mut Builder, module: &Module, subobjects: &[Subobject]) {
    for subobject in subobjects {
        let mut string = |text: Text| builder.string(&module[text]);
        let name = string(subobject.name);
        let value = match subobject.state {
            State::StateObjectConfig { flags } => {
                Value::StateObjectConfig(build!(rdat::StateObjectConfig { flags }))
            }
            State::GlobalRootSignature { ref data, .. }
            | State::LocalRootSignature { ref data, .. } => {
                Value::RootSignature(build!(rdat::RootSignature {
                    data: builder.bytes(data)
                }))
            }
            State::Association {
                subobject,
                ref exports,
            } => {
                let subobject = string(subobject);
                let exports: Vec<_> = exports.iter().copied().map(string).collect();
                Value::Association(build!(rdat::Association {
                    subobject,
                    exports: builder.array(&exports)
                }))
            }
            State::ShaderConfig {
                max_payload_size,
                max_attribute_size,
            } => Value::ShaderConfig(build!(rdat::ShaderConfig {
                max_payload_size,
                max_attribute_size
            })),
            State::PipelineConfig {
                max_recursion_depth,
            } => Value::PipelineConfig(build!(rdat::PipelineConfig {
                max_recursion_depth
            })),
            State::HitGroup {
                geometry,
                intersection,
                any_hit,
                closest_hit,
            } => Value::HitGroup(build!(rdat::HitGroup {
                geometry,
                any_hit: string(any_hit),
                closest_hit: string(closest_hit),
                intersection: string(intersection),
            })),
            State::PipelineConfig1 {
                max_recursion_depth,
                flags,
            } => Value::PipelineConfig1(build!(rdat::PipelineConfig1 {
                max_recursion_depth,
                flags
            })),
            State::Unknown { .. } => continue,
        };
        builder.record(build!(rdat::Subobject {
            kind: subobject.state.kind(),
            name,
            value
        }));
    }
}

/// Moves what records refer to from one RDAT to another.
struct Copier<'a> {
    builder: &'a mut Builder,
    old: &'a RuntimeData<'a>,
    /// The bytes read so far, which shared strings and arrays can multiply.
    steps: usize,
}

impl Copier<'_> {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.steps += bytes + 1;
        limits::REFERENCE_STEPS.check(self.steps)
    }

    fn string(&mut self, string: &mut StringRef) -> Result<()> {
        let text = self.old.string(*string);
        self.spend(text.len())?;
        *string = self.builder.string(text);
        Ok(())
    }
}

pub(super) fn copy(builder: &mut Builder, old: &RuntimeData) -> Result<()> {
    let mut copier = Copier {
        builder,
        old,
        steps: 0,
    };
    let mut names = FxHashSet::default();
    for (number, &(mut subobject)) in old.subobjects.rows.iter().enumerate() {
        let name = old.string(subobject.name);
        if name.is_empty() {
            bail!("subobject {number} has no name");
        }
        if !names.insert(name) {
            bail!("two subobjects are named {}", printable(name));
        }
        copier.string(&mut subobject.name)?;
        match &mut subobject.value {
            Value::RootSignature(signature) => {
                let data = old.bytes(signature.data);
                copier.spend(data.len())?;
                signature.data = copier.builder.bytes(data);
            }
            Value::Association(association) => {
                copier.string(&mut association.subobject)?;
                let mut exports: Vec<_> = old.array(association.exports).collect();
                exports
                    .iter_mut()
                    .try_for_each(|export| copier.string(export))?;
                association.exports = copier.builder.array(&exports);
            }
            Value::HitGroup(group) => {
                let shaders = [
                    &mut group.any_hit,
                    &mut group.closest_hit,
                    &mut group.intersection,
                ];
                shaders
                    .into_iter()
                    .try_for_each(|shader| copier.string(shader))?;
            }
            Value::Other(_) => bail!(
                "subobject {} is of the unknown kind {}",
                printable(name),
                subobject.kind
            ),
            _ => {}
        }
        copier.builder.record(subobject);
    }
    Ok(())
}
