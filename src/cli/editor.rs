//! The person's own text editor.

use crate::error::{Error, Result, refuse};
use std::io::Write;
use std::process::Command;
use tempfile::TempPath;

const INSTEAD: &str = "set EDITOR to your editor's command, or give a file or --text TEXT";

pub fn edit(text: &str, at_terminal: bool) -> Result<TempPath> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let editor = match chosen.into_iter().find(|editor| !editor.trim().is_empty()) {
        Some(editor) => editor,
        None if at_terminal => if cfg!(windows) { "notepad" } else { "nano" }.into(),
        None => {
            refuse!("there is no text to write, and no terminal for an editor"; "give a file, - for standard input, or --text TEXT")
        }
    };
    let failed = |cause| Error::file("write a draft in", &std::env::temp_dir(), &cause);
    let mut file = tempfile::Builder::new()
        .prefix("rollbook-page-")
        .suffix(".md")
        .tempfile()
        .map_err(failed)?;
    writeln!(file, "{text}").map_err(failed)?;
    let draft = file.into_temp_path();
    // As git does, so that the variable may hold arguments and quotes.
    let status = match cfg!(windows) {
        true => Command::new("cmd").arg("/C").args(editor.split_whitespace()).arg(&draft).status(),
        false => {
            Command::new("sh").args(["-c", &format!("{editor} \"$@\""), "sh"]).arg(&draft).status()
        }
    };
    if status.is_ok_and(|status| status.success()) {
        return Ok(draft);
    }
    let is_changed = std::fs::read(&draft).is_ok_and(|saved| saved.trim_ascii() != text.as_bytes());
    let hint = match is_changed.then(|| draft.keep()) {
        Some(Ok(path)) => format!("what you saved is kept in {}", path.display()),
        _ => INSTEAD.into(),
    };
    refuse!("the editor, {editor}, failed, so nothing was written"; "{hint}")
}
