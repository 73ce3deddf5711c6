//! `extract`, `advance`, `ledger` and `simulate` as users run them.

use orefield::world::LiquidOrder;

use crate::support::Scratch;
use crate::worlds::*;

const RESULTS: &str = "zone,material,x,y,amount,definition,result\n";

fn store() -> Scratch {
    let mut world = small_world(&[TITAN, CRUDE, GAMMA], 1);
    world.zones[0].terraformable = true;
    store_with(
        world,
        &[(TITAN, node(3, 4, 1, &[4000])), (CRUDE, node(0, 0, 2, &[0, 900])), (GAMMA, node(9, 9, 1, &[999]))],
    )
}

#[test]
fn extract_prints_a_row_for_each_request_in_order() {
    let scratch = store();
    let rows = "1,titan,3,4,,\n1,1,3,4,1.5,\n1,Titan,3,4,,\n1,titan,3,4,,\n1,crude,0,0,,\n1,13,9,9,,\n1,13,9,9,,True\n1,dhdt,0,0,,\n";
    let mut command = assert_cmd::Command::from_std(scratch.command("extract out -"));
    let expected = [
        "1,titan,3,4,1500,168,mined",
        "1,titan,3,4,2250,168,mined",
        "1,titan,3,4,250,168,mined",
        "1,titan,3,4,0,168,no ore here",
        "1,crude,0,0,900,,mined",
        "1,gammaterial,9,9,0,,enabler required",
        "1,gammaterial,9,9,150,,mined",
        "1,dhdt,0,0,0,,no ore here\n",
    ];
    let command = command.write_stdin(format!("zone,material,x,y,modifier,enabler\n{rows}"));
    command.assert().success().stdout(format!("{RESULTS}{}", expected.join("\n")));
    assert_eq!(scratch.ok("ledger out --json").json()["clock"], 0);
}

#[test]
fn requests_may_come_as_a_spreadsheet_saves_them_and_name_the_games_modifiers() {
    let scratch = store();
    let header = "\u{feff}My drills\r\nY;X;Zone;Material;mining_amount_modifier;effect_mining_amount_modifier;robot";
    scratch.write("r.csv", format!("{header}\r\n\r\n4;3;1;1,0;1,5;0,5;\"a;\r\nb\"\r\n"));
    let result = &scratch.ok("extract out r.csv --json").json()[0];
    assert_eq!(
        (&result["amount"], &result["definition"], &result["result"]),
        (&1125.into(), &168.into(), &"mined".into())
    );
}

#[test]
fn line_breaks_in_quoted_cells_of_a_large_file_are_not_rows() {
    let scratch = store();
    let row = format!("1,\"titan\",9,9,\"{}\"\r\n", "\n1,titan,3,4,".repeat(20));
    scratch.write("r.csv", format!("zone,material,x,y,note\r\n{}", row.repeat(5000)));
    assert!(
        scratch.ok("extract out r.csv").out == RESULTS.to_owned() + &"1,titan,9,9,0,168,no ore here\n".repeat(5000)
    );
}

#[test]
fn two_files_in_turn_equal_one_joined_file() {
    let [apart, joined] = [(); 2].map(|()| store_with(small_world(&[TITAN, CRUDE, FLUX], 40), &[]));
    apart.ok("advance out --restart");
    joined.ok("advance out --restart");
    let row =
        |r: &orefield::mine::Request| format!("1,{},{},{},{}\n", r.material, r.tile.x, r.tile.y, r.modifier / 10.0);
    let rows: Vec<_> = aimed(&load(&apart), 0, 40_000).iter().map(row).collect();
    let extract = |scratch: &Scratch, rows: &[String]| {
        scratch.write("r.csv", format!("zone,material,x,y,modifier\n{}", rows.concat()));
        scratch.ok("extract out r.csv").out.replace(RESULTS, "")
    };
    let all = extract(&joined, &rows);
    assert!(all.lines().count() == rows.len() && extract(&apart, &rows[..999]) + &extract(&apart, &rows[999..]) == all);
    assert!(state(&load(&apart)) == state(&load(&joined)));
}

#[test]
fn a_malformed_row_refuses_the_whole_file() {
    let scratch = store();
    let before = scratch.snapshot("out");
    for (row, says) in [
        ("7,titan,3,4,1,0", "no zone 7"),
        ("1,gold,3,4,1,0", "material is \"gold\""),
        ("1,titan,-3,4,1,0", "x is \"-3\""),
        ("1,titan,3.5,4,1,0", "x is \"3.5\""),
        ("1,titan,3,40,1,0", "outside zone 1"),
        ("1,titan,3", "y is empty"),
        ("1,titan,3,4,-1,0", "modifier is -1"),
        ("1,titan,3,4,NaN,0", "modifier is \"NaN\""),
        ("1,titan,3,4,1e12,0", "modifier is 1000000000000"),
        ("1,titan,3,4,1,maybe", "enabler is \"maybe\""),
        ("1,titan,3,4,1,5,0", "7 cells"),
        ("1,titan,3,4,2,1,", "may be its decimals"),
        ("1,titan,3,4,1,\"0", "never closed"),
        ("#REF!,#REF!,#REF!,#REF!", "#REF!"),
        ("(1),titan,3,4", "zone is \"(1)\""),
    ] {
        let good = "1,titan,3,4,1,0\n".repeat(20_000);
        scratch.write("r.csv", format!("zone,material,x,y,modifier,enabler\n{good}{row}\n{good}x\n"));
        assert_eq!(scratch.run("extract out r.csv").exits(2).says(&["r.csv, row 20002", says]).out, "");
    }
    scratch.write("r.csv", "zone,material,x,y,modifer\n1,titan,3,4,2\n");
    scratch.run("extract out r.csv").exits(2).says(&["\"modifer\", which is nearly modifier"]);
    scratch.write("r.csv", "Drills of 4 May, 2026\n\n1,titan,3,4\nzone,material,x,y\n1,titan,3,4\n");
    scratch.run("extract out r.csv").exits(2).says(&["r.csv: row 3", "above the header"]);
    scratch.run("extract out missing.csv").exits(2).says(&["missing.csv"]);
    scratch.run("extract nowhere r.csv").exits(2).says(&["nowhere", "orefield generate"]);
    assert!(scratch.snapshot("out") == before);
}

