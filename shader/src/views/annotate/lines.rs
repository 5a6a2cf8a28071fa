//! The comment on an instruction, and the text of those that are no calls.

use super::Scope;
use super::names::Name;
use dxil_base::text::Put;
use dxil_bitcode::ir::{BinaryOp, InstructionId, Op, Predicate, Value};

fn operator(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::ADD => "+",
        BinaryOp::SUB => "-",
        BinaryOp::MUL => "*",
        BinaryOp::UDIV | BinaryOp::SDIV => "/",
        BinaryOp::UREM | BinaryOp::SREM => "%",
        BinaryOp::SHL => "<<",
        BinaryOp::LSHR | BinaryOp::ASHR => ">>",
        BinaryOp::AND => "&",
        BinaryOp::OR => "|",
        _ => "^",
    }
}

/// The instruction itself shows the signedness, and what becomes of a NaN.
fn comparison(predicate: Predicate) -> Option<&'static str> {
    let name = predicate.name()?;
    let signs = [
        ("eq", "=="),
        ("ne", "!="),
        ("lt", "<"),
        ("le", "<="),
        ("gt", ">"),
        ("ge", ">="),
    ];
    Some(signs.iter().find(|sign| name.ends_with(sign.0))?.1)
}

impl Scope<'_> {
    /// The comment on an instruction, if it would say more than the instruction does.
    pub(super) fn line(self, id: InstructionId) -> Option<Vec<u8>> {
        let instruction = &self.body[id];
        if let Some(call) = self.all.program.op_call(instruction) {
            return self.operation_line(id, &call);
        }
        if let Some(call) = self.all.high_level.call(instruction) {
            return Some(self.high_level_line(id, &call));
        }
        if let Some(name) = self.name(Value::Instruction(id)) {
            return Some(name.text());
        }
        let operands = &self.module[instruction.operands];
        match (instruction.op, operands) {
            (Op::Store { .. }, &[value, pointer]) => {
                let unnamed = || Name::whole([b"*".into(), self.plain(pointer)].concat());
                let place = self.name(pointer);
                let place = place.or_else(|| self.is_obscure(value).then(unnamed))?;
                Some(self.assignment([place], [value]))
            }
            (Op::AtomicRmw { .. } | Op::CmpXchg { .. }, &[pointer, ..]) => {
                self.pointer_name(pointer).map(Name::text)
            }
            (Op::Binary { op, .. }, _) => self.expression(operands, &[operator(op)]),
            (Op::Compare { predicate, .. }, _) => {
                self.expression(operands, &[comparison(predicate)?])
            }
            (Op::Select, _) => self.expression(operands, &["?", ":"]),
            (Op::Cast(_) | Op::Return | Op::Switch, [first, ..]) => self.expression(&[*first], &[]),
            _ => None,
        }
    }

    /// Operands with signs between them, if any has a name.
    fn expression(self, operands: &[Value], signs: &[&str]) -> Option<Vec<u8>> {
        if !operands.iter().any(|&operand| self.is_obscure(operand)) {
            return None;
        }
        let mut line = self.operand(operands[0]).text();
        // LLVM has no negation but a subtraction from minus zero.
        if signs == ["-"] && line == b"-0.0" {
            return Some([b"-".into(), self.operand(*operands.get(1)?).text()].concat());
        }
        for (&operand, sign) in operands[1..].iter().zip(signs) {
            self.put_operand(operand, line.put(" ").put(sign).put(" "));
        }
        Some(line)
    }
}
