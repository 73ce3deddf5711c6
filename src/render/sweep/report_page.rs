//! `report.html`, and the page for each zone of a large sweep.

use maud::{Markup, html};

use super::findings::{self, rate, seed_list};
use super::page::{self, Picture, anchor, layer_title, mean, table, text};
use crate::render::chart;
use crate::render::numbers::{grouped, margin, percent, short_beside};
use crate::sweep::report::{Distribution, Early, LayerReport, Ranked};
use crate::sweep::{Measure, SeedSet};
use crate::world::{TerrainKind, ZoneId};

/// More findings than this are folded away.
const OPEN_FINDINGS: usize = 12;

/// One layer's part of a page.
pub struct Section(Markup);

/// The name of a zone's page.
pub fn zone_page_name(zone: ZoneId) -> String {
    format!("zone-{zone}.html")
}

/// A page with findings, an overview, and then the layers' sections. Without sections it links to the zones' pages.
pub fn page(title: &str, seeds: &SeedSet, layers: &[LayerReport], sections: &[Section], is_zone_page: bool) -> String {
    let (found, nodes) = (findings::of(layers), layers.iter().map(|layer| layer.nodes).sum::<u64>());
    let link = |layer: &LayerReport| {
        let page = if sections.is_empty() { zone_page_name(layer.zone) } else { String::new() };
        html! { a href={ (page) "#" (anchor(layer)) } { (layer_title(layer)) } }
    };
    let list = |findings: &[crate::world::Finding]| {
        html! { ul { @for finding in findings {
            li {
                @for layer in layers.iter().filter(|layer| layer.zone == finding.zone && Some(&layer.material) == finding.material.as_ref()) { (link(layer)) }
                " – " (finding.message)
            }
        } } }
    };
    let overview = layers.iter().map(|layer| {
        let means =
            [&layer.total_ore, &layer.node_tiles, &layer.distance].map(|found| found.as_ref().map_or("–".into(), mean));
        [link(layer)]
            .into_iter()
            .chain(means.map(text))
            .chain([&layer.short.seeds, &layer.enclosed.nodes].map(|share| text(rate(share))))
            .collect()
    });
    let (first, more) = found.split_at(found.len().min(OPEN_FINDINGS));
    let body = html! {
        p.faint {
            "Seeds " (seeds.to_string()) ": " (grouped(seeds.count())) " worlds, " (grouped(nodes)) " nodes. Margins and ranges in brackets are 95% confidence intervals. "
            @if layers.iter().any(|layer| layer.terrain != TerrainKind::Layers) { "Some terrain is a stand-in, not the game's. " }
            @if is_zone_page { a href="report.html" { "All zones" } }
        }
        h2 { "Findings" }
        @if found.is_empty() { p { "None. Every layer reached its count of nodes in every world, and every node its full size." } }
        (list(first))
        @if !more.is_empty() { details { summary { (more.len()) " more" } (list(more)) } }
        h2 { "Overview" }
        (table(&["Layer", "Mean ore", "Mean tiles a node", "Mean tiles to a base or teleport", "Short worlds", "Nodes in pockets"], overview))
        @for section in sections { (section.0) }
    };
    page::document(title, &body)
}

/// A layer's maps, charts and lists.
pub fn section(layer: &LayerReport, by: Measure, chance: &Picture, mean_amount: &Picture) -> Section {
    let spread = layer.distributions().into_iter().filter_map(|(name, found)| Some((name, found?)));
    let figures = spread.clone().map(|(name, found)| {
        let range = [found.min, found.p5, found.median, found.p95, found.max].map(|value| number(value as f64, found));
        [name.into(), mean(found), short_beside(found.deviation, found.deviation)]
            .into_iter()
            .chain(range)
            .map(text)
            .collect()
    });
    let ranking = |title: &str, seeds: &[Ranked]| {
        let value = |value: f64| {
            if matches!(by, Measure::Distance | Measure::Fairness) {
                format!("{value:.2}")
            } else {
                grouped(value as u64)
            }
        };
        html! { @if !seeds.is_empty() { div { h3 { (title) } (table(&["Seed", by.name()], seeds.iter().map(|r| vec![text(r.seed.to_string()), text(value(r.value))]))) } } }
    };
    Section(html! {
        h2 id=(anchor(layer)) { (layer_title(layer)) }
        p.faint { (page::settings(layer)) }
        @if layer.short.seeds.count > 0 { p { "Short in " (rate(&layer.short.seeds)) " of worlds, such as seeds " (seed_list(&layer.short.examples)) "." } }
        div.maps {
            (chance.figure(&format!("The chance that a world has this ore on a tile. {}", noise(layer)), Some(&layer.maps.chance)))
            (mean_amount.figure("The units on a tile, averaged over all worlds, with and without ore there.", Some(&layer.maps.mean)))
        }
        div.charts { @for (name, found) in spread {
            figure {
                h3 { (name) }
                (chart::histograms(name, &[&found.bars]))
                @let outside = found.bars.below + found.bars.above;
                @if outside > 0 { figcaption { (percent(outside as f64 / found.count as f64)) " lie far outside this range." } }
            }
        } }
        (table(&["", "Mean", "Deviation", "Least", "5%", "Median", "95%", "Greatest"], figures))
        div.lists {
            (ranking("Best seeds", &layer.best))
            (ranking("Worst seeds", &layer.worst))
            (places("Pockets", &layer.enclosed))
            (places("Out of stamps", &layer.stamp_limit))
        }
        p.faint {
            @if layer.worst.is_empty() { "No seeds are ranked by " (by.name()) " here." } @else { "Seeds are ranked by " (by.name()) ": " (by.meaning()) "." }
            @if layer.short.seeds.count > 0 { " A short seed is never among the best." }
        }
    })
}

fn number(value: f64, among: &Distribution) -> String {
    if value < 100_000.0 { grouped(value as u64) } else { short_beside(value, among.deviation.min(value)) }
}

/// How much of a map's texture is chance.
fn noise(layer: &LayerReport) -> String {
    let Some(covered) = layer.maps.typical_chance.filter(|&chance| chance < 1.0) else { return String::new() };
    let error = 1.96 * (covered * (1.0 - covered) / layer.seeds as f64).sqrt();
    format!("A typical tile's {} is known to ± {}%.", percent(covered), margin(100.0 * error))
}

fn places(title: &str, early: &Early) -> Markup {
    let rows = early.places.iter().take(10).map(|place| {
        let share = percent(place.nodes as f64 / early.nodes.count as f64);
        [format!("{}, {}", place.x, place.y), grouped(place.tiles), grouped(place.nodes), share, place.seed.to_string()]
            .map(text)
            .into()
    });
    html! { @if early.nodes.count > 0 { div {
        h3 { (title) ": " (rate(&early.nodes)) " of nodes, in " (percent(early.seeds.share)) " of worlds" }
        (table(&["Tile", "Tiles", "Nodes", "Share", "Example seed"], rows))
    } } }
}
