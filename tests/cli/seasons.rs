//! What a group meets on the screens over several nights.

use crate::screens::{offer, offers, words};
use crate::serve::PARTY;
use crate::support::served::Served;
use crate::support::{Table, has};
use serde_json::json;

const MAGE: &str = "player add Ana
rule set book on
character add Ilvo --player Ana spell:bolt-of-fire=3 spell:ward=1
night start 2015-03-03
spell define \"Bolt of Fire\" base=40 damage=D
spell define Ward base=20 magic-defence=2
foe add Goblin --count 2 weapon:dagger=1
";

fn served(rules: &str, script: &str) -> (Table, Served) {
    let table = Table::new(rules, script);
    let served = Served::start(&table);
    (table, served)
}

#[track_caller]
fn lacks(text: &str, phrase: &str) {
    assert!(!text.contains(phrase), "{phrase:?} in:\n{text}");
}

#[test]
fn a_cast_says_at_once_that_it_needs_preparing_and_then_starts_from_the_prepared_spell() {
    let (_table, served) = served("dragonquest", &format!("{MAGE}fight start Camp"));
    let ana = served.seat("Ana");
    let cast = offer(&ana.get("/").text(), "Cast");
    assert_eq!(cast["why_not"], "Ilvo has not prepared Bolt of Fire.");
    let form = ana.form(cast);
    has(&words(&form), "Ilvo has not prepared Ward.");
    ana.tap(&form, "Prepare it");
    served.seat("GM").ok("pulse");
    let form = ana.form(offer(&ana.get("/").text(), "Cast"));
    has(&form, r#"value="bolt-of-fire" checked"#);
    let seen = words(&(form + &ana.get("/sheet").text()));
    ["has not prepared", "olt of fire"].iter().for_each(|phrase| lacks(&seen, phrase));
    has(&seen, "Has prepared Bolt of Fire");
}

#[test]
fn definitions_are_on_prepare_and_players_are_told_only_their_kind() {
    let (_table, served) = served("dragonquest", MAGE);
    let gm = served.seat("GM");
    let prepare = gm.get("/prepare?find=ward").text();
    has(&words(&prepare), "Ward Base 20, magic defence 2");
    has(&words(&gm.form(offer(&prepare, "Define a spell"))), "Added to defence");
    has(
        &gm.form(offer(&prepare, "Edit")),
        r#"value="magic-defence"><input autocapitalize="none" value="2""#,
    );
    let story = words(&served.seat("Ana").get("/story").text());
    has(&story, "defines a new spell.");
    ["behind the screen", "base 40"].iter().for_each(|phrase| lacks(&story, phrase));
    let editor = words(&gm.form(json!({ "command": "character add" })));
    ["chainmail 2", "kite 4"].iter().for_each(|loss| has(&editor, loss));
}

#[test]
fn the_wings_are_offered_by_name_and_a_latecomer_is_given_a_place() {
    let script = "bestiary add Imp weapon:dagger=1\nbestiary add Roc ag=20 weapon:dagger=1
encounter add Cliff Imp --wings Roc\nencounter start Cliff\ninitiative";
    let (table, served) = served("dragonquest", &format!("{MAGE}{script}"));
    let gm = served.seat("GM");
    has(&gm.form(offer(&gm.get("/").text(), "from the wings")), r#"name="name" value="Roc""#);
    gm.ok("encounter bring Roc");
    let screen = gm.get("/").text();
    has(&words(&screen), "No place in the order yet: Roc.");
    gm.tap(&screen, "Find their place");
    let screen = words(&gm.get("/").text());
    has(&screen, "36 Initiative");
    lacks(&screen, "No place");
    let log = table.ok("log").split_whitespace().collect::<Vec<_>>().join(" ");
    // The goblins were at the table, and are no part of the encounter.
    has(&log, "Fight F1 begins: Cliff. In it: Ilvo and Imp.");
    lacks(&log, "Imp appears");
    has(&words(&gm.get("/story").text()), "Sheet of Imp:");
}

#[test]
fn between_nights_no_phone_offers_a_fights_moves_and_foes_left_standing_fight_again() {
    let script =
        "fight start Camp\ncondition goblin1 add dead\ncondition goblin2 add stunned\nnight end";
    let (_table, served) = served("dragonquest", &format!("{MAGE}{script}"));
    let (gm, ana) = (served.seat("GM"), served.seat("Ana"));
    for offer in offers(&ana.get("/").text()) {
        assert!(offer["command"] != "evade" && offer["command"] != "pass", "{offer}");
    }
    lacks(&words(&gm.get("/sheet?figure=2").text()), "30");
    gm.ok("fight end");
    gm.ok("night start 2015-03-10");
    assert_eq!(offer(&gm.get("/").text(), "Start a fight")["fields"]["names"], json!([1, 3]));
}

#[test]
fn a_lent_character_is_still_its_owners_and_shares_with_everyone_here() {
    let script =
        format!("{PARTY}foe add Ogre health=9\nattend Ana away\ncharacter lend Isaura Ben");
    let (_table, served) = served("serpentine", &script);
    let (gm, ana) = (served.seat("GM"), served.seat("Ana"));
    let hers = words(&(ana.get("/").text() + &ana.get("/sheet").text()));
    has(&hers, "Ben is playing Isaura tonight.");
    lacks(&hers, "no character");
    lacks(&gm.form(offer(&gm.get("/party").text(), "Lend a character")), "Ogre");
    gm.ok("give present 1 silver");
    gm.ok("give \"everyone here\" 400 experience");
    gm.ok("give party 30 gold");
    let sheet = words(&ana.get("/sheet").text());
    has(&sheet, "Belongings 400 experience The party's purse 30 gold");
    let party = gm.get("/party").text();
    has(&words(&party), "The party's purse 30 gold");
    assert_eq!(offer(&party, "End the adventure")["command"], "adventure end");
    assert_eq!(offer(&party, "Write a house rule")["command"], "house-rule");
}

#[test]
fn a_fights_forms_offer_what_makes_sense_and_whoever_acted_is_told_to_pick() {
    let script = "character set Isaura charm=0/1\nfoe add Ogre health=30\nfoe add Rat tier=mook
fight start Brawl\ndamage Rat 1 --why trap\nattack Isaura Ogre --dice 6,4";
    let (_table, served) = served("serpentine", &format!("{PARTY}{script}"));
    let (ana, ben) = (served.seat("Ana"), served.seat("Ben"));
    has(&words(&ana.get("/").text()), "You pick who goes next");
    let his = words(&ben.get("/").text());
    has(&his, "Isaura picks who goes next");
    has(&his, "took 4 Health");
    let guard = words(&ana.form(json!({ "command": "guard" })));
    has(&guard, "Vigilance 2/2");
    lacks(&guard, "Charm");
    has(&words(&ana.form(json!({ "command": "use" }))), "Charm 0/1");
    let attack = ben.form(json!({ "command": "attack" }));
    has(&attack, r#"name="target" value="Ogre""#);
    has(&attack, r#"name="assist" value="Isaura""#);
    lacks(&attack, r#"name="target" value="Rat""#);
    lacks(&attack, r#"name="assist" value="Ogre""#);
}

/// The blow is #9, and comes to 4 + 2 against 4, for 3 + 2.
const BLOW: &str = "foe add Ogre health=9 warfare=5\nfight start Brawl\npass Fenn
attack Ogre Isaura --spend 2 --dice 4,3\n";

#[test]
fn a_foes_spend_is_read_once_its_night_is_over_unless_it_is_kept_hidden() {
    let script = format!("{PARTY}{BLOW}guard Isaura vigilance --after\nfight end");
    let (_table, served) = served("serpentine", &script);
    let (gm, ana) = (served.seat("GM"), served.seat("Ana"));
    let seen = || [ana.dialog("action/9"), ana.get("/story").text()].map(|html| words(&html));
    seen().iter().for_each(|text| lacks(text, "spend 2"));
    ["answered at #10", "with Warfare: miss"].iter().for_each(|phrase| has(&seen()[0], phrase));
    gm.ok("night end");
    seen().iter().for_each(|text| has(text, "d6 3 + spend 2 = 5"));
    gm.ok("foe hide Ogre");
    seen().iter().for_each(|text| lacks(text, "spend 2"));
}

#[test]
fn each_open_dispute_is_shown_with_its_blow_and_a_ruling_says_what_came_of_it() {
    let notes = "note Later\n".repeat(30);
    let script =
        format!("{PARTY}{BLOW}dispute 9 Cocked --by Ana\n{notes}dispute 8 Asleep --by Ben");
    let (_table, served) = served("serpentine", &script);
    let gm = served.seat("GM");
    let screen = gm.get("/").text();
    ["Ana on #9: Cocked", "Ben on #8: Asleep"].iter().for_each(|own| has(&words(&screen), own));
    has(&screen, r#"data-open="action/9">See what happened"#);
    gm.ok("ruling 9 overturned Cocked --instead \"--dice 1\"");
    let hers = words(&served.seat("Ana").get("/").text());
    has(&hers, "Cocked. Isaura regains 5 Health. Ogre attacks Isaura with Warfare: miss.");
    lacks(&hers, "spend 2");
}

#[test]
fn one_who_answered_no_is_ticked_as_away_and_can_be_unticked() {
    let (table, served) = served("generic", "player add Ana Ben\nnight plan today\nrsvp Ben no");
    let gm = served.seat("GM");
    let mut start = offer(&gm.get("/").text(), "Start the night");
    has(&gm.form(start.clone()), r#"name="away" value="Ben" checked"#);
    start["fields"].as_object_mut().unwrap().remove("away");
    let request = json!({ "command": start["command"], "fields": start["fields"] });
    assert_eq!(gm.post("/page/command", request).status, 200);
    has(&table.ok("log"), "Present: Ana and Ben");
}

#[test]
fn house_rules_are_chosen_and_told_in_their_own_sentences() {
    let (_table, served) = served("serpentine", PARTY);
    let gm = served.seat("GM");
    let form = gm.form(json!({ "command": "rule set", "fields": { "option": "spend-damage" } }));
    has(&words(&form), "In force: Each point spent to hit adds 1 to the damage. The spend to hit");
    gm.ok("rule set spend-damage floor");
    let story = words(&served.seat("Ana").get("/story").text());
    has(&story, "The rule “spend damage” changes. The spend to hit, up to 6, is the least");
}

#[test]
fn a_pasted_description_stays_with_the_gm_and_a_sheet_refuses_secret_marks() {
    let (table, served) = served("serpentine", PARTY);
    table.write(
        "duke.txt",
        "Warden\nDefenses – Health: Health 9\nDescription: Secretly the zqx.\nOdd",
    );
    (0..2).for_each(|_| drop(table.ok("bestiary import duke.txt")));
    assert_eq!(
        table.json("bestiary show Warden")["note"].as_str().unwrap().matches("zqx").count(),
        1
    );
    table.refused("bestiary set Warden text:plan=%%zqx%%", "foe's own note");
    table.script("encounter add Belfry Warden\nencounter start Belfry\nfight end\nnight end");
    lacks(&table.ok("export"), "zqx");
    let gm = served.seat("GM");
    let form = gm.form(offer(&gm.get("/prepare").text(), "Prepare an encounter"));
    has(&form, "The players see this when the fight starts");
}

#[test]
fn a_foes_tally_outlasts_a_fight_that_was_carried_over() {
    let script =
        "player add Ana\ncharacter add Isaura --player Ana warfare=8\nfoe add Ogre health=60
night start 2015-01-06\nfight start Quay\ndamage Ogre 23 --why fall\nnight end
night start 2015-01-13\ndamage Ogre 11 --why fall\nfight end";
    let (_table, served) = served("serpentine", script);
    has(&words(&served.seat("Ana").get("/").text()), "took 34");
}

#[test]
fn a_blow_without_its_dice_is_offered_only_on_a_night_from_notes() {
    for (flag, is_offered) in [("", false), ("--from-notes", true)] {
        let script = format!("character add Isaura warfare=8\nfoe add Ogre\nnight start {flag}");
        let (_table, served) = served("serpentine", &script);
        let form = served.seat("GM").form(json!({ "command": "attack" }));
        assert_eq!(form.contains("where the dice are lost"), is_offered);
    }
}

#[test]
fn a_spell_that_is_not_defined_says_what_it_leaves_to_the_table() {
    let table = Table::new("dragonquest", "character add Ilvo spell:glow=3");
    has(
        &table.run("cast Ilvo glow --chance 60").err,
        "Glow is not defined, so its cost and its effect",
    );
    lacks(&table.run("cast Ilvo glow --ft 1").err, "not defined");
}

#[test]
fn a_fifth_edition_spell_needs_its_target_and_a_conjured_weapon_shows_on_its_caster() {
    let script = "spell define Bolt level=1 attack=yes damage=4d6 type=radiant
spell define Blade level=2 attack=yes damage=1d8 type=force rounds=10
character add Sela class=cleric level=3 spell:bolt=yes spell:blade=yes\nfoe add Ogre hp=59";
    let (table, served) = served("5e", script);
    table.refused("cast Sela bolt", "no target is chosen");
    has(&table.ok("cast Sela blade"), "Sela is under Blade (for 10 rounds)");
    table.ok("cast Sela blade Ogre --again");
    assert_eq!([table.pool("Sela", "slots-1"), table.pool("Sela", "slots-2")], [4, 1]);
    let gm = served.seat("GM");
    assert_eq!(offer(&gm.get("/").text(), "Rest")["command"], "rest");
    let talk = gm.get("/wiki/talk.html").text();
    let (in_words, formulas) = talk.split_once("<details class=\"fold\">").unwrap();
    has(in_words, "Death save: Roll to hold on, while dying. 10 or more succeeds.");
    has(formulas, "Let close be");
    lacks(in_words, "if(");
}

#[test]
fn a_blow_that_was_guarded_and_then_overturned_is_one_wound() {
    let table = Table::new(
        "serpentine",
        "character add Orla health=10 vigilance=2\nfoe add Thug warfare=3\nnight start\nfight start Quay
pass Orla\nattack Thug Orla --spend 1 --dice 6,2\nguard Orla vigilance --after",
    );
    table.ok("ruling 7 overturned cocked --instead \"--dice 1\"");
    let page = table.ok("wiki --page Orla");
    assert_eq!(page.matches("3 Health").count(), 1, "{page}");
}

#[test]
fn a_double_effect_that_goes_to_nothing_says_so() {
    let table = Table::new("dragonquest", "character add Ilvo");
    let cast = |more: &str| table.run(&format!("cast Ilvo glow --chance 60 --dice 8 {more}")).err;
    has(&cast(""), "The double effect has changed nothing");
    lacks(&cast("--effect range"), "changed nothing");
}

#[test]
fn a_secret_page_starts_with_no_title_and_the_audits_terms_are_folded_away() {
    let (_table, served) = served("serpentine", "roll d6");
    let gm = served.seat("GM");
    lacks(&gm.form(offer(&gm.get("/prepare").text(), "Write a secret page")), "value=\"front\"");
    let answer = gm.post("/page/command", json!({ "command": "audit", "fields": {} })).json();
    let (shown, folded) = answer["html"].as_str().unwrap().split_once("<details>").unwrap();
    has(shown, "found nothing wrong");
    lacks(shown, "chain");
    has(folded, "chain");
}

#[test]
fn a_poison_spares_those_outside_the_fight_and_the_gm_is_told_what_it_had_left() {
    let table = Table::new(
        "dragonquest",
        "character add Kel\ncharacter add Orso\nfight start Reeds Kel
effect add Kel Venom lose:en=2 --lasts 10\neffect add Orso Bleeding lose:en=3\npulse\npulse",
    );
    assert_eq!([table.pool("Kel", "en"), table.pool("Orso", "en")], [11, 15]);
    let said = table.run("fight end").err;
    has(&said, "Kel was under Venom (EN -2 each pulse; for 8 pulses)");
    lacks(&said, "Orso");
}

#[test]
fn a_struck_blow_leaves_its_round_in_the_count() {
    let table = Table::new(
        "dragonquest",
        "character add Kel\nfoe add Imp\nnight start\nfight start Reeds\npass Kel\npulse
attack Kel Imp --dice 80,50\npulse\npass Kel\nfight end\nruling 8 overturned reach --strike",
    );
    has(&table.ok("wiki --page today"), "for 3 pulses");
}
