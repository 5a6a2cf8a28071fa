//! The wave sizes that an entry point asks for.

use dxil_bitcode::ir::{MetadataId, Value};
use dxil_container::ShaderKind;

use super::entry::{Entry, fail};
use crate::validate::{Context, Place, Rule};

const SIZE_TAG: u64 = 11;
const RANGE_TAG: u64 = 23;

/// Checks how the sizes are stated. It reads the nodes, since the typed model has only the last
/// pair of each tag.
pub(super) fn check_tags(cx: &Context) {
    let module = cx.module;
    let entries = module.named("dx.entryPoints").unwrap_or_default();
    for entry in entries.iter().filter_map(|&entry| module.node(entry?)) {
        let Some(properties) = entry.last().and_then(|&it| module.node(it?)) else {
            continue;
        };
        let place = match entry[0].and_then(|it| module.metadata_value(it)) {
            Some(Value::Global(function)) => Place::Global(function),
            _ => Place::Module,
        };
        let mut stated = 0;
        for &[tag, value] in properties.as_chunks().0 {
            if let Some(tag @ (SIZE_TAG | RANGE_TAG)) =
                tag.and_then(|it| module.metadata_integer(it))
            {
                stated += 1;
                check_tag(cx, place, tag, value, stated);
            }
        }
    }
}

fn check_tag(cx: &Context, place: Place, tag: u64, value: Option<MetadataId>, stated: u32) {
    let model = cx.shader_model;
    if tag == RANGE_TAG && !model.at_least(6, 8) {
        report!(
            cx,
            Rule::SM_WAVE_SIZE_RANGE_NEEDS_SM68_PLUS,
            place,
            "a range of wave sizes needs shader model 6.8, not {model}"
        );
    }
    // Another stage may have no wave size in any form, which is a rule of its own.
    if !matches!(cx.stage, ShaderKind::COMPUTE | ShaderKind::LIBRARY) {
        return;
    }
    if stated == 2 {
        report!(
            cx,
            Rule::SM_WAVE_SIZE_TAG_DUPLICATE,
            place,
            "the wave size is stated twice"
        );
    }
    let count = value
        .and_then(|it| cx.module.node(it))
        .map_or(0, <[_]>::len);
    if tag == RANGE_TAG && count != 3 {
        report!(
            cx,
            Rule::SM_WAVE_SIZE_RANGE_EXPECTS_THREE_PARAMS,
            place,
            "the range of wave sizes has {count} numbers, and must have 3"
        );
    }
    if tag == SIZE_TAG && count != 1 {
        report!(
            cx,
            Rule::SM_WAVE_SIZE_EXPECTS_ONE_PARAM,
            place,
            "the wave size has {count} numbers, and must have 1"
        );
    }
    if tag == SIZE_TAG && (!model.at_least(6, 6) || model.at_least(6, 8)) {
        report!(
            cx,
            Rule::SM_WAVE_SIZE_NEEDS_SM66_OR67,
            place,
            "the tag for a single wave size needs shader model 6.6 or 6.7, not {model}"
        );
    }
}

pub(super) fn check_sizes(entry: &Entry) {
    let [least, most, preferred] = entry.properties.wave_sizes();
    let is_valid = |what: &str, size: u32| {
        let is_valid = size.is_power_of_two() && (4..=128).contains(&size);
        if !is_valid {
            fail!(
                entry,
                SM_WAVE_SIZE_VALUE,
                "the {what} is {size}, and must be a power of two from 4 to 128"
            );
        }
        is_valid
    };
    if least == 0 {
        if most != 0 || preferred != 0 {
            fail!(
                entry,
                SM_WAVE_SIZE_ALL_ZERO_WHEN_UNDEFINED,
                "there is no least wave size, so the greatest, {most}, and the preferred, \
                 {preferred}, must be 0"
            );
        }
        return;
    }
    if entry.stage != ShaderKind::COMPUTE && !entry.is_node() {
        fail!(
            entry,
            SM_WAVE_SIZE_ON_COMPUTE_OR_NODE,
            "the {} stage cannot ask for a wave size",
            entry.stage
        );
    }
    if most == 0 {
        if is_valid("wave size", least) && preferred != 0 {
            fail!(
                entry,
                SM_WAVE_SIZE_MAX_AND_PREFERRED_ZERO_WHEN_NO_RANGE,
                "the only wave size is {least}, so the preferred size must be 0, not {preferred}"
            );
        }
        return;
    }
    // DXC lets a range of one size pass, whatever it prefers.
    if !is_valid("least wave size", least) || !is_valid("greatest wave size", most) || least == most
    {
        return;
    }
    if most < least {
        fail!(
            entry,
            SM_WAVE_SIZE_MAX_GREATER_THAN_MIN,
            "the greatest wave size, {most}, is below the least, {least}"
        );
    } else if preferred != 0
        && is_valid("preferred wave size", preferred)
        && !(least..=most).contains(&preferred)
    {
        fail!(
            entry,
            SM_WAVE_SIZE_PREFERRED_IN_RANGE,
            "the preferred wave size is {preferred}, and must be from {least} to {most}"
        );
    }
}
