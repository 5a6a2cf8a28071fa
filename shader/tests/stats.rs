//! The figures that follow the flow of control, on bodies that are small enough to count by hand.

use dxil_bitcode::Module;
use dxil_shader::stats::Stats;

fn stats(body: &str) -> Stats {
    let text = format!("define i32 @main(i32 %x, i1 %c) {{\n{body}\n}}");
    Stats::of_module(&Module::parse_text(text.as_bytes()).unwrap())
}

#[test]
fn a_value_is_live_only_on_the_paths_that_lead_to_a_use() {
    let with_else = |last: &str| {
        stats(&format!(
            "entry:
              %a = add i32 %x, 1
              br i1 %c, label %then, label %else
            then:
              %b = add i32 %x, 2
              %d = add i32 %x, 3
              %e = add i32 %b, %d
              {last}
            else:
              ret i32 %a"
        ))
    };
    assert_eq!(with_else("ret i32 %e").live_values, 2);
    assert_eq!(with_else("br label %else").live_values, 3);
}

#[test]
fn nested_trip_counts_multiply_and_an_uncounted_loop_counts_once() {
    let with_bound = |bound: &str| {
        stats(&format!(
            "entry:
              %kept = add i32 %x, 1
              br label %outer
            outer:
              %i = phi i32 [ 0, %entry ], [ %next_i, %latch ]
              br label %inner
            inner:
              %j = phi i32 [ 0, %outer ], [ %next_j, %inner ]
              %next_j = add i32 %j, 1
              %more_j = icmp slt i32 %next_j, {bound}
              br i1 %more_j, label %inner, label %latch
            latch:
              %next_i = add i32 %i, 1
              %more_i = icmp slt i32 %next_i, 3
              br i1 %more_i, label %outer, label %done
            done:
              ret i32 %kept"
        ))
    };
    let counted = with_bound("10");
    assert_eq!((counted.loops, counted.uncounted_loops), (2, 0));
    assert_eq!(counted.weighted_instructions, 2 + 3 * (2 + 10 * 4 + 3) + 1);
    // At the inner branch: kept, i, next_j and more_j.
    assert_eq!(counted.live_values, 4);
    let uncounted = with_bound("%x");
    assert_eq!((uncounted.loops, uncounted.uncounted_loops), (2, 1));
    assert_eq!(uncounted.weighted_instructions, 2 + 3 * (2 + 4 + 3) + 1);
}

#[test]
fn a_loop_that_tests_first_runs_its_body_once_less_than_its_test() {
    let found = stats(
        "entry:
          br label %test
        test:
          %i = phi i32 [ 0, %entry ], [ %next, %body ]
          %more = icmp slt i32 %i, 4
          br i1 %more, label %body, label %done
        body:
          %next = add i32 %i, 1
          br label %test
        done:
          ret i32 %i",
    );
    assert_eq!(found.weighted_arithmetic, 5 + 4);
}
