//! Bitcode to typed metadata and back.

use dxil_base::{Error, Result, text::printable};
use dxil_bitcode::{
    Module,
    bitstream::{Bitstream, first_difference},
};

use super::{Difference, Layer, Rebuilt};
use crate::metadata::Records;

/// Offsets count from `start` bytes before the bitcode.
pub(super) fn rebuild(bitcode: &[u8], start: usize) -> Result<Rebuilt> {
    let shifted = |fault: Error| fault.shifted(start);
    let (mut module, layout) = Module::read_with_layout(bitcode).map_err(shifted)?;
    let records = Records::decode(&module)?.encode(&mut module)?;
    let bytes = module.write(&layout)?;
    let difference = match first_difference(bitcode, &bytes) {
        Some(fault) => Some(blame(bitcode, &module, fault).map_err(shifted)?),
        None => None,
    };
    Ok(Rebuilt {
        bytes,
        deepest: Some(match records[..] {
            [] => Layer::Module,
            _ => Layer::Metadata,
        }),
        difference: difference.map(|it| it.moved(shifted)),
    })
}

/// Finds the layer that made `fault`, by shorter trips that turn back at each layer in turn.
/// `encoded` is the module after its metadata was encoded.
fn blame(bitcode: &[u8], encoded: &Module, fault: Error) -> Result<Difference> {
    let lost_in = |layer, bytes: Vec<u8>| {
        first_difference(bitcode, &bytes).map(|fault| Difference { layer, fault })
    };
    // A block that the module reader skips may hold anything, and is no fault of the bitstream.
    let stream = Bitstream::read(bitcode).and_then(|stream| stream.write());
    if let Some(difference) = stream.ok().and_then(|it| lost_in(Layer::Bitstream, it)) {
        return Ok(difference);
    }
    let (module, layout) = Module::read_with_layout(bitcode)?;
    if let Some(difference) = lost_in(Layer::Module, module.write(&layout)?) {
        return Ok(difference);
    }
    Ok(Difference {
        layer: Layer::Metadata,
        fault: match changed_record(&module, encoded) {
            Some(name) => fault.within(format_args!("!{}", printable(name))),
            None => fault,
        },
    })
}

/// The name of the first named metadata that has lost or changed a node.
fn changed_record<'m>(before: &'m Module, after: &Module) -> Option<&'m [u8]> {
    let mut now = after.named_metadata.iter();
    let changed = before.named_metadata.iter().find(|was| {
        now.next()
            .is_none_or(|is| is.name != was.name || after[is.operands] != before[was.operands])
    });
    changed.map(|named| &before[named.name])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_that_is_encoded_wrongly_is_blamed_by_name() {
        let bitcode = std::fs::read("../fixtures/forms/decal-bare.bc").unwrap();
        let (mut module, layout) = Module::read_with_layout(&bitcode).unwrap();
        let mut records = Records::decode(&module).unwrap();
        records.resources.srvs[0].binding.space = 5;
        records.encode(&mut module).unwrap();
        let fault = first_difference(&bitcode, &module.write(&layout).unwrap()).unwrap();

        let Difference { layer, fault } = blame(&bitcode, &module, fault).unwrap();

        assert_eq!(layer, Layer::Metadata);
        assert_eq!(fault.context().next(), Some("!dx.resources"));
        assert!(fault.offset().unwrap().bit.is_some(), "{fault}");
    }
}
