//! A table that plays weekly nights of real fights at the prompt, and writes down what it typed.

use chrono::{Days, NaiveDate};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

const EVENTS_A_NIGHT: u64 = 500;
const PLAYERS: [&str; 5] = ["Ana", "Ben", "Cal", "Dev", "Eve"];
/// A character retires after this many nights, so that forty years leave a long list of them.
const NIGHTS_A_RETIREMENT: u64 = 40;

/// Each line that was typed, with the number of events in the log after it.
pub struct Played(Vec<(u64, String)>);

pub struct Script {
    pub text: String,
    /// The numbers of its attacks and its fights.
    pub blows: Vec<u64>,
    pub fights: Vec<u64>,
}

impl Played {
    pub fn first(&self, events: u64) -> Script {
        let enough = self.0.partition_point(|(logged, _)| *logged < events);
        let first_blow =
            self.0.iter().position(|(_, line)| line.starts_with("attack")).unwrap_or(0);
        let lines: Vec<&str> =
            self.0.iter().take(enough.max(first_blow) + 1).map(|(_, line)| line.as_str()).collect();
        let blows = (1..)
            .zip(&lines)
            .filter(|(_, line)| line.starts_with("attack"))
            .map(|(action, _)| action)
            .collect();
        let fights = (1..=lines.iter().filter(|line| line.starts_with("fight start")).count()
            as u64)
            .collect();
        Script { text: lines.join("\n"), blows, fights }
    }
}

struct Table {
    prompt: Child,
    replies: BufReader<ChildStdout>,
    serpentine: bool,
    played: Played,
    events: u64,
}

