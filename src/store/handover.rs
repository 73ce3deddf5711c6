//! What a game server would go on to do with a store's ore and settings.

use rayon::prelude::*;

use super::Store;
use crate::Result;
use crate::error::ensure;
use crate::formats::world_folder::groups;
use crate::grow::{Grower, Layer, Tryout};
use crate::world::{Finding, World};

/// What an operator should know before a server is given some layers.
#[derive(Debug, Default)]
pub struct Handover {
    /// The layers with nodes that the server will delete as it starts.
    pub culls: Vec<Finding>,
    /// The layers in which it may later find no room for a node, and hang.
    pub crowded: Vec<Finding>,
}

impl Store {
    /// Looks ahead for a selection from [`world`](Self::world). Fails if the server could hang as it starts.
    pub fn handover(&self, world: &World) -> Result<Handover> {
        let mut handover = Handover::default();
        for zones in groups(&world.zones) {
            let maps = zones.iter().map(|zone| self.map(zone)).collect::<Result<Vec<_>>>()?;
            let layers = maps.par_iter().map(|map| Layer::of_zone(map, &world.materials));
            for (zone, layers) in zones.iter().zip(layers.collect::<Result<Vec<_>>>()?) {
                let tryouts = layers.par_iter().map_init(Grower::default, |grower, layer| Tryout::of(layer, grower));
                let (tryouts, nodes): (Vec<_>, _) = (tryouts.collect(), self.nodes(zone)?);
                for (settings, Tryout { shortfall, .. }) in zone.layers.iter().zip(tryouts) {
                    let finding = |message| Finding::in_layer(zone.id, &world.materials, settings.material, message);
                    let nodes = nodes.iter().filter(|stored| stored.material == settings.material);
                    let (spent, kept): (Vec<_>, Vec<_>) = nodes.partition(|it| settings.is_spent(it.node.total()));
                    let cull = format!(
                        "as it starts, the server deletes {} of the nodes, which hold at most 1% of totalamountpernode",
                        spent.len()
                    );
                    if let Some(why) = shortfall {
                        let doom = finding(format!("{cull}, and hangs if it finds no room for new ones; {why}"));
                        ensure!(kept.len() >= settings.max_nodes as usize, "no SQL for {doom}");
                        handover.crowded.push(finding(format!("the server may hang as it replaces nodes; {why}")));
                    }
                    handover.culls.extend((!spent.is_empty()).then(|| finding(cull)));
                }
            }
        }
        Ok(handover)
    }
}
