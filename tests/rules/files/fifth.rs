//! The shipped fifth edition, with spells and monsters that are made up for it.

use crate::rule_tests::reading::*;
use crate::rule_tests::table::{Table, has};

/// Kel: +7 to hit, 44 HP. Mira: spell attack +7, DC 15, 32 HP, AC 12. Bram: DC 14.
const CAST: &str = r#"
spell define Blast level=3 save=dex half=yes damage=(slot+1)d6 type=fire
spell define Spark attack=yes "damage=if(level >= 5, 2d10, 1d10)" type=fire
spell define Needles level=1 rays=2+slot damage=1d4+1 type=force
spell define Favour level=1 concentration=yes rounds=10 "changes=attack-bonus +1d4, save-bonus +1d4"
spell define Stillness level=2 concentration=yes rounds=10 save=wis gives=paralyzed
spell define Mend level=1 quick=yes heals=(slot)d4+casting-mod
spell define Doze level=1 dice=3d8 pool=yes gives=unconscious rounds=10
spell define Shield level=1 "text=A wall of force."
character add Kel class=fighter level=5 str=18 dex=12 con=14 ac=18 actions=2 proficient=athletics weapon:longsword=yes weapon:longbow=yes
character add Mira class=wizard level=5 int=18 dex=14 con=14 spell:blast=yes spell:spark=yes spell:needles=yes spell:shield=yes spell:doze=yes
character add Bram class=cleric level=5 wis=16 con=12 spell:favour=yes spell:stillness=yes spell:mend=yes
foe add Ogre hp=60 ac=12 dex=8 weapon:club=+6/2d8+4/bludgeoning
foe add Hound hp=40 ac=14 immune=fire weapon:bite=+5/1d8+3/piercing/plus=2d6/plus-type=fire power:breath=12/dex/4d6/fire/half/recharge=5
foe add Wight hp=20 ac=12 resists-nonmagical=slashing vulnerable=force immune=paralyzed weapon:claw=+4/1d4/slashing/save=con/dc=10/gives=paralyzed/rounds=10
foe add Moss hp=30 ac=10 regeneration=10 undying=yes "seared-by=acid, fire" weapon:vine=+2/1
"#;

fn table(script: &str) -> Table {
    Table::new("5e", &format!("{CAST}{script}"))
}

#[test]
fn a_sheet_follows_from_class_level_and_scores() {
    let table =
        table("character add Vale class=warlock level=5\ncharacter add Ser class=paladin level=5");
    assert_eq!(
        ["Kel", "Mira", "Bram"].map(|name| table.pool(name, "hp")),
        [10 + 4 * 6 + 10, 6 + 4 * 4 + 10, 8 + 4 * 5 + 5]
    );
    let slots = |name| {
        [1, 2, 3, 4].map(|level| {
            table.status()["characters"][name]["pools"][format!("slots-{level}")]
                .as_i64()
                .unwrap_or(0)
        })
    };
    assert_eq!(
        ["Mira", "Vale", "Ser", "Kel"].map(slots),
        [[4, 3, 2, 0], [0, 0, 2, 0], [4, 2, 0, 0], [0; 4]]
    );
    for (line, bonus) in [
        ("check Kel str", 4),
        ("check Kel athletics", 7),
        ("check Kel stealth", 1),
        ("save Kel con", 5),
        ("save Kel dex", 1),
        ("save Mira int", 7),
    ] {
        assert_eq!(play(&table, &format!("{line} --dice 10")).total("roll"), 10 + bonus, "{line}");
    }
    has(
        &table.ok("attack Kel Ogre --dice 5,3"),
        "Roll: d20 5 + STR 4 + Proficiency 3 = 12. Versus: target's AC 12. Damage: 1d8 3 + STR 4 = 7.",
    );
    has(&table.run("character set Kel str=3").notices[0], "scores");
    table.refused("character set Kel weapon:longswrod=yes", "did you mean longsword?");
    table.refused("character set Kel spell:wish=yes", "spell import");
    table.refused("character set Kel weapon:axe=+5/1d8/slashing/dcc=10", "did you mean dc?");
}

