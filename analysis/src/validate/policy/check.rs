//! Holding a shader to a policy.

use dxil_container::input::Input;
use dxil_container::{DigestState, FourCc, ResourceClass, Version, pdb};
use dxil_shader::derive::Cause;
use dxil_shader::edit::Strip;
use dxil_shader::metadata::Binding;
use dxil_shader::{Register, stats::Stats};

use super::{Forbidden, Limits, Policy, Registers, Signing};
use crate::validate::{Context, Findings, Place, Rule};

/// `lib_6_x`, whose shader model is chosen when it is linked.
const UNLINKED: Version = Version::new(6, 15);

impl Policy {
    /// Checks what needs no module.
    pub(in crate::validate) fn check_file(&self, input: &Input, findings: &Findings) {
        let is_signed = || {
            input
                .container()
                .is_some_and(|it| it.digest_state() == DigestState::Valid)
        };
        if self.signing == Some(Signing::Forbidden) && is_signed() {
            report!(
                findings,
                Rule::POLICY_SIGNED,
                Place::File,
                "the file is signed, which the policy forbids"
            );
        }
    }

    /// Checks a shader against the limits of its stage.
    pub(in crate::validate) fn check(&self, cx: &Context) {
        let limits = self.limits(cx.stage);
        limits.check_model(cx);
        limits.check_features(cx);
        limits.check_parts(cx);
        limits.check_bindings(cx);
        limits.check_budgets(cx);
    }
}

impl Limits {
    fn check_model(&self, cx: &Context) {
        let model = cx.shader_model;
        if let Some(most) = self
            .max_shader_model
            .filter(|&it| model > it && model != UNLINKED)
        {
            report!(
                cx,
                Rule::POLICY_SHADER_MODEL,
                Place::Module,
                about model,
                "the shader model is {model}, and the policy allows {most} at most"
            );
        }
    }

    fn check_features(&self, cx: &Context) {
        for feature in (cx.flags.features() & self.forbidden_features).iter() {
            let (place, who) = match cx.needs.feature_cause(feature) {
                Some(Cause::Instruction(function, id)) => ((function, id).into(), None),
                Some(Cause::Resource(class, index)) => {
                    let resource = cx.resources.of_class(class).get(index);
                    (Place::Module, resource.map(|it| cx.resource_name(it)))
                }
                _ => (Place::Module, None),
            };
            let who = who.as_deref().unwrap_or("the shader");
            report!(
                cx,
                Rule::POLICY_FEATURE,
                place,
                about feature,
                "{who} needs the feature {feature}, which the policy forbids"
            );
        }
    }

    fn check_parts(&self, cx: &Context) {
        for tag in self
            .required_parts
            .iter()
            .filter(|&&tag| cx.input.part(tag).is_none())
        {
            report!(
                cx,
                Rule::POLICY_PART_MISSING,
                Place::File,
                about tag,
                "the file has no {tag} part ({}), which the policy requires",
                tag.description().unwrap_or_default()
            );
        }
        let forbids_debug = self.forbidden_parts.contains(&Forbidden::Debug);
        for part in cx.input.parts() {
            let is_pdb = part.tag == FourCc::PRIV && pdb::is_pdb(part.data);
            let is_debug = is_pdb || Strip::Debug.tags().contains(&part.tag);
            if forbids_debug && is_debug
                || self.forbidden_parts.contains(&Forbidden::Part(part.tag))
            {
                let content = if is_pdb {
                    Some("a PDB")
                } else {
                    part.tag.description()
                };
                report!(
                    cx,
                    Rule::POLICY_PART_FORBIDDEN,
                    part,
                    "the file has the part {} ({}), which the policy forbids",
                    part.tag,
                    content.unwrap_or_default()
                );
            }
        }
        if forbids_debug && cx.module.named("llvm.dbg.cu").is_some() {
            report!(
                cx,
                Rule::POLICY_PART_FORBIDDEN,
                Place::Module,
                "the program itself has debug information, which the policy forbids"
            );
        }
    }

    fn check_bindings(&self, cx: &Context) {
        for (&class, allowed) in &self.bindings {
            for resource in cx.resources.of_class(class) {
                // A library may leave its registers to the linker.
                let binding = resource.binding;
                if binding.is_allocated() && !allowed.iter().any(|it| it.holds(binding)) {
                    report!(
                        cx,
                        Rule::POLICY_BINDING,
                        Place::Module,
                        about cx.resource_subject(cx.position_of(resource)),
                        "{} is outside what the policy allows this {} shader: {}",
                        cx.resource_name(resource),
                        cx.stage.keyword().unwrap_or_default(),
                        list(class, allowed)
                    );
                }
            }
        }
    }

    fn check_budgets(&self, cx: &Context) {
        if self.budgets.is_empty() {
            return;
        }
        let stats = Stats::of_module(cx.module);
        for (name, &most) in &self.budgets {
            if let Some(figure) = stats.figure(name).filter(|&it| it > most) {
                report!(
                    cx,
                    Rule::POLICY_BUDGET,
                    Place::Module,
                    about name,
                    "{name} is {figure}, and the budget is {most}"
                );
            }
        }
    }
}

impl Registers {
    fn holds(self, binding: Binding) -> bool {
        self.space.is_none_or(|space| space == binding.space)
            && self.first <= binding.lower_bound
            && binding.upper_bound() <= self.last
    }
}

fn list(class: ResourceClass, allowed: &[Registers]) -> String {
    let text = |range: &Registers| {
        let first = Register::new(class, range.first, range.space.unwrap_or(0));
        let scope = if range.space.is_none() {
            " in any space"
        } else {
            ""
        };
        format!("{}{scope}", first.through(range.last))
    };
    match allowed {
        [] => format!("no {class}"),
        _ => allowed.iter().map(text).collect::<Vec<_>>().join(" or "),
    }
}
