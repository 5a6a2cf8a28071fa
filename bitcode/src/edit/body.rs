//! A body as linked lists, in which no edit changes an id.

use super::Cursor;
use crate::ir::*;
use dxil_base::{Result, error};
use rustc_hash::FxHashMap;

/// Edits a copy of one function's body. The module gets it at [`finish`](Self::finish).
///
/// Until then every instruction and block keeps its id, and new ones get further ids, so they
/// can name each other in any order. Like indexing, a method panics if it is given an id that the
/// body never had.
#[derive(Debug)]
#[must_use = "the module changes only at `finish`"]
pub struct BodyEditor<'a> {
    pub(super) module: &'a mut Module,
    pub(super) function: GlobalId,
    /// Its instructions and blocks are in the order of their ids, and the blocks' ranges are stale.
    pub(super) body: Body,
    /// By instruction.
    pub(super) places: Vec<Place>,
    /// By block.
    chains: Vec<Chain>,
    /// How many instructions there were at first.
    pub(super) original_count: usize,
    pub(super) replacements: FxHashMap<Value, Value>,
}

/// Where an instruction stands. One that is removed stays in its chain, as a place for cursors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    block: BlockId,
    previous: Option<InstructionId>,
    next: Option<InstructionId>,
    pub(super) is_removed: bool,
    /// Whether its list of operands is one that the module's own body does not have.
    owns_operands: bool,
}

/// The ends of a block's instructions, and the block that is laid out after it.
#[derive(Clone, Copy, Debug, Default)]
struct Chain {
    first: Option<InstructionId>,
    last: Option<InstructionId>,
    next_block: Option<BlockId>,
}

impl Module {
    /// Starts to edit a function's body, in time linear in it. It fails if there is no body.
    pub fn edit_body(&mut self, function: GlobalId) -> Result<BodyEditor<'_>> {
        let body = self.globals.get(function.index()).and_then(Global::body);
        let body = body.ok_or_else(|| error!("global {} has no body", function.index()))?;
        self.check_blocks(function, body)?;
        let body = body.clone();
        let mut editor = BodyEditor {
            module: self,
            function,
            places: Vec::with_capacity(body.instructions.len()),
            chains: vec![Chain::default(); body.blocks.len()],
            original_count: body.instructions.len(),
            replacements: FxHashMap::default(),
            body,
        };
        for block in editor.body.block_ids() {
            if let Some(previous) = block.index().checked_sub(1) {
                editor.chains[previous].next_block = Some(block);
            }
            for _ in editor.body[block].instructions {
                editor.link_next_id(block, None);
            }
        }
        Ok(editor)
    }
}

impl<'a> BodyEditor<'a> {
    /// The module. It still has the body as it was before the edit.
    pub fn module(&self) -> &Module {
        self.module
    }

    /// The module, to add types, constants, metadata and globals to.
    pub fn module_mut(&mut self) -> &mut Module {
        self.module
    }

    /// An instruction, old or new.
    pub fn instruction(&self, id: InstructionId) -> &Instruction {
        &self.body[id]
    }

    /// An instruction, to change its name, flags, location or attachments.
    pub fn instruction_mut(&mut self, id: InstructionId) -> &mut Instruction {
        self.places[id.index()].owns_operands = false;
        &mut self.body[id]
    }

    /// An instruction's operands, before any [`replace_uses`](Self::replace_uses).
    pub fn operands(&self, id: InstructionId) -> &[Value] {
        &self.module[self.body[id].operands]
    }

