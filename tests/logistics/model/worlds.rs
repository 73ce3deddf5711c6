//! Worlds of any size, made from a seed.

use orefield::logistics::packets::Packet;
use orefield::logistics::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    pub fn below(&mut self, sides: i64) -> i64 {
        self.throws += 1;
        (xxh3_64_with_seed(&self.throws.to_le_bytes(), self.seed) % sides as u64) as i64
    }

    /// One of the IDs from 1 to `count`.
    pub fn id<I: From<i64>>(&mut self, count: i64) -> I {
        I::from(1 + self.below(count))
    }

    pub fn point(&mut self, km: f64) -> Point {
        let mut coordinate = || (self.below(1 << 40) as f64 / (1_u64 << 39) as f64 - 1.0) * km;
        Point::new(coordinate(), coordinate())
    }

    /// Up to about `most`, with all the digits that a division leaves.
    pub fn decimal(&mut self, most: i64) -> Decimal {
        Decimal::from(self.below(most * 997)) / Decimal::from(997)
    }

    /// About two thirds of the minerals, up to `most` of each.
    pub fn minerals(&mut self, most: i64) -> Minerals {
        Minerals(Mineral::ALL.map(|_| if self.below(3) == 0 { Decimal::ZERO } else { self.decimal(most) }))
    }
}

/// A player race, an NPR and empty systems.
pub fn chart(systems: i64) -> Chart {
    let race = |id, npr| (RaceId(id), Race { name: format!("Race {id}"), npr, ..Race::default() });
    Chart {
        races: [race(1, false), race(2, true)].into(),
        systems: (1..=systems).map(|id| (SystemId(id), System::named(format!("System {id}")))).collect(),
        ..Chart::default()
    }
}

/// Colonies with stock, each on a fixed body within `km` of the star, and sending to another.
pub fn colonies(dice: &mut Dice, count: i64, km: f64, clock: Clock) -> World {
    let mut chart = chart(1);
    let system = SystemId(1);
    chart.bodies =
        (1..=count).map(|id| (BodyId(id), Body { system, position: dice.point(km), ..Body::default() })).collect();
    let mut world = World::new(chart, clock).unwrap();
    for id in 1..=count {
        let colony = Colony {
            name: format!("Colony {id}"),
            race: dice.id(2),
            system,
            body: BodyId(id),
            mass_drivers: (1 + dice.below(9)).into(),
            destination: Some(dice.id(count.min(100))),
            reserve: Minerals(Mineral::ALL.map(|_| (dice.below(3) * 100).into())),
            books: Books { stock: dice.minerals(5_000), ..Books::default() },
            ..Colony::default()
        };
        world.put_colony(ColonyId(id), colony).unwrap();
    }
    world
}

/// Packets within `km` of the star, bound for `colonies` colonies. Construction cycles never come.
pub fn packets(dice: &mut Dice, count: i64, colonies: i64, km: f64) -> World {
    let mut world = self::colonies(dice, colonies, km, Clock { cycle_period: Seconds::LIMIT, ..Clock::default() });
    let loads: Vec<_> = (0..64).map(|_| dice.minerals(100)).collect();
    for _ in 0..count {
        // Half are civilian packets at the base speed. Half have a speed that came out of a division.
        let speed = Decimal::from(1_000) + if dice.below(2) == 0 { Decimal::ZERO } else { dice.decimal(1_000) };
        let (contents, destination) = (loads[dice.below(64) as usize], dice.id(colonies));
        let packet = Packet { race: RaceId(1), system: SystemId(1), destination, contents, speed, ..Packet::default() };
        world.add_packet(packet.starting_at(dice.point(km))).unwrap();
    }
    world
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