#[test]
fn each_type_of_damage_meets_its_own_defence() {
    let table = table("character set Kel resists=fire weapon:dagger=yes/enchantment=1");
    for (line, lost) in [
        ("damage Hound 10 --type fire", 0),
        ("damage Hound 10", 10),
        ("damage Wight 7 --type force", 14),
        ("damage Wight 7 --type slashing", 3),
        ("damage Wight 7 --type slashing --magical", 7),
        ("attack Kel Wight --dice 10,5", (5 + 4) / 2),
        ("attack Kel Wight --with dagger --dice 4,2", 2 + 4 + 1),
        ("attack Hound Kel --dice 13,4,3,4", 4 + 3 + 7 / 2),
        ("attack Hound Kel --dice 20,1,2,1,1,1,2", 1 + 2 + 3 + 5 / 2),
    ] {
        assert_eq!(try_out(&table, line).lost(), lost, "{line}");
    }
}

#[test]
fn an_area_spell_grows_with_its_slot_and_is_halved_by_a_save() {
    let table = table("character set Mira slots-4=1");
    let told = play(&table, "cast Mira blast Ogre Hound Kel --dice 1,2,3,5,15,3,14").told;
    has(&told, "Mira casts Blast (on Ogre, Hound and Kel; level 3 slot).");
    assert_eq!(["Ogre", "Hound", "Kel"].map(|name| table.pool(name, "hp")), [60 - 11, 40, 44 - 5]);
    assert_eq!(try_out(&table, "cast Mira blast Ogre --slot 4 --dice 1,1,1,1,1,1").lost(), 5);
    table.refused("cast Mira blast Ogre --slot 2", "too low");
    table.script("cast Mira blast\ncast Mira blast");
    assert_eq!(
        (table.pool("Mira", "slots-3"), table.pool("Mira", "slots-4"), table.pool("Mira", "hp")),
        (0, 0, 32)
    );
    table.refused("cast Mira blast Ogre", "no Level 3 slots left");
    table.assert_confirmed();
}

#[test]
fn spells_attack_go_round_their_targets_heal_and_take_the_weakest() {
    let table = table("damage Kel 20\nfoe add Rat hp=4\nfoe add Bat hp=9");
    assert_eq!(try_out(&table, "cast Mira spark Ogre --dice 4").lost(), 0);
    assert_eq!(try_out(&table, "cast Mira spark Ogre --dice 5,3,4").lost(), 7);
    assert_eq!(try_out(&table, "cast Mira spark Ogre --dice 20,1,2,3,4").lost(), 10);
    let darts = after(&table, "cast Mira needles Ogre Hound --dice 2");
    assert_eq!((darts.pool("Ogre", "hp"), darts.pool("Hound", "hp")), (60 - 6, 40 - 3));
    table.refused("cast Mira needles Ogre Hound Moss Wight", "only 3 targets");
    assert_eq!(
        after(&table, "cast Bram mend Kel --slot 2 --dice 1,4").pool("Kel", "hp"),
        24 + 5 + 3
    );
    let dozed = after(&table, "cast Mira doze Wight Bat Rat --dice 8,8,8");
    assert_eq!(["Rat", "Bat", "Wight"].map(|name| dozed.conditions(name).len()), [1, 1, 0]);
    has(&table.run("cast Mira shield").notices[0], "A wall of force.");
}

#[test]
fn concentration_holds_one_spell_until_damage_breaks_it() {
    let table = table("cast Bram favour Kel Bram");
    has(&table.ok("attack Kel Ogre --dice 2,3,1"), "Proficiency 3 + Favour [1d4] (3) = 12.");
    let is_favoured = |table: &Table| !table.remarks("Kel").is_empty();
    // CON +1 and the spell's own die, against 10, or half of 24.
    assert!(is_favoured(&after(&table, "damage Bram 4 --dice 7,2")));
    assert!(!is_favoured(&after(&table, "damage Bram 4 --dice 7,1")));
    assert!(!is_favoured(&after(&table, "damage Bram 24 --dice 7,3")));
    assert!(!is_favoured(&given(&table, "temp Bram 9\ndamage Bram 4 --dice 1,1")));
    assert!(!is_favoured(&after(&table, "condition Bram add stunned")));
    assert_eq!(after(&table, "time pass 1m").conditions("Bram"), NONE);
    let held = after(&table, "cast Bram stillness Ogre Wight --dice 13,1");
    assert_eq!(
        (is_favoured(&held), held.conditions("Ogre"), held.conditions("Wight").len()),
        (false, vec!["paralyzed".into()], 0)
    );
    assert_eq!(after(&held, "damage Bram 40").conditions("Ogre"), NONE);
    held.assert_confirmed();
}

