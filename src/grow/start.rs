//! Where a node starts: uniformly among the legal tiles.
//!
//! A fixed number of draws over the whole zone nearly always finds one. If they all miss, one more draw picks
//! among the legal tiles in row order, so a start is found whenever one exists.

use super::Layer;
use super::random::Stream;
use crate::world::{Mask, Rect, Tile};

pub(crate) const START_DRAWS: u32 = 256;

/// With more nodes than this, keeping a mask of the legal tiles is faster than testing every box.
const MOST_BOXES_TO_SCAN: usize = 96;

/// The nodes that a layer has so far, as far as they matter to the next one's start.
pub struct Placer<'a> {
    layer: &'a Layer,
    boxes: Vec<Rect>,
    legal: Option<LegalTiles>,
}

impl<'a> Placer<'a> {
    /// An empty layer.
    pub fn new(layer: &'a Layer) -> Self {
        Self { layer, boxes: Vec::with_capacity(16), legal: None }
    }

    /// A layer that has nodes with these boxes.
    pub fn holding(layer: &'a Layer, boxes: impl IntoIterator<Item = Rect>) -> Self {
        let mut placer = Self::new(layer);
        placer.boxes.extend(boxes);
        placer
    }

    /// The layer.
    pub fn layer(&self) -> &'a Layer {
        self.layer
    }

    /// How many nodes it has.
    pub fn placed(&self) -> u32 {
        self.boxes.len() as u32
    }

    /// Adds a node's box, which must have a tile in the zone.
    pub fn add(&mut self, area: Rect) {
        self.boxes.push(area);
        if let Some(legal) = &mut self.legal {
            legal.remove_around(area, self.layer.spacing());
        }
    }

    pub(super) fn find_start(&mut self, random: Stream) -> Option<Tile> {
        let (starts, spacing) = (self.layer.starts(), self.layer.spacing());
        if self.boxes.len() > MOST_BOXES_TO_SCAN {
            self.legal_tiles();
        }
        let is_legal = |&tile: &Tile| match &self.legal {
            Some(legal) => legal.mask.contains(tile),
            None => {
                starts.contains(tile) && self.boxes.iter().all(|area| area.distance_squared(tile) >= spacing * spacing)
            }
        };
        let draw = |index: u32| {
            Tile::new(random.below(2 * index, starts.width()), random.below(2 * index + 1, starts.height()))
        };
        (0..START_DRAWS).map(draw).find(is_legal).or_else(|| self.legal_tiles().pick(random))
    }

    fn legal_tiles(&mut self) -> &LegalTiles {
        self.legal.get_or_insert_with(|| {
            let mask = Mask::clone(self.layer.starts());
            let mut legal = LegalTiles { row_counts: (0..mask.height()).map(|y| mask.row_count(y)).collect(), mask };
            self.boxes.iter().for_each(|&area| legal.remove_around(area, self.layer.spacing()));
            legal
        })
    }
}

struct LegalTiles {
    mask: Mask,
    row_counts: Vec<u32>,
}

impl LegalTiles {
    fn remove_around(&mut self, area: Rect, spacing: u32) {
        let Some(reach) = spacing.checked_sub(1) else { return };
        for y in area.y.saturating_sub(reach)..(area.rows().end + reach).min(self.mask.height()) {
            if self.row_counts[y as usize] > 0 {
                let aside = (spacing * spacing - 1 - area.distance_squared(Tile::new(area.x, y))).isqrt();
                self.mask.set_span(y, area.x.saturating_sub(aside)..area.columns().end + aside, false);
                self.row_counts[y as usize] = self.mask.row_count(y);
            }
        }
    }

    fn pick(&self, random: Stream) -> Option<Tile> {
        let mut skip = random.below(2 * START_DRAWS, self.row_counts.iter().sum());
        for (y, &count) in (0..).zip(&self.row_counts) {
            if skip < count {
                return self.mask.columns(y).nth(skip as usize).map(|x| Tile::new(x, y));
            }
            skip -= count;
        }
        None
    }
}
