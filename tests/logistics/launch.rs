//! The stockpile launch and its decimals.

use orefield::logistics::Mineral::{Duranium, Neutronium};
use orefield::logistics::packets::{Export, Launch};
use orefield::logistics::{Decimal, Minerals, Seconds, decimal};

use crate::{assert_fails, dec};

fn two(duranium: &str, neutronium: &str) -> Minerals {
    Minerals::of([(Duranium, dec(duranium)), (Neutronium, dec(neutronium))])
}

/// Two drivers and a tenth of a year: a budget of 1,000 tons.
fn export(stock: Minerals, reserve: Minerals) -> Export {
    Export { mass_drivers: dec("2"), elapsed: Seconds(3_153_600), stock, reserve }
}

fn launch(stock: Minerals, reserve: Minerals) -> Launch {
    export(stock, reserve).launch().unwrap()
}

#[test]
fn every_surplus_gets_the_same_fraction() {
    let launch = launch(two("900", "600"), two("100", "200"));
    let packet = launch.shipment.unwrap();
    let to_4 = |minerals: Minerals| Minerals(minerals.0.map(|tons| tons.round_dp(4)));
    assert_eq!((launch.years, launch.budget), (dec("0.1"), dec("1000")));
    assert_eq!(to_4(packet.contents), two("666.6667", "333.3333"));
    assert_eq!(to_4(packet.stock_after), two("233.3333", "266.6667"));
    assert_eq!((packet.size.round_dp(20), packet.speed.round_dp(20)), (dec("1000"), dec("1000")));
}

#[test]
fn an_underfilled_packet_is_faster_without_a_cap() {
    let speed = |stock| launch(two(stock, "0"), two("100", "0")).shipment.map(|packet| (packet.size, packet.speed));
    assert_eq!(speed("300"), Some((dec("200"), dec("5000"))));
    assert_eq!(speed("101"), Some((dec("1"), dec("1000000"))));
    assert_eq!(speed("100.9"), None);
    assert_eq!(speed("100.9999999999999999999999999"), None);
}

#[test]
fn a_stock_below_its_reserve_neither_leaves_nor_counts() {
    assert_eq!(launch(two("50", "30"), two("100", "0")).shipment.unwrap().contents, two("0", "30"));
}

#[test]
fn a_negative_reserve_overdraws_a_stock_unless_that_is_zero() {
    let packet = launch(two("10", "0"), two("-40", "-40")).shipment.unwrap();
    assert_eq!((packet.contents, packet.stock_after), (two("50", "0"), two("-40", "0")));
}

#[test]
fn only_whole_mass_drivers_count() {
    let budget = |drivers| Export { mass_drivers: dec(drivers), ..export(two("9", "0"), Minerals::ZERO) }.launch();
    assert_eq!(["0.99", "1", "2.99"].map(|drivers| budget(drivers).unwrap().budget), ["0", "500", "1000"].map(dec));
    assert_fails(budget("-1"), &["-1", "below 0"]);
}

#[test]
fn an_id_can_be_used_up_without_a_packet() {
    let no_time = Export { elapsed: Seconds(0), ..export(two("9", "0"), Minerals::ZERO) }.launch().unwrap();
    assert_eq!((no_time.takes_id, no_time.shipment), (true, None));
    assert!(!launch(two("0.5", "0"), Minerals::ZERO).takes_id);
}

#[test]
fn an_overflow_is_named() {
    let most = Decimal::MAX.to_string();
    assert_fails(export(two(&most, &most), Minerals::ZERO).launch(), &["exportable stock overflows"]);
    assert_fails(export(two(&most, "0"), two("-1", "0")).launch(), &["reserve overflows"]);
    assert_fails(Export { mass_drivers: Decimal::MAX, ..Export::default() }.launch(), &["capacity overflows"]);
}

#[test]
fn years_have_fifteen_digits() {
    let years = [1, 432_000, 31_536_000].map(|seconds| Seconds(seconds).years());
    assert_eq!(years, ["0.0000000317097919837646", "0.0136986301369863", "1"].map(dec));
    let converted = [0.0, -0.1, 1e-30, 123_456_789_012_345_678.0].map(|value| decimal::from_f64(value).unwrap());
    assert_eq!(converted, ["0", "-0.1", "0", "123456789012346000"].map(dec));
    assert_eq!([f64::NAN, f64::INFINITY, 1e29].map(decimal::from_f64), [None; 3]);
}

#[test]
fn a_number_is_read_exactly_or_refused() {
    let read = ["1.25e2", "-5E-3", " 7 ", "1e28", "1.500000000000000000000000000000000"]
        .map(|text| decimal::parse(text).unwrap());
    assert_eq!(read, ["125", "-0.005", "7", "10000000000000000000000000000", "1.5"].map(dec));
    for text in
        ["1e29", "1e-29", "0.12345678901234567890123456789", "1.23456789012345678901234567891e1", "1e999999999999"]
    {
        assert_fails(decimal::parse(text), &["overflows"]);
    }
    for text in ["", "NaN", "1,5", "1e", "1.-5"] {
        assert_fails(decimal::parse(text), &["not a number"]);
    }
}

#[test]
fn amounts_are_written_with_every_digit() {
    let texts = [
        "0",
        "0.00",
        "7",
        "-12.50",
        "0.05",
        "-0.0000000000000000000000000001",
        "1000",
        "0.5",
        "-3",
        "79228162514264337593543950335",
        "-7.9228162514264337593543950335",
    ];
    assert_eq!(serde_json::to_value(Minerals(texts.map(dec))).unwrap(), serde_json::json!(texts));
}
