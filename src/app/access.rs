//! Who may do what. Whatever is not granted here is refused, for every front end.

use super::commands::{self, Who};
use super::grammar::{Grammar, Line};
use super::moves;
use crate::engine::decide::{Command, Request};
use crate::engine::dice::hand::GivenDice;
use crate::engine::event::{Actor, FigureId, PlayerId, Sent};
use crate::engine::rules::RuleSet;
use crate::engine::state::State;
use crate::error::{Error, ErrorKind, Result};
use clap::parser::ValueSource;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Gm,
    Player(PlayerId),
}

/// Who makes a request.
#[derive(Debug, Clone, Default)]
pub struct Asker {
    pub role: Role,
    /// They are at the live table, and not at the computer that holds the log.
    pub remote: bool,
    /// Whose dice to ask for, and the answers so far.
    pub dice: GivenDice,
    /// Names the one command that they are giving die by die, if they are.
    pub conversation: Option<String>,
    /// What their browser chose for this request, in hex.
    pub nonce: Option<String>,
    pub shown: super::Shown,
}

/// Arguments that are the GM's alone, whatever the command.
const GM_ARGUMENTS: [&str; 3] = ["anyway", "secret", "step"];

pub fn forbidden(message: impl Into<String>, hint: &str) -> Error {
    Error::new(message).hint(hint).of_kind(ErrorKind::Forbidden)
}

impl Asker {
    /// What the log is told of how their request arrived.
    pub(super) fn sent(&self) -> Option<Sent> {
        let player = match self.role {
            Role::Gm => None,
            Role::Player(id) => Some(id),
        };
        (player.is_some() || self.nonce.is_some())
            .then(|| Sent { player, nonce: self.nonce.clone() })
    }

    /// Whether they have the command with this name, such as `["token", "take"]`.
    pub fn has_command(&self, rules: &dyn RuleSet, path: &[&str]) -> bool {
        let (name, is_gm) = (path.first().copied().unwrap_or_default(), self.role == Role::Gm);
        match commands::listing(name).map(|listing| listing.who) {
            Some(Who::Shell) => !self.remote && is_gm,
            _ if is_gm => true,
            Some(Who::Gm) => false,
            Some(Who::Players) => true,
            Some(Who::PlayersOnly(some)) => path.get(1).is_some_and(|inner| some.contains(inner)),
            None => moves::is_for_players(rules, name),
        }
    }

    pub fn has_argument(&self, rules: &dyn RuleSet, command: &str, argument: &str) -> bool {
        let of_the_game = commands::listing(command).is_none();
        self.role == Role::Gm
            || !(GM_ARGUMENTS.contains(&argument)
                || of_the_game && moves::is_for_the_gm(rules, command, argument))
    }

    /// Checks the words alone, so that a refusal can say nothing of the table.
    pub(super) fn check_line(&self, line: &Line, grammar: &Grammar) -> Result<()> {
        let Some((path, given)) = line.command() else { return Ok(()) };
        let (rules, name) = (grammar.rules(), path.join(" "));
        if !line.is_for_the_app() || !self.has_command(rules, &path) {
            return Err(match self.role {
                Role::Gm => forbidden(
                    format!("{name} works on the files of the computer that holds the log"),
                    "type it in a terminal there; the live table has uploads and downloads instead",
                ),
                Role::Player(_) => {
                    forbidden(format!("only the GM can use {name}"), "ask the GM to do it")
                }
            });
        }
        let typed = |id: &&str| given.value_source(id) == Some(ValueSource::CommandLine);
        match given
            .ids()
            .map(clap::Id::as_str)
            .filter(typed)
            .find(|id| !self.has_argument(rules, path[0], id))
        {
            Some(id) => Err(forbidden(
                format!("only the GM can give --{}", id.replace('_', "-")),
                "leave it out, or ask the GM",
            )),
            None => Ok(()),
        }
    }

    /// Checks whose character acts, and in whose name.
    pub(super) fn check_request(&self, request: &Request, state: &State) -> Result<()> {
        let Role::Player(player) = self.role else { return Ok(()) };
        if request.dice.typed.is_some() && !state.player(player)?.real_dice {
            return Err(forbidden(
                "your dice are rolled for you",
                "leave out --dice, or ask the GM to allow real dice",
            ));
        }
        let plays = |id: FigureId| {
            state.get(id).is_some_and(|figure| figure.actor().player == Some(player))
        };
        let is_own = |by: &Actor| by.player == Some(player);
        let allowed = match &request.command {
            Command::Game(play) => play.played_by(state).is_some_and(plays),
            Command::Spend { name, .. }
            | Command::TokenTake { name, .. }
            | Command::Pass { name, .. } => plays(*name),
            Command::Rsvp { name, .. } => *name == player,
            Command::Roll { by, .. }
            | Command::Note { by, .. }
            | Command::Dispute { by, .. }
            | Command::Comment { by, .. } => is_own(by),
            Command::Write(written) => is_own(&written.by),
            Command::CommentRule(comment) => is_own(&comment.by),
            _ => false,
        };
        if allowed { Ok(()) } else { Err(not_yours()) }
    }
}

pub(super) fn not_yours() -> Error {
    let hint = "act with your own character and in your own name, or ask the GM";
    forbidden("that is not yours to do", hint)
}
