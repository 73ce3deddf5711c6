//! The movement pass done the direct way: every packet in turn, looking everything up in every sub-pulse.

use orefield::logistics::packets::Packet;
use orefield::logistics::{BodyId, ColonyId, Decimal, Minerals, Point, Pulses, World, decimal};
use rustc_hash::FxHashMap;

#[derive(Clone)]
struct Receiver {
    body: BodyId,
    npr: bool,
    stock: Minerals,
    changes: Minerals,
    received: Minerals,
}

#[derive(Clone)]
pub struct Direct {
    colonies: FxHashMap<ColonyId, Receiver>,
    bodies: FxHashMap<BodyId, Point>,
    /// Each packet and its removal mark.
    packets: Vec<(Packet, bool)>,
    /// The second of the increment at which each packet arrived, and its ID.
    pub arrivals: Vec<(i64, i64)>,
}

impl Direct {
    pub fn of(world: &World) -> Self {
        let colonies = world.colonies().iter().map(|(&id, colony)| {
            let (books, npr) = (colony.books, world.chart().races[&colony.race].npr);
            (
                id,
                Receiver {
                    body: colony.body,
                    npr,
                    stock: books.stock,
                    changes: books.changes,
                    received: books.received,
                },
            )
        });
        Self {
            colonies: colonies.collect(),
            bodies: world.chart().bodies.iter().map(|(&id, body)| (id, body.position)).collect(),
            packets: world.packets().iter().map(|packet| (packet, false)).collect(),
            arrivals: Vec::new(),
        }
    }

    pub fn increment(&mut self, pulses: Pulses) {
        self.arrivals.clear();
        for (packet, _) in &mut self.packets {
            packet.increment_start = packet.position;
        }
        let mut time = 0;
        let full = std::iter::repeat_n(pulses.length.0, pulses.count as usize);
        for seconds in full.chain([pulses.rest.0]).filter(|&seconds| seconds > 0) {
            time += seconds;
            self.pulse(seconds, time);
        }
    }

    fn pulse(&mut self, seconds: i64, time: i64) {
        for (packet, marked) in &mut self.packets {
            let Some(colony) = self.colonies.get_mut(&packet.destination) else {
                *marked = true;
                continue;
            };
            let to = self.bodies.get(&colony.body).copied().unwrap_or_default();
            if to.x == 0.0 && to.y == 0.0 {
                continue;
            }
            let reach = decimal::to_f64(packet.speed * Decimal::from(seconds));
            let (dx, dy) = (to.x - packet.position.x, to.y - packet.position.y);
            let distance = (dx * dx + dy * dy).sqrt();
            if reach >= distance {
                for (index, tons) in packet.contents.0.into_iter().enumerate() {
                    colony.stock.0[index] += tons;
                    colony.changes.0[index] += tons;
                    if !colony.npr {
                        colony.received.0[index] += tons;
                    }
                }
                self.arrivals.push((time, packet.id.0));
                *marked = true;
            } else {
                packet.position.x += dx * (reach / distance);
                packet.position.y += dy * (reach / distance);
            }
        }
        self.packets.retain(|(_, marked)| !marked);
    }

    /// Whether every packet, position and book is exactly the world's.
    pub fn agrees_with(&self, world: &World) -> bool {
        let same_books = world.colonies().iter().all(|(id, colony)| {
            let (ours, theirs) = (&self.colonies[id], colony.books);
            (ours.stock, ours.changes, ours.received) == (theirs.stock, theirs.changes, theirs.received)
        });
        same_books && world.packets().iter().eq(self.packets.iter().map(|(packet, _)| packet.clone()))
    }
}
