use crate::nights::nights;
use crate::support::campaigns::{demo_campaigns, hostile_campaign};
use crate::support::{Table, has};

/// A page as copied from a browser, with one night run into the note of the night before.
const COPIED_PAGE: &str = "Talk:Ash on the Water\nPlaying Nights\n- 18 Nov\nall 3 present - Inn, Bargain, Rode to Fellgate - 25 Nov all 3 present - \
    Fellgate and away on the Heron\n- 02 Dec\n- 30 Dec - Zoë away.\n- 06 Jan\nRules\nShields\n- 1 - a buckler\n- 3 May be carried\n";

pub fn imported(
    roster: &str,
    name: &str,
    contents: impl AsRef<[u8]>,
    flags: &str,
) -> (Table, String) {
    let table = Table::new(
        "generic",
        &if roster.is_empty() { String::new() } else { format!("player add {roster}") },
    );
    table.write(name, contents);
    let ran = table.run(&format!("import {name} {flags}"));
    assert_eq!(ran.code, 0, "{}", ran.err);
    (table, ran.out + &ran.err)
}

#[test]
fn a_copied_page_gives_its_nights_and_none_of_its_rules() {
    let (table, report) = imported("Ana Ben Zoë", "page.txt", COPIED_PAGE, "--year 2014");
    assert_eq!(
        nights(&table),
        [
            "2014-11-18 played Ana,Ben,Zoë/// Inn, Bargain, Rode to Fellgate",
            "2014-11-25 played Ana,Ben,Zoë/// Fellgate and away on the Heron",
            "2014-12-02 planned ///Ana,Ben,Zoë",
            "2014-12-30 planned //Zoë/Ana,Ben",
            "2015-01-06 planned ///Ana,Ben,Zoë",
        ]
    );
    assert!(!report.contains("not read"), "{report}");
    table.refused("import page.txt", "--year");
}

#[test]
fn a_count_that_does_not_fit_the_roster_is_kept_and_marks_nobody() {
    let (table, _) = imported("", "page.txt", COPIED_PAGE, "--year 2014 --played");
    assert_eq!(
        nights(&table)[..3],
        [
            "2014-11-18 played ///Zoë Inn, Bargain, Rode to Fellgate",
            "2014-11-25 played ///Zoë Fellgate and away on the Heron",
            "2014-12-02 played ///Zoë"
        ]
    );
    has(&table.ok("attendance"), "all 3 present");
    has(&table.ok("wiki --page Talk"), "18 Nov]] - all 3 present - Inn");
    table.script("player add Ana Ben\nimport page.txt --year 2014");
    assert!(nights(&table)[0].contains("Ana,Ben,Zoë///"));
}

#[test]
fn wiki_markdown_and_plain_lists_say_the_same() {
    let wiki = "== Sessions ==\n* '''Thu 4 December''' - everyone here - Set out\n* Dec 11th: Ivo away, Una late\n*18/12 - no game (flu)\n* 8 Jan\n\
                *: Present: [[User:Ivo|Ivo]] & Una. Lost the map\n== Rules ==\n* 2 March hares make a pair";
    let markdown = "# Our game\n\n## 2014\n\n1. **4 Dec** — all present — Set out\n2. 11 Dec — Ivo absent; Una was late\n3. 18 Dec — cancelled: flu\n\n\
                    ## 2015\n\n- [8 Jan](notes.md)\n  - Players: ivo and una\n  - Lost the map\n";
    let newest_first = "8/1/15 Ivo, Una present. Lost the map\r\n18/12/14 No session - flu\r\nSession 2 (11/12/14) Ivo missing and Una late\r\n4/12/14 Set out (full house)\r\n";
    for (name, text, flags) in
        [("a.wiki", wiki, "--year 2014"), ("a.md", markdown, ""), ("a.txt", newest_first, "")]
    {
        let (table, report) = imported("Ivo Una Wyn", name, text, flags);
        assert_eq!(
            nights(&table),
            [
                "2014-12-04 played Ivo,Una,Wyn/// Set out",
                "2014-12-11 played /Una/Ivo/Wyn",
                "2014-12-18 cancelled /// flu",
                "2015-01-08 played Ivo,Una//Wyn/ Lost the map"
            ],
            "{name}: {report}"
        );
    }
}

#[test]
fn a_story_is_not_mistaken_for_attendance() {
    let list = "* 1 May 2014 - The ship sailed away\n* 8 May - Ran away - the duke is late\n* 15 May - Met Ana - 3 June is the wedding\n* 22 May - All but Ana present";
    assert_eq!(
        nights(&imported("Ana Ben", "a.wiki", list, "").0),
        [
            "2014-05-01 planned ///Ana,Ben The ship sailed away",
            "2014-05-08 planned ///Ana,Ben Ran away - the duke is late",
            "2014-05-15 planned ///Ana,Ben Met Ana - 3 June is the wedding",
            "2014-05-22 played Ben//Ana/",
        ]
    );
}

#[test]
fn each_line_that_cannot_be_read_is_reported() {
    let (table, report) = imported(
        "",
        "a.wiki",
        "* 1 May 2014\n* some time in June\n* 31 Jun\n* <s>8 Jul</s>\n* Mon 15 Jul",
        "",
    );
    assert_eq!(nights(&table).len(), 2);
    [
        "Line 2 not read, as it does not begin with a date",
        "Line 3 not read, as there is no such day",
        "Line 4 not read, as it is struck",
        "15 Jul 2014 is a Tuesday",
    ]
    .iter()
    .for_each(|notice| has(&report, notice));
    table.write("both.wiki", "* 1 Jun 2014 - Ana away\n* 1 Jun 2014 - Ana late");
    table.refused("import both.wiki", "line 2: Ana is both away and late");
    table.write("prose.txt", "Dear all,\nSee you soon.");
    table.refused("import prose.txt", "no night was found");
}

