//! The cost of opening and reflecting a shader from Rust, to hold the bindings against:
//! `cargo run --release -p dxil --example bench_reflect FILE`.

use std::{error::Error, hint::black_box, time::Duration, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1);
    let bytes = std::fs::read(path.ok_or("usage: bench_reflect FILE")?)?;
    let mut best = Duration::MAX;
    for _ in 0..2000 {
        let start = Instant::now();
        black_box(dxil::Shader::parse(&bytes)?.reflection()?);
        best = best.min(start.elapsed());
    }
    println!("Rust: {:.1} us", best.as_secs_f64() * 1e6);
    Ok(())
}
