use crate::support::{Table, has, strings};
use serde_json::{Value, json};

/// A night as "DATE STATE present/late/away/unknown SUMMARY".
pub fn nights(table: &Table) -> Vec<String> {
    let line = |night: &Value| {
        let mut marks = ["present", "late", "away", "unknown"].map(|mark| strings(&night[mark]));
        marks.iter_mut().for_each(|names| names.sort());
        let text = |key: &str| night[key].as_str().unwrap_or_default().to_owned();
        format!(
            "{} {} {} {}{}",
            text("date"),
            text("state"),
            marks.map(|names| names.join(",")).join("/"),
            text("summary"),
            text("why_cancelled")
        )
        .trim()
        .to_owned()
    };
    table.json("attendance")["nights"].as_array().unwrap().iter().map(line).collect()
}

fn season() -> Table {
    Table::new(
        "generic",
        "player add Ana Ben Zoë
         night plan 2015-01-06 --weekly 5
         night start 2015-01-06 --away Ben --late Zoë
         night end --summary \"Cast off\"
         night cancel 2015-01-13 --why snow
         player add Dev --from 2015-01-20
         attend Ana away --night 2015-01-20
         night start 2015-01-20
         night end
         player leave Zoë --on 2015-01-20
         night start 2015-01-27 --away Ana,Ben
         night end",
    )
}

#[test]
fn a_season_of_nights() {
    assert_eq!(
        nights(&season()),
        [
            "2015-01-06 played Ana/Zoë/Ben/ Cast off",
            "2015-01-13 cancelled /// snow",
            "2015-01-20 played Ben,Dev,Zoë//Ana/",
            "2015-01-27 played Dev//Ana,Ben/",
            "2015-02-03 planned ///Ana,Ben,Dev",
        ]
    );
}

#[test]
fn the_grid_and_the_two_questions() {
    let table = season();
    assert_eq!(
        table.ok("attendance"),
        "Night        Ana  Ben  Zoë  Dev  Came
06 Jan 2015  x    away late      2    Cast off
13 Jan 2015                           cancelled: snow
20 Jan 2015  away x    x    x    3
27 Jan 2015  away away      x    1
03 Feb 2015                           planned
Attended     1    1    2    2
Missed       2    2    0    0

x: present. ?: not recorded. Late counts as attended.
"
    );
    has(
        &table.ok("attendance --night \"6 Jan\""),
        "Tuesday 6 Jan 2015: played Cast off Present Ana Late Zoë Away Ben",
    );
    has(
        &table.ok("attendance --player ana"),
        "Ana came to 1 of 3 recorded nights. Missed 20 Jan 2015 and 27 Jan 2015",
    );
    assert_eq!(
        table.json("attendance --player Ben")["players"][0]["missed"],
        json!(["2015-01-06", "2015-01-27"])
    );
    table.refused("attendance --night 2015-01-07", "no night on 7 Jan 2015");
}

#[test]
fn the_latest_word_stands_and_a_rename_keeps_the_history() {
    let table = season();
    table.script("attend Ben late --night 2015-01-06 --note bus\nattend Ana unknown --night 2015-01-06\nplayer rename Ben Benedict\nattend Ben present\nattend Dev present --night 2015-02-03");
    let all = nights(&table);
    assert_eq!(
        (&*all[0], &*all[3]),
        ("2015-01-06 played /Benedict,Zoë//Ana Cast off", "2015-01-27 played Benedict,Dev//Ana/")
    );
    assert_eq!(
        all[4], "2015-02-03 played Dev///Ana,Benedict",
        "coming to a past night shows that it was played"
    );
    table.script("night plan 2015-04-07\nattend Ana away --night 2015-04-07\nplayer add Zoë --from 2015-04-01");
    assert_eq!(nights(&table)[5], "2015-04-07 planned //Ana/Benedict,Dev,Zoë");
    assert_eq!(
        table.json("attendance --player Ana")["players"][0]["away"],
        2,
        "an absence to come is not yet missed"
    );
}

#[test]
fn a_night_keeps_its_date_and_can_be_reopened() {
    let table = Table::new("generic", "player add Ana Ben\nnight start --away Ben");
    let after_midnight = Table::finish(
        table.command(&["night", "end"]).env("ROLLBOOK_NOW", "2015-03-04T01:00:00-08:00"),
        "",
    );
    has(&after_midnight.out, "The night of 3 Mar 2015 ends");
    has(&after_midnight.out, &table.receipt());
    table.script("roll d4\nnight start today\nroll d8\nnight end");
    assert_eq!(nights(&table), ["2015-03-03 played Ana//Ben/"]);
    let log = table.ok("log --night today");
    assert!(log.contains("rolls d8") && !log.contains("rolls d4"), "{log}");
    has(&table.ok("log --grep d4"), "Between nights");
}

#[test]
fn what_makes_no_sense_is_refused() {
    let table = season();
    for (line, because) in [
        ("night end", "no night is open"),
        ("attend Dev present --night 2015-01-06", "from 20 Jan 2015"),
        ("attend Ana present --night 2015-01-13", "was cancelled"),
        ("attend Ana present --night 2015-01-14", "no night on 14 Jan 2015"),
        ("attend Anna present", "did you mean Ana?"),
        ("night start --away Zoë", "until 20 Jan 2015"),
        ("night start --away Ana --late Ana", "both away and late"),
        ("night start 3/4/2015", "3 Apr 2015 or 4 Mar 2015"),
        ("night plan 2015-02-30", "no such day"),
        ("night cancel 2015-01-06", "was played"),
        ("night summary 2015-01-07 Nothing", "no night on"),
        ("player leave Dev --on 2015-01-01", "cannot leave before"),
    ] {
        table.refused(line, because);
    }
    table.ok("night start");
    table.refused("night start 2015-03-10", "still open");
}

#[test]
fn a_fight_and_its_tokens_outlast_the_night() {
    let script = "player add Ana Ben\ncharacter add Isa --player Ana\ncharacter add Fenn --player Ben\nfoe add Orc\nnight start 2015-02-24\n\
                  token award 2 --why talk\nfight start Quay\npass Isa\nnext Fenn\nnight end";
    let table = Table::new("serpentine", script);
    let opening = table.ok("night start --away Ben");
    has(&opening, "Next: Fenn.");
    has(&opening, "Fenn's player, Ben, is away.");
    assert_eq!(table.tokens(), 2);
    table.script("fight end\nfight start Again");
    assert_eq!(table.json("status")["fight"]["figures"], json!(["Isa", "Orc"]));
}
