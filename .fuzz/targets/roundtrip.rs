//! What decodes, encodes to the same bytes; and what is edited, decodes.

#![no_main]

use dxil_container::ResourceClass;
use dxil_shader::{
    edit::{Edit, Rebind, Register},
    roundtrip::round_trip,
};

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(trip) = round_trip(file) else {
        return;
    };
    // The one known loss; see docs/roundtrip.md.
    if let Some(difference) = trip.difference.filter(|it| it.fault.part() != Some("SRCI")) {
        panic!("{difference}");
    }
    let moved = Rebind::new("t0", Register::new(ResourceClass::SRV, 1000, 77));
    if let Ok(edited) = Edit::new().rebind(moved).apply(file) {
        round_trip(&edited.bytes).unwrap();
    }
});
