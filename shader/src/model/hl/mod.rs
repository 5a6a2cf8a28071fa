//! The `dx.hl.*` calls of a high-level module, which `dxc -fcgl` writes before it lowers to DXIL.
//!
//! ```
//! use dxil_shader::hl::{Group, Marks, Name};
//!
//! let name = Name::parse(b"dx.hl.op.rn.float (i32, float)").unwrap();
//! assert_eq!((name.group, name.marks), (Group::Intrinsic, Marks::READ_NONE));
//! assert_eq!(name.group.opcode_name(1), Some("AddUint64"));
//! ```

mod call;
mod group;
mod intrinsics;
mod name;

pub use call::{HlCall, HlFunctions};
pub use group::Group;
pub use name::{Marks, Name};
