//! Narrowing a world to some zones and materials, and changing its settings for one run.

use std::fmt::Display;
use std::str::FromStr;

use super::{LiquidOrder, MaterialId, World, ZoneId};
use crate::error::ensure;
use crate::{Error, Result};

/// A choice of zones and materials. An empty list chooses all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The zones.
    pub zones: Vec<ZoneId>,
    /// The materials, by name or number.
    pub materials: Vec<String>,
}

/// One changed setting, written `[ZONE.]MATERIAL.COLUMN=VALUE`: `titan.maxnodes=16`, `2.crude.minthreshold=0.2`.
/// The material `all` stands for every one. `liquidorder=farthest` belongs to the whole world.
#[derive(Clone, Debug)]
pub struct Change {
    text: String,
    zone: Option<ZoneId>,
    material: Option<String>,
    value: Value,
}

#[derive(Clone, Copy, Debug)]
enum Value {
    MaxNodes(u32),
    MaxTiles(u32),
    Total(u32),
    Threshold(f64),
    KeepOut(u32),
    LiquidOrder(LiquidOrder),
}

impl FromStr for Change {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        fn number<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
            text.trim()
                .parse()
                .map_err(|cause| Error::invalid(format!("{text:?} is not a valid number here ({cause})")))
        }
        let malformed = || Error::invalid("expected [ZONE.]MATERIAL.COLUMN=VALUE, such as titan.maxnodes=16");
        let (place, value) = text.split_once('=').ok_or_else(malformed)?;
        let (zone, material, column) = match *place.trim().split('.').collect::<Vec<_>>() {
            [name] if name.eq_ignore_ascii_case("liquidorder") => {
                let value = Value::LiquidOrder(value.trim().parse()?);
                return Ok(Self { text: text.to_owned(), zone: None, material: None, value });
            }
            [material, column] => (None, material, column),
            [zone, material, column] => (Some(ZoneId(number(zone)?)), material, column),
            _ => return Err(malformed()),
        };
        let value = match column.to_ascii_lowercase().as_str() {
            "maxnodes" => Value::MaxNodes(number(value)?),
            "maxtilespernode" => Value::MaxTiles(number(value)?),
            "totalamountpernode" => Value::Total(number(value)?),
            "minthreshold" => Value::Threshold(number(value)?),
            "keepout" if zone.is_none() => Value::KeepOut(number(value)?),
            "keepout" => return Err(Error::invalid("keepout belongs to a material in all zones; leave out the zone")),
            _ => {
                let known = "maxnodes, maxtilespernode, totalamountpernode, minthreshold or keepout";
                return Err(Error::invalid(format!("unknown column {column:?}; expected {known}")));
            }
        };
        let material = (!material.eq_ignore_ascii_case("all")).then(|| material.to_owned());
        Ok(Self { text: text.to_owned(), zone, material, value })
    }
}

impl World {
    /// The chosen zones and materials alone. Zones that are left without ore are dropped; it is an error if all are.
    pub fn select(&self, filter: &Filter) -> Result<Self> {
        let materials =
            filter.materials.iter().map(|name| Ok(self.materials.find(name)?.id)).collect::<Result<Vec<_>>>()?;
        let is_chosen = |material: MaterialId| materials.is_empty() || materials.contains(&material);
        let mut zones = Vec::new();
        for zone in self.zones.iter().filter(|zone| filter.zones.is_empty() || filter.zones.contains(&zone.id)) {
            let mut zone = zone.clone();
            zone.layers.retain(|layer| is_chosen(layer.material));
            zone.has_gravel &= is_chosen(MaterialId::GRAVEL);
            if zone.materials().next().is_some() {
                zones.push(zone);
            }
        }
        for &id in &filter.zones {
            ensure!(self.zone(id).is_some(), "there is no zone {id}; the zones are {}", self.zone_list());
        }
        for &material in &materials {
            let is_held = zones.iter().any(|zone| zone.materials().any(|held| held == material));
            ensure!(is_held, "no chosen zone has settings for {}", self.materials.name(material));
        }
        ensure!(!zones.is_empty(), "no chosen zone has any ore settings");
        Ok(Self { materials: self.materials.clone(), zones })
    }

    pub(crate) fn zone_list(&self) -> String {
        let ids: Vec<_> = self.zones.iter().take(100).map(|zone| zone.id.to_string()).collect();
        ids.join(", ") + if self.zones.len() > ids.len() { " and more" } else { "" }
    }

    /// The world with some settings changed. Each change must match a layer, and the result must be valid.
    pub fn changed(mut self, changes: &[Change]) -> Result<Self> {
        for change in changes {
            let named = change.material.as_deref().map(|name| self.materials.find(name).map(|material| material.id));
            let material = named.transpose().map_err(|error| error.within(&change.text))?;
            let zones = self.zones.iter_mut().filter(|zone| change.zone.is_none_or(|id| id == zone.id));
            let mut matched = false;
            for layer in zones.flat_map(|zone| &mut zone.layers).filter(|l| material.is_none_or(|id| id == l.material))
            {
                matched = true;
                match change.value {
                    Value::MaxNodes(value) => layer.max_nodes = value,
                    Value::MaxTiles(value) => layer.max_tiles = value,
                    Value::Total(value) => layer.total = value,
                    Value::Threshold(value) => layer.threshold = value,
                    Value::LiquidOrder(order) => self.materials.liquid_order = order,
                    Value::KeepOut(value) => {
                        self.materials
                            .get_mut(layer.material)
                            .into_iter()
                            .for_each(|material| material.keep_out = value);
                    }
                }
            }
            ensure!(matched, "{}: no chosen zone has such a row in mineralconfigs", change.text);
        }
        for zone in &self.zones {
            for layer in &zone.layers {
                let place = |error: Error| {
                    error.within(format_args!("zone {}, {}", zone.id, self.materials.name(layer.material)))
                };
                layer.validate().map_err(place)?;
            }
        }
        Ok(self)
    }
}
