//! `ore.db-log`: the commits since `ore.db` was last saved.
//!
//! The file is a series of frames: a payload's length and checksum (8 bytes each, little-endian), then the payload.
//! The first payload is a [`Header`], and each later one is a commit. The log ends at the first frame that is not
//! whole, so a commit that a crash cut short never happened.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::mine::saved::{Account, Place};
use crate::{Error, Result};

const MAGIC: [u8; 8] = *b"OreLog\0\x01";
const FRAME_HEAD: usize = 16;
/// Zeros are written this far ahead. A sync that does not lengthen the file need not wait for the file system's
/// own journal.
const RESERVE: usize = 1 << 20;

/// Names the state of `ore.db` that a log continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    /// How often `ore.db` has been saved.
    saves: u64,
    /// Tells it from another world, and from a copy that was mined differently.
    fingerprint: u64,
}

impl Header {
    pub fn new(saves: u64, seed: u64, ledger: &[(Place, Account)]) -> Self {
        let ledger = postcard::to_allocvec(ledger).expect("numbers always encode");
        Self { saves, fingerprint: xxh3_64_with_seed(&ledger, seed) }
    }

    fn to_bytes(self) -> Vec<u8> {
        [MAGIC, self.saves.to_le_bytes(), self.fingerprint.to_le_bytes()].concat()
    }
}

/// The log that belongs to a store.
pub(super) fn path_for(store: &Path) -> PathBuf {
    let mut name = store.canonicalize().unwrap_or(store.to_owned()).into_os_string();
    name.push("-log");
    name.into()
}

/// Makes the names in a file's folder last through a power cut.
pub(super) fn sync_folder(file: &Path) -> io::Result<()> {
    match file.parent() {
        Some(dir) if cfg!(unix) => File::open(dir)?.sync_all(),
        _ => Ok(()),
    }
}

fn frame(at: u64, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u64).to_le_bytes(), &xxh3_64_with_seed(payload, at).to_le_bytes(), payload].concat()
}

/// The payload of the frame at `at`, and whether it is sound.
fn payload(bytes: &[u8], at: usize) -> Option<(&[u8], bool)> {
    let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let payload = rest.get(..u64::from_le_bytes(*length).try_into().ok()?).filter(|payload| !payload.is_empty())?;
    Some((payload, xxh3_64_with_seed(payload, at as u64) == u64::from_le_bytes(*checksum)))
}

/// A log as it was at one moment.
pub(super) struct Snapshot {
    path: PathBuf,
    /// Its whole frames.
    bytes: Vec<u8>,
}

impl Snapshot {
    /// Call this before opening `ore.db`. A save replaces `ore.db` first and removes the log second, so the
    /// database is then either the one that this log continues or a later one that contains it.
    pub fn take(path: PathBuf) -> Result<Self> {
        let mut file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self { path, bytes: Vec::new() }),
            file => file.map_err(Error::at(&path))?,
        };
        let mut suspect = None;
        loop {
            let (mut bytes, mut end) = (Vec::new(), 0);
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(Error::at(&path))?;
            while let Some((whole, true)) = payload(&bytes, end) {
                end += FRAME_HEAD + whole.len();
            }
            // A broken frame with a sound one after it was either read while being written, or is damaged. Its length
            // may be what is wrong, so the next could begin anywhere.
            let written = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0);
            if !(end + 1..written).any(|at| payload(&bytes, at).is_some_and(|(_, is_sound)| is_sound)) {
                bytes.truncate(end);
                return Ok(Self { path, bytes });
            }
            if suspect.replace(end) == Some(end) {
                return Err(Error::at(&path)(format_args!(
                    "it is damaged at byte {end}; restore the folder, or cut the file there to give up the later mining"
                )));
            }
        }
    }

    /// Shows each commit that continues this state of `ore.db` to `replay`. Returns the length of the log if it is
    /// one to continue, or else 0.
    pub fn replay(&self, expected: Header, mut replay: impl FnMut(&[u8]) -> postcard::Result<()>) -> Result<u64> {
        let Some((header, _)) = payload(&self.bytes, 0) else { return Ok(0) };
        let refuse = |why| Err(Error::at(&self.path)(why));
        match header.as_chunks() {
            _ if header == expected.to_bytes() => {}
            (&[MAGIC, saves, _], _) if u64::from_le_bytes(saves) < expected.saves => return Ok(0),
            (&[MAGIC, ..], _) => {
                return refuse(
                    "it continues another ore.db; put that one back, or delete the log to give up its mining",
                );
            }
            _ => return refuse("it was written by a newer Orefield"),
        }
        let mut at = FRAME_HEAD + header.len();
        while let Some((commit, _)) = payload(&self.bytes, at) {
            replay(commit).map_err(Error::at(&self.path))?;
            at += FRAME_HEAD + commit.len();
        }
        Ok(at as u64)
    }
}

