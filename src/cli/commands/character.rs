use crate::cli::as_json;
use crate::cli::grammar::Plan;
use crate::cli::scope::Scope;
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::decide::{Command, NewCharacter};
use crate::engine::event::FigureId;
use crate::engine::rules::sheet::{Sheet, split_pairs};
use crate::engine::state::Figure;
use crate::error::{Result, refuse};
use crate::import::sheets;
use crate::text::{clean_name, comma_list, decode};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Keep the party's sheets
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook character add Isaura --player Ana health=10")]
pub enum Character {
    /// Add a character
    #[command(after_help = "Example: rollbook character add Isaura --player Ana health=10")]
    Add {
        name: String,
        /// The sheet; a pool may be 3/7, for what is left and its rating
        #[arg(value_name = "KEY=VALUE")]
        sheet: Vec<String>,
        /// Who plays them
        #[arg(long, short, value_name = "NAME")]
        player: Option<String>,
    },
    /// Change a character's or a foe's sheet
    #[command(after_help = "Example: rollbook character set Isaura health=12")]
    Set {
        name: String,
        /// A new rating keeps what has been spent; KEY= strikes a line out
        #[arg(value_name = "KEY=VALUE", required_unless_present = "player")]
        sheet: Vec<String>,
        /// Pass the character to this player
        #[arg(long, short, value_name = "NAME")]
        player: Option<String>,
    },
    /// Change a character's or a foe's name
    #[command(after_help = "Example: rollbook character rename Isaura \"Isaura Vane\"")]
    Rename { old: String, new: String },
    /// Take a character out of the party, keeping their history
    #[command(after_help = "Example: rollbook character retire Isaura")]
    Retire { name: String },
    /// Show a sheet, or the whole party's
    #[command(alias = "list", after_help = "Example: rollbook character show Isaura --toml")]
    Show {
        name: Option<String>,
        /// As a file that `character import` reads back
        #[arg(long, requires = "name")]
        toml: bool,
    },
    /// Add characters from a TOML sheet or a pasted stat block
    #[command(after_help = "Example: rollbook character import isaura.toml --player Ana")]
    Import {
        file: PathBuf,
        /// Who plays them
        #[arg(long, short, value_name = "NAME")]
        player: Option<String>,
    },
}

/// A file of sheets. It is read before the log is locked, and understood after.
pub struct SheetFile(String, String);

impl SheetFile {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(path.display().to_string(), decode::read_text(path)?))
    }

    pub fn sheets(&self, scope: &mut Scope<'_>, foe: bool) -> Result<Vec<Sheet>> {
        let read = sheets::read(&self.0, &self.1, &scope.state, foe)?;
        scope
            .notices
            .extend(read.unused.iter().map(|(line, text)| format!("Line {line} not used: {text}")));
        Ok(read.sheets)
    }
}

/// The name for a new sheet. One with = in it is a sheet whose name was forgotten.
pub fn sheet_name(typed: &str) -> Result<String> {
    if typed
        .split_once('=')
        .is_some_and(|(key, value)| !key.is_empty() && crate::text::number(value).is_ok())
    {
        refuse!("\"{typed}\" is a line of a sheet, not a name"; "give the name first");
    }
    clean_name(typed)
}

fn add(scope: &Scope<'_>, sheets: Vec<Sheet>, player: Option<&str>) -> Result<Command> {
    let character = |(sheet, index): (Sheet, u32)| {
        let player = player
            .or(sheet.player.as_deref())
            .map(|name| scope.state.find_player(name))
            .transpose()?;
        let figure = FigureId(scope.state.counters.figures.saturating_add(index));
        Ok(NewCharacter {
            figure,
            name: sheet_name(&sheet.name)?.into(),
            player,
            sheet: sheet.pairs,
        })
    };
    Ok(Command::CharacterAdd {
        characters: sheets.into_iter().zip(1..).map(character).collect::<Result<_>>()?,
    })
}

impl Character {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::Add { name, sheet, player } => {
                let sheet = Sheet { name, pairs: split_pairs(&sheet)?, ..Sheet::default() };
                Plan::order(move |scope| add(scope, vec![sheet], player.as_deref()))
            }
            Self::Set { name, sheet, player } => Plan::order(move |Scope { state, .. }| {
                let player = player.map(|name| state.find_player(&name)).transpose()?;
                Ok(Command::CharacterSet {
                    name: state.find_figure(&name)?,
                    player,
                    sheet: split_pairs(&sheet)?,
                })
            }),
            Self::Rename { old, new } => Plan::order(move |scope| {
                Ok(Command::CharacterRename {
                    old: scope.state.find_figure(&old)?,
                    new: clean_name(&new)?.into(),
                })
            }),
            Self::Retire { name } => Plan::order(move |scope| {
                Ok(Command::CharacterRetire { name: scope.state.find_figure(&name)? })
            }),
            Self::Show { name, toml } => {
                Plan::run(move |session| show(session, name.as_deref(), toml))
            }
            Self::Import { file, player } => {
                let file = SheetFile::open(&file)?;
                Plan::order(move |scope| {
                    file.sheets(scope, false)
                        .and_then(|sheets| add(scope, sheets, player.as_deref()))
                })
            }
        }
    }
}

fn show(session: &mut Session, name: Option<&str>, toml: bool) -> Result<()> {
    let (Scope { state, .. }, mut output) = session.look()?;
    let (named, rules) =
        (name.map(|name| state.find_figure(name)).transpose()?, crate::engine::rules::of(&state));
    let figures: Vec<&Figure> = state
        .all_figures()
        .filter(|figure| named.map_or(!figure.foe, |id| id == figure.id))
        .collect();
    let json = || {
        let mut status = as_json::status(&state, figures.iter().copied());
        for figure in &figures {
            let sheet =
                figure.sheet.iter().map(|entry| (entry.key.to_string(), json!(entry.value)));
            status["characters"][figure.name.as_str()]["sheet"] =
                sheet.collect::<serde_json::Map<_, _>>().into();
        }
        json!({ "characters": status["characters"] })
    };
    output.show(json, |out| {
        for figure in &figures {
            if toml {
                return out.raw(&sheets::to_toml(&state, figure));
            }
            views::figures(out, &state, &[figure], 0, true);
            let player = figure
                .player
                .and_then(|id| state.player(id).ok())
                .map(|player| format!("Played by {}", player.name));
            let figures = figure.sheet.iter().filter(|entry| rules.pool_of(&entry.key).is_none());
            let facts = comma_list(player.into_iter().chain(
                figures.map(|entry| format!("{} {}", rules.label(&entry.key), entry.value)),
            ));
            if !facts.is_empty() {
                out.indented(crate::cli::columns::width(&figure.name).min(24) + 2, &facts);
            }
        }
    })
}
