//! Mining a store, durably.
//!
//! Mining happens in memory. A commit appends what changed to the log and syncs it, and from time to time a save folds
//! the log into `ore.db`. A crash at any moment leaves a store that holds every commit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::commit::Commit;
use super::lock::WriterLock;
use super::log::{Header, Log};
use super::ore_db::{self, Origin, Store};
use super::receipts::{Receipt, Receipts};
use super::save::{Save, Saved, reassure};
use crate::mine::saved::{Account, Counters, Listener, Place};
use crate::mine::{Event, Mine, Outcome, Request, Seconds};
use crate::world::World;
use crate::{Error, Result};

/// The log is folded into `ore.db` after this much world time.
pub const SAVE_INTERVAL: Seconds = Seconds(30 * 60);
/// It is folded sooner once it has grown by this many bytes.
const SAVE_BYTES: u64 = 32 << 20;

/// The one process that may change a store.
///
/// [`extract`](Self::extract), [`advance`](Self::advance) and [`start_zones`](Self::start_zones) work in memory.
/// Acknowledge their results only after the next [`commit`](Self::commit), which any number of them can share.
/// Dropping a writer waits for a save that is under way. It loses what was not committed, and nothing else.
///
/// ```no_run
/// # use orefield::{mine::Request, store::Writer, world::*};
/// let mut writer = Writer::open("out".as_ref())?;
/// let outcomes = writer.extract(&[Request::new(ZoneId(2), MaterialId(1), Tile::new(911, 1089))]);
/// writer.commit()?;
/// println!("{} units", outcomes[0].amount);
/// writer.close()?;
/// # Ok::<(), orefield::Error>(())
/// ```
pub struct Writer {
    path: PathBuf,
    state: State,
    /// Whether memory is ahead of a commit that failed, and could not be read back from disk yet.
    is_stale: bool,
    saving: Option<JoinHandle<Result<Saved>>>,
    failed_save: Option<Error>,
    listeners: Vec<Listener>,
    _lock: WriterLock,
}

/// All that is read from disk, and read again after a commit fails.
struct State {
    mine: Mine,
    origin: Origin,
    log: Log,
    /// A writer that only extracts has no use for them.
    receipts: Option<Receipts>,
    new_receipts: Vec<Receipt>,
    committed: Counters,
    /// The whole store's, as committed.
    accounts: BTreeMap<Place, Account>,
    /// The world time at which the last save began.
    saved_at: Seconds,
    /// The bytes of the commits since then.
    unsaved_bytes: u64,
}

impl State {
    /// Loads the whole store, or only the zones of `part`.
    fn load(store: Store, part: Option<&World>) -> Result<Self> {
        let ((log, saved_at), accounts, origin) = (store.resume_log()?, store.accounts().clone(), store.origin());
        let receipts = part.is_none().then(|| store.receipts()).transpose()?;
        let mut mine = match part {
            Some(world) => store.into_part(world)?,
            None => store.into_mine()?,
        };
        mine.track_changes();
        let (committed, unsaved_bytes) = (mine.counters(), log.tip().end);
        Ok(Self { mine, origin, log, receipts, new_receipts: Vec::new(), committed, accounts, saved_at, unsaved_bytes })
    }
}

impl Writer {
    /// Opens the store in a folder, or the file itself. Fails at once if another writer has it open.
    pub fn open(dir: &Path) -> Result<Self> {
        let (path, lock) = Self::lock(dir)?;
        Ok(Self::new(State::load(Store::open(&path)?, None)?, path, lock))
    }

    fn lock(dir: &Path) -> Result<(PathBuf, WriterLock)> {
        let path = ore_db::locate(dir)?;
        let lock = WriterLock::take(&path)?;
        // A save would get round a write-protected file by replacing it.
        File::options().write(true).open(&path).map_err(Error::at(&path))?;
        Ok((path.canonicalize().map_err(Error::at(&path))?, lock))
    }

    fn new(state: State, path: PathBuf, lock: WriterLock) -> Self {
        Self { path, state, is_stale: false, saving: None, failed_save: None, listeners: Vec::new(), _lock: lock }
    }

    /// The ore, the clock, the ledger and the events, with what has not been committed yet.
    pub fn mine(&self) -> &Mine {
        &self.state.mine
    }

    /// Where the store's first nodes came from.
    pub fn origin(&self) -> Origin {
        self.state.origin
    }

    /// See [`Mine::extract`].
    pub fn extract(&mut self, requests: &[Request]) -> Vec<Outcome> {
        self.state.mine.extract(requests)
    }

    /// See [`Mine::advance`].
    pub fn advance(&mut self, by: Seconds) -> Result<Vec<Event>> {
        self.state.mine.advance(by)
    }

    /// See [`Mine::start_zones`].
    pub fn start_zones(&mut self) -> Result<Vec<Event>> {
        self.state.mine.start_zones()
    }

    /// See [`Mine::prepare_terrain`].
    pub fn prepare_terrain(&mut self) -> Result<()> {
        self.state.mine.prepare_terrain()
    }

    /// Attaches a receipt to the next commit: it is stored if and only if that commit's mining is.
    pub fn keep_receipt(&mut self, receipt: Receipt) {
        self.state.receipts.iter_mut().for_each(|receipts| receipts.add(receipt.clone()));
        self.state.new_receipts.push(receipt);
    }

    /// The latest receipt with this key, if it is still kept. It may be waiting for the next commit.
    pub fn receipt(&self, key: &str) -> Option<&Receipt> {
        self.state.receipts.as_ref()?.get(key)
    }

