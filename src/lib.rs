//! Orefield grows ore fields for whole game zones on the GPU and the CPU, draws them and mines them, by the rules of
//! Perpetuum. It also runs mass-driver packets and waypoints, by the rules of Aurora 4X.
//!
//! [`world`] describes what ore grows from, [`grow`] and [`sweep`] grow it, and [`mine`] mines it. These and
//! [`logistics`] need no Cargo feature; the modules `gpu`, `formats`, `render`, `store` and `service` each come with
//! the feature of the same name.
//!
//! ```
//! use orefield::grow::{Grower, Layer};
//! use orefield::world::*;
//!
//! let titan = LayerSettings { material: MaterialId(1), max_nodes: 4, max_tiles: 300, total: 900_000, threshold: 0.5 };
//! let zone = Zone { layers: vec![titan], ..Zone::new(ZoneId(1), "Strait", 400, 200, TerrainKind::Layers)? };
//! let map = ZoneMap::on_ground(&zone, Mask::from_fn(400, 200, |tile| !(150..250).contains(&tile.x)))?;
//! let layers = Layer::of_zone(&map, &Materials::of_the_game())?;
//! let nodes = Grower::default().layer(&layers[0], 7);
//! assert!(nodes.len() == 4 && nodes.iter().all(|grown| grown.node.tiles() == 300));
//! # Ok::<(), orefield::Error>(())
//! ```

pub mod backend;
mod error;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod grow;
pub mod logistics;
pub mod mine;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "service")]
pub mod service;
#[cfg(feature = "store")]
pub mod store;
pub mod sweep;
pub mod world;

pub use error::{Error, Result};
