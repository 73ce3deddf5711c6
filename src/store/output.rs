//! Writing results without harming what is already there.
//!
//! A command writes into a hidden staging folder and moves the files into place when all are finished. The folder's
//! manifest remembers which command wrote each file, and its hash: only such a file, unchanged, or an unchanged
//! heatmap is ever replaced without force. Such files of the command's previous run go if this run does not write
//! them. All others are left alone, even with force.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::lock::WriterLock;
use super::ore_db;
use crate::error::ensure;
use crate::render::png;
use crate::{Error, Result};

const MANIFEST: &str = ".orefield.json";
const MANIFEST_VERSION: u32 = 1;
const LOCK: &str = ".lock";
/// A database's latest changes are in files with these endings: the first is ours, and the next two are SQLite's.
/// The others hold nothing of their own.
const SIDE_FILES: [&str; 5] = ["-log", "-wal", "-journal", "-shm", ".saving"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// By path within the folder, with `/` between its parts.
    files: BTreeMap<String, Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    command: String,
    /// None for a file that is never replaced without force.
    xxh3: Option<String>,
}

/// An output folder being written. Dropping it without [`commit`](Self::commit) leaves the folder as it was.
pub struct Output {
    dir: PathBuf,
    staging: PathBuf,
    command: &'static str,
    force: bool,
    /// Each staged file, and whether it is precious.
    staged: BTreeMap<String, bool>,
    _lock: File,
}

