//! A reducible graph as nested `if`, `switch` and `loop`.
//!
//! The method is that of Ramsey's "Beyond Relooper" (2022): the statements follow the dominator
//! tree, and no block is copied. `placement` decides where each block stands, `jumps` what each
//! edge is called, and `statements` lists them.

mod jumps;
mod placement;
mod statements;

use super::{Cfg, LoopId, Loops};
use crate::ir::{BlockId, Body, Module, Op, Value};
use dxil_base::{Result, bail};

/// A list of statements: `structure[id]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SequenceId(u32);

/// The cases of a switch: `structure[id]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CasesId(u32);

/// One step of a structured body.
///
/// Whoever runs or translates a body must know every kind, so the list is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Statement {
    /// A block's instructions, without the terminator. Each reachable block occurs once.
    Block(BlockId),
    /// The conditional branch that ends `block`. Each arm starts with its `Jump`.
    If {
        block: BlockId,
        condition: Value,
        then: SequenceId,
        otherwise: SequenceId,
    },
    /// The switch that ends `block`. No case runs on into another.
    Switch {
        block: BlockId,
        value: Value,
        cases: CasesId,
    },
    /// A loop. `body` starts with the header, and never runs off its end.
    Loop { id: LoopId, body: SequenceId },
    /// Statements that a jump can leave, as `do { } while (false)`. The block `merge` comes next.
    Scope { merge: BlockId, body: SequenceId },
    /// An edge, at which the phis of `to` take their values. Each pair of blocks occurs once.
    Jump {
        from: BlockId,
        to: BlockId,
        kind: JumpKind,
    },
    /// The `ret` or `unreachable` that ends a block.
    Exit(BlockId),
}

/// How a jump gets to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpKind {
    /// By going on: the target is the next block, perhaps after the ends of some `If`, `Switch`
    /// and `Scope` statements.
    Next,
    /// By going on after the innermost `Loop`.
    Break(LoopId),
    /// By starting the next iteration of a `Loop`, which need not be the innermost.
    Continue(LoopId),
    /// By going on after the `Scope` whose merge is the target, however far out that is.
    Leave,
}

/// All the values for which a switch goes to one block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The constants.
    pub values: Vec<Value>,
    /// Whether it also takes the values that no case lists.
    pub is_default: bool,
    /// The block.
    pub target: BlockId,
    /// The statements, of which the first is the jump to `target`.
    pub body: SequenceId,
}

/// The reachable blocks of one body, as nested statements.
///
/// It also says where the lanes of a wave reconverge. Those that enter a statement, and do not
/// jump past it, meet again at its end; those that continue a loop meet in its next iteration.
///
/// So a `Loop` holds more than the natural loop. What only one exit edge reaches, as in
/// `if (c) { ...; break; }`, is inside it and runs in the iteration that leaves. What follows the
/// loop's own test, and where exits join, is outside.
#[derive(Clone, Debug)]
pub struct Structure {
    cfg: Cfg,
    loops: Loops,
    /// By block.
    enclosing_loops: Vec<Option<LoopId>>,
    statements: statements::Statements,
}

impl Structure {
    /// Analyses a body. It fails for a cycle with two entries, `invoke` and `indirectbr`.
    pub fn new(module: &Module, body: &Body) -> Result<Self> {
        let cfg = Cfg::new(module, body);
        if let Some((from, to)) = cfg.irreducible_edge() {
            let (from, to) = (from.index(), to.index());
            bail!("the branch from block {from} to block {to} closes a loop with two entries");
        }
        for &block in cfg.reverse_postorder() {
            if let Op::Invoke { .. } | Op::IndirectBranch = body.terminator(block).op {
                bail!("block {} ends in invoke or indirectbr", block.index());
            }
        }
        let loops = Loops::new(module, body, &cfg);
        let flow = Flow {
            module,
            body,
            cfg: &cfg,
            loops: &loops,
        };
        let placement = placement::Placement::new(flow);
        let jumps = jumps::Jumps::new(flow, &placement);
        Ok(Self {
            statements: statements::Statements::new(flow, &placement, &jumps),
            enclosing_loops: jumps.enclosing_loops,
            cfg,
            loops,
        })
    }

    /// The graph.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// The natural loops.
    pub fn loops(&self) -> &Loops {
        &self.loops
    }

    /// The statements of the whole body.
    pub fn root(&self) -> SequenceId {
        SequenceId(0)
    }

    /// The most statements that are around any one. It can be as many as there are blocks, so
    /// check it before you recurse.
    pub fn depth(&self) -> usize {
        self.statements.depth
    }

    /// The reachable blocks in the order of their statements.
    pub fn order(&self) -> &[BlockId] {
        &self.statements.order
    }

    /// The innermost `Loop` statement that holds a block.
    pub fn enclosing_loop(&self, block: BlockId) -> Option<LoopId> {
        self.enclosing_loops[block.index()]
    }
}

impl std::ops::Index<SequenceId> for Structure {
    type Output = [Statement];

    fn index(&self, id: SequenceId) -> &[Statement] {
        &self.statements.sequences[id.0 as usize]
    }
}

impl std::ops::Index<CasesId> for Structure {
    type Output = [Case];

    fn index(&self, id: CasesId) -> &[Case] {
        &self.statements.cases[id.0 as usize]
    }
}

/// What every step reads.
#[derive(Clone, Copy)]
struct Flow<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: &'a Cfg,
    loops: &'a Loops,
}

/// How a block ends.
enum Ending<'a> {
    Exit,
    /// Also a branch or a switch whose targets are all the same.
    Jump(BlockId),
    If(Value, [BlockId; 2]),
    /// The value, the default, and pairs of a constant and a block.
    Switch(Value, BlockId, &'a [Value]),
}

impl<'a> Flow<'a> {
    fn successors(self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.module.successors(self.body, block)
    }

    fn ending(self, block: BlockId) -> Ending<'a> {
        let Some(first) = self.successors(block).next() else {
            return Ending::Exit;
        };
        let terminator = self.body.terminator(block);
        match (terminator.op, &self.module[terminator.operands]) {
            _ if self.successors(block).all(|to| to == first) => Ending::Jump(first),
            (Op::Branch, &[condition, _, Value::Block(second)]) => {
                Ending::If(condition, [first, second])
            }
            (_, [value, _, cases @ ..]) => Ending::Switch(*value, first, cases),
            _ => Ending::Jump(first),
        }
    }

    /// The loop that an edge closes.
    fn continued(self, from: BlockId, to: BlockId) -> Option<LoopId> {
        let headed = self.loops.headed_by(to);
        headed.filter(|&id| self.loops.contains(id, from))
    }
}
