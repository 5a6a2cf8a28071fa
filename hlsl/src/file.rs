//! The whole file: flags, declarations and functions, in that order.

use crate::interface::{Header, Unit, flags, helpers, unused};
use crate::names::quoted;
use crate::{Options, flow, lift, text};
use dxil_base::limits::OUTPUT_SIZE;
use dxil_base::text::{Put, printable};
use dxil_base::{Context, Result, put};
use dxil_bitcode::analysis::Structure;
use dxil_bitcode::ir::{Body, GlobalId};
use dxil_shader::{Shader, call_graph::CallGraph, unmangled};

struct Function {
    header: Header,
    /// None for one that another library defines.
    body: Option<Vec<u8>>,
}

pub fn write(shader: &Shader, options: &Options, out: &mut Vec<u8>) -> Result<Vec<String>> {
    let mut unit = Unit::new(shader)?;
    let mut functions =
        functions(&mut unit, options).map_err(|error| unit.program.locate(error))?;
    let keeper = match options.function {
        None => unused::keeper(&mut unit),
        Some(_) => None,
    };
    if keeper.is_some() {
        let caller = functions
            .iter_mut()
            .rev()
            .find_map(|function| function.body.as_mut());
        caller
            .into_iter()
            .for_each(|body| _ = body.splice(..0, unused::CALL.bytes()));
    }

    let mut sections = vec![std::mem::take(&mut unit.root_signatures.macros)];
    let resources = unit.resource_declarations();
    sections.push(unit.records.declarations(&unit.names));
    sections.extend(resources);
    sections.push(std::mem::take(&mut unit.variables.declarations));
    sections.push(unit.subobject_declarations()?);
    sections.extend(
        unit.needs_split_double
            .then(|| helpers::SPLIT_DOUBLE.into()),
    );
    sections.extend(keeper);

    put!(out, "// dxc {}\n", flags::of(&unit)?.join(" "));
    if !unit.differences.is_empty() {
        out.put(
            "\n// HLSL cannot declare all of the original. Delete each #error to accept that.\n",
        );
    }
    for difference in &unit.differences {
        put!(out, "#error {}\n", quoted(difference.as_bytes()));
    }
    for section in sections.iter().filter(|section| !section.is_empty()) {
        out.put("\n").put(section);
    }
    for Function { header, body } in &functions {
        header.write(body.as_deref(), out.put("\n"));
    }
    Ok(unit.differences)
}

/// The functions to write, each after those that it calls.
fn functions(unit: &mut Unit, options: &Options) -> Result<Vec<Function>> {
    let module = unit.module;
    let calls = CallGraph::new(module);
    let roots = roots(unit, options)?;
    if let Some(function) = calls.recursion_from(roots.iter().copied()) {
        refuse!(
            "the recursion of {}",
            printable(unmangled(module.name(function)))
        );
    }
    let mut is_wanted = vec![false; module.globals.len()];
    for function in calls.reached_from(roots) {
        is_wanted[function.index()] = true;
    }
    let mut order: Vec<_> = calls
        .post_order()
        .iter()
        .copied()
        .filter(|id| is_wanted[id.index()])
        .collect();
    // An attribute of the hull shader names it, so it must be declared before.
    order.sort_by_key(|&id| {
        unit.program
            .entry_of(id)
            .map(|entry| entry.function == Some(id))
    });

    let mut functions = Vec::new();
    for (id, ..) in module.functions() {
        functions.extend(
            unit.import(id)?
                .map(|header| Function { header, body: None }),
        );
    }
    let mut size = 0;
    for id in order {
        let Some(body) = module[id].body() else {
            continue;
        };
        let name = || format!("function {}", printable(unmangled(module.name(id))));
        let function = function(unit, id, body).within(name)?;
        size += function.body.as_ref().map_or(0, Vec::len);
        OUTPUT_SIZE.check(size)?;
        functions.push(function);
    }
    for (stage, entry) in unit
        .program
        .shaders()?
        .filter(|(_, entry)| entry.function.is_none())
    {
        let (header, body) = unit.pass_through(stage, entry)?;
        functions.push(Function {
            header,
            body: Some(body.into()),
        });
    }
    Ok(functions)
}

fn roots(unit: &Unit, options: &Options) -> Result<Vec<GlobalId>> {
    let module = unit.module;
    let defined = module.bodies().map(|(id, _)| id);
    let Some(wanted) = &options.function else {
        let is_exported = |id: GlobalId| unit.is_library() && !module[id].linkage.is_local();
        return Ok(defined
            .filter(|&id| is_exported(id) || unit.program.entry_of(id).is_some())
            .collect());
    };
    let mut named = unit.program.functions_named(wanted)?;
    let hulls = named
        .iter()
        .filter_map(|&id| unit.program.entry_of(id)?.properties.hull.as_ref());
    let patch_constants: Vec<_> = hulls
        .filter_map(|hull| hull.patch_constant_function)
        .collect();
    named.extend(patch_constants);
    Ok(named)
}

fn function(unit: &mut Unit, id: GlobalId, body: &Body) -> Result<Function> {
    let structure = Structure::new(unit.module, body)?;
    dxil_base::limits::HLSL_NESTING.check(structure.depth())?;
    let mut header = unit.header(id)?;
    let mut lifted = lift::function(unit, &mut header, id, &structure)?;
    lifted.graph.improve();
    let (code, statements) = flow::arrange(lifted, &structure);
    let mut text = Vec::new();
    text::write_body(unit, &mut header.scope, &code, &statements, &mut text);
    // A library passes a matrix as one, and DXC may leave it so inside the function too.
    if !unit.model.at_least(6, 9) && text.windows(7).any(|word| word == b"vector<") {
        refuse!("a vector of more than four elements before shader model 6.9");
    }
    Ok(Function {
        header,
        body: Some(text),
    })
}
