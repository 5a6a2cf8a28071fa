//! Instructions.

use super::{FunctionPrinter, is_full, put_list};
use crate::ir::*;
use dxil_base::text::Put;

/// What starts each further line of an `invoke` or `landingpad`.
const CONTINUATION: &str = "\n          ";

impl FunctionPrinter<'_> {
    /// Prints an instruction with its attachments, and with no indentation or newline around it.
    /// A few, such as `switch`, take several lines.
    pub fn instruction(&self, out: &mut Vec<u8>, id: InstructionId) {
        let instruction = &self.body[id];
        let operands = &self.module[instruction.operands];
        if let Op::CmpXchg {
            value_only: true, ..
        } = instruction.op
        {
            self.old_exchange(out, id, operands);
        } else {
            self.result(out, id);
            match (instruction.op, operands) {
                (Op::Call { .. } | Op::Invoke { .. }, _) => self.call(out, instruction, operands),
                (Op::Binary { .. } | Op::Compare { .. }, &[left, right]) => {
                    let ty = self.module.scalar_type(self.type_of(left));
                    let on_floats = self.module[ty].is_float();
                    match fast_arithmetic(instruction.op).filter(|_| on_floats) {
                        Some(words) => _ = out.put(words),
                        None => {
                            put_operation(out, instruction.op, on_floats);
                            out.push(b' ');
                        }
                    }
                    self.typed_operand(out, left);
                    self.operand(out.put(", "), right);
                }
                (Op::ExtractValue, &[aggregate, Value::Index(index)]) => {
                    self.typed_operand(out.put("extractvalue "), aggregate);
                    out.put(", ").put_int(index);
                }
                _ => self.other_operation(out, instruction, operands),
            }
        }
        if let Some(location) = self.printer.location_of(instruction) {
            self.printer.location_attachment(out, location);
        }
        if !instruction.attachments.is_empty() {
            self.printer.attachments(out, instruction.attachments, ", ");
        }
    }

    fn typed_operands(&self, out: &mut Vec<u8>, operands: &[Value]) {
        put_list(out, operands, |out, &value| self.typed_operand(out, value));
    }

    fn old_exchange(&self, out: &mut Vec<u8>, id: InstructionId, operands: &[Value]) {
        let instruction = &self.body[id];
        self.other_operation(out.put(self.pair(id)).put(" = "), instruction, operands);
        self.result(out.put("\n  "), id);
        self.printer.ty(out.put("extractvalue { "), instruction.ty);
        out.put(", i1 } ").put(self.pair(id)).put(", 0");
    }

    fn other_operation(&self, out: &mut Vec<u8>, instruction: &Instruction, operands: &[Value]) {
        let (module, printer, ty) = (self.module, self.printer, instruction.ty);
        put_operation(out, instruction.op, false);
        match (instruction.op, operands) {
            (Op::Cast(_), _) => {
                self.typed_operands(out.put(" "), operands);
                printer.ty(out.put(" to "), ty);
            }
            (Op::Phi, _) => {
                printer.ty_and_space(out.put(" "), ty);
                put_list(out, operands.as_chunks().0, |out, &[value, block]| {
                    self.operand(out.put("[ "), value);
                    self.operand(out.put(", "), block);
                    out.put(" ]");
                });
            }
            (Op::GetElementPtr { .. }, &[pointer, ..]) => {
                let pointee = module[module.scalar_type(self.type_of(pointer))].pointee();
                printer.ty(out.put(" "), pointee.unwrap_or(ty));
                self.typed_operands(out.put(", "), operands);
            }
            (Op::Load { .. }, _) => {
                printer.ty(out.put(" "), ty);
                self.typed_operands(out.put(", "), operands);
            }
            (Op::Alloca { .. }, &[count]) => {
                printer.ty(out.put(" "), module[ty].pointee().unwrap_or(ty));
                if module.integer(count) != Some(1) || self.type_of(count) != module.common.i32 {
                    self.typed_operands(out.put(", "), operands);
                }
            }
            (Op::VaArg, _) => {
                self.typed_operands(out.put(" "), operands);
                printer.ty(out.put(", "), ty);
            }
            (Op::LandingPad { cleanup }, clauses) => {
                printer.ty(out.put(" "), ty);
                if cleanup {
                    out.put(CONTINUATION).put("cleanup");
                }
                for &clause in clauses {
                    let is_filter = matches!(module[self.type_of(clause)], Type::Array { .. });
                    out.put(CONTINUATION);
                    out.put(if is_filter { "filter " } else { "catch " });
                    self.typed_operands(out, &[clause]);
                    if is_full(out) {
                        break;
                    }
                }
            }
            (Op::Switch, [_, _, cases @ ..]) => {
                self.typed_operands(out.put(" "), &operands[..2]);
                out.put(" [");
                for case in cases.chunks(2) {
                    self.typed_operands(out.put("\n    "), case);
                    if is_full(out) {
                        break;
                    }
                }
                out.put("\n  ]");
            }
            (Op::IndirectBranch, [_, targets @ ..]) => {
                self.typed_operands(out.put(" "), &operands[..1]);
                self.typed_operands(out.put(", ["), targets);
                out.push(b']');
            }
            (Op::Return, []) => _ = out.put(" void"),
            (_, []) => {}
            _ => self.typed_operands(out.put(" "), operands),
        }
        put_memory_access(out, instruction.op);
    }

    fn call(&self, out: &mut Vec<u8>, instruction: &Instruction, operands: &[Value]) {
        let (module, printer) = (self.module, self.printer);
        let (attributes, convention, tail, targets) = match instruction.op {
            Op::Call {
                attributes,
                calling_convention,
                tail,
            } => {
                match tail {
                    TailCall::No => out.put("call "),
                    TailCall::Tail => out.put("tail call "),
                    TailCall::MustTail => out.put("musttail call "),
                };
                (attributes, calling_convention, tail, 0)
            }
            Op::Invoke {
                attributes,
                calling_convention,
            } => {
                out.put("invoke ");
                (attributes, calling_convention, TailCall::No, 2)
            }
            _ => return,
        };
        let (operands, targets) = operands.split_at(operands.len().saturating_sub(targets));
        let Some((&callee, arguments)) = operands.split_last() else {
            return;
        };
        let (texts, attributes) = (&printer.attributes, printer.attributes.of_call(attributes));
        put_calling_convention(out, convention.into());
        if attributes.has_values()
            && let Some(text) = texts.in_slot(attributes, AttributeSlot::RESULT)
        {
            out.put(text).push(b' ');
        }
        let is_variadic =
            |&ty: &TypeId| matches!(module[ty], Type::Function { variadic: true, .. });
        let signature = module[self.type_of(callee)].pointee();
        printer.ty_and_space(out, signature.filter(is_variadic).unwrap_or(instruction.ty));
        self.operand(out, callee);
        out.push(b'(');
        if attributes.has_values() {
            put_list(out, arguments.iter().enumerate(), |out, (index, &value)| {
                printer.ty_and_space(out, self.type_of(value));
                if let Some(text) = texts.in_slot(attributes, AttributeSlot::parameter(index)) {
                    out.put(text).push(b' ');
                }
                self.operand(out, value);
            });
        } else {
            self.typed_operands(out, arguments);
        }
        if tail == TailCall::MustTail && is_variadic(&module[self.id()].value_type) {
            out.put(", ...");
        }
        out.push(b')');
        texts.put_reference(out, attributes, printer.inline);
        if let &[normal, unwind] = targets {
            self.typed_operands(out.put(CONTINUATION).put("to "), &[normal]);
            self.typed_operands(out.put(" unwind "), &[unwind]);
        }
    }
}

