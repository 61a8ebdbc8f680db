//! A view in words, with no layout: the terminal wraps it, and the live table makes it a page.

use crate::error::Fix;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, Default, PartialEq, strum::IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Struck,
    /// Plain in a terminal. A screen folds it away.
    Detail,
    /// A row of a table or a chart, whose spaces line it up with the others.
    Columns,
    /// Data for another program, which is neither wrapped nor changed.
    Raw,
}

/// A paragraph, which begins at a column and may have a label before it.
pub struct Block<'a> {
    pub label: &'a str,
    pub column: usize,
    pub text: &'a str,
    pub tone: Tone,
    /// What the reader might do next.
    pub fixes: &'a [Fix],
}

/// All the text is in one string, as a long script says a great deal.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Words {
    text: String,
    /// The length of each label and text, the column and the tone.
    blocks: Vec<(usize, usize, u16, Tone)>,
    /// By the number of the block.
    fixes: BTreeMap<usize, Vec<Fix>>,
}

impl Words {
    pub fn toned(&mut self, label: &str, column: usize, text: &str, tone: Tone) {
        self.text.extend([label, text]);
        self.blocks.push((label.len(), text.len(), column as u16, tone));
    }

    pub fn line(&mut self, text: &str) {
        self.toned("", 0, text, Tone::Plain);
    }

    /// A line, and what the reader might do about it.
    pub fn advise(&mut self, text: &str, fixes: impl IntoIterator<Item = Fix>) {
        self.fixes.insert(self.blocks.len(), fixes.into_iter().collect());
        self.line(text);
    }

    pub fn columns(&mut self, text: &str) {
        self.toned("", 0, text, Tone::Columns);
    }

    pub fn heading(&mut self, text: &str) {
        self.toned("", 0, text, Tone::Strong);
    }

    pub fn indented(&mut self, column: usize, text: &str) {
        self.toned("", column, text, Tone::Plain);
    }

    pub fn field(&mut self, label: &str, column: usize, text: &str) {
        self.toned(label, column, text, Tone::Plain);
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn raw(&mut self, text: &str) {
        self.toned("", 0, text, Tone::Raw);
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let mut rest = self.text.as_str();
        self.blocks.iter().enumerate().map(move |(at, &(label, text, column, tone))| {
            let (both, after) = rest.split_at(label + text);
            let (label, text) = both.split_at(label);
            rest = after;
            let fixes = self.fixes.get(&at).map_or(&[][..], Vec::as_slice);
            Block { label, column: column.into(), text, tone, fixes }
        })
    }
}
