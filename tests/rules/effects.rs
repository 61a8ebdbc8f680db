//! Effects and several actions, which every game shares.

use super::table::{Table, has};

const DUEL: &str =
    "character add Ada health=10 warfare=8 armor=1\nfoe add Ogre health=30 warfare=6";

fn duel(more: &str) -> Table {
    Table::new("serpentine", &format!("{DUEL}\n{more}"))
}

fn after(table: &Table, script: &str) -> Table {
    let copy = table.copy();
    copy.script(script);
    copy
}

fn effects(table: &Table, name: &str) -> Vec<String> {
    let state = table.state();
    state.figures.called(name).unwrap().effects.iter().map(|e| e.name.to_string()).collect()
}

#[test]
fn each_effect_is_its_own_term() {
    let table = duel(
        "effect add Ada Bless warfare-bonus=+1d4 warfare-damage=+2\n\
         effect add Ada Curse warfare-bonus=-d6\n\
         effect add Ogre Hide health-threshold=+1 armor=+3",
    );
    let told = table.ok("attack Ada Ogre --dice 4,3,2,5");
    has(
        &told,
        "To hit: d6 4 + Bless [1d4] (3) - Curse [d6] (2) = 5. Needed: threshold 4 + Hide 1 = 5.",
    );
    has(&told, "Damage: d6 5 + Bless 2 - Hide 3 = 4.");
    has(&table.ok("attack Ada Ogre --dice 4,2,2"), "miss");
    table.assert_confirmed();
}

#[test]
fn the_same_effect_twice_does_not_stack() {
    let table = duel("effect add Ada Shield health-threshold=+3");
    has(&table.run("effect add Ada shield health-threshold=+2").notices[0], "replaces it");
    has(&table.ok("attack Ogre Ada --dice 1"), "threshold 4 + Shield 2 = 6");
    has(&table.ok("effect end Ada shi"), "Ada is no longer under Shield");
    has(&table.ok("attack Ogre Ada --dice 1"), "Needed: threshold 4.");
}

#[test]
fn each_duration_ends_when_it_should() {
    let all = ["2", "20", "90m", "turn", "once", "fight", "scene", "rest"];
    let given: String =
        all.map(|lasts| format!("effect add Ada e{lasts} grit=+1 --lasts {lasts}\n")).concat();
    let table = duel(&format!("fight start Quay\n{given}effect add Ada ever grit=+1"));
    let round = "pass Ada\npass Ogre\n";
    for (script, left) in [
        ("pass Ada".to_owned(), "e2 e20 e90m eonce efight escene erest ever"),
        (round.repeat(2), "e2 e20 e90m eonce efight escene erest ever"),
        (round.repeat(2) + "pass Ada", "e20 e90m eonce efight escene erest ever"),
        (
            "pass Ada\nattack Ogre Ada --with sway --dice 6,1".into(),
            "e2 e20 e90m efight escene erest ever",
        ),
        ("fight end".into(), "e20 e90m eonce escene erest ever"),
        ("fight leave Ada".into(), "e20 e90m eonce escene erest ever"),
        ("scene Next".into(), "e20 e90m erest ever"),
        ("scene Next\ntime pass 1m".into(), "e20 e90m erest ever"),
        ("scene Next\ntime pass 89m".into(), "e90m erest ever"),
        ("scene Next\ntime pass 1h\ntime pass 30m".into(), "erest ever"),
        ("adventure end".into(), "ever"),
    ] {
        assert_eq!(effects(&after(&table, &script), "Ada").join(" "), left, "{script}");
    }
}

#[test]
fn rounds_use_up_minutes_at_the_games_own_rate() {
    for (game, a_minute, next) in [("generic", 10, "pass Ada"), ("dragonquest", 12, "pulse")] {
        let table = Table::new(
            game,
            "character add Ada\nfight start Quay\npass Ada\neffect add Ada Light --lasts 1m",
        );
        table.script(&format!("{next}\n").repeat(a_minute - 1));
        has(&table.remarks("Ada").join(" "), "under Light (for 1 ");
        table.run(next);
        assert!(effects(&table, "Ada").is_empty(), "{game}");
    }
}

