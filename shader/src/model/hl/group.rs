//! The groups of high-level operations, and the opcodes within each.

use super::intrinsics::INTRINSICS;

macro_rules! groups {
    ($($(#[$doc:meta])* $group:ident = $tag:literal, $name:literal;)*) => {
        /// A family of high-level operations, with opcodes of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Group {
            $($(#[$doc])* $group,)*
        }

        impl Group {
            /// Every group.
            pub const ALL: &[Self] = &[$(Self::$group),*];

            /// What follows `dx.hl.` in the names of the group's functions.
            pub const fn tag(self) -> &'static str {
                match self {
                    $(Self::$group => $tag,)*
                }
            }

            /// The group's name in reports.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$group => $name,)*
                }
            }
        }
    };
}

groups! {
    /// An intrinsic function, or a method of a built-in object.
    Intrinsic = "op", "intrinsic";
    /// A conversion of a matrix, or between a handle and its object.
    Cast = "cast", "cast";
    /// A matrix or array made from its elements.
    Init = "init", "init";
    /// A binary operator on matrices.
    Binary = "binop", "binary";
    /// A unary operator on a matrix.
    Unary = "unop", "unary";
    /// The address of an element of a matrix, vector or resource.
    Subscript = "subscript", "subscript";
    /// A load or store of a whole matrix.
    MatrixLoadStore = "matldst", "matrix_load_store";
    /// `?:` on matrices.
    Select = "select", "select";
    /// The handle of a resource.
    CreateHandle = "createhandle", "create_handle";
    /// A resource's handle, with its type.
    AnnotateHandle = "annotatehandle", "annotate_handle";
    /// The handle of a node's output.
    CreateNodeOutputHandle = "createnodeoutputhandle", "create_node_output_handle";
    /// The handle of one output in an array.
    IndexNodeHandle = "indexnodehandle", "index_node_handle";
    /// The handle of a node's input record.
    CreateNodeInputRecordHandle = "createnodeinputrecordhandle", "create_node_input_record_handle";
    /// An output's handle, with its type.
    AnnotateNodeHandle = "annotatenodehandle", "annotate_node_handle";
    /// A record's handle, with its type.
    AnnotateNodeRecordHandle = "annotatenoderecordhandle", "annotate_node_record_handle";
}

/// By opcode: its name, and how a function's name spells it.
type Operators = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const BINARY: Operators = &[
    ("", ""), ("Mul", "*"), ("Div", "/"), ("Rem", "%"), ("Add", "+"), ("Sub", "-"), ("Shl", "<<"),
    ("Shr", ">>"), ("LT", "<"), ("GT", ">"), ("LE", "<="), ("GE", ">="), ("EQ", "=="), ("NE", "!="),
    ("And", "&"), ("Xor", "^"), ("Or", "|"), ("LAnd", "&&"), ("LOr", "||"), ("UDiv", "/"),
    ("URem", "%"), ("UShr", ">>"), ("ULT", "<"), ("UGT", ">"), ("ULE", "<="), ("UGE", ">="),
];

#[rustfmt::skip]
const UNARY: Operators = &[
    ("", ""), ("PostInc", "++"), ("PostDec", "--"), ("PreInc", "++"), ("PreDec", "--"),
    ("Plus", "+"), ("Minus", "-"), ("Not", "~"), ("LNot", "!"),
];

const SUBSCRIPTS: Operators = &[
    ("DefaultSubscript", "[]"),
    ("ColMatSubscript", "colMajor[]"),
    ("RowMatSubscript", "rowMajor[]"),
    ("ColMatElement", "colMajor_m"),
    ("RowMatElement", "rowMajor_m"),
    ("DoubleSubscript", "[][]"),
    ("CBufferSubscript", "cb"),
    ("VectorSubscript", "vector[]"),
];

const CASTS: Operators = &[
    ("DefaultCast", "default"),
    ("UnsignedUnsignedCast", "unsignedUnsigned"),
    ("FromUnsignedCast", "fromUnsigned"),
    ("ToUnsignedCast", "toUnsigned"),
    ("ColMatrixToVecCast", "colMatToVec"),
    ("RowMatrixToVecCast", "rowMatToVec"),
    ("ColMatrixToRowMatrix", "colMatToRowMat"),
    ("RowMatrixToColMatrix", "rowMatToColMat"),
    ("HandleToResCast", "handleToRes"),
    ("HandleToNodeOutputCast", ""),
    ("NodeOutputToHandleCast", ""),
    ("HandleToNodeRecordCast", ""),
    ("NodeRecordToHandleCast", ""),
];

const MATRIX_ACCESSES: Operators = &[
    ("ColMatLoad", "colLoad"),
    ("ColMatStore", "colStore"),
    ("RowMatLoad", "rowLoad"),
    ("RowMatStore", "rowStore"),
];

impl Group {
    /// The name of one of the group's opcodes. `None` for an opcode from a newer compiler, and in
    /// the groups that are a single operation.
    pub fn opcode_name(self, opcode: u32) -> Option<&'static str> {
        let name = match self {
            Self::Intrinsic => INTRINSICS.get(opcode as usize)?,
            _ => self.operators().get(opcode as usize)?.0,
        };
        (!name.is_empty()).then_some(name)
    }

    /// Whether the group is more than a single operation.
    pub(crate) fn has_opcodes(self) -> bool {
        self == Self::Intrinsic || !self.operators().is_empty()
    }

    /// How a function's name spells an opcode, if it does.
    pub(super) fn spelling(self, opcode: u32) -> &'static str {
        self.operators()
            .get(opcode as usize)
            .map_or("", |operator| operator.1)
    }

    pub(super) fn operators(self) -> Operators {
        match self {
            Self::Binary => BINARY,
            Self::Unary => UNARY,
            Self::Subscript => SUBSCRIPTS,
            Self::Cast => CASTS,
            Self::MatrixLoadStore => MATRIX_ACCESSES,
            _ => &[],
        }
    }
}
