//! What LLVM refuses as it loads a module, although our reader keeps it.

use super::{Place, Report, layout};
use crate::ir::{DebugField, MetadataId, Module};
use dxil_base::text::printable;

/// The checks that a module must pass even if it is only loaded, and never verified.
#[doc(hidden)]
pub struct Loader<'a> {
    module: &'a Module,
    report: Report<'a>,
}

impl<'a> Loader<'a> {
    pub fn new(module: &'a Module, report: Report<'a>) -> Self {
        Self { module, report }
    }

    pub fn check_data_layout(&self) {
        let text = &self.module[self.module.data_layout];
        let rules = text.split(|&byte| byte == b'-');
        for rule in rules.filter(|rule| !text.is_empty() && !layout::is_rule(rule)) {
            let rule = printable(rule);
            malformed!(
                self,
                Place::Module,
                "\"{rule}\" cannot be part of a data layout"
            );
        }
    }

    pub fn check_records(&self) {
        let module = self.module;
        // Clang's writer leaves a group empty if it can express none of its attributes.
        if (module.attribute_groups.iter()).any(|group| group.attributes.is_empty()) {
            malformed!(self, Place::Module, "a group of attributes is empty");
        }
        // LLVM's hash table keeps the two highest numbers for itself.
        for kind in (module.metadata_kinds.iter()).filter(|it| it.number >= u32::MAX - 1) {
            let number = kind.number;
            malformed!(
                self,
                Place::Module,
                "no kind of metadata can be number {number}"
            );
        }
        let ids = (0..module.metadata.len()).map(MetadataId::new);
        for (id, node) in ids.filter_map(|id| Some((id, module.debug_node(id)?))) {
            for (&(field, _), &value) in node.kind.fields().iter().zip(node.fields) {
                if let DebugField::Reference(Some(target)) = value
                    && module.metadata_string(target).is_none()
                    && node.kind.holds_string(field)
                {
                    let (kind, id) = (node.kind.name(), id.index());
                    malformed!(
                        self,
                        Place::Module,
                        "{field} of the {kind} in metadata {id} is not a string"
                    );
                }
            }
        }
    }
}