#[test]
fn an_effect_on_a_pool_moves_its_rating() {
    let pool = |table: &Table| {
        (table.pool("Ada", "health"), table.status()["characters"]["Ada"]["full"]["health"].clone())
    };
    let table = duel("damage Ada 4 --why fall\neffect add Ada Vigour health=+5");
    assert_eq!(pool(&table), (11, 15.into()));
    assert_eq!(pool(&after(&table, "effect add Ada Vigour health=+5")), (11, 15.into()));
    assert_eq!(pool(&after(&table, "effect end Ada Vigour")), (10, 10.into()));
    assert_eq!(
        pool(&after(&table, "damage Ada 8 --why fall\neffect end Ada Vigour")),
        (3, 10.into())
    );
    assert_eq!(pool(&after(&table, "character set Ada health=12")), (13, 17.into()));
    let drained = duel("effect add Ada Drain health=-20");
    assert_eq!(pool(&drained), (0, 0.into()));
    assert_eq!(pool(&after(&drained, "effect end Ada Drain")), (0, 10.into()));
    let lent = duel("effect add Ada Gift stealth=+2");
    assert_eq!(lent.pool("Ada", "stealth"), 2);
    assert_eq!(after(&lent, "effect end Ada Gift").status(), duel("").status());
}

#[test]
fn poison_harms_each_round_past_armor_and_wounds_as_a_blow_does() {
    let table = duel(
        "damage Ada 6 --why fall\nfight start Quay\n\
         effect add Ada Poison lose:health=3 regain:warfare=-5 --lasts \"2 rounds\"\npass Ada\npass Ogre",
    );
    has(&table.ok("pass Ada"), "Ada is harmed (Poison). Ada loses 3 Health.");
    assert_eq!((table.pool("Ada", "health"), table.pool("Ada", "warfare")), (1, 3));
    table.script("pass Ogre\npass Ogre");
    assert_eq!((table.pool("Ada", "health"), table.pool("Ada", "warfare")), (-2, 0));
    assert_eq!(table.conditions("Ada"), ["hurt"]);
}

#[test]
fn regeneration_heals_each_round_and_lifts_the_wound() {
    let table = duel(
        "damage Ada 12 --why fall\ntest Ada health --dice 6\nfight start Quay\n\
         effect add Ada Mending regain:health=3 --lasts 2\npass Ada\npass Ogre",
    );
    assert_eq!((table.pool("Ada", "health"), table.conditions("Ada")), (-2, vec!["hurt".into()]));
    table.script("pass Ada\npass Ogre");
    assert_eq!((table.pool("Ada", "health"), table.conditions("Ada").len()), (1, 0));
    table.script("pass Ada\npass Ogre\npass Ada");
    assert_eq!(table.pool("Ada", "health"), 4);
}

#[test]
fn an_effect_can_hold_a_condition_or_hang_on_one() {
    let table = duel("effect add Ogre Sleep condition=unconscious --lasts 10m");
    table.refused("attack Ogre Ada", "Ogre is unconscious");
    assert!(after(&table, "time pass 10m").conditions("Ogre").is_empty());
    let already = duel(
        "condition Ogre add prone\neffect add Ogre Grease condition=prone\neffect end Ogre Grease",
    );
    assert_eq!(already.conditions("Ogre"), ["prone"]);

    let table =
        duel("condition Ada add poisoned\neffect add Ada Venom test-bonus=-2 --while poisoned");
    has(&table.ok("test Ada athletics --dice 6"), "d6 6 - Venom 2 = 4");
    assert!(effects(&after(&table, "condition Ada remove poisoned"), "Ada").is_empty());
    table.refused("effect add Ogre Venom test-bonus=-2 --while poisoned", "Ogre is not poisoned");
}

