//! The Resource Bindings table.

use crate::Program;
use crate::metadata::{Resource, ResourceType};
use dxil_base::{Result, limits::OUTPUT_SIZE, text::Put};
use dxil_container::{ResourceClass, ResourceKind};

/// Whose words and columns a table of resources uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// As `dxc -dumpbin` prints it.
    #[default]
    Dxc,
    /// As LLVM's DirectX back end prints it.
    Llvm,
}

struct Table {
    rule: &'static str,
    /// The classes in order, each with its name and the prefixes of its ids and registers.
    classes: [(ResourceClass, [&'static str; 3]); 4],
    name_width: usize,
    /// The widths of the other columns, which a longer text overflows.
    widths: [usize; 6],
    gap: &'static str,
}

const DXC: Table = Table {
    rule: "\
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
",
    classes: [
        (ResourceClass::CBUFFER, ["cbuffer", "CB", "cb"]),
        (ResourceClass::SAMPLER, ["sampler", "S", "s"]),
        (ResourceClass::SRV, ["texture", "T", "t"]),
        (ResourceClass::UAV, ["UAV", "U", "u"]),
    ],
    name_width: 31,
    widths: [10, 8, 12, 8, 15, 6],
    gap: "",
};

const LLVM: Table = Table {
    rule: "\
; Name                                 Type  Format         Dim      ID      HLSL Bind     Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ---------
",
    classes: [
        (ResourceClass::SRV, ["SRV", "T", "t"]),
        (ResourceClass::UAV, ["UAV", "U", "u"]),
        (ResourceClass::CBUFFER, ["cbuffer", "CB", "cb"]),
        (ResourceClass::SAMPLER, ["sampler", "S", "s"]),
    ],
    name_width: 30,
    widths: [10, 7, 11, 7, 14, 9],
    gap: " ",
};

/// By `ComponentType`.
#[rustfmt::skip]
const FORMATS: [&str; 19] = [
    "invalid", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "snorm_f16",
    "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64", "p32i8", "p32u8",
];

/// By `ResourceKind`.
#[rustfmt::skip]
const DIMENSIONS: [&str; 19] = [
    "invalid", "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray",
    "buf", "rawbuf", "structbuf", "cbuffer", "sampler", "tbuffer", "ras", "fbtex2d", "fbtex2darray",
];

pub(super) fn write(program: &Program, dialect: Dialect, out: &mut Vec<u8>) -> Result<()> {
    let resources = program.resources()?;
    let table = match dialect {
        Dialect::Dxc => &DXC,
        Dialect::Llvm => &LLVM,
    };
    out.put(";\n; Resource Bindings:\n;\n").put(table.rule);
    let mut cell = Vec::with_capacity(32);
    for (class, words) in table.classes {
        for resource in resources.of_class(class) {
            let name = &program.module()[resource.name];
            out.put("; ").put_left(name, table.name_width);
            for (column, width) in table.widths.into_iter().enumerate() {
                cell.clear();
                put_cell(resource, column, words, dialect, &mut cell);
                out.put(table.gap).put_right(&cell, width);
            }
            out.push(b'\n');
            OUTPUT_SIZE.check(out.len())?;
        }
    }
    out.put(";\n");
    Ok(())
}

fn put_cell(
    resource: &Resource,
    column: usize,
    [class, id, register]: [&str; 3],
    dialect: Dialect,
    cell: &mut Vec<u8>,
) {
    let (ty, binding) = (&resource.ty, resource.binding);
    let is_view = matches!(ty.class, ResourceClass::SRV | ResourceClass::UAV);
    match column {
        0 => cell.put(class),
        1 | 2 if !is_view => cell.put("NA"),
        1 => cell.put(format(ty, dialect)),
        2 if ty.kind.is_multisampled() && (ty.sample_count != 0 || dialect == Dialect::Llvm) => {
            cell.put(dimension(ty)).put_int(ty.sample_count)
        }
        2 => cell.put(dimension(ty)),
        3 => cell.put(id).put_int(binding.id),
        4 => match (
            cell.put(register).put_int(binding.lower_bound),
            binding.space,
        ) {
            (cell, 0) => cell,
            (cell, space) => cell.put(",space").put_int(space),
        },
        _ if binding.is_unbounded() => cell.put("unbounded"),
        _ => cell.put_int(binding.size),
    };
}

fn format(ty: &ResourceType, dialect: Dialect) -> &'static str {
    match ty.kind {
        ResourceKind::RAW_BUFFER => "byte",
        ResourceKind::STRUCTURED_BUFFER => "struct",
        kind if dialect == Dialect::Llvm && !kind.is_typed() => "NA",
        _ => FORMATS
            .get(ty.element_type.0 as usize)
            .unwrap_or(&FORMATS[0]),
    }
}

fn dimension(ty: &ResourceType) -> &'static str {
    match ty.kind {
        ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER => match ty.class {
            ResourceClass::SRV => "r/o",
            _ if ty.has_counter => "r/w+cnt",
            _ => "r/w",
        },
        kind => DIMENSIONS.get(kind.0 as usize).unwrap_or(&DIMENSIONS[0]),
    }
}
