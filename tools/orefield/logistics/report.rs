//! What `logistics run` prints.

use std::io;

use orefield::logistics::packets::Packet;
use orefield::logistics::waypoints::WaypointAction as Do;
use orefield::logistics::{
    Action, Decimal, Event, Happening, Mineral, Minerals, Removal, Run, Seconds, SystemId, World,
};
use orefield::render::logistics::labels::{self, counted, moment, rounded};
use orefield::render::logistics::log::{Line, message, race_name};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::section;
use crate::ui;

/// The state at the end of a run, and the events of this part of it.
pub struct Report<'a> {
    run: &'a Run,
    start: Seconds,
    launches: usize,
    arrivals: Vec<&'a Event>,
    stalls: Vec<&'a Event>,
    losses: Vec<&'a Event>,
    setbacks: Vec<&'a Event>,
    others: Vec<&'a Event>,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, start: Seconds, events: &'a [Event]) -> Self {
        let [arrivals, stalls, losses, setbacks, others] = Default::default();
        let mut report = Self { run, start, launches: 0, arrivals, stalls, losses, setbacks, others };
        for event in events {
            match event.what {
                Happening::Launched { .. } => report.launches += 1,
                Happening::Arrived { .. } => report.arrivals.push(event),
                Happening::Stalled { .. } => report.stalls.push(event),
                Happening::Lost { .. } | Happening::ColonyLost { .. } => report.losses.push(event),
                Happening::OrdersLost { .. } | Happening::FleetLost { .. } | Happening::TargetingProblem { .. } => {
                    report.setbacks.push(event)
                }
                Happening::Purchased { .. }
                | Happening::Taxed { .. }
                | Happening::WaypointRemoved { cause: Removal::Reached, .. } => {}
                // What came of these is told by the events that follow them.
                Happening::Acted { ref action }
                    if matches!(
                        **action,
                        Action::Waypoints(Do::CreateWaypoint { .. } | Do::DeleteWaypoint { .. } | Do::Order { .. })
                    ) => {}
                _ => report.others.push(event),
            }
        }
        report
    }

    pub fn print(&self) -> io::Result<()> {
        let (Run { title, world, increment, .. }, start) = (self.run, moment(self.start));
        let (end, increment) = (moment(world.clock().now), labels::span(*increment));
        ui::print(format!("{title}: from {start} to {end}, in increments of {increment}"))?;
        let events = |title, events: &[&Event]| {
            section(title, &["Time", "Event"], 2, events, |event| vec![moment(event.time), message(world, &event.what)])
        };
        if world.packets().last_id().0 > 0 || !world.colonies().is_empty() || !self.losses.is_empty() {
            let (launched, arrived) = (counted(self.launches, "packet"), self.arrivals.len());
            ui::print(format!("{launched} launched and {arrived} arrived; {} in flight.", world.packets().len()))?;
            let totals =
                totals(world).map(|(name, minerals)| format!("{} t {}", tons(&minerals), name.replace('_', " ")));
            ui::print(format!("So far {}.", totals.join(", ")))?;
            print_stocks(world)?;
            let mut races: Vec<_> = world.chart().races.values().collect();
            races.retain(|race| !race.wealth.is_zero());
            if !races.is_empty() {
                section("Wealth", &["Race", "Wealth"], 1, &races, |race| {
                    vec![race.name.clone(), rounded(race.wealth, 2)]
                })?;
            }
            events("Arrivals", &self.arrivals)?;
            events("Stalls", &self.stalls)?;
            events("Lost cargo", &self.losses)?;
        }
        if world.waypoints().last_id().0 > 0 || !world.fleets().is_empty() {
            print_traffic(world)?;
            events("Lost orders", &self.setbacks)?;
        }
        events("Other events", &self.others)
    }
}

fn print_stocks(world: &World) -> io::Result<()> {
    let colonies: Vec<_> = world.colonies().iter().collect();
    let held = |&mineral: &Mineral| colonies.iter().any(|(_, colony)| !colony.books.stock[mineral].is_zero());
    let minerals: Vec<_> = Mineral::ALL.into_iter().filter(held).collect();
    let mut header = vec!["Colony", "Owner", "Sends to"];
    header.extend(minerals.iter().map(|mineral| mineral.name()).chain(["Total"]));
    section("Stocks, in tons", &header, 3, &colonies, |&(&id, colony)| {
        let route = colony.destination.map_or(String::new(), |to| match world.travel_seconds(id) {
            Ok(seconds @ Some(_)) => format!("{} ({})", labels::colony(world, to), labels::travel_time(seconds)),
            _ => format!("{} (gone)", labels::colony(world, to)),
        });
        let mut row = vec![colony.name.clone(), race_name(world, colony.race), route];
        row.extend(minerals.iter().map(|&mineral| rounded(colony.books.stock[mineral], 0)));
        row.push(tons(&colony.books.stock));
        row
    })
}

