//! One writer at a time. The operating system lifts the lock when its holder ends, however that happens.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::{Error, Result};

/// The right to change or replace the store in a folder.
pub(super) struct WriterLock(File);

impl WriterLock {
    /// `store` is the path of an `ore.db` that exists.
    pub fn take(store: &Path) -> Result<Self> {
        let real = store.canonicalize().map_err(Error::at(store))?;
        let dir = real.parent().unwrap_or(&real);
        // The store's files are replaced as it is saved, so the lock is on their folder where that can be opened.
        let file = if cfg!(unix) { File::open(dir) } else { File::create(dir.join(".ore.lock")) };
        let file = file.map_err(Error::at(dir))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::at(store)(
                "another process is writing this store, and it takes one writer at a time; wait for that one or stop it",
            )),
            Err(TryLockError::Error(cause)) => Err(Error::at(store)(format_args!("it cannot be locked: {cause}"))),
        }
    }
}

impl Drop for WriterLock {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being spawned holds a copy of the handle.
        let _ = self.0.unlock();
    }
}
