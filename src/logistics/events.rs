//! What happened, and when.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::decimal::digits;
use super::{
    Action, ColonyId, FleetId, Minerals, PacketId, Point, RaceId, SalvoId, Seconds, SystemId, Tons, WaypointId,
};

/// A line of the event log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The game time.
    pub time: Seconds,
    /// What happened.
    #[serde(flatten)]
    pub what: Happening,
}

/// What can happen. A `usage` is the game's `DIM_MineralDataType` of the usage record that was made, if one was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Happening {
    /// A packet set out, from the stockpile or straight from the `civilian` mines.
    Launched {
        packet: PacketId,
        source: ColonyId,
        destination: ColonyId,
        system: SystemId,
        at: Point,
        civilian: bool,
        #[serde(serialize_with = "digits")]
        size: Tons,
        #[serde(serialize_with = "digits")]
        speed: Decimal,
        contents: Minerals,
        usage: Option<u8>,
    },
    /// A packet was added to a stockpile.
    Arrived {
        packet: PacketId,
        destination: ColonyId,
        at: Point,
        #[serde(serialize_with = "digits")]
        size: Tons,
        contents: Minerals,
        usage: Option<u8>,
    },
    /// A packet stopped, because its destination's body is gone or lies at (0, 0). The game repeats its "Orders Not
    /// Possible" event every sub-pulse; this is logged once, when the stall begins.
    Stalled {
        packet: PacketId,
        destination: ColonyId,
        at: Point,
        #[serde(serialize_with = "digits")]
        size: Tons,
    },
    /// A packet was removed with its cargo.
    Lost {
        packet: PacketId,
        destination: ColonyId,
        at: Point,
        #[serde(serialize_with = "digits")]
        size: Tons,
        contents: Minerals,
        cause: LossCause,
    },
    /// A colony was removed with its stock.
    ColonyLost { colony: ColonyId, stock: Minerals },
    /// A race paid for civilian output.
    Purchased {
        race: RaceId,
        colony: ColonyId,
        #[serde(serialize_with = "digits")]
        wealth: Decimal,
    },
    /// A race taxed civilian mining.
    Taxed {
        race: RaceId,
        colony: ColonyId,
        #[serde(serialize_with = "digits")]
        wealth: Decimal,
    },
    /// A request made a waypoint, perhaps in place of its fleet's earlier one.
    WaypointCreated { waypoint: WaypointId, name: String, race: RaceId, system: SystemId, replaced: Option<WaypointId> },
    /// A request found a waypoint, and refreshed its creation time.
    WaypointReused { waypoint: WaypointId, name: String, race: RaceId, system: SystemId },
    /// A waypoint left the list.
    WaypointRemoved { waypoint: WaypointId, name: String, race: RaceId, system: SystemId, at: Point, cause: Removal },
    /// A fleet was given an order for a waypoint.
    Ordered { fleet: FleetId, name: String, waypoint: WaypointId, destination: String },
    /// A fleet completed an order.
    FleetArrived { fleet: FleetId, name: String, destination: String, at: Point },
    /// A fleet went through a jump point, or from one Lagrange point to another.
    FleetJumped { fleet: FleetId, name: String, system: SystemId, at: Point, to_system: SystemId, to: Point },
    /// A fleet's destination was gone or at (0, 0), so its whole queue was cleared.
    OrdersLost { fleet: FleetId, name: String, orders: usize, at: Point },
    /// A fleet was removed with its system.
    FleetLost { fleet: FleetId, name: String, orders: usize },
    /// A fleet's fire control found its waypoint gone.
    TargetingProblem { fleet: FleetId, name: String },
    /// A salvo reached where its waypoint is, or was; then it has no `name`.
    SalvoArrived { salvo: SalvoId, waypoint: WaypointId, name: Option<String>, at: Point },
    /// The caller did something.
    Acted { action: Box<Action> },
    /// A timed action could no longer be carried out, and the caller chose to go on without it.
    Skipped { reason: String },
}

/// Why a packet was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LossCause {
    /// Its destination is no longer a colony.
    DestinationRemoved,
    /// The system that it was launched in was removed.
    SystemRemoved,
}

/// Why a waypoint was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Removal {
    /// A player deleted it.
    Deleted,
    /// A fleet or a salvo reached it, and the increment ended.
    Reached,
    /// It passed its age limit.
    Expired,
    /// Its system was removed.
    SystemRemoved,
}
