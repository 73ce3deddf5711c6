//! A scenario's races, systems, stars and bodies.

use rust_decimal::Decimal;

use super::super::values::choose;
use super::table::{Table, Value};
use super::{Cast, fleets};
use crate::formats::span;
use crate::logistics::{
    AU_KM, Body, BodyClass, Chart, Deposits, Mineral, Motion, Orbit, Point, Race, RaceId, Seconds, Star, System,
    SystemId,
};
use crate::{Error, Result};

/// What a scenario has if it lists none.
pub const FIRST_RACE: &str = "Player";
pub const FIRST_SYSTEM: &str = "Sol";

const CLASSES: [(&str, BodyClass); 4] = [
    ("planet", BodyClass::PLANET),
    ("moon", BodyClass::MOON),
    ("asteroid", BodyClass::ASTEROID),
    ("comet", BodyClass::COMET),
];

pub fn read(top: &Table, cast: &Cast) -> Result<Chart> {
    let mut chart = Chart::default();
    chart.races.insert(RaceId(1), Race { name: FIRST_RACE.into(), ..Race::default() });
    chart.systems.insert(SystemId(1), System::named(FIRST_SYSTEM));
    top.each("race", |id, table| {
        let (name, npr, wealth) = (table.need("name")?.read()?, table.or_default("npr")?, table.or_default("wealth")?);
        chart
            .races
            .insert(id, Race { name, npr, wealth, knowledge: fleets::knowledge(table, cast)?, ..Race::default() });
        Ok(())
    })?;
    top.each("system", |id, table| {
        let survey_locations = table.list("survey_locations").into_iter().map(Value::point).collect::<Result<_>>()?;
        chart.systems.insert(id, System { survey_locations, ..System::named(table.need("name")?.read::<String>()?) });
        if let Some(value) = table.get("value")? {
            chart.races.values_mut().for_each(|race| race.knowledge.system_values.extend([(id, value)]));
        }
        Ok(())
    })?;
    top.each("star", |id, table| {
        table.need("name")?;
        let (system, position) = (cast.systems.or_first(table, "system")?, table.need("at")?.point()?);
        let apoapsis_au = table.get("apoapsis_au")?.unwrap_or(position.distance(Point::ORIGIN) / AU_KM);
        chart.stars.insert(id, Star { system, position, apoapsis_au });
        Ok(())
    })?;
    let mut places = Vec::new();
    top.each("body", |id, table| {
        chart.bodies.insert(id, body(table, cast)?);
        places.push((id, table.place(), table.value("system").is_some()));
        Ok(())
    })?;
    for (id, place, names_its_system) in places {
        // A body lies in the system of whatever it follows.
        let root = &chart.bodies[&chart.lineage(id).last().unwrap_or(id)];
        let system = chart.stars.get(&root.star).map_or(root.system, |star| star.system);
        let star = root.star;
        if names_its_system && chart.bodies[&id].system != system {
            return Err(Error::invalid("`system` is not that of the body or star that this one follows").within(place));
        }
        chart.bodies.entry(id).and_modify(|body| (body.system, body.star) = (system, star));
        chart.check_body(id, &chart.bodies[&id]).map_err(|error| error.within(place))?;
    }
    chart.move_bodies(Seconds(0));
    fleets::read_points(top, cast, &mut chart)?;
    Ok(chart)
}

fn body(table: &Table, cast: &Cast) -> Result<Body> {
    let mut body = Body {
        name: table.need("name")?.read()?,
        system: cast.systems.or_first(table, "system")?,
        star: cast.stars.get(table, "star")?.unwrap_or_default(),
        class: if table.value("around").is_some() { BodyClass::MOON } else { BodyClass::PLANET },
        radius: table.or_default("radius_km")?,
        position: Point::ORIGIN,
        deposits: table.value("deposits").map(deposits).transpose()?,
        ..Body::default()
    };
    if let Some(class) = table.value("class") {
        body.class = class.read_with(|word| choose(word, &CLASSES))?;
    }
    let on = cast.bodies.get(table, "on")?;
    if let Some(around) = table.value("around").filter(|_| on.is_some() || table.value("at").is_some()) {
        return around.refuse("a body that orbits another takes `orbit_km` or `orbit_au`, not `at` or `on`");
    }
    let km_a_unit = if body.class == BodyClass::MOON { 1.0 } else { AU_KM };
    let distance = match (table.value("at"), on, table.get::<f64>("orbit_au")?, table.get::<f64>("orbit_km")?) {
        (Some(at), None, None, None) => return Ok(Body { position: at.point()?, ..body }),
        (None, Some(parent), None, None) => return Ok(Body { motion: Motion::On(parent), ..body }),
        (None, None, Some(au), None) => au * (AU_KM / km_a_unit),
        (None, None, None, Some(km)) => km / km_a_unit,
        _ => return Err(table.blame(Error::invalid("a body needs one of `at`, `orbit_au`, `orbit_km` and `on`"))),
    };
    let (eccentricity, direction) = (table.or_default("eccentricity")?, table.or_default("direction")?);
    body.orbit = Orbit { distance, eccentricity, direction, ..Orbit::default() };
    let around = cast.bodies.get(table, "around")?;
    if let Some(leader) = cast.bodies.get(table, "trojan_of")? {
        return Ok(Body { motion: Motion::Trojan(leader, table.need("trojan_angle")?.read()?), ..body });
    }
    body.motion = around.map_or(Motion::AroundStar, Motion::Around);
    body.orbit.bearing = table.or_default("bearing")?;
    let period = if around.is_some() { Some(table.need("period")?) } else { table.value("period") };
    // Without a period, Kepler's third law for a star like the Sun.
    let kepler = distance * distance.abs().sqrt() * Seconds::YEAR.0 as f64;
    let seconds = period.map_or(Ok(kepler), |period| period.read_with(span::seconds))?;
    body.orbit.period_hours = seconds / 3600.0;
    Ok(body)
}

fn deposits(value: Value) -> Result<Box<Deposits>> {
    value.table(|table| {
        let mut deposits = Box::<Deposits>::default();
        for (mineral, value) in Mineral::ALL.into_iter().filter_map(|kind| Some((kind, table.value(kind.name())?))) {
            (deposits.tons[mineral], deposits.accessibility[mineral]) = value
                .table(|one| Ok((one.need("tons")?.read()?, one.get("accessibility")?.unwrap_or(Decimal::ONE))))?;
        }
        Ok(deposits)
    })
}
