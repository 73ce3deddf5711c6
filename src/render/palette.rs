//! The colours that every picture shares.

/// Red, green and blue.
pub type Color = [u8; 3];

/// The page around a map.
pub const PAPER: Color = [18, 21, 27];
/// Titles and labels.
pub const INK: Color = [236, 239, 244];
/// Axes and remarks.
pub const FAINT: Color = [152, 160, 174];

/// Bright colours for dark ground. The first seven are Okabe and Ito's, which stay apart under the common colour
/// deficiencies; the rest are from Paul Tol's light scheme.
pub const DISTINCT: [Color; 12] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 190, 138],
    [240, 228, 66],
    [204, 121, 167],
    [213, 94, 0],
    [20, 124, 210],
    [255, 255, 255],
    [255, 170, 187],
    [153, 221, 255],
    [187, 204, 51],
    [170, 170, 0],
];

/// The perceptual ramp (viridis) at `share`, from 0 to 1.
pub fn ramp(share: f64) -> Color {
    colorous::VIRIDIS.eval_continuous(share).as_array()
}

/// The same without its darkest part, which would be lost on dark land.
pub fn ramp_on_land(share: f64) -> Color {
    ramp(0.3 + 0.7 * share)
}

/// `share` of the way from `from` to `to`.
pub fn blend(from: Color, to: Color, share: f32) -> Color {
    [0, 1, 2].map(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share + 0.5) as u8)
}

/// Blue for a loss, through dark grey for no change, to orange for a gain.
pub fn diverging(share: f64) -> Color {
    let [loss, gain] = [[120, 200, 255], [255, 176, 50]];
    blend([58, 60, 62], if share < 0.5 { loss } else { gain }, (2.0 * share - 1.0).abs() as f32)
}

/// A colour as `#rrggbb`.
pub fn css([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
