//! One mass-driver launch, and a batch of waypoints. This needs no Cargo feature.
//!
//!     cargo run --example logistics

use orefield::logistics::packets::Export;
use orefield::logistics::waypoints::{Kind, Request, Waypoints};
use orefield::logistics::{Mineral, Minerals, Point, RaceId, Seconds, SystemId};

fn main() -> orefield::Result<()> {
    let stock = Minerals::of([(Mineral::Duranium, 900.into()), (Mineral::Neutronium, 600.into())]);
    let reserve = Minerals::of([(Mineral::Duranium, 100.into()), (Mineral::Neutronium, 200.into())]);
    let launch = Export { mass_drivers: 2.into(), elapsed: Seconds(3_153_600), stock, reserve }.launch()?;
    if let Some(packet) = launch.shipment {
        println!("{} t at {} km/s", packet.size, packet.speed);
    }

    // An NPR's points of interest within 5,000,000 km of each other are one.
    let contact = |x| Request { npr: true, ..Request::at(RaceId(2), SystemId(1), Kind::Poi, Point::new(x, 0.0)) };
    for placed in Waypoints::default().get_or_create_all(&[1e8, 1.04e8, 2e8].map(contact))? {
        println!("{}: {}", placed.display_name(), if placed.created { "created" } else { "reused" });
    }
    Ok(())
}
