//! A node's `data`: a gzip stream of one little-endian u32 for each tile of its box.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::GzDecoder;

use crate::error::ensure;
use crate::world::{MAX_ZONE_SIDE, Node, Rect};
use crate::{Error, Result};

/// Deflate, no flags, no time, from an unknown system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// Packs a node's amounts.
pub fn encode(node: &Node) -> Vec<u8> {
    let bytes: Cow<[u8]> = match cfg!(target_endian = "little") {
        true => bytemuck::cast_slice(&node.amounts).into(),
        false => node.amounts.iter().flat_map(|amount| amount.to_le_bytes()).collect(),
    };
    compress(&bytes)
}

/// Unpacks the amounts of a box.
pub fn decode(area: Rect, data: &[u8]) -> Result<Node> {
    let fits = area.size() > 0 && area.columns().end.max(area.rows().end) <= MAX_ZONE_SIDE;
    ensure!(fits, "the box {area} is empty or lies outside any zone");
    let bytes = decompress(data, 4 * area.size())?;
    ensure!(
        bytes.len() == 4 * area.size(),
        "data unpacks to {} bytes, but a box of {} x {} tiles has {}",
        bytes.len(),
        area.width,
        area.height,
        4 * area.size()
    );
    Ok(Node { area, amounts: bytes.as_chunks().0.iter().map(|&four| u32::from_le_bytes(four)).collect() })
}

/// A gzip stream. Amounts are noise between runs of zeros, so a search for repeats finds little: fdeflate only packs
/// such runs, and its blobs are about a sixth larger than zlib's.
fn compress(bytes: &[u8]) -> Vec<u8> {
    let zlib = fdeflate::compress_to_vec(bytes);
    let deflate = &zlib[2..zlib.len() - 4];
    [&GZIP_HEADER, deflate, &crc32fast::hash(bytes).to_le_bytes(), &(bytes.len() as u32).to_le_bytes()].concat()
}

/// Unpacks a gzip stream that may hold at most `most` bytes.
pub(crate) fn decompress(data: &[u8], most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most.min(1 << 20));
    GzDecoder::new(data).take(most as u64 + 1).read_to_end(&mut bytes).map_err(|cause| {
        Error::invalid(format!(
            "data is truncated or not gzip ({cause}; {} bytes). sqlcmd cuts binary values at 256 characters unless it is given \
             -y 0, Management Studio at its \"Maximum Characters Retrieved\", and spreadsheets at 32,767",
            data.len()
        ))
    })?;
    ensure!(bytes.len() <= most, "data is oversized: it unpacks to more than the {most} bytes that its box holds");
    Ok(bytes)
}
