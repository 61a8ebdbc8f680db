use crate::support::{Table, bodies, has};

const SCRIPT: &str = "# A night\ncharacter add D'Arcy hp=10\n\nnote \"It's Zoë's turn\" --by D'Arcy\nadjust D'Arcy hp -3 --why \"a long fall\"\nroll 2d6\n";

#[test]
fn a_script_is_whole_or_not_at_all_and_names_its_line() {
    let table = Table::new("generic", "");
    for (last, because) in [
        (
            "spend D'Arcy hp 8",
            "night.txt, line 7: D'Arcy has only 7 HP left, and cannot spend 8 7 | spend D'Arcy hp 8",
        ),
        ("rol d6", "line 7: unrecognized subcommand 'rol'"),
        ("note \"open", "line 7: a double quote"),
        ("wiki", "cannot be in a script"),
        ("run night.txt", "cannot be in a script"),
        ("init Again", "first command"),
    ] {
        table.write("night.txt", format!("{SCRIPT}{last}"));
        table.refused("run night.txt", because);
    }
    let fresh = Table::empty();
    assert_eq!(fresh.run_with("run -", "init Test\nspend Nobody hp 1").code, 1);
    assert_eq!(std::fs::read_dir(fresh.path("")).unwrap().count(), 0);
}

#[test]
fn windows_and_word_processors_change_nothing() {
    let typed = SCRIPT
        .replace("\"It", "“It")
        .replace("turn\"", "turn”")
        .replace("\"a long fall\"", "“a long fall”")
        .replace("--by D'", "—by D’")
        .replace("-3", "–3");
    let saved = [
        format!("\u{FEFF}{}", SCRIPT.replace('\n', "\r\n")).into_bytes(),
        format!("\u{FEFF}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&typed).0.into(),
        typed.replace("roll 2d6", "  rollbook roll\u{A0}2d6 ").into_bytes(),
    ];
    for bytes in saved {
        let table = Table::new("generic", "");
        table.write("night.txt", bytes);
        table.ok("run night.txt");
        assert_eq!(table.receipt(), Table::new("generic", SCRIPT).receipt());
    }
}

#[test]
fn a_dry_run_logs_nothing_and_gives_no_die_away() {
    let table = Table::new("generic", "");
    table.write("night.txt", "night start\nroll 30d20\nroll 30d20 --secret\nstatus\nnight end");
    let (receipt, dry) = (table.receipt(), table.json("run night.txt --dry-run"));
    assert_eq!(
        (table.receipt(), &dry["dry_run"], &dry["shown"][0]["night"]),
        (receipt, &true.into(), &"2015-03-03".into())
    );
    let real = table.json("run night.txt");
    assert!(
        ["rolled", "concealed", "key_revealed"]
            .iter()
            .all(|kind| bodies(&dry, kind) != bodies(&real, kind))
    );
}

#[test]
fn from_notes_no_die_is_seeded_unless_asked_for() {
    let table = Table::new(
        "serpentine",
        "character add Isa warfare=4\nfoe add Orc\nnight start 2015-02-03 --from-notes\nfight start Quay",
    );
    table.refused("roll d6", "is wanted");
    table.script("attack Orc Isa --missed\nattack Orc Isa --dealt 3\nroll d6 --dice _\nnight end");
    assert_eq!(table.pool("Isa", "health"), 7);
    let page = table.ok("wiki --page 2015-02-03");
    has(&page, "typed up from notes");
    has(&page, "hit (from notes, dice not recorded)");
    assert_eq!(table.json("audit")["notices"]["dice_not_recorded"], serde_json::json!([6, 7]));
}
