//! Values that the Direct3D 11.3 functional specification fixes.

use super::{Denormals, Function, Scalar, Scalar::*};
use dxil_bitcode::ir::{BinaryOp, CastOp, Op, OpFlags, Predicate};
use dxil_shader::ops::Opcode;

const LEAST_DENORMAL: u64 = 1;
const NEGATIVE_ZERO: u64 = 0x8000_0000;

fn bits(number: f32) -> u64 {
    number.to_bits().into()
}

fn binary(op: BinaryOp, ty: Scalar) -> Function {
    let flags = OpFlags::default();
    Function::of_instruction(Op::Binary { op, flags }, ty, ty).unwrap()
}

fn cast(op: CastOp, from: Scalar, to: Scalar) -> Function {
    Function::of_instruction(Op::Cast(op), from, to).unwrap()
}

fn operation(opcode: Opcode, operand: Scalar, result: Scalar) -> Function {
    Function::of_operation(opcode, operand, result).unwrap()
}

fn flushed(function: Function, operands: &[u64]) -> u64 {
    let mut padded = [0; 4];
    padded[..operands.len()].copy_from_slice(operands);
    function.apply(padded, Denormals::Flush)
}

#[test]
fn only_32_bit_denormals_are_flushed_and_they_keep_their_sign() {
    let multiply = binary(BinaryOp::MUL, F32);
    let halved = [bits(-f32::MIN_POSITIVE), bits(0.5), 0, 0];
    assert_eq!(multiply.apply(halved, Denormals::Flush), NEGATIVE_ZERO);
    assert_eq!(multiply.apply(halved, Denormals::Preserve), 0x8040_0000);
    assert_eq!(flushed(multiply, &[LEAST_DENORMAL, bits(1e30)]), 0);
    for ty in [F16, F64] {
        assert_eq!(flushed(binary(BinaryOp::ADD, ty), &[1, 1]), 2);
    }
}

#[test]
fn folding_declines_what_is_undefined_or_depends_on_the_mode() {
    let add = binary(BinaryOp::ADD, F32);
    assert_eq!(add.fold(&[bits(1.0), bits(2.0)]), Some(bits(3.0)));
    assert_eq!(add.fold(&[LEAST_DENORMAL, 0]), None);
    assert_eq!(binary(BinaryOp::UDIV, I32).fold(&[1, 0]), None);
    assert_eq!(binary(BinaryOp::SHL, I16).fold(&[1, 16]), None);
    assert_eq!(cast(CastOp::FP_TO_UI, F32, I32).fold(&[bits(-1.0)]), None);
}

#[test]
fn a_nan_loses_to_a_number_and_saturates_to_zero() {
    let nan = bits(f32::NAN);
    for opcode in [Opcode::FMIN, Opcode::FMAX] {
        let extreme = operation(opcode, F32, F32);
        assert_eq!(flushed(extreme, &[nan, bits(2.0)]), bits(2.0));
        assert_eq!(flushed(extreme, &[bits(2.0), nan]), bits(2.0));
    }
    assert_eq!(flushed(operation(Opcode::SATURATE, F32, F32), &[nan]), 0);
}

#[test]
fn only_unordered_comparisons_hold_for_a_nan() {
    let holds = |predicate| {
        let flags = OpFlags::default();
        let compare = Function::of_instruction(Op::Compare { predicate, flags }, F32, I1);
        flushed(compare.unwrap(), &[bits(f32::NAN), 0])
    };
    let ordered = [Predicate::FLOAT_ONE, Predicate::FLOAT_OLE];
    let unordered = [Predicate::FLOAT_UNE, Predicate::FLOAT_UGT];
    assert_eq!((ordered.map(holds), unordered.map(holds)), ([0; 2], [1; 2]));
}

#[test]
fn floats_become_integers_by_clamping() {
    let convert = |op, number| flushed(cast(op, F32, I32), &[bits(number)]);
    assert_eq!(convert(CastOp::FP_TO_SI, -2.9), 0xffff_fffe);
    assert_eq!(convert(CastOp::FP_TO_SI, 1e20), 0x7fff_ffff);
    assert_eq!(convert(CastOp::FP_TO_SI, f32::NAN), 0);
    assert_eq!(convert(CastOp::FP_TO_UI, -5.0), 0);
    assert_eq!(convert(CastOp::FP_TO_UI, f32::INFINITY), 0xffff_ffff);
}

#[test]
fn halves_are_rounded_once() {
    // Just above the middle of 1 and the next half, which an `f32` would round to the middle.
    let above_middle = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
    let narrow = cast(CastOp::FP_TRUNC, F64, F16);
    assert_eq!(flushed(narrow, &[above_middle.to_bits()]), 0x3c01);

    let toward_zero = operation(Opcode::LEGACY_F32_TO_F16, F32, I32);
    assert_eq!(flushed(toward_zero, &[bits(1.0009)]), 0x3c00);
    assert_eq!(flushed(toward_zero, &[bits(1e10)]), 0x7bff);
    assert_eq!(flushed(toward_zero, &[bits(f32::INFINITY)]), 0x7c00);
}

#[test]
fn a_fraction_stays_below_one() {
    let fraction = operation(Opcode::FRC, F32, F32);
    assert_eq!(flushed(fraction, &[bits(-1e-20)]), bits(1.0) - 1);
    assert_eq!(flushed(fraction, &[bits(-1.25)]), bits(0.75));
}

#[test]
fn integer_operations() {
    let cases: &[(Opcode, &[u64], u64)] = &[
        (Opcode::FIRSTBIT_HI, &[0x0001_0000], 15),
        (Opcode::FIRSTBIT_HI, &[0], 0xffff_ffff),
        (Opcode::FIRSTBIT_SHI, &[0xffff_ffff], 0xffff_ffff),
        (Opcode::FIRSTBIT_SHI, &[0xffff_fff0], 28),
        (Opcode::FIRSTBIT_LO, &[0x50], 4),
        (Opcode::BFREV, &[3], 0xc000_0000),
        (Opcode::UBFE, &[8, 4, 0xabcd], 0xbc),
        (Opcode::IBFE, &[8, 4, 0xabcd], 0xffff_ffbc),
        (Opcode::IBFE, &[8, 28, 0x8000_0000], 0xffff_fff8),
        (Opcode::BFI, &[4, 8, 0xf5, 0xffff], 0xf5ff),
        (Opcode::MSAD, &[0x0a00_0105, 0x05ff_0305, 100], 107),
        (Opcode::DOT4_ADD_I8_PACKED, &[10, 0xff02, 0x0304], 15),
        (Opcode::DOT4_ADD_U8_PACKED, &[10, 0xff02, 0x0304], 783),
    ];
    for &(opcode, operands, expected) in cases {
        let result = flushed(operation(opcode, I32, I32), operands);
        assert_eq!(result, expected, "{opcode}{operands:x?}");
    }
    assert_eq!(flushed(binary(BinaryOp::UDIV, I32), &[7, 0]), 0xffff_ffff);
}
