//! The order in which LLVM comes upon a module's structs, which is the order it defines them in.

use super::graph::{Graph, is_number};
use super::{Printer, StructNames};
use crate::ir::*;

struct Search<'a> {
    module: &'a Module,
    graph: &'a Graph,
    names: &'a StructNames<'a>,
    seen_types: Vec<bool>,
    /// Numbers count as seen from the start.
    seen_constants: Vec<bool>,
    seen_metadata: Vec<bool>,
    pending_types: Vec<TypeId>,
    pending_metadata: Vec<MetadataId>,
    found: Vec<TypeId>,
    /// How many there are to find.
    count: usize,
}

impl Printer<'_> {
    /// The structs, other than literals, that the module reaches.
    pub(super) fn find_structs(&self, names: &StructNames) -> Vec<TypeId> {
        let module = &*self.module;
        let is_struct = |ty: &&Type| ty.name().is_some();
        let count = module.types().iter().filter(is_struct).count();
        let constants = (0..module.constants.len()).map(ConstantId::new);
        let mut search = Search {
            module,
            graph: &self.graph,
            names,
            seen_types: vec![false; module.types().len()],
            seen_constants: constants.map(|id| is_number(module, id)).collect(),
            seen_metadata: vec![false; module.metadata.len()],
            pending_types: Vec::with_capacity(32),
            pending_metadata: Vec::with_capacity(64),
            found: Vec::with_capacity(count),
            count,
        };
        for (_, global) in self.globals_in_order() {
            if search.is_done() {
                break;
            }
            search.ty(global.ty);
            for operand in global.constants() {
                search.value(operand);
            }
            for instruction in global.body().map_or(&[][..], |body| &body.instructions) {
                if search.is_done() {
                    break;
                }
                if self.is_stripped_call(instruction) {
                    continue;
                }
                search.ty(instruction.ty);
                for &operand in &module[instruction.operands] {
                    search.value(operand);
                }
                if !instruction.attachments.is_empty() {
                    for attachment in self.attachments_in_order(instruction.attachments) {
                        search.metadata(attachment.node);
                    }
                }
            }
        }
        for (_, operands) in &self.named {
            operands.iter().for_each(|&id| search.metadata(id));
        }
        search.found
    }
}

impl Search<'_> {
    #[inline]
    fn is_done(&self) -> bool {
        self.found.len() == self.count
    }

    #[inline(always)]
    fn ty(&mut self, ty: TypeId) {
        if !self.seen_types[ty.index()] {
            self.new_type(ty);
        }
    }

    /// A type counts as seen once it is queued, so this is not the order of plain recursion.
    #[inline(never)]
    fn new_type(&mut self, ty: TypeId) {
        self.queue(ty);
        while let Some(ty) = self.pending_types.pop() {
            if self.module[ty].name().is_some() {
                self.found.push(ty);
            }
            for inner in self.module[ty].subtypes().rev() {
                self.queue(inner);
            }
        }
    }

    #[inline]
    fn queue(&mut self, ty: TypeId) {
        if !self.seen_types[ty.index()] {
            let representative = self.names.representative(ty);
            if !std::mem::replace(&mut self.seen_types[representative.index()], true) {
                self.pending_types.push(representative);
            }
            self.seen_types[ty.index()] = true;
        }
    }

    #[inline(always)]
    fn value(&mut self, value: Value) {
        match value {
            Value::Constant(id) if !self.seen_constants[id.index()] => self.new_constant(id),
            Value::Metadata(id) if !self.seen_metadata[id.index()] => self.metadata(id),
            _ => {}
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, id: ConstantId) {
        self.seen_constants[id.index()] = true;
        let constant = self.module[id];
        if !matches!(constant.kind, ConstantKind::InlineAsm { .. }) {
            self.ty(constant.ty);
            for &operand in &self.module[constant.kind.operands()] {
                self.value(operand);
            }
        }
    }

    #[inline(never)]
    fn metadata(&mut self, root: MetadataId) {
        self.pending_metadata.push(root);
        while !self.is_done()
            && let Some(id) = self.pending_metadata.pop()
        {
            if std::mem::replace(&mut self.seen_metadata[id.index()], true) {
                continue;
            }
            match self.module[id] {
                Metadata::Value(value @ Value::Constant(_)) => self.value(value),
                _ => self.graph.push_operands(id, &mut self.pending_metadata),
            }
        }
    }
}
