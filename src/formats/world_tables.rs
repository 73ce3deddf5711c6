//! The CSV tables of a world.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::table::{self, Columns, Row, Table, as_text};
use crate::error::ensure;
use crate::world::*;
use crate::{Error, Result};

pub(super) const MINERALS: &str = "minerals.csv";
pub(super) const ZONES: &str = "zones.csv";
pub(super) const CONFIGS: &str = "mineralconfigs.csv";
pub(super) const LANDMARKS: &str = "landmarks.csv";
pub(super) const POINTS: &str = "passablemappoints.csv";
pub(super) const RULES: &str = "rules.csv";

const fn columns(required: &'static [&'static str], optional: &'static [&'static str]) -> Columns {
    Columns { required, optional, may_lack_header: false }
}

const MINERAL_COLUMNS: Columns = columns(
    &["idx", "name", "amount", "extractiontype", "enablereffectrequired"],
    &["definition", "geoscandocument", "keepout"],
);
const ZONE_COLUMNS: Columns =
    columns(&["id", "name", "width", "height", "terraformable", "zonetype"], &["terrain", "enabled", "displayname"]);
const CONFIG_COLUMNS: Columns = Columns {
    may_lack_header: true,
    ..columns(&["zoneid", "materialtype", "maxnodes", "maxtilespernode", "totalamountpernode", "minthreshold"], &[])
};
const LANDMARK_COLUMNS: Columns = columns(&["zoneid", "kind", "x", "y"], &[]);
const POINT_COLUMNS: Columns = columns(&["zoneid", "x", "y"], &[]);
const RULE_COLUMNS: Columns = columns(&["liquidorder"], &[]);

pub(super) fn read_liquid_order(path: &Path) -> Result<LiquidOrder> {
    let mut order = None;
    Table::open(path, &RULE_COLUMNS)?.for_each_row(|row| {
        ensure!(order.is_none(), "a duplicate: the rules are one row");
        order = row.optional("liquidorder", str::parse)?;
        Ok(())
    })?;
    Ok(order.unwrap_or_default())
}

pub(super) fn read_materials(path: &Path) -> Result<Materials> {
    let mut materials = Materials::default();
    Table::open(path, &MINERAL_COLUMNS)?.for_each_row(|row| {
        let number = row.whole("idx")?;
        let id = MaterialId(
            number.try_into().map_err(|_| Error::invalid(format!("idx is {number}; it must be from 0 to 255")))?,
        );
        let extraction = match row.whole("extractiontype")? {
            0 => Extraction::Solid,
            1 => Extraction::Liquid,
            other => {
                return Err(Error::invalid(format!("extractionType is {other}; expected 0 (solid) or 1 (liquid)")));
            }
        };
        materials.add(Material {
            id,
            name: row.name("name")?.ok_or_else(|| Error::invalid("name is empty or NULL"))?,
            definition: row.optional_whole("definition")?,
            amount: row.whole("amount")?,
            extraction,
            needs_enabler: row.bit("enablereffectrequired")?.unwrap_or(false),
            geoscan_document: row.optional_whole("geoscandocument")?,
            keep_out: row.optional_whole("keepout")?.unwrap_or(id.game_keep_out()),
        })
    })?;
    Ok(materials)
}

/// The zones of a world while its tables are being read.
#[derive(Default)]
pub(super) struct Zones {
    pub enabled: BTreeMap<ZoneId, Zone>,
    disabled: BTreeSet<ZoneId>,
    /// The zones that rows of a table name, and `zones.csv` does not.
    unlisted: BTreeSet<(ZoneId, &'static str)>,
}

impl Zones {
    pub fn read(path: &Path) -> Result<Self> {
        let mut zones = Self::default();
        Table::open(path, &ZONE_COLUMNS)?.for_each_row(|row| {
            let id = ZoneId(row.whole("id")?);
            ensure!(
                !zones.enabled.contains_key(&id) && !zones.disabled.contains(&id),
                "a duplicate: zone {id} is listed twice"
            );
            ensure!(zones.enabled.len() + zones.disabled.len() < MAX_ZONES, "a world has at most {MAX_ZONES} zones");
            if row.bit("enabled")? == Some(false) {
                zones.disabled.insert(id);
                return Ok(());
            }
            let name = row.name("displayname")?.or(row.name("name")?).unwrap_or_default();
            let terrain = row.optional("terrain", str::parse)?.unwrap_or(TerrainKind::Layers);
            let zone = Zone::new(id, &name, row.whole("width")?, row.whole("height")?, terrain)?;
            let (zone_type, terraformable) = (row.whole("zonetype")?, row.bit("terraformable")?.unwrap_or(false));
            zones
                .enabled
                .insert(id, Zone { zone_type, terraformable, has_gravel: zone_type == Zone::TRAINING, ..zone });
            Ok(())
        })?;
        Ok(zones)
    }

