//! The operations that compute: each as HLSL's intrinsic, or as the arithmetic that it stands for.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{BinaryOp, Effect, Graph, NodeId, Op};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;
use dxil_shader::ops::{Call, Opcode};
use smallvec::smallvec;

const INT: Option<Class> = Some(Class::Int);
const UINT: Option<Class> = Some(Class::Uint);

/// The intrinsic that takes an operation's operands and gives its result, lane by lane.
fn intrinsic(opcode: Opcode) -> Option<(&'static str, Option<Class>)> {
    Some(match opcode {
        Opcode::FABS => ("abs", None),
        Opcode::SATURATE => ("saturate", None),
        Opcode::IS_NAN => ("isnan", None),
        Opcode::IS_INF => ("isinf", None),
        Opcode::IS_FINITE => ("isfinite", None),
        Opcode::IS_NORMAL => ("isnormal", None),
        Opcode::COS => ("cos", None),
        Opcode::SIN => ("sin", None),
        Opcode::TAN => ("tan", None),
        Opcode::ACOS => ("acos", None),
        Opcode::ASIN => ("asin", None),
        Opcode::ATAN => ("atan", None),
        Opcode::HCOS => ("cosh", None),
        Opcode::HSIN => ("sinh", None),
        Opcode::HTAN => ("tanh", None),
        Opcode::EXP => ("exp2", None),
        Opcode::FRC => ("frac", None),
        Opcode::LOG => ("log2", None),
        Opcode::SQRT => ("sqrt", None),
        Opcode::RSQRT => ("rsqrt", None),
        Opcode::ROUND_NE => ("round", None),
        Opcode::ROUND_NI => ("floor", None),
        Opcode::ROUND_PI => ("ceil", None),
        Opcode::ROUND_Z => ("trunc", None),
        Opcode::BFREV => ("reversebits", UINT),
        Opcode::COUNTBITS => ("countbits", UINT),
        Opcode::FIRSTBIT_LO => ("firstbitlow", UINT),
        Opcode::FMAX => ("max", None),
        Opcode::FMIN => ("min", None),
        Opcode::IMAX => ("max", INT),
        Opcode::IMIN => ("min", INT),
        Opcode::UMAX => ("max", UINT),
        Opcode::UMIN => ("min", UINT),
        Opcode::FMAD => ("mad", None),
        Opcode::FMA => ("fma", None),
        Opcode::IMAD => ("mad", INT),
        Opcode::UMAD => ("mad", UINT),
        Opcode::LEGACY_F32_TO_F16 => ("f32tof16", None),
        Opcode::LEGACY_F16_TO_F32 => ("f16tof32", UINT),
        _ => return None,
    })
}

fn derivative(opcode: Opcode) -> Option<&'static str> {
    Some(match opcode {
        Opcode::DERIV_COARSE_X => "ddx",
        Opcode::DERIV_COARSE_Y => "ddy",
        Opcode::DERIV_FINE_X => "ddx_fine",
        Opcode::DERIV_FINE_Y => "ddy_fine",
        _ => return None,
    })
}

