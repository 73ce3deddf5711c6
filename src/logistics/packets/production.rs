//! The production tick of a construction cycle: mining, the civilian share, other consumers and the launch.
//!
//! Colonies tick in parallel. Packet IDs, wealth and totals are then settled in order of colony ID.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rust_decimal::Decimal;

use super::launch::{capacity, launch, positive_part};
use super::{BASE_SPEED, Deliveries, Packet, USAGE_SENT};
use crate::logistics::decimal::OrOverflow;
use crate::logistics::{
    BodyId, Books, Colony, ColonyId, Deposits, Event, Happening, Minerals, PacketId, RaceId, Seconds, Tons, Totals,
    World,
};
use crate::{Error, Result};

/// Wealth a year for each whole civilian mining complex.
const PURCHASE_COST: u32 = 250;
const TAX_INCOME: u32 = 125;
/// Fewer colonies than this are not worth another thread.
const GRAIN: usize = 32;

/// The effects of a production tick, not yet part of the world.
pub(crate) struct Production {
    /// One for each colony, in order of ID. All have succeeded.
    ticks: Vec<Result<Tick>>,
    deposits: Vec<(BodyId, Minerals)>,
    wealth: BTreeMap<RaceId, Decimal>,
    totals: Totals,
}

/// What one colony does.
#[derive(Default)]
struct Tick {
    books: Books,
    /// Only colonies that mine or consume have this.
    work: Option<Box<Work>>,
    stockpile: Sending,
}

#[derive(Default)]
struct Work {
    flows: Totals,
    wealth: Option<Happening>,
    civilian: Sending,
}

/// A launch. It may use up an ID without making a packet.
#[derive(Default)]
struct Sending {
    takes_id: bool,
    load: Option<Load>,
}

struct Load {
    contents: Minerals,
    size: Tons,
    speed: Decimal,
}

impl Production {
    pub fn work_out(world: &World, deliveries: &Deliveries, elapsed: Seconds) -> Result<Self> {
        let years = elapsed.years();
        let colonies: Vec<_> = world.colonies.iter().map(|(&id, colony)| (id, colony)).collect();
        let Extraction { mined, deposits } = extract(world, &colonies, years)?;
        let ticks = colonies.par_iter().with_min_len(GRAIN).with_max_len(16 * GRAIN).map(|&(id, colony)| {
            let mut tick = Tick { books: *deliveries.books_of(id).unwrap_or(&colony.books), ..Tick::default() };
            tick.run(id, colony, world.chart.is_npr(colony.race), mined.get(&id), years).map_err(blame(colony))?;
            Ok(tick)
        });
        let ticks: Vec<Result<Tick>> = ticks.collect();

        let (mut wealth, mut totals) = (BTreeMap::new(), deliveries.totals);
        for tick in &ticks {
            let Some(work) = &tick.as_ref().map_err(|error| Error::invalid(error.to_string()))?.work else { continue };
            totals = totals.plus(&work.flows)?;
            let (race, change) = match work.wealth {
                Some(Happening::Purchased { race, wealth, .. }) => (race, -wealth),
                Some(Happening::Taxed { race, wealth, .. }) => (race, wealth),
                _ => continue,
            };
            let balance: &mut Decimal = wealth.entry(race).or_insert(world.chart.races[&race].wealth);
            *balance = balance.checked_add(change).or_overflow("a race's wealth")?;
        }
        Ok(Self { ticks, deposits, wealth, totals })
    }

