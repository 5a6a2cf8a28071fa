//! In a library, the globals that stand for resources and the values that derive from them.

use dxil_bitcode::ir::{Body, CastOp, ConstantKind, InstructionId, Module, Op, TypeId, Value};
use dxil_shader::metadata::{Resource, ResourceType};
use rustc_hash::FxHashMap;

use super::call::Function;
use crate::validate::{Context, Place, Rule};

/// What a value has to do with the resources.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Unrelated,
    /// It is the resource at this index: its global, an element of that, or a load of either.
    Resource(u32),
    /// It is a bitcast of that resource, which is allowed as long as nothing uses it.
    Cast(u32),
}

/// LLVM has one `undef` of each type, however often the file spells it.
#[derive(PartialEq, Eq, Hash)]
enum Symbol {
    Value(Value),
    Undef(TypeId),
}

pub(super) struct ResourceGlobals<'a> {
    cx: &'a Context<'a>,
    resources: Vec<&'a Resource>,
    symbols: FxHashMap<Symbol, u32>,
    /// By instruction of the current function; `None` until it is asked for.
    origins: Vec<Option<Origin>>,
    path: Vec<InstructionId>,
}

impl<'a> ResourceGlobals<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let module = cx.module;
        let resources: Vec<_> = cx.resources.iter().collect();
        let mut symbols = FxHashMap::default();
        for (index, declared) in resources.iter().enumerate() {
            let symbol = declared
                .global(module)
                .map_or(declared.symbol, Value::Global);
            let first =
                resources[*symbols.entry(key(module, symbol)).or_insert(index as u32) as usize];
            if first.ty.to_words() != declared.ty.to_words() {
                report!(
                    cx,
                    Rule::INSTR_RESOURCE_MAP_TO_SINGLE_ENTRY,
                    Place::Module,
                    "{} and {} have the same global, and differ in type",
                    cx.resource_name(first),
                    cx.resource_name(declared)
                );
            }
        }
        let globals = Self {
            cx,
            resources,
            symbols,
            origins: Vec::new(),
            path: Vec::new(),
        };

        for constant in &module.constants {
            let op = match constant.kind {
                ConstantKind::Expression { op, .. } => Some(op),
                _ => None,
            };
            for &operand in &module[constant.kind.operands()] {
                globals.check_use(globals.of_constant(operand), op, Place::Module);
            }
        }
        for (id, _, variable) in module.variables() {
            if let Some(initializer) = variable.initializer {
                globals.check_use(globals.of_constant(initializer), None, id.into());
            }
        }
        globals
    }

    /// Traces the values of a function, and checks how each resource is used in it.
    pub fn enter(&mut self, function: &Function) {
        let (cx, body) = (self.cx, function.body);
        self.origins.clear();
        self.origins.resize(body.instructions.len(), None);
        for (id, instruction) in body.iter() {
            for &operand in &cx.module[instruction.operands] {
                let origin = self.trace(operand, body);
                self.check_use(origin, Some(instruction.op), (function.id, id).into());
            }
        }
    }

    /// The type of the resource that an operand in the current function is.
    pub fn resource(&self, value: Value) -> Option<&ResourceType> {
        let origin = match value {
            Value::Instruction(id) => self.origins[id.index()]?,
            _ => self.of_constant(value),
        };
        match origin {
            Origin::Resource(index) => Some(&self.resources[index as usize].ty),
            _ => None,
        }
    }

    #[inline]
    fn check_use(&self, origin: Origin, user: Option<Op>, place: Place) {
        let index = match (origin, user) {
            (Origin::Unrelated, _) => return,
            (Origin::Resource(_), Some(op)) if passes_on(op) || matches!(op, Op::Call { .. }) => {
                return;
            }
            (Origin::Resource(index) | Origin::Cast(index), _) => index,
        };
        report!(
            self.cx,
            Rule::INSTR_RESOURCE_USER,
            place,
            "the resource {} may only be indexed, loaded and passed to a call",
            self.cx.resource_name(self.resources[index as usize])
        );
    }

    fn trace(&mut self, mut value: Value, body: &Body) -> Origin {
        let mut origin = loop {
            let Value::Instruction(id) = value else {
                break self.of_constant(value);
            };
            if let Some(known) = self.origins[id.index()] {
                break known;
            }
            // Set first, since unreachable code can make an instruction its own operand.
            self.origins[id.index()] = Some(Origin::Unrelated);
            match self.cx.module[body[id].operands].first() {
                Some(&operand) if passes_on(body[id].op) => value = operand,
                _ => break Origin::Unrelated,
            }
            self.path.push(id);
        };
        while let Some(id) = self.path.pop() {
            origin = origin.through(body[id].op);
            self.origins[id.index()] = Some(origin);
        }
        origin
    }

    fn of_constant(&self, value: Value) -> Origin {
        let module = self.cx.module;
        let kind = module.constant(value).map(|constant| constant.kind);
        match (value, kind) {
            (Value::Global(_), _) | (_, Some(ConstantKind::Undef)) => self
                .symbols
                .get(&key(module, value))
                .map_or(Origin::Unrelated, |&index| Origin::Resource(index)),
            (_, Some(ConstantKind::Expression { op, operands })) if passes_on(op) => module
                [operands]
                .first()
                .map_or(Origin::Unrelated, |&operand| {
                    self.of_constant(operand).through(op)
                }),
            _ => Origin::Unrelated,
        }
    }
}

impl Origin {
    fn through(self, op: Op) -> Self {
        match (self, op) {
            (Self::Resource(index), Op::Cast(_)) => Self::Cast(index),
            (Self::Resource(_), _) => self,
            _ => Self::Unrelated,
        }
    }
}

fn key(module: &Module, symbol: Value) -> Symbol {
    match module.constant(symbol) {
        Some(constant) if constant.kind == ConstantKind::Undef => Symbol::Undef(constant.ty),
        _ => Symbol::Value(symbol),
    }
}

fn passes_on(op: Op) -> bool {
    matches!(
        op,
        Op::GetElementPtr { .. } | Op::Load { .. } | Op::Cast(CastOp::BITCAST)
    )
}
