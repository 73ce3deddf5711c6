//! Materials: the rows of the game's `minerals` table.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::{Error, Result};

/// A material's number: `idx` in `minerals`, `materialtype` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MaterialId(pub u8);

impl MaterialId {
    /// The inexhaustible material of training zones.
    pub const GRAVEL: Self = Self(10);
    /// The material whose mining draws enemies.
    pub const FLUX_ORE: Self = Self(16);
    const EPRITON: Self = Self(6);

    /// How far from bases and teleports the game starts this material's nodes, in tiles.
    pub fn game_keep_out(self) -> u32 {
        match self {
            Self::EPRITON => 100,
            Self::FLUX_ORE => 200,
            _ => 0,
        }
    }
}

impl fmt::Display for MaterialId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a drill takes a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extraction {
    /// From the one tile under it.
    Solid = 0,
    /// From the whole node.
    Liquid = 1,
}

/// Which of a liquid node's tiles a drill empties first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LiquidOrder {
    /// The nearest. A drill may stand anywhere in the node's box.
    #[default]
    Nearest,
    /// The farthest, as on the live server. A drill must stand on ore.
    Farthest,
}

impl LiquidOrder {
    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nearest => "nearest",
            Self::Farthest => "farthest",
        }
    }
}

impl FromStr for LiquidOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [Self::Nearest, Self::Farthest].into_iter().find(|order| order.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| Error::invalid("expected nearest or farthest"))
    }
}

/// Something that can be mined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material {
    /// Its number.
    pub id: MaterialId,
    /// Its name, such as `titan`.
    pub name: String,
    /// The item that mining yields, where known.
    pub definition: Option<u32>,
    /// The units that one drill cycle takes, before modifiers.
    pub amount: u32,
    /// Solid or liquid.
    pub extraction: Extraction,
    /// Whether a miner needs the enabler effect in a terraformable zone.
    pub needs_enabler: bool,
    /// The item that a scan for it yields, where known.
    pub geoscan_document: Option<u32>,
    /// Nodes start farther than this many tiles from every base and teleport; 0 sets no such rule.
    pub keep_out: u32,
}

/// A world's materials, in order of number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Materials {
    by_id: BTreeMap<MaterialId, Material>,
    /// How all the liquids among them drain.
    pub liquid_order: LiquidOrder,
}

impl Materials {
    /// The game's 19 materials. The figures are the Open Perpetuum Project's.
    pub fn of_the_game() -> Self {
        use Extraction::{Liquid, Solid};
        let rows = [
            ("titan", Some(168), 1500, Solid, Some(5382)),
            ("crude", None, 1500, Liquid, Some(5383)),
            ("stermonit", None, 975, Solid, Some(5384)),
            ("imentium", None, 975, Solid, Some(5385)),
            ("liquizit", None, 450, Liquid, Some(5386)),
            ("epriton", Some(174), 450, Liquid, Some(5387)),
            ("helioptris", None, 450, Solid, None),
            ("triandlus", None, 450, Solid, None),
            ("prismocitae", None, 450, Solid, None),
            ("gravel", None, 1, Solid, Some(5388)),
            ("electrofruit", Some(2909), 300, Solid, None),
            ("silgium", None, 975, Solid, Some(5389)),
            ("gammaterial", None, 150, Solid, None),
            ("plants", Some(169), 10, Solid, None),
            ("energymineral", None, 100, Liquid, None),
            ("fluxore", Some(5843), 100, Solid, Some(5842)),
            ("deeptanium", None, 1500, Solid, Some(8671)),
            ("deepriton", None, 450, Liquid, Some(8699)),
            ("dhdt", None, 450, Liquid, Some(8706)),
        ];
        let materials =
            (1..).map(MaterialId).zip(rows).map(|(id, (name, definition, amount, extraction, geoscan_document))| {
                let (needs_enabler, keep_out) = (name == "gammaterial", id.game_keep_out());
                (
                    id,
                    Material {
                        id,
                        name: name.into(),
                        definition,
                        amount,
                        extraction,
                        needs_enabler,
                        geoscan_document,
                        keep_out,
                    },
                )
            });
        Self { by_id: materials.collect(), liquid_order: LiquidOrder::default() }
    }

    /// Adds a material whose number and name are new.
    pub fn add(&mut self, material: Material) -> Result<()> {
        ensure!(!self.by_id.contains_key(&material.id), "material {} is listed twice", material.id);
        ensure!(self.named(&material.name).is_none(), "the name {:?} is listed twice", material.name);
        self.by_id.insert(material.id, material);
        Ok(())
    }

    /// The material with this number.
    pub fn get(&self, id: MaterialId) -> Option<&Material> {
        self.by_id.get(&id)
    }

    pub(super) fn get_mut(&mut self, id: MaterialId) -> Option<&mut Material> {
        self.by_id.get_mut(&id)
    }

    /// The material's name.
    pub fn name(&self, id: MaterialId) -> &str {
        self.get(id).map_or("unknown", |material| &material.name)
    }

    /// The material's keep-out distance in tiles.
    pub fn keep_out(&self, id: MaterialId) -> u32 {
        self.get(id).map_or(0, |material| material.keep_out)
    }

    /// The material with this number, or with this name in any letter case.
    pub fn find(&self, name_or_number: &str) -> Result<&Material> {
        let by_number = name_or_number.parse().ok().and_then(|number| self.get(MaterialId(number)));
        by_number.or_else(|| self.named(name_or_number)).ok_or_else(|| {
            let known: Vec<_> = self.iter().map(|material| format!("{} ({})", material.name, material.id)).collect();
            Error::invalid(format!("unknown material {name_or_number:?}; the world has {}", known.join(", ")))
        })
    }

    fn named(&self, name: &str) -> Option<&Material> {
        self.iter().find(|material| material.name.eq_ignore_ascii_case(name))
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Material> {
        self.by_id.values()
    }
}
