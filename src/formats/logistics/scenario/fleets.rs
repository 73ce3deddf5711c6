//! A scenario's fleets, and what they move by: jump points, Lagrange points and each race's knowledge.

use super::Cast;
use super::table::{Table, Value};
use crate::Result;
use crate::logistics::{Chart, Fleet, JumpPoint, JumpPointId, Knowledge, LagrangePoint, RaceId, Survey, World};

/// What a `[[race]]` says of the others and of the bodies.
pub fn knowledge(table: &Table, cast: &Cast) -> Result<Knowledge> {
    Ok(Knowledge {
        hostile_to: cast.races.list(table, "hostile_to")?,
        banned_bodies: cast.bodies.list(table, "banned_bodies")?,
        ..Knowledge::default()
    })
}

pub fn read_points(top: &Table, cast: &Cast, chart: &mut Chart) -> Result<()> {
    top.each("lagrange_point", |_: i64, table| {
        let point = LagrangePoint { position: table.need("at")?.point()?, planet: cast.bodies.get(table, "planet")? };
        chart.systems.entry(cast.systems.or_first(table, "system")?).or_default().lagrange_points.push(point);
        Ok(())
    })?;
    let mut links: Vec<(JumpPointId, JumpPointId, Value)> = Vec::new();
    top.each("jump_point", |id, table| {
        table.need("name")?;
        let (system, position) = (cast.systems.or_first(table, "system")?, table.need("at")?.point()?);
        chart.jump_points.insert(id, JumpPoint { system, position, link: None });
        if let Some(link) = table.value("link") {
            links.push((id, cast.jump_points.find(link)?, link));
        }
        let (unknown_to, unexplored_by): (Vec<RaceId>, Vec<RaceId>) =
            (cast.races.list(table, "unknown_to")?, cast.races.list(table, "unexplored_by")?);
        for (race_id, race) in chart.races.iter_mut().filter(|(race, _)| !unknown_to.contains(race)) {
            race.knowledge.jump_points.insert(id, Survey { charted: true, explored: !unexplored_by.contains(race_id) });
        }
        Ok(())
    })?;
    for (near, far, value) in links {
        for (from, to) in [(near, far), (far, near)] {
            let earlier = chart.jump_points.entry(from).or_default().link.replace(to);
            if from == to || earlier.is_some_and(|earlier| earlier != to) {
                return value.refuse("a jump point is linked to exactly one other");
            }
        }
    }
    Ok(())
}

pub fn read(top: &Table, cast: &Cast, world: &mut World) -> Result<()> {
    top.each("fleet", |id, table| {
        let (system, orbit_body, position) = super::events::place(table, cast, world)?;
        let fleet = Fleet {
            name: table.need("name")?.read()?,
            race: cast.races.or_first(table, "race")?,
            system,
            position,
            orbit_body,
            speed: table.need("speed")?.read()?,
            ships: table.get("ships")?.unwrap_or(1),
            uses_lagrange: table.get("uses_lagrange")?.unwrap_or(true),
            ..Fleet::default()
        };
        // The route is queued with the events, once its waypoints exist.
        table.value("route");
        world.put_fleet(id, fleet).map_err(|error| table.blame(error))
    })
}
