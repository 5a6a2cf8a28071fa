//! Read, explain, run, rewrite, diff and validate compiled Direct3D 12 shaders (DXIL), with no DXC,
//! LLVM or COM. This is the one crate to depend on. It does no I/O, and no input makes it panic.
//!
//! # What a shader asks for
//!
//! A [`Shader`] holds a file in any form, and decodes each piece when it is first asked for. Its
//! [reflection](reflect) is plain values: the fields of `dxil-dump --json`.
//!
//! ```
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let shader = dxil::Shader::parse(&std::fs::read("decal.dxil")?)?;
//! let tint = &shader.reflection()?.resources[0];
//! assert_eq!((tint.name.as_deref(), tint.register), (Some("Tint"), 1));
//!
//! let speed = &tint.fields.as_ref().unwrap()[2];
//! assert_eq!((speed.type_name.as_str(), speed.offset), ("float2", 32));
//! assert!(shader.validate().is_valid());
//! assert!(shader.hlsl()?.contains("decalMap.Sample("));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Changing it, and seeing what changed
//!
//! A shader never changes: an [edit] gives new bytes. An [`Error`] says where the fault is, and its
//! [kind](Error::kind) tells a damaged file from a request that cannot be met.
//!
//! ```
//! use dxil::{ErrorKind, Shader, diff::Verdict, edit::Edit};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let old = Shader::parse(&std::fs::read("decal.dxil")?)?;
//! let moved = old.edit(&Edit::new().rebind("decalMap=t7".parse()?))?;
//! let found = old.diff(&Shader::parse(&moved.bytes)?, &Default::default())?;
//! assert_eq!(found.verdict, Verdict::Interface);
//! assert_eq!(found.changes[0].to_string(), "decalMap: t0 -> t7");
//!
//! let refusal = old.edit(&Edit::new().rebind("noSuchMap=t7".parse()?));
//! assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Request);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Running it
//!
//! A [`Binder`](run::Binder) binds slices by the shader's own names.
//!
//! ```
//! use dxil::run::{Binder, Launch};
//!
//! # std::env::set_current_dir("../fixtures/run")?;
//! let shader = dxil::Shader::parse(&std::fs::read("scale.cs.dxil")?)?;
//! let samples = [1f32, 2.0].map(f32::to_le_bytes).concat();
//! let mut scaled = [0; 8];
//!
//! let mut binder = Binder::new(shader.modules())?;
//! binder.fields("Settings", [("gain", &[2.5][..]), ("count", &[2.0])])?;
//! binder.buffer("samples", &samples[..])?;
//! binder.buffer("scaled", &mut scaled[..])?;
//! let outcome = shader.run(&mut binder.finish(), &Launch::Groups([1, 1, 1]), &Default::default())?;
//!
//! assert!(outcome.exceeded.is_none());
//! assert_eq!(scaled[4..], 5f32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The model and the IR
//!
//! A file is a [container] of parts. Up to three of them hold a module of LLVM 3.7: the code that
//! the driver runs, the same with debug information, and the names and layouts without code.
//! [`Shader::modules`] has them all, and [`Shader::program`] the first.
//!
//! A [`Module`](ir::Module) knows no DXIL. Its types, constants and instructions stand in arenas, and
//! an id indexes the module or the function's [`Body`](ir::Body). A [`Program`](model::Program) is a
//! module with what DXIL makes of it. Whatever HLSL has and LLVM lacks is a call of a `dx.op`
//! function, which the program turns into a [`Call`](ops::Call) with named operands. It also knows
//! each fact that takes work to find, such as the resource that a handle stands for.
//!
//! ```
//! use dxil::ir::Op;
//! use dxil::ops::Call;
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let shader = dxil::Shader::parse(&std::fs::read("decal.dxil")?)?;
//! let (program, resources) = (shader.program()?, shader.modules().resources()?);
//! let (mut sampled, mut comparisons) = (Vec::new(), 0);
//! for (function, body) in program.module().bodies() {
//!     for instruction in &body.instructions {
//!         if let Op::Compare { .. } = instruction.op {
//!             comparisons += 1;
//!         } else if let Some(Call::Sample(sample)) = program.call(instruction) {
//!             let handle = program.handles().of(function, sample.handle().value());
//!             let position = handle.and_then(|handle| handle.resource());
//!             sampled.extend(position.map(|position| resources[position].label()));
//!         }
//!     }
//! }
//! assert_eq!((sampled, comparisons), (vec!["decalMap (t0)".to_owned()], 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`ir::analysis`] has uses, dominators, loops and the structure of a body. To change code, clone
//! the module, [edit](ir::edit) it, and [build] a container around it; or edit the
//! [listing](Shader::listing) and [assemble](Shader::assemble) that.

#![forbid(unsafe_code)]

mod shader;

pub use dxil_base::{Error, ErrorKind, Offset, Result, limits};
pub use shader::Shader;

/// Making a shader from a module: new resources and operations, and the container around them.
pub mod build {
    pub use dxil_shader::build::*;
}

/// The file's parts, and the enumerations of the format.
pub mod container {
    pub use dxil_container::kinds::*;
    pub use dxil_container::{
        Container, DigestState, FourCc, Part, Program as ProgramPart, Version,
    };
    pub use dxil_container::{input, root_signature};
}

/// What changed between two shaders, whether it matters, and whether they behave alike.
pub mod diff {
    pub use dxil_analysis::diff::{
        Action, Change, Diff, Figure, Hunk, Line, Source, Span, Verdict,
    };
    pub use dxil_analysis::diff::{Behaviour, BehaviourVerdict, Difference, Options, Runs};
}

/// Changes that need no compiler: parts, bindings and names.
pub mod edit {
    pub use dxil_shader::edit::{Edit, Edited, Rebind, Strip};
}

/// The LLVM 3.7 module.
pub mod ir {
    pub use dxil_bitcode::ir::*;
    pub use dxil_bitcode::{Layout, SyntaxError, analysis, edit, verify};
}

/// What DXIL makes of a module: its typed metadata, its resources and its handles.
pub mod model {
    pub use dxil_shader::semantics::SignatureKind;
    pub use dxil_shader::{Depth, ModulePart, Program, Register, ResourceView, Shader as Modules};
    pub use dxil_shader::{handles, metadata};
}

pub use dxil_shader::ops;

/// What a shader asks of the application, as plain values.
pub mod reflect {
    pub use dxil_shader::reflect::*;
}

/// Running a shader on the CPU.
pub mod run {
    pub use dxil_exec::pipeline::{Buffer, Checked, Mismatch, Pipeline, Tolerance};
    pub use dxil_exec::resource::{Bindings, Descriptor, Memory, MemoryId, Sampler, Slot, View};
    pub use dxil_exec::resource::{
        Emitted, Encoding, Extent, Format, Invocation, Launch, Semantic,
    };
    pub use dxil_exec::{Binder, Checks, Executable, Hazard, HazardKind, Host, Options, Outcome};
    pub use dxil_exec::{Precision, Site, SourceLine, Step, Wanted, Written};
}

/// `dxv`'s verdict, and rules of our own.
pub mod validate {
    pub use dxil_analysis::validate::{Finding, Location, Options, Policy, Report, Rule, RuleSet};
    pub use dxil_analysis::validate::{Severity, SourceLine};
}
