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
use super::{Context, site::Site};

/// What the rules gather across the functions of a module.
pub(super) struct Checker<'a> {
    cx: &'a Context<'a>,
    callees: callee::Callees,
    declarations: declarations::Uses<'a>,
    handles: handles::Handles<'a>,
    counters: buffers::Counters,
    signatures: signatures::Accesses<'a>,
}

/// What they gather within one function.
pub(super) struct Calls<'a> {
    function: Function<'a>,
    mesh: mesh::Calls,
    dimensions: dimensions::Queries,
    completions: nodes::Completions,
}

impl Calls<'_> {
    pub fn finish(self) {
        self.mesh.finish(&self.function);
        self.dimensions.finish(&self.function);
        self.completions.finish(&self.function);
    }
}

impl<'a> Checker<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            callees: callee::Callees::new(),
            declarations: declarations::Uses::new(cx),
            handles: handles::Handles::new(cx),
            counters: buffers::Counters::default(),
            signatures: signatures::Accesses::new(cx),
        }
    }

    /// Starts on the function whose instructions come next.
    pub fn enter(&mut self, id: GlobalId, body: &'a Body) -> Calls<'a> {
        let function = Function::new(self.cx, id, body);
        self.handles.enter(&function);
        Calls {
            function,
            mesh: mesh::Calls::default(),
            dimensions: dimensions::Queries::default(),
            completions: nodes::Completions::default(),
        }
    }

    #[inline]
    pub fn note_use(&mut self, global: GlobalId, site: &Site) {
        self.declarations.note(global, site);
    }

    #[inline]
    pub fn check(&mut self, calls: &mut Calls, site: &Site) {
        let Some(call) = self
            .callees
            .resolve(&calls.function, site.id, site.instruction)
        else {
            return;
        };
        calls.mesh.note(&call);
        self.handles.check_creation(&call);
        if !callee::is_available(&call) {
            return;
        }
        let accessed = self.handles.check_arguments(&call);
        match call.op.opcode {
            Opcode::GET_DIMENSIONS => calls.dimensions.note(&call, accessed.resource),
            Opcode::OUTPUT_COMPLETE => calls.completions.note(&call),
            _ => self.call(&call, &accessed),
        }
    }

    pub fn finish(self) {
        self.declarations.finish();
        self.signatures.finish();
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
