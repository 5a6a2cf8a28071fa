//! The instructions that DXIL allows, and what it asks of their operands.

use dxil_bitcode::ir::{
    AttributeKind, BinaryOp, CastOp, ConstantKind, Instruction, Op, Type, TypeId, Value,
};
use dxil_bitcode::verify::Verifier;
use dxil_container::ShaderKind;
use dxil_shader::metadata::ShaderFlags;

use super::{Site, attachments, memory, types::Types};
use crate::validate::context::fail;

/// Checks the instructions of one function.
pub(super) struct Code<'a, 'module> {
    verifier: &'a Verifier<'module>,
    types: &'a Types<'a>,
    pointers: memory::Pointers,
    /// By instruction, whether anything but a lifetime marker uses it. Filled when first needed.
    has_real_use: Vec<bool>,
}

impl<'a, 'module> Code<'a, 'module> {
    pub fn new(verifier: &'a Verifier<'module>, types: &'a Types<'a>) -> Self {
        Self {
            verifier,
            types,
            pointers: memory::Pointers::default(),
            has_real_use: Vec::new(),
        }
    }

    #[inline]
    pub fn check(&mut self, site: &Site) {
        if let Some(why) = why_refused(site, self.verifier) {
            return fail!(site, INSTR_ALLOWED, "{why}");
        }
        if !site.instruction.attachments.is_empty() {
            check_precise(site);
        }
        let op = site.instruction.op;
        if matches!(op, Op::Call { .. }) {
            return;
        }
        self.check_operands(site);
        self.check_result(site);
        match op {
            Op::Binary { op, .. } => check_division(site, op),
            Op::ExtractValue => self.check_extraction(site),
            _ => {}
        }
        memory::check(site, self.types, &mut self.pointers);
    }

    #[inline]
    fn check_operands(&self, site: &Site) {
        let module = site.module;
        for (index, &operand) in site.operands.iter().enumerate() {
            let is_undefined = match module.constant(operand).map(|it| &it.kind) {
                Some(ConstantKind::Undef) => !may_be_undef(site, operand),
                Some(&ConstantKind::Expression { operands, .. }) => {
                    module[operands].iter().any(|&it| module.is_undef(it))
                }
                _ => false,
            };
            if is_undefined {
                fail!(
                    site,
                    INSTR_NO_READING_UNINITIALIZED,
                    "operand {index} was never given a value"
                );
            }
            let ty = site.type_of(operand);
            match module[ty].integer_bits() {
                None | Some(1 | 16 | 32 | 64) => {}
                Some(8) => fail!(site, TYPES_I8, "operand {index} is an i8"),
                Some(_) => drop(self.types.check(ty, site)),
            }
        }
    }

    #[inline]
    fn check_result(&mut self, site: &Site) {
        let (module, ty) = (site.module, site.instruction.ty);
        let scalar = module.without_arrays(module[ty].pointee().unwrap_or(ty));
        match module[scalar].integer_bits() {
            None | Some(1 | 16 | 32 | 64) => {}
            Some(8) if self.only_marks_lifetime(site) => {}
            Some(8) => fail!(
                site,
                TYPES_I8,
                "the result has the type {}",
                site.cx.type_text(ty)
            ),
            Some(_) => drop(self.types.check(scalar, site)),
        }
    }

    fn only_marks_lifetime(&mut self, site: &Site) -> bool {
        let (module, body) = (site.module, site.body);
        if site.instruction.op != Op::Cast(CastOp::BITCAST) || !site.cx.has_model(6) {
            return false;
        }
        if self.has_real_use.is_empty() {
            self.has_real_use.resize(body.instructions.len(), false);
            let is_marker = |it: &Instruction| {
                (module.direct_call(it)).is_some_and(|call| site.cx.is_lifetime_marker(call.0))
            };
            for user in body.instructions.iter().filter(|it| !is_marker(it)) {
                for operand in &module[user.operands] {
                    if let Value::Instruction(used) = operand {
                        self.has_real_use[used.index()] = true;
                    }
                }
            }
        }
        !self.has_real_use[site.id.index()]
    }

