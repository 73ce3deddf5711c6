//! `orefield heatmap`.

use std::path::PathBuf;

use anyhow::ensure;
use orefield::render::{View, png};
use orefield::store::output::write_file;
use orefield::store::{Store, heatmap_name};
use orefield::world::{Rect, World, Zone};
use rayon::prelude::*;

use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// Draw a store's ore, a picture for each zone
///
/// One material is drawn on a colour ramp with a numbered scale; several get a colour each.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield heatmap out --zone 2 --material titan
  orefield heatmap out --zone 2 --region 860,1060,200,170 --scale 6 --out close-up.png")]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// Only these tiles [default: the whole zone]
    #[arg(long, value_name = "X,Y,W,H")]
    region: Option<Rect>,
    /// Pixels a tile; fractions shrink [default: what suits the region]
    #[arg(long, value_name = "N")]
    scale: Option<f32>,
    /// Terrain and ore at one pixel a tile, and nothing else
    #[arg(long)]
    bare: bool,
    /// A .png file for one zone, or a folder [default: DIR/heatmaps]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Replace a file that is not an unmodified heatmap
    #[arg(long)]
    force: bool,
    /// Print the files' names as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Args {
    fn names_a_file(&self) -> bool {
        self.out.as_ref().and_then(|out| out.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    }

    /// Each view has a name of its own, so that it replaces no other.
    fn path(&self, world: &World, zone: &Zone) -> PathBuf {
        let safe =
            |name: &str| name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect::<String>();
        let materials = zone
            .materials()
            .filter(|_| !self.filter.materials.is_empty())
            .map(|material| safe(world.materials.name(material)));
        let region = self.region.map(|Rect { x, y, width, height }| format!("{x}-{y}-{width}x{height}"));
        let parts = materials
            .chain(region)
            .chain(self.scale.map(|scale| format!("scale{scale}")))
            .chain(self.bare.then(|| "bare".into()));
        let name = PathBuf::from(heatmap_name(zone.id, &parts.map(|part| format!("-{part}")).collect::<String>()));
        match &self.out {
            Some(file) if self.names_a_file() => file.clone(),
            Some(dir) => dir.join(name.file_name().unwrap_or_default()),
            None if self.dir.is_file() => self.dir.with_file_name(name),
            None => self.dir.join(name),
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let is_other_file = |out: &PathBuf| {
        let is_document =
            out.extension().is_some_and(|it| ["svg", "pdf"].iter().any(|kind| it.eq_ignore_ascii_case(kind)));
        !args.names_a_file() && (is_document || out.as_os_str() == "-" || image::ImageFormat::from_path(out).is_ok())
    };
    ensure!(!args.out.iter().any(is_other_file), "heatmaps are PNG; give --out a name that ends in .png, or a folder");
    let mut world = Store::open(&args.dir)?.world().select(&args.filter.filter())?;
    let shows_region = |zone: &Zone| args.region.is_none_or(|region| region.intersection(zone.bounds()).is_some());
    if args.filter.zones.is_empty() && world.zones.iter().any(shows_region) {
        world.zones.retain(shows_region);
    }
    ensure!(
        !args.names_a_file() || world.zones.len() == 1,
        "--out names one file, but there are {} zones; choose one with --zone",
        world.zones.len()
    );
    let view = View { region: args.region, scale: args.scale, bare: args.bare };
    world.zones.iter().try_for_each(|zone| view.fit(zone).map(drop))?;
    let bar = ui::progress(world.zones.len() as u64, "zones");
    // A connection serves one thread, so each share of the zones opens its own.
    for group in orefield::formats::world_folder::groups(&world.zones) {
        group.par_chunks(group.len().div_ceil(rayon::current_num_threads())).try_for_each(|zones| {
            let store = Store::open(&args.dir)?;
            zones.iter().try_for_each(|zone| {
                write_file(&args.path(&world, zone), &png::encode(&store.heatmap(zone, &view)?), args.force)?;
                bar.inc(1);
                Ok::<_, orefield::Error>(())
            })
        })?;
    }
    bar.finish_and_clear();
    ui::print_paths(world.zones.iter().map(|zone| args.path(&world, zone)), args.json)?;
    Ok(Outcome::Clean)
}
