//! The common load and store, with nothing decided lane by lane: 32-bit scalars of one buffer that
//! has no format, and no checks.

use super::access::Addressing;
use super::lanes::CHUNK;
use super::{Device, Machine, Stop};
use crate::code::{Access, Component};
use crate::resource::View;

const WORD: usize = 4;

impl Machine<'_> {
    /// Does an access if it is of that kind, and says whether it was.
    pub(super) fn access_words(
        &mut self,
        access: Access,
        inputs: &[Component],
        outputs: &[Component],
        device: &mut Device<'_, '_>,
    ) -> Result<bool, Stop> {
        let (Access::Load(scalar) | Access::Store(scalar)) = access else {
            return Ok(false);
        };
        let mut lanes = self.schedule.active.clone();
        if access.writes() {
            lanes.split_off_common(&self.stage.helpers);
        }
        let mut handles = lanes.iter().map(|lane| self.registers.get(inputs[0], lane));
        let Some(handle) = handles.next() else {
            return Ok(false);
        };
        let is_one_handle = self.code.is_constant(inputs[0]) || handles.all(|own| own == handle);
        if scalar.size() != WORD || self.registers.has_shadows() || !is_one_handle {
            return Ok(false);
        }
        drop(handles);
        let view: View = self.view(handle, device)?;
        if view.kind.is_typed() || device.may_change(view.memory) {
            return Ok(false);
        }

        let addressing = Addressing::of(&view, scalar);
        let [x, y] = [1, 2].map(|n| self.registers.row(inputs[n].low));
        let moved = if access.writes() {
            &inputs[5..]
        } else {
            outputs
        };
        let rows: smallvec::SmallVec<[usize; 4]> =
            (moved.iter().map(|word| self.registers.row(word.low))).collect();
        let chunks = &mut self.registers.chunks[..];
        match (access, device) {
            (Access::Store(_), Device::Direct { bindings, .. }) => {
                let (words, _) = bindings.bytes_mut(view.memory).as_chunks_mut::<WORD>();
                for lane in lanes.iter() {
                    let of = |row: usize| chunks[row + lane / CHUNK].0[lane % CHUNK];
                    let first = addressing.start(of(x), of(y)) / WORD;
                    for (word, &row) in words.iter_mut().skip(first).zip(&rows) {
                        *word = of(row).to_le_bytes();
                    }
                }
            }
            (Access::Store(_), Device::Journalled { .. }) => return Ok(false),
            (_, device) => {
                let (words, _) = device.bindings().bytes(view.memory).as_chunks::<WORD>();
                for lane in lanes.iter() {
                    let (chunk, place) = (lane / CHUNK, lane % CHUNK);
                    let start =
                        addressing.start(chunks[x + chunk].0[place], chunks[y + chunk].0[place]);
                    for (position, &row) in (start / WORD..).zip(&rows) {
                        let word = words.get(position).copied().unwrap_or_default();
                        chunks[row + chunk].0[place] = u32::from_le_bytes(word);
                    }
                }
            }
        }
        Ok(true)
    }
}
