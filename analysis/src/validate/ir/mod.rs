//! The rules on plain LLVM: well-formedness, types, control flow, definitions and globals.

mod attachments;
mod flow;
mod functions;
mod groupshared;
mod instructions;
mod memory;
mod objects;
mod site;
mod types;
mod variables;
mod well_formed;

use dxil_bitcode::ir::Cfg;

use self::site::Site;
use super::Context;

pub(super) fn check(cx: &Context) {
    let form = well_formed::check_module(cx);
    let types = types::Types::new(cx);
    let mut attachments = attachments::Attachments::default();
    functions::check(cx);
    variables::check(cx, &types);
    groupshared::check(cx);
    flow::check_calls(cx);

    let last = cx.module.bodies().last().map(|(id, _)| id);
    for (function, body) in cx.module.bodies() {
        let cfg = Cfg::new(cx.module, body);
        well_formed::check_flow(cx, function, body, &cfg);
        flow::check_loops(cx, function, body, &cfg, Some(function) == last);
        let mut code = instructions::Code::new(&form, &types);
        for site in Site::all(cx, function, body) {
            form.check_instruction(&site);
            attachments.check(&site);
            code.check(&site);
        }
    }
}
