//! The stockpile launch: how much of each mineral leaves, and how fast.

use rayon::prelude::*;
use rust_decimal::Decimal;
use serde::Serialize;

use super::BASE_SPEED;
use crate::Result;
use crate::error::ensure;
use crate::logistics::decimal::{OrOverflow, digits};
use crate::logistics::{Minerals, Seconds, Tons};

const TONS_A_YEAR_PER_DRIVER: u32 = 5_000;

/// A stockpile that is ready to launch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    /// How many mass drivers the colony has.
    pub mass_drivers: Decimal,
    /// The time since the last construction cycle.
    pub elapsed: Seconds,
    /// What the colony holds.
    pub stock: Minerals,
    /// What it keeps back.
    pub reserve: Minerals,
}

/// What comes of an [`Export`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Launch {
    /// The elapsed time in years.
    #[serde(serialize_with = "digits")]
    pub years: Decimal,
    /// The most that may leave.
    #[serde(serialize_with = "digits")]
    pub budget: Tons,
    /// The packet, if there is one.
    #[serde(rename = "packet")]
    pub shipment: Option<Shipment>,
    /// Whether a packet ID is used up, which can happen without a packet.
    #[serde(skip)]
    pub takes_id: bool,
}

/// A new packet's load.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shipment {
    /// What it carries.
    pub contents: Minerals,
    /// The sum of that.
    #[serde(serialize_with = "digits")]
    pub size: Tons,
    /// In km/s: the emptier the packet, the faster.
    #[serde(serialize_with = "digits")]
    pub speed: Decimal,
    /// What the colony is left with.
    pub stock_after: Minerals,
}

/// The tons a year that the whole ones among these mass drivers can send.
pub fn capacity(mass_drivers: Decimal) -> Result<Tons> {
    ensure!(mass_drivers >= Decimal::ZERO, "the number of mass drivers is {mass_drivers}, below 0");
    mass_drivers.trunc().checked_mul(TONS_A_YEAR_PER_DRIVER.into()).or_overflow("the mass-driver capacity")
}

impl Export {
    /// Works out the launch.
    pub fn launch(&self) -> Result<Launch> {
        self.elapsed.check("the elapsed time")?;
        launch(capacity(self.mass_drivers)?, self.elapsed.years(), &self.stock, &self.reserve)
    }
}

/// Works out many launches in parallel. One that fails does not stop the others.
pub fn launch_all(exports: &[Export]) -> Vec<Result<Launch>> {
    exports.par_iter().map(Export::launch).collect()
}

pub(super) fn launch(capacity: Tons, years: Decimal, stock: &Minerals, reserve: &Minerals) -> Result<Launch> {
    let budget = capacity.checked_mul(years).or_overflow("the export budget")?;
    let mut launch = Launch { years, budget, shipment: None, takes_id: false };
    let surplus = stock.map(|mineral, tons| tons.checked_sub(reserve[mineral]).map(positive_part));
    let mut contents = surplus.or_overflow("the stock less the reserve")?;
    let mut size = contents.total().or_overflow("the exportable stock")?;
    if size < Decimal::ONE {
        return Ok(launch);
    }
    launch.takes_id = true;
    if size > budget {
        let fraction = budget / size;
        contents = contents.map(|_, tons| tons.checked_mul(fraction)).or_overflow("the packet's load")?;
        size = contents.total().or_overflow("the packet's size")?;
    }
    if !size.is_zero() {
        let speed = Decimal::from(BASE_SPEED).checked_mul(budget).and_then(|product| product.checked_div(size));
        let stock_after = stock.minus(&contents).or_overflow("the stock")?;
        launch.shipment = Some(Shipment { contents, size, speed: speed.or_overflow("the speed")?, stock_after });
    }
    Ok(launch)
}

pub(super) fn positive_part(tons: Tons) -> Tons {
    if tons.is_sign_negative() { Decimal::ZERO } else { tons }
}