#[test]
fn conditions_change_the_dice() {
    for (script, line, natural) in [
        ("condition Kel add blinded", "attack Kel Ogre --dice 3,2", 2),
        ("condition Kel add invisible", "attack Kel Ogre --dice 3,2", 3),
        ("condition Kel add exhaustion 2", "attack Kel Ogre --dice 3", 3),
        ("condition Kel add exhaustion 3", "attack Kel Ogre --dice 3,2", 2),
        ("condition Kel add exhaustion", "check Kel athletics --dice 3,2", 2),
        ("condition Kel add frightened", "check Kel athletics --dice 3,2", 2),
        ("condition Ogre add restrained", "attack Kel Ogre --dice 2,3", 3),
        ("condition Ogre add prone", "attack Kel Ogre --dice 2,3", 3),
        ("condition Ogre add prone", "attack Kel Ogre --far --dice 2,3", 2),
        ("condition Ogre add unconscious", "attack Kel Ogre --far --dice 2", 2),
        ("inspire Kel", "attack Kel Ogre --inspired --dice 2,3", 3),
    ] {
        assert_eq!(play(&table(script), line).total("roll"), natural + 7, "{script}: {line}");
    }
    let table = table("attack Wight Kel --dice 14,1,4");
    assert_eq!(table.conditions("Kel"), ["paralyzed"]);
    table.refused("attack Kel Ogre", "paralyzed");
    assert_eq!(try_out(&table, "attack Ogre Kel --dice 1,12,1,1,1,1").result(), "critical");
    assert_eq!(try_out(&table, "attack Ogre Kel --far --dice 1,12,1,1").result(), "hit");
    assert_eq!(try_out(&table, "use Hound breath Kel --dice 2,2,2,2,20").lost(), 8);
}

#[test]
fn a_save_against_a_foe_is_the_savers_own_roll() {
    let played = play(&table(""), "use Hound breath Kel --dice 1,1,1,1,10");
    assert_eq!((played.total("roll"), played.total("versus")), (10 + 1, 12));
}

#[test]
fn the_dying_are_pointed_to_their_save() {
    let table = table("fight start Pit Kel Ogre\ninitiative --dice 1,20\ndamage Kel 44");
    has(&table.ok("pass Ogre"), "Kel is dying: `death-save Kel`.");
}

#[test]
fn a_power_recharges_as_a_round_ends() {
    let table = table("fight start Pit Kel Hound\nuse Hound breath Kel --dice 1,2,3,3,11");
    assert_eq!(table.pool("Kel", "hp"), 44 - 9 / 2);
    play(&table, "round --dice 4");
    table.refused("use Hound breath Kel", "not recharged");
    play(&table, "round --dice 5");
    assert_eq!(play(&table, "use Hound breath Kel --dice 1,2,3,3,10").lost(), 9);
}

#[test]
fn regeneration_comes_as_a_turn_begins_unless_it_is_seared() {
    let table = table("fight start Bog Kel Moss\ndamage Moss 99");
    assert_eq!(table.conditions("Moss"), ["fallen"]);
    // It dies only as it starts a turn at 0 HP and does not regenerate.
    let seared = after(&table, "damage Moss 1 --type acid");
    assert_eq!(seared.conditions("Moss"), ["fallen", "seared"]);
    assert_eq!(after(&seared, "pass Moss").conditions("Moss"), ["dead"]);
    let held = given(&seared, "condition Moss add paralyzed\nround");
    assert_eq!(held.conditions("Moss"), ["dead", "paralyzed"]);
    table.ok("attack Moss Kel --dice 2");
    assert_eq!((table.pool("Moss", "hp"), table.conditions("Moss").len()), (10, 0));
    table.script("damage Moss 2 --type fire\nround\npass Moss");
    assert_eq!(table.pool("Moss", "hp"), 8);
    table.script("round\npass Moss");
    assert_eq!(table.pool("Moss", "hp"), 18);
}

