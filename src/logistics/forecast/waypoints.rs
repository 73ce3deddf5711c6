//! Which waypoints expire or are dropped, and which fleets lose their orders by it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Save, SavedOrder};
use crate::logistics::waypoints::{Kind, Waypoint};
use crate::logistics::{FleetId, Point, RaceId, Seconds, WaypointId};

/// What becomes of a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WaypointOutcome {
    /// It has no age limit, or an order holds it.
    Stays,
    /// It is removed in play.
    Expires,
    /// The game will not load it.
    Dropped,
}

/// A waypoint's future.
#[derive(Clone, Debug, Serialize)]
pub struct WaypointFate {
    /// The waypoint.
    pub id: WaypointId,
    /// What becomes of it.
    pub outcome: WaypointOutcome,
    /// When it expires.
    pub time: Option<Seconds>,
    /// How long that is after the save.
    pub in_seconds: Option<Seconds>,
    /// Why, where its type does not say.
    pub reason: Option<String>,
    /// Its owner.
    pub race: RaceId,
    /// Its system, as its owner calls it.
    pub system: String,
    /// Its full display name.
    pub name: String,
    /// Its type, in words.
    pub r#type: &'static str,
}

/// A fleet whose whole queue is cleared when it comes to an order that leads nowhere.
#[derive(Clone, Debug, Serialize)]
pub struct LostOrders {
    /// The fleet.
    pub id: FleetId,
    /// Its name.
    pub name: String,
    /// The first such order's waypoint.
    pub waypoint: WaypointId,
    /// What is wrong with that.
    pub reason: String,
}

impl Save {
    fn why_dropped(&self, waypoint: &Waypoint) -> Option<String> {
        let has_fleet = waypoint.fleet.map(|_| "the game loads waypoints before their fleets".into());
        self.missing_owner(waypoint.race, waypoint.system).or(has_fleet)
    }

    pub(super) fn waypoint_fates(&self, increment: Seconds) -> Vec<WaypointFate> {
        let kept = self.queues().flat_map(|(kept, _)| kept);
        let holders: FxHashMap<_, _> = kept.rev().map(|order| (order.waypoint, order)).collect();
        let ordered: FxHashSet<_> = self.orders.iter().map(|order| order.waypoint).collect();
        let fates = self.waypoints.iter().map(|waypoint| {
            let (outcome, time, reason) =
                match (self.why_dropped(waypoint), waypoint.lasts_until(), holders.get(&waypoint.id)) {
                    (Some(why), ..) => (WaypointOutcome::Dropped, None, Some(why)),
                    _ if waypoint.kind == Kind::Marked => (
                        WaypointOutcome::Expires,
                        Some(self.clock.now + increment),
                        Some("it is marked for deletion".into()),
                    ),
                    (None, None, _) => (WaypointOutcome::Stays, None, None),
                    (None, Some(_), Some(order)) => {
                        let holder = if self.shows(order.race) { &order.fleet_name } else { "a fleet" };
                        (
                            WaypointOutcome::Stays,
                            None,
                            Some(format!("it cannot expire while {holder} has an order for it")),
                        )
                    }
                    (None, Some(last), None) => {
                        let held = "at the earliest: an order holds it until its fleet loses its queue";
                        let reason = ordered.contains(&waypoint.id).then(|| held.into());
                        (WaypointOutcome::Expires, Some(self.clock.first_cycle_after(last, increment)), reason)
                    }
                };
            WaypointFate {
                id: waypoint.id,
                outcome,
                time,
                in_seconds: time.map(|time| time - self.clock.now),
                reason,
                race: waypoint.race,
                system: self.system_name(waypoint.race, waypoint.system),
                name: waypoint.full_name(&self.chart),
                r#type: waypoint.kind.label(),
            }
        });
        let mut fates: Vec<_> = fates.collect();
        fates.sort_by_key(|fate| fate.id);
        fates
    }

    /// For each fleet, its orders up to the first that leads nowhere, and that one with what is wrong with it.
    fn queues(&self) -> impl DoubleEndedIterator<Item = (&[SavedOrder], Option<(&SavedOrder, String)>)> {
        let waypoints: FxHashMap<_, _> = self.waypoints.iter().map(|waypoint| (waypoint.id, waypoint)).collect();
        let fault = move |order: &SavedOrder| match waypoints.get(&order.waypoint) {
            None if self.other_waypoints.contains(&order.waypoint) => None,
            None => Some(format!("waypoint {} does not exist", order.waypoint)),
            Some(at) if self.why_dropped(at).is_some() => {
                Some(format!("{} is dropped at the next load", at.display_name()))
            }
            Some(at) if at.kind == Kind::Marked => Some(format!("{} is marked for deletion", at.display_name())),
            Some(at) => (at.position == Point::ORIGIN).then(|| format!("{} is at (0, 0)", at.display_name())),
        };
        self.orders.chunk_by(|a, b| a.fleet == b.fleet).map(move |orders| {
            match orders.iter().enumerate().find_map(|(place, order)| Some((place, fault(order)?))) {
                Some((place, reason)) => (&orders[..place], Some((&orders[place], reason))),
                None => (orders, None),
            }
        })
    }

    pub(super) fn lost_orders(&self) -> Vec<LostOrders> {
        let lost = self.queues().filter_map(|(_, lost)| lost).filter(|(order, _)| self.shows(order.race));
        lost.map(|(order, reason)| LostOrders {
            id: order.fleet,
            name: order.fleet_name.clone(),
            waypoint: order.waypoint,
            reason,
        })
        .collect()
    }
}
