//! Puts the stores to the lanes of one vector or matrix together again.

use super::Lifter;
use crate::graph::{Effect, NodeId, Nodes, Op, Site};
use crate::types::Ty;

/// The most lanes that stores are gathered for: those of the largest matrix.
const MOST_GATHERED: usize = 16;

/// Lanes of a place, each with its new value.
pub type LaneValues = Vec<(usize, NodeId)>;

/// The last stores, which the next may take over.
pub struct LastStores {
    place: NodeId,
    lanes: LaneValues,
    nodes: Nodes,
    site: Site,
}

impl Lifter<'_, '_> {
    /// Stores to memory, together with the stores just before it if nothing could tell.
    pub(super) fn store_in_memory(&mut self, place: NodeId, mut lanes: LaneValues) {
        let cursor = self.graph.cursor;
        let is_next = |last: &LastStores| {
            let is_unseen = (last.site.block, last.site.epoch) == (cursor.block, cursor.epoch)
                && self.graph.last_read_epoch != Some(cursor.epoch);
            let are_apart = || {
                last.lanes
                    .iter()
                    .all(|(old, _)| lanes.iter().all(|(new, _)| new != old))
            };
            is_unseen
                && last.place == place
                && self.graph[place].ty.width() <= MOST_GATHERED
                && are_apart()
        };
        if let Some(last) = self.last_stores.take().filter(is_next) {
            last.nodes
                .into_iter()
                .for_each(|store| self.graph[store].effect = Effect::None);
            lanes.splice(..0, last.lanes);
        }
        let nodes = self.store_lanes(Effect::Write, place, &mut lanes);
        self.last_stores = Some(LastStores {
            place,
            lanes,
            nodes,
            site: self.graph.cursor,
        });
    }

    /// Stores scalars in some lanes of a vector or matrix, and gives the stores.
    pub(super) fn store_lanes(
        &mut self,
        effect: Effect,
        place: NodeId,
        lanes: &mut [(usize, NodeId)],
    ) -> Nodes {
        let graph = &mut self.graph;
        let ty = graph[place].ty;
        let values =
            |lanes: &[(usize, NodeId)]| lanes.iter().map(|&(_, value)| value).collect::<Nodes>();
        if lanes.len() == ty.width() || matches!(ty, Ty::Vector { .. }) {
            lanes.sort_by_key(|&(lane, _)| lane);
        }
        if lanes.len() == ty.width() {
            let whole = graph.shaped(ty, &values(lanes));
            return Nodes::from_elem(
                graph.effect(effect, Op::Store, Ty::Void, &[place, whole]),
                1,
            );
        }
        let store = |some: &[(usize, NodeId)]| {
            let args = [
                graph.swizzle(place, some.iter().map(|&(lane, _)| lane).collect()),
                graph.pack(&values(some)),
            ];
            graph.effect(effect, Op::Store, Ty::Void, &args)
        };
        lanes
            .chunks(if let Ty::Vector { width: 5.., .. } = ty {
                1
            } else {
                4
            })
            .map(store)
            .collect()
    }
}
