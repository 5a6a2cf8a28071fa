//! What makes a root signature well formed, whatever shader it is for.

use std::ops::RangeInclusive;

use dxil_container::ResourceClass;
use dxil_container::root_signature::{
    APPEND, Comparison, DescriptorFlags, DescriptorRange, ParameterKind, RootSignature, Slot,
    SlotOwner, StaticSampler, UNBOUNDED, Visibility,
};

use super::{Fault, registers};

/// HLSL cannot spell the top one, which lifts a limit on the cbuffers of the lowest tier.
const ROOT_FLAGS: u32 = 0x8000_0fff;
pub(super) const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const MIP_LOD_BIASES: RangeInclusive<f32> = -16.0..=15.99;
const MAX_ANISOTROPY: u32 = 16;
/// One more than the last register, and than the last place in a table.
const END: u64 = 1 << 32;

const DATA_FLAGS: DescriptorFlags = DescriptorFlags(
    DescriptorFlags::DATA_VOLATILE.0
        | DescriptorFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE.0
        | DescriptorFlags::DATA_STATIC.0,
);
const DESCRIPTOR_FLAGS: DescriptorFlags = DescriptorFlags(
    DescriptorFlags::DESCRIPTORS_VOLATILE.0
        | DescriptorFlags::DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS.0,
);

/// Reports a fault of one part of the root signature.
macro_rules! fault {
    ($fault:expr, $owner:expr, $($message:tt)+) => {
        $fault(format_args!("{} {}", $owner, format_args!($($message)+)))
    };
}

pub(super) fn check(signature: &RootSignature, fault: Fault) {
    let unknown = signature.flags.0 & !ROOT_FLAGS;
    if unknown != 0 {
        fault!(
            fault,
            "the root signature",
            "has the unknown flags {unknown:#x}"
        );
    }
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let owner = SlotOwner::Descriptor(index);
        check_visibility(parameter.visibility, owner, fault);
        match &parameter.kind {
            ParameterKind::Table(ranges) => check_table(ranges, index, fault),
            ParameterKind::Cbv(it) | ParameterKind::Srv(it) | ParameterKind::Uav(it) => {
                check_flags(it.flags, DATA_FLAGS, owner, fault);
            }
            _ => {}
        }
    }
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        check_sampler(sampler, SlotOwner::StaticSampler(index), fault);
    }
    for Slot { space, owner, .. } in signature.slots() {
        if space >= FIRST_RESERVED_SPACE {
            fault!(
                fault,
                owner,
                "is in space {space:#x}, and those from {FIRST_RESERVED_SPACE:#x} are reserved"
            );
        }
    }

    for (earlier, later) in signature.coverage().overlaps() {
        let (these, those, other) = (registers(later), registers(earlier), earlier.owner);
        fault!(
            fault,
            later.owner,
            "({these}) overlaps {other} ({those}) in a stage that sees both"
        );
    }
}

fn check_visibility(visibility: Visibility, owner: SlotOwner, fault: Fault) {
    if visibility.name().is_none() {
        fault!(
            fault,
            owner,
            "has visibility {visibility}, and the last known one is 7"
        );
    }
}

fn check_table(ranges: &[DescriptorRange], table: usize, fault: Fault) {
    let is_sampler = |range: &DescriptorRange| range.class == ResourceClass::SAMPLER;
    if ranges.iter().any(is_sampler) && !ranges.iter().all(is_sampler) {
        let owner = SlotOwner::Descriptor(table);
        fault!(
            fault,
            owner,
            "mixes samplers with other descriptors in one table"
        );
    }
    let mut next = 0;
    for (index, range) in ranges.iter().enumerate() {
        let owner = SlotOwner::Range(table, index);
        let DescriptorRange {
            class,
            count,
            register,
            flags,
            ..
        } = *range;
        if class.register_letter().is_none() {
            fault!(
                fault,
                owner,
                "has type {}, and the last known one is 3",
                class.0
            );
        }
        if count == 0 {
            fault!(fault, owner, "has no descriptors");
        }
        let start = if range.offset == APPEND {
            next
        } else {
            range.offset.into()
        };
        let is_bounded = count != UNBOUNDED;
        next = if is_bounded {
            start + u64::from(count)
        } else {
            END
        };
        if start >= END {
            fault!(
                fault,
                owner,
                "is appended to a range that has no end, so it needs an offset"
            );
        } else if next > END {
            fault!(
                fault,
                owner,
                "has {count} descriptors from offset {start}, which overflows"
            );
        }
        if is_bounded && u64::from(register) + u64::from(count) > END {
            fault!(
                fault,
                owner,
                "has {count} registers from number {register}, which overflows"
            );
        }

        if is_sampler(range) {
            check_flags(flags, DESCRIPTOR_FLAGS, owner, fault);
            continue;
        }
        check_flags(flags, DESCRIPTOR_FLAGS | DATA_FLAGS, owner, fault);
        let contradiction = DescriptorFlags::DESCRIPTORS_VOLATILE | DescriptorFlags::DATA_STATIC;
        if flags.contains(contradiction) {
            fault!(
                fault,
                owner,
                "has the flags {contradiction}, which exclude each other"
            );
        }
    }
}

fn check_flags(flags: DescriptorFlags, allowed: DescriptorFlags, owner: SlotOwner, fault: Fault) {
    let (foreign, data) = (flags.without(allowed), flags & allowed & DATA_FLAGS);
    if !foreign.is_empty() {
        fault!(
            fault,
            owner,
            "has the flags {foreign}, and may have only {allowed}"
        );
    }
    if data.0.count_ones() > 1 {
        fault!(
            fault,
            owner,
            "has the flags {data}, which exclude each other"
        );
    }
}

fn check_sampler(sampler: &StaticSampler, owner: SlotOwner, fault: Fault) {
    let StaticSampler {
        filter,
        mip_lod_bias,
        max_anisotropy,
        comparison,
        ..
    } = *sampler;
    check_visibility(sampler.visibility, owner, fault);
    if !filter.is_known() {
        fault!(fault, owner, "has the unknown filter {filter}");
    }
    for (axis, mode) in "UVW".chars().zip(sampler.address) {
        if mode.name().is_none() {
            fault!(
                fault,
                owner,
                "has address{axis} {mode}, which must be from 1 to 5"
            );
        }
    }
    if !MIP_LOD_BIASES.contains(&mip_lod_bias) {
        let (least, most) = MIP_LOD_BIASES.into_inner();
        fault!(
            fault,
            owner,
            "has mipLODBias {mip_lod_bias}, which must be from {least} to {most}"
        );
    }
    if max_anisotropy > MAX_ANISOTROPY {
        fault!(
            fault,
            owner,
            "has maxAnisotropy {max_anisotropy}, and may have {MAX_ANISOTROPY}"
        );
    }
    if filter.is_comparison() && !(Comparison::NEVER..=Comparison::ALWAYS).contains(&comparison) {
        fault!(
            fault,
            owner,
            "compares with function {}, which must be from 1 to 8",
            comparison.0
        );
    }
    for (name, value) in [("minLOD", sampler.min_lod), ("maxLOD", sampler.max_lod)] {
        if value.is_nan() {
            fault!(fault, owner, "has a {name} that is not a number");
        }
    }
}
