use crate::support::{Table, has};
use serde_json::{Value, json};

const HERO: &str = "**Maro Quill**, Lamplighter

Defenses — Health: Health Threshold 4 to 5 (cloak), Armor 2 (a coat; very thick), Health 3/9
Defenses - Morale: Threshold 3, Grit 1, Morale 8
Offense – Sorcery: Sorcery 8 vs. Morale; Damage Modifier +2 (smoke)
Investigative abilities: City’s Secrets 2; Laws & Traditions 1, Lamp Lore 1, Vigilence 2
General abilities: Athletics 2/5, Sorcery 8 (Blast), Swimming 3
Allegiances: Ally: Lamplighters 2, The Watch 1; Enemy: The Watch 1, Eels
Drives (What is best in life?): a lit street, a paid debt
Gear: a pole; 3 wicks (damp)
";

const FOES: &str = "Eel Cultist (mook)\nDefense – Health: Health Threshold 3, Health 1\nOffense – Warfare: +1; Fixed Damage 3\n
The Eel\nLong, hungry\nDefense – Health: Armor 1, Health 6 per Hero\nRefresh Tokens: 7\nAbilities: Malus 10\n";

fn sheet(table: &Table, name: &str) -> Value {
    table.json(&format!("character show \"{name}\""))["characters"][name].clone()
}

#[test]
fn a_pasted_stat_block_is_read_and_its_leftovers_reported() {
    let table = Table::new("serpentine", "player add Ana");
    table.write("hero.txt", HERO.replace('\n', "\r\n"));
    let report = table.run("character import hero.txt --player Ana").err;
    let maro = sheet(&table, "Maro Quill");
    assert_eq!(
        maro["sheet"],
        json!({
            "health-threshold": 4, "armor": 2, "health": 9, "morale-threshold": 3, "grit": 1, "morale": 8, "sorcery-vs": "morale", "sorcery": 8,
            "sorcery-damage": 2, "citys-secrets": 2, "laws-and-traditions": 1, "investigative:lamp-lore": 1, "athletics": 5, "general:swimming": 3,
            "ally:lamplighters": 2, "ally:the-watch": 1, "enemy:the-watch": 1, "text:varies": "Health Threshold 4 to 5 (cloak)",
            "text:talents": "Blast (Sorcery)", "text:drives": "a lit street, a paid debt", "text:gear": "a pole; 3 wicks (damp)",
        })
    );
    assert_eq!(
        (&maro["pools"]["health"], &maro["pools"]["athletics"], &maro["player"]),
        (&json!(3), &json!(2), &json!("Ana"))
    );
    has(&report, "Line 6 not used: Vigilence 2");
    has(&report, "Line 3 not used: \"to 5\", so Health Threshold is 4 until");
    has(&report, "Line 8 not used: Eels");
    has(&table.ok("use Maro lamplighters --spend 1"), "Lamplighters 1/2");
    table.refused("use Maro enemy:the-watch", "is not an Investigative ability");
}

#[test]
fn a_stat_block_reads_the_same_wherever_its_lines_were_broken() {
    let read = |text: String| {
        let table = Table::new("serpentine", "character add Isa\ncharacter add Fenn");
        table.write("foes.txt", text);
        table.ok("foe import foes.txt");
        ["Maro Quill", "Eel Cultist", "The Eel"].map(|name| sheet(&table, name))
    };
    let whole = format!("{HERO}\n{FOES}");
    let expected = read(whole.clone());
    for width in 26..=70 {
        let broken = whole.lines().map(|line| {
            line.split(' ').fold(String::new(), |text, word| {
                let used = text.lines().last().map_or(0, |last| last.chars().count());
                text + if used + word.len() > width { "\n" } else { " " } + word
            })
        });
        assert_eq!(read(broken.collect::<Vec<_>>().join("\n")), expected, "at {width} columns");
    }
}

#[test]
fn a_sheet_may_have_a_stat_a_line_under_headings() {
    let table = Table::new("serpentine", "");
    table.write(
        "hero.txt",
        "Brannock\nHealth 12 / Morale 6 | Armour: 2\nGeneral Abilities\nAthletics 6 (Damage +2)\nRowing 3\n\
        Investigative Abilities\n- Charm\n- Lamp Lore 1\n",
    );
    let report = table.run("character import hero.txt").err;
    has(&report, "Line 4 not used: Damage +2 note: Line 7 not used: Charm");
    assert_eq!(
        sheet(&table, "Brannock")["sheet"],
        json!({ "health": 12, "morale": 6, "armor": 2, "athletics": 6, "general:rowing": 3, "investigative:lamp-lore": 1 })
    );
}

