//! The part of a system's picture that shows fleets, their routes and waypoints.

use std::collections::BTreeMap;

use super::labels::VIOLET;
use super::log::race_name;
use super::plot::{Plot, SPACE};
use crate::logistics::{Event, Fleet, FleetId, Happening, Point, RaceId, SystemId, World};
use crate::render::canvas::{self, Canvas};
use crate::render::palette::{Color, DISTINCT, FAINT, INK, blend};

/// More of any one thing than this could not be told apart.
const MAX_TRACKS: usize = 200;
const MAX_MARKS: usize = 5_000;

const FLEET: Color = DISTINCT[8];
const GATE: Color = DISTINCT[0];

pub type Mark = fn(&mut Canvas, canvas::Point);

const MARK_WAYPOINT: Mark = |canvas, at| canvas.disc(at, 4.0, VIOLET);
const MARK_GONE: Mark = |canvas, at| canvas.ring(at, 3.5, 1.2, None, blend(SPACE, VIOLET, 0.7));
const MARK_FLEET: Mark = |canvas, (x, y)| canvas.rect((x - 4.0, y - 4.0), (8.0, 8.0), FLEET);
const MARK_JUMP: Mark = |canvas, at| canvas.ring(at, 7.0, 1.5, None, GATE);
const MARK_LAGRANGE: Mark = |canvas, at| canvas.diamond(at, 4.0, GATE);
const MARK_ROUTE: Mark =
    |canvas, (x, y)| [-10.0, 2.0].into_iter().for_each(|dx| canvas.line((x + dx, y), (x + dx + 6.0, y), 1.3, FLEET));

const MARK_TRACK: Mark = |canvas, (x, y)| canvas.line((x - 10.0, y), (x + 8.0, y), 1.2, blend(SPACE, FLEET, 0.55));

pub const LEGEND: [(Mark, &str); 7] = [
    (MARK_FLEET, "fleet"),
    (MARK_TRACK, "track"),
    (MARK_ROUTE, "orders"),
    (MARK_WAYPOINT, "waypoint"),
    (MARK_GONE, "removed"),
    (MARK_JUMP, "jump point"),
    (MARK_LAGRANGE, "Lagrange"),
];

/// What fleets have done in one system. A track is broken where its fleet jumped.
pub struct Traffic {
    system: SystemId,
    tracks: BTreeMap<FleetId, Vec<Vec<Point>>>,
    removed: Vec<Point>,
}

impl Traffic {
    pub fn new(system: SystemId) -> Self {
        Self { system, tracks: BTreeMap::new(), removed: Vec::new() }
    }

    pub fn watch(&mut self, event: &Event) {
        match event.what {
            Happening::FleetArrived { fleet, at, .. } | Happening::OrdersLost { fleet, at, .. } => {
                self.extend(fleet, at)
            }
            Happening::FleetJumped { fleet, at, to_system, to, .. } => {
                self.extend(fleet, at);
                self.start(fleet, (to_system == self.system).then_some(to));
            }
            Happening::WaypointRemoved { system, at, .. }
                if system == self.system && self.removed.len() < MAX_MARKS =>
            {
                self.removed.push(at);
            }
            _ => {}
        }
    }

    /// Notes where each fleet is.
    pub fn look(&mut self, world: &World) {
        for (&id, fleet) in world.fleets() {
            let here = (fleet.system == self.system).then_some(fleet.position);
            match (here, self.leg(id).is_some()) {
                (Some(at), true) => self.extend(id, at),
                (None, false) => {}
                _ => self.start(id, here),
            }
        }
    }

    /// The leg that a fleet is on. An empty one means that it is in another system.
    fn leg(&mut self, fleet: FleetId) -> Option<&mut Vec<Point>> {
        self.tracks.get_mut(&fleet)?.last_mut().filter(|leg| !leg.is_empty())
    }

    fn extend(&mut self, fleet: FleetId, at: Point) {
        if let Some(leg) = self.leg(fleet).filter(|leg| leg.last() != Some(&at)) {
            leg.push(at);
        }
    }

    /// Breaks a track, and starts a new leg if the fleet is known to be here.
    pub fn start(&mut self, fleet: FleetId, at: Option<Point>) {
        if self.tracks.len() < MAX_TRACKS || self.tracks.contains_key(&fleet) {
            self.tracks.entry(fleet).or_default().push(at.into_iter().collect());
        }
    }

    fn fleets<'a>(&self, world: &'a World) -> impl Iterator<Item = &'a Fleet> {
        world.fleets().values().filter(|fleet| fleet.system == self.system).take(MAX_TRACKS)
    }

    fn marks(&self, world: &World) -> Vec<(Point, Mark)> {
        let chart = world.chart();
        let jumps = chart.jump_points.values().filter(|at| at.system == self.system).map(|at| (at.position, MARK_JUMP));
        let lagrange = chart.systems.get(&self.system).into_iter().flat_map(|system| &system.lagrange_points);
        let waypoints = world.waypoints().iter().filter(|at| at.system == self.system).take(MAX_MARKS);
        (self.removed.iter().map(|&at| (at, MARK_GONE)))
            .chain(jumps.chain(lagrange.map(|at| (at.position, MARK_LAGRANGE))))
            .chain(waypoints.map(|at| (at.position, MARK_WAYPOINT)))
            .chain(self.fleets(world).map(|fleet| (fleet.position, MARK_FLEET)))
            .collect()
    }

    /// Everything that the picture must hold.
    pub fn points(&self, world: &World) -> Vec<Point> {
        self.marks(world)
            .into_iter()
            .map(|(at, _)| at)
            .chain(self.tracks.values().flatten().flatten().copied())
            .collect()
    }

    pub fn draw(&self, plot: &mut Plot, world: &World) {
        for leg in self.tracks.values().flatten() {
            plot.path(leg.iter().copied(), 1.2, false, blend(SPACE, FLEET, 0.55));
            plot.arrows(leg, blend(SPACE, FLEET, 0.8));
        }
        for fleet in world.fleets().values().take(MAX_TRACKS) {
            let mut from = fleet.position;
            for (order, to) in fleet.orders.iter().map_while(|order| Some((order, world.target_of(order)?))) {
                if order.start_system == self.system {
                    plot.path([from, to], 1.3, true, FLEET);
                }
                from = world.exit_of(order).map_or(to, |(_, exit)| exit);
            }
        }
        for (at, mark) in self.marks(world) {
            mark(plot.canvas, plot.pixel(at));
            plot.reserve(at, 5.0);
        }
    }

    pub fn draw_names(&self, plot: &mut Plot, world: &World) {
        let chart = world.chart();
        for fleet in self.fleets(world) {
            plot.label(fleet.position, &owned(world, &fleet.name, fleet.race), blend(FLEET, INK, 0.2));
        }
        for (&id, jump) in chart.jump_points.iter().filter(|(_, at)| at.system == self.system) {
            let far = chart.far_side(id).and_then(|far| chart.systems.get(&far.system));
            plot.label(
                jump.position,
                &far.map_or("jump point".into(), |far| format!("to {}", far.name)),
                blend(GATE, FAINT, 0.3),
            );
        }
        for waypoint in world.waypoints().iter().filter(|at| at.system == self.system).take(MAX_TRACKS) {
            plot.label(waypoint.position, &waypoint.display_name(), VIOLET);
        }
    }
}

/// A name with its owner's, unless that is the world's first race.
pub fn owned(world: &World, name: &str, race: RaceId) -> String {
    if world.chart().races.keys().next() == Some(&race) {
        name.into()
    } else {
        format!("{name} ({})", race_name(world, race))
    }
}