/// What [`put_operation`] prints for the commonest operations on floats, and a space.
#[inline]
fn fast_arithmetic(op: Op) -> Option<&'static [u8; 10]> {
    static WORDS: [&[u8; 10]; 3] = [b"fadd fast ", b"fsub fast ", b"fmul fast "];
    match op {
        Op::Binary { op, flags } if flags.has(OpFlags::FAST) => {
            WORDS.get(usize::from(op.0)).copied()
        }
        _ => None,
    }
}

/// Prints an operation's name and the words that come between it and its operands.
pub(super) fn put_operation(out: &mut Vec<u8>, op: Op, on_floats: bool) {
    let name = |name: Option<&'static str>| name.unwrap_or("unknown");
    let when = |condition: bool, word| if condition { word } else { "" };
    match op {
        Op::Binary { op, flags } if on_floats => {
            put_fast_math(out.put(name(op.float_name())), flags)
        }
        Op::Binary { op, flags } => {
            out.put(name(op.name()));
            match op {
                _ if flags.0 == 0 => out,
                BinaryOp::ADD | BinaryOp::SUB | BinaryOp::MUL | BinaryOp::SHL => out
                    .put(when(flags.has(OpFlags::NO_UNSIGNED_WRAP), " nuw"))
                    .put(when(flags.has(OpFlags::NO_SIGNED_WRAP), " nsw")),
                BinaryOp::UDIV | BinaryOp::SDIV | BinaryOp::LSHR | BinaryOp::ASHR => {
                    out.put(when(flags.has(OpFlags::EXACT), " exact"))
                }
                _ => out,
            }
        }
        Op::Compare { predicate, flags } if on_floats => {
            let out = put_fast_math(out.put("fcmp"), flags);
            out.put(" ").put(name(predicate.name()))
        }
        Op::Compare { predicate, .. } => out.put("icmp ").put(name(predicate.name())),
        Op::Cast(cast) => out.put(name(cast.name())),
        Op::GetElementPtr { in_bounds } => {
            out.put("getelementptr").put(when(in_bounds, " inbounds"))
        }
        Op::Alloca { in_alloca, .. } => out.put("alloca").put(when(in_alloca, " inalloca")),
        Op::Load {
            volatile, atomic, ..
        }
        | Op::Store {
            volatile, atomic, ..
        } => out
            .put(if matches!(op, Op::Load { .. }) {
                "load"
            } else {
                "store"
            })
            .put(when(atomic.is_some(), " atomic"))
            .put(when(volatile, " volatile")),
        Op::CmpXchg { volatile, weak, .. } => out
            .put("cmpxchg")
            .put(when(weak, " weak"))
            .put(when(volatile, " volatile")),
        Op::AtomicRmw { op, volatile, .. } => out
            .put("atomicrmw ")
            .put(when(volatile, "volatile "))
            .put(name(op.name())),
        Op::Select => out.put("select"),
        Op::ExtractElement => out.put("extractelement"),
        Op::InsertElement => out.put("insertelement"),
        Op::ShuffleVector => out.put("shufflevector"),
        Op::ExtractValue => out.put("extractvalue"),
        Op::InsertValue => out.put("insertvalue"),
        Op::Phi => out.put("phi"),
        Op::Fence(_) => out.put("fence"),
        Op::Call { .. } => out.put("call"),
        Op::VaArg => out.put("va_arg"),
        Op::LandingPad { .. } => out.put("landingpad"),
        Op::Return => out.put("ret"),
        Op::Branch => out.put("br"),
        Op::Switch => out.put("switch"),
        Op::IndirectBranch => out.put("indirectbr"),
        Op::Invoke { .. } => out.put("invoke"),
        Op::Resume => out.put("resume"),
        Op::Unreachable => out.put("unreachable"),
    };
}

