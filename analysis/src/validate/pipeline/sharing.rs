//! Two stages that expect different things of one descriptor.

use dxil_container::root_signature::{Coverage, RootFlags, SlotOwner, Visibility};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::metadata::ResourceType;
use dxil_shader::{Register, ResourceView};

use super::{Binding, Stage, layouts};
use crate::validate::root_signature::{GLOBALS, slot_for};
use crate::validate::text::{clipped, subject};
use crate::validate::{Place, Rule};

impl Binding<'_, '_> {
    fn first(&self) -> Register {
        let resource = self.view.resource;
        Register::new(
            resource.ty.class,
            resource.binding.lower_bound,
            resource.binding.space,
        )
    }

    fn last(&self) -> Register {
        let mut last = self.first();
        last.number = self.view.resource.binding.upper_bound();
        last
    }

    /// Empty if it has been stripped.
    fn name(&self) -> &[u8] {
        clipped(self.view.name)
    }

    fn label(&self) -> String {
        let (ty, name) = (descriptor(&self.view.resource.ty), self.view.label());
        format!("the {ty} {name} in {}", self.stage.file.name)
    }
}

pub(super) fn check(stages: &[&Stage], flags: RootFlags, coverage: &Coverage, root: &str) {
    let owner_of = |view: &ResourceView| -> Option<SlotOwner> {
        Some(slot_for(coverage, Visibility::EVERY_STAGE, view.resource)?.owner)
    };
    let is_shared = |stage: &Stage, view: &ResourceView| {
        flags.denial(Visibility::of(stage.kind)).is_none() && owner_of(view).is_some()
    };
    for_each_overlap(stages, is_shared, |earlier, later| {
        let Some(owner) =
            owner_of(later.view).filter(|&owner| owner_of(earlier.view) == Some(owner))
        else {
            return;
        };
        // Where a name has been stripped, only the types can tell.
        let names = [earlier.name(), later.name()];
        let is_one_resource = earlier.first() == later.first()
            && (names[0] == names[1] || names.iter().any(|name| name.is_empty()));
        let [earlier_type, later_type] =
            [earlier.view.resource.ty, later.view.resource.ty].map(|ty| descriptor(&ty));
        if !is_one_resource || earlier_type != later_type {
            report!(
                later.stage.file.findings,
                Rule::PIPELINE_SHARED_REGISTER,
                Place::File,
                about subject(later.view),
                "{} and {} both come from {owner} of {root}",
                later.label(),
                earlier.label()
            );
        }
        if is_one_resource {
            check_layouts(earlier, later);
        }
    });
}

/// With no root signature to say so, stages share a cbuffer if they give it one name and register.
pub(super) fn check_without_root(stages: &[&Stage]) {
    let is_shared = |_: &Stage, view: &ResourceView| !view.name.is_empty() && view.name != GLOBALS;
    for_each_overlap(stages, is_shared, |earlier, later| {
        if (earlier.first(), earlier.name()) == (later.first(), later.name()) {
            check_layouts(earlier, later);
        }
    });
}

fn check_layouts(earlier: &Binding, later: &Binding) {
    if later.view.resource.ty.class == ResourceClass::CBUFFER {
        layouts::check(earlier, later);
    }
}

/// Visits the resources of different stages whose registers overlap, the earlier stage's first.
fn for_each_overlap<'s, 'a>(
    stages: &[&'s Stage<'a>],
    is_shared: impl Fn(&Stage, &ResourceView) -> bool,
    visit: impl Fn(&Binding, &Binding),
) {
    let by_register = |&stage: &&'s Stage<'a>| {
        let views = stage.resources.iter().filter(|view| is_shared(stage, view));
        let mut shared: Vec<_> = views.map(|view| Binding { stage, view }).collect();
        shared.sort_by_key(Binding::first);
        shared
    };
    let lists: Vec<_> = stages.iter().map(by_register).collect();
    for (index, later) in lists.iter().enumerate() {
        for earlier in &lists[..index] {
            let (mut earlier, mut later) = (&earlier[..], &later[..]);
            while let ([a, ..], [b, ..]) = (earlier, later) {
                if a.first() <= b.last() && b.first() <= a.last() {
                    visit(a, b);
                }
                if a.last() <= b.last() {
                    earlier = &earlier[1..];
                } else {
                    later = &later[1..];
                }
            }
        }
    }
}

/// What the descriptor must be. How a stage uses it, such as coherently, is no part of that.
fn descriptor(ty: &ResourceType) -> String {
    match ty.kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => format!("{}-byte {}", ty.size, ty.kind),
        ResourceKind::STRUCTURED_BUFFER => format!("{} of stride {}", ty.kind, ty.stride),
        ResourceKind::SAMPLER => format!("{} sampler", ty.sampler),
        kind if kind.is_typed() => format!("{kind}<{}>", ty.element_type),
        kind => kind.to_string(),
    }
}
