//! The metadata that LLVM itself reads: idents, module flags and `!range`.

use crate::ir::{MetadataId, Module, Op, TypeId};
use dxil_base::text::printable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Site, Verifier};
use std::cell::RefCell;

// What linking does with a module flag.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;

pub(super) fn check(verifier: &Verifier) {
    let module = verifier.module;
    let nodes = |name| {
        module
            .named(name)
            .unwrap_or_default()
            .iter()
            .flatten()
            .map(|&id| module.node(id))
    };
    for ident in nodes("llvm.ident") {
        if !matches!(ident, Some(&[Some(only)]) if module.metadata_string(only).is_some()) {
            malformed!(
                verifier,
                Place::Module,
                "each node of !llvm.ident must hold one string"
            );
        }
    }

    let (mut values, mut requirements) = (FxHashMap::default(), Vec::new());
    for flag in nodes("llvm.module.flags") {
        let Some((behavior, key, value)) = parse_flag(module, flag) else {
            malformed!(
                verifier,
                Place::Module,
                "a module flag must hold a number from 1 to 6, a name and a value that suits the number"
            );
            continue;
        };
        if behavior == REQUIRE {
            requirements.push((key, value));
        } else if values.insert(key, value).is_some() {
            malformed!(
                verifier,
                Place::Module,
                "the module flag \"{}\" stands twice",
                printable(key)
            );
        }
    }
    let plain = |id: Option<MetadataId>| {
        id.map(|id| (module.metadata_integer(id), module.metadata_string(id)))
    };
    for (key, value) in requirements {
        if values
            .get(key)
            .is_none_or(|&actual| plain(actual) != plain(value))
        {
            malformed!(
                verifier,
                Place::Module,
                "the module flag \"{}\" lacks the value that another requires",
                printable(key)
            );
        }
    }
}

/// A flag's behavior, key and value; for a requirement, the key and value that it asks for.
fn parse_flag<'a>(
    module: &'a Module,
    flag: Option<&[Option<MetadataId>]>,
) -> Option<(u64, &'a [u8], Option<MetadataId>)> {
    let &[behavior, key, value] = flag? else {
        return None;
    };
    let (behavior, key) = (
        module.metadata_integer(behavior?)?,
        module.metadata_string(key?)?,
    );
    match behavior {
        REQUIRE => match *module.node(value?)? {
            [key, value] => Some((behavior, module.metadata_string(key?)?, value)),
            _ => None,
        },
        APPEND | APPEND_UNIQUE if !module[value?].is_node() => None,
        1..=APPEND_UNIQUE => Some((behavior, key, value)),
        _ => None,
    }
}

/// The `!range` nodes that have been checked, each with the type that it was for.
#[derive(Default)]
pub(super) struct Ranges(RefCell<FxHashSet<(MetadataId, TypeId)>>);

impl Ranges {
    pub fn check(&self, verifier: &Verifier, site: &Site, node: MetadataId) {
        let ty = site.instruction.ty;
        if !matches!(
            site.instruction.op,
            Op::Load { .. } | Op::Call { .. } | Op::Invoke { .. }
        ) {
            malformed!(verifier, site.place(), "!range is only for loads and calls");
        } else if self.0.borrow_mut().insert((node, ty))
            && are_ranges(site.module, node, ty) != Some(true)
        {
            malformed!(
                verifier,
                site.place(),
                "!range must hold pairs of {} that are in order, not empty and apart from each other",
                verifier.type_text(ty)
            );
        }
    }
}

fn are_ranges(module: &Module, node: MetadataId, ty: TypeId) -> Option<bool> {
    let bound = |id: &Option<MetadataId>| {
        let value = module.metadata_value((*id)?)?;
        module
            .signed_integer(value)
            .filter(|_| module.constant_type(value) == Some(ty))
    };
    let bounds: Vec<i64> = module
        .node(node)?
        .iter()
        .map(bound)
        .collect::<Option<_>>()?;
    // The last range may wrap around, as long as it ends before the first starts.
    let (&end, rest) = bounds.split_last()?;
    Some(
        bounds.len().is_multiple_of(2)
            && rest.is_sorted_by(|a, b| a < b)
            && (end > *rest.last()? || end < rest[0]),
    )
}
