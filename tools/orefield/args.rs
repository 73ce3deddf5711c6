//! Flags that several commands share.

use std::ops::Range;
use std::path::Path;

use orefield::formats::world_folder::WorldFolder;
use orefield::world::{Change, Filter, TerrainKind, World, ZoneId};

use crate::ui;

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing ore")]
pub struct FilterArgs {
    /// Only this zone (repeatable)
    #[arg(long = "zone", value_name = "ID", value_delimiter = ',')]
    pub zones: Vec<u32>,
    /// Only this material, by name or number (repeatable)
    #[arg(long = "material", value_name = "NAME", value_delimiter = ',')]
    pub materials: Vec<String>,
}

impl FilterArgs {
    pub fn filter(&self) -> Filter {
        Filter { zones: self.zones.iter().copied().map(ZoneId).collect(), materials: self.materials.clone() }
    }
}

#[derive(clap::Args)]
pub struct WorldArgs {
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Change a setting for this run, as in titan.maxnodes=16 or 2.all.minthreshold=0.3 (repeatable)
    ///
    /// The columns are maxnodes, maxtilespernode, totalamountpernode, minthreshold and keepout.
    /// liquidorder=farthest drains liquids as the live server does.
    #[arg(long = "set", value_name = "[ZONE.]MATERIAL.COLUMN=VALUE")]
    changes: Vec<Change>,
    /// Terrain for all zones: their layer files, a stand-in island, or flat ground [default: as zones.csv says]
    #[arg(long, value_name = "layers|island|flat")]
    terrain: Option<TerrainKind>,
}

impl WorldArgs {
    /// The world in a folder, or the built-in one, as it stands.
    pub fn read(dir: Option<&Path>) -> orefield::Result<WorldFolder> {
        dir.map_or_else(|| Ok(WorldFolder::of(World::built_in())), WorldFolder::read)
    }

    pub fn apply(&self, source: WorldFolder) -> orefield::Result<WorldFolder> {
        source.prepared(&self.filter.filter(), &self.changes, self.terrain)
    }

    /// The world as the flags make it. Tells the user which of its rows are ignored.
    pub fn load(&self, dir: Option<&Path>) -> orefield::Result<WorldFolder> {
        let source = self.apply(Self::read(dir)?)?;
        source.ignored.iter().for_each(|finding| ui::note(format_args!("note: {finding}")));
        Ok(source)
    }
}

/// Reads `A..B`. Digits may be grouped with `_`.
pub fn seed_range(text: &str) -> Result<Range<u64>, &'static str> {
    let number = |text: &str| text.trim().replace('_', "").parse::<u64>().ok();
    let range = text.split_once("..").and_then(|(first, end)| Some(number(first)?..number(end)?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected A..B with A below B, such as 0..1000; A is included and B is not")
}
