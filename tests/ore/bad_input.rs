//! Files as people save them, and files that are wrong.

use crate::support::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn tables_as_tools_save_them_read_like_clean_ones() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps --out clean");
    let clean = scratch.text("w/mineralconfigs.csv");
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        utf16(&clean.replace(',', "\t").to_uppercase()),
        format!("sep=;\n{}", clean.replace(',', ";").replace('.', ",")).into(),
        format!("Ore settings, by zoneid\n\n,,,,,\n{}\n,,,,,\n", clean.replace('\n', "\n\n")).into(),
        clean.replace("1000000", "\"1,000,000\"").replace("0.25", "\"0,25\"").replace('\n', "\r").into(),
        "1,5,1,4,100,1000000,0.5\n2,5,6,2,50,500000,0.25\n3,6,2,2,60,900000,1\n".into(),
        "1;5;1;4;100;1000000;0,5\n2;5;6;2;50;500000;0,25\n3;6;2;2;60;900000;1\n".into(),
        "note,MinThreshold,Zone ID,material_type,maxnodes,maxtilespernode,totalamountpernode\nNULL,1,6,crude,2,60,900000\n#1,.25,5,6,2,50,500000\n-,0.5,5,1,4,100,1000000".into(),
        format!("{}\n(3 rows affected)\n", clean.replacen('\n', "\n------,---,--,--,--,--\n", 1).replace(',', "   ,  ")).into(),
    ];
    for variant in variants {
        scratch.write("w/mineralconfigs.csv", &variant);
        scratch.ok("generate w --no-heatmaps");
        assert!(scratch.snapshot("out") == scratch.snapshot("clean"), "{}", String::from_utf8_lossy(&variant));
    }
    scratch.write("w/zones.csv", utf16("ID;Name;Width;Height;Terraformable;ZoneType;Enabled\n5;Alpha;160;120;False;1;True\n6;Beta;64;64;TRUE;2;NULL\n"));
    scratch.write("w/landmarks.csv", "zoneid;kind;x;y\n5;Base;20,500;10,5\n");
    scratch.ok("generate w --no-heatmaps");
    assert!(scratch.snapshot("out") == scratch.snapshot("clean"));
}

#[test]
fn a_bad_row_is_named_and_earlier_output_is_untouched() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    let before = scratch.snapshot("out");
    for (row, cause) in [
        ("5,77,1,10,100,0.5", "unknown material \"77\""),
        ("5,1,1,10,100,0.5", "duplicate"),
        ("8,1,1,10,100,0.5", "zoneid is 8"),
        ("5,2,1,10,100,1.01", "minthreshold is 1.01"),
        ("5,2,1,10,100,-0.1", "minthreshold is -0.1"),
        ("5,2,1,10,100,NaN", "minthreshold is \"NaN\""),
        ("5,2,-1,10,100,0.5", "maxnodes is \"-1\""),
        ("5,2,100001,10,100,0.5", "the limit is 100000"),
        ("5,2,1,0,100,0.5", "maxtilespernode is 0"),
        ("5,2,1,2147483647,100,0.5", "from 1 to 65535"),
        ("5,2,1,10,19,0.5", "twice maxtilespernode"),
        ("5,2,1,10,2147483648,0.5", "totalamountpernode is \"2147483648\""),
        ("5,2,1,10,1.25E+08,0.5", "may have rounded"),
        ("5,2,1,10,NULL,0.5", "totalamountpernode is empty or NULL"),
        ("5,2,1,10", "totalamountpernode is empty"),
        ("5,2,1,10,100,0,5", "7 cells"),
    ] {
        scratch.write(
            "w/mineralconfigs.csv",
            format!("{CONFIG_HEADER}5,1,4,100,1000000,0.5\n\n{row}\n").replace('\n', "\r\n"),
        );
        scratch.run("generate w").exits(2).says(&["mineralconfigs.csv, row 4", cause]);
    }
    assert_eq!(scratch.snapshot("out"), before);
}

