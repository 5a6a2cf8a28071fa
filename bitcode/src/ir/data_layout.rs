//! Sizes, alignments and member offsets, by a module's data layout string.

use super::{Module, Type, TypeId};
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};

/// Lays out a module's types in memory. Answers are remembered, and sizes saturate.
#[derive(Debug)]
pub struct DataLayout<'a> {
    module: &'a Module,
    text: &'a [u8],
    /// Made for the first question, since most shaders raise none.
    tables: OnceCell<Tables>,
    offsets: RefCell<FxHashMap<TypeId, Box<[u64]>>>,
}

#[derive(Debug)]
struct Tables {
    /// Later rules override earlier ones.
    rules: Vec<Rule>,
    known: Vec<Cell<Option<Extent>>>,
}

/// `i16:32` is the class `i`, the key 16 and the alignment 4. A pointer's key is its address space.
#[derive(Clone, Copy, Debug)]
struct Rule {
    class: u8,
    key: u64,
    extent: Extent,
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Rule {
    fn new(class: u8, key: u64, bits: u64, alignment_bits: u64) -> Self {
        let extent = Extent {
            size: bits.div_ceil(8),
            alignment: (alignment_bits / 8).max(1),
        };
        Self { class, key, extent }
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let (&class, numbers) = text.split_first()?;
        let mut numbers = str::from_utf8(numbers).ok()?.split(':').map(str::parse);
        let key = numbers.next()?.unwrap_or(0);
        let bits = if class == b'p' {
            numbers.next()?.ok()?
        } else {
            key
        };
        Some(Self::new(class, key, bits, numbers.next()?.ok()?))
    }
}

fn round_up(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

impl<'a> DataLayout<'a> {
    /// The layout that the module states.
    pub fn new(module: &'a Module) -> Self {
        Self::from_text(module, &module[module.data_layout])
    }

    /// Another layout, for the module's types. What it leaves unsaid has LLVM's default.
    pub fn from_text(module: &'a Module, text: &'a [u8]) -> Self {
        Self {
            module,
            text,
            tables: OnceCell::new(),
            offsets: RefCell::default(),
        }
    }

    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| {
            let mut rules = Vec::with_capacity(24);
            rules.push(Rule::new(b'p', 0, 64, 64));
            let integers = [(1, 8), (8, 8), (16, 16), (32, 32), (64, 32)];
            rules.extend(integers.map(|(bits, alignment)| Rule::new(b'i', bits, bits, alignment)));
            // No real layout has this many rules, and each lookup reads them all.
            let stated = self
                .text
                .split(|&byte| byte == b'-')
                .filter_map(Rule::parse);
            rules.extend(stated.take(250));
            let known = vec![Cell::new(None); self.module.types().len()];
            Tables { rules, known }
        })
    }

    /// The bytes from one array element of this type to the next.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        let extent = self.extent(ty);
        round_up(extent.size, extent.alignment)
    }

    /// The bytes that a store of this type writes, without padding after a scalar or vector.
    pub fn store_size_of(&self, ty: TypeId) -> u64 {
        self.extent(ty).size
    }

    /// The type's alignment in bytes.
    pub fn alignment_of(&self, ty: TypeId) -> u64 {
        self.extent(ty).alignment
    }

    /// The offset of each member of a struct.
    pub fn member_offsets(&self, ty: TypeId) -> impl Iterator<Item = u64> {
        let packed = matches!(self.module[ty], Type::Struct { packed: true, .. });
        self.module[ty]
            .members()
            .iter()
            .scan(0, move |end, &member| {
                let offset = round_up(*end, if packed { 1 } else { self.alignment_of(member) });
                *end = offset.saturating_add(self.size_of(member));
                Some(offset)
            })
    }

    /// The offset of one member of a struct.
    pub fn member_offset(&self, ty: TypeId, index: usize) -> Option<u64> {
        let mut known = self.offsets.borrow_mut();
        let offsets = known
            .entry(ty)
            .or_insert_with(|| self.member_offsets(ty).collect());
        offsets.get(index).copied()
    }

    fn rule(&self, class: u8, key: u64) -> Option<Extent> {
        let mut rules = self.tables().rules.iter();
        Some(
            rules
                .rfind(|rule| (rule.class, rule.key) == (class, key))?
                .extent,
        )
    }

    fn extent(&self, ty: TypeId) -> Extent {
        let known = &self.tables().known[ty.index()];
        let extent = known.get().unwrap_or_else(|| self.measure(ty));
        known.set(Some(extent));
        extent
    }

    fn measure(&self, ty: TypeId) -> Extent {
        let natural = |size: u64| size.checked_next_power_of_two().unwrap_or(1);
        let by_rule = |class, bits: u64, otherwise| Extent {
            size: bits.div_ceil(8),
            alignment: self
                .rule(class, bits)
                .map_or(otherwise, |rule| rule.alignment),
        };
        let nothing = Extent {
            size: 0,
            alignment: 1,
        };
        match self.module[ty] {
            Type::Integer { bits } => {
                // A width without a rule aligns as the next wider one, or else as the widest.
                let bits = u64::from(bits);
                let widths = || {
                    self.tables()
                        .rules
                        .iter()
                        .filter(|rule| rule.class == b'i')
                        .map(|rule| rule.key)
                };
                let nearest = widths()
                    .filter(|&width| width >= bits)
                    .min()
                    .or(widths().max());
                by_rule(
                    b'i',
                    bits,
                    nearest
                        .and_then(|key| self.rule(b'i', key))
                        .unwrap_or(nothing)
                        .alignment,
                )
            }
            Type::Pointer { address_space, .. } => {
                let rule = self.rule(b'p', address_space.into());
                rule.or(self.rule(b'p', 0)).unwrap_or(nothing)
            }
            Type::Array { len, element } => Extent {
                size: self.size_of(element).saturating_mul(len),
                alignment: self.alignment_of(element),
            },
            Type::Vector { len, element } => {
                // DXC, unlike LLVM, pads each element and aligns a vector as its element.
                Extent {
                    size: self.size_of(element).saturating_mul(len.into()),
                    alignment: self.alignment_of(element),
                }
            }
            Type::Struct {
                ref members,
                packed,
                ..
            } => {
                let alignments = members.iter().map(|&member| self.alignment_of(member));
                let alignment = if packed {
                    1
                } else {
                    alignments.max().unwrap_or(1)
                };
                let last = self.member_offsets(ty).zip(members).last();
                let end = last.map_or(0, |(at, &member)| at.saturating_add(self.size_of(member)));
                Extent {
                    size: round_up(end, alignment),
                    alignment,
                }
            }
            ref other => other.scalar_bits().map_or(nothing, |bits| {
                by_rule(b'f', bits.into(), natural(u64::from(bits) / 8))
            }),
        }
    }
}