#[test]
fn foes_come_from_stat_blocks_or_toml() {
    let table = Table::new("serpentine", "character add Isa\ncharacter add Fenn");
    table.write("foes.txt", FOES);
    let report = table.run("foe import foes.txt").err;
    assert_eq!(
        sheet(&table, "Eel Cultist")["sheet"],
        json!({ "tier": "mook", "health-threshold": 3, "health": 1, "morale": 1, "warfare-bonus": 1, "warfare-fixed": 3 })
    );
    assert_eq!(
        sheet(&table, "The Eel")["sheet"],
        json!({ "armor": 1, "health": 12, "malus": 10, "morale": 10, "tokens": 7 })
    );
    has(&report, "Line 6 not used: Long, hungry");
    table.write("more.toml", "[[foe]]\nname = “Rat”\ncount = 2\ntier = \"mook\"\n\n[[foe]]\nname = \"Rat\"\ncount = 1\nhealth = 4\nhelth = 3\n");
    has(
        &table.run("fight start Cellar Isa --foes more.toml").err,
        "Line 10 not used: helth = 3 (did you mean health?)",
    );
    assert_eq!(table.json("status")["fight"]["figures"], json!(["Isa", "Rat 1", "Rat 2", "Rat 3"]));
}

#[test]
fn a_dragonquest_sheet_keeps_the_order_of_its_weapons() {
    let table = Table::new("dragonquest", "player add Tom");
    table.write("kel.toml", "name = \"Kel\"\nplayer = \"tom\"\nMD = 18\nArmor = \"Soft leather\"\n[weapons]\nspear = 3\n\"Battle Axe\" = 1\n[shield]\nkite = 2\n");
    table.ok("character import kel.toml");
    let kel = sheet(&table, "Kel");
    assert_eq!(
        (&kel["sheet"]["armour"], &kel["sheet"]["weapon:battle-axe"], &kel["remarks"]),
        (&json!("soft-leather"), &json!(1), &json!(["holds the spear"]))
    );
    for (text, because) in [
        ("name = \"X\"\nmd = \"high\"", "line 2: X: md: \"high\" is not a whole number"),
        ("name = \"X\"\nmd 3", "line 2: this is not a sheet"),
        ("md = 3\n[weapon]\nspear = 1", "has no name"),
        ("", "names nobody"),
    ] {
        table.write("bad.toml", text);
        table.refused("character import bad.toml", because);
    }
}

#[test]
fn a_sheet_that_is_shown_as_toml_reads_back_the_same() {
    for (rules, lines) in [
        ("generic", "name=3 count=2/4 gold=12/10 hp=-1/8"),
        (
            "serpentine",
            "health=-2/7 warfare=3/8 general:swimming=2 sorcery-vs=morale sway-damage=-1",
        ),
        ("dragonquest", "ft=5/20 armour=scale weapon:spear=1 weapon:dagger=4 spell:ember=3"),
    ] {
        let (table, other) = (
            Table::new(
                rules,
                &format!("player add Ana\ncharacter add \"Zoë's\" --player Ana {lines}"),
            ),
            Table::new(rules, "player add Ana"),
        );
        other.write("sheet.toml", table.ok("character show zoe --toml"));
        assert!(!other.run("character import sheet.toml").err.contains("not used"));
        assert_eq!(
            (sheet(&other, "Zoë's"), other.ok("character show zoe --toml")),
            (sheet(&table, "Zoë's"), other.read("sheet.toml"))
        );
    }
}

#[test]
fn stats_with_only_spaces_between_them_keep_their_own_numbers() {
    let table = Table::new("serpentine", "player add Dev");
    table.write("vex.txt", "Name: Vex\nPlayer: Dev\nHealth: 12   Morale: 6\nWarfare: 3\tSway: 8 Athletics 2\nArmor: 1, 4");
    has(&table.run("character import vex.txt").err, "Line 5 not used: 4");
    let vex = sheet(&table, "Vex");
    assert_eq!(
        vex["sheet"],
        json!({ "health": 12, "morale": 6, "warfare": 3, "sway": 8, "athletics": 2, "armor": 1 })
    );
    assert_eq!(vex["player"], "Dev");
}

