//! The values in a table's cells, in the spellings of different tools and countries.

const MOST_NAME_CHARS: usize = 200;
const AMBIGUOUS: &str =
    "the mark could be a decimal one or separate thousands; save the number without it, or with other decimals";

pub(super) fn whole(text: &str, separator: u8) -> Result<u32, &'static str> {
    const EXPECTED: &str = "expected a whole number from 0 to 2147483647";
    if let Ok(plain) = text.parse::<i32>() {
        return plain.try_into().map_err(|_| EXPECTED);
    }
    if text.contains(['e', 'E']) && number(text, separator).is_ok() {
        return Err("a spreadsheet may have rounded it; format the column as a plain number");
    }
    // No tool writes a whole number with three decimals and a decimal comma into a file that commas separate.
    let text = if separator == b',' && is_grouped(text, ',') { &text.replace(',', "") } else { text };
    let value = number(text, separator).map_err(|cause| if cause == AMBIGUOUS { cause } else { EXPECTED })?;
    if is_grouped(text, '.') && value < 1000.0 {
        return Err(AMBIGUOUS);
    }
    let fits = value.fract() == 0.0 && (0.0..=i32::MAX.into()).contains(&value) && !text.ends_with('%');
    if fits { Ok(value as u32) } else { Err(EXPECTED) }
}

pub(super) fn number(text: &str, separator: u8) -> Result<f64, &'static str> {
    if let Some(plain) = text.parse().ok().filter(|plain: &f64| plain.is_finite() && separator != b';') {
        return Ok(plain);
    }
    if let Some(percent) = text.strip_suffix('%').filter(|rest| !rest.contains('%')) {
        return Ok(number(percent.trim_end(), separator)? / 100.0);
    }
    let is_doubtful = |mark: char| is_grouped(text, mark) && text.matches(mark).count() == 1;
    if is_doubtful(',') || separator == b';' && is_doubtful('.') {
        return Err(AMBIGUOUS);
    }
    let decimal_mark = text.rfind(['.', ',']).filter(|&at| text.find(&text[at..=at]) == Some(at));
    let (integer, fraction) = decimal_mark.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])));
    let grouping =
        [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'].into_iter().find(|&mark| is_grouped(integer, mark));
    let integer = grouping.map_or(integer.to_owned(), |mark| integer.replace(mark, ""));
    let plain = fraction.map_or(integer.clone(), |fraction| format!("{integer}.{fraction}"));
    plain.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("expected a number")
}

/// Whether the text is digits in groups of three with this mark between them.
fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}

pub(super) fn bit(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "1.0" | "1,0" | "true" | "yes" => Ok(true),
        "0" | "0.0" | "0,0" | "false" | "no" => Ok(false),
        _ => Err("expected 0, 1, True or False"),
    }
}

pub(super) fn name(text: &str) -> Result<String, String> {
    if text.chars().count() > MOST_NAME_CHARS {
        return Err(format!("a name has at most {MOST_NAME_CHARS} characters"));
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err("the file is not UTF-8; in a spreadsheet, save it as \"CSV UTF-8\"".into());
    }
    Ok(text.replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_in_any_unambiguous_spelling() {
        for text in [
            "125000000",
            "+125000000",
            "125,000,000",
            "125.000.000",
            "125 000 000",
            "125'000'000",
            "125000000.0",
            "125000000,00",
        ] {
            assert_eq!([b',', b';'].map(|separator| whole(text, separator)), [Ok(125_000_000); 2], "{text}");
        }
        assert_eq!(whole("1,257", b','), Ok(1257));
        for text in
            ["-1", "2147483648", "0.5", "1.25E+08", "1.000", "1,000", "1.257", "12,34,567", "NaN", "5%", "500%", "x"]
        {
            assert!(whole(text, b';').is_err(), "{text}");
        }
        assert_eq!(whole("1.000", b','), Err(AMBIGUOUS));
    }

    #[test]
    fn fractions_take_either_decimal_mark_unless_it_could_separate_thousands() {
        for (text, value) in [
            ("0,5", 0.5),
            ("0,500", 0.5),
            (".5", 0.5),
            ("50%", 0.5),
            ("5E-1", 0.5),
            ("1.462,5", 1462.5),
            ("1,462.5", 1462.5),
        ] {
            assert_eq!(number(text, b';'), Ok(value), "{text}");
        }
        assert_eq!(
            (number("1,462", b';'), number("1.462", b';'), number("1.462", b',')),
            (Err(AMBIGUOUS), Err(AMBIGUOUS), Ok(1.462))
        );
        assert!(["inf", "NaN", "1e999", "", "1,2,3"].iter().all(|text| number(text, b',').is_err()));
    }
}
