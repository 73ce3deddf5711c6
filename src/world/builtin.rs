//! The world that is used when none is given.

use super::{LayerSettings, MaterialId, Materials, TerrainKind, World, Zone, ZoneId};

impl World {
    /// Three zones on stand-in islands: one with the ore settings of Daoden on the Open Perpetuum server, a
    /// terraformable one, and a training zone with gravel.
    pub fn built_in() -> Self {
        let zone = |id, name, side, zone_type, rows: &[(u8, u32, u32, u32)]| {
            let layers = rows.iter().map(|&(material, max_nodes, max_tiles, total)| LayerSettings {
                material: MaterialId(material),
                max_nodes,
                max_tiles,
                total,
                threshold: 0.5,
            });
            let zone = Zone::new(ZoneId(id), name, side, side, TerrainKind::Island).expect("the size is allowed");
            Zone { zone_type, layers: layers.collect(), has_gravel: zone_type == Zone::TRAINING, ..zone }
        };
        let daoden = [
            (1, 8, 500, 125_000_000),
            (2, 8, 1257, 125_000_000),
            (3, 8, 500, 125_000_000),
            (4, 8, 500, 125_000_000),
            (5, 8, 500, 125_000_000),
            (6, 8, 500, 85_000_000),
            (12, 8, 500, 85_000_000),
            (16, 8, 300, 5_000_000),
        ];
        let frontier =
            [(1, 10, 600, 225_000_000), (2, 5, 600, 225_000_000), (5, 5, 600, 225_000_000), (13, 7, 314, 37_500_000)];
        let zones = vec![
            zone(2, "Daoden", 2048, 2, &daoden),
            Zone { terraformable: true, ..zone(20, "Frontier", 1024, 2, &frontier) },
            zone(45, "Training Grounds", 512, Zone::TRAINING, &[]),
        ];
        Self { materials: Materials::of_the_game(), zones }
    }
}
