//! A zone's real terrain as a row of `ore.db`.

use std::borrow::Borrow;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use rusqlite::{Connection, params};

use crate::formats::blob;
use crate::world::{Mask, Relief, Terrain, TerrainKind, Zone, ZoneId, ZoneMap};
use crate::{Error, Result};

/// Packed once, however many stores it goes into.
pub(super) struct PackedTerrain {
    masks: [Vec<u8>; 4],
    relief_step: u32,
    relief_columns: u32,
    relief: Vec<u8>,
    gravel: Option<Vec<u8>>,
}

impl PackedTerrain {
    /// Returns `None` for a stand-in, which is not stored.
    pub fn of(map: &ZoneMap) -> Option<Self> {
        let Terrain { ground, starts, sea, plants, relief } = &map.terrain;
        (map.zone.terrain == TerrainKind::Layers).then(|| Self {
            masks: [ground, &ground.without(starts), sea, plants].map(|mask| gzip(&mask.to_bytes())),
            relief_step: relief.step(),
            relief_columns: relief.columns(),
            relief: gzip(relief.light()),
            gravel: map
                .gravel
                .as_ref()
                .map(|gravel| gzip(&gravel.amounts.iter().flat_map(|amount| amount.to_le_bytes()).collect::<Vec<_>>())),
        })
    }

    pub fn write(&self, db: &Connection, zone: ZoneId) -> rusqlite::Result<()> {
        let [ground, non_starts, sea, plants] = &self.masks;
        let row = params![
            zone.0,
            ground,
            non_starts,
            sea,
            plants,
            self.relief_step,
            self.relief_columns,
            self.relief,
            self.gravel
        ];
        db.prepare_cached("INSERT INTO terrain VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row).map(drop)
    }

    pub fn read(db: &Connection, zone: ZoneId) -> rusqlite::Result<Self> {
        db.query_row("SELECT * FROM terrain WHERE zoneid = ?", [zone.0], |row| {
            let (_, ground, non_starts, sea, plants, relief_step, relief_columns, relief, gravel): (
                u32,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
                _,
            ) = row.try_into()?;
            Ok(Self { masks: [ground, non_starts, sea, plants], relief_step, relief_columns, relief, gravel })
        })
    }

    pub fn unpack(&self, zone: &Zone) -> Result<ZoneMap> {
        let unpack = |data: &[u8]| blob::decompress(data, zone.bounds().size() + 8 * zone.height as usize);
        let [ground, non_starts, sea, plants] =
            self.masks.each_ref().map(|data| Mask::from_bytes(zone.width, zone.height, &unpack(data)?));
        let (ground, relief) = (ground?, Relief::new(self.relief_step, self.relief_columns, unpack(&self.relief)?)?);
        let terrain = Terrain { starts: ground.without(&non_starts?), ground, sea: sea?, plants: plants?, relief };
        let gravel = self
            .gravel
            .as_ref()
            .filter(|_| zone.has_gravel)
            .map(|data| blob::decode(zone.bounds(), data))
            .transpose()?;
        Ok(ZoneMap { zone: zone.clone(), terrain, gravel })
    }
}

/// A zone's terrain: as `read` finds it in the database at `path`, or made again if it is a stand-in.
pub(super) fn read_map<P: Borrow<PackedTerrain>>(
    path: &Path,
    zone: &Zone,
    read: impl FnOnce() -> rusqlite::Result<P>,
) -> Result<ZoneMap> {
    if zone.terrain != TerrainKind::Layers {
        return ZoneMap::stand_in(zone);
    }
    let blame = |error: Error| error.within(format_args!("{}, terrain of zone {}", path.display(), zone.id));
    read().map_err(Error::at(path))?.borrow().unpack(zone).map_err(blame)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
}
