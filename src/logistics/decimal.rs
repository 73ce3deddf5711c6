//! Decimals as .NET has them. `rust_decimal` adds, multiplies and divides alike, but converts differently.

use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

use crate::{Error, Result};

const MAX_SCALE: i32 = Decimal::MAX_SCALE as i32;

/// The f64 that .NET makes of a decimal.
pub fn to_f64(value: Decimal) -> f64 {
    let digits = value.mantissa().unsigned_abs();
    let magnitude = (digits as u64 as f64 + (digits >> 64) as u32 as f64 * 2_f64.powi(64)) / ten_to(value.scale());
    if value.is_sign_negative() { -magnitude } else { magnitude }
}

/// The decimal that .NET makes of an f64: 15 digits. None if it is too large or not finite.
pub fn from_f64(value: f64) -> Option<Decimal> {
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1022;
    if exponent > 96 {
        return None;
    }
    let mut scale = (14 - ((exponent * 19728) >> 16)).min(MAX_SCALE);
    let power = ten_to(scale.unsigned_abs());
    let mut digits = if scale < 0 { value / power } else { value * power };
    if digits.abs() < 1e14 && scale < MAX_SCALE {
        digits *= 10.0;
        scale += 1;
    }
    scaled(digits.round_ties_even() as i128, scale).map(|decimal| decimal.normalize())
}

/// Reads `12.5` or `1.25e1`. A number that a decimal cannot hold digit for digit is refused, never rounded.
pub fn parse(text: &str) -> Result<Decimal> {
    let text = text.trim();
    Decimal::from_str_exact(text).ok().or_else(|| parse_shifted(text)).ok_or_else(|| {
        let shown: String = text.chars().take(60).collect();
        Error::invalid(if text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit()) {
            format!("{shown} overflows a decimal, which holds 28 digits and at most 28 after the point")
        } else {
            format!("{shown:?} is not a number; write it like 1234.5")
        })
    })
}

/// The numbers that fit only once their exponent and their trailing zeros are taken into account.
fn parse_shifted(text: &str) -> Option<Decimal> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let mantissa = format!("{whole}{fraction}").parse().ok().filter(|_| !fraction.starts_with(['+', '-']))?;
    let scale = i32::try_from(fraction.len()).ok()?.checked_sub(exponent.parse().ok()?)?;
    scaled(mantissa, if mantissa == 0 { 0 } else { scale })
}

/// `mantissa` / 10^`scale`.
fn scaled(mantissa: i128, scale: i32) -> Option<Decimal> {
    let mantissa = mantissa.checked_mul(10_i128.checked_pow(scale.min(0).unsigned_abs())?)?;
    Decimal::try_from_i128_with_scale(mantissa, scale.max(0) as u32).ok()
}

/// Correctly rounded, which `powi` is not above 10^22.
fn ten_to(power: u32) -> f64 {
    const POWERS: [f64; 29] = {
        let (mut powers, mut index) = ([0.0; 29], 0);
        while index < powers.len() {
            powers[index] = 10_u128.pow(index as u32) as f64;
            index += 1;
        }
        powers
    };
    POWERS[power as usize]
}

/// Serializes as `Decimal` does, but several times as fast: that divides out one digit at a time.
pub(crate) struct Digits(pub Decimal);

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.scale() == 0 && self.0.is_zero() {
            return serializer.serialize_str("0");
        }
        let mut buffer = itoa::Buffer::new();
        let (digits, scale) = (buffer.format(self.0.mantissa().unsigned_abs()).as_bytes(), self.0.scale() as usize);
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        let mut text = [b'0'; 32];
        let sign = usize::from(self.0.is_sign_negative());
        let point = sign + whole.len().max(1);
        let end = point + 1 + scale;
        text[..sign].fill(b'-');
        text[sign..sign + whole.len()].copy_from_slice(whole);
        text[point] = b'.';
        text[end - fraction.len()..end].copy_from_slice(fraction);
        serializer.serialize_str(str::from_utf8(&text[..if scale == 0 { point } else { end }]).expect("it is ASCII"))
    }
}

/// The same for a field.
pub(crate) fn digits<S: Serializer>(value: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
    Digits(*value).serialize(serializer)
}

/// Turns the None of checked arithmetic into an error that names what was being worked out.
pub(crate) trait OrOverflow<T> {
    fn or_overflow(self, what: &str) -> Result<T>;
}

impl<T> OrOverflow<T> for Option<T> {
    fn or_overflow(self, what: &str) -> Result<T> {
        self.ok_or_else(|| Error::invalid(format!("{what} overflows a decimal, whose limit is about 7.9e28")))
    }
}
