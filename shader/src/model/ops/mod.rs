//! The DXIL operations: one table of what each is, and the calls to them in a module.
//!
//! ```
//! use dxil_shader::ops::{Category, Opcode};
//!
//! let sample = Opcode::SAMPLE.operation().unwrap();
//! assert_eq!((sample.name, sample.class.name), ("Sample", "sample"));
//! assert_eq!(sample.category, Category::Sample);
//! assert_eq!(sample.class.position("sampler"), Some(2));
//! assert!(sample.is_gradient);
//! ```

mod call;
mod class;
mod classes;
mod instance;
mod operation;
mod overloads;
mod requirements;
mod stages;
mod table;

pub use call::{OpCall, OpFunctions};
pub use class::{Class, Enumeration, Memory, OpType, Parameter};
pub use instance::Instance;
pub use operation::{Category, Counter, Opcode, Operation};
pub use overloads::{Overloads, TypeSet};
pub use requirements::Requirements;
pub use stages::Stages;

/// What the name of every operation's function starts with.
pub const FUNCTION_PREFIX: &str = "dx.op.";
