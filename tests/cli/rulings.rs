//! Rulings that are carried out, and `what-if --to-now`.

use crate::forgery::{find, forged};
use crate::support::{Table, bodies, has};
use serde_json::json;

const BLOW: u64 = 7;
const GUARDED: &str = "attack Ogre Hero --spend 2 --guard vigilance";

/// Hero's threshold is 4. The blow is 3 + 2 to hit, for 4 + 2 damage; a guard makes the threshold 7.
fn campaign(blow: &str, later: &str) -> Table {
    let opening = if blow.starts_with("attack Ogre") { "pass Hero" } else { "note hm" };
    let script = format!(
        "character add Hero health=10 warfare=6 vigilance=2\nfoe add Ogre health=8 warfare=9\n\
         night start 2015-01-06\nfight start Bridge\n{opening}\n{blow}\nfight end\nnight end\n\
         night start 2015-01-13\ndamage Hero 1 --why fall\n{later}"
    );
    Table::new("serpentine", &script)
}

fn hit(later: &str) -> Table {
    campaign("attack Ogre Hero --spend 2 --dice 3,4", later)
}

fn overturn(table: &Table, action: u64, line: &str) -> serde_json::Value {
    let ruled = table.args(&[
        "ruling",
        &action.to_string(),
        "overturned",
        "So.",
        "--instead",
        line,
        "--json",
    ]);
    assert_eq!(table.json("audit")["findings"], json!([]));
    serde_json::from_str(&ruled).unwrap()
}

fn hero(table: &Table) -> (i64, i64) {
    (table.pool("Hero", "health"), table.pool("Hero", "vigilance"))
}

#[test]
fn one_ruling_makes_today_that_of_the_other_version() {
    let table = hit("");
    let (receipt, asked) =
        (table.receipt(), table.json(&format!("what-if {BLOW} {GUARDED} --to-now")));
    assert_eq!(hero(&table), (3, 2));
    let dry = table.args(&["ruling", "7", "overturned", "So.", "--instead", GUARDED, "--dry-run"]);
    has(&dry, "was Health 3/10");
    has(&dry, "now Health 9/10");
    assert_eq!(table.receipt(), receipt);
    assert_eq!(overturn(&table, BLOW, GUARDED)["actions"], json!([12]));
    assert_eq!(hero(&table), (9, 1));
    assert_eq!(table.state(), asked["alternative"]);
    assert_eq!(table.state(), campaign(&format!("{GUARDED} --dice 3"), "").state());
    has(&table.ok(&format!("audit --receipt {receipt}")), "Rulings that were carried out #12");
    for line in ["replay 1", "explain 7"] {
        has(
            &table.ok(line),
            "Overturned by ruling #12: So. Instead: Ogre attacks Hero with Warfare: miss.",
        );
    }
}

#[test]
fn to_now_leads_with_the_sheets_and_lists_only_what_changed() {
    let said =
        hit("spend Hero vigilance 2\nroll d6").ok(&format!("what-if {BLOW} --to-now {GUARDED}"));
    assert!(said.starts_with("Today's sheets:\nHero\n"), "{said}");
    let listed: Vec<&str> =
        said.lines().filter(|line| line.starts_with('#')).map(|line| &line[..3]).collect();
    assert_eq!(listed, ["#7 ", "#12"]);
    has(&said, "Skipped: Hero has only 1 Vigilance left");
}

#[test]
fn the_same_ruling_counts_once_and_can_be_ruled_back_or_undone() {
    let table = hit("");
    overturn(&table, BLOW, GUARDED);
    table.ok("damage Hero 2 --why stairs");
    overturn(&table, BLOW, GUARDED);
    assert_eq!(hero(&table), (7, 1));
    table.ok("ruling 7 stands \"It was too late.\"");
    assert_eq!(hero(&table), (1, 2));
    assert!(!table.ok("replay 1").contains("verturned"));
    table.ok("undo");
    assert_eq!(hero(&table), (7, 1));
    overturn(&table, BLOW, "attack Ogre Hero --spend 2");
    assert_eq!(hero(&table), (1, 2));
}

#[test]
fn rulings_build_on_one_another_in_either_order() {
    for order in [
        [(BLOW, GUARDED), (11, "damage Hero 3 --why fall")],
        [(11, "damage Hero 3 --why fall"), (BLOW, GUARDED)],
    ] {
        let table = hit("");
        order.iter().for_each(|(action, line)| drop(overturn(&table, *action, line)));
        assert_eq!(hero(&table), (7, 1));
        table.ok("ruling 11 overturned \"No fall.\" --strike");
        assert_eq!(hero(&table), (10, 1));
    }
}

#[test]
fn a_die_that_nobody_rolled_is_seeded_once_and_kept() {
    let table = campaign("attack Ogre Hero --dice 3", "");
    let rolled = bodies(&overturn(&table, BLOW, "attack Ogre Hero --spend 1"), "rolled");
    assert_eq!(
        (rolled.len(), &rolled[0]["stream"], &rolled[0]["purpose"]),
        (1, &json!(0), &json!("damage"))
    );
    let health = 10 - (rolled[0]["faces"][0].as_i64().unwrap() + 1) - 1;
    assert_eq!(table.pool("Hero", "health"), health);
    for take_back in ["undo", "ruling 7 stands No."] {
        table.ok(take_back);
        assert_eq!(table.pool("Hero", "health"), 9);
        assert!(bodies(&overturn(&table, BLOW, "attack Ogre Hero --spend 1"), "rolled").is_empty());
        assert_eq!(table.pool("Hero", "health"), health);
    }
}

