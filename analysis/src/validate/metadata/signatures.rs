//! One signature as a whole: what may stand in it only once, or only so often.

use dxil_container::{InterpolationMode, SemanticKind, ShaderKind};
use dxil_shader::metadata::ShaderFlags;
use dxil_shader::semantics::SignatureKind;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::element::Element;
use super::elements::{self, MAX_NAME_LENGTH, STREAMS};
use super::entry::{Entry, fail};
use super::packing::Registers;

const MAX_CLIP_CULL_ROWS: usize = 2;
const MAX_CLIP_CULL_COMPONENTS: u32 = 8;

/// What the elements so far have put on one stream.
#[derive(Default)]
struct Stream<'a> {
    /// Each name in upper case, with an index.
    semantics: FxHashSet<(SmallVec<[u8; 32]>, u32)>,
    /// A bit for each kind.
    system_values: u64,
    clip_cull_rows: SmallVec<[u32; 4]>,
    clip_cull_components: u32,
    depth: Option<Element<'a>>,
    /// Whether there are barycentrics with perspective, and without.
    barycentrics: [bool; 2],
    registers: Registers,
}

pub(super) fn check(entry: &Entry, signature: SignatureKind) {
    let (cx, all) = (entry.cx, entry.elements(signature));
    if all.len() == 0 {
        return;
    }
    let has_streams = cx.stage == ShaderKind::GEOMETRY && signature == SignatureKind::Output;
    let mut streams = SmallVec::<[Stream; 1]>::new();
    streams.resize_with(if has_streams { STREAMS } else { 1 }, Stream::default);
    for element in all {
        elements::check(entry, &element);
        let number = Some(element.properties.stream as usize).filter(|&it| it < streams.len());
        streams[number.unwrap_or(0)].add(entry, element);
    }
    if cx.stage == ShaderKind::PIXEL
        && signature == SignatureKind::Input
        && cx.needs.flags.contains(ShaderFlags::VIEW_ID)
        && !streams[0].registers.have_room_for_view_id()
    {
        fail!(
            entry,
            SM_VIEW_ID_NEEDS_SLOT,
            "the shader reads SV_ViewID, and its inputs leave no register for it"
        );
    }
}

impl<'a> Stream<'a> {
    fn add(&mut self, entry: &Entry, element: Element<'a>) {
        if !self.add_semantic(entry, &element) {
            return;
        }
        match element.kind {
            // A render target's register follows from its index.
            SemanticKind::TARGET | SemanticKind::INVALID => return,
            SemanticKind::ARBITRARY => {}
            SemanticKind::BARYCENTRICS => self.add_barycentrics(entry, &element),
            _ if element.is_clip_or_cull() => self.add_distances(entry, &element),
            _ if element.is_depth() => {
                if let Some(other) = self.depth.replace(element) {
                    fail!(
                        entry,
                        SM_PS_MULTIPLE_DEPTH_SEMANTIC,
                        "{element} is a second depth, after {other}"
                    );
                }
            }
            kind => {
                if self.system_values >> kind.0 & 1 != 0 {
                    fail!(
                        entry,
                        META_DUPLICATE_SYS_VALUE,
                        "{element} is the second element of the kind {kind}"
                    );
                }
                self.system_values |= 1 << kind.0;
            }
        }
        if element.is_allocated() && element.is_packed() {
            self.registers.place(entry, &element);
        }
    }

    /// Says whether the name is new with each of its indices.
    fn add_semantic(&mut self, entry: &Entry, element: &Element) -> bool {
        // A longer name is refused anyway.
        let name = element.name.iter().take(MAX_NAME_LENGTH + 1);
        let name: SmallVec<_> = name.map(u8::to_ascii_uppercase).collect();
        let mut indices = element.row_indices(element.kind).iter();
        let repeated = indices.find(|&&index| !self.semantics.insert((name.clone(), index)));
        if let Some(index) = repeated {
            fail!(
                entry,
                META_NO_SEMANTIC_OVERLAP,
                "{element} has the index {index}, and so has an earlier row of that name"
            );
        }
        repeated.is_none()
    }

    fn add_barycentrics(&mut self, entry: &Entry, element: &Element) {
        let lacks_perspective = matches!(
            element.interpolation,
            InterpolationMode::LINEAR_NOPERSPECTIVE
                | InterpolationMode::LINEAR_NOPERSPECTIVE_CENTROID
                | InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE
        );
        if std::mem::replace(&mut self.barycentrics[usize::from(lacks_perspective)], true) {
            fail!(
                entry,
                META_BARYCENTRICS_TWO_PERSPECTIVES,
                "{element} is the second set of barycentrics {} perspective",
                if lacks_perspective { "without" } else { "with" }
            );
        }
    }

    fn add_distances(&mut self, entry: &Entry, element: &Element) {
        let rows = (0..element.rows).map(|row| row.wrapping_add_signed(element.start_row));
        for row in rows {
            if self.clip_cull_rows.len() > MAX_CLIP_CULL_ROWS {
                break;
            }
            if !self.clip_cull_rows.contains(&row) {
                self.clip_cull_rows.push(row);
            }
        }
        if self.clip_cull_rows.len() > MAX_CLIP_CULL_ROWS {
            fail!(
                entry,
                META_CLIP_CULL_MAX_ROWS,
                "with {element}, clip and cull distances take more than {MAX_CLIP_CULL_ROWS} \
                 registers"
            );
        }
        self.clip_cull_components += u32::from(element.columns);
        if self.clip_cull_components > MAX_CLIP_CULL_COMPONENTS {
            fail!(
                entry,
                META_CLIP_CULL_MAX_COMPONENTS,
                "with {element}, clip and cull distances take {} components, and may take \
                 {MAX_CLIP_CULL_COMPONENTS}",
                self.clip_cull_components
            );
        }
    }
}
