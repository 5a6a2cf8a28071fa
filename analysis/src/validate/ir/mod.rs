//! The rules on plain LLVM: well-formedness, types, control flow, definitions and globals.

mod attachments;
mod flow;
mod functions;
mod groupshared;
mod instructions;
mod loading;
mod memory;
mod objects;
mod site;
mod types;
mod variables;

use dxil_bitcode::ir::Cfg;
use dxil_bitcode::verify::{self, Verifier};

use self::site::Site;
use super::{Context, Place, Rule};

pub(super) fn check(cx: &Context) {
    let malformed = |place, message: &dyn Fn() -> String| {
        let place = match place {
            verify::Place::Global(global) => Place::Global(global),
            verify::Place::Instruction(function, id) => Place::Instruction(function, id),
            _ => Place::Module,
        };
        cx.report(Rule::BITCODE_VALID, place, message);
    };
    let verifier = Verifier::new(cx.module, &malformed);
    loading::check(cx);
    verifier.check_declarations();
    // dxv takes it out of bare bitcode, and does not look into that of ILDB.
    if !cx.is_bare {
        verifier.check_debug_info();
    }
    let types = types::Types::new(cx);
    let mut attachments = attachments::Attachments::default();
    functions::check(cx);
    variables::check(cx, &types);
    groupshared::check(cx);
    flow::check_calls(cx);

    let last = cx.module.bodies().last().map(|(id, _)| id);
    for (function, body) in cx.module.bodies() {
        let cfg = Cfg::new(cx.module, body);
        verifier.check_flow(function, body, &cfg);
        flow::check_loops(cx, function, body, &cfg, Some(function) == last);
        let mut code = instructions::Code::new(&verifier, &types);
        for site in Site::all(cx, function, body) {
            verifier.check_instruction(function, body, site.id);
            attachments.check(&site);
            code.check(&site);
        }
    }
}
