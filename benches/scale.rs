//! How the programs grow with the size of a shader and with the number of shaders.
//!
//! Whole processes are measured, and each time is the best of three.

#[path = "../tests/programs/synthetic.rs"]
mod synthetic;

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use synthetic::Shape;
use wait4::Wait4;

const SIZES: [usize; 2] = [20_000, 200_000];
const FILES: [usize; 2] = [10_000, 100_000];

/// `a` and `b` are shaders that differ in one constant, or directories of the same shaders.
const ON_FILES: [&str; 8] = [
    "dxil-dump a",
    "dxil-dump --annotate a",
    "dxil-dump --hlsl a",
    "dxil-dump --json a",
    "dxil-roundtrip a",
    "dxil-edit a --rebind b0=u0,space1 -o out",
    "dxil-diff a b",
    "dxil-validate a",
];
const ON_DIRECTORIES: [&str; 4] = [
    "dxil-dump a",
    "dxil-roundtrip a",
    "dxil-diff a b",
    "dxil-validate a",
];

const MEASURE: &str = "--measure";

fn main() {
    if let Some(command) = env::args().skip_while(|it| it != MEASURE).nth(1) {
        return println!("{:?}", best_of_three(&command));
    }
    for shape in Shape::ALL {
        let fill = |directory: &Path, count| {
            for (name, constant) in [("a", 1), ("b", 2)] {
                fs::write(directory.join(name), shape.bitcode(count, constant)).unwrap();
            }
        };
        table(&format!("{shape:?}"), SIZES, fill, &ON_FILES);
    }
    table("Files", FILES, link_fixtures, &ON_DIRECTORIES);
}

/// Runs each command in a directory that `fill` has filled to each of the counts.
fn table(title: &str, counts: [usize; 2], fill: impl Fn(&Path, usize), commands: &[&str]) {
    let directories = counts.map(|count| {
        let directory = tempfile::tempdir().unwrap();
        fill(directory.path(), count);
        directory
    });
    let [few, many] = counts;
    println!("\n{title:42}{few:>20}{many:>20}{:>14}", "time ratio");
    for command in commands {
        let [small, large] = (directories.each_ref()).map(|it| measure(command, it.path()));
        let ratio = large[0] / small[0];
        let [small, large] = [small, large].map(|[ms, mib]| format!("{ms:8.1} ms{mib:5.0} MiB"));
        println!("{command:42}{small}{large}{ratio:14.1}");
    }
}

/// Hard links to copies of the fixtures. Each subdirectory links to its own, since Windows allows
/// a file only 1,023.
fn link_fixtures(directory: &Path, count: usize) {
    let fixtures = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")).unwrap();
    let mut fixtures: Vec<_> = fixtures.map(|it| it.unwrap().path()).collect();
    fixtures.retain(|path| path.extension().is_some_and(|it| it == "dxil"));
    fixtures.retain(|path| path.with_extension("reflection").exists());
    for n in 0..count {
        let (group, member) = (n / 5000, n % 5000);
        let path = |side: &str, member| directory.join(format!("{side}/{group}/{member}.dxil"));
        if member == 0 {
            for side in ["a", "b"] {
                fs::create_dir_all(path(side, 0).parent().unwrap()).unwrap();
            }
        }
        let original = path("a", member % fixtures.len());
        match fixtures.get(member) {
            Some(fixture) => drop(fs::copy(fixture, &original).unwrap()),
            None => fs::hard_link(&original, path("a", member)).unwrap(),
        }
        fs::hard_link(&original, path("b", member)).unwrap();
    }
}

/// Milliseconds and MiB, as another run of this program measures them. On Linux a child's peak
/// starts from its parent's, and this process has grown by making the shaders.
fn measure(command: &str, directory: &Path) -> [f64; 2] {
    let mut meter = Command::new(env::current_exe().unwrap());
    meter.args([MEASURE, command]).current_dir(directory);
    let figures = meter.stderr(Stdio::inherit()).output().unwrap().stdout;
    serde_json::from_slice(&figures).unwrap()
}

fn best_of_three(command: &str) -> [f64; 2] {
    let (program, arguments) = command.split_once(' ').unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_dxil-dump")).with_file_name(program);
    let once = |()| {
        let mut process = Command::new(&program);
        process.args(arguments.split(' '));
        process.stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let ended = process.spawn().unwrap().wait4().unwrap();
        let ms = start.elapsed().as_secs_f64() * 1e3;
        // The sides of a diff differ, and no valid shader has a chain of unknown metadata.
        let status = ended.status.code().filter(|&status| status <= 1);
        assert!(status.is_some(), "{command}: {}", ended.status);
        [ms, ended.rusage.maxrss as f64 / f64::from(1 << 20)]
    };
    let costs = [(); 3].map(once).into_iter();
    costs.min_by(|a, b| a[0].total_cmp(&b[0])).unwrap()
}
