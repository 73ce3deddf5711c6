//! The names of what has been removed, by which the log and errors still speak of it.

use std::collections::BTreeMap;

use super::{BodyId, ColonyId, FleetId, Id, SystemId, World};
use crate::Error;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Former {
    pub colonies: BTreeMap<ColonyId, String>,
    pub bodies: BTreeMap<BodyId, String>,
    pub systems: BTreeMap<SystemId, String>,
    pub fleets: BTreeMap<FleetId, String>,
}

impl Former {
    /// Rewords an error that ends in the unknown ID of one of these. A scenario's author knows only names.
    pub fn explain(&self, error: Error) -> Error {
        fn reworded<I: Id>(names: &BTreeMap<I, String>, message: &str) -> Option<String> {
            let id = I::from(message.rsplit(' ').next()?.parse().ok()?);
            let before = message.strip_suffix(&id.unknown().to_string())?;
            Some(format!("{before}the {} {:?} has been removed by then", I::NOUN, names.get(&id)?))
        }
        let message = error.to_string();
        (reworded(&self.colonies, &message).or_else(|| reworded(&self.bodies, &message)))
            .or_else(|| reworded(&self.systems, &message).or_else(|| reworded(&self.fleets, &message)))
            .map_or(error, Error::Invalid)
    }
}

impl World {
    /// A colony's name, even after its removal.
    pub fn colony_name(&self, id: ColonyId) -> Option<&str> {
        self.colonies.get(&id).map(|colony| &colony.name).or(self.former.colonies.get(&id)).map(String::as_str)
    }

    /// A body's name, even after its removal.
    pub fn body_name(&self, id: BodyId) -> Option<&str> {
        self.chart.bodies.get(&id).map(|body| &body.name).or(self.former.bodies.get(&id)).map(String::as_str)
    }

    /// A system's name, even after its removal.
    pub fn system_name(&self, id: SystemId) -> Option<&str> {
        self.chart.systems.get(&id).map(|system| &system.name).or(self.former.systems.get(&id)).map(String::as_str)
    }

    /// A fleet's name, even after its removal.
    pub fn fleet_name(&self, id: FleetId) -> Option<&str> {
        self.fleets.get(&id).map(|fleet| &fleet.name).or(self.former.fleets.get(&id)).map(String::as_str)
    }
}
