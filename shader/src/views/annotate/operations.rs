//! The comments on calls to DXIL's operations and to high-level ones.

use super::Scope;
use super::names::Name;
use crate::handles::{Access, Place};
use crate::hl::{Group, HlCall};
use crate::ops::{Category, OpCall, OpType, Opcode, Parameter};
use dxil_base::text::Put;
use dxil_bitcode::ir::{InstructionId, Value};

/// By the `atomicOp` of `AtomicBinOp`.
const ATOMICS: [&str; 9] = [
    "Add", "And", "Or", "Xor", "IMin", "IMax", "UMin", "UMax", "Exchange",
];

/// A high-level call can have any number of arguments. The rest stand as dots.
const MOST_ARGUMENTS: usize = 16;

dxil_base::open_flags! {
    /// What a barrier waits for.
    struct BarrierMode(u32) {
        SYNC = 1 => "SyncThreadGroup",
        GLOBAL_FENCE = 2 => "UAVFenceGlobal",
        GROUP_FENCE = 4 => "UAVFenceThreadGroup",
        SHARED_FENCE = 8 => "TGSMFence",
    }
}

type Argument = (&'static Parameter, Value);

/// A parameter's name less its number: `coord` for `coord1`.
fn family(parameter: &Parameter) -> &'static str {
    parameter.name.trim_end_matches(char::is_numeric)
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
        let parameters = operation.class.parameters.iter();
        let arguments: Vec<Argument> = parameters
            .zip(call.arguments[1..].iter().copied())
            .filter(|argument| !self.module.is_undef(argument.1))
            .collect();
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
    fn buffer_line(
        self,
        access: &Access,
        call: &OpCall,
        arguments: &[Argument],
    ) -> Option<Vec<u8>> {
        let id = access.instruction;
        let is_value = |argument: &&Argument| argument.0.ty == OpType::T;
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
                let lane = |it: &Parameter| it.name[family(it).len()..].parse().unwrap_or(0);
                let places = values().map(|&(parameter, value)| place(lane(parameter), value));
                let places: Vec<_> = places.collect::<Option<_>>()?;
                return Some(self.assignment(places, values().map(|it| it.1)));
            }
            Category::Atomic => {
                let target = place(0, Value::Instruction(id))?;
                line.put("Interlocked").put(atomic_name(call)).put("(");
                line.put(target.text()).put(", ");
                self.put_operands(values().map(|it| it.1), &mut line);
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
    fn method_line(self, access: &Access, call: &OpCall, mut arguments: Vec<Argument>) -> Vec<u8> {
        let is_atomic = call.operation().map(|it| it.category) == Some(Category::Atomic);
        let is_offset = |it: &Argument| family(it.0) == "offset" && !is_atomic;
        let is_zero = |it: &Argument| self.module.integer(it.1) == Some(0);
        let has_offset = arguments.iter().any(|it| is_offset(it) && !is_zero(it));
        if let Some(object) = arguments.iter().position(|it| it.1 == access.handle) {
            arguments.remove(object);
        }
        arguments.retain(|it| has_offset || !is_offset(it));
        arguments.retain(|it| !matches!(it.0.name, "mask" | "alignment" | "atomicOp"));

        let mut line = self.operand(access.handle).text();
        match call.opcode {
            Opcode::ATOMIC_BIN_OP => line.put(".Interlocked").put(atomic_name(call)),
            opcode => line.put(".").put(opcode.to_string()),
        };
        line.put("(");
        let mut is_labelled = false;
        let stem = |it: &Argument| family(it.0).trim_end_matches(['X', 'Y', 'Z', '_']);
        for (position, group) in arguments.chunk_by(|a, b| stem(a) == stem(b)).enumerate() {
            let label = match stem(&group[0]) {
                "offset" if is_atomic => "coord",
                "mipLevelOrSampleCount" => "mipOrSample",
                label => label,
            };
            is_labelled |= group[0].0.ty != OpType::Handle && !matches!(label, "coord" | "c");
            line.put(if position > 0 { ", " } else { "" });
            if is_labelled {
                line.put(label).put(": ");
            }
            self.put_operands(group.iter().map(|it| it.1), &mut line);
        }
        line.put(")");
        line
    }

    /// An operation on values, if any of them has a name.
    fn function_line(self, call: &OpCall, arguments: &[Argument]) -> Option<Vec<u8>> {
        let choice = |&(parameter, value): &Argument| {
            let number = self.module.integer(value)?;
            if call.opcode == Opcode::BARRIER {
                return Some(BarrierMode(number as u32).to_string());
            }
            let names = parameter.enumeration?.values;
            Some(names.get(usize::try_from(number).ok()?)?.to_string())
        };
        let says_more = |it: &Argument| choice(it).is_some() || self.is_obscure(it.1);
        if !arguments.iter().any(says_more) {
            return None;
        }
        let name = |it: &Argument| match choice(it) {
            Some(choice) => Name::whole(choice.into()),
            None => self.operand(it.1),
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
    match call.named_integer("atomicOp") {
        Some(kind) => ATOMICS.get(kind as usize).unwrap_or(&""),
        None => "CompareExchange",
    }
}
