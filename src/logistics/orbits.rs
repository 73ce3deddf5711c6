//! How bodies move. They do so once per construction cycle.

use super::{AU_KM, Body, BodyClass, BodyId, Chart, Point, Seconds};
use crate::Result;
use crate::error::ensure;

/// The longest chain of bodies that follow each other.
const MAX_DEPTH: usize = 8;

/// What a body follows. One whose parent is gone stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Motion {
    /// Nothing.
    #[default]
    Still,
    /// Its orbit, around its star.
    AroundStar,
    /// Its orbit, around another body.
    Around(BodyId),
    /// Its orbit around its star, keeping this many degrees from another body's bearing.
    Trojan(BodyId, f64),
    /// Another body's position.
    On(BodyId),
}

impl Motion {
    /// The body that it depends on.
    pub fn parent(self) -> Option<BodyId> {
        match self {
            Self::Still | Self::AroundStar => None,
            Self::Around(parent) | Self::Trojan(parent, _) | Self::On(parent) => Some(parent),
        }
    }
}

/// Orbital elements, in the units of a save.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orbit {
    /// The semi-major axis: in km for a moon, in AU for any other body.
    pub distance: f64,
    /// Where on the orbit the body is, in degrees. It falls as time passes.
    pub bearing: f64,
    /// The period in hours.
    pub period_hours: f64,
    /// From 0 up to 1. Moons ignore it.
    pub eccentricity: f64,
    /// Degrees from +x to the far end of the ellipse.
    pub direction: f64,
}

impl Body {
    /// The semi-major axis in km, and the eccentricity that counts.
    fn shape(&self) -> (f64, f64) {
        let Orbit { distance, eccentricity, .. } = self.orbit;
        if self.class == BodyClass::MOON { (distance, 0.0) } else { (distance * AU_KM, eccentricity) }
    }

    /// The point of its orbit around `focus` at a bearing.
    pub fn point_on_orbit(&self, focus: Point, bearing: f64) -> Point {
        let (a, e) = self.shape();
        if e == 0.0 || a == 0.0 {
            return focus.along(bearing, a);
        }
        let b = a * (1.0 - e * e).sqrt();
        let (sin, cos) = libm::sincos(bearing.to_radians());
        let radius = a * b / (b * b * sin * sin + a * a * cos * cos).sqrt();
        focus.along(self.orbit.direction + 90.0, a * e).along(bearing + self.orbit.direction, radius)
    }

    fn bearing_after(&self, focus: Point, elapsed: Seconds) -> f64 {
        let (a, e) = self.shape();
        let r = focus.distance(self.position);
        let pace = if e == 0.0 || r == 0.0 { 1.0 } else { (2.0 * a / r - 1.0).max(0.0).sqrt() };
        (self.orbit.bearing - 360.0 * elapsed.0 as f64 / (self.orbit.period_hours * 3600.0) * pace).rem_euclid(360.0)
    }
}

impl Chart {
    /// What a body orbits, if it orbits anything.
    pub fn focus_of(&self, body: &Body) -> Option<Point> {
        match body.motion {
            Motion::Still | Motion::On(_) => None,
            Motion::Around(parent) => self.bodies.get(&parent).map(|parent| parent.position),
            Motion::AroundStar | Motion::Trojan(..) => {
                Some(self.stars.get(&body.star).map_or(Point::ORIGIN, |star| star.position))
            }
        }
    }

    /// The bearing and the position that a body's elements give it after `elapsed`, its parent having moved already.
    pub fn orbit_after(&self, body: &Body, elapsed: Seconds) -> Option<(f64, Point)> {
        let bearing = match body.motion {
            Motion::On(parent) => return Some((body.orbit.bearing, self.bodies.get(&parent)?.position)),
            Motion::Trojan(parent, offset) => self.bodies.get(&parent)?.orbit.bearing + offset,
            _ => body.bearing_after(self.focus_of(body)?, elapsed),
        };
        Some((bearing, body.point_on_orbit(self.focus_of(body)?, bearing)))
    }

    /// Moves every body along its orbit, parents first. With no time elapsed, it puts each where its elements say.
    pub fn move_bodies(&mut self, elapsed: Seconds) {
        let moving = self.bodies.iter().filter(|(_, body)| body.motion != Motion::Still);
        let mut order: Vec<_> = moving.map(|(&id, _)| (self.depth_of(id), id)).collect();
        order.sort_unstable();
        for (_, id) in order {
            if let Some((bearing, position)) = self.orbit_after(&self.bodies[&id], elapsed)
                && let Some(body) = self.bodies.get_mut(&id)
            {
                (body.orbit.bearing, body.position) = (bearing, position);
            }
        }
    }

    /// The body, then what it follows, and so on. A loop is cut short.
    pub(crate) fn lineage(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        std::iter::successors(Some(id), |id| self.bodies.get(id)?.motion.parent()).take(MAX_DEPTH + 1)
    }

    fn depth_of(&self, id: BodyId) -> usize {
        self.lineage(id).count()
    }

    pub(crate) fn check_orbit(&self, id: BodyId, body: &Body) -> Result<()> {
        ensure!(self.depth_of(id) <= MAX_DEPTH, "it follows itself, or a chain of {MAX_DEPTH} or more bodies");
        let Orbit { bearing, period_hours, direction, .. } = body.orbit;
        let offset = match body.motion {
            Motion::Still | Motion::On(_) => return Ok(()),
            Motion::Trojan(_, offset) => offset,
            Motion::AroundStar | Motion::Around(_) => 0.0,
        };
        let (around_body, trojan) =
            (matches!(body.motion, Motion::Around(_)), matches!(body.motion, Motion::Trojan(..)));
        ensure!(around_body || body.class != BodyClass::MOON, "a moon must orbit another body");
        ensure!(offset != 0.0 || !trojan, "a trojan's angle must not be 0");
        let (km, e) = body.shape();
        ensure!(km == 0.0 || (1e-6..=1e13).contains(&km), "its orbit is {km:?} km, but must be from 0 to 1e13");
        ensure!((0.0..1.0).contains(&e), "its eccentricity is {e}, but must be at least 0 and below 1");
        ensure!(trojan || period_hours >= 1e-6, "its period is {period_hours} hours, but must be above 0");
        for angle in [bearing, direction, offset] {
            ensure!(angle.abs() <= 1e9, "an angle of its orbit is {angle:?}, but must be finite and within ±1e9");
        }
        Ok(())
    }
}
