//! Folding the log into `ore.db`.
//!
//! A save writes a copy and renames that over the original. So `ore.db` is never half written, and readers need no lock
//! and no recovery. It works from the files alone, so mining can go on beside it.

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
    /// Where that header ends.
    pub log_end: u64,
    /// How many of the latest receipts to keep, if that is known.
    pub kept_receipts: Option<usize>,
}

/// A save that has reached the disk.
pub(super) struct Saved(Save);

impl Save {
    fn spare(&self) -> PathBuf {
        self.store.with_added_extension("saving")
    }

    pub fn run(self) -> Result<Saved> {
        let (store, copy) = (&self.store, self.spare());
        // An empty log leaves nothing to write.
        if self.log_end > 0 {
            if is_being_edited(store) {
                // SQLite would apply that tool's journal to the new file.
                return Err(Error::at(store)("it cannot be saved while another program is editing it"));
            }
            let log = Snapshot::take(log::path_for(store))?.cut(self.log_end);
            let replace = |()| fs::rename(&copy, store).map_err(Error::at(store));
            let written = Store::with_log(&log, store.clone())?.write_copy(&copy, self.kept_receipts);
            written.and_then(replace).inspect_err(|_| drop(fs::remove_file(&copy)))?;
            log::sync_folder(store).map_err(Error::at(store))?;
        }
        Ok(Saved(self))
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
        log.shorten(self.0.log_end, &self.0.spare())
    }
}

/// Makes the error of a save tell what it means.
pub(super) fn reassure(error: Error) -> Error {
    let Error::File { path, cause } = error else { return error };
    Error::File { path, cause: format!("{cause}. Nothing is lost: the changes stay in ore.db-log until the next save") }
}
