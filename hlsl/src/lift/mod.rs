//! Turns a function's instructions into a graph of HLSL's operations.

mod arithmetic;
mod atomics;
mod bitfields;
mod buffers;
mod calls;
mod debug_names;
mod handles;
mod math;
mod memory;
mod nodes;
mod phis;
mod places;
mod rays;
mod reinterpret;
mod stages;
mod stores;
mod strides;
mod sum;
mod textures;
mod uses;
mod waves;

pub use textures::size_count;
pub use uses::used_parts;

use crate::graph::{Effect, Graph, NodeId, Nodes, Op, Site};
use crate::interface::{Header, Unit, describe};
use crate::names::Symbol;
use crate::types::{Scalar, Ty};
use dxil_base::{Context, Result, bail, limits::HLSL_LANES};
use dxil_bitcode::analysis::Structure;
use dxil_bitcode::ir::{
    self, BlockId, Body, ConstantKind, GlobalId, Instruction, InstructionId, Module, TypeId, Value,
};
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{Operand, Operands};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use uses::long_vector_lanes;

/// A function as a graph.
pub struct Function {
    pub graph: Graph,
    /// By block.
    pub exits: Vec<Exit>,
    /// The node for each value of a `case`.
    pub case_values: FxHashMap<Value, NodeId>,
}

#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// None in a block that is never reached.
    pub node: Option<NodeId>,
    /// `branch` or `flatten`.
    pub hint: Option<&'static str>,
    /// Whether it closes a loop that is not to be unrolled.
    pub forbids_unrolling: bool,
}

/// The members of a struct that an operation gives. Those that nothing uses may be missing.
type Parts = SmallVec<[Option<NodeId>; 5]>;

/// What stands for an LLVM value.
#[derive(Clone, Debug, Default)]
enum Lifted {
    #[default]
    Nothing,
    Node(NodeId),
    Parts(Parts),
    Pointer(Box<memory::Pointer>),
    Handle(Box<handles::Handle>),
    /// A node's input or output, or records of it, and which port that is.
    Port(NodeId, usize),
}

impl From<NodeId> for Lifted {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

struct Lifter<'u, 'a> {
    unit: &'u mut Unit<'a>,
    header: &'u mut Header,
    module: &'a Module,
    function: GlobalId,
    body: &'a Body,
    graph: Graph,
    /// By instruction.
    values: Vec<Lifted>,
    used: Vec<u16>,
    /// The instruction that is being lifted.
    current: InstructionId,
    /// The variables of [`Header::locals`].
    locals: FxHashMap<Symbol, NodeId>,
    outputs: stages::PendingOutputs,
    last_stores: Option<stores::LastStores>,
    /// The descriptors from a heap, by the handle that is annotated, its type, and the block.
    descriptors: FxHashMap<(Value, ResourceType, u32), Lifted>,
    /// The instruction of each phi, which knows its operands before the graph does.
    phis: FxHashMap<NodeId, InstructionId>,
    /// The fields of each integer that has been put together from some.
    bitfields: FxHashMap<NodeId, Vec<bitfields::Bitfield>>,
    /// Whether a comparison without `fast` is `precise`. Some compilers mark none.
    marks_comparisons: bool,
}

pub fn function<'a>(
    unit: &mut Unit<'a>,
    header: &mut Header,
    id: GlobalId,
    structure: &Structure,
) -> Result<Function> {
    let module = unit.module;
    let Some(body) = module[id].body() else {
        bail!("it has no body");
    };
    HLSL_LANES.check(long_vector_lanes(module, body))?;
    let names = debug_names::of(unit, id, body);
    let mut lifter = Lifter {
        unit,
        header,
        module,
        function: id,
        body,
        graph: Graph::with_capacity(body.instructions.len() * 3),
        values: vec![Lifted::Nothing; body.instructions.len()],
        used: used_parts(module, body),
        current: InstructionId::new(0),
        locals: FxHashMap::default(),
        outputs: Default::default(),
        last_stores: None,
        descriptors: FxHashMap::default(),
        phis: FxHashMap::default(),
        bitfields: FxHashMap::default(),
        marks_comparisons: body.instructions.iter().any(arithmetic::is_fast_comparison),
    };
    lifter.declare_locals();
    lifter.find_node_records()?;
    let (mut exits, mut case_values) = (
        vec![Exit::default(); body.blocks.len()],
        FxHashMap::default(),
    );
    for &block in structure.order() {
        exits[block.index()] = lifter.block(block, &names, &mut case_values)?;
    }
    lifter.connect_phis(structure)?;
    lifter.header.declare_node_ports(lifter.unit)?;
    lifter.header.declare_unread_payload(lifter.unit);
    Ok(Function {
        graph: lifter.graph,
        exits,
        case_values,
    })
}