#[test]
fn a_missing_or_wrong_file_is_named() {
    let cases: [(&str, Option<&str>, &str); 9] = [
        ("layers/blocks.0006.bin", None, "--terrain island"),
        ("layers/control.0005.bin", Some("xx"), "it has 2 bytes"),
        ("landmarks.csv", None, "epriton in zone 5"),
        ("passablemappoints.csv", None, "only its header"),
        ("zones.csv", None, "no such file"),
        ("zones.csv", Some("5,Alpha,160,120,0,1\n"), "Include column headers"),
        ("zones.csv", Some("id,name,width,terraformable,zonetype\n"), "lacks height"),
        ("zones.csv", Some("id,name,width,height,terraformable,zonetype\n5,A,8193,9,0,1\n"), "from 1 to 8192"),
        ("landmarks.csv", Some("zoneid;kind;x;y\n5;base;1,462;3\n"), "thousands"),
    ];
    for (file, contents, cause) in cases {
        let scratch = Scratch::with_world();
        match contents {
            Some(contents) => scratch.write(&format!("w/{file}"), contents),
            None => std::fs::remove_file(scratch.path(&format!("w/{file}"))).unwrap(),
        }
        scratch.run("generate w").exits(2).says(&[file.trim_start_matches("layers/"), cause]);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_name_in_a_legacy_encoding_is_refused_and_not_garbled() {
    let scratch = Scratch::with_world();
    scratch.write("w/zones.csv", b"id,name,width,height,terraformable,zonetype\n5,Fa\xe7ade,160,120,0,1\n");
    scratch.run("generate w").exits(2).says(&["zones.csv, row 2", "CSV UTF-8"]);
}

#[test]
fn check_finds_points_and_landmarks_that_do_nothing() {
    for (file, text, finding) in [
        ("passablemappoints", "zoneid,x,y\n5,3,60\n5,5000,5\n", "zone 5: none of its passable points"),
        ("landmarks", "zoneid,kind,x,y\n55,base,20,10\n", "zone 5, epriton: the zone lists no base or teleport"),
    ] {
        let scratch = Scratch::with_world();
        assert!(!scratch.run("check w").out.contains(finding));
        scratch.write(&format!("w/{file}.csv"), text);
        assert!(scratch.run("check w").exits(1).out.contains(finding));
    }
}

#[test]
fn a_file_name_that_belies_the_output_is_refused() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    let before = scratch.snapshot("out");
    scratch.run("heatmap out --zone 5 --out a.jpg").exits(2).says(&["PNG"]);
    scratch.run("export out --format csv --out a.sql").exits(2).says(&["--format"]);
    scratch.run("export out --out out/ore.db --force").exits(2).says(&[".db file"]);
    assert!(scratch.snapshot("out") == before);
    scratch.ok("export out --out a.SQL");
    assert!(scratch.text("a.SQL").contains("BEGIN TRANSACTION"));
}

#[test]
fn files_that_no_chosen_layer_uses_may_be_missing() {
    let scratch = Scratch::with_world();
    std::fs::remove_file(scratch.path("w/landmarks.csv")).unwrap();
    scratch.ok("generate w --material titan --no-heatmaps");
    std::fs::remove_dir_all(scratch.path("w/layers")).unwrap();
    scratch.ok("generate w --terrain flat --no-heatmaps");
}

#[test]
fn bad_flags_say_what_is_accepted() {
    let scratch = Scratch::with_world();
    for (flags, cause) in [
        ("--zone 9", "the zones are 5, 6"),
        ("--material gold", "titan (1)"),
        ("--zone 6 --material titan", "no chosen zone has settings for titan"),
        ("--set titan.nodes=1", "maxnodes, maxtilespernode"),
        ("--set silgium.maxnodes=1", "no chosen zone has such a row"),
        ("--set titan.minthreshold=2", "zone 5, titan: minthreshold is 2"),
        ("--seeds 5..5", "A below B"),
        ("--seeds 0..18446744073709551615", "try a sweep"),
    ] {
        scratch.run(&format!("generate w {flags}")).exits(2).says(&[cause]);
    }
}

#[test]
fn a_damaged_foreign_or_newer_store_is_refused() {
    let scratch = Scratch::with_world();
    scratch.run("nodes out").exits(2).says(&["does not exist"]);
    for (change, cause) in [
        ("PRAGMA user_version = 99", "format version 99"),
        ("PRAGMA application_id = 0", "not an Orefield store"),
        ("UPDATE mineralnodes SET width = 1 WHERE id = 2", "node 2: data is oversized"),
        ("UPDATE zones SET width = 0", "from 1 to 8192"),
        ("UPDATE terrain SET sea = x'00'", "terrain of zone"),
    ] {
        scratch.ok("generate w --no-heatmaps --force");
        rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap().execute_batch(change).unwrap();
        scratch.run("heatmap out --zone 5").exits(2).says(&["ore.db", cause]);
    }
}

#[test]
fn landmarks_and_points_of_a_zone_that_is_not_listed_are_reported() {
    for (file, row) in [("landmarks.csv", "50,base,9,9\n"), ("passablemappoints.csv", "50,9,9\n")] {
        let (scratch, path) = (Scratch::with_world(), format!("w/{file}"));
        scratch.write(&path, scratch.text(&path) + row);
        assert!(scratch.run("check w").exits(1).out.contains(&format!("zone 50: its rows in {file} are ignored")));
        scratch.ok("generate w --zone 5 --no-heatmaps").says(&["zone 50"]);
    }
}
