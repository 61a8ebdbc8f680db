use crate::support::{Table, bodies, has};
use serde_json::json;

/// Ends with the fight's start, which is action 7. Thresholds are 4.
pub const FIGHT: &str = "player add Ana\ncharacter add Isa --player Ana warfare=8 vigilance=2\nfoe add Orc health=30 warfare=4\n\
    foe add Imp health=30\nnight start\nfight start Quay";

#[test]
fn a_wrong_target_is_put_right_with_the_same_dice() {
    let table = Table::new(
        "serpentine",
        &format!(
            "{FIGHT}\nattack Isa Orc --dice 4,3\nroll d20\nnote secret --secret\nattack Orc Isa --dice 5,2"
        ),
    );
    let before = table.rows();
    let amended = table.json("amend --at 8 attack Isa Imp --spend 2");
    assert_eq!((&amended["action"], &amended["actions"]), (&json!(13), &json!([12, 13, 14, 15])));
    assert_eq!(
        bodies(&amended, "undone")[0]["actions"],
        json!([8, 9, 11]),
        "a secret stays as it is"
    );
    assert_eq!(
        [table.pool("Orc", "health"), table.pool("Imp", "health"), table.pool("Isa", "health")],
        [30, 30 - 3 - 2, 10 - 2]
    );
    for roll in bodies(&amended, "rolled") {
        let original = &before[roll["from"].as_u64().unwrap() as usize - 1]["body"];
        assert_eq!(
            (&roll["faces"], &roll["purpose"], roll.get("stream")),
            (&original["faces"], &original["purpose"], None)
        );
    }
    assert_eq!(table.json("audit")["notices"]["amended_rolls"], json!([8, 9, 11]));
    assert_eq!(
        table.json("audit")["notices"]["typed_dice"],
        json!([8, 11, 13, 15]),
        "real dice stay marked"
    );
    let followed = table.run("what-if 11 --dice 1");
    has(&followed.err, "#11 was amended, and stands as #15");
    has(&followed.out, "first difference is at #15");
    has(&table.run("dispute 11 Why --by Ana").err, "stands as #15");
    assert_eq!(bodies(&table.json("amend 11 --dice 1"), "undone")[0]["actions"], json!([15]));
}

#[test]
fn a_die_that_was_never_rolled_is_seeded_and_the_change_is_shown() {
    let table = Table::new("serpentine", &format!("{FIGHT}\nattack Isa Orc --dice 3"));
    let shown = table.ok("amend attack Isa Orc --spend 1");
    has(&shown, "#8 had: Isa attacks Orc with Warfare: miss.");
    has(&shown, "Isa was Health 10/10, Morale 10/10 now Health 10/10, Morale 10/10, Warfare 7/8");
    let dice = &table.json("explain 10")["dice"];
    assert_eq!((&dice[0]["faces"], &dice[1]["stream"]), (&json!([3]), &json!(0)));
    table.ok("amend --dice 6,6");
    assert_eq!(table.pool("Orc", "health"), 30 - 6 - 1);
    assert_eq!(table.json("audit")["ok"], true);
}

#[test]
fn later_actions_keep_the_people_and_fights_that_they_named() {
    let table = Table::new(
        "generic",
        "night start --salt wet\nfoe add Thug --count 2 hp=3\nfight start Quay\nspend thug2 hp 1\nnight end",
    );
    table.ok("amend --at 3 foe add Thug --count 3 hp=5");
    assert_eq!(
        (
            table.pool("Thug 2", "hp"),
            table.pool("Thug 3", "hp"),
            &table.json("status")["fight"]["number"]
        ),
        (4, 5, &json!(1))
    );
    table.ok("amend --at 2 night start 2015-03-02 --salt wet");
    assert_eq!(crate::nights::nights(&table), ["2015-03-02 played ///"]);
    assert_eq!(table.json("audit")["ok"], true);
}

#[test]
fn an_amend_is_whole_or_not_at_all() {
    let table =
        Table::new("serpentine", &format!("{FIGHT}\nattack Isa Orc --dice 1\nspend Isa warfare 8"));
    table.refused("amend --at 8 attack Isa Orc --spend 1", "action #9 becomes impossible");
    table.refused("amend --at 8 attack Isa Nobody", "no character or foe");
    table.refused("amend --at 4 foe add Orc", "too old to amend");
    table.refused("amend status", "not a command of play");
    table.refused("amend undo", "cannot stand in");
}
