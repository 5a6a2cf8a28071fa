//! What all the runs of one pair of shaders share.

use super::Owner;
use super::contents::Record;
use super::hints::Hints;
use super::launch::{self, INVOCATIONS, Row};
use super::number::NumberType;
use super::resources::Key;
use crate::diff::behaviour::Comparison;
use dxil_container::root_signature::RootSignature;
use dxil_container::{ComponentType, FourCc, ResourceKind, ShaderKind};
use dxil_exec::Executable;
use dxil_exec::resource::{Bindings, Descriptor, Semantic, Slot};
use dxil_shader::metadata::{Resource, ResourceType};
use dxil_shader::{Shader, semantics::SignatureKind};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

pub(super) struct Setup<'a> {
    pub comparison: &'a Comparison<'a>,
    pub shaders: [&'a Shader<'a>; 2],
    pub stage: ShaderKind,
    pub hints: Hints,
    pub inputs: Vec<Row<'a>>,
    pub outputs: Vec<Row<'a>>,
    /// What either side reads beside its signature.
    pub system_values: BTreeSet<Semantic>,
    /// By side.
    pub group_sizes: [[u32; 3]; 2],
    /// The fewest threads that are whole groups on both sides.
    pub threads: [u32; 3],
    /// About how many threads, vertices or pixels a run has.
    pub lanes: usize,
    pub records: RefCell<FxHashMap<(Owner, ComponentType), Rc<Record>>>,
    /// By side and position, the number of a resource's pair.
    pairs: [FxHashMap<usize, usize>; 2],
    static_samplers: [Bindings<'static>; 2],
}

impl<'a> Setup<'a> {
    /// Fails, with the reason, if no input can be said to be the same for both.
    pub fn new(
        comparison: &'a Comparison<'a>,
        shaders: [&'a Shader<'a>; 2],
        executables: &[Executable<'_>; 2],
    ) -> Result<Self, String> {
        let stage = executables[0].stage();
        if stage != executables[1].stage() {
            return Err("the stages differ".into());
        }
        let is_compute = stage == ShaderKind::COMPUTE;
        let group_sizes =
            (executables.each_ref()).map(|own| if is_compute { own.threads() } else { [1; 3] });
        let threads =
            launch::common_threads(group_sizes).ok_or("the groups' sizes are too different")?;
        let mut static_samplers = [Bindings::new(), Bindings::new()];
        for (shader, bindings) in shaders.into_iter().zip(&mut static_samplers) {
            if let Some(part) = shader.input().part(FourCc::RTS0) {
                let signature = part
                    .decode(RootSignature::parse)
                    .map_err(|error| error.to_string())?;
                bindings.bind_static_samplers(&signature, stage);
            }
        }
        let setup = Self {
            comparison,
            shaders,
            stage,
            hints: Hints::new(comparison),
            inputs: launch::rows(comparison, SignatureKind::Input),
            outputs: launch::rows(comparison, SignatureKind::Output),
            system_values: executables.iter().flat_map(Executable::inputs).collect(),
            group_sizes,
            threads,
            lanes: if is_compute {
                threads.iter().product::<u32>() as usize
            } else {
                INVOCATIONS
            },
            records: RefCell::default(),
            pairs: [0, 1].map(|side| comparison.resource_pairs(side)),
            static_samplers,
        };
        match (0..comparison.pairing.resources.len()).find(|&pair| !setup.can_share_contents(pair))
        {
            Some(pair) => Err(format!(
                "{} has changed its type",
                setup.name(Key::Bound { pair, element: 0 })
            )),
            None => Ok(setup),
        }
    }

    fn can_share_contents(&self, pair: usize) -> bool {
        let [Some(old), Some(new)] = self.types(pair) else {
            return true;
        };
        let numbers = [old, new].map(|ty| NumberType::of_component(ty.element_type));
        let has_layouts = self.comparison.fields(pair).iter().all(Option::is_some);
        old.kind == new.kind
            && old.sampler == new.sampler
            && (numbers[0].is_float(), numbers[0].size) == (numbers[1].is_float(), numbers[1].size)
            && (old.kind != ResourceKind::STRUCTURED_BUFFER
                || old.stride == new.stride
                || has_layouts)
    }

    pub fn declared(&self, side: usize, pair: usize) -> Option<&'a Resource> {
        let position = self.comparison.pairing.resources[pair][side]?;
        self.comparison.programs[side]
            .resources()
            .ok()?
            .get(position)
    }

    pub fn types(&self, pair: usize) -> [Option<ResourceType>; 2] {
        [0, 1].map(|side| Some(self.declared(side, pair)?.ty))
    }

    /// What one side means by a slot, which is of the resource at a position or else of a heap.
    pub fn key(&self, side: usize, slot: Slot, position: Option<usize>) -> Option<Key> {
        let Slot::Register { register, .. } = slot else {
            return Some(Key::Heap(slot));
        };
        let pair = *self.pairs[side].get(&position?)?;
        let element = register.checked_sub(self.declared(side, pair)?.binding.lower_bound)?;
        Some(Key::Bound { pair, element })
    }

    pub fn slot(&self, side: usize, key: Key) -> Option<Slot> {
        match key {
            Key::Heap(slot) => Some(slot),
            Key::Bound { pair, element } => {
                let Resource { ty, binding, .. } = self.declared(side, pair)?;
                let register = binding.lower_bound.checked_add(element)?;
                Some(Slot::register(ty.register_class(), register, binding.space))
            }
        }
    }

    pub fn static_sampler(&self, side: usize, key: Key) -> Option<Descriptor> {
        self.static_samplers[side]
            .get(self.slot(side, key)?)
            .copied()
    }
}
