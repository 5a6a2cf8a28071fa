//! `dxil._native`: thin calls that give JSON, which `python/dxil` turns into typed records.

mod run;
#[path = "../../stack.rs"]
mod stack;

use std::panic::{AssertUnwindSafe, catch_unwind};

use dxil::edit::{Edit, Edited, Strip};
use dxil::reflect::{Descriptor, Document, Resource};
use dxil::validate::{self, Policy, RuleSet};
use dxil::{Error, ErrorKind, Result};
use pyo3::prelude::*;
use serde_json::json;

mod python {
    pyo3::import_exception!(dxil._errors, Error);
}

/// Does some work while other Python threads go on.
fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let done = py.detach(|| catch_unwind(AssertUnwindSafe(|| stack::on_own_stack(work))));
    match done {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(fault)) => Err(python::Error::new_err((
            fault.to_string(),
            fault.kind().to_string(),
        ))),
        Err(_) => Err(python::Error::new_err(("a bug in dxil-tools", "internal"))),
    }
}

fn request(what: String) -> Error {
    Error::new(what).of_kind(ErrorKind::Request)
}

fn to_json(value: serde_json::Result<String>) -> Result<String> {
    value.map_err(|fault| Error::new(fault.to_string()))
}

/// The new bytes, and the warnings.
fn parts(edited: Edited) -> (Vec<u8>, Vec<String>) {
    (edited.bytes, edited.warnings)
}

fn strip_named(name: &str) -> Result<Strip> {
    Ok(match name {
        "debug" => Strip::Debug,
        "reflection" => Strip::Reflection,
        "rootsig" => Strip::RootSignature,
        "private" => Strip::Private,
        "names" => Strip::Names,
        _ => return Err(request(format!("{name:?} is nothing that can be stripped"))),
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct DiffOptions {
    context: Option<usize>,
    behaviour: bool,
    names: bool,
    ignore_features: bool,
    ignore_shader_model: bool,
}

/// The members of a [`Resource`] that say what it is and where it is bound.
#[derive(serde::Serialize)]
struct Binding<'a> {
    name: Option<&'a str>,
    space: u32,
    register: u32,
    count: Option<u32>,
    #[serde(flatten)]
    descriptor: &'a Descriptor,
}

impl<'a> Binding<'a> {
    fn of(resource: &'a Resource) -> Self {
        Self {
            name: resource.name.as_deref(),
            space: resource.space,
            register: resource.register,
            count: resource.count,
            descriptor: &resource.descriptor,
        }
    }
}

#[pyclass(frozen, module = "dxil._native")]
struct Shader(dxil::Shader);

#[pymethods]
impl Shader {
    #[new]
    fn new(py: Python<'_>, data: &[u8], pdb: Option<&[u8]>) -> PyResult<Self> {
        without_gil(py, || match pdb {
            Some(pdb) => dxil::Shader::parse_with_pdb(data, pdb).map(Self),
            None => dxil::Shader::parse(data).map(Self),
        })
    }

    fn data(&self) -> &[u8] {
        self.0.bytes()
    }

    fn listing(&self, py: Python<'_>) -> PyResult<String> {
        without_gil(py, || self.0.listing())
    }

    fn hlsl(&self, py: Python<'_>) -> PyResult<String> {
        without_gil(py, || self.0.hlsl())
    }

    fn bindings(&self, py: Python<'_>) -> PyResult<String> {
        without_gil(py, || {
            let resources = self.0.reflection()?.resources.iter();
            let bindings: Vec<_> = resources.map(Binding::of).collect();
            to_json(serde_json::to_string(&bindings))
        })
    }

    fn reflection(&self, py: Python<'_>, file: &str) -> PyResult<String> {
        without_gil(py, || {
            to_json(serde_json::to_string(&Document::new(
                file,
                self.0.reflection()?,
            )))
        })
    }

    fn validate(
        &self,
        py: Python<'_>,
        as_dxv: bool,
        require_signed: bool,
        policy: Option<&[u8]>,
    ) -> PyResult<String> {
        without_gil(py, || {
            let mut options = validate::Options::default();
            options.rules = if as_dxv { RuleSet::Dxv } else { RuleSet::All };
            options.require_signed = require_signed;
            options.policy = policy.map(Policy::parse).transpose()?;
            let report = self.0.validate_with(&options);
            let (findings, notes) = (&report.findings, report.all_notes());
            let row = json!({ "valid": report.is_valid(), "findings": findings, "notes": notes });
            Ok(row.to_string())
        })
    }

    /// The JSON, and the witness that it leaves out.
    fn diff(
        &self,
        py: Python<'_>,
        new: &Self,
        how: DiffOptions,
    ) -> PyResult<(String, Option<String>)> {
        let mut options = dxil::diff::Options::default();
        (options.context, options.names) = (how.context, how.names);
        (options.behaviour, options.witness) = (how.behaviour, how.behaviour);
        options.ignore_features = how.ignore_features;
        options.ignore_shader_model = how.ignore_shader_model;
        without_gil(py, || {
            let diff = self.0.diff(&new.0, &options)?;
            let json = to_json(serde_json::to_string(&diff))?;
            Ok((json, diff.behaviour.and_then(|it| it.witness)))
        })
    }

    fn edit(
        &self,
        py: Python<'_>,
        strips: Vec<String>,
        moves: Vec<String>,
    ) -> PyResult<(Vec<u8>, Vec<String>)> {
        without_gil(py, || {
            let mut edit = Edit::new();
            for name in &strips {
                edit = edit.strip(strip_named(name)?);
            }
            for text in &moves {
                edit = edit.rebind(text.parse()?);
            }
            self.0.edit(&edit).map(parts)
        })
    }

    fn sign(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<String>)> {
        without_gil(py, || self.0.sign().map(parts))
    }

    fn run(&self, py: Python<'_>, job: run::Job, how: run::How) -> PyResult<run::Done> {
        without_gil(py, || job.run(&self.0, &how))
    }

    fn run_pipeline(
        &self,
        py: Python<'_>,
        text: &[u8],
        read: Py<PyAny>,
        how: run::How,
    ) -> PyResult<String> {
        let files = |name: &str| {
            let bytes = Python::attach(|py| read.call1(py, (name,))?.extract(py));
            bytes.map_err(|fault: PyErr| request(fault.to_string()))
        };
        without_gil(py, || run::pipeline(&self.0, text, files, &how))
    }
}

#[pyfunction]
fn assemble(
    py: Python<'_>,
    listing: &str,
    like: Option<&Shader>,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    without_gil(py, || {
        dxil::Shader::assemble(listing, like.map(|it| &it.0)).map(parts)
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Shader, assemble};
}
