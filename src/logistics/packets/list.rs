//! The packets in flight, laid out so that moving them reads only what it needs.

use std::collections::BTreeSet;
use std::fmt;

use rayon::prelude::*;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::flight::{End, Flight};
use crate::Result;
use crate::error::ensure;
use crate::logistics::{ColonyId, Happening, LossCause, Minerals, PacketId, Point, RaceId, Seconds, SystemId, Tons};

/// The route of a row whose packet is gone.
pub(super) const GONE: u32 = 0;

/// A mineral packet. It knows nothing of its source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packet {
    /// Its ID.
    pub id: PacketId,
    /// The race that launched it.
    pub race: RaceId,
    /// The system that it was launched in.
    pub system: SystemId,
    /// The colony that it was sent to.
    pub destination: ColonyId,
    /// What it carries.
    pub contents: Minerals,
    /// The sum of that at launch, for display.
    pub size: Tons,
    /// In km/s.
    pub speed: Decimal,
    /// Where it is.
    pub position: Point,
    /// Where it was launched: the game's `LastXcor` and `LastYcor`, which movement never advances.
    pub launched_at: Point,
    /// Where it was when the last increment began.
    pub increment_start: Point,
}

impl Packet {
    /// The same packet, just launched from `point`.
    #[must_use]
    pub fn starting_at(self, point: Point) -> Self {
        Self { position: point, launched_at: point, increment_start: point, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.speed >= Decimal::ZERO, "the packet's speed is {}, below 0", self.speed);
        self.contents.check_not_negative("the packet's load")?;
        [self.position, self.launched_at, self.increment_start].into_iter().try_for_each(Point::check)
    }

    pub(crate) fn lost(&self, cause: LossCause) -> Happening {
        let Self { id: packet, destination, position: at, size, contents, .. } = *self;
        Happening::Lost { packet, destination, at, size, contents, cause }
    }
}

/// A column of positions.
#[derive(Clone, Default)]
pub(super) struct Positions {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

impl Positions {
    fn at(&self, row: usize) -> Point {
        Point::new(self.x[row], self.y[row])
    }

    fn push(&mut self, point: Point) {
        self.x.push(point.x);
        self.y.push(point.y);
    }
}

/// The packets in flight, in order of ID.
///
/// A row is one index into every column. The rows of packets that are gone stay until they are a quarter of all.
#[derive(Clone, Default)]
pub struct Packets {
    /// Each packet as it was added. Its two moving positions are out of date.
    pub(super) records: Vec<Packet>,
    pub(super) positions: Positions,
    starts: Positions,
    /// One more than an index into `destinations`, or [`GONE`].
    pub(super) routes: Vec<u32>,
    pub(super) destinations: Vec<ColonyId>,
    route_to: FxHashMap<ColonyId, u32>,
    /// The km that the first rows cover in a sub-pulse of `stride_length`, so that flight needs no decimals.
    pub(super) strides: Vec<f64>,
    pub(super) stride_length: Seconds,
    /// Memory for the next flight's positions.
    pub(super) spare: Positions,
    gone: usize,
    pub(crate) stalled: BTreeSet<PacketId>,
    pub(crate) last_id: PacketId,
}

impl Packets {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.routes.len() - self.gone
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All of them, in order of ID.
    pub fn iter(&self) -> impl Iterator<Item = Packet> {
        (0..self.routes.len()).filter(|&row| self.routes[row] != GONE).map(|row| self.row(row))
    }

    /// One of them.
    pub fn get(&self, id: PacketId) -> Option<Packet> {
        let row = self.records.binary_search_by_key(&id, |packet| packet.id).ok()?;
        (self.routes[row] != GONE).then(|| self.row(row))
    }

    /// Whether a packet could not find its destination in the last increment.
    pub fn is_stalled(&self, id: PacketId) -> bool {
        self.stalled.contains(&id)
    }

    /// The last ID issued.
    pub fn last_id(&self) -> PacketId {
        self.last_id
    }

