//! Waypoints: the list and its get-or-create rule, and everything in the game that makes, finds and uses them.
//!
//! [`Waypoints`] works alone, on plain [`Request`]s. The rules that need bodies, fleets or jump points are methods of
//! [`World`](super::World).
//!
//! ```
//! use orefield::logistics::Point;
//! use orefield::logistics::waypoints::{Kind, Request, Waypoints};
//!
//! let at = |x| Request { npr: true, kind: Kind::Poi, position: Point::new(x, 0.0), ..Request::default() };
//! let placed = Waypoints::default().get_or_create_all(&[at(100e6), at(103e6), at(106e6)])?;
//! assert_eq!(placed.iter().map(|placed| placed.number).collect::<Vec<_>>(), [1, 1, 2]);
//! # Ok::<(), orefield::Error>(())
//! ```

mod actions;
mod avoidance;
mod batch;
mod contacts;
mod display;
mod index;
mod kind;
mod list;
mod missiles;
mod patrols;
mod player;
mod search;
mod sector;
mod upkeep;

pub use actions::{WaypointAction, Which};
pub use contacts::{Contact, ContactKind, LostTrack, Stance};
pub use display::{Cluster, ListRow};
pub use kind::{Kind, Placed, Request, Waypoint};
pub use list::Waypoints;
pub use missiles::{FireControl, Lock, Salvo};
pub use player::Spot;
pub use search::{Found, Search, StandingOrder};
