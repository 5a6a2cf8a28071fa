//! Copying what a module reaches into new arenas, and so dropping the rest.

use crate::ir::*;
use dxil_base::{Result, bail, text::printable};
use hashbrown::HashTable;

impl Module {
    /// Drops the types, constants, metadata, attributes and locations that no global and no named
    /// metadata reaches, which would otherwise be written. What stays is put in LLVM's order, each
    /// item after those that it names.
    ///
    /// Only the ids of globals, instructions and blocks keep their meaning, so
    /// [`Module::write`] follows no layout afterwards. It fails, and changes nothing, for a bad id.
    pub fn compact(&mut self) -> Result<()> {
        self.remove_globals(|_, _| false)
    }

    /// Removes the chosen globals, renumbers the others in order, and [compacts](Module::compact).
    ///
    /// It fails if code or an initializer that stays uses one of them. In metadata they become
    /// `undef`.
    pub fn remove_globals(
        &mut self,
        mut is_removed: impl FnMut(GlobalId, &Global) -> bool,
    ) -> Result<()> {
        self.check_invariants()?;
        let choose = |(id, global)| is_removed(id, global);
        let removed: Vec<bool> = self.iter_globals().map(choose).collect();
        self.compact_checked(&removed)
    }

    /// For a module whose invariants hold. `removed` is by global.
    pub(crate) fn compact_checked(&mut self, removed: &[bool]) -> Result<()> {
        let mut kept_ids = (0..).map(|index| Value::Global(GlobalId::new(index)));
        let mut globals = Vec::with_capacity(removed.len());
        for (index, &is_removed) in removed.iter().enumerate() {
            if is_removed {
                globals.push(self.add_constant(self.globals[index].ty, ConstantKind::Undef));
            } else {
                globals.extend(kept_ids.next());
            }
        }
        *self = Copier::new(self, globals).copy()?;
        Ok(())
    }
}

/// New ids for the items of one arena, given out as the items are reached.
struct Renumbering {
    states: Vec<State>,
    /// By new index, the old one.
    order: Vec<usize>,
    pending: Vec<usize>,
}

#[derive(Clone, Copy)]
enum State {
    Unreached,
    /// Its parts are being numbered.
    Open,
    Numbered(u32),
}

impl Renumbering {
    fn new(count: usize) -> Self {
        Self {
            states: vec![State::Unreached; count],
            order: Vec::new(),
            pending: Vec::new(),
        }
    }

    fn append(&mut self, old: usize) -> usize {
        self.states[old] = State::Numbered(self.order.len() as u32);
        self.order.push(old);
        self.order.len() - 1
    }

    /// The new index of an item that has no parts.
    #[inline]
    fn reach_leaf(&mut self, old: usize) -> usize {
        self.reach(old, |_| std::iter::empty())
    }

    /// The new index of an item. Its parts come before it, but for those that lead back to it.
    #[inline]
    fn reach<Parts>(&mut self, root: usize, parts: impl Fn(usize) -> Parts) -> usize
    where
        Parts: Iterator<Item = usize>,
    {
        loop {
            if let State::Numbered(new) = self.states[root] {
                return new as usize;
            }
            let old = self.pending.pop().unwrap_or(root);
            match self.states[old] {
                State::Numbered(_) => {}
                State::Open => _ = self.append(old),
                State::Unreached => {
                    self.states[old] = State::Open;
                    self.pending.push(old);
                    let first = self.pending.len();
                    let is_new = |&part: &usize| matches!(self.states[part], State::Unreached);
                    self.pending.extend(parts(old).filter(is_new));
                    self.pending[first..].reverse();
                }
            }
        }
    }
}

struct Copier<'a> {
    old: &'a Module,
    new: Module,
    /// By old id: the new global, or the old constant that stands in for a removed one.
    globals: Vec<Value>,
    /// A removed global that has been reached.
    missed: Option<GlobalId>,
    types: Renumbering,
    constants: Renumbering,
    metadata: Renumbering,
    locations: Renumbering,
    attribute_lists: Renumbering,
    attribute_groups: Renumbering,
}

