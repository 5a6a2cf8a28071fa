//! A long function, printed in pieces by several threads.

use super::function::Edge;
use super::{Comment, FunctionPrinter};
use crate::ir::BlockId;
use dxil_base::limits::{OUTPUT_SIZE, STACK_SIZE};
use std::{ops::Range, sync::mpsc, thread};

/// Below this many instructions, starting a thread costs more than it saves.
const LONG: usize = 16_384;

/// The most instructions in a piece of one block, and the fewest in a piece of several.
const PIECE: usize = 1024;

/// A piece with more bytes is left to the first thread, so that those that wait stay small.
const LARGEST_WAITING: usize = 1 << 20;
const MOST_WAITING: usize = 4;

/// Beyond this many, the thread that gathers the text is the one that is waited for.
const MOST_THREADS: usize = 4;

/// The threads that may print pieces.
pub struct Helpers<'a> {
    /// How many may work at once, the caller's included. It is asked only for a long function.
    pub threads: &'a dyn Fn() -> usize,
    /// Makes one thread's writer of comments.
    pub comment: &'a (dyn Fn() -> Box<Comment<'a>> + Sync),
}

/// Instructions of one block, and before the first of them its label.
struct Stretch {
    block: BlockId,
    instructions: Range<usize>,
}

impl FunctionPrinter<'_> {
    pub(super) fn is_long(&self) -> bool {
        self.body.instructions.len() >= LONG
    }

    /// Prints what [`blocks`](Self::blocks) does. The threads take the pieces in turns.
    pub(super) fn blocks_in_pieces(
        &self,
        out: &mut Vec<u8>,
        comment: &mut Comment,
        helpers: &Helpers,
    ) {
        let (edges, pieces) = (&self.edges_in_use_order(), &self.pieces());
        let threads = (helpers.threads)().clamp(1, MOST_THREADS);
        let new_comment = helpers.comment;
        thread::scope(|scope| {
            let start = |turn: usize| {
                let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
                let help = move || {
                    let mut comment = new_comment();
                    let mut turns = pieces.iter().skip(turn).step_by(threads);
                    turns.try_for_each(|piece| {
                        let mut text = Vec::with_capacity(PIECE * 96);
                        let fits =
                            self.piece(&mut text, piece, edges, &mut comment, LARGEST_WAITING);
                        sender.send(fits.then_some(text))
                    })
                };
                // The pieces of a thread that does not start never come, and are printed below.
                let thread = thread::Builder::new().stack_size(STACK_SIZE);
                drop((turn > 0).then(|| thread.spawn_scoped(scope, help)));
                receiver
            };
            let receivers: Vec<_> = (0..threads).map(start).collect();
            for (piece, receiver) in pieces.iter().zip(receivers.iter().cycle()) {
                if let Ok(Some(text)) = receiver.recv() {
                    out.extend_from_slice(&text);
                } else if !self.piece(out, piece, edges, comment, OUTPUT_SIZE.max) {
                    return;
                }
            }
        });
    }

    fn pieces(&self) -> Vec<Vec<Stretch>> {
        let (mut pieces, mut piece, mut count) = (Vec::new(), Vec::new(), 0);
        for block in self.body.block_ids() {
            let Range { start, end } = self.body[block].instructions.indices();
            // A block with no instructions still has its label.
            for first in (start..end.max(start + 1)).step_by(PIECE) {
                let instructions = first..end.min(first + PIECE);
                count += instructions.len();
                piece.push(Stretch {
                    block,
                    instructions,
                });
                if count >= PIECE {
                    pieces.push(std::mem::take(&mut piece));
                    count = 0;
                }
            }
        }
        pieces.push(piece);
        pieces
    }

    /// Prints a piece until `out` has over `most` bytes, and says whether that was all of it.
    fn piece(
        &self,
        out: &mut Vec<u8>,
        piece: &[Stretch],
        edges: &[Edge],
        comment: &mut Comment,
        most: usize,
    ) -> bool {
        piece.iter().all(|stretch| {
            let block = stretch.block;
            if stretch.instructions.start == self.body[block].instructions.indices().start {
                let start = edges.partition_point(|edge| edge.to < block);
                let end = edges.partition_point(|edge| edge.to <= block);
                self.label_line(out, block, &edges[start..end]);
            }
            self.lines(out, stretch.instructions.clone(), comment, most)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Module, text::Printer};
    use proptest::{prelude::*, test_runner::RngSeed};

    /// Blocks of these lengths, each of which may branch back to the first.
    fn function_of(lengths: &[usize]) -> Module {
        let mut text = String::from("define void @f(i32 %v, i1 %c) {\nbr label %b0\n");
        for (block, &length) in lengths.iter().enumerate() {
            text += &format!("b{block}:\n");
            text += &"add i32 %v, 1\n".repeat(length);
            text += &format!("br i1 %c, label %b0, label %b{}\n", block + 1);
        }
        text += &format!("b{}:\nret void\n}}\n", lengths.len());
        Module::parse_text(text.as_bytes()).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn pieces_make_the_text_of_the_whole(
            lengths in prop::collection::vec(prop_oneof![0..3usize, PIECE - 2..=PIECE, 0..3 * PIECE], 1..8),
            threads in 0..6usize,
            wordy in 0..4 * PIECE,
        ) {
            let module = function_of(&lengths);
            let printer = Printer::new(&module);
            let function = printer.function(module.bodies().next().unwrap().0).unwrap();
            // One comment is too long for its piece to wait.
            let comment = || -> Box<Comment> {
                Box::new(move |_, id, out| {
                    let length = if id.index() == wordy { LARGEST_WAITING } else { id.index() % 3 };
                    out.resize(out.len() + length, b';');
                })
            };
            let (mut whole, mut in_pieces) = (Vec::new(), Vec::new());
            function.blocks(&mut whole, &mut comment());
            let helpers = Helpers { threads: &|| threads, comment: &comment };
            function.blocks_in_pieces(&mut in_pieces, &mut comment(), &helpers);
            prop_assert!(whole == in_pieces);
        }
    }
}
