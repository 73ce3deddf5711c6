//! What a line of a batch file asks for. Keys that are not named here are ignored.

use serde::Serialize;
use serde_json::value::RawValue;

use super::jsonl::{Object, scalar};
use super::values::refusal;
use crate::Result;
use crate::error::ensure;
use crate::logistics::packets::Export;
use crate::logistics::waypoints::{Placed, Request};
use crate::logistics::{FleetId, Mineral, Minerals, Point, RaceId, Seconds, SystemId, WaypointId};

/// Reads `mass_drivers`, `elapsed_seconds`, `stock` and `reserve`.
pub fn export(line: &Object) -> Result<Export> {
    Ok(Export {
        mass_drivers: line.need("mass_drivers")?,
        elapsed: Seconds(line.need("elapsed_seconds")?),
        stock: line.need_with("stock", minerals)?,
        reserve: line.need_with("reserve", minerals)?,
    })
}

/// Reads `time`, `race`, `system`, `type`, `x` and `y`, and `npr`, `name` and `fleet` if they are there.
pub fn waypoint(line: &Object) -> Result<Request> {
    let request = Request {
        time: Seconds(line.need::<f64>("time")?.floor() as i64),
        race: RaceId(line.need("race")?),
        npr: line.get("npr")?.unwrap_or_default(),
        system: SystemId(line.need("system")?),
        kind: line.need("type")?,
        position: Point::new(line.need("x")?, line.need("y")?),
        name: line.get("name")?.unwrap_or_default(),
        fleet: line.get("fleet")?.map(FleetId),
        ..Request::default()
    };
    request.check().map(|()| request)
}

/// The line that answers a waypoint request.
#[derive(Serialize)]
pub struct Answer {
    id: WaypointId,
    number: i64,
    display_name: String,
    created: bool,
}

impl From<&Placed> for Answer {
    fn from(placed: &Placed) -> Self {
        Self { id: placed.id, number: placed.number, display_name: placed.display_name(), created: placed.created }
    }
}

/// Eleven amounts in the game's order, or an object with some of them by name.
fn minerals(value: &RawValue) -> Result<Minerals> {
    let text = value.get();
    let malformed = |_| refusal(text, "a list of 11 amounts, or an object like {\"Duranium\": 900}");
    let mut minerals = Minerals::ZERO;
    let mut set = |mineral: Mineral, amount| {
        scalar(amount).map(|tons| minerals[mineral] = tons).map_err(|error| error.within(mineral.name()))
    };
    if text.starts_with('{') {
        let mut given = [false; 11];
        for (name, amount) in serde_json::from_str::<Object>(text).map_err(malformed)?.entries() {
            let mineral: Mineral = name.parse()?;
            ensure!(!std::mem::replace(&mut given[mineral as usize], true), "{} is given twice", mineral.name());
            set(mineral, amount)?;
        }
    } else {
        let amounts: [&RawValue; 11] = serde_json::from_str(text).map_err(malformed)?;
        Mineral::ALL.into_iter().zip(amounts).try_for_each(|(mineral, amount)| set(mineral, amount))?;
    }
    Ok(minerals)
}
