//! Filling in the container's records.

/// Builds a `#[non_exhaustive]` record of another crate from its default and some fields.
macro_rules! build {
    ($type:ty { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut record = <$type>::default();
        $(record.$field = build!(@value $field $($value)?);)*
        record
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
pub(super) use build;
