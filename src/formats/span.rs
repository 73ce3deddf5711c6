//! Lengths of time as text: `90s`, `1y 6h`, `27.322 days`.

use crate::{Error, Result};

/// The seconds in a length of time. A year has 365 days, as in Aurora; a month has no one length, and is refused.
pub fn seconds(text: &str) -> Result<f64> {
    let refusal = || Error::invalid(format!("\"{text:.60}\" is not a time like 30d, 12h or 90s"));
    let (mut rest, mut sum) = (text.trim(), 0.0);
    if rest == "0" {
        return Ok(0.0);
    }
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !matches!(c, '0'..='9' | '.')).ok_or_else(refusal)?);
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let lower = unit.to_lowercase();
        if unit == "M" || lower.starts_with("mo") {
            return Err(Error::invalid(format!("\"{text:.60}\" counts months; write days as 30d, or minutes as 30m")));
        }
        let is_year = ["y", "yr", "yrs", "year", "years"].contains(&lower.as_str());
        let unit = if is_year { "365d".into() } else { format!("1{lower}") };
        let unit = humantime::parse_duration(&unit).map_err(|_| refusal())?;
        sum += number.parse::<f64>().map_err(|_| refusal())? * unit.as_secs_f64();
        rest = after.trim_start();
        if rest.is_empty() {
            return Some(sum).filter(|&sum| sum <= 1e15).ok_or_else(|| Error::invalid("the time is too long"));
        }
    }
}

/// The same, for a clock that counts whole seconds.
pub fn whole_seconds(text: &str) -> Result<u64> {
    let seconds = seconds(text)?;
    // 1.1 days is a whole number of seconds, though not as a product of floats.
    let is_whole = (seconds - seconds.round()).abs() <= seconds * 1e-15;
    is_whole
        .then_some(seconds.round() as u64)
        .ok_or_else(|| Error::invalid(format!("\"{text:.60}\" is not a whole number of seconds")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_in_any_order_and_letter_case() {
        let texts = ["1y 6h", "6h 1y", "1Y1y", "0.5years", "30D", "1 Day", "1.1d", "2m", "1h30min", "0"];
        let expected = [31_557_600, 31_557_600, 63_072_000, 15_768_000, 2_592_000, 86_400, 95_040, 120, 5_400, 0];
        assert_eq!(texts.map(|text| whole_seconds(text).unwrap()), expected);
        assert!((seconds("27.322d").unwrap() - 2_360_620.8).abs() < 1e-6);
    }

    #[test]
    fn what_has_no_one_meaning_is_refused() {
        for text in ["", "30", "d", "-1d", "1M", "2 months", "1,5d", "1.2.3d", "1d 5", "1e3s", "500ms", "99999999y"] {
            assert!(whole_seconds(text).is_err(), "{text}");
        }
    }
}
