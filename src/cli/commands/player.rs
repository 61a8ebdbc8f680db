use crate::cli::grammar::Plan;
use crate::cli::scope::Scope;
use crate::cli::session::Session;
use crate::engine::decide::{Command, NewPlayer};
use crate::engine::event::PlayerId;
use crate::engine::state::State;
use crate::error::Result;
use crate::text::{and_list, clean_name, comma_list, names};
use serde_json::json;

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
                Plan::order(move |scope| add(scope, &names, from.as_deref()))
            }
            Self::Leave { name, on } => Plan::order(move |scope| {
                let tonight = scope.state.night.map_or(scope.today, |night| night.date);
                Ok(Command::PlayerLeave {
                    name: scope.state.find_player(&name)?,
                    on: on.map_or(Ok(tonight), |on| scope.night(&on))?,
                })
            }),
            Self::Rename { old, new } => Plan::order(move |scope| {
                Ok(Command::PlayerRename {
                    old: scope.state.find_player(&old)?,
                    new: clean_name(&new)?.into(),
                })
            }),
            Self::Dice { name, kind } => Plan::order(move |scope| {
                Ok(Command::PlayerDice {
                    name: scope.state.find_player(&name)?,
                    real: kind == "real",
                })
            }),
            Self::List => Plan::run(list),
        }
    }
}

fn add(scope: &Scope<'_>, typed: &[String], from: Option<&str>) -> Result<Command> {
    let from = from.map(|from| scope.night(from)).transpose()?;
    let mut last_id = scope.state.counters.players;
    let player = |typed: &String| {
        // "Ana, Ben" is a list typed as people write one.
        let name = clean_name(typed.trim_end_matches(','))?.into();
        Ok(match scope.state.players.iter().find(|player| names::same(&player.name, typed)) {
            Some(known) => NewPlayer {
                player: known.id,
                name: known.name.clone(),
                from: from.or(Some(scope.today)),
            },
            None => {
                last_id = last_id.saturating_add(1);
                NewPlayer { player: PlayerId(last_id), name, from }
            }
        })
    };
    Ok(Command::PlayerAdd { players: typed.iter().map(player).collect::<Result<_>>()? })
}

fn characters(state: &State, id: PlayerId) -> Vec<&str> {
    state
        .at_table()
        .filter(|figure| figure.player == Some(id))
        .map(|figure| figure.name.as_str())
        .collect()
}

fn list(session: &mut Session) -> Result<()> {
    let (Scope { state, .. }, mut output) = session.look()?;
    let json = |player: &crate::engine::state::Player| {
        let (name, former) = (&player.name, &player.former_names);
        json!({ "name": name, "former_names": former, "stints": player.stints, "real_dice": player.real_dice, "characters": characters(&state, player.id) })
    };
    output.show(
        || json!({ "players": state.players.iter().map(json).collect::<Vec<_>>() }),
        |out| {
            for player in state.players.iter() {
                let listed = |word: &str, names: String| {
                    if names.is_empty() { names } else { format!("{word} {names}") }
                };
                let facts = [
                    listed("plays", and_list(characters(&state, player.id))),
                    player.membership(),
                    listed("formerly", and_list(&player.former_names)),
                    if player.real_dice { "rolls real dice".into() } else { String::new() },
                ];
                out.field(
                    &player.name,
                    16,
                    &comma_list(facts.iter().filter(|fact| !fact.is_empty())),
                );
            }
            if state.players.is_empty() {
                out.line("No players yet. Add them with `rollbook player add NAME...`.");
            }
        },
    )
}
