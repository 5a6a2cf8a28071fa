//! The rules on one file that DXC has not got.

use std::cell::LazyCell;

use dxil_base::Result;
use dxil_container::input::{Input, Wrapper};
use dxil_container::{DigestState, FourCc, Part, ResourceClass, ShaderHash};
use dxil_shader::metadata::Resource;
use dxil_shader::{Depth, ModulePart, Program, Register, ResourceView};

use super::context::TRIPLE;
use super::{
    Context, Findings, Options, Place, Report, Rule, RuleSet, Severity,
    text::{clipped, shorten},
};

pub(super) const ONCE_SIGNED: &str = "the digest is valid, so a validator once signed this file, perhaps an \
    older one with other rules";

/// Checks what needs no module.
pub(super) fn check_file(input: &Input, options: &Options, findings: &Findings) {
    // The container in a PDB is never signed.
    if input.wrapper() == Some(Wrapper::Pdb) {
        return;
    }
    let policy = options.policy.as_ref();
    let must_be_signed = options.require_signed || policy.is_some_and(|it| it.requires_signing());
    if must_be_signed || options.rules == RuleSet::All {
        check_digest(input, must_be_signed, findings);
    }

    if let Some(policy) = policy {
        policy.check_file(input, findings);
    }
}

/// Finishes the report on a file, whose input is missing if it could not be read.
pub(super) fn conclude(findings: Findings, input: Option<&Input>, options: &Options) -> Report {
    let mut report = findings.into_report();
    if let Some(policy) = &options.policy {
        policy.grade(&mut report);
    }
    let mut findings = report.findings.iter();
    if findings.any(|it| it.rule.is_dxv() && it.severity == Severity::Error)
        && let Some(container) = input.and_then(Input::container)
        && container.digest_state() == DigestState::Valid
    {
        report.notes.push(ONCE_SIGNED.into());
    }
    report
}

fn check_digest(input: &Input, must_be_signed: bool, findings: &Findings) {
    let say = |rule: Rule, message: &str| {
        let severity = if must_be_signed {
            Severity::Error
        } else {
            rule.severity()
        };
        findings.report_as(rule, severity, Place::File, || message.into());
    };
    let Some(container) = input.container() else {
        if must_be_signed {
            say(
                Rule::DIGEST_UNSIGNED,
                "the file is no container, so it cannot be signed",
            );
        }
        return;
    };
    match container.digest_state() {
        DigestState::Valid => {}
        DigestState::Unsigned => {
            say(
                Rule::DIGEST_UNSIGNED,
                "the digest is all 00: no validator has signed the file",
            );
        }
        DigestState::Bypass => {
            say(
                Rule::DIGEST_BYPASS,
                "the digest is all 01, which asks Direct3D not to check it",
            );
        }
        DigestState::Preview => {
            say(
                Rule::DIGEST_PREVIEW,
                "the digest is all 02, the mark of a preview shader model",
            );
        }
        _ => report!(
            findings,
            Rule::DIGEST_MISMATCH,
            Place::File,
            "the digest is {}, but the file's bytes give {}",
            hex(container.digest),
            hex(container.expected_digest())
        ),
    }
}

fn check_hash(cx: &Context) {
    let input = cx.input;
    let (Some(part), Some(code)) = (input.part(FourCc::HASH), input.part(FourCc::DXIL)) else {
        return;
    };
    // Other rules report a part that cannot be read.
    let (Ok(stated), Ok(program)) = (ShaderHash::parse(part.data), code.program()) else {
        return;
    };
    if stated.includes_source() {
        return;
    }
    // Another compiler, such as that for the Xbox, hashes other bytes.
    if cx.module[cx.module.triple] != *TRIPLE.as_bytes() {
        return cx.note(format!(
            "the shader hash is not checked, since the target is not {TRIPLE}"
        ));
    }
    let actual = ShaderHash::of_bitcode(program.bitcode).digest;
    if stated.digest != actual {
        let (stated, actual) = (hex(stated.digest), hex(actual));
        report!(
            cx,
            Rule::HASH_MISMATCH,
            part,
            "the shader hash is {stated}, but the program's bitcode gives {actual}"
        );
    }
}

