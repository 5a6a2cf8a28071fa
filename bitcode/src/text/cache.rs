//! Text that is rendered once and copied many times.

/// The longest text of a type or constant that is worth keeping. The bound keeps the cache
/// linear in the module.
pub(super) const SHORT: usize = 256;

/// A copy of this fixed size is two moves, where one of the true size is a call.
const CHUNK: usize = 32;

/// A piece of a [`Cache`]. The empty span stands for text that was not kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    pub(super) fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(super) fn without_first(self, count: usize) -> Self {
        Self {
            start: self.start + count as u32,
            len: self.len - count as u32,
        }
    }

    #[inline]
    pub(super) fn without_last(self) -> Self {
        let len = self.len - 1;
        Self { len, ..self }
    }
}

#[derive(Debug, Default)]
pub(super) struct Cache(Vec<u8>);

impl Cache {
    pub(super) fn new() -> Self {
        Self::with_capacity(4096)
    }

    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    /// Keeps what `render` appends.
    #[inline]
    pub(super) fn render(&mut self, render: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.0.len();
        render(&mut self.0);
        Span {
            start: start as u32,
            len: (self.0.len() - start) as u32,
        }
    }

    /// Keeps a copy of `prefix`, and what `render` appends to it.
    #[inline]
    pub(super) fn render_after(&mut self, prefix: Span, render: impl FnOnce(&mut Vec<u8>)) -> Span {
        self.render(|out| {
            let (start, end) = (prefix.start as usize, out.len() + prefix.len());
            match out[start..].first_chunk::<8>() {
                Some(&chunk) if prefix.len() <= 8 => out.extend_from_slice(&chunk),
                _ => out.extend_from_within(start..start + prefix.len()),
            }
            out.truncate(end);
            render(out);
        })
    }

    #[inline]
    pub(super) fn add(&mut self, text: &[u8]) -> Span {
        self.render(|out| out.extend_from_slice(text))
    }

    /// Lets the last texts be copied as quickly as the others.
    pub(super) fn pad(&mut self) {
        self.0.extend([0; CHUNK]);
    }

    pub(super) fn is_full(&self) -> bool {
        super::is_full(&self.0)
    }

    #[inline]
    pub(super) fn get(&self, span: Span) -> &[u8] {
        &self.0[span.start as usize..][..span.len()]
    }

    #[inline(always)]
    pub(super) fn put(&self, out: &mut Vec<u8>, span: Span) {
        let start = span.start as usize;
        match self.0.get(start..start + CHUNK) {
            Some(chunk) if span.len() <= CHUNK => {
                let end = out.len() + span.len();
                out.extend_from_slice(chunk);
                out.truncate(end);
            }
            _ => self.put_exactly(out, span),
        }
    }

    #[inline(never)]
    fn put_exactly(&self, out: &mut Vec<u8>, span: Span) {
        out.extend_from_slice(self.get(span));
    }
}
