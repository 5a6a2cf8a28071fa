//! Uses, and trip counts.

use crate::seeded;
use dxil_bitcode::Module;
use dxil_bitcode::analysis::{Cfg, Loops, Uses};
use dxil_bitcode::ir::{GlobalId, InstructionId, Value};
use proptest::prelude::*;

#[test]
fn uses_are_listed_in_order() {
    let text = "@unused = global i32 0\n\
        @g = global i32 0\n\
        define void @f(i32 %n) {
          %twice = add i32 %n, %n
          store i32 %twice, i32* @g
          ret void
        }";
    let module = Module::parse_text(text.as_bytes()).unwrap();
    let uses = Uses::new(&module, module.bodies().next().unwrap().1);
    let of = |value| -> Vec<_> {
        let places = uses.of(value).iter();
        places
            .map(|place| (place.instruction.index(), place.position))
            .collect()
    };
    assert_eq!(of(Value::Argument(0)), [(0, 0), (0, 1)]);
    assert_eq!(of(Value::Instruction(InstructionId::new(0))), [(1, 0)]);
    assert_eq!(of(Value::Global(GlobalId::new(0))), []);
    assert_eq!(of(Value::Global(GlobalId::new(1))), [(1, 1)]);
}

/// The count of a loop that runs on while `test` is `stays`, after `first` in its header.
fn trip_count(start: i8, step: i8, test: &str, stays: bool, first: &str) -> Option<(u64, bool)> {
    let targets = ["label %end, label %top", "label %top, label %end"][usize::from(stays)];
    let text = format!(
        "define void @f(i1 %c) {{
        entry:
          br label %top
        top:
          %i = phi i8 [ {start}, %entry ], [ %next, %latch ]
          {first}
        latch:
          %next = add i8 %i, {step}
          %test = icmp {test}
          br i1 %test, {targets}
        end:
          ret void
        }}"
    );
    let module = Module::parse_text(text.as_bytes()).unwrap();
    let body = module.bodies().next().unwrap().1;
    let cfg = Cfg::new(&module, body);
    let found = Loops::new(&module, body, &cfg).trip_counts(&module, body, &cfg)[0]?;
    Some((found.count, found.is_exact))
}

#[test]
fn usual_loops_have_trip_counts() {
    let count = |start, step, test| trip_count(start, step, test, true, "br label %latch");
    assert_eq!(count(0, 1, "ne i8 %next, 8"), Some((8, true)));
    assert_eq!(count(0, 3, "ult i8 %next, 8"), Some((3, true)));
    assert_eq!(count(7, -1, "sgt i8 %i, 0"), Some((8, true)));
    assert_eq!(count(-2, 1, "sge i8 2, %next"), Some((5, true)));
    assert_eq!(count(0, 2, "ne i8 %next, 7"), None);
    let breaks = "br i1 %c, label %end, label %latch";
    assert_eq!(
        trip_count(0, 1, "eq i8 %next, 8", false, breaks),
        Some((8, false))
    );
    let skips_the_test = "br i1 %c, label %top, label %latch";
    assert_eq!(
        trip_count(0, 1, "eq i8 %next, 8", false, skips_the_test),
        None
    );
}

const PREDICATES: [&str; 10] = [
    "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_trip_count_is_what_running_the_loop_gives(
        (start, bound) in any::<(i8, i8)>(),
        step in prop_oneof![-3..4i8, any::<i8>()],
        predicate in 0..10usize,
        (stays, is_swapped) in any::<(bool, bool)>(),
    ) {
        let holds = |counter: i8| {
            let (a, b) = if is_swapped { (bound, counter) } else { (counter, bound) };
            let (x, y) = (a as u8, b as u8);
            [a == b, a != b, x > y, x >= y, x < y, x <= y, a > b, a >= b, a < b, a <= b][predicate]
        };
        let counter_after = |runs: u64| start.wrapping_add(step.wrapping_mul(runs as i8));
        let runs = (1..=256).find(|&runs| holds(counter_after(runs)) != stays);
        let operands = if is_swapped { format!("{bound}, %next") } else { format!("%next, {bound}") };
        let test = format!("{} i8 {operands}", PREDICATES[predicate]);
        if let Some(found) = trip_count(start, step, &test, stays, "br label %latch") {
            prop_assert_eq!(Some(found), runs.map(|runs| (runs, true)));
        }
    }
}
