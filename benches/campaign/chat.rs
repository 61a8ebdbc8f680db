//! Importing a Foundry world, beside the time to parse its JSON.

use super::{median, memory, time};
use serde_json::{Value, json};
use std::path::Path;
use std::time::Instant;

const MESSAGES: u64 = 30_000;
const MESSAGES_A_NIGHT: u64 = 200;
const RUNS: usize = 9;
const ACCOUNTS: [&str; 5] = ["Mira", "Ana", "Ben", "Cal", "Dev"];
/// 6 January 2021, 19:00 UTC.
const FIRST_NIGHT_MS: u64 = 1_609_959_600_000;
const WEEK_MS: u64 = 7 * 24 * 3_600_000;

fn roll(face: u64) -> String {
    let options = json!({ "flavor": "Longsword", "critical": 20, "fumble": 1, "advantageMode": 0 });
    let terms = json!([
        { "class": "Die", "options": options, "evaluated": true, "number": 1, "faces": 20,
          "modifiers": [], "results": [{ "result": face, "active": true }] },
        { "class": "OperatorTerm", "options": {}, "evaluated": true, "operator": "+" },
        { "class": "NumericTerm", "options": {}, "evaluated": true, "number": 5 },
    ]);
    let roll = json!({ "class": "D20Roll", "options": options, "dice": [], "formula": "1d20 + 5",
        "terms": terms, "total": face + 5, "evaluated": true });
    roll.to_string()
}

/// Of every five messages, three are rolls, one is an item's card and one is talk.
fn message(number: u64) -> Value {
    let (night, minute) = (number / MESSAGES_A_NIGHT, number % MESSAGES_A_NIGHT);
    let (account, face) = (ACCOUNTS[(number / 7) as usize % ACCOUNTS.len()], number * 7 % 20 + 1);
    let (content, rolls) = match number % 5 {
        0 => ("Is the door still open?".into(), Vec::new()),
        1 => (
            "<div class=\"card-content\"><p>A plain blade, well kept.</p></div>".repeat(30),
            Vec::new(),
        ),
        _ => ((face + 5).to_string(), vec![roll(face)]),
    };
    json!({ "_id": format!("{number:016}"), "user": account, "flavor": "Longsword - Attack Roll",
        "timestamp": FIRST_NIGHT_MS + night * WEEK_MS + minute * 60_000, "content": content,
        "speaker": { "scene": "Cellar", "actor": account, "token": null, "alias": account },
        "whisper": [], "blind": false, "type": if rolls.is_empty() { 0 } else { 5 }, "rolls": rolls,
        "flags": { "game": { "roll": { "type": "attack", "itemId": "Longsword" } } } })
}

/// Each line, and the JSON that Foundry keeps as a string within it.
fn floor(store: &Path) -> f64 {
    let started = Instant::now();
    let parse = |json: &str| serde_json::from_str::<Value>(json).expect("JSON");
    for message in std::fs::read_to_string(store).expect("the store").lines().map(parse) {
        let rolls = message["rolls"].as_array().into_iter().flatten().filter_map(Value::as_str);
        rolls.for_each(|roll| drop(std::hint::black_box(parse(roll))));
    }
    started.elapsed().as_secs_f64()
}

pub fn measure() {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("chat");
    let (log, store) = (home.join("bench.rollbook"), home.join("world/data/messages.db"));
    let messages: String = (0..MESSAGES).map(|number| format!("{}\n", message(number))).collect();
    let user =
        |name| json!({ "_id": name, "name": name, "role": if name == "Mira" { 4 } else { 1 } });
    let users = ACCOUNTS.map(|name| format!("{}\n", user(name))).concat();
    std::fs::create_dir_all(home.join("world/data"))
        .and_then(|()| std::fs::write(&store, &messages))
        .and_then(|()| std::fs::write(store.with_file_name("users.db"), users))
        .expect("room for the world");
    let start_anew = || {
        let _ = std::fs::remove_file(&log);
        time(&log, "init Bench --rules generic --seed bench");
    };
    let once = |_| {
        start_anew();
        (time(&log, "import world"), floor(&store))
    };
    let (imports, floors) = (0..RUNS).map(once).unzip();
    let (import, floor) = (median(imports), median(floors));
    start_anew();
    println!(
        "\nA world of {MESSAGES} messages, {} MB: `import` {import:.2} s, parsing {floor:.2} s, {:.1} times, {} MB at the peak",
        messages.len() / 1_000_000,
        import / floor,
        memory(&log, "import world").unwrap_or_default()
    );
}
