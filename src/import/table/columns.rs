//! What a cell marks, and what a column is for.

use crate::engine::event::Mark;
use crate::import::clauses::Reader;
use crate::text::names;
use unicode_normalization::UnicodeNormalization;

const PRESENT: &str = "x tick ✓ ✔ ☑ ✅ √ • + y yes true t p present here in attended came remote online ok ja oui si sí wahr vrai verdadero";
const AWAY: &str = "cross ✗ ✘ ❌ ☐ n no false f a away absent out missed sick ill excused nein non falsch faux falso";
const BLANK: &str = "- – — n/a na #n/a null nan none \\n";
const TOTALS: &str = "total totals sum count attended missed came attendance average percent percentage % subtotal grandtotal";
const PASSED_OVER: &str = "# no no. nr number id index row session game week day weekday time start end hours location place \
    venue host gm dm email character class unnamed:0";

pub fn among(words: &str, cell: &str) -> bool {
    words.split_whitespace().any(|word| word == cell)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Blank,
    Marked(Mark),
    Cancelled,
}

pub fn cell(text: &str) -> Option<Cell> {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let number = text.replace(',', ".").parse::<f64>().ok();
    Some(match text.trim_end_matches(['\u{FE0F}', '.']) {
        _ if number == Some(1.0) => Cell::Marked(Mark::Present),
        _ if number == Some(0.0) => Cell::Marked(Mark::Away),
        text if text.is_empty() || among(BLANK, text) => Cell::Blank,
        text if among(PRESENT, text) => Cell::Marked(Mark::Present),
        text if among(AWAY, text) => Cell::Marked(Mark::Away),
        "l" | "late" => Cell::Marked(Mark::Late),
        "?" | "unknown" | "maybe" | "tbd" => Cell::Marked(Mark::Unknown),
        "cancelled" | "canceled" | "no game" => Cell::Cancelled,
        _ => return None,
    })
}

/// As `cell`, where a remark may follow the mark: "x (late)", "no - sick".
pub fn remarked(text: &str) -> Option<Cell> {
    let after_a_mark = || {
        let (mark, remark) =
            [" (", " - ", " – ", ", "].iter().find_map(|gap| text.split_once(gap))?;
        let is_late = remark
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.eq_ignore_ascii_case("late"));
        match cell(mark)? {
            Cell::Marked(Mark::Present) if is_late => Some(Cell::Marked(Mark::Late)),
            Cell::Blank => None,
            marked => Some(marked),
        }
    };
    cell(text).or_else(after_a_mark)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Player,
    Listing(Mark),
    /// The mark of whoever the row names, in a table with a row for each player and night.
    Mark,
    State,
    Summary,
    PassedOver,
    NotUnderstood,
}

pub fn is_total(label: &str) -> bool {
    among(TOTALS, &names::fold(label.trim_end_matches(':')))
        || label.to_lowercase().starts_with("total ")
}

pub fn role(heading: &str, cells: &[&str], reader: &Reader) -> Role {
    let filled: Vec<&str> =
        cells.iter().copied().filter(|text| cell(text) != Some(Cell::Blank)).collect();
    let marks = filled.iter().filter(|text| remarked(text).is_some()).count();
    let all_marks = marks > 0 && filled.iter().all(|text| cell(text).is_some());
    let worded = all_marks
        && filled.iter().any(|text| {
            text.starts_with(char::is_alphabetic) && cell(text) != Some(Cell::Cancelled)
        });
    let numeric = !filled.is_empty() && filled.iter().all(|text| text.parse::<f64>().is_ok());
    match names::fold(heading.trim_end_matches([':', '?'])).as_str() {
        _ if reader.knows(heading) && (all_marks || filled.is_empty()) => Role::Player,
        "status" | "mark" | "attendance" | "attended" | "attending" | "came" | "present"
            if worded =>
        {
            Role::Mark
        }
        "" if filled.is_empty() || numeric => Role::PassedOver,
        "" => Role::NotUnderstood,
        _ if worded => Role::Player,
        "state" | "status" => Role::State,
        "notes" | "note" | "summary" | "comment" | "comments" | "description" | "recap"
        | "title" | "whathappened" => Role::Summary,
        "players" | "player" | "name" | "present" | "attendees" | "attendance" | "attended"
        | "who"
            if !numeric =>
        {
            Role::Listing(Mark::Present)
        }
        "away" | "absent" | "missing" | "absentees" if !numeric => Role::Listing(Mark::Away),
        "late" if !numeric => Role::Listing(Mark::Late),
        "players" | "present" | "away" | "absent" | "late" => Role::PassedOver,
        folded if is_total(heading) || among(PASSED_OVER, folded) => Role::PassedOver,
        // Seats, as in "Player 1", each hold a name.
        folded if marks == 0 && folded.trim_end_matches(char::is_numeric) == "player" => {
            Role::Listing(Mark::Present)
        }
        _ if filled.is_empty() || marks * 2 > filled.len() => Role::Player,
        _ => Role::NotUnderstood,
    }
}
