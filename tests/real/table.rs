//! The live table in real browsers: a whole evening, and the same few taps in every game.

use crate::browser::Browser;
use crate::free_port;
use crate::support::campaigns::{HOSTILE_NAMES, hostile_campaign, hostile_texts};
use crate::support::games::GAMES;
use crate::support::served::Served;
use crate::support::{Table, eventually, has};
use serde_json::json;

pub fn serve(table: &Table, port: u16) -> Served {
    Served::with(
        table,
        &["--port", &port.to_string(), "--url", &format!("http://table.test:{port}")],
    )
}

pub fn screen(link: &str, width: u32) -> Browser {
    let browser = Browser::start();
    browser.resize(width, 740);
    browser.go(link);
    browser
}

impl Browser {
    /// Types into a field of a form, once that has opened.
    #[track_caller]
    pub fn fill(&self, field: &str, keys: &str) {
        let selector = format!(
            ":is([data-field='{field}'], [data-key='{field}']) :is(input:not([type=radio]), textarea)"
        );
        let selector = format!(":is(dialog[open], main) {selector}");
        self.until(&format!("document.querySelector({})?.checkVisibility()", json!(selector)));
        self.press(&selector, keys);
    }

    /// Sends the dialog's form.
    #[track_caller]
    pub fn confirm(&self) {
        self.tap("dialog[open] .footer .main");
        self.until("!document.getElementById('dialog').open");
    }

    pub fn go_to(&self, path: &str) {
        self.go(&format!("{}{path}", self.text("location.origin")));
    }

    #[track_caller]
    pub fn assert_fits(&self) {
        let fits = "[document.documentElement, document.getElementById('dialog-body')].every(e => !e || e.scrollWidth <= e.clientWidth)";
        assert_eq!(self.eval(fits), true, "{}", self.text("document.body.innerText"));
        assert_eq!(self.script_errors(), [json!(null); 0]);
    }
}

