//! Builds the flow graph from a module's instructions.

use super::declared::{Declared, base_of};
use super::flow::{Edge, Flow, Node};
use super::{Access, Function, Handles, Origin, Place, Usage, access};
use crate::hl::{Group, HlCall, HlFunctions};
use crate::metadata::{ResourceType, Resources};
use crate::ops::{OpCall, OpFunctions, Opcode};
use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module, Op, Value};
use rustc_hash::FxHashMap;

pub(super) fn trace(module: &Module, resources: &Resources, ops: &OpFunctions<'_>) -> Handles {
    let high_level = HlFunctions::new(module);
    let mut tracer = Tracer {
        module,
        declared: Declared::new(module, resources, !high_level.is_empty()),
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
    declared: Declared<'a>,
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
        let mut node = |ty| self.declared.can_hold(ty).then(|| self.flow.add_node());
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
        let (global, step) = base_of(self.module, value).filter(|_| self.declared.can_hold(ty))?;
        let Some(resource) = self.declared.of_symbol(global) else {
            return Some(
                *self
                    .variables
                    .entry(global)
                    .or_insert_with(|| self.flow.add_node()),
            );
        };
        let node = self.flow.add_node();
        self.name(node, Some(resource));
        self.select_element(node, step);
        Some(node)
    }

    fn name(&mut self, node: Node, resource: Option<usize>) {
        self.flow
            .add_origin(node, resource.map_or(Origin::Unknown, Origin::Resource));
        if let Some(resource) = resource {
            self.flow.handles[node.index()].ty = Some(self.declared.resources[resource].ty);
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
                        let marked = self
                            .module
                            .attached(instruction.attachments, "dx.nonuniform");
                        self.flow.handles[result.index()].is_non_uniform = marked.is_some();
                    }
                }
                Some(_) => {}
            },
        }
    }

    fn annotate(&mut self, result: Node, arguments: &[Value]) {
        self.connect(arguments.get(1).copied(), Some(result), Edge::Copy);
        if let Some(ty) = arguments
            .get(2)
            .and_then(|words| ResourceType::from_constant(self.module, *words))
        {
            self.flow.handles[result.index()].ty = Some(ty);
            self.flow.states[result.index()].has_final_type = true;
        }
    }

    fn take_from_heap(&mut self, result: Node, arguments: &[Value]) {
        let is_sampler = arguments.get(2).and_then(|flag| self.module.integer(*flag)) == Some(1);
        self.flow.add_origin(
            result,
            if is_sampler {
                Origin::SamplerHeap
            } else {
                Origin::ResourceHeap
            },
        );
        self.set_index(result, arguments.get(1).copied(), Some(0));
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
        let (resource, index) = match call.opcode {
            Opcode::CREATE_HANDLE => {
                let range = call.integer(1).zip(call.integer(2));
                (
                    range.and_then(|(class, id)| self.declared.of_range(class, id)),
                    3,
                )
            }
            Opcode::CREATE_HANDLE_FROM_BINDING => (
                call.arg(1)
                    .and_then(|binding| self.declared.of_binding(self.module, binding)),
                2,
            ),
            Opcode::CREATE_HANDLE_FROM_HEAP => {
                self.flow.handles[result.index()].is_non_uniform = call.integer(3) == Some(1);
                return self.take_from_heap(result, call.arguments);
            }
            Opcode::ANNOTATE_HANDLE => return self.annotate(result, call.arguments),
            Opcode::CREATE_HANDLE_FOR_LIB => {
                self.connect(call.arg(1), Some(result), Edge::Copy);
                return;
            }
            _ => return self.flow.add_origin(result, Origin::Unknown),
        };
        self.name(result, resource);
        let first = resource.map(|resource| self.declared.resources[resource].binding.lower_bound);
        self.set_index(result, call.arg(index), first);
        self.flow.handles[result.index()].is_non_uniform = call.integer(index + 1) == Some(1);
    }

    fn high_level_call(&mut self, id: InstructionId, call: &HlCall<'_>, result: Option<Node>) {
        let first = call.arguments.get(1).copied();
        match (call.name.group, result) {
            (Group::AnnotateHandle, Some(result)) => self.annotate(result, call.arguments),
            (Group::CreateHandle | Group::Cast, Some(_)) => {
                _ = self.connect(first, result, Edge::Copy)
            }
            (_, Some(result)) if call.opcode_name() == Some("CreateResourceFromHeap") => {
                self.take_from_heap(result, call.arguments);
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
        let mut usage = vec![Usage::EMPTY; self.declared.resources.len()];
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
