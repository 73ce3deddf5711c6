//! The game's labels, and tons and times for reading. None of this rounding reaches the rules.

use rust_decimal::{Decimal, RoundingStrategy};

use crate::logistics::packets::Packet;
use crate::logistics::waypoints::Cluster;
use crate::logistics::{ColonyId, Seconds, World, decimal};
use crate::render::numbers::grouped;
use crate::render::palette::Color;

/// A number with thousands separators and up to `places` decimals. A half rounds away from zero, as in .NET's formats.
pub fn rounded(value: Decimal, places: u32) -> String {
    let value = value.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize();
    let sign = if value < Decimal::ZERO { "-" } else { "" };
    let whole = grouped(value.trunc().mantissa().unsigned_abs());
    format!("{sign}{whole}{}", value.fract().abs().to_string().trim_start_matches('0'))
}

/// A time as days and a clock: `12d 06:30`, with seconds if it has any.
pub fn moment(time: Seconds) -> String {
    let (days, rest) = (time.0 / Seconds::DAY.0, time.0.abs() % Seconds::DAY.0);
    let seconds = if rest % 60 == 0 { String::new() } else { format!(":{:02}", rest % 60) };
    format!("{days}d {:02}:{:02}{seconds}", rest / 3600, rest / 60 % 60)
}

/// A length of time in the largest unit that it is a whole number of, such as `5 days`.
pub fn span(time: Seconds) -> String {
    let units = [(Seconds::DAY.0, "day"), (3600, "hour"), (60, "minute")];
    let (length, unit) = units.into_iter().find(|(length, _)| time.0 % length == 0).unwrap_or((1, "second"));
    counted((time.0 / length).unsigned_abs() as usize, unit)
}

/// `1 packet` or `2 packets`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// The Estimated Travel Time label for [`World::travel_seconds`].
pub fn travel_time(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else { return "N/A".into() };
    let (length, places, unit) = match seconds {
        ..170_000.0 => (3_600.0, 1, "hours"),
        ..1_700_000.0 => (86_400.0, 1, "days"),
        _ => (86_400.0, 0, "days"),
    };
    decimal::from_f64(seconds / length).map_or("N/A".into(), |count| format!("{} {unit}", rounded(count, places)))
}

/// A colony's name, or its ID if it never had one here.
pub fn colony(world: &World, id: ColonyId) -> String {
    world.colony_name(id).map_or_else(|| format!("colony {id}"), str::to_owned)
}

/// A packet's label on the tactical map, followed by its contents if the Packet Content box is ticked.
pub fn packet(world: &World, packet: &Packet, with_contents: bool) -> String {
    let (to, tons, speed) = (colony(world, packet.destination), rounded(packet.size, 0), rounded(packet.speed, 0));
    let mut label = format!("Mineral Packet to {to}  {tons} tons  {speed} km/s");
    if with_contents {
        label.extend(packet.contents.present().map(|(kind, tons)| format!("  {} {}", kind.name(), rounded(tons, 0))));
    }
    label
}

/// The colour of waypoints.
pub const VIOLET: Color = [200, 130, 255];

/// A waypoint as the tactical map draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct WaypointLabel {
    /// Its display name, without its body.
    pub text: String,
    /// Whether it fills the cluster's marker, a dot 8 pixels across.
    pub dot: bool,
    /// The pixels from the marker's centre to the start of the text, right and down.
    pub offset: (i32, i32),
}

/// The labels of a cluster's waypoints from label slot `first` on, and the slot that its fleets then start at.
///
/// A waypoint takes up its slot even when its race has hidden waypoints.
pub fn waypoint_labels(world: &World, cluster: &Cluster, first: i32) -> (Vec<WaypointLabel>, i32) {
    let waypoints =
        (first..).zip(&cluster.waypoints).filter_map(|(slot, &id)| Some((slot, world.waypoints().get(id)?)));
    let shown = waypoints.filter(|(_, at)| !world.chart().races.get(&at.race).is_some_and(|race| race.hides_waypoints));
    let labels = shown.map(|(slot, at)| WaypointLabel {
        text: at.display_name(),
        dot: slot == 0,
        offset: (4 + 5, -4 - 3 - 15 * slot),
    });
    (labels.collect(), first + cluster.waypoints.len() as i32)
}
