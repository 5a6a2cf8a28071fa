//! Debug information: what each field may refer to.

use crate::ir::DebugKind::{self, *};
use crate::ir::{DebugField, MetadataId, Module};

use super::{Place, Verifier};

const TYPES: &[DebugKind] = &[
    DIBasicType,
    DIDerivedType,
    DICompositeType,
    DISubroutineType,
];
const LOCAL_SCOPES: &[DebugKind] = &[DISubprogram, DILexicalBlock, DILexicalBlockFile];
const OUTER_SCOPES: &[DebugKind] = &[DIFile, DICompileUnit, DINamespace, DIModule];

pub(super) fn check(verifier: &Verifier) {
    let module = verifier.module;
    for location in &module.locations {
        let fits = |field, target| suits(module, DILocation, field, target);
        if location.scope.is_some()
            && !(fits("scope", location.scope) && fits("inlinedAt", location.inlined_at))
        {
            malformed!(
                verifier,
                Place::Module,
                "the location of line {} is not in a function's scope",
                location.line
            );
        }
    }
    for id in (0..module.metadata.len()).map(MetadataId::new) {
        let Some(node) = module.debug_node(id) else {
            continue;
        };
        for (&(field, _), &value) in node.kind.fields().iter().zip(node.fields) {
            if matches!(value, DebugField::Reference(target) if !suits(module, node.kind, field, target))
            {
                malformed!(
                    verifier,
                    Place::Module,
                    "{field} of the {} in metadata {} is of the wrong kind",
                    node.kind.name(),
                    id.index()
                );
            }
        }
    }
}

fn suits(module: &Module, holder: DebugKind, field: &str, target: Option<MetadataId>) -> bool {
    let is = |kinds: &[DebugKind]| {
        target
            .and_then(|it| module.debug_node(it))
            .is_some_and(|it| kinds.contains(&it.kind))
    };
    // A type can also be named by its identifier.
    let is_type = || {
        is(TYPES)
            || target
                .and_then(|it| module.metadata_string(it))
                .is_some_and(|it| !it.is_empty())
    };
    match (holder, field, target) {
        (DILocation | DILexicalBlock | DILexicalBlockFile | DILocalVariable, "scope", _) => {
            is(LOCAL_SCOPES)
        }
        (DICompileUnit, "file", _) => is(&[DIFile]),
        (_, _, None)
        | (DIModule | DILexicalBlock | DILexicalBlockFile, ..)
        | (DISubprogram | DINamespace, "file", _) => true,
        (_, "file", _) => is(&[DIFile]),
        (_, "inlinedAt", _) => is(&[DILocation]),
        (_, "scope", _) => is(LOCAL_SCOPES) || is(OUTER_SCOPES) || is_type(),
        (DISubprogram, "type", _) => is(&[DISubroutineType]),
        (DISubprogram, "declaration", _) => is(&[DISubprogram]),
        (_, "declaration", _) => is(&[DIDerivedType]),
        (_, "type" | "baseType" | "containingType" | "vtableHolder", _) => is_type(),
        (_, "function" | "variable", Some(id)) => module.metadata_value(id).is_some(),
        (
            _,
            "elements" | "types" | "templateParams" | "variables" | "enums" | "retainedTypes"
            | "subprograms" | "globals" | "imports",
            Some(id),
        ) => module.node(id).is_some(),
        _ => true,
    }
}
