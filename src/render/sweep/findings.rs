//! What a person should know about a sweep, in words.

use crate::render::numbers::{grouped, percent};
use crate::sweep::report::{LayerReport, Rate};
use crate::world::Finding;

/// A share with its 95% interval.
pub(super) fn rate(rate: &Rate) -> String {
    match rate.count {
        0 => format!("none (under {})", percent(rate.interval[1])),
        _ => format!("{} ({} to {})", percent(rate.share), percent(rate.interval[0]), percent(rate.interval[1])),
    }
}

pub(super) fn seed_list(seeds: &[u64]) -> String {
    seeds.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
}

/// The layer's findings, each with the weight by which to sort it among others: heaviest first.
fn weighed(layer: &LayerReport) -> Vec<(f64, Finding)> {
    let examples = |seeds: &[u64]| format!("Seeds to look at: {}.", seed_list(&seeds[..seeds.len().min(3)]));
    let (short, enclosed, cut) = (&layer.short, &layer.enclosed, &layer.stamp_limit);
    let mut found = Vec::new();
    if short.seeds.count > 0 {
        let (share, fewest, wanted) = (rate(&short.seeds), short.fewest_nodes, layer.settings.max_nodes);
        let message = format!(
            "the layer is short in {share} of worlds, with as few as {fewest} of {wanted} nodes. The live server would hang there."
        );
        found.push((2.0 + short.seeds.share, format!("{message} {}", examples(&short.examples))));
    }
    if let Some(commonest) = enclosed.places.first() {
        let (share, x, y) = (rate(&enclosed.nodes), commonest.x, commonest.y);
        let which = match enclosed.place_count {
            1 => "The only one".into(),
            count => format!("The commonest of the {}", grouped(count as u64)),
        };
        let message = format!("{share} of nodes are trapped in pockets. {which} is at {x}, {y}.");
        found.push((enclosed.nodes.share, format!("{message} {}", examples(&enclosed.examples))));
    }
    if cut.nodes.count > 0 {
        let message = format!(
            "{} of nodes run out of stamps before they have {} tiles.",
            rate(&cut.nodes),
            grouped(layer.settings.max_tiles)
        );
        found.push((cut.nodes.share, format!("{message} {}", examples(&cut.examples))));
    }
    found
        .into_iter()
        .map(|(weight, message)| {
            (weight, Finding { zone: layer.zone, material: Some(layer.material.clone()), message })
        })
        .collect()
}

/// The findings of some layers: short layers first, then the commonest.
pub fn of(layers: &[LayerReport]) -> Vec<Finding> {
    let mut found: Vec<_> = layers.iter().flat_map(weighed).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, finding)| finding).collect()
}
