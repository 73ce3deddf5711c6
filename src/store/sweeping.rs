//! Running a sweep into a folder so that it can be resumed, and merging the folders of shards.
//!
//! Tallies are saved to `sweep-unfinished.db` as they grow. Only when all are there does that file become
//! `sweep.db`, together with the reports, so an earlier finished sweep stays whole until then.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::output::Output;
use super::sweep_db::{FINISHED, Subject, SweepStore, UNFINISHED};
use super::sweep_folder;
use super::terrain::PackedTerrain;
use crate::backend::Backend;
use crate::error::ensure;
use crate::formats::world_folder::{WorldFolder, groups};
use crate::grow::Layer;
use crate::sweep::report::Report;
use crate::sweep::{LayerSweep, MAX_SEEDS, Options, SeedSet, Shard};
use crate::world::{Zone, ZoneId};
use crate::{Error, Result};

/// Tallies are saved this often, or less often where saving would take more than a fiftieth of the time.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// How far a sweep has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SweepProgress {
    /// Growth begins, with `done` of `total` nodes kept from an earlier run. A short layer counts as full.
    Starting {
        /// The nodes that need not be grown again.
        done: u64,
        /// All of them.
        total: u64,
    },
    /// This many more nodes are tallied.
    Grown(u64),
    /// One more layer's maps are drawn, of this many.
    Drawn(u64),
}

/// What to sweep, and where.
pub struct Sweeping<'a> {
    /// The world. Its gravel is the same for every seed, and is left out.
    pub source: &'a WorldFolder,
    /// The seeds of all shards.
    pub seeds: Range<u64>,
    /// The part of them to do here.
    pub shard: Shard,
    /// What to keep.
    pub options: Options,
    /// The output folder.
    pub out: &'a Path,
    /// Whether to write the maps and pages too.
    pub pictures: bool,
    /// Whether to start afresh, and replace edited files.
    pub force: bool,
    /// When this is raised, the run saves its work and ends with [`Error::Interrupted`].
    pub stop: &'a AtomicBool,
}

impl Sweeping<'_> {
    /// Runs it, keeping what an earlier run into the same folder did of the same sweep.
    pub fn run(&self, backend: &mut Backend, progress: impl Fn(SweepProgress)) -> Result<Report> {
        ensure!(self.seeds.end.saturating_sub(self.seeds.start) <= MAX_SEEDS, "a sweep has at most {MAX_SEEDS} seeds");
        let (subject, terrain) = self.subject()?;
        if !self.force {
            sweep_folder::check(self.out, "sweep", &subject.world, self.pictures)?;
        }
        fs::create_dir_all(self.out).map_err(Error::at(self.out))?;
        // This also keeps a second sweep out of the folder.
        let mut output = Output::begin(self.out, "sweep", self.force)?;
        let store = self.resume_or_start(&subject, &terrain, &mut output)?;
        drop(terrain);
        self.grow(&store, backend, &progress)?;
        let layers = subject.world.zones.iter().map(|zone| zone.layers.len() as u64).sum();
        let report = sweep_folder::write(&store, &mut output, self.pictures, &|| {
            progress(SweepProgress::Drawn(layers));
            self.unless_stopped()
        })?;
        let unfinished = store.path().to_owned();
        drop(store);
        output.link(FINISHED, &unfinished)?;
        output.commit()?;
        fs::remove_file(&unfinished).map_err(Error::at(&unfinished))?;
        Ok(report)
    }

    fn unless_stopped(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn subject(&self) -> Result<(Subject, Vec<(ZoneId, PackedTerrain)>)> {
        let world = &self.source.world;
        let zones: Vec<_> = world
            .zones
            .iter()
            .filter(|zone| !zone.layers.is_empty())
            .map(|zone| Zone { has_gravel: false, ..zone.clone() })
            .collect();
        ensure!(!zones.is_empty(), "there is nothing to sweep: gravel is the same for every seed");
        self.options.validate()?;
        let (mut subject, mut terrain) = (Subject::new(&world.materials, self.options), Vec::new());
        for zones in groups(&zones) {
            self.unless_stopped()?;
            let maps = self.source.maps(zones)?;
            terrain.par_extend(maps.par_iter().filter_map(|map| Some((map.zone.id, PackedTerrain::of(map)?))));
            maps.iter().for_each(|map| subject.add(map));
        }
        Ok((subject, terrain))
    }

    fn resume_or_start(
        &self,
        subject: &Subject,
        terrain: &[(ZoneId, PackedTerrain)],
        output: &mut Output,
    ) -> Result<SweepStore> {
        let (path, seeds) = (self.out.join(UNFINISHED), self.shard.of(&self.seeds));
        let obstacle = |earlier: &SweepStore| {
            let other_seeds = (!earlier.seeds().is_within(&seeds)).then(|| format!("its seeds, {}", earlier.seeds()));
            earlier.subject.difference(subject).or(other_seeds)
        };
        if path.exists() && !self.force {
            if let Some(what) = obstacle(&SweepStore::read(&path, true)?) {
                return Err(Error::WouldReplace {
                    path,
                    why: format!("holds an unfinished sweep that differs from this one in {what}"),
                });
            }
        } else {
            // It is made aside, so that a crash leaves no half-made file to resume from.
            let (aside, finished) = (output.stage(FINISHED)?, self.out.join(FINISHED));
            match (!self.force).then(|| SweepStore::read(&finished, false).ok()).flatten() {
                Some(earlier) if obstacle(&earlier).is_none() => {
                    fs::copy(&finished, &aside).map_err(Error::at(&finished))?;
                }
                Some(earlier) if earlier.planned == self.seeds && earlier.subject.difference(subject).is_none() => {
                    let why = format!("holds seeds {} of the same sweep, which this shard would drop", earlier.seeds());
                    return Err(Error::WouldReplace { path: finished, why });
                }
                _ => drop(SweepStore::create(&aside, subject, terrain)?),
            }
            super::output::replace(&aside, &path)?;
        }
        let mut store = SweepStore::read(&path, true)?;
        store.plan(self.seeds.clone(), seeds.into())?;
        // Names may have changed since the tallies were begun.
        store.subject.world = subject.world.clone();
        Ok(store)
    }

    fn grow(&self, store: &SweepStore, backend: &mut Backend, progress: &impl Fn(SweepProgress)) -> Result<()> {
        let (world, seeds) = (store.world(), self.shard.of(&self.seeds));
        let (mut done, mut total, mut unfinished) = (0_u64, 0_u64, Vec::new());
        for zone in &world.zones {
            let covered = zone
                .layers
                .iter()
                .map(|settings| Ok(store.progress(zone, settings)?.count()))
                .collect::<Result<Vec<_>>>()?;
            for (settings, covered) in zone.layers.iter().zip(&covered) {
                done = done.saturating_add(covered * u64::from(settings.max_nodes));
                total = total.saturating_add(store.seeds().count() * u64::from(settings.max_nodes));
            }
            unfinished.extend(covered.iter().any(|&covered| covered < store.seeds().count()).then_some(zone));
        }
        progress(SweepProgress::Starting { done, total });
        for zone in unfinished {
            let mut loaded = backend.load(Layer::of_zone(&store.map(zone)?, &world.materials)?)?;
            for (index, settings) in zone.layers.iter().enumerate() {
                let mut next_save = Instant::now() + SAVE_EVERY;
                store.layer(zone, settings)?.extend(
                    backend,
                    &mut loaded,
                    index,
                    seeds.clone(),
                    |so_far: &LayerSweep, step| {
                        progress(SweepProgress::Grown(step * u64::from(settings.max_nodes)));
                        let (now, verdict) = (Instant::now(), self.unless_stopped());
                        if now >= next_save || verdict.is_err() || so_far.seeds == *store.seeds() {
                            store.save(zone, settings, so_far)?;
                            next_save = Instant::now() + SAVE_EVERY.max(50 * now.elapsed());
                        }
                        verdict
                    },
                )?;
            }
        }
        Ok(())
    }
}

