//! A declared command, spelt out again as it could be typed.

use crate::engine::decide::{Command, Instead, NewCharacter, NewFoes, NewPlayer, declare};
use crate::engine::event::{Actor, Declared, FigureId, PlayerId};
use crate::engine::rules::sheet::Pair;
use crate::engine::{
    decide::Give,
    event::{Holder, PageId},
};
use crate::history::story::Cast;
use crate::text::{count, words::quoted};
use serde_json::{Map, Value};

/// One line, or one for each sheet where a file gave several.
pub fn as_typed(declared: &Declared, parser: &clap::Command, cast: &Cast<'_>) -> String {
    let plain = || by_arguments(declared, parser, cast);
    let lines = match Command::declared(declared) {
        Ok(Command::PlayerAdd { players }) => {
            players.chunk_by(|a, b| a.from == b.from).map(player_add).collect()
        }
        Ok(Command::PlayerDice { real, .. }) => {
            vec![format!("{} {}", plain(), if real { "real" } else { "seeded" })]
        }
        Ok(Command::CharacterAdd { characters }) => {
            characters.iter().map(|new| character_add(new, cast)).collect()
        }
        Ok(Command::FoeAdd { foes }) => foes.iter().map(foe_add).collect(),
        Ok(Command::FightStart(start)) => start.foes.iter().map(foe_add).chain([plain()]).collect(),
        Ok(Command::Import(import)) => {
            vec![format!("import, of a file with {}", count(import.nights.len(), "night"))]
        }
        Ok(Command::Write(e)) => {
            let kind = e.kind.map(|kind| format!(" --kind {}", quoted(&kind))).unwrap_or_default();
            let (page, by) = (quoted(&page_word(&e.page, cast)), quoted(cast.actor(e.by)));
            vec![format!("write {page}{kind} --by {by} --text {}", quoted(&e.text))]
        }
        Ok(Command::AboutPage { of, fields }) => {
            vec![format!("about --of {}", with_sheet(&page_word(&of, cast), &fields))]
        }
        Ok(Command::CommentRule(e)) => {
            let words = [e.rule.as_str(), &e.text, "--by", cast.actor(e.by)];
            vec![format!("comment {}", words.map(quoted).join(" "))]
        }
        Ok(Command::Give(give)) => vec![give_line(&give, cast)],
        Ok(Command::Conceal {}) => vec!["roll or note, with --secret".into()],
        Ok(Command::Refused { .. }) => vec!["a command that was refused".into()],
        Ok(Command::Reseal { .. }) => vec!["rekey".into()],
        Ok(Command::Ruling { action, verdict, text, instead: Some(instead) }) => {
            let line = other_version(&instead, parser, cast);
            let flag = (!line.is_empty()).then(|| format!(" --instead {}", quoted(&line)));
            vec![format!(
                "ruling {action} {} {}{}",
                <&str>::from(verdict),
                quoted(&text),
                flag.unwrap_or_default()
            )]
        }
        _ => vec![plain()],
    };
    lines.join("\n")
}

fn page_word(page: &PageId, cast: &Cast<'_>) -> String {
    match page {
        PageId::Front => "front".into(),
        PageId::Night(date) => date.to_string(),
        PageId::Character(id) => cast.figure_was(*id).into(),
        PageId::Title(title) => title.to_string(),
    }
}

fn give_line(give: &Give, cast: &Cast<'_>) -> String {
    let name = |holder| match holder {
        Holder::Party => "party".into(),
        Holder::Character(id) => quoted(cast.figure_was(id)),
    };
    let flags = [
        give.from.map(|from| format!(" --from {}", name(from))),
        give.why.as_ref().map(|why| format!(" --why {}", quoted(why))),
        give.night.map(|night| format!(" --night {night}")),
    ];
    let (who, flags) =
        (give.who.map_or("present".into(), name), String::from_iter(flags.into_iter().flatten()));
    format!("give {who} {} {}{flags}", give.count, quoted(&give.thing))
}

fn other_version(instead: &Instead, parser: &clap::Command, cast: &Cast<'_>) -> String {
    let declared =
        instead.command.iter().filter_map(|command| declare(command, &[], None, None).ok());
    let mut words: Vec<String> =
        declared.map(|declared| as_typed(&declared, parser, cast)).collect();
    words.extend(instead.strike.then(|| "--strike".into()));
    words.extend((!instead.dice.is_empty()).then(|| format!("--dice {}", instead.dice.join(","))));
    words.extend(instead.anyway.iter().map(|why| format!("--anyway {}", quoted(why))));
    words.extend(instead.rules.iter().map(|(option, value)| format!("--rule {option}={value}")));
    words.extend(instead.revision.map(|revision| format!("--rule revision={revision}")));
    words.join(" ")
}

