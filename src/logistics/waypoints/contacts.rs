//! The points of interest that an NPR makes of what it sees. Sensors are the caller's business.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Kind, Placed, Request};
use crate::Result;
use crate::error::ensure;
use crate::logistics::ids::find;
use crate::logistics::{AU_KM, Body, BodyClass, JumpPointId, Point, RaceId, Seconds, StarId, SystemId, World};

/// Sightings strictly nearer than this to a banned body are mostly passed over.
const BANNED_RADIUS_KM: f64 = 10_000_000.0;
/// Planets and companion stars count as near when their apoapsis is below this.
const NEAR_AU: f64 = 20.0;
/// Survey locations numbered below this are the inner ring.
const INNER_RING: usize = 7;

/// How the observer regards the race that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    /// At war.
    Hostile,
    /// Neither.
    Neutral,
    /// Friendly or allied.
    Friendly,
}

/// What was seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactKind {
    /// A ship of a commercial class.
    CommercialShip,
    /// A ship of a military class.
    MilitaryShip,
    /// A missile salvo, and its speed.
    Salvo(f64),
    /// A population's signature.
    Population,
    /// A mobile shipyard.
    Shipyard,
    /// An explosion or a weapon's impact.
    Environmental,
    /// A diplomatic ship with no current track, and the diplomacy mission bonus.
    Diplomat(f64),
    /// A transit of this jump point, which also gives the place.
    Transit(JumpPointId),
}

/// A new contact. An update of a known one makes no waypoint, so it is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Who saw it.
    pub observer: RaceId,
    /// In which system.
    pub system: SystemId,
    /// Where.
    pub at: Point,
    /// What it is.
    pub what: ContactKind,
    /// How the observer regards it.
    pub stance: Stance,
}

/// A ship that was tracked at the last sensor check and is not now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LostTrack {
    /// Who lost it.
    pub observer: RaceId,
    /// In which system.
    pub system: SystemId,
    /// Its last position.
    pub at: Point,
    /// How the observer regards it.
    pub stance: Stance,
    /// Its class's top speed in km/s.
    pub max_speed: f64,
    /// The time since the update before.
    pub since: Seconds,
}

impl World {
    /// Makes or refreshes the waypoints for new contacts, in parallel. A player race gets none.
    pub fn report_contacts(&mut self, contacts: &[Contact]) -> Result<Vec<Placed>> {
        let requests = contacts.iter().filter_map(|contact| self.contact_request(contact).transpose());
        self.get_or_create(requests.collect::<Result<_>>()?)
    }

    fn contact_request(&self, contact: &Contact) -> Result<Option<Request>> {
        let Contact { observer, mut system, mut at, what, stance } = *contact;
        let mut jump_point = None;
        if let ContactKind::Transit(id) = what {
            let point = find(&self.chart.jump_points, id)?;
            (system, at, jump_point) = (point.system, point.position, Some(id));
        }
        self.chart.check_place(system, at)?;
        let (npr, hostile) = (find(&self.chart.races, observer)?.npr, stance == Stance::Hostile);
        let clear = || !self.is_banned(observer, system, at);
        let kind = match what {
            _ if !npr => return Ok(None),
            ContactKind::CommercialShip if hostile => Kind::Poi,
            ContactKind::MilitaryShip if hostile => Kind::UrgentPoi,
            ContactKind::MilitaryShip if stance == Stance::Neutral && clear() => Kind::Poi,
            ContactKind::Salvo(speed) if hostile && speed == 0.0 => Kind::Poi,
            ContactKind::Population if hostile || clear() => Kind::UrgentPoi,
            ContactKind::Shipyard if hostile || clear() => Kind::Poi,
            ContactKind::Environmental if clear() => Kind::Poi,
            ContactKind::Diplomat(bonus) if bonus > 1.0 && clear() => Kind::UrgentPoi,
            ContactKind::Transit(_) if hostile => Kind::TransitPoi,
            _ => return Ok(None),
        };
        Ok(Some(Request { jump_point, ..Request::at(observer, system, kind, at) }))
    }

    /// Reports an environmental contact to every race with a fleet or a colony in the system.
    pub fn report_explosion(&mut self, system: SystemId, at: Point) -> Result<Vec<Placed>> {
        self.chart.check_place(system, at)?;
        let fleets = self.fleets.values().map(|fleet| (fleet.race, fleet.system));
        let all = fleets.chain(self.colonies.values().map(|colony| (colony.race, colony.system)));
        let present: BTreeSet<_> = all.filter(|&(_, at)| at == system).map(|(race, _)| race).collect();
        let (what, stance) = (ContactKind::Environmental, Stance::Neutral);
        let contacts: Vec<_> =
            present.into_iter().map(|observer| Contact { observer, system, at, what, stance }).collect();
        self.report_contacts(&contacts)
    }

    fn is_banned(&self, race: RaceId, system: SystemId, at: Point) -> bool {
        let banned = self.chart.races.get(&race).into_iter().flat_map(|race| &race.knowledge.banned_bodies);
        let mut bodies = banned.filter_map(|id| self.chart.bodies.get(id));
        bodies.any(|body| body.system == system && body.position.distance(at) < BANNED_RADIUS_KM)
    }

