//! What a cell marks, and what a column is for.

use crate::engine::event::Mark;
use crate::import::doubt::ColumnIs;
use crate::text::names;
use unicode_normalization::UnicodeNormalization;

const PRESENT: &str = "x tick ✓ ✔ ☑ ✅ √ [x] • + y yes true t p present here in attended came remote remotely online zoom ok ja oui si sí wahr vrai verdadero";
const AWAY: &str = "cross ✗ ✘ ❌ ✖ ☐ ⬜ [] n no false f a away absent out missed sick ill excused unexcused apologies missing holiday vacation nein non falsch faux falso";
const BLANK: &str = "- – — n/a na #n/a null nan none \\n";
const TOTALS: &str = "total totals sum count attended missed came attendance average percent percentage % subtotal grandtotal";
const PASSED_OVER: &str = "# no no. nr number id index row session game week day weekday time start end hours location place \
    venue host gm dm email character class timestamp unnamed:0";
/// What a group keeps count of beside its players.
const NOT_PLAYERS: &str = "gold gp silver sp copper coins money cash loot treasure xp exp ep experience fame renown \
    reputation level levelup levelledup hp kills deaths tokens inspiration paid fee dues cost snacks food pizza online \
    inperson recorded played combat fight downtime duration length value item items quantity qty price reward";
pub const DATES: &str = "date dates night when day sessiondate gamenight playdate dateplayed played playedon realdate datum";
pub const NAMES: &str = "players player name names playername fullname student member person participant attendee \
    attendees who";

pub fn among(words: &str, cell: &str) -> bool {
    words.split_whitespace().any(|word| word == cell)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Blank,
    Marked(Mark),
    Cancelled,
}

/// The form in which two spellings of a mark are the same.
pub fn normal(text: &str) -> String {
    let text = text.trim_end_matches(['\u{FE0F}', '.']);
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => names::as_seen(text).nfkc().flat_map(char::to_lowercase).collect(),
    }
}

pub fn is_unticked_box(text: &str) -> bool {
    among("false ☐ ⬜ [] falsch faux falso", &normal(text).replace(' ', ""))
}

pub fn cell(text: &str) -> Option<Cell> {
    if text.is_empty() {
        return Some(Cell::Blank);
    } else if text.len() > 24 {
        return None;
    }
    let text = normal(text);
    let number = text.replace(',', ".").parse::<f64>().ok();
    Some(match text.as_str() {
        _ if number == Some(1.0) => Cell::Marked(Mark::Present),
        _ if number == Some(0.0) => Cell::Marked(Mark::Away),
        text if text.is_empty() || among(BLANK, text) => Cell::Blank,
        text if among(PRESENT, text) => Cell::Marked(Mark::Present),
        text if among(AWAY, text) => Cell::Marked(Mark::Away),
        "[ ]" | "no show" | "no-show" | "not present" | "not here" | "not there" => {
            Cell::Marked(Mark::Away)
        }
        "on time" | "in person" | "left early" => Cell::Marked(Mark::Present),
        "l" | "late" | "tardy" | "arrived late" | "came late" => Cell::Marked(Mark::Late),
        "?" | "unknown" | "maybe" | "tbd" => Cell::Marked(Mark::Unknown),
        "cancelled" | "canceled" | "no game" | "no session" | "called off" => Cell::Cancelled,
        _ => return None,
    })
}

pub fn split_remark(text: &str) -> Option<(&str, &str)> {
    [" (", " - ", " – ", ", ", ": "].iter().find_map(|gap| text.split_once(gap))
}

/// A cell by `read`, where a remark may follow the mark: "x (late)", "no - sick".
pub fn with_remark(text: &str, read: impl Fn(&str) -> Option<Cell>) -> Option<Cell> {
    read(text).or_else(|| {
        let (mark, remark) = split_remark(text)?;
        let mut words = remark.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
        match read(mark)? {
            Cell::Marked(Mark::Present) => match words.find(|word| among("late away absent", word))
            {
                Some(word) => (word == "late").then_some(Cell::Marked(Mark::Late)),
                None => Some(Cell::Marked(Mark::Present)),
            },
            Cell::Blank => None,
            marked => Some(marked),
        }
    })
}

