//! The state of a game, and the ways to read it and add to it.

use std::collections::BTreeMap;

use super::decimal::OrOverflow;
use super::former::Former;
use super::ids::find;
use super::packets::{Packet, Packets};
use super::waypoints::{Salvo, Waypoints};
use super::{
    Chart, Clock, Colony, ColonyId, Event, Fleet, FleetId, Happening, Minerals, PacketId, RaceId, SalvoId, SystemId,
};
use crate::Result;
use crate::error::ensure;

/// Star systems with their colonies, packets, fleets and waypoints. A method that fails changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(crate) chart: Chart,
    pub(crate) clock: Clock,
    pub(crate) colonies: BTreeMap<ColonyId, Colony>,
    pub(crate) former: Former,
    pub(crate) packets: Packets,
    pub(crate) totals: Totals,
    pub(crate) waypoints: Waypoints,
    pub(crate) fleets: BTreeMap<FleetId, Fleet>,
    pub(crate) salvos: BTreeMap<SalvoId, Salvo>,
    pub(crate) last_salvo: SalvoId,
    /// What has happened during the action being applied. None at all other times.
    pub(crate) journal: Option<Vec<Happening>>,
}

/// Where minerals have come from and gone, apart from stockpiles and packets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// Taken from deposits.
    pub mined: Minerals,
    /// Kept by taxed civilian mines.
    pub taxed: Minerals,
    /// Taken by the colonies' other consumers.
    pub used: Minerals,
    /// Removed with packets and colonies.
    pub lost: Minerals,
}

impl Totals {
    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        Ok(Self {
            mined: self.mined.plus(&other.mined).or_overflow("the total mined")?,
            taxed: self.taxed.plus(&other.taxed).or_overflow("the total taxed away")?,
            used: self.used.plus(&other.used).or_overflow("the total used")?,
            lost: self.lost.plus(&other.lost).or_overflow("the total lost")?,
        })
    }

    pub(crate) fn lose(&mut self, minerals: &Minerals) -> Result<()> {
        *self = self.plus(&Self { lost: *minerals, ..Self::default() })?;
        Ok(())
    }
}

impl World {
    /// A world without colonies.
    pub fn new(chart: Chart, clock: Clock) -> Result<Self> {
        chart.check()?;
        clock.check()?;
        Ok(Self { chart, clock, ..Self::default() })
    }

    /// The races, systems and bodies.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The time.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The colonies.
    pub fn colonies(&self) -> &BTreeMap<ColonyId, Colony> {
        &self.colonies
    }

    /// One colony.
    pub fn colony(&self, id: ColonyId) -> Result<&Colony> {
        find(&self.colonies, id)
    }

    /// The packets in flight.
    pub fn packets(&self) -> &Packets {
        &self.packets
    }

    /// What has been mined, taxed away, used and lost.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Adds a colony, or replaces the one with this ID. Packets go to whichever colony has their destination's ID.
    pub fn put_colony(&mut self, id: ColonyId, colony: Colony) -> Result<()> {
        let check = || {
            ensure!(id.0 > 0, "its ID is {id}, but must be above 0");
            find(&self.chart.races, colony.race)?;
            find(&self.chart.systems, colony.system)?;
            colony.check()
        };
        check().map_err(|error| error.within(format!("colony {:?}", colony.name)))?;
        self.former.colonies.remove(&id);
        self.colonies.insert(id, colony);
        Ok(())
    }

    /// Adds a packet that is already in flight, and gives it the next ID.
    pub fn add_packet(&mut self, packet: Packet) -> Result<PacketId> {
        find(&self.chart.races, packet.race)?;
        find(&self.chart.systems, packet.system)?;
        packet.check()?;
        let id = self.packets.issue_id();
        self.packets.push(&Packet { id, ..packet });
        Ok(id)
    }

    /// The choices in a colony's Mass Driver Destination list, after None.
    pub fn destinations(&self, source: ColonyId) -> Result<Vec<ColonyId>> {
        let from = self.colony(source)?;
        // There is one survey record for each race and system, so sharing it means sharing both.
        let offered = |id: ColonyId, to: &Colony| {
            id != source && to.has_mass_driver() && (to.race, to.system) == (from.race, from.system)
        };
        let candidates = self.colonies.iter().filter(|&(&id, to)| from.has_mass_driver() && offered(id, to));
        Ok(candidates.map(|(&id, _)| id).collect())
    }

    /// The entry that the list shows as selected: the first with the name of the colony's destination.
    pub fn shown_destination(&self, source: ColonyId) -> Result<Option<ColonyId>> {
        let name = self.colony(source)?.destination.and_then(|id| self.colony_name(id));
        Ok(self.destinations(source)?.into_iter().find(|&id| self.colony_name(id) == name))
    }

    /// The game's estimate of the seconds to a colony's destination: a straight line at the base speed.
    pub fn travel_seconds(&self, source: ColonyId) -> Result<Option<f64>> {
        let from = self.colony(source)?;
        let to = from.destination.and_then(|id| self.colonies.get(&id));
        let km = to.map(|to| self.chart.position_of(from.body).distance(self.chart.position_of(to.body)));
        Ok(km.map(|km| km / f64::from(super::packets::BASE_SPEED)))
    }

    /// The packets that a race sees on its map of a system: those that it launched there.
    pub fn visible_packets(&self, race: RaceId, system: SystemId) -> impl Iterator<Item = Packet> {
        self.packets.iter().filter(move |packet| (packet.race, packet.system) == (race, system))
    }

    pub(crate) fn record(&mut self, what: Happening) {
        if let Some(journal) = &mut self.journal {
            journal.push(what);
        }
    }

    pub(crate) fn event(&self, what: Happening) -> Event {
        Event { time: self.clock.now, what }
    }
}
