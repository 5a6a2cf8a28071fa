//! Holds each kernel to the table.

use dxil_bitcode::ir::{BinaryOp, CastOp, Op, OpFlags, Predicate};
use dxil_shader::ops::Operation;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Kernel, Pass};
use crate::arithmetic::{Denormals, Function, IntegerOperator, Operator, Scalar, Scalar::*};
use crate::code::{Code, Component, Register};
use crate::machine::lanes::CHUNK;
use crate::machine::registers::Registers;

const UNTOUCHED: u64 = 0xdead_beef;

/// Each function that an instruction or an operation on these types can be.
fn functions() -> Vec<Function> {
    let flags = OpFlags::default();
    let mut all = vec![Some(Function::integer(IntegerOperator::Advance, I32))];
    for ty in [I1, I16, I32, F32] {
        let binary = (0..13).map(|op| Op::Binary {
            op: BinaryOp(op),
            flags,
        });
        all.extend(
            binary
                .chain([Op::Select])
                .map(|op| Function::of_instruction(op, ty, ty)),
        );
        let predicates = if ty.is_float() { 0..16 } else { 32..42 }.map(Predicate);
        all.extend(
            predicates.map(|predicate| {
                Function::of_instruction(Op::Compare { predicate, flags }, ty, I1)
            }),
        );
    }
    for (cast, from, to) in [
        (CastOp::FP_TO_SI, F32, I32),
        (CastOp::FP_TO_UI, F32, I32),
        (CastOp::SI_TO_FP, I32, F32),
        (CastOp::UI_TO_FP, I32, F32),
        (CastOp::UI_TO_FP, I1, F32),
        (CastOp::BITCAST, F32, I32),
    ] {
        all.push(Function::of_instruction(Op::Cast(cast), from, to));
    }
    for operator in Operation::all().filter_map(|operation| Operator::of(operation.opcode)) {
        let ty = if matches!(operator, Operator::Float(_)) {
            F32
        } else {
            I32
        };
        all.push(Some(Function::new(operator, ty, ty)));
    }
    all.into_iter().flatten().collect()
}

fn word() -> impl Strategy<Value = u32> {
    let floats = [
        0.0,
        0.5,
        1.0,
        2.5,
        1e-20,
        1e-40,
        f32::MIN_POSITIVE,
        3e9,
        f32::MAX,
        f32::INFINITY,
    ];
    let special = prop::sample::select(floats.map(f32::to_bits).to_vec());
    let signed = (special, any::<bool>()).prop_map(|(bits, sign)| bits | u32::from(sign) << 31);
    prop_oneof![signed, any::<u32>(), 0..40u32, Just(u32::MAX)]
}

fn is_nan(ty: Scalar, bits: u64) -> bool {
    ty == F32 && f32::from_bits(bits as u32).is_nan()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_kernel_gives_what_the_table_does(
        words in prop::collection::vec([word(), word(), word()], CHUNK),
        active: u32,
        is_careful: bool,
        denormals in prop::sample::select(&[Denormals::Flush, Denormals::Preserve]),
    ) {
        let code = Code { register_count: 7, ..Code::default() };
        let [a, b, c, output] = [3, 4, 5, 6].map(|number| Component::narrow(Register(number)));
        let lanes = (0..CHUNK).filter(|lane| active >> lane & 1 != 0).collect();
        let mut tested = 0;
        for function in functions() {
            let Some(kernel) = Kernel::of(function, is_careful, &[a, b, c], output) else {
                continue;
            };
            let operands = |lane: usize| words[lane].map(|word| match function.operand {
                F32 if !is_careful => denormals.flush(word).into(),
                ty => u64::from(word) & ty.mask(),
            });
            let mut registers = Registers::new(&code, CHUNK, false);
            for lane in 0..CHUNK {
                for (input, bits) in [a, b, c].into_iter().zip(operands(lane)) {
                    registers.set(input, lane, bits);
                }
                registers.set(output, lane, UNTOUCHED);
            }
            Pass { kernel: &kernel, registers: &mut registers, lanes: &lanes, is_masked: true, denormals }.run();
            for lane in 0..CHUNK {
                let ([x, y, z], found) = (operands(lane), registers.get(output, lane));
                let expected = if lanes.contains(lane) { function.apply([x, y, z, 0], denormals) } else { UNTOUCHED };
                let any_nan_will_do = !is_careful && [found, expected].iter().all(|&bits| is_nan(function.result, bits));
                prop_assert!(found == expected || any_nan_will_do, "{function:?} of {x:#x}, {y:#x}, {z:#x} is {found:#x}, not {expected:#x}");
            }
            tested += 1;
        }
        prop_assert!(tested > 80, "only {tested} functions have a kernel");
    }
}