#[test]
fn a_turn_still_begins_for_one_who_cannot_take_it() {
    let table =
        table("fight start Bog Kel Moss\ndamage Moss 25\npass Moss\ncondition Moss add stunned");
    assert_eq!(table.pool("Moss", "hp"), 15);
    // It has had this round's regeneration already.
    assert_eq!(after(&table, "round").pool("Moss", "hp"), 15);
    assert_eq!(given(&table, "round\nround").pool("Moss", "hp"), 25);
}

#[test]
fn the_order_comes_to_the_dying_whatever_else_holds_them() {
    for held in ["paralyzed", "stunned", "unconscious"] {
        let table = table("fight start Pit Kel Ogre\ninitiative --dice 1,20");
        table.ok(&format!("condition Kel add {held}"));
        assert_eq!(yet_to_act(&table), ["Ogre"]);
        table.ok("damage Kel 44");
        has(&table.ok("pass Ogre"), "Kel is dying: `death-save Kel`.");
        has(&table.ok("death-save Kel --dice 1"), "failure (natural 1)");
        assert_eq!((table.pool("Kel", "failures"), yet_to_act(&table).len()), (2, 0));
        table.script("round\ndeath-save Kel --dice 2");
        assert_eq!(yet_to_act(&table), ["Ogre"]);
        table.assert_confirmed();
    }
}

#[test]
fn two_castings_of_a_spell_both_last_and_only_the_stronger_counts() {
    let table = table(
        "spell define Vigour level=1 minutes=60*slot \"changes=hp +5*slot\"
        character add Cora class=cleric level=5 spell:favour=yes spell:vigour=yes
        cast Bram favour Kel
        cast Cora favour Kel",
    );
    // `try_out` insists that the one d4 is the only one.
    let to_hit = |table: &Table, dice| {
        try_out(table, &format!("attack Kel Ogre --dice {dice}")).total("roll")
    };
    assert_eq!(to_hit(&table, "1,4"), 1 + 7 + 4);
    for caster in ["Bram", "Cora"] {
        let one_left = after(&table, &format!("condition {caster} remove concentrating"));
        assert_eq!((to_hit(&one_left, "1,4"), one_left.remarks("Kel").len()), (1 + 7 + 4, 1));
    }
    assert_eq!(to_hit(&after(&table, "time pass 1m"), "1"), 1 + 7);

    table.script("cast Cora vigour Mira --slot 2\ntime pass 90m\ncast Cora vigour Mira --slot 1");
    assert_eq!(table.pool("Mira", "hp"), 32 + 10);
    table.ok("time pass 30m");
    assert_eq!(table.pool("Mira", "hp"), 32 + 5);
    // The same casting again only renews it.
    table.ok("cast Cora vigour Mira --slot 1");
    assert_eq!((table.pool("Mira", "hp"), table.remarks("Mira").len()), (32 + 5, 1));
    table.assert_confirmed();
}

#[test]
fn passive_perception_is_ten_and_all_that_a_check_would_add() {
    for (script, passive) in [
        ("", 10 + 3),
        ("character set Bram proficient=perception", 10 + 3 + 3),
        ("character set Bram skill:perception=+9", 10 + 9),
        ("effect add Bram Owl skill:perception=+2 check-bonus=+1d4", 10 + 3 + 2),
        ("condition Bram add poisoned", 10 + 3 - 5),
    ] {
        let rolled = table(script).run("roll d2+passive-perception --by Bram --dice 1");
        assert_eq!(rolled.all("totalled")[0]["total"], 1 + passive, "{script}");
    }
    table("")
        .refused("character set Bram skill:perception=passive-perception", "passive-perception");
}

