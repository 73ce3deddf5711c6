//! Where every unit of ore came from, and where it went.

use serde::{Deserialize, Serialize};

use super::Mine;
use crate::world::{MaterialId, ZoneId};

/// The units that have entered and left one zone's layer of one material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flows {
    /// In nodes that grew here. Gravel counts as growing back as fast as it is taken.
    pub grown: u64,
    /// In nodes that came from a game server.
    pub imported: u64,
    /// Taken by drills.
    pub extracted: u64,
    /// Left in nodes that nobody touched for seven days.
    pub expired: u64,
    /// Left in nodes that a zone start deleted.
    pub culled: u64,
}

/// One zone and material in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LedgerLine {
    /// The zone.
    pub zone: ZoneId,
    /// The material.
    pub material: MaterialId,
    /// The units on its tiles now.
    pub in_ground: u64,
    /// What came and went.
    #[serde(flatten)]
    pub flows: Flows,
}

impl LedgerLine {
    /// Whether grown + imported = in the ground + extracted + expired + culled. Only an edit by hand breaks this.
    pub fn balances(&self) -> bool {
        let Flows { grown, imported, extracted, expired, culled } = self.flows;
        let sum = |units: &[u64]| units.iter().copied().map(u128::from).sum::<u128>();
        sum(&[grown, imported]) == sum(&[self.in_ground, extracted, expired, culled])
    }
}

impl Mine {
    /// The ledger, by zone and material.
    pub fn ledger(&self) -> impl Iterator<Item = LedgerLine> + '_ {
        self.fields.iter().map(|field| LedgerLine {
            zone: field.zone,
            material: field.material,
            in_ground: field.in_ground(),
            flows: field.account.flows,
        })
    }
}
