//! Making the moves in code. `createHandle` and `createHandleFromBinding` take a register, not an
//! index into the array, and the latter takes the range too. A library's handles take neither.
//!
//! Operands are given new constants; no constant is changed, since other code may share it.

use dxil_base::{Context, Result, bail, error, text::printable};
use dxil_bitcode::ir::{
    BinaryOp, Body, ConstantKind, GlobalId, Instruction, InstructionId, Module, Op, OpFlags,
    TypeId, Value,
};
use dxil_container::ResourceClass;
use rustc_hash::FxHashMap;

use super::{
    Register,
    plan::{Move, Plan},
};
use crate::ops::{Call, OpCall, OpFunctions, Opcode};

/// The `add` that DXC puts an array's first register in. It has no flags, so it may wrap.
const ADD: Op = Op::Binary {
    op: BinaryOp::ADD,
    flags: OpFlags(0),
};

/// The widths of the members of `createHandleFromBinding`'s range.
const RANGE_BITS: [u32; 4] = [32, 32, 32, 8];

/// A call that creates a handle to a resource that moves.
struct Site {
    call: InstructionId,
    /// Which operand is the register.
    position: usize,
    register: Value,
    distance: u32,
    /// The position, type and members of the new range, if the call has one.
    range: Option<(usize, TypeId, [u32; 4])>,
}

pub(super) fn rebind(module: &mut Module, plan: &Plan) -> Result<()> {
    let operations = OpFunctions::new(module);
    let mut functions = Vec::new();
    for (function, body) in module.bodies() {
        let sites = operations
            .calls(body)
            .filter_map(|(id, call)| site(module, body, id, call, plan).transpose());
        let sites: Result<Vec<_>> = sites.collect();
        let sites = sites.within(|| format!("function @{}", printable(module.name(function))))?;
        if !sites.is_empty() {
            functions.push((function, own_sums(module, body, &sites), sites));
        }
    }
    let mut editor = Editor {
        module,
        integers: FxHashMap::default(),
        ranges: FxHashMap::default(),
    };
    for (function, own_sums, sites) in functions {
        editor.rebind(function, &sites, own_sums);
    }
    Ok(())
}

fn site(
    module: &Module,
    body: &Body,
    id: InstructionId,
    call: OpCall,
    plan: &Plan,
) -> Result<Option<Site>> {
    let unclear = || error!("{} names its resource by no constant", call.opcode);
    let constant = |value: Option<u64>| value.map(|it| it as u32).ok_or_else(unclear);
    let (found, index, range): (Option<&Move>, _, _) = match call.typed() {
        Some(Call::CreateHandle(create)) => {
            let class = ResourceClass(constant(create.resource_class().integer())?);
            let id = constant(create.range_id().integer())?;
            (plan.of_id(class, id), create.index(), None)
        }
        Some(Call::CreateHandleFromBinding(create)) => {
            let (range, position) = (create.binding().value(), create.binding().position());
            let ty = module.type_of(range, body);
            let bits = module[ty]
                .members()
                .iter()
                .map(|&it| module[it].integer_bits());
            if !bits.eq(RANGE_BITS.map(Some)) {
                bail!("{} has a range of the wrong type", call.opcode);
            }
            let member = |index| constant(module.integer_element(range, index));
            let [first, last, space, class] = [member(0)?, member(1)?, member(2)?, member(3)?];
            let found = plan.of_register(Register::new(ResourceClass(class), first, space));
            let moved = |it: &Move| {
                let first = first.wrapping_add(it.distance());
                (
                    position,
                    ty,
                    [first, it.moved_end(last), it.new.space, class],
                )
            };
            (found, create.index(), found.map(moved))
        }
        None if matches!(
            call.opcode,
            Opcode::CREATE_HANDLE | Opcode::CREATE_HANDLE_FROM_BINDING
        ) =>
        {
            bail!("{} has the wrong number of arguments", call.opcode);
        }
        _ => return Ok(None),
    };
    let Some(found) = found else { return Ok(None) };
    if module.type_of(index.value(), body) != module.common.i32 {
        bail!("{} has no i32 index", call.opcode);
    }
    Ok(Some(Site {
        call: id,
        position: index.position(),
        register: index.value(),
        distance: found.distance(),
        range,
    }))
}

/// A value that is some other value plus a constant.
#[derive(Clone, Copy)]
struct Sum {
    id: InstructionId,
    variable: Value,
    constant: u32,
    /// Which operand is the constant.
    position: usize,
}

