//! The pairs of marker comments between which a page is ours. The opening one holds a digest of
//! what we wrote, which shows if anyone has changed it.

use crate::error::{Error, Result};
use crate::pages::render::WikiText;
use sha2::{Digest, Sha256};
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

pub const BEGIN: &str = "<!-- rollbook:begin ";
const END: &str = "<!-- rollbook:end ";
const CLOSE: &str = " -->";

/// As a wiki saves it.
pub fn normal(text: &str) -> String {
    text.trim().nfc().collect()
}

fn digest(body: &str) -> String {
    hex::encode(&Sha256::digest(normal(body))[..6])
}

pub fn marked(section: &WikiText) -> String {
    let WikiText { id, body, .. } = section;
    format!("{BEGIN}{id} {}{CLOSE}\n{}\n{END}{id}{CLOSE}", digest(body), normal(body))
}

pub struct Pair {
    pub id: String,
    pub whole: Range<usize>,
    pub body: Range<usize>,
    pub untouched: bool,
}

pub fn pairs(text: &str) -> Result<Vec<Pair>> {
    let broken = || {
        Error::new("its rollbook marker comments no longer pair up")
            .hint("restore them from the page's history, or remove both of that pair")
    };
    let mut pairs: Vec<Pair> = Vec::new();
    for (start, _) in text.match_indices(BEGIN) {
        let (label, _) = text[start + BEGIN.len()..].split_once(CLOSE).ok_or_else(broken)?;
        let (id, written) = label.split_once(' ').ok_or_else(broken)?;
        let (from, end) =
            (start + BEGIN.len() + label.len() + CLOSE.len(), format!("{END}{id}{CLOSE}"));
        let to = from + text[from..].find(&end).ok_or_else(broken)?;
        if pairs.iter().any(|earlier| earlier.id == id || earlier.whole.end > start) {
            return Err(broken());
        }
        pairs.push(Pair {
            id: id.into(),
            whole: start..to + end.len(),
            body: from..to,
            untouched: digest(&text[from..to]) == written,
        });
    }
    if text.matches(END).count() == pairs.len() { Ok(pairs) } else { Err(broken()) }
}

/// The level and words of a heading line.
pub fn heading(line: &str) -> Option<(usize, String)> {
    let line = line.trim_end();
    let level = line.len() - line.trim_start_matches('=').len();
    (level > 0 && line.ends_with('='))
        .then(|| (level, crate::text::names::fold(line.trim_matches('='))))
}
