//! The function block.

use super::Writer;
use super::plan::{self, Section};
use crate::codes::{block, function as code};
use crate::ir::{Body, Location};
use dxil_base::Result;

impl<'a> Writer<'a> {
    pub(super) fn function(&mut self, body: &'a Body) -> Result<()> {
        self.out.enter(block::FUNCTION, true)?;
        let outside = std::mem::replace(&mut self.body, body);
        self.in_function = true;
        let runs = plan::plan(self.out.steps(), plan::FUNCTION);
        self.numbering.enter_function(self.module, body, &runs);
        let mut scope = self.scope_state();
        let mut last_location = None;
        for run in runs {
            match run.section {
                Section::BlockCount => {
                    self.out.push_index(body.blocks.len());
                    self.out.record(code::DECLAREBLOCKS);
                }
                Section::Instructions => {
                    for index in run.indices(body.instructions.len()) {
                        let instruction = &body.instructions[index];
                        self.next_value = self.numbering.next_at[index];
                        self.instruction(instruction);
                        if let Some(id) = instruction.location {
                            self.location(self.module[id], &mut last_location);
                        }
                    }
                }
                _ => self.shared_section(run, &mut scope)?,
            }
        }
        self.numbering.leave_function();
        (self.body, self.in_function) = (outside, false);
        self.out.leave()
    }

    fn location(&mut self, location: Location, last: &mut Option<Location>) {
        if last.replace(location) == Some(location) && !self.out.next_is(code::DEBUG_LOC) {
            return self.out.record(code::DEBUG_LOC_AGAIN);
        }
        self.out.extend(&[location.line, location.column]);
        self.push_optional_metadata(location.scope);
        self.push_optional_metadata(location.inlined_at);
        self.out.record(code::DEBUG_LOC);
    }
}
