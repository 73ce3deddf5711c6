//! Reading a player's `AuroraDB.db` for a forecast.
//!
//! The file is opened read-only and read in one transaction, so the game may have it open. Only the tables, columns and
//! bodies that the answers depend on have to be there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::aurora_tables::{
    BodyName, FleetName, GameName, Increment, OtherColony, OtherWaypoint, Settings, SystemName,
};
use super::rows::{Maybe, Tables, whole};
use super::tables::{Game, OrderRow, WaypointRow};
use super::{APPLICATION, colonies, map, only, pragma, reading};
use crate::error::ensure;
use crate::logistics::forecast::{Save, SavedOrder};
use crate::logistics::packets::Packet;
use crate::logistics::waypoints::Kind;
use crate::logistics::{Body, BodyClass, BodyId, Motion, RaceId, Seconds, System, SystemId};
use crate::{Error, Result};

/// A body moves only if its elements give its saved position to within this.
const REBUILD_KM: f64 = 1.0;

/// Which part of a save to read. A game or a race is given by its ID or its name.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The game, if the file has several.
    pub game: Option<String>,
    /// The race, if not the only player race.
    pub race: Option<String>,
    /// Whether to show every race, and the rows of races that no longer exist.
    pub all_races: bool,
}

/// Reads a save, which is never written to.
pub fn read(path: &Path, choice: &Choice) -> Result<Save> {
    reading(path, |db| {
        let all = Tables { db, game: None };
        let not_a_save = |why| Error::invalid(format!("this is not an Aurora save: {why}"));
        match all.has("FCT_Game") {
            Ok(true) => {}
            Ok(false) => return Err(not_a_save("it lacks the table FCT_Game")),
            Err(error) if error.to_string().contains("not a database") => return Err(not_a_save("it is not SQLite")),
            Err(error) => return Err(error),
        }
        ensure!(
            pragma(db, "application_id")? != APPLICATION,
            "this is not an Aurora save but an Orefield run; `orefield logistics run` resumes it"
        );
        let games: Vec<_> = all.read()?.into_iter().map(|GameName(id, name)| (id, name)).collect();
        read_game(Tables { db, game: Some(choose("game", choice.game.as_deref(), &games, &games)?) }, choice)
    })
}

/// The one of `all` that is asked for or, unasked, the only one of `offered`. An error names only those.
fn choose(what: &str, asked: Option<&str>, all: &[(i64, String)], offered: &[(i64, String)]) -> Result<i64> {
    let fitting: Vec<_> = match asked.map(str::trim) {
        None => offered.iter().collect(),
        Some(asked) => match all.iter().find(|(id, _)| id.to_string() == asked) {
            Some(by_id) => vec![by_id],
            None => all.iter().filter(|(_, name)| name.trim().to_lowercase() == asked.to_lowercase()).collect(),
        },
    };
    let list: Vec<_> = offered.iter().map(|(id, name)| format!("{id} {name:?}")).collect();
    let list = if list.is_empty() { "none".into() } else { list.join(", ") };
    match (&fitting[..], asked) {
        ([(id, _)], _) => Ok(*id),
        ([], Some(asked)) => Err(Error::invalid(format!("there is no {what} {asked:?}; --{what} can be: {list}"))),
        ([], None) if what == "race" => Err(Error::invalid("the game has no player race; give --race or --all-races")),
        ([], None) => Err(Error::invalid("the save holds no game")),
        _ => Err(Error::invalid(format!("there are several {what}s; choose one by its ID with --{what}: {list}"))),
    }
}

