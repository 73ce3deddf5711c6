//! The parts that all pages share. maud escapes every name that is put into them.

use base64::Engine;
use image::RgbImage;
use jpeg_encoder::{ColorType, Encoder};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::render::numbers::{grouped, margin, short_beside};
use crate::sweep::report::{Distribution, LayerReport};

/// A picture to put inside a page.
pub struct Picture(String);

impl Picture {
    /// A map full of noise is several times smaller as a JPEG; the exact PNG lies beside the page.
    pub fn new(image: &RgbImage) -> Self {
        let mut bytes = Vec::new();
        let [width, height] = [image.width(), image.height()].map(|side| side as u16);
        Encoder::new(&mut bytes, 85)
            .encode(image, width, height, ColorType::Rgb)
            .expect("a map is within JPEG's limits");
        Self(format!("data:image/jpeg;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)))
    }

    /// `stem` names the files that hold the map, where there are any.
    pub(super) fn figure(&self, caption: &str, stem: Option<&str>) -> Markup {
        html! {
            figure {
                img src=(PreEscaped(&self.0)) alt=(caption);
                figcaption {
                    (caption)
                    @if let Some(stem) = stem { " " a href={ (stem) ".png" } { "Full size" } ", " a href={ (stem) ".npy" } { "numbers" } "." }
                }
            }
        }
    }
}

pub(super) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}

pub(super) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<Markup>>) -> Markup {
    html! {
        div.scroll { table {
            tr { @for name in header { th { (name) } } }
            @for row in rows { tr { @for cell in row { td { (cell) } } } }
        } }
    }
}

pub(super) fn text(text: impl AsRef<str>) -> Markup {
    html! { (text.as_ref()) }
}

pub(super) fn layer_title(layer: &LayerReport) -> String {
    format!("{} (zone {}): {}", layer.zone_name, layer.zone, layer.material)
}

pub(super) fn anchor(layer: &LayerReport) -> String {
    format!("zone-{}-{}", layer.zone, layer.settings.material)
}

pub(super) fn settings(layer: &LayerReport) -> String {
    let (s, keep_out) =
        (layer.settings, if layer.keepout > 0 { format!(", keep-out {} tiles", layer.keepout) } else { String::new() });
    let (nodes, tiles, total) = (grouped(s.max_nodes), grouped(s.max_tiles), grouped(s.total));
    format!(
        "{nodes} nodes of {tiles} tiles and {total} units, threshold {}, spacing {} tiles{keep_out}.",
        s.threshold,
        s.spacing()
    )
}

/// A mean with its 95% margin.
pub(super) fn mean(found: &Distribution) -> String {
    format!("{} ± {}", short_beside(found.mean, 10.0 * found.margin), margin(found.margin))
}
