//! Events as sentences.

use serde::Serialize;

use super::labels::{self, rounded};
use crate::logistics::waypoints::{WaypointAction, Which};
use crate::logistics::{Action, BodyId, Event, FleetId, Happening, LossCause, RaceId, Removal, SystemId, World};

/// An event with its sentence: a line of the event log.
#[derive(Serialize)]
pub struct Line<'a> {
    /// The event.
    #[serde(flatten)]
    pub event: &'a Event,
    /// What it says.
    pub message: String,
}

impl<'a> Line<'a> {
    /// Words an event with the names that things have in `world`.
    pub fn new(world: &World, event: &'a Event) -> Self {
        Self { event, message: message(world, &event.what) }
    }
}

/// What happened, in a sentence.
pub fn message(world: &World, what: &Happening) -> String {
    let name = |id| labels::colony(world, id);
    match *what {
        Happening::Launched { packet, source, destination, civilian, size, speed, .. } => format!(
            "{} sent {}packet {packet} to {}: {} t at {} km/s",
            name(source),
            if civilian { "civilian " } else { "" },
            name(destination),
            rounded(size, 1),
            rounded(speed, 0)
        ),
        Happening::Arrived { packet, destination, size, .. } => {
            format!("Packet {packet} brought {} t to {}", rounded(size, 1), name(destination))
        }
        Happening::Stalled { packet, destination, .. } => {
            format!("Destination of mass driver packet cannot be found: packet {packet} to {}", name(destination))
        }
        Happening::Lost { packet, destination, size, cause, .. } => {
            let cause = match cause {
                LossCause::DestinationRemoved => format!("{} is gone", name(destination)),
                LossCause::SystemRemoved => "its system is gone".into(),
            };
            format!("Packet {packet} was lost with {} t: {cause}", rounded(size, 1))
        }
        Happening::ColonyLost { colony, stock } => {
            let tons = stock.total().map_or("all".into(), |tons| format!("{} t", rounded(tons, 1)));
            format!("{} was lost with {tons} of its stock", name(colony))
        }
        Happening::Purchased { race, colony, wealth } => {
            format!("{} paid {} for civilian output at {}", race_name(world, race), rounded(wealth, 2), name(colony))
        }
        Happening::Taxed { race, colony, wealth } => {
            format!("{} took {} in tax at {}", race_name(world, race), rounded(wealth, 2), name(colony))
        }
        Happening::WaypointCreated { ref name, race, replaced, .. } => {
            let replacing = replaced.map_or("", |_| " in place of its fleet's earlier waypoint");
            format!("{} placed {name}{replacing}", race_name(world, race))
        }
        Happening::WaypointReused { ref name, race, .. } => format!("{} refreshed {name}", race_name(world, race)),
        Happening::WaypointRemoved { ref name, cause, .. } => match cause {
            Removal::Deleted => format!("{name} was deleted"),
            Removal::Reached => format!("{name} was used up"),
            Removal::Expired => format!("{name} expired"),
            Removal::SystemRemoved => format!("{name} went with its system"),
        },
        Happening::Ordered { ref name, ref destination, .. } => format!("{name} was ordered to {destination}"),
        Happening::FleetArrived { ref name, ref destination, .. } => format!("{name} reached {destination}"),
        Happening::FleetJumped { ref name, system, to_system, .. } if system == to_system => {
            format!("{name} made a Lagrange jump")
        }
        Happening::FleetJumped { ref name, to_system, .. } => {
            format!("{name} jumped to {}", system_name(world, to_system))
        }
        Happening::FleetLost { ref name, .. } => format!("{name} went with its system"),
        Happening::OrdersLost { ref name, .. } => {
            format!("Destination of {name} cannot be found. Please issue new orders")
        }
        Happening::TargetingProblem { ref name, .. } => format!("{name} cannot locate its designated waypoint target"),
        Happening::SalvoArrived { salvo, ref name, .. } => {
            format!("Salvo {salvo} reached {}", name.as_deref().unwrap_or("where its waypoint was"))
        }
        Happening::Skipped { ref reason } => format!("An event was skipped: {reason}"),
        Happening::Acted { ref action } => deed(world, action),
    }
}