    /// Calls `listener` with every event from now on, in order, once it is on disk.
    pub fn subscribe(&mut self, listener: impl FnMut(&Event) + Send + Sync + 'static) {
        self.listeners.push(Box::new(listener));
    }

    /// Puts everything since the last commit on disk, all or nothing, with one sync. If nothing has changed it
    /// costs nothing. After an error, a full disk say, the writer is back at the last commit and can go on.
    ///
    /// When a save is due it begins, on a thread of its own. Should that fail, the log keeps everything and a later
    /// commit tries again.
    pub fn commit(&mut self) -> Result<()> {
        self.commit_only()?;
        let State { mine, saved_at, unsaved_bytes, .. } = &self.state;
        let is_due = mine.clock().0 >= saved_at.0 + SAVE_INTERVAL.0 || *unsaved_bytes >= SAVE_BYTES;
        if is_due || self.saving.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait_for_save();
        }
        if is_due {
            match self.begin_save().and_then(Save::spawn) {
                Ok(thread) => self.saving = Some(thread),
                Err(error) => self.failed_save = Some(error),
            }
        }
        Ok(())
    }

    /// Why the last save that followed a commit failed, if it did and this has not been asked since.
    pub fn take_failed_save(&mut self) -> Option<Error> {
        self.failed_save.take().map(reassure)
    }

    /// Commits, and folds the log into `ore.db`.
    pub fn save(&mut self) -> Result<()> {
        self.commit_only()?;
        self.wait_for_save();
        let saved = self.begin_save().and_then(Save::run);
        saved.and_then(|saved| saved.shorten(&mut self.state.log)).map_err(reassure)
    }

    /// Saves, and lets the next writer in.
    pub fn close(mut self) -> Result<()> {
        self.save()
    }

    fn commit_only(&mut self) -> Result<()> {
        self.append().inspect_err(|_| {
            self.wait_for_save();
            self.is_stale = true;
            if let Ok(state) = Store::open(&self.path).and_then(|store| State::load(store, None)) {
                (self.state, self.is_stale) = (state, false);
            }
        })
    }

    fn append(&mut self) -> Result<()> {
        if self.is_stale {
            return Err(Error::at(&self.path)("it could not be read back after an earlier commit failed"));
        }
        let state = &mut self.state;
        let commit = Commit::new(state.mine.take_changes(), std::mem::take(&mut state.new_receipts));
        if commit.is_idle() && commit.counters == state.committed {
            return Ok(());
        }
        let bytes = postcard::to_allocvec(&commit).map_err(Error::at(&self.path))?;
        state.log.append(&bytes)?;
        (state.committed, state.unsaved_bytes) = (commit.counters, state.unsaved_bytes + bytes.len() as u64);
        state.accounts.extend(commit.accounts);
        for event in &commit.events {
            self.listeners.iter_mut().for_each(|listener| listener(event));
        }
        Ok(())
    }

    /// Marks the log. No other save may be under way.
    fn begin_save(&mut self) -> Result<Save> {
        let State { mine, log, receipts, accounts, saved_at, unsaved_bytes, .. } = &mut self.state;
        (*saved_at, *unsaved_bytes) = (mine.clock(), 0);
        if log.tip().end > 0 {
            log.mark(Header::new(log.tip().header.saves + 1, mine.seed(), accounts))?;
        }
        let kept_receipts = receipts.as_ref().map(Receipts::count);
        Ok(Save { store: self.path.clone(), log: log.read_from(0)?, kept_receipts })
    }

    fn wait_for_save(&mut self) {
        let Some(thread) = self.saving.take() else { return };
        let saved = thread.join().unwrap_or_else(|_| Err(Error::at(&self.path)("the thread that saved it panicked")));
        self.failed_save = saved.and_then(|saved| saved.shorten(&mut self.state.log)).err();
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // The lock must outlast the save.
        self.wait_for_save();
    }
}

/// A batch that is on disk.
pub struct Extracted {
    /// The store's materials and zones.
    pub world: World,
    /// The requests.
    pub requests: Vec<Request>,
    /// What each got.
    pub outcomes: Vec<Outcome>,
}

/// The store of an [`Extracted`] batch, still locked.
pub struct Unsaved(Writer);

impl Extracted {
    /// Mines the requests that `read` gives in one commit: all of them or, after an error or a crash, none. Only
    /// the layers that they name are loaded.
    pub fn mine(dir: &Path, read: impl FnOnce(&World) -> Result<Vec<Request>>) -> Result<(Self, Unsaved)> {
        let (path, lock) = Writer::lock(dir)?;
        let store = Store::open(&path)?;
        let (world, requests) = (store.world().clone(), read(store.world())?);
        let mut named = rustc_hash::FxHashSet::default();
        for request in &requests {
            named.insert((request.zone, request.material));
        }
        let zones: BTreeSet<_> = named.iter().map(|place| place.0).collect();
        let mut part = world.clone();
        part.zones.retain(|zone| zones.contains(&zone.id));
        for zone in &mut part.zones {
            zone.layers.retain(|layer| named.contains(&(zone.id, layer.material)));
        }
        let mut writer = Writer::new(State::load(store, Some(&part))?, path, lock);
        let outcomes = writer.extract(&requests);
        writer.append()?;
        Ok((Self { world, requests, outcomes }, Unsaved(writer)))
    }
}

impl Unsaved {
    /// Folds the batch into `ore.db`. If this fails or is never called, the batch is safe in the log.
    pub fn close(self) -> Result<()> {
        self.0.close()
    }
}