#[test]
fn a_venomous_hit_is_one_hit_and_the_paralysed_still_save_against_death() {
    let table = table(
        "foe add Asp hp=5 weapon:fang=+9/40/piercing/save=con/dc=30/venom=3/venom-type=poison",
    );
    table.ok("attack Asp Mira --dice 10,1");
    assert_eq!(table.conditions("Mira"), ["dying"]);
    // The next wound finds her at 0 HP already, and is her first failure.
    assert_eq!(after(&table, "damage Mira 1").pool("Mira", "failures"), 1);
    table.script("condition Mira add paralyzed\ndeath-save Mira --dice 10");
    assert_eq!(table.pool("Mira", "successes"), 1);
}

#[test]
fn cover_helps_a_dexterity_save_and_initiative_is_a_check() {
    let table = table("character set Kel check-bonus=2");
    // The Ogre's 14 - 1 misses DC 15 in the open, and meets it behind half cover.
    for (cover, lost) in [(0, 4), (2, 2)] {
        let blast = format!("cast Mira blast Ogre --cover {cover} --dice 1,1,1,1,14");
        assert_eq!(60 - after(&table, &blast).pool("Ogre", "hp"), lost);
    }
    table.ok("fight start Pit Kel");
    has(&table.ok("initiative --dice 10"), "Kel 13");
}

#[test]
fn shield_lasts_until_its_casters_turn() {
    let table = table("fight start Pit Mira Ogre\nshield Mira");
    assert_eq!(play(&table, "attack Ogre Mira --dice 10").result(), "miss");
    table.ok("pass Mira");
    assert_eq!(play(&table, "attack Ogre Mira --dice 10,1,1").result(), "hit");
    assert_eq!(table.pool("Mira", "slots-1"), 3);
    table.refused("shield Bram", "not among");
}

#[test]
fn a_spell_takes_the_whole_turn_and_a_quick_one_none() {
    let table = table("character set Bram actions=2\nfight start Pit Bram Ogre\ncast Bram mend");
    assert_eq!(yet_to_act(&table), ["Bram", "Ogre"]);
    assert_eq!(yet_to_act(&after(&table, "attack Bram Ogre --dice 1")), ["Bram", "Ogre"]);
    assert_eq!(yet_to_act(&after(&table, "cast Bram favour")), ["Ogre"]);
}

#[test]
fn group_checks_and_rests() {
    let table = table("damage Kel 30\ncast Mira blast\ncondition Mira add exhaustion 2");
    has(
        &play(&table, "group-check wis Kel Bram --vs 12 --dice 11,9").told,
        "The group succeeds: 1 of 2.",
    );
    has(&play(&table, "group-check wis --vs 12 --dice 11,20,3,9").told, "The group fails: 1 of 3.");
    play(&table, "short-rest Kel --using 2 --dice 10,1");
    assert_eq!((table.pool("Kel", "hp"), table.pool("Kel", "hit-dice")), (14 + 11 + 2 * 2, 3));
    table.ok("rest");
    assert_eq!(
        (table.pool("Kel", "hp"), table.pool("Kel", "hit-dice"), table.pool("Mira", "slots-3")),
        (44, 5, 2)
    );
    assert_eq!(table.conditions("Mira"), ["exhaustion-1"]);
    table.assert_confirmed();
}

#[test]
fn a_spells_damage_is_refused_without_its_type() {
    let table = table("");
    table.refused("spell define Jolt level=1 damage=1d8", "its damage needs a type");
    table.refused("character set Mira spell:spark=damage=1d8", "its damage needs a type");
    // The definition has the type.
    table.ok("character set Mira spell:spark=yes/damage=1d8");
}

#[test]
fn lasting_harm_can_bring_a_figure_down() {
    let table = table("fight start Pit Kel Wight\neffect add Wight Burning regain:hp=-12");
    table.ok("round");
    assert_eq!(table.pool("Wight", "hp"), 8);
    table.ok("round");
    assert_eq!((table.pool("Wight", "hp"), table.conditions("Wight")), (0, vec!["dead".into()]));
}
