//! Help: the commands grouped by task, and what to say when words are not a command.

use super::commands::{self, Group};
use crate::engine::rules::RuleSet;
use crate::error::Error;
use crate::text::{names, or_list};
use clap::error::ErrorKind;
use std::fmt::Write;
use strum::VariantArray;

/// What a usual night needs, in the order that it needs them. Those that a game lacks are left out.
const USUAL: [&str; 12] = [
    "serve", "night", "foe", "fight", "attack", "roll", "note", "status", "undo", "amend", "wiki",
    "backup",
];

pub fn grouped(
    parser: clap::Command,
    rules: Option<&dyn RuleSet>,
    own: &[(Group, clap::Command)],
) -> clap::Command {
    let mut text = String::new();
    let mut list = |heading: &str, commands: &mut dyn Iterator<Item = &clap::Command>| {
        let _ = writeln!(text, "{heading}:");
        for command in commands {
            let short = command
                .get_visible_aliases()
                .map(|alias| format!(" ({alias})"))
                .collect::<String>();
            let _ = writeln!(
                text,
                "  {:<14} {}",
                command.get_name().to_owned() + &short,
                command.get_about().unwrap_or_default()
            );
        }
        text.push('\n');
    };
    list("A usual night", &mut USUAL.iter().filter_map(|name| parser.find_subcommand(name)));
    let group = |command: &clap::Command| {
        let name = command.get_name();
        let own = || own.iter().find(|(_, own)| own.get_name() == name).map(|(group, _)| *group);
        commands::listing(name).map(|listing| listing.group).or_else(own)
    };
    let within = |wanted: Option<Group>| {
        let others =
            parser.get_subcommands().filter(|command| !USUAL.contains(&command.get_name()));
        others.filter(move |command| group(command) == wanted)
    };
    for &heading in Group::VARIANTS {
        list(heading.into(), &mut within(Some(heading)));
        if let Some(rules) = rules.filter(|_| heading == Group::Playing && within(None).count() > 0)
        {
            list(&format!("Playing {}", rules.title()), &mut within(None));
        }
    }
    if rules.is_none() {
        text.push_str("Each game adds its own commands, shown here in a campaign's folder.\n\n");
    }
    let template = format!(
        "A tamper-evident log, replay tool and wiki generator for tabletop campaigns.\n\n\
         Usage: rollbook [--log FILE] [--json] COMMAND\n\n{text}Options:\n{{options}}\n\n\
         For a command's flags and an example: rollbook COMMAND --help\n"
    );
    parser.help_template(template)
}

/// The command that the first words name, and the words after them.
pub fn innermost<'c, 'w>(
    mut command: &'c clap::Command,
    mut words: &'w [String],
    find: fn(&'c clap::Command, &str) -> Option<&'c clap::Command>,
) -> (&'c clap::Command, &'w [String]) {
    while let Some((inner, after)) =
        words.split_first().and_then(|(word, after)| Some((find(command, word)?, after)))
    {
        (command, words) = (inner, after);
    }
    (command, words)
}

/// The parser's complaint, with the command's own example in place of its guesses.
pub fn misuse(parser: &clap::Command, fault: &clap::Error, words: &[String]) -> Error {
    let (command, rest) = innermost(parser, words, |command, word| command.find_subcommand(word));
    let text = fault.to_string().replace("' -", "'-");
    let complaint = text
        .strip_prefix("error: ")
        .map_or("more of the command is needed", |text| text.split("\n\n").next().unwrap_or(text));
    let example =
        command.get_after_help().map(|example| format!("\n{example}")).unwrap_or_default();
    let cause = std::error::Error::source(fault).and_then(|cause| cause.downcast_ref::<Error>());
    let commands =
        || command.get_subcommands().map(clap::Command::get_name).filter(|name| *name != "help");
    let is_begun = |name: &&str| rest.first().is_some_and(|word| name.starts_with(word.as_str()));
    let begun: Vec<&str> = commands().filter(is_begun).collect();
    let flags: Vec<String> = command
        .get_arguments()
        .filter_map(|flag| Some(format!("--{}", flag.get_long()?)))
        .collect();
    let stray = fault
        .get(clap::error::ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    let hint = match (cause.and_then(Error::remedy), fault.kind(), rest.first()) {
        (Some(remedy), ..) => Some(remedy.to_owned()),
        (_, ErrorKind::UnknownArgument, _) if stray.starts_with('-') => {
            names::nearest(&stray, flags.iter().map(String::as_str))
                .map(|flag| format!("did you mean {flag}?"))
        }
        (_, ErrorKind::UnknownArgument, _) => {
            Some("put a text of several words in double quotes, and a value after its flag".into())
        }
        (_, _, word) if command.has_subcommands() && command.get_name() != parser.get_name() => {
            names::unknown("command", word.map_or("", String::as_str), commands())
                .remedy()
                .map(String::from)
        }
        (_, _, Some(_)) if !begun.is_empty() => Some(format!("did you mean {}?", or_list(&begun))),
        (_, _, word) => word
            .and_then(|word| names::nearest(word, commands()))
            .map(|name| format!("did you mean {name}?")),
    };
    let path: String =
        words[..words.len() - rest.len()].iter().map(|word| format!("{word} ")).collect();
    Error::usage(
        format!("{complaint}{example}"),
        &hint.unwrap_or_else(|| format!("see `rollbook {path}--help`")),
    )
}
