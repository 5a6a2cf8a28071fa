//! A shader that owns its bytes, and all that can be asked of it.

use std::fmt;
use std::sync::OnceLock;

use dxil_analysis::diff::{self, Diff};
use dxil_analysis::edit;
use dxil_analysis::validate::{self, Finding, Report, Severity};
use dxil_base::{Error, Result, error};
use dxil_container::input::ShaderFile;
use dxil_exec::pipeline::Pipeline;
use dxil_exec::resource::{self, Bindings, Launch};
use dxil_exec::{Executable, Outcome};
use dxil_shader::edit::{Edit, Edited};
use dxil_shader::reflect::Reflection;
use dxil_shader::{Program, Shader as Modules};

use self::opened::Opened;

mod opened {
    use super::{Modules, ShaderFile};

    self_cell::self_cell! {
        /// A file, and the modules that borrow from it.
        pub(super) struct Opened {
            owner: ShaderFile<'static>,
            #[covariant]
            dependent: Modules,
        }
    }
}

/// A compiled shader. Threads can share one, and each piece is decoded once for all of them.
pub struct Shader {
    opened: Opened,
    reflection: OnceLock<Result<Reflection>>,
    report: OnceLock<Report>,
}

impl Shader {
    /// Takes a copy of a container, a PDB, bare bitcode, or source text with one shader's bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::open(ShaderFile::recognize(bytes)?.into_owned())
    }

    /// As [`parse`](Self::parse), with names, layouts and source lines from the shader's PDB. One
    /// with another hash is refused.
    pub fn parse_with_pdb(bytes: &[u8], pdb: &[u8]) -> Result<Self> {
        let mut file = ShaderFile::recognize(bytes)?.into_owned();
        let pdb = ShaderFile::recognize(pdb).map_err(Error::from);
        let attached = pdb.and_then(|pdb| file.attach_pdb(&pdb));
        attached.map_err(|fault| fault.within("the PDB"))?;
        Self::open(file)
    }

    fn open(file: ShaderFile<'static>) -> Result<Self> {
        let opened = Opened::try_new(file, |file| {
            let input = file.input().map_err(|fault| file.locate(fault));
            input.map(Modules::new)
        })?;
        Ok(Self {
            opened,
            reflection: OnceLock::new(),
            report: OnceLock::new(),
        })
    }

    /// Makes a signed container of a [listing](Self::listing). `like` supplies what a listing does
    /// not say: reflection, the root signature, subobjects and private data. A result that is
    /// invalid is an error, with a line for each finding.
    pub fn assemble(listing: &str, like: Option<&Self>) -> Result<Edited> {
        let (text, original) = (listing.as_bytes(), like.map(Self::modules));
        let assembly = dxil_analysis::assemble::assemble_like(text, original, &Default::default())?;
        let bytes = assembly
            .bytes
            .ok_or_else(|| invalid(&assembly.report.findings))?;
        Ok(Edited::new(bytes, assembly.warnings))
    }

    fn file(&self) -> &ShaderFile<'static> {
        self.opened.borrow_owner()
    }

    /// Makes an error's offset count from the start of the bytes that were parsed.
    fn located<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.file().locate(fault))
    }

    /// The shader's bytes, without any PDB or source text that was around them.
    pub fn bytes(&self) -> &[u8] {
        self.file().bytes()
    }

    /// Its parts and modules, which is what the lower layers take.
    pub fn modules(&self) -> &Modules<'_> {
        self.opened.borrow_dependent()
    }

    /// The code that the driver runs.
    pub fn program(&self) -> Result<&Program> {
        self.located(self.modules().program())
    }

    /// Its bindings, layouts, signatures and properties.
    pub fn reflection(&self) -> Result<&Reflection> {
        let reflect = || self.located(Reflection::of(self.modules()));
        let reflection = self.reflection.get_or_init(reflect);
        reflection.as_ref().map_err(Error::clone)
    }

    /// What `dxc -dumpbin` prints. Bytes that are not UTF-8 are replaced.
    pub fn listing(&self) -> Result<String> {
        let mut text = Vec::new();
        self.located(dxil_shader::listing::write(self.modules(), &mut text))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// HLSL that compiles to the same interface and behaviour, with the flags in its first line.
    /// What HLSL cannot say is an error, or an `#error` in the text.
    pub fn hlsl(&self) -> Result<String> {
        self.located(dxil_hlsl::to_string(self.modules()))
    }

    /// What breaks DXC's rules, or our own.
    pub fn validate(&self) -> &Report {
        let validate = || self.validate_with(&validate::Options::default());
        self.report.get_or_init(validate)
    }

    /// As [`validate`](Self::validate), with other rules or a policy.
    pub fn validate_with(&self, options: &validate::Options) -> Report {
        validate::validate_file(self.file(), options)
    }

    /// What changed from this shader to `new`. An error says which side could not be read.
    pub fn diff(&self, new: &Self, options: &diff::Options) -> Result<Diff> {
        let [old, new] = [self, new].map(|side| diff::File::Shader(side.file().clone()));
        diff::diff_files(&old, &new, options)
            .map_err(|failure| failure.error.within(format_args!("{} side", failure.side)))
    }

    /// Makes all of an edit's changes, or none. A result that is signed and invalid has a warning.
    pub fn edit(&self, edit: &Edit) -> Result<Edited> {
        self.located(edit::apply_checked(edit, self.bytes()))
    }

    /// Gives the container a valid digest. That claims that `dxv` accepts it, so a shader that `dxv`
    /// would refuse is an error, with a line for each finding.
    pub fn sign(&self) -> Result<Edited> {
        let signed = self.located(Edit::new().sign().apply(self.bytes()))?;
        match &edit::errors(&signed.bytes)[..] {
            [] => Ok(signed),
            errors => Err(invalid(errors)),
        }
    }

    /// Runs a compute, vertex or pixel shader. An error means that it could not be run: it is
    /// invalid, it uses what is refused, or bindings are missing or mistyped, which are all listed.
    /// A run that met a hazard or a limit says so in its outcome.
    pub fn run(
        &self,
        bindings: &mut Bindings<'_>,
        launch: &Launch,
        options: &dxil_exec::Options,
    ) -> Result<Outcome> {
        self.require_valid()?;
        let executable = Executable::new(self.modules(), options)?;
        resource::check(self.modules(), bindings)?;
        executable.run(bindings, launch)
    }

    /// As [`run`](Self::run), on a pipeline file's buffers. [`Pipeline::check`] then judges them.
    pub fn run_pipeline(
        &self,
        pipeline: &mut Pipeline,
        options: &dxil_exec::Options,
    ) -> Result<Outcome> {
        self.require_valid()?;
        pipeline.run(self.modules(), options, &mut ())
    }

    fn require_valid(&self) -> Result<()> {
        match self.validate() {
            report if report.is_valid() => Ok(()),
            report => Err(invalid(&report.findings)),
        }
    }
}

fn invalid(findings: &[Finding]) -> Error {
    let errors = findings.iter();
    let errors = errors.filter(|finding| finding.severity == Severity::Error);
    let lines = errors.map(|finding| format!("\n{}: {}", finding.rule, finding.message));
    error!("the shader is invalid:{}", lines.collect::<String>())
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shader({} bytes)", self.bytes().len())
    }
}
