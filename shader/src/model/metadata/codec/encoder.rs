//! Typed values to metadata.
//!
//! Every operand is made from a typed value. It is then looked for, first where the record stood
//! and then in the whole module, and added if it is new. Nothing that exists is ever changed, so
//! whatever shares a node or a constant keeps it.

use super::decoder::{float_bits, integer_array, stated_type};
use super::{Codec, Integer, Label, Operand, Tags, UnknownTag, Window};
use dxil_base::{Result, bail, limits};
use dxil_bitcode::ir::{ConstantKind, Metadata, MetadataId, Module, Text, Type, TypeId, Value};
use rustc_hash::FxHashMap;

/// Writes fields into a module's metadata.
pub(crate) struct Encoder<'m> {
    module: &'m mut Module,
    window: Window,
    depth: usize,
    /// The operands of the nodes that are being built, outermost first.
    operands: Vec<Operand>,
    /// The module's items. Only a change needs them.
    items: Option<FxHashMap<Item, MetadataId>>,
}

/// The content of a piece of metadata.
#[derive(PartialEq, Eq, Hash)]
enum Item {
    Integer { bits: u32, value: u64 },
    Undef(TypeId),
    Value(Value),
    String(Vec<u8>),
    Node(Vec<Operand>),
}

impl Item {
    fn of(module: &Module, metadata: Metadata) -> Option<Self> {
        Some(match metadata {
            Metadata::String(text) => Self::String(module[text].to_vec()),
            Metadata::Node {
                distinct: false,
                operands,
            } => Self::Node(module[operands].to_vec()),
            Metadata::Value(value) => {
                let ty = module.constant_type(value)?;
                match (module[ty].integer_bits(), module.integer(value)) {
                    (Some(bits @ ..=64), Some(value)) => Self::Integer { bits, value },
                    _ if module.is_undef(value) => Self::Undef(ty),
                    _ => Self::Value(value),
                }
            }
            _ => return None,
        })
    }

    fn add_to(&self, module: &mut Module) -> MetadataId {
        let metadata = match *self {
            Self::Integer { bits, value } => Metadata::Value(module.add_integer(bits, value)),
            Self::Undef(ty) => Metadata::Value(module.add_constant(ty, ConstantKind::Undef)),
            Self::Value(value) => Metadata::Value(value),
            Self::String(ref text) => Metadata::String(module.add_text(text)),
            Self::Node(ref operands) => Metadata::Node {
                distinct: false,
                operands: module.add_list(operands.iter().copied()),
            },
        };
        module.add_metadata(metadata)
    }
}

/// The first of each content among the metadata that does not belong to a function.
fn index_items(module: &Module) -> FxHashMap<Item, MetadataId> {
    let mut is_local = vec![false; module.metadata.len()];
    for (_, body) in module.bodies() {
        is_local[body.metadata.indices()].fill(true);
    }
    let shared = module
        .metadata
        .iter()
        .enumerate()
        .filter(|(index, _)| !is_local[*index]);
    let entry = |(index, item): (_, &_)| Some((Item::of(module, *item)?, MetadataId::new(index)));
    shared.rev().filter_map(entry).collect()
}

impl<'m> Encoder<'m> {
    pub(crate) fn new(module: &'m mut Module) -> Self {
        Self {
            module,
            window: Window::default(),
            depth: 0,
            operands: Vec::new(),
            items: None,
        }
    }

    /// Makes what `fields` walks the operands of the named metadata `name`.
    pub(crate) fn named(
        &mut self,
        name: &str,
        fields: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let old = Window::of_name(self.module, name);
        (self.window, self.depth) = (old, 0);
        self.operands.clear();
        fields(self).map_err(|error| error.within(format_args!("!{name}")))?;
        if self.operands == old.operands(self.module) {
            return Ok(());
        }
        if self.operands.is_empty() {
            let mut all = std::mem::take(&mut self.module.named_metadata);
            all.retain(|named| self.module[named.name] != *name.as_bytes());
            self.module.named_metadata = all;
        } else {
            self.module
                .set_named(name, self.operands.drain(..).flatten());
        }
        Ok(())
    }

    fn old(&mut self) -> Operand {
        self.window.take(self.module).flatten()
    }

    /// Adds the operand that stood here if it is `equal` to the value, else the value's `item`.
    fn put(
        &mut self,
        equal: impl FnOnce(&Module, Operand) -> bool,
        item: impl FnOnce(&mut Module, Operand) -> Item,
    ) -> Result<()> {
        let mut operand = self.old();
        if !equal(self.module, operand) {
            let item = item(self.module, operand);
            operand = Some(self.intern(item));
        }
        self.operands.push(operand);
        Ok(())
    }

    fn intern(&mut self, item: Item) -> MetadataId {
        let items = self.items.get_or_insert_with(|| index_items(self.module));
        *items
            .entry(item)
            .or_insert_with_key(|item| item.add_to(self.module))
    }

    /// Encodes a pair in place of `old`, and keeps it unless its value is gone.
    fn pair(
        &mut self,
        tags: &mut Tags,
        old: Option<Window>,
        mut tag: u32,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<[Operand; 2]> {
        self.window = old.unwrap_or_default();
        self.integer(&mut tag, 32)?;
        value(self)?;
        let (value, tag) = (self.operands.pop().flatten(), self.operands.pop().flatten());
        tags.written
            .push((old.map_or(usize::MAX, |pair| pair.at), [tag, value]));
        Ok([tag, value])
    }
}

impl Codec for Encoder<'_> {
    fn module(&self) -> &Module {
        self.module
    }

    fn source(&self) -> &[Operand] {
        self.window.operands(self.module)
    }

