//! From a module to [`Code`], with a register of its own for each scalar.

mod control;
mod emit;
mod handles;
mod instruction;
mod math;
mod operation;
mod resource;
mod signature;
mod values;
mod variables;
mod wave;

use std::rc::Rc;

use dxil_base::{Result, bail};
use dxil_bitcode::analysis::Structure;
use dxil_bitcode::ir::{BlockId, Body, DataLayout, GlobalId, InstructionId, Module, TypeId, Value};
use dxil_container::ShaderKind;
use dxil_shader::Program;
use dxil_shader::metadata::{EntryPoint, ShaderFlags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Options;
use crate::arithmetic::Denormals;
use crate::code::{Action, Address, Code, Component, DescriptorRange, Origin, Register};

/// The scalars of one value, in order.
type Components = SmallVec<[Component; 4]>;

struct Lowering<'a> {
    program: &'a Program,
    module: &'a Module,
    layout: DataLayout<'a>,
    stage: ShaderKind,
    entry: &'a EntryPoint,
    options: &'a Options,
    /// Whether 16-bit types take 16 bits in a buffer, and are not minimum precision.
    has_native_halves: bool,

    code: Code,
    /// What has been made so far, against the limit `LOWERED_SIZE`.
    size: usize,
    /// Where each label is. Until the end, a jump's target is a label.
    labels: Vec<Address>,
    origin: Origin,
    frame: Frame<'a>,
    call_depth: usize,
    loop_depth: usize,

    constant_registers: FxHashMap<u32, Register>,
    constant_values: FxHashMap<Register, u32>,
    leaves: FxHashMap<TypeId, Rc<[values::Leaf]>>,
    structures: FxHashMap<GlobalId, Rc<Structure>>,
    /// The number of each global's variable; 0 for one that stands for a resource.
    globals: FxHashMap<GlobalId, u32>,
    temporary_registers: FxHashMap<u32, Component>,
    ranges: FxHashMap<DescriptorRange, u32>,
    first_rows: FxHashMap<signature::Rows, u32>,
    block_numbers: FxHashMap<(GlobalId, BlockId), u32>,
}

/// One inlined call.
struct Frame<'a> {
    function: GlobalId,
    body: &'a Body,
    arguments: Vec<Components>,
    /// By instruction.
    values: Vec<Option<Components>>,
}

pub(crate) fn lower(
    program: &Program,
    stage: ShaderKind,
    entry: &EntryPoint,
    options: &Options,
) -> Result<Code> {
    let module = program.module();
    let Some((function, body)) = entry.function.and_then(|id| Some((id, module[id].body()?)))
    else {
        bail!("the entry point has no code");
    };
    let attributes = module[function].function().and_then(|main| main.attributes);
    let attribute = |key| module.string_attribute(attributes, key);
    let code = Code {
        register_count: Register::RESERVED as usize,
        variables: vec![variables::NOTHING],
        denormals: match attribute("fp32-denorm-mode") {
            Some(b"preserve") => Denormals::Preserve,
            _ => Denormals::Flush,
        },
        waves_include_helpers: attribute("waveops-include-helper-lanes").is_some(),
        ..Code::default()
    };
    let resources = program.resources()?.iter();
    let mut lowering = Lowering {
        program,
        module,
        layout: DataLayout::new(module),
        stage,
        entry,
        options,
        has_native_halves: program.flags()?.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        code,
        size: 0,
        labels: Vec::new(),
        origin: Origin {
            function,
            instruction: InstructionId::new(0),
        },
        frame: Frame {
            function,
            body,
            arguments: Vec::new(),
            values: Vec::new(),
        },
        call_depth: 0,
        loop_depth: 0,
        constant_registers: [(0, Register::ZERO)].into_iter().collect(),
        constant_values: [(Register::ZERO, 0)].into_iter().collect(),
        leaves: FxHashMap::default(),
        structures: FxHashMap::default(),
        globals: (resources.filter_map(|resource| Some((resource.global(module)?, 0)))).collect(),
        temporary_registers: FxHashMap::default(),
        ranges: FxHashMap::default(),
        first_rows: FxHashMap::default(),
        block_numbers: FxHashMap::default(),
    };
    for function in constructors(module).chain([function]) {
        if let Err(error) = lowering.inline(function, Vec::new()) {
            return Err(error.within(lowering.place()));
        }
    }
    lowering.emit(Action::End, &[], &[]);

    let (mut code, labels) = (lowering.code, lowering.labels);
    code.threads_communicate |= code.groups_communicate;
    for instruction in &mut code.instructions {
        if let Some(target) = instruction.action.target_mut() {
            *target = labels[*target as usize];
        }
    }
    Ok(code)
}

/// The functions that give a library's static variables their first values.
fn constructors(module: &Module) -> impl Iterator<Item = GlobalId> {
    let members = |value| {
        let constant = module.constant(value);
        constant.map_or(&[][..], |constant| &module[constant.kind.operands()])
    };
    module
        .variables()
        .filter(|(_, global, _)| module[global.name] == *b"llvm.global_ctors")
        .filter_map(|(_, _, list)| list.initializer)
        .flat_map(members)
        .filter_map(move |&entry| match members(entry) {
            [_priority, Value::Global(function), ..] => Some(*function),
            _ => None,
        })
}

impl Lowering<'_> {
    /// The instruction that is being lowered, for a message.
    fn place(&self) -> String {
        let name = dxil_shader::unmangled(self.module.name(self.origin.function));
        let (name, position) = (dxil_base::text::printable(name), self.origin.instruction);
        format!("function {name}, instruction {}", position.index())
    }
}
