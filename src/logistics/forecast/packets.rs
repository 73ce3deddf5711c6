//! When packets arrive, and what colonies launch next.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Save;
use crate::Result;
use crate::logistics::packets::{Export, Launch, Packet};
use crate::logistics::{Colony, ColonyId, Decimal, Minerals, PacketId, Point, Pulses, RaceId, Seconds, Tons, World};

/// After this many sub-pulses, 1.6 years of the five-second kind, the forecast goes on in five-day increments.
const EXACT_PULSES: i64 = 10_000_000;
/// What starting a flight costs, in sub-pulses.
const OVERHEAD_PULSES: i64 = 50;
const COARSE_INCREMENT: Seconds = Seconds(5 * Seconds::DAY.0);
const HORIZON_YEARS: i64 = 500;

/// What becomes of a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PacketOutcome {
    /// It is delivered.
    Arrives,
    /// It stays in flight.
    Stalls,
    /// The game will not load it, and its cargo is lost.
    Dropped,
}

/// A packet's future.
#[derive(Clone, Debug, Serialize)]
pub struct PacketFate {
    /// The packet.
    pub id: PacketId,
    /// What becomes of it.
    pub outcome: PacketOutcome,
    /// When it arrives.
    pub time: Option<Seconds>,
    /// How long that is after the save.
    pub in_seconds: Option<Seconds>,
    /// Whether the time rests on motion that is not known exactly.
    pub approximate: bool,
    /// Why it does not arrive.
    pub reason: Option<String>,
    /// Its owner.
    pub race: RaceId,
    /// Its system, as its owner calls it.
    pub system: String,
    /// Its destination's name.
    pub destination: String,
    /// Whether that belongs to another race by now, which gets the cargo.
    pub to_another_race: bool,
    /// Its cargo.
    pub size: Tons,
    /// In km/s.
    pub speed: Decimal,
}

/// What a colony sends at the next cycle, if its stock stays as it is.
#[derive(Clone, Debug, Serialize)]
pub struct NextLaunch {
    /// The colony.
    pub id: ColonyId,
    /// Its name.
    pub name: String,
    /// Its destination's name.
    pub destination: String,
    /// The stockpile launch.
    #[serde(flatten)]
    pub launch: Launch,
    /// Whether it also sends bought civilian output, in a packet that is not estimated.
    pub civilian_packet: bool,
    /// Whether a packet arrives before the launch, and adds to the stock that it is worked out from.
    pub receives_first: bool,
}

/// Mass drivers that have nowhere useful to send to.
#[derive(Clone, Debug, Serialize)]
pub struct IdleDrivers {
    /// The colony.
    pub id: ColonyId,
    /// Its name.
    pub name: String,
    /// How many it has.
    pub mass_drivers: Decimal,
    /// What is wrong.
    pub reason: String,
    /// Whether another colony of the race sends to it, as to a hub.
    pub receives: bool,
}

impl Save {
    pub(super) fn packet_fates(&self, increment: Seconds) -> Result<Vec<PacketFate>> {
        let obstacles: Vec<_> = self.packets.iter().map(|packet| self.obstacle(packet)).collect();
        let flying = self.packets.iter().zip(&obstacles).filter(|(_, obstacle)| obstacle.is_none());
        let arrivals = self
            .arrivals(flying.map(|(packet, _)| Packet { contents: Minerals::ZERO, ..*packet }).collect(), increment)?;
        let fates = self.packets.iter().zip(obstacles).map(|(packet, obstacle)| {
            let (arrival, colony) = (arrivals.get(&packet.id), self.colonies.get(&packet.destination));
            let (outcome, reason) = match (obstacle, arrival) {
                (Some((outcome, reason)), _) => (outcome, Some(reason)),
                (None, Some(_)) => (PacketOutcome::Arrives, None),
                (None, None) => (PacketOutcome::Stalls, Some(format!("it is not there after {HORIZON_YEARS} years"))),
            };
            let unsure = |colony: &Colony| self.chart.lineage(colony.body).any(|body| self.approximate.contains(&body));
            PacketFate {
                id: packet.id,
                outcome,
                time: arrival.map(|&(time, _)| time),
                in_seconds: arrival.map(|&(time, _)| time - self.clock.now),
                approximate: arrival.is_some_and(|&(_, coarse)| coarse || colony.is_some_and(unsure)),
                reason,
                race: packet.race,
                system: self.system_name(packet.race, packet.system),
                destination: colony.map_or_else(|| format!("colony {}", packet.destination), |at| at.name.clone()),
                to_another_race: colony.is_some_and(|colony| colony.race != packet.race),
                size: packet.size,
                speed: packet.speed,
            }
        });
        let mut fates: Vec<_> = fates.collect();
        fates.sort_by_key(|fate| fate.id);
        Ok(fates)
    }

    /// What keeps a packet from arriving, in the order in which the game finds out.
    fn obstacle(&self, packet: &Packet) -> Option<(PacketOutcome, String)> {
        let Some(colony) = self.colonies.get(&packet.destination) else {
            return Some((
                PacketOutcome::Dropped,
                format!("its destination, colony {}, does not exist", packet.destination),
            ));
        };
        let dropped = self.missing_owner(packet.race, packet.system).map(|why| (PacketOutcome::Dropped, why));
        let adrift = packet.speed.is_zero() && packet.position != self.chart.position_of(colony.body);
        let stalled = self.unreachable(colony).or(adrift.then(|| "its speed is 0".into()));
        dropped.or(stalled.map(|why| (PacketOutcome::Stalls, why)))
    }

