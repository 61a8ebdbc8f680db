//! Reading monsters and spells for the fifth edition. All of them are made up.

use crate::engine::decide::Command;
use crate::engine::rules::{self, sheet::Read};
use crate::error::Result;
use crate::import::sheets;
use crate::rule_tests::reading::*;
use crate::rule_tests::table::{Played, Table, has};

const WYRM: &str = include_str!("../../fixtures/fifth/bog-wyrm.md");
const MONSTERS: &str = include_str!("../../fixtures/fifth/monsters.json");
const SPELLS: &str = include_str!("../../fixtures/fifth/spells.json");

fn read(file: &str, text: &str) -> Result<Read> {
    sheets::read(file, text, &Table::new("5e", "").state(), true)
}

/// The lines that the rules use, and then the names of the texts.
fn lines(read: &Read) -> (String, String) {
    let pairs = read.sheets[0].pairs.iter();
    let (texts, lines): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.0.starts_with("text:"));
    let lines: Vec<String> = lines.iter().map(|(key, value)| format!("{key}={value}")).collect();
    (lines.join("; "), texts.iter().map(|pair| &pair.0[5..]).collect::<Vec<_>>().join(" "))
}

fn import(table: &Table, file: &str, text: &str) -> Result<Played> {
    let state = table.state();
    table.perform(Command::Game(rules::of(&state).read_spells(file, text, &state)?).into())
}

#[test]
fn a_pasted_stat_block_is_read_however_it_is_laid_out() {
    let expected = "hp=90; ac=16; str=19; dex=8; con=15; int=12; wis=10; cha=14; proficiency=3; \
        save:dex=2; save:con=5; skill:sleight-of-hand=2; skill:stealth=5; resists=cold; \
        resists-nonmagical=bludgeoning, piercing, slashing; immune=acid, poison, poisoned; \
        regeneration=5; seared-by=fire; casts-with=cha; level=3; spell-dc=13; spell-attack=5; \
        spell:marsh-light=yes; slots-1=2; spell:mire=yes; spell:reed-whisper=yes; actions=2; \
        weapon:bite=+7/2d6+4/piercing/plus=1d4/plus-type=acid; \
        weapon:sting=+7/1d4+4/piercing/save=con/dc=13/gives=poisoned/minutes=60; \
        power:sludge-breath=13/dex/4d6/acid/half/recharge=5";
    let texts = "defences about regeneration spellcasting multiattack sting breath-weapons sludge-breath sink";
    let plain = WYRM.replace(['*', '#'], "").replace("\n\n", "\n");
    let one_cell_a_line = plain.replace('|', "\n").replace('\n', "\r\n");
    for text in [WYRM, &plain, &one_cell_a_line] {
        let read = read("wyrm.txt", text).unwrap();
        assert_eq!(read.sheets[0].name, "Bog Wyrm");
        assert_eq!(lines(&read), (expected.into(), texts.into()));
    }
    assert_eq!(read("two.txt", &format!("{WYRM}\n{plain}")).unwrap().sheets.len(), 2);
}

#[test]
fn a_list_of_monsters_is_read_and_its_leftovers_counted() {
    let read = read("monsters.json", MONSTERS).unwrap();
    let expected = "hp=26; ac=14; str=15; dex=12; con=14; int=6; wis=11; cha=5; proficiency=2; \
        save:con=4; resists-nonmagical=piercing, slashing; immune=blinded; vulnerable=fire; \
        weapon:pike=+4/1d6+2/piercing; weapon:pike-two-handed=+4/1d8+2/piercing; \
        weapon:dart=+3/1/piercing/ranged/save=con/dc=11/venom=2d6/venom-type=poison/half; \
        power:yellow-breath=11/wis/gives=unconscious/rounds=10/recharge=6";
    assert_eq!(
        lines(&read),
        (expected.into(), "about rooted pike dart pollen yellow-breath".into())
    );
    has(read.report.as_ref().unwrap(), "Attacks and powers that the rules roll: 3");
}

#[test]
fn a_file_of_another_shape_is_refused_with_what_was_expected() {
    for (file, text, cause, remedy) in [
        (
            "a.json",
            SPELLS.to_owned(),
            "not a list of monsters: missing field",
            "5e-SRD-Monsters.json",
        ),
        ("a.txt", MONSTERS[..300].to_owned(), "not a list of monsters", "5e-SRD-Monsters.json"),
        ("a.json", "[]".into(), "no monsters", "that shape"),
        ("a.txt", WYRM.replace("| 14 (+2) |", ""), "no six ability scores", "18 (+4)"),
        ("a.txt", WYRM.replace("Hit Points", "Health"), "no hit points", "add a line"),
        ("a.txt", WYRM.replace("(2d6 + 4)", "(2d0 + 4)"), "Bog Wyrm: weapon:bite", "dice"),
        ("a.txt", "Armor Class 12".into(), "no name", "line above"),
    ] {
        let error = read(file, &text).unwrap_err();
        has(error.message(), cause);
        has(error.remedy().unwrap(), remedy);
    }
    let table = Table::new("5e", "");
    has(import(&table, "a.json", MONSTERS).err().unwrap().message(), "not a list of spells");
    has(
        import(&table, "a.json", &SPELLS.replace("fire\"", "soot\"")).err().unwrap().message(),
        "Peat Fire: type",
    );
    assert!(table.state().campaign.definitions.is_empty());
}