#[test]
fn a_character_travels_with_all_that_they_have() {
    let table = Table::new(
        "dragonquest",
        "weapon define claw base=45 damage=2 class=B\nweapon define unused base=5 damage=0 class=A\n\
         character add Kel en=12/20 weapon:claw=3 counter:arrows=2/9 \"text:look=Tall, \\\"grim\\\"\"\n\
         effect add Kel Stone en=+4 magic-defence=+12 actions=+1 --lasts 3h\n\
         effect add Kel Charm condition=dazed --lasts rest\ncondition Kel add prone\ntime pass 1h\n\
         give Kel 250 experience\ngive Kel 1 \"silver ring\"\n\
         about --of Kel race=Elf\nwrite Kel --text \"Born on a *barge*.\"",
    );
    let (other, toml) = (Table::new("dragonquest", ""), table.ok("character show Kel --toml"));
    assert!(!toml.contains("unused"));
    other.write("kel.toml", table.run("character show Kel --toml").out);
    assert_eq!(other.run("character import kel.toml").err, "");
    assert_eq!(other.ok("character show Kel --toml"), toml);
    let kel = sheet(&other, "Kel");
    assert_eq!(
        (&kel["today"]["en"], &kel["today"]["magic-defence"]),
        (&json!("16/24"), &json!("+12"))
    );
    has(&other.ok("status Kel"), "for 2 hours");
    has(&other.ok("holdings"), "250 experience");
    has(&other.ok("page Kel"), "Born on a");
    assert_eq!(other.json("about --of Kel")["about"], json!({ "race": "Elf" }));
    assert_eq!(other.json("audit")["ok"], true);

    let rival = Table::new("dragonquest", "weapon define claw base=30 damage=1 class=B");
    rival.write("kel.toml", other.read("kel.toml"));
    has(&rival.run("character import kel.toml").err, "its own weapon called claw");
    rival.write("bad.toml", "name = \"X\"\n[[effect]]\nname = \"Odd\"\nlast = 3");
    rival.refused("character import bad.toml", "unknown field `last`");
}

#[test]
fn a_stat_block_of_plain_figures_is_read_in_a_game_with_no_shape_of_its_own() {
    let table = Table::new("dragonquest", "");
    let blocks = "The hill\n\n**Ogre**\r\nPS: 25  MD: 12\tAG 10 | EN: 30; FT 35 (tired)\n\
        Armour: leather\n\nWeapons\nWeapons: War Club rank 2, Spoon 9\nPS 3 WP: 1,5\n\nName: Hill Imp\nen 4, ft 6.\nNatural Armor: 1\nWeapons: Short sword";
    table.write("foes.txt", blocks);
    let said = table.run("foe import foes.txt");
    for unused in
        ["1 not used: The hill", "4 not used: (tired)", "Spoon 9", "WP 1,5, a second ps 3"]
    {
        has(&said.err, unused);
    }
    let sheet = |name: &str| {
        table.json(&format!("character show \"{name}\""))["characters"][name]["sheet"].clone()
    };
    let ogre = sheet("Ogre");
    let read = ["ps", "md", "ag", "weapon:war-club"].map(|key| ogre[key].as_i64());
    assert_eq!((read, ogre["armour"].as_str()), ([25, 12, 10, 2].map(Some), Some("leather")));
    let imp = sheet("Hill Imp");
    assert_eq!(["armour", "weapon:shortsword"].map(|key| imp[key].as_i64()), [Some(1), Some(0)]);
    let pools = [("Ogre", "en"), ("Ogre", "ft"), ("Hill Imp", "en"), ("Hill Imp", "ft")];
    assert_eq!(pools.map(|(name, pool)| table.pool(name, pool)), [30, 35, 4, 6]);
    table.write("prose.txt", "Ogre\nHe is very large.");
    table.refused("foe import prose.txt", "figures such as FT 10");
}

#[test]
fn a_dragonquest_monster_keeps_its_own_bite_and_the_figures_after_one_that_it_lacks() {
    let table = Table::new("dragonquest", "character add Kel");
    let blocks = "Adder\nPS: 3 MD: None AG: 16 MA: varies EN: 5
Weapons: Bite: Base Chance of 65%, -2 damage. Poison does 2 DP per Pulse.\n
Bear\nMD: 10\nWeapons: Bite (Base Chance 30%, Damage +4), Claw (Base Chance 20%, +1 damage)";
    table.write("foes.txt", blocks);
    has(&table.run("bestiary import foes.txt").err, "Line 2 not used: MA varies");
    table.script("foe add Adder\nfoe add Bear");
    assert_eq!(table.pool("Adder", "en"), 5);
    has(&table.ok("character show Adder"), "Poison does 2 DP");
    // The base chance and MD, at rank 0. Each roll is an FT hit, with a 6 for damage.
    for (blow, chance, damage) in
        [("Adder Kel", 65, 4), ("Bear Kel --with bite", 40, 10), ("Bear Kel --with claw", 30, 7)]
    {
        let told = table.copy().ok(&format!("attack {blow} --dice {chance},100,6"));
        has(&told, &format!("= {chance}; rolled {chance}"));
        has(&told, &format!("Kel loses {damage} FT"));
    }
}
