use crate::forgery::shared;
use crate::support::campaigns::{assert_reads_as_typed, demo_campaigns, hostile_campaign};
use crate::support::{Table, has};
use pulldown_cmark::{Event, Options, Parser, Tag};
use std::collections::BTreeMap;

pub fn files(table: &Table, folder: &str) -> BTreeMap<String, String> {
    let names = std::fs::read_dir(table.path(folder))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), table.read(&format!("{folder}/{name}")))).collect()
}

#[test]
fn playing_nights_is_a_bullet_a_night() {
    let table = Table::new(
        "generic",
        "player add Ana Ben Zoë\nnight plan 2014-12-16 --weekly 4\nnight start 2014-12-09\nnight end --summary \"Ana's plan: rob Salt & Sons, at 50%!\"
         attend Ben away --night 2014-12-23\nnight cancel 2014-12-30 --why holidays\nnight start 2015-01-06 --late Zoë",
    );
    assert_eq!(
        table.ok("wiki --page Talk:Test").split("\n\n== Rules").next().unwrap(),
        "== Playing Nights ==
'''2014'''
* [[Test/2014-12-09|09 Dec]] - all 3 present - Ana's plan: rob Salt & Sons, at 50%!
* [[Test/2014-12-16|16 Dec]]
* [[Test/2014-12-23|23 Dec]] - Ben away
* [[Test/2014-12-30|30 Dec]] - no game (holidays)

'''2015'''
* [[Test/2015-01-06|06 Jan]] - all 3 present, Zoë late

Roster: Ana, Ben, Zoë"
    );
}

#[test]
fn the_rules_are_written_from_the_options_with_each_change() {
    let table = Table::new("dragonquest", "weapon define claw base=45 damage=2 class=B");
    let opposed = table.ok("wiki --page Talk");
    [
        "=== Riposte ===",
        "** 2: up to 40% of it",
        "A shield gives (5 + rank)",
        "Knock-out: a check of (3 - nett) x WP",
        "Claw: base 45",
    ]
    .iter()
    .for_each(|rule| has(&opposed, rule));
    table.script("night start\nrule set combat standard --why \"The trial is over\"\nrule set fumble at\nundo");
    let standard = table.ok("wiki --page Talk");
    has(
        &standard,
        "'''Changed''' on [[Test/2015-03-03|3 Mar 2015]] ([[Test/2015-03-03#a4|#4]]): combat, from opposed to standard. Reason: The trial is over.",
    );
    assert!(
        !standard.contains("Riposte")
            && !standard.contains("fumble, from")
            && standard.contains("(rank + 1)"),
        "{standard}"
    );
    assert!(!opposed.contains('{') && !standard.contains('{'), "every option is filled in");
}

#[test]
fn a_night_tells_its_story_and_links_a_fight_to_its_other_half() {
    let [table, _] = demo_campaigns();
    let (first, second) = (
        table.ok("wiki --page 2025-11-11"),
        table.ok("wiki --page \"The Drowned Bell/2025-11-25\""),
    );
    for part in [
        "'''Late:''' Ben (missed the bus)",
        "== 4 Ebbmonth: The customs house ==",
        "fought Drowned Clerk 1 and Drowned Clerk 2 for 1 round",
        "<s>Corvo spends 3 Preparedness (a dry lantern).</s>",
        "(real dice, typed in)",
        "=== Round 1 ===",
        "This fight goes on: [[The Drowned Bell/2025-11-25|25 Nov 2025]].",
        "Previous: [[The Drowned Bell/2025-11-04|4 Nov 2025]]",
    ] {
        has(&first, part);
    }
    has(&second, "This fight began earlier: [[The Drowned Bell/2025-11-11|11 Nov 2025]].");
    let receipt = second.split("anywhere\">").nth(1).unwrap().split('<').next().unwrap();
    has(&table.ok(&format!("audit --receipt {receipt}")), "the receipt matches");
    let fenn = table.ok("wiki --page \"Fenn Tallow\"");
    [
        "'''Played by:''' Ben",
        "5 nights",
        "F3: The Warden of the bell",
        "#93]] || 2 Dec 2025 || <s>10 Health, dead</s> (overturned by [[The Drowned Bell/2025-12-09#a105|#105]])",
        "7 experience, 40 silver",
    ]
    .iter()
    .for_each(|part| has(&fenn, part));
    table.refused("wiki --page Nowhere", "no page called");
}

