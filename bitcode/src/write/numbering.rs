//! The ids that the file will give to values and metadata.

use super::plan::{Run, Section};
use super::{Needs, Writer};
use crate::ir::{Body, ConstantId, MetadataId, Module, Value};

/// The id of something that is out of scope, or has no value.
const NONE: u32 = u32::MAX;

/// The constants and metadata that the module, or one function, declares.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) constants: Vec<ConstantId>,
    pub(super) metadata: Vec<MetadataId>,
}

#[derive(Default)]
pub(super) struct Numbering {
    pub(super) module: Declared,
    pub(super) function: Declared,
    globals: Vec<u32>,
    constants: Vec<u32>,
    metadata: Vec<u32>,
    /// For each instruction, the id that the next value would get there.
    pub(super) next_at: Vec<u32>,
    /// How many values the module has, and so the first argument's id.
    module_values: u32,
}

impl Numbering {
    pub(super) fn new(module: &Module, needs: Needs) -> Self {
        let mut constants = vec![0; module.constants.len()];
        let mut metadata = vec![0; module.metadata.len()];
        for (_, body) in module.bodies() {
            if !needs.shared_constants {
                constants[body.constants.indices()].fill(NONE);
            }
            for id in body.metadata {
                if module.is_function_local(id) || !needs.shared_metadata {
                    metadata[id.index()] = NONE;
                }
            }
        }
        fn shared<Id: From<usize>>(ids: &[u32]) -> Vec<Id> {
            (0..ids.len())
                .filter(|&index| ids[index] != NONE)
                .map(Id::from)
                .collect()
        }
        let declared = Declared {
            constants: shared(&constants),
            metadata: shared(&metadata),
        };
        Self {
            module: declared,
            globals: vec![NONE; module.globals.len()],
            constants,
            metadata,
            ..Self::default()
        }
    }

    pub(super) fn number_module(&mut self, module: &Module, runs: &[Run]) {
        let mut ids = 0..;
        for run in runs {
            match run.section {
                Section::Globals => assign(
                    &mut self.globals,
                    run.indices(module.globals.len()),
                    &mut ids,
                ),
                Section::Constants => {
                    let constants = run
                        .share(&self.module.constants)
                        .iter()
                        .map(|id| id.index());
                    assign(&mut self.constants, constants, &mut ids);
                }
                _ => {}
            }
        }
        self.module_values = ids.start;
        assign(
            &mut self.metadata,
            self.module.metadata.iter().map(|id| id.index()),
            &mut (0..),
        );
    }

    pub(super) fn enter_function(&mut self, module: &Module, body: &Body, runs: &[Run]) {
        let own = &mut self.function;
        own.constants.extend(
            body.constants
                .into_iter()
                .filter(|id| self.constants[id.index()] == NONE),
        );
        own.metadata.extend(
            body.metadata
                .into_iter()
                .filter(|id| self.metadata[id.index()] == NONE),
        );
        let metadata_ids = &mut (self.module.metadata.len() as u32..);
        assign(
            &mut self.metadata,
            own.metadata.iter().map(|id| id.index()),
            metadata_ids,
        );

        let mut ids = self.module_values + body.arguments.len() as u32..;
        self.next_at.clear();
        for run in runs {
            match run.section {
                Section::Constants => {
                    assign(
                        &mut self.constants,
                        run.share(&own.constants).iter().map(|id| id.index()),
                        &mut ids,
                    );
                }
                Section::Instructions => {
                    for instruction in run.share(&body.instructions) {
                        self.next_at.push(ids.start);
                        ids.start += u32::from(instruction.ty != module.common.void);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn leave_function(&mut self) {
        self.function
            .constants
            .drain(..)
            .for_each(|id| self.constants[id.index()] = NONE);
        self.function
            .metadata
            .drain(..)
            .for_each(|id| self.metadata[id.index()] = NONE);
    }
}

fn assign(
    table: &mut [u32],
    indices: impl Iterator<Item = usize>,
    ids: &mut std::ops::RangeFrom<u32>,
) {
    indices.zip(ids).for_each(|(index, id)| table[index] = id);
}

impl Writer<'_> {
    /// What the scope being written declares.
    pub(super) fn declared(&self) -> &Declared {
        if self.in_function {
            &self.numbering.function
        } else {
            &self.numbering.module
        }
    }

    /// The number that the file uses for a value, block, literal index or metadata argument.
    #[inline]
    pub(super) fn id_of(&mut self, value: Value) -> u32 {
        let numbering = &self.numbering;
        let id = match value {
            Value::Instruction(id) => match self.body.instructions.get(id.index()) {
                Some(instruction) if instruction.ty != self.module.common.void => {
                    numbering.next_at[id.index()]
                }
                _ => NONE,
            },
            Value::Constant(id) => {
                let id = numbering.constants[id.index()];
                self.needs.shared_constants |= id == NONE;
                return id;
            }
            Value::Global(id) => numbering.globals[id.index()],
            Value::Argument(index) if (index as usize) < self.body.arguments.len() => {
                numbering.module_values + index
            }
            Value::Argument(_) => NONE,
            Value::Block(id) => id.index() as u32,
            Value::Metadata(id) => return self.metadata_id(id),
            Value::Index(index) => return index,
        };
        self.malformed |= id == NONE;
        id
    }

    #[inline]
    pub(super) fn metadata_id(&mut self, metadata: MetadataId) -> u32 {
        let id = self.numbering.metadata[metadata.index()];
        if id == NONE {
            self.malformed |= self.module.is_function_local(metadata);
            self.needs.shared_metadata = true;
        }
        id
    }

    /// A value's absolute id.
    #[inline]
    pub(super) fn push_id(&mut self, value: Value) {
        let id = self.id_of(value);
        self.out.push(id);
    }

    /// A value's type, then its absolute id.
    pub(super) fn push_typed_id(&mut self, value: Value) {
        self.push_type_of(value);
        self.push_id(value);
    }

    /// Metadata's id + 1, with 0 for none.
    #[inline]
    pub(super) fn push_optional_metadata(&mut self, metadata: Option<MetadataId>) {
        let id = metadata.map(|metadata| self.metadata_id(metadata) as usize);
        self.out.push_optional(id);
    }
}
