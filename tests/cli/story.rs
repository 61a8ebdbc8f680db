//! What people write on the pages, and what the pages make of corrections and old links.

use crate::pages::files;
use crate::support::campaigns::demo_campaigns;
use crate::support::{Table, has};
use pulldown_cmark::{Event, Parser, Tag};

const PARTY: &str =
    "player add Ana Ben\ncharacter add Isa --player Ana health=10 warfare=8 vigilance=2";

pub fn html(table: &Table, page: &str) -> String {
    table.ok("wiki --format html --out site");
    table.read(&format!("site/{page}.html"))
}

#[test]
fn markdown_and_links_come_out_in_every_format_and_the_page_is_mentioned() {
    let table =
        Table::new("serpentine", &format!("{PARTY}\nnight start\nnote \"Isa slips.\"\nnight end"));
    table.write("quay.md", "# Tides\n\n*Wet* and **cold**. [[Isa|She]] fell on [[2015-03-03]], at [[#5]].\n\n- [a map](https://example.org/map)\n");
    table.ok("write Quay quay.md --kind place --by Ben");
    let wiki = table.ok("wiki --page Quay");
    for part in [
        "''Wet'' and '''cold'''",
        "[[Test/Characters/Isa|She]]",
        "[[Test/2015-03-03#a5|#5]]",
        "* [https://example.org/map a map]",
        "Written by Ben",
    ] {
        has(&wiki, part);
    }
    let page = html(&table, "page-quay");
    ["<em>Wet</em>", "href=\"character-isa.html\"", "2015-03-03.html#a5"]
        .iter()
        .for_each(|part| has(&page, part));
    has(&table.ok("wiki --page Quay --format markdown"), "[She](character-isa.md)");
    let isa = table.ok("wiki --page Isa");
    ["== Mentioned in ==", "[[Test/Pages/Quay|Quay]]", "#a5|"]
        .iter()
        .for_each(|part| has(&isa, part));
    has(&table.ok("wiki --page 2015-03-03"), "[[Test/Characters/Isa|Isa]] slips.");
    let front = table.ok("wiki --page Test");
    ["=== Places ===", "[[Test/Pages/Quay|Quay]]", "Wet and cold."]
        .iter()
        .for_each(|part| has(&front, part));
}

#[test]
fn html_templates_and_unsafe_addresses_stay_text() {
    let table = Table::new("generic", "");
    table.write(
        "quay.md",
        "<script>alert(1)</script>\n\nA <img src=x onerror=alert(2)> {{Delete}} [[Category:Oops]] ~~~~\n\n\
         [one](javascript:alert(3)) <javascript:alert(4)> ![two](data:text/html,x) [three](JaVa&#83;cript:x)\n\n```\n</pre><script>\n```\n",
    );
    table.ok("write Quay quay.md --kind place");
    let page = html(&table, "page-quay");
    let main = page
        .split("<main")
        .nth(1)
        .unwrap()
        .split("<script src=\"viewer")
        .next()
        .unwrap()
        .to_lowercase();
    for live in ["<script", "<img", "href=\"java", "href=\"data", "src=\""] {
        assert!(!main.contains(live), "{live}: {main}");
    }
    has(&html_escape::decode_html_entities(&main), "<img src=x onerror=alert(2)> {{delete}}");
    let wiki = table.ok("wiki --page Quay");
    for live in ["<script", "<img", "{{", "[[Category", "~~~", "[java", "[data"] {
        assert!(!wiki.contains(live), "{live}: {wiki}");
    }
    for event in Parser::new(&table.ok("wiki --page Quay --format markdown")) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert!(dest_url.contains(".md"), "{dest_url}")
            }
            Event::Html(tag) | Event::InlineHtml(tag) => {
                assert!(!tag.contains("<script") && !tag.contains("<img"), "{tag}")
            }
            _ => {}
        }
    }
}

#[test]
fn every_address_that_was_written_still_leads_somewhere_true() {
    let table = Table::new(
        "generic",
        "character add Kel\nnight start 2015-01-06\nwrite Quay --kind place --text \"[[Kel]] swam.\"",
    );
    table.ok("wiki");
    let published = files(&table, "wiki");
    table.ok("character rename Kel Kelda");
    table.ok("wiki");
    has(&table.read("wiki/character-kel.wiki"), "#REDIRECT [[Test/Characters/Kelda]]");
    has(&html(&table, "character-kel"), "character-kelda.html");

    table.ok("character add Kel");
    table.ok("wiki");
    let reused = table.read("wiki/character-kel.wiki");
    ["Another has had this name", "[[Test/Characters/Kelda|Kelda]]"]
        .iter()
        .for_each(|part| has(&reused, part));
    has(&table.read("wiki/page-quay.wiki"), "[[Test/Characters/Kelda|Kel]] swam");

    table.ok("undo --from 3");
    table.ok("wiki");
    has(&table.read("wiki/2015-01-06.wiki"), "The night of 6 Jan 2015 was undone");
    let now = files(&table, "wiki");
    assert_eq!(published.keys().find(|name| !now.contains_key(*name)), None);
}

