//! Mineral packets: what a colony launches, how it flies and what becomes of it.

mod delivery;
mod flight;
mod launch;
mod list;
mod production;

pub(crate) use delivery::Deliveries;
pub use launch::{Export, Launch, Shipment, capacity, launch_all};
pub use list::{Packet, Packets};
pub(crate) use production::Production;

/// The km/s of a packet that fills its budget, and of every civilian packet.
pub const BASE_SPEED: u32 = 1_000;
/// The `DIM_MineralDataType` "Sent by Mass Driver".
pub const USAGE_SENT: u8 = 12;
/// The `DIM_MineralDataType` "Received from Mass Driver".
pub const USAGE_RECEIVED: u8 = 13;
