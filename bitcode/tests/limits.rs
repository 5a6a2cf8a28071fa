//! Small files that ask for a great deal are refused by the name of a limit.

use dxil_base::limits::{self, Limit};
use dxil_bitcode::{
    Layout, Module, Result,
    bitstream::{Abbreviation, Bitstream, Entry, Field, MAGIC, UNABBREVIATED},
    ir::{ConstantKind, Metadata, Op, Type, Value},
    text::Printer,
};

const MODULE: u32 = 8;
const CONSTANTS: u32 = 11;
const TYPES: u32 = 17;
const INTEGER_TYPE: u32 = 7;

#[track_caller]
fn is_refused<T>(result: Result<T>, limit: Limit) {
    let error = result.err().expect("a refusal");
    assert!(error.message().contains(limit.name), "{error}");
}

/// Makes a constant part of what is printed, and reads the module back.
fn with_constant(mut module: Module, constant: Value) -> Result<Module> {
    let operand = module.add_metadata(Metadata::Value(constant));
    let (distinct, operands) = (false, module.add_list([Some(operand)]));
    let node = module.add_metadata(Metadata::Node { distinct, operands });
    module.set_named("kept", [node]);
    Module::read(&module.write(&Layout::default())?)
}

fn record(code: u32, operands: &[u64]) -> Entry {
    Entry::Record {
        abbreviation: UNABBREVIATED,
        code,
        operands: operands.into(),
    }
}

/// Reads a module that has these types and constants, and that the writer would refuse.
fn read_records(types: Vec<Entry>, constants: Vec<Entry>) -> Result<Module> {
    let enter = |id| Entry::Enter { id, width: 3 };
    let count = record(1, &[types.len() as u64]);
    let mut stream = Bitstream::default();
    stream.entries = vec![enter(MODULE), enter(TYPES), count];
    stream.entries.extend(types);
    stream.entries.extend([Entry::End, enter(CONSTANTS)]);
    stream.entries.extend(constants);
    stream.entries.extend([Entry::End, Entry::End]);
    Module::read(&stream.write().unwrap())
}

fn print(module: &Module) -> Result<()> {
    Printer::new(module).write(&mut Vec::new(), &mut |_, _, _| {})
}

#[test]
fn blocks_inside_blocks() {
    // Each enters a block with ids of two bits, and gives it a length.
    let header = [0x21, 0x08, 0, 0, 1, 0, 0, 0];
    let bytes = [&MAGIC[..], &header.repeat(1000)].concat();
    is_refused(Bitstream::read(&bytes), limits::BLOCK_NESTING);
}

#[test]
fn abbreviations_that_every_block_looks_through() {
    let (limit, block_info, set_block) = (limits::SHARED_ABBREVIATIONS, 0, 1);
    let abbreviation = Abbreviation::new(&[Field::Literal(1)], None).unwrap();
    let mut stream = Bitstream::default();
    stream.entries = vec![
        Entry::Enter {
            id: block_info,
            width: 2,
        },
        Entry::Record {
            abbreviation: UNABBREVIATED,
            code: set_block,
            operands: vec![9],
        },
    ];
    stream
        .entries
        .extend(vec![Entry::Define(abbreviation); limit.max]);
    stream.entries.push(Entry::End);
    let bytes = stream.write().unwrap();
    assert_eq!(Bitstream::read(&bytes).unwrap().entries, stream.entries);
    let twice = [&bytes[..], &bytes[MAGIC.len()..]].concat();
    is_refused(Bitstream::read(&twice), limit);
}

#[test]
fn operands_that_cost_no_bits() {
    let (id, width) = (MODULE, 3);
    let literals = Abbreviation::new(&[Field::Literal(99); 500], None).unwrap();
    let record = Entry::Record {
        abbreviation: UNABBREVIATED + 1,
        code: 99,
        operands: vec![99; 499],
    };
    let mut stream = Bitstream::default();
    stream.entries = vec![Entry::Enter { id, width }, Entry::Define(literals)];
    stream.entries.extend(vec![record; 1000]);
    stream.entries.push(Entry::End);
    let bytes = stream.write().unwrap();
    is_refused(Module::read(&bytes), limits::OPERANDS_PER_BIT);
}

#[test]
fn types_inside_types() {
    let nested = |depth| {
        let mut module = Module::default();
        let i32 = module.common.i32;
        let array = |element, _| module.add_type(Type::Array { len: 1, element });
        let ty = (0..depth).fold(i32, array);
        let constant = module.add_constant(ty, ConstantKind::Null);
        with_constant(module, constant)
    };
    print(&nested(limits::TYPE_NESTING.max - 1).unwrap()).unwrap();
    is_refused(nested(limits::TYPE_NESTING.max + 1), limits::TYPE_NESTING);

    let array = |element| record(11, &[1, element]);
    let mut types = vec![record(INTEGER_TYPE, &[32])];
    types.extend((0..limits::TYPE_NESTING.max as u64).map(array));
    is_refused(read_records(types, Vec::new()), limits::TYPE_NESTING);
}

#[test]
fn a_struct_that_holds_itself_through_a_function_type() {
    let (named_struct, function) = (20, 21);
    let types = vec![record(function, &[0, 1]), record(named_struct, &[0, 0])];
    is_refused(read_records(types, Vec::new()), limits::TYPE_NESTING);
}

/// Sums that cannot be folded, each of which uses the one before `uses` times.
fn sums(depth: usize, uses: usize) -> Result<Module> {
    let text =
        "@g = external global i32\n@h = global i32 add (i32 ptrtoint (i32* @g to i32), i32 1)";
    let mut module = Module::parse_text(text.as_bytes())?;
    let first = module.globals[1].variable().unwrap().initializer.unwrap();
    let ConstantKind::Expression {
        op: op @ Op::Binary { .. },
        ..
    } = module.constant(first).unwrap().kind
    else {
        panic!("the sum is kept");
    };
    let sum = |last, _| {
        let operands = module.add_list([last, if uses == 2 { last } else { first }]);
        module.add_constant(module.common.i32, ConstantKind::Expression { op, operands })
    };
    let constant = (0..depth).fold(first, sum);
    with_constant(module, constant)
}

#[test]
fn constants_inside_constants() {
    let limit = limits::CONSTANT_NESTING;
    print(&sums(limit.max - 3, 1).unwrap()).unwrap();
    is_refused(sums(limit.max, 1), limit);

    let (undef, sum) = (3, 10);
    let mut constants = vec![record(undef, &[])];
    constants.extend((0..limit.max as u64).map(|last| record(sum, &[0, last, last])));
    let types = vec![record(INTEGER_TYPE, &[32])];
    is_refused(read_records(types, constants), limit);
}

#[test]
fn text_that_doubles_at_every_level() {
    is_refused(print(&sums(100, 2).unwrap()), limits::OUTPUT_SIZE);
}
