//! A world's tables in `ore.db`.

use std::collections::BTreeMap;

use rusqlite::types::Type;
use rusqlite::{Connection, Result, Row, params};

use crate::world::*;

pub(super) fn write_materials(db: &Connection, materials: &Materials) -> Result<()> {
    let mut insert = db.prepare("INSERT INTO minerals VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    materials.iter().try_for_each(|m| {
        let row = params![
            m.id.0,
            m.name,
            m.definition,
            m.amount,
            m.extraction as u8,
            m.needs_enabler,
            m.geoscan_document,
            m.keep_out
        ];
        insert.execute(row).map(drop)
    })
}

pub(super) fn write_zone(db: &Connection, zone: &Zone) -> Result<()> {
    let id = zone.id.0;
    let row = params![
        id,
        zone.name,
        zone.width,
        zone.height,
        zone.terraformable,
        zone.zone_type,
        zone.terrain.name(),
        zone.has_gravel
    ];
    db.prepare_cached("INSERT INTO zones VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
    for layer in &zone.layers {
        let row = params![id, layer.material.0, layer.max_nodes, layer.max_tiles, layer.total, layer.threshold];
        db.prepare_cached("INSERT INTO mineralconfigs VALUES (?, ?, ?, ?, ?, ?)")?.execute(row)?;
    }
    for landmark in &zone.landmarks {
        db.prepare_cached("INSERT INTO landmarks VALUES (?, ?, ?, ?)")?.execute(params![
            id,
            landmark.kind.name(),
            landmark.x,
            landmark.y
        ])?;
    }
    Ok(())
}

/// Anyone can edit a database, so what it holds is checked like any other input.
pub(super) fn read(db: &Connection) -> Result<World> {
    let each_row = |query: &str, read: &mut dyn FnMut(&Row) -> Result<()>| {
        db.prepare(query)?.query_map([], read)?.collect::<Result<()>>()
    };
    let mut materials = Materials::default();
    each_row("SELECT * FROM minerals", &mut |row| {
        let (id, name, definition, amount, is_liquid, needs_enabler, geoscan_document, keep_out) = row.try_into()?;
        let extraction = if is_liquid { Extraction::Liquid } else { Extraction::Solid };
        valid(materials.add(Material {
            id: MaterialId(id),
            name,
            definition,
            amount,
            extraction,
            needs_enabler,
            geoscan_document,
            keep_out,
        }))
    })?;
    let order: String = db.query_row("SELECT liquidorder FROM world", [], |row| row.get(0))?;
    materials.liquid_order = valid(order.parse())?;
    let mut zones = BTreeMap::new();
    each_row("SELECT * FROM zones", &mut |row| {
        let (id, name, width, height, terraformable, zone_type, terrain, has_gravel): (
            u32,
            String,
            _,
            _,
            _,
            _,
            String,
            _,
        ) = row.try_into()?;
        let zone = valid(Zone::new(ZoneId(id), &name, width, height, valid(terrain.parse())?))?;
        zones.insert(id, Zone { terraformable, zone_type, has_gravel, ..zone });
        Ok(())
    })?;
    each_row("SELECT * FROM mineralconfigs ORDER BY zoneid, materialtype", &mut |row| {
        let (zone, material, max_nodes, max_tiles, total, threshold) = row.try_into()?;
        let settings = LayerSettings { material: MaterialId(material), max_nodes, max_tiles, total, threshold };
        zones.entry(zone).and_modify(|zone| zone.layers.push(settings));
        valid(settings.validate())
    })?;
    each_row("SELECT * FROM landmarks ORDER BY rowid", &mut |row| {
        let (zone, kind, x, y): (_, String, _, _) = row.try_into()?;
        let kind = valid(kind.parse())?;
        zones.entry(zone).and_modify(|zone| zone.landmarks.push(Landmark { kind, x, y }));
        Ok(())
    })?;
    Ok(World { materials, zones: zones.into_values().collect() })
}

fn valid<T>(result: crate::Result<T>) -> Result<T> {
    result.map_err(|error| rusqlite::Error::FromSqlConversionFailure(usize::MAX, Type::Null, error.into()))
}