#[test]
fn imported_spells_are_cast() {
    let table = Table::new("5e", "foe add Ogre hp=60 ac=12");
    has(
        &import(&table, "spells.json", SPELLS).unwrap().notices[0],
        "Of 6 spells, the rules carry out the damage, healing, conditions or bonuses of 5.",
    );
    assert!(import(&table, "spells.json", SPELLS).unwrap().events.is_empty());
    table.ok(
        "character add Fen class=druid level=5 wis=16 hp=9/30 spell:marsh-light=yes spell:mire=yes \
        spell:peat-fire=yes spell:herons-eye=yes spell:moss-poultice=yes spell:reed-whisper=yes",
    );
    assert_eq!(try_out(&table, "cast Fen marsh-light Ogre --dice 6,3,4").lost(), 7);
    assert_eq!(
        try_out(&table, "cast Fen peat-fire Ogre --slot 3 --dice 1,2,3,5,14").lost(),
        11 / 2
    );
    assert_eq!(after(&table, "cast Fen mire Ogre --dice 13").conditions("Ogre"), ["restrained"]);
    assert_eq!(after(&table, "cast Fen moss --slot 2 --dice 1,2").pool("Fen", "hp"), 9 + 3 + 3);
    has(&table.ok("cast Fen heron"), "Heron's Eye (Attack bonus +1d6, AC +1; for 10 minutes");
    has(&table.run("cast Fen reed").notices[0], "The reeds tell you");
    assert_eq!((table.pool("Fen", "slots-1"), table.remarks("Fen").len()), (2, 1));
    table.assert_confirmed();
}

#[test]
fn spells_may_be_written_in_toml() {
    let table = Table::new("5e", "");
    let text = "[Ember]\nlevel = 1\nsave = 'dex'\nhalf = true\ndamage = '2d6'\ntype = 'fire'\n";
    assert_eq!(import(&table, "ours.toml", text).unwrap().events.len(), 1);
    let error = import(&table, "ours.toml", &text.replace("save", "saev")).err().unwrap();
    has(error.message(), "ours.toml, line 3");
}

#[test]
fn a_stat_block_is_the_same_from_a_pdf_a_web_page_or_someones_notes() {
    let expected = lines(&read("wyrm.md", WYRM).unwrap()).0;
    let scores = "| 19 (+4) | 8 (−1) | 15 (+2) | 12 (+1) | 10 (+0) | 14 (+2) |";
    let shapes: [&[(&str, &str)]; 9] = [
        &[("### Actions\n", "")],
        &[("fi", "ﬁ"), ("3rd-level", "3rd-\u{ad}‐‑level"), ("damage", "dam\u{ad}age")],
        &[
            ("\n**Hit", " **Hit"),
            ("\n**Skills", " **Skills"),
            ("\n**Cond", " **Cond"),
            ("\n**Chal", " **Chal"),
        ],
        &[
            ("** poisoned", "** [poisoned](https://example.org/a_b)"),
            ("** cold", "**&nbsp;[[Cold|cold]]"),
        ],
        &[
            ("Armor Class", "AC"),
            ("Hit Points", "HP"),
            ("Challenge", "CR"),
            (scores, "| 19 | 8 | 15 | 12 | 10 | 14 |"),
        ],
        &[("Dex +2, Con", "Dex +2 Con"), ("Stealth +5", "Stealth +5 (+7 in reeds, or mud)")],
        &[
            ("\nCantrips", " Cantrips"),
            ("\n1st level", " 1st level"),
            ("whisper\n", "whisper\n\\*It casts these at dusk.\n"),
        ],
        &[
            ("## Bog", "{{monster,frame\n## Bog"),
            ("Class**", "Class** ::"),
            ("the mud.", "the mud.\n}}\n\\page"),
        ],
        &[(
            "the mud.",
            "the mud.\n### Lair Actions\nAll must succeed on a DC 15 Strength saving throw or fall prone.",
        )],
    ];
    for shape in shapes {
        let text = shape.iter().fold(WYRM.to_owned(), |text, (old, new)| {
            has(&text, old);
            text.replace(old, new)
        });
        assert_eq!(lines(&read("wyrm.md", &text).unwrap()).0, expected, "{shape:?}");
    }
    let later = WYRM.replace("Weapon Attack:* +7 to hit", "Attack Roll:* +7");
    has(read("wyrm.md", &later).unwrap_err().message(), "layout of the 2024 rules");
}
