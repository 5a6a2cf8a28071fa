//! Building a shader: new resources and operations in a module, and a whole container around it.
//!
//! [`dxil_bitcode::edit`] changes instructions and knows no DXIL. [`Operations`] teaches its cursor
//! the DXIL operations, [`add_resource`] declares what they work on, and an [`Assembler`] makes the
//! container. `examples/count_samples.rs` uses all three.
//!
//! ```
//! use dxil_container::{ResourceClass, ResourceKind};
//! use dxil_shader::build::{self, Assembler};
//! use dxil_shader::{Shader, metadata::ResourceType};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let bytes = std::fs::read("decal.dxil")?;
//! let shader = Shader::parse(&bytes)?;
//! let mut module = shader.program()?.module().clone();
//! let raw = ResourceType::new(ResourceClass::SRV, ResourceKind::RAW_BUFFER);
//! build::add_resource(&mut module, "extra", raw, "t9".parse()?, 1)?;
//! let built = Assembler::new().like(&shader).update_flags().assemble(module)?;
//!
//! let again = Shader::parse(&built.bytes)?;
//! assert_eq!(again.resources()?[0].name, b"decalMap");
//! assert_eq!(again.resources()?[2].name, b"extra");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembler;
mod carried;
mod declare;
mod import;
mod operations;
mod parts;
mod reflection;
mod resource;
pub(crate) mod strip;

pub use assembler::{Assembled, Assembler};
pub use declare::declare_operation;
pub use operations::Operations;
pub use resource::add_resource;
