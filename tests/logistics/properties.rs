//! What holds for random worlds and random events.

use orefield::logistics::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::model::packets::Direct;
use crate::model::worlds::{self, Dice, on_threads};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Mines that start empty, several to a body, on orbits in two systems.
pub fn economy(dice: &mut Dice, colonies: i64) -> World {
    let (mut chart, bodies) = (worlds::chart(2), colonies / 2 + 1);
    for id in 1..=bodies {
        let orbit =
            Orbit { distance: 1.0 + dice.below(9) as f64, period_hours: 9e3, eccentricity: 0.2, ..Orbit::default() };
        let deposits = Some(Box::new(Deposits { tons: dice.minerals(3_000), accessibility: dice.minerals(1) }));
        let body = Body { system: dice.id(2), motion: Motion::AroundStar, orbit, deposits, ..Body::default() };
        chart.bodies.insert(BodyId(id), body);
    }
    chart.move_bodies(Seconds(0));
    let mut world = World::new(chart, Clock::default()).unwrap();
    for id in 1..=colonies {
        let body = dice.id(bodies);
        let (government, civilian) = (dice.decimal(9_000), dice.decimal(9_000) * Decimal::from(dice.below(2)));
        let colony = Colony {
            race: dice.id(2),
            system: world.chart().bodies[&body].system,
            body,
            mass_drivers: dice.decimal(9),
            destination: (dice.below(5) > 0).then(|| dice.id(colonies)),
            mining: Mining { government, civilian, complexes: dice.decimal(5), purchase: dice.below(2) == 0 },
            use_before_launch: if dice.below(4) == 0 { dice.minerals(500) } else { Minerals::ZERO },
            ..Colony::default()
        };
        world.put_colony(ColonyId(id), colony).unwrap();
    }
    world
}

/// A random action, which may name something that is gone, and a random increment.
pub fn play(world: &mut World, dice: &mut Dice, colonies: i64) -> Vec<Event> {
    let (colony, body) = (dice.id(colonies), dice.id(colonies / 2 + 1));
    let action = match dice.below(40) {
        0 => Action::RemoveSystem { system: SystemId(2) },
        1..4 => Action::RemoveColony { colony },
        4..7 => Action::RemoveBody { body },
        7..10 => Action::MoveBody { body, to: dice.point(1e9) },
        10..15 => Action::Capture { colony, race: dice.id(2) },
        15..20 => Action::MoveColony { colony, body },
        20..25 => Action::SetPurchase { colony, purchase: dice.below(2) == 0 },
        25..32 => Action::SetReserve { colony, mineral: Mineral::Duranium, tons: (dice.below(400) - 200).into() },
        _ => Action::SetDestination { colony, destination: Some(dice.id(colonies)) },
    };
    let mut events = world.apply(&action).unwrap_or_default();
    events.extend(world.step(Seconds(1 + dice.below(900_000))).unwrap());
    events
}

fn sum(amounts: impl Iterator<Item = Minerals>) -> Minerals {
    amounts.fold(Minerals::ZERO, |sum, minerals| sum.plus(&minerals).unwrap())
}

fn deposits(world: &World, id: &BodyId) -> Option<Minerals> {
    Some(world.chart().bodies.get(id)?.deposits.as_ref()?.tons)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn what_was_mined_is_in_stock_in_flight_taxed_away_used_or_lost(seed: u64) {
        let dice = &mut Dice::new(seed);
        let mut world = economy(dice, 12);
        // Both are counted here, from the deposits and the log, and not taken from the world's own totals.
        let (mut mined, mut lost) = (Minerals::ZERO, Minerals::ZERO);
        for _ in 0..40 {
            let before = world.clone();
            for event in play(&mut world, dice, 12) {
                if let Happening::Lost { contents, .. } | Happening::ColonyLost { stock: contents, .. } = event.what {
                    lost = lost.plus(&contents).unwrap();
                }
            }
            let dug = world.chart().bodies.keys().filter_map(|id| deposits(&before, id)?.minus(&deposits(&world, id)?));
            mined = mined.plus(&sum(dug)).unwrap();
            let stocks = world.colonies().values().map(|colony| colony.books.stock);
            let in_flight = world.packets().iter().map(|packet| packet.contents);
            let totals = world.totals();
            let accounted = sum(stocks.chain(in_flight).chain([totals.taxed, totals.used, lost]));
            for (a, b) in [(mined, accounted), (mined, totals.mined), (lost, totals.lost)] {
                prop_assert!(a.minus(&b).unwrap().0.iter().all(|gap| gap.abs() < Decimal::new(1, 20)), "{a:?} {b:?}");
            }
        }
        prop_assert!(mined.total().unwrap() > Decimal::ONE_THOUSAND);
    }

    #[test]
    fn movement_equals_the_direct_loop_bit_for_bit(seed: u64, packets in 1..300_i64) {
        let dice = &mut Dice::new(seed);
        let mut world = worlds::packets(dice, packets, 6, 4e8);
        world.apply(&Action::RemoveColony { colony: ColonyId(1) }).unwrap();
        world.apply(&Action::RemoveBody { body: BodyId(2) }).unwrap();
        let mut direct = Direct::of(&world);
        for _ in 0..8 {
            let longest = [10, 4_000, 100_000, 100_000, 3_000_000][dice.below(5) as usize];
            let (increment, start) = (Seconds(1 + dice.below(longest)), world.clock().now);
            direct.increment(world.clock().pulses(increment).unwrap());
            let arrivals = world.step(increment).unwrap().into_iter().filter_map(|event| match event.what {
                Happening::Arrived { packet, .. } => Some(((event.time - start).0, packet.0)),
                _ => None,
            });
            prop_assert_eq!(&arrivals.collect::<Vec<_>>(), &direct.arrivals);
            prop_assert!(direct.agrees_with(&world));
        }
    }
}

#[test]
fn ids_stocks_and_events_are_the_same_on_any_number_of_threads() {
    let history = |threads| {
        on_threads(threads, || {
            let dice = &mut Dice::new(5);
            let mut world = economy(dice, 4_000);
            let events: Vec<_> = (0..8).flat_map(|_| play(&mut world, dice, 4_000)).collect();
            (world, events)
        })
    };
    let alone = history(1);
    assert!(alone.0.packets().last_id() > PacketId(10_000), "too few packets to be shared out");
    assert!([2, 7].into_iter().all(|threads| history(threads) == alone));
}
