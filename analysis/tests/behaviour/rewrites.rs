//! Each rewrite is proved, gives the same results on the executor, and is refused without its condition.

use crate::frame::{results, shader};
use crate::{config, given, is_proved};
use proptest::prelude::*;
use std::collections::BTreeSet;

struct Rewrite {
    name: &'static str,
    same: Vec<String>,
    other: Vec<String>,
}

fn rewrites() -> impl Iterator<Item = Rewrite> {
    include_str!("rewrites.txt")
        .split("\n== ")
        .skip(1)
        .map(|section| {
            let mut parts = section.split("\n-- ");
            let heading = parts.next().unwrap();
            let (name, start) = heading.split_once('\n').unwrap_or((heading, ""));
            let bodies = |kind| {
                let own = parts.clone().filter_map(|part| part.strip_prefix(kind));
                own.map(|body| format!("{start}{body}")).collect()
            };
            Rewrite {
                name,
                same: bodies("same"),
                other: bodies("other"),
            }
        })
}

/// What a body's `$` names stand for. The floats are small, so that no regrouping rounds.
fn constants() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    (any::<[i32; 2]>(), 1..31u32, 2..9u32, 2..9u32).prop_map(|([k, l], shift, f, g)| {
        vec![
            ("$K", (k | 1).to_string()),
            ("$L", l.to_string()),
            ("$S", shift.to_string()),
            ("$P", (1 << shift).to_string()),
            ("$M", ((1 << shift) - 1).to_string()),
            ("$F+G", format!("{}.0", f + g)),
            ("$F*G", format!("{}.0", f * g)),
            ("$F", format!("{f}.0")),
            ("$G", format!("{g}.0")),
        ]
    })
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn each_rewrite_holds_and_only_under_its_condition(constants in constants(), inputs in proptest::collection::vec(given(), 3)) {
        let build = |body: &String| {
            shader(&constants.iter().fold(body.clone(), |body, (name, value)| body.replace(name, value)))
        };
        for Rewrite { name, same, other } in rewrites() {
            let first = build(&same[0]);
            for body in &same[1..] {
                let rewritten = build(body);
                prop_assert!(is_proved(&first, &rewritten) && is_proved(&rewritten, &first), "{name}: {body}");
                for input in &inputs {
                    prop_assert_eq!(results(&first, input), results(&rewritten, input), "{}: {}", name, body);
                }
            }
            for body in &other {
                let broken = build(body);
                prop_assert!(!is_proved(&first, &broken) && !is_proved(&broken, &first), "{name}: {body}");
            }
        }
    }
}

#[test]
fn the_manual_lists_the_rewrites_that_are_tested() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/behaviour.md"))
            .unwrap();
    let table = manual
        .lines()
        .skip_while(|line| !line.starts_with("| rewrite |"))
        .skip(2);
    let listed: BTreeSet<&str> = table
        .map_while(|row| Some(row.split('|').nth(1)?.trim()))
        .collect();
    let tested = rewrites().filter(|rewrite| rewrite.same.len() > 1);
    assert_eq!(listed, tested.map(|rewrite| rewrite.name).collect());
}
