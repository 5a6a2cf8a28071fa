//! The rules on root signatures.

mod fit;
mod form;

use std::fmt;

use dxil_base::{Result, error};
use dxil_container::root_signature::{
    ParameterKind, RootFlags, RootSignature, RootSignatureVersion,
};
use dxil_container::{FourCc, Part};

pub(super) use self::fit::{Fit, slot_for};
use super::{Context, Findings, Options, Place, Rule, RuleSet};

const INCOMPATIBLE: Rule = Rule::CONTAINER_ROOT_SIGNATURE_INCOMPATIBLE;

/// The most 32-bit values that a global root signature may ask the application for.
const MAX_COST: u64 = 64;

/// Takes the message of each fault that a check finds.
type Fault<'a> = &'a dyn Fn(fmt::Arguments);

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
    let fit = Fit {
        shader: cx.shader,
        program: cx.program,
        stage: cx.stage,
        signature: &signature,
        root: "the embedded root signature",
    };
    fit.resources(&|what| report!(cx, INCOMPATIBLE, place, "{what}"));
    if cx.options.rules == RuleSet::All {
        fit.heaps(&|what| report!(cx, Rule::ROOTSIG_HEAP_FLAG, place, "{what}"));
    }
}

/// Checks a root signature that comes without a shader.
pub(super) fn check_alone(part: &Part, options: &Options, findings: &Findings) {
    let later = RootSignatureVersion::V1_2;
    if part.data.starts_with(&later.0.to_le_bytes()) {
        return report!(
            findings,
            Rule::ROOTSIG_UNCHECKED,
            part,
            "the root signature has version {later}, and only 1.0 and 1.1 are checked"
        );
    }
    match part.decode(RootSignature::parse) {
        Ok(signature) => check_form(&signature, part.into(), options, findings),
        Err(fault) => findings.fault(INCOMPATIBLE, &fault),
    }
}

/// Reads a root signature as `dxv` does, which is stricter about empty arrays than the format is.
fn parse(bytes: &[u8]) -> Result<RootSignature> {
    let signature = RootSignature::parse(bytes)?;
    let (size, wanted) = (bytes.len(), signature.size_for_dxc());
    if size < wanted {
        let what = "an empty table or array stands too near its end for DXC, which wants";
        return Err(error!("the root signature has {size} bytes, and {what} {wanted}").at_byte(0));
    }
    Ok(signature)
}

fn check_form(signature: &RootSignature, place: Place, options: &Options, findings: &Findings) {
    form::check(signature, &|what| {
        report!(findings, INCOMPATIBLE, place, "{what}");
    });
    let is_local = signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE);
    let cost = cost(signature);
    if options.rules == RuleSet::All && !is_local && cost > MAX_COST {
        report!(
            findings,
            Rule::ROOTSIG_SIZE,
            place,
            "the root parameters cost {cost} DWORDs, and Direct3D allows {MAX_COST}"
        );
    }
}

fn cost(signature: &RootSignature) -> u64 {
    let parameters = signature.parameters.iter();
    let costs = parameters.map(|parameter| match &parameter.kind {
        ParameterKind::Table(_) => 1,
        ParameterKind::Constants(constants) => constants.count.into(),
        _ => 2_u64,
    });
    costs.sum()
}
