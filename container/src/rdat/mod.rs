//! RDAT: what the runtime reads of a library. PDBI holds the same format.
//!
//! It is tables of records, and three pools that the records refer to: strings, arrays of words,
//! and bytes. [`RuntimeData`] resolves the references and [`Builder`] makes new ones.

mod builder;
mod codec;
mod dump;
mod field;
mod records;

use std::borrow::Cow;

pub use builder::Builder;
use field::Spare;
pub use field::{Array, BytesRef, Item, Ref, Row, StringRef};
pub use records::*;

use crate::strings::string_at;

/// The reference to nothing.
const NULL: u32 = u32::MAX;

/// The records of one type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table<T> {
    /// The records, in file order.
    pub rows: Vec<T>,
    /// The bytes from one record to the next. Fields beyond it are not stored.
    pub stride: usize,
    spare: Spare,
}

impl<T: Row> Default for Table<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            stride: T::SIZE.next_multiple_of(4),
            spare: Spare::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Pools<'a> {
    strings: Cow<'a, [u8]>,
    /// Each array is its length, then its items.
    words: Vec<u32>,
    bytes: Cow<'a, [u8]>,
}

impl Pools<'_> {
    fn array(&self, offset: u32) -> Option<&[u32]> {
        let (&length, rest) = self.words.get(offset as usize..)?.split_first()?;
        rest.get(..length as usize)
    }

    fn bytes(&self, bytes: BytesRef) -> Option<&[u8]> {
        self.bytes
            .get(bytes.offset as usize..)?
            .get(..bytes.size as usize)
    }
}

/// Something done to each table, whatever its type.
trait Visitor {
    fn visit<T: Row>(&mut self);
}

/// Declares the tables, in the order in which DXC prints them: each one's record, the number of its
/// section, DXC's name for it and, for a record that has grown, its first size.
macro_rules! tables {
    ($($field:ident: $row:ident = $section:literal, $name:literal $(, $first_size:literal)?;)*) => {
        /// The payload of RDAT.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct RuntimeData<'a> {
            $(
                #[doc = concat!("`", $name, "`.")]
                pub $field: Table<$row>,
            )*
            pools: Pools<'a>,
            layout: codec::Layout<'a>,
        }

        $(impl Row for $row {
            const SECTION: u32 = $section;
            const TABLE_NAME: &str = $name;
            $(const FIRST_SIZE: usize = $first_size;)?

            fn table<'d>(data: &'d RuntimeData) -> &'d Table<Self> {
                &data.$field
            }

            fn table_mut<'d>(data: &'d mut RuntimeData) -> &'d mut Table<Self> {
                &mut data.$field
            }
        })*

        fn each_table(visitor: &mut impl Visitor) {
            $(visitor.visit::<$row>();)*
        }
    };
}

tables! {
    resources: Resource = 3, "ResourceTable";
    functions: Function = 4, "FunctionTable", 44;
    node_ids: NodeId = 7, "NodeIDTable";
    node_attributes: NodeAttribute = 9, "NodeShaderFuncAttribTable";
    port_attributes: PortAttribute = 8, "NodeShaderIOAttribTable";
    node_ports: NodePort = 10, "IONodeTable";
    nodes: NodeInfo = 11, "NodeShaderInfoTable";
    signature_elements: SignatureElement = 13, "SignatureElementTable";
    vertex_shaders: VertexInfo = 14, "VSInfoTable";
    pixel_shaders: PixelInfo = 15, "PSInfoTable";
    hull_shaders: HullInfo = 16, "HSInfoTable";
    domain_shaders: DomainInfo = 17, "DSInfoTable";
    geometry_shaders: GeometryInfo = 18, "GSInfoTable";
    compute_shaders: ComputeInfo = 19, "CSInfoTable";
    mesh_shaders: MeshInfo = 20, "MSInfoTable";
    amplification_shaders: AmplificationInfo = 21, "ASInfoTable";
    pdb_libraries: PdbLibrary = 0x1_0003, "DxilPdbInfoLibraryTable";
    pdb_sources: PdbSource = 0x1_0002, "DxilPdbInfoSourceTable";
    pdb_infos: PdbInfo = 0x1_0001, "DxilPdbInfoTable";
    subobjects: Subobject = 6, "SubobjectTable";
}

impl RuntimeData<'_> {
    /// The string, which is empty for a reference to none.
    pub fn string(&self, string: StringRef) -> &[u8] {
        string_at(&self.pools.strings, string.0).unwrap_or_default()
    }

    /// The bytes.
    pub fn bytes(&self, bytes: BytesRef) -> &[u8] {
        self.pools.bytes(bytes).unwrap_or_default()
    }

    /// The record, if its table has it.
    pub fn get<T: Row>(&self, record: Ref<T>) -> Option<&T> {
        T::table(self).rows.get(record.0 as usize)
    }

    /// The items of an array.
    pub fn array<T: Item>(&self, array: Array<T>) -> impl ExactSizeIterator<Item = T> + Clone {
        let words = self.pools.array(array.0).unwrap_or_default();
        words.iter().map(|&word| T::from_word(word))
    }
}
