//! Dates as people write them.

use super::excerpt;
use crate::error::{Error, Result, refuse};
use chrono::{Datelike, Days, NaiveDate, Weekday};

pub type Date = NaiveDate;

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
pub const YEARS: std::ops::RangeInclusive<i32> = 1900..=2200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// A date as written, before its year and the order of its numbers are settled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Written {
    pub year: Option<i32>,
    pub weekday: Option<Weekday>,
    /// Day then month, unless `numeric` leaves the order open.
    pair: (u32, u32),
    numeric: bool,
}

impl Written {
    fn new(year: Option<i32>, pair: (u32, u32), numeric: bool) -> Self {
        Self { year, weekday: None, pair, numeric }
    }

    pub fn exactly(date: Date) -> Self {
        Self::new(Some(date.year()), (date.day(), date.month()), false)
    }

    /// The order that this date proves, as 23/12 does.
    pub fn proves(&self) -> Option<Order> {
        match self.pair {
            (13.., _) if self.numeric => Some(Order::DayFirst),
            (_, 13..) if self.numeric => Some(Order::MonthFirst),
            _ => None,
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.numeric && self.proves().is_none() && self.pair.0 != self.pair.1
    }

    pub fn in_year(&self, year: i32, order: Order) -> Option<Date> {
        let (day, month) = match (self.pair, order) {
            ((month, day), Order::MonthFirst) if self.numeric => (day, month),
            (pair, _) => pair,
        };
        Date::from_ymd_opt(year, month, day).filter(|_| YEARS.contains(&year))
    }

    pub fn fits_weekday(&self, date: Date) -> bool {
        self.weekday.is_none_or(|weekday| weekday == date.weekday())
    }
}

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

/// The date that is the whole of `text`.
pub fn whole(text: &str) -> Option<Written> {
    leading(text).filter(|(_, rest)| matches!(rest.trim(), "" | ".")).map(|(written, _)| written)
}

/// The dates that a command's word could mean, nearest to today first. Only a date with no
/// year has more than one.
pub fn readings(typed: &str, today: Date) -> Result<Vec<Date>> {
    let near = match typed.trim().to_lowercase().as_str() {
        "today" | "tonight" => Some(today),
        "yesterday" => today.checked_sub_days(Days::new(1)),
        "tomorrow" => today.checked_add_days(Days::new(1)),
        _ => None,
    };
    let shown = excerpt(typed, 40);
    let Some(written) = near.map(Written::exactly).or_else(|| whole(typed)) else {
        refuse!("\"{shown}\" is not a date"; "write it as 2026-01-04, \"4 Jan\", today or yesterday");
    };
    let years = written.year.map_or(today.year() - 60..=today.year() + 8, |year| year..=year);
    let in_order = |order| -> Vec<Date> {
        let mut dates: Vec<Date> =
            years.clone().filter_map(|y| written.in_year(y, order)).collect();
        dates.sort_by_key(|date| (*date - today).num_days().abs());
        dates
    };
    let dates = in_order(written.proves().unwrap_or(Order::DayFirst));
    let Some(&nearest) = dates.first() else {
        refuse!("there is no such day as {shown}"; "check the day and the month");
    };
    if let Some(&other) = in_order(Order::MonthFirst).first().filter(|_| written.is_ambiguous()) {
        refuse!(
            "{shown} could be {} or {}", long(nearest), long(other);
            "write it as {nearest} or {other}"
        );
    }
    let dates: Vec<Date> = dates.into_iter().filter(|&date| written.fits_weekday(date)).collect();
    if dates.is_empty() {
        return Err(wrong_weekday(nearest));
    }
    Ok(dates)
}

/// The date that a command's word means. With no year, it is the one within half a year of today.
pub fn parse(typed: &str, today: Date) -> Result<Date> {
    let date = readings(typed, today)?[0];
    let year_given = whole(typed).is_none_or(|written| written.year.is_some());
    if !year_given && (date - today).num_days().abs() > 184 {
        refuse!("\"{typed}\" does not fall within half a year of today"; "give the year, as in {date}");
    }
    Ok(date)
}

pub fn wrong_weekday(date: Date) -> Error {
    Error::new(format!("{} is a {}", long(date), date.format("%A")))
        .hint("correct the date or the day of the week")
}

/// "16 Sep 2014".
pub fn long(date: Date) -> String {
    date.format("%-d %b %Y").to_string()
}

/// "04 Nov", as a list of nights has it.
pub fn short(date: Date) -> String {
    date.format("%d %b").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let written = whole(text).unwrap_or_else(|| panic!("{text} is a date"));
        let order = written.proves().unwrap_or(Order::DayFirst);
        written.in_year(written.year.unwrap_or(2001), order).unwrap().to_string()
    }

    #[test]
    fn spellings_from_real_lists() {
        for (text, date) in [
            ("16 Sep", "2001-09-16"),
            ("June 1st", "2001-06-01"),
            ("Wed 7 March", "2001-03-07"),
            ("Fri 23 Apr 2021", "2021-04-23"),
            ("16th October 2018", "2018-10-16"),
            ("Nov. 8, 2015", "2015-11-08"),
            ("Tuesday, the 2nd of Sept. 2014", "2014-09-02"),
            ("2026-01-04", "2026-01-04"),
            ("2026/1/4 00:00:00", "2026-01-04"),
            ("2026-01-04T19:00:00.000+01:00", "2026-01-04"),
            ("20260104", "2026-01-04"),
            ("31.3.2024", "2024-03-31"),
            ("22/4/2018", "2018-04-22"),
            ("4/22/2018 7:30 PM", "2018-04-22"),
            ("8/4/07", "2007-04-08"),
            ("16-Sep-14", "2014-09-16"),
            ("Session 3 (1/2/2014)", "2014-02-01"),
            ("Game 4 - 2026-01-04", "2026-01-04"),
            ("22/4/2018 (8:00 - 13:00)", "2018-04-22"),
        ] {
            assert_eq!(read(text), date, "{text}");
        }
    }

    #[test]
    fn numbers_and_words_are_not_dates() {
        for text in ["1 - not a night", "2-3", "1.5", "3 marchers", "May", "1/2/123", "40%"] {
            assert_eq!(leading(text), None, "{text}");
        }
    }

    #[test]
    fn a_command_never_guesses() {
        let today = Date::from_ymd_opt(2015, 1, 2).unwrap();
        assert_eq!(parse("30 Dec", today).unwrap().to_string(), "2014-12-30");
        assert_eq!(parse("yesterday", today).unwrap().to_string(), "2015-01-01");
        assert_eq!(parse("5/5/2015", today).unwrap().to_string(), "2015-05-05");
        let ambiguous = parse("3/4/2015", today).unwrap_err();
        assert_eq!(ambiguous.message(), "3/4/2015 could be 3 Apr 2015 or 4 Mar 2015");
        assert_eq!(
            parse("Mon 6 Jan 2015", today).unwrap_err().message(),
            "6 Jan 2015 is a Tuesday"
        );
        assert!(parse("Mon 6 Jan", today).is_err() && parse("29 Feb 2015", today).is_err());
    }
}
