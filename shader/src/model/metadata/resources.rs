//! `dx.resources`: the resources that a shader binds.

use super::{ResourceType, codec::*};
use crate::Register;
use dxil_base::Result;
use dxil_bitcode::ir::{ConstantKind, GlobalId, Module, Text, Type, TypeId, Value};
use dxil_container::{ComponentType, ResourceClass, ResourceKind};

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The range's number within its class, by which `createHandle` names it.
    pub id: u32,
    /// The register space; `u32::MAX` in a library that has not chosen one.
    pub space: u32,
    /// The first register; `u32::MAX` in a library that has not chosen one.
    pub lower_bound: u32,
    /// The number of registers, or [`Self::UNBOUNDED`].
    pub size: u32,
}

impl Binding {
    /// The size of an array that has none.
    pub const UNBOUNDED: u32 = u32::MAX;

    /// A range of `size` registers.
    pub const fn new(id: u32, space: u32, lower_bound: u32, size: u32) -> Self {
        Self {
            id,
            space,
            lower_bound,
            size,
        }
    }

    /// Whether the range runs to the end of its space.
    pub const fn is_unbounded(&self) -> bool {
        self.size == Self::UNBOUNDED
    }

    /// Whether a register has been chosen.
    pub const fn is_allocated(&self) -> bool {
        self.lower_bound != u32::MAX
    }

    /// The last register. It wraps around, as DXC's does.
    pub const fn upper_bound(&self) -> u32 {
        if self.is_unbounded() {
            u32::MAX
        } else {
            self.lower_bound.wrapping_add(self.size).wrapping_sub(1)
        }
    }
}

/// A bound resource, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// The name in HLSL; empty where reflection was stripped.
    pub name: Text,
    /// A global, a cast of one, or `undef`. Its type points to the type in HLSL.
    pub symbol: Value,
    /// What it is.
    pub ty: ResourceType,
    /// Where it is bound.
    pub binding: Binding,
    /// The properties that have no field here.
    pub unknown: Vec<UnknownTag>,
}

impl Resource {
    /// A resource with no unknown properties.
    pub fn new(name: Text, symbol: Value, ty: ResourceType, binding: Binding) -> Self {
        Self {
            name,
            symbol,
            ty,
            binding,
            unknown: Vec::new(),
        }
    }

    /// Its first register, unless it is a library's and has none yet. One that has a register but no
    /// space yet will be in space 0.
    pub fn register(&self) -> Option<Register> {
        let Binding {
            space, lower_bound, ..
        } = self.binding;
        let space = if space == u32::MAX { 0 } else { space };
        let first = Register::new(self.ty.register_class(), lower_bound, space);
        self.binding.is_allocated().then_some(first)
    }

    /// The variable that stands for the resource. Outside libraries there is usually none.
    pub fn global(&self, module: &Module) -> Option<GlobalId> {
        let value = match module.constant(self.symbol).map(|constant| constant.kind) {
            Some(ConstantKind::Expression { operands, .. }) => *module[operands].first()?,
            _ => self.symbol,
        };
        match value {
            Value::Global(id) => Some(id),
            _ => None,
        }
    }

    /// The type in HLSL, inside any arrays: a cbuffer's struct, or `class.Texture2D<float>`.
    pub fn hlsl_type(&self, module: &Module) -> Option<TypeId> {
        let pointee = module[module.constant_type(self.symbol)?].pointee()?;
        Some(module.without_arrays(pointee))
    }

    /// The type of a texture's or buffer's elements.
    pub fn element(&self, module: &Module) -> Option<TypeId> {
        module[self.hlsl_type(module)?].members().first().copied()
    }

    fn walk_as<C: Codec>(&mut self, codec: &mut C, class: ResourceClass) -> Result<()> {
        let is_new = codec.source().is_empty();
        let Self {
            name,
            symbol,
            ty,
            binding,
            unknown,
        } = self;
        ty.class = class;
        codec.field("id", &mut binding.id)?;
        codec.field("symbol", symbol)?;
        codec.field("name", name)?;
        codec.field("space", &mut binding.space)?;
        codec.field("lower_bound", &mut binding.lower_bound)?;
        codec.field("range_size", &mut binding.size)?;
        match class {
            ResourceClass::SRV => {
                codec.field("kind", &mut ty.kind)?;
                codec.field("sample_count", &mut ty.sample_count)?;
            }
            ResourceClass::UAV => {
                codec.field("kind", &mut ty.kind)?;
                codec.field("globally_coherent", &mut ty.globally_coherent)?;
                codec.field("has_counter", &mut ty.has_counter)?;
                codec.field("rasterizer_ordered", &mut ty.rasterizer_ordered)?;
            }
            ResourceClass::CBUFFER => codec.field("size", &mut ty.size)?,
            _ => {
                ty.kind = ResourceKind::SAMPLER;
                codec.field("sampler", &mut ty.sampler)?;
            }
        }
        walk_properties(ty, unknown, is_new, codec)?;
        if C::DECODES && self.ty.kind.is_typed() {
            let module = codec.module();
            let count = |element| scalar_count(module, element, &mut 64);
            self.ty.element_count = self.element(module).map_or(0, count);
        }
        Ok(())
    }
}