impl Output {
    /// Starts writing `dir` for `command`.
    pub fn begin(dir: &Path, command: &'static str, force: bool) -> Result<Self> {
        let staging = match dir.file_name() {
            Some(name) if !dir.exists() => dir.with_file_name(format!(".{}.partial", name.display())),
            _ => dir.join(".partial-output"),
        };
        fs::create_dir_all(&staging).map_err(Error::at(dir))?;
        let lock = File::create(staging.join(LOCK)).map_err(Error::at(dir))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::at(dir)("another command is writing this folder"));
        }
        let output = Self { dir: dir.to_owned(), staging, command, force, staged: BTreeMap::new(), _lock: lock };
        // A run that was killed leaves its files behind.
        remove(&output.files(), fs::remove_dir_all)?;
        fs::create_dir(output.files()).map_err(Error::at(dir))?;
        Ok(output)
    }

    /// Fails if `command` may not write the files `names` in `dir`, so that a refusal comes before the work.
    pub fn check<'a>(dir: &Path, command: &str, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let manifest = read_manifest(dir)?;
        for name in names {
            let path = dir.join(name);
            // The command `heatmap` keeps no manifest; its pictures vouch for themselves.
            let is_heatmap =
                || name.starts_with("heatmaps/") && fs::read(&path).is_ok_and(|it| png::is_unmodified(&it));
            if let Some(why) = objection(&path, manifest.files.get(name), command)?.filter(|_| !is_heatmap()) {
                return Err(Error::WouldReplace { path, why });
            }
        }
        Ok(())
    }

    /// Adds a file, and returns the path at which to write it.
    pub fn stage(&mut self, name: &str) -> Result<PathBuf> {
        self.staged.insert(name.to_owned(), false);
        if name == ore_db::FILE {
            // Only so that a refusal comes before the work.
            self.lock_store()?;
        }
        let path = self.files().join(name);
        create_parent(&path)?;
        Ok(path)
    }

    /// Adds a file that lies elsewhere on the same disk, and is left there.
    pub fn link(&mut self, name: &str, from: &Path) -> Result<()> {
        let path = self.stage(name)?;
        fs::hard_link(from, &path).or_else(|_| fs::copy(from, &path).map(drop)).map_err(Error::at(&self.dir.join(name)))
    }

    /// Adds a file with these bytes.
    pub fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.stage(name)?, bytes).map_err(Error::at(&self.dir.join(name)))
    }

    /// Marks a staged file as one that cannot be made again, so that nothing replaces it without force.
    pub fn keep_precious(&mut self, name: &str) {
        self.staged.insert(name.to_owned(), true);
    }

    /// Moves the files into place, and removes what the command's previous run wrote and this one did not.
    pub fn commit(self) -> Result<()> {
        let _no_writer = self.lock_store()?;
        if !self.force {
            Self::check(&self.dir, self.command, self.staged.keys().map(String::as_str))?;
        }
        let mut manifest = read_manifest(&self.dir)?;
        let mut stale = Vec::new();
        for (name, written) in
            manifest.files.extract_if(.., |name, _| !self.staged.contains_key(name)).collect::<Vec<_>>()
        {
            match objection(&self.dir.join(&name), Some(&written), self.command)? {
                None => stale.push(name),
                Some(_) => drop(manifest.files.insert(name, written)),
            }
        }
        for (name, &precious) in &self.staged {
            let xxh3 = if precious { None } else { Some(hash(&self.files().join(name))?) };
            manifest.files.insert(name.clone(), Written { command: self.command.to_owned(), xxh3 });
        }
        let json = serde_json::to_vec_pretty(&manifest).map_err(Error::at(&self.dir))?;
        fs::write(self.files().join(MANIFEST), json).map_err(Error::at(&self.dir))?;
        if !self.dir.exists() {
            return fs::rename(self.files(), &self.dir).map_err(Error::at(&self.dir));
        }
        for name in self.staged.keys() {
            create_parent(&self.dir.join(name))?;
            // After a power cut, the new file must not turn out empty where a good one stood.
            let path = self.files().join(name);
            File::options().write(true).open(&path).and_then(|file| file.sync_data()).map_err(Error::at(&path))?;
        }
        for name in self.staged.keys().map(String::as_str).chain([MANIFEST]) {
            replace(&self.files().join(name), &self.dir.join(name))?;
        }
        stale.iter().try_for_each(|name| remove(&self.dir.join(name), fs::remove_file))
    }

    /// Keeps writers out of the store that this output replaces, or fails if one has it open.
    fn lock_store(&self) -> Result<Option<WriterLock>> {
        let store = self.dir.join(ore_db::FILE);
        (self.staged.contains_key(ore_db::FILE) && store.exists()).then(|| WriterLock::take(&store)).transpose()
    }

    fn files(&self) -> PathBuf {
        self.staging.join("files")
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // What cannot be removed now is cleared by the next run.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

/// Writes one file, whole or not at all. Without `force` it replaces only an unmodified picture of ours, or a
/// file that already holds these bytes.
pub fn write_file(path: &Path, bytes: &[u8], force: bool) -> Result<()> {
    if path.exists() && !path.is_file() {
        // A pipe or a device is written to, never renamed over.
        return fs::write(path, bytes).map_err(Error::at(path));
    }
    if !force && path.exists() {
        let old = fs::read(path).map_err(Error::at(path))?;
        if old != bytes && !(png::is_unmodified(&old) && png::is_unmodified(bytes)) {
            return Err(Error::WouldReplace { path: path.to_owned(), why: "already exists".into() });
        }
    }
    create_parent(path)?;
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map_err(Error::at(path))?;
    file.write_all(bytes).and_then(|()| file.as_file().sync_data()).map_err(Error::at(path))?;
    file.persist(path).map(drop).map_err(Error::at(path))
}

/// Puts a file in the place of another, and removes the side files of an old database.
pub(super) fn replace(new: &Path, old: &Path) -> Result<()> {
    // SQLite would apply its own to the new file. Our log names its database, so it can stay for as long as that does.
    side_files(old).skip(1).try_for_each(|side| remove(&side, fs::remove_file))?;
    fs::rename(new, old).map_err(Error::at(old))?;
    side_files(old).take(1).try_for_each(|log| remove(&log, fs::remove_file))
}

/// Why `command` may not replace the file, if it may not.
fn objection(path: &Path, written: Option<&Written>, command: &str) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    let has_log = side_files(path).take(3).any(has_bytes);
    Ok(match written {
        None => Some(format!("was not written by `{command}`")),
        Some(written) if written.command != command => Some(format!("was written by `{}`", written.command)),
        Some(Written { xxh3: None, .. }) => Some(format!("holds the data of an earlier `{command}`")),
        Some(Written { xxh3: Some(xxh3), .. }) => {
            (has_log || *xxh3 != hash(path)?).then(|| format!("has been edited or mined since `{command}` wrote it"))
        }
    })
}

fn read_manifest(dir: &Path) -> Result<Manifest> {
    let path = dir.join(MANIFEST);
    // A manifest that is missing or damaged vouches for nothing.
    let read = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    let mut manifest = read.unwrap_or(Manifest { version: MANIFEST_VERSION, files: BTreeMap::new() });
    ensure!(manifest.version <= MANIFEST_VERSION, "{} was written by a newer Orefield", path.display());
    manifest.files.retain(|name, _| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
    Ok(manifest)
}

fn hash(path: &Path) -> Result<String> {
    let mut hasher = Xxh3Default::new();
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(Error::at(path))?;
    Ok(format!("{:032x}", hasher.digest128()))
}

/// Whether some SQLite tool has changes to a database that are not settled in its file.
pub(super) fn is_being_edited(path: &Path) -> bool {
    side_files(path).skip(1).take(2).any(has_bytes)
}

fn has_bytes(path: PathBuf) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

fn side_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_database = path.extension().is_some_and(|extension| extension == "db");
    SIDE_FILES.iter().filter(move |_| is_database).map(move |ending| path.with_extension(format!("db{ending}")))
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).map_err(Error::at(parent)))
}

fn remove<'a>(path: &'a Path, how: impl Fn(&'a Path) -> io::Result<()>) -> Result<()> {
    match how(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::at(path)(error)),
        _ => Ok(()),
    }
}
