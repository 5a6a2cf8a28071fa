//! Decoding a file as far as the typed model, encoding that again, and comparing.
//!
//! ```
//! use dxil_shader::roundtrip::{Layer, round_trip};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let shader = std::fs::read("decal.dxil")?;
//! let trip = round_trip(&shader)?;
//! assert!(trip.difference.is_none() && trip.layers.contains(&Layer::Metadata));
//! assert_eq!(trip.bytes, shader);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod module;
pub(crate) mod part;

use std::fmt;

use dxil_base::{Error, Result, error};
use dxil_container::{
    Container, FourCc, Part,
    input::{Form, Input, ShaderFile, Wrapper},
};

use crate::reassemble;

/// A form that a file takes on its way to the typed model and back, from the outside in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// The streams of a PDB.
    Pdb,
    /// The header, the table of parts and each part's tag and size.
    Container,
    /// The records of a part, or the header before its bitcode.
    Part,
    /// Blocks, abbreviations and records.
    Bitstream,
    /// The LLVM module.
    Module,
    /// The `dx.*` metadata, as typed values.
    Metadata,
}

impl Layer {
    /// The layer in one lower-case word.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pdb => "pdb",
            Self::Container => "container",
            Self::Part => "part",
            Self::Bitstream => "bitstream",
            Self::Module => "module",
            Self::Metadata => "metadata",
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The result of [`round_trip`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoundTrip {
    /// The file as it was encoded again; but a C header gives the shader that it held.
    pub bytes: Vec<u8>,
    /// Each layer that any of the file went through, from the outside in.
    pub layers: Vec<Layer>,
    /// How far each part went, in the order of the part table.
    pub parts: Vec<PartTrip>,
    /// Where the result first departs from the input, if it does.
    pub difference: Option<Difference>,
    /// Why each part that has a known structure was carried as bytes all the same.
    pub side_faults: Vec<Error>,
}

/// How far one part was decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartTrip {
    /// The part.
    pub tag: FourCc,
    /// The innermost layer that it went through. `None` if it has no structure that is known, or
    /// does not decode, and so was carried as bytes.
    pub deepest: Option<Layer>,
}

/// Something that was read, and is not written as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The layer that loses it.
    pub layer: Layer,
    /// The part, the offset in the input, the record, and what became of it.
    pub fault: Error,
}

impl Difference {
    /// The first byte at which `after` departs from `before`, in the record that `record` names.
    fn of_bytes(
        layer: Layer,
        (before, after): (&[u8], &[u8]),
        record: impl FnOnce(usize) -> String,
    ) -> Option<Self> {
        if before == after {
            return None;
        }
        let at = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let fault = match (before.get(at), after.get(at)) {
            (Some(was), Some(is)) => error!("a byte was {was:#04x} and is now {is:#04x}"),
            _ => error!("{} bytes are now {}", before.len(), after.len()),
        };
        let fault = fault.within(record(at)).at_byte(at);
        Some(Self { layer, fault })
    }

    fn moved(self, place: impl FnOnce(Error) -> Error) -> Self {
        let fault = place(self.fault);
        Self { fault, ..self }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} layer: {}", self.layer, self.fault)
    }
}

/// One part or module, encoded again.
pub(crate) struct Rebuilt {
    bytes: Vec<u8>,
    deepest: Option<Layer>,
    difference: Option<Difference>,
}

impl Rebuilt {
    fn carried(payload: &[u8]) -> Self {
        Self {
            bytes: payload.to_vec(),
            deepest: None,
            difference: None,
        }
    }
}

/// Takes a file in any form to the typed model and back.
///
/// A file whose frame or modules cannot be decoded is an error. One that can, but comes back
/// otherwise, has a [`difference`](RoundTrip::difference).
pub fn round_trip(file: &[u8]) -> Result<RoundTrip> {
    let recognized = ShaderFile::recognize(file)?;
    let trip = recognized.input().and_then(|input| rebuild(&input));
    let mut trip = trip.map_err(|fault| recognized.locate(fault))?;
    trip.difference = (trip.difference).map(|it| it.moved(|fault| recognized.locate(fault)));
    let side_faults = trip.side_faults.into_iter();
    trip.side_faults = side_faults.map(|fault| recognized.locate(fault)).collect();
    trip.bytes = reassemble::wrapped(file, &recognized, trip.bytes)?;
    if recognized.wrapper() == Some(Wrapper::Pdb) {
        trip.layers.insert(0, Layer::Pdb);
        let own = || Difference::of_bytes(Layer::Pdb, (file, &trip.bytes), |_| "blocks".into());
        trip.difference = trip.difference.or_else(own);
    }
    Ok(trip)
}

fn rebuild(input: &Input) -> Result<RoundTrip> {
    if let Some((offset, bitcode)) = input.bitcode() {
        let rebuilt = module::rebuild(bitcode, offset)?;
        return Ok(RoundTrip {
            bytes: reassemble::framed_bitcode(input, &rebuilt.bytes)?,
            layers: layers(Layer::Bitstream, rebuilt.deepest),
            parts: Vec::new(),
            difference: rebuilt.difference,
            side_faults: Vec::new(),
        });
    }

    let (mut parts, mut payloads, mut difference) = (Vec::new(), Vec::new(), None);
    // A file without a module is nothing but its other parts.
    let holds_module = |part: &Part| reassemble::holds_module(part.tag, part.data);
    let has_module = input.parts().iter().any(holds_module);
    let mut side_faults = Vec::new();
    for part in input.parts() {
        let rebuilt = match part.decode(|payload| part::rebuild(part.tag, payload)) {
            Err(fault) if has_module && !holds_module(part) => {
                side_faults.push(fault);
                Rebuilt::carried(part.data)
            }
            rebuilt => rebuilt?,
        };
        let (tag, deepest) = (part.tag, rebuilt.deepest);
        parts.push(PartTrip { tag, deepest });
        payloads.push(rebuilt.bytes);
        difference = difference.or(rebuilt.difference.map(|it| it.moved(|it| part.locate(it))));
    }
    let container = reassemble::with_payloads(input, &payloads);
    let bytes = reassemble::framed(input, &container, Container::to_bytes)?;
    let own = || {
        Difference::of_bytes(Layer::Container, (input.bytes(), &bytes), |_| {
            "headers".into()
        })
    };
    let outermost = match input.form() {
        Form::Program => Layer::Part,
        _ => Layer::Container,
    };
    Ok(RoundTrip {
        layers: layers(outermost, parts.iter().filter_map(|it| it.deepest).max()),
        parts,
        difference: difference.or_else(own),
        side_faults,
        bytes,
    })
}

/// The layers of a shader from one to another.
fn layers(outermost: Layer, deepest: Option<Layer>) -> Vec<Layer> {
    use Layer::*;
    let passed = outermost..=deepest.unwrap_or(outermost);
    let all = [Container, Part, Bitstream, Module, Metadata];
    all.into_iter().filter(|it| passed.contains(it)).collect()
}
