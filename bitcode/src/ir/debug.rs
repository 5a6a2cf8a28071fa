//! Debug information: the fields of each kind of node, and source locations.

use super::{Metadata, MetadataId, Module};

/// Where in the source an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The line, or 0.
    pub line: u32,
    /// The column, or 0.
    pub column: u32,
    /// The subprogram or lexical block. LLVM drops a location that has none.
    pub scope: Option<MetadataId>,
    /// The location of the call that was inlined.
    pub inlined_at: Option<MetadataId>,
}

/// The value of a debug node's field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugField {
    /// A number, flag or DWARF code; a signed one in two's complement.
    Number(u64),
    /// A string, value or node, or `null`.
    Reference(Option<MetadataId>),
}

/// How a debug node's record holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// As it is.
    Number,
    /// With its sign in bit 0.
    Signed,
    /// As id + 1, with 0 for `null`.
    Reference,
    /// As the plain id.
    Required,
}

macro_rules! debug_kinds {
    ($($kind:ident = $code:literal {
        $($field:literal: $how:ident),* $(; optional $last:literal)? $(; rest $rest:ident)?
    })*) => {
        /// A kind of debug node. Its number is its record's code.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum DebugKind {
            $(#[doc = concat!("`!", stringify!($kind), "`.")] $kind = $code,)*
        }

        impl DebugKind {
            /// The name that a listing gives it, such as `DIFile`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind),)* }
            }

            /// The fields that every such node has, in record order, as a listing names them.
            pub fn fields(self) -> &'static [(&'static str, FieldKind)] {
                match self {
                    $(Self::$kind => &[
                        $(($field, FieldKind::$how),)* $(($last, FieldKind::Number))?
                    ],)*
                }
            }

            /// The kind of the further fields, for a node that has any number of them.
            pub fn rest(self) -> Option<FieldKind> {
                match self { $(Self::$kind => None$(.or(Some(FieldKind::$rest)))?,)* }
            }

            /// How many fields a record must hold; one that it omits is zero.
            pub(crate) fn required_fields(self) -> usize {
                match self { $(Self::$kind => <[&str]>::len(&[$($field),*]),)* }
            }

            pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
                let kinds = [$(Self::$kind),*];
                kinds.into_iter().find(|kind| kind.name().as_bytes() == name)
            }

            pub(crate) fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$kind),)*
                    _ => None,
                }
            }
        }
    };
}

debug_kinds! {
    DILocation = 7 { "line": Number, "column": Number, "scope": Required, "inlinedAt": Reference }
    GenericDINode = 12 { "tag": Number, "version": Number, "header": Reference; rest Reference }
    DISubrange = 13 { "count": Number, "lowerBound": Signed }
    DIEnumerator = 14 { "value": Signed, "name": Reference }
    DIBasicType = 15 {
        "tag": Number, "name": Reference, "size": Number, "align": Number, "encoding": Number
    }
    DIFile = 16 { "filename": Reference, "directory": Reference }
    DIDerivedType = 17 {
        "tag": Number, "name": Reference, "file": Reference, "line": Number, "scope": Reference,
        "baseType": Reference, "size": Number, "align": Number, "offset": Number, "flags": Number,
        "extraData": Reference
    }
    DICompositeType = 18 {
        "tag": Number, "name": Reference, "file": Reference, "line": Number, "scope": Reference,
        "baseType": Reference, "size": Number, "align": Number, "offset": Number, "flags": Number,
        "elements": Reference, "runtimeLang": Number, "vtableHolder": Reference,
        "templateParams": Reference, "identifier": Reference
    }
    DISubroutineType = 19 { "flags": Number, "types": Reference }
    DICompileUnit = 20 {
        "language": Number, "file": Reference, "producer": Reference, "isOptimized": Number,
        "flags": Reference, "runtimeVersion": Number, "splitDebugFilename": Reference,
        "emissionKind": Number, "enums": Reference, "retainedTypes": Reference,
        "subprograms": Reference, "globals": Reference, "imports": Reference; optional "dwoId"
    }
    DISubprogram = 21 {
        "scope": Reference, "name": Reference, "linkageName": Reference, "file": Reference,
        "line": Number, "type": Reference, "isLocal": Number, "isDefinition": Number,
        "scopeLine": Number, "containingType": Reference, "virtuality": Number,
        "virtualIndex": Number, "flags": Number, "isOptimized": Number, "function": Reference,
        "templateParams": Reference, "declaration": Reference, "variables": Reference
    }
    DILexicalBlock = 22 { "scope": Reference, "file": Reference, "line": Number, "column": Number }
    DILexicalBlockFile = 23 { "scope": Reference, "file": Reference, "discriminator": Number }
    DINamespace = 24 { "scope": Reference, "file": Reference, "name": Reference, "line": Number }
    DITemplateTypeParameter = 25 { "name": Reference, "type": Reference }
    DITemplateValueParameter = 26 {
        "tag": Number, "name": Reference, "type": Reference, "value": Reference
    }
    DIGlobalVariable = 27 {
        "scope": Reference, "name": Reference, "linkageName": Reference, "file": Reference,
        "line": Number, "type": Reference, "isLocal": Number, "isDefinition": Number,
        "variable": Reference, "declaration": Reference
    }
    DILocalVariable = 28 {
        "tag": Number, "scope": Reference, "name": Reference, "file": Reference, "line": Number,
        "type": Reference, "arg": Number, "flags": Number
    }
    DIExpression = 29 { ; rest Number }
    DIObjCProperty = 30 {
        "name": Reference, "file": Reference, "line": Number, "getter": Reference,
        "setter": Reference, "attributes": Number, "type": Reference
    }
    DIImportedEntity = 31 {
        "tag": Number, "scope": Reference, "entity": Reference, "line": Number, "name": Reference
    }
    DIModule = 32 {
        "scope": Reference, "name": Reference, "configMacros": Reference,
        "includePath": Reference, "isysroot": Reference
    }
}

