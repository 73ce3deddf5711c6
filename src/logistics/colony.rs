//! A colony, which the game's tables call a population.

use rust_decimal::Decimal;

use super::{BodyId, ColonyId, Minerals, RaceId, SystemId};
use crate::Result;
use crate::error::ensure;

/// A colony.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Colony {
    /// Its name.
    pub name: String,
    /// Its owner.
    pub race: RaceId,
    /// Its system.
    pub system: SystemId,
    /// Its body, which may be gone.
    pub body: BodyId,
    /// How many mass drivers it has. Only whole ones work.
    pub mass_drivers: Decimal,
    /// Where its packets go. It stays set when that colony is removed.
    pub destination: Option<ColonyId>,
    /// What the stockpile launch leaves alone. It may be negative.
    pub reserve: Minerals,
    /// Its stock and its records.
    pub books: Books,
    /// Its mines.
    pub mining: Mining,
    /// Tons a year that industry, training and terraforming take, after mining and before the launch.
    pub use_before_launch: Minerals,
    /// Tons a year that shipyards, refineries and supply production take, after the launch.
    pub use_after_launch: Minerals,
    /// Whether fleets can transfer fuel there.
    pub refuels: bool,
    /// Whether it has surface-to-orbit weapons.
    pub sto: bool,
}

/// What a colony holds, and its records of mass-driver traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Books {
    /// The stockpile.
    pub stock: Minerals,
    /// The record of mineral changes: arrivals less stockpile launches.
    pub changes: Minerals,
    /// The sum of its "Sent by Mass Driver" usage records, which only a player race keeps.
    pub sent: Minerals,
    /// The sum of its "Received from Mass Driver" usage records, which only a player race keeps.
    pub received: Minerals,
}

/// A colony's mining. The production figures are the caller's: tons a year of each mineral at accessibility 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mining {
    /// The production of the government's mines.
    pub government: Decimal,
    /// The production of the civilian complexes.
    pub civilian: Decimal,
    /// How many civilian mining complexes there are. Only whole ones cost or pay.
    pub complexes: Decimal,
    /// Whether a player race buys the civilian output, or else taxes it.
    pub purchase: bool,
}

impl Colony {
    /// Whether it has a whole mass driver.
    pub fn has_mass_driver(&self) -> bool {
        self.mass_drivers >= Decimal::ONE
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Mining { government, civilian, complexes, .. } = self.mining;
        let amounts = [
            ("the number of mass drivers", self.mass_drivers),
            ("mining production", government),
            ("civilian mining production", civilian),
            ("the number of civilian complexes", complexes),
        ];
        for (what, amount) in amounts {
            ensure!(amount >= Decimal::ZERO, "{what} is {amount}, below 0");
        }
        self.use_before_launch.check_not_negative("the use")?;
        self.use_after_launch.check_not_negative("the use")
    }
}
