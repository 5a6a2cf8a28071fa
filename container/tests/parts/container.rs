//! The header, the part table and the digest.

use dxil_container::{Container, DigestState, FourCc, Program, ShaderKind, Version};

use crate::{fixture, payload, set_word};

/// What DXC's debug variant gives for a container with no parts.
const DEBUG_DIGEST: u128 = 0xd330_7ec1_68d8_3f5a_b733_de37_8aab_b9ad;

fn state(bytes: &[u8]) -> DigestState {
    Container::parse(bytes).unwrap().digest_state()
}

#[test]
fn the_digest_has_five_states() {
    let mut bytes = fixture("forms/decal.dxil");
    assert_eq!(state(&bytes), DigestState::Valid);
    *bytes.last_mut().unwrap() ^= 1;
    assert_eq!(state(&bytes), DigestState::Mismatch);
    for (byte, expected) in [
        (0, DigestState::Unsigned),
        (1, DigestState::Bypass),
        (2, DigestState::Preview),
    ] {
        bytes[4..20].fill(byte);
        assert_eq!(state(&bytes), expected);
    }
}

#[test]
fn signing_gives_the_validators_digest() {
    for path in crate::fixtures_with("dxil") {
        let signed = std::fs::read(&path).unwrap();
        if signed.starts_with(&Container::MAGIC) && signed[4..20] != [0; 16] {
            let mut container = Container::parse(&signed).unwrap();
            container.digest = [0; 16];
            assert_eq!(container.to_bytes_signed().unwrap(), signed, "{path:?}");
        }
    }
}

#[test]
fn the_debug_digest_is_valid_and_survives_an_edit() {
    let mut empty = Container::default();
    empty.digest = DEBUG_DIGEST.to_be_bytes();
    let bytes = empty.to_bytes().unwrap();
    let mut container = Container::parse(&bytes).unwrap();
    assert_eq!(container.digest_state(), DigestState::Valid);

    container.set_part(FourCc::PRIV, b"note");
    let edited = container.to_bytes_keeping_state().unwrap();
    assert_eq!(state(&edited), DigestState::Valid);
    assert_ne!(edited, container.to_bytes_signed().unwrap());
}

#[test]
fn removing_a_part_gives_what_dxc_compiles_without_it() {
    let bytes = fixture("forms/decal.dxil");
    let mut container = Container::parse(&bytes).unwrap();
    assert!(container.remove_part(FourCc::STAT));
    assert!(!container.remove_part(FourCc::STAT));
    assert_eq!(
        container.to_bytes_keeping_state().unwrap(),
        fixture("forms/decal-lean.dxil")
    );
}

#[test]
fn private_data_stays_last() {
    let mut container = Container::default();
    container.set_part(FourCc::PRIV, b"odd");
    container.set_part(FourCc::RTS0, b"1234");
    container.set_part(FourCc::PRIV, b"odder");
    let bytes = container.to_bytes().unwrap();
    let read = Container::parse(&bytes).unwrap();
    let parts: Vec<_> = read
        .parts
        .iter()
        .map(|part| (part.tag, part.offset, part.data))
        .collect();
    assert_eq!(
        parts,
        [
            (FourCc::RTS0, 40, &b"1234"[..]),
            (FourCc::PRIV, 52, b"odder")
        ]
    );
    assert!(read.is_contiguous());
}

/// Two parts that the table lists backwards, with bytes before, between and after them.
fn scattered() -> Vec<u8> {
    let mut bytes = [
        &b"DXBC"[..],
        &[0; 36],
        b"<AAAA\x01\0\0\0a--BBBB\0\0\0\0>>beyond",
    ]
    .concat();
    for (at, word) in [(20, 1), (24, 62), (28, 2), (32, 52), (36, 41)] {
        set_word(&mut bytes, at, word);
    }
    bytes
}

#[test]
fn gaps_order_and_slack_are_written_back() {
    let bytes = scattered();
    let container = Container::parse(&bytes).unwrap();
    assert_eq!(container.parts[1].data, b"a");
    assert_eq!(
        (container.padding, container.trailing),
        (&b">>"[..], &b"beyond"[..])
    );
    assert!(!container.is_contiguous());
    assert_eq!(container.to_bytes().unwrap(), bytes);
}

#[test]
fn overlapping_parts_are_refused() {
    let mut bytes = scattered();
    set_word(&mut bytes, 32, 41);
    let fault = Container::parse(&bytes).unwrap_err().to_string();
    assert_eq!(
        fault,
        "part AAAA, byte 41: overlaps the part before it, which ends at byte 50"
    );
}

#[test]
fn a_truncated_file_still_shows_its_whole_parts() {
    let bytes = fixture("forms/decal.dxil");
    let (container, fault) = Container::parse_lenient(&bytes[..bytes.len() - 1]);
    let fault = fault.unwrap();
    assert_eq!(fault.part(), Some("DXIL"));
    assert!(fault.to_string().contains("truncated"), "{fault}");

    let mut text = Vec::new();
    container.dump_parts(&mut text);
    let text = String::from_utf8(text).unwrap();
    assert!(
        text.contains("mismatch") && text.contains("PSV0") && !text.contains("\nDXIL"),
        "{text}"
    );
}

#[test]
fn a_program_header_follows_its_bitcode() {
    let bytes = payload("forms/decal.dxil", FourCc::DXIL);
    let program = Program::parse(&bytes).unwrap();
    let (model, dxil) = (Version::new(6, 0), Version::new(1, 0));
    assert_eq!(
        Program::new(ShaderKind::PIXEL, model, dxil, program.bitcode)
            .to_bytes()
            .unwrap(),
        bytes
    );

    let shorter = program.with_bitcode(b"12345").to_bytes().unwrap();
    assert_eq!((shorter.len(), shorter[4]), (32, 8));
    assert_eq!(Program::parse(&shorter).unwrap().bitcode, b"12345");
}
