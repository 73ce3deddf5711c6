//! A waypoint, its eleven types and its names.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::logistics::{BodyId, Chart, FleetId, JumpPointId, Point, RaceId, Seconds, SystemId, WaypointId};
use crate::{Error, Result};

/// The game's `WaypointType`, with its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A plain marker.
    #[default]
    Normal = 0,
    /// A point of interest.
    Poi = 1,
    /// An urgent point of interest.
    UrgentPoi = 2,
    /// A jump point that a hostile race used, or could have.
    TransitPoi = 3,
    /// One that has been reached, and goes at the end of the increment.
    Marked = 4,
    /// A training waypoint, which nothing in play creates.
    Training = 5,
    /// A meeting place.
    Rendezvous = 6,
    /// An input mode only: it is stored as Normal.
    Named = 7,
    /// A short-lived point.
    Temporary = 8,
    /// An input mode only: it makes a colony, not a waypoint.
    DeepSpace = 9,
    /// The spot that one fleet returns to.
    Fleet = 10,
}

impl Kind {
    /// All of them, in order of number.
    pub const ALL: [Self; 11] = {
        use Kind::*;
        [Normal, Poi, UrgentPoi, TransitPoi, Marked, Training, Rendezvous, Named, Temporary, DeepSpace, Fleet]
    };

    /// The type with this number.
    pub fn from_number(number: i64) -> Result<Self> {
        let kind = usize::try_from(number).ok().and_then(|index| Self::ALL.get(index));
        kind.copied().ok_or_else(|| Error::invalid(format!("{number} is not a waypoint type; they run from 0 to 10")))
    }

    /// The age beyond which it expires, unless an order targets it.
    pub fn age_limit(self) -> Option<Seconds> {
        match self {
            Self::Poi | Self::Temporary => Some(Seconds(7_776_000)),
            Self::UrgentPoi => Some(Seconds::YEAR),
            Self::TransitPoi => Some(Seconds::YEAR + Seconds::YEAR),
            _ => None,
        }
    }

    /// What the type column of the waypoint list reads.
    pub fn label(self) -> &'static str {
        match self {
            Self::Normal => "Normal",
            Self::Poi => "Point of Interest",
            Self::UrgentPoi => "Urgent POI",
            Self::TransitPoi => "Transit POI",
            Self::Marked => "MarkedForDeletion",
            Self::Training => "Fleet Training",
            Self::Rendezvous => "Rendezvous",
            Self::Named => "Named",
            Self::Temporary => "Temporary",
            Self::DeepSpace => "Deep Space Location",
            Self::Fleet => "Fleet Waypoint",
        }
    }

    fn display_name(self, name: &str, number: i64) -> String {
        let prefix = match self {
            _ if !name.is_empty() => return name.to_owned(),
            Self::Poi | Self::UrgentPoi | Self::TransitPoi | Self::Temporary => self.label(),
            Self::Training => "Training Waypoint",
            Self::Rendezvous => "Rendezvous Waypoint",
            _ => "Waypoint",
        };
        [prefix, " #", itoa::Buffer::new().format(number)].concat()
    }
}

/// A waypoint.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// Its ID.
    pub id: WaypointId,
    /// Its owner.
    pub race: RaceId,
    /// Its system.
    pub system: SystemId,
    /// Its type.
    pub kind: Kind,
    /// Its place in its owner's sequence for the system.
    pub number: i64,
    /// Its name, which may be empty.
    pub name: String,
    /// When it was created or last reused.
    pub created: Seconds,
    /// Where it is.
    pub position: Point,
    /// The body that it follows.
    pub body: Option<BodyId>,
    /// The jump point of a Transit POI.
    pub jump_point: Option<JumpPointId>,
    /// The fleet that owns it.
    pub fleet: Option<FleetId>,
}

impl Waypoint {
    /// Its name, or else its type and number.
    pub fn display_name(&self) -> String {
        self.kind.display_name(&self.name, self.number)
    }

    /// The display name, with its body if it has one and no name of its own.
    pub fn full_name(&self, chart: &Chart) -> String {
        let body = self.body.and_then(|body| chart.body_name(self.race, body));
        match body.filter(|body| self.name.is_empty() && !body.is_empty()) {
            Some(body) => format!("{}  ({body})", self.display_name()),
            None => self.display_name(),
        }
    }

    /// Whether this fleet's arrival marks it for deletion.
    pub fn is_consumed_by(&self, fleet: FleetId) -> bool {
        match self.kind {
            Kind::Poi | Kind::UrgentPoi | Kind::Training | Kind::Temporary => true,
            Kind::Fleet => self.fleet == Some(fleet),
            _ => false,
        }
    }

    /// The last moment at which a construction cycle leaves it alone.
    pub fn lasts_until(&self) -> Option<Seconds> {
        self.kind.age_limit().map(|limit| self.created + limit)
    }
}

/// A call of the get-or-create rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The game time.
    pub time: Seconds,
    /// Who asks.
    pub race: RaceId,
    /// Whether that is an NPR, whose points of interest merge over a wide square.
    pub npr: bool,
    /// The system.
    pub system: SystemId,
    /// The type.
    pub kind: Kind,
    /// Where to look for a match.
    pub position: Point,
    /// A body and its position, which a new waypoint takes in place of `position`.
    pub body: Option<(BodyId, Point)>,
    /// A jump point for a new waypoint to carry.
    pub jump_point: Option<JumpPointId>,
    /// A name for a new waypoint.
    pub name: String,
    /// A fleet to own a new waypoint, in place of the one that it has.
    pub fleet: Option<FleetId>,
}

impl Request {
    /// Fails unless the rule can take it.
    pub fn check(&self) -> Result<()> {
        ensure!(self.kind != Kind::DeepSpace, "type 9, Deep Space Location, makes a population and never a waypoint");
        self.time.check("the time")?;
        self.body.map_or(Ok(()), |(_, position)| position.check())?;
        self.position.check()
    }

    pub(super) fn stored_kind(&self) -> Kind {
        if self.kind == Kind::Named { Kind::Normal } else { self.kind }
    }

    /// The game writes 0 for no fleet.
    pub(super) fn owner(&self) -> Option<FleetId> {
        self.fleet.filter(|fleet| fleet.0 > 0)
    }
}

/// What a [`Request`] got.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// The waypoint.
    pub id: WaypointId,
    /// Its number.
    pub number: i64,
    /// Its type.
    pub kind: Kind,
    /// Its name, which may be empty.
    pub name: String,
    /// Whether it is new. If not, only its creation time changed.
    pub created: bool,
    /// The fleet's earlier waypoint, which was removed for it.
    pub replaced: Option<WaypointId>,
}

impl Placed {
    pub(super) fn new(waypoint: &Waypoint, created: bool, replaced: Option<WaypointId>) -> Self {
        let Waypoint { id, number, kind, .. } = *waypoint;
        Self { id, number, kind, name: waypoint.name.clone(), created, replaced }
    }

    /// The waypoint's display name.
    pub fn display_name(&self) -> String {
        self.kind.display_name(&self.name, self.number)
    }
}