impl<'a> Copier<'a> {
    fn new(old: &'a Module, globals: Vec<Value>) -> Self {
        let mut new = Module {
            triple: old.triple,
            data_layout: old.data_layout,
            assembly: old.assembly,
            sections: old.sections.clone(),
            collectors: old.collectors.clone(),
            comdats: old.comdats.clone(),
            metadata_kinds: old.metadata_kinds.clone(),
            is_compacted: true,
            ..Module::without_types()
        };
        // These pools hold no ids, and only what is reached in them is written.
        new.pools.text.clone_from(&old.pools.text);
        new.pools.numbers.clone_from(&old.pools.numbers);
        Self {
            old,
            new,
            globals,
            missed: None,
            types: Renumbering::new(old.types.len()),
            constants: Renumbering::new(old.constants.len()),
            metadata: Renumbering::new(old.metadata.len()),
            locations: Renumbering::new(old.locations.len()),
            attribute_lists: Renumbering::new(old.attribute_lists.len()),
            attribute_groups: Renumbering::new(old.attribute_groups.len()),
        }
    }

    /// Each step can reach what the later ones copy.
    fn copy(mut self) -> Result<Module> {
        let old = self.old;
        for named in &old.named_metadata {
            let operands = self.references(named.operands);
            let copy = NamedMetadata { operands, ..*named };
            self.new.named_metadata.push(copy);
        }
        for (id, global) in old.iter_globals() {
            if let Value::Global(_) = self.globals[id.index()] {
                let copy = self.global(global);
                self.new.globals.push(copy);
            }
        }
        self.copy_constants();
        if let Some(id) = self.missed {
            bail!("@{} is still used", printable(old.name(id)));
        }
        self.copy_attributes();
        self.copy_locations();
        self.copy_metadata();
        self.copy_constants();
        self.copy_types();
        Ok(self.new)
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) -> TypeId {
        let parts = |index: usize| self.old.types[index].subtypes().map(TypeId::index);
        TypeId::new(self.types.reach(ty.index(), parts))
    }

    #[inline]
    fn value(&mut self, value: Value) -> Value {
        let old = self.old;
        match value {
            Value::Global(id) => match self.globals[id.index()] {
                kept @ Value::Global(_) => kept,
                stand_in => {
                    self.missed = Some(id);
                    self.value(stand_in)
                }
            },
            Value::Constant(id) => {
                let parts = |index: usize| {
                    let operands = old[old.constants[index].kind.operands()].iter();
                    operands.filter_map(|operand| match operand {
                        Value::Constant(part) => Some(part.index()),
                        _ => None,
                    })
                };
                Value::Constant(ConstantId::new(self.constants.reach(id.index(), parts)))
            }
            Value::Metadata(id) => Value::Metadata(self.metadata_id(id)),
            local => local,
        }
    }

    fn metadata_id(&mut self, id: MetadataId) -> MetadataId {
        let parts = |index| (self.old.references(MetadataId::new(index))).map(MetadataId::index);
        MetadataId::new(self.metadata.reach(id.index(), parts))
    }

    fn attributes(&mut self, list: Option<AttributesId>) -> Option<AttributesId> {
        list.map(|id| AttributesId::new(self.attribute_lists.reach_leaf(id.index())))
    }

    /// Copies a list into the new pool. Copying an item must add nothing to that pool.
    #[inline]
    fn list<T: Pooled + Copy>(
        &mut self,
        list: List<T>,
        copy: impl Fn(&mut Self, T) -> T,
    ) -> List<T> {
        let (old, start) = (self.old, T::pool(&self.new).len());
        for &item in &old[list] {
            let item = copy(self, item);
            T::pool_mut(&mut self.new).push(item);
        }
        List::new(start, start + list.len())
    }

    fn references(&mut self, list: List<Option<MetadataId>>) -> List<Option<MetadataId>> {
        self.list(list, |copier, id| id.map(|id| copier.metadata_id(id)))
    }

    fn attachments(&mut self, list: List<Attachment>) -> List<Attachment> {
        self.list(list, |copier, Attachment { kind, node }| {
            Attachment::new(kind, copier.metadata_id(node))
        })
    }

    fn global(&mut self, global: &Global) -> Global {
        let mut copy = global.clone();
        (copy.ty, copy.value_type) = (self.ty(global.ty), self.ty(global.value_type));
        match &mut copy.kind {
            GlobalKind::Alias(target) => *target = self.value(*target),
            GlobalKind::Variable(variable) => {
                variable.initializer = variable.initializer.map(|value| self.value(value));
            }
            GlobalKind::Function(function) => {
                function.attributes = self.attributes(function.attributes);
                let constants = [
                    &mut function.prologue,
                    &mut function.prefix,
                    &mut function.personality,
                ];
                for value in constants.into_iter().flatten() {
                    *value = self.value(*value);
                }
                if let Some(body) = &mut function.body {
                    self.renumber_body(body);
                }
            }
        }
        copy
    }

