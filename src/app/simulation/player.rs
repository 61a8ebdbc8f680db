//! A careless table: mostly sensible commands, some illegal ones, and every kind of correction.

use crate::engine::rules::{self, turns};
use crate::engine::state::State;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// In a pattern, `$me` is whoever may act, `$foe` someone on the other side, `$any` anyone, `$n` a small
/// number, `$act` a recent action, `$old` an older one, `$ruled` a ruling and `$day` a date. `a|b` is a choice, in which `~` is a space.
const ANY_GAME: &[&str] = &[
    "undo",
    "undo --from $act",
    "undo --only $act",
    "amend --at $act roll 2d6",
    "amend --at $act --dice $n,$n,$n",
    "amend pass $me",
    "roll 4d6!kh3|d%|2d10ro1 --by $any ~|--secret|--dice~_,3",
    "note hm ~|--secret",
    "reveal $act",
    "note later --night $day",
    "write front|$day|$any|Quay~--kind~place --text [[$any]]|[[$act]]|*$n* ~|--base~0|--by~Ana",
    "about --of $day|$any|Quay role=$n|~",
    "picture add tests/fixtures/pictures/dot.gif ~|--of~$any|--of~$day|--secret",
    "picture show|remove dot",
    "import tests/fixtures/notes",
    "game-date Frost~$n",
    "give party|present|$any $n|$n|-1 gold ~|~|--from~party|--night~$day|--spend",
    "comment init|attack so --by Ana",
    "dispute $act no --by Ana",
    "ruling $act stands so",
    "night start $day ~|--salt~x|--away~Ben|--late~Ana|~|--from-notes",
    "ruling $act|$old overturned so --strike|--instead~\"--dice~$n,$n\"",
    "ruling $act|$old overturned so --strike|--instead~\"--dice~$n,$n\"",
    "ruling $ruled stands|overturned again",
    "redo",
    "rekey --seed new$act",
    "invite Ana|Ben ~|--new",
    "import tests/fixtures/chat/roll20-archive.html|tests/fixtures/chat/foundry-v9/data/messages.db",
    "import tests/fixtures/fuzz/nights/grid|tests/fixtures/fuzz/nights/list --year 2014",
    "roll 6/(d2-1)",
    "token withdraw 1 --why slip",
    "night plan $day",
    "rsvp Ana|Ben yes|no --night $day",
    "character lend $any Ana|Ben",
    "night end",
    "attend Ben away|late --night $day",
    "scene Next",
    "clock add Alarm|Dawn $n",
    "clock tick|tick|remove Alarm|Dawn",
    "effect add $any Haste actions=2|+1 ~|--lasts~$n|--lasts~fight|--lasts~turn",
    "effect add $any Charm condition=dazed|dead ~|--lasts~2m|--lasts~scene|--lasts~rest",
    "effect end $any Haste|Charm|Ward",
    "time pass 1m|3h",
    "character set $any counter:luck=$n/6 text:look=grim",
    "adventure end",
    "token award $n --why talk",
    "pass $me",
    "pass $me",
    "fight join|leave $any",
    "character rename $any Name$n",
    "foe remove $any",
];
const GENERIC: &[&str] = &[
    "spend $any hp $n",
    "effect add $any Ward hp=+$n|-$n|+d4 regain:hp=1|d2|-1|-d4 ~|--lasts~$n",
    "roll d6+hp --by $any",
    "adjust $any hp +$n|-$n --why so",
    "token take $any hp",
    "condition $any add|remove dead|wet",
    "pass $me",
];
const SERPENTINE_BLOW: &str = "attack $me $foe ~|~|--spend~$n|--spend~1 ~|~|--with~sway|--weapon~thrown~--range~close|--range~40 \
    ~|~|~|--to-hit~vigilance|--extra-die~vigilance|--guard~vigilance|--also~$any|--assist~$any ~|~|~|~|~|~|--anyway~so|--dice~$n,$n,_,_|--dealt~$n";
const SERPENTINE: &[&str] = &[
    "test $any health|morale|athletics ~|--spend~1",
    "use $me vigilance --spend 1",
    "brace $any vigilance ~|--morale",
    "next $any ~|--round",
    "guard $any vigilance",
    "effect add $any Ward health=+$n|-$n armor=+1|+d2 warfare-bonus=+d4|-1 regain:health=1|d2|-1|-d4 ~|--lasts~$n|--lasts~once",
    "ruling $act|$old overturned so --instead \"effect~add~$any~Ward~health-threshold=+3\"",
    "heal $me $any --with bind-wounds|sway --spend 2",
    "stabilize $me $any",
    "damage $any $n|12 --why fall ~|--morale",
    "time pass 90m|3h",
    "token take $any warfare",
    "condition $any add|remove hurt|dead|unconscious|panicked",
    "adjust $any health -$n|=5 --why so",
];
const DRAGONQUEST_BLOW: &str = "attack $me $foe ~|~|~|--with~mace|--with~sling|--with~unarmed ~|--mod~60|--mod~200 \
    ~|~|~|--aimed~trip|--aimed~disarm|--aimed~knock-out ~|~|~|~|~|~|--anyway~so|--dice~$n,90,_,_,_,_|--dealt~$n";
