//! Ways through a system by its Lagrange points, and between systems by their jump points.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyId, Chart, JumpPointId, Point, RaceId, System, SystemId};

/// One side of a link between two systems.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JumpPoint {
    /// Its system.
    pub system: SystemId,
    /// Where it is.
    pub position: Point,
    /// The other side.
    pub link: Option<JumpPointId>,
}

/// A point from which a fleet can jump to any other of the same system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LagrangePoint {
    /// Where it is. It stays there.
    pub position: Point,
    /// The planet that it belongs to.
    pub planet: Option<BodyId>,
}

/// A way to set out: straight from the origin, or from the far end of a Lagrange jump.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// Where the last, straight leg starts.
    pub start: Point,
    pub km_before: f64,
    /// Indexes of the Lagrange points to enter and to leave by.
    pub jump: Option<(usize, usize)>,
}

impl System {
    /// The straight way, then for each Lagrange point the shortest way to come out of it.
    pub(crate) fn ways_from(&self, origin: Point) -> impl Iterator<Item = Way> {
        // The best entry is the nearest point, or the second nearest when the nearest is the exit.
        let mut nearest = [(f64::INFINITY, usize::MAX); 2];
        for (index, point) in self.lagrange_points.iter().enumerate() {
            let entry = (origin.distance(point.position), index);
            nearest = if entry < nearest[0] {
                [entry, nearest[0]]
            } else if entry < nearest[1] {
                [nearest[0], entry]
            } else {
                nearest
            };
        }
        let jumps = self.lagrange_points.iter().enumerate().filter_map(move |(exit, point)| {
            let (km_before, entry) = nearest[usize::from(nearest[0].1 == exit)];
            km_before.is_finite().then_some(Way { start: point.position, km_before, jump: Some((entry, exit)) })
        });
        std::iter::once(Way { start: origin, km_before: 0.0, jump: None }).chain(jumps)
    }

    /// The length of the shortest way, and its Lagrange jump if it has one.
    pub(crate) fn shortest_way(&self, from: Point, to: Point) -> (f64, Option<(usize, usize)>) {
        let ways = self.ways_from(from).map(|way| (way.km_before + way.start.distance(to), way.jump));
        ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is always the straight way")
    }

    /// The shortest travel distance, counting a jump between two different Lagrange points as nothing.
    pub fn travel_km(&self, from: Point, to: Point) -> f64 {
        self.shortest_way(from, to).0
    }
}

impl Chart {
    /// Where a jump point leads.
    pub fn far_side(&self, id: JumpPointId) -> Option<&JumpPoint> {
        self.jump_points.get(&self.jump_points.get(&id)?.link?)
    }

    /// Visits the systems that a race can reach by jump points that it has explored, nearest first, until one answers.
    ///
    /// `visit` gets each system once, with the point of arrival. The answer comes with the jump points that lead there.
    pub fn explore<T>(
        &self,
        race: RaceId,
        system: SystemId,
        from: Point,
        mut visit: impl FnMut(SystemId, Point) -> Option<T>,
    ) -> Option<(T, Vec<JumpPointId>)> {
        if let Some(answer) = visit(system, from) {
            return Some((answer, Vec::new()));
        }
        let mut exits = FxHashMap::<_, Vec<_>>::default();
        for (&id, _) in self.races.get(&race)?.knowledge.jump_points.iter().filter(|(_, survey)| survey.explored) {
            if let Some(point) = self.jump_points.get(&id) {
                exits.entry(point.system).or_default().push((id, point.position));
            }
        }
        let (mut visited, mut came_by, mut queue) =
            (FxHashSet::from_iter([system]), FxHashMap::default(), BinaryHeap::new());
        let (mut system, mut at, mut km, mut last) = (system, from, 0.0, None);
        loop {
            for &(exit, position) in exits.get(&system).into_iter().flatten() {
                // The bits of distances order as the distances do.
                queue.push(Reverse(((km + self.systems.get(&system)?.travel_km(at, position)).to_bits(), exit, last)));
            }
            let (bits, exit, before, far) =
                std::iter::from_fn(|| queue.pop()).find_map(|Reverse((bits, exit, before))| {
                    Some((bits, exit, before, self.far_side(exit).filter(|_| !came_by.contains_key(&exit))?))
                })?;
            came_by.insert(exit, before);
            (system, at, km, last) = (far.system, far.position, f64::from_bits(bits), Some(exit));
            if visited.insert(system)
                && let Some(answer) = visit(system, at)
            {
                let mut route: Vec<_> = std::iter::successors(last, |exit| came_by[exit]).collect();
                route.reverse();
                return Some((answer, route));
            }
        }
    }
}
