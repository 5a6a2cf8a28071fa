//! Instructions that make, cast and follow pointers.

use dxil_base::text::printable;
use dxil_bitcode::ir::{CastOp, GlobalId, Op, Type, TypeId, Value};

use super::{Site, types::Types};
use crate::validate::context::fail;

pub(super) const GROUPSHARED: u32 = 3;
const GENERIC: u32 = 4;
const NODE_RECORD: u32 = 6;

#[inline]
pub(super) fn check(site: &Site, types: &Types, pointers: &mut Pointers) {
    let (module, ty) = (site.module, site.instruction.ty);
    let pointee = || module[module.scalar_type(ty)].pointee().unwrap_or(ty);
    match site.instruction.op {
        Op::Alloca { .. } => drop(types.check(pointee(), site)),
        Op::Load { .. } => drop(types.check(ty, site)),
        Op::Store { .. } => drop(types.check(site.operand_type(0), site)),
        Op::GetElementPtr { .. } if types.check(pointee(), site) => check_bounds(site, pointee()),
        Op::Cast(CastOp::BITCAST) => check_bitcast(site),
        Op::Cast(CastOp::ADDRSPACE_CAST) => check_space_cast(site),
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } => check_atomic(site, pointers),
        _ => {}
    }
    if module[ty].address_space() == Some(GROUPSHARED)
        && pointers
            .variable(site, Value::Instruction(site.id))
            .is_none()
    {
        fail!(
            site,
            INSTR_FAIL_TO_RESLOVE_TGSM_POINTER,
            "the pointer does not come from one groupshared variable by indexing and bitcasts alone"
        );
    }
}

/// The variable that a pointer leads back to.
#[derive(Clone, Copy)]
struct Base {
    variable: GlobalId,
    /// Whether a constant bitcast stands between them, which DXC does not follow from an atomic.
    is_behind_constant_cast: bool,
}

/// The variables that the pointers of one function lead back to.
#[derive(Default)]
pub(super) struct Pointers {
    /// By instruction; `None` until it is asked for.
    known: Vec<Option<Option<Base>>>,
    path: Vec<usize>,
}

impl Pointers {
    fn variable(&mut self, site: &Site, mut pointer: Value) -> Option<Base> {
        let mut is_behind_constant_cast = false;
        self.known.resize(site.body.instructions.len(), None);
        let variable = loop {
            match pointer {
                Value::Global(variable) => {
                    break site.module[variable].variable().map(|_| Base {
                        variable,
                        is_behind_constant_cast,
                    });
                }
                // Marked at once, since unreachable code can make a pointer its own base.
                Value::Instruction(id) => match &mut self.known[id.index()] {
                    Some(known) => break *known,
                    unknown => {
                        *unknown = Some(None);
                        self.path.push(id.index());
                    }
                },
                _ => {}
            }
            match site.module.operation(pointer, site.body) {
                Some((Op::GetElementPtr { .. }, &[base, ..])) => pointer = base,
                Some((Op::Cast(CastOp::BITCAST), &[base])) => {
                    is_behind_constant_cast |= matches!(pointer, Value::Constant(_));
                    pointer = base;
                }
                _ => break None,
            }
        };
        for index in self.path.drain(..) {
            self.known[index] = Some(variable);
        }
        variable
    }
}

/// The object that a `getelementptr` indexes, and the offset, if all its indices are constants.
fn constant_offset(site: &Site) -> Option<(TypeId, i64)> {
    let (module, layout) = (site.module, &site.cx.layout);
    let object = module[site.operand_type(0)].pointee()?;
    let (mut ty, mut offset) = (object, 0i64);
    for (position, &index) in site.operands[1..].iter().enumerate() {
        let index = module.signed_integer(index)?;
        let outer = ty;
        if position > 0 {
            ty = module[outer].element(index as u64)?;
        }
        offset = offset.wrapping_add(match module[outer] {
            Type::Struct { .. } if position > 0 => {
                layout.member_offset(outer, index as usize)? as i64
            }
            _ => index.wrapping_mul(layout.size_of(ty) as i64),
        });
    }
    Some((object, offset))
}

