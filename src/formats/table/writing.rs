//! Writing tables.

/// Writes a table with a header. Text from users goes through [`as_text`] first.
pub fn write<R: IntoIterator<Item: AsRef<[u8]>>>(
    out: impl std::io::Write,
    header: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    // The plain conversion would hide a closed pipe behind another kind of error.
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    };
    writer.write_record(header).map_err(unwrap)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(unwrap)?;
    writer.flush()
}

/// The same, into memory.
pub fn to_bytes<R: IntoIterator<Item: AsRef<[u8]>>>(header: &[&str], rows: impl IntoIterator<Item = R>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes, header, rows).expect("the rows are as long as the header, and memory takes any write");
    bytes
}

/// A cell that a spreadsheet shows as it is, and never runs as a formula.
pub fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}
