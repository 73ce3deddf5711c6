//! PNG files that can prove that they are unmodified.
//!
//! A picture ends with a private chunk that holds a hash of everything before it. That lets a command replace
//! its own picture, and no other, without keeping a list beside it.

use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use xxhash_rust::xxh3::xxh3_64;

/// The length of the chunk that closes every PNG file.
const END_BYTES: usize = 12;
const SEAL_BYTES: usize = 20;

/// Encodes a picture.
pub fn encode(image: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    image.write_with_encoder(encoder).expect("a picture has pixels, and memory takes any write");
    let body = bytes.len() - END_BYTES;
    let seal = seal(&bytes[..body]);
    bytes.splice(body..body, seal);
    bytes
}

/// Whether these bytes are exactly what [`encode`] returned.
pub fn is_unmodified(bytes: &[u8]) -> bool {
    let body = bytes.len().checked_sub(SEAL_BYTES + END_BYTES);
    body.is_some_and(|body| bytes[body..].starts_with(&seal(&bytes[..body])))
}

fn seal(body: &[u8]) -> Vec<u8> {
    let tagged = [b"orFD".as_slice(), &xxh3_64(body).to_be_bytes()].concat();
    [&8_u32.to_be_bytes(), tagged.as_slice(), &crc32fast::hash(&tagged).to_be_bytes()].concat()
}