/// The last operand of a resource: its tagged properties, or `null`.
fn walk_properties<C: Codec>(
    ty: &mut ResourceType,
    unknown: &mut Vec<UnknownTag>,
    is_new: bool,
    codec: &mut C,
) -> Result<()> {
    let (class, kind) = (ty.class, ty.kind);
    let is_view = matches!(class, ResourceClass::SRV | ResourceClass::UAV);
    let is_uav = class == ResourceClass::UAV;
    let is_structured = kind == ResourceKind::STRUCTURED_BUFFER;
    let unstated_stride = if is_structured { 4 } else { 0 };
    if C::DECODES {
        ty.stride = unstated_stride;
    }
    // DXC states some properties even when they hold what it would assume.
    let is_formatted = !is_uav && !is_structured && kind != ResourceKind::RAW_BUFFER;
    let element_type =
        is_view && (ty.element_type != ComponentType::INVALID || is_new && is_formatted);
    let stride = is_view && (ty.stride != unstated_stride || is_new && is_structured);
    let feedback = is_uav && (ty.feedback.0 != 0 || is_new && kind.is_feedback());
    let mut is_tbuffer = class == ResourceClass::CBUFFER && kind == ResourceKind::TBUFFER;
    let uav_flags = is_uav && (ty.atomic64 || ty.reorder_coherent);
    let needed =
        element_type || stride || feedback || uav_flags || is_tbuffer || !unknown.is_empty();

    let fields = |codec: &mut C, tags: &mut Tags| {
        if is_view {
            codec.tag(tags, (0, "element_type"), element_type, |codec| {
                ty.element_type.walk(codec)
            })?;
            codec.tag(tags, (1, "stride"), stride, |codec| ty.stride.walk(codec))?;
        }
        if is_uav {
            codec.tag(tags, (2, "feedback"), feedback, |codec| {
                ty.feedback.walk(codec)
            })?;
            let word = |flag: &mut bool, codec: &mut C| codec.integer(flag, 32);
            codec.property(tags, (3, "atomic64"), &mut ty.atomic64, word)?;
            codec.property(
                tags,
                (4, "reorder_coherent"),
                &mut ty.reorder_coherent,
                Field::walk,
            )?;
        }
        if class == ResourceClass::CBUFFER {
            codec.property(tags, (0, "is_tbuffer"), &mut is_tbuffer, Field::walk)?;
        }
        Ok(())
    };
    if codec.present(needed || matches!(codec.source(), [Some(_), ..]))? {
        codec.node(|codec| codec.tags(unknown, fields))?;
    }
    if class == ResourceClass::CBUFFER {
        ty.kind = if is_tbuffer {
            ResourceKind::TBUFFER
        } else {
            ResourceKind::CBUFFER
        };
    }
    Ok(())
}

/// The scalars in an element. A real one has at most four, so `steps` may run out on others.
fn scalar_count(module: &Module, ty: TypeId, steps: &mut u32) -> u32 {
    *steps = steps.saturating_sub(1);
    match module[ty] {
        _ if *steps == 0 => 0,
        Type::Vector { len, .. } => len,
        Type::Array { len, element } => {
            scalar_count(module, element, steps).saturating_mul(len as u32)
        }
        Type::Struct { ref members, .. } => {
            let members = members.iter().take(*steps as usize);
            members.fold(0, |sum, &member| {
                sum.saturating_add(scalar_count(module, member, steps))
            })
        }
        _ => 1,
    }
}

impl Field for Resource {
    fn blank() -> Self {
        Self::new(
            Text::EMPTY,
            Value::blank(),
            ResourceType::default(),
            Binding::default(),
        )
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.node(|codec| self.walk_as(codec, self.ty.class))
    }
}

/// The list of the class with this number, or `null`.
fn class<const CLASS: u32>(list: &mut Vec<Resource>, codec: &mut impl Codec) -> Result<()> {
    if !codec.present(!list.is_empty() || matches!(codec.source(), [Some(_), ..]))? {
        return Ok(());
    }
    codec.node(|codec| {
        rest_as(list, codec, |resource, codec| {
            resource.ty.class = ResourceClass(CLASS);
            resource.walk(codec)
        })
    })
}

record! {
    /// A module's resources, by class.
    pub struct Resources {
        /// The shader resource views.
        srvs: Vec<Resource> as class::<0>,
        /// The unordered access views.
        uavs: Vec<Resource> as class::<1>,
        /// The constant buffers; before linking, the texture buffers too.
        cbuffers: Vec<Resource> as class::<2>,
        /// The samplers.
        samplers: Vec<Resource> as class::<3>,
    }
}

impl Resources {
    /// The resources of one class.
    pub fn of_class(&self, class: ResourceClass) -> &[Resource] {
        let lists = [&self.srvs, &self.uavs, &self.cbuffers, &self.samplers];
        lists.get(class.0 as usize).map_or(&[], |list| list)
    }

    /// Every resource, in the order of the file: SRVs, UAVs, cbuffers, samplers.
    pub fn iter(&self) -> impl Iterator<Item = &Resource> + Clone {
        [&self.srvs, &self.uavs, &self.cbuffers, &self.samplers]
            .into_iter()
            .flatten()
    }

    /// The resource at a position of [`iter`](Self::iter).
    #[inline]
    pub fn get(&self, mut position: usize) -> Option<&Resource> {
        for list in [&self.srvs, &self.uavs, &self.cbuffers, &self.samplers] {
            match list.get(position) {
                None => position -= list.len(),
                found => return found,
            }
        }
        None
    }

    /// The position in [`iter`](Self::iter) at which the resources of a class start.
    pub fn start_of(&self, class: ResourceClass) -> usize {
        let lists = [&self.srvs, &self.uavs, &self.cbuffers, &self.samplers];
        lists
            .iter()
            .take(class.0 as usize)
            .map(|list| list.len())
            .sum()
    }

    /// Every resource, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Resource> {
        [
            &mut self.srvs,
            &mut self.uavs,
            &mut self.cbuffers,
            &mut self.samplers,
        ]
        .into_iter()
        .flatten()
    }

    /// Whether there are no resources.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
