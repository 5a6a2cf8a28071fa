//! The numbers by which operations name resources and signature elements.
//!
//! One added resource or element shifts the numbers of the others, so code is compared by what
//! its numbers stand for.

use super::terms::{Terms, Token};
use crate::diff::pairing::Pairing;
use dxil_bitcode::ir::Body;
use dxil_shader::{
    Program,
    ops::{Call, OpCall, Operand},
    semantics::SignatureKind,
};
use rustc_hash::FxHashMap;

/// One shader's resources and elements, each with the token that it shares with its partner.
pub(super) struct References<'a> {
    program: &'a Program,
    /// By position.
    resources: FxHashMap<usize, Token>,
    /// A library has many signatures, so none is here, and its numbers stay as they are.
    elements: FxHashMap<(SignatureKind, usize), Token>,
}

impl<'a> References<'a> {
    pub fn new(program: &'a Program, side: usize, pairing: &Pairing, terms: &mut Terms) -> Self {
        let resources = pairing.resources.iter().enumerate();
        let resources = resources
            .filter_map(|(number, pair)| Some((pair[side]?, terms.nth("resource", number))))
            .collect();
        let elements = pairing.elements.iter().enumerate();
        let elements = elements.filter_map(|(number, pair)| {
            let key = (pair.signature, pair.positions[side]?);
            Some((key, terms.nth("element", number)))
        });
        Self {
            program,
            resources,
            elements: elements.collect(),
        }
    }

    /// The operand by which a call names something, and that thing's token.
    #[inline]
    pub fn resolve<'c>(&self, call: &OpCall<'c>, body: &Body) -> Option<(Operand<'c>, Token)> {
        if let Some(access) = call.element_access() {
            let key = (access.signature, access.id.as_u32()? as usize);
            return Some((access.id, *self.elements.get(&key)?));
        }
        let Call::CreateHandle(create) = call.typed()? else {
            return None;
        };
        let position = self.program.creation(call, body)?.resource()?;
        Some((create.range_id(), *self.resources.get(&position)?))
    }
}