    #[inline]
    fn check_extraction(&self, site: &Site) {
        let (ty, source) = (
            site.operand_type(0),
            site.body.instruction(site.operands[0]),
        );
        if !self.types.is_result(ty)
            && !source.is_some_and(|it| matches!(it.op, Op::CmpXchg { .. }))
        {
            fail!(
                site,
                INSTR_EXTRACT_VALUE,
                "{} is not the result of an operation or of cmpxchg",
                site.cx.type_text(ty)
            );
        }
    }
}

#[inline]
fn why_refused(site: &Site, verifier: &Verifier) -> Option<&'static str> {
    let (cx, module) = (site.cx, site.module);
    let is_lenient =
        || cx.is_library || matches!(cx.stage, ShaderKind::MESH | ShaderKind::AMPLIFICATION);
    let space = |ty: TypeId| module[module.scalar_type(ty)].address_space();
    match site.instruction.op {
        Op::Call { .. } => match module.direct_call(site.instruction) {
            Some((callee, _)) if module[callee].function().is_some() => None,
            _ => Some("a call must name its function"),
        },
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => (!cx.has_model(9)
            && !is_lenient())
        .then_some("vector instructions need shader model 6.9"),
        Op::Unreachable if !is_lenient() => Some("unreachable is only for libraries"),
        Op::Unreachable => (!follows_last_operation(site, verifier))
            .then_some("unreachable may only follow an operation that does not return"),
        Op::Cast(CastOp::PTR_TO_INT | CastOp::INT_TO_PTR) => {
            Some("pointers and integers cannot be converted to each other")
        }
        // LLVM loads this as ptrtoint and inttoptr.
        Op::Cast(CastOp::BITCAST) => space(site.instruction.ty)
            .zip(space(site.operand_type(0)))
            .is_some_and(|(to, from)| to != from)
            .then_some("a bitcast cannot change the address space"),
        Op::InsertValue => Some("DXIL has no insertvalue"),
        Op::Fence(_) => Some("DXIL has no fence, but the Barrier operation"),
        Op::VaArg => Some("DXIL has no va_arg"),
        Op::IndirectBranch => Some("DXIL has no indirectbr"),
        Op::Invoke { .. } | Op::LandingPad { .. } | Op::Resume => Some("DXIL has no exceptions"),
        _ => None,
    }
}

fn follows_last_operation(site: &Site, verifier: &Verifier) -> bool {
    let module = site.module;
    let previous = site.body.instructions[..site.id.index()].last();
    let callee = previous.and_then(|it| Some(module.direct_call(it)?.0));
    let function = callee
        .filter(|&it| site.cx.is_operation(it))
        .and_then(|it| module[it].function());
    function.is_some_and(|it| verifier.function_has(it.attributes, AttributeKind::NO_RETURN))
}

fn may_be_undef(site: &Site, operand: Value) -> bool {
    let excused = match site.instruction.op {
        Op::Phi => return true,
        Op::InsertElement | Op::Store { .. } => site.operands[0],
        Op::ShuffleVector => site.operands[1],
        _ => return false,
    };
    // DXC compares values and not positions, and LLVM has one `undef` of each type.
    site.module.is_undef(excused) && site.type_of(excused) == site.type_of(operand)
}

#[inline]
fn check_division(site: &Site, op: BinaryOp) {
    let is_by_zero = || site.module.integer(site.operands[1]) == Some(0);
    match op {
        BinaryOp::SDIV if is_by_zero() => fail!(site, INSTR_NO_IDIV_BY_ZERO, "the divisor is 0"),
        BinaryOp::UDIV if is_by_zero() => fail!(site, INSTR_NO_UDIV_BY_ZERO, "the divisor is 0"),
        _ => {}
    }
}

fn check_precise(site: &Site) {
    let cx = site.cx;
    let has_min_precision =
        cx.flags.contains(ShaderFlags::LOW_PRECISION_PRESENT) && !cx.has_native_16_bit;
    if !has_min_precision || !attachments::is_precise(site) {
        return;
    }
    let is_16_bit = |&operand: &Value| {
        matches!(
            site.module[site.type_of(operand)],
            Type::Half | Type::Integer { bits: 16 }
        )
    };
    if let Some(index) = site.operands.iter().position(is_16_bit) {
        fail!(
            site,
            INSTR_MIN_PRECISION_NOT_PRECISE,
            "the instruction is precise, and operand {index} has minimum precision"
        );
    }
}
