//! The numbers of LLVM 3.7's blocks and records, and their names for messages.

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* $(,)? })*) => {$(
        #[allow(dead_code, reason = "some codes are only ever named")]
        pub(crate) mod $group {
            $(pub(crate) const $name: u32 = $code;)*

            pub(crate) fn name(code: u32) -> Option<&'static str> {
                match code {
                    $($code => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    )*};
}

codes! {
    block {
        BLOCKINFO = 0, MODULE = 8, PARAMATTR = 9, PARAMATTR_GROUP = 10, CONSTANTS = 11,
        FUNCTION = 12, VALUE_SYMTAB = 14, METADATA = 15, METADATA_ATTACHMENT = 16, TYPE = 17,
        USELIST = 18,
    }
    block_info { SETBID = 1, BLOCKNAME = 2, SETRECORDNAME = 3 }
    module {
        VERSION = 1, TRIPLE = 2, DATALAYOUT = 3, ASM = 4, SECTIONNAME = 5, DEPLIB = 6,
        GLOBALVAR = 7, FUNCTION = 8, ALIAS = 9, PURGEVALS = 10, GCNAME = 11, COMDAT = 12,
    }
    attribute { ENTRY_OLD = 1, ENTRY = 2, GROUP_ENTRY = 3 }
    types {
        NUMENTRY = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7,
        POINTER = 8, FUNCTION_OLD = 9, HALF = 10, ARRAY = 11, VECTOR = 12, X86_FP80 = 13,
        FP128 = 14, PPC_FP128 = 15, METADATA = 16, X86_MMX = 17, STRUCT_ANON = 18,
        STRUCT_NAME = 19, STRUCT_NAMED = 20, FUNCTION = 21,
    }
    symbol { ENTRY = 1, BBENTRY = 2 }
    metadata {
        STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, OLD_NODE = 8,
        OLD_FN_NODE = 9, NAMED_NODE = 10, ATTACHMENT = 11,
    }
    constant {
        SETTYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7,
        STRING = 8, CSTRING = 9, CE_BINOP = 10, CE_CAST = 11, CE_GEP = 12, CE_SELECT = 13,
        CE_EXTRACTELT = 14, CE_INSERTELT = 15, CE_SHUFFLEVEC = 16, CE_CMP = 17,
        INLINEASM_OLD = 18, CE_SHUFVEC_EX = 19, CE_INBOUNDS_GEP = 20, BLOCKADDRESS = 21,
        DATA = 22, INLINEASM = 23,
    }
    function {
        DECLAREBLOCKS = 1, BINOP = 2, CAST = 3, GEP_OLD = 4, SELECT = 5, EXTRACTELT = 6,
        INSERTELT = 7, SHUFFLEVEC = 8, CMP = 9, RET = 10, BR = 11, SWITCH = 12, INVOKE = 13,
        UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VAARG = 23, STORE_OLD = 24,
        EXTRACTVAL = 26, INSERTVAL = 27, CMP2 = 28, VSELECT = 29, INBOUNDS_GEP_OLD = 30,
        INDIRECTBR = 31, DEBUG_LOC_AGAIN = 33, CALL = 34, DEBUG_LOC = 35, FENCE = 36,
        CMPXCHG_OLD = 37, ATOMICRMW = 38, RESUME = 39, LANDINGPAD_OLD = 40, LOADATOMIC = 41,
        STOREATOMIC_OLD = 42, GEP = 43, STORE = 44, STOREATOMIC = 45, CMPXCHG = 46,
        LANDINGPAD = 47,
    }
    use_list { DEFAULT = 1, BB = 2 }
}

/// Flag bits that share an operand with something else.
pub(crate) mod bits {
    pub(crate) const GLOBAL_EXPLICIT_TYPE: u64 = 1 << 1;
    pub(crate) const ALLOCA_IN_ALLOCA: u64 = 1 << 5;
    pub(crate) const ALLOCA_EXPLICIT_TYPE: u64 = 1 << 6;
    pub(crate) const CALL_TAIL: u64 = 1;
    pub(crate) const CALL_MUST_TAIL: u64 = 1 << 14;
    pub(crate) const CALL_EXPLICIT_TYPE: u64 = 1 << 15;
    pub(crate) const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
    pub(crate) const CALLING_CONVENTION: u64 = (1 << 13) - 1;
}

/// The types whose record is a code alone.
pub(crate) const PLAIN_TYPES: [(u32, crate::ir::Type); 10] = {
    use crate::ir::Type::*;
    [
        (types::VOID, Void),
        (types::HALF, Half),
        (types::FLOAT, Float),
        (types::DOUBLE, Double),
        (types::LABEL, Label),
        (types::METADATA, Metadata),
        (types::X86_FP80, X86Fp80),
        (types::FP128, Fp128),
        (types::PPC_FP128, PpcFp128),
        (types::X86_MMX, X86Mmx),
    ]
};

/// `MODULE block`, or `block 99`.
pub(crate) fn describe_block(id: u32) -> String {
    block::name(id).map_or_else(|| format!("block {id}"), |name| format!("{name} block"))
}

/// `CALL record`, or `record 99`.
pub(crate) fn describe_record(block: u32, code: u32) -> String {
    record_name(block, code)
        .map_or_else(|| format!("record {code}"), |name| format!("{name} record"))
}

pub(crate) fn record_name(block: u32, code: u32) -> Option<&'static str> {
    match block {
        block::BLOCKINFO => block_info::name(code),
        block::MODULE => module::name(code),
        block::PARAMATTR | block::PARAMATTR_GROUP => attribute::name(code),
        block::CONSTANTS => constant::name(code),
        block::FUNCTION => function::name(code),
        block::VALUE_SYMTAB => symbol::name(code),
        block::METADATA | block::METADATA_ATTACHMENT => {
            metadata::name(code).or(crate::ir::DebugKind::from_code(code).map(|kind| kind.name()))
        }
        block::TYPE => types::name(code),
        block::USELIST => use_list::name(code),
        _ => None,
    }
}

/// An integer constant or a phi's operand: the magnitude, with the sign in bit 0.
pub(crate) fn fold_sign(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub(crate) fn unfold_sign(folded: u64) -> i64 {
    match folded {
        1 => i64::MIN, // There is no negative zero.
        _ if folded & 1 == 0 => (folded >> 1) as i64,
        _ => -((folded >> 1) as i64),
    }
}

/// A debug node's signed field: the bits, inverted if negative, with the sign in bit 0.
pub(crate) fn zigzag(value: u64) -> u64 {
    value << 1 ^ (value as i64 >> 63) as u64
}

pub(crate) fn unzigzag(folded: u64) -> u64 {
    folded >> 1 ^ (folded & 1).wrapping_neg()
}
