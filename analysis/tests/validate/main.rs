//! The validator's rules, each on a valid module with one thing changed.

mod cases;
mod container;

cases::tests! {
    instructions,
    records,
    resources,
    signatures,
    stages,
}
