//! `orefield logistics forecast`.

use std::io;
use std::path::PathBuf;

use orefield::Error;
use orefield::logistics::Seconds;
use orefield::logistics::forecast::{Forecast, PacketOutcome, WaypointOutcome};
use orefield::render::logistics::labels::{self, counted, moment, rounded};
use orefield::store::logistics::aurora::{self, Choice};

use super::{section, span};
use crate::ui::{self, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if a packet stalls, the game will drop a row, or a fleet will lose its orders.")]
pub struct Args {
    /// The save. It is only read, and the game may have it open
    #[arg(value_name = "AuroraDB.db")]
    save: PathBuf,
    /// The game's ID or name, if the save holds several
    #[arg(long)]
    game: Option<String>,
    /// The race's ID or name [default: the player race]
    #[arg(long)]
    race: Option<String>,
    /// Show every race, NPRs included
    #[arg(long, conflicts_with = "race")]
    all_races: bool,
    /// The length of the increments that you will play, such as 5d or 8h [default: the save's latest]
    #[arg(long, value_name = "TIME", value_parser = span)]
    increment: Option<Seconds>,
    /// Print the result as JSON, with every row and digit
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let save = aurora::read(&args.save, &Choice { game: args.game, race: args.race, all_races: args.all_races })?;
    let forecast = save.forecast(args.increment).map_err(Error::at(&args.save))?;
    if args.json { ui::print_json(&forecast) } else { print(&forecast) }?;
    forecast.notes.iter().take(super::MAX_ROWS).for_each(|note| ui::note(format!("note: {note}")));
    Ok(Outcome::findings_if(forecast.has_findings()))
}

fn print(forecast: &Forecast) -> io::Result<()> {
    let race = forecast.race.as_deref().unwrap_or("all races");
    let (year, within) = (forecast.time.0 / Seconds::YEAR.0 + 1, moment(Seconds(forecast.time.0 % Seconds::YEAR.0)));
    ui::print(format!("{}: {race}, {within} into year {year}", forecast.game).replace(char::is_control, " "))?;
    let (increment, wait) = (labels::span(forecast.increment), moment(forecast.next_cycle - forecast.time));
    ui::print(format!("With increments of {increment}, the next construction cycle is in {wait}."))?;
    print_packets(forecast)?;
    print_waypoints(forecast)
}

fn print_packets(forecast: &Forecast) -> io::Result<()> {
    let mut packets: Vec<_> = forecast.packets.iter().collect();
    packets.sort_by_key(|packet| packet.time);
    section("Packets", &["Packet", "System", "To", "Outcome", "Tons", "km/s"], 4, &packets, |packet| {
        let reason = packet.reason.as_deref().unwrap_or_default();
        let outcome = match (packet.outcome, packet.in_seconds) {
            (_, Some(wait)) => format!("arrives in {}{}", if packet.approximate { "about " } else { "" }, moment(wait)),
            (PacketOutcome::Dropped, _) => format!("dropped at the next load: {reason}"),
            _ => format!("stalls: {reason}"),
        };
        let owner = if packet.to_another_race { " (now another race's)" } else { "" };
        let (system, to) = (packet.system.clone(), format!("{}{owner}", packet.destination));
        vec![packet.id.to_string(), system, to, outcome, rounded(packet.size, 0), rounded(packet.speed, 0)]
    })?;
    section("Next launches, from present stock", &["Colony", "To", "Sends"], 3, &forecast.launches, |next| {
        let stockpile = next.launch.shipment.as_ref().map_or("nothing from stock".into(), |packet| {
            let load =
                packet.contents.present().map(|(mineral, tons)| format!("{} {}", mineral.name(), rounded(tons, 0)));
            let load = load.collect::<Vec<_>>().join(", ");
            format!("{} t at {} km/s ({load})", rounded(packet.size, 0), rounded(packet.speed, 0))
        });
        let civilian = if next.civilian_packet { ", and a civilian packet that is not estimated" } else { "" };
        let arrivals = if next.receives_first { "; packets arrive there first, and are not counted" } else { "" };
        vec![next.name.clone(), next.destination.clone(), stockpile + civilian + arrivals]
    })?;
    section(
        "Mass drivers with no usable destination",
        &["Colony", "Why", "Drivers"],
        2,
        &forecast.idle_mass_drivers,
        |idle| {
            let hub = if idle.receives { " (others send to it)" } else { "" };
            vec![idle.name.clone(), format!("{}{hub}", idle.reason), rounded(idle.mass_drivers, 2)]
        },
    )
}

fn print_waypoints(forecast: &Forecast) -> io::Result<()> {
    let (lasting, mut passing): (Vec<_>, Vec<_>) =
        forecast.waypoints.iter().partition(|at| at.time.is_none() && at.reason.is_none());
    passing.sort_by_key(|waypoint| (waypoint.outcome == WaypointOutcome::Stays, waypoint.time));
    section("Waypoints that may go", &["Waypoint", "System", "Type", "Outcome"], 4, &passing, |waypoint| {
        let reason = waypoint.reason.as_deref().unwrap_or_default();
        let outcome = match (waypoint.outcome, waypoint.in_seconds) {
            (_, Some(wait)) if reason.is_empty() => format!("expires in {}", moment(wait)),
            (_, Some(wait)) => format!("expires in {} ({reason})", moment(wait)),
            (WaypointOutcome::Dropped, _) => format!("dropped at the next load: {reason}"),
            _ => format!("stays: {reason}"),
        };
        vec![waypoint.name.clone(), waypoint.system.clone(), waypoint.r#type.into(), outcome]
    })?;
    if !lasting.is_empty() {
        ui::print(format!("{} with no age limit will stay.", counted(lasting.len(), "waypoint")))?;
    }
    section("Fleets that will lose their orders", &["Fleet", "Why"], 2, &forecast.fleets, |fleet| {
        vec![fleet.name.clone(), fleet.reason.clone()]
    })
}