/// The result of a merge.
pub struct Merged {
    /// What one run over the same seeds reports.
    pub report: Report,
    /// The seeds that were asked for, or that lie between those, and that no shard covers.
    pub gaps: SeedSet,
}

/// Adds finished sweeps of one world over different seeds, and writes the result to `out`.
pub fn merge(dirs: &[PathBuf], out: &Path, pictures: bool, force: bool) -> Result<Merged> {
    let first = SweepStore::open(dirs.first().ok_or_else(|| Error::invalid("there is nothing to merge"))?)?;
    let (mut seeds, mut planned) = (SeedSet::default(), first.planned.clone());
    for dir in dirs {
        let shard = SweepStore::open(dir)?;
        if let Some(what) = first.subject.difference(&shard.subject) {
            return Err(Error::invalid(format!(
                "{} and {} are different sweeps: they differ in {what}",
                dirs[0].display(),
                dir.display()
            )));
        }
        seeds
            .add(shard.seeds())
            .map_err(|error| error.within(format_args!("{} repeats seeds of an earlier folder", dir.display())))?;
        planned = planned.start.min(shard.planned.start)..planned.end.max(shard.planned.end);
    }
    if !force {
        sweep_folder::check(out, "merge", first.world(), pictures)?;
    }
    let mut output = Output::begin(out, "merge", force)?;
    let path = output.stage(FINISHED)?;
    fs::copy(first.path(), &path).map_err(Error::at(out))?;
    let mut merged = SweepStore::read(&path, true)?;
    merged.plan(planned.clone(), seeds.clone())?;
    // Shards are opened some at a time, because a process may only have so many files open.
    for (round, dirs) in dirs[1..].chunks(64).enumerate() {
        let shards = dirs.iter().map(|dir| SweepStore::open(dir)).collect::<Result<Vec<_>>>()?;
        for (zone, settings) in
            first.world().zones.iter().flat_map(|zone| zone.layers.iter().map(move |settings| (zone, settings)))
        {
            let mut sum =
                if round == 0 { first.finished_layer(zone, settings)? } else { merged.layer(zone, settings)? };
            shards.iter().try_for_each(|shard| sum.merge(shard.finished_layer(zone, settings)?))?;
            merged.save(zone, settings, &sum)?;
        }
    }
    let report = sweep_folder::write(&merged, &mut output, pictures, &|| Ok(()))?;
    drop(merged);
    output.commit()?;
    Ok(Merged { report, gaps: seeds.gaps_in(planned) })
}
