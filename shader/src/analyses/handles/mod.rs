//! Which resource each handle and each access refers to, and what the code does with each resource.
//!
//! A handle is followed from its creation through annotations, phis, selects, variables and calls.
//! A resource is given by its position in [`Resources::iter`].
//!
//! ```
//! use dxil_bitcode::Module;
//! use dxil_shader::Program;
//! use dxil_shader::handles::{Origin, Usage};
//!
//! let module = Module::parse_text(b"
//! %dx.types.Handle = type { i8* }
//! declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
//! declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
//! define void @main() {
//!   %1 = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 5, i1 false, i1 false)
//!   %2 = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %1, i8 1)
//!   ret void
//! }")?;
//! let program = Program::new(module);
//! let handles = program.handles();
//! let (main, _) = program.module().bodies().next().unwrap();
//! let access = handles.accesses(main)[0];
//! assert_eq!(access.usage, Usage::COUNTER);
//! assert_eq!(handles.of(main, access.handle).unwrap().origins(), [Origin::ResourceHeap]);
//! # Ok::<(), dxil_shader::Error>(())
//! ```

mod access;
mod creation;
mod flow;
mod objects;
mod ranges;
mod trace;

pub use creation::{Creation, DirectHandle};
pub(crate) use ranges::Ranges;

use crate::{
    Program,
    metadata::{ResourceType, Resources},
    ops::OpFunctions,
};
use dxil_bitcode::ir::{GlobalId, InstructionId, Module, Value};
use smallvec::SmallVec;
use std::sync::LazyLock;

/// The attachment that marks the index into a library's array as differing between lanes.
pub(crate) const NON_UNIFORM: &str = "dx.nonuniform";

dxil_base::open_flags! {
    /// What code does with a resource. The empty set means that it is unused.
    pub struct Usage(u8) {
        /// The code names it, whatever it then does.
        REFERENCED = 1 => "referenced",
        /// Its contents are read, or a texture is sampled through it.
        READ = 2 => "read",
        /// Its contents are written.
        WRITTEN = 4 => "written",
        /// Its contents are updated atomically. They count as read and written too.
        ATOMIC = 8 => "atomic",
        /// Its hidden counter is updated.
        COUNTER = 16 => "counter",
        /// The code asks about it, such as for its dimensions.
        QUERIED = 32 => "queried",
        /// It reaches code that is unknown or in another module, which may do anything with it.
        ESCAPES = 64 => "escapes",
    }
}

/// Where a handle comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// The resource at this position of [`Resources::iter`].
    Resource(usize),
    /// `ResourceDescriptorHeap`.
    ResourceHeap,
    /// `SamplerDescriptorHeap`.
    SamplerHeap,
    /// Another module, a range that no resource has, or more resources than a handle lists.
    Unknown,
}

/// What is known of a handle, of a resource object, or of a pointer to either.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handle {
    origins: SmallVec<[Origin; 1]>,
    /// The type that it was annotated with, or else that of its resource. `None` if it is unknown
    /// or depends on the path taken.
    pub ty: Option<ResourceType>,
    /// The operand that selects the descriptor: a register for `createHandle` and
    /// `createHandleFromBinding`, an index for a heap, or an element of a library's array. It does
    /// not follow a handle through phis, selects, variables or calls.
    pub index: Option<Value>,
    element: Option<u64>,
    /// Whether the index is marked as differing between lanes.
    pub is_non_uniform: bool,
    /// Whether it came through a phi or select.
    pub is_merged: bool,
}

impl Handle {
    /// Everywhere that it can come from, in order. It is empty for an undefined handle.
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// Its resource, if it can be only one.
    pub fn resource(&self) -> Option<usize> {
        match self.origins[..] {
            [Origin::Resource(resource)] => Some(resource),
            _ => None,
        }
    }

    /// Which element of its resource's array or of its heap it is, if that is a constant.
    pub fn element(&self) -> Option<u64> {
        self.element
    }
}

