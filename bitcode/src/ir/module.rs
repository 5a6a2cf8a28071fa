//! The module, and the questions that span its parts.

use super::arena::{Pools, index_by};
use super::*;
use hashbrown::HashTable;

/// An LLVM 3.7 module. See [the module above](super) for what it guarantees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The target triple.
    pub triple: Text,
    /// The data layout string, which [`DataLayout`] interprets.
    pub data_layout: Text,
    /// Module-level inline assembly.
    pub assembly: Text,
    /// The names of the sections that globals are in.
    pub sections: Vec<Text>,
    /// The names of the garbage collectors that functions use.
    pub collectors: Vec<Text>,
    /// The comdats.
    pub comdats: Vec<Comdat>,
    /// The groups that attribute lists are made of.
    pub attribute_groups: Vec<AttributeGroup>,
    /// For each [`AttributesId`], indices into `attribute_groups`.
    pub attribute_lists: Vec<Vec<usize>>,
    /// The ids of `void`, `i32` and a few more.
    pub common: CommonTypes,
    /// Variables, functions and aliases together.
    pub globals: Vec<Global>,
    /// The module's constants, then each function's, then those that were added.
    pub constants: Vec<Constant>,
    /// The module's metadata, then each function's, then what was added.
    pub metadata: Vec<Metadata>,
    /// The named metadata. LLVM joins entries of one name.
    pub named_metadata: Vec<NamedMetadata>,
    /// The names of the kinds of attachment.
    pub metadata_kinds: Vec<MetadataKind>,
    /// The instructions' source locations.
    pub locations: Vec<Location>,
    /// The use-list orders that the module records outside any function.
    pub use_lists: Vec<UseListOrder>,
    /// The bytes of the file that LLVM would not read: unknown blocks, and any after the module.
    pub unread: Vec<std::ops::Range<usize>>,
    pub(crate) types: Vec<Type>,
    /// The first of each type that has no name.
    pub(crate) type_ids: HashTable<TypeId>,
    pub(crate) pools: Pools,
    /// Whether its ids are no longer those of any file, so that no layout describes it.
    pub(crate) is_compacted: bool,
}

index_by! {
    Module:
    GlobalId => globals: Global,
    ConstantId => constants: Constant,
    MetadataId => metadata: Metadata,
    LocationId => locations: Location,
}

impl Default for Module {
    fn default() -> Self {
        let mut module = Self::without_types();
        module.add_common_types();
        module
    }
}

impl Module {
    /// A module whose `common` means nothing until `add_common_types`.
    pub(crate) fn without_types() -> Self {
        let none = TypeId::new(0);
        Self {
            triple: Text::EMPTY,
            data_layout: Text::EMPTY,
            assembly: Text::EMPTY,
            sections: Vec::new(),
            collectors: Vec::new(),
            comdats: Vec::new(),
            attribute_groups: Vec::new(),
            attribute_lists: Vec::new(),
            common: CommonTypes {
                void: none,
                label: none,
                metadata: none,
                i1: none,
                i32: none,
            },
            globals: Vec::new(),
            constants: Vec::new(),
            metadata: Vec::new(),
            named_metadata: Vec::new(),
            metadata_kinds: Vec::new(),
            locations: Vec::new(),
            use_lists: Vec::new(),
            unread: Vec::new(),
            types: Vec::new(),
            type_ids: HashTable::new(),
            pools: Pools::default(),
            is_compacted: false,
        }
    }

    /// Every global with its id.
    pub fn iter_globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        let numbered = self.globals.iter().enumerate();
        numbered.map(|(index, global)| (GlobalId::new(index), global))
    }

    /// Every function, declared or defined.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, &Global, &Function)> {
        self.iter_globals()
            .filter_map(|(id, global)| Some((id, global, global.function()?)))
    }

    /// Every global variable.
    pub fn variables(&self) -> impl Iterator<Item = (GlobalId, &Global, &Variable)> {
        self.iter_globals()
            .filter_map(|(id, global)| Some((id, global, global.variable()?)))
    }

    /// Every function body.
    pub fn bodies(&self) -> impl Iterator<Item = (GlobalId, &Body)> {
        self.iter_globals()
            .filter_map(|(id, global)| Some((id, global.body()?)))
    }

    /// A global's name.
    #[inline]
    pub fn name(&self, global: GlobalId) -> &[u8] {
        &self[self[global].name]
    }

    /// Whether a global is one of LLVM's own functions, whose names start with `llvm.`.
    pub fn is_intrinsic(&self, global: GlobalId) -> bool {
        self[global].function().is_some() && self.name(global).starts_with(b"llvm.")
    }

    /// Whether a global is `llvm.lifetime.start` or `llvm.lifetime.end`.
    pub fn is_lifetime_marker(&self, global: GlobalId) -> bool {
        matches!(
            self.name(global),
            b"llvm.lifetime.start" | b"llvm.lifetime.end"
        )
    }

    /// The type of a value that is used in `body`.
    #[inline]
    pub fn type_of(&self, value: Value, body: &Body) -> TypeId {
        match value {
            Value::Global(id) => self[id].ty,
            Value::Constant(id) => self[id].ty,
            Value::Argument(index) => body.arguments[index as usize].ty,
            Value::Instruction(id) => body[id].ty,
            Value::Block(_) => self.common.label,
            Value::Metadata(_) => self.common.metadata,
            Value::Index(_) => self.common.i32,
        }
    }

    /// The type of a global or constant.
    #[inline]
    pub fn constant_type(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Global(id) => Some(self[id].ty),
            Value::Constant(id) => Some(self[id].ty),
            _ => None,
        }
    }

    /// The operation and operands of an instruction in `body`, or of a constant expression.
    #[inline]
    pub fn operation(&self, value: Value, body: &Body) -> Option<(Op, &[Value])> {
        match value {
            Value::Instruction(id) => Some((body[id].op, &self[body[id].operands])),
            _ => match self.constant(value)?.kind {
                ConstantKind::Expression { op, operands } => Some((op, &self[operands])),
                _ => None,
            },
        }
    }

    /// The callee and arguments of a `call` that names its callee.
    #[inline]
    pub fn direct_call(&self, instruction: &Instruction) -> Option<(GlobalId, &[Value])> {
        match (instruction.op, &self[instruction.operands]) {
            (Op::Call { .. }, [arguments @ .., Value::Global(callee)]) => {
                Some((*callee, arguments))
            }
            _ => None,
        }
    }

    /// The blocks that a block branches to, once for each edge.
    pub fn successors(
        &self,
        body: &Body,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = BlockId> {
        let operands = &self[body.terminator(block).operands];
        operands.iter().filter_map(|operand| match operand {
            Value::Block(successor) => Some(*successor),
            _ => None,
        })
    }
}
