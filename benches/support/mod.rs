//! What the benchmarks share: the yardstick `plain.rs`, and timing by its own method.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Instant;

/// A path in the folder that holds the yardstick and the game's terrain.
pub fn shared(path: &str) -> PathBuf {
    let root = std::env::var_os("OREFIELD_SHARED").expect("OREFIELD_SHARED names the folder with baseline/ and data/");
    Path::new(&root).join(path)
}

/// Compiles the yardstick if need be, runs it, and returns the rate that it prints.
pub fn plain(args: &[&str]) -> f64 {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    let program = PROGRAM.get_or_init(|| {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plain");
        let mut rustc = Command::new("rustc");
        rustc.args(["-C", "opt-level=3", "--edition", "2024", "-o"]).arg(&program).arg(shared("baseline/plain.rs"));
        assert!(rustc.status().unwrap().success());
        program
    });
    String::from_utf8(Command::new(program).args(args).output().unwrap().stdout).unwrap().trim().parse().unwrap()
}

/// Items a second: the median of five rounds of half a second. `work` returns how many items it did.
pub fn rate(mut work: impl FnMut() -> u64) -> f64 {
    let mut rounds = [(); 5].map(|()| {
        let (began, mut done) = (Instant::now(), 0);
        while began.elapsed().as_millis() < 500 {
            done += work();
        }
        done as f64 / began.elapsed().as_secs_f64()
    });
    rounds.sort_by(f64::total_cmp);
    rounds[2]
}

/// Runs `work` with rayon limited to this many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Whether the words after `cargo bench --` choose this part. Without any, all parts run.
pub fn is_chosen(part: &str) -> bool {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| part.contains(word.as_str()))
}

/// Prints a ratio beside its target.
pub fn report(what: &str, detail: &str, ratio: f64, target: &str) {
    println!("{what:<44} {ratio:>8.2} x   target {target:<14} {detail}");
}
