//! A function's body: the labels of its values, and its blocks.

use super::labels::{Label, Labels};
use super::{Comment, Printer, names::Scope, put_list};
use crate::ir::*;
use dxil_base::{limits::OUTPUT_SIZE, text::Put};
use rustc_hash::FxHashMap;

/// The column at which a block's predecessors are listed.
const PREDECESSORS_COLUMN: usize = 50;

/// Prints the instructions and operands of one function.
#[derive(Debug)]
pub struct FunctionPrinter<'a> {
    pub(super) printer: &'a Printer<'a>,
    pub(super) module: &'a Module,
    pub(super) body: &'a Body,
    id: GlobalId,
    labels: Labels,
    arguments: Vec<Label>,
    blocks: Vec<Label>,
    instructions: Vec<Label>,
    /// The pair that LLVM makes of each old `cmpxchg`, and takes the first member of.
    pairs: FxHashMap<InstructionId, Label>,
}

impl Printer<'_> {
    /// A printer for a function that has a body. Making one takes time linear in the body.
    #[inline]
    pub fn function(&self, id: GlobalId) -> Option<FunctionPrinter<'_>> {
        let body = self.module[id].body()?;
        Some(self.label_values(id, body))
    }

    fn label_values<'a>(&'a self, id: GlobalId, body: &'a Body) -> FunctionPrinter<'a> {
        let module = &*self.module;
        let (mut labels, mut scope) = (Labels::default(), None);
        let new_scope = || {
            let is_named = |instruction: &&Instruction| !instruction.name.is_empty();
            Scope::with_capacity(body.instructions.iter().filter(is_named).count())
        };
        let mut label = |name: Text| {
            if name.is_empty() {
                return labels.next_number();
            }
            let scope = scope.get_or_insert_with(new_scope);
            labels.render(|out| scope.put_label(out, b'%', &module[name]))
        };
        let arguments = body.arguments.iter().map(|a| label(a.name)).collect();
        let mut blocks = Vec::with_capacity(body.blocks.len());
        let mut instructions = vec![Label::default(); body.instructions.len()];
        let mut pairs = FxHashMap::default();
        for block in &body.blocks {
            blocks.push(label(block.name));
            for index in block.instructions.indices() {
                let instruction = &body.instructions[index];
                if let Op::CmpXchg {
                    value_only: true, ..
                } = instruction.op
                {
                    pairs.insert(InstructionId::new(index), label(Text::EMPTY));
                }
                if instruction.ty != module.common.void {
                    instructions[index] = label(instruction.name);
                }
            }
        }
        labels.pad();
        FunctionPrinter {
            printer: self,
            module,
            body,
            id,
            labels,
            arguments,
            blocks,
            instructions,
            pairs,
        }
    }

    pub(super) fn cache_block_addresses(&mut self) {
        let address = |constant: &Constant| match constant.kind {
            ConstantKind::BlockAddress { function, block } => Some((function, block)),
            _ => None,
        };
        let mut addresses: Vec<_> = self.module.constants.iter().filter_map(address).collect();
        addresses.sort();
        addresses.dedup();
        for addresses in addresses.chunk_by(|a, b| a.0 == b.0) {
            let Some(function) = self.function(addresses[0].0) else {
                continue;
            };
            let label = |&address: &(GlobalId, BlockId)| {
                let label = function.blocks.get(address.1.index())?;
                Some((address, function.labels.get(label).to_vec()))
            };
            for (address, label) in addresses.iter().filter_map(label).collect::<Vec<_>>() {
                self.block_addresses.insert(address, self.cache.add(&label));
            }
        }
    }
}

impl<'a> FunctionPrinter<'a> {
    /// The function.
    pub fn id(&self) -> GlobalId {
        self.id
    }

    /// The function's body.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    /// The printer of the function's module.
    pub fn printer(&self) -> &'a Printer<'a> {
        self.printer
    }

    /// The place in the source that an instruction has once it is loaded.
    #[inline]
    pub fn location(&self, id: InstructionId) -> Option<Location> {
        Some(self.module[self.printer.location_of(&self.body[id])?].as_loaded())
    }

    /// From now on prints an argument, block or instruction as `%` and this label, unquoted.
    #[doc(hidden)]
    pub fn rename(&mut self, value: Value, label: &[u8]) {
        let old = match value {
            Value::Argument(index) => &mut self.arguments[index as usize],
            Value::Block(id) => &mut self.blocks[id.index()],
            Value::Instruction(id) => &mut self.instructions[id.index()],
            _ => return,
        };
        if !old.is_empty() {
            *old = self.labels.render(|out| _ = out.put("%").put(label));
        }
    }