pub fn remarked(text: &str) -> Option<Cell> {
    with_remark(text, cell)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Player,
    Listing(Mark),
    /// The mark of whoever the row names, in a table with a row for each player and night.
    Mark,
    State,
    /// Ticked on a night that was called off.
    Cancelled,
    Summary,
    PassedOver,
    NotUnderstood,
}

pub fn is_total(label: &str) -> bool {
    among(TOTALS, &folded(label))
        || label.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("total "))
}

pub fn folded(heading: &str) -> String {
    if heading.len() > 200 {
        "…".into()
    } else {
        names::fold(heading.trim_end_matches([':', '?']))
    }
}

impl From<ColumnIs> for Role {
    fn from(given: ColumnIs) -> Self {
        match given {
            ColumnIs::Player => Self::Player,
            ColumnIs::Names => Self::Listing(Mark::Present),
            ColumnIs::Status => Self::Mark,
            ColumnIs::Notes => Self::Summary,
            ColumnIs::Date | ColumnIs::Nothing => Self::PassedOver,
        }
    }
}

/// What is in a column, on the rows of nights.
#[derive(Default, Clone, Copy)]
pub struct Contents {
    pub filled: usize,
    /// Marks as they stand, and with those that have a remark or a symbol to be explained.
    pub bare_marks: usize,
    pub marks: usize,
    /// Marks that are words, and cells that are numbers.
    pub words: usize,
    pub numbers: usize,
}

pub fn role(heading: &str, contents: Contents, is_known: bool) -> Role {
    let Contents { filled, bare_marks, marks, words, numbers } = contents;
    let all_marks = marks > 0 && bare_marks == filled;
    let worded = all_marks && words > 0;
    let numeric = filled > 0 && numbers == filled;
    match folded(heading).as_str() {
        _ if is_known && (marks > 0 || filled == 0) => Role::Player,
        "status" | "mark" if marks > 0 => Role::Mark,
        "attendance" | "attended" | "attending" | "came" | "present" | "here"
            if marks * 2 >= filled.max(1) =>
        {
            Role::Mark
        }
        "cancelled" | "canceled" if all_marks || filled == 0 => Role::Cancelled,
        "" if filled == 0 || numeric => Role::PassedOver,
        "" => Role::NotUnderstood,
        folded if among(NOT_PLAYERS, folded) && filled == 0 => Role::PassedOver,
        folded if among(NOT_PLAYERS, folded) || heading.ends_with('?') && all_marks => {
            Role::NotUnderstood
        }
        "away" | "absent" | "late" | "excused" if all_marks && !numeric => Role::NotUnderstood,
        "notes" | "note" | "summary" | "comment" | "comments" | "description" | "recap"
        | "title" | "whathappened" => Role::Summary,
        _ if worded => Role::Player,
        "state" | "status" => Role::State,
        "present" | "attendance" | "attended" if !numeric => Role::Listing(Mark::Present),
        folded if among(NAMES, folded) && !numeric => Role::Listing(Mark::Present),
        "away" | "absent" | "missing" | "absentees" if !numeric => Role::Listing(Mark::Away),
        "late" if !numeric => Role::Listing(Mark::Late),
        "players" | "present" | "away" | "absent" | "late" => Role::PassedOver,
        folded if is_total(heading) || among(PASSED_OVER, folded) => Role::PassedOver,
        // Seats, as in "Player 1", each hold a name.
        folded if marks == 0 && folded.trim_end_matches(char::is_numeric) == "player" => {
            Role::Listing(Mark::Present)
        }
        _ if filled == 0 || marks * 2 > filled => Role::Player,
        _ => Role::NotUnderstood,
    }
}