/// Where in a buffer an access is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// It is not in a buffer, or it is in a high-level module.
    None,
    /// A 16-byte row of a cbuffer or tbuffer.
    Row(Value),
    /// A byte offset in a cbuffer or raw buffer.
    Byte(Value),
    /// An element of a structured or typed buffer.
    Element {
        /// Which element.
        index: Value,
        /// The byte offset within it; `undef` in a typed buffer.
        offset: Value,
    },
}

/// One use of a handle. An instruction that samples has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The instruction.
    pub instruction: InstructionId,
    /// The handle, for [`Handles::of`].
    pub handle: Value,
    /// What the instruction does with it.
    pub usage: Usage,
    /// Where it does so.
    pub place: Place,
}

#[derive(Debug, Default)]
struct Function {
    /// For each argument and instruction, its position among the handles.
    arguments: Vec<Option<flow::Node>>,
    instructions: Vec<Option<flow::Node>>,
    result: Option<flow::Node>,
    accesses: Vec<Access>,
    usage: Vec<(usize, Usage)>,
}

impl Function {
    fn node(&self, value: Value) -> Option<flow::Node> {
        match value {
            Value::Argument(index) => *self.arguments.get(index as usize)?,
            Value::Instruction(id) => *self.instructions.get(id.index())?,
            _ => None,
        }
    }
}

/// The handles of a module, resolved.
#[derive(Debug)]
pub struct Handles {
    handles: Vec<Handle>,
    /// By global.
    functions: Vec<Function>,
    usage: Vec<Usage>,
}

impl Program {
    /// Every handle, traced to where it can come from. If the resources are malformed, which
    /// [`resources`](Self::resources) reports, the handles that name one have an unknown origin.
    pub fn handles(&self) -> &Handles {
        self.facts.handles.get_or_init(|| {
            trace::trace(
                self.module(),
                self.resources_or_none(),
                self.ranges(),
                &self.ops(),
            )
        })
    }

    pub(crate) fn resources_or_none(&self) -> &Resources {
        static NONE: LazyLock<Resources> = LazyLock::new(Resources::default);
        self.resources().unwrap_or_else(|_| &NONE)
    }

    pub(crate) fn ranges(&self) -> &Ranges {
        let new = || Ranges::new(self.module(), self.resources_or_none());
        self.facts.ranges.get_or_init(new)
    }
}

impl Handles {
    /// Reads every function body, in time linear in the module. [`Program::handles`] does so once.
    #[doc(hidden)]
    pub fn new(module: &Module, resources: &Resources, ops: &OpFunctions<'_>) -> Self {
        trace::trace(module, resources, &Ranges::new(module, resources), ops)
    }

    /// What is known of an argument or instruction of a function, if it is a handle, a resource
    /// object or a pointer to either.
    #[inline]
    pub fn of(&self, function: GlobalId, value: Value) -> Option<&Handle> {
        Some(&self.handles[self.functions[function.index()].node(value)?.index()])
    }

    /// A function's accesses, in the order of their instructions.
    pub fn accesses(&self, function: GlobalId) -> &[Access] {
        &self.functions[function.index()].accesses
    }

    /// The accesses of one instruction, in the order of its operands.
    pub fn accesses_of(&self, function: GlobalId, instruction: InstructionId) -> &[Access] {
        let all = self.accesses(function);
        let from = &all[all.partition_point(|access| access.instruction < instruction)..];
        &from[..from.partition_point(|access| access.instruction == instruction)]
    }

    /// What the module does with a resource.
    pub fn usage(&self, resource: usize) -> Usage {
        self.usage.get(resource).copied().unwrap_or_default()
    }

    /// The resources that a function itself names, in order, each with what is done through those
    /// handles there and wherever they are passed.
    pub fn usage_in(&self, function: GlobalId) -> &[(usize, Usage)] {
        &self.functions[function.index()].usage
    }
}