    /// Prints an operand without its type.
    #[inline(always)]
    pub fn operand(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Instruction(id) => self.labels.put(out, self.instructions[id.index()]),
            Value::Global(id) => self
                .printer
                .cache
                .put(out, self.printer.globals[id.index()]),
            _ => self.other_operand(out, value),
        }
    }

    fn other_operand(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Argument(index) => self.labels.put(out, self.arguments[index as usize]),
            Value::Block(id) => self.labels.put(out, self.blocks[id.index()]),
            Value::Metadata(id) => {
                let id = self.printer.as_argument(id);
                match self.module[id] {
                    Metadata::Value(Value::Metadata(_)) => _ = out.put("<badref>"),
                    Metadata::Value(wrapped) => self.typed_operand(out, wrapped),
                    _ => self.printer.metadata(out, id),
                }
            }
            _ => self.printer.constant(out, value),
        }
    }

    /// Prints an operand after its type.
    #[inline(always)]
    pub fn typed_operand(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Instruction(id) => {
                self.printer.ty_and_space(out, self.body[id].ty);
                self.labels.put(out, self.instructions[id.index()]);
            }
            Value::Constant(_) => self.printer.typed_constant(out, value),
            _ => self.other_typed_operand(out, value),
        }
    }

    fn other_typed_operand(&self, out: &mut Vec<u8>, value: Value) {
        if !matches!(value, Value::Index(_)) {
            self.printer.ty_and_space(out, self.type_of(value));
        }
        self.other_operand(out, value);
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(value, self.body)
    }

    pub(super) fn is_argument_named(&self, index: usize) -> bool {
        let argument = self.body.arguments.get(index);
        argument.is_some_and(|argument| self.printer.inline || !argument.name.is_empty())
    }

    /// Prints `%N = ` for an instruction that has a value.
    #[inline(always)]
    pub(super) fn result(&self, out: &mut Vec<u8>, id: InstructionId) {
        let label = self.instructions[id.index()];
        if !label.is_empty() {
            self.labels.put(out, label);
            out.put(" = ");
        }
    }

    /// The label of the pair behind an old `cmpxchg`.
    pub(super) fn pair(&self, id: InstructionId) -> &[u8] {
        self.pairs
            .get(&id)
            .map_or(&[], |pair| self.labels.get(pair))
    }

    pub(super) fn blocks(&self, out: &mut Vec<u8>, comment: &mut Comment) {
        let edges = self.edges_in_use_order();
        let mut rest = &edges[..];
        for id in self.body.block_ids() {
            let incoming;
            (incoming, rest) = rest.split_at(rest.iter().take_while(|e| e.to == id).count());
            self.label_line(out, id, incoming);
            let instructions = self.body[id].instructions.indices();
            if !self.lines(out, instructions, comment, OUTPUT_SIZE.max) {
                return;
            }
        }
    }

    /// Prints instructions until `out` has over `most` bytes, and says whether that was all.
    pub(super) fn lines(
        &self,
        out: &mut Vec<u8>,
        instructions: std::ops::Range<usize>,
        comment: &mut Comment,
        most: usize,
    ) -> bool {
        for id in instructions.map(InstructionId::new) {
            if out.len() > most {
                return false;
            }
            if !self.printer.is_stripped_call(&self.body[id]) {
                self.instruction(out.put("  "), id);
                comment(self, id, out);
                out.push(b'\n');
            }
        }
        true
    }

    pub(super) fn label_line(&self, out: &mut Vec<u8>, id: BlockId, incoming: &[Edge]) {
        let label = &self.labels.get(&self.blocks[id.index()])[1..];
        // An unused block without a name goes on from the line before.
        let mut line_start = out.len();
        if !self.body[id].name.is_empty() {
            line_start += 1;
            out.put("\n").put(label).push(b':');
        } else if !incoming.is_empty() || self.printer.block_addresses.contains_key(&(self.id, id))
        {
            line_start += 1;
            out.put("\n; <label>:").put(label);
        }
        if id.index() > 0 {
            out.put_spaces(
                PREDECESSORS_COLUMN
                    .saturating_sub(out.len() - line_start)
                    .max(1),
            );
            out.put(if incoming.is_empty() {
                "; No predecessors!"
            } else {
                "; preds = "
            });
            put_list(out, incoming, |out, edge| {
                self.labels.put(out, self.blocks[edge.from.index()]);
            });
        }
        out.push(b'\n');
    }

    /// Every edge, by target. LLVM holds a block's latest use first, unless the file reorders them.
    pub(super) fn edges_in_use_order(&self) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(2 * (self.body.blocks.len() - 1));
        for from in self.body.block_ids().into_iter().rev() {
            let successors = self.module.successors(self.body, from);
            edges.extend(successors.map(|to| Edge { from, to }));
        }
        edges.sort_by_key(|edge| edge.to);
        for order in &self.body.use_lists {
            let Value::Block(block) = order.value else {
                continue;
            };
            let start = edges.partition_point(|edge| edge.to < block);
            let end = edges.partition_point(|edge| edge.to <= block);
            if end - start == order.positions.len() {
                let positions = self.module[order.positions].iter();
                let mut placed: Vec<_> = positions.zip(edges[start..end].to_vec()).collect();
                placed.sort_by_key(|placed| placed.0);
                for (edge, placed) in edges[start..end].iter_mut().zip(placed) {
                    *edge = placed.1;
                }
            }
        }
        edges
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    from: BlockId,
    pub(super) to: BlockId,
}
