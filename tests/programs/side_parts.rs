//! A part beside the modules that does not decode fails only the views of that part.

use dxil_container::{Container, FourCc};

use crate::support::{Outcome, command, feed, read};

fn changed(file: &str, tag: FourCc, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let shader = read(file);
    let mut container = Container::parse(&shader).unwrap();
    let payload = change(container.part(tag).unwrap().data);
    container.set_part(tag, &payload);
    container.to_bytes_signed().unwrap()
}

fn run_on(shader: &[u8], program: &str, options: &[&str]) -> Outcome {
    feed(command(program).arg("-").args(options), shader)
}

#[test]
fn every_other_view_goes_on_and_the_round_trip_carries_it() {
    for (file, tag, own_view) in [
        ("forms/decal.dxil", FourCc::SFI0, None),
        ("forms/decal.dxil", FourCc::ISG1, None),
        ("forms/decal.dxil", FourCc::HASH, None),
        ("forms/decal.dxil", FourCc::PSV0, Some("--psv")),
        ("forms/decal-debug.dxil", FourCc::ILDN, None),
        (
            "forms/decal-rooted.dxil",
            FourCc::RTS0,
            Some("--root-signature"),
        ),
        ("every_class.library.dxil", FourCc::RDAT, Some("--rdat")),
        ("every_class.library.dxil", FourCc::VERS, None),
    ] {
        let shader = changed(file, tag, |payload| payload[..2].to_vec());
        let warning = format!("warning: -: part {tag}");
        let views = [
            "--annotate",
            "--types",
            "--stats",
            "--reflection",
            "--sources",
        ];
        let dumped = run_on(&shader, "dxil-dump", &views).exits(0);
        let json = run_on(&shader, "dxil-dump", &["--json"]).exits(0);
        assert!((dumped.stderr + &json.stderr).contains(&warning), "{tag}");
        assert_eq!(
            json.text().contains("\"fault\""),
            !json.stderr.is_empty(),
            "{tag}"
        );
        if let Some(view) = own_view {
            run_on(&shader, "dxil-dump", &[view])
                .exits(2)
                .says(&[&format!("part {tag}")]);
        }
        let trip = run_on(&shader, "dxil-roundtrip", &["-o", "-"]).exits(0);
        assert!(
            trip.says(&[&warning, "carried as bytes"]).stdout == shader,
            "{tag}"
        );
    }
}

#[test]
fn a_listing_keeps_what_a_cut_psv0_still_says() {
    let cut = |payload: &[u8]| payload[..payload.len() - 4].to_vec();
    let shader = changed("forms/decal.dxil", FourCc::PSV0, cut);
    let listed = run_on(&shader, "dxil-dump", &[])
        .exits(0)
        .says(&["warning"]);
    assert!(listed.stdout == read("forms/decal.listing"));
}
