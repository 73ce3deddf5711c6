//! The flags that choose between the CPU and a GPU, and what `bench` has learnt about the machine's GPUs.

use orefield::backend::Backend;
use orefield::world::World;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Choice {
    /// A hardware GPU where it is faster for the job, otherwise the CPU
    Auto,
    /// The CPU
    Cpu,
    /// Any adapter, a software one included
    Gpu,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Performance")]
pub struct BackendArgs {
    /// Where nodes grow; the result is the same everywhere
    #[arg(long, value_enum, default_value = "auto")]
    backend: Choice,
    /// The adapter to use, by its number in `orefield devices` or by part of its name
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
}

impl BackendArgs {
    /// The backend for growing a world from this many seeds.
    #[cfg(feature = "gpu")]
    pub fn open(&self, world: &World, seeds: u64, keeps_tiles: bool) -> orefield::Result<Backend> {
        use orefield::backend::{self, Job};
        let choice = match self.backend {
            Choice::Auto => backend::Choice::Auto,
            Choice::Cpu => backend::Choice::Cpu,
            Choice::Gpu => backend::Choice::Gpu,
        };
        if choice == backend::Choice::Cpu && self.device.is_some() {
            return Err(orefield::Error::invalid("--device names a GPU, but --backend is cpu; leave one of them out"));
        }
        let job = if keeps_tiles { Job::generate(world, seeds) } else { Job::sweep(world, seeds) };
        Backend::choose(choice, self.device.as_deref(), job, &profiles::load())
    }

    #[cfg(not(feature = "gpu"))]
    pub fn open(&self, _: &World, _: u64, _: bool) -> orefield::Result<Backend> {
        if self.backend == Choice::Gpu || self.device.is_some() {
            return Err(orefield::Error::Gpu("this program was built without the `gpu` feature".into()));
        }
        Ok(Backend::cpu())
    }
}

#[cfg(feature = "gpu")]
pub mod profiles {
    use std::path::PathBuf;

    use orefield::backend::Profile;
    use serde::{Deserialize, Serialize};

    const VERSION: u32 = 1;

    #[derive(Serialize, Deserialize)]
    struct File {
        version: u32,
        profiles: Vec<Profile>,
    }

    fn path() -> Option<PathBuf> {
        std::env::var_os("OREFIELD_TUNING")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("orefield").join("tuning.json")))
    }

    /// Adds profiles, and returns the file's path if it has changed. Only if `replaces` do they displace older ones.
    pub fn save(learnt: &[Profile], replaces: bool) -> anyhow::Result<Option<PathBuf>> {
        let path = path().ok_or_else(|| anyhow::anyhow!("there is no cache folder; set OREFIELD_TUNING to a file"))?;
        let (mut profiles, mut learnt) = (load(), learnt.to_vec());
        let is_ours = !path.exists() || !profiles.is_empty();
        learnt.retain(|new| replaces || profiles.iter().all(|old| old.adapter != new.adapter));
        if learnt.is_empty() {
            return Ok(None);
        }
        profiles.retain(|old| learnt.iter().all(|new| new.adapter != old.adapter));
        profiles.extend(learnt);
        orefield::store::output::write_file(
            &path,
            &serde_json::to_vec_pretty(&File { version: VERSION, profiles })?,
            is_ours,
        )?;
        Ok(Some(path))
    }

    /// The file is a cache: without it, or with one that cannot be read, the defaults apply.
    pub fn load() -> Vec<Profile> {
        let file = path().and_then(|path| serde_json::from_slice::<File>(&std::fs::read(path).ok()?).ok());
        file.filter(|file| file.version == VERSION).map_or(Vec::new(), |file| file.profiles)
    }
}
