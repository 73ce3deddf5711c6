//! The IDs of things. Each kind has its own type, so that they cannot be swapped.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// What all IDs have in common. Things are numbered from 1; the game writes 0 for none.
pub trait Id: Copy + Ord + fmt::Display + From<i64> + Into<i64> {
    /// What it is the ID of.
    const NOUN: &'static str;

    /// The error for an ID that names nothing.
    fn unknown(self) -> Error {
        Error::invalid(format!("there is no {} {self}", Self::NOUN))
    }
}

macro_rules! ids {
    ($($name:ident $noun:literal,)+) => {$(
        #[doc = concat!("The ID of a ", $noun, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl Id for $name {
            const NOUN: &'static str = $noun;
        }

        impl From<i64> for $name {
            fn from(id: i64) -> Self {
                Self(id)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

ids! {
    RaceId "race",
    SystemId "system",
    StarId "star",
    BodyId "body",
    ColonyId "colony",
    PacketId "packet",
    JumpPointId "jump point",
    FleetId "fleet",
    WaypointId "waypoint",
    SalvoId "salvo",
}

pub(crate) fn find<I: Id, T>(table: &BTreeMap<I, T>, id: I) -> Result<&T> {
    table.get(&id).ok_or_else(|| id.unknown())
}

pub(crate) fn find_mut<I: Id, T>(table: &mut BTreeMap<I, T>, id: I) -> Result<&mut T> {
    table.get_mut(&id).ok_or_else(|| id.unknown())
}
