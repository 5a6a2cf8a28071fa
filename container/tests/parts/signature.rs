//! ISG1, OSG1 and PSG1.

use dxil_container::{FourCc, signature::Signature};

use crate::{payload, set_word};

#[test]
fn an_edit_is_written() {
    let bytes = payload("forward_pbr.basic.dxil", FourCc::ISG1);
    let mut signature = Signature::parse(&bytes).unwrap();
    signature.elements[0].register = 9;
    let mut expected = bytes.clone();
    set_word(&mut expected, 8 + 20, 9);
    assert_eq!(signature.to_bytes().unwrap(), expected);

    signature.elements[0].name = b"RENAMED";
    signature.elements.pop();
    let written = signature.to_bytes().unwrap();
    let summary = |signature: &Signature| -> Vec<_> {
        signature
            .elements
            .iter()
            .map(|it| (it.name.to_vec(), it.index, it.register, it.mask))
            .collect()
    };
    assert_eq!(
        summary(&Signature::parse(&written).unwrap()),
        summary(&signature)
    );
}

#[test]
fn a_name_outside_the_part_is_located() {
    let mut bytes = payload("forward_pbr.basic.dxil", FourCc::ISG1);
    set_word(&mut bytes, 8 + 32 + 4, 70_000);
    let fault = Signature::parse(&bytes).unwrap_err().to_string();
    assert!(
        fault.starts_with("byte 40: signature element 1: the name at offset 70000"),
        "{fault}"
    );
}

#[test]
fn one_long_name_cannot_be_multiplied() {
    let count = 300;
    let mut bytes = vec![0; 8 + 32 * count];
    let name = bytes.len() as u32;
    set_word(&mut bytes, 0, count as u32);
    set_word(&mut bytes, 4, 8);
    (0..count).for_each(|number| set_word(&mut bytes, 12 + 32 * number, name));
    bytes.extend([b'x'; 1 << 16].into_iter().chain([0]));
    assert!(
        Signature::parse(&bytes)
            .unwrap_err()
            .message()
            .contains("SEMANTIC_NAMES_SIZE")
    );
}
