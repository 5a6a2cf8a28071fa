//! The LLVM 3.7 module, in arenas, in file order, behind typed 32-bit ids.
//!
//! A [`Module`] is indexed by every module-level id, by [`Text`] and by [`List`]; a [`Body`] by
//! [`InstructionId`] and [`BlockId`]. The module is what the file says. What LLVM does on
//! loading (merging equal constants and nodes, folding, upgrading) is left to the printer.
//!
//! # What a module that was read guarantees
//!
//! - Every id is in range, and every instruction has the operands that its [`Op`] lists.
//! - Equal types have one id, except named structs, which are equal only to themselves.
//! - An operand whose type the format implies has that type, as have an aggregate's members.
//! - Every block ends in its only terminator.
//! - Types and constants nest no deeper than their limits, so recursion over them is safe. They
//!   can share members, so recursion without a memo can take exponential time.
//! - Metadata can form cycles and chains of any length.

mod arena;
mod attribute;
mod constant;
mod data_layout;
mod debug;
mod global;
mod instruction;
pub(crate) mod invariants;
mod metadata;
mod module;
mod types;

#[doc(hidden)]
pub use crate::analysis::Cfg;
pub use arena::{
    AttributesId, BlockId, ConstantId, GlobalId, IdRange, InstructionId, List, LocationId,
    MetadataId, Pooled, Text, TypeId,
};
pub use attribute::{Attribute, AttributeGroup, AttributeKind, AttributeSlot};
pub use constant::{Constant, ConstantKind};
pub use data_layout::DataLayout;
pub use debug::{DebugField, DebugKind, DebugNode, FieldKind, Location};
pub use global::{Comdat, Function, Global, GlobalKind, Linkage, Variable};
pub use instruction::{
    Alignment, Argument, Atomic, BinaryOp, Block, Body, CastOp, Instruction, Op, OpFlags, Ordering,
    Predicate, RmwOp, TailCall, UseListOrder, Value,
};
pub use metadata::{Attachment, Metadata, MetadataKind, NamedMetadata};
pub use module::Module;
pub use types::{CommonTypes, Type};
