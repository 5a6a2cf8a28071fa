//! dxil-dump.

fn main() {}
