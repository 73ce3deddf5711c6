//! The game's `mineralnodes` table as CSV.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use super::blob;
use super::table::{self, Columns, Table};
use crate::error::ensure;
use crate::world::{MaterialId, Rect, World, ZoneId};
use crate::{Error, Result};

/// The most tiles in the boxes of one zone's imported nodes.
pub const MAX_IMPORTED_TILES: usize = 1 << 27;

const COLUMNS: Columns = Columns {
    required: &["zoneid", "materialtype", "x", "y", "width", "height", "data"],
    optional: &["id"],
    may_lack_header: true,
};

/// A row of `mineralnodes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeRow {
    /// The zone.
    pub zone: ZoneId,
    /// The material.
    pub material: MaterialId,
    /// The box.
    pub area: Rect,
    /// The amounts, as [`blob`] packs them.
    pub data: Vec<u8>,
}

/// The rows of an exported `mineralnodes` table.
#[derive(Debug, Default)]
pub struct NodeFile {
    /// The rows that the world has settings for, in order of placement. Their blobs are sound.
    pub rows: Vec<NodeRow>,
    /// How many rows each other zone and material has.
    pub skipped: BTreeMap<(ZoneId, MaterialId), u32>,
}

impl NodeFile {
    /// Reads and checks a file.
    pub fn read(path: &Path, world: &World) -> Result<Self> {
        let (mut file, mut rows, mut boxes, mut tiles) = (Self::default(), Vec::new(), HashSet::new(), BTreeMap::new());
        Table::open(path, &COLUMNS)?.for_each_row(|row| {
            let number = row.whole("materialtype")?;
            let material =
                MaterialId(number.try_into().map_err(|_| Error::invalid(format!("unknown material {number}")))?);
            let id = ZoneId(row.whole("zoneid")?);
            let Some(zone) = world.zone(id).filter(|zone| zone.layer(material).is_some()) else {
                *file.skipped.entry((id, material)).or_default() += 1;
                return Ok(());
            };
            let area = Rect::new(row.whole("x")?, row.whole("y")?, row.whole("width")?, row.whole("height")?);
            let is_inside = zone.bounds().intersection(area) == Some(area);
            ensure!(
                is_inside,
                "the box {area} is empty or leaves zone {id}, which has {} x {} tiles",
                zone.width,
                zone.height
            );
            ensure!(
                boxes.insert((id, material, area)),
                "a duplicate: an earlier row has the same zone, material and box"
            );
            let zone_tiles: &mut usize = tiles.entry(id).or_default();
            *zone_tiles += area.size();
            ensure!(
                *zone_tiles <= MAX_IMPORTED_TILES,
                "the boxes of zone {id} have more than {MAX_IMPORTED_TILES} tiles in all"
            );
            let text = row.get("data").ok_or_else(|| {
                Error::invalid("data is empty or NULL; export the row again with its blob (sqlcmd needs -y 0)")
            })?;
            let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text).as_bytes();
            // A value that was cut in mid-byte is reported as truncated, like any other cut one.
            let data = row.required("data", |_| {
                const_hex::decode(&digits[..digits.len() & !1]).map_err(|_| "expected hexadecimal such as 0x1F8B08")
            })?;
            blob::decode(area, &data)?;
            rows.push((row.optional_whole("id")?, NodeRow { zone: id, material, area, data }));
            Ok(())
        })?;
        rows.sort_by_key(|(id, _)| *id);
        file.rows = rows.into_iter().map(|(_, row)| row).collect();
        Ok(file)
    }
}

/// Writes rows as the game's tools do.
pub fn write(out: impl Write, rows: &[NodeRow]) -> io::Result<()> {
    let cells = |row: &NodeRow| {
        let Rect { x, y, width, height } = row.area;
        [row.zone.0, row.material.0.into(), x, y, width, height]
            .map(|value| value.to_string())
            .into_iter()
            .chain([hex(&row.data)])
    };
    table::write(out, COLUMNS.required, rows.iter().map(cells))
}

/// A blob as CSV and T-SQL write it.
pub(super) fn hex(data: &[u8]) -> String {
    const_hex::encode_upper_prefixed(data)
}