fn deed(world: &World, action: &Action) -> String {
    let name = |id| labels::colony(world, id);
    match *action {
        Action::SetDestination { colony, destination } => {
            format!("{} set its destination to {}", name(colony), destination.map_or("None".into(), name))
        }
        Action::SetReserve { colony, mineral, tons } => {
            format!("{} set its {} reserve to {tons} t", name(colony), mineral.name())
        }
        Action::SetMassDrivers { colony, mass_drivers } => {
            format!("{} now has {mass_drivers} mass drivers", name(colony))
        }
        Action::SetPurchase { colony, purchase } => {
            format!("{} now {} civilian output", name(colony), if purchase { "buys" } else { "taxes" })
        }
        Action::Capture { colony, race } => format!("{} was captured by {}", name(colony), race_name(world, race)),
        Action::MoveColony { colony, body } => format!("{} moved to {}", name(colony), body_name(world, body)),
        Action::RemoveColony { colony } => format!("{} was removed", name(colony)),
        Action::MoveBody { body, to } => format!("{} was put at ({}, {})", body_name(world, body), to.x, to.y),
        Action::RemoveBody { body } => format!("The body {} was removed", body_name(world, body)),
        Action::RemoveSystem { system } => format!("The system {} was removed", system_name(world, system)),
        Action::Waypoints(ref action) => waypoint_deed(world, action),
    }
}

fn waypoint_deed(world: &World, action: &WaypointAction) -> String {
    use WaypointAction as Do;
    let fleet = |id: &FleetId| world.fleet_name(*id).map_or_else(|| format!("fleet {id}"), str::to_owned);
    let fleets = |ids: &[FleetId]| ids.iter().map(fleet).collect::<Vec<_>>().join(", ");
    let race = |id: &RaceId| race_name(world, *id);
    let which = |which: &Which| match which {
        Which::Id(id) => format!("waypoint {id}"),
        Which::Named { name, .. } => name.clone(),
    };
    match action {
        Do::CreateWaypoint { race: id, r#type, .. } => {
            format!("{} asked for a waypoint of type {}", race(id), r#type.label())
        }
        Do::MoveWaypoint { waypoint, .. } => format!("{} was moved", which(waypoint)),
        Do::DeleteWaypoint { waypoint } => format!("{} is to be deleted", which(waypoint)),
        Do::DeleteAllWaypoints { race: id, .. } => format!("{} cleared a system of its waypoints", race(id)),
        Do::CreateFleetWaypoint { fleet: id, .. } => format!("{} asked for its fleet waypoint", fleet(id)),
        Do::Order { fleet: id, waypoint, .. } => format!("{} is to go to {}", fleet(id), which(waypoint)),
        Do::StandingOrder { fleet: id, .. } => format!("{} checked its standing order", fleet(id)),
        Do::RelocateFleet { fleet: id, waypoint, .. } => format!("{} was put at {}", fleet(id), which(waypoint)),
        Do::Contact(contact) => format!("{} made a contact", race(&contact.observer)),
        Do::Explosion { .. } => "An explosion was seen".into(),
        Do::LostTrack(track) => format!("{} lost track of a ship", race(&track.observer)),
        Do::MarkPlanets { race: id, .. } => format!("{} looked for planets to visit", race(id)),
        Do::Patrol { fleets: ids, .. } => format!("A patrol was planned for {}", fleets(ids)),
        Do::SendScouts { fleets: ids } => format!("Scouting was planned for {}", fleets(ids)),
        Do::Avoid { fleet: id, .. } => format!("{} checked its path for hostile weapons", fleet(id)),
        Do::Retreat { fleets: ids, .. } => format!("A retreat was planned for {}", fleets(ids)),
        Do::LaunchSalvo { fleet: id, waypoint, .. } => format!("{} fired at {}", fleet(id), which(waypoint)),
    }
}

/// A race's name, or its ID if it is unknown.
pub fn race_name(world: &World, id: RaceId) -> String {
    world.chart().races.get(&id).map_or_else(|| format!("race {id}"), |race| race.name.clone())
}

fn body_name(world: &World, id: BodyId) -> String {
    world.body_name(id).map_or_else(|| format!("body {id}"), str::to_owned)
}

fn system_name(world: &World, id: SystemId) -> String {
    world.system_name(id).map_or_else(|| format!("system {id}"), str::to_owned)
}
