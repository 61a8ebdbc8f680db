//! The top-level help: commands grouped by task, with the campaign's own game among them.

use crate::rules::{self, RuleSet};
use std::fmt::Write;

/// Each group's heading and its commands. The game's own come after "Playing".
pub const GROUPS: [(&str, &[&str]); 7] = [
    ("Setting up", &["init", "about", "player", "character", "foe", "rule", "house-rule", "demo"]),
    ("Nights and attendance", &["night", "attend", "attendance", "import"]),
    (
        "Playing",
        &[
            "play",
            "roll",
            "note",
            "spend",
            "token",
            "condition",
            "scene",
            "fight",
            "pass",
            "adventure",
            "reveal",
            "run",
        ],
    ),
    ("Putting things right", &["undo", "amend", "adjust", "dispute", "comment", "ruling"]),
    (
        "Looking back",
        &[
            "status",
            "log",
            "replay",
            "explain",
            "what-if",
            "odds",
            "dice-stats",
            "audit",
            "receipt",
        ],
    ),
    ("Pages", &["wiki", "publish"]),
    ("Files", &["share", "backup", "export", "restore", "rekey", "completions"]),
];

pub fn grouped(parser: clap::Command, rules: Option<&dyn RuleSet>) -> clap::Command {
    let mut text = String::new();
    let mut list = |heading: &str, commands: &mut dyn Iterator<Item = &clap::Command>| {
        let _ = writeln!(text, "{heading}:");
        for command in commands {
            let _ = writeln!(
                text,
                "  {:<12} {}",
                command.get_name(),
                command.get_about().unwrap_or_default()
            );
        }
        text.push('\n');
    };
    let is_core = |name: &str| GROUPS.iter().any(|(_, names)| names.contains(&name));
    for (heading, names) in GROUPS {
        list(heading, &mut names.iter().filter_map(|name| parser.find_subcommand(name)));
        let mut own =
            parser.get_subcommands().filter(|command| !is_core(command.get_name())).peekable();
        if let Some(rules) = rules.filter(|_| heading == "Playing" && own.peek().is_some()) {
            list(&format!("Playing {}", rules.title()), &mut own);
        }
    }
    if rules.is_none() {
        let games = crate::text::and_list(rules::ALL[1..].iter().map(|rules| rules.title()));
        let _ =
            writeln!(text, "{games} add their own commands,\nshown here in a campaign's folder.\n");
    }
    let template = format!(
        "A tamper-evident log, replay tool and wiki generator for tabletop campaigns.\n\n\
         Usage: rollbook [--log FILE] [--json] COMMAND\n\n{text}Options:\n{{options}}\n\n\
         For a command's flags and an example: rollbook COMMAND --help\n"
    );
    parser.help_template(template)
}