    fn renumber_body(&mut self, body: &mut Body) {
        body.metadata = self.reach_wrapped_values(body);
        body.constants = IdRange::default();
        body.attachments = self.attachments(body.attachments);
        // Of these orders, only a block's shows: in the listing's `preds`.
        (body.use_lists).retain(|order| matches!(order.value, Value::Block(_)));
        for argument in &mut body.arguments {
            argument.ty = self.ty(argument.ty);
        }
        for instruction in &mut body.instructions {
            instruction.ty = self.ty(instruction.ty);
            instruction.operands = self.list(instruction.operands, Self::value);
            instruction.attachments = self.attachments(instruction.attachments);
            if let Some(location) = &mut instruction.location {
                *location = LocationId::new(self.locations.reach_leaf(location.index()));
            }
            if let Op::Call { attributes, .. } | Op::Invoke { attributes, .. } = &mut instruction.op
            {
                *attributes = self.attributes(*attributes);
            }
        }
    }

    /// Gives consecutive ids to the metadata that wraps a body's arguments and instructions.
    fn reach_wrapped_values(&mut self, body: &Body) -> IdRange<MetadataId> {
        let start = self.metadata.order.len();
        for instruction in &body.instructions {
            for &operand in &self.old[instruction.operands] {
                if let Value::Metadata(id) = operand
                    && self.old.is_function_local(id)
                    && self.metadata.reach_leaf(id.index()) < start
                {
                    // An earlier body has it too, and there it means another value.
                    self.metadata.append(id.index());
                }
            }
        }
        IdRange::new(start..self.metadata.order.len())
    }

    fn copy_constants(&mut self) {
        while let Some(&index) = self.constants.order.get(self.new.constants.len()) {
            let mut constant = self.old.constants[index];
            constant.ty = self.ty(constant.ty);
            match &mut constant.kind {
                ConstantKind::Aggregate(operands) | ConstantKind::Expression { operands, .. } => {
                    *operands = self.list(*operands, Self::value);
                }
                ConstantKind::BlockAddress { function, .. } => {
                    match self.value(Value::Global(*function)) {
                        Value::Global(kept) => *function = kept,
                        _ => constant.kind = ConstantKind::Undef,
                    }
                }
                _ => {}
            }
            self.new.constants.push(constant);
        }
    }

    fn copy_attributes(&mut self) {
        for &list in &self.attribute_lists.order {
            let groups = self.old.attribute_lists[list].iter();
            let groups = groups.map(|&group| self.attribute_groups.reach_leaf(group));
            self.new.attribute_lists.push(groups.collect());
        }
        for (number, &group) in (1..).zip(&self.attribute_groups.order) {
            let group = self.old.attribute_groups[group].clone();
            let copy = AttributeGroup { number, ..group };
            self.new.attribute_groups.push(copy);
        }
    }

    fn copy_locations(&mut self) {
        for index in std::mem::take(&mut self.locations.order) {
            let mut location = self.old.locations[index];
            location.scope = location.scope.map(|id| self.metadata_id(id));
            location.inlined_at = location.inlined_at.map(|id| self.metadata_id(id));
            self.new.locations.push(location);
        }
    }

    fn copy_metadata(&mut self) {
        while let Some(&index) = self.metadata.order.get(self.new.metadata.len()) {
            let mut metadata = self.old.metadata[index];
            match &mut metadata {
                Metadata::String(_) => {}
                Metadata::Value(value) => *value = self.value(*value),
                Metadata::Node { operands, .. } => *operands = self.references(*operands),
                Metadata::Debug { fields, .. } => {
                    *fields = self.list(*fields, |copier, field| match field {
                        DebugField::Reference(Some(id)) => {
                            DebugField::Reference(Some(copier.metadata_id(id)))
                        }
                        other => other,
                    });
                }
            }
            self.new.metadata.push(metadata);
        }
    }

    fn copy_types(&mut self) {
        self.new.type_ids = HashTable::with_capacity(self.types.order.len());
        while let Some(&index) = self.types.order.get(self.new.types.len()) {
            let mut ty = self.old.types[index].clone();
            for part in ty.subtypes_mut() {
                *part = self.ty(*part);
            }
            self.new.list_type(ty);
        }
        self.new.add_common_types();
    }
}
