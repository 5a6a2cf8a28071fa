//! Which registers a root signature binds, and for which stages.

use std::{collections::BTreeMap, fmt};

use super::*;

/// Consecutive registers that one part of a root signature binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// The class of register.
    pub class: ResourceClass,
    /// The register space.
    pub space: u32,
    /// The first register.
    pub first: u32,
    /// The last register; `u32::MAX` if there is no end.
    pub last: u32,
    /// The stages that see it.
    pub visibility: Visibility,
    /// What binds it.
    pub owner: SlotOwner,
}

/// The part of a root signature that binds a [`Slot`], by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SlotOwner {
    /// A root parameter that is a table, and one of its ranges.
    Range(usize, usize),
    /// A root parameter that is constants.
    Constants(usize),
    /// A root parameter that is a descriptor.
    Descriptor(usize),
    /// A static sampler.
    StaticSampler(usize),
}

impl fmt::Display for SlotOwner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(table, range) => write!(f, "range {range} of root parameter {table}"),
            Self::Constants(index) | Self::Descriptor(index) => write!(f, "root parameter {index}"),
            Self::StaticSampler(index) => write!(f, "static sampler {index}"),
        }
    }
}

impl RootSignature {
    /// Every run of registers that it binds, in order. A range of no descriptors binds none.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        let mut add = |class, space, first: u32, count, visibility, owner| {
            let last = match count {
                0 => return,
                UNBOUNDED => u32::MAX,
                _ => first.saturating_add(count - 1),
            };
            slots.push(Slot {
                class,
                space,
                first,
                last,
                visibility,
                owner,
            });
        };
        for (index, RootParameter { kind, visibility }) in self.parameters.iter().enumerate() {
            let descriptor = SlotOwner::Descriptor(index);
            let (class, space, register, owner) = match kind {
                ParameterKind::Table(ranges) => {
                    for (position, it) in ranges.iter().enumerate() {
                        let owner = SlotOwner::Range(index, position);
                        add(
                            it.class,
                            it.space,
                            it.register,
                            it.count,
                            *visibility,
                            owner,
                        );
                    }
                    continue;
                }
                ParameterKind::Constants(it) => {
                    let owner = SlotOwner::Constants(index);
                    (ResourceClass::CBUFFER, it.space, it.register, owner)
                }
                ParameterKind::Cbv(it) => {
                    (ResourceClass::CBUFFER, it.space, it.register, descriptor)
                }
                ParameterKind::Srv(it) => (ResourceClass::SRV, it.space, it.register, descriptor),
                ParameterKind::Uav(it) => (ResourceClass::UAV, it.space, it.register, descriptor),
            };
            add(class, space, register, 1, *visibility, owner);
        }
        for (index, it) in self.static_samplers.iter().enumerate() {
            let (class, owner) = (ResourceClass::SAMPLER, SlotOwner::StaticSampler(index));
            add(class, it.space, it.register, 1, it.visibility, owner);
        }
        slots
    }

    /// Its slots, indexed by register.
    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage {
            slots: BTreeMap::new(),
            overlaps: Vec::new(),
        };
        for slot in self.slots() {
            let shares_a_stage = |other: &Slot| {
                let pair = [slot.visibility, other.visibility];
                pair[0] == pair[1] || pair.contains(&Visibility::EVERY_STAGE)
            };
            let earlier = (Visibility::ALL.iter())
                .filter_map(|&it| coverage.last_up_to(it, slot.class, slot.space, slot.last))
                .find(|other| other.last >= slot.first && shares_a_stage(other));
            match earlier {
                Some(&earlier) => coverage.overlaps.push((earlier, slot)),
                None => {
                    let key = (slot.visibility, slot.class, slot.space, slot.first);
                    coverage.slots.insert(key, slot);
                }
            }
        }
        coverage
    }
}

/// The slots of a root signature, indexed by register.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// Those of one visibility, class and space do not overlap.
    slots: BTreeMap<(Visibility, ResourceClass, u32, u32), Slot>,
    overlaps: Vec<(Slot, Slot)>,
}

impl Coverage {
    /// The one slot that gives a stage all the registers from `first` to `last`. For a resource
    /// that has no end (`last` is `u32::MAX`), its first register is enough.
    ///
    /// [`RootFlags::denial`] can still keep it from the stage.
    pub fn covering(
        &self,
        stage: Visibility,
        class: ResourceClass,
        space: u32,
        first: u32,
        last: u32,
    ) -> Option<&Slot> {
        let last = if last == u32::MAX { first } else { last };
        [Visibility::EVERY_STAGE, stage]
            .into_iter()
            .filter_map(|visibility| self.last_up_to(visibility, class, space, first))
            .find(|slot| slot.last >= first.max(last))
    }

    /// Each slot that binds a register again for some stage, after the slot that bound it first.
    pub fn overlaps(&self) -> &[(Slot, Slot)] {
        &self.overlaps
    }

    /// The last slot that starts at or before a register.
    fn last_up_to(
        &self,
        by: Visibility,
        class: ResourceClass,
        space: u32,
        at: u32,
    ) -> Option<&Slot> {
        let mut earlier = (self.slots).range((by, class, space, 0)..=(by, class, space, at));
        earlier.next_back().map(|(_, slot)| slot)
    }
}
