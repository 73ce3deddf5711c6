//! `ore.db-log`: the commits since `ore.db` was last saved.
//!
//! The file is a series of frames: a payload's length and checksum (8 bytes each, little-endian), then the payload.
//! The log ends at the first frame that is not whole, so a commit that a crash cut short never happened.
//!
//! A payload is a commit or a [`Header`], which names the `ore.db` that holds all the commits before it. The log opens
//! with one, and a save adds another as it begins. So while a save runs, and wherever it stops, the log continues both
//! the old file and the new.

use std::collections::BTreeMap;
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
    /// The number of the save that wrote it. A save that fails uses its number up.
    pub saves: u64,
    /// Tells it from another world, and from a copy that was mined differently.
    fingerprint: u64,
}

impl Header {
    pub fn new(saves: u64, seed: u64, ledger: &BTreeMap<Place, Account>) -> Self {
        let ledger = postcard::to_allocvec(ledger).expect("numbers always encode");
        Self { saves, fingerprint: xxh3_64_with_seed(&ledger, seed) }
    }

    fn to_bytes(self) -> Vec<u8> {
        [MAGIC, self.saves.to_le_bytes(), self.fingerprint.to_le_bytes()].concat()
    }

    /// No commit looks like one: one that began with the mark would be far longer.
    fn from_bytes(payload: &[u8]) -> Option<Self> {
        let (&[MAGIC, saves, fingerprint], []) = payload.as_chunks() else { return None };
        Some(Self { saves: u64::from_le_bytes(saves), fingerprint: u64::from_le_bytes(fingerprint) })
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

/// The frames of payloads that are to be written at `at`.
fn frames<'a>(at: u64, payloads: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for payload in payloads {
        let checksum = xxh3_64_with_seed(payload, at + bytes.len() as u64);
        bytes.extend([payload.len() as u64, checksum].map(u64::to_le_bytes).as_flattened());
        bytes.extend(payload);
    }
    bytes
}

/// The payloads of frames that are known to be sound.
fn payloads(mut frames: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u64::from_le_bytes(*frames.first_chunk()?) as usize;
        let payload;
        (payload, frames) = frames.get(FRAME_HEAD..)?.split_at_checked(length)?;
        Some(payload)
    })
}

/// The payload of the frame at `at`, and whether it is sound.
fn payload(bytes: &[u8], at: usize) -> Option<(&[u8], bool)> {
    let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let payload = rest.get(..u64::from_le_bytes(*length).try_into().ok()?).filter(|payload| !payload.is_empty())?;
    Some((payload, xxh3_64_with_seed(payload, at as u64) == u64::from_le_bytes(*checksum)))
}

/// Where the sound frames at the start of a log end.
fn sound_length(bytes: &[u8]) -> usize {
    let mut end = 0;
    while let Some((whole, true)) = payload(bytes, end) {
        end += FRAME_HEAD + whole.len();
    }
    end
}

fn damaged(log: &Path, at: usize) -> Error {
    Error::at(log)(format_args!(
        "it is damaged at byte {at}; restore the folder, or cut the file there to give up the later mining"
    ))
}

/// A log as it was at one moment.
pub(super) struct Snapshot {
    path: PathBuf,
    /// Its whole frames.
    bytes: Vec<u8>,
}

impl Snapshot {
    /// Call this before opening `ore.db`. A save replaces `ore.db` first and shortens the log second, so the
    /// database is then either one that this log continues or a later one that contains it.
    pub fn take(path: PathBuf) -> Result<Self> {
        let mut file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self { path, bytes: Vec::new() }),
            file => file.map_err(Error::at(&path))?,
        };
        let mut suspect = None;
        loop {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(Error::at(&path))?;
            let end = sound_length(&bytes);
            // A broken frame with a sound one after it was either read while being written, or is damaged. Its length
            // may be what is wrong, so the next could begin anywhere.
            let written = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0);
            if !(end + 1..written).any(|at| payload(&bytes, at).is_some_and(|(_, is_sound)| is_sound)) {
                bytes.truncate(end);
                return Ok(Self { path, bytes });
            }
            if suspect.replace(end) == Some(end) {
                return Err(damaged(&path, end));
            }
        }
    }

    /// What a writer read of its own log, all of which must be sound.
    pub fn of_whole(path: PathBuf, bytes: Vec<u8>) -> Result<Self> {
        match sound_length(&bytes) {
            end if end < bytes.len() => Err(damaged(&path, end)),
            _ => Ok(Self { path, bytes }),
        }
    }

    /// Shows each commit that continues this state of `ore.db` to `replay`. Returns where a writer would go on.
    pub fn replay(&self, expected: Header, mut replay: impl FnMut(&[u8]) -> postcard::Result<()>) -> Result<Tip> {
        let (afresh, refuse) = (Tip { header: expected, end: 0 }, |why| Err(Error::at(&self.path)(why)));
        let mut latest = match payloads(&self.bytes).next().map(Header::from_bytes) {
            None => return Ok(afresh),
            Some(None) => return refuse("it was written by a newer Orefield"),
            Some(Some(first)) => first,
        };
        let mut continues = false;
        for payload in payloads(&self.bytes) {
            match Header::from_bytes(payload) {
                Some(header) => (latest, continues) = (header, continues || header == expected),
                None if continues => replay(payload).map_err(Error::at(&self.path))?,
                None => {}
            }
        }
        if continues {
            Ok(Tip { header: latest, end: self.bytes.len() as u64 })
        } else if latest.saves < expected.saves {
            Ok(afresh)
        } else {
            refuse("it continues another ore.db; put that one back, or delete the log to give up its mining")
        }
    }
}