#[test]
fn advance_prints_the_events_and_steps_add_up_across_runs() {
    let [at_once, in_steps] = [(); 2].map(|()| {
        let scratch = Scratch::with_world();
        scratch.ok("generate w --no-heatmaps --material titan,crude");
        scratch
    });
    let all = at_once.ok("advance out --by 30d").says(&["30d 00:00:00", "24 grown, 24 expired"]).out;
    let (header, events) = all.split_once('\n').unwrap();
    assert_eq!(header, "sequence,time,kind,zone,material,node,x,y,width,height,units");
    assert!(events.starts_with("1,604800,expired,5,titan,1,"));
    let step = |by| in_steps.ok(&format!("advance out --by {by}")).out.split_once('\n').unwrap().1.to_owned();
    assert_eq!(["1s", "167h59m58s", "1s", "0s", "23d"].map(step).concat(), events);
    assert_eq!(at_once.ok("export out").out, in_steps.ok("export out").out);
    for bad in ["", "--by 7", "--by 1500ms", "--by soon", "--by 99999years"] {
        at_once.run(&format!("advance out {bad}")).exits(2);
    }
}

#[test]
fn a_restart_that_finds_no_room_says_so() {
    let scratch = store_with(small_world(&[TITAN], 5000), &[]);
    let run = scratch.run("advance out --restart --json").exits(1).says(&["zone 1, titan", "no room"]);
    assert_eq!((&run.json()[0]["kind"], &run.json()[1]["kind"]), (&"started".into(), &"grown".into()));
}

#[test]
fn the_ledger_shows_ore_that_was_removed_by_hand() {
    let scratch = store();
    assert_eq!(scratch.ok("ledger out --json --material titan").json()["ledger"][0]["imported"], 4000);
    let edit = |sql| rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap().execute_batch(sql).unwrap();
    edit("DELETE FROM mineralnodes WHERE id = 1");
    scratch.run("ledger out").exits(1).says(&["zone 1, titan", "does not balance"]);
    edit("UPDATE mineralnodes SET x = 5000");
    scratch.run("advance out --by 1d").exits(2).says(&["node 2", "leaves zone 1"]);
}

#[test]
fn a_world_chooses_the_liquid_order_in_a_file_or_a_flag() {
    let scratch = Scratch::with_world();
    let order = |flags| {
        scratch.ok(&format!("generate w --no-heatmaps --zone 6 {flags}"));
        load(&scratch).world().materials.liquid_order
    };
    assert_eq!([order(""), order("--set liquidorder=farthest")], [LiquidOrder::Nearest, LiquidOrder::Farthest]);
    scratch.write("w/rules.csv", "LiquidOrder\r\nFarthest\r\n");
    assert_eq!([order(""), order("--set liquidorder=nearest")], [LiquidOrder::Farthest, LiquidOrder::Nearest]);
    scratch.write("w/rules.csv", "liquidorder\nsideways\n");
    scratch.run("generate w").exits(2).says(&["rules.csv, row 2", "nearest or farthest"]);
}

#[test]
fn fifty_miners_take_a_daoden_crude_fields_stock_in_a_day_and_a_half() {
    let scratch = Scratch::new();
    scratch.ok("generate --zone 2 --terrain flat --no-heatmaps");
    let args = "simulate out --miners 50 --for 2d --material crude --json";
    let report = scratch.ok(args).json();
    let figure = |name: &str| report["materials"][0][name].as_f64().unwrap();
    // 666,667 cycles of 10 s, shared by 50; and 17,280 cycles of 1,500 units each.
    assert!((figure("stock_lasted") / 133_333.0 - 1.0).abs() < 0.01, "{}", figure("stock_lasted"));
    assert!((0.9999..=1.0).contains(&(figure("extracted") / (50.0 * 17_280.0 * 1500.0))));
    assert!(figure("emptied") >= 3.0 && figure("emptied") - figure("grown") <= 1.0);
    let files = scratch.snapshot("simulation");
    let names = [
        ".orefield.json",
        "heatmaps/zone-2-after.png",
        "heatmaps/zone-2-before.png",
        "simulation.csv",
        "simulation.png",
    ];
    assert!(files.keys().map(|path| path.as_path()).eq(names.map(std::path::Path::new)));
    assert!(scratch.ok(&format!("{args} --threads 1")).json() == report && scratch.snapshot("simulation") == files);
    for bad in
        ["--miners 0 --for 1d", "--miners 1 --for 1s", "--miners 1 --for 1d --cycle 0s", "--miners 999999 --for 9y"]
    {
        scratch.run(&format!("simulate out {bad}")).exits(2);
    }
}

#[test]
fn what_a_layer_lacks_when_a_simulation_starts_is_stock_and_not_turnover() {
    let scratch = store_with(small_world(&[TITAN], 5), &[]);
    let report = scratch.ok("simulate out --miners 1 --for 1h --modifier 0.001 --no-heatmaps --json").json();
    let figures = ["nodes", "grown", "extracted"].map(|name| report["materials"][0][name].as_u64());
    assert_eq!(figures, [5, 0, 360].map(Some));
}
