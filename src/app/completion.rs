//! Tab completion, from the grammar and from who is at the table.

use crate::engine::rules;
use crate::engine::state::State;
use crate::text::{names, words};

pub struct Completion {
    pub parser: clap::Command,
    pub state: State,
}

#[derive(serde::Serialize)]
pub struct Candidate {
    pub display: String,
    pub replacement: String,
}

/// What may come next on a line.
enum Next {
    Words(Vec<String>),
    File,
}

/// Where the word under the cursor begins.
fn word_start(line: &str) -> usize {
    let (mut start, mut quoted) = (0, false);
    for (at, c) in line.char_indices() {
        quoted ^= words::is_quote(c);
        if c.is_whitespace() && !quoted {
            start = at + c.len_utf8();
        }
    }
    start
}

fn subcommand<'a>(command: &'a clap::Command, typed: &str) -> Option<&'a clap::Command> {
    let mut begun = command.get_subcommands().filter(|inner| inner.get_name().starts_with(typed));
    command.find_subcommand(typed).or_else(|| begun.next().filter(|_| begun.next().is_none()))
}

impl Completion {
    fn next(&self, before: &[String], begun: &str) -> Next {
        let (command, rest) = super::help::innermost(&self.parser, before, subcommand);
        if command.has_subcommands() {
            return Next::Words(
                command
                    .get_subcommands()
                    .filter(|inner| !inner.is_hide_set())
                    .map(|inner| inner.get_name().to_owned())
                    .collect(),
            );
        }
        let (mut positionals, mut flag) = (Vec::new(), None);
        let place = |at: usize| {
            command.get_positionals().nth(at).or(command
                .get_positionals()
                .last()
                .filter(|last| matches!(last.get_action(), clap::ArgAction::Append)))
        };
        for (at, word) in rest.iter().enumerate() {
            let is_it = |arg: &&clap::Arg| {
                word.strip_prefix("--").map_or(
                    arg.get_short().is_some_and(|short| *word == format!("-{short}")),
                    |long| arg.get_long() == Some(long),
                )
            };
            if flag.take().is_some() {
            } else if word.starts_with('-') {
                flag = command
                    .get_arguments()
                    .find(is_it)
                    .filter(|arg| arg.get_action().takes_values());
            } else if place(positionals.len()).is_some_and(|arg| arg.get_id() == "command") {
                return self.next(&rest[at..], begun);
            } else {
                positionals.push(word.as_str());
            }
        }
        match flag.or(place(positionals.len()).filter(|_| !begun.starts_with('-'))) {
            Some(argument) if argument.get_id() == "command" => self.next(&[], begun),
            Some(argument) => self.values(
                argument,
                before.first().and_then(|word| subcommand(&self.parser, word)),
                &positionals,
            ),
            None => Next::Words(
                command
                    .get_arguments()
                    .filter(|arg| !arg.is_hide_set())
                    .filter_map(|arg| Some(format!("--{}", arg.get_long()?)))
                    .collect(),
            ),
        }
    }

    fn values(
        &self,
        argument: &clap::Arg,
        command: Option<&clap::Command>,
        given: &[&str],
    ) -> Next {
        let (state, rules, id) = (&self.state, rules::of(&self.state), argument.get_id().as_str());
        let kind = argument
            .get_value_names()
            .and_then(|names| names.first())
            .map_or(id.to_uppercase(), |name| name.to_string());
        let (players, figures) = (
            state.players.iter().map(|player| player.name.to_string()),
            state.at_table().map(|figure| figure.name.to_string()),
        );
        let owner = given
            .get(usize::from(id == "guard"))
            .and_then(|name| state.find_figure(name).ok())
            .and_then(|id| state.get(id));
        // With the attacker left out, the one name is the target's.
        let owner = if given.len() == 1
            && command.is_some_and(|c| c.get_name() == "attack")
            && id != "guard"
        {
            rules::turns::whose_turn(state)
        } else {
            owner
        };
        let of_players = id == "player"
            || command.is_some_and(|command| {
                ["player", "attend", "night", "rsvp", "invite"].contains(&command.get_name())
            });
        let option = || rules.options().iter().find(|option| given.first() == Some(&option.name));
        let listed: Vec<String> =
            argument.get_possible_values().iter().map(|value| value.get_name().into()).collect();
        Next::Words(match kind.as_str() {
            _ if !listed.is_empty() => listed,
            "FILE" | "DIR" => return Next::File,
            "NAME" if id == "by" => players.chain(figures).collect(),
            "NAME" | "OLD" | "PLAYER" if of_players => players.collect(),
            "NAME" | "OLD" | "TARGET" | "ALLY" => figures.collect(),
            "POOL" | "ABILITY" => state
                .at_table()
                .filter(|f| owner.is_none_or(|owner| owner.id == f.id))
                .flat_map(|f| &f.pools)
                .map(|pool| pool.name.to_string())
                .collect(),
            "CONDITION" => rules
                .conditions()
                .iter()
                .map(|name| name.to_string())
                .chain(owner.iter().flat_map(|f| &f.conditions).map(|name| name.to_string()))
                .collect(),
            "OPTION" => rules.options().iter().map(|option| option.name.into()).collect(),
            "VALUE" => option()
                .iter()
                .flat_map(|option| option.values)
                .map(|(value, _)| value.to_string())
                .collect(),
            "OPTION=VALUE" => rules
                .options()
                .iter()
                .flat_map(|option| {
                    option.values.iter().map(|(value, _)| format!("{}={value}", option.name))
                })
                .collect(),
            "WHO" | "PAGE" => {
                let words: &[&str] = if kind == "WHO" { &["party", "present"] } else { &["front"] };
                let characters = state.characters().map(|figure| figure.name.as_str());
                words.iter().copied().chain(characters).map(String::from).collect()
            }
            "KIND" if command.is_some_and(|command| command.get_name() == "write") => {
                ["place", "person", "item"].map(String::from).into()
            }
            "DATE" => vec!["today".into(), "yesterday".into()],
            "KIND" => crate::engine::event::KINDS.iter().map(|kind| kind.to_string()).collect(),
            other => rules.suggestions(other, state),
        })
    }

    /// What an argument could be, after these words. None means a file.
    pub fn offers(
        &self,
        command: &str,
        argument: &clap::Arg,
        given: &[&str],
    ) -> Option<Vec<String>> {
        match self.values(argument, self.parser.find_subcommand(command), given) {
            Next::Words(words) => Some(words),
            Next::File => None,
        }
    }

    /// The start of the word to replace, and what it could become. None means a file's name.
    pub fn candidates(&self, line: &str) -> Option<(usize, Vec<Candidate>)> {
        let start = word_start(line);
        let (before, begun) = (
            words::split(&line[..start]).unwrap_or_default(),
            line[start..].trim_start_matches(words::is_quote),
        );
        let Next::Words(mut all) = self.next(&before, begun) else { return None };
        let begins =
            |word: &str| names::fold_accents(word).starts_with(&names::fold_accents(begun));
        let any_begins = all.iter().any(|word| begins(word));
        all.retain(
            |word| if any_begins { begins(word) } else { word.split([' ', '-']).any(begins) },
        );
        all.sort();
        all.dedup();
        // Names match without their spaces, which saves typing quotes.
        let pair = |word: String| {
            let typed = words::quoted(&word.replace([' ', '\'', '’'], ""));
            Candidate {
                replacement: if typed.ends_with('=') { typed } else { typed + " " },
                display: crate::text::printable(&word).into(),
            }
        };
        Some((start, all.into_iter().map(pair).collect()))
    }
}