/// A night's page down to its receipt, without the actions' numbers or the marks of a correction.
fn story(table: &Table, date: &str) -> Vec<String> {
    let page = table.ok(&format!("wiki --page {date}"));
    let told = page.split("== Receipt ==").next().unwrap().lines();
    let told = told.filter(|line| !line.starts_with("<div") && !line.starts_with("</div"));
    let plain = |line: &str| {
        let line = line.replace("carried over", "typed in");
        let words = line.split('<').map(|part| part.split_once('>').map_or(part, |(_, rest)| rest));
        let words = words.collect::<String>().replace("; amended", "").replace("(amended)", "");
        let mut is_number = false;
        let unnumbered = words.chars().filter(|&c| {
            is_number = c == '#' || is_number && (c == 'a' || c.is_ascii_digit());
            !is_number
        });
        unnumbered.collect::<String>().split(" As  it read").next().unwrap().trim().to_owned()
    };
    told.map(plain).collect()
}

#[test]
fn a_night_with_corrections_reads_as_one_that_was_played_right() {
    let foes = "foe add Orc health=9\nfoe add Imp health=9\nfight start Brawl";
    let end = "attack Orc Isa --dice 5,2\nfight end\nnight end --summary Won";
    let right = Table::new(
        "serpentine",
        &format!(
            "{PARTY}\nnight start --late Ben\n{foes}\nattack Isa Imp --spend 2 --dice 4,3\n{end}"
        ),
    );
    let corrected = Table::new(
        "serpentine",
        &format!(
            "{PARTY}\nnight start --away Ben\n{foes}\nattack Isa Orc --dice 4,3\nnote Stray\nundo\n{end}
amend --at 8 attack Isa Imp --spend 2 --dice 4,3\nattend Ben late --night 2015-03-03"
        ),
    );
    assert_eq!(story(&corrected, "2015-03-03"), story(&right, "2015-03-03"));
    assert_eq!(corrected.state(), right.state());
    assert_eq!(corrected.json("attendance"), right.json("attendance"));
    assert_eq!(corrected.json("fight list")["fights"].as_array().unwrap().len(), 1);
    let page = html(&corrected, "2015-03-03");
    assert!(page.matches("class=\"viewer").count() == 1 && !page.contains("goes on"), "{page}");
    let search = corrected.read("site/search-index.js");
    assert!(search.contains("Isa attacks Imp") && !search.contains("Isa attacks Orc"), "{search}");
}

#[test]
fn one_nights_page_alone_is_the_same_as_in_the_whole_wiki() {
    for table in demo_campaigns() {
        table.script("night start 2026-03-03\nroll d6\namend roll d8");
        table.ok("wiki");
        let mut nights = files(&table, "wiki");
        nights.retain(|name, _| name.starts_with("202"));
        assert!(nights.len() > 3);
        for (name, whole) in nights {
            assert_eq!(table.ok(&format!("wiki --page {}", &name[..10])), whole, "{name}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_wiki_that_ran_out_of_room_is_finished_by_the_next() {
    let [table, _] = demo_campaigns();
    table.ok("wiki");
    table.script("character rename Fenn Finn\nnight summary 2025-12-09 Changed");
    let script = "trap '' XFSZ; ulimit -f 18; exec \"$0\" wiki";
    let cut_off =
        Table::finish(table.program("sh").args(["-c", script, crate::support::BINARY]), "");
    assert_eq!(cut_off.code, 1, "{}", cut_off.out);
    table.ok("night summary 2025-11-04 \"Changed again\"");
    assert_eq!(table.run("wiki").err, "");
    table.ok("wiki --out fresh");
    assert_eq!(files(&table, "wiki"), files(&table, "fresh"));
}

#[test]
fn the_audit_page_gives_what_the_recipe_needs() {
    let table = Table::new("generic", "night start --salt pepper\nroll 3d20\nnight end");
    let rows = table.rows();
    let secret = &rows.iter().find(|row| row["kind"] == "key_revealed").unwrap()["body"]["secret"];
    let audit = table.ok("wiki --page Audit");
    [secret.as_str().unwrap(), "pepper", "check.html"].iter().for_each(|part| has(&audit, part));
    has(&table.ok("wiki --page today"), "For checking by hand: roll 0 (3d20).");
    has(&html(&table, "check"), "<script");
}
