//! What differs between two sweeps of one layer.

use serde::Serialize;

use super::LayerSweep;
use super::report::{LayerReport, Rate};
use crate::grow::Bins;
use crate::world::{Tile, ZoneId};

/// One layer in two sweeps.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The zone.
    pub zone: ZoneId,
    /// The material's name.
    pub material: String,
    /// The settings that differ, in words.
    pub changes: Vec<String>,
    /// Whether both sweeps put exactly the same ore in the same places.
    pub identical: bool,
    /// The figures.
    pub figures: Vec<Difference>,
}

/// One figure in two sweeps.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// What it is.
    pub name: &'static str,
    /// Whether it is a share of 1. Otherwise it is a mean.
    pub is_share: bool,
    /// In the first sweep.
    pub before: f64,
    /// In the second.
    pub after: f64,
    /// Half the 95% confidence interval of the change, were the two sweeps independent. With the same seeds in both
    /// it errs on the safe side.
    pub margin: f64,
    /// Whether the change is greater than that.
    pub is_clear: bool,
}

impl Difference {
    fn new(name: &'static str, is_share: bool, [(before, first), (after, second)]: [(f64, f64); 2]) -> Self {
        let margin = (first * first + second * second).sqrt();
        Self { name, is_share, before, after, margin, is_clear: (after - before).abs() > margin }
    }
}

impl Comparison {
    /// Compares the same zone and material in two sweeps.
    pub fn new(before: &LayerReport, after: &LayerReport) -> Self {
        let settings = |layer: &LayerReport| {
            let s = layer.settings;
            let numbers =
                [s.max_nodes.into(), s.max_tiles.into(), s.total.into(), s.threshold, f64::from(layer.keepout)];
            numbers.map(|number| number.to_string()).into_iter().chain([layer.terrain.name().into()])
        };
        let names = ["maxnodes", "maxtilespernode", "totalamountpernode", "minthreshold", "keepout", "terrain"];
        let changed = names.into_iter().zip(settings(before).zip(settings(after))).filter(|(_, (old, new))| old != new);

        let means = before.distributions().into_iter().zip(after.distributions());
        let means = means.filter_map(|((name, old), (_, new))| {
            Some(Difference::new(name, false, [old?, new?].map(|found| (found.mean, found.margin))))
        });
        let rate = |name, of: fn(&LayerReport) -> Rate| {
            Difference::new(
                name,
                true,
                [of(before), of(after)].map(|rate| (rate.share, (rate.interval[1] - rate.interval[0]) / 2.0)),
            )
        };
        let rates = [
            rate("Worlds with a short layer", |layer| layer.short.seeds),
            rate("Nodes in pockets", |layer| layer.enclosed.nodes),
            rate("Nodes at the stamp limit", |layer| layer.stamp_limit.nodes),
        ];
        Self {
            zone: after.zone,
            material: after.material.clone(),
            changes: changed.map(|(name, (old, new))| format!("{name} {old} → {new}")).collect(),
            identical: before == after,
            figures: means.chain(rates).collect(),
        }
    }
}

/// The change in each bin's chance of ore, on the coarser of the two grids. `None` if the zones differ in size.
pub fn difference_map(before: &LayerSweep, after: &LayerSweep) -> Option<(Bins, Vec<f32>)> {
    let (old, new) = (before.maps.bins, after.maps.bins);
    if (old.width, old.height) != (new.width, new.height) {
        return None;
    }
    let bins = Bins { shift: old.shift.max(new.shift), ..new };
    let mut change = vec![0.0; bins.count()];
    for (sweep, sign) in [(before, -1.0), (after, 1.0)] {
        for (fine, &covered) in sweep.maps.covered.iter().enumerate().filter(|(_, covered)| **covered > 0) {
            let area = sweep.maps.bins.area(fine);
            change[bins.index(Tile::new(area.x, area.y))] += sign * covered as f64 / sweep.seeds.count() as f64;
        }
    }
    let per_tile = change.iter().enumerate().map(|(bin, change)| (change / bins.area(bin).size() as f64) as f32);
    Some((bins, per_tile.collect()))
}
