//! What Direct3D asks of a root signature, and `dxv` does not check.

use dxil_container::root_signature::{
    AddressMode, BorderColor, DescriptorFlags, Filter, ParameterKind, RootFlags, RootSignature,
    RootSignatureVersion, SamplerFlags, SlotOwner, StaticSampler,
};

use super::Fault;
use crate::validate::{Findings, Place, Rule, Severity};

/// The most 32-bit values that a global root signature may ask the application for.
pub(super) const MAX_COST: u64 = 64;

/// Point or linear within a level, point between levels, and any reduction but a comparison.
const NON_NORMALIZED_FILTERS: [Filter; 6] = [
    Filter(0x00),
    Filter(0x14),
    Filter(0x100),
    Filter(0x114),
    Filter(0x180),
    Filter(0x194),
];

pub(super) fn check(signature: &RootSignature, place: Place, findings: &Findings) {
    let is_local = signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE);
    let cost = cost(signature);
    if !is_local && cost > MAX_COST {
        report!(
            findings,
            Rule::ROOTSIG_SIZE,
            place,
            "the root parameters cost {cost} DWORDs, and Direct3D allows {MAX_COST}"
        );
    }
    for slot in signature
        .slots()
        .iter()
        .filter(|slot| slot.first == u32::MAX)
    {
        report!(
            findings,
            Rule::ROOTSIG_REGISTER,
            place,
            "{} binds register {}, which is one past the last",
            slot.owner,
            slot.first
        );
    }
    check_range_flags(signature, &|what| {
        report!(findings, Rule::ROOTSIG_RANGE_FLAGS, place, "{what}");
    });
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        let owner = SlotOwner::StaticSampler(index);
        check_sampler(sampler, &|what| {
            report!(findings, Rule::ROOTSIG_SAMPLER, place, "{owner} {what}");
        });
        // Clang's proposal wants the flag, and Direct3D's specification calls it redundant.
        let (flag, colour) = (SamplerFlags::UINT_BORDER_COLOR, sampler.border_color);
        if signature.version >= RootSignatureVersion::V1_2
            && matches!(
                colour,
                BorderColor::OPAQUE_BLACK_UINT | BorderColor::OPAQUE_WHITE_UINT
            )
            && !sampler.flags.contains(flag)
        {
            findings.report_as(Rule::ROOTSIG_SAMPLER, Severity::Warning, place, || {
                format!("{owner} has borderColor {colour} without the flag {flag}")
            });
        }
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

fn check_range_flags(signature: &RootSignature, fault: Fault) {
    let contradiction = DescriptorFlags::DESCRIPTORS_VOLATILE
        | DescriptorFlags::DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS;
    for (table, parameter) in signature.parameters.iter().enumerate() {
        let ParameterKind::Table(ranges) = &parameter.kind else {
            continue;
        };
        for (index, range) in ranges.iter().enumerate() {
            if range.flags.contains(contradiction) {
                let owner = SlotOwner::Range(table, index);
                fault(format_args!(
                    "{owner} has the flags {contradiction}, which exclude each other"
                ));
            }
        }
    }
}

fn check_sampler(sampler: &StaticSampler, fault: Fault) {
    let StaticSampler {
        border_color,
        comparison,
        flags,
        ..
    } = *sampler;
    if border_color.name().is_none() {
        fault(format_args!(
            "has borderColor {border_color}, which must be from 0 to 4"
        ));
    }
    // With a comparison filter, this is one of dxv's rules.
    if comparison.name().is_none() && !sampler.filter.is_comparison() {
        fault(format_args!(
            "has comparisonFunc {comparison}, which must be from 0 to 8"
        ));
    }
    let unknown =
        flags.without(SamplerFlags::UINT_BORDER_COLOR | SamplerFlags::NON_NORMALIZED_COORDINATES);
    if !unknown.is_empty() {
        fault(format_args!("has the unknown flags {unknown}"));
    }
    if flags.contains(SamplerFlags::UINT_BORDER_COLOR)
        && matches!(
            border_color,
            BorderColor::OPAQUE_BLACK | BorderColor::OPAQUE_WHITE
        )
    {
        fault(format_args!(
            "has the flag UINT_BORDER_COLOR, but the floating-point {border_color}"
        ));
    }
    if flags.contains(SamplerFlags::NON_NORMALIZED_COORDINATES) {
        check_non_normalized(sampler, &|what| {
            fault(format_args!(
                "has the flag NON_NORMALIZED_COORDINATES, so {what}"
            ));
        });
    }
}

fn check_non_normalized(sampler: &StaticSampler, fault: Fault) {
    if !NON_NORMALIZED_FILTERS.contains(&sampler.filter) {
        fault(format_args!(
            "its filter must be MIN_MAG_MIP_POINT or MIN_MAG_LINEAR_MIP_POINT, with no \
             comparison, and not {}",
            sampler.filter
        ));
    }
    for (name, level) in [("minLOD", sampler.min_lod), ("maxLOD", sampler.max_lod)] {
        if level != 0.0 {
            fault(format_args!("{name} must be 0, and not {level:?}"));
        }
    }
    for (axis, mode) in "UV".chars().zip(sampler.address) {
        if !matches!(mode, AddressMode::CLAMP | AddressMode::BORDER) {
            fault(format_args!(
                "address{axis} must be CLAMP or BORDER, and not {mode}"
            ));
        }
    }
}
