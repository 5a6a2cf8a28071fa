//! A root signature for shaders that have none.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use dxil_base::{Result, bail};
use dxil_container::rdat::{RuntimeData, SubobjectValue};
use dxil_container::root_signature::{
    APPEND, Coverage, DescriptorFlags, DescriptorRange, ParameterKind, RootFlags, RootParameter,
    RootSignature, RootSignatureVersion, UNBOUNDED, Visibility,
};
use dxil_container::{FourCc, ResourceClass, ResourceKind, ShaderKind};
use dxil_shader::{Register, ResourceView, Shader};

use super::fit::{first_vertex_attribute, indexed_heaps, slot_for};
use super::form::{self, FIRST_RESERVED_SPACE};
use super::{GLOBALS, runtime::MAX_COST};
use crate::validate::text::clipped;

/// What some shaders ask of a root signature, and so how to make one that serves them all.
///
/// ```
/// use dxil_analysis::validate::RootSignatureNeeds;
/// use dxil_shader::Shader;
///
/// let mut needs = RootSignatureNeeds::default();
/// for stage in ["vs", "ps"] {
///     let bytes = std::fs::read(format!("../fixtures/pipelines/stages.{stage}.dxil"))?;
///     needs.merge(RootSignatureNeeds::of(&Shader::parse(&bytes)?)?);
/// }
/// assert_eq!(needs.root_signature()?.parameters.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RootSignatureNeeds {
    bindings: BTreeSet<Binding>,
    flags: RootFlags,
    /// The stages that have resources, in registers or from a heap.
    binding_stages: BTreeSet<Visibility>,
    has_graphics_stage: bool,
}

