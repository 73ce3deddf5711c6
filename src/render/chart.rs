//! Charts as SVG.

use maud::{Markup, html};

use super::numbers::{percent, short, short_beside, ticks};
use super::palette::{DISTINCT, FAINT, INK, PAPER, css};
use crate::sweep::report::Bars;

/// The colour of the series at this place in a chart.
pub(super) fn series_color(index: usize) -> String {
    css(DISTINCT[[1, 0, 2, 4, 3, 5, 6, 7][index % 8]])
}

/// A rectangle of the picture, with the values at its edges.
struct Plot {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    x: [f64; 2],
    y: [f64; 2],
}

impl Plot {
    fn point(&self, x: f64, y: f64) -> (f64, f64) {
        let share = |value: f64, [low, high]: [f64; 2]| (value - low) / (high - low).max(f64::MIN_POSITIVE);
        let tenths = |pixels: f64| (pixels * 10.0).round() / 10.0;
        (tenths(self.left + self.width * share(x, self.x)), tenths(self.top + self.height * (1.0 - share(y, self.y))))
    }

    fn path(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        points.map(|(x, y)| self.point(x, y)).map(|(x, y)| format!("{x},{y} ")).collect()
    }

    fn axes(&self, across: impl Iterator<Item = (f64, String)>, up: impl Iterator<Item = (f64, String)>) -> Markup {
        html! {
            g fill=(css(FAINT)) font-size="11" {
                @for (value, label) in up {
                    @let (x, y) = self.point(self.x[0], value);
                    line x1=(x) x2=(x + self.width) y1=(y) y2=(y) stroke=(css(FAINT)) stroke-opacity="0.25" {}
                    text x=(x - 6.0) y=(y + 4.0) text-anchor="end" { (label) }
                }
                @for (value, label) in across {
                    @let (x, y) = self.point(value, self.y[0]);
                    line x1=(x) x2=(x) y1=(y) y2=(y + 4.0) stroke=(css(FAINT)) {}
                    text x=(x) y=(y + 17.0) text-anchor="middle" { (label) }
                }
            }
        }
    }
}

/// One histogram, or several over each other. Heights are shares of all values, for a bar of the first one's width.
pub(super) fn histograms(title: &str, all: &[&Bars]) -> Markup {
    // A bar covers whole numbers, so it reaches half a unit past its first and its last.
    let edge = |bars: &Bars, index: usize| bars.from as f64 + (index as u64 * bars.width) as f64 - 0.5;
    let heights = |bars: &Bars| {
        let values = (bars.counts.iter().sum::<u64>() + bars.below + bars.above) as f64;
        bars.counts
            .iter()
            .map(|&count| count as f64 / values * all[0].width as f64 / bars.width as f64)
            .collect::<Vec<_>>()
    };
    let low = all.iter().map(|bars| edge(bars, 0)).fold(f64::MAX, f64::min);
    let high = all.iter().map(|bars| edge(bars, bars.counts.len())).fold(0.0, f64::max);
    let pad = ((high - low) * 0.03).max(2.0);
    let tallest = all.iter().flat_map(|bars| heights(bars)).fold(0.0, f64::max);
    let plot =
        Plot { left: 46.0, top: 8.0, width: 270.0, height: 120.0, x: [low - pad, high + pad], y: [0.0, tallest] };
    let across = ticks(plot.x[0].max(0.0), plot.x[1], 4).into_iter().filter(|tick| tick.fract() == 0.0);
    html! {
        svg viewBox="0 0 340 154" role="img" aria-label=(format!("Histogram: {title}")) {
            (plot.axes(across.map(|tick| (tick, short_beside(tick, (high - low) / 4.0))), ticks(0.0, tallest, 4).into_iter().map(|tick| (tick, percent(tick)))))
            @for (index, bars) in all.iter().enumerate() {
                @let tops = heights(bars).into_iter().enumerate().flat_map(|(bar, height)| [(edge(bars, bar), height), (edge(bars, bar + 1), height)]);
                @let outline = [(edge(bars, 0), 0.0)].into_iter().chain(tops).chain([(edge(bars, bars.counts.len()), 0.0)]);
                polygon points=(plot.path(outline)) fill=(series_color(index)) fill-opacity="0.55" stroke=(series_color(index)) {}
            }
        }
    }
}

/// One small chart of several: its title, and for each series some points with positive x and y.
pub struct Panel {
    /// Its title.
    pub title: String,
    /// Its series, in the order of the picture's names.
    pub series: Vec<Vec<(f64, f64)>>,
}

/// An SVG file of line charts on the same logarithmic axes, in rows of three.
pub fn log_lines(title: &str, x_name: &str, names: &[String], panels: &[Panel]) -> String {
    let points = || panels.iter().flat_map(|panel| panel.series.iter().flatten());
    let decades = |of: fn(&(f64, f64)) -> f64| {
        let logs = || points().map(|point| of(point).log10());
        let low = logs().reduce(f64::min).unwrap_or(0.0).floor();
        [low, logs().fold(low + 1.0, f64::max).ceil()]
    };
    let (x, y) = (decades(|point| point.0), decades(|point| point.1));
    let labels =
        |[low, high]: [f64; 2]| (low as i32..=high as i32).map(|power| (f64::from(power), short(10_f64.powi(power))));
    let top = 60.0 + 20.0 * names.len() as f64;
    let height = top + 260.0 * panels.len().div_ceil(3) as f64;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 1020 {height}")) font-family="sans-serif" font-size="13" fill=(css(INK)) {
            rect width="1020" height=(height) fill=(css(PAPER)) {}
            text x="20" y="30" font-size="18" { (title) }
            @for (index, name) in names.iter().enumerate() {
                circle cx="26" cy=(50 + 20 * index) r="5" fill=(series_color(index)) {}
                text x="40" y=(55 + 20 * index) { (name) }
            }
            @for (place, panel) in panels.iter().enumerate() {
                @let plot = Plot { left: 60.0 + 330.0 * (place % 3) as f64, top: top + 30.0 + 260.0 * (place / 3) as f64, width: 260.0, height: 180.0, x, y };
                text x=(plot.left) y=(plot.top - 12.0) { (panel.title) }
                text x=(plot.left + 130.0) y=(plot.top + 214.0) text-anchor="middle" font-size="11" fill=(css(FAINT)) { (x_name) }
                (plot.axes(labels(x), labels(y)))
                @for (index, points) in panel.series.iter().enumerate() {
                    @let logs = || points.iter().map(|(x, y)| (x.log10(), y.log10()));
                    polyline points=(plot.path(logs())) fill="none" stroke=(series_color(index)) stroke-width="2" {}
                    @for (x, y) in logs().map(|(x, y)| plot.point(x, y)) { circle cx=(x) cy=(y) r="3" fill=(series_color(index)) {} }
                }
            }
        }
    };
    picture.into_string()
}
