use crate::app::Plan;
use crate::app::describe::{FigureRef, command};
use crate::app::scope::{Scope, VisibleLog};
use crate::app::views::{
    Keyed,
    table::{self, FigureView},
};
use crate::app::{View, words::Words};
use crate::engine::decide::{Command, NewCharacter};
use crate::engine::event::{FigureId, PageId, Value};
use crate::engine::rules::layout;
use crate::engine::rules::sheet::{Sheet, note_label, pool_of, split_pairs};
use crate::engine::rules::wording;
use crate::engine::state::State;
use crate::error::{Error, Result, refuse};
use crate::import::sheets;
use crate::text::{Word, clean_name, comma_list, decode};
use serde::Serialize;
use std::path::PathBuf;

command! {
    /// Add a character
    Add("character add", "Add a character", "character add Isaura --player Ana health=10")
        .family("Keep the party's sheets").taking_dice().owners() {
        name: String = word("NAME", Text),
        /// The sheet; a pool may be 3/7, for what is left and its rating
        sheet: Vec<String> = word("KEY=VALUE", Sheet).many(),
        /// Who plays them
        player: Option<String> = flag("-p --player NAME", Player).first(),
    }

    /// Change a character's or a foe's sheet
    Set("character set", "Edit the sheet", "character set Isaura health=12").taking_dice().owners() {
        name: FigureRef = word("NAME", Figure),
        /// A new rating keeps what has been spent; KEY= strikes a line out
        sheet: Vec<String> = word("KEY=VALUE", Sheet).many(),
        /// Pass the character to this player
        player: Option<String> = flag("-p --player NAME", Player),
    }

    /// Change a character's or a foe's name
    Rename("character rename", "Rename", r#"character rename Isaura "Isaura Vane""#).owners() {
        old: FigureRef = word("OLD", Figure).label("Who"),
        new: String = word("NEW", Text).label("New name"),
    }

    /// Take a character out of the party, keeping their history
    Retire("character retire", "Retire a character", "character retire Isaura") {
        name: FigureRef = word("NAME", Ally).label("Who"),
    }

    /// Let another player play a character until the night ends
    Lend("character lend", "Lend a character", "character lend Fenn Ana").when(When::Night) {
        name: FigureRef = word("NAME", Ally).label("Who"),
        /// Who plays them tonight; name their own player to give them back
        player: String = word("PLAYER", Player),
    }

    /// Show a sheet, or the whole party's
    Show("character show", "Show a sheet", "character show Isaura --toml")
        .alias("list").players().reads().typed_only() {
        name: Option<FigureRef> = word("NAME", Figure).optional(),
        /// As a file that `character import` reads back, with their effects, belongings and page
        toml: bool = switch("--toml").needs("name").typed_only(),
    }

    /// Add characters from a stat block, or from a file of sheets
    Import("character import", "Paste a character", "character import isaura.toml --player Ana")
        .owners() {
        file: PathBuf = word("FILE", File).label("Sheet"),
        /// Who plays them
        player: Option<String> = flag("-p --player NAME", Player).first(),
    }
}

/// A file of sheets. It is read before the log is locked, and understood after.
pub struct SheetFile {
    name: String,
    text: String,
    /// A warning, if its encoding was a guess.
    assumed: Option<String>,
}

impl SheetFile {
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let (text, assumed) =
            decode::decode_as(bytes, None).map_err(|error| error.within(&name))?;
        let assumed = assumed.map(|encoding| encoding.assumed("save it again as UTF-8"));
        Ok(Self { name, text, assumed })
    }

    /// Plans a command that needs one.
    pub fn then(
        path: PathBuf,
        make: impl FnOnce(Self, &mut Scope<'_>) -> Result<Command> + 'static,
    ) -> Result<Plan> {
        Plan::read(path, |name, bytes| {
            let file = Self::decode(name, &bytes)?;
            Plan::act(move |scope| make(file, scope))
        })
    }

    pub fn sheets(&self, scope: &mut Scope<'_>, foe: bool) -> Result<Vec<Sheet>> {
        scope.notices.extend(self.assumed.clone());
        let read = sheets::read(&self.name, &self.text, &scope.state, foe)?;
        scope
            .notices
            .extend(read.unused.iter().map(|(line, text)| format!("Line {line} not used: {text}")));
        scope.notices.extend(read.report);
        Ok(read.sheets)
    }

    /// Places an error at the line that begins a sheet: the shortest that has its name.
    pub fn at_name(&self, error: Error, name: &str) -> Error {
        let lines = (1..).zip(self.text.lines()).filter(|(_, line)| line.contains(name));
        match lines.min_by_key(|&(number, line)| (line.trim().len(), std::cmp::Reverse(number))) {
            Some((number, line)) => error.at_line(&self.name, number, line),
            None => error.within(&self.name),
        }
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
            luggage: sheet.luggage,
        })
    };
    Ok(Command::CharacterAdd {
        characters: sheets.into_iter().zip(1..).map(character).collect::<Result<_>>()?,
    })
}

