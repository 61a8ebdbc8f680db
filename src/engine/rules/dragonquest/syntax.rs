//! The game's commands as they are typed.

use super::moves::ACTIVITIES;
use super::{aimed, injuries, lasting, magic, sheet, skills, weapons};
use crate::engine::rules::described::Takes::*;
use crate::engine::rules::described::*;
use crate::engine::rules::time;
use crate::engine::rules::{sheet::own_name, turns::Noted};
use crate::engine::state::{self, State};
use crate::error::{Result, refuse};
use crate::text::{Word, names};
use serde_json::{Value, json};

const ATTACK: &str = "Strike or shoot\n\n\
    Dice, in order: attack d100, defence d100, damage d10, injury d100 and its own roll, the EN \
    check, the aimed blow's check, stun recovery, and by the book a fumble's d100; then the same for \
    each further blow. On the attacker's own turn, the target's name alone will do.";
const CAST: &str = "Cast a spell, or use a ritual or a talent\n\n\
    A spell that the table has defined follows from its rank. Any other needs its figures once, and \
    they are remembered. Dice, in order: the cast d100, a d100 for each target's resistance, the \
    damage, the healing, the duration. By the book, a backfire takes a d100.";
const SPELL: &str = "spell define \"Bolt of Fire\" base=40 ft=1 resist=own damage=D+rank";
const SPELL_FIGURES: &str = "Such as base=20 ft=2 minutes=30+30*rank magic-defence=2+2*rank. \
    Others are resist=own, resisted=half, damage, heals, seconds, hours and any number on a sheet";
const SPELL_PARTS: &[(&str, &str)] = &[
    ("base", "Base chance"),
    ("ft", "Cost in FT"),
    ("damage", "Damage, such as D+rank"),
    ("heals", "Points healed"),
    ("magic-defence", "Added to defence, such as 2+2*rank"),
    ("armour", "Added to armour"),
    ("resist", "Resisted by: own, or a chance"),
    ("minutes", "Minutes that it lasts, such as 30+30*rank"),
];
const WEAPON_PARTS: &[(&str, &str)] = &[
    ("base", "Base chance"),
    ("damage", "Damage added to the die"),
    ("class", "Class: A, B, C or none"),
];
const SKILL_PARTS: &[(&str, &str)] = &[
    ("chance", "Chance, such as 2*PC+5*rank"),
    ("of", "The skill whose rank it takes, if another"),
];
const DEFINE: &str = "weapon define claw base=45 damage=2 class=B";