    /// Reads `mineralconfigs`. Returns a finding for each row that the game would not use either.
    pub fn read_settings(&mut self, path: &Path, materials: &Materials) -> Result<Vec<Finding>> {
        let (mut seen, mut unused) = (BTreeSet::new(), Vec::new());
        Table::open(path, &CONFIG_COLUMNS)?.for_each_row(|row| {
            let id = ZoneId(row.whole("zoneid")?);
            if self.disabled.contains(&id) {
                return Ok(());
            }
            let zone = self
                .enabled
                .get_mut(&id)
                .ok_or_else(|| Error::invalid(format!("zoneid is {id}, which {ZONES} does not list")))?;
            let settings = read_layer(row, materials)?;
            let material = settings.material;
            ensure!(
                seen.insert((id, material)),
                "a duplicate: zone {id} has an earlier row for {}",
                materials.name(material)
            );
            let mut ignore = |why: &str| {
                unused.push(Finding::in_layer(
                    id,
                    materials,
                    material,
                    format!("its row in {CONFIGS} is ignored: {why}"),
                ))
            };
            if material == MaterialId::GRAVEL {
                ignore("gravel comes from a picture, in training zones");
            } else if zone.has_gravel {
                ignore("a training zone holds only gravel");
            } else {
                settings.validate()?;
                zone.layers.insert(zone.layers.partition_point(|layer| layer.material < material), settings);
            }
            Ok(())
        })?;
        Ok(unused)
    }

    /// The zone that a row of `table` belongs to, if it is enabled.
    fn of_row(&mut self, row: &Row, table: &'static str) -> Result<Option<&mut Zone>> {
        let id = ZoneId(row.whole("zoneid")?);
        let zone = self.enabled.get_mut(&id);
        self.unlisted.extend((zone.is_none() && !self.disabled.contains(&id)).then_some((id, table)));
        Ok(zone)
    }

    /// A finding for the landmarks or points of each zone that is not listed.
    pub fn strays(&self) -> impl Iterator<Item = Finding> {
        self.unlisted.iter().map(|&(zone, table)| Finding {
            zone,
            material: None,
            message: format!("its rows in {table} are ignored: {ZONES} does not list it"),
        })
    }

    pub fn read_landmarks(&mut self, path: &Path) -> Result<()> {
        Table::open(path, &LANDMARK_COLUMNS)?.for_each_row(|row| {
            let Some(zone) = self.of_row(row, LANDMARKS)? else { return Ok(()) };
            let (x, y) = (row.number_up_to("x", MAX_ZONE_SIDE.into())?, row.number_up_to("y", MAX_ZONE_SIDE.into())?);
            let is_possible = [x, y].iter().all(|along| (0.0..=MAX_ZONE_SIDE.into()).contains(along));
            ensure!(is_possible, "x, y is {x}, {y}; each must be from 0 to {MAX_ZONE_SIDE}");
            ensure!(zone.landmarks.len() < MAX_LANDMARKS, "a zone has at most {MAX_LANDMARKS} bases and teleports");
            zone.landmarks.push(Landmark { kind: row.required("kind", str::parse)?, x, y });
            Ok(())
        })
    }

    pub fn read_passable_points(&mut self, path: &Path) -> Result<()> {
        Table::open(path, &POINT_COLUMNS)?.for_each_row(|row| {
            if let Some(zone) = self.of_row(row, POINTS)? {
                zone.passable_points.push(Tile::new(row.whole("x")?, row.whole("y")?));
            }
            Ok(())
        })
    }
}

fn read_layer(row: &Row, materials: &Materials) -> Result<LayerSettings> {
    let by_number = row.whole("materialtype").map(|number| number.to_string());
    let material = row.required("materialtype", |text| materials.find(by_number.as_deref().unwrap_or(text)))?.id;
    let (max_nodes, max_tiles, total) =
        (row.whole("maxnodes")?, row.whole("maxtilespernode")?, row.whole("totalamountpernode")?);
    Ok(LayerSettings { material, max_nodes, max_tiles, total, threshold: row.fraction("minthreshold")? })
}

/// A world as files: their names and contents.
pub fn write(world: &World) -> [(&'static str, Vec<u8>); 6] {
    macro_rules! row {
        ($($cell:expr),+) => { [$($cell.to_string()),+] };
    }
    let optional = |value: Option<u32>| value.map_or(String::new(), |value| value.to_string());
    let minerals = world.materials.iter().map(|m| {
        let (definition, document) = (optional(m.definition), optional(m.geoscan_document));
        row![
            m.id,
            as_text(&m.name),
            definition,
            m.amount,
            m.extraction as u8,
            u8::from(m.needs_enabler),
            document,
            m.keep_out
        ]
    });
    let mineral_header = [
        "idx",
        "name",
        "definition",
        "amount",
        "extractionType",
        "enablereffectrequired",
        "geoscandocument",
        "keepout",
    ];
    let each = || world.zones.iter();
    let zones = each().map(|z| {
        row![z.id, as_text(&z.name), z.width, z.height, u8::from(z.terraformable), z.zone_type, z.terrain.name()]
    });
    let configs = each()
        .flat_map(|z| z.layers.iter().map(|l| row![z.id, l.material, l.max_nodes, l.max_tiles, l.total, l.threshold]));
    let landmarks = each().flat_map(|z| z.landmarks.iter().map(|l| row![z.id, l.kind.name(), l.x, l.y]));
    let points = each().flat_map(|z| z.passable_points.iter().map(|point| row![z.id, point.x, point.y]));
    [
        (MINERALS, table::to_bytes(&mineral_header, minerals)),
        (ZONES, table::to_bytes(&[ZONE_COLUMNS.required, &["terrain"]].concat(), zones)),
        (CONFIGS, table::to_bytes(CONFIG_COLUMNS.required, configs)),
        (LANDMARKS, table::to_bytes(LANDMARK_COLUMNS.required, landmarks)),
        (POINTS, table::to_bytes(POINT_COLUMNS.required, points)),
        (RULES, table::to_bytes(RULE_COLUMNS.required, [[world.materials.liquid_order.name()]])),
    ]
}
