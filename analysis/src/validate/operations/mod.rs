//! The rules on `dx.op` calls, and on the functions that a module declares without defining.

mod arguments;
mod barriers;
mod buffers;
mod call;
mod callee;
mod declarations;
mod dimensions;
mod handles;
mod mesh;
mod nodes;
mod rays;
mod resource_globals;
mod signatures;
mod textures;

use dxil_bitcode::ir::{Body, GlobalId};
use dxil_shader::ops::{Category, Opcode};

use self::call::{Call, Function};
use self::handles::Accessed;
use super::Context;

pub(super) fn check(cx: &Context) {
    let mut checker = Checker {
        cx,
        callees: callee::Callees::new(),
        declarations: declarations::Uses::new(cx),
        handles: handles::Handles::new(cx),
        counters: buffers::Counters::default(),
        signatures: signatures::Accesses::new(cx),
    };
    for (id, body) in cx.module.bodies() {
        checker.function(id, body);
    }
    checker.declarations.finish();
    checker.signatures.finish();
}

/// What the rules gather across the functions of a module.
struct Checker<'a> {
    cx: &'a Context<'a>,
    callees: callee::Callees,
    declarations: declarations::Uses<'a>,
    handles: handles::Handles<'a>,
    counters: buffers::Counters,
    signatures: signatures::Accesses<'a>,
}

impl<'a> Checker<'a> {
    fn function(&mut self, id: GlobalId, body: &'a Body) {
        let function = Function::new(self.cx, id, body);
        self.handles.enter(&function);
        let mut mesh = mesh::Calls::default();
        let mut dimensions = dimensions::Queries::default();
        let mut completions = nodes::Completions::default();

        for (id, instruction) in body.iter() {
            self.declarations.note(&function, id, instruction);
            let Some(call) = self.callees.resolve(&function, id, instruction) else {
                continue;
            };
            mesh.note(&call);
            self.handles.check_creation(&call);
            if !callee::is_available(&call) {
                continue;
            }
            let accessed = self.handles.check_arguments(&call);
            match call.op.opcode {
                Opcode::GET_DIMENSIONS => dimensions.note(&call, accessed.resource),
                Opcode::OUTPUT_COMPLETE => completions.note(&call),
                _ => self.call(&call, &accessed),
            }
        }

        mesh.finish(&function);
        dimensions.finish(&function);
        completions.finish(&function);
    }

    fn call(&mut self, call: &Call, accessed: &Accessed) {
        match call.operation.category {
            Category::Float | Category::Derivative => arguments::check_math(call),
            Category::Signature | Category::Geometry => self.signatures.check(call),
            Category::SystemValue => {
                self.signatures.check(call);
                nodes::check_launch(call);
            }
            Category::Sample | Category::Gather | Category::Query => {
                textures::check(call, accessed)
            }
            Category::Load | Category::Store | Category::Atomic => {
                textures::check(call, accessed);
                buffers::check(call, accessed.resource, &mut self.counters);
            }
            Category::Handle => handles::check_target(call),
            Category::Barrier => barriers::check(call),
            Category::RayQuery => rays::check_query(call),
            Category::Reordering => rays::check_hit_object(call, accessed.resource),
            _ => {}
        }
        if call.operation.is_gradient && call.operation.category != Category::Feedback {
            arguments::check_gradient(call);
        }
    }
}
