//! Measures the logistics rules beside their direct models, and prints each ratio beside its target.
//!
//! `cargo bench --bench logistics -- WORD` runs only the parts whose name contains the word.

#[path = "../tests/logistics/model/mod.rs"]
mod model;

use std::time::Instant;

use model::packets::Direct;
use model::waypoints::List;
use model::worlds::{self, Dice, on_threads};
use orefield::logistics::waypoints::{Kind, Request, Search, Waypoints};
use orefield::logistics::{AU_KM, Clock, LagrangePoint, Point, RaceId, Seconds, World};

/// Each figure is the best of this many rounds, and the cases of a ratio take turns within a round.
const ROUNDS: usize = 5;

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let parts: [(&str, fn()); 4] =
        [("movement", movement), ("launch", launch), ("waypoints", waypoints), ("scaling", scaling)];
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
    println!("  {what:<62} {:>9.3} ms / {:>8.3} ms = {ratio:>8.2}  {target}", slow * 1e3, fast * 1e3);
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

const WAYPOINTS: usize = 100_000;
/// The list answers this many, since each costs it a scan. Its time is scaled up to the whole batch.
const SAMPLE: usize = 400;

/// Where the waypoints of a case lie.
struct Layout {
    name: &'static str,
    systems: i64,
    lagrange_points: usize,
    point: fn(&mut Dice) -> Point,
}

const SPREAD: fn(&mut Dice) -> Point = |dice| dice.point(100.0 * AU_KM);
const LAYOUTS: [Layout; 4] = [
    Layout { name: "1,000 systems", systems: 1_000, lagrange_points: 0, point: SPREAD },
    Layout { name: "one system", systems: 1, lagrange_points: 0, point: SPREAD },
    Layout {
        name: "one system, on a line",
        systems: 1,
        lagrange_points: 0,
        point: |dice| Point::new(dice.point(1e13).x, 0.0),
    },
    Layout { name: "one system, 4 Lagrange points", systems: 1, lagrange_points: 4, point: SPREAD },
];

impl Layout {
    /// An NPR's points of interest, half of them urgent.
    fn request(&self, dice: &mut Dice) -> Request {
        let kind = [Kind::Poi, Kind::UrgentPoi][dice.below(2) as usize];
        Request { npr: true, ..Request::at(RaceId(2), dice.id(self.systems), kind, (self.point)(dice)) }
    }

    /// A world of 100,000 waypoints, and requests of which half find one.
    fn case(&self, requests: usize) -> (World, Vec<Request>, Vec<Search>) {
        let (dice, mut chart) = (&mut Dice::new(3), worlds::chart(self.systems));
        for system in chart.systems.values_mut() {
            system
                .lagrange_points
                .resize_with(self.lagrange_points, || LagrangePoint { position: SPREAD(dice), planet: None });
        }
        let mut world = World::new(chart, Clock::default()).unwrap();
        while world.waypoints().len() < WAYPOINTS {
            world.get_or_create((world.waypoints().len()..WAYPOINTS).map(|_| self.request(dice)).collect()).unwrap();
        }
        let known: Vec<_> = world.waypoints().iter().collect();
        let requests = (0..requests).map(|_| match (dice.below(2), known[dice.below(WAYPOINTS as i64) as usize]) {
            (0, at) => Request { npr: true, ..Request::at(at.race, at.system, at.kind, at.position) },
            _ => self.request(dice),
        });
        let requests: Vec<_> = requests.collect();
        let search =
            |at: Request| Search { race: at.race, system: at.system, kind: at.kind, fleet: None, origin: at.position };
        let searches = requests.iter().map(|_| search(self.request(dice))).collect();
        (world, requests, searches)
    }
}

fn create(world: &World, requests: &[Request], threads: usize) -> f64 {
    let earlier: Vec<_> =
        world.waypoints().iter().map(|at| Request::at(at.race, at.system, at.kind, at.position)).collect();
    on_threads(threads, || {
        // The list is built as in use, by the threads that go on with it.
        let mut waypoints = Waypoints::default();
        waypoints.get_or_create_all(&earlier).unwrap();
        seconds(|| waypoints.get_or_create_all(requests).unwrap())
    })
}

fn search(world: &World, searches: &[Search], threads: usize) -> f64 {
    on_threads(threads, || seconds(|| world.nearest_waypoints(searches).unwrap()))
}

fn waypoints() {
    for layout in &LAYOUTS {
        let (world, requests, searches) = layout.case(20_000);
        let list = List { all: world.waypoints().iter().cloned().collect(), last_id: world.waypoints().last_id().0 };
        let (mut placed, mut found, scale) = (Vec::new(), Vec::new(), (requests.len() / SAMPLE) as f64);
        let [slow_create, fast_create, slow_search, fast_search] = best(3, || {
            let (mut copy, systems) = (list.clone(), &world.chart().systems);
            let nearest = |search: &Search| list.nearest(search, &systems[&search.system], |_| false);
            [
                scale
                    * seconds(|| {
                        placed = requests[..SAMPLE].iter().map(|request| copy.get_or_create(request)).collect()
                    }),
                create(&world, &requests, 1),
                scale * seconds(|| found = searches[..SAMPLE].iter().map(nearest).collect()),
                search(&world, &searches, 1),
            ]
        });
        assert!(
            world.waypoints().clone().get_or_create_all(&requests).unwrap().starts_with(&placed),
            "the results differ"
        );
        assert!(world.nearest_waypoints(&searches).unwrap().starts_with(&found), "the results differ");
        report(
            &format!("get-or-create, {}: list / ours", layout.name),
            slow_create,
            fast_create,
            Target::AtLeast(100.0),
        );
        report(&format!("nearest, {}: list / ours", layout.name), slow_search, fast_search, Target::AtLeast(100.0));
    }
}

fn scaling() {
    for layout in &LAYOUTS[..2] {
        let (world, requests, searches) = layout.case(200_000);
        let creating = |count, threads| create(&world, &requests[..count], threads);
        let searching = |count, threads| search(&world, &searches[..count], threads);
        let works = [("get-or-create", &creating as &dyn Fn(usize, usize) -> f64), ("nearest", &searching)];
        for (name, work) in works {
            let [one, two, tenth] = best(ROUNDS, || [work(200_000, 1), work(200_000, 2), work(20_000, 1)]);
            let target = if layout.systems > 1 { Target::AtLeast(1.6) } else { Target::None };
            report(&format!("{name}, {}: one core / two", layout.name), one, two, target);
            report(&format!("{name}, {}: 200,000 requests / 20,000", layout.name), one, tenth, Target::AtMost(13.0));
        }
    }
}