    /// The type of a value, old or new.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(value, &self.body)
    }

    /// The blocks, in order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        let next = |block: &BlockId| self.chains[block.index()].next_block;
        std::iter::successors(Some(BlockId::new(0)), next)
    }

    /// The instructions that are not removed, in order.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.blocks().flat_map(|block| self.instructions_in(block))
    }

    /// The instructions of one block that are not removed, in order.
    pub fn instructions_in(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        let next = |id: &InstructionId| self.places[id.index()].next;
        std::iter::successors(self.chains[block.index()].first, next)
            .filter(|id| !self.places[id.index()].is_removed)
    }

    /// The first instruction of a block, unless it is empty.
    pub fn first_in(&self, block: BlockId) -> Option<InstructionId> {
        self.instructions_in(block).next()
    }

    /// The instruction that ends a block, if it has one as yet.
    pub fn terminator(&self, block: BlockId) -> Option<InstructionId> {
        let previous = |id: &InstructionId| self.places[id.index()].previous;
        std::iter::successors(self.chains[block.index()].last, previous)
            .find(|id| !self.places[id.index()].is_removed)
            .filter(|&id| self.body[id].op.is_terminator())
    }

    /// The block that holds an instruction.
    pub fn block_of(&self, id: InstructionId) -> BlockId {
        self.places[id.index()].block
    }

    /// A cursor that inserts just before an instruction.
    pub fn before(&mut self, id: InstructionId) -> Cursor<'_, 'a> {
        let (block, location) = (self.block_of(id), self.body[id].location);
        Cursor::new(self, block, Some(id), location)
    }

    /// A cursor that inserts just after an instruction.
    pub fn after(&mut self, id: InstructionId) -> Cursor<'_, 'a> {
        let (place, location) = (self.places[id.index()], self.body[id].location);
        Cursor::new(self, place.block, place.next, location)
    }

    /// A cursor that inserts at the start of a block, after its phis.
    pub fn at_start(&mut self, block: BlockId) -> Cursor<'_, 'a> {
        let first = (self.instructions_in(block)).find(|&id| self.body[id].op != Op::Phi);
        match first {
            Some(id) => self.before(id),
            None => self.at_end(block),
        }
    }

    /// A cursor that inserts at the end of a block: before its terminator, if it has one.
    pub fn at_end(&mut self, block: BlockId) -> Cursor<'_, 'a> {
        match self.terminator(block) {
            Some(id) => self.before(id),
            None => Cursor::new(self, block, None, None),
        }
    }

    /// Changes one operand.
    pub fn set_operand(&mut self, id: InstructionId, position: usize, value: Value) {
        if !self.places[id.index()].owns_operands {
            let operands = self.operands(id).to_vec();
            self.set_operands(id, &operands);
        }
        self.module[self.body[id].operands][position] = value;
    }

    /// Gives an instruction other operands.
    pub fn set_operands(&mut self, id: InstructionId, operands: &[Value]) {
        self.body[id].operands = self.module.add_list(operands.iter().copied());
        self.places[id.index()].owns_operands = true;
    }

    /// Removes an instruction. By the end nothing may use it, but for debug information.
    pub fn remove(&mut self, id: InstructionId) {
        self.places[id.index()].is_removed = true;
    }

    /// Has the body's old instructions use `new` in place of `old`, from the end of the edit.
    /// New instructions go on using `old` unless it is removed, so `new` can be computed from it.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.replacements.insert(old, new);
    }

    /// Removes an instruction, and has whatever used it use `new`.
    pub fn replace(&mut self, id: InstructionId, new: Value) {
        self.replace_uses(Value::Instruction(id), new);
        self.remove(id);
    }

    /// Adds an empty block, to be laid out after another.
    pub fn add_block_after(&mut self, block: BlockId) -> BlockId {
        let added = BlockId::new(self.chains.len());
        let next_block = self.chains[block.index()].next_block.replace(added);
        self.chains.push(Chain {
            next_block,
            ..Chain::default()
        });
        self.body.blocks.push(Block::default());
        added
    }

    /// Moves an instruction, and the rest of its block, to a new block that the old one then
    /// branches to. The phis of its successors name the new block.
    ///
    /// It takes time linear in what moves, so split a long block from its end to its start.
    pub fn split_before(&mut self, id: InstructionId) -> BlockId {
        let head = self.block_of(id);
        let tail = self.add_block_after(head);
        let last_kept = self.places[id.index()].previous.take();
        match last_kept {
            Some(last) => self.places[last.index()].next = None,
            None => self.chains[head.index()].first = None,
        }
        let last_moved = std::mem::replace(&mut self.chains[head.index()].last, last_kept);
        self.chains[tail.index()].first = Some(id);
        self.chains[tail.index()].last = last_moved;
        let mut moving = Some(id);
        while let Some(place) = moving.map(|id| &mut self.places[id.index()]) {
            place.block = tail;
            moving = place.next;
        }
        self.redirect_phis(head, tail);
        let location = self.body[id].location;
        Cursor::new(self, head, None, location).branch(tail);
        tail
    }

    /// In the successors of `new`, makes the values that came from `old` come from `new`.
    fn redirect_phis(&mut self, old: BlockId, new: BlockId) {
        let Some(terminator) = self.terminator(new) else {
            return;
        };
        let mut targets = self.operands(terminator).to_vec();
        targets.sort_unstable();
        targets.dedup();
        for target in targets {
            let Value::Block(successor) = target else {
                continue;
            };
            let is_phi = |&id: &InstructionId| self.body[id].op == Op::Phi;
            let phis: Vec<_> = self.instructions_in(successor).take_while(is_phi).collect();
            for phi in phis {
                for position in 0..self.operands(phi).len() {
                    if self.operands(phi)[position] == Value::Block(old) {
                        self.set_operand(phi, position, Value::Block(new));
                    }
                }
            }
        }
    }

    /// Gives the next instruction id a place in a block: before `next`, or else at its end.
    pub(super) fn link_next_id(
        &mut self,
        block: BlockId,
        next: Option<InstructionId>,
    ) -> InstructionId {
        let id = InstructionId::new(self.places.len());
        let chain = &mut self.chains[block.index()];
        let previous = match next {
            Some(next) => self.places[next.index()].previous.replace(id),
            None => chain.last.replace(id),
        };
        match previous {
            Some(previous) => self.places[previous.index()].next = Some(id),
            None => chain.first = Some(id),
        }
        self.places.push(Place {
            block,
            previous,
            next,
            is_removed: false,
            owns_operands: false,
        });
        id
    }
}
