//! A cbuffer's values by name.

use dxil_exec::Result;
use dxil_shader::Shader;

use crate::{bytes, fixture, parse, words};

/// The words of `b0`, given these fields.
fn laid_out(shader: &str, fields: &str) -> Result<Vec<u32>> {
    let mut pipeline = parse(&format!(
        "Buffers: [{{ Name: C, Fields: {{ {fields} }} }}]
DescriptorSets: [{{ Resources: [
  {{ Name: C, Kind: ConstantBuffer, DirectXBinding: {{ Register: 0, Space: 0 }} }}] }}]"
    ))?;
    pipeline.bind(&Shader::parse(&fixture(shader))?)?;
    Ok(words(bytes(&pipeline, "C")))
}

#[test]
fn arrays_have_rows_of_16_bytes() {
    let fields = "b: [1, 2], enabled: true, level: -2, spaced: [3, 4, 5], tucked: 6, \
                  'pairs[1]': [[7, 8], [9, 10]]";
    let words = laid_out("cbuffer_packing.o3.dxil", fields).unwrap();
    let float = f32::to_bits;
    let set: Vec<_> = words
        .into_iter()
        .enumerate()
        .filter(|it| it.1 != 0)
        .collect();
    #[rustfmt::skip]
    assert_eq!(set, [
        (1, float(1.0)), (2, float(2.0)), (10, 1), (11, -2i32 as u32),
        (12, float(3.0)), (16, float(4.0)), (20, float(5.0)), (21, float(6.0)),
        (32, 7), (33, 8), (36, 9), (37, 10),
    ]);
}

#[test]
fn bitfields_share_their_word() {
    let words = laid_out("bitfields.o3.dxil", "brush.height: 0xabc, brush.slope: -1").unwrap();
    assert_eq!(words[0], 0x7_fabc);
}

#[test]
fn a_matrix_is_given_row_by_row() {
    let matrix = "rows: [[1, 2, 3], [4, 5, 6]], columns: [[1, 2, 3], [4, 5, 6]]";
    let words = laid_out("run/matrices.cs.dxil", matrix).unwrap();
    let rows = [1, 2, 3, 0, 4, 5, 6, 0];
    let columns = [1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0];
    assert_eq!(words, [&rows[..], &columns].concat());
}

#[test]
fn a_wrong_field_is_named_with_its_line() {
    for (fields, wanted) in [
        ("brush.hight: 1", "no field \"hight\", only [height, slope"),
        ("brush.height: 4096", "does not fit"),
        ("brush.moisture: [1, 2]", "takes 1 values, and has 2"),
        ("brush: 1", "it is a struct"),
        ("'facing[0]': 1", "no such element"),
    ] {
        let fault = laid_out("bitfields.o3.dxil", fields)
            .unwrap_err()
            .to_string();
        assert!(
            fault.starts_with("line 2") && fault.contains(wanted),
            "{fault}"
        );
    }
}