/// How far a log has come.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    /// Its latest header or, if it is empty, the one that it will open with.
    pub header: Header,
    /// Its length in bytes.
    pub end: u64,
}

/// A log that is open for more commits. Its file is made by the first.
pub(super) struct Log {
    path: PathBuf,
    /// Those of `ore.db`, because the log tells the same secrets.
    permissions: Permissions,
    file: Option<File>,
    tip: Tip,
    /// How much of the file has been written, with frames or with zeros.
    reserved: u64,
    /// Whether a power cut could still take the file's name away.
    is_new: bool,
}

impl Log {
    /// Continues a store's log, dropping what a crash left after its tip.
    pub fn resume(store: &Path, tip: Tip) -> Result<Self> {
        let (path, permissions) = (path_for(store), store.metadata().map_err(Error::at(store))?.permissions());
        let reopen = || {
            let file = File::options().read(true).write(true).open(&path)?;
            file.set_len(tip.end).and_then(|()| file.sync_data()).and_then(|()| sync_folder(&path)).map(|()| file)
        };
        let file = (tip.end > 0).then(reopen).transpose().map_err(Error::at(&path))?;
        Ok(Self { path, permissions, file, tip, reserved: tip.end, is_new: false })
    }

    pub fn tip(&self) -> Tip {
        self.tip
    }

    /// Its frames from byte `at` on. They come through the open file, which is whole even if its name was removed.
    pub fn read_from(&self, at: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (self.tip.end - at) as usize];
        if let Some(mut file) = self.file.as_ref() {
            file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).map_err(Error::at(&self.path))?;
        }
        Ok(bytes)
    }

    /// Adds a commit, and returns once it is on disk.
    pub fn append(&mut self, payload: &[u8]) -> Result<()> {
        self.write(payload).map_err(|cause| {
            // Should this fail too, a frame that is not whole is ignored all the same.
            match &self.file {
                Some(file) if self.tip.end > 0 => drop(file.set_len(self.tip.end).and_then(|()| file.sync_data())),
                _ => self.remove(),
            }
            self.reserved = self.tip.end;
            Error::at(&self.path)(cause)
        })
    }

    /// Adds the header of a save that is about to begin.
    pub fn mark(&mut self, header: Header) -> Result<()> {
        self.append(&header.to_bytes()).map(|()| self.tip.header = header)
    }

    fn write(&mut self, payload: &[u8]) -> io::Result<()> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                self.is_new = true;
                self.create(&self.path)?
            }
        };
        let (file, is_first) = (self.file.insert(file), self.tip.end == 0);
        let header = is_first.then(|| self.tip.header.to_bytes());
        let bytes = frames(self.tip.end, header.as_deref().into_iter().chain([payload]));
        file.seek(SeekFrom::Start(self.tip.end))?;
        file.write_all(&bytes)?;
        let end = self.tip.end + bytes.len() as u64;
        // A full disk may have room for the commit and none for the reserve.
        let wants_reserve = !is_first && end > self.reserved && Header::from_bytes(payload).is_none();
        if wants_reserve && file.write_all(&vec![0; RESERVE]).is_ok() {
            self.reserved = end + RESERVE as u64;
        }
        file.sync_data()?;
        if self.is_new {
            sync_folder(&self.path)?;
        }
        (self.tip.end, self.is_new) = (end, false);
        Ok(())
    }

    fn create(&self, path: &Path) -> io::Result<File> {
        // An old file of this name may still be open in a reader, so it is not written over.
        let _ = fs::remove_file(path);
        let file = File::create_new(path)?;
        // Some file systems have none to set.
        let _ = file.set_permissions(self.permissions.clone());
        Ok(file)
    }

    /// Drops what came before the latest header, which ends at `saved`, once `ore.db` holds it. Later commits move to
    /// a new file by way of `spare`. After an error the log is as it was.
    pub fn shorten(&mut self, saved: u64, spare: &Path) -> Result<()> {
        let later = self.read_from(saved)?;
        if later.is_empty() {
            self.remove();
            return Ok(());
        }
        let bytes = frames(0, [&*self.tip.header.to_bytes()].into_iter().chain(payloads(&later)));
        let rewrite = || -> io::Result<_> {
            let mut file = self.create(spare)?;
            file.write_all(&bytes).and_then(|()| file.sync_data()).and_then(|()| fs::rename(spare, &self.path))?;
            Ok((file, bytes.len() as u64))
        };
        let (file, end) = rewrite().inspect_err(|_| drop(fs::remove_file(spare))).map_err(Error::at(spare))?;
        (self.file, self.tip.end, self.reserved, self.is_new) = (Some(file), end, end, true);
        Ok(())
    }

    /// A file that stays adds nothing to `ore.db`, and is replaced by the next.
    fn remove(&mut self) {
        (self.file, self.tip.end, self.reserved) = (None, 0, 0);
        let _ = fs::remove_file(&self.path);
    }
}
