//! The game's terrain files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::ensure;
use crate::world::{Node, TerrainLayers, Zone};
use crate::{Error, Result};

/// Every training zone takes its gravel from this one picture.
const GRAVEL_FILE: &str = "mineral_gravel.0045.png";

fn paths(dir: &Path, zone: &Zone) -> [PathBuf; 3] {
    ["altitude", "blocks", "control"].map(|layer| dir.join(format!("{layer}.{:04}.bin", zone.id.0)))
}

fn open(path: &Path, zone: &Zone) -> Result<File> {
    File::open(path).map_err(|cause| {
        Error::at(path)(format_args!(
            "{cause}. Zone {} needs this file; for made-up terrain, ask for --terrain island or flat",
            zone.id
        ))
    })
}

fn open_layer(path: &Path, zone: &Zone) -> Result<File> {
    let file = open(path, zone)?;
    let (found, needed) = (file.metadata().map_err(Error::at(path))?.len(), 2 * zone.bounds().size() as u64);
    ensure!(
        found == needed,
        "{} is too {}: it has {found} bytes, but zone {} has {} x {} tiles of two bytes, which makes {needed}",
        path.display(),
        if found < needed { "short" } else { "long" },
        zone.id,
        zone.width,
        zone.height
    );
    Ok(file)
}

/// Fails unless the zone's files are in `dir`, with the right sizes. It reads none of them.
pub fn verify(dir: &Path, zone: &Zone) -> Result<()> {
    paths(dir, zone).iter().try_for_each(|path| open_layer(path, zone).map(drop))?;
    if zone.has_gravel { open(&dir.join(GRAVEL_FILE), zone).map(drop) } else { Ok(()) }
}

/// Reads a zone's three layers from `dir`.
pub fn read(dir: &Path, zone: &Zone) -> Result<TerrainLayers> {
    let [altitude, blocks, control] = paths(dir, zone).map(|path| {
        let mut values = vec![0_u16; zone.bounds().size()];
        open_layer(&path, zone)?.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(Error::at(&path))?;
        values.iter_mut().for_each(|value| *value = u16::from_le(*value));
        Ok::<_, Error>(values)
    });
    Ok(TerrainLayers { altitude: altitude?, blocks: blocks?, control: control? })
}

/// Reads a training zone's gravel from `dir`.
pub fn read_gravel(dir: &Path, zone: &Zone) -> Result<Node> {
    let path = dir.join(GRAVEL_FILE);
    let (width, height) = image::image_dimensions(&path).map_err(Error::at(&path))?;
    ensure!(
        (width, height) == (zone.width, zone.height),
        "{} has {width} x {height} pixels, but training zone {} has {} x {} tiles",
        path.display(),
        zone.id,
        zone.width,
        zone.height
    );
    let greys = image::open(&path).map_err(Error::at(&path))?.into_luma16();
    Ok(Node { area: zone.bounds(), amounts: greys.iter().map(|&grey| Node::gravel_amount(grey)).collect() })
}
