//! What decodes, encodes to the same bytes; and what is edited, decodes.

#![no_main]

use dxil_bitcode::Module;
use dxil_container::{FourCc, ResourceClass, input::Input};
use dxil_shader::{
    edit::{Edit, Rebind, Register},
    roundtrip::round_trip,
};

dxil_fuzz::mutate_records!();

/// A module that is read with its layout takes none of the reader's short cuts.
fn compare_readers(file: &[u8]) -> Option<()> {
    let input = Input::parse(file).ok()?;
    let bitcode = input.part(FourCc::DXIL)?.program().ok()?.bitcode;
    let plain = Module::read_with_layout(bitcode).map(|(module, _)| module);
    let [plain, quick] = [plain, Module::read(bitcode)].map(|it| format!("{:?}", it.ok()));
    assert!(plain == quick);
    Some(())
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    compare_readers(file);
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