#[rustfmt::skip]
pub fn moves() -> Vec<Described> {
    let (played, gm) = (Described::played, Described::gm);
    let patient = [word("name", "NAME", Figure), word("amount", "N", Amount)];
    let resist = Read(|typed| magic::resistance(typed).map(|chance| json!(chance)), &[]);
    let lasts = Read(|typed| lasting::pulses(typed).map(Value::from), &[]);
    let figures = "base=N damage=N class=A|B|C|none, and perhaps hands=2|1-2, ranged=yes, thrown=yes, ps=N or md=N";
    let define = gm("weapon define", DEFINE, "Define a weapon, claw or bite").label("Define a weapon").family("Define a weapon, claw or bite of the table's own").taking([
        word("name", "TITLE", Named("title")),
        Argument { help: figures, many: true, ..word("figures", "FIGURE=VALUE", Parts(WEAPON_PARTS)) },
    ]);
    vec![
        played("attack", "attack Kel wight2 --mod -10", ATTACK).alias("a").rolling().first().taking([
            word("target", "TARGET", Foe),
            flag("with", "-w --with WEAPON", Named("weapon"), "The weapon, which stays in hand afterwards").alias("weapon").first(),
            flag("modifier", "-m --mod N", Number, "A change to the strike chance, from the GM").label("Bonus or penalty").or("0"),
            flag("defence_mod", "-D --defence-mod N", Number, "A change to the defence, from the GM").label("Change to the defence").alias("defense-mod").or("0").gm_only(),
            flag("aimed", "-a --aimed INTENT", Named("intent"), "knock-out, disarm, trip, or any other aim for the GM to judge"),
            flag("pull", "-p --pull", Nothing, "An assassin's knock-out does at most 1 effective damage"),
            flag("second", "--second WEAPON", Named("weapon"), "Strike with this too: -10 and -30, or -10 each if ambidextrous"),
            flag("also", "--also TARGET", Foe, "Another target: of the second weapon, or at -20 each of a two-handed B weapon at rank 4").many(),
            flag("both_hands", "--both-hands", Nothing, "Hold a weapon of either grip in both hands, for +1 damage").alias("two-handed"),
            flag("throw", "--throw", Nothing, "Throw the weapon").alias("thrown"),
            Argument { excludes: Some("rear"), ..flag("flank", "--flank", Nothing, "From the flank: +10") },
            flag("rear", "--rear", Nothing, "From behind: +30, or +20 with a missile"),
        ]).taking(Noted::flags()).taking([
            Argument { needs: Some("dealt"), ..flag("en", "--en", Nothing, "From notes: the damage dealt was to EN").label("EN").gm_only() },
        ]),
        played("evade", "evade Kel", "Evade until the next action, ready to riposte").when(When::Fight).first(),
        played("withdraw", "withdraw Kel", "Back away until the next action").when(When::Fight),
        played("aim", "aim Tamsin", "Take aim for the next shot"),
        played("recover", "recover Kel", "Try to recover from a stun").rolling(),
        played("stand", "stand Kel", "Get up"),
        played("ready", "ready Kel dagger", "Take a weapon in hand").taking([word("weapon", "WEAPON", Named("weapon"))]),
        played("prepare", "prepare Orrin ember", "Prepare a spell, to cast as the next action").when(When::Fight).first().taking([word("spell", "SPELL", Named("spell"))]),
        played("cast", "cast Orrin ember wight1 --chance 60 --ft 1 --damage D+2", CAST).rolling().first().taking([
            word("spell", "SPELL", Named("spell")),
            word("targets", "TARGET", Figure).many(),
            flag("chance", "-c --chance N", Number, "The cast chance"),
            flag("ft", "-f --ft N", Amount, "The FT that it costs").label("FT"),
            flag("resist", "-r --resist CHANCE", resist, "Each target's chance to resist, or own for their own resistance"),
            flag("damage", "-x --damage EXPR", Text, "The damage to FT, such as D+4"),
            flag("lasts", "--lasts PULSES", lasts, "How long it lasts: pulses, or a time such as 10m"),
            flag("long", "--long", Nothing, "After a longer preparation: it backfires only on failing by more than 40"),
            flag("effect", "--effect EFFECT", OneOf(&magic::EFFECTS), "What a double or triple goes to; give two for a triple to double both").many().label("On a double or triple").first(),
            flag("modifier", "-m --mod N", Number, "A change to the cast chance, from the GM").label("Bonus or penalty").or("0"),
            flag("rank", "--rank N", Amount, "A lower rank than the caster's own, or that of a stored spell"),
            flag("stored", "--stored", Nothing, "From a potion or an invested item: no preparing, no FT, and no roll unless a chance is given"),
            flag("line", "--line STAT", Text, "What it changes, where the spell gives a choice").label("Which characteristic"),
        ]),
        played("intend", "intend Orrin spell ember", "Say what a figure means to do, for initiative").taking([
            Argument { help: "weapon, spell, talent, skill, trigger or other", ..word("activity", "ACTIVITY", OneOf(&ACTIVITIES)) },
            word("which", "WHICH", Named("activity")).required(false),
        ]),
        crate::engine::rules::initiative::command(),
        gm("pulse", "pulse", "End this pulse, with its bleeding and stun recovery").label("End the pulse").when(When::Fight).rolling(),
        played("check", "check Kel ag --times 3", "Roll against a multiple of a characteristic").rolling().taking([
            word("stat", "STAT", Named("characteristic")),
            flag("times", "-t --times N", Number, "How many times the characteristic; the easier, the higher").required(true).first(),
        ]),
        played("test", "test Tamsin stealth --for \"past the guard\"", "Roll a skill or any other chance, and give its quality").alias("t").label("Skill").rolling().first().taking([
            word("skill", "SKILL", Named("skill")).optional(),
            flag("chance", "-c --chance N", Number, "The chance in a hundred, where no skill gives it").first(),
            flag("stat", "--stat STAT", Named("characteristic"), "Roll the skill at 3 x this + 5 x rank").label("Characteristic").excludes("chance"),
            flag("modifier", "-m --mod N", Number, "A change to the chance, from the GM").label("Bonus or penalty").or("0"),
            reason(),
        ]),
        gm("damage", "damage Kel 6 --why \"falling ice\"", "Deal damage that is no attack").rolling().taking(patient).taking([
            flag("en", "--en", Nothing, "Straight to EN, past armour").label("To Endurance").first(),
            flag("ignore_armour", "--ignore-armour", Nothing, "To FT, past armour").alias("ignore-armor"),
            why("The cause"),
        ]),
        gm("heal", "heal Kel 4 --en --why \"a healer's hands\"", "Give back FT or EN").taking(patient).taking([
            flag("en", "--en", Nothing, "EN, in place of FT").label("To Endurance").first(),
            why("The means"),
        ]),
        gm("rest", "rest", "Give back all FT, by default to the whole party").taking([word("names", "NAME", Figure).many()]),
        gm("mend", "mend Kel ribs", "Say that an injury has mended, or all of them").taking([
            word("name", "NAME", Figure),
            word("injury", "INJURY", Named("injury")).required(false),
        ]),
        time::command("Let time go by, so that spells run out"),
        define,
        gm("spell define", SPELL, "Define a spell, a ritual or a talent").label("Define a spell").family("Define the spells that the group uses").taking([
            word("name", "TITLE", Text),
            Argument { help: SPELL_FIGURES, ..word("figures", "FIGURE=VALUE", Parts(SPELL_PARTS)).one_or_more() },
        ]),
        gm("skill define", "skill define shadowing of=spy chance=2*pc+5*rank", "Give a skill, or one use of it, its chance").label("Define a skill").family("Give a skill its chance").taking([
            word("name", "TITLE", Text),
            Argument { help: "Such as chance=2*pc+5*rank, with of=spy to take that skill's rank", ..word("figures", "FIGURE=VALUE", Parts(SKILL_PARTS)).one_or_more() },
        ]),
    ]
}

