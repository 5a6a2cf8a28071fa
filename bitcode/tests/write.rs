//! A module that is changed through the API is written with that change and no other.

use dxil_bitcode::{
    Layout, Module,
    bitstream::{Bitstream, Entry, MAGIC, UNABBREVIATED},
    ir::{ConstantKind, Metadata, MetadataId, Type},
    text::Printer,
};
use proptest::{collection::vec, option, prelude::*, sample::Index, test_runner::RngSeed};
use std::sync::LazyLock;

/// DXC's encodings and other producers', with and without debug information.
const FIXTURES: [&str; 9] = [
    "loops.o3.dxil",
    "loops.debug.dxil",
    "every_class.library.dxil",
    "handles.high.dxil",
    "forms/long-vbrs.dxil",
    "forms/shared-settype.dxil",
    "forms/unabbreviated.dxil",
    "forms/rare-constants.bc",
    "forms/rare-instructions.bc",
];

// The codes of the records that the tests change.
const SETTYPE: u32 = 1;
const INTEGER: u32 = 4;
const SYMBOL: u32 = 1;

struct Sample {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    module: Module,
    layout: Layout,
}

/// Every module in a file. In a container, the word before the bitcode is its size.
fn modules_in(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = (0..file.len()).filter(|&at| file[at..].starts_with(&MAGIC));
    starts.map(|at| match file[..at].last_chunk() {
        Some(&size) => &file[at..][..u32::from_le_bytes(size) as usize],
        None => file,
    })
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let files = FIXTURES.map(|name| std::fs::read(format!("../fixtures/{name}")).unwrap());
    let sample = |bytes: &[u8]| {
        let (module, layout) = Module::read_with_layout(bytes).unwrap();
        Sample {
            bytes: bytes.to_vec(),
            entries: Bitstream::read(bytes).unwrap().entries,
            module,
            layout,
        }
    };
    (files.iter().flat_map(|file| modules_in(file)).map(sample)).collect()
});

type Record = (u32, Vec<u64>);

/// Writes `edited`, and gives the old and new form of the one record that then differs, if any.
fn only_change(sample: &Sample, edited: &Module) -> Option<[Record; 2]> {
    let written = edited.write(&sample.layout).unwrap();
    let entries = Bitstream::read(&written).unwrap().entries;
    assert_eq!(entries.len(), sample.entries.len());
    let mut changes = sample.entries.iter().zip(&entries).filter(|(a, b)| a != b);
    let (old, new) = changes.next()?;
    assert_eq!(changes.next(), None);
    Some([old, new].map(|entry| match entry {
        Entry::Record { code, operands, .. } => (*code, operands.clone()),
        _ => panic!("{entry:?} has changed"),
    }))
}

fn text(module: &Module) -> String {
    let mut out = Vec::new();
    let printer = Printer::new(module);
    printer.write(&mut out, &mut |_, _, _| {}).unwrap();
    String::from_utf8_lossy(&out).into()
}

fn reread(module: &Module, layout: &Layout) -> Module {
    Module::read(&module.write(layout).unwrap()).unwrap()
}

/// How many of the module's metadata come before any function's, and so keep their ids in the file.
fn shared_metadata(module: &Module) -> usize {
    let own = module.bodies().map(|(_, it)| it.metadata.indices().len());
    module.metadata.len() - own.sum::<usize>()
}

fn operand() -> impl Strategy<Value = Option<u64>> {
    option::weighted(
        0.9,
        prop_oneof![3 => 0..4u64, 3 => 0..80u64, 1 => (0..40).prop_map(|bit| 1u64 << bit)],
    )
}