fn read_game(tables: Tables, choice: &Choice) -> Result<Save> {
    let (game, settings): (Game, Settings) = (only(tables)?, only(tables)?);
    let mut save = Save { game: game.name, clock: game.clock, ..Save::default() };
    if settings.last_cycle.0.is_none() {
        save.clock.last_cycle = save.clock.now;
        save.notes.push("The save does not say when the last construction cycle ran, so it is taken to be now.".into());
    }
    let increments = tables.read_if_there::<Increment>()?.into_iter().filter(|row| row.length.0 > 0);
    save.latest_increment = increments.max_by_key(|row| (row.time, row.id)).map(|row| row.length);

    save.chart.races = map(tables)?;
    if !choice.all_races {
        let named = |npr_too: bool| {
            let races = save.chart.races.iter().filter(|(_, race)| npr_too || !race.npr);
            races.map(|(id, race)| (id.0, race.name.clone())).collect::<Vec<_>>()
        };
        save.race = Some(RaceId(choose("race", choice.race.as_deref(), &named(true), &named(false))?));
    }
    let of_race = save.race.map_or("1".into(), |race| format!("{} = {race}", whole("RaceID")));
    save.packets = tables.read_where::<(Packet, bool)>(&of_race, "")?.into_iter().map(|(packet, _)| packet).collect();
    for (packet, total) in save.packets.iter_mut().filter_map(|at| at.contents.total().map(|total| (at, total))) {
        packet.size = if packet.size.is_zero() { total } else { packet.size };
    }
    save.colonies = colonies(tables, &of_race)?;
    let of_others = format!("({of_race}) IS NOT 1");
    let others = tables.read_where::<OtherColony>(&of_others, "")?;
    save.colonies.extend(others.into_iter().map(|OtherColony(id, colony)| (id, colony)));
    if !tables.has_column("FCT_Population", "ReserveDuranium")? {
        save.notes.push("The save has no reserves, so colonies are taken to keep nothing back.".into());
    }
    if !tables.has_column("FCT_Population", "PurchaseCivilianMinerals")? {
        save.notes.push("The save does not say which colonies buy civilian output, so none is flagged.".into());
    }
    let others = tables.read_where::<OtherWaypoint>(&of_others, "")?;
    save.other_waypoints.extend(others.into_iter().map(|OtherWaypoint(id)| id));
    read_waypoints(tables, &of_race, &mut save)?;
    read_systems(tables, &mut save)?;
    read_bodies(tables, &settings, &mut save)?;
    Ok(save)
}

fn read_waypoints(tables: Tables, of_race: &str, save: &mut Save) -> Result<()> {
    for WaypointRow { mut waypoint, kind } in tables.read_where(of_race, "")? {
        waypoint.kind = Kind::from_number(kind).unwrap_or_else(|_| {
            save.notes
                .push(format!("Waypoint {} has the unknown type {kind}, and is taken to be Normal.", waypoint.id));
            Kind::Normal
        });
        save.waypoints.push(waypoint);
    }
    if save.waypoints.is_empty() && !tables.has("FCT_MoveOrders")? {
        return Ok(());
    }
    let mut orders: Vec<OrderRow> =
        tables.read_where(&format!("{} = {}", whole("DestinationType"), OrderRow::WAYPOINT), "")?;
    orders.sort_by_key(|order| (order.fleet, order.position));
    let fleets: BTreeMap<_, _> = tables.read_if_there::<FleetName>()?.into_iter().map(|row| (row.id, row)).collect();
    orders.retain(|order| fleets.is_empty() || fleets.contains_key(&order.fleet));
    save.orders.extend(orders.into_iter().map(|order| {
        let fleet = fleets.get(&order.fleet);
        let name = fleet.map(|fleet| fleet.name.clone()).filter(|name| !name.is_empty());
        SavedOrder {
            fleet: order.fleet,
            fleet_name: name.unwrap_or_else(|| format!("fleet {}", order.fleet)),
            race: fleet.map(|fleet| fleet.race).filter(|race| race.0 > 0).unwrap_or(order.race),
            waypoint: order.destination.into(),
        }
    }));
    Ok(())
}

