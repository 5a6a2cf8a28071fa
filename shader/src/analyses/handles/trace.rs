//! Builds the flow graph from a module's instructions.

use super::flow::{Edge, Flow, Node};
use super::objects::{self, base_of};
use super::{
    Access, Creation, Function, Handles, NON_UNIFORM, Origin, Place, Ranges, Usage, access,
};
use crate::hl::{Group, HlCall, HlFunctions};
use crate::metadata::{ResourceType, Resources};
use crate::ops::{Call, OpCall, OpFunctions};
use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module, Op, TypeId, Value};
use rustc_hash::FxHashMap;

pub(super) fn trace(
    module: &Module,
    resources: &Resources,
    ranges: &Ranges,
    ops: &OpFunctions<'_>,
) -> Handles {
    let high_level = HlFunctions::new(module);
    let mut tracer = Tracer {
        module,
        resources,
        ranges,
        can_hold: objects::holders(module, resources, !high_level.is_empty()),
        ops,
        high_level,
        flow: Flow::default(),
        functions: Vec::new(),
        variables: FxHashMap::default(),
        mentions: Vec::new(),
        contents: FxHashMap::default(),
        current: GlobalId::new(0),
    };
    tracer
        .functions
        .resize_with(module.globals.len(), Function::default);
    module
        .bodies()
        .for_each(|(id, body)| tracer.add_nodes(id, body));
    for (id, body) in module.bodies() {
        tracer.current = id;
        tracer.contents = FxHashMap::default();
        body.iter()
            .for_each(|(id, instruction)| tracer.instruction(id, instruction));
    }
    tracer.flow.solve();
    tracer.finish()
}

struct Tracer<'a> {
    module: &'a Module,
    resources: &'a Resources,
    ranges: &'a Ranges,
    /// By type.
    can_hold: Vec<bool>,
    ops: &'a OpFunctions<'a>,
    high_level: HlFunctions<'a>,
    flow: Flow,
    functions: Vec<Function>,
    /// The static variables that hold handles.
    variables: FxHashMap<GlobalId, Node>,
    /// Each place that names a resource: the function, the resource, and the node that it makes.
    mentions: Vec<(GlobalId, usize, Node)>,
    /// In a high-level function, the pointers into resources, each with its handle.
    contents: FxHashMap<Value, Value>,
    current: GlobalId,
}