    pub(super) fn row(&self, row: usize) -> Packet {
        Packet { position: self.positions.at(row), increment_start: self.starts.at(row), ..self.records[row] }
    }

    pub(crate) fn issue_id(&mut self) -> PacketId {
        self.last_id.0 += 1;
        self.last_id
    }

    /// Fills an empty list with saved packets. IDs go on from `last_id`, or from a higher one among them.
    pub fn restore(&mut self, mut packets: Vec<Packet>, last_id: PacketId) -> Result<()> {
        ensure!(self.routes.is_empty(), "packets can be restored only into an empty list");
        packets.sort_by_key(|packet| packet.id);
        let mut previous = None;
        for packet in &packets {
            ensure!(previous.replace(packet.id) != Some(packet.id), "two packets have the ID {}", packet.id);
            packet.check().map_err(|error| error.within(format!("packet {}", packet.id)))?;
        }
        self.last_id = last_id.max(previous.unwrap_or_default());
        self.extend(packets.into_par_iter());
        Ok(())
    }

    /// Adds a packet whose ID is above all others.
    pub(crate) fn push(&mut self, packet: &Packet) {
        self.extend([packet.clone()].into_par_iter());
    }

    /// Adds packets whose IDs rise, from above all others.
    pub(super) fn extend(&mut self, packets: impl IndexedParallelIterator<Item = Packet>) {
        self.records.par_extend(packets);
        for packet in &self.records[self.routes.len()..] {
            let route = self.route_to.entry(packet.destination).or_insert_with(|| {
                self.destinations.push(packet.destination);
                self.destinations.len() as u32
            });
            self.routes.push(*route);
            self.positions.push(packet.position);
            self.starts.push(packet.increment_start);
        }
    }

    /// The packets that a flight brings to their destinations, each with its sub-pulse.
    pub(crate) fn arrivals(&self, flight: &Flight) -> impl Iterator<Item = (PacketId, i64)> {
        let arrivals = flight.endings.iter().filter(|ending| ending.end == End::Arrived);
        arrivals.map(|ending| (self.records[ending.row].id, ending.pulse))
    }

    /// Takes on the outcome of a flight.
    pub(crate) fn land(&mut self, flight: Flight) {
        let before = std::mem::replace(&mut self.positions, flight.positions);
        self.spare = std::mem::replace(&mut self.starts, before);
        let stalls = flight.endings.iter().filter(|ending| ending.end == End::Stalled);
        self.stalled = stalls.map(|ending| self.records[ending.row].id).collect();
        self.remove(flight.endings.iter().filter(|ending| ending.end != End::Stalled).map(|ending| ending.row));
    }

    pub(crate) fn remove_system(&mut self, system: SystemId) {
        let in_system = |&row: &usize| self.routes[row] != GONE && self.records[row].system == system;
        let rows: Vec<_> = (0..self.routes.len()).filter(in_system).collect();
        for &row in &rows {
            self.stalled.remove(&self.records[row].id);
        }
        self.remove(rows.into_iter());
    }

    fn remove(&mut self, rows: impl Iterator<Item = usize>) {
        for row in rows {
            self.routes[row] = GONE;
            self.gone += 1;
        }
        if self.gone * 4 > self.routes.len() {
            let Self { records, positions, starts, strides, routes, .. } = self;
            let numbers = [&mut positions.x, &mut positions.y, &mut starts.x, &mut starts.y, strides];
            numbers.into_iter().for_each(|column| compact(column, routes));
            compact(records, routes);
            routes.retain(|&route| route != GONE);
            self.gone = 0;
        }
    }
}

fn compact<T>(column: &mut Vec<T>, routes: &[u32]) {
    let mut routes = routes.iter();
    column.retain(|_| routes.next() != Some(&GONE));
}

impl PartialEq for Packets {
    fn eq(&self, other: &Self) -> bool {
        self.last_id == other.last_id && self.stalled == other.stalled && self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Packets {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
