//! The many ways to spell a date.

use super::{Written, YEARS};
use chrono::Weekday;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMBERED: [&str; 8] = ["session", "game", "night", "week", "episode", "part", "evening", "#"];

/// Reads from the front of a text. Each step returns `None` where the text is something else.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !test(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn skip(&mut self, marks: &str) -> &'a str {
        self.take(|c| c.is_whitespace() || marks.contains(c))
    }

    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let found = step(&mut trial)?;
        *self = trial;
        Some(found)
    }

    fn digits(&mut self, lengths: &[usize]) -> Option<u32> {
        self.attempt(|at| {
            let digits = at.take(|c| c.is_ascii_digit());
            digits.parse().ok().filter(|_| lengths.contains(&digits.len()))
        })
    }

    /// The place in `names` of the next word, which may be cut short to `shortest` letters.
    fn word(&mut self, names: &[&str], shortest: usize) -> Option<usize> {
        self.attempt(|at| {
            let word = at.take(char::is_alphabetic).to_lowercase();
            let fits =
                |name: &&str| name.starts_with(&word) && word.len() >= shortest.min(name.len());
            names.iter().position(fits)
        })
    }

    fn mark(&mut self, marks: &[char]) -> Option<char> {
        let mark = self.0.chars().next().filter(|c| marks.contains(c))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    fn month(&mut self) -> Option<u32> {
        self.word(&MONTHS, 3).map(|index| index as u32 + 1)
    }

    fn day(&mut self) -> Option<u32> {
        let day = self.digits(&[1, 2])?;
        self.word(&["st", "nd", "rd", "th"], 2);
        Some(day)
    }

    fn long_year(&mut self) -> Option<i32> {
        self.attempt(|at| at.digits(&[4]).map(|year| year as i32).filter(|y| YEARS.contains(y)))
    }

    fn year(&mut self) -> Option<i32> {
        let widen = |year: u32| year as i32 + if year < 70 { 2000 } else { 1900 };
        self.long_year().or_else(|| self.digits(&[2]).map(widen))
    }

    /// After a month's name, two digits are a year only in `16-Sep-14`, `'14` or at the end.
    fn trailing_year(&mut self) -> Option<i32> {
        self.attempt(|at| {
            at.mark(&['-', '/'])?;
            at.year().filter(|_| !at.0.starts_with([':', '.']))
        })
        .or_else(|| {
            self.attempt(|at| {
                let marked = at.skip(".,'’").ends_with(['\'', '’']);
                at.long_year().or_else(|| at.year().filter(|_| marked || at.0.trim().is_empty()))
            })
        })
    }

    fn year_first(&mut self) -> Option<Written> {
        let year = self.long_year()?;
        let mark = self.mark(&['-', '/', '.', '–', '‑'])?;
        let month = self.digits(&[1, 2]).or_else(|| self.month())?;
        self.mark(&[mark])?;
        Some(Written::new(Some(year), (self.digits(&[1, 2])?, month), false))
    }

    fn compact(&mut self) -> Option<Written> {
        let all = self.digits(&[8])?;
        let year = Some((all / 10_000) as i32).filter(|year| YEARS.contains(year))?;
        Some(Written::new(Some(year), (all % 100, all / 100 % 100), false))
    }

    fn all_numbers(&mut self) -> Option<Written> {
        let first = self.digits(&[1, 2])?;
        let mark = self.mark(&['/', '.', '-'])?;
        let spaced = mark == '.' && self.mark(&[' ']).is_some();
        let second = self.digits(&[1, 2])?;
        let closed = self.mark(&[mark]).is_some();
        if spaced {
            self.mark(&[' ']);
        }
        let year = if closed { self.year() } else { None };
        // "2-3" and "1.5" are more often a range and a number.
        let plausible = year.is_some() || (mark == '/' && !closed) || (mark == '.' && closed);
        let cut_short = self.0.starts_with(|c: char| c.is_ascii_digit());
        (plausible && !cut_short).then(|| Written::new(year, (first, second), true))
    }

    fn day_then_month(&mut self) -> Option<Written> {
        let day = self.day()?;
        self.skip(".-/");
        self.word(&["of"], 2);
        self.skip("");
        let month = self.month()?;
        Some(Written::new(self.trailing_year(), (day, month), false))
    }

    fn month_then_day(&mut self) -> Option<Written> {
        let month = self.month()?;
        self.skip(".-/");
        let day = self.day()?;
        Some(Written::new(self.trailing_year(), (day, month), false))
    }

    fn weekday(&mut self) -> Option<Weekday> {
        self.word(&WEEKDAYS, 3).and_then(|index| Weekday::try_from(index as u8).ok())
    }

    fn clock(&mut self) -> Option<()> {
        self.digits(&[1, 2])?;
        let minutes = !self.take(|c| c.is_ascii_digit() || c == ':' || c == '.').is_empty();
        let half = self.attempt(|at| {
            at.skip("");
            at.word(&["am", "pm"], 2)
        });
        (minutes || half.is_some()).then_some(())
    }

    /// A time of day or a span of hours, which says nothing about which night it was.
    fn hours(&mut self) -> Option<()> {
        let bracket = self.skip(",(T@").contains('(');
        self.clock()?;
        self.attempt(|at| {
            at.skip("-–+");
            at.clock()
        });
        self.attempt(|at| {
            at.skip("");
            at.word(&["z", "utc", "gmt"], 3)
        });
        if bracket {
            self.skip("");
            self.mark(&[')'])?;
        }
        Some(())
    }

    fn date(&mut self) -> Option<Written> {
        let mut weekday = self.weekday();
        if weekday.is_some() {
            self.skip(".,");
            self.word(&["the"], 3);
            self.skip("");
        }
        let forms = [
            Self::year_first,
            Self::compact,
            Self::day_then_month,
            Self::all_numbers,
            Self::month_then_day,
        ];
        let written = forms.into_iter().find_map(|form| self.attempt(form))?;
        weekday = weekday.or_else(|| {
            self.attempt(|at| {
                at.skip("");
                at.mark(&['('])?;
                at.weekday().filter(|_| at.mark(&[')']).is_some())
            })
        });
        self.attempt(Self::hours);
        (!self.0.starts_with(char::is_alphanumeric)).then_some(Written { weekday, ..written })
    }

    /// `Session 3 (1/2/2014)`, `Game 4 - 2026-01-04`.
    fn numbered_date(&mut self) -> Option<Written> {
        self.word(&NUMBERED, 4).or_else(|| self.mark(&['#']).map(|_| 0))?;
        self.skip("#.");
        self.digits(&[1, 2, 3, 4])?;
        let bracket = self.skip("-–—:,.(").contains('(');
        let written = self.date()?;
        if bracket {
            self.mark(&[')']);
        }
        Some(written)
    }
}

