//! The rules on root signatures.

mod fit;
mod form;
mod make;
mod runtime;

use std::fmt;

use dxil_base::{Result, error};
use dxil_container::root_signature::{RootSignature, RootSignatureVersion, Slot};
use dxil_container::{FourCc, Part};
use dxil_shader::Register;

pub(super) use self::fit::{Fit, first_vertex_attribute, slot_for};
pub use self::make::RootSignatureNeeds;
use super::{Context, Findings, Options, Place, Rule, RuleSet};

const INCOMPATIBLE: Rule = Rule::CONTAINER_ROOT_SIGNATURE_INCOMPATIBLE;

/// The cbuffer of a shader's loose variables, which holds other things in each shader.
pub(super) const GLOBALS: &[u8] = b"$Globals";

/// Takes the message of each fault that a check finds.
type Fault<'a> = &'a dyn Fn(fmt::Arguments);

/// The registers that a slot binds, for a message.
fn registers(slot: &Slot) -> impl fmt::Display {
    Register::new(slot.class, slot.first, slot.space).through(slot.last)
}

/// Checks the root signature that a shader holds.
pub(super) fn check(cx: &Context) {
    let (place, parsed) = match cx.input.part(FourCc::RTS0) {
        _ if cx.is_library => return,
        Some(part) => (part.into(), part.decode(parse)),
        None if !cx.is_bare => return,
        None => match cx.program.root_signature() {
            Ok(bytes) if !bytes.is_empty() => {
                // Its offsets count from its own start, which is no place in the file.
                let parsed = parse(bytes).map_err(|fault| error!("!dx.rootSignature: {fault}"));
                (Place::Module, parsed)
            }
            _ => return,
        },
    };
    let signature = match parsed {
        Ok(signature) => signature,
        Err(fault) => return cx.fault(INCOMPATIBLE, &fault),
    };
    check_form(&signature, place, cx.options, cx);
    if cx.options.rules == RuleSet::Dxv {
        for novelty in newer_than_dxv(&signature) {
            report!(cx, INCOMPATIBLE, place, "{novelty}, which dxv refuses");
        }
    }
    let fit = Fit {
        shader: cx.shader,
        program: cx.program,
        stage: cx.stage,
        signature: &signature,
        root: "the embedded root signature",
    };
    fit.resources(&|subject, what| report!(cx, INCOMPATIBLE, place, about subject, "{what}"));
    if cx.options.rules == RuleSet::All {
        fit.heaps(&|heap, what| report!(cx, Rule::ROOTSIG_HEAP_FLAG, place, about heap, "{what}"));
    }
}

/// Checks a root signature that comes without a shader.
pub(super) fn check_alone(part: &Part, options: &Options, findings: &Findings) {
    match part.decode(RootSignature::parse) {
        Ok(signature) => check_form(&signature, part.into(), options, findings),
        Err(fault) => findings.fault(INCOMPATIBLE, &fault),
    }
}

/// Reads a root signature as `dxv` does, which is stricter about empty arrays than the format is.
fn parse(bytes: &[u8]) -> Result<RootSignature> {
    let signature = RootSignature::parse(bytes)?;
    let (size, wanted) = (bytes.len(), signature.size_for_dxc());
    if size < wanted && signature.version < RootSignatureVersion::V1_2 {
        let what = "an empty table or array stands too near its end for DXC, which wants";
        return Err(error!("the root signature has {size} bytes, and {what} {wanted}").at_byte(0));
    }
    Ok(signature)
}

fn check_form(signature: &RootSignature, place: Place, options: &Options, findings: &Findings) {
    form::check(signature, &|what| {
        report!(findings, INCOMPATIBLE, place, "{what}");
    });
    if options.rules == RuleSet::All {
        runtime::check(signature, place, findings);
        for novelty in newer_than_dxv(signature) {
            report!(
                findings,
                Rule::ROOTSIG_NEWER_THAN_DXV,
                place,
                "{novelty}, which Direct3D takes, but dxv refuses in a shader"
            );
        }
    }
}

/// A clause for each thing in a root signature that Direct3D has and `dxv` does not.
fn newer_than_dxv(signature: &RootSignature) -> impl Iterator<Item = String> {
    let version = (signature.version == RootSignatureVersion::V1_2)
        .then(|| format!("the root signature has version {}", signature.version));
    let filters = (signature.static_samplers.iter().enumerate())
        .filter(|(_, sampler)| sampler.filter.is_newer_than_dxc())
        .map(|(index, sampler)| format!("static sampler {index} has {}", sampler.filter));
    version.into_iter().chain(filters)
}
