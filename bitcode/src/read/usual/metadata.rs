//! Metadata other than debug information.

use super::item;
use crate::bitstream::{Ahead, Memo, Taken};
use crate::codes::metadata as code;
use crate::ir::*;
use crate::read::{Reader, metadata::Numbering};

/// The names of the kinds of attachment, one after another, and where each ends.
static KINDS: Memo<(Vec<u8>, Vec<usize>)> = Memo::new();

impl Reader<'_> {
    #[inline(never)]
    pub(in crate::read) fn usual_metadata(&mut self, pending_name: &mut Option<Text>) {
        // A function's ids are not those of the arena.
        if self.in_function {
            return;
        }
        if self.module.metadata_kinds.is_empty() && self.decoder.is_at_start_of_block() {
            self.usual_kinds();
        }
        let (module, numbering) = (&mut self.module, &mut self.metadata);
        let (type_ids, known) = (&self.type_ids[..], &self.values.known[..]);
        let mut nodes_end = module.pools.nodes.len();
        self.decoder.take_while(|mut record| {
            let (metadata, taken) = match (record.code, *pending_name) {
                (code::NODE | code::DISTINCT_NODE, None) => {
                    let distinct = record.code == code::DISTINCT_NODE;
                    let (operands, taken) = nodes(record, 0, module, numbering)?;
                    nodes_end = module.pools.nodes.len();
                    (Metadata::Node { distinct, operands }, taken)
                }
                (code::VALUE, None) => {
                    let stated = item(type_ids, record.number()?)?;
                    let (value, ty) = item(known, record.number()?)?;
                    let taken = record.finish().filter(|_| ty == stated)?;
                    (Metadata::Value(value), taken)
                }
                (code::STRING | code::NAME, None) => {
                    let (start, is_name) = (module.pools.text.len(), record.code == code::NAME);
                    let taken = record.finish_with_text(&mut module.pools.text)?;
                    let text = Text::new(start, module.pools.text.len());
                    if is_name {
                        *pending_name = Some(text);
                        return Some(taken);
                    }
                    (Metadata::String(text), taken)
                }
                (code::NAMED_NODE, Some(name)) => {
                    let (operands, taken) = nodes(record, 1, module, numbering)?;
                    nodes_end = module.pools.nodes.len();
                    module.named_metadata.push(NamedMetadata { name, operands });
                    *pending_name = None;
                    return Some(taken);
                }
                _ => return None,
            };
            module.metadata.push(metadata);
            Some(taken)
        });
        module.pools.nodes.truncate(nodes_end);
    }

    /// Takes the first kinds of a module from the start of a block, if they are numbered in order.
    fn usual_kinds(&mut self) {
        let Module {
            metadata_kinds: kinds,
            pools,
            ..
        } = &mut self.module;
        let start = pools.text.len();
        let mut add = |end: usize| {
            let number = kinds.len() as u32;
            let name = Text::new(
                kinds.last().map_or(start, |it| it.name.range().end),
                start + end,
            );
            kinds.push(MetadataKind { number, name });
        };
        if let Some((text, ends)) = self.decoder.recall(&KINDS) {
            pools.text.extend_from_slice(text);
            return ends.iter().copied().for_each(add);
        }
        let mut ends = Vec::new();
        self.decoder.take_while(|mut record| {
            if record.code != code::KIND || record.number()? != ends.len() as u64 {
                return None;
            }
            let taken = record.finish_with_text(&mut pools.text)?;
            ends.push(pools.text.len() - start);
            Some(taken)
        });
        ends.iter().for_each(|&end| add(end));
        let kinds = || (pools.text[start..].to_vec(), ends.clone());
        self.decoder.remember(&KINDS, kinds);
    }
}

/// Appends each operand to the pool. With `offset` added, it is an id + 1, or 0 for none.
#[inline(always)]
fn nodes(
    mut record: Ahead,
    offset: u64,
    module: &mut Module,
    numbering: &mut Numbering,
) -> Option<(List<Option<MetadataId>>, Taken)> {
    let (pool, bit) = (&mut module.pools.nodes, record.start);
    let (start, mut highest) = (pool.len(), 0);
    for _ in 0..record.count()? {
        let number = record.number()? + offset;
        highest = number.max(highest);
        pool.push(MetadataId::from_number(number as u32));
    }
    let (highest, taken) = (u32::try_from(highest).ok()?, record.finish()?);
    numbering.require(highest as usize, bit);
    Some((List::new(start, pool.len()), taken))
}
