//! Positions within a star system.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;

/// Kilometres in an astronomical unit, as the game has it.
pub const AU_KM: f64 = 149_600_000.0;

/// A position in km from the system's primary star. As on the game's map, y grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl Point {
    /// Where the primary star is. The game also takes it to mean "not found".
    pub const ORIGIN: Self = Self::new(0.0, 0.0);
    /// The largest coordinate: about 100 light years, where an f64 still tells eighths of a km apart.
    pub const LIMIT_KM: f64 = 1e15;

    /// A position.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The straight-line distance.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// The point `share` of the way to `other`.
    #[inline]
    pub fn toward(self, other: Self, share: f64) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }

    /// The point `km` away on a bearing in degrees: 0 is up the map and 90 to the right.
    pub fn along(self, bearing: f64, km: f64) -> Self {
        let (sin, cos) = libm::sincos(bearing.to_radians());
        Self::new(self.x + km * sin, self.y - km * cos)
    }

    /// Fails unless both coordinates are finite and within [`LIMIT_KM`](Self::LIMIT_KM).
    pub fn check(self) -> Result<()> {
        for (axis, km) in [("x", self.x), ("y", self.y)] {
            ensure!(
                km.abs() <= Self::LIMIT_KM,
                "{axis} is {km:?}, but a coordinate must be finite and within ±1e15 km"
            );
        }
        Ok(())
    }
}
