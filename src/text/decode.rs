//! Reading a file that a person saved, whatever saved it.

use crate::error::{Error, Result, refuse};
use crate::limits;
use encoding_rs::{Encoding, MACINTOSH, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::Read;
use std::path::Path;

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = |cause| Error::file("read", path, &cause);
    let mut bytes = Vec::new();
    let mut size = 0;
    if path == Path::new("-") {
        std::io::stdin().take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    } else {
        let file = std::fs::File::open(path).map_err(failed)?;
        size = file.metadata().map_err(failed)?.len();
        if size <= limits::FILE_BYTES {
            file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        }
    }
    if size.max(bytes.len() as u64) > limits::FILE_BYTES {
        refuse!("{} is over the limit of 64 MiB", path.display(); "split it into smaller files");
    }
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read_bytes(path)?).map_err(|error| error.within(path.display()))
}

/// Text with plain line ends, from UTF-8, UTF-16 or a Western code page.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = match (Encoding::for_bom(bytes), unmarked_utf16(bytes)) {
        (Some((encoding, mark)), _) => strictly(encoding, &bytes[mark..])?,
        (None, Some(encoding)) => strictly(encoding, bytes)?,
        (None, None) => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => strictly(code_page(bytes)?, bytes)?,
        },
    };
    if text.contains('\0') {
        refuse!("this is not a text file"; "save it as plain text or CSV, in UTF-8");
    }
    let text = text.trim_end_matches('\u{1A}');
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(text.into_owned()),
        None => refuse!("this is not valid {} text", encoding.name(); "save it again as UTF-8"),
    }
}

/// Mostly Latin text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = &bytes[..bytes.len().min(400)];
    let zeros = |from: usize| start.iter().skip(from).step_by(2).filter(|&&b| b == 0).count();
    match (zeros(0), zeros(1)) {
        (0, odd) if odd * 4 > start.len() => Some(UTF_16LE),
        (even, 0) if even * 4 > start.len() => Some(UTF_16BE),
        _ => None,
    }
}

/// Windows-1252, unless Mac Roman makes better words. Other alphabets are refused, not guessed.
fn code_page(bytes: &[u8]) -> Result<&'static Encoding> {
    if bytes.windows(4).any(|run| run.iter().all(|&b| b >= 0x80)) {
        refuse!("the file's encoding is neither Unicode nor Western European"; "save it again as UTF-8");
    }
    let oddness = |encoding: &'static Encoding| {
        let text = encoding.decode_without_bom_handling(bytes).0;
        let chars: Vec<char> = text.chars().chain([' ']).collect();
        let odd = |three: &&[char]| match (three[0].is_lowercase(), three[1]) {
            (_, c) if c.is_ascii() => false,
            (_, c) if c.is_control() => true,
            (true, '’' | '”' | '…' | '–' | '—' | '\u{A0}' | '»') => false,
            (after_letter, c) => after_letter && !c.is_lowercase(),
        };
        chars.windows(3).filter(odd).count()
    };
    Ok(if oddness(MACINTOSH) < oddness(WINDOWS_1252) { MACINTOSH } else { WINDOWS_1252 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let little: Vec<u8> = "Zoë\r\nBen".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xFF, 0xFE], &little[..]].concat();
        let saved: [&[u8]; 5] =
            [b"\xEF\xBB\xBFZo\xC3\xAB\nBen", b"Zo\xEB\r\nBen", b"Zo\x91\rBen", &little, &marked];
        for bytes in saved {
            assert_eq!(decode(bytes).unwrap(), "Zoë\nBen", "{bytes:?}");
        }
    }

    #[test]
    fn other_files_are_refused() {
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").is_err());
        assert!(decode(b"Date,\xC0\xED\xED\xE0").is_err());
    }
}