#[test]
fn a_roll_that_names_a_line_has_its_effects() {
    let table = Table::new(
        "generic",
        "character add Kel str=3\neffect add Kel Bull str=+2\neffect add Kel Luck str=+d4",
    );
    let told = table.ok("roll d20+str --by Kel --dice 10,4");
    for part in [": 19", "Bull", "Luck"] {
        has(&told, part);
    }
    table.script("effect add Kel Knack str=+1 --lasts once\nroll d20 --by Kel");
    has(&table.ok("roll str --by Kel --dice 1"), "rolls str: 7. Kel is no longer under Knack");
    has(&table.ok("roll str --by Kel --dice 1"), "rolls str: 6.");
    let table = Table::new(
        "dragonquest",
        "character add Kel ag=14\neffect add Kel Grace ag=+3 magic-defence=+5",
    );
    has(&table.ok("roll ag+magic-defence --by Kel"), ": 22");
}

#[test]
fn a_bad_effect_is_refused_with_its_cause() {
    let table = duel("");
    for (rest, because) in [
        ("helth=+1", "did you mean health?"),
        ("armor=+rank", "cannot be worked out"),
        ("armor=+1/0", "armor"),
        ("armor=3", "could be a change or a new total"),
        ("armor=+1 armour=+2", "given twice"),
        ("health=+d6", "roll the dice now"),
        ("sorcery-vs=+1", "cannot change"),
        ("counter:luck=+1", "no line on Ada's sheet"),
        ("regain:mana=1", "no pool on Ada's sheet"),
        ("actions=21", "at most 20"),
        ("health=+1 --lasts once", "no roll would use it up"),
        ("--lasts 0", "at least 1"),
        ("--lasts 99999999", "limit"),
        ("--lasts 9999d", "limit"),
        ("--lasts ages", "no duration called"),
        ("--lasts 3furlongs", "not a length of time"),
    ] {
        table.refused(&format!("effect add Ada Odd {rest}"), because);
    }
    table.refused("effect add Ada armor=+1", "a change, not a name");
    table.refused("effect end Ada Odd", "under no effect");
    Table::new("generic", "character add Kel hp=3")
        .refused("effect add Kel Odd hq=+1", "no line on Kel's sheet");
    (0..50).for_each(|n| drop(table.run(&format!("effect add Ada Charm{n} armor=+1"))));
    table.refused("effect add Ada More armor=+1", "limit of 50 effects");
    table.run("effect add Ada Charm7 armor=+2");
}

#[test]
fn a_figure_with_two_actions_keeps_the_turn() {
    for (game, act) in [("serpentine", "attack Harpy Ada --dice 1"), ("dragonquest", "evade Harpy")]
    {
        let table = Table::new(
            game,
            "character add Ada\ncharacter add Bo\nfoe add Harpy actions=2\nfight start Crag\npass Ada",
        );
        has(&table.ok(act), "Next: Harpy, with 1 action left");
        assert_eq!(after(&table, "pass Harpy").status()["fight"]["next"], "Bo");
        has(&table.ok(act), "1. Next: Bo.");
        table.refused(act, "Harpy has already acted");
        table.run("pass Bo");
        // The last to act in a round has both actions in it.
        table.script(&format!("pass Ada\npass Bo\n{act}\n{act}"));
        assert_eq!(table.status()["fight"]["round"], 2, "{game}");
        table.assert_confirmed();
    }
}

#[test]
fn an_effect_sets_or_adds_to_the_number_of_actions() {
    let table = duel("character set Ada actions=2\nfight start Quay");
    for (change, actions) in [("2", 2), ("1", 1), ("3", 3), ("+1", 3), ("-5", 1)] {
        let table = after(&table, &format!("effect add Ada Pace actions={change}"));
        table.script(&"attack Ada Ogre --dice 1\n".repeat(actions));
        table.refused("attack Ada Ogre --dice 1", "already acted");
    }
    table.run("attack Ada Ogre --dice 1");
    table.refused("attack Ogre Ada", "it is Ada's turn");
}

#[test]
fn a_pool_called_actions_gave_no_second_action_before_revision_3() {
    let script = "character add Kel actions=2 text:luck=3\nfight start Quay\npass Kel";
    let old = Table::new("generic", "").at_revision(2);
    old.script(script);
    assert_eq!(old.pool("Kel", "text:luck"), 3);
    assert_eq!(old.run("pass Kel").events.len(), 3);
}
