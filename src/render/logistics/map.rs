//! A picture of one system, with the paths that its packets and fleets took.

use std::collections::BTreeMap;

use image::RgbImage;

use super::labels::{self, counted};
use super::plot::{Plot, SPACE};
use super::traffic::{self, Traffic, owned};
use crate::logistics::waypoints::WaypointAction;
use crate::logistics::{Action, Body, BodyId, ColonyId, Event, Happening, PacketId, Point, Seconds, SystemId, World};
use crate::render::canvas::{self, Align, Canvas};
use crate::render::palette::{Color, DISTINCT, FAINT, INK, PAPER, blend};

const SIDE: f32 = 1_000.0;
const MARGIN: f32 = 20.0;
const HEADER: f32 = 72.0;
const FOOTER: f32 = 48.0;
/// More paths than this could not be told apart.
const MAX_PATHS: usize = 400;
const MAX_ORBITS: usize = 100;

const STAR: Color = [255, 224, 130];
const FLYING: Color = DISTINCT[1];
const ARRIVED: Color = DISTINCT[2];
const STALLED: Color = DISTINCT[3];
const LOST: Color = DISTINCT[5];

/// Watches a run and remembers what moved where in one system.
pub struct Map {
    system: SystemId,
    name: String,
    packets: BTreeMap<PacketId, Path>,
    /// Whether a packet went without a path.
    crowded: bool,
    /// Each colony's body and where that was last seen, so that a lost one can be shown.
    colonies: BTreeMap<ColonyId, (BodyId, Point)>,
    /// The construction cycle at the last look. Paths bend only at a cycle or an action.
    cycle: Option<Seconds>,
    traffic: Traffic,
}

struct Path {
    points: Vec<Point>,
    color: Color,
}

impl Map {
    /// Starts watching a system.
    pub fn new(world: &World, system: SystemId) -> Self {
        let name = world.chart().systems.get(&system).map(|system| system.name.clone()).unwrap_or_default();
        let mut map = Self {
            system,
            name,
            packets: BTreeMap::new(),
            crowded: false,
            colonies: BTreeMap::new(),
            cycle: None,
            traffic: Traffic::new(system),
        };
        for packet in world.packets().iter().filter(|packet| packet.system == system) {
            map.begin(packet.id, packet.position);
        }
        map.look(world);
        map
    }

