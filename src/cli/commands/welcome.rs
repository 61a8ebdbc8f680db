//! With no arguments: where things stand, and what to do next.

use crate::cli::files::logs_here;
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::state::State;
use crate::error::Result;
use serde_json::json;

fn next_steps(state: &State) -> Vec<(&'static str, &'static str)> {
    let mut steps = Vec::new();
    steps.extend(state.players.is_empty().then_some(("player add NAME...", "add the players")));
    steps.extend(
        state.players.is_empty().then_some(("import FILE", "read the nights that you have played")),
    );
    steps.extend(
        state.characters().next().is_none().then_some(("character add NAME", "add a character")),
    );
    match state.night {
        Some(_) => steps.extend([
            ("play", "go on at the prompt"),
            ("status", "see the table"),
            ("night end", "close the night"),
        ]),
        None => steps.extend([
            ("night start", "open tonight"),
            ("attendance", "see who came when"),
            ("wiki", "write the pages"),
        ]),
    }
    steps
}

pub fn show(session: &mut Session) -> Result<()> {
    let (standing, mut steps) = if session.path.is_none() && logs_here().is_empty() {
        let steps = vec![
            ("init TITLE", "start a campaign in this folder"),
            ("demo", "see two invented campaigns"),
        ];
        ("There is no campaign in this folder.".into(), steps)
    } else {
        let state = session.look()?.0.state;
        (
            format!("{} {}", views::whereabouts(&state), views::whats_next(&state)),
            next_steps(&state),
        )
    };
    steps.push(("--help", "list every command"));
    let json = || json!({ "standing": standing.trim(), "next": steps.iter().map(|(command, _)| command).collect::<Vec<_>>() });
    session.output().show(json, |out| {
        out.line(standing.trim());
        out.blank();
        steps.iter().for_each(|(command, purpose)| {
            out.field(&format!("  rollbook {command}"), 32, purpose)
        });
    })
}