impl Lifter<'_, '_> {
    pub(super) fn math(&mut self, call: Call) -> Result<Lifted> {
        let ty = self.result_type()?;
        match call {
            Call::Unpack4x8(_) | Call::Pack4x8(_) => return self.packed_bytes(call, ty),
            Call::Dot2(dot) => return self.dot(dot.a(), dot.b(), ty),
            Call::Dot3(dot) => return self.dot(dot.a(), dot.b(), ty),
            Call::Dot4(dot) => return self.dot(dot.a(), dot.b(), ty),
            _ => {}
        }
        let args = self.each(call.operands())?;
        let graph = &mut self.graph;
        if let Some((name, sign)) = intrinsic(call.opcode) {
            let ty = if ty.scalar().is_integer() {
                ty.with_class(sign.unwrap_or(Class::Uint))
            } else {
                ty
            };
            return Ok(graph
                .signed_call(Op::Intrinsic(name), ty, sign, &args)
                .into());
        }
        if let Some(name) = derivative(call.opcode) {
            return Ok(graph
                .effect(Effect::Convergent, Op::Intrinsic(name), ty, &args)
                .into());
        }
        let result = match (call.opcode, &args[..]) {
            (Opcode::FIRSTBIT_HI, &[value]) => bits_from_top(graph, value, ty, UINT),
            (Opcode::FIRSTBIT_SHI, &[value]) => bits_from_top(graph, value, ty, INT),
            (Opcode::UBFE, &[width, offset, value]) => extract_bits(graph, width, offset, value),
            (Opcode::IBFE, &[width, offset, value]) => {
                extract_signed_bits(graph, width, offset, value)
            }
            (Opcode::BFI, &[width, offset, value, rest]) => {
                insert_bits(graph, width, offset, value, rest)
            }
            (Opcode::MSAD, &[reference, source, sum]) => {
                let args = [reference, graph.splat(source, 2), graph.splat(sum, 4)];
                let sums = graph.signed_call(Op::Call("msad4"), ty.with_width(4), UINT, &args);
                graph.lane(sums, 0)
            }
            (Opcode::UDIV, &[left, right]) => {
                let results = [BinaryOp::Divide, BinaryOp::Remainder]
                    .map(|op| Some(graph.signed_binary(op, UINT, left, right)));
                return Ok(Lifted::Parts(results.into_iter().collect()));
            }
            (Opcode::UADDC, &[left, right]) => {
                let sum = graph.binary(BinaryOp::Add, left, right);
                return Ok(Lifted::Parts(smallvec![
                    Some(sum),
                    Some(graph.signed_binary(BinaryOp::Less, UINT, sum, left))
                ]));
            }
            (Opcode::USUBB, &[left, right]) => {
                let difference = graph.binary(BinaryOp::Subtract, left, right);
                return Ok(Lifted::Parts(smallvec![
                    Some(difference),
                    Some(graph.signed_binary(BinaryOp::Less, UINT, left, right))
                ]));
            }
            (Opcode::FDOT, _) => graph.pure(Op::Call("dot"), ty, &args),
            (Opcode::DOT2_ADD_HALF, &[sum, ax, ay, bx, by]) => {
                let args = [graph.pack(&[ax, ay]), graph.pack(&[bx, by]), sum];
                graph.pure(Op::Call("dot2add"), ty, &args)
            }
            (Opcode::DOT4_ADD_I8_PACKED, &[sum, left, right]) => graph.pure(
                Op::Call("dot4add_i8packed"),
                Scalar::INT,
                &[left, right, sum],
            ),
            (Opcode::DOT4_ADD_U8_PACKED, &[sum, left, right]) => {
                graph.pure(Op::Call("dot4add_u8packed"), ty, &[left, right, sum])
            }
            (Opcode::VECTOR_REDUCE_AND | Opcode::VECTOR_REDUCE_OR, &[vector]) => {
                reduce(graph, vector, call.opcode == Opcode::VECTOR_REDUCE_AND)
            }
            (Opcode::MAKE_DOUBLE, &[low, high]) => self.join_words([low, high], Scalar::DOUBLE),
            (Opcode::SPLIT_DOUBLE, &[value]) => {
                return Ok(Lifted::Parts(
                    self.words(value).into_iter().map(Some).collect(),
                ));
            }
            (Opcode::LEGACY_DOUBLE_TO_FLOAT | Opcode::LEGACY_DOUBLE_TO_UINT32, &[value]) => {
                graph.convert(value, None, ty.scalar())
            }
            (Opcode::LEGACY_DOUBLE_TO_SINT32, &[value]) => graph.convert(value, None, Scalar::INT),
            (opcode, &[value])
                if (Opcode::BITCAST_I16_TO_F16..=Opcode::BITCAST_F64_TO_I64).contains(&opcode) =>
            {
                self.fit(value, ty.scalar())?
            }
            _ => return unsupported(&call),
        };
        Ok(result.into())
    }

    fn dot(
        &mut self,
        left: dxil_shader::ops::Operands,
        right: dxil_shader::ops::Operands,
        ty: Ty,
    ) -> Result<Lifted> {
        let args = [self.vector(left, 4)?, self.vector(right, 4)?];
        Ok(self.graph.pure(Op::Call("dot"), ty, &args).into())
    }

