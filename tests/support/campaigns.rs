//! Whole campaigns that several tests share.

use super::{LOG, Table, project_file, unwrapped};

/// Texts full of wiki, HTML and Markdown syntax.
pub fn hostile_texts() -> Vec<&'static str> {
    include_str!("../fixtures/hostile-texts.txt").lines().collect()
}

pub const HOSTILE_NAMES: [&str; 6] = [
    "'Lil' [[Bo]] {{x}}",
    "<b>Al</b> | ''it''",
    "*Star* _u_ `c`",
    "Room #3 ~~~",
    "room ♯3 ~",
    "a/../b &amp; %41",
];

/// A campaign with each of those names and texts in every place that takes one.
pub fn hostile_campaign() -> Table {
    let quote = |text: &str| {
        format!(
            "\"{}\"",
            text.replace('\\', "\\\\").replace('"', "\\\"").replace('“', "\\“").replace('”', "\\”")
        )
    };
    let mut script =
        format!("init {} --gm {}\n", quote("Talk: <i>Test</i> #1 [x]"), quote("<u>GM</u> ''x''"));
    for name in HOSTILE_NAMES.map(quote) {
        script += &format!(
            "player add {name}\ncharacter add {name} --player {name} {}\n",
            quote("<hp>|''x''=5")
        );
    }
    for (day, text) in (1..).zip(hostile_texts()) {
        let (text, first) = (quote(text), quote(HOSTILE_NAMES[0]));
        script += &format!(
            "night start 2015-01-{day:02} --late {first}\nscene {text}\nnote {text}\nfight start {text}\nroll d6 --for {text}\n\
             spend {first} <hp>|x 1 --for {text}\nadjust {first} <hp>|x +1 --why {text}\ntoken award 1 --why {text}\nfight end\n\
             attend {first} late --note {text}\ndispute {day} {text} --by {first}\nhouse-rule {text} {text}\n\
             about field{day}={text}\nnight end --summary {text}\nnight cancel 2015-02-{day:02} --why {text}\n"
        );
    }
    let table = Table::empty();
    table.write("script.txt", script);
    table.args(&["run", "script.txt", "--log", LOG]);
    table
}

/// Asserts that the words a reader gets from each page of `hostile_campaign` are the ones typed.
#[track_caller]
pub fn assert_reads_as_typed(page_text: impl Fn(&str) -> String) {
    let reading = |page: &str| unwrapped(&page_text(page).replace('\u{A0}', " "));
    let (talk, front, attendance) = (reading("talk"), reading("index"), reading("attendance"));
    for (day, text) in (1..).zip(hostile_texts()) {
        let times = |page: &str| page.matches(text).count();
        // Summary, reason, a house rule's title and words, dispute. Then field, summary, fight.
        assert!(times(&talk) >= 5 && times(&front) >= 3, "{text}\n{talk}\n{front}");
        let night = reading(&format!("2015-01-{day:02}"));
        assert!(times(&night) >= 15, "{text} is there {} times in {night}", times(&night));
    }
    for name in HOSTILE_NAMES {
        assert!([&talk, &front, &attendance].iter().all(|page| page.contains(name)), "{name}");
    }
}

/// The demo's two campaigns, each at a table of its own.
pub fn demo_campaigns() -> [Table; 2] {
    ["the-drowned-bell", "the-winter-road"].map(|name| {
        let table = Table::empty();
        table.args(&[
            "run",
            project_file(&format!("events/demo/{name}.txt")).to_str().unwrap(),
            "--log",
            LOG,
        ]);
        table
    })
}
