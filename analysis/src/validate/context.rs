//! What every check knows of the shader.

use std::ops::Deref;

use dxil_base::{Result, error};
use dxil_bitcode::ir::{DataLayout, GlobalId, Module, TypeId};
use dxil_bitcode::text::Printer;
use dxil_container::{ShaderKind, Version, input::Input};
use dxil_shader::call_graph::CallGraph;
use dxil_shader::derive::Needs;
use dxil_shader::metadata::{EntryPoint, Resource, Resources, ShaderFlags};
use dxil_shader::ops::OpFunctions;
use dxil_shader::{Program, Shader};

use super::{Findings, Options, text::subject};

/// The validator of DXC 1.9.2607, whose verdicts these are.
pub(super) const NEWEST_VALIDATOR: Version = Version::new(1, 9);

/// The only target that DXC compiles for.
pub(super) const TRIPLE: &str = "dxil-ms-dx";

/// Runs a printing function and gives its text. The printer is made lazily behind this, because
/// a cell that held it would make [`Context`] invariant over its lifetime.
type Render<'a> = dyn Fn(&dyn Fn(&Printer, &mut Vec<u8>)) -> String + 'a;

/// A module whose essential metadata could be read. It derefs to the [`Findings`].
pub(crate) struct Context<'a> {
    pub options: &'a Options,
    pub shader: &'a Shader<'a>,
    /// The file, in whatever form it has.
    pub input: &'a Input<'a>,
    /// The DXIL part or the bare bitcode, with its typed metadata.
    pub program: &'a Program,
    pub module: &'a Module,
    /// The ILDB part, which is read but not validated.
    pub debug: Option<&'a Program>,
    pub ops: OpFunctions<'a>,
    pub calls: CallGraph,
    pub layout: DataLayout<'a>,
    /// The flags, shader model and stages that the code calls for.
    pub needs: Needs,
    pub resources: &'a Resources,
    /// The only entry point, or all of a library's but the one that stands for the library.
    pub shaders: &'a [EntryPoint],
    /// The flags that the module states.
    pub flags: ShaderFlags,
    pub stage: ShaderKind,
    pub shader_model: Version,
    pub dxil_version: Version,
    /// Compare it with `at_least`, since 0.0 counts as the newest.
    pub validator: Version,
    pub is_library: bool,
    /// Whether the file is bare bitcode. `dxv` puts that into a container first, which takes out
    /// the debug information, the root signature and the subobjects, and derives the other parts.
    pub is_bare: bool,
    pub has_native_16_bit: bool,
    findings: &'a Findings,
    render: &'a Render<'a>,
}

impl<'a> Context<'a> {
    pub fn new(
        shader: &'a Shader<'a>,
        program: &'a Program,
        debug: Option<&'a Program>,
        options: &'a Options,
        findings: &'a Findings,
        render: &'a Render<'a>,
    ) -> Result<Self> {
        let (input, module) = (shader.input(), program.module());
        let (stage, shader_model) = program.shader_model()?;
        let (is_library, is_bare) = (stage == ShaderKind::LIBRARY, input.bitcode().is_some());
        let flags = program.flags()?;
        let shaders = program
            .entry_points()?
            .get(usize::from(is_library)..)
            .unwrap_or_default();
        let no_version = || program.locate(error!("the module has no !dx.version"));
        let validator = match program.stated_validator_version()? {
            None if is_bare => NEWEST_VALIDATOR,
            _ => program.validator_version()?,
        };

        let (ops, calls) = (program.ops(), CallGraph::new(module));
        Ok(Self {
            options,
            shader,
            input,
            program,
            module,
            debug,
            needs: Needs::using(program, &ops, &calls)?,
            ops,
            calls,
            layout: DataLayout::new(module),
            resources: program.resources()?,
            shaders,
            flags,
            stage,
            shader_model,
            dxil_version: program.dxil_version()?.ok_or_else(no_version)?,
            validator,
            is_library,
            is_bare,
            has_native_16_bit: flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),

            findings,
            render,
        })
    }

    /// The entry point that a function is.
    #[inline]
    pub fn entry(&self, function: GlobalId) -> Option<&'a EntryPoint> {
        let owner = self.program.entry_of(function);
        owner.filter(|entry| entry.function == Some(function))
    }

    /// Whether a function computes a hull shader's patch constants, and is no entry point itself.
    pub fn is_patch_constant(&self, function: GlobalId) -> bool {
        let owner = self.program.entry_of(function);
        owner.is_some_and(|entry| entry.function != Some(function))
    }

    /// The stage of one of `shaders`.
    pub fn stage_of(&self, entry: &EntryPoint) -> ShaderKind {
        if self.is_library {
            entry.properties.kind.unwrap_or(ShaderKind::INVALID)
        } else {
            self.stage
        }
    }

    /// Whether the shader model is `6.minor` or later.
    #[inline]
    pub fn has_model(&self, minor: u32) -> bool {
        self.shader_model >= Version::new(6, minor)
    }

    /// Whether a function has the name of an operation, and a parameter for the opcode.
    pub fn is_operation(&self, function: GlobalId) -> bool {
        let ty = self.module[function].value_type;
        self.ops.contains(function) && !self.module[ty].parameters().is_empty()
    }

    pub fn is_lifetime_marker(&self, function: GlobalId) -> bool {
        self.module.is_lifetime_marker(function)
    }

    /// A type as the listing prints it, for a message.
    pub fn type_text(&self, ty: TypeId) -> String {
        self.text(|printer, out| printer.ty(out, ty))
    }

    /// Any piece of the module as the listing prints it, for a message.
    pub fn text(&self, print: impl Fn(&Printer, &mut Vec<u8>)) -> String {
        (self.render)(&print)
    }

    /// A resource for a message: its name, wherever the file has kept it, and its registers.
    pub fn resource_name(&self, resource: &Resource) -> String {
        self.resource_name_at(self.position_of(resource))
    }

    /// Likewise, by its position among the resources.
    pub fn resource_name_at(&self, position: usize) -> String {
        let view = self.shader.resource_view(self.program, position);
        view.map(|view| view.label()).unwrap_or_default()
    }

    /// The resource at a position, as the subject of a finding.
    pub fn resource_subject(&self, position: usize) -> String {
        let view = self.shader.resource_view(self.program, position);
        view.map(|view| subject(&view)).unwrap_or_default()
    }

    /// Where one of `resources` stands among them. It searches, so it is for messages only.
    pub fn position_of(&self, resource: &Resource) -> usize {
        self.resources
            .iter()
            .take_while(|&other| !std::ptr::eq(other, resource))
            .count()
    }
}

/// Reports a finding at something that has a `cx` and is a [`Place`](super::Place).
macro_rules! fail {
    ($at:expr, $rule:ident, $($message:tt)+) => {
        report!($at.cx, $crate::validate::Rule::$rule, $at, $($message)+)
    };
}
pub(super) use fail;

impl Deref for Context<'_> {
    type Target = Findings;

    fn deref(&self) -> &Findings {
        self.findings
    }
}
