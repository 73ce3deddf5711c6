//! Events as sentences.

use serde::Serialize;

use super::labels::{self, rounded};
use crate::logistics::{Action, BodyId, Event, Happening, LossCause, RaceId, World};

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
        Action::RemoveBody { body } => format!("Body {body} was removed"),
        Action::RemoveSystem { system } => format!("System {system} was removed"),
    }
}

/// A race's name, or its ID if it is unknown.
pub fn race_name(world: &World, id: RaceId) -> String {
    world.chart().races.get(&id).map_or_else(|| format!("race {id}"), |race| race.name.clone())
}

fn body_name(world: &World, id: BodyId) -> String {
    world.chart().bodies.get(&id).map_or_else(|| format!("body {id}"), |body| body.name.clone())
}
