//! The comments on calls to DXIL's operations and to high-level ones.

use super::Scope;
use super::names::Name;
use crate::handles::{Access, Place};
use crate::hl::{Group, HlCall};
use crate::ops::{
    AtomicOp, BarrierMode, Call, Category, OpCall, OpType, Opcode, Operand, Operands,
};
use dxil_base::text::Put;
use dxil_bitcode::ir::{InstructionId, Value};

/// A high-level call can have any number of arguments. The rest stand as dots.
const MOST_ARGUMENTS: usize = 16;

/// What labels an operand and its group: DXC's name for it less its number or axis, as `coord` for
/// `coord1`.
fn stem(operand: &Operand) -> &'static str {
    let name = operand.parameter().name.trim_end_matches(char::is_numeric);
    name.trim_end_matches(['X', 'Y', 'Z', '_'])
}

impl Scope<'_> {
    pub(super) fn operation_line(self, id: InstructionId, call: &OpCall) -> Option<Vec<u8>> {
        let operation = call.operation()?;
        if operation.category == Category::Handle {
            return self.declaration(Value::Instruction(id));
        }
        if let Some(input) = self.input_name(call) {
            return Some(input.text());
        }
        if let Some((output, value)) = self.output(call) {
            return Some(self.assignment([output], [value]));
        }
        let arguments: Vec<_> = call.operands().filter(|it| !it.is_undef()).collect();
        let Some(access) = self.accesses(id).first() else {
            return self.function_line(call, &arguments);
        };
        let mut line = match access.place {
            Place::None => self.method_line(access, call, arguments),
            _ => self.buffer_line(access, call, &arguments)?,
        };
        self.put_undeclared_type(access.handle, &mut line);
        Some(line)
    }

    /// `places = values`.
    pub(super) fn assignment(
        self,
        places: impl IntoIterator<Item = Name>,
        values: impl IntoIterator<Item = Value>,
    ) -> Vec<u8> {
        let mut line = Vec::new();
        Name::put_list(places, &mut line);
        self.put_operands(values, line.put(" = "));
        line
    }

    /// A load, store or atomic update of a buffer, by the places that it touches.
    fn buffer_line(self, access: &Access, call: &OpCall, arguments: &[Operand]) -> Option<Vec<u8>> {
        let id = access.instruction;
        let is_value = |argument: &&Operand| argument.parameter().ty == OpType::T;
        let values = || arguments.iter().filter(is_value);
        let place = |lane, value| {
            self.place_name(
                access,
                lane,
                self.width_of(self.module.type_of(value, self.body)),
            )
        };
        let mut line = Vec::new();
        match call.operation()?.category {
            Category::Store => {
                let first = call.values().next().or(call.value())?.position();
                let places = values().map(|it| place((it.position() - first) as u32, it.value()));
                let places: Vec<_> = places.collect::<Option<_>>()?;
                return Some(self.assignment(places, values().map(|it| it.value())));
            }
            Category::Atomic => {
                let target = place(0, Value::Instruction(id))?;
                line.put("Interlocked").put(atomic_name(call)).put("(");
                line.put(target.text()).put(", ");
                self.put_operands(values().map(|it| it.value()), &mut line);
                line.put(")");
            }
            _ => {
                let members = self.extracted(id).filter_map(|it| self.member_name(id, it));
                Name::put_list(members.chain(self.scalar_name(id)), &mut line);
            }
        }
        if line.is_empty() {
            return self.handle_name(access.handle);
        }
        Some(line)
    }

    /// Any other use of a resource, as a method whose arguments are labelled after the coordinates.
    fn method_line(self, access: &Access, call: &OpCall, mut arguments: Vec<Operand>) -> Vec<u8> {
        let is_among = |group: Operands, it: &Operand| {
            group.map(Operand::position).any(|at| at == it.position())
        };
        let has_offset = call
            .offsets()
            .any(|it| !it.is_undef() && it.integer() != Some(0));
        let atomic_op = match call.typed() {
            Some(Call::AtomicBinOp(atomic)) => Some(atomic.op()),
            _ => None,
        };
        let object = arguments
            .iter()
            .find(|it| it.value() == access.handle)
            .copied();
        let hidden =
            [object, call.mask(), call.alignment(), atomic_op].map(|it| it.map(Operand::position));
        arguments.retain(|it| !hidden.contains(&Some(it.position())));
        arguments.retain(|it| has_offset || !is_among(call.offsets(), it));

        let mut line = self.operand(access.handle).text();
        match call.opcode {
            Opcode::ATOMIC_BIN_OP => line.put(".Interlocked").put(atomic_name(call)),
            opcode => line.put(".").put(opcode.to_string()),
        };
        line.put("(");
        let mut is_labelled = false;
        for (position, group) in arguments.chunk_by(|a, b| stem(a) == stem(b)).enumerate() {
            let is_coordinate = is_among(call.coordinates(), &group[0]);
            let label = match stem(&group[0]) {
                _ if is_coordinate => "coord",
                "mipLevelOrSampleCount" => "mipOrSample",
                label => label,
            };
            is_labelled |= group[0].parameter().ty != OpType::Handle && label != "coord";
            line.put(if position > 0 { ", " } else { "" });
            if is_labelled {
                line.put(label).put(": ");
            }
            self.put_operands(group.iter().map(|it| it.value()), &mut line);
        }
        line.put(")");
        line
    }

    /// An operation on values, if any of them has a name.
    fn function_line(self, call: &OpCall, arguments: &[Operand]) -> Option<Vec<u8>> {
        let choice = |operand: &Operand| {
            let number = operand.integer()?;
            if call.opcode == Opcode::BARRIER {
                return Some(BarrierMode(number as u32).to_string());
            }
            let names = operand.parameter().enumeration?.values;
            Some(names.get(usize::try_from(number).ok()?)?.to_string())
        };
        let says_more = |it: &Operand| choice(it).is_some() || self.is_obscure(it.value());
        if !arguments.iter().any(says_more) {
            return None;
        }
        let name = |it: &Operand| match choice(it) {
            Some(choice) => Name::whole(choice.into()),
            None => self.operand(it.value()),
        };
        let mut line = call.opcode.to_string().into_bytes();
        Name::put_list(arguments.iter().map(name), line.put("("));
        line.put(")");
        Some(line)
    }

    /// The group and marks, then the operation with its arguments or what its result refers to.
    pub(super) fn high_level_line(self, id: InstructionId, call: &HlCall) -> Vec<u8> {
        let group = call.name.group;
        let mut line = Vec::from(group.name());
        for mark in call.name.marks.names() {
            line.put(" ").put(mark);
        }
        line.put(": ");
        let result = Value::Instruction(id);
        let operation = call.opcode_name();
        let meaning = match group {
            Group::CreateHandle | Group::AnnotateHandle => self.declaration(result),
            _ => None,
        };
        if let Some(meaning) = meaning {
            line.put(meaning);
            return line;
        }
        match operation {
            Some(name) => line.put(name),
            None if group.has_opcodes() => line.put("#").put_int(call.opcode),
            None => &mut line,
        };
        let arguments = &call.arguments[1..];
        let shown = arguments.iter().take(MOST_ARGUMENTS).copied();
        self.put_operands(shown, line.put("("));
        let is_cut = arguments.len() > MOST_ARGUMENTS;
        line.put(if is_cut { ", ...)" } else { ")" });
        line
    }
}

fn atomic_name(call: &OpCall) -> &'static str {
    match call.typed() {
        Some(Call::AtomicBinOp(atomic)) => atomic
            .op()
            .as_u32()
            .and_then(|op| AtomicOp(op).name())
            .unwrap_or(""),
        _ => "CompareExchange",
    }
}
