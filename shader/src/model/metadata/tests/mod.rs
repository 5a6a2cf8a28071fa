//! Records against modules that are built by hand, in shapes that DXC does not write.

mod properties;

use super::*;
use crate::Program;
use dxil_bitcode::ir::{ConstantKind, Metadata, MetadataId, Module, Type};
use dxil_container::{ComponentType, ResourceKind, ShaderKind};

type Operand = Option<MetadataId>;

/// Builds metadata without looking for equal items, as a careless producer would.
#[derive(Default)]
struct Builder(Module);

impl Builder {
    fn sized(&mut self, bits: u32, value: u64) -> Operand {
        let value = self.0.add_integer(bits, value);
        Some(self.0.add_metadata(Metadata::Value(value)))
    }

    fn int(&mut self, value: u64) -> Operand {
        self.sized(32, value)
    }

    fn string(&mut self, text: &str) -> Operand {
        let text = self.0.add_text(text);
        Some(self.0.add_metadata(Metadata::String(text)))
    }

    fn node(&mut self, operands: &[Operand]) -> Operand {
        let operands = self.0.add_list(operands.iter().copied());
        Some(self.0.add_metadata(Metadata::Node {
            distinct: false,
            operands,
        }))
    }

    fn ints(&mut self, values: &[u64]) -> Operand {
        let operands: Vec<_> = values.iter().map(|&value| self.int(value)).collect();
        self.node(&operands)
    }

    /// An `undef` of a struct with one member.
    fn struct_type(&mut self) -> Operand {
        let (name, members) = (Some(self.0.add_text("S")), [self.0.common.i32].into());
        let ty = self.0.add_type(Type::Struct {
            name,
            members,
            packed: false,
        });
        let undef = self.0.add_constant(ty, ConstantKind::Undef);
        Some(self.0.add_metadata(Metadata::Value(undef)))
    }

    fn srv(&mut self, space: Operand, properties: Operand) -> Operand {
        let (zero, one, kind) = (self.int(0), self.int(1), self.int(2));
        let (symbol, name) = (self.struct_type(), self.string("albedo"));
        self.node(&[zero, symbol, name, space, zero, one, kind, zero, properties])
    }

    fn finish(mut self, srvs: &[Operand], properties: Operand) -> Module {
        let list = self.node(srvs);
        let resources = self.node(&[list, None, None, None]);
        let name = self.string("main");
        let entry = self.node(&[None, name, None, resources, properties]);
        self.0.set_named("dx.resources", resources);
        self.0.set_named("dx.entryPoints", entry);
        self.0
    }

    fn with_field(mut self, field: Operand) -> Module {
        let (tag, ty, size) = (self.int(0), self.struct_type(), self.int(4));
        let annotation = self.node(&[size, field]);
        let list = self.node(&[tag, ty, annotation]);
        self.0.set_named("dx.typeAnnotations", list);
        self.0
    }
}

/// Named metadata as nested text, with the width of each integer.
fn spell(module: &Module, name: &str) -> String {
    fn list(module: &Module, operands: &[Operand]) -> String {
        let one = |operand: &Operand| match operand.map(|id| module[id]) {
            Some(Metadata::Node { operands, .. }) => {
                format!("{{{}}}", list(module, &module[operands]))
            }
            Some(Metadata::String(text)) => module[text].escape_ascii().to_string(),
            Some(Metadata::Value(value)) => match module[module.constant_type(value).unwrap()] {
                Type::Integer { bits } => format!("i{bits} {}", module.integer(value).unwrap()),
                _ => "value".into(),
            },
            _ => "null".into(),
        };
        operands.iter().map(one).collect::<Vec<_>>().join(", ")
    }
    list(module, module.named(name).unwrap())
}

fn tree(module: Module) -> (String, dxil_base::Result<()>) {
    let mut out = Vec::new();
    let result = Program::new(module).write_metadata(&mut out);
    (String::from_utf8(out).unwrap(), result)
}

/// Tags out of order, one repeated, one unknown, and integers of unusual widths.
fn odd_module() -> Module {
    let mut b = Builder::default();
    let tags = [
        b.int(77),
        b.string("new"),
        b.int(0),
        b.int(5),
        b.sized(8, 0),
        b.sized(16, 9),
    ];
    let (space, properties) = (b.sized(8, 3), b.node(&tags));
    let srv = b.srv(space, properties);
    let tags = [b.int(4), b.ints(&[8, 4, 1]), b.int(0), b.int(16)];
    let properties = b.node(&tags);
    b.finish(&[srv], properties)
}

#[test]
fn an_untouched_model_adds_nothing() {
    let mut module = odd_module();
    let before = format!("{module:?}");
    let names = Records::decode(&module)
        .unwrap()
        .encode(&mut module)
        .unwrap();
    assert_eq!(names, ["dx.entryPoints", "dx.resources"]);
    assert_eq!(format!("{module:?}"), before);
}