fn assert_readers_agree(bytes: &[u8]) {
    let plain = Module::read_with_layout(bytes).map(|(module, _)| module);
    let mut quick = Module::read(bytes);
    assert!(format!("{quick:?}") == format!("{plain:?}"));
    quick.iter_mut().for_each(Module::recycle);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A module that is read with its layout takes no short cut.
    #[test]
    fn the_quick_reader_agrees_with_the_plain_one(
        sample: Index,
        changes in vec((any::<Index>(), any::<Index>(), operand()), 12),
        flips in vec((any::<Index>(), 0..8u8), 4),
    ) {
        let sample = sample.get(&SAMPLES);
        assert_readers_agree(&sample.bytes);
        let whole = Bitstream::read(&sample.bytes).unwrap();
        for (which, place, new) in changes {
            let mut stream = whole.clone();
            if let Entry::Record { operands, .. } = which.get_mut(&mut stream.entries) {
                let place = place.index(operands.len() + 1);
                match (operands.get_mut(place), new) {
                    (Some(operand), Some(new)) => *operand = new,
                    (Some(_), None) => _ = operands.remove(place),
                    (None, new) => operands.extend(new),
                }
            }
            stream.write().inspect(|bytes| assert_readers_agree(bytes)).ok();
        }
        for (place, bit) in flips {
            let mut bytes = sample.bytes.clone();
            *place.get_mut(&mut bytes) ^= 1 << bit;
            assert_readers_agree(&bytes);
        }
    }

    #[test]
    fn a_constant_changes_one_record(sample: Index, which: Index, value: i32) {
        let sample = sample.get(&SAMPLES);
        let mut module = sample.module.clone();
        let i32 = module.common.i32;
        let integers = module.constants.iter_mut().filter(|it| it.ty == i32);
        let mut integers: Vec<_> = integers.filter(|it| matches!(it.kind, ConstantKind::Integer(_))).collect();
        let new = ConstantKind::Integer(value.into());
        let old = std::mem::replace(&mut which.get_mut(&mut integers).kind, new);
        prop_assume!(old != new);
        // Another index into a struct gives an address another type, and is refused.
        prop_assume!(!module.verify().iter().any(|flaw| flaw.message.contains("the indices")));

        let [_, written] = only_change(sample, &module).unwrap();
        let spelling = u64::from(value.unsigned_abs()) << 1 | u64::from(value < 0);
        prop_assert_eq!(written, (INTEGER, vec![spelling]));
    }

    /// Names of each kind outgrow the abbreviations for the kinds before it.
    #[test]
    fn a_name_changes_one_record(
        sample: Index,
        which: Index,
        name in prop_oneof![vec(b'a'..=b'z', 9..40), vec(1..128u8, 9..40), vec(1..=255u8, 9..40)],
    ) {
        let sample = sample.get(&SAMPLES);
        let mut module = sample.module.clone();
        let named = module.iter_globals().filter(|(_, it)| !it.name.is_empty());
        let id = which.get(&named.collect::<Vec<_>>()).0;
        module[id].name = module.add_text(&name);

        let [(_, old), written] = only_change(sample, &module).unwrap();
        let operands = [old[0]].into_iter().chain(name.iter().map(|&byte| byte.into()));
        prop_assert_eq!(written, (SYMBOL, operands.collect()));
        let again = reread(&module, &sample.layout);
        prop_assert_eq!(again.name(id), name);
    }

    #[test]
    fn a_metadata_operand_changes_one_record(
        sample: Index,
        which: Index,
        place: Index,
        target in option::of(any::<Index>()),
    ) {
        let sample = sample.get(&SAMPLES);
        let mut module = sample.module.clone();
        let lists = module.metadata.iter().filter_map(|item| match *item {
            Metadata::Node { operands, .. } if !operands.is_empty() => Some(operands),
            _ => None,
        });
        let lists: Vec<_> = lists.collect();
        prop_assume!(!lists.is_empty());
        let list = *which.get(&lists);
        let at = place.index(list.len());
        let target = target.map(|it| MetadataId::new(it.index(shared_metadata(&module))));
        prop_assume!(std::mem::replace(&mut module[list][at], target) != target);

        let [mut expected, written] = only_change(sample, &module).unwrap();
        expected.1[at] = target.map_or(0, |id| id.index() as u64 + 1);
        prop_assert_eq!(written, expected);
    }
}

#[test]
fn an_untouched_module_gives_its_bytes() {
    assert!(SAMPLES.len() > FIXTURES.len());
    for sample in SAMPLES.iter() {
        assert!(sample.module.write(&sample.layout).unwrap() == sample.bytes);
    }
}

#[test]
fn the_layout_holds_nothing_of_the_module() {
    for (index, sample) in SAMPLES.iter().enumerate() {
        let another = &SAMPLES[(index + 1) % SAMPLES.len()].layout;
        for layout in [&Layout::default(), another] {
            assert_eq!(text(&reread(&sample.module, layout)), text(&sample.module));
        }
    }
}

/// DXC sizes the fields for type ids and value ids by how many there are.
#[test]
fn new_types_and_values_outgrow_fixed_widths() {
    const ADDED: u64 = 1000;
    for sample in SAMPLES.iter() {
        let mut module = sample.module.clone();
        let element = module.common.i32;
        let array = |len| module.add_type(Type::Array { len, element });
        let ty = (1..=ADDED).map(array).last().unwrap();
        let members: Vec<_> = (0..ADDED).map(|it| module.add_integer(32, it)).collect();
        let members = ConstantKind::Aggregate(module.add_list(members));
        let constant = module.add_constant(ty, members);
        let operand = module.add_metadata(Metadata::Value(constant));
        let node = Metadata::Node {
            distinct: false,
            operands: module.add_list([Some(operand)]),
        };
        let node = module.add_metadata(node);
        module.set_named("added", [node]);

        let written = module.write(&sample.layout).unwrap();
        let printed = text(&Module::read(&written).unwrap());
        assert_eq!(printed, text(&module));
        assert!(printed.contains("i32 998, i32 999]}"));
        let type_in_full = Entry::Record {
            abbreviation: UNABBREVIATED,
            code: SETTYPE,
            operands: vec![ty.index() as u64],
        };
        assert!(
            Bitstream::read(&written)
                .unwrap()
                .entries
                .contains(&type_in_full)
        );
    }
}

#[test]
fn a_module_without_its_bodies_is_refused() {
    let has_code = |sample: &&Sample| sample.module.bodies().next().is_some();
    let sample = SAMPLES.iter().find(has_code).unwrap();
    let module = Module::read_declarations(&sample.bytes).unwrap();
    let error = module.write(&sample.layout).unwrap_err();
    assert!(error.message().contains("has no body"), "{error}");
}

/// Clang states one type for the addresses in two groupshared arrays of different elements.
#[test]
fn a_constant_address_has_the_type_that_its_operands_give() {
    let file = std::fs::read("../fixtures/forms/shared-settype.dxil").unwrap();
    let module = Module::read(modules_in(&file).last().unwrap()).unwrap();
    let listing = std::fs::read_to_string("../fixtures/forms/shared-settype.listing").unwrap();
    let addresses = |text: &str| -> Vec<String> {
        let lines = text
            .lines()
            .filter(|line| line.contains("getelementptr inbounds ("));
        lines
            .map(|line| line.split("  ;").next().unwrap().into())
            .collect()
    };
    assert!(addresses(&listing).len() > 1);
    assert_eq!(addresses(&text(&module)), addresses(&listing));
}
