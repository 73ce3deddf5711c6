//! The races, and the star systems with what is in them.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::ids::find;
use super::{BodyId, Minerals, Motion, Orbit, Point, RaceId, StarId, SystemId};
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
}

/// A star system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct System {
    /// Its name.
    pub name: String,
}

impl System {
    /// An empty system.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into() }
    }
}

/// A star. Stars stay where they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Star {
    /// Its system.
    pub system: SystemId,
    /// Where it is: the origin for a primary.
    pub position: Point,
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

    pub(crate) fn is_npr(&self, race: RaceId) -> bool {
        self.races.get(&race).is_some_and(|race| race.npr)
    }

    /// Fails unless the system exists and the position is one that can be worked with.
    pub(crate) fn check_place(&self, system: SystemId, position: Point) -> Result<()> {
        find(&self.systems, system)?;
        position.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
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
