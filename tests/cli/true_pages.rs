//! The pages tell the past as it now stands, and tell it as a story.

use crate::screens::words;
use crate::story::html;
use crate::support::campaigns::demo_campaigns;
use crate::support::{Table, has};

fn party_at_the_end(page: &str) -> &str {
    page.split("The party at the end").nth(1).unwrap().split("</table>").next().unwrap()
}

#[test]
fn an_overturned_death_is_no_death_on_the_night_that_it_happened() {
    let [table, _] = demo_campaigns();
    let night = html(&table, "2025-12-02");
    assert!(!party_at_the_end(&night).contains("dead") && !night.contains("was killed"), "{night}");
    let viewer = night.split("application/json").nth(1).unwrap().split("</script>").next().unwrap();
    assert!(viewer.contains("Fenn Tallow") && !viewer.contains("\"dead\""));
    let search = table.read("site/search-index.js");
    let of_the_death = |entry: &&str| entry.contains("Fenn") && entry.contains("is dead");
    assert_eq!(search.split("],[").find(of_the_death), None);
    assert_eq!(table.ok("wiki --page 2025-12-02 --format html"), night);
}

#[test]
fn a_death_that_is_overturned_in_words_alone_is_marked_wherever_it_shows() {
    let table = Table::new("generic", "character add Kel hp=5\nnight start");
    let death = table.act("condition Kel add dead");
    table.script(&format!("night end\nruling {death} overturned \"He lives.\""));
    has(party_at_the_end(&html(&table, "2015-03-03")), "(overturned by");
    ["index", "character-kel"].iter().for_each(|page| has(&html(&table, page), "(overturned by"));
}

#[test]
fn a_gift_from_an_earlier_night_is_struck_with_whatever_rested_on_it() {
    let table = Table::new(
        "generic",
        "character add Kel\nwrite \"The Crown\" --kind item --text Heavy.\nnight start 2015-01-06",
    );
    let gift = table.act("give party 1 crown --why \"from the barrow\"");
    table.script("give party 5 gold\nnight end\nnight start 2015-01-13\ngive Kel 1 crown --from party\nnight end");
    let crown = table.ok("wiki --page \"The Crown\"");
    let kel = "[[Test/Characters/Kel|Kel]]";
    has(&crown, &format!("'''Held by:''' {kel}"));
    has(&crown, "The party gained 1 crown: from the barrow");
    has(&crown, &format!("The party gave 1 crown to {kel}"));
    has(&table.ok("wiki --page Kel"), "1 [[Test/Pages/The Crown|crown]]");

    has(
        &table.ok(&format!("ruling {gift} overturned \"It was tin.\" --strike")),
        "Kel was 1 crown now 0 crown",
    );
    assert_eq!(crate::support::unwrapped(&table.ok("holdings")), "The party 5 gold");
    assert!(!table.ok("wiki --page \"The Crown\"").contains("Held by"));
    assert!(!table.ok("wiki --page Kel").contains("crown"));
    assert!(!table.ok("wiki --page 2015-01-06").contains("+1"));
    table.ok(&format!("ruling {gift} stands \"It was gold after all.\""));
    has(&table.ok("holdings Kel"), "1 crown");
    table.ok("audit");
}

#[test]
fn a_link_to_a_fight_outlives_an_amend_and_search_has_no_replaced_summary() {
    let table = Table::new("generic", "character add Kel\nnight start");
    let roll = table.act("roll d6");
    let anchor = format!("id=\"from-{}\"", table.act("fight start Brawl"));
    table.script(&format!("pass Kel\namend --at {roll} roll d8\nnight end"));
    table.script("night summary 2015-03-03 Routed\nnight summary 2015-03-03 Victorious");
    has(&html(&table, "2015-03-03"), &anchor);
    let search = table.read("site/search-index.js");
    assert!(search.contains("Victorious") && !search.contains("Routed"), "{search}");
}

#[test]
fn mentions_go_by_night_and_then_by_name() {
    let table = Table::new(
        "generic",
        "character add Kel\nwrite Zoo --kind place --text [[Kel]]\nwrite Abbey --kind place --text [[Kel]]
        night start 2015-01-06\nnote \"Kel slips.\"\nnight end\nnight start 2015-01-13\nnight end\nwrite 2015-01-13 --text [[Kel]]",
    );
    let page = table.ok("wiki --page Kel");
    let mentions = page.split("Mentioned in").nth(1).unwrap();
    assert!(
        ["|6 Jan", "|13 Jan", "Abbey", "Zoo"].map(|name| mentions.find(name).unwrap()).is_sorted(),
        "{mentions}"
    );
}

#[test]
fn a_night_opens_on_its_story_and_folds_the_rest_into_one_record() {
    let [table, _] = demo_campaigns();
    let night = html(&table, "2025-11-04");
    let parts = [
        "Night 1 · 4 Nov 2025",
        "<h1>Heard the bell",
        "We took the job",
        "Fight F1",
        "id=\"gains\"",
        "id=\"record\"",
    ];
    assert!(parts.map(|part| night.find(part).unwrap()).is_sorted());
    let record = night.split("id=\"record\"").nth(1).unwrap();
    ["party", "spends", "receipt"].iter().for_each(|id| has(record, &format!("id=\"{id}\"")));
    assert_eq!(night.matches("<h2>").count(), 4);
    // The night between them was cancelled.
    has(&table.read("site/2025-11-25.html"), "Night 3 ·");
}

#[test]
fn the_audit_page_says_where_it_stops_and_which_ruling_was_undone() {
    let table = Table::new("serpentine", "character add Kel health=9\nnight start 2015-01-06");
    table.ok("foe add Ogre health=9 warfare=5");
    let blow = table.act("attack Ogre Kel --dice 4,3");
    let strike = format!("ruling {blow} overturned Cover --strike");
    let undone = table.act(&strike);
    table.ok("undo");
    let standing = table.act(&strike);
    let ended = table.act("night end");
    let audit = || words(&html(&table, "audit"));
    has(&audit(), &format!("carried out: #{undone} (undone), #{standing} "));
    assert!(!audit().contains("as far as"));
    table.script("foe hide Ogre\nnight start 2015-01-13\nfoe add Wolf health=3");
    has(&audit(), &format!("It goes as far as #{ended} . What came later"));
    has(&html(&table, "2015-01-06"), "Instead: Skipped: it should not have happened");
}

#[test]
fn a_weapon_that_is_taken_by_name_is_only_named() {
    let table =
        Table::new("5e", "character add Wren class=fighter weapon:longsword=yes text:wed=yes");
    let (sheet, joining) = (html(&table, "character-wren"), html(&table, "between-nights"));
    has(&sheet, "Weapon: longsword");
    has(&joining, "weapon longsword");
    has(&joining, "Wed “yes”");
    assert!(!(sheet + &joining).contains("longsword yes"));
}

#[test]
fn a_spells_harm_is_not_blamed_on_another_who_resisted_it() {
    let sheet = "ps=18 md=18 ag=18 ma=18 wp=15 en=20 ft=20 pc=12";
    let table = Table::new(
        "dragonquest",
        &format!(
            "character add Kel {sheet}\ncharacter add Ada {sheet}\nnight start 2015-01-06
foe add Witch {sheet}\nfight start Brawl
cast Witch ember Ada Kel --chance 60 --ft 2 --resist 25 --damage 7 --dice 60,90,10 --anyway so"
        ),
    );
    has(&words(&html(&table, "2015-01-06")), "Ada lost 7 FT to Witch");
}