impl Add {
    pub fn plan(self) -> Result<Plan> {
        let sheet = Sheet { name: self.name, pairs: split_pairs(&self.sheet)?, ..Sheet::default() };
        Plan::act(move |scope| add(scope, vec![sheet], self.player.as_deref()))
    }
}

impl Set {
    pub fn plan(self) -> Result<Plan> {
        if self.sheet.is_empty() && self.player.is_none() {
            refuse!(Usage, "nothing is given to change"; "give a line of the sheet, or a player");
        }
        Plan::act(move |Scope { state, .. }| {
            let player = self.player.map(|name| state.find_player(&name)).transpose()?;
            Ok(Command::CharacterSet {
                name: self.name.find(state)?,
                player,
                sheet: split_pairs(&self.sheet)?,
            })
        })
    }
}

impl Rename {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            Ok(Command::CharacterRename {
                old: self.old.find(&scope.state)?,
                new: clean_name(&self.new)?.into(),
            })
        })
    }
}

impl Retire {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| Ok(Command::CharacterRetire { name: self.name.find(&scope.state)? }))
    }
}

impl Lend {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |Scope { state, .. }| {
            Ok(Command::CharacterLend {
                name: self.name.find(state)?,
                player: state.find_player(&self.player)?,
            })
        })
    }
}

impl Show {
    pub fn plan(self) -> Result<Plan> {
        Plan::view(move |visible| show(visible, self.name.as_ref(), self.toml))
    }
}

impl Import {
    pub fn plan(self) -> Result<Plan> {
        SheetFile::then(self.file, move |file, scope| {
            file.sheets(scope, false).and_then(|sheets| add(scope, sheets, self.player.as_deref()))
        })
    }
}

#[derive(Serialize)]
struct Sheets {
    characters: Keyed<Word, SheetView>,
    #[serde(skip)]
    state: State,
    #[serde(skip)]
    toml: Option<String>,
}

#[derive(Serialize)]
struct SheetView {
    #[serde(skip)]
    id: FigureId,
    #[serde(flatten)]
    figure: FigureView,
    sheet: Keyed<Word, Value>,
    /// Each line's value now: with effects, and with what the rules work out.
    today: Keyed<Word, String>,
}

fn show(
    VisibleLog { state, past, .. }: &VisibleLog<'_>,
    name: Option<&FigureRef>,
    toml: bool,
) -> Result<Sheets> {
    let named = name.map(|name| name.find(state)).transpose()?;
    let figures =
        state.all_figures().filter(|figure| named.map_or(!figure.foe, |id| id == figure.id));
    let characters = figures.map(|figure| {
        let sheet =
            figure.sheet.iter().map(|entry| (entry.key.clone(), entry.value.clone())).collect();
        // A foe whose sheet is hidden would seem to have the defaults.
        let groups = if figure.foe && figure.sheet.is_empty() {
            Vec::new()
        } else {
            layout::fill(state, figure)
        };
        let lines = groups.into_iter().flat_map(|group| group.lines);
        let today = lines.map(|line| (line.row.key, line.today)).collect();
        (
            figure.name.clone(),
            SheetView { id: figure.id, figure: FigureView::of(state, figure), sheet, today },
        )
    });
    let toml = match named.filter(|_| toml).and_then(|id| state.get(id)) {
        Some(figure) => {
            Some(sheets::to_toml(state, figure, past.writings()?.of(&PageId::Character(figure.id))))
        }
        None => None,
    };
    Ok(Sheets { characters: characters.collect(), state: state.clone(), toml })
}

impl View for Sheets {
    fn words(&self, out: &mut Words) {
        let (state, rules) = (&self.state, crate::engine::rules::of(&self.state));
        for figure in self.characters.0.iter().filter_map(|(_, sheet)| state.get(sheet.id)) {
            if let Some(toml) = &self.toml {
                return out.raw(toml);
            }
            table::figures(out, state, &[figure], 0, true);
            let player = figure.player.and_then(|id| state.player(id).ok());
            let (notes, figures): (Vec<_>, Vec<_>) = figure
                .sheet
                .iter()
                .filter(|entry| pool_of(rules, &entry.key).is_none())
                .partition(|entry| note_label(&entry.key).is_some());
            let figures = figures.iter().map(|entry| wording::entry(state, entry));
            let facts = comma_list(
                player
                    .map(|player| format!("Played by {}", player.name))
                    .into_iter()
                    .chain(figures),
            );
            let notes = notes
                .iter()
                .filter_map(|note| Some(format!("{}: {}", note_label(&note.key)?, note.value)));
            for line in [facts].into_iter().chain(notes).filter(|line| !line.is_empty()) {
                out.indented(crate::text::columns::width(&figure.name).min(24) + 2, &line);
            }
        }
    }
}