const DRAGONQUEST: &[&str] = &[
    "evade|evade|aim|withdraw|stand $me",
    "recover $me",
    "recover $me",
    "pulse",
    "attack $me $foe --mod 200 --dice 1,100,_,_,_,_ --anyway so",
    "initiative ~|~|$any",
    "ready $me dagger",
    "rest",
    "effect add $any Ward ag=+$n|-$n en=+$n magic-defence=+20 regain:ft=2|-2 ~|lose:en=d4|d2+1 ~|--lasts~$n|--lasts~rest",
    "intend $any spell~ember|other|weapon",
    "cast $me ember $foe --chance 70 --ft 1 --resist 20 --damage D+2",
    "spell define Ward base=70 ft=1 pulses=d4 magic-defence=2*rank ps/en=rank ~|actions=2|regain:en=1~condition=undying",
    "spell define Blast base=70 ft=1 resist=own damage=D+rank ~|resisted=half|heals=3",
    "spell define Ward base=70 heals=rank ~|hours=1",
    "prepare $me ward|blast",
    "cast $me ward $any ~|--rank~1|--stored~--rank~$n|--effect~duration",
    "cast $me blast $foe ~|$any",
    "test $any stealth|tracking|ranger~--stat~pc",
    "mend $any",
    "check $any ag --times $n",
    "test $any --chance 50",
    "damage $any $n|12 --why fall ~|--en",
    "heal $any $n --why salve ~|--en",
    "condition $any add|remove bleeding|stunned|prone|dead",
];

const D20_BLOW: &str =
    "attack $me $foe ~|~|--advantage|--disadvantage ~|~|~|--dice~20,_,_,_|--anyway~so";
const D20: &[&str] = &[
    "check|save $any str|dex --vs 12",
    "cast $me blast $foe ~|$any",
    "cure $me $any d4",
    "dodge|death-save|short-rest $me",
    "damage|heal|temp $any $n|2d6",
    "roll d20+str --by $any --vs 10",
    "initiative",
    "rest",
    "condition $any add|remove dying|prone|dead",
    "rule load d20|games/d20.toml --why so",
];

const FIFTH: &[&str] = &[
    "spell define Mire level=1 concentration=yes rounds=$n save=str gives=restrained",
    "spell define Ward level=1 concentration=yes rounds=$n changes=save-bonus=1d4",
    "cast $me mire|ward $foe ~|$any|--no-slot",
    "cast $me mire|ward $foe ~|$any|--no-slot",
    "use $me breath $foe",
    "save $any str|dex --vs 12",
    "dodge|death-save|short-rest|shield $me",
    "damage $any $n|2d6 ~|--type~fire",
    "group-check stealth --vs 10",
    "initiative ~|$any",
    "rest",
    "condition $any add|remove paralyzed|exhaustion|concentrating",
];

const PERCENTILE_BLOW: &str = "attack $me $foe ~|--unopposed";
const PERCENTILE: &[&str] = &[
    "check $any str|dex ~|--bonus~1|--penalty~2",
    "first-aid $me $any",
    "damage|heal $any $n|2d6",
    "initiative",
    "rest",
];

pub struct Player {
    random: ChaCha8Rng,
    /// The actions that were meant to be secret.
    secrets: Vec<u64>,
    /// The last action that was meant to be a ruling carried out.
    ruled: u64,
    take_back_undo: bool,
    last_target: Option<String>,
}

