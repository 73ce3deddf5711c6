//! What a commit holds, and what the commits of a log add up to.
//!
//! A commit records results, never requests, so reading it back needs neither terrain nor the rules of mining.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::receipts::Receipt;
use crate::formats::blob;
use crate::grow::Ending;
use crate::mine::saved::{Account, Changes, Counters, Mined, Place};
use crate::mine::{Deposit, Event, KEPT_EVENTS, Seconds};
use crate::world::{Node, Rect, ZoneId};
use crate::{Error, Result};

/// A row of `mineralnodes`, with what other tables say of it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedNode {
    pub id: i64,
    pub place: Place,
    pub area: Rect,
    pub data: Vec<u8>,
    pub short: Option<Ending>,
    pub born: Seconds,
    pub touched: Seconds,
}

/// The log holds these in the wire format of `postcard`, so a change to any of their parts needs a new version.
#[derive(Serialize, Deserialize)]
pub(super) struct Commit {
    pub counters: Counters,
    pub accounts: Vec<(Place, Account)>,
    grown: Vec<PackedNode>,
    mined: Vec<(i64, Mined)>,
    pub events: Vec<Event>,
    pub receipts: Vec<Receipt>,
}

impl Commit {
    pub fn new(Changes { counters, accounts, grown, mined, events }: Changes, receipts: Vec<Receipt>) -> Self {
        let pack = |(place, deposit): (Place, &Deposit)| {
            let (node, short, born, touched) = (deposit.node(), deposit.short(), deposit.born(), deposit.touched());
            Some(PackedNode {
                id: deposit.id()?,
                place,
                area: node.area,
                data: blob::encode(node),
                short,
                born,
                touched,
            })
        };
        let grown = if grown.is_empty() { Vec::new() } else { grown.into_par_iter().filter_map(pack).collect() };
        Self { counters, accounts, grown, mined, events, receipts }
    }

    /// Whether it changes nothing but, perhaps, the counters.
    pub fn is_idle(&self) -> bool {
        self.accounts.is_empty() && self.events.is_empty() && self.receipts.is_empty()
    }
}

/// The changes that `ore.db` does not hold yet.
#[derive(Default)]
pub(super) struct Pending {
    pub counters: Option<Counters>,
    pub accounts: BTreeMap<Place, Account>,
    pub grown: BTreeMap<(ZoneId, i64), PackedNode>,
    pub mined: FxHashMap<i64, Mined>,
    pub gone: FxHashSet<i64>,
    pub events: Vec<Event>,
    pub receipts: Vec<Receipt>,
}

impl Pending {
    pub fn add(&mut self, commit: Commit) {
        self.counters = Some(commit.counters);
        self.accounts.extend(commit.accounts);
        self.grown.extend(commit.grown.into_iter().map(|node| ((node.place.0, node.id), node)));
        for (id, Mined { touched, tiles }) in commit.mined {
            let mined = self.mined.entry(id).or_default();
            mined.touched = touched;
            mined.tiles.extend(tiles);
        }
        for (zone, id) in commit.events.iter().filter(|e| e.kind.ends_node()).filter_map(|e| Some((e.zone, e.node?))) {
            self.mined.remove(&id);
            if self.grown.remove(&(zone, id)).is_none() {
                self.gone.insert(id);
            }
        }
        self.events.extend(&commit.events[commit.events.len().saturating_sub(KEPT_EVENTS)..]);
        self.receipts.extend(commit.receipts);
    }

    /// The node's ore as it is now, and when it was last touched.
    pub fn unpack(&self, packed: &PackedNode) -> Result<(Node, Seconds)> {
        let mut node = blob::decode(packed.area, &packed.data)?;
        let Some(Mined { touched, tiles }) = self.mined.get(&packed.id) else { return Ok((node, packed.touched)) };
        for &(index, amount) in tiles {
            let outside = || Error::invalid("the log has mined a tile outside its box");
            *node.amounts.get_mut(index as usize).ok_or_else(outside)? = amount;
        }
        Ok((node, *touched))
    }

    /// The same, packed.
    pub fn update(&self, packed: PackedNode) -> Result<PackedNode> {
        if !self.mined.contains_key(&packed.id) {
            return Ok(packed);
        }
        let (node, touched) = self.unpack(&packed)?;
        Ok(PackedNode { data: blob::encode(&node), touched, ..packed })
    }
}
