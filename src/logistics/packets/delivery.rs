//! What becomes of the packets whose flight ends: arrivals, stalls and losses.

use rayon::prelude::*;

use super::flight::{End, Ending, Flight};
use super::{Packet, USAGE_RECEIVED};
use crate::Result;
use crate::logistics::decimal::OrOverflow;
use crate::logistics::{Books, ColonyId, Event, Happening, LossCause, Pulses, Totals, World};

/// Fewer items than this are not worth another thread.
const GRAIN: usize = 64;

/// The effects of a flight, not yet part of the world.
pub(crate) struct Deliveries {
    /// The receivers' books, in order of ID.
    books: Vec<(ColonyId, Books)>,
    pub(super) totals: Totals,
    events: Vec<Event>,
}

impl Deliveries {
    pub fn work_out(world: &World, flight: &Flight, pulses: Pulses) -> Result<Self> {
        let packets = &world.packets;
        let mut endings = flight.endings.clone();
        endings.retain(|ending| ending.end != End::Stalled || !packets.is_stalled(packets.records[ending.row].id));
        // Decimal addition rounds, so each receiver takes its packets in the game's order: by sub-pulse, then by ID.
        endings.par_sort_by_key(|ending| ending.pulse);
        let arrivals = endings.iter().filter(|ending| ending.end == End::Arrived);
        let mut arrivals: Vec<_> = arrivals.map(|ending| (packets.routes[ending.row], ending.row)).collect();
        arrivals.par_sort_by_key(|&(route, _)| route);
        let by_receiver: Vec<_> = arrivals.chunk_by(|a, b| a.0 == b.0).collect();
        let grain = if arrivals.len() < GRAIN { GRAIN } else { 1 };
        let received = by_receiver.par_iter().with_min_len(grain).map(|arrivals| {
            let receiver = packets.records[arrivals[0].1].destination;
            Ok((receiver, receive(world, receiver, arrivals.iter().map(|&(_, row)| &packets.records[row]))?))
        });
        let mut books = received.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
        books.sort_unstable_by_key(|&(id, _)| id);

        let mut totals = world.totals;
        for ending in endings.iter().filter(|ending| ending.end == End::Lost) {
            totals.lose(&packets.records[ending.row].contents)?;
        }
        let events = endings.par_iter().with_min_len(GRAIN).map(|&ending| event(world, ending, pulses)).collect();
        Ok(Self { books, totals, events })
    }

    /// A colony's books after the deliveries, if it had any.
    pub(super) fn books_of(&self, colony: ColonyId) -> Option<&Books> {
        self.books.binary_search_by_key(&colony, |&(id, _)| id).ok().map(|index| &self.books[index].1)
    }

    pub fn commit(self, world: &mut World) -> Vec<Event> {
        for (id, books) in self.books {
            world.colonies.entry(id).and_modify(|colony| colony.books = books);
        }
        world.totals = self.totals;
        self.events
    }
}

fn receive<'a>(world: &World, receiver: ColonyId, packets: impl Iterator<Item = &'a Packet>) -> Result<Books> {
    let colony = world.colony(receiver)?;
    let (mut books, keeps_records) = (colony.books, !world.chart.is_npr(colony.race));
    for Packet { id, contents, .. } in packets {
        let mut add = || {
            books.stock = books.stock.plus(contents).or_overflow("the stock")?;
            books.changes = books.changes.plus(contents).or_overflow("the record of changes")?;
            if keeps_records {
                books.received = books.received.plus(contents).or_overflow("the total received")?;
            }
            Ok(())
        };
        add()
            .map_err(|error: crate::Error| error.within(format!("colony {:?}, receiving packet {id}", colony.name)))?;
    }
    Ok(books)
}

fn event(world: &World, ending: Ending, pulses: Pulses) -> Event {
    let record = world.packets.row(ending.row);
    let Packet { id: packet, destination, size, contents, position, .. } = record;
    let what = match (ending.end, world.colonies.get(&destination)) {
        (End::Arrived, Some(colony)) => {
            let usage = (!world.chart.is_npr(colony.race)).then_some(USAGE_RECEIVED);
            Happening::Arrived { packet, destination, at: world.chart.position_of(colony.body), size, contents, usage }
        }
        (End::Stalled, _) => Happening::Stalled { packet, destination, at: position, size },
        _ => record.lost(LossCause::DestinationRemoved),
    };
    Event { time: world.clock.now + pulses.end_of(ending.pulse), what }
}
