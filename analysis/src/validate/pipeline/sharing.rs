//! Two stages that expect different things of one root parameter.

use dxil_container::root_signature::{Coverage, RootSignature, SlotOwner, Visibility};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::metadata::{Resource, ResourceType};

use super::Stage;
use crate::validate::root_signature::slot_for;
use crate::validate::{Place, Rule, label};

/// A resource that a stage gets through a slot that every stage sees.
struct Shared<'s> {
    stage: &'s Stage<'s>,
    resource: &'s Resource,
    owner: SlotOwner,
}

type Register = (ResourceClass, u32, u32);

impl<'s> Shared<'s> {
    fn register(&self, number: u32) -> Register {
        (self.resource.ty.class, self.resource.binding.space, number)
    }

    fn first(&self) -> Register {
        self.register(self.resource.binding.lower_bound)
    }

    fn last(&self) -> Register {
        self.register(self.resource.binding.upper_bound())
    }

    fn name(&self) -> Option<&'s [u8]> {
        label::name(self.stage.shader, self.stage.program, self.resource)
    }

    fn label(&self) -> String {
        let name = label::resource(self.stage.shader, self.stage.program, self.resource);
        format!(
            "the {} {name} in {}",
            descriptor(&self.resource.ty),
            self.stage.file.name
        )
    }
}

pub(super) fn check(stages: &[&Stage], signature: &RootSignature, root: &str) {
    let coverage = signature.coverage();
    let is_let_in = |stage: &&&Stage| signature.flags.denial(Visibility::of(stage.kind)).is_none();
    let lists: Vec<_> = stages
        .iter()
        .filter(is_let_in)
        .map(|it| shared(it, &coverage))
        .collect();
    for (index, later) in lists.iter().enumerate() {
        for earlier in &lists[..index] {
            compare(earlier, later, root);
        }
    }
}

/// In the order of their registers.
fn shared<'s>(stage: &'s Stage, coverage: &Coverage) -> Vec<Shared<'s>> {
    let resources = stage
        .program
        .resources()
        .into_iter()
        .flat_map(|all| all.iter());
    let mut shared: Vec<_> = resources
        .filter_map(|resource| {
            let owner = slot_for(coverage, Visibility::EVERY_STAGE, resource)?.owner;
            Some(Shared {
                stage,
                resource,
                owner,
            })
        })
        .collect();
    shared.sort_by_key(Shared::first);
    shared
}

fn compare(mut earlier: &[Shared], mut later: &[Shared], root: &str) {
    while let ([a, ..], [b, ..]) = (earlier, later) {
        let overlap = a.first() <= b.last() && b.first() <= a.last();
        if overlap && a.owner == b.owner && differ(a, b) {
            report!(
                b.stage.file.findings,
                Rule::PIPELINE_SHARED_REGISTER,
                Place::File,
                "{} and {} both come from {} of {root}",
                b.label(),
                a.label(),
                b.owner
            );
        }
        if a.last() <= b.last() {
            earlier = &earlier[1..];
        } else {
            later = &later[1..];
        }
    }
}

/// Where a name has been stripped, only the types can tell.
fn differ(a: &Shared, b: &Shared) -> bool {
    let have_other_names = matches!((a.name(), b.name()), (Some(a), Some(b)) if a != b);
    have_other_names
        || a.first() != b.first()
        || descriptor(&a.resource.ty) != descriptor(&b.resource.ty)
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
