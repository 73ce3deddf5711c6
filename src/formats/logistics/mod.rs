//! The text files of the logistics commands: lines of JSON, and scenarios in TOML.

pub mod jsonl;
pub mod requests;
pub mod scenario;
pub mod values;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

const NOT_TEXT: &str = "this is not UTF-8, or UTF-16 with a byte order mark; save the file as UTF-8";

/// Turns UTF-16 into UTF-8 and drops a byte order mark.
fn decoded<R: Read>(input: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
