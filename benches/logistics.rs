//! Measures the logistics rules beside their direct models, and prints each ratio beside its target.
//!
//! `cargo bench --bench logistics -- WORD` runs only the parts whose name contains the word.

#[path = "../tests/logistics/model/mod.rs"]
mod model;

use std::time::Instant;

use model::packets::Direct;
use model::worlds::{self, Dice, on_threads};
use orefield::logistics::{AU_KM, Clock, Seconds, World};

/// Each figure is the best of this many rounds, and the cases of a ratio take turns within a round.
const ROUNDS: usize = 5;

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let parts: [(&str, fn()); 2] = [("movement", movement), ("launch", launch)];
    for (name, part) in parts.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("\n{name}");
        part();
    }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let seconds = start.elapsed().as_secs_f64();
    drop(result);
    seconds
}

fn best<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..rounds).fold([f64::INFINITY; N], |best, _| {
        let times = round();
        std::array::from_fn(|case| best[case].min(times[case]))
    })
}

enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

fn report(what: &str, slow: f64, fast: f64, target: Target) {
    let ratio = slow / fast;
    let verdict = |met| if met { "met" } else { "MISSED" };
    let target = match target {
        Target::AtLeast(least) => format!("target at least {least}: {}", verdict(ratio >= least)),
        Target::AtMost(most) => format!("target at most {most}: {}", verdict(ratio <= most)),
        Target::None => String::new(),
    };
    println!("  {what:<58} {:>10.3} ms / {:>8.3} ms = {ratio:>8.2}  {target}", slow * 1e3, fast * 1e3);
}

/// Times one increment of a copy of the world.
fn step(world: &World, threads: usize, increment: Seconds) -> f64 {
    let mut world = world.clone();
    on_threads(threads, || seconds(|| world.step(increment).unwrap()))
}

fn movement() {
    let under_way = |packets, increment| {
        let mut world = worlds::packets(&mut Dice::new(1), packets, 1_000, 30.0 * AU_KM);
        // The first increments fill the buffers that all later ones use.
        (0..2).for_each(|_| drop(world.step(increment).unwrap()));
        world
    };
    let five_days = Seconds(5 * Seconds::DAY.0);
    let increments =
        [("5 days", five_days, 1), ("1 hour", Seconds(3_600), 1), ("5 s, one sub-pulse", Seconds(5), ROUNDS)];
    for (name, increment, rounds) in increments {
        let mut world = under_way(1_000_000, increment);
        let (mut direct, pulses) = (Direct::of(&world), world.clock().pulses(increment).unwrap());
        let [slow, fast] = on_threads(1, || {
            best(rounds, || [seconds(|| direct.increment(pulses)), seconds(|| world.step(increment).unwrap())])
        });
        assert!(direct.agrees_with(&world), "the results differ");
        let what = format!("1M packets, {name} ({} arrive): direct / ours", direct.arrivals.len());
        report(&what, slow, fast, Target::AtLeast(10.0));
    }
    let (large, small) = (under_way(1_000_000, five_days), under_way(100_000, five_days));
    let [one, two, tenth] =
        best(ROUNDS, || [step(&large, 1, five_days), step(&large, 2, five_days), step(&small, 1, five_days)]);
    report("1M packets, 5 days: one core / two", one, two, Target::AtLeast(1.7));
    report("5 days: 1M packets / 100,000", one, tenth, Target::AtMost(12.0));
}

fn launch() {
    let colonies = |count| worlds::colonies(&mut Dice::new(2), count, 30.0 * AU_KM, Clock::default());
    let (large, small, cycle) = (colonies(200_000), colonies(20_000), Seconds(432_000));
    let exports = large.colonies().values().map(|colony| orefield::logistics::packets::Export {
        mass_drivers: colony.mass_drivers,
        elapsed: cycle,
        stock: colony.books.stock,
        reserve: colony.reserve,
    });
    let exports: Vec<_> = exports.collect();
    let batch = |threads, count: usize| {
        on_threads(threads, || seconds(|| orefield::logistics::packets::launch_all(&exports[..count])))
    };
    let [one, two, tenth] = best(ROUNDS, || [batch(1, 200_000), batch(2, 200_000), batch(1, 20_000)]);
    report("a batch of 200,000 launches: one core / two", one, two, Target::AtLeast(1.7));
    report("200,000 launches / 20,000", one, tenth, Target::AtMost(12.0));
    let [one, two, tenth] = best(ROUNDS, || [step(&large, 1, cycle), step(&large, 2, cycle), step(&small, 1, cycle)]);
    report("a whole cycle of 200,000 colonies: one core / two", one, two, Target::AtLeast(1.7));
    report("a whole cycle: 200,000 colonies / 20,000", one, tenth, Target::None);
}
