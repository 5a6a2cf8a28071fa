//! How a shader's text goes into a message.

use dxil_base::{limits::FINDING_TEXT, text::printable};
use dxil_shader::ResourceView;

/// As much of a name as a message can show. Any number of records can share one long name, so
/// nothing reads further.
pub(super) fn clipped(name: &[u8]) -> &[u8] {
    &name[..name.len().min(FINDING_TEXT.max)]
}

/// Text from a shader as one line of bounded length.
pub(super) fn shorten(text: &[u8]) -> String {
    let start = clipped(text);
    let ending = if start.len() < text.len() { "..." } else { "" };
    format!("{}{ending}", printable(start))
}

/// The letters of the components in a mask, such as `xz`.
pub(super) fn components(mask: u8) -> String {
    let letters = "xyzw".chars().enumerate();
    letters
        .filter(|(bit, _)| mask >> bit & 1 != 0)
        .map(|(_, letter)| letter)
        .collect()
}

/// A resource as the subject of a finding: its name alone, since registers move as others are added.
pub(super) fn subject(view: &ResourceView) -> String {
    match view.name {
        [] => view.label(),
        name => shorten(name),
    }
}
