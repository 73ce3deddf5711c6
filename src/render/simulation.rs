//! The chart of a simulation.

use image::RgbImage;

use super::canvas::{Align, Canvas, Point};
use super::heatmap;
use super::numbers::{grouped, short, ticks};
use super::palette::{self, Color, FAINT, INK, PAPER};
use crate::mine::Seconds;
use crate::mine::simulation::{MaterialReport, Report, Simulation};

const WIDTH: u32 = 1200;
const LEFT: f32 = 90.0;
const PLOT: Point = (820.0, 280.0);
/// A material's lines in the legend.
const ENTRY_HEIGHT: f32 = 44.0;
/// The legend is cut here; the report's table lists every material.
const MOST_ENTRIES: usize = 40;
const DOTS: usize = 5;

/// Draws each material's stock and yield over time. `remark` goes under the title.
pub fn chart(simulation: &Simulation, report: &Report, remark: &str) -> RgbImage {
    let entries = report.materials.len().min(MOST_ENTRIES);
    let mut canvas = Canvas::new(WIDTH, (150.0 + ENTRY_HEIGHT * entries as f32).max(830.0) as u32, PAPER);
    let title = format!("{} for {}", miners(simulation.miners), span(simulation.length));
    canvas.text(&title, (LEFT, 36.0), 28.0, Align::Left, INK);
    let remark = format!("{remark} · a cycle every {} · modifier {}", span(simulation.cycle), simulation.modifier);
    canvas.text(&remark, (LEFT, 66.0), 16.0, Align::Left, FAINT);

    let colors = heatmap::colors(&report.materials.iter().map(|row| row.materialtype).collect::<Vec<_>>());
    let lines = |of: fn(&MaterialReport) -> &[u64]| report.materials.iter().map(of).zip(colors.clone()).collect();
    plot(&mut canvas, 125.0, "Units in the ground", &report.times, lines(|material| &material.in_ground));
    plot(&mut canvas, 490.0, "Units extracted so far", &report.times, lines(|material| &material.extracted_by));

    for (place, (material, &color)) in report.materials.iter().zip(&colors).take(entries).enumerate() {
        let (x, y) = (LEFT + PLOT.0 + 36.0, 132.0 + ENTRY_HEIGHT * place as f32);
        canvas.line((x, y), (x + 18.0, y), 4.0, color);
        canvas.text(&material.material, (x + 30.0, y), 17.0, Align::Left, INK);
        let detail = format!("{} · {} mined out", miners(material.miners), grouped(material.emptied));
        canvas.text(&detail, (x + 30.0, y + 18.0), 14.0, Align::Left, FAINT);
    }
    canvas.into_image()
}

fn miners(count: u32) -> String {
    format!("{} miner{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The largest unit of which a length of time has at least two, with its name.
fn unit(length: Seconds) -> (f64, &'static str) {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "min")];
    units.into_iter().find(|(unit, _)| length.0 as f64 >= 2.0 * unit).unwrap_or((1.0, "s"))
}

/// A length of time to three digits: `4.82 days`, `10 s`.
pub fn span(length: Seconds) -> String {
    let (unit, name) = unit(length);
    format!("{} {name}", short(length.0 as f64 / unit))
}

fn plot(canvas: &mut Canvas, top: f32, title: &str, times: &[Seconds], lines: Vec<(&[u64], Color)>) {
    let length = times.last().copied().unwrap_or_default();
    let (unit, unit_name) = unit(length);
    let most = 1.05 * lines.iter().flat_map(|line| line.0).copied().max().unwrap_or(0).max(1) as f64;
    let x = |seconds: f64| LEFT + PLOT.0 * (seconds / length.0.max(1) as f64) as f32;
    let y = |units: f64| top + PLOT.1 * (1.0 - units / most) as f32;
    let grid = palette::blend(PAPER, FAINT, 0.2);
    canvas.text(title, (LEFT, top - 18.0), 18.0, Align::Left, INK);
    for units in ticks(0.0, most, 6) {
        canvas.rect((LEFT, y(units).round()), (PLOT.0, 1.0), grid);
        canvas.text(&short(units), (LEFT - 10.0, y(units)), 14.0, Align::Right, FAINT);
    }
    for time in ticks(0.0, length.0 as f64 / unit, 10) {
        canvas.rect((x(time * unit).round(), top), (1.0, PLOT.1), grid);
        canvas.text(&short(time), (x(time * unit), top + PLOT.1 + 16.0), 14.0, Align::Centre, FAINT);
    }
    canvas.text(unit_name, (LEFT + PLOT.0 / 2.0, top + PLOT.1 + 38.0), 14.0, Align::Centre, FAINT);
    let point = |values: &[u64], sample: usize| (x(times[sample].0 as f64), y(values[sample] as f64));
    for &(values, color) in &lines {
        (1..times.len()).for_each(|sample| canvas.line(point(values, sample - 1), point(values, sample), 2.0, color));
    }
    // Each line has dots at places of its own, so that one which lies under another can be seen.
    for (place, &(values, color)) in lines.iter().enumerate() {
        for dot in 0..DOTS {
            let sample = (dot * lines.len() + place + 1) * (times.len() - 1) / (DOTS * lines.len());
            canvas.disc(point(values, sample), 4.0, color);
        }
    }
}
