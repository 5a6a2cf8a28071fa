//! Old forms that LLVM replaces as it loads a module.

use super::{Printer, fold::fold_constants};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The only version of debug information that LLVM 3.7 keeps.
const DEBUG_INFO_VERSION: u64 = 3;

/// The module as LLVM holds it: a copy only if that differs. Every id keeps its meaning.
pub(super) fn loaded(module: &Module) -> Cow<'_, Module> {
    let mut module = Cow::Borrowed(module);
    fold_constants(&mut module);
    upgrade_alias_tags(&mut module);
    upgrade_loop_hints(&mut module);
    module
}

impl Module {
    /// Whether LLVM drops any debug information as it loads the module, for want of a module flag
    /// that gives the version it knows.
    #[doc(hidden)]
    pub fn has_stale_debug_info(&self) -> bool {
        let version = |flag: &Option<MetadataId>| match *self.node((*flag)?)? {
            [_, Some(key), value, ..] if self.metadata_string(key)? == b"Debug Info Version" => {
                Some(value.and_then(|value| self.metadata_integer(value)))
            }
            _ => None,
        };
        let flags = self.named("llvm.module.flags").unwrap_or_default();
        flags.iter().find_map(version).flatten() != Some(DEBUG_INFO_VERSION)
    }
}

/// Turns each `!tbaa` that names a scalar type into an access to that type at offset 0.
fn upgrade_alias_tags(module: &mut Cow<'_, Module>) {
    let mut upgraded = FxHashMap::default();
    for index in 0..module.pools.attachments.len() {
        let attachment = module.pools.attachments[index];
        let old = match module.node(attachment.node) {
            _ if module.kind_name(attachment) != b"tbaa" => continue,
            Some(&[Some(base), _, _, ..]) if module[base].is_node() => continue,
            Some(&[name, parent, constant]) => Some(([name, parent], constant)),
            Some(_) => None,
            None => continue,
        };
        let module = module.to_mut();
        let tag = *upgraded.entry(attachment.node).or_insert_with(|| {
            let offset = module.add_integer(64, 0);
            let offset = module.add_metadata(Metadata::Value(offset));
            let scalar = old.map_or(attachment.node, |(scalar, _)| add_node(module, scalar));
            let access = [scalar, scalar, offset].map(Some).into_iter();
            add_node(module, access.chain(old.map(|(_, constant)| constant)))
        });
        module.pools.attachments[index].node = tag;
    }
}

fn add_node(
    module: &mut Module,
    operands: impl IntoIterator<Item = Option<MetadataId>>,
) -> MetadataId {
    let (distinct, operands) = (false, module.add_list(operands));
    module.add_metadata(Metadata::Node { distinct, operands })
}

fn upgrade_loop_hints(module: &mut Cow<'_, Module>) {
    for id in (0..module.metadata.len()).map(MetadataId::new) {
        let text = module.metadata_string(id).unwrap_or_default();
        let renamed = match text.strip_prefix(b"llvm.vectorizer.") {
            Some(b"unroll") => b"llvm.loop.interleave.count".to_vec(),
            Some(hint) => [b"llvm.loop.vectorize.", hint].concat(),
            None => continue,
        };
        let module = module.to_mut();
        module[id] = Metadata::String(module.add_text(renamed));
    }
}

impl Printer<'_> {
    /// Whether a global goes with the debug information that is left out.
    #[inline]
    pub(super) fn is_stripped(&self, global: GlobalId) -> bool {
        self.stripped_functions.contains(&Some(global))
    }

    #[inline]
    pub(super) fn is_stripped_call(&self, instruction: &Instruction) -> bool {
        self.stripped_functions != [None; 2]
            && (self.module.direct_call(instruction)).is_some_and(|call| self.is_stripped(call.0))
    }

    pub(super) fn find_stripped_functions(&mut self) {
        if self.stripped {
            self.stripped_functions = ["llvm.dbg.declare", "llvm.dbg.value"].map(|name| {
                let mut functions = self.module.functions().map(|function| function.0);
                functions.find(|&id| self.module.name(id) == name.as_bytes())
            });
        }
    }
}