impl Tracer<'_> {
    fn add_nodes(&mut self, id: GlobalId, body: &Body) {
        let mut node = |ty: TypeId| self.can_hold[ty.index()].then(|| self.flow.add_node());
        let function = Function {
            arguments: body
                .arguments
                .iter()
                .map(|argument| node(argument.ty))
                .collect(),
            instructions: body
                .instructions
                .iter()
                .map(|instruction| node(instruction.ty))
                .collect(),
            result: self.module[self.module[id].value_type]
                .result()
                .and_then(node),
            ..Function::default()
        };
        if !self.module[id].linkage.is_local() {
            for &argument in function.arguments.iter().flatten() {
                self.flow.add_origin(argument, Origin::Unknown);
            }
            if let Some(result) = function.result {
                self.flow.add_usage(result, Usage::ESCAPES);
            }
        }
        self.functions[id.index()] = function;
    }

    /// The node of an operand. Each mention of a resource's symbol is a new one.
    #[inline]
    fn node(&mut self, value: Value) -> Option<Node> {
        let Some(ty) = self.module.constant_type(value) else {
            return self.functions[self.current.index()].node(value);
        };
        let (global, step) = base_of(self.module, value).filter(|_| self.can_hold[ty.index()])?;
        let Some(resource) = self.ranges.of_symbol(global) else {
            return Some(
                *self
                    .variables
                    .entry(global)
                    .or_insert_with(|| self.flow.add_node()),
            );
        };
        let node = self.flow.add_node();
        self.name(node, Origin::Resource(resource));
        self.select_element(node, step);
        Some(node)
    }

    fn name(&mut self, node: Node, origin: Origin) {
        self.flow.add_origin(node, origin);
        if let Origin::Resource(resource) = origin {
            self.flow.handles[node.index()].ty = self.resources.get(resource).map(|it| it.ty);
            self.flow.add_usage(node, Usage::REFERENCED);
            self.mentions.push((self.current, resource, node));
        }
    }

    /// Gives a node the index in the operands of a `getelementptr`.
    fn select_element(&mut self, node: Node, operands: &[Value]) {
        if let [base, _, .., index] = *operands {
            let is_only_step = operands.len() == 3
                && base_of(self.module, base).is_some_and(|(_, step)| step.is_empty());
            self.set_index(node, Some(index), is_only_step.then_some(0));
        }
    }

    /// `first` is the index of element 0, if the index gives the element.
    fn set_index(&mut self, node: Node, index: Option<Value>, first: Option<u32>) {
        let element = || self.module.integer(index?)?.checked_sub(first?.into());
        let handle = &mut self.flow.handles[node.index()];
        (handle.index, handle.element) = (index, element());
        self.flow.states[node.index()].has_own_index = true;
    }

    fn connect(&mut self, from: Option<Value>, to: Option<Node>, edge: Edge) -> Option<Node> {
        let to = to?;
        let from = self.node(from?)?;
        self.flow.add_edge(from, to, edge);
        Some(from)
    }

    fn access(&mut self, instruction: InstructionId, handle: Value, usage: Usage) {
        if let Some(node) = self.node(handle) {
            self.flow.add_usage(node, usage);
            let access = Access {
                instruction,
                handle,
                usage,
                place: Place::None,
            };
            self.functions[self.current.index()].accesses.push(access);
        }
    }

    fn instruction(&mut self, id: InstructionId, instruction: &Instruction) {
        let module = self.module;
        let operands = &module[instruction.operands];
        let result = self.functions[self.current.index()].instructions[id.index()];
        if !self.contents.is_empty() {
            self.follow_contents(id, instruction);
        }
        match (instruction.op, operands) {
            (Op::Call { .. }, [arguments @ .., callee]) => {
                if let Some(call) = self.ops.call(instruction) {
                    self.operation(id, &call, result);
                } else if let Some(call) = self.high_level.call(instruction) {
                    self.high_level_call(id, &call, result);
                } else {
                    self.call(id, *callee, arguments, result);
                }
            }
            (Op::Store { .. }, &[value, pointer]) => {
                let variable = self.node(pointer);
                if self
                    .connect(Some(value), variable, Edge::Indirect)
                    .is_none()
                {
                    self.access(id, value, Usage::ESCAPES);
                }
            }
            (Op::Return, &[value]) => {
                self.connect(
                    Some(value),
                    self.functions[self.current.index()].result,
                    Edge::Indirect,
                );
            }
            _ => {
                if let Some(result) = result {
                    self.derive(result, instruction);
                }
            }
        }
    }

    /// Connects a handle or pointer to the operands that it is made from.
    fn derive(&mut self, result: Node, instruction: &Instruction) {
        let operands = &self.module[instruction.operands];
        match instruction.op {
            Op::Alloca { .. } => {}
            Op::Phi | Op::Select => {
                for operand in operands {
                    self.connect(Some(*operand), Some(result), Edge::Merge);
                }
            }
            op => match self.connect(operands.first().copied(), Some(result), Edge::Copy) {
                None => self.flow.add_origin(result, Origin::Unknown),
                // What is stored through the new pointer can be loaded through the old one.
                Some(base) if self.module[instruction.ty].pointee().is_some() => {
                    self.flow.add_edge(result, base, Edge::Indirect);
                    if let Op::GetElementPtr { .. } = op {
                        self.select_element(result, operands);
                        let marked = self.module.attached(instruction.attachments, NON_UNIFORM);
                        self.flow.handles[result.index()].is_non_uniform = marked.is_some();
                    }
                }
                Some(_) => {}
            },
        }
    }

    fn annotate(&mut self, result: Node, handle: Value, properties: Value) {
        self.connect(Some(handle), Some(result), Edge::Copy);
        if let Some(ty) = ResourceType::from_constant(self.module, properties) {
            self.flow.handles[result.index()].ty = Some(ty);
            self.flow.states[result.index()].has_final_type = true;
        }
    }

    fn operation(&mut self, id: InstructionId, call: &OpCall<'_>, result: Option<Node>) {
        let Some(result) = result else {
            for (position, &argument) in call.arguments.iter().enumerate() {
                if self.functions[self.current.index()]
                    .node(argument)
                    .is_some()
                {
                    self.access(id, argument, access::usage(call, position));
                }
            }
            return;
        };
        let creation = match call.typed() {
            Some(Call::AnnotateHandle(annotation)) => {
                let (handle, properties) = (annotation.handle(), annotation.properties());
                return self.annotate(result, handle.value(), properties.value());
            }
            Some(Call::CreateHandleForLib(create)) => {
                self.connect(Some(create.resource().value()), Some(result), Edge::Copy);
                return;
            }
            Some(call) => Creation::stated_by(call, self.module, self.resources, self.ranges),
            None => None,
        };
        let Some(creation) = creation else {
            return self.flow.add_origin(result, Origin::Unknown);
        };
        self.name(result, creation.origin);
        let first = (creation.origin != Origin::Unknown).then_some(creation.first);
        self.set_index(result, creation.index, first);
        self.flow.handles[result.index()].is_non_uniform = creation.is_non_uniform;
    }

    fn high_level_call(&mut self, id: InstructionId, call: &HlCall<'_>, result: Option<Node>) {
        // No table names a high-level call's arguments. Its object follows the opcode.
        let first = call.arguments.get(1).copied();
        match (call.name.group, result) {
            (Group::AnnotateHandle, Some(result)) => {
                if let [_, handle, properties, ..] = *call.arguments {
                    self.annotate(result, handle, properties);
                }
            }
            (Group::CreateHandle | Group::Cast, Some(_)) => {
                _ = self.connect(first, result, Edge::Copy)
            }
            (_, Some(result)) if call.opcode_name() == Some("CreateResourceFromHeap") => {
                let origin = match *call.arguments {
                    [_, _, is_sampler, ..] if self.module.integer(is_sampler) == Some(1) => {
                        Origin::SamplerHeap
                    }
                    _ => Origin::ResourceHeap,
                };
                self.flow.add_origin(result, origin);
                self.set_index(result, first, Some(0));
            }
            (Group::Subscript, _) => {
                if let Some(base) = first {
                    let handle = self
                        .contents
                        .get(&base)
                        .copied()
                        .or_else(|| self.node(base).map(|_| base));
                    self.contents
                        .extend(handle.map(|handle| (Value::Instruction(id), handle)));
                }
            }
            _ => {
                for (position, argument) in call.arguments.iter().enumerate() {
                    let inside = self.contents.get(argument).copied();
                    let usage = access::high_level_usage(call, position, inside.is_some());
                    self.access(id, inside.unwrap_or(*argument), usage);
                }
            }
        }
    }

    /// Follows the pointers that high-level subscripts give, to their loads and stores.
    fn follow_contents(&mut self, id: InstructionId, instruction: &Instruction) {
        let module = self.module;
        let callee = module
            .direct_call(instruction)
            .map(|(callee, _)| module.name(callee));
        for (position, operand) in module[instruction.operands].iter().enumerate() {
            let Some(&handle) = self.contents.get(operand) else {
                continue;
            };
            let usage = match instruction.op {
                Op::Load { .. } => Usage::READ,
                Op::Store { .. } => Usage::WRITTEN,
                Op::Call { .. } if self.high_level.call(instruction).is_some() => return,
                Op::Call { .. } if callee.is_some_and(|name| name.starts_with(b"llvm.memcpy")) => {
                    if position == 0 {
                        Usage::WRITTEN
                    } else {
                        Usage::READ
                    }
                }
                _ if module[instruction.ty].pointee().is_some() => {
                    self.contents.insert(Value::Instruction(id), handle);
                    continue;
                }
                _ => access::READ_WRITE,
            };
            self.access(id, handle, usage);
        }
    }

    fn call(
        &mut self,
        id: InstructionId,
        callee: Value,
        arguments: &[Value],
        result: Option<Node>,
    ) {
        let defined = match callee {
            Value::Global(callee) if self.module[callee].body().is_some() => Some(callee.index()),
            _ => None,
        };
        for (position, &argument) in arguments.iter().enumerate() {
            let parameter =
                defined.and_then(|callee| *self.functions[callee].arguments.get(position)?);
            let Some(parameter) = parameter else {
                self.access(id, argument, Usage::ESCAPES);
                continue;
            };
            // The callee may store to a local variable that it is given.
            if let Some(passed) = self.connect(Some(argument), Some(parameter), Edge::Indirect)
                && let Some(body) = self.module[self.current].body()
                && let Some(Op::Alloca { .. }) = body.instruction(argument).map(|it| it.op)
                && defined.is_some_and(|callee| self.stores_through(callee, position))
            {
                self.flow.add_edge(parameter, passed, Edge::Indirect);
            }
        }
        match (
            defined.and_then(|callee| self.functions[callee].result),
            result,
        ) {
            (Some(returned), Some(result)) => self.flow.add_edge(returned, result, Edge::Indirect),
            (None, Some(result)) => self.flow.add_origin(result, Origin::Unknown),
            _ => {}
        }
    }

    /// Whether a function may return a handle through a parameter.
    fn stores_through(&self, callee: usize, position: usize) -> bool {
        use dxil_bitcode::ir::{Attribute, AttributeKind, AttributeSlot};
        let attributes = self.module.globals[callee]
            .function()
            .and_then(|function| function.attributes);
        // DXC marks `out` and `inout` parameters `noalias`.
        let mut marks = self
            .module
            .attributes_in(attributes, AttributeSlot::parameter(position));
        marks.any(|it| {
            matches!(
                it,
                Attribute::Flag(AttributeKind::SRET | AttributeKind::NO_ALIAS)
            )
        })
    }

    fn finish(mut self) -> Handles {
        let mut usage = vec![Usage::EMPTY; self.resources.iter().count()];
        self.mentions.sort_unstable();
        for (function, resource, node) in self.mentions {
            let through = self.flow.states[node.index()].usage;
            usage[resource].0 |= through.0;
            let named = &mut self.functions[function.index()].usage;
            match named.last_mut() {
                Some((last, usage)) if *last == resource => usage.0 |= through.0,
                _ => named.push((resource, through)),
            }
        }
        for (id, body) in self.module.bodies() {
            let mut accesses = std::mem::take(&mut self.functions[id.index()].accesses);
            for access in &mut accesses {
                let node = self.functions[id.index()].node(access.handle);
                let ty = node.and_then(|node| self.flow.handles[node.index()].ty);
                let call = self.ops.call(&body[access.instruction]);
                access.place = call
                    .and_then(|call| access::place(self.module, &call, ty))
                    .unwrap_or(Place::None);
            }
            self.functions[id.index()].accesses = accesses;
        }
        Handles {
            handles: self.flow.handles,
            functions: self.functions,
            usage,
        }
    }
}
