//! What is kept on disk: `ore.db`, and the folders that commands write.

mod commit;
mod comparing;
mod format;
mod generate;
mod handover;
mod import;
mod lock;
mod log;
pub mod logistics;
mod mining_tables;
mod ore_db;
mod ore_folder;
pub mod output;
mod receipts;
mod save;
mod simulate;
mod sweep_db;
mod sweep_folder;
mod sweeping;
mod terrain;
mod world_tables;
mod writer;

pub use comparing::{Compared, compare};
pub use generate::{Generated, Generation, MAX_GENERATED_SEEDS};
pub use handover::Handover;
pub use import::import;
pub use ore_db::{Origin, Store, StoredNode};
pub use ore_folder::{LayerTotals, heatmap_name};
pub use receipts::{KEPT_RECEIPT_BYTES, KEPT_RECEIPTS, Receipt};
pub use simulate::{SIMULATION_CHART, Trial};
pub use sweep_db::SweepStore;
pub use sweeping::{Merged, SweepProgress, Sweeping, merge};
pub use writer::{Extracted, SAVE_INTERVAL, Unsaved, Writer};