fn check_bounds(site: &Site, target: TypeId) {
    let Some((object, offset)) = constant_offset(site) else {
        return;
    };
    let [size, accessed] = [object, target].map(|ty| site.cx.layout.size_of(ty));
    // DXC counts in 32 bits, so the element just before the object passes.
    if (offset as u32).wrapping_add(accessed as u32) > size as u32 {
        fail!(
            site,
            INSTR_IN_BOUNDS_ACCESS,
            "the indices select {accessed} bytes at offset {offset} of an object of {size} bytes"
        );
    }
}

fn check_space_cast(site: &Site) {
    let space = |ty| site.module[site.module.scalar_type(ty)].address_space();
    if let (Some(from), Some(to)) = (space(site.operand_type(0)), space(site.instruction.ty))
        && from != GENERIC
        && to != GENERIC
    {
        fail!(
            site,
            INSTR_NO_GENERIC_PTR_ADDR_SPACE_CAST,
            "the cast is from address space {from} to {to}, and one of them must be {GENERIC}"
        );
    }
}

fn check_bitcast(site: &Site) {
    let (cx, module) = (site.cx, site.module);
    let mut types = [site.operand_type(0), site.instruction.ty];
    if let [Some(from), Some(to)] = types.map(|ty| module[ty].pointee()) {
        // Lifetime markers take an `i8*`.
        let is_to_bytes =
            module[to].integer_bits() == Some(8) && module[types[1]].address_space() == Some(0);
        if is_to_bytes && cx.has_model(6) {
            return;
        }
        let [before, after] = [from, to].map(|ty| cx.layout.size_of(ty));
        if before != after {
            return fail!(
                site,
                INSTR_PTR_BITCAST,
                "a pointer to {before} bytes is cast to a pointer to {after}"
            );
        }
        types = [from, to].map(|ty| module.without_arrays(ty));
    }
    let is_struct = |&ty: &TypeId| matches!(module[ty], Type::Struct { .. } | Type::Opaque { .. });
    let is_narrow = |&ty: &TypeId| cx.layout.store_size_of(ty) < 4;
    if let Some(ty) = types.into_iter().find(is_struct).filter(|_| !cx.is_library) {
        fail!(
            site,
            INSTR_STRUCT_BITCAST,
            "the cast involves the struct {}",
            cx.type_text(ty)
        );
    } else if let Some(ty) = types
        .into_iter()
        .find(is_narrow)
        .filter(|_| !cx.has_native_16_bit)
    {
        fail!(
            site,
            INSTR_MIN_PRECISON_BITCAST,
            "{} has no fixed bit pattern unless 16-bit types are native",
            cx.type_text(ty)
        );
    }
}

fn check_atomic(site: &Site, pointers: &mut Pointers) {
    let (cx, module) = (site.cx, site.module);
    if module[site.operand_type(1)].integer_bits() == Some(64) && !cx.has_model(6) {
        fail!(
            site,
            SM_OPCODE_IN_INVALID_FUNCTION,
            "64-bit atomics need shader model 6.6, and the module has {}",
            cx.shader_model
        );
    }
    let space = module[site.operand_type(0)].address_space().unwrap_or(0);
    if !matches!(space, GROUPSHARED | NODE_RECORD) {
        fail!(
            site,
            INSTR_ATOMIC_OP_NON_GROUPSHARED_OR_RECORD,
            "the pointer is in address space {space}, and must be in {GROUPSHARED} or {NODE_RECORD}"
        );
    }
    if let Some(id) = pointers
        .variable(site, site.operands[0])
        .filter(|base| !base.is_behind_constant_cast)
        .map(|base| base.variable)
        && module[id].variable().is_some_and(|it| it.is_constant)
    {
        fail!(
            site,
            INSTR_ATOMIC_CONST,
            "{} is constant",
            printable(module.name(id))
        );
    }
}
