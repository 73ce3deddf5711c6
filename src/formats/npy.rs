//! Maps as NumPy arrays.

use npyz::WriterBuilder;

use crate::grow::Bins;

/// A `.npy` file of 32-bit floats, indexed `[row, column]`.
pub fn encode(bins: Bins, values: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 * values.len() + 128);
    let options = npyz::WriteOptions::new().default_dtype().shape(&[bins.rows().into(), bins.columns().into()]);
    let written = options.writer(&mut bytes).begin_nd().and_then(|mut writer| {
        writer.extend(values.iter().copied())?;
        writer.finish()
    });
    written.expect("there is a value for each bin, and memory takes any write");
    bytes
}