fn read_systems(tables: Tables, save: &mut Save) -> Result<()> {
    let names = tables.read_if_there::<SystemName>()?.into_iter().filter(|row| !row.name.is_empty());
    save.system_names = names.map(|row| ((row.race, row.system), row.name)).collect();
    save.chart.systems = if tables.has_column("FCT_System", "SystemID")? {
        map(tables)?
    } else {
        save.notes.push("The save has no list of systems, so every system is taken to exist.".into());
        let used = save.packets.iter().map(|at| at.system).chain(save.waypoints.iter().map(|at| at.system));
        used.map(|id: SystemId| (id, System::default())).collect()
    };
    Ok(())
}

/// A large save has hundreds of thousands of bodies, so only the destinations and what they follow are read.
fn read_bodies(tables: Tables, settings: &Settings, save: &mut Save) -> Result<()> {
    let senders = save.colonies.values().filter(|colony| save.race.is_none_or(|race| race == colony.race));
    let destinations = save.packets.iter().map(|at| at.destination).chain(senders.filter_map(|at| at.destination));
    let mut wanted: BTreeSet<_> = destinations.filter_map(|id| save.colonies.get(&id)).map(|at| at.body).collect();
    if tables.has("FCT_SystemBody")? {
        wanted.extend(save.waypoints.iter().filter_map(|waypoint| waypoint.body));
    }
    // A chain that is longer than this is held still anyway.
    for _ in 0..10 {
        if wanted.is_empty() {
            break;
        }
        let ids: Vec<_> = wanted.iter().map(BodyId::to_string).collect();
        let bodies: Vec<(BodyId, Body)> =
            tables.read_where(&format!("{} IN ({})", whole("SystemBodyID"), ids.join(",")), "")?;
        wanted = bodies.iter().filter_map(|(_, body)| body.motion.parent()).collect();
        save.chart.bodies.extend(bodies);
        wanted.retain(|id| !save.chart.bodies.contains_key(id));
    }
    save.chart.stars = tables.read_if_there()?.into_iter().collect();
    for BodyName { race, body, name } in tables.read_if_there()? {
        if let Some(race) = save.chart.races.get_mut(&race).filter(|_| save.chart.bodies.contains_key(&body)) {
            race.knowledge.body_names.insert(body, name);
        }
    }
    settle_motion(save, settings, tables.has_column("FCT_Game", "OrbitalMovementInSubPulse")?)
}

/// Holds still the bodies that do not move in this game, and those whose motion the save does not bear out.
fn settle_motion(save: &mut Save, settings: &Settings, version_3: bool) -> Result<()> {
    let (Maybe(orbits), Maybe(asteroids)) = (settings.orbital_motion, settings.asteroid_motion);
    let (chart, mut still) = (&save.chart, Vec::new());
    for (&id, body) in &chart.bodies {
        body.position.check().map_err(|error| error.within(format!("FCT_SystemBody, row with SystemBodyID {id}")))?;
        let free_asteroid = body.class == BodyClass::ASTEROID && body.motion == Motion::AroundStar;
        let moves =
            body.motion != Motion::Still && orbits != Some(false) && !(free_asteroid && asteroids != Some(true));
        let rebuilt = chart.check_orbit(id, body).ok().and_then(|()| chart.orbit_after(body, Seconds(0)));
        let borne_out = rebuilt.is_some_and(|(_, position)| position.distance(body.position) <= REBUILD_KM);
        let assumed = body.motion != Motion::Still && (orbits.is_none() || free_asteroid && asteroids.is_none());
        if !(moves && borne_out) {
            still.push(id);
        }
        if moves && !borne_out || assumed || version_3 || chart.companion(body.star).is_some() {
            save.approximate.insert(id);
        }
    }
    for id in still {
        save.chart.bodies.entry(id).and_modify(|body| body.motion = Motion::Still);
    }
    if version_3 {
        save.notes.push("This is a version 3 save, whose bodies may move within an increment.".into());
    }
    Ok(())
}