impl Player {
    pub fn new(seed: u64) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            secrets: Vec::new(),
            ruled: 0,
            take_back_undo: false,
            last_target: None,
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound.max(1)
    }

    fn pick<T: Clone + Default>(&mut self, items: &[T]) -> T {
        items.get(self.below(items.len())).cloned().unwrap_or_default()
    }

    fn sheet(state: &State) -> &'static str {
        match state.campaign.rules.as_str() {
            "serpentine" => {
                "health=$n|10 morale=$n|10 warfare=8|0 sway=4 bind-wounds=8 vigilance=3 armor=0|1 warfare-damage=0|2"
            }
            "dragonquest" => {
                "en=5|12|20 ft=$n|20 armour=0|leather weapon:spear|weapon:great-axe|weapon:sap|weapon:sling=$n shield:kite=1 milsci=$n warrior=$n spell:ward=$n spell:blast=$n skill:ranger=2"
            }
            "d20" => "hp=$n|12 ac=8|14 str=$n weapon:axe=+4/d6+1 spell:blast=12/2d6",
            "5e" => {
                "hp=$n|12 level=3 spell:mire=yes spell:ward=yes slots-1=4 slots-2=2 actions=1|2 resists=fire|cold power:breath=12/dex/2d6/fire/half/recharge=5 weapon:claw=+4/d6/save=con/dc=10/gives=poisoned/rounds=2"
            }
            _ => "hp=$n|10",
        }
    }

    fn rule_change(&mut self, option: &rules::options::RuleOption) -> String {
        format!("rule set {} {}", option.name, self.pick(option.values).0)
    }

    pub fn opening(&mut self, state: &State) -> Vec<String> {
        let mut lines = vec!["player add Ana Ben".to_owned(), "night start 2015-01-06".into()];
        lines.extend(["roll d6", "undo", "redo"].map(String::from));
        if state.campaign.rules == "5e" {
            lines.extend(FIFTH[..2].iter().map(|spell| spell.replace("$n", "3")));
        }
        lines.extend(rules::of(state).options().iter().map(|option| self.rule_change(option)));
        lines
    }

    pub fn next_line(&mut self, state: &State, newest: u64) -> String {
        let (rules, roll) = (rules::of(state), self.below(100));
        let (blow, own) = match rules.name() {
            "serpentine" => (SERPENTINE_BLOW, SERPENTINE),
            "dragonquest" => (DRAGONQUEST_BLOW, DRAGONQUEST),
            "d20" => (D20_BLOW, D20),
            "5e" => (D20_BLOW, FIFTH),
            "percentile" => (PERCENTILE_BLOW, PERCENTILE),
            _ => ("pass $me", GENERIC),
        };
        let able = |foe: bool| {
            state
                .at_table()
                .filter(|figure| figure.foe == foe && turns::can_act(state, figure))
                .count()
        };
        let fighting = |foe: bool| {
            state.fighters().any(|figure| figure.foe == foe && turns::can_act(state, figure))
        };
        let owed = rules.owed(state).pop().map(|owed| owed.fix.line());
        // Whoever was struck last may still be able to answer.
        let struck = self.last_target.take().filter(|_| rules.name() == "serpentine");
        let offer = struck.map(|name| format!("guard {name} vigilance --after"));
        let pattern = match roll {
            _ if self.take_back_undo => "redo".into(),
            0..3 if !rules.options().is_empty() => {
                let option = self.below(rules.options().len());
                return self.rule_change(&rules.options()[option]);
            }
            3 | 4 => {
                self.secrets.push(newest + 1);
                "roll~2d20~--secret|note~hush~--secret".into()
            }
            5 | 6 if !self.secrets.is_empty() => format!("reveal {}", self.secrets.remove(0)),
            _ if offer.is_some() && roll % 2 == 0 => offer.unwrap_or_default(),
            0..24 => self.pick(ANY_GAME).into(),
            _ if owed.is_some() && roll < 80 => return owed.unwrap_or_default(),
            _ if able(false) < 2 => {
                format!("character add Hero{newest} --player Ana|Ben {}", Self::sheet(state))
            }
            _ if state.fight.is_some() && !(fighting(true) && fighting(false)) => {
                "fight~end|scene~After".into()
            }
            _ if able(true) == 0 => format!("foe add Orc --count 2 {}", Self::sheet(state)),
            _ if state.fight.is_none() => "fight start Brawl".into(),
            24..50 => self.pick(own).into(),
            50..54 => format!("amend --at $act {blow}"),
            _ => blow.to_owned(),
        };
        if pattern.contains("--strike") {
            self.ruled = newest + 1;
        }
        self.take_back_undo = pattern.starts_with("undo") && roll % 2 == 0;
        let line = self.fill(&pattern, state, newest);
        self.last_target =
            line.strip_prefix("attack ").and_then(|rest| rest.split(' ').nth(1)).map(String::from);
        line
    }

    fn fill(&mut self, pattern: &str, state: &State, newest: u64) -> String {
        let everyone: Vec<_> =
            state.at_table().map(|figure| (figure.name.replace(' ', ""), figure.foe)).collect();
        let waiting: Vec<_> = turns::waiting(state)
            .iter()
            .map(|figure| (figure.name.replace(' ', ""), figure.foe))
            .collect();
        let (me, side) = self.pick(if waiting.is_empty() { &everyone } else { &waiting });
        let enemies: Vec<_> = everyone.iter().filter(|(_, foe)| *foe != side).cloned().collect();
        let word = |word: &str| {
            let (choices, tail) = word
                .split_once('=')
                .filter(|(key, _)| key.contains(':'))
                .map_or((word, None), |(key, value)| (key, Some(value)));
            let (head, choices) = choices
                .split_once('=')
                .filter(|(key, _)| !key.contains('|'))
                .map_or((None, choices), |(key, values)| (Some(key), values));
            let chosen = self.pick(&choices.split('|').collect::<Vec<_>>());
            [head, Some(chosen), tail]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("=")
                .replace('~', " ")
                .replace("$me", &me)
                .replace("$foe", &self.pick(&enemies).0)
                .replace("$any", &self.pick(&everyone).0)
                .replace("$n", &(1 + self.below(5)).to_string())
                .replace("$act", &newest.saturating_sub(self.below(7) as u64).to_string())
                .replace("$old", &newest.saturating_sub(self.below(60) as u64).to_string())
                .replace("$ruled", &self.ruled.to_string())
                .replace("$day", &format!("2015-01-{:02}", 6 + self.below(3) * 7))
        };
        pattern.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
    }
}
