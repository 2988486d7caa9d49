//! An input is paths and their parts, with a zero byte after each. A mutated zip would only fail its checksum.
#![no_main]

use std::io::Write;

fn zip(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    let mut fields = bytes.split(|&byte| byte == 0);
    while let (Some(path), Some(part)) = (fields.next(), fields.next()) {
        let (mut entry, config) = archive.new_file(str::from_utf8(path).ok()?).start().ok()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(part).ok()?;
        let (_, descriptor) = writer.finish().ok()?;
        entry.finish(descriptor).ok()?;
    }
    archive.finish().ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let zipped = if bytes.starts_with(b"PK") { None } else { zip(bytes) };
    pakad_fuzz::read_document("a.docx", zipped.as_deref().unwrap_or(bytes));
});
