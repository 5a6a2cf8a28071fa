//! The DXIL operations: one table of what each is, and the calls to them in a module.
//!
//! ```
//! use dxil_shader::ops::{Category, Opcode};
//!
//! let sample = Opcode::SAMPLE.operation().unwrap();
//! assert_eq!((sample.name, sample.class.name), ("Sample", "sample"));
//! assert_eq!(sample.category, Category::Sample);
//! assert!(sample.is_gradient);
//! ```
//!
//! [`Program::call`](crate::Program::call) gives an instruction as a [`Call`], whose operands have
//! names:
//!
//! ```
//! use dxil_bitcode::ir::Instruction;
//! use dxil_shader::{Program, ops::Call};
//!
//! fn has_computed_offset(program: &Program, instruction: &Instruction) -> bool {
//!     match program.call(instruction) {
//!         Some(Call::TextureLoad(load)) => load.offsets().any(|offset| !offset.is_constant()),
//!         _ => false,
//!     }
//! }
//! ```

mod call;
mod class;
mod classes;
mod element_access;
mod instance;
mod operand;
mod operation;
mod overloads;
mod requirements;
mod selectors;
mod stages;
mod table;
mod typed;

pub use call::{OpCall, OpFunctions};
pub use class::{Class, Enumeration, Memory, OpType, Parameter};
pub use classes::{Call, calls};
pub use element_access::ElementAccess;
pub use instance::Instance;
pub(crate) use instance::put_overload_name;
pub use operand::{Operand, Operands};
pub use operation::{Category, Counter, Opcode, Operation};
pub use overloads::{Overloads, TypeSet};
pub use requirements::Requirements;
pub use selectors::*;
pub use stages::Stages;

/// What the name of every operation's function starts with.
pub const FUNCTION_PREFIX: &str = "dx.op.";

/// The address space of groupshared memory.
pub(crate) const GROUP_SHARED_SPACE: u32 = 3;