fn print_traffic(world: &World) -> io::Result<()> {
    let (fleets, waypoints): (Vec<_>, Vec<_>) = (world.fleets().values().collect(), world.waypoints().iter().collect());
    let system = |id: SystemId| world.system_name(id).unwrap_or_default().to_owned();
    section("Fleets", &["Fleet", "Owner", "System", "Orders"], 3, &fleets, |fleet| {
        vec![fleet.name.clone(), race_name(world, fleet.race), system(fleet.system), fleet.orders.len().to_string()]
    })?;
    section("Waypoints", &["Waypoint", "Owner", "System", "Type"], 4, &waypoints, |at| {
        vec![at.full_name(world.chart()), race_name(world, at.race), system(at.system), at.kind.label().into()]
    })
}

fn tons(minerals: &Minerals) -> String {
    rounded(minerals.0.into_iter().fold(Decimal::ZERO, Decimal::saturating_add), 0)
}

fn totals(world: &World) -> [(&'static str, Minerals); 5] {
    let add = |sum: Minerals, packet: Packet| {
        Minerals(Mineral::ALL.map(|mineral| sum[mineral].saturating_add(packet.contents[mineral])))
    };
    let (totals, in_flight) = (world.totals(), world.packets().iter().fold(Minerals::ZERO, add));
    let sinks = [("taxed_away", totals.taxed), ("used", totals.used), ("lost", totals.lost)];
    [("mined", totals.mined), ("in_flight", in_flight), sinks[0], sinks[1], sinks[2]]
}

/// A JSON array that is made as it is written.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let world = &self.run.world;
        let races = world.chart().races.iter();
        let races = races.map(|(id, race)| json!({ "id": id, "name": race.name, "wealth": race.wealth }));
        let colonies = || {
            world.colonies().iter().map(|(id, colony)| {
                let orefield::logistics::Books { stock, changes, sent, received } = colony.books;
                json!({
                    "id": id, "name": colony.name, "race": colony.race, "destination": colony.destination,
                    "stock": stock, "changes": changes, "sent": sent, "received": received,
                })
            })
        };
        let packets = || {
            world.packets().iter().map(|packet| {
                json!({
                    "id": packet.id, "destination": packet.destination, "size": packet.size, "speed": packet.speed,
                    "contents": packet.contents, "at": packet.position, "stalled": world.packets().is_stalled(packet.id),
                    "label": labels::packet(world, &packet, false),
                })
            })
        };
        let fleets = || {
            world.fleets().iter().map(|(id, fleet)| {
                json!({
                    "id": id, "name": fleet.name, "race": fleet.race, "system": fleet.system, "at": fleet.position,
                    "orders": fleet.orders.len(),
                })
            })
        };
        let waypoints = || {
            world.waypoints().iter().map(|at| {
                json!({
                    "id": at.id, "number": at.number, "display_name": at.display_name(), "type": at.kind,
                    "race": at.race, "system": at.system, "at": at.position, "created": at.created, "fleet": at.fleet,
                })
            })
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("title", &self.run.title)?;
        map.serialize_entry("start", &self.start)?;
        map.serialize_entry("time", &world.clock().now)?;
        map.serialize_entry("increment", &self.run.increment)?;
        map.serialize_entry("minerals", &Mineral::NAMES)?;
        map.serialize_entry("races", &races.collect::<Value>())?;
        map.serialize_entry("colonies", &List(colonies))?;
        map.serialize_entry("packets", &List(packets))?;
        map.serialize_entry("fleets", &List(fleets))?;
        map.serialize_entry("waypoints", &List(waypoints))?;
        let lists = [("arrivals", &self.arrivals), ("stalls", &self.stalls), ("lost", &self.losses)];
        for (key, events) in lists.into_iter().chain([("lost_orders", &self.setbacks), ("other_events", &self.others)])
        {
            map.serialize_entry(key, &List(|| events.iter().map(|event| Line::new(world, event))))?;
        }
        map.serialize_entry("totals", &Value::from_iter(totals(world).map(|(name, tons)| (name, json!(tons)))))?;
        map.end()
    }
}
