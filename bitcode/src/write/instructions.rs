//! Instruction records.

use super::Writer;
use crate::codes::{bits, fold_sign, function as code};
use crate::ir::*;

impl Writer<'_> {
    /// An operand whose type is implied. Says whether it is defined later.
    #[inline]
    fn push_operand(&mut self, value: Value) -> bool {
        let id = self.id_of(value);
        let is_absolute =
            self.layout.absolute_ids || matches!(value, Value::Block(_) | Value::Index(_));
        self.out.push(if is_absolute {
            id
        } else {
            self.next_value.wrapping_sub(id)
        });
        id >= self.next_value
    }

    /// An operand, and its type too if it is defined later.
    #[inline]
    fn push_typed_operand(&mut self, value: Value) {
        if self.push_operand(value) {
            self.push_type_of(value);
        }
    }

    #[inline]
    fn push_operands(&mut self, typed: &[Value], implied: &[Value]) {
        typed
            .iter()
            .for_each(|&value| self.push_typed_operand(value));
        implied
            .iter()
            .for_each(|&value| _ = self.push_operand(value));
    }

    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        let module = self.module;
        let operands = &module[instruction.operands];
        let code = match (instruction.op, operands) {
            (
                Op::Call {
                    attributes,
                    calling_convention,
                    tail,
                },
                &[ref arguments @ .., callee],
            ) => {
                let explicit_type = !self.out.implicit_type(code::CALL);
                let tail = match tail {
                    TailCall::No => 0,
                    TailCall::Tail => bits::CALL_TAIL,
                    TailCall::MustTail => bits::CALL_TAIL | bits::CALL_MUST_TAIL,
                };
                self.out.push_optional(attributes.map(AttributesId::index));
                self.out.push(
                    u64::from(calling_convention) << 1
                        | tail
                        | (u64::from(explicit_type) * bits::CALL_EXPLICIT_TYPE),
                );
                self.callee_and_arguments(explicit_type, callee, arguments);
                code::CALL
            }
            (Op::Binary { op, flags }, &[left, right]) => {
                self.push_operands(&[left], &[right]);
                self.out.extend(&[op.0, flags.0]);
                return self.out.record_trimmed(code::BINOP, 1);
            }
            (Op::Compare { predicate, flags }, &[left, right]) => {
                self.push_operands(&[left], &[right]);
                self.out.push(predicate.0);
                let code = self.out.choose(code::CMP2, code::CMP);
                if module[module.scalar_type(self.type_of(left))].is_float() {
                    self.out.push(flags.0);
                    return self.out.record_trimmed(code, 1);
                }
                code
            }
            (Op::Cast(op), &[value]) => {
                self.push_typed_operand(value);
                self.push_type(instruction.ty);
                self.out.push(op.0);
                code::CAST
            }
            (Op::ExtractValue, &[aggregate, ref indices @ ..]) => {
                self.push_operands(&[aggregate], indices);
                code::EXTRACTVAL
            }
            (Op::InsertValue, &[aggregate, member, ref indices @ ..]) => {
                self.push_operands(&[aggregate, member], indices);
                code::INSERTVAL
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.push_operands(&[if_true], &[if_false]);
                if self.out.next_is(code::SELECT) && self.type_of(condition) == module.common.i1 {
                    self.push_operand(condition);
                    code::SELECT
                } else {
                    self.push_typed_operand(condition);
                    code::VSELECT
                }
            }
            (Op::ExtractElement, _) => {
                self.push_operands(operands, &[]);
                code::EXTRACTELT
            }
            (op @ (Op::InsertElement | Op::ShuffleVector), &[vector, second, selector]) => {
                self.push_operands(&[vector], &[second]);
                self.push_typed_operand(selector);
                if op == Op::InsertElement {
                    code::INSERTELT
                } else {
                    code::SHUFFLEVEC
                }
            }
            (Op::VaArg, &[list]) => {
                self.push_type_of(list);
                self.push_operand(list);
                self.push_type(instruction.ty);
                code::VAARG
            }
            _ => match self
                .control(instruction, operands)
                .or_else(|| self.memory(instruction, operands))
            {
                Some(code) => code,
                None => return self.malformed = true,
            },
        };
        self.out.record(code);
    }

    fn callee_and_arguments(&mut self, explicit_type: bool, callee: Value, arguments: &[Value]) {
        if explicit_type {
            self.push_pointee_of(callee);
        }
        let signature = self.module[self.type_of(callee)].pointee();
        let fixed = signature.map_or(0, |ty| self.module[ty].parameters().len());
        let (fixed, variadic) = arguments.split_at(fixed.min(arguments.len()));
        self.push_operands(&[callee], fixed);
        self.push_operands(variadic, &[]);
    }

    fn control(&mut self, instruction: &Instruction, operands: &[Value]) -> Option<u32> {
        Some(match (instruction.op, operands) {
            (Op::Phi, _) => {
                self.push_type(instruction.ty);
                for &operand in operands {
                    let id = self.id_of(operand);
                    if self.layout.absolute_ids || matches!(operand, Value::Block(_)) {
                        self.out.push(id);
                    } else {
                        self.out
                            .push(fold_sign(i64::from(self.next_value) - i64::from(id)));
                    }
                }
                code::PHI
            }
            (Op::Branch, &[first, ref targets @ ..]) => {
                self.push_ids(targets);
                self.push_operand(first);
                code::BR
            }
            (op @ (Op::Switch | Op::IndirectBranch), &[value, ref cases @ ..]) => {
                self.push_type_of(value);
                self.push_operand(value);
                self.push_ids(cases);
                if op == Op::Switch {
                    code::SWITCH
                } else {
                    code::INDIRECTBR
                }
            }
            (op @ (Op::Return | Op::Resume), _) => {
                self.push_operands(operands, &[]);
                if op == Op::Return {
                    code::RET
                } else {
                    code::RESUME
                }
            }
            (Op::Unreachable, _) => code::UNREACHABLE,
            (
                Op::Invoke {
                    attributes,
                    calling_convention,
                },
                &[ref arguments @ .., callee, normal, unwind],
            ) => {
                let explicit_type = !self.out.implicit_type(code::INVOKE);
                self.out.push_optional(attributes.map(AttributesId::index));
                self.out.push(
                    u64::from(calling_convention)
                        | (u64::from(explicit_type) * bits::INVOKE_EXPLICIT_TYPE),
                );
                self.push_ids(&[normal, unwind]);
                self.callee_and_arguments(explicit_type, callee, arguments);
                code::INVOKE
            }
            (Op::LandingPad { cleanup }, _) => {
                self.push_type(instruction.ty);
                self.out.push(cleanup);
                self.out.push_index(operands.len());
                for &clause in operands {
                    self.out.push(matches!(
                        self.module[self.type_of(clause)],
                        Type::Array { .. }
                    ));
                    self.push_typed_operand(clause);
                }
                code::LANDINGPAD
            }
            _ => return None,
        })
    }

    fn memory(&mut self, instruction: &Instruction, operands: &[Value]) -> Option<u32> {
        Some(match (instruction.op, operands) {
            (Op::GetElementPtr { in_bounds }, &[pointer, ..]) => {
                let code = self.out.choose(
                    code::GEP,
                    if in_bounds {
                        code::INBOUNDS_GEP_OLD
                    } else {
                        code::GEP_OLD
                    },
                );
                if code == code::GEP {
                    self.out.push(in_bounds);
                    self.push_pointee_of(pointer);
                }
                self.push_operands(operands, &[]);
                code
            }
            (
                Op::Alloca {
                    alignment,
                    in_alloca,
                },
                &[count],
            ) => {
                let explicit_type = !self.out.implicit_type(code::ALLOCA);
                self.push_type(if explicit_type {
                    self.module[instruction.ty].pointee()?
                } else {
                    instruction.ty
                });
                self.push_typed_id(count);
                let flags = (u64::from(in_alloca) * bits::ALLOCA_IN_ALLOCA)
                    | (u64::from(explicit_type) * bits::ALLOCA_EXPLICIT_TYPE);
                self.out.push(u64::from(alignment.0) | flags);
                code::ALLOCA
            }
            (
                Op::Load {
                    alignment,
                    volatile,
                    atomic,
                },
                &[pointer],
            ) => {
                let code = if atomic.is_some() {
                    code::LOADATOMIC
                } else {
                    code::LOAD
                };
                self.push_typed_operand(pointer);
                if !self.out.implicit_type(code) {
                    self.push_type(instruction.ty);
                }
                self.push_access(alignment.0, volatile, atomic);
                code
            }
            (
                Op::Store {
                    alignment,
                    volatile,
                    atomic,
                },
                &[value, pointer],
            ) => {
                let (usual, old) = match atomic {
                    Some(_) => (code::STOREATOMIC, code::STOREATOMIC_OLD),
                    None => (code::STORE, code::STORE_OLD),
                };
                let code = self.pointer_and_value(usual, old, pointer, value);
                self.push_access(alignment.0, volatile, atomic);
                code
            }
            (
                Op::CmpXchg {
                    volatile,
                    weak,
                    atomic,
                    failure,
                    value_only,
                },
                &[pointer, expected, new],
            ) => {
                let code =
                    self.pointer_and_value(code::CMPXCHG, code::CMPXCHG_OLD, pointer, expected);
                self.push_operand(new);
                self.out.push(volatile);
                self.push_atomic(atomic);
                // The length tells the two forms apart: eight operands or more yield a pair.
                let least = match self.out.recorded_len(code) {
                    recorded if value_only == (recorded < 8) => recorded,
                    _ if value_only => 0,
                    _ => self.out.len() + 2,
                };
                if self.out.len() < least || weak || failure != atomic.ordering.on_failure() {
                    self.out.push(failure.0);
                }
                if self.out.len() < least || weak {
                    self.out.push(weak);
                }
                (value_only == (self.out.len() < 8)).then_some(code)?
            }
            (
                Op::AtomicRmw {
                    op,
                    volatile,
                    atomic,
                },
                &[pointer, value],
            ) => {
                self.push_operands(&[pointer], &[value]);
                self.push_access(op.0, volatile, Some(atomic));
                code::ATOMICRMW
            }
            (Op::Fence(atomic), _) => {
                self.push_atomic(atomic);
                code::FENCE
            }
            _ => return None,
        })
    }

    /// Only the usual record states the type of a value that is defined later.
    fn pointer_and_value(&mut self, usual: u32, old: u32, pointer: Value, value: Value) -> u32 {
        let code = self.out.choose(usual, old);
        if code == old {
            self.push_operands(&[pointer], &[value]);
        } else {
            self.push_operands(&[pointer, value], &[]);
        }
        code
    }

    fn push_access(&mut self, first: u8, volatile: bool, atomic: Option<Atomic>) {
        self.out.extend(&[first, volatile.into()]);
        if let Some(atomic) = atomic {
            self.push_atomic(atomic);
        }
    }

    fn push_atomic(&mut self, atomic: Atomic) {
        self.out
            .extend(&[atomic.ordering.0, (!atomic.single_thread).into()]);
    }
}
