//! Points in an R-tree, and the two questions that the rules ask of them.

use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};

use crate::logistics::{Point, System};

/// Where the caller keeps the thing at a point.
pub type Slot = u32;

#[derive(Clone, PartialEq)]
struct Entry(Point, Slot);

impl RTreeObject for Entry {
    type Envelope = AABB<[f64; 2]>;

    /// The tree chooses by area, so points on one line would be all alike to it without some width.
    fn envelope(&self) -> Self::Envelope {
        square(self.0, 1.0)
    }
}

fn square(Point { x, y }: Point, half: f64) -> AABB<[f64; 2]> {
    AABB::from_bounds([x - half, y - half], [x + half, y + half])
}

#[derive(Clone)]
struct Shape;

impl RTreeParams for Shape {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = 8;
    const REINSERTION_COUNT: usize = 0;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

#[derive(Clone, Default)]
pub struct Index(RTree<Entry, Shape>);

impl Index {
    /// The points, in slots from 0.
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        Self(RTree::bulk_load_with_params(points.zip(0..).map(|(point, slot)| Entry(point, slot)).collect()))
    }

    pub fn insert(&mut self, point: Point, slot: Slot) {
        self.0.insert(Entry(point, slot));
    }

    pub fn remove(&mut self, point: Point, slot: Slot) {
        self.0.remove(&Entry(point, slot));
    }

    /// Of the points that differ from `centre` by less than `km` on each axis, the one of lowest rank.
    pub fn first_within<R: Ord>(&self, centre: Point, km: f64, rank: impl Fn(Slot) -> R) -> Option<Slot> {
        let near = self.0.locate_in_envelope_intersecting(square(centre, km));
        let near = near.filter(|Entry(at, _)| (at.x - centre.x).abs() < km && (at.y - centre.y).abs() < km);
        near.map(|entry| entry.1).min_by_key(|&slot| rank(slot))
    }

    /// Of the points that have a rank, the one with the shortest way from `origin`, and its length. Lower ranks win ties.
    pub fn nearest<R: Ord>(
        &self,
        origin: Point,
        system: &System,
        rank: impl Fn(Slot) -> Option<R>,
    ) -> Option<(Slot, f64)> {
        let mut best = Best { km: f64::INFINITY, found: None };
        for way in system.ways_from(origin) {
            if way.km_before <= best.km {
                best.search(self.0.root(), way.start, way.km_before, &rank);
            }
        }
        best.found.map(|(_, slot)| (slot, best.km))
    }
}

struct Best<R> {
    km: f64,
    found: Option<(R, Slot)>,
}

impl<R: Ord> Best<R> {
    fn search(&mut self, node: &ParentNode<Entry>, from: Point, km_before: f64, rank: &impl Fn(Slot) -> Option<R>) {
        let least = |child: &RTreeNode<Entry>| match child {
            RTreeNode::Leaf(Entry(point, _)) => km_before + from.distance(*point),
            RTreeNode::Parent(parent) => km_before + parent.envelope().distance_2(&[from.x, from.y]).sqrt(),
        };
        let mut children: smallvec::SmallVec<[_; 9]> =
            node.children().iter().map(|child| (least(child), child)).collect();
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (km, child) in children {
            match child {
                _ if km > self.km => return,
                RTreeNode::Parent(parent) => self.search(parent, from, km_before, rank),
                RTreeNode::Leaf(Entry(_, slot)) => {
                    let found = rank(*slot).map(|rank| (rank, *slot));
                    if found.is_some() && (km < self.km || found < self.found) {
                        *self = Self { km, found };
                    }
                }
            }
        }
    }
}
