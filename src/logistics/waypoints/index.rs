//! Points in a quadtree, and the two questions that the rules ask of them.
//!
//! Waypoints come and go one at a time, which a quadtree takes without rebalancing. With rstar's R-tree in its place,
//! inserting and matching took most of a batch's time.

use crate::logistics::{Point, System};

/// Where the caller keeps the thing at a point.
pub type Slot = u32;

/// A leaf with more points than this is split, unless its cell is already the smallest.
const LEAF_POINTS: usize = 32;
const SMALLEST_HALF_KM: f64 = 1.0;

#[derive(Clone)]
enum Node {
    Leaf(Vec<(Point, Slot)>),
    /// Bit 0 of a quarter's number is set for the high side in x, and bit 1 in y.
    Branch(Box<[Node; 4]>),
}

impl Default for Node {
    fn default() -> Self {
        Self::Leaf(Vec::new())
    }
}

/// A square. Its side is a power of two, so its edges are exact.
#[derive(Clone, Copy)]
struct Cell {
    centre: Point,
    half: f64,
}

impl Cell {
    fn quarter_of(self, point: Point) -> usize {
        usize::from(point.x >= self.centre.x) | usize::from(point.y >= self.centre.y) << 1
    }

    fn quarter(self, number: usize) -> Self {
        let half = self.half / 2.0;
        let shift = |bit: usize| [-half, half][number >> bit & 1];
        Self { centre: Point::new(self.centre.x + shift(0), self.centre.y + shift(1)), half }
    }

    /// Never more than the distance to a point inside, rounding included.
    fn distance(self, from: Point) -> f64 {
        let nearest = |at: f64, centre: f64| at.max(centre - self.half).min(centre + self.half);
        from.distance(Point::new(nearest(from.x, self.centre.x), nearest(from.y, self.centre.y)))
    }
}

#[derive(Clone)]
pub struct Index {
    root: Node,
    /// Centred on the origin, and doubled until it holds every point.
    cell: Cell,
}

impl Default for Index {
    fn default() -> Self {
        Self { root: Node::default(), cell: Cell { centre: Point::ORIGIN, half: SMALLEST_HALF_KM } }
    }
}

impl Index {
    /// The points, in slots from 0.
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        let mut index = Self::default();
        points.zip(0..).for_each(|(point, slot)| index.insert(point, slot));
        index
    }

    pub fn insert(&mut self, point: Point, slot: Slot) {
        while point.x.abs().max(point.y.abs()) >= self.cell.half && self.cell.half < 4.0 * Point::LIMIT_KM {
            self.cell.half *= 2.0;
            if let Node::Branch(quarters) = &mut self.root {
                for (number, quarter) in quarters.iter_mut().enumerate() {
                    // The old quarter is the corner of the new one that touches the origin.
                    let mut corners = Box::<[Node; 4]>::default();
                    corners[3 - number] = std::mem::take(quarter);
                    *quarter = Node::Branch(corners);
                }
            }
        }
        self.root.insert(self.cell, point, slot);
    }

    pub fn remove(&mut self, point: Point, slot: Slot) {
        self.root.remove(self.cell, point, slot);
    }

    /// Of the points that differ from `centre` by less than `km` on each axis, the one of lowest rank.
    pub fn first_within<R: Ord>(&self, centre: Point, km: f64, rank: impl Fn(Slot) -> R) -> Option<Slot> {
        let mut first = None;
        self.root.each_within(self.cell, centre, km, &mut |slot| {
            first = first.filter(|&first| rank(first) < rank(slot)).or(Some(slot));
        });
        first
    }

    /// Of the points that have a rank, the one with the shortest way from `origin`, and its length. Low ranks win ties.
    pub fn nearest<R: Ord>(
        &self,
        origin: Point,
        system: &System,
        rank: impl Fn(Slot) -> Option<R>,
    ) -> Option<(Slot, f64)> {
        let mut best = Best { km: f64::INFINITY, found: None };
        for way in system.ways_from(origin) {
            best.search(&self.root, self.cell, way.start, way.km_before, &rank);
        }
        best.found.map(|(_, slot)| (slot, best.km))
    }
}