#[test]
fn a_change_keeps_tag_order_unknown_tags_and_widths() {
    let mut module = odd_module();
    let original = module.clone();
    let mut records = Records::decode(&module).unwrap();
    let srv = &mut records.resources.srvs[0];
    assert_eq!(
        (srv.ty.kind, srv.ty.element_type),
        (ResourceKind::TEXTURE_2D, ComponentType::F32)
    );
    (srv.binding.space, srv.binding.lower_bound) = (6, 7);
    srv.ty.element_type = ComponentType::F16;
    let entry = &mut records.entry_points[0].properties;
    entry.flags = ShaderFlags::WAVE_OPS;
    entry.kind = Some(ShaderKind::COMPUTE);
    records.encode(&mut module).unwrap();

    let srvs = "{{{i32 0, value, albedo, i8 6, i32 7, i32 1, i32 2, i32 0, \
                {i32 77, new, i32 0, i32 5, i8 0, i16 8}}}, null, null, null}";
    assert_eq!(spell(&module, "dx.resources"), srvs);
    let properties = "{i32 4, {i32 8, i32 4, i32 1}, i32 0, i32 524288, i32 8, i32 5}";
    assert_eq!(
        spell(&module, "dx.entryPoints"),
        format!("{{null, main, null, {srvs}, {properties}}}")
    );
    // The range's id and its sample count shared a constant with the register.
    assert!(module.metadata.starts_with(&original.metadata));
    assert!(module.constants.starts_with(&original.constants));
}

#[test]
fn a_value_that_outgrows_its_integer_gets_a_wider_one() {
    let mut module = odd_module();
    let mut records = Records::decode(&module).unwrap();
    records.resources.srvs[0].binding.space = 1000;
    records.entry_points[0].properties.flags = ShaderFlags::REQUIRES_GROUP;
    records.entry_points[0].properties.num_threads = None;
    records.encode(&mut module).unwrap();
    let entry = spell(&module, "dx.entryPoints");
    assert!(entry.contains("albedo, i32 1000,"), "{entry}");
    assert!(entry.ends_with("{i32 0, i64 1099511627776}}"), "{entry}");
}

#[test]
fn the_tree_names_fields_and_numbers_unknown_tags() {
    let (text, result) = tree(odd_module());
    result.unwrap();
    for line in [
        "      name: \"albedo\"\n",
        "      element_type: F32\n",
        "      tag 77: \"new\"\n",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert!(
        text.contains("flags: EnableRawAndStructuredBuffers\n      num_threads: 8, 4, 1\n"),
        "{text}"
    );
}

#[test]
fn a_malformed_record_is_located_and_spares_the_others() {
    let mut b = Builder::default();
    let space = b.string("three");
    let srv = b.srv(space, None);
    let module = b.finish(&[srv], None);
    let program = Program::new(module.clone());
    assert_eq!(
        program.resources().unwrap_err().to_string(),
        format!(
            "!dx.entryPoints: resources: srvs: [0]: space: expected an integer, found a string \
             (in metadata record {})",
            srv.unwrap().index()
        )
    );
    assert_eq!(&module[program.main_entry_point().unwrap().name], b"main");
    let (text, result) = tree(module);
    assert!(text.contains("name: \"main\"") && result.is_err());
}

#[test]
fn a_cycle_meets_a_limit() {
    let mut b = Builder::default();
    let (tag, list) = (b.int(11), b.node(&[None]));
    let field = b.node(&[tag, list]);
    let Metadata::Node { operands, .. } = b.0[list.unwrap()] else {
        unreachable!()
    };
    b.0[operands][0] = field;
    let error = Records::decode(&b.with_field(field)).unwrap_err();
    assert!(error.message().contains("METADATA_NESTING"), "{error}");
}

#[test]
fn sharing_that_multiplies_meets_a_limit() {
    let mut b = Builder::default();
    let (tag, mut field) = (b.int(11), b.node(&[]));
    for _ in 0..8 {
        let list = b.node(&[field; 100]);
        field = b.node(&[tag, list]);
    }
    let error = Records::decode(&b.with_field(field)).unwrap_err();
    assert!(error.message().contains("METADATA_OPERANDS"), "{error}");
}

#[test]
fn view_id_words_split_by_stage() {
    let words = [2, 3, 0b100, 0b001, 0b101, 1, 0b010];
    let state = ViewIdState::parse(&words, ShaderKind::DOMAIN, true).unwrap();
    let outputs = state.streams[0];
    assert_eq!(outputs.on_view_id().collect::<Vec<_>>(), [2]);
    assert_eq!(outputs.inputs_of(0).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(state.patch_constants.inputs_of(1).collect::<Vec<_>>(), [0]);
    let error = ViewIdState::parse(&words, ShaderKind::HULL, true).unwrap_err();
    assert_eq!(
        error.message(),
        "dependency table: expected 2 words, found 0"
    );
}
