//! Resources, made up when a shader first reaches for them, and alike for both sides.

use super::contents::{Generator, Guess, Member, Record};
use super::number::{Class, NumberType};
use super::scenario::{Role, Scenario, gene};
use super::{Owner, Setup};
use crate::diff::behaviour::layout;
use dxil_base::limits::GENERATED_SIZE;
use dxil_container::root_signature::{AddressMode, Comparison, Filter};
use dxil_container::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
use dxil_exec::resource::{
    Bindings, Descriptor, Encoding, Extent, Format, MemoryId, Sampler, Slot, View,
};
use dxil_shader::metadata::ResourceType;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most that a cbuffer can hold, and about the most that a generated buffer does.
const LARGEST_BUFFER: usize = 1 << 16;
/// For a cbuffer that does not say.
const USUAL_CBUFFER: usize = 1 << 10;
/// `D3D12_FILTER`s.
const POINT: u32 = 0;
const TRILINEAR: u32 = 0x15;
const COMPARING: u32 = 0x80;

/// A descriptor, as both sides know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// An element of a pair of resources.
    Bound {
        pair: usize,
        element: u32,
    },
    Heap(Slot),
}

/// A buffer or a texture, as it is before a run.
pub(super) struct Made {
    pub name: String,
    pub kind: ResourceKind,
    pub record: Rc<Record>,
    pub format: Format,
    pub extent: Extent,
    /// By side.
    pub bytes: [Vec<u8>; 2],
    pub first_count: u32,
}

/// The resources of one scenario.
pub(super) struct World {
    pub scenario: Scenario,
    pub made: BTreeMap<Key, Made>,
    /// By side, each slot that it has reached for.
    pub asked: [BTreeMap<Slot, (Key, ResourceType)>; 2],
    size: usize,
}

