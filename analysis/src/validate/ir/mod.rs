//! The rules on plain LLVM: well-formedness, types, control flow, definitions and globals.

mod attachments;
mod flow;
mod functions;
mod groupshared;
mod instructions;
mod loading;
mod memory;
mod objects;
mod types;
mod variables;

use dxil_bitcode::ir::{Body, Cfg, GlobalId};
use dxil_bitcode::verify::Verifier;

use self::types::Types;
use super::{Context, site::Site};

/// Checks all that needs no instruction, and gives what it has learned of the types.
pub(super) fn check_declarations<'a>(cx: &'a Context<'a>, verifier: &Verifier) -> Types<'a> {
    loading::check(cx);
    verifier.check_declarations();
    // dxv takes it out of bare bitcode, and does not look into that of ILDB.
    if !cx.is_bare {
        verifier.check_debug_info();
    }
    let types = Types::new(cx);
    functions::check(cx);
    groupshared::check(cx);
    flow::check_calls(cx);
    types
}

/// Checks the code, as it is shown one instruction after another.
pub(super) struct Checker<'a, 'module> {
    cx: &'a Context<'a>,
    verifier: &'a Verifier<'module>,
    types: &'a Types<'a>,
    attachments: attachments::Attachments,
    variables: variables::Uses,
    /// For the current function.
    code: instructions::Code<'a, 'module>,
    last_function: Option<GlobalId>,
}

impl<'a, 'module> Checker<'a, 'module> {
    pub fn new(cx: &'a Context<'a>, verifier: &'a Verifier<'module>, types: &'a Types<'a>) -> Self {
        Self {
            cx,
            verifier,
            types,
            attachments: attachments::Attachments::default(),
            variables: variables::Uses::new(cx),
            code: instructions::Code::new(verifier, types),
            last_function: cx.module.bodies().last().map(|(id, _)| id),
        }
    }

    /// Checks the control flow of the function whose instructions come next.
    pub fn enter(&mut self, function: GlobalId, body: &Body) {
        let cfg = Cfg::new(self.cx.module, body);
        self.verifier.check_flow(function, body, &cfg);
        flow::check_loops(
            self.cx,
            function,
            body,
            &cfg,
            Some(function) == self.last_function,
        );
        self.code = instructions::Code::new(self.verifier, self.types);
    }

    #[inline]
    pub fn note_use(&mut self, global: GlobalId, site: &Site) {
        self.variables.note(global, site);
    }

    #[inline]
    pub fn check(&mut self, site: &Site) {
        self.verifier
            .check_instruction(site.function, site.body, site.id);
        self.attachments.check(site);
        self.code.check(site);
    }

    pub fn finish(self) {
        self.variables.finish(self.cx, self.types);
    }
}