fn player_add(players: &[NewPlayer]) -> String {
    let names: String = players.iter().map(|new| format!(" {}", quoted(&new.name))).collect();
    let from = players[0].from.map(|from| format!(" --from {from}"));
    format!("player add{names}{}", from.unwrap_or_default())
}

fn with_sheet(name: &str, sheet: &[Pair]) -> String {
    let pairs = sheet.iter().map(|(key, value)| quoted(&format!("{key}={value}")));
    std::iter::once(quoted(name)).chain(pairs).collect::<Vec<_>>().join(" ")
}

fn character_add(new: &NewCharacter, cast: &Cast<'_>) -> String {
    let player = new.player.map(|id| format!(" --player {}", quoted(cast.player_was(id))));
    format!("character add {}{}", with_sheet(&new.name, &new.sheet), player.unwrap_or_default())
}

fn foe_add(new: &NewFoes) -> String {
    let numbered = new.copies.iter().any(|(_, number)| number.is_some());
    let copies = numbered.then(|| format!(" --count {}", new.copies.len()));
    format!("foe add {}{}", with_sheet(&new.name, &new.sheet), copies.unwrap_or_default())
}

/// The parser knows each argument's place and flag, and a declaration's fields have their names.
fn by_arguments(declared: &Declared, parser: &clap::Command, cast: &Cast<'_>) -> String {
    let mut value: Value = serde_json::from_str(declared.command.get()).unwrap_or_default();
    if let Some(game_move) =
        value.get("game").and_then(Value::as_object).and_then(|game| game.values().next())
    {
        value = game_move.clone();
    }
    let Some((name, Value::Object(fields))) =
        value.as_object().and_then(|command| command.iter().next())
    else {
        return declared.command.get().into();
    };
    let hyphenated = name.replace('_', "-");
    let mut words: Vec<String> = match parser.find_subcommand(&hyphenated) {
        Some(_) => vec![hyphenated],
        None => name.split('_').map(String::from).collect(),
    };
    if let Some(command) =
        words.iter().try_fold(parser, |parser, word| parser.find_subcommand(word))
    {
        let about_players = ["player", "attend", "night", "rsvp"].contains(&words[0].as_str());
        for argument in command.get_arguments() {
            words.extend(spell_argument(argument, fields, about_players, cast));
        }
    }
    if !declared.dice.is_empty() {
        words.extend([
            "--dice".into(),
            declared.dice.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
        ]);
    }
    words.extend(declared.anyway.iter().flat_map(|why| ["--anyway".into(), quoted(why)]));
    words.join(" ")
}

fn spell_argument(
    argument: &clap::Arg,
    fields: &Map<String, Value>,
    about_players: bool,
    cast: &Cast<'_>,
) -> Vec<String> {
    let id = argument.get_id().as_str();
    let nested = || fields.values().find_map(|inner| inner.get(id));
    let values = match fields.get(id).or_else(nested) {
        Some(Value::Array(values)) => values.as_slice(),
        value => value.map_or(&[][..], std::slice::from_ref),
    };
    let kind = argument
        .get_value_names()
        .and_then(|names| names.first())
        .map_or(id.to_uppercase(), |name| name.to_string());
    let mut words = Vec::new();
    for value in values {
        let text = match (value, value.as_u64().and_then(|n| u32::try_from(n).ok()), kind.as_str())
        {
            (Value::Null | Value::Bool(false), ..) => continue,
            (Value::Bool(true), ..) => None,
            (_, Some(id), "NAME" | "OLD" | "PLAYER")
                if about_players || argument.get_id() == "player" =>
            {
                Some(cast.player_was(PlayerId(id)).into())
            }
            (_, Some(id), "NAME" | "OLD" | "TARGET" | "ALLY") => {
                Some(cast.figure_was(FigureId(id)).into())
            }
            (_, Some(minutes), "TIME") => Some(format!("{minutes}m")),
            (Value::String(text), ..) => Some(text.clone()),
            (Value::Array(pair), ..) => {
                Some(pair.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("="))
            }
            (Value::Object(_), _, "NAME") if id == "by" => Some(
                cast.actor(serde_json::from_value::<Actor>(value.clone()).unwrap_or_default())
                    .into(),
            ),
            (Value::Object(_), ..) => continue,
            (number, ..) => Some(number.to_string()),
        };
        if text.as_ref().is_none_or(|text| {
            argument.get_default_values().iter().all(|default| default != text.as_str())
        }) {
            words.extend(argument.get_long().map(|long| format!("--{long}")));
            words.extend(text.as_deref().map(quoted));
        }
    }
    words
}
