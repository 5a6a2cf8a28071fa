//! A module as LLVM 3.7 prints it after loading it.
//!
//! Loading changes a module: equal nodes merge, constants fold, and old forms are upgraded. A
//! [`Printer`] shows those changes and leaves the [`Module`] alone, so ids mean the same to both.
//!
//! ```
//! use dxil_bitcode::{Module, text::Printer};
//!
//! let mut module = Module::default();
//! let answer = module.add_integer(32, 42);
//! let mut out = Vec::new();
//! Printer::new(&module).typed_constant(&mut out, answer);
//! assert_eq!(out, b"i32 42");
//! ```
//!
//! Shared types and constants can make text of any length. Every method stops early once its
//! buffer is over [`OUTPUT_SIZE`], and [`Printer::write`] makes that an error.

mod attributes;
mod cache;
mod constant;
pub(crate) mod debug;
pub(crate) mod dwarf;
mod fold;
mod function;
mod global;
mod graph;
mod instruction;
mod intrinsics;
mod labels;
mod merge;
mod metadata;
mod module;
mod names;
mod number;
mod numbering;
mod pieces;
mod struct_names;
mod struct_order;
mod types;
mod upgrade;

pub use function::FunctionPrinter;
pub(crate) use instruction::CALLING_CONVENTIONS;
#[doc(hidden)]
pub use pieces::Helpers;
#[doc(hidden)]
pub use struct_names::StructNames;

use crate::ir::{BlockId, GlobalId, InstructionId, Module, TypeId};
use attributes::AttributeTexts;
use cache::{Cache, Span};
use dxil_base::limits::OUTPUT_SIZE;
use graph::Graph;
use metadata::Named;
use numbering::Numbering;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Appends a comment to the line of an instruction.
pub type Comment<'a> = dyn FnMut(&FunctionPrinter<'_>, InstructionId, &mut Vec<u8>) + 'a;

/// Ways to depart from LLVM's text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Names to print for these globals instead of their own.
    pub global_names: Vec<(GlobalId, Vec<u8>)>,
    /// Names to print for these structs instead of their own.
    pub struct_names: Vec<(TypeId, Vec<u8>)>,
    /// Leaves out source locations and the `llvm.dbg` functions, calls and named metadata.
    pub without_debug: bool,
    /// Spells out the attributes and nodes that a line refers to, instead of numbering them.
    pub inline: bool,
}

/// Prints a module, or any piece of it. Making one takes time linear in the module.
#[derive(Debug)]
pub struct Printer<'a> {
    module: Cow<'a, Module>,
    inline: bool,
    /// Whether debug information is left out, by choice or because it is stale.
    stripped: bool,
    /// The intrinsics that go with it.
    stripped_functions: [Option<GlobalId>; 2],
    cache: Cache,
    /// Each type's text and a space, if that is short.
    types: Vec<Span>,
    /// The structs to define, in order.
    structs: Vec<TypeId>,
    /// Each global as an operand.
    globals: Vec<Span>,
    /// Each constant after its type, if that is short.
    constants: Vec<Span>,
    /// The labels of the blocks whose address is taken.
    block_addresses: FxHashMap<(GlobalId, BlockId), Span>,
    attributes: AttributeTexts,
    /// Metadata as an operand, if it is a constant or, once they are numbered, a node.
    wrapped: Vec<Span>,
    graph: Graph,
    named: Vec<Named>,
    numbering: Numbering,
}

impl<'a> Printer<'a> {
    /// A printer of LLVM's own text.
    pub fn new(module: &'a Module) -> Self {
        Self::with_style(module, &Style::default())
    }

    /// A printer that departs from LLVM's text.
    pub fn with_style(module: &'a Module, style: &Style) -> Self {
        let loaded = upgrade::loaded(module);
        let mut printer = Self {
            stripped: style.without_debug || module.has_stale_debug_info(),
            graph: Graph::new(&loaded),
            named: Vec::new(),
            module: loaded,
            inline: style.inline,
            stripped_functions: [None; 2],
            cache: Cache::new(),
            types: Vec::new(),
            structs: Vec::new(),
            globals: Vec::new(),
            constants: Vec::new(),
            block_addresses: FxHashMap::default(),
            attributes: AttributeTexts::new(module),
            wrapped: Vec::new(),
            numbering: Numbering::default(),
        };
        // Each step prints with what the steps before it have cached.
        printer.find_stripped_functions();
        printer.join_named_metadata();
        printer.numbering.rank_kinds(module);
        printer.cache_types(style);
        printer.cache_globals(style);
        printer.cache_block_addresses();
        printer.cache_constants();
        printer.cache_wrapped_constants();
        printer.number();
        printer.cache_node_numbers();
        printer.cache.pad();
        printer
    }
}

#[inline]
fn is_full(out: &[u8]) -> bool {
    out.len() > OUTPUT_SIZE.max
}

/// Prints each item, with commas between.
#[inline]
fn put_list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut put: impl FnMut(&mut Vec<u8>, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            if is_full(out) {
                return;
            }
            out.extend_from_slice(b", ");
        }
        put(out, item);
    }
}