#[test]
fn it_is_one_action_that_overwrites_nothing_and_is_not_repeated() {
    let table = Table::new(
        "generic",
        "player add Ana Ben Zoë\nnight start 2014-11-18 --away Ben\nnight end --summary Ours",
    );
    let before = nights(&table);
    table.write("page.txt", COPIED_PAGE);
    let receipt = table.receipt();
    has(&table.ok("import page.txt --year 2014 --dry-run"), "Read 5 nights");
    assert_eq!(table.receipt(), receipt);
    has(&table.run("import page.txt --year 2014").err, "the log has Ben as away, which stands");
    assert_eq!((nights(&table).len(), &nights(&table)[0]), (5, &before[0]));
    assert!(table.json("import page.txt --year 2014")["action"].is_null());
    table.ok("undo");
    assert_eq!(nights(&table), before);
}

#[test]
fn the_talk_page_and_the_csv_import_back_to_the_same_attendance() {
    let (patchy, _) = imported("", "page.txt", COPIED_PAGE, "--year 2014 --played");
    patchy.script(
        "player add Ana \"de Vries, Jo\" Late\nplayer add Dev --from 2014-12-30\nplayer leave Dev --on 2015-01-06\nplayer add Dev --from 2015-04-01
         attend Ana present --night 2014-12-02\nattend Late late --night 2014-12-30\nnight summary 2015-01-06 Ana\nnight plan 2015-04-07
         attend Dev present --night 2015-04-07\nnight start 2015-02-03 --away vries\nnight end --summary \"no game of cards is safe\"",
    );
    for table in demo_campaigns().into_iter().chain([patchy, hostile_campaign()]) {
        let expected = nights(&table);
        for format in ["mediawiki", "markdown"] {
            let page = table.ok(&format!("wiki --page Talk --format {format}"));
            let (again, report) = imported("", "talk.txt", &page, "");
            assert_eq!(nights(&again), expected, "{format}: {page}");
            assert!(!report.contains("not read"), "{report}");
        }
        // A spreadsheet says nothing of who had yet to join, so the roster comes first.
        let again = table.copy();
        again.ok("undo --from 2");
        let roster = table
            .ok("wiki --page Talk")
            .lines()
            .find(|line| line.starts_with("Roster"))
            .unwrap()
            .to_owned();
        again.write("roster.wiki", format!("== Nights ==\n{roster}\n* {}", &expected[0][..10]));
        again.write("all.csv", table.ok("attendance --csv"));
        again.script("import roster.wiki\nimport all.csv");
        assert_eq!(nights(&again), expected);
    }
}

#[test]
fn doubts_asides_and_other_ways_to_be_away() {
    let list = "1 May 2014 - Ana, Cy (left early), Ben?\n8 May - no Cy this week, fought the eel\n15 May - Ben couldn't make it\n22 May - No Quarter";
    assert_eq!(
        nights(&imported("Ana Ben Cy Dev", "a.txt", list, "").0),
        [
            "2014-05-01 played Ana,Cy//Dev/Ben",
            "2014-05-08 planned //Cy/Ana,Ben,Dev fought the eel",
            "2014-05-15 planned //Ben/Ana,Cy,Dev",
            "2014-05-22 planned ///Ana,Ben,Cy,Dev No Quarter",
        ]
    );
}

#[test]
fn an_absence_is_read_with_its_reason() {
    for (roster, line, read) in [
        ("", "Ana away on holiday", "planned //Ana/ on holiday"),
        ("", "Ana off sick this week", "planned //Ana/"),
        ("", "Absent: Ana on holiday", "planned //Ana/ on holiday"),
        ("", "Apologies from Ana and Ben", "planned //Ana,Ben/"),
        ("Ana Ben", "Ana can't make it", "planned //Ana/Ben"),
        ("Ana Ben", "Ana and Ben away for Christmas", "planned //Ana,Ben/ for Christmas"),
        ("Ana Ben", "Ben late because of the bus, Ana away", "played /Ben/Ana/ because of the bus"),
        ("Ana Ben", "Left port, all present", "played Ana,Ben/// Left port"),
        ("Ana Ben", "Met the duke, Ana", "planned ///Ana,Ben Met the duke, Ana"),
    ] {
        let (table, report) = imported(roster, "a.txt", format!("* 9 Dec 2014 - {line}"), "");
        assert_eq!(nights(&table), [format!("2014-12-09 {read}")], "{line}");
        assert!(!report.contains("note:"), "{report}");
    }
}

#[test]
fn a_summary_that_may_be_an_absence_is_pointed_out() {
    for (roster, line) in [("Ana", "Ana 30 minutes late"), ("", "Heron away in the night")] {
        let (table, report) = imported(roster, "a.txt", format!("* 9 Dec 2014 - {line}"), "");
        assert_eq!(nights(&table), [format!("2014-12-09 planned ///{roster} {line}")]);
        has(&report, &format!("Line 1: \"{line}\" was read as a summary. If it says who was away"));
    }
    let (_, report) = imported("Ana", "a.txt", "* 9 Dec 2014 - Sailed away at dawn", "");
    assert!(!report.contains("note:"), "{report}");
}