impl World {
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario,
            made: BTreeMap::new(),
            asked: Default::default(),
            size: 0,
        }
    }

    /// The bytes that have been made.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Fills a slot of one side's, unless too much has been made already.
    pub fn bind(
        &mut self,
        setup: &Setup<'_>,
        side: usize,
        (slot, key, ty): (Slot, Key, ResourceType),
        bindings: &mut Bindings<'_>,
    ) -> Option<View> {
        self.asked[side].insert(slot, (key, ty));
        if ty.class == ResourceClass::SAMPLER {
            bindings.bind(slot, self.sampler(setup, side, key, ty));
            return None;
        }
        if !self.made.contains_key(&key) {
            GENERATED_SIZE.check(self.size).ok()?;
            let made = self.make(setup, key, ty);
            self.size += made.bytes[0].len() + made.bytes[1].len() + LARGEST_BUFFER / 64;
            self.made.insert(key, made);
        }
        let made = &self.made[&key];
        let memory = bindings.add(&made.name, made.bytes[side].clone());
        let mut view = made.view(side, ty, memory);
        if view.class == ResourceClass::UAV && view.kind == ResourceKind::STRUCTURED_BUFFER {
            let count = made.first_count.to_le_bytes().to_vec();
            view.counter = Some(bindings.add(format!("{}_counter", made.name), count));
        }
        bindings.bind(slot, view);
        Some(view)
    }

    /// A static sampler that only one side has stands for what the other is given.
    fn sampler(&self, setup: &Setup<'_>, side: usize, key: Key, ty: ResourceType) -> Descriptor {
        let embedded = [side, 1 - side].map(|side| setup.static_sampler(side, key));
        if let Some(embedded) = embedded[0].or(embedded[1]) {
            return embedded;
        }
        let mut random = self.scenario.random(gene_of(key));
        let mut sampler = Sampler::default();
        sampler.filter = Filter(random.pick(&[TRILINEAR, TRILINEAR, TRILINEAR, POINT]));
        sampler.address =
            [random.pick(&[AddressMode::WRAP, AddressMode::MIRROR, AddressMode::CLAMP]); 3];
        if ty.sampler == SamplerKind::COMPARISON {
            sampler.filter.0 |= COMPARING;
            sampler.comparison = random.pick(&[Comparison::LESS, Comparison::GREATER]);
        }
        sampler.into()
    }

    fn make(&self, setup: &Setup<'_>, key: Key, ty: ResourceType) -> Made {
        let generator = Generator {
            scenario: &self.scenario,
            hints: &setup.hints,
            lanes: setup.lanes,
            whole: gene_of(key),
        };
        let record = setup.record(key, ty);
        let (mut format, mut extent) = (shown_format(&record), Extent::default());
        if ty.kind.is_typed() {
            format.channels = record.members.len() as u8;
        }
        let bytes = match ty.kind {
            kind if kind.is_texture() => {
                extent = self.extent(ty);
                let (number, range) = (record.members[0].ty, normalised_range(ty.element_type));
                let bytes = generator.texture(number, record.members.len(), extent, range);
                [bytes.clone(), bytes]
            }
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                generator.buffer(&record, 1, Role::Setting)
            }
            _ => {
                let fitting = LARGEST_BUFFER / record.sizes[0].max(record.sizes[1]).max(1);
                let count = (4 * setup.lanes).clamp(256, 2048).min(fitting).max(1);
                generator.buffer(&record, count, Role::Data)
            }
        };
        if ty.kind == ResourceKind::TBUFFER {
            format = Format::new(Encoding::Unsigned, 32, 4);
        }
        Made {
            name: setup.name(key),
            kind: ty.kind,
            record,
            format,
            extent,
            bytes,
            first_count: self.scenario.random(!generator.whole).pick(&[0, 3, 128]),
        }
    }

    fn extent(&self, ty: ResourceType) -> Extent {
        use ResourceKind as Kind;
        let [width, height] = self.scenario.screen();
        let mut extent = match ty.kind {
            Kind::TEXTURE_1D | Kind::TEXTURE_1D_ARRAY => Extent::new(4 * width, 1, 1),
            Kind::TEXTURE_3D => Extent::new(8, 8, 4),
            Kind::TEXTURE_CUBE | Kind::TEXTURE_CUBE_ARRAY => Extent::new(4, 4, 1),
            _ => Extent::new(width, height, 1),
        };
        extent.layers = match ty.kind {
            Kind::TEXTURE_CUBE => 6,
            Kind::TEXTURE_CUBE_ARRAY => 12,
            Kind::TEXTURE_1D_ARRAY | Kind::TEXTURE_2D_ARRAY | Kind::TEXTURE_2D_MS_ARRAY => 3,
            _ => 1,
        };
        if ty.kind.is_multisampled() {
            extent.samples = Some(ty.sample_count)
                .filter(|count| [1, 2, 8, 16].contains(count))
                .unwrap_or(4);
        } else if ty.class != ResourceClass::UAV {
            extent.mips = extent.most_mips();
        }
        extent
    }
}

impl Made {
    fn view(&self, side: usize, ty: ResourceType, memory: MemoryId) -> View {
        let (class, kind) = match self.kind {
            ResourceKind::TBUFFER => (ResourceClass::SRV, ResourceKind::TYPED_BUFFER),
            kind => (ty.class, kind),
        };
        let mut view = View::texture(class, kind, memory, self.format, self.extent);
        if kind == ResourceKind::STRUCTURED_BUFFER {
            view.stride = self.record.sizes[side] as u32;
        }
        view
    }
}