    /// Marks everywhere that a lost ship could have gone: jump points, their far sides, Lagrange points, its last place.
    pub fn report_lost_track(&mut self, track: &LostTrack) -> Result<Vec<Placed>> {
        let LostTrack { observer, system, at, stance, max_speed, since } = *track;
        self.chart.check_place(system, at)?;
        since.check("the time since the last update")?;
        ensure!(max_speed >= 0.0 && max_speed.is_finite(), "the top speed is {max_speed}, but must be 0 or more");
        let race = find(&self.chart.races, observer)?;
        if !race.npr {
            return Ok(Vec::new());
        }
        let (hostile, reach) = (stance == Stance::Hostile, max_speed * since.0 as f64);
        let request = |system, at| Request::at(observer, system, if hostile { Kind::UrgentPoi } else { Kind::Poi }, at);
        let surveyed = race.knowledge.jump_points.iter();
        let surveyed = surveyed.filter_map(|(&id, survey)| Some((id, survey, self.chart.jump_points.get(&id)?)));
        let near: Vec<_> =
            surveyed.filter(|(.., jump)| jump.system == system && jump.position.distance(at) < reach).collect();

        let mut requests = Vec::new();
        for &(id, _, jump) in near.iter().filter(|(_, survey, _)| survey.charted) {
            requests.push(request(system, jump.position));
            if hostile {
                requests.push(Request {
                    kind: Kind::TransitPoi,
                    jump_point: Some(id),
                    ..request(system, jump.position)
                });
            }
        }
        let far_sides =
            near.iter().filter(|(_, survey, _)| survey.explored).filter_map(|&(id, ..)| self.chart.far_side(id));
        requests.extend(far_sides.map(|far| request(far.system, far.position)));
        let lagrange = &self.chart.systems[&system].lagrange_points;
        if lagrange.iter().any(|point| point.position.distance(at) < reach) {
            requests.extend(lagrange.iter().map(|point| request(system, point.position)));
        }
        if hostile || !self.is_banned(observer, system, at) {
            requests.push(request(system, at));
        }
        self.get_or_create(requests)
    }

    /// Gives an NPR a POI on each near planet or, with none, on inner survey locations for which `d3` throws a 3.
    pub fn mark_planets(&mut self, race: RaceId, system: SystemId, mut d3: impl FnMut() -> u8) -> Result<Vec<Placed>> {
        let (npr, chart) = (find(&self.chart.races, race)?.npr, find(&self.chart.systems, system)?);
        if !npr {
            return Ok(Vec::new());
        }
        let mut pois = self.waypoints.in_system(race, system);
        pois.retain(|waypoint| waypoint.kind == Kind::Poi);
        let poi = |name, at| Request { name, ..Request::at(race, system, Kind::Poi, at) };
        let bodies =
            self.chart.bodies.iter().filter(|(_, body)| body.system == system && body.class == BodyClass::PLANET);
        let planets: Vec<_> =
            bodies.filter(|(_, body)| self.is_near(body) && self.star_is_near(body.star, system)).collect();
        let requests = if planets.is_empty() {
            let inner = (1..INNER_RING).zip(&chart.survey_locations);
            let lucky = inner.filter(|&(_, &at)| d3() == 3 && pois.iter().all(|poi| poi.position != at));
            lucky.map(|(number, &at)| poi(format!("POI #{number}"), at)).collect()
        } else {
            let bare = planets.into_iter().filter(|&(&id, _)| pois.iter().all(|poi| poi.body != Some(id)));
            bare.map(|(&id, body)| {
                let name = format!("POI - {}", self.chart.body_name(race, id).unwrap_or_default());
                Request { body: Some((id, body.position)), ..poi(name, body.position) }
            })
            .collect()
        };
        self.get_or_create(requests)
    }

    /// Whether a planet stays near its star. One without an orbit is measured from where it stands.
    fn is_near(&self, body: &Body) -> bool {
        let star = self.chart.companion(body.star).map_or(Point::ORIGIN, |star| star.position);
        let apoapsis_au = body.orbit.distance * (1.0 + body.orbit.eccentricity);
        (if apoapsis_au > 0.0 { apoapsis_au } else { star.distance(body.position) / AU_KM }) < NEAR_AU
    }

    /// Whether a star is the primary, is near it, or has Lagrange points that lead to a near planet of the primary.
    fn star_is_near(&self, id: StarId, system: SystemId) -> bool {
        let Some(star) = self.chart.companion(id) else { return true };
        let points = self.chart.systems[&system].lagrange_points.iter();
        let mut planets = points.filter_map(|point| self.chart.bodies.get(&point.planet?));
        star.apoapsis_au < NEAR_AU
            || planets.clone().any(|planet| planet.star == id)
                && planets.any(|planet| self.chart.companion(planet.star).is_none() && self.is_near(planet))
    }
}
