//! One change at a time to what a module does.

use dxil_bitcode::{Module, ir::*};
use proptest::sample::Index;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Operand,
    Constant,
    Opcode,
    Flag,
    BranchTarget,
    Initializer,
    /// `dx.precise`, `dx.nonuniform` or a control-flow hint, where there was none.
    HintAdded,
    HintRemoved,
    /// `[branch]` for `[flatten]`, or the reverse.
    HintChanged,
}

const HINTS: [&str; 3] = ["dx.precise", "dx.nonuniform", "dx.controlflow.hints"];

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Operand,
        Self::Constant,
        Self::Opcode,
        Self::Flag,
        Self::BranchTarget,
        Self::Initializer,
        Self::HintAdded,
        Self::HintRemoved,
        Self::HintChanged,
    ];

    /// Changes the first thing that it can, from `place` on.
    pub fn change(self, module: &Module, place: Index, choice: Index) -> Option<Module> {
        let mut changed = module.clone();
        if let Self::Initializer = self {
            change_initializer(&mut changed, place, choice)?;
            return Some(changed);
        }
        let sites = module
            .bodies()
            .flat_map(|(function, body)| body.iter().map(move |(id, _)| (function, body, id)));
        let mut sites: Vec<_> = sites.collect();
        let start = place.index(sites.len());
        sites.rotate_left(start);
        sites.into_iter().find_map(|(function, body, id)| {
            let instruction = self.changed_instruction(&mut changed, body, id, choice)?;
            changed[function].body_mut()?[id] = instruction;
            Some(())
        })?;
        Some(changed)
    }

    fn changed_instruction(
        self,
        module: &mut Module,
        body: &Body,
        id: InstructionId,
        choice: Index,
    ) -> Option<Instruction> {
        let mut instruction = body[id];
        let mut operands = module[instruction.operands].to_vec();
        let mut hints = module[instruction.attachments].to_vec();
        let hint = |it: &Attachment| {
            HINTS
                .iter()
                .position(|name| name.as_bytes() == module.kind_name(*it))
        };
        match self {
            Self::Operand => {
                let at = pick(0..operands.len(), choice)?;
                let (old, ty) = (operands[at], body.instruction(operands[at])?.ty);
                let earlier = body.iter().take(id.index()).filter(|it| it.1.ty == ty);
                let others = earlier.map(|it| Value::Instruction(it.0));
                operands[at] = pick(others.filter(|&it| it != old), choice)?;
            }
            // An index into a struct decides a type.
            Self::Constant if !matches!(instruction.op, Op::GetElementPtr { .. }) => {
                let at = pick(0..operands.len(), choice)?;
                let ty = module.constant(operands[at])?.ty;
                let kind = match module.float_bits(operands[at]) {
                    Some(bits) => ConstantKind::Float(bits ^ 1 << choice.index(16)),
                    None => ConstantKind::Integer(module.signed_integer(operands[at])? ^ 1),
                };
                operands[at] = module.add_constant(ty, kind);
            }
            Self::Opcode => match &mut instruction.op {
                Op::Binary { op, .. } if *op == BinaryOp::ADD => *op = BinaryOp::SUB,
                Op::Binary { op, .. } => *op = BinaryOp::ADD,
                Op::Compare { predicate, .. } => predicate.0 ^= 1,
                Op::AtomicRmw { op, .. } if *op != RmwOp::XOR => *op = RmwOp::XOR,
                Op::Cast(op) if *op == CastOp::UI_TO_FP => *op = CastOp::SI_TO_FP,
                _ => return None,
            },
            Self::Flag => match &mut instruction.op {
                Op::Binary { op, flags } if op.0 <= BinaryOp::SDIV.0 => flags.0 ^= 1,
                Op::GetElementPtr { in_bounds: flag }
                | Op::Load { volatile: flag, .. }
                | Op::Store { volatile: flag, .. } => *flag = !*flag,
                _ => return None,
            },
            Self::BranchTarget if instruction.op.is_terminator() => {
                let targets = operands
                    .iter_mut()
                    .filter(|it| matches!(it, Value::Block(_)));
                let target = pick(targets, choice)?;
                let blocks = body.block_ids().into_iter().skip(1).map(Value::Block);
                *target = pick(blocks.filter(|it| it != target), choice)?;
            }
            Self::HintAdded if hints.is_empty() => {
                let (kind, node) = (
                    hint_kind(module, HINTS[choice.index(HINTS.len())]),
                    node_of(module, 1),
                );
                hints.push(Attachment::new(kind, node));
            }
            Self::HintRemoved => {
                hints.remove(hints.iter().position(|it| hint(it).is_some())?);
            }
            Self::HintChanged => {
                let at = hints.iter().position(|it| hint(it) == Some(2))?;
                let Metadata::Node { operands, .. } = module[hints[at].node] else {
                    return None;
                };
                let old = module.metadata_integer(module[operands][2]?)?;
                module[operands][2] = Some(number(module, 3 - old));
            }
            _ => return None,
        }
        instruction.operands = module.add_list(operands);
        instruction.attachments = module.add_list(hints);
        Some(instruction)
    }
}

fn pick<T>(items: impl Iterator<Item = T>, choice: Index) -> Option<T> {
    let mut items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| items.swap_remove(choice.index(items.len())))
}

fn change_initializer(module: &mut Module, place: Index, choice: Index) -> Option<()> {
    let tables = module.variables().filter_map(|(_, _, variable)| {
        match module.constant(variable.initializer?)?.kind {
            ConstantKind::Data(elements) => Some(elements),
            _ => None,
        }
    });
    let table = pick(tables, place)?;
    *choice.get_mut(&mut module[table]) ^= 1;
    Some(())
}

/// Renames the kind of attachment that DXIL never uses, unless the module has this one.
fn hint_kind(module: &mut Module, name: &str) -> usize {
    let named = |module: &Module, name: &str| {
        let mut kinds = module.metadata_kinds.iter();
        kinds.position(|it| module[it.name] == *name.as_bytes())
    };
    named(module, name).unwrap_or_else(|| {
        let unused = named(module, "invariant.load").unwrap();
        module.metadata_kinds[unused].name = module.add_text(name);
        unused
    })
}

fn number(module: &mut Module, value: u64) -> MetadataId {
    let value = module.add_integer(32, value);
    module.add_metadata(Metadata::Value(value))
}

fn node_of(module: &mut Module, value: u64) -> MetadataId {
    let operand = number(module, value);
    let operands = module.add_list([Some(operand)]);
    let distinct = false;
    module.add_metadata(Metadata::Node { distinct, operands })
}
