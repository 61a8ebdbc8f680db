use super::character::{SheetFile, sheet_name};
use crate::app::Plan;
use crate::app::bestiary::Bestiary;
use crate::app::describe::{FigureRef, command};
use crate::app::scope::Scope;
use crate::engine::decide::{Command, NewFoes};
use crate::engine::event::FigureId;
use crate::engine::rules::sheet::{Sheet, split_pairs};
use crate::error::{Result, refuse};
use crate::history::hidden_foes::Disguise;
use crate::limits;
use crate::text::names;
use std::collections::HashMap;
use std::path::PathBuf;

command! {
    /// Add a foe, or several alike
    ///
    /// If the bestiary has that name, the sheet comes from there, and the lines given here override it.
    Add("foe add", "Add a foe", "foe add Thug --count 3 health=4")
        .family("Bring foes to the table").taking_dice() {
        name: String = word("NAME", Prepared),
        /// The sheet
        sheet: Vec<String> = word("KEY=VALUE", FoeSheet).many(),
        /// Add this many, numbered on from the last of that name
        count: Option<u32> = flag("-c --count N", Count).label("How many").first(),
        /// The name that the players see; only you know its own
        alias: Option<String> = flag("--as NAME", Text).label("Known to the players as"),
    }

    /// Take foes off the table
    Remove("foe remove", "Take off the table", "foe remove thug3") {
        names: Vec<FigureRef> = word("NAME", Foe).one_or_more().label("Who"),
    }

    /// Add foes from stat blocks, or from a file of sheets
    Import("foe import", "Paste foes", "foe import smugglers.toml").taking_dice() {
        file: PathBuf = word("FILE", File).label("Stat blocks"),
    }
}

/// Gives each foe its id and its number.
pub fn allot(scope: &Scope<'_>, sheets: Vec<Sheet>) -> Result<Vec<NewFoes>> {
    let mut last_id = scope.state.counters.figures;
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    let mut groups = Vec::new();
    for Sheet { name, count, pairs, luggage, .. } in sheets {
        let (name, copies) = (sheet_name(&name)?, count.unwrap_or(1));
        if copies == 0
            || last_id - scope.state.counters.figures + copies.min(limits::COPIES + 1)
                > limits::COPIES
        {
            refuse!(OverLimit, "that is outside the limit of 1 to 1,000 foes at a time"; "give another count");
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
            luggage,
            copies: (0..copies).map(copy).collect(),
            joins: false,
        });
    }
    Ok(groups)
}

/// Foes who may come under another name than their own.
pub struct Arrival {
    pub sheet: Sheet,
    pub alias: Option<String>,
}

/// As `allot`. Only the alias is logged, and the true name is noted in private.
pub fn allot_disguised(scope: &Scope<'_>, arrivals: Vec<Arrival>) -> Result<Vec<NewFoes>> {
    let shown = |Arrival { sheet, alias }: &Arrival| Sheet {
        name: alias.as_ref().unwrap_or(&sheet.name).clone(),
        ..sheet.clone()
    };
    let groups = allot(scope, arrivals.iter().map(shown).collect())?;
    // Outside a transaction the command is only being weighed, as by `what-if`.
    let Some(past) = scope.prepared.filter(|past| past.log.is_writing()) else { return Ok(groups) };
    for (group, arrival) in groups.iter().zip(&arrivals).filter(|(_, own)| own.alias.is_some()) {
        for &(figure, _) in &group.copies {
            let name = sheet_name(&arrival.sheet.name)?.into();
            Disguise { figure, alias: group.name.clone(), name }.store(past.log)?;
        }
    }
    Ok(groups)
}

/// Fills a sheet in from the bestiary, if that has its name.
fn with_its_entry(scope: &mut Scope<'_>, sheet: Sheet) -> Result<Sheet> {
    let Some(bestiary) = scope.prepared.map(|past| Bestiary(past.log)) else { return Ok(sheet) };
    if let Some(entry) = bestiary.named(&sheet.name)? {
        scope.notices.push(format!("The sheet of {} is from the bestiary.", entry.name));
        scope.notices.extend((!entry.note.is_empty()).then(|| entry.note.clone()));
        let pairs = entry.sheet_with(&sheet.pairs, &scope.state);
        return Ok(Sheet { name: entry.name, pairs, luggage: entry.luggage, ..sheet });
    } else if sheet.pairs.is_empty() {
        let all = bestiary.all()?;
        let near = names::nearest(&sheet.name, all.iter().map(|entry| entry.name.as_str()));
        scope.notices.extend(near.map(|near| {
            format!(
                "{} is not in the bestiary, so its sheet is empty. Did you mean {near}?",
                sheet.name
            )
        }));
    }
    Ok(sheet)
}

impl Add {
    pub fn plan(self) -> Result<Plan> {
        let Self { name, sheet, count, alias } = self;
        let sheet = Sheet { name, count, pairs: split_pairs(&sheet)?, ..Sheet::default() };
        Plan::act(move |scope| {
            let arrival = Arrival { sheet: with_its_entry(scope, sheet)?, alias };
            Ok(Command::FoeAdd { foes: allot_disguised(scope, vec![arrival])? })
        })
    }
}

impl Remove {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            Ok(Command::FoeRemove { names: FigureRef::find_all(&self.names, &scope.state)? })
        })
    }
}

impl Import {
    pub fn plan(self) -> Result<Plan> {
        SheetFile::then(self.file, |file, scope| {
            let sheets = file.sheets(scope, true)?;
            Ok(Command::FoeAdd { foes: allot(scope, sheets)? })
        })
    }
}
