use crate::app::Plan;
use crate::app::scope::Scope;
use crate::app::{View, words::Words};
use crate::engine::decide::{Command, NewPlayer};
use crate::engine::event::PlayerId;
use crate::engine::state::{self, State, Stint};
use crate::error::Result;
use crate::text::{Word, and_list, clean_name, comma_list, names};
use serde::Serialize;

/// Keep the roster of players
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook player add Ana Ben Zoë")]
pub enum Player {
    /// Add players, or bring back one who left
    #[command(after_help = "Example: rollbook player add Ana Ben Zoë")]
    Add {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        /// Their first night; by default, the campaign's
        #[arg(long, value_name = "DATE")]
        from: Option<String>,
    },
    /// Take a player off the roster, keeping their history
    #[command(after_help = "Example: rollbook player leave Ben --on 2026-03-03")]
    Leave {
        name: String,
        /// Their last day; by default, today
        #[arg(long, value_name = "DATE")]
        on: Option<String>,
    },
    /// Change a player's name
    #[command(after_help = "Example: rollbook player rename Ben Benedict")]
    Rename { old: String, new: String },
    /// Say whether the prompt should ask a player for real dice
    #[command(after_help = "Example: rollbook player dice Ana real")]
    Dice {
        name: String,
        #[arg(value_parser = ["real", "seeded"])]
        kind: String,
    },
    /// List the players
    #[command(after_help = "Example: rollbook player list")]
    List,
}

impl Player {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::Add { names, from } => {
                Plan::act(move |scope| add(scope, &names, from.as_deref()))
            }
            Self::Leave { name, on } => Plan::act(move |scope| {
                let tonight = scope.state.night.map_or(scope.today, |night| night.date);
                Ok(Command::PlayerLeave {
                    name: scope.state.find_player(&name)?,
                    on: on.map_or(Ok(tonight), |on| scope.night(&on))?,
                })
            }),
            Self::Rename { old, new } => Plan::act(move |scope| {
                Ok(Command::PlayerRename {
                    old: scope.state.find_player(&old)?,
                    new: clean_name(&new)?.into(),
                })
            }),
            Self::Dice { name, kind } => Plan::act(move |scope| {
                Ok(Command::PlayerDice {
                    name: scope.state.find_player(&name)?,
                    real: kind == "real",
                })
            }),
            Self::List => Plan::view(|look| Ok(list(&look.state))),
        }
    }
}

fn add(scope: &mut Scope<'_>, typed: &[String], from: Option<&str>) -> Result<Command> {
    let from = from.map(|from| scope.night(from)).transpose()?;
    let (mut last_id, mut players, mut already) =
        (scope.state.counters.players, Vec::new(), Vec::new());
    for typed in typed {
        // "Ana, Ben" is a list typed as people write one.
        let name: Word = clean_name(typed.trim_end_matches(','))?.into();
        match scope.state.players.iter().find(|player| names::same(&player.name, &name)) {
            Some(known) => {
                let (name, from) = (known.name.clone(), from.or(Some(scope.today)));
                let list = if known.left_on().is_some() { &mut players } else { &mut already };
                list.push(NewPlayer { player: known.id, name, from });
            }
            None => {
                last_id = last_id.saturating_add(1);
                players.push(NewPlayer { player: PlayerId(last_id), name, from });
            }
        }
    }
    if players.is_empty() {
        return Ok(Command::PlayerAdd { players: already });
    }
    scope
        .notices
        .extend(already.iter().map(|known| format!("{} is already on the roster.", known.name)));
    Ok(Command::PlayerAdd { players })
}

#[derive(Serialize)]
struct Roster {
    players: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    name: Word,
    former_names: Vec<Word>,
    stints: Vec<Stint>,
    real_dice: bool,
    characters: Vec<Word>,
    #[serde(skip)]
    membership: String,
}

fn list(state: &State) -> Roster {
    let listed = |player: &state::Player| {
        let own = state.at_table().filter(|figure| figure.player == Some(player.id));
        let (characters, membership) =
            (own.map(|figure| figure.name.clone()).collect(), player.membership());
        let state::Player { name, former_names, stints, real_dice, .. } = player.clone();
        Listed { name, former_names, stints, real_dice, characters, membership }
    };
    Roster { players: state.players.iter().map(listed).collect() }
}

impl View for Roster {
    fn words(&self, out: &mut Words) {
        let listed = |word: &str, names: &[Word]| {
            (!names.is_empty()).then(|| format!("{word} {}", and_list(names)))
        };
        for player in &self.players {
            let facts = [
                listed("plays", &player.characters),
                Some(player.membership.clone()).filter(|dates| !dates.is_empty()),
                listed("formerly", &player.former_names),
                player.real_dice.then(|| "rolls real dice".into()),
            ];
            out.field(&player.name, 16, &comma_list(facts.iter().flatten()));
        }
        if self.players.is_empty() {
            out.line("No players yet. Add them with `rollbook player add NAME...`.");
        }
    }
}
