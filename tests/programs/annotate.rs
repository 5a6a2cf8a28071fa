//! dxil-dump --annotate.

use crate::support::{fixtures, read, run, snapshot};

/// Each line that gained a comment: its result, if it has one, and the comment. Apart from those,
/// the text must be DXC's listing.
fn comments(name: &str) -> String {
    let annotated = run("dxil-dump", ["--annotate", &format!("{name}.dxil")]);
    let annotated = annotated.exits(0).text();
    let listing = read(format!("{name}.listing"));
    let listing = String::from_utf8_lossy(&listing);
    assert_eq!(annotated.lines().count(), listing.lines().count(), "{name}");
    let mut comments = String::new();
    for (ours, dxcs) in annotated.lines().zip(listing.lines()) {
        let added = ours.strip_prefix(dxcs).expect(name);
        if !added.is_empty() {
            let result = dxcs
                .split_whitespace()
                .next()
                .filter(|it| it.starts_with('%'));
            let comment = added.strip_prefix("  ; ").expect(name);
            comments += &format!("{:5} {comment}\n", result.unwrap_or(""));
        }
    }
    comments
}

#[test]
fn it_only_adds_to_the_ends_of_lines() {
    let names = fixtures("listing");
    let names = names.iter().map(|name| name.trim_end_matches(".listing"));
    assert!(names.filter(|name| !comments(name).is_empty()).count() > 30);
}

#[test]
fn the_comments_are_as_they_were() {
    for name in [
        "arrays_and_spaces.sm60",
        "atomics.sm66",
        "bitfields.o3",
        "cbuffer_packing.o3",
        "descriptor_heaps.sm66",
        "domain_shapes.quad_view_id",
        "forward_pbr.basic",
        "handles.high",
        "mesh_triangles.sm65",
        "ray_tracing_stages.sm63",
        "reflection_flags.stripped",
    ] {
        snapshot(&format!("annotate/{name}.txt"), comments(name));
    }
}