impl DebugKind {
    /// Whether the field of this name is meant to refer to a string.
    #[doc(hidden)]
    pub fn holds_string(self, field: &str) -> bool {
        match field {
            "flags" => self == Self::DICompileUnit,
            "name" | "linkageName" | "header" | "filename" | "directory" | "identifier"
            | "producer" | "splitDebugFilename" | "setter" | "getter" | "configMacros"
            | "includePath" | "isysroot" => true,
            _ => false,
        }
    }

    /// How the record holds the field at `index`.
    pub(crate) fn field_kind(self, index: usize) -> Option<FieldKind> {
        let declared = self.fields().get(index);
        declared.map(|field| field.1).or(self.rest())
    }
}

/// A debug node whose fields are read by name. A field may refer to metadata of any kind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DebugNode<'a> {
    module: &'a Module,
    /// Which kind of node.
    pub kind: DebugKind,
    /// The fields, in the order of [`DebugKind::fields`].
    pub fields: &'a [DebugField],
}

impl<'a> DebugNode<'a> {
    fn field(self, name: &str) -> Option<DebugField> {
        let index = self.kind.fields().iter().position(|field| field.0 == name);
        self.fields.get(index?).copied()
    }

    /// A numeric field.
    pub fn number(self, name: &str) -> Option<u64> {
        match self.field(name)? {
            DebugField::Number(number) => Some(number),
            DebugField::Reference(_) => None,
        }
    }

    /// What a field refers to.
    pub fn reference(self, name: &str) -> Option<MetadataId> {
        match self.field(name)? {
            DebugField::Reference(id) => id,
            DebugField::Number(_) => None,
        }
    }

    /// The string that a field refers to.
    pub fn string(self, name: &str) -> Option<&'a [u8]> {
        self.module.metadata_string(self.reference(name)?)
    }

    /// The debug node that a field refers to.
    pub fn node(self, name: &str) -> Option<Self> {
        self.module.debug_node(self.reference(name)?)
    }
}

impl Module {
    /// A node of debug information.
    pub fn debug_node(&self, id: MetadataId) -> Option<DebugNode<'_>> {
        match self[id] {
            Metadata::Debug { kind, fields, .. } => Some(DebugNode {
                module: self,
                kind,
                fields: &self[fields],
            }),
            _ => None,
        }
    }

    /// The name of the source file that a location is in.
    pub fn file_name(&self, location: &Location) -> Option<&[u8]> {
        let scope = self.debug_node(location.scope?)?;
        scope.node("file").unwrap_or(scope).string("filename")
    }
}
