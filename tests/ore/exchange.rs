//! To and from the game.

use orefield::formats::blob;
use orefield::world::*;

use crate::support::*;

const NODE_HEADER: &str = "zoneid,materialtype,x,y,width,height,data\n";

fn hex(amounts: &[u32]) -> String {
    const_hex::encode_upper_prefixed(blob::encode(&Node { area: Rect::default(), amounts: amounts.to_vec() }))
}

#[test]
fn exported_nodes_import_unchanged_with_or_without_a_header() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    let exported = scratch.ok("export out --format csv").out;
    assert!(exported.starts_with(&format!("{NODE_HEADER}5,1,")) && exported.contains(",0x1F8B"));
    let headless: Vec<_> = exported.lines().skip(1).enumerate().map(|(id, line)| format!("{id},{line}\n")).collect();
    for (name, text) in [("plain", exported.clone()), ("headless", headless.into_iter().rev().collect())] {
        scratch.write("nodes.csv", text);
        scratch.ok(&format!("import w nodes.csv --out {name} --no-heatmaps"));
        assert_eq!(scratch.nodes(name), scratch.nodes("out"));
    }
}

#[test]
fn import_keeps_nearly_empty_nodes_and_reports_rows_without_settings() {
    let scratch = Scratch::with_world();
    scratch.write(
        "nodes.csv",
        format!("{NODE_HEADER}5,1,20,30,2,1,{0}\n5,2,1,1,2,1,{0}\n77,1,1,1,2,1,NULL\n", hex(&[0, 1])),
    );
    scratch
        .run("import w nodes.csv --out live")
        .exits(1)
        .says(&["zone 5, crude: skipped 1", "zone 77, titan: skipped 1"]);
    let titan = scratch.run("import w nodes.csv --material titan --out titan").exits(1);
    assert!(!titan.says(&["zone 77, titan: skipped 1"]).err.contains("crude"));
    scratch.ok("import w nodes.csv --zone 5 --material titan --out chosen");
    let nodes = scratch.nodes("live");
    assert_eq!((nodes.len(), nodes[0].1.node.amount_at(Tile::new(21, 30))), (1, 1));
}

#[test]
fn a_bad_blob_or_box_is_named_with_its_row_and_cure() {
    let (scratch, good) = (Scratch::with_world(), hex(&[1, 2, 3, 4]));
    for (row, cause) in [
        (format!("5,1,9,9,2,2,{}", &good[..good.len() - 9]), "-y 0"),
        (format!("5,1,9,9,2,2,{}", &good[..40]), "truncated"),
        ("5,1,9,9,2,2,NULL".into(), "-y 0"),
        ("5,1,9,9,2,2,0xZZ".into(), "hexadecimal"),
        (format!("5,1,9,9,2,2,{}", hex(&vec![0; 1 << 22])), "oversized"),
        (format!("5,1,9,9,3,2,{good}"), "unpacks to 16 bytes"),
        (format!("5,1,159,9,2,2,{good}"), "leaves zone 5"),
        (format!("5,1,9,9,2147483647,2147483647,{good}"), "leaves zone 5"),
        (format!("5,1,9,9,0,0,{good}"), "empty"),
        (format!("5,1,1,1,2,2,{good}"), "duplicate"),
    ] {
        scratch.write("nodes.csv", format!("{NODE_HEADER}5,1,1,1,2,2,{good}\n{row}\n"));
        scratch.run("import w nodes.csv --out live").exits(2).says(&["nodes.csv, row 3", cause]);
        assert!(!scratch.path("live").exists());
    }
}

#[test]
fn sql_backs_up_and_replaces_only_the_chosen_layers_in_one_transaction() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps --set epriton.maxnodes=3");
    let sql = scratch.ok("export out --format sql --zone 5 --material epriton").says(&["Stop the game server"]).out;
    let steps = [
        "STOP THE SERVER",
        "SET XACT_ABORT ON",
        "BEGIN TRANSACTION",
        "INSERT INTO @layers VALUES (5, 6, 3, 50, 500000, 0.25);",
        "INSERT INTO dbo.mineralnodes_backup",
        "INSERT INTO dbo.mineralconfigs_backup",
        "FROM @layers l LEFT JOIN dbo.mineralconfigs",
        "UPDATE c SET",
        "DELETE n FROM dbo.mineralnodes n JOIN @layers",
        "INSERT INTO dbo.mineralnodes (",
        "COMMIT TRANSACTION",
        "ROLLBACK TRANSACTION",
    ];
    assert!(steps.map(|step| sql.find(step).expect(step)).is_sorted());
    assert_eq!(
        (
            sql.matches("INSERT INTO @layers").count(),
            sql.matches("data) VALUES (").count(),
            sql.matches("data) VALUES (5, 6, ").count()
        ),
        (1, 3, 3)
    );
}

#[test]
fn doubling_a_live_layer_keeps_the_nodes_that_players_are_mining() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps --seed 3");
    scratch.ok("export out --out nodes.csv");
    scratch.ok("import w nodes.csv --zone 5 --material titan --set titan.maxnodes=8 --no-heatmaps --out more");
    scratch.run("export more --format sql").exits(2).says(&["advance --restart"]);
    scratch.ok("advance more --restart");
    let (before, after) = (scratch.nodes("out"), scratch.nodes("more"));
    assert!(after.len() == 8 && after[..4] == before[..4]);
    assert_eq!(scratch.ok("export more --format sql").out.matches("data) VALUES (5, 1, ").count(), 8);
}

#[test]
fn sql_is_refused_where_it_would_harm_a_server() {
    let scratch = Scratch::with_world();
    for (generate, export, cause) in [
        ("w --terrain flat", "", "stand-in"),
        ("--zone 45", "", "gravel"),
        ("w --set crude.maxnodes=500", "", "zone 6, crude: the layer is short"),
        ("w --set crude.maxnodes=500 --set crude.maxtilespernode=1", "--zone 6", "share a box"),
    ] {
        scratch.run(&format!("generate {generate} --no-heatmaps"));
        assert_eq!(scratch.run(&format!("export out --format sql {export}")).exits(2).says(&[cause]).out, "");
    }
}

#[test]
fn settings_that_leave_a_server_no_room_for_replacements_are_told_or_refused() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    scratch.ok("export out --out nodes.csv");
    let export = |changes: &str| {
        scratch.ok(&format!("import w nodes.csv --zone 5 --material titan {changes} --no-heatmaps --force"));
        scratch.run("export out --format sql")
    };
    let (richer, larger) = ("--set titan.totalamountpernode=2000000000", "--set titan.maxtilespernode=9000");
    export(richer).exits(0).says(&["zone 5, titan", "deletes 4 of the nodes"]);
    assert!(export(larger).exits(1).says(&["zone 5, titan", "may hang"]).out.contains("COMMIT"));
    assert_eq!(export(&format!("{richer} {larger}")).exits(2).says(&["no SQL for zone 5, titan", "hangs"]).out, "");
}

#[test]
fn ore_on_stand_in_terrain_is_exported_as_csv_with_a_warning() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps --terrain flat");
    scratch.ok("export out").says(&["stand-in terrain"]);
}
