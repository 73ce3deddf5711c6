//! A T-SQL script that puts ore into the game's database.
//!
//! It holds numbers only, so no name from a world can become SQL.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Write};

use super::nodes::{NodeRow, hex};
use crate::Result;
use crate::error::ensure;
use crate::world::{LayerSettings, Rect, TerrainKind, World, ZoneId};

const OPENING: &str = "\
-- Ore for a Perpetuum server, written by Orefield.
--
-- STOP THE SERVER FIRST. It reads mineralnodes only when a zone starts, and a running server writes over these rows.
--
-- This is one transaction: all of it applies or none. It touches only the zones and materials in @layers, and first
-- copies their present rows to mineralnodes_backup and mineralconfigs_backup, marked with the time in backedupat.
-- A layer that had no settings is backed up with NULL for them.
SET NOCOUNT ON;
SET XACT_ABORT ON;
DECLARE @now datetime2 = SYSUTCDATETIME();
DECLARE @layers TABLE (zoneid int, materialtype int, maxnodes int, maxtilespernode int, totalamountpernode int, minthreshold float);

BEGIN TRY
BEGIN TRANSACTION;

";

const REPLACING: &str = "
IF OBJECT_ID('dbo.mineralnodes_backup') IS NULL
    CREATE TABLE dbo.mineralnodes_backup (backedupat datetime2, id int, zoneid int, materialtype int, x int, y int, width int, height int, data varbinary(max));
IF OBJECT_ID('dbo.mineralconfigs_backup') IS NULL
    CREATE TABLE dbo.mineralconfigs_backup (backedupat datetime2, zoneid int, materialtype int, maxnodes int NULL, maxtilespernode int NULL, totalamountpernode int NULL, minthreshold float NULL);

INSERT INTO dbo.mineralnodes_backup (backedupat, id, zoneid, materialtype, x, y, width, height, data)
    SELECT @now, n.id, n.zoneid, n.materialtype, n.x, n.y, n.width, n.height, n.data
    FROM dbo.mineralnodes n JOIN @layers l ON l.zoneid = n.zoneid AND l.materialtype = n.materialtype;
INSERT INTO dbo.mineralconfigs_backup (backedupat, zoneid, materialtype, maxnodes, maxtilespernode, totalamountpernode, minthreshold)
    SELECT @now, l.zoneid, l.materialtype, c.maxnodes, c.maxtilespernode, c.totalamountpernode, c.minthreshold
    FROM @layers l LEFT JOIN dbo.mineralconfigs c ON l.zoneid = c.zoneid AND l.materialtype = c.materialtype;

UPDATE c SET maxnodes = l.maxnodes, maxtilespernode = l.maxtilespernode, totalamountpernode = l.totalamountpernode, minthreshold = l.minthreshold
    FROM dbo.mineralconfigs c JOIN @layers l ON l.zoneid = c.zoneid AND l.materialtype = c.materialtype;
INSERT INTO dbo.mineralconfigs (zoneid, materialtype, maxnodes, maxtilespernode, totalamountpernode, minthreshold)
    SELECT l.zoneid, l.materialtype, l.maxnodes, l.maxtilespernode, l.totalamountpernode, l.minthreshold FROM @layers l
    WHERE NOT EXISTS (SELECT 1 FROM dbo.mineralconfigs c WHERE c.zoneid = l.zoneid AND c.materialtype = l.materialtype);

DELETE n FROM dbo.mineralnodes n JOIN @layers l ON l.zoneid = n.zoneid AND l.materialtype = n.materialtype;
";

const CLOSING: &str = "
COMMIT TRANSACTION;
PRINT 'The ore is replaced. The earlier rows are in the backup tables, with backedupat = ' + CONVERT(varchar(27), @now, 121);
END TRY
BEGIN CATCH
    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
    THROW;
END CATCH;
";

/// Layers that a server can safely be given.
pub struct Script<'a> {
    layers: Vec<(ZoneId, &'a LayerSettings)>,
    rows: &'a [NodeRow],
}

impl<'a> Script<'a> {
    /// Checks that the world's layers, with these nodes, would work on a server.
    pub fn new(world: &'a World, rows: &'a [NodeRow]) -> Result<Self> {
        let (mut counts, mut boxes, mut shared) = (BTreeMap::new(), HashSet::new(), BTreeSet::new());
        for row in rows {
            *counts.entry((row.zone, row.material)).or_insert(0) += 1;
            if !boxes.insert((row.zone, row.material, row.area)) {
                shared.insert((row.zone, row.material));
            }
        }
        let mut layers = Vec::new();
        for zone in &world.zones {
            let id = zone.id;
            ensure!(
                !zone.has_gravel,
                "no SQL for zone {id}: the server reads gravel from its picture, not from the database"
            );
            ensure!(
                zone.terrain == TerrainKind::Layers,
                "no SQL for zone {id}: its terrain is a stand-in ({}), so its ore would lie in the wrong places on the real island",
                zone.terrain.name()
            );
            for layer in &zone.layers {
                let (name, count) =
                    (world.materials.name(layer.material), counts.get(&(id, layer.material)).copied().unwrap_or(0));
                ensure!(
                    count >= layer.max_nodes,
                    "no SQL for zone {id}, {name}: the layer is short, with {count} of {} nodes, and a server that finds no room for \
                     the rest hangs. `orefield advance --restart` grows what fits; otherwise lower maxnodes, or leave the layer out with --zone or --material",
                    layer.max_nodes
                );
                ensure!(
                    !shared.contains(&(id, layer.material)),
                    "no SQL for zone {id}, {name}: two nodes share a box, by which the server finds them"
                );
                layers.push((id, layer));
            }
        }
        Ok(Self { layers, rows })
    }

    /// Writes the script.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(OPENING.as_bytes())?;
        for (zone, LayerSettings { material, max_nodes, max_tiles, total, threshold }) in &self.layers {
            writeln!(
                out,
                "INSERT INTO @layers VALUES ({zone}, {material}, {max_nodes}, {max_tiles}, {total}, {threshold:?});"
            )?;
        }
        out.write_all(REPLACING.as_bytes())?;
        for NodeRow { zone, material, area: Rect { x, y, width, height }, data } in self.rows {
            let columns = "zoneid, materialtype, x, y, width, height, data";
            writeln!(
                out,
                "INSERT INTO dbo.mineralnodes ({columns}) VALUES ({zone}, {material}, {x}, {y}, {width}, {height}, {});",
                hex(data)
            )?;
        }
        out.write_all(CLOSING.as_bytes())?;
        out.flush()
    }
}