/// The date that `text` opens with, and the rest of the text.
pub fn leading(text: &str) -> Option<(Written, &str)> {
    let mut at = Cursor(text.trim_start());
    let written = at.attempt(Cursor::numbered_date).or_else(|| at.attempt(Cursor::date))?;
    Some((written, at.0))
}

/// A month, and its year if that is given.
pub type Month = (u32, Option<i32>);

/// A heading that is only a month: "November", "Nov 2025", "2025-11".
pub fn month(text: &str) -> Option<Month> {
    let mut at = Cursor(text.trim().trim_end_matches(':'));
    let before = at.long_year();
    at.skip("-/");
    let month =
        at.month().or_else(|| before.and(at.digits(&[2])).filter(|m| (1..=12).contains(m)))?;
    at.skip(".,-");
    let year = before.or_else(|| at.long_year());
    at.0.is_empty().then_some((month, year))
}

/// A day under the heading of its month: "Tue 4th", "the 4th", or "4" before a colon or a dash.
pub fn day_in((month, year): Month, text: &str) -> Option<(Written, &str)> {
    let mut at = Cursor(text.trim_start());
    let before = at.weekday();
    at.skip(".,");
    at.word(&["the"], 3);
    at.skip("");
    let day = at.digits(&[1, 2]).filter(|day| (1..=31).contains(day))?;
    let ordinal = at.word(&["st", "nd", "rd", "th"], 2).is_some();
    let weekday = before.or_else(|| {
        at.attempt(|at| {
            let bracket = at.skip(",(").contains('(');
            at.weekday().filter(|_| !bracket || at.mark(&[')']).is_some())
        })
    });
    let next = at.0.trim_start();
    let stops = next.is_empty() || [":", "- ", "– ", "— "].iter().any(|gap| next.starts_with(gap));
    // "4th level" and "3 goblins" are no days.
    let goes_on = weekday.is_some() || ordinal && !next.starts_with(char::is_lowercase);
    let cut_short = at.0.starts_with(char::is_alphanumeric)
        || at.0.chars().nth(1).is_some_and(|c| c.is_ascii_digit()) && !at.0.starts_with(' ');
    ((stops || goes_on) && !cut_short)
        .then_some((Written { weekday, ..Written::new(year, (day, month), false) }, at.0))
}

/// What follows a time of day or a span of hours.
pub fn skip_hours(text: &str) -> Option<&str> {
    let mut at = Cursor(text);
    at.hours()?;
    at.attempt(|at| {
        at.skip("");
        at.word(&["to", "until", "till"], 4)?;
        at.hours()
    });
    at.skip(",-–");
    at.word(&["on"], 2);
    Some(at.0)
}

/// The date that is the whole of `text`.
pub fn whole(text: &str) -> Option<Written> {
    leading(text).filter(|(_, rest)| matches!(rest.trim(), "" | ".")).map(|(written, _)| written)
}
