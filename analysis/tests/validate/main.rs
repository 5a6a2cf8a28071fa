//! The validator's rules, each on a valid module with one thing changed.

mod cases;

cases::tests! {
    instructions,
}