/// A resource of one stage. They sort by their first register.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Binding {
    registers: Registers,
    stage: Visibility,
    /// The name, kind and size, by which two stages are seen to mean one resource.
    identity: Option<(Vec<u8>, ResourceKind, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Registers {
    first: Register,
    /// `u32::MAX` if there is no end.
    last: u32,
}

impl RootSignatureNeeds {
    /// What one shader needs. A library needs only what its local root signatures do not give it.
    pub fn of(shader: &Shader) -> Result<Self> {
        let program = shader.declarations()?;
        let kind = program.shader_model()?.0;
        let stage = Visibility::of(kind);
        let mut needs = Self {
            has_graphics_stage: stage != Visibility::EVERY_STAGE,
            ..Self::default()
        };
        let locals = local_root_signatures(shader)?;
        for view in program.resources_described_by(shader.described()?)? {
            if !locals
                .iter()
                .any(|local| slot_for(local, stage, view.resource).is_some())
            {
                needs.bindings.insert(Binding::new(&view, stage)?);
            }
        }
        for (_, flag) in indexed_heaps(program) {
            needs.flags |= flag;
        }
        if !needs.bindings.is_empty() || !needs.flags.is_empty() {
            needs.binding_stages.insert(stage);
        }
        if kind == ShaderKind::VERTEX && first_vertex_attribute(program).is_some() {
            needs.flags |= RootFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;
        }
        Ok(needs)
    }

    /// Adds what other shaders need.
    pub fn merge(&mut self, other: Self) {
        self.bindings.extend(other.bindings);
        self.flags |= other.flags;
        self.binding_stages.extend(other.binding_stages);
        self.has_graphics_stage |= other.has_graphics_stage;
    }

    /// A root signature of version 1.1 that gives each stage its resources through descriptor
    /// tables, and nothing to a stage that has none.
    pub fn root_signature(&self) -> Result<RootSignature> {
        let mut signature = RootSignature::new(RootSignatureVersion::V1_1);
        signature.flags = self.flags;
        for &stage in Visibility::ALL {
            if self.has_graphics_stage && !self.binding_stages.contains(&stage) {
                let every_flag = RootFlags(u32::MAX);
                signature.flags |= every_flag.denial(stage).unwrap_or_default();
            }
        }
        let ranges = self.ranges();
        signature.parameters = tables(&ranges, false);
        if signature.parameters.len() as u64 > MAX_COST {
            signature.parameters = tables(&ranges, true);
        }
        let faults = RefCell::new(Vec::new());
        form::check(&signature, &|what| {
            faults.borrow_mut().push(what.to_string())
        });
        match faults.into_inner().first() {
            Some(fault) => bail!("no root signature can hold these resources: {fault}"),
            None => Ok(signature),
        }
    }

    /// For each visibility, the registers that it must give. No stage sees a register twice.
    fn ranges(&self) -> BTreeMap<Visibility, Vec<Registers>> {
        let mut ranges = BTreeMap::<_, Vec<Registers>>::new();
        for group in overlapping_groups(&self.bindings) {
            let first = group[0];
            let is_first_again = |other: &&Binding| {
                (other.registers, &other.identity) == (first.registers, &first.identity)
            };
            let is_one_resource =
                group.len() > 1 && first.identity.is_some() && group.iter().all(is_first_again);
            let is_for_all =
                is_one_resource || group.iter().any(|it| it.stage == Visibility::EVERY_STAGE);
            for binding in group {
                let visibility = if is_for_all {
                    Visibility::EVERY_STAGE
                } else {
                    binding.stage
                };
                let list = ranges.entry(visibility).or_default();
                match list.last_mut() {
                    Some(range) if range.can_take(binding.registers) => {
                        range.last = range.last.max(binding.registers.last);
                    }
                    _ => list.push(binding.registers),
                }
            }
        }
        ranges
    }
}

impl Binding {
    fn new(view: &ResourceView, stage: Visibility) -> Result<Self> {
        let (ty, binding) = (view.resource.ty, view.resource.binding);
        if !binding.is_allocated() {
            bail!(
                "{} has no register yet, so no root signature can give it",
                view.label()
            );
        }
        if binding.space >= FIRST_RESERVED_SPACE {
            bail!(
                "{} is in a reserved space, which no root signature can give",
                view.label()
            );
        }
        let is_named = !view.name.is_empty() && view.name != GLOBALS;
        Ok(Self {
            registers: Registers {
                first: Register::new(ty.class, binding.lower_bound, binding.space),
                last: binding.upper_bound().max(binding.lower_bound),
            },
            stage,
            identity: is_named
                .then(|| (clipped(view.name).to_vec(), ty.kind, ty.size.max(ty.stride))),
        })
    }
}

impl Registers {
    fn is_unbounded(self) -> bool {
        self.last == u32::MAX
    }

    /// Whether registers that start no earlier start at or before `number`, in this class and space.
    fn reaches(self, later: Self, number: u32) -> bool {
        let (own, other) = (self.first, later.first);
        (own.class, own.space) == (other.class, other.space) && other.number <= number
    }

    fn overlaps(self, later: Self) -> bool {
        self.reaches(later, self.last)
    }

    /// Whether one range should hold both. An unbounded array has a range to itself if it can.
    fn can_take(self, later: Self) -> bool {
        self.overlaps(later)
            || !later.is_unbounded() && self.reaches(later, self.last.saturating_add(1))
    }

    fn to_range(self, offset: u32) -> DescriptorRange {
        let mut range = DescriptorRange::default();
        (range.class, range.space) = (self.first.class, self.first.space);
        (range.register, range.offset) = (self.first.number, offset);
        if self.is_unbounded() {
            // Static descriptors would all have to be written before the table is set.
            (range.count, range.flags) = (UNBOUNDED, DescriptorFlags::DESCRIPTORS_VOLATILE);
        } else {
            range.count = self.last - self.first.number + 1;
        }
        range
    }
}

/// The bindings in runs, each of which is held together by shared registers.
fn overlapping_groups(bindings: &BTreeSet<Binding>) -> Vec<Vec<&Binding>> {
    let mut groups: Vec<(Registers, Vec<&Binding>)> = Vec::new();
    for binding in bindings {
        match groups.last_mut() {
            Some((whole, group)) if whole.overlaps(binding.registers) => {
                whole.last = whole.last.max(binding.registers.last);
                group.push(binding);
            }
            _ => groups.push((binding.registers, vec![binding])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// For each visibility, a table of views and one of samplers. Nothing can follow an unbounded
/// range, so each gets a table to itself, or, if `is_crowded`, they all start one table.
fn tables(ranges: &BTreeMap<Visibility, Vec<Registers>>, is_crowded: bool) -> Vec<RootParameter> {
    let mut parameters = Vec::new();
    for (&visibility, ranges) in ranges {
        let mut add_table = |ranges: &[&Registers], offset| {
            if !ranges.is_empty() {
                let table = ranges.iter().map(|range| range.to_range(offset)).collect();
                parameters.push(RootParameter::new(ParameterKind::Table(table), visibility));
            }
        };
        let (samplers, mut views): (Vec<&Registers>, Vec<_>) = ranges
            .iter()
            .partition(|range| range.first.class == ResourceClass::SAMPLER);
        views.sort_by_key(|range| range.first.class != ResourceClass::CBUFFER);
        for of_one_heap in [views, samplers] {
            let (unbounded, bounded): (Vec<_>, Vec<_>) = of_one_heap
                .into_iter()
                .partition(|range| range.is_unbounded());
            add_table(&bounded, APPEND);
            if is_crowded {
                add_table(&unbounded, 0);
            } else {
                unbounded
                    .iter()
                    .for_each(|&range| add_table(&[range], APPEND));
            }
        }
    }
    parameters
}

/// What each of a library's local root signatures gives.
fn local_root_signatures(shader: &Shader) -> Result<Vec<Coverage>> {
    let Some(part) = shader.input().part(FourCc::RDAT) else {
        return Ok(Vec::new());
    };
    let data = part.decode(RuntimeData::parse)?;
    let mut locals = Vec::new();
    for subobject in &data.subobjects.rows {
        if let SubobjectValue::RootSignature(stored) = subobject.value {
            let signature = RootSignature::parse(data.bytes(stored.data))
                .map_err(|fault| part.locate(fault))?;
            if signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
                locals.push(signature.coverage());
            }
        }
    }
    Ok(locals)
}
