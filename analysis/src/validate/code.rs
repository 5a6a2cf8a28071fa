//! The one walk of the code, which feeds the rules on plain LLVM and those on operations.

use dxil_bitcode::ir::Value;
use dxil_bitcode::verify::{self, Verifier};

use super::{Context, Place, Rule, ir, operations, site::Site};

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
    let types = ir::check_declarations(cx, &verifier);
    let mut llvm = ir::Checker::new(cx, &verifier, &types);
    let mut operations = operations::Checker::new(cx);

    for (function, body) in cx.module.bodies() {
        llvm.enter(function, body);
        let mut calls = operations.enter(function, body);
        for site in Site::all(cx, function, body) {
            for &operand in site.operands {
                if let Value::Global(global) = operand {
                    llvm.note_use(global, &site);
                    operations.note_use(global, &site);
                }
            }
            llvm.check(&site);
            operations.check(&mut calls, &site);
        }
        calls.finish();
    }
    llvm.finish();
    operations.finish();
}