impl<'a> Lifter<'_, 'a> {
    fn declare_locals(&mut self) {
        for &(name, ty) in &self.header.locals {
            let variable = self.graph.variable(ty, name);
            self.graph[variable].is_named_for_good = true;
            self.locals.insert(name, variable);
        }
    }

    fn block(
        &mut self,
        block: BlockId,
        names: &[Option<Symbol>],
        case_values: &mut FxHashMap<Value, NodeId>,
    ) -> Result<Exit> {
        self.graph.cursor.block = block.index() as u32;
        let mut exit = Exit::default();
        for (at, id) in self.body[block].instructions.into_iter().enumerate() {
            let instruction = &self.body[id];
            let place = || format!("block {}, instruction {at}", block.index());
            self.graph.cursor.position = at as u32 + 1;
            (self.current, self.graph.is_precise) = (id, false);
            if instruction.op.is_terminator() {
                exit = self.terminator(instruction, case_values).within(place)?;
                continue;
            }
            self.values[id.index()] = self.instruction(instruction).within(place)?;
            if let Some(&Some(name)) = names.get(id.index()) {
                self.suggest_name(id, name);
            }
        }
        Ok(exit)
    }

    fn suggest_name(&mut self, id: InstructionId, name: Symbol) {
        let node = match &self.values[id.index()] {
            Lifted::Node(node) => self
                .graph
                .as_lane(*node)
                .map_or(*node, |(vector, _)| vector),
            Lifted::Pointer(pointer)
                if let (ir::Op::Alloca { .. }, Some(local)) =
                    (self.body[id].op, pointer.root.place) =>
            {
                return self.graph[local].name = Some(name);
            }
            _ => return,
        };
        if self.graph[node].site.is_some() {
            self.graph[node].name.get_or_insert(name);
        }
    }

    fn instruction(&mut self, instruction: &'a Instruction) -> Result<Lifted> {
        use ir::Op::*;
        Ok(match (instruction.op, &self.module[instruction.operands]) {
            (Phi, operands) => self.phi(instruction.ty, operands)?,
            (Call { .. }, _) => self.call(instruction)?,
            (Alloca { .. } | GetElementPtr { .. } | Load { .. } | Store { .. }, _) => {
                self.memory(instruction)?
            }
            (Cast(_) | Select, _) if self.is_handle(Value::Instruction(self.current)) => {
                Lifted::Nothing
            }
            (Cast(_), &[pointer]) if self.module[instruction.ty].pointee().is_some() => {
                self.lifted(pointer)?
            }
            (AtomicRmw { .. } | CmpXchg { .. }, _) => self.atomic_in_memory(instruction)?,
            (ExtractValue, &[aggregate, Value::Index(at)]) => {
                self.part(aggregate, at as usize)?.into()
            }
            _ => self.arithmetic(instruction)?.into(),
        })
    }

    fn terminator(
        &mut self,
        instruction: &Instruction,
        case_values: &mut FxHashMap<Value, NodeId>,
    ) -> Result<Exit> {
        self.flush_outputs();
        let returned = self.header.returned.map(|name| self.locals[&name]);
        let value = match (instruction.op, &self.module[instruction.operands]) {
            (ir::Op::Branch, &[condition, _, _]) => Some(self.value(condition)?),
            (ir::Op::Branch, _) => None,
            (ir::Op::Switch, [value, _, cases @ ..]) => {
                for &case in cases.iter().step_by(2) {
                    case_values.insert(case, self.value(case)?);
                }
                Some(self.value(*value)?)
            }
            (ir::Op::Return, &[value]) if let Some(ty) = self.header.result => {
                let value = self.value(value)?;
                Some(self.fit(value, ty.scalar())?)
            }
            (ir::Op::Return | ir::Op::Unreachable, _) => {
                returned.or(self.header.result.map(|ty| self.graph.filled(ty, 0)))
            }
            (op, _) => refuse!("the instruction {op:?}"),
        };
        self.graph.cursor = Site {
            position: u32::MAX,
            ..self.graph.cursor
        };
        let node = self
            .graph
            .effect(Effect::Output, Op::Exit, Ty::Void, value.as_slice());
        Ok(Exit {
            node: Some(node),
            hint: self.flow_hint(instruction),
            forbids_unrolling: self.forbids_unrolling(instruction),
        })
    }

    fn flow_hint(&self, branch: &Instruction) -> Option<&'static str> {
        let hints = self.module.node(
            self.module
                .attached(branch.attachments, "dx.controlflow.hints")?,
        )?;
        match self.module.metadata_integer((*hints.get(2)?)?)? {
            1 => Some("branch"),
            2 => Some("flatten"),
            _ => None,
        }
    }

    fn forbids_unrolling(&self, branch: &Instruction) -> bool {
        let module = self.module;
        let properties = module
            .attached(branch.attachments, "llvm.loop")
            .and_then(|id| module.node(id))
            .unwrap_or_default();
        let mut names = properties
            .iter()
            .take(8)
            .filter_map(|&property| module.metadata_string((*module.node(property?)?.first()?)?));
        names.any(|name| name == b"llvm.loop.unroll.disable")
    }

    fn lifted(&mut self, value: Value) -> Result<Lifted> {
        Ok(match value {
            Value::Instruction(id) => self.values[id.index()].clone(),
            _ if self.module[self.module.type_of(value, self.body)]
                .pointee()
                .is_some() =>
            {
                self.fixed_pointer(value)?
            }
            _ => self.value(value)?.into(),
        })
    }

    /// The node for a number or an object. `undef` is zero.
    fn value(&mut self, value: Value) -> Result<NodeId> {
        match value {
            Value::Instruction(id) if let Lifted::Node(node) = self.values[id.index()] => Ok(node),
            Value::Constant(id) => self.constant(value, self.module[id].ty),
            Value::Argument(at)
                if let Some(parameter) = self
                    .header
                    .parameters
                    .get(at as usize)
                    .filter(|parameter| !parameter.is_pointer) =>
            {
                Ok(self
                    .graph
                    .name(parameter.name, parameter.data.ty(&self.unit.records)))
            }
            _ => refuse!(
                "this use of {}",
                describe(self.module, self.module.type_of(value, self.body))
            ),
        }
    }

    fn constant(&mut self, value: Value, ty: TypeId) -> Result<NodeId> {
        let (module, ty) = (self.module, self.ty(ty)?);
        if let Some(bits) = module.integer(value).or_else(|| module.float_bits(value)) {
            return Ok(self.graph.constant(ty.scalar(), bits));
        }
        let lanes: Nodes = match module.constant(value).map(|constant| constant.kind) {
            _ if !matches!(ty, Ty::Vector { .. }) => {
                refuse!("a constant of the type {}", ty.text(&self.unit.names))
            }
            Some(ConstantKind::Null | ConstantKind::Undef) => return Ok(self.graph.filled(ty, 0)),
            Some(ConstantKind::Data(lanes)) => module[lanes]
                .iter()
                .map(|&bits| self.graph.constant(ty.scalar(), bits))
                .collect(),
            Some(ConstantKind::Aggregate(lanes)) => module[lanes]
                .iter()
                .map(|&lane| self.value(lane))
                .collect::<Result<_>>()?,
            _ => refuse!("a constant expression"),
        };
        Ok(self.graph.pack(&lanes))
    }

    fn part(&mut self, aggregate: Value, at: usize) -> Result<NodeId> {
        let ty = self.module.type_of(aggregate, self.body);
        match aggregate {
            Value::Instruction(id)
                if let Lifted::Parts(parts) = &self.values[id.index()]
                    && let Some(&Some(part)) = parts.get(at) =>
            {
                Ok(part)
            }
            Value::Constant(_)
                if self.module.is_undef(aggregate)
                    && let Some(member) = self.module[ty].element(at as u64) =>
            {
                let ty = self.ty(member)?;
                Ok(self.graph.filled(ty, 0))
            }
            _ => refuse!("member {at} of {}", describe(self.module, ty)),
        }
    }

    fn ty(&mut self, ty: TypeId) -> Result<Ty> {
        match self.unit.value_type(ty) {
            Some(ty) => Ok(ty),
            None if self.module.struct_name(ty) == b"dx.types.HitObject" => {
                Ok(self.object_type("dx::HitObject"))
            }
            None => refuse!("a value that is {}", describe(self.module, ty)),
        }
    }

    fn object_type(&mut self, name: impl AsRef<str>) -> Ty {
        Ty::Named(self.unit.names.add(name))
    }

    /// The type of what the current instruction gives, or of the first member of that.
    fn result_type(&mut self) -> Result<Ty> {
        let ty = self.body[self.current].ty;
        let is_parts = self.module.struct_name(ty) != b"dx.types.HitObject";
        self.ty(self.module[ty]
            .members()
            .first()
            .copied()
            .filter(|_| is_parts)
            .unwrap_or(ty))
    }

    /// Whether anything uses a member of what the current instruction gives.
    fn uses_part(&self, at: usize) -> bool {
        self.used[self.current.index()].unbounded_shr(at as u32) & 1 != 0
    }

    fn operand(&mut self, operand: Operand) -> Result<NodeId> {
        self.value(operand.value())
    }

    /// An operand that HLSL takes as an `int`.
    fn signed_operand(&mut self, operand: Operand) -> Result<NodeId> {
        match operand.signed_integer() {
            Some(number) => Ok(self.graph.constant(Scalar::INT, number as u64)),
            None => self.operand(operand),
        }
    }

    /// An operand that selects something, and may be of a type that HLSL lacks.
    fn selector(&mut self, operand: Operand) -> Result<NodeId> {
        match operand.as_u32() {
            Some(number) => Ok(self.graph.uint(number)),
            None => self.operand(operand),
        }
    }

    fn required_constant(&self, operand: Operand) -> Result<u32> {
        match operand.as_u32() {
            Some(number) => Ok(number),
            None => refuse!(
                "an operand {} that is not constant",
                operand.parameter().name
            ),
        }
    }

    fn each<'o>(&mut self, operands: impl IntoIterator<Item = Operand<'o>>) -> Result<Nodes> {
        operands
            .into_iter()
            .map(|operand| self.operand(operand))
            .collect()
    }

    /// The first `width` of some operands, as a vector.
    fn vector(&mut self, operands: Operands, width: usize) -> Result<NodeId> {
        let lanes = self.each(operands.take(width))?;
        Ok(self.graph.pack(&lanes))
    }

    /// A constant that HLSL predefines, or several.
    fn word(&mut self, text: impl AsRef<str>) -> NodeId {
        self.graph.name(self.unit.names.add(text), Ty::UINT)
    }

    /// A variable for a call to write.
    fn variable(&mut self, ty: impl Into<Ty>, name: impl AsRef<str>) -> NodeId {
        self.graph.variable(ty, self.unit.names.add(name))
    }

    /// A call that gives nothing.
    fn statement(&mut self, op: Op, args: &[NodeId]) -> Lifted {
        self.flush_outputs();
        self.graph.effect(Effect::Write, op, Ty::Void, args);
        Lifted::Nothing
    }

    fn parts_of(&mut self, vector: NodeId) -> Lifted {
        Lifted::Parts(self.graph.lanes(vector).into_iter().map(Some).collect())
    }
}