fn sum(module: &Module, body: &Body, value: Value) -> Option<Sum> {
    let Value::Instruction(id) = value else {
        return None;
    };
    let operands = Some(&module[body[id].operands]).filter(|_| body[id].op == ADD)?;
    [1, 0].into_iter().find_map(|position| {
        Some(Sum {
            id,
            variable: operands[1 - position],
            constant: module.integer(operands[position])? as u32,
            position,
        })
    })
}

/// The sums that can change where they stand: nothing uses them but as the register of a resource
/// that moves, and all of those move by one distance, which is given.
fn own_sums(module: &Module, body: &Body, sites: &[Site]) -> FxHashMap<Value, (Sum, u32)> {
    let mut other_uses = vec![0; body.instructions.len()];
    let operands = (body.instructions.iter()).flat_map(|it| module[it.operands].iter().copied());
    let described = (body.metadata.into_iter()).filter_map(|id| module.metadata_value(id));
    for used in operands.chain(described) {
        if let Value::Instruction(id) = used {
            other_uses[id.index()] += 1usize;
        }
    }
    let mut sums = FxHashMap::default();
    for site in sites {
        if let Some(sum) = sum(module, body, site.register) {
            let &mut (_, distance) = sums.entry(site.register).or_insert((sum, site.distance));
            other_uses[sum.id.index()] -= usize::from(distance == site.distance);
        }
    }
    sums.retain(|_, (sum, _)| other_uses[sum.id.index()] == 0);
    sums
}

struct Editor<'m> {
    module: &'m mut Module,
    /// The constants that have been added, so that each is added once.
    integers: FxHashMap<(u32, u32), Value>,
    ranges: FxHashMap<(TypeId, [u32; 4]), Value>,
}

impl Editor<'_> {
    fn rebind(&mut self, function: GlobalId, sites: &[Site], own: FxHashMap<Value, (Sum, u32)>) {
        let (mut insertions, mut positions) = (Vec::new(), Vec::new());
        for site in sites {
            if let Some((position, ty, members)) = site.range {
                let range = self.range(ty, members);
                self.set_operand(function, site.call, position, range);
            }
            if site.distance == 0 || self.module.is_undef(site.register) {
                continue;
            }
            let (id, position, old) = match own.get(&site.register) {
                Some((sum, _)) => (sum.id, sum.position, sum.constant),
                None => match self.module.integer(site.register) {
                    Some(register) => (site.call, site.position, register as u32),
                    None => {
                        insertions.push((site.call, self.new_sum(function, site)));
                        positions.push(site.position);
                        continue;
                    }
                },
            };
            let new = self.integer(32, old.wrapping_add(site.distance));
            self.set_operand(function, id, position, new);
        }
        if !insertions.is_empty() {
            let places = self.module.insert_instructions(function, &insertions);
            for ((call, sum), position) in places.into_iter().zip(positions) {
                self.set_operand(function, call, position, Value::Instruction(sum));
            }
        }
    }

    /// An `add` that gives the site's new register.
    fn new_sum(&mut self, function: GlobalId, site: &Site) -> Instruction {
        let body = self.module[function].body();
        let location = body.and_then(|body| body[site.call].location);
        let shared = body.and_then(|body| sum(self.module, body, site.register));
        let (variable, old) = shared.map_or((site.register, 0), |it| (it.variable, it.constant));
        let operands = [variable, self.integer(32, old.wrapping_add(site.distance))];
        let mut add = Instruction::new(ADD, self.module.common.i32, self.module.add_list(operands));
        add.location = location;
        add
    }

    fn set_operand(&mut self, function: GlobalId, id: InstructionId, position: usize, to: Value) {
        if let Some(operands) = self.module[function].body().map(|body| body[id].operands) {
            self.module[operands][position] = to;
        }
    }

    fn integer(&mut self, bits: u32, value: u32) -> Value {
        let known = self.integers.entry((bits, value));
        *known.or_insert_with(|| self.module.add_integer(bits, value.into()))
    }

    fn range(&mut self, ty: TypeId, members: [u32; 4]) -> Value {
        if let Some(&range) = self.ranges.get(&(ty, members)) {
            return range;
        }
        let kind = match members {
            [0, 0, 0, 0] => ConstantKind::Null,
            _ => {
                let values = [0, 1, 2, 3].map(|at| self.integer(RANGE_BITS[at], members[at]));
                ConstantKind::Aggregate(self.module.add_list(values))
            }
        };
        let range = self.module.add_constant(ty, kind);
        self.ranges.insert((ty, members), range);
        range
    }
}
