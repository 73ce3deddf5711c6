//! Mass-driver packets, waypoints and the star systems that they share, by the rules of Aurora 4X.
//!
//! A [`World`] holds a [`Chart`] of systems and bodies, with its colonies, packets, fleets and waypoints.
//! [`World::step`] runs one increment and [`World::apply`] one [`Action`]; each returns its [`Event`]s, or fails and changes nothing. A
//! [`Run`] adds timed actions and a log. Results are the same on any number of threads.
//!
//! ```
//! use orefield::logistics::{Decimal, Mineral, Minerals, Seconds, packets};
//!
//! let stock = Minerals::of([(Mineral::Duranium, Decimal::from(200))]);
//! let export = packets::Export { mass_drivers: 2.into(), elapsed: Seconds(3_153_600), stock, reserve: Minerals::ZERO };
//! let shipment = export.launch()?.shipment.expect("200 tons are enough");
//! assert_eq!(shipment.speed, Decimal::from(5000));
//! # Ok::<(), orefield::Error>(())
//! ```

mod actions;
mod chart;
mod clock;
mod colony;
pub mod decimal;
mod events;
mod fleets;
pub mod forecast;
mod former;
mod geometry;
mod ids;
mod minerals;
mod orbits;
pub mod packets;
mod routes;
mod run;
mod step;
pub mod waypoints;
mod world;

pub use actions::Action;
pub use chart::{Body, BodyClass, Chart, Deposits, Knowledge, Race, Star, Survey, System};
pub use clock::{Clock, Pulses, Seconds};
pub use colony::{Books, Colony, Mining};
pub use events::{Event, Happening, LossCause, Removal};
pub use fleets::{Destination, Fleet, MoveAction, Order};
pub use geometry::{AU_KM, Point};
pub use ids::*;
pub use minerals::{Mineral, Minerals, Tons};
pub use orbits::{Motion, Orbit};
pub use routes::{JumpPoint, LagrangePoint};
pub use run::{Run, Timed};
pub use rust_decimal::Decimal;
pub use world::{Totals, World};
