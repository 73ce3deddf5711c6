//! A small picture of a zone's hills, lit from the north-west.

use crate::Result;
use crate::error::ensure;

/// Every store holds a copy, so it is kept to this many samples a side.
const MAX_SAMPLES: u32 = 512;

/// How bright a zone's ground looks, sampled on a square grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relief {
    step: u32,
    columns: u32,
    light: Vec<u8>,
}

impl Relief {
    /// The light on level ground. Shadows go down to 0, and lit slopes up to twice this.
    pub const LEVEL_LIGHT: u8 = 16;

    /// No hills.
    pub fn level() -> Self {
        Self { step: u32::MAX, columns: 1, light: vec![Self::LEVEL_LIGHT] }
    }

    /// Samples every `step` tiles, in rows of `columns`.
    pub fn new(step: u32, columns: u32, light: Vec<u8>) -> Result<Self> {
        ensure!(
            step > 0 && !light.is_empty() && light.len().is_multiple_of(columns as usize),
            "{} samples are no relief of {columns} columns",
            light.len()
        );
        Ok(Self { step, columns, light })
    }

    pub(super) fn from_altitude(width: u32, height: u32, altitude: &[u16]) -> Self {
        let step = width.max(height).div_ceil(MAX_SAMPLES);
        let mut light = Vec::with_capacity((width.div_ceil(step) * height.div_ceil(step)) as usize);
        let row = |y: u32| &altitude[(y.min(height - 1) * width) as usize..][..width as usize];
        for y in (0..height).step_by(step as usize) {
            let (north, south) = (row(y), row(y + step));
            light.extend((0..width).step_by(step as usize).map(|x| {
                let rise = f32::from(south[(x + step).min(width - 1) as usize]) - f32::from(north[x as usize]);
                // This curve shows slight slopes and never clips steep ones.
                let tilt = rise / (rise.abs() + 96.0 * step as f32);
                (f32::from(Self::LEVEL_LIGHT) * (1.0 + tilt) + 0.5) as u8
            }));
        }
        Self { step, columns: width.div_ceil(step), light }
    }

    /// The tiles from one sample to the next.
    pub fn step(&self) -> u32 {
        self.step
    }

    /// The samples in a row.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The samples, row by row.
    pub fn light(&self) -> &[u8] {
        &self.light
    }
}