#[test]
fn a_foe_who_would_have_lived_returns_and_its_tokens_go() {
    let table = campaign("attack Hero Ogre --spend 3 --dice 3,6", "token award 2 --why wit");
    assert!(table.tokens() > 2);
    overturn(&table, BLOW, "--dice 3,1");
    assert_eq!(
        (table.tokens(), table.pool("Ogre", "health"), table.conditions("Ogre")),
        (2, 4, vec![])
    );
    let cleared = campaign("attack Hero Ogre --spend 3 --dice 3,6", "scene Later");
    overturn(&cleared, BLOW, "--dice 3,1");
    assert_eq!(
        cleared.state(),
        campaign("attack Hero Ogre --spend 3 --dice 3,1", "scene Later").state()
    );
}

#[test]
fn the_place_of_a_foe_who_has_returned_is_no_difference() {
    let later = "scene Later\nfoe add Imp health=3\ndamage Imp 1 --why fall";
    let table = campaign("attack Hero Ogre --spend 3 --dice 3,6", later);
    overturn(&table, BLOW, "--dice 3,1");
    has(&table.ok("adventure end"), "Imp regains 1 Health. Ogre regains 4 Health");
    table.ok("fight start Again");
    let asked = table.json(&format!("what-if {BLOW} --dice 3,1 --to-now"));
    assert_eq!(asked.get("first_difference"), Some(&json!(null)), "{asked}");
}

#[test]
fn another_reading_of_a_rule_holds_from_then_on() {
    let table = campaign("attack Ogre Hero --spend 2 --dice 4,3", "");
    let health = table.pool("Hero", "health");
    // The spend of 2 was added to the 3, and is now only a floor under it.
    overturn(&table, BLOW, "--rule spend-damage=floor");
    assert_eq!(table.pool("Hero", "health"), health + 2);
    let later = table.json(&format!("explain {}", table.act("roll d6")));
    assert_eq!(later["options"]["spend-damage"], "floor");
}

#[test]
fn an_amend_logs_a_ruling_again() {
    let table = hit("");
    overturn(&table, BLOW, GUARDED);
    table.ok("amend --at 11 damage Hero 4 --why fall");
    assert_eq!((hero(&table), &table.json("audit")["ok"]), ((6, 1), &json!(true)));
}

#[test]
fn an_amend_that_is_too_old_gives_a_ruling_that_works() {
    let table = hit("");
    let refusal = table.fails(&format!("amend --at {BLOW} {GUARDED}"), 1);
    table.ok(refusal.split('`').nth(1).unwrap().strip_prefix("rollbook ").unwrap());
    assert_eq!(hero(&table), (9, 1));
}

#[test]
fn a_ruling_that_makes_no_sense_is_refused() {
    let table = hit("note hm");
    table.refused("ruling 7 stands So --strike", "only an action that is overturned");
    table.refused("ruling 12 overturned So --strike", "can only change play");
    table.refused(
        "ruling 7 overturned So --instead \"attack Ogre Hero --spend 20\"",
        "cannot spend 20",
    );
    table.refused("ruling 7 overturned So --instead undo", "cannot stand in");
    table.refused("ruling 99 overturned So --strike", "no action #99");
}

#[test]
fn the_audit_decides_a_ruling_again() {
    let table = hit("");
    overturn(&table, BLOW, GUARDED);
    for (kind, pointer) in
        [("pool_changed", "/now"), ("retried", "/from"), ("reconsidered", "/events/0/body/figure")]
    {
        let forgery = forged(&table, |rows| {
            let at = find(rows, 12, kind);
            *rows[at].body.pointer_mut(pointer).unwrap() = json!(10);
        });
        has(&forgery.run("audit").out, "Action #12 fails the rules check");
    }
}

#[test]
fn a_later_blow_is_not_blamed_for_what_a_ruling_changed_before_it() {
    let table = Table::new(
        "serpentine",
        "character add Corvo health=8 stealth=5\nfoe add Thug warfare=3\nnight start
attack Thug Corvo --dice 6,3\nattack Thug Corvo --dice 6,2\nruling 5 overturned so --strike",
    );
    has(&table.ok("what-if 6 --rule token-value=point --to-now"), "No difference");
    let other = table.ok("what-if 6 --dice 6,1 --to-now");
    assert!(other.contains("Health 7/8") && !other.contains("Health 3/8"), "{other}");
    let armoured = "character add Corvo health=8 armor=1 stealth=5";
    table.ok(&format!("ruling 2 overturned mail --instead \"{armoured}\""));
    has(&table.ok("log --last 1"), "Corvo's sheet now has Armor 1.");
}

#[test]
fn damage_that_armor_more_than_stops_is_told_as_raised_to_nothing() {
    let table = Table::new("serpentine", "character add Corvo armor=3\nfoe add Thug warfare=3");
    has(&table.ok("attack Thug Corvo --dice 6,1"), "d6 1 - Armor 3, raised to 0.");
}
