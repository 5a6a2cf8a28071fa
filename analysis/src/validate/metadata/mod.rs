//! The rules on metadata: resources, signatures, entry points, flags and the shader model.

mod cbuffers;
mod compatibility;
mod element;
mod elements;
mod entry;
mod flags;
mod interfaces;
mod packing;
mod ranges;
mod records;
mod resources;
mod signatures;
mod stages;
mod tessellation;
mod versions;
mod waves;

use self::entry::Entry;
use super::Context;

pub(super) fn check(cx: &Context) {
    versions::check(cx);
    records::check(cx);
    waves::check_tags(cx);
    resources::check(cx);
    cbuffers::check(cx);
    flags::check(cx);
    for entry in Entry::all(cx) {
        stages::check(&entry);
        waves::check_sizes(&entry);
        compatibility::check(&entry);
        interfaces::check(&entry);
    }
}