/// Plays until the log has so many events, unless an earlier run has left the script.
pub fn play(game: &str, home: &Path, events: u64) -> Played {
    let kept = home.join("played.json");
    if let Some(lines) =
        std::fs::read(&kept).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok())
    {
        return Played(lines);
    }
    eprintln!("Playing forty years of {game}, which takes a few minutes the first time.");
    // In memory where there is such a place, as each line is a transaction.
    let scratch = tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .expect("a scratch folder");
    let (log, init) = (
        scratch.path().join("play.rollbook"),
        format!("init Bench --rules {game} --gm Mira --seed bench"),
    );
    super::time(&log, &init);
    let mut prompt = super::rollbook(&log)
        .args(["play", "--json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("it runs");
    let replies = BufReader::new(prompt.stdout.take().expect("piped"));
    let mut table = Table {
        prompt,
        replies,
        serpentine: game == "serpentine",
        played: Played(vec![(3, init)]),
        events: 3,
    };
    table.say(&format!("player add {}", PLAYERS.join(" ")));
    (0..PLAYERS.len() as u64).for_each(|seat| table.new_hero(seat));
    for night in 0..events / EVENTS_A_NIGHT {
        table.night(night);
    }
    drop(table.prompt.stdin.take());
    table.prompt.wait().expect("it leaves");
    std::fs::create_dir_all(home)
        .and_then(|()| std::fs::write(kept, serde_json::to_vec(&table.played.0)?))
        .expect("room for the script");
    table.played
}

fn has(figure: &Value, conditions: &[&str]) -> bool {
    figure["conditions"]
        .as_array()
        .is_some_and(|held| held.iter().any(|name| conditions.iter().any(|wanted| name == wanted)))
}

impl Table {
    /// A refusal prints no JSON, so `about` follows each line to show that none is coming.
    fn ask(&mut self, line: &str) -> Value {
        writeln!(self.prompt.stdin.as_mut().expect("piped"), "{line}\nabout").expect("it listens");
        let mut read = || {
            let mut reply = String::new();
            self.replies.read_line(&mut reply).expect("it answers");
            serde_json::from_str::<Value>(&reply).expect("JSON")
        };
        let reply = read();
        assert!(reply.get("about").is_none() && read().get("about").is_some(), "refused: {line}");
        reply
    }

    fn say(&mut self, line: &str) {
        if let Some(last) = self.ask(line)["events"].as_array().and_then(|events| events.last()) {
            self.events = last["seq"].as_u64().expect("a seq");
            self.played.0.push((self.events, line.into()));
        }
    }

    fn new_hero(&mut self, number: u64) {
        let sheet = match self.serpentine {
            true => {
                "health=12 morale=10 armor=2 warfare=8 warfare-damage=1 athletics=6 stealth=4 bind-wounds=4 vigilance=2 charm=2 taunt=1"
            }
            false => {
                "ps=17 md=18 ag=18 ma=8 wp=16 en=20 ft=22 pc=15 armour=chainmail weapon:broadsword=6 weapon:dagger=2 shield:kite=2 warrior=3"
            }
        };
        self.say(&format!(
            "character add Hero{number} --player {} {sheet}",
            PLAYERS[number as usize % PLAYERS.len()]
        ));
    }

    fn night(&mut self, night: u64) {
        let date = NaiveDate::from_ymd_opt(1986, 1, 7).expect("a date") + Days::new(7 * night);
        self.say(&format!(
            "night start {date} --away {} --salt night{night}",
            PLAYERS[night as usize % PLAYERS.len()]
        ));
        while self.events + EVENTS_A_NIGHT / 6 < (night + 1) * EVENTS_A_NIGHT {
            self.fight();
            self.say(&format!(
                "note \"They search the room, and find {} coins and a letter.\"",
                self.events % 97
            ));
        }
        for line in ["roll 2d6+1 --by Ana --for weather", "undo", "roll d20 --by Ben --for rumours"]
        {
            self.say(line);
        }
        if night % NIGHTS_A_RETIREMENT == NIGHTS_A_RETIREMENT - 1 {
            self.say(&format!("character retire Hero{}", night / NIGHTS_A_RETIREMENT));
            self.new_hero(night / NIGHTS_A_RETIREMENT + PLAYERS.len() as u64);
        }
        self.say(&format!("night end --summary \"Fought their way through level {night}\""));
    }

    fn fight(&mut self) {
        self.say(match self.serpentine {
            true => "foe add Raider --count 3 health=12 warfare=4 armor=1",
            false => "foe add Raider --count 2 ps=15 md=14 ag=13 ma=5 wp=12 en=16 ft=14 pc=10 armour=leather weapon:mace=3",
        });
        self.say("fight start \"Raiders in the dark\"");
        if !self.serpentine {
            self.say("initiative");
        }
        while let Some(line) = self.next_blow() {
            self.say(&line);
        }
        self.say("fight end");
        // The survivors flee, and the party is made whole, so that the campaign can go on for forty years.
        let status = self.ask("status");
        for (name, figure) in status["characters"].as_object().expect("characters") {
            if figure["foe"] == true {
                self.say(&format!("foe remove \"{name}\""));
                continue;
            }
            for condition in figure["conditions"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|held| !self.serpentine || *held == "dead")
                .collect::<Vec<_>>()
            {
                self.say(&format!("condition {name} remove {condition}"));
            }
            if !self.serpentine && figure["pools"]["en"] != figure["full"]["en"] {
                self.say(&format!("heal {name} 99 --en --why healer"));
            }
        }
        self.say(if self.serpentine { "adventure end" } else { "rest" });
    }

    fn next_blow(&mut self) -> Option<String> {
        let status = self.ask("status");
        let (figure, names) = (
            |name: &str| &status["characters"][name],
            |list: &str| {
                status["fight"][list].as_array().into_iter().flatten().filter_map(Value::as_str)
            },
        );
        let standing = |foe: bool| {
            names("figures")
                .filter(|name| {
                    figure(name)["foe"] == foe
                        && !has(figure(name), &["dead", "defeated", "unconscious"])
                })
                .collect::<Vec<_>>()
        };
        let (heroes, foes) = (standing(false), standing(true));
        let (opener, foe) = (*heroes.first()?, *foes.first()?);
        if let Some(owed) = status["owed"][0].as_str() {
            return owed.split('`').nth(1).map(String::from);
        }
        let Some(name) = names("yet_to_act").next().or(self.serpentine.then_some(opener)) else {
            return Some("pulse".into());
        };
        let target = if figure(name)["foe"] == true {
            heroes[self.events as usize % heroes.len()]
        } else {
            foe
        };
        Some(match figure(name)["pools"]["warfare"].as_u64() {
            _ if has(figure(name), &["stunned"]) => format!("recover \"{name}\""),
            Some(0) if status["tokens"] != 0 && figure(name)["foe"] == false => {
                format!("token take {name} warfare")
            }
            Some(left @ 1..) => format!("attack \"{name}\" \"{target}\" --spend {}", left.min(2)),
            _ => format!("attack \"{name}\" \"{target}\""),
        })
    }
}
