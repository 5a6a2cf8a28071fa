//! Numbers for a forest's nodes that tell in constant time whether one is above another.

/// The places, in a preorder walk, of a node and of all that are below it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub first: u32,
    pub len: u32,
}

impl Span {
    /// Numbers a forest whose nodes each come after their parent.
    pub fn of_forest(count: usize, parent: impl Fn(usize) -> Option<usize>) -> Vec<Self> {
        let mut spans = vec![Self { first: 0, len: 1 }; count];
        for node in (0..count).rev() {
            if let Some(parent) = parent(node) {
                spans[parent].len += spans[node].len;
            }
        }
        // The last entry serves the roots.
        let mut next_free = vec![0; count + 1];
        for (node, span) in spans.iter_mut().enumerate() {
            let place = &mut next_free[parent(node).unwrap_or(count)];
            span.first = *place;
            *place += span.len;
            next_free[node] = span.first + 1;
        }
        spans
    }

    /// Whether `inner` is this node or below it.
    #[inline]
    pub fn contains(self, inner: Self) -> bool {
        inner.first.wrapping_sub(self.first) < self.len
    }
}