fn play_an_evening(start: fn() -> Browser, table: &Table, served: &Served) {
    let [gm, ana] = [(1366, 768), (360, 740)].map(|(width, height)| {
        let browser = start();
        browser.resize(width, height);
        browser
    });
    gm.go(served.link("GM"));
    gm.fill("title", "Test");
    gm.tap_on("Serpentine");
    gm.tap(".footer .main");
    gm.fill("names", "Ana, Ben");
    gm.tap_on("Add the players");
    gm.tap(".seat:last-child [data-offer*='character add']");
    [("name", "Fenn"), ("health", "40"), ("warfare", "5")]
        .iter()
        .for_each(|(field, keys)| gm.fill(field, keys));
    gm.confirm();

    // Ana makes her own character.
    ana.go(&gm.text("document.querySelector('[data-copy]').dataset.copy"));
    ana.tap_on("Make my character");
    [("name", "Isaura"), ("health", "40")].iter().for_each(|(field, keys)| ana.fill(field, keys));
    [("warfare", "8"), ("athletics", "4")].iter().for_each(|(field, keys)| ana.fill(field, keys));
    ana.confirm();
    ana.sees("#me", "40/40");

    gm.tap_on("Go to the table");
    gm.tap_on("Start the night");
    gm.confirm();
    gm.tap_on("Add a foe");
    [("name", "Ogre"), ("health", "7311"), ("warfare", "6")]
        .iter()
        .for_each(|(field, keys)| gm.fill(field, keys));
    gm.confirm();
    gm.tap_on("Start a fight");
    gm.confirm();

    // An attack with a spend is three taps, and a foe's is two clicks.
    ana.sees("#status", "Round 1");
    ana.tap_on("Warfare");
    ana.tap(".points button:nth-of-type(2)");
    ana.tap("#foes button");
    gm.sees("#story", "Isaura attacks Ogre");
    assert_eq!(table.pool("Isaura", "warfare"), 6);
    gm.tap(".row.foe .shortcut button");
    gm.tap("#f2 .who");
    ana.sees("#story", "Ogre attacks Isaura");
    assert!(!ana.text("document.documentElement.outerHTML").contains("7311"));

    ana.tap("#story .told");
    ana.tap_on("Dispute it");
    ana.fill("text", "She was out of reach");
    ana.confirm();
    gm.sees("#urgent", "She was out of reach");
    gm.tap_on("Overturn it");
    gm.tap("[name=strike]");
    gm.tap_on("Make it a ruling");
    gm.sees("dialog .result", "This is what would change");
    gm.tap("[value=ruling]");
    ana.tap("nav [href='story']");
    ana.sees("#story .void", "It did not happen");
    assert_eq!(table.pool("Isaura", "health"), 40);

    gm.tap_on("End the night");
    gm.tap_on("End the fight");
    gm.until("!document.getElementById('open-fight')");
    gm.fill("count", "3");
    gm.fill("summary", "Held the bridge");
    gm.tap("#end-form .main");
    gm.sees("#audit", "The dice were fair");
    assert!(gm.text("document.getElementById('audit').textContent").contains("actions after #1"));
    ana.sees("#checked", "all is well");
    gm.tap_on("Plan it");
    gm.tap_on("Check every night");
    gm.sees("dialog", "The audit found nothing wrong");
    gm.tap("dialog .said summary");
    gm.sees("dialog", "the indexes and saved states agree");
    ana.tap("nav [href='nights']");
    ana.tap_on("I am coming");
    ana.sees("#coming", "Yes: Ana");
    ana.tap("nav [href='sheet']");
    ana.sees("#belongings", "3 experience");
    [&gm, &ana].iter().for_each(|screen| screen.assert_fits());
    assert_eq!(table.json("audit")["ok"], true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_evening_is_played_from_an_empty_folder_in_chromium() {
    let table = Table::empty();
    play_an_evening(Browser::start, &table, &serve(&table, free_port()));
}

#[test]
#[ignore = "needs WebKit"]
fn a_whole_evening_is_played_from_an_empty_folder_in_webkit() {
    let table = Table::empty();
    play_an_evening(Browser::webkit, &table, &Served::start(&table));
}

#[test]
#[ignore = "needs Chromium"]
fn in_every_game_an_attack_or_a_skill_roll_is_two_taps_and_twelve_figures_fit_a_laptop() {
    let (gm, ana) = (screen("about:blank", 1366), screen("about:blank", 320));
    gm.resize(1366, 650);
    for game in GAMES {
        let table = game.fight(10);
        let served = serve(&table, free_port());
        let rolls_by = |figure: u32| {
            let rows = table.rows();
            let rolled = rows
                .iter()
                .filter(|row| row["kind"] == "resolved" && row["body"]["figure"] == figure);
            // A fumble, or a blow struck back, is a second roll in the same action.
            rolled.map(|row| row["action"].as_u64()).collect::<std::collections::HashSet<_>>().len()
        };
        // The story names them before they act, so only the log shows that a tap has arrived.
        let comes_to = |figure: u32, rolls: usize| {
            eventually(game.rules, || rolls_by(figure) >= rolls);
            assert_eq!(rolls_by(figure), rolls, "{}", game.rules);
            let last = table.json("status")["action"].to_string();
            let is_drawn = format!("document.getElementById('top').dataset.last === '{last}'");
            [&gm, &ana].iter().for_each(|screen| screen.until(&is_drawn));
        };
        gm.go(served.link("GM"));
        ana.go(served.link("Ana"));
        let last_row = "document.querySelectorAll('.row')[11].getBoundingClientRect().bottom";
        assert!(gm.eval(last_row).as_f64().unwrap() <= 650.0, "{}", game.rules);

        ana.tap_on(game.attack);
        ana.tap("#f4");
        comes_to(1, 1);
        gm.sees("#story .told", "Kel");
        gm.tap("#f3 .shortcut button");
        gm.tap("#f1 .who");
        comes_to(3, 1);
        ana.sees("#story .told", "Ogre 1");

        table.ok("fight end");
        let before = rolls_by(1);
        ana.tap("nav [href='sheet']");
        ana.tap(&format!(".rolls[data-offer*='\"{}\"']", game.skill));
        comes_to(1, before + 1);
        gm.sees("#story .told", "Kel");
        [&gm, &ana].iter().for_each(|screen| screen.assert_fits());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn no_screen_has_a_serious_fault_of_accessibility_in_either_theme() {
    let (table, empty) = (GAMES[0].fight(2), Table::empty());
    table.script("attack Kel ogre1 --dice 6,2\ndispute 10 Hm --by Ben\neffect add Kel Shield armor=+1\nclock add Alarm 6\nnight plan 2015-03-10");
    let (served, unstarted) = (serve(&table, free_port()), Served::start(&empty));
    table.script(
        "bestiary add Harpy health=6\nencounter add Cliff Harpy\nwrite Crypt --text Bones --secret",
    );
    let (browser, mut faults) = (Browser::start(), Vec::new());
    let screens = [
        (
            served.link("GM"),
            1366,
            &["/", "/prepare", "/party", "/nights", "/story", "/end"][..],
            &["Edit the sheet", "Other…", "Kel attacks"][..],
        ),
        (
            served.link("Ana"),
            360,
            &["/", "/sheet", "/nights", "/story"],
            &["Test", "Find something"],
        ),
        (unstarted.link("GM"), 1366, &["/"], &[]),
    ];
    let mut check = || {
        for theme in ["light", "dark"] {
            let features = json!([{ "name": "prefers-color-scheme", "value": theme }, { "name": "prefers-reduced-motion", "value": "reduce" }]);
            browser.emulate("setEmulatedMedia", json!({ "features": features }));
            faults.extend(browser.accessibility_faults());
        }
        browser.assert_fits();
    };
    for (link, width, paths, dialogs) in screens {
        browser.resize(width, 740);
        browser.go(link);
        for path in paths {
            browser.go_to(path);
            check();
        }
        for button in dialogs {
            browser.go_to("/");
            browser.tap_on(button);
            browser.until("document.querySelector('dialog[open]')");
            check();
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn what_people_type_stays_text_on_every_screen() {
    let (table, port) = (hostile_campaign(), free_port());
    table.ok("night start 2015-03-03");
    let served = serve(&table, port);
    let gm = screen(served.link("GM"), 360);
    for text in hostile_texts() {
        gm.tap_on("Note");
        gm.fill("text", text);
        if text.contains("%%") {
            gm.tap("dialog[open] .footer .main");
            gm.sees("dialog .result", "only on a page");
            gm.tap("dialog[open] [data-field=secret] input");
        }
        gm.confirm();
        gm.sees("#story li", text);
    }
    for path in ["/", "/nights", "/party", "/sheet"] {
        gm.go_to(path);
        has(&gm.text("document.body.innerText"), HOSTILE_NAMES[0]);
        let injected =
            "document.querySelectorAll('main i, main u, main script, main img, #top i').length";
        assert_eq!(gm.eval(injected), 0);
        gm.assert_fits();
    }
}
