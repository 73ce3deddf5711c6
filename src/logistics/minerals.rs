//! The eleven minerals, and an amount of each.

use std::ops::{Index, IndexMut};
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A mass.
pub type Tons = Decimal;

macro_rules! minerals {
    ($($name:ident)+) => {
        /// A mineral.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Mineral {
            $(#[doc = concat!(stringify!($name), ".")] $name,)+
        }

        impl Mineral {
            /// All of them, in the game's order.
            pub const ALL: [Self; 11] = [$(Self::$name,)+];
            /// Their names, which are also the names of their columns.
            pub const NAMES: [&str; 11] = [$(stringify!($name),)+];
        }
    };
}

minerals!(Duranium Neutronium Corbomite Tritanium Boronide Mercassium Vendarite Sorium Uridium Corundium Gallicite);

impl Mineral {
    /// Its name.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Mineral {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|mineral| mineral.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::invalid(format!("{name:?} is not a mineral; they are {}", Self::NAMES.join(", "))))
    }
}

/// An amount of each mineral, in the game's order. Its arithmetic gives None on overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Minerals(pub [Decimal; 11]);

impl Minerals {
    /// Nothing of any.
    pub const ZERO: Self = Self([Decimal::ZERO; 11]);

    /// These amounts, and nothing of the others.
    pub fn of(amounts: impl IntoIterator<Item = (Mineral, Decimal)>) -> Self {
        let mut minerals = Self::ZERO;
        amounts.into_iter().for_each(|(mineral, amount)| minerals[mineral] = amount);
        minerals
    }

    /// The minerals whose amount is not zero.
    pub fn present(&self) -> impl Iterator<Item = (Mineral, Decimal)> + use<> {
        Mineral::ALL.into_iter().zip(self.0).filter(|(_, amount)| !amount.is_zero())
    }

    /// The sum, added in the game's order.
    pub fn total(&self) -> Option<Tons> {
        self.present().try_fold(Decimal::ZERO, |sum, (_, amount)| sum.checked_add(amount))
    }

    /// Both together.
    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.updated(other, Decimal::checked_add)
    }

    /// What is left after taking `other`.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.updated(other, Decimal::checked_sub)
    }

    /// Each amount that is not zero, changed by `change`.
    pub fn map(&self, mut change: impl FnMut(Mineral, Decimal) -> Option<Decimal>) -> Option<Self> {
        let mut result = Self::ZERO;
        for (mineral, amount) in self.present() {
            result[mineral] = change(mineral, amount)?;
        }
        Some(result)
    }

    fn updated(&self, other: &Self, update: impl Fn(Decimal, Decimal) -> Option<Decimal>) -> Option<Self> {
        let mut result = *self;
        for (mineral, amount) in other.present() {
            result[mineral] = update(self[mineral], amount)?;
        }
        Some(result)
    }

    /// Fails if an amount is below zero.
    pub(crate) fn check_not_negative(&self, what: &str) -> Result<()> {
        match self.present().find(|(_, amount)| amount.is_sign_negative()) {
            Some((mineral, amount)) => {
                Err(Error::invalid(format!("{what} of {} is {amount}, below 0", mineral.name())))
            }
            None => Ok(()),
        }
    }
}

impl Serialize for Minerals {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.map(super::decimal::Digits).serialize(serializer)
    }
}

impl Index<Mineral> for Minerals {
    type Output = Decimal;

    fn index(&self, mineral: Mineral) -> &Decimal {
        &self.0[mineral as usize]
    }
}

impl IndexMut<Mineral> for Minerals {
    fn index_mut(&mut self, mineral: Mineral) -> &mut Decimal {
        &mut self.0[mineral as usize]
    }
}
