//! Runs the `.cases` files beside this one. Each is a list of paragraphs:
//!
//! ```text
//! # A comment.
//! from atomics.sm66
//!
//! TYPES.I8 INSTR.NOUDIVBYZERO: what is wrong
//! - text whose first occurrence is replaced
//! + by this, or by nothing if no such line follows
//! > a line that goes before the first `ret`
//! $ a line that goes at the end of the module
//!
//! valid: why this is allowed
//! > %sum = add i32 1, 2
//! ```
//!
//! `from` names the module for the cases after it: a `.ll` file here, or else a fixture's listing.
//! It must be valid. An edited module is validated as bare bitcode under `dxv`'s rules, and must
//! break each rule that its case names, or none if the case says `valid`. An operation that is
//! called need not be declared. To ask `dxv` too, set `DXIL_CASES_OUT` to a directory, and each
//! case's bitcode is saved there.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use dxil_analysis::validate::{Options, Report, RuleSet, validate};
use dxil_bitcode::{Layout, Module};

/// Makes a test of each `NAME.cases`.
macro_rules! tests {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            $crate::cases::run(stringify!($name));
        }
    )*};
}
pub(crate) use tests;

fn path(from_crate: String) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(from_crate)
}

/// The text of the module that `from NAME` names.
pub fn module_text(name: &str) -> String {
    fs::read_to_string(path(format!("tests/validate/cases/{name}.ll")))
        .or_else(|_| fs::read_to_string(path(format!("../fixtures/{name}.listing"))))
        .unwrap_or_else(|error| panic!("{name}: {error}"))
        .replace('\r', "")
}

/// Applies the lines of one case to a module's text.
pub fn edited(text: &str, edits: &str) -> String {
    let mut text = text.to_string();
    let mut lines = edits.lines().map(str::trim_start).peekable();
    while let Some(line) = lines.next() {
        let (old, new) = match line.split_at_checked(2) {
            Some(("- ", old)) => {
                let new = std::iter::from_fn(|| lines.next_if(|it| it.starts_with("+ ")));
                (old, new.map(|it| &it[2..]).collect::<Vec<_>>().join("\n"))
            }
            Some(("> ", new)) => ("\n  ret ", format!("\n  {new}\n  ret ")),
            Some(("$ ", new)) => {
                text += &format!("{new}\n");
                continue;
            }
            _ => panic!("no edit: {line}"),
        };
        assert!(text.contains(old), "the module lacks: {old}");
        text = text.replacen(old, &new, 1);
    }
    let missing: BTreeSet<_> = text
        .lines()
        .filter_map(|it| declaration(&text, it))
        .collect();
    text + &String::from_iter(missing)
}

/// A declaration of the operation that a line calls, unless the module has one.
fn declaration(module: &str, line: &str) -> Option<String> {
    let (head, arguments) = line.split_once("call ")?.1.split_once('(')?;
    let name = format!("@dx.op.{}(", head.split_once("@dx.op.")?.1);
    let declares = |it: &str| it.starts_with("declare") && it.contains(&name);
    // A comma within braces is part of a constant.
    let outside: String = arguments
        .split(['{', '}'])
        .step_by(2)
        .collect::<Vec<_>>()
        .join("_");
    let arguments = outside.split(')').next()?.split(", ");
    let types: Option<Vec<_>> = arguments.map(|it| Some(it.rsplit_once(' ')?.0)).collect();
    (!module.lines().any(declares)).then_some(format!("declare {head}({})\n", types?.join(", ")))
}

/// The module that a text stands for, as bare bitcode.
pub fn bitcode(text: &str) -> dxil_bitcode::Result<Vec<u8>> {
    Module::parse_text(text.as_bytes())?.write(&Layout::default())
}

/// Validates a file under `dxv`'s rules.
pub fn as_dxv(bytes: &[u8]) -> Report {
    let mut options = Options::default();
    options.rules = RuleSet::Dxv;
    validate(bytes, &options)
}

/// The names of the rules that a report finds broken.
pub fn broken(report: &Report) -> BTreeSet<&'static str> {
    report.findings.iter().map(|it| it.rule.name()).collect()
}

/// How the verdict on a module differs from `expected`, if it does.
fn mismatch(label: &str, text: &str, expected: &str) -> Option<String> {
    let bytes = match bitcode(text) {
        Ok(bytes) => bytes,
        Err(error) => return Some(error.to_string()),
    };
    if let Some(directory) = std::env::var_os("DXIL_CASES_OUT") {
        let file = label.replace(|it: char| !it.is_alphanumeric() && it != '.', "_") + ".bc";
        fs::write(PathBuf::from(directory).join(file), &bytes).unwrap();
    }
    let report = as_dxv(&bytes);
    let found = broken(&report);
    let holds = |rule| found.contains(rule) || rule == "valid" && found.is_empty();
    let messages = (report.findings.iter()).map(|it| format!("{}: {}", it.rule, it.message));
    (!expected.split(' ').all(holds)).then(|| format!("found {:?}", Vec::from_iter(messages)))
}

pub fn run(name: &str) {
    let file = fs::read_to_string(path(format!("tests/validate/cases/{name}.cases"))).unwrap();
    let lines: Vec<_> = file.lines().filter(|it| !it.starts_with('#')).collect();
    let (mut base, mut failures) = (String::new(), Vec::new());
    for paragraph in lines.split(|line| line.is_empty()) {
        let Some((head, edits)) = paragraph.split_first() else {
            continue;
        };
        let label = format!("{name} {head}");
        let failure = if let Some(name) = head.strip_prefix("from ") {
            base = edited(&module_text(name), &edits.join("\n"));
            mismatch(&label, &base, "valid")
        } else {
            let (expected, _) = head.split_once(": ").expect(head);
            mismatch(&label, &edited(&base, &edits.join("\n")), expected)
        };
        failures.extend(failure.map(|failure| format!("{head}\n    {failure}")));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
