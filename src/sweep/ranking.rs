//! The best and the worst seeds.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::grow::Summary;
use crate::world::Landmark;
use crate::{Error, Result};

/// What makes a seed good for one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The most ore.
    Total,
    /// The most tiles with ore.
    Tiles,
    /// The richest single tile.
    Richest,
    /// The shortest mean distance from a node to its nearest base or teleport.
    Distance,
    /// The smallest difference between the bases in how far each is from its nearest node.
    Fairness,
}

impl Measure {
    const ALL: [Self; 5] = [Self::Total, Self::Tiles, Self::Richest, Self::Distance, Self::Fairness];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["total", "tiles", "richest", "distance", "fairness"][self as usize]
    }

    /// What its values are.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Total => "units of ore in all",
            Self::Tiles => "tiles with ore",
            Self::Richest => "units on the richest tile",
            Self::Distance => "mean tiles from a node to its nearest base or teleport",
            Self::Fairness => "tiles by which the worst-placed base is farther from ore than the best-placed",
        }
    }

    /// Distances are kept in hundredths of a tile, and are better when small.
    pub(super) fn is_distance(self) -> bool {
        matches!(self, Self::Distance | Self::Fairness)
    }

    /// Returns `None` where the measure does not apply. `homes` are the landmarks that fairness is between.
    pub(super) fn of(self, nodes: &[Summary], landmarks: &[Landmark], homes: &[Landmark]) -> Option<u64> {
        let tiles = match self {
            Self::Total => return Some(nodes.iter().map(|node| u64::from(node.total)).sum()),
            Self::Tiles => return Some(nodes.iter().map(|node| u64::from(node.tiles)).sum()),
            Self::Richest => return Some(nodes.iter().map(|node| node.richest.into()).max().unwrap_or(0)),
            _ if nodes.is_empty() => return None,
            Self::Distance => {
                nodes.iter().map(|node| distance(node, landmarks)).sum::<Option<f64>>()? / nodes.len() as f64
            }
            Self::Fairness if homes.len() < 2 => return None,
            Self::Fairness => {
                let to_ore = homes
                    .iter()
                    .map(|home| nodes.iter().map(|node| home.distance_squared(node.start)).fold(f64::MAX, f64::min));
                let (least, most) =
                    to_ore.fold((f64::MAX, 0.0_f64), |(least, most), squared| (least.min(squared), most.max(squared)));
                most.sqrt() - least.sqrt()
            }
        };
        Some((tiles * 100.0 + 0.5) as u64)
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|measure| measure.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::invalid(format!("expected one of {}", Self::ALL.map(Self::name).join(", "))))
    }
}

/// The tiles from a node's start to the nearest landmark, if there is one.
#[inline]
pub(super) fn distance(node: &Summary, landmarks: &[Landmark]) -> Option<f64> {
    landmarks.iter().map(|landmark| landmark.distance_squared(node.start)).reduce(f64::min).map(f64::sqrt)
}

/// The least few of the items offered, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Least<T>(pub Vec<T>);

impl<T: Ord> Least<T> {
    #[inline]
    pub fn offer(&mut self, item: T, most: u32) {
        if self.0.len() < most as usize || self.0.last().is_some_and(|last| item < *last) {
            self.0.insert(self.0.partition_point(|kept| *kept < item), item);
            self.0.truncate(most as usize);
        }
    }

    pub fn absorb(&mut self, other: Self, most: u32) {
        other.0.into_iter().for_each(|item| self.offer(item, most));
    }
}