#[inline]
fn put_fast_math(out: &mut Vec<u8>, flags: OpFlags) -> &mut Vec<u8> {
    if flags.has(OpFlags::FAST) {
        return out.put(" fast");
    }
    for (flag, word) in [
        (OpFlags::NO_NANS, " nnan"),
        (OpFlags::NO_INFINITIES, " ninf"),
        (OpFlags::NO_SIGNED_ZEROS, " nsz"),
        (OpFlags::ALLOW_RECIPROCAL, " arcp"),
    ] {
        if flags.has(flag) {
            out.put(word);
        }
    }
    out
}

/// Prints the ordering and alignment that follow the operands.
fn put_memory_access(out: &mut Vec<u8>, op: Op) {
    let (atomic, failure, alignment) = match op {
        Op::Alloca { alignment, .. } => (None, None, alignment),
        Op::Load {
            atomic, alignment, ..
        }
        | Op::Store {
            atomic, alignment, ..
        } => (atomic, None, alignment),
        Op::CmpXchg {
            atomic, failure, ..
        } => (Some(atomic), Some(failure), Alignment(0)),
        Op::AtomicRmw { atomic, .. } | Op::Fence(atomic) => (Some(atomic), None, Alignment(0)),
        _ => return,
    };
    if atomic.is_some_and(|atomic| atomic.single_thread) {
        out.put(" singlethread");
    }
    for ordering in atomic.map(|a| a.ordering).into_iter().chain(failure) {
        match ordering.name() {
            Some(name) => out.put(" ").put(name),
            None => out.put(" <bad ordering ").put_int(ordering.0).put(">"),
        };
    }
    put_alignment(out, ",", alignment);
}

pub(super) fn put_alignment(out: &mut Vec<u8>, comma: &str, alignment: Alignment) {
    if let Some(bytes) = alignment.bytes() {
        out.put(comma).put(" align ").put_int(bytes);
    }
}

/// The calling conventions that have names.
#[rustfmt::skip]
pub(crate) const CALLING_CONVENTIONS: &[(u16, &str)] = &[
    (0, "ccc"), (8, "fastcc"), (9, "coldcc"), (10, "ghccc"), (12, "webkit_jscc"), (13, "anyregcc"),
    (14, "preserve_mostcc"), (15, "preserve_allcc"), (64, "x86_stdcallcc"), (65, "x86_fastcallcc"),
    (66, "arm_apcscc"), (67, "arm_aapcscc"), (68, "arm_aapcs_vfpcc"), (69, "msp430_intrcc"),
    (70, "x86_thiscallcc"), (71, "ptx_kernel"), (72, "ptx_device"), (75, "spir_func"),
    (76, "spir_kernel"), (77, "intel_ocl_bicc"), (78, "x86_64_sysvcc"), (79, "x86_64_win64cc"),
    (80, "x86_vectorcallcc"),
];

/// Prints a calling convention other than C's, and a space.
#[inline]
pub(super) fn put_calling_convention(out: &mut Vec<u8>, convention: u32) {
    if convention != 0 {
        put_other_convention(out, convention);
    }
}

fn put_other_convention(out: &mut Vec<u8>, convention: u32) {
    let mut known = CALLING_CONVENTIONS.iter();
    match known.find(|(number, _)| u32::from(*number) == convention) {
        Some((_, name)) => out.put(name),
        None => out.put("cc").put_int(convention),
    }
    .push(b' ');
}
