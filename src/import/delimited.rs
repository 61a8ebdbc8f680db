//! Text whose cells are separated by commas, semicolons or tabs.

use super::cells::{Grid, Room, tidy};
use crate::error::{Error, Result};
use crate::text::dates;

pub const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

pub struct Split {
    pub grid: Grid,
    /// A quote that would have swallowed the rows after it. They were split without regard to quotes.
    pub unclosed: Option<Error>,
}

pub fn split(file: &str, text: &str, separator: u8) -> Result<Split> {
    let mut room = Room::default();
    let breaks = memchr::memchr2_iter(separator, b'\n', text.as_bytes()).count();
    room.take(breaks).map_err(|error| error.within(file))?;
    // A space after the separator would otherwise hide the quote that follows it.
    let spaced = format!("{} \"", separator as char);
    let quoted_bare = text.contains(&format!("{}\"", separator as char));
    let text =
        if quoted_bare { text.into() } else { text.replace(&spaced, &spaced.replace(' ', "")) };
    let unclosed = unclosed_quote(&text, separator);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .quoting(unclosed.is_none())
        .from_reader(text.as_bytes());
    let cell = |cell: &str| match cell.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(inner) if unclosed.is_some() => tidy(&inner.replace("\"\"", "\"")),
        _ => tidy(cell),
    };
    let rows = reader.records().map_while(Result::ok).map(|record| {
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
        // A record's position is that of any blank lines before it.
        let blank = text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n').count();
        (line as usize + blank, record.iter().map(cell).collect())
    });
    let grid = Grid::new(rows.collect(), &mut room).map_err(|error| error.within(file))?;
    // Between tabs, a quote is only a character unless a spreadsheet wrote it.
    let unclosed = unclosed.filter(|_| separator != b'\t').map(|at| {
        let line = text[..at].matches('\n').count();
        Error::new("a quote is never closed, so the rows after it cannot be told apart")
            .hint("close it, or write a quote that stands alone as \"\"\"\"")
            .at_line(file, line + 1, text.lines().nth(line).unwrap_or_default())
    });
    Ok(Split { grid, unclosed })
}

/// Where a cell opens a quote that takes in later rows.
fn unclosed_quote(text: &str, separator: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == separator || byte == b'\n');
    let is_a_row = |line: &str| {
        line.contains(separator as char)
            && line.split(separator as char).take(3).any(|cell| dates::whole(cell).is_some())
    };
    let mut quotes = memchr::memchr_iter(b'"', bytes).peekable();
    while let Some(open) = quotes.next() {
        if !is_edge(bytes[..open].last()) {
            continue;
        }
        let close = loop {
            let Some(at) = quotes.next() else { return Some(open) };
            if quotes.next_if_eq(&(at + 1)).is_none() {
                break at;
            }
        };
        let inside = &text[open + 1..close];
        // Two ditto marks look like one cell that begins and ends at an edge.
        let two_dittos = is_edge(bytes.get(open + 1)) && inside.contains(separator as char);
        let ends_badly = !is_edge(bytes[close + 1..].iter().find(|&&byte| byte != b' '));
        let swallows = inside.lines().skip(1).any(is_a_row) && separator == b'\t';
        if inside.contains('\n') && (two_dittos || ends_badly || swallows)
            || two_dittos && separator == b'\t'
        {
            return Some(open);
        }
    }
    None
}
