//! What a drill asks for, and what it gets.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::world::{MaterialId, Tile, World, ZoneId};
use crate::{Error, Result};

/// The largest modifier that [`Request::check`] accepts.
pub const MAX_MODIFIER: f64 = 1e9;

/// The four properties of a robot that scale its drill, under the game's names. Each is 1 by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Modifiers {
    /// The robot's own.
    pub mining_amount_modifier: f64,
    /// From an effect.
    pub effect_mining_amount_modifier: f64,
    /// From a drone's amplification.
    pub drone_amplification_mining_amount_modifier: f64,
    /// From an excavator.
    pub effect_excavator_mining_amount_modifier: f64,
}

impl Default for Modifiers {
    fn default() -> Self {
        [1.0; 4].into()
    }
}

impl From<[f64; 4]> for Modifiers {
    fn from([own, effect, drone, excavator]: [f64; 4]) -> Self {
        Self {
            mining_amount_modifier: own,
            effect_mining_amount_modifier: effect,
            drone_amplification_mining_amount_modifier: drone,
            effect_excavator_mining_amount_modifier: excavator,
        }
    }
}

impl Modifiers {
    /// One modifier as it was given, or 1 if it was not. Fails, naming it, unless it is from 0 to [`MAX_MODIFIER`].
    #[inline]
    pub fn checked(name: &str, given: Option<f64>) -> Result<f64> {
        let value = given.unwrap_or(1.0);
        ensure!((0.0..=MAX_MODIFIER).contains(&value), "{name} is {value}; it must be from 0 to {MAX_MODIFIER}");
        Ok(value)
    }

    /// All four together: a [`Request`]'s `modifier`.
    pub fn product(&self) -> f64 {
        self.mining_amount_modifier
            * self.effect_mining_amount_modifier
            * self.drone_amplification_mining_amount_modifier
            * self.effect_excavator_mining_amount_modifier
    }
}

/// One cycle of one drill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// The zone.
    pub zone: ZoneId,
    /// What it drills for.
    pub material: MaterialId,
    /// Where it stands.
    pub tile: Tile,
    /// Scales the material's `amount`: see [`Modifiers`].
    pub modifier: f64,
    /// Whether the robot has the enabler effect.
    pub enabler: bool,
}

impl Request {
    /// A cycle with no modifier and no enabler.
    pub fn new(zone: ZoneId, material: MaterialId, tile: Tile) -> Self {
        Self { zone, material, tile, modifier: 1.0, enabler: false }
    }

    /// Fails if the request must be a mistake. Mining it all the same does no harm.
    pub fn check(&self, world: &World) -> Result<()> {
        let Self { zone: id, tile: Tile { x, y }, modifier, .. } = *self;
        let unknown = || Error::invalid(format!("there is no zone {id}; the zones are {}", world.zone_list()));
        let zone = world.zone(id).ok_or_else(unknown)?;
        ensure!(
            x < zone.width && y < zone.height,
            "x, y is {x}, {y}, outside zone {id}, where x is from 0 to {} and y from 0 to {}",
            zone.width - 1,
            zone.height - 1
        );
        Modifiers::checked("modifier", Some(modifier)).map(drop)
    }
}

/// How a request ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The drill found a node.
    Mined,
    /// No node of the material is there.
    #[default]
    NoOre,
    /// The material needs the enabler effect in this zone.
    NeedsEnabler,
}

impl Status {
    /// The same in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mined => "mined",
            Self::NoOre => "no ore here",
            Self::NeedsEnabler => "enabler required",
        }
    }
}

/// The result of a request. Its item is the material's `definition`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The units that it took.
    pub amount: u32,
    /// How it ended.
    pub status: Status,
}
