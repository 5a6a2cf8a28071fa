//! Validation: the verdict that `dxv` gives, under DXC's rule names, and rules of our own.
//!
//! ```
//! use dxil_analysis::validate::{Options, validate};
//!
//! let report = validate(b"DXBC, cut short", &Options::default());
//! assert!(!report.is_valid());
//! assert_eq!(report.findings[0].rule.name(), "FILE.READABLE");
//! ```

// First, so that every check has `report!`.
#[macro_use]
mod findings;

mod baseline;
mod code;
mod container;
mod context;
mod ir;

mod locate;
mod metadata;
mod opened;
mod operations;
mod own;
mod pipeline;
mod policy;
mod report;
mod root_signature;
mod rule;
mod rule_lookup;
mod rules;
mod settings;
mod site;
mod text;

use dxil_container::FourCc;
use dxil_container::input::ShaderFile;
use dxil_shader::{Depth, ModulePart, Program, Shader};

pub use self::baseline::{Baseline, Scope};
use self::context::Context;
use self::findings::{Findings, Place};
use self::locate::Locator;
pub use self::pipeline::{ListedPipeline, PipelineMember, validate_links, validate_pipeline};
pub use self::policy::Policy;
pub use self::report::{Finding, Location, Report, SourceLine};
pub use self::root_signature::RootSignatureNeeds;
pub use self::rule::{Rule, Severity};

pub(crate) use self::opened::{Extent, validate_opened};

/// Which rules to check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleSet {
    /// DXC's and our own.
    #[default]
    All,
    /// Only DXC's, for the verdict that `dxv` gives.
    Dxv,
}

/// How to validate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which rules to check.
    pub rules: RuleSet,
    /// Whether a file that no validator has signed is an error, under either set of rules.
    pub require_signed: bool,
    /// A team's own limits, which hold under either set of rules. Its overrides need
    /// [`Policy::for_path`].
    pub policy: Option<Policy>,
}

/// Validates a shader in any form. Bytes that are damaged, or no shader, are a finding.
pub fn validate(bytes: &[u8], options: &Options) -> Report {
    match ShaderFile::recognize(bytes) {
        Ok(file) => validate_file(&file, options),
        Err(refusal) => {
            let findings = Findings::default();
            findings.fault(Rule::FILE_READABLE, &refusal.into());
            findings.into_report()
        }
    }
}

/// Validates a file that has been recognised as a shader. In a PDB or C header, offsets count
/// from the start of the shader that it holds.
pub fn validate_file(file: &ShaderFile, options: &Options) -> Report {
    let findings = Findings::default();
    let shader = file.input().map(Shader::new);
    match &shader {
        Ok(shader) => check_shader(shader, options, &findings),
        Err(fault) => findings.fault(Rule::FILE_READABLE, fault),
    }
    own::conclude(findings, shader.as_ref().ok().map(Shader::input), options)
}

/// Takes the steps that `dxv` takes. It stops at the first that fails; we stop only where nothing
/// is left to check.
fn check_shader(shader: &Shader, options: &Options, findings: &Findings) {
    own::check_file(shader.input(), options, findings);
    if !shader.has(ModulePart::Program) {
        return match shader.input().parts() {
            [part] if part.tag == FourCc::RTS0 => {
                root_signature::check_alone(part, options, findings)
            }
            _ => report!(
                findings,
                Rule::CONTAINER_PART_MISSING,
                Place::File,
                "the file has no DXIL part"
            ),
        };
    }
    let program = read(shader, ModulePart::Program, findings);
    // A PDB lends names and lines, and has no part in the verdict.
    let debug = match shader.is_from_pdb(ModulePart::Debug) {
        true => None,
        false => read(shader, ModulePart::Debug, findings),
    };
    let Some(program) = program else {
        return;
    };
    let locator = Locator::new(shader, program);
    match Context::new(shader, program, debug, options, findings, &|print| {
        locator.render(print)
    }) {
        Ok(cx) => check_module(&cx),
        Err(fault) => findings.fault(Rule::META_WELL_FORMED, &fault),
    }
    findings.locate(|places| locator.fill_in(places));
}

fn read<'a>(shader: &'a Shader, part: ModulePart, findings: &Findings) -> Option<&'a Program> {
    shader.module(part, Depth::Whole).unwrap_or_else(|fault| {
        let has_bad_header = shader
            .input()
            .part(part.tag())
            .is_some_and(|it| it.program().is_err());
        findings.fault(
            if has_bad_header {
                Rule::FILE_READABLE
            } else {
                Rule::BITCODE_VALID
            },
            &fault,
        );
        None
    })
}

fn check_module(cx: &Context) {
    code::check(cx);
    metadata::check(cx);
    match cx.input.container() {
        Some(container) => container::check(cx, container),
        None => container::check_bare(cx),
    }
    root_signature::check(cx);
    if cx.options.rules == RuleSet::All {
        own::check(cx);
    }
    if let Some(policy) = &cx.options.policy {
        policy.check(cx);
    }
}
