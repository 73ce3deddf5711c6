//! The races, and the star systems with what is in them.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::ids::find;
use super::{BodyId, JumpPoint, JumpPointId, LagrangePoint, Minerals, Motion, Orbit, Point, RaceId, StarId, SystemId};
use crate::Result;

/// Plain data, checked when a [`World`](super::World) is made of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The races.
    pub races: BTreeMap<RaceId, Race>,
    /// The systems.
    pub systems: BTreeMap<SystemId, System>,
    /// The stars. A body whose star is not listed has it at the origin.
    pub stars: BTreeMap<StarId, Star>,
    /// The bodies.
    pub bodies: BTreeMap<BodyId, Body>,
    /// The jump points.
    pub jump_points: BTreeMap<JumpPointId, JumpPoint>,
}

/// A player race or a non-player race (NPR).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Race {
    /// Its name.
    pub name: String,
    /// Whether the computer plays it.
    pub npr: bool,
    /// Its wealth, which buying and taxing civilian output change.
    pub wealth: Decimal,
    /// Whether its map's Waypoints box is unticked.
    pub hides_waypoints: bool,
    /// What it knows and thinks of the rest.
    pub knowledge: Knowledge,
}

/// A race's own view of things.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Knowledge {
    /// The races that it is hostile to.
    pub hostile_to: BTreeSet<RaceId>,
    /// The bodies near which an NPR passes over most sightings.
    pub banned_bodies: BTreeSet<BodyId>,
    /// Its own names for bodies.
    pub body_names: BTreeMap<BodyId, String>,
    /// What each system is worth to it: 0 if not listed.
    pub system_values: BTreeMap<SystemId, i64>,
    /// Its survey records of jump points.
    pub jump_points: BTreeMap<JumpPointId, Survey>,
}

/// A race's record of a jump point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// Whether it has found it.
    pub charted: bool,
    /// Whether it has been through.
    pub explored: bool,
}

/// A star system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct System {
    /// Its name.
    pub name: String,
    /// Its Lagrange points.
    pub lagrange_points: Vec<LagrangePoint>,
    /// Its gravitational survey locations, numbered from 1.
    pub survey_locations: Vec<Point>,
}

impl System {
    /// An empty system.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A star. Stars stay where they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Star {
    /// Its system.
    pub system: SystemId,
    /// Where it is: the origin for a primary.
    pub position: Point,
    /// How far a companion gets from the primary.
    pub apoapsis_au: f64,
}

/// The game's `BodyClass`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyClass(pub i64);

impl BodyClass {
    /// A planet or a gas giant.
    pub const PLANET: Self = Self(1);
    /// A moon.
    pub const MOON: Self = Self(2);
    /// An asteroid.
    pub const ASTEROID: Self = Self(3);
    /// A comet.
    pub const COMET: Self = Self(5);
}

/// A planet, moon, asteroid or comet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Its name.
    pub name: String,
    /// Its system.
    pub system: SystemId,
    /// Its star.
    pub star: StarId,
    /// What kind of body it is.
    pub class: BodyClass,
    /// Its radius in km.
    pub radius: f64,
    /// Where it is.
    pub position: Point,
    /// What it follows.
    pub motion: Motion,
    /// Its orbit.
    pub orbit: Orbit,
    /// What can be mined there.
    pub deposits: Option<Box<Deposits>>,
}

/// A body's minerals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deposits {
    /// What is left of each.
    pub tons: Minerals,
    /// The factor on mining production for each.
    pub accessibility: Minerals,
}

impl Chart {
    /// Where the game finds a body: the origin, if there is no such body.
    pub fn position_of(&self, body: BodyId) -> Point {
        self.bodies.get(&body).map_or(Point::ORIGIN, |body| body.position)
    }

    /// A body's name as a race knows it.
    pub fn body_name(&self, race: RaceId, body: BodyId) -> Option<&str> {
        let common = &self.bodies.get(&body)?.name;
        Some(self.races.get(&race).and_then(|race| race.knowledge.body_names.get(&body)).unwrap_or(common))
    }

    /// A star, unless it is its system's primary.
    pub fn companion(&self, star: StarId) -> Option<&Star> {
        self.stars.get(&star).filter(|star| star.position != Point::ORIGIN)
    }

    pub(crate) fn is_npr(&self, race: RaceId) -> bool {
        self.races.get(&race).is_some_and(|race| race.npr)
    }

    /// Fails unless the system exists and the position is one that can be worked with.
    pub(crate) fn check_place(&self, system: SystemId, position: Point) -> Result<()> {
        find(&self.systems, system)?;
        position.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        for system in self.systems.values() {
            let lagrange = system.lagrange_points.iter().map(|point| &point.position);
            let checked = lagrange.chain(&system.survey_locations).try_for_each(|point| point.check());
            checked.map_err(|error| error.within(format!("system {:?}", system.name)))?;
        }
        for (id, jump) in &self.jump_points {
            self.check_place(jump.system, jump.position).map_err(|error| error.within(format!("jump point {id}")))?;
        }
        for (id, star) in &self.stars {
            self.check_place(star.system, star.position).map_err(|error| error.within(format!("star {id}")))?;
        }
        for (&id, body) in &self.bodies {
            self.check_body(id, body).map_err(|error| error.within(format!("body {:?}", body.name)))?;
        }
        Ok(())
    }

    pub(crate) fn check_body(&self, id: BodyId, body: &Body) -> Result<()> {
        self.check_orbit(id, body)?;
        self.check_place(body.system, body.position)?;
        if let Some(deposits) = &body.deposits {
            deposits.tons.check_not_negative("the deposit")?;
            deposits.accessibility.check_not_negative("the accessibility")?;
        }
        Ok(())
    }
}