impl Setup<'_> {
    pub(super) fn name(&self, key: Key) -> String {
        let Key::Bound { pair, element } = key else {
            return self
                .slot(0, key)
                .map(|slot| slot.to_string())
                .unwrap_or_default();
        };
        let sides = self.comparison.pairing.reflected[pair];
        let named = sides
            .iter()
            .flatten()
            .find_map(|resource| resource.name.clone());
        let is_array = sides
            .iter()
            .flatten()
            .any(|resource| resource.count != Some(1));
        match named.filter(|name| !name.is_empty()) {
            Some(name) if is_array => format!("{name}[{element}]"),
            Some(name) => name,
            None => (self.slot(0, key).or(self.slot(1, key)))
                .map(|slot| slot.to_string())
                .unwrap_or_default(),
        }
    }

    fn record(&self, key: Key, ty: ResourceType) -> Rc<Record> {
        let owner = match key {
            Key::Bound { pair, .. } => Owner::Pair(pair),
            Key::Heap(_) => Owner::of_heap(&ty),
        };
        let mut records = self.records.borrow_mut();
        let record = records.entry((owner, ty.element_type));
        record
            .or_insert_with(|| Rc::new(self.new_record(owner, ty)))
            .clone()
    }

    fn new_record(&self, owner: Owner, ty: ResourceType) -> Record {
        let plain = |offset: usize, ty| Member {
            offsets: [Some(offset as u32); 2],
            ty,
            field: offset as u32,
            guess: None,
        };
        if ty.kind.is_typed() {
            let number = NumberType::of_component(ty.element_type);
            // An atomic needs one channel. Elsewhere all four show whatever the code reads.
            let is_narrow =
                ty.class == ResourceClass::UAV && !number.is_float() || number.size == 8;
            let is_declared = is_narrow || ty.class == ResourceClass::UAV && ty.element_count != 0;
            let channels = match (is_declared, ty.element_count) {
                (true, count @ ..3) => count.max(1) as usize,
                _ => 4,
            };
            let members = (0..channels).map(|channel| plain(channel * number.size, number));
            return Record {
                sizes: [channels * number.size; 2],
                members: members.collect(),
            };
        }

        let (types, fields) = match owner {
            Owner::Pair(pair) => (self.types(pair), self.comparison.fields(pair)),
            Owner::Heap(..) => ([None; 2], [None; 2]),
        };
        let sizes = types.map(|own| record_size(own.unwrap_or(ty)));
        let fields = match fields {
            [Some(old), Some(new)] => Some([old, new]),
            [Some(only), None] | [None, Some(only)] => Some([only; 2]),
            [None, None] => None,
        };
        let scalars = fields.map(layout::scalars).unwrap_or_default().into_iter();
        let declared = scalars.filter_map(|scalar| {
            let ty = NumberType::of_shape(scalar.shape)?;
            Some(Member {
                offsets: scalar.offsets,
                ty,
                field: scalar.field.offset,
                guess: Guess::about(&scalar, ty),
            })
        });
        let mut members: Vec<_> = declared.collect();
        if members.is_empty() {
            members.extend((0..sizes[0].max(sizes[1])).step_by(4).map(|offset| {
                let is_float = self.hints.is_float(owner, offset as u64);
                let mut number = NumberType::new(
                    if is_float {
                        Class::Float
                    } else {
                        Class::Unsigned
                    },
                    4,
                );
                number.is_guessed = true;
                plain(offset, number)
            }));
        }
        Record { sizes, members }
    }
}

fn record_size(ty: ResourceType) -> usize {
    let size = match (ty.kind, ty.size) {
        (ResourceKind::STRUCTURED_BUFFER, _) => ty.stride as usize,
        (ResourceKind::CBUFFER | ResourceKind::TBUFFER, 0) => USUAL_CBUFFER,
        (ResourceKind::CBUFFER | ResourceKind::TBUFFER, size) => {
            (size as usize).next_multiple_of(16)
        }
        _ => 32,
    };
    size.min(LARGEST_BUFFER)
}

/// The format of one channel, if all the members have the same.
fn shown_format(record: &Record) -> Format {
    let Some(first) = record.members.first().map(|member| member.ty) else {
        return Format::default();
    };
    let encoding = match first.class {
        _ if record.members.iter().any(|member| member.ty != first) => return Format::default(),
        Class::Float => Encoding::Float,
        Class::Signed => Encoding::Signed,
        Class::Unsigned | Class::Bool => Encoding::Unsigned,
    };
    Format::new(encoding, 8 * first.size as u8, 1)
}

fn normalised_range(ty: ComponentType) -> Option<(f64, f64)> {
    match ty {
        ComponentType::UNORM_F16 | ComponentType::UNORM_F32 => Some((0.0, 1.0)),
        ComponentType::SNORM_F16 | ComponentType::SNORM_F32 => Some((-1.0, 1.0)),
        _ => None,
    }
}

fn gene_of(key: Key) -> u64 {
    match key {
        Key::Bound { pair, element } => gene(gene(1, pair as u64), element.into()),
        Key::Heap(Slot::ResourceHeap(index) | Slot::SamplerHeap(index)) => gene(2, index.into()),
        Key::Heap(_) => 0,
    }
}
