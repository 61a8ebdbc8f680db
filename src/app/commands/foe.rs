use super::character::{SheetFile, sheet_name};
use crate::app::Plan;
use crate::app::scope::Scope;
use crate::engine::decide::{Command, NewFoes};
use crate::engine::event::FigureId;
use crate::engine::rules::sheet::{Sheet, split_pairs};
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::names;
use std::collections::HashMap;
use std::path::PathBuf;

/// Bring foes to the table
#[derive(clap::Subcommand)]
#[command(after_help = "Example: rollbook foe add Thug --count 3 health=4")]
pub enum Foe {
    /// Add a foe, or several alike
    #[command(after_help = "Example: rollbook foe add Thug --count 3 health=4")]
    Add {
        name: String,
        /// The sheet
        #[arg(value_name = "KEY=VALUE")]
        sheet: Vec<String>,
        /// Add this many, numbered on from the last of that name
        #[arg(long, short, value_name = "N")]
        count: Option<u32>,
    },
    /// Take foes off the table
    #[command(after_help = "Example: rollbook foe remove thug3")]
    Remove {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
    },
    /// Add foes from a TOML file or pasted stat blocks
    #[command(after_help = "Example: rollbook foe import smugglers.toml")]
    Import { file: PathBuf },
}

/// Gives each foe its id and its number.
pub fn allot(scope: &Scope<'_>, sheets: Vec<Sheet>) -> Result<Vec<NewFoes>> {
    let mut last_id = scope.state.counters.figures;
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    let mut groups = Vec::new();
    for Sheet { name, count, pairs, .. } in sheets {
        let (name, copies) = (sheet_name(&name)?, count.unwrap_or(1));
        if copies == 0
            || last_id - scope.state.counters.figures + copies.min(limits::COPIES + 1)
                > limits::COPIES
        {
            refuse!("that is outside the limit of 1 to 1,000 foes at a time"; "give another --count");
        }
        let logged = scope.history.last_copy(&names::fold(&name))?;
        let last_number = last_numbers.entry(names::fold(&name)).or_insert(logged);
        let copy = |_| {
            last_id = last_id.saturating_add(1);
            *last_number = last_number.saturating_add(count.is_some().into());
            (FigureId(last_id), count.map(|_| *last_number))
        };
        groups.push(NewFoes {
            name: name.into(),
            sheet: pairs,
            copies: (0..copies).map(copy).collect(),
        });
    }
    Ok(groups)
}

impl Foe {
    pub fn plan(self) -> Result<Plan> {
        match self {
            Self::Add { name, sheet, count } => {
                let sheet = Sheet { name, count, pairs: split_pairs(&sheet)?, player: None };
                Plan::act(move |scope| Ok(Command::FoeAdd { foes: allot(scope, vec![sheet])? }))
            }
            Self::Remove { names } => Plan::act(move |scope| {
                Ok(Command::FoeRemove { names: scope.state.find_figures(&names)? })
            }),
            Self::Import { file } => SheetFile::then(file, |file, scope| {
                Ok(Command::FoeAdd {
                    foes: file.sheets(scope, true).and_then(|sheets| allot(scope, sheets))?,
                })
            }),
        }
    }
}