    /// Packets set out from where their bodies are now.
    pub fn commit(self, world: &mut World, events: &mut Vec<Event>) {
        let World { chart, colonies, packets, clock, .. } = world;
        let mut ticks: Vec<_> = colonies.iter_mut().zip(self.ticks.iter().flatten()).collect();
        ticks.par_iter_mut().with_min_len(16 * GRAIN).for_each(|((_, colony), tick)| colony.books = tick.books);

        enum Entry<'a> {
            Wealth(&'a Happening),
            Launch(usize),
        }
        let (mut entries, mut launches) = (Vec::with_capacity(ticks.len()), Vec::with_capacity(ticks.len()));
        for ((source, colony), tick) in &ticks {
            let work = tick.work.as_deref();
            entries.extend(work.and_then(|work| work.wealth.as_ref()).map(Entry::Wealth));
            let sendings = work.map(|work| (true, &work.civilian)).into_iter().chain([(false, &tick.stockpile)]);
            for (civilian, sending) in sendings.filter(|(_, sending)| sending.takes_id) {
                let id = packets.issue_id();
                if let Some(load) = &sending.load {
                    entries.push(Entry::Launch(launches.len()));
                    launches.push((id, **source, &**colony, civilian, load));
                }
            }
        }
        let first = packets.records.len();
        packets.extend(
            launches
                .par_iter()
                .with_min_len(16 * GRAIN)
                .map(|&(id, _, colony, _, load)| load.packet(id, colony).starting_at(chart.position_of(colony.body))),
        );
        events.par_extend(entries.par_iter().with_min_len(16 * GRAIN).map(|entry| {
            let what = match *entry {
                Entry::Wealth(what) => what.clone(),
                Entry::Launch(index) => {
                    let (packet, source, _, civilian, _) = launches[index];
                    let Packet { race, destination, system, position: at, size, speed, contents, .. } =
                        packets.records[first + index];
                    let usage = (!civilian && !chart.is_npr(race)).then_some(USAGE_SENT);
                    Happening::Launched {
                        packet,
                        source,
                        destination,
                        system,
                        at,
                        civilian,
                        size,
                        speed,
                        contents,
                        usage,
                    }
                }
            };
            Event { time: clock.now, what }
        }));

        for (id, tons) in self.deposits {
            chart.bodies.entry(id).and_modify(|body| body.deposits.get_or_insert_default().tons = tons);
        }
        for (id, wealth) in self.wealth {
            chart.races.entry(id).and_modify(|race| race.wealth = wealth);
        }
        world.totals = self.totals;
    }
}

impl Load {
    fn packet(&self, id: PacketId, source: &Colony) -> Packet {
        let Self { contents, size, speed } = *self;
        let (race, system, destination) = (source.race, source.system, source.destination.unwrap_or_default());
        Packet { id, race, system, destination, contents, size, speed, ..Packet::default() }
    }
}

impl Tick {
    fn run(
        &mut self,
        id: ColonyId,
        colony: &Colony,
        npr: bool,
        mined: Option<&Minerals>,
        years: Decimal,
    ) -> Result<()> {
        let capacity = if colony.destination.is_some() { capacity(colony.mass_drivers)? } else { Decimal::ZERO };
        if let Some(mined) = mined {
            self.share_out(id, colony, npr, mined, years)?;
        }
        self.consume(&colony.use_before_launch, years)?;
        if !capacity.is_zero() {
            let books = &mut self.books;
            let launch = launch(capacity, years, &books.stock, &colony.reserve)?;
            self.stockpile.takes_id = launch.takes_id;
            if let Some(super::Shipment { contents, size, speed, stock_after }) = launch.shipment {
                books.stock = stock_after;
                books.changes = books.changes.minus(&contents).or_overflow("the record of changes")?;
                if !npr {
                    books.sent = books.sent.plus(&contents).or_overflow("the total sent")?;
                }
                self.stockpile.load = Some(Load { contents, size, speed });
            }
        }
        self.consume(&colony.use_after_launch, years)
    }

