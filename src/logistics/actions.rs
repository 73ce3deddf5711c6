//! What a player, an enemy or the Spacemaster can do between increments.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::ids::{find, find_mut};
use super::waypoints::WaypointAction;
use super::{
    BodyId, Colony, ColonyId, Event, Happening, LossCause, Mineral, Motion, Point, RaceId, Removal, SystemId, World,
};
use crate::Result;

/// A change to a [`World`]. None of them rewrites a packet in flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Action {
    /// Chooses where later packets go. As in the game, an ID that is no colony's clears the destination.
    SetDestination { colony: ColonyId, destination: Option<ColonyId> },
    /// Sets a reserve, which may be negative.
    SetReserve { colony: ColonyId, mineral: Mineral, tons: Decimal },
    /// Builds or destroys mass drivers.
    SetMassDrivers { colony: ColonyId, mass_drivers: Decimal },
    /// Chooses between buying and taxing civilian output.
    SetPurchase { colony: ColonyId, purchase: bool },
    /// Hands a colony to another race, which clears its own destination.
    Capture { colony: ColonyId, race: RaceId },
    /// Puts a colony on another body.
    MoveColony { colony: ColonyId, body: BodyId },
    /// Removes a colony with its stock. Packets bound for it are lost in the next sub-pulse.
    RemoveColony { colony: ColonyId },
    /// Puts a body somewhere else, where it stays.
    MoveBody { body: BodyId, to: Point },
    /// Removes a body and leaves its colonies. Packets bound for them stall.
    RemoveBody { body: BodyId },
    /// Removes a system with everything in it, and the packets launched there.
    RemoveSystem { system: SystemId },
    /// Anything to do with waypoints and fleets.
    #[serde(untagged)]
    Waypoints(WaypointAction),
}

impl World {
    /// Carries out an action. The first event is the action itself.
    pub fn apply(&mut self, action: &Action) -> Result<Vec<Event>> {
        self.journal = Some(vec![Happening::Acted { action: Box::new(action.clone()) }]);
        let done = self.carry_out(action).map_err(|error| self.former.explain(error));
        let happened = self.journal.take().into_iter().flatten();
        done.map(|()| happened.map(|what| self.event(what)).collect())
    }

    fn carry_out(&mut self, action: &Action) -> Result<()> {
        match *action {
            Action::SetDestination { colony, destination } => {
                let destination = destination.filter(|id| self.colonies.contains_key(id));
                self.edit_colony(colony, |colony| colony.destination = destination)?;
            }
            Action::SetReserve { colony, mineral, tons } => {
                self.edit_colony(colony, |colony| colony.reserve[mineral] = tons)?;
            }
            Action::SetMassDrivers { colony, mass_drivers } => {
                self.edit_colony(colony, |colony| colony.mass_drivers = mass_drivers)?;
            }
            Action::SetPurchase { colony, purchase } => {
                self.edit_colony(colony, |colony| colony.mining.purchase = purchase)?;
            }
            Action::Capture { colony, race } => {
                self.edit_colony(colony, |colony| (colony.race, colony.destination) = (race, None))?;
            }
            Action::MoveColony { colony, body } => {
                let system = find(&self.chart.bodies, body)?.system;
                self.edit_colony(colony, |colony| (colony.body, colony.system) = (body, system))?;
            }
            Action::RemoveColony { colony } => {
                let stock = self.colony(colony)?.books.stock;
                self.totals.lose(&stock)?;
                self.drop_colony(colony);
            }
            Action::MoveBody { body, to } => {
                to.check()?;
                let body = find_mut(&mut self.chart.bodies, body)?;
                (body.position, body.motion) = (to, Motion::Still);
            }
            Action::RemoveBody { body } => {
                self.former.bodies.insert(body, find(&self.chart.bodies, body)?.name.clone());
                self.chart.bodies.remove(&body);
            }
            Action::RemoveSystem { system } => self.remove_system(system)?,
            Action::Waypoints(ref action) => self.apply_to_waypoints(action)?,
        }
        Ok(())
    }

    /// Changes a colony, provided that the result is valid.
    pub fn edit_colony(&mut self, id: ColonyId, edit: impl FnOnce(&mut Colony)) -> Result<()> {
        let mut colony = self.colony(id)?.clone();
        edit(&mut colony);
        self.put_colony(id, colony)
    }

    fn drop_colony(&mut self, id: ColonyId) {
        if let Some(colony) = self.colonies.remove(&id) {
            self.former.colonies.insert(id, colony.name);
            self.record(Happening::ColonyLost { colony: id, stock: colony.books.stock });
        }
    }

    fn remove_system(&mut self, system: SystemId) -> Result<()> {
        find(&self.chart.systems, system)?;
        let packets: Vec<_> = self.packets.iter().filter(|packet| packet.system == system).collect();
        let colonies: Vec<_> = self.colonies.iter().filter(|(_, at)| at.system == system).map(|(&id, _)| id).collect();
        let mut totals = self.totals;
        packets.iter().try_for_each(|packet| totals.lose(&packet.contents))?;
        colonies.iter().try_for_each(|id| totals.lose(&self.colonies[id].books.stock))?;

        self.totals = totals;
        self.packets.remove_system(system);
        self.former.systems.extend(self.chart.systems.remove(&system).map(|gone| (system, gone.name)));
        self.chart.stars.retain(|_, star| star.system != system);
        self.chart.jump_points.retain(|_, point| point.system != system);
        let bodies = self.chart.bodies.extract_if(.., |_, body| body.system == system);
        self.former.bodies.extend(bodies.map(|(id, body)| (id, body.name)));
        for (id, fleet) in self.fleets.extract_if(.., |_, fleet| fleet.system == system).collect::<Vec<_>>() {
            self.former.fleets.insert(id, fleet.name.clone());
            self.record(Happening::FleetLost { fleet: id, name: fleet.name, orders: fleet.orders.len() });
        }
        self.salvos.retain(|_, salvo| salvo.system != system);
        packets.iter().for_each(|packet| self.record(packet.lost(LossCause::SystemRemoved)));
        colonies.into_iter().for_each(|id| self.drop_colony(id));
        for waypoint in self.waypoints.remove_where(|waypoint| waypoint.system == system) {
            self.record(waypoint.removed(Removal::SystemRemoved));
        }
        Ok(())
    }
}