fn hex(digest: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(digest))
}

/// Checks what needs the module.
pub(super) fn check(cx: &Context) {
    check_hash(cx);
    if let Some(part) = cx.input.part(FourCc::STAT)
        && let Err(fault) = check_reflection(cx, part)
    {
        cx.fault(Rule::STAT_READABLE, &fault);
    }
}

fn check_reflection(cx: &Context, part: &Part) -> Result<()> {
    let reflection = cx
        .shader
        .first_of(&[ModulePart::Reflection], Depth::Declarations)?;
    let described = reflection.resources()?;
    // Each module's own names, since they may be what differs.
    let views = |program| LazyCell::new(move || Program::resources_described_by(program, program));
    let (stat_views, dxil_views) = (views(reflection), views(cx.program));
    let label = |views: &Result<Vec<ResourceView>>, position: usize| {
        views
            .as_ref()
            .map(|views| views[position].label())
            .unwrap_or_default()
    };
    macro_rules! mismatch {
        ($subject:expr, $($message:tt)+) => {
            report!(cx, Rule::STAT_RESOURCE_MISMATCH, part, about $subject, $($message)+)
        };
    }
    for &class in ResourceClass::ALL {
        let mut in_stat = (described.start_of(class)..).zip(described.of_class(class));
        for (position, bound) in (cx.resources.start_of(class)..).zip(cx.resources.of_class(class))
        {
            let (name, subject) = (
                || cx.resource_name_at(position),
                || cx.resource_subject(position),
            );
            let Some((stat_position, stated)) = in_stat.next() else {
                mismatch!(subject(), "{} is in DXIL, but not in STAT", name());
                continue;
            };
            let names = [&reflection.module()[stated.name], &cx.module[bound.name]].map(clipped);
            if !bound.name.is_empty() && names[0] != names[1] {
                mismatch!(
                    subject(),
                    "STAT has {} where DXIL has {}",
                    label(&stat_views, stat_position),
                    label(&dxil_views, position)
                );
            }
            if (bound.binding, bound.ty) == (stated.binding, stated.ty) {
                continue;
            }
            for ((what, stat), (_, dxil)) in facts(stated).into_iter().zip(facts(bound)) {
                if stat != dxil {
                    mismatch!(
                        subject(),
                        "the {what} of {} is {stat} in STAT, but {dxil} in DXIL",
                        name()
                    );
                }
            }
        }
        for (position, stated) in in_stat {
            mismatch!(
                shorten(&reflection.module()[stated.name]),
                "{} is in STAT, but not in DXIL",
                label(&stat_views, position)
            );
        }
    }
    Ok(())
}

/// What both modules state of a resource. STAT is written for the newest validator, so it may have
/// properties besides, such as 64-bit atomics, that the program's validator does not know.
fn facts(resource: &Resource) -> [(&'static str, String); 11] {
    let (ty, binding) = (resource.ty, resource.binding);
    let first = Register::new(ty.class, binding.lower_bound, binding.space);
    [
        ("binding", first.through(binding.upper_bound()).to_string()),
        ("kind", ty.kind.to_string()),
        ("element type", ty.element_type.to_string()),
        ("stride", ty.stride.to_string()),
        ("size", ty.size.to_string()),
        ("sample count", ty.sample_count.to_string()),
        ("feedback type", ty.feedback.to_string()),
        ("sampler type", ty.sampler.to_string()),
        ("counter flag", ty.has_counter.to_string()),
        ("globallycoherent flag", ty.globally_coherent.to_string()),
        ("rasterizer-ordered flag", ty.rasterizer_ordered.to_string()),
    ]
}
