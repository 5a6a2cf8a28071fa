//! Laying out a body's statements, so that every jump but a loop's own goes forward.

use std::rc::Rc;

use dxil_base::limits::{CALL_DEPTH, LOOP_DEPTH};
use dxil_base::{Result, bail, text::printable};
use dxil_bitcode::analysis::{Case, JumpKind, Statement, Structure};
use dxil_bitcode::ir::{BlockId, GlobalId, InstructionId, Op, Predicate, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::Label;
use super::{Components, Frame, Lowering};
use crate::arithmetic::{Function, IntegerOperator, Operator, Scalar};
use crate::code::{Action, Component, Origin, Register};

/// What is left to be done. Statements can nest too deeply for recursion.
enum Task<'s> {
    Statements(&'s [Statement]),
    Place(Label),
    /// The cases of a block's switch that have not been tested, of which the default is tested last.
    Cases(BlockId, Value, Vec<&'s Case>),
    EndLoop {
        start: Label,
        repeat: Label,
    },
}

/// Where the jumps of one inlined call go.
struct Targets {
    /// By block.
    blocks: Vec<Label>,
    /// The end of each loop, by its header.
    repeats: FxHashMap<BlockId, Label>,
    /// By edge, each phi with its value.
    incoming: FxHashMap<(BlockId, BlockId), Vec<(InstructionId, Value)>>,
    end: Label,
    result: Components,
}

impl<'a> Lowering<'a> {
    /// Emits a function's body in place of a call, and gives its result.
    pub(super) fn inline(
        &mut self,
        function: GlobalId,
        arguments: Vec<Components>,
    ) -> Result<Components> {
        let module = self.module;
        let Some(body) = module[function].body() else {
            let name = printable(dxil_shader::unmangled(module.name(function)));
            bail!(Unsupported: "{name} is called, and has no body: the library must be linked first");
        };
        self.call_depth += 1;
        CALL_DEPTH.check(self.call_depth)?;
        self.charge(body.instructions.len())?;
        let structure = match self.structures.get(&function) {
            Some(known) => known.clone(),
            None => Rc::new(Structure::new(module, body)?),
        };
        self.structures.insert(function, structure.clone());

        let frame = Frame {
            function,
            body,
            arguments,
            values: vec![None; body.instructions.len()],
        };
        let (caller, call) = (std::mem::replace(&mut self.frame, frame), self.origin);
        let result_type = module[module[function].value_type].result();
        let mut targets = Targets {
            blocks: body.blocks.iter().map(|_| self.label()).collect(),
            repeats: FxHashMap::default(),
            incoming: FxHashMap::default(),
            end: self.label(),
            result: self.fresh_value(result_type.unwrap_or(module.common.void))?,
        };
        self.declare_phis(&mut targets)?;
        let mut tasks = vec![Task::Statements(&structure[structure.root()])];
        while let Some(task) = tasks.pop() {
            self.do_task(task, &structure, &mut targets, &mut tasks)?;
        }
        self.place_label(targets.end);
        (self.frame, self.origin) = (caller, call);
        self.call_depth -= 1;
        Ok(targets.result)
    }

    fn declare_phis(&mut self, targets: &mut Targets) -> Result<()> {
        let (module, body) = (self.module, self.frame.body);
        for (id, phi) in body.iter().filter(|(_, phi)| phi.op == Op::Phi) {
            self.charge(phi.operands.len())?;
            let registers = self.fresh_value(phi.ty)?;
            self.define(id, registers)?;
            let block = body.block_of(id);
            for pair in module[phi.operands].chunks(2) {
                if let [value, Value::Block(from)] = *pair {
                    let moves = targets.incoming.entry((from, block)).or_default();
                    // A switch can have several edges to one block.
                    if moves.last().is_none_or(|&(last, _)| last != id) {
                        moves.push((id, value));
                    }
                }
            }
        }
        Ok(())
    }

    fn do_task<'s>(
        &mut self,
        task: Task<'s>,
        structure: &'s Structure,
        targets: &mut Targets,
        tasks: &mut Vec<Task<'s>>,
    ) -> Result<()> {
        match task {
            Task::Statements([]) => {}
            Task::Statements([first, rest @ ..]) => {
                tasks.push(Task::Statements(rest));
                self.statement(*first, structure, targets, tasks)?;
            }
            Task::Place(label) => self.place_label(label),
            Task::Cases(block, value, mut cases) => {
                let Some(case) = cases.pop() else {
                    return Ok(());
                };
                if !case.is_default {
                    self.at_end_of(block);
                    let (matches, next) = (self.matches(value, case)?, self.label());
                    self.jump_unless(matches, next);
                    tasks.extend([Task::Cases(block, value, cases), Task::Place(next)]);
                }
                tasks.push(Task::Statements(&structure[case.body]));
            }
            Task::EndLoop { start, repeat } => {
                self.place_label(repeat);
                self.emit(Action::Repeat { target: start.0 }, &[], &[]);
                self.loop_depth -= 1;
            }
        }
        Ok(())
    }

    fn statement<'s>(
        &mut self,
        statement: Statement,
        structure: &'s Structure,
        targets: &mut Targets,
        tasks: &mut Vec<Task<'s>>,
    ) -> Result<()> {
        let statements = |sequence| Task::Statements(&structure[sequence]);
        match statement {
            Statement::Block(block) => {
                self.place_label(targets.blocks[block.index()]);
                self.block(block)?;
            }
            Statement::If {
                block,
                condition,
                then,
                otherwise,
            } => {
                self.at_end_of(block);
                let (condition, second_arm) = (self.single(condition)?, self.label());
                self.jump_unless(condition, second_arm);
                let second_arm = Task::Place(second_arm);
                tasks.extend([statements(otherwise), second_arm, statements(then)]);
            }
            Statement::Switch {
                block,
                value,
                cases,
            } => {
                let mut cases: Vec<&Case> = structure[cases].iter().rev().collect();
                cases.sort_by_key(|case| !case.is_default);
                tasks.push(Task::Cases(block, value, cases));
            }
            Statement::Loop { id, body } => {
                self.loop_depth += 1;
                LOOP_DEPTH.check(self.loop_depth)?;
                let header = structure.loops()[id].header;
                let (start, repeat) = (targets.blocks[header.index()], self.label());
                targets.repeats.insert(header, repeat);
                tasks.extend([Task::EndLoop { start, repeat }, statements(body)]);
            }
            Statement::Scope { body, .. } => tasks.push(statements(body)),
            Statement::Jump { from, to, kind } => {
                self.at_end_of(from);
                let moves = targets.incoming.get(&(from, to));
                self.move_phis(moves.map_or(&[], Vec::as_slice))?;
                self.jump(match (kind, targets.repeats.get(&to)) {
                    (JumpKind::Continue(_), Some(&repeat)) => repeat,
                    _ => targets.blocks[to.index()],
                });
            }
            Statement::Exit(block) => self.exit(block, targets)?,
        }
        Ok(())
    }

    fn at(&mut self, instruction: InstructionId) {
        let function = self.frame.function;
        self.origin = Origin {
            function,
            instruction,
        };
    }

    fn at_end_of(&mut self, block: BlockId) {
        let end = self.frame.body[block].instructions.indices().end;
        self.at(InstructionId::new(end - 1));
    }

    fn block(&mut self, block: BlockId) -> Result<()> {
        let (key, next) = ((self.frame.function, block), self.code.blocks.len() as u32);
        let number = *self.block_numbers.entry(key).or_insert(next);
        if number == next {
            self.code.blocks.push(key);
        }
        if self.options.coverage {
            self.emit(Action::Reach(number), &[], &[]);
        }
        let body = self.frame.body;
        for id in body[block].instructions {
            if !body[id].op.is_terminator() {
                self.at(id);
                self.instruction(id)?;
            }
        }
        Ok(())
    }

    fn matches(&mut self, value: Value, case: &Case) -> Result<Component> {
        let equal = Operator::Integer(IntegerOperator::Compare(Predicate::EQ));
        let equal = Function::new(equal, self.scalar_of_value(value)?, Scalar::I1);
        let mut any = None;
        for &constant in &case.values {
            let operands = [self.single(value)?, self.single(constant)?];
            let this = self.compute(equal, &operands);
            any = Some(match any {
                Some(earlier) => self.integer(IntegerOperator::Or, Scalar::I1, &[earlier, this]),
                None => this,
            });
        }
        Ok(any.unwrap_or(Component::ZERO))
    }

    /// Gives the phis of a block their values, as if all at once.
    fn move_phis(&mut self, incoming: &[(InstructionId, Value)]) -> Result<()> {
        let mut moves = Vec::new();
        for &(phi, value) in incoming {
            let (sources, phi) = (self.value(value)?, self.value(Value::Instruction(phi))?);
            moves.extend(sources.into_iter().zip(phi).filter(|(from, to)| from != to));
        }
        let written = moves.iter().flat_map(|(_, to)| to.registers());
        let written: FxHashSet<Register> = written.filter(|&to| to != Register::ZERO).collect();
        for (from, _) in &mut moves {
            if from.registers().iter().any(|half| written.contains(half)) {
                let is_narrow = from.high == Register::ZERO;
                let saved = self.fresh(if is_narrow { Scalar::I32 } else { Scalar::I64 });
                self.copy(*from, saved);
                *from = saved;
            }
        }
        for (from, to) in moves {
            self.copy(from, to);
        }
        Ok(())
    }

    fn exit(&mut self, block: BlockId, targets: &Targets) -> Result<()> {
        self.at_end_of(block);
        let (module, terminator) = (self.module, self.frame.body.terminator(block));
        match (terminator.op, &module[terminator.operands]) {
            (Op::Return, []) => {}
            (Op::Return, &[value]) => {
                for (from, &to) in self.value(value)?.into_iter().zip(&targets.result) {
                    self.copy(from, to);
                }
            }
            _ => self.emit(Action::Unreachable, &[], &[]),
        }
        self.jump(targets.end);
        Ok(())
    }
}