/// A log that is open for more commits. Its file is made by the first.
pub(super) struct Log {
    path: PathBuf,
    /// Those of `ore.db`, because the log tells the same secrets.
    permissions: Permissions,
    header: Header,
    file: Option<File>,
    /// Where the next frame goes.
    end: u64,
    /// How much of the file has been written, with frames or with zeros.
    reserved: u64,
}

impl Log {
    /// Continues a store's log from `end`, dropping what a crash left after it.
    pub fn resume(store: &Path, header: Header, end: u64) -> Result<Self> {
        let (path, permissions) = (path_for(store), store.metadata().map_err(Error::at(store))?.permissions());
        let reopen = || {
            let file = File::options().write(true).open(&path)?;
            file.set_len(end).and_then(|()| file.sync_data()).and_then(|()| sync_folder(&path)).map(|()| file)
        };
        let file = (end > 0).then(reopen).transpose().map_err(Error::at(&path))?;
        Ok(Self { path, permissions, header, file, end, reserved: end })
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.end
    }

    /// Adds a commit, and returns once it is on disk.
    pub fn append(&mut self, commit: &[u8]) -> Result<()> {
        self.write(commit).map_err(|cause| {
            // Should this fail too, a frame that is not whole is ignored all the same.
            let _ = match self.file.take() {
                Some(file) if self.end > 0 => file.set_len(self.end).and_then(|()| file.sync_data()),
                _ => fs::remove_file(&self.path),
            };
            Error::at(&self.path)(cause)
        })
    }

    fn write(&mut self, commit: &[u8]) -> io::Result<()> {
        let is_new = self.end == 0;
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                // A log from before the last save may still be open in a reader, so it is not written over.
                let _ = fs::remove_file(&self.path);
                let file = File::create_new(&self.path)?;
                // Some file systems have none to set.
                let _ = file.set_permissions(self.permissions.clone());
                self.file.insert(file)
            }
        };
        let mut bytes = if is_new { frame(0, &self.header.to_bytes()) } else { Vec::new() };
        bytes.extend(frame(self.end + bytes.len() as u64, commit));
        file.seek(SeekFrom::Start(self.end))?;
        file.write_all(&bytes)?;
        let end = self.end + bytes.len() as u64;
        // A full disk may have room for the commit and none for the reserve.
        if !is_new && end > self.reserved && file.write_all(&vec![0; RESERVE]).is_ok() {
            self.reserved = end + RESERVE as u64;
        }
        file.sync_data()?;
        if is_new {
            sync_folder(&self.path)?;
        }
        self.end = end;
        Ok(())
    }

    /// Begins afresh, after `ore.db` has been saved with all that the log held.
    pub fn restart(&mut self, header: Header) {
        (self.header, self.file, self.end, self.reserved) = (header, None, 0, 0);
    }

    /// Removes the file of a log that has been restarted. One that stays is ignored, and replaced by the next.
    pub fn discard_old(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