    /// The system with the most in it.
    pub fn busiest_system(world: &World) -> Option<SystemId> {
        let mut counts: BTreeMap<_, usize> = world.chart().systems.keys().map(|&id| (id, 0)).collect();
        let colonies = world.colonies().values().map(|colony| colony.system);
        let others = world.fleets().values().map(|at| at.system).chain(world.waypoints().iter().map(|at| at.system));
        for system in colonies.chain(others).chain(world.packets().iter().map(|packet| packet.system)) {
            *counts.entry(system).or_default() += 1;
        }
        counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(id, _)| id)
    }

    fn begin(&mut self, packet: PacketId, at: Point) {
        if self.packets.len() < MAX_PATHS {
            self.packets.insert(packet, Path { points: vec![at], color: FLYING });
        } else {
            self.crowded = true;
        }
    }

    /// Takes in the world and its new events, as [`Run::advance_watching`](crate::logistics::Run) shows them.
    pub fn watch(&mut self, world: &World, events: &[Event]) {
        let mut bends = self.cycle.replace(world.clock().last_cycle) != self.cycle;
        for event in events {
            self.traffic.watch(event);
            match event.what {
                Happening::Launched { packet, system, at, .. } if system == self.system => self.begin(packet, at),
                Happening::Arrived { packet, at, .. } => self.end(packet, at, ARRIVED),
                Happening::Lost { packet, at, .. } => self.end(packet, at, LOST),
                Happening::Acted { ref action } => {
                    bends = true;
                    if let Action::Waypoints(WaypointAction::RelocateFleet { fleet, .. }) = **action {
                        self.traffic.start(fleet, None);
                    }
                }
                _ => {}
            }
        }
        if bends {
            self.look(world);
        }
    }

    fn end(&mut self, packet: PacketId, at: Point, color: Color) {
        if let Some(path) = self.packets.get_mut(&packet) {
            path.points.push(at);
            path.color = color;
        }
    }

    fn look(&mut self, world: &World) {
        self.traffic.look(world);
        for (&id, path) in self.packets.iter_mut().filter(|(_, path)| [FLYING, STALLED].contains(&path.color)) {
            let position = world.packets().get(id).map(|packet| packet.position);
            path.points.extend(position.filter(|position| path.points.last() != Some(position)));
            path.color = if world.packets().is_stalled(id) { STALLED } else { FLYING };
        }
        for (&id, colony) in world.colonies().iter().filter(|(_, colony)| colony.system == self.system) {
            self.colonies.extend(world.chart().bodies.get(&colony.body).map(|body| (id, (colony.body, body.position))));
        }
        for (body, at) in self.colonies.values_mut() {
            *at = world.chart().bodies.get(body).map_or(*at, |body| body.position);
        }
    }

    /// Draws the system as it is now.
    pub fn draw(mut self, world: &World, title: &str) -> RgbImage {
        self.look(world);
        let mut canvas = Canvas::new((SIDE + 2.0 * MARGIN) as u32, (HEADER + SIDE + FOOTER) as u32, PAPER);
        canvas.text(title, (MARGIN, 24.0), 24.0, Align::Left, INK);
        let paths = counted(self.packets.len(), "packet");
        let first = if self.crowded { "the first " } else { "" };
        let paths = if self.packets.is_empty() { String::new() } else { format!(", with the paths of {first}{paths}") };
        let about = format!("{} at {}{paths}", self.name, labels::moment(world.clock().now));
        canvas.text(&about, (MARGIN, 52.0), 16.0, Align::Left, FAINT);
        canvas.rect((MARGIN, HEADER), (SIDE, SIDE), SPACE);
        canvas.clipped((MARGIN, HEADER), (SIDE, SIDE), |canvas| self.draw_space(canvas, world));
        legend(&mut canvas, !self.packets.is_empty(), !self.traffic.points(world).is_empty());
        canvas.into_image()
    }

    fn draw_space(&self, canvas: &mut Canvas, world: &World) {
        let chart = world.chart();
        let bodies: Vec<_> = chart.bodies.values().filter(|body| body.system == self.system).collect();
        let paths = self.packets.values().flat_map(|path| &path.points);
        let mut shown: Vec<_> = paths.chain(self.colonies.values().map(|(_, at)| at)).copied().collect();
        shown.extend(self.traffic.points(world));
        if shown.is_empty() {
            shown.extend(bodies.iter().map(|body| body.position));
        }
        let mut plot = Plot::fit(canvas, (MARGIN, HEADER), SIDE, shown.into_iter());
        plot.scale_bar();

        for (body, focus) in bodies.iter().filter_map(|body| Some((body, chart.focus_of(body)?))).take(MAX_ORBITS) {
            let orbit = (0..=180).map(|step| body.point_on_orbit(focus, f64::from(step) * 2.0));
            plot.path(orbit, 1.0, false, blend(SPACE, FAINT, 0.22));
        }
        for path in self.packets.values() {
            plot.path(path.points.iter().copied(), 1.3, false, blend(SPACE, path.color, 0.7));
            plot.arrows(&path.points, path.color);
        }
        let companions = chart.stars.values().filter(|star| star.system == self.system).map(|star| star.position);
        for star in companions.chain([Point::ORIGIN]) {
            plot.canvas.disc(plot.pixel(star), 8.0, STAR);
            plot.reserve(star, 8.0);
        }
        for body in &bodies {
            plot.canvas.disc(plot.pixel(body.position), 3.0, FAINT);
        }
        self.traffic.draw(&mut plot, world);
        self.draw_names(&mut plot, world, &bodies);
        // Last, since a packet that was just launched lies on its colony.
        for path in self.packets.values().filter(|path| path.color != ARRIVED) {
            let end = path.points[path.points.len() - 1];
            mark(plot.canvas, plot.pixel(end), path.color);
        }
    }

    fn draw_names(&self, plot: &mut Plot, world: &World, bodies: &[&Body]) {
        let state = |id| match world.colonies().get(&id) {
            None => (" (lost)", LOST),
            Some(colony) if !world.chart().bodies.contains_key(&colony.body) => (" (no body)", STALLED),
            Some(_) => ("", INK),
        };
        for (&id, &(_, at)) in &self.colonies {
            plot.canvas.disc(plot.pixel(at), 5.0, state(id).1);
            plot.reserve(at, 5.0);
        }
        for (&id, &(_, at)) in &self.colonies {
            let (remark, color) = state(id);
            let name = labels::colony(world, id) + remark;
            plot.label(at, &world.colonies().get(&id).map_or(name.clone(), |at| owned(world, &name, at.race)), color);
        }
        self.traffic.draw_names(plot, world);
        let settled: std::collections::BTreeSet<_> = self.colonies.keys().map(|&id| world.colony_name(id)).collect();
        for body in bodies.iter().filter(|body| !settled.contains(&Some(&body.name))) {
            plot.label(body.position, &body.name, FAINT);
        }
    }
}

/// Where a path ends.
fn mark(canvas: &mut Canvas, (x, y): canvas::Point, color: Color) {
    match color {
        LOST => [-4.0, 4.0].into_iter().for_each(|d| canvas.line((x - 4.0, y - d), (x + 4.0, y + d), 2.0, color)),
        STALLED => canvas.ring((x, y), 4.5, 2.0, None, color),
        FLYING => canvas.diamond((x, y), 4.5, color),
        _ => {}
    }
}

fn legend(canvas: &mut Canvas, packets: bool, fleets: bool) {
    let (mut x, y) = (MARGIN + 12.0, HEADER + SIDE + FOOTER / 2.0);
    let mut entry = |text, draw: &dyn Fn(&mut Canvas, canvas::Point)| {
        draw(canvas, (x, y));
        canvas.text(text, (x + 14.0, y), 15.0, Align::Left, INK);
        x += 36.0 + Canvas::text_width(text, 15.0);
    };
    let paths = [(FLYING, "packet"), (ARRIVED, "arrived"), (STALLED, "stalled"), (LOST, "lost")];
    for (color, text) in paths.into_iter().filter(|_| packets) {
        entry(text, &|canvas, (x, y)| {
            canvas.line((x - 12.0, y), (x + 4.0, y), 1.5, color);
            mark(canvas, (x + 4.0, y), color);
        });
    }
    traffic::LEGEND.iter().filter(|_| fleets).for_each(|(mark, text)| entry(text, mark));
}
