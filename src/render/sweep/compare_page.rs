//! `compare.html`: two sweeps side by side.

use maud::{Markup, html};

use super::page::{self, Picture, anchor, layer_title, table, text};
use crate::render::chart::{self, series_color};
use crate::render::numbers::{margin, percent, short, short_beside};
use crate::sweep::report::LayerReport;
use crate::sweep::{Comparison, Difference};
use crate::world::ZoneId;

/// One layer's part of a page.
pub struct Section(Markup);

/// The name of a zone's page.
pub fn zone_page_name(zone: ZoneId) -> String {
    format!("compare-zone-{zone}.html")
}

/// A figure before, after, and its change with the margin.
pub fn cells(figure: &Difference) -> [String; 3] {
    let change = figure.after - figure.before;
    let sign = if change > 0.0 { "+" } else { "" };
    if figure.is_share {
        return [
            percent(figure.before),
            percent(figure.after),
            format!("{sign}{} ± {} points", short(100.0 * change), margin(100.0 * figure.margin)),
        ];
    }
    let [before, after] =
        [figure.before, figure.after].map(|value| short_beside(value, change.abs().max(10.0 * figure.margin)));
    [before, after, format!("{sign}{} ± {}", short(change), margin(figure.margin))]
}

/// What clearly changed, in one line.
pub fn verdict(comparison: &Comparison) -> String {
    let clear = comparison.figures.iter().filter(|figure| figure.is_clear).map(|figure| {
        let [before, after, _] = cells(figure);
        format!("{} {before} → {after}", figure.name.to_lowercase())
    });
    let clear: Vec<_> = clear.collect();
    let cause = if comparison.changes.is_empty() { "The same settings".into() } else { comparison.changes.join(", ") };
    format!(
        "{cause}: {}.",
        if clear.is_empty() { "no figure changes by more than its margin".into() } else { clear.join("; ") }
    )
}

/// A page. `names` describe the two sweeps; `notes` are about the layers that have no section. Without sections,
/// the changed layers link to the zones' pages.
pub fn page(
    names: [&str; 2],
    changed: &[(&LayerReport, &Comparison)],
    notes: &[String],
    sections: &[Section],
) -> String {
    let body = html! {
        ul { @for (index, (place, name)) in ["First", "Second"].iter().zip(names).enumerate() {
            li { span style={ "color: " (series_color(index)) } { (place) ": " } (name) }
        } }
        h2 { "What changes" }
        ul {
            @for (layer, comparison) in changed {
                @let page = if sections.is_empty() { zone_page_name(layer.zone) } else { String::new() };
                li { a href={ (page) "#" (anchor(layer)) } { (layer_title(layer)) } " – " (verdict(comparison)) }
            }
            @for note in notes { li.faint { (note) } }
        }
        @for section in sections { (section.0) }
    };
    page::document("Two sweeps compared", &body)
}

/// A layer in both sweeps. `difference` is its difference map, with the stem of that map's files.
pub fn section(
    layers: [&LayerReport; 2],
    comparison: &Comparison,
    chances: &[Picture; 2],
    difference: Option<(&Picture, &str)>,
) -> Section {
    let rows = comparison.figures.iter().map(|figure| {
        let [before, after, change] = cells(figure);
        vec![text(figure.name), text(before), text(after), html! { span.clear[figure.is_clear] { (change) } }]
    });
    let spread = layers[0].distributions().into_iter().zip(layers[1].distributions());
    Section(html! {
        h2 id=(anchor(layers[1])) { (layer_title(layers[1])) }
        div.maps {
            div {
                (table(&["Mean or share", "First", "Second", "Change"], rows))
                p.faint { "Each change has its 95% margin, and a highlighted one is greater than that." }
                div.charts { @for ((name, before), (_, after)) in spread {
                    @if let (Some(before), Some(after)) = (before, after) { figure { h3 { (name) } (chart::histograms(name, &[&before.bars, &after.bars])) } }
                } }
            }
            @match difference {
                Some((picture, stem)) => (picture.figure("Orange gains ore and blue loses it. Speckle of both is chance.", Some(stem))),
                None => p { "The zone differs in size, so there is no difference map." },
            }
            @for ((place, layer), picture) in ["First", "Second"].iter().zip(layers).zip(chances) {
                (picture.figure(&format!("{place}: {}", page::settings(layer)), None))
            }
        }
    })
}