    /// Divides what was mined among the stockpile, a civilian packet and the civilians themselves.
    fn share_out(&mut self, id: ColonyId, colony: &Colony, npr: bool, mined: &Minerals, years: Decimal) -> Result<()> {
        let (work, mining, race) = (self.work.get_or_insert_default(), colony.mining, colony.race);
        work.flows.mined = *mined;
        let mut local = *mined;
        if !npr && !mining.civilian.is_zero() {
            let rate = Decimal::from(if mining.purchase { PURCHASE_COST } else { TAX_INCOME });
            let wealth = rate.checked_mul(mining.complexes.trunc()).and_then(|yearly| yearly.checked_mul(years));
            let wealth = wealth.or_overflow("the wealth from civilian mining")?;
            work.wealth = Some(match mining.purchase {
                true => Happening::Purchased { race, colony: id, wealth },
                false => Happening::Taxed { race, colony: id, wealth },
            });
            if !mining.purchase || colony.destination.is_some() {
                let fraction = mining.civilian / production(colony)?;
                let share = mined.map(|_, tons| fraction.checked_mul(tons)).or_overflow("the civilian share")?;
                let rest = mined.map(|mineral, tons| tons.checked_sub(share[mineral]).map(positive_part));
                local = rest.or_overflow("the government's share")?;
                if mining.purchase {
                    let size = share.total().or_overflow("the civilian packet's size")?;
                    let load = (!size.is_zero()).then(|| Load { contents: share, size, speed: BASE_SPEED.into() });
                    work.civilian = Sending { takes_id: true, load };
                } else {
                    work.flows.taxed = share;
                }
            }
        }
        self.books.stock = self.books.stock.plus(&local).or_overflow("the stock")?;
        Ok(())
    }

    /// Takes what a consumer wants, as far as the stock goes.
    fn consume(&mut self, tons_a_year: &Minerals, years: Decimal) -> Result<()> {
        if tons_a_year.present().next().is_none() {
            return Ok(());
        }
        let (stock, flows) = (&mut self.books.stock, &mut self.work.get_or_insert_default().flows);
        let taken = tons_a_year.map(|mineral, tons| Some(tons.checked_mul(years)?.min(positive_part(stock[mineral]))));
        let taken = taken.or_overflow("the use of minerals")?;
        *stock = stock.minus(&taken).or_overflow("the stock")?;
        flows.used = flows.used.plus(&taken).or_overflow("the use of minerals")?;
        Ok(())
    }
}

#[derive(Default)]
struct Extraction {
    /// For each colony that has mines and found deposits left.
    mined: BTreeMap<ColonyId, Minerals>,
    deposits: Vec<(BodyId, Minerals)>,
}

/// Bodies are mined in parallel. Colonies that share one take their turns in order of ID.
fn extract(world: &World, colonies: &[(ColonyId, &Colony)], years: Decimal) -> Result<Extraction> {
    let has_mines = |colony: &Colony| !colony.mining.government.is_zero() || !colony.mining.civilian.is_zero();
    let mut miners: Vec<_> = colonies.par_iter().with_min_len(64 * GRAIN).filter(|(_, at)| has_mines(at)).collect();
    miners.sort_by_key(|(_, colony)| colony.body);
    let by_body: Vec<_> = miners.chunk_by(|a, b| a.1.body == b.1.body).collect();
    let dug = by_body.par_iter().with_min_len(GRAIN).filter_map(|miners| {
        let body = miners[0].1.body;
        let mut deposits = *world.chart.bodies.get(&body)?.deposits.clone()?;
        let turns =
            miners.iter().map(|&&(id, colony)| Ok((id, dig(&mut deposits, colony, years).map_err(blame(colony))?)));
        Some((turns.collect::<Result<Vec<_>>>(), body, deposits.tons))
    });
    let mut extraction = Extraction::default();
    for (turns, body, left) in dug.collect::<Vec<_>>() {
        extraction.mined.extend(turns?.into_iter().filter_map(|(id, mined)| Some((id, mined?))));
        extraction.deposits.push((body, left));
    }
    Ok(extraction)
}

/// What a colony takes from the deposits, or None if they are used up.
fn dig(deposits: &mut Deposits, colony: &Colony, years: Decimal) -> Result<Option<Minerals>> {
    if deposits.tons == Minerals::ZERO {
        return Ok(None);
    }
    let production = production(colony)?;
    let mined = deposits.tons.map(|mineral, left| {
        Some(production.checked_mul(deposits.accessibility[mineral])?.checked_mul(years)?.min(left))
    });
    let mined = mined.or_overflow("the amount mined")?;
    deposits.tons = deposits.tons.minus(&mined).or_overflow("the deposit")?;
    Ok(Some(mined))
}

fn production(colony: &Colony) -> Result<Decimal> {
    colony.mining.government.checked_add(colony.mining.civilian).or_overflow("the mining production")
}

fn blame(colony: &Colony) -> impl Fn(Error) -> Error {
    |error| error.within(format!("colony {:?}", colony.name))
}