pub fn find(kind: &str, typed: &str, fields: &Fields, state: &State) -> Result<Word> {
    let (id, activity) = (figure_in(fields, "name"), activity(fields));
    match kind {
        "title" => own_name(typed),
        "injury" => {
            names::choose(kind, typed, injuries::places(&*state.figure(id)?)).map(Word::from)
        }
        "intent" => aimed::intent(typed).map(Word::from),
        "characteristic" if names::same(typed, sheet::BEAUTY) => Ok(sheet::BEAUTY.into()),
        "characteristic" => names::choose(kind, typed, sheet::CHARACTERISTICS).map(Word::from),
        "skill" => skills::find(state, &*state.figure(id)?, typed),
        "spell" => {
            magic::find_spell(state, &*state.figure(id)?, typed, fields.contains_key("chance"))
        }
        "activity" if activity != "weapon" => {
            sheet::known_or_new(activity, typed, &ranked(&*state.figure(id)?, activity))
        }
        _ => weapons::find_weapon(state, id, typed),
    }
}

fn activity(fields: &Fields) -> &str {
    fields.get("activity").and_then(|activity| activity.as_str()).unwrap_or("weapon")
}

fn ranked<'a>(figure: &'a state::Figure, kind: &'a str) -> Vec<&'a str> {
    figure.ranks(kind).map(|(name, _)| name).collect()
}

pub fn offer<'a>(kind: &'a str, figure: &'a state::Figure) -> Vec<&'a str> {
    match kind {
        "injury" => injuries::places(figure).collect(),
        "intent" => aimed::NAMES.into(),
        "characteristic" => sheet::CHARACTERISTICS.into(),
        "spell" => magic::known_magic(figure),
        "skill" => skills::of(figure),
        "activity" => ACTIVITIES.iter().flat_map(|kind| ranked(figure, kind)).collect(),
        "weapon" => {
            [ranked(figure, kind), vec![sheet::held_name(figure), weapons::UNARMED]].concat()
        }
        _ => Vec::new(),
    }
}

/// Someone with one spell, talent or skill need not say which they intend.
pub fn complete(command: &str, fields: &mut Fields, state: &State) -> Result<()> {
    if command == "test" && !fields.contains_key("chance") && !fields.contains_key("skill") {
        return Err(skills::nothing_to_roll());
    }
    Noted::gather(fields);
    let kind = activity(fields).to_owned();
    if kind != "weapon" && !fields.contains_key("which") {
        let figure = state.figure(figure_in(fields, "name"))?;
        match ranked(&figure, &kind)[..] {
            [] => {}
            [only] => drop(fields.insert("which".into(), only.into())),
            ref all => {
                refuse!("{} has more than one {kind}", figure.name; "name it: {}", crate::text::or_list(all); concerning(figure.id))
            }
        }
    }
    Ok(())
}
