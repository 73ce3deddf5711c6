//! Numbers as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(value: impl Into<u128>) -> String {
    let digits = value.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Three significant digits and a suffix: `1.25 M`, `83.3 k`, `0.0412`.
pub fn short(value: f64) -> String {
    short_beside(value, value)
}

/// The same, with as many more digits as it takes to show a difference of `step`: `1.0025 B`.
pub fn short_beside(value: f64, step: f64) -> String {
    let units = [(1e12, " T"), (1e9, " B"), (1e6, " M"), (1e3, " k")];
    let (unit, suffix) = units
        .into_iter()
        .find(|(unit, _)| value.abs() + step.abs().min(value.abs()) * 0.0005 >= *unit)
        .unwrap_or((1.0, ""));
    // An empty sum is -0.0.
    let scaled = value / unit + 0.0;
    let place = |of: f64| if of == 0.0 { 9.0 } else { (of / unit).abs().log10().floor() };
    let decimals = (2.0 - place(value)).max(-place(step) + 1.0).clamp(0.0, 12.0);
    let text = format!("{scaled:.*}", decimals as usize);
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{text}{suffix}")
}

/// A margin of error, to two digits.
pub fn margin(value: f64) -> String {
    let unit = if value > 0.0 { 10_f64.powf(value.log10().floor() - 1.0) } else { 1.0 };
    short((value / unit).round() * unit)
}

/// A share of 1 as a percentage with three significant digits.
pub fn percent(share: f64) -> String {
    format!("{}%", short(share * 100.0))
}

/// The multiples of a round step (1, 2 or 5 times a power of ten) from `low` to `high`: at most `most` + 1 of them.
pub fn ticks(low: f64, high: f64, most: u32) -> Vec<f64> {
    let least_step = (high - low) / f64::from(most.max(1));
    if least_step <= 0.0 || !least_step.is_finite() {
        return vec![low];
    }
    let power = 10_f64.powf(least_step.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().map(|k| k * power).find(|&step| step >= least_step).unwrap_or(10.0 * power);
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|k| k as f64 * step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([0_u32, 999, 1000, 125_000_000].map(grouped), ["0", "999", "1,000", "125,000,000"]);
        assert_eq!([-0.0, 0.04123, 100.0, 83_333.0, 999_999.0].map(short), ["0", "0.0412", "100", "83.3 k", "1 M"]);
        assert_eq!([short_beside(999_980_000.0, 280_000.0), margin(0.3772)], ["999.98 M", "0.38"]);
        assert_eq!(ticks(30.0, 2048.0, 5), [500.0, 1000.0, 1500.0, 2000.0]);
    }
}