impl Node {
    fn insert(&mut self, mut cell: Cell, point: Point, slot: Slot) {
        let mut node = self;
        loop {
            match node {
                Self::Branch(quarters) => {
                    let number = cell.quarter_of(point);
                    (node, cell) = (&mut quarters[number], cell.quarter(number));
                }
                Self::Leaf(points) if points.len() < LEAF_POINTS || cell.half <= SMALLEST_HALF_KM => {
                    return points.push((point, slot));
                }
                Self::Leaf(points) => {
                    let mut quarters = [(); 4].map(|()| Vec::with_capacity(LEAF_POINTS / 2));
                    points.iter().for_each(|&entry| quarters[cell.quarter_of(entry.0)].push(entry));
                    *node = Self::Branch(Box::new(quarters.map(Self::Leaf)));
                }
            }
        }
    }

    /// Branches that empty are dropped, so that moving points leave nothing behind.
    fn remove(&mut self, cell: Cell, point: Point, slot: Slot) {
        match self {
            Self::Leaf(points) => points.retain(|entry| entry.1 != slot),
            Self::Branch(quarters) => {
                let number = cell.quarter_of(point);
                quarters[number].remove(cell.quarter(number), point, slot);
                if quarters.iter().all(|quarter| matches!(quarter, Self::Leaf(points) if points.is_empty())) {
                    *self = Self::default();
                }
            }
        }
    }

    fn each_within(&self, cell: Cell, centre: Point, km: f64, visit: &mut impl FnMut(Slot)) {
        match self {
            Self::Leaf(points) => {
                let near = points.iter().filter(|(at, _)| (at.x - centre.x).abs().max((at.y - centre.y).abs()) < km);
                near.for_each(|&(_, slot)| visit(slot));
            }
            Self::Branch(quarters) => {
                let home = cell.quarter_of(centre);
                let crosses = |gap: f64| usize::from(gap.abs() < km);
                let crossed = crosses(centre.x - cell.centre.x) | crosses(centre.y - cell.centre.y) << 1;
                for number in (1..4).filter(|flip| flip & !crossed == 0).map(|flip| home ^ flip) {
                    quarters[number].each_within(cell.quarter(number), centre, km, visit);
                }
                quarters[home].each_within(cell.quarter(home), centre, km, visit);
            }
        }
    }
}

struct Best<R> {
    km: f64,
    found: Option<(R, Slot)>,
}

impl<R: Ord> Best<R> {
    fn search(&mut self, node: &Node, cell: Cell, from: Point, km_before: f64, rank: &impl Fn(Slot) -> Option<R>) {
        if km_before + cell.distance(from) > self.km {
            return;
        }
        match node {
            Node::Branch(quarters) => {
                for number in (0..4).map(|flip| cell.quarter_of(from) ^ flip) {
                    self.search(&quarters[number], cell.quarter(number), from, km_before, rank);
                }
            }
            Node::Leaf(points) => {
                let lengths = points.iter().map(|&(point, slot)| (km_before + from.distance(point), slot));
                // A rank costs a look at the caller's memory, so the leaf's nearest point is tried before the rest.
                let nearest = lengths.clone().min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(km, _)| km <= self.km);
                if nearest.is_some() {
                    nearest.into_iter().chain(lengths).for_each(|(km, slot)| self.consider(km, slot, rank));
                }
            }
        }
    }

    fn consider(&mut self, km: f64, slot: Slot, rank: &impl Fn(Slot) -> Option<R>) {
        if km <= self.km
            && let found @ Some(_) = rank(slot).map(|rank| (rank, slot))
            && (km < self.km || found < self.found)
        {
            *self = Self { km, found };
        }
    }
}