    fn integer<T: Integer>(&mut self, value: &mut T, usual: u32) -> Result<()> {
        let number =
            |module: &Module, old: Operand| module.metadata_integer(old?).map(T::from_bits);
        self.put(
            |module, old| number(module, old) == Some(*value),
            |module, old| {
                let old = stated_type(module, old).and_then(|ty| module[ty].integer_bits());
                let value = value.to_bits();
                let fits = |&bits: &u32| bits <= 64 && value.checked_shr(bits).unwrap_or(0) == 0;
                let bits = old.into_iter().chain([usual, 32]).find(fits).unwrap_or(64);
                Item::Integer { bits, value }
            },
        )
    }

    fn float(&mut self, value: &mut f32) -> Result<()> {
        let bits = value.to_bits();
        self.put(
            |module, old| float_bits(module, old) == Some(bits),
            |module, _| {
                let ty = module.add_type(Type::Float);
                Item::Value(module.add_constant(ty, ConstantKind::Float(bits.into())))
            },
        )
    }

    fn string(&mut self, value: &mut Text) -> Result<()> {
        self.put(
            |module, old| match old.map(|old| module[old]) {
                Some(Metadata::String(old)) => old == *value || module[old] == module[*value],
                _ => false,
            },
            |module, _| Item::String(module[*value].to_vec()),
        )
    }

    fn value(&mut self, value: &mut Value) -> Result<()> {
        let value = *value;
        match value {
            Value::Global(id) if id.index() < self.module.globals.len() => {}
            Value::Constant(id) if id.index() < self.module.constants.len() => {}
            _ => bail!("expected a global or constant of this module, found {value:?}"),
        }
        self.put(
            |module, old| old.and_then(|old| module.metadata_value(old)) == Some(value),
            |_, _| Item::Value(value),
        )
    }

    fn ty(&mut self, value: &mut TypeId) -> Result<()> {
        self.put(
            |module, old| stated_type(module, old) == Some(*value),
            |_, _| Item::Undef(*value),
        )
    }

    fn array<T: Integer>(&mut self, value: &mut Vec<T>) -> Result<()> {
        let (len, numbers) = (
            value.len() as u64,
            value.iter().map(|number| number.to_bits()),
        );
        let equal = |module: &Module, old| {
            integer_array(module, old, T::BITS).is_some_and(|(array, old_len)| {
                let same = |(index, number)| module.integer_element(array, index) == Some(number);
                old_len == len && numbers.clone().enumerate().all(same)
            })
        };
        self.put(equal, |module, _| {
            let element = module.add_type(Type::Integer { bits: T::BITS });
            let ty = module.add_type(Type::Array { len, element });
            let kind = match len {
                0 => ConstantKind::Null,
                _ => ConstantKind::Data(module.add_list(numbers.clone())),
            };
            Item::Value(module.add_constant(ty, kind))
        })
    }

    fn raw(&mut self, value: &mut Operand) -> Result<()> {
        self.old();
        self.operands.push(*value);
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        let old = self.old();
        self.operands.push(old);
        Ok(())
    }

    fn discard(&mut self) {
        self.old();
    }

    fn present(&mut self, has_value: bool) -> Result<bool> {
        if !has_value {
            self.raw(&mut None)?;
        }
        Ok(has_value)
    }

    fn node(&mut self, fields: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let old = self.old();
        let old = Window::of_node(self.module, old);
        let outer = std::mem::replace(&mut self.window, old.unwrap_or_default());
        let start = self.operands.len();
        self.depth += 1;
        limits::METADATA_NESTING.check(self.depth)?;
        fields(self)?;
        self.depth -= 1;
        self.window = outer;
        let operands = &self.operands[start..];
        let node = match old {
            Some(old) if old.operands(self.module) == operands => old.node,
            _ => Some(self.intern(Item::Node(operands.to_vec()))),
        };
        self.operands.truncate(start);
        self.operands.push(node);
        Ok(())
    }

    fn labelled(
        &mut self,
        label: Label,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        value(self).map_err(|error| error.within(label))
    }

    fn tags(
        &mut self,
        unknown: &mut Vec<UnknownTag>,
        fields: impl FnOnce(&mut Self, &mut Tags) -> Result<()>,
    ) -> Result<()> {
        let mut tags = Tags::new(self.module, self.window);
        fields(self, &mut tags)?;
        let mut old_unknown = Vec::new();
        for (at, tag, pair) in tags.source(self.module) {
            match tag {
                // An earlier pair with a known tag means nothing while the last is there.
                Some(tag) if tags.is_declared(tag) => {
                    if at + 1 < tags.values[tag as usize] as usize {
                        tags.written.push((at, pair));
                    }
                }
                _ => old_unknown.push(tags.pairs.part(at, 2)),
            }
        }
        for (index, UnknownTag { tag, value }) in unknown.iter_mut().enumerate() {
            let old = old_unknown.get(index).copied();
            self.pair(&mut tags, old, *tag, |encoder| encoder.raw(value))?;
        }
        tags.written.sort_by_key(|pair| pair.0);
        self.operands
            .extend(tags.written.iter().flat_map(|pair| pair.1));
        self.window = Window::default();
        Ok(())
    }

    fn tag(
        &mut self,
        tags: &mut Tags,
        (tag, name): (u32, &'static str),
        needed: bool,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let old = tags.declare(tag);
        if needed || old.is_some() {
            let value = |encoder: &mut Self| encoder.labelled(Label::Field(name), value);
            if let [_, None] = self.pair(tags, old, tag, value)? {
                tags.written.pop();
                tags.values[tag as usize] = 0;
            }
        }
        Ok(())
    }
}