#[test]
fn the_same_log_gives_the_same_bytes_anywhere() {
    let [table, _] = demo_campaigns();
    table.ok("roll d6");
    let copy = shared(&table);
    for format in ["mediawiki", "html", "markdown"] {
        table.ok(&format!("wiki --format {format}"));
        let elsewhere =
            [("TZ", "Pacific/Kiritimati"), ("ROLLBOOK_NOW", "2040-01-01T00:00:00-11:00")];
        assert_eq!(
            Table::finish(copy.command(&["wiki", "--format", format]).envs(elsewhere), "").code,
            0
        );
    }
    assert_eq!(files(&table, "wiki"), files(&copy, "wiki"));
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let table =
        Table::new("generic", "character add CON\ncharacter add \"a/b: c?\"\ncharacter add Kel");
    std::fs::create_dir(table.path("wiki")).unwrap();
    ["wiki/mine.wiki", "wiki/audit.wiki"].iter().for_each(|name| table.write(name, "mine"));
    has(&table.run("wiki").err, "audit.wiki is not as Rollbook wrote it");
    table.write("wiki/talk.wiki", "edited");
    table.script("undo\nabout place=Here");
    let folder = table.path("wiki");
    let removed =
        Table::new("generic", "").args(&["wiki", "--json", "--out", folder.to_str().unwrap()]);
    has(&removed, "character-kel.wiki");
    assert!(!folder.join("character-kel.wiki").exists());
    table.ok("wiki");
    let files = files(&table, "wiki");
    assert_eq!(
        ["mine.wiki", "audit.wiki", "talk.wiki"].map(|name| &*files[name]),
        ["mine", "mine", "edited"]
    );
    assert!(
        files["index.wiki"].contains("Here")
            && files.contains_key("character-con_.wiki")
            && files.contains_key("character-a-b-c.wiki")
    );
}

#[test]
fn markdown_reads_as_typed_and_its_links_lead_somewhere() {
    let table = hostile_campaign();
    table.ok("wiki --format markdown");
    let pages = files(&table, "wiki");
    let dialects = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_GFM;
    let reading = |stem: &str| {
        let mut text = String::new();
        for event in Parser::new_ext(&pages[&format!("{stem}.md")], dialects) {
            match event {
                Event::Text(words) | Event::Code(words) => text.push_str(&words),
                Event::Html(html) | Event::InlineHtml(html) => {
                    let ours = [
                        "a id",
                        "br />",
                        "code>",
                        "/code>",
                        "/a>",
                        "del>",
                        "/del>",
                        "details>",
                        "/details>",
                        "summary>",
                        "/summary>",
                        "ul>",
                        "/ul>",
                        "li>",
                        "/li>",
                    ];
                    assert!(
                        html.split('<')
                            .skip(1)
                            .all(|tag| ours.iter().any(|own| tag.starts_with(own))),
                        "{stem}: {html}"
                    );
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let (file, anchor) = dest_url
                        .split_once('#')
                        .map_or((&*dest_url, String::new()), |(file, id)| {
                            (file, format!("id=\"{id}\""))
                        });
                    assert!(
                        file == "check.html"
                            || pages.get(file).is_some_and(|page| page.contains(&anchor)),
                        "{stem}: {dest_url}"
                    );
                }
                Event::Start(Tag::Image { .. } | Tag::Strikethrough)
                | Event::InlineMath(_)
                | Event::Rule => panic!("{stem}: {event:?}"),
                _ => {}
            }
        }
        text
    };
    assert_reads_as_typed(reading);
    pages
        .keys()
        .filter_map(|name| name.strip_suffix(".md"))
        .for_each(|stem| assert!(!reading(stem).is_empty()));
}

#[test]
fn a_fight_that_a_scene_ends_goes_on_nowhere_and_an_open_one_says_so() {
    let table = Table::new(
        "generic",
        "character add Kel\nnight start\nfight start One\npass Kel\nscene Later\nfight start Two",
    );
    let page = table.ok("wiki --page today");
    assert!(!page.contains("goes on") && page.matches("not over yet").count() == 1, "{page}");
}
