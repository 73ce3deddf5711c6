//! Folding the log into `ore.db`.
//!
//! A save writes a copy and renames that over the original. So `ore.db` is never half written, and readers need no lock
//! and no recovery. It works from the log alone, so mining can go on beside it.

use std::fs;
use std::path::PathBuf;
use std::thread::JoinHandle;

use super::log::{self, Log, Snapshot};
use super::ore_db::Store;
use super::output::is_being_edited;
use crate::{Error, Result};

/// A save of a log up to its latest header. Only the holder of the writer's lock may run one.
pub(super) struct Save {
    pub store: PathBuf,
    /// The log's bytes, which end with that header.
    pub log: Vec<u8>,
    /// How many of the latest receipts to keep, if that is known.
    pub kept_receipts: Option<usize>,
}

/// A save that has reached the disk.
pub(super) struct Saved {
    log_end: u64,
    /// A name that is free again.
    copy: PathBuf,
}

impl Save {
    pub fn run(self) -> Result<Saved> {
        let Self { store: path, log, kept_receipts } = self;
        let (log_end, copy) = (log.len() as u64, path.with_added_extension("saving"));
        // An empty log leaves nothing to write.
        if log_end > 0 {
            if is_being_edited(&path) {
                // SQLite would apply that tool's journal to the new file.
                return Err(Error::at(&path)("it cannot be saved while another program is editing it"));
            }
            let store = Store::with_log(&Snapshot::of_whole(log::path_for(&path), log)?, path.clone())?;
            let replace = |()| fs::rename(&copy, &path).map_err(Error::at(&path));
            store.write_copy(&copy, kept_receipts).and_then(replace).inspect_err(|_| drop(fs::remove_file(&copy)))?;
            log::sync_folder(&path).map_err(Error::at(&path))?;
        }
        Ok(Saved { log_end, copy })
    }

    /// Runs it on one core, beside the caller.
    pub fn spawn(self) -> Result<JoinHandle<Result<Saved>>> {
        let store = self.store.clone();
        // The caller may wait for it from within rayon's shared pool, and leave no thread free there.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::at(&store))?;
        std::thread::Builder::new().spawn(move || pool.install(|| self.run())).map_err(Error::at(&store))
    }
}

impl Saved {
    /// Drops from the log what `ore.db` now holds.
    pub fn shorten(self, log: &mut Log) -> Result<()> {
        log.shorten(self.log_end, &self.copy)
    }
}

/// Makes the error of a save tell what it means.
pub(super) fn reassure(error: Error) -> Error {
    let Error::File { path, cause } = error else { return error };
    Error::File { path, cause: format!("{cause}. Nothing is lost: the changes stay in ore.db-log until the next save") }
}
