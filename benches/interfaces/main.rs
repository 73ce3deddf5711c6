//! Times every command, route and library entry point on a small input, a usual one and ten times that.
//!
//! It prints Markdown tables. `cargo bench --bench interfaces -- commands` runs one of them.

mod commands;
mod inputs;
mod library;
mod routes;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/service/server.rs"]
mod server;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../support/mod.rs"]
mod support;

use std::time::Instant;

/// The median seconds of up to 21 runs, which end after about a second. `work` is told the run's number.
fn seconds(mut work: impl FnMut(usize)) -> f64 {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 21 && began.elapsed().as_secs() < 1 {
        let start = Instant::now();
        work(times.len());
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The times of each of several things, a column for each input.
#[derive(Default)]
struct Times(Vec<(String, Vec<f64>)>);

impl Times {
    fn add(&mut self, what: &str, work: impl FnMut(usize)) {
        let time = seconds(work);
        match self.0.iter_mut().find(|(name, _)| name == what) {
            Some((_, times)) => times.push(time),
            None => self.0.push((what.into(), vec![time])),
        }
    }

    fn print(self, header: &[&str]) {
        println!("\n| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()));
        for (what, times) in self.0 {
            let cell = |time: &f64| {
                let (unit, name) =
                    [(1.0, "s"), (1e-3, "ms")].into_iter().find(|unit| *time >= unit.0).unwrap_or((1e-6, "µs"));
                format!("{:.*} {name}", usize::from(time / unit < 10.0), time / unit)
            };
            println!("| {what} | {} |", times.iter().map(cell).collect::<Vec<_>>().join(" | "));
        }
    }
}

fn main() {
    let parts: [(&str, fn()); 4] = [
        ("commands", commands::by_size),
        ("terrain", commands::by_terrain),
        ("routes", routes::run),
        ("library", library::run),
    ];
    parts.iter().filter(|(name, _)| support::is_chosen(name)).for_each(|(_, run)| run());
}