    fn packed_bytes(&mut self, call: Call, ty: Ty) -> Result<Lifted> {
        match call {
            Call::Unpack4x8(unpack) => {
                let (name, class) = match (self.required_constant(unpack.mode())?, ty.scalar().bits)
                {
                    (0, 16) => ("unpack_u8u16", Class::Uint),
                    (0, _) => ("unpack_u8u32", Class::Uint),
                    (_, 16) => ("unpack_s8s16", Class::Int),
                    _ => ("unpack_s8s32", Class::Int),
                };
                let packed = self.operand(unpack.packed())?;
                let bytes = self.graph.signed_call(
                    Op::Call(name),
                    ty.with_class(class).with_width(4),
                    UINT,
                    &[packed],
                );
                Ok(self.parts_of(bytes))
            }
            Call::Pack4x8(pack) => {
                let (name, sign) = match self.required_constant(pack.mode())? {
                    0 => ("pack_u8", UINT),
                    1 => ("pack_clamp_u8", INT),
                    _ => ("pack_clamp_s8", INT),
                };
                let bytes = self.vector(pack.values(), 4)?;
                let packed = self.object_type(if name == "pack_clamp_s8" {
                    "int8_t4_packed"
                } else {
                    "uint8_t4_packed"
                });
                let packed = self
                    .graph
                    .signed_call(Op::Call(name), packed, sign, &[bytes]);
                Ok(self
                    .graph
                    .signed_call(Op::Call("uint"), Ty::UINT, None, &[packed])
                    .into())
            }
            _ => unsupported(&call),
        }
    }
}

/// DXIL counts the highest bit from the top, and HLSL from the bottom.
fn bits_from_top(graph: &mut Graph, value: NodeId, ty: Ty, sign: Option<Class>) -> NodeId {
    let from_bottom = graph.signed_call(Op::Intrinsic("firstbithigh"), ty, sign, &[value]);
    let (none, top) = (
        graph.filled(ty, u64::MAX),
        graph.filled(ty, u64::from(graph.scalar(value).bits) - 1),
    );
    let (is_none, from_top) = (
        graph.binary(BinaryOp::Equal, from_bottom, none),
        graph.binary(BinaryOp::Subtract, top, from_bottom),
    );
    graph.select(is_none, none, from_top)
}

fn low_mask(graph: &mut Graph, width: NodeId) -> NodeId {
    let one = graph.uint(1);
    let above = graph.binary(BinaryOp::ShiftLeft, one, width);
    graph.offset_by(above, -1)
}

fn extract_bits(graph: &mut Graph, width: NodeId, offset: NodeId, value: NodeId) -> NodeId {
    let (shifted, mask) = (
        graph.signed_binary(BinaryOp::ShiftRight, UINT, value, offset),
        low_mask(graph, width),
    );
    graph.binary(BinaryOp::And, shifted, mask)
}

fn extract_signed_bits(graph: &mut Graph, width: NodeId, offset: NodeId, value: NodeId) -> NodeId {
    let [zero, most] = [0, 31].map(|number| graph.uint(number));
    let width = graph.binary(BinaryOp::And, width, most);
    let (unused, is_empty) = (
        graph.binary(BinaryOp::Subtract, zero, width),
        graph.binary(BinaryOp::Equal, width, zero),
    );
    let lowered = graph.signed_binary(BinaryOp::ShiftRight, INT, value, offset);
    let raised = graph.binary(BinaryOp::ShiftLeft, lowered, unused);
    let extended = graph.signed_binary(BinaryOp::ShiftRight, INT, raised, unused);
    graph.select(is_empty, zero, extended)
}

fn insert_bits(
    graph: &mut Graph,
    width: NodeId,
    offset: NodeId,
    value: NodeId,
    rest: NodeId,
) -> NodeId {
    let low = low_mask(graph, width);
    let [mask, shifted] = [low, value].map(|bits| graph.binary(BinaryOp::ShiftLeft, bits, offset));
    let outside = graph.not(mask);
    let (inserted, kept) = (
        graph.binary(BinaryOp::And, shifted, mask),
        graph.binary(BinaryOp::And, rest, outside),
    );
    graph.binary(BinaryOp::Or, inserted, kept)
}

fn reduce(graph: &mut Graph, vector: NodeId, is_and: bool) -> NodeId {
    if graph.scalar(vector) == Scalar::BOOL {
        return graph.pure(
            Op::Call(if is_and { "all" } else { "any" }),
            Ty::BOOL,
            &[vector],
        );
    }
    let op = if is_and { BinaryOp::And } else { BinaryOp::Or };
    graph
        .lanes(vector)
        .into_iter()
        .reduce(|all, lane| graph.binary(op, all, lane))
        .unwrap_or(vector)
}