    fn unreachable(&self, colony: &Colony) -> Option<String> {
        let why = if self.chart.bodies.contains_key(&colony.body) { "is at (0, 0)" } else { "does not exist" };
        (self.chart.position_of(colony.body) == Point::ORIGIN).then(|| format!("the body of {} {why}", colony.name))
    }

    /// Each packet's time of arrival, and whether it came after the exact part of the forecast.
    fn arrivals(&self, packets: Vec<Packet>, increment: Seconds) -> Result<FxHashMap<PacketId, (Seconds, bool)>> {
        let mut world = World { clock: self.clock, ..World::default() };
        world.chart.stars = self.chart.stars.clone();
        for packet in &packets {
            world.colonies.entry(packet.destination).or_insert_with(|| self.colonies[&packet.destination].clone());
        }
        let needed = world.colonies.values().flat_map(|colony| self.chart.lineage(colony.body));
        world.chart.bodies = needed.filter_map(|id| Some((id, self.chart.bodies.get(&id)?.clone()))).collect();
        world.packets.restore(packets, PacketId(0))?;

        let (mut arrivals, mut work) = (FxHashMap::default(), 0);
        let horizon = self.clock.now + Seconds(HORIZON_YEARS * Seconds::YEAR.0);
        while !world.packets.is_empty() && world.clock.now < horizon {
            let coarse = work > EXACT_PULSES && increment < COARSE_INCREMENT;
            let (clock, increment) = (world.clock, if coarse { COARSE_INCREMENT } else { increment });
            // Nothing but packets moves until the next cycle, so increments of whole sub-pulses can be flown as one.
            let pulses = clock.pulses(increment)?;
            let to_cycle = (clock.first_cycle_after(clock.now, increment) - clock.now).0 / increment.0;
            let increments = if pulses.rest.0 == 0 { to_cycle.min(EXACT_PULSES / pulses.count) } else { 1 };
            let pulses = Pulses { count: pulses.count * increments, ..pulses };
            let flight = world.fly(pulses)?;
            let arrived = world.packets.arrivals(&flight);
            arrivals.extend(arrived.map(|(id, pulse)| (id, (clock.now + pulses.end_of(pulse), coarse))));
            world.packets.land(flight);
            work += pulses.count + OVERHEAD_PULSES;
            world.clock.now = clock.now + Seconds(increments * increment.0);
            if clock.cycle_is_due(world.clock.now) {
                world.chart.move_bodies(world.clock.now - clock.last_cycle);
                world.clock.last_cycle = world.clock.now;
            }
        }
        Ok(arrivals)
    }

    fn shown_colonies(&self) -> impl Iterator<Item = (ColonyId, &Colony)> {
        self.colonies.iter().filter(|(_, colony)| self.shows(colony.race)).map(|(&id, colony)| (id, colony))
    }

    pub(super) fn next_launches(&self, cycle: Seconds, fates: &[PacketFate]) -> Result<Vec<NextLaunch>> {
        let early = fates.iter().filter(|fate| fate.time.is_some_and(|time| time <= cycle));
        let early: FxHashSet<_> = early.map(|fate| fate.id).collect();
        let fed: FxHashSet<_> =
            self.packets.iter().filter(|it| early.contains(&it.id)).map(|it| it.destination).collect();
        let elapsed = cycle - self.clock.last_cycle;
        let launches = self.shown_colonies().filter_map(|(id, colony)| {
            let to = self.colonies.get(&colony.destination?)?;
            let destination = if self.shows(to.race) { to.name.clone() } else { "another race's colony".into() };
            let buys = colony.mining.purchase && !self.chart.is_npr(colony.race);
            let civilian_packet = buys && colony.mining.complexes > Decimal::ZERO;
            (colony.has_mass_driver() || civilian_packet).then(|| {
                let Colony { mass_drivers, reserve, books, .. } = *colony;
                let launch = Export { mass_drivers, elapsed, stock: books.stock, reserve }.launch();
                let launch = launch.map_err(|error| error.within(format!("colony {:?}", colony.name)))?;
                Ok(NextLaunch {
                    id,
                    name: colony.name.clone(),
                    destination,
                    launch,
                    civilian_packet,
                    receives_first: fed.contains(&id),
                })
            })
        });
        launches.collect()
    }

    pub(super) fn idle_drivers(&self) -> Vec<IdleDrivers> {
        let routes = self.shown_colonies().filter_map(|(id, colony)| colony.destination.filter(|&to| to != id));
        let hubs: std::collections::BTreeSet<_> = routes.collect();
        let idle = self.shown_colonies().filter(|(_, colony)| colony.has_mass_driver()).filter_map(|(id, colony)| {
            let reason = match colony.destination.map(|to| (to, self.colonies.get(&to))) {
                None => "no destination is set".into(),
                Some((to, None)) => format!("its destination, colony {to}, does not exist"),
                Some((to, _)) if to == id => "it is its own destination".into(),
                Some((_, Some(to))) if to.race != colony.race => "its destination belongs to another race".into(),
                Some((_, Some(to))) => self.unreachable(to)?,
            };
            let (name, mass_drivers) = (colony.name.clone(), colony.mass_drivers);
            Some(IdleDrivers { id, name, mass_drivers, reason, receives: hubs.contains(&id) })
        });
        idle.collect()
    }
}
