//! The parsers that we wrote, each as a function of any bytes, for `cargo fuzz` and for the inputs that it found.

use crate::app::writer::Writer;
use crate::audit::audit;
use crate::engine::decide::{self, Command};
use crate::engine::dice::seeded::{Numbering, Seeded};
use crate::engine::dice::{Dice, key::Key, notation, roller};
use crate::engine::event::{CampaignStarted, PlayerAdded, PlayerId};
use crate::engine::rules::{self, Circumstances};
use crate::engine::state::State;
use crate::history::Past;
use crate::import::{self, Options, chat};
use crate::store::{Log, Tip};
use crate::text::{dates, decode, words};
use std::path::Path;

fn state(game: &str) -> State {
    let mut state = State::default();
    state.evolve(&CampaignStarted { title: "Fuzz".into(), rules: game.into(), gm: None }.into());
    state.evolve(&PlayerAdded { player: PlayerId(1), name: "Ana".into(), from: None }.into());
    state
}

fn hand() -> Seeded {
    Seeded::new(Key([1; 32]), Numbering::Throwaway)
}

pub fn dice(bytes: &[u8]) {
    let mut hand = hand();
    if let Ok(expr) = notation::parse(&String::from_utf8_lossy(bytes)) {
        let _ = roller::roll(&expr, "roll", &mut |want| Ok(hand.draw(&want)?.remove(0).faces));
    }
}

pub fn script_lines(bytes: &[u8]) {
    for words in decode::decode(bytes).iter().flat_map(|text| text.lines()).flat_map(words::split) {
        let again = words.iter().map(|word| words::quoted(word)).collect::<Vec<_>>().join(" ");
        assert_eq!(words::split(&again), Ok(words));
    }
}

pub fn date(bytes: &[u8]) {
    let today = dates::Date::from_ymd_opt(2015, 3, 3).unwrap_or_default();
    if let Ok(date) = dates::parse(&String::from_utf8_lossy(bytes), today) {
        assert_eq!(dates::parse(&dates::long(date), today), Ok(date));
    }
}

/// A list or a table, and then the command that it becomes.
pub fn nights(bytes: &[u8]) {
    let (state, options) = (state("generic"), Options { year: Some(2014), ..Options::default() });
    if let Ok(reading) = import::read("file", bytes, &state, &options) {
        let log = Log::in_memory();
        let (mut dice, past) = (hand(), Past { log: &log, tip: Tip::default() });
        let circumstances = Circumstances::new(&mut dice, &past);
        let _ = decide::decide(&state, &Command::Import(reading.import), circumstances);
    }
}

/// One file, or a LevelDB folder whose files are the parts of the bytes.
struct Upload<'a>(&'a [u8]);

const LEVELDB: [&str; 4] = ["CURRENT", "MANIFEST-000002", "000005.ldb", "000004.log"];

impl chat::Files for Upload<'_> {
    fn list(&mut self, folder: &Path) -> Option<Vec<String>> {
        (folder == Path::new("messages")).then(|| LEVELDB.map(String::from).into())
    }

    fn open(&mut self, path: &Path) -> crate::error::Result<Box<dyn std::io::Read>> {
        let mut bytes = self.0;
        if let Some(place) = LEVELDB.iter().position(|name| path.ends_with(name)) {
            let cut = |bytes: &[u8]| memchr::memmem::find(bytes, b"<next>").unwrap_or(bytes.len());
            (0..place).for_each(|_| bytes = bytes.get(cut(bytes) + 6..).unwrap_or_default());
            bytes = &bytes[..cut(bytes)];
        }
        Ok(Box::new(std::io::Cursor::new(bytes.to_vec())))
    }
}

fn read_chat(bytes: &[u8], path: &str) {
    let (state, log) = (state("generic"), Log::in_memory());
    if let Ok(chat::Source::Chat(read)) = chat::open(&mut Upload(bytes), Path::new(path), None)
        && let Ok(reading) =
            chat::into_history(&read, &state, &Options::default(), &Default::default())
    {
        let (mut dice, past) = (hand(), Past { log: &log, tip: Tip::default() });
        let _ = decide::decide(
            &state,
            &Command::Import(reading.import),
            Circumstances::new(&mut dice, &past),
        );
    }
}

/// Foundry's lines of JSON, or a page from Roll20.
pub fn chat(bytes: &[u8]) {
    read_chat(bytes, "file");
}

pub fn leveldb(bytes: &[u8]) {
    read_chat(bytes, "messages");
}

pub fn sheets(bytes: &[u8]) {
    for (text, rules) in
        decode::decode(bytes).iter().flat_map(|text| rules::ALL.map(|rules| (text, rules)))
    {
        let _ = import::sheets::read("file", text, &state(rules.name()), true);
    }
}

/// As it stands, and then with its hashes made good, so that forged bodies reach the audit and the narrator.
pub fn restore(bytes: &[u8]) {
    let _ = Log::in_memory().read_export(crate::store::ExportRows::new(bytes, "file"));
    let (book, mut tip) = (Writer::new(Log::in_memory()), Tip::default());
    for mut row in String::from_utf8_lossy(bytes).lines().flat_map(crate::store::Row::from_json) {
        (row.seq, row.action) = (tip.seq + 1, tip.action + u64::from(row.kind == "declared"));
        row.hash = row.hash_after(&tip.hash);
        tip = row.tip();
        let _ = book.log().append(&row);
    }
    let past = Past { log: book.log(), tip };
    let _ = (book.fill_snapshots(), past.state(), audit(&past, &Default::default(), |_| {}));
    for step in past.walk(1..=tip.action).into_iter().flatten().map_while(Result::ok) {
        step.tell(&step.after);
    }
}

#[test]
fn inputs_that_fuzzing_found_or_started_from() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 8] = [
        ("chat", chat),
        ("leveldb", leveldb),
        ("dice", dice),
        ("script_lines", script_lines),
        ("date", date),
        ("nights", nights),
        ("sheets", sheets),
        ("restore", restore),
    ];
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/fuzz");
    for (name, target) in targets {
        let files: Vec<_> = std::fs::read_dir(folder.join(name))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect();
        assert!(!files.is_empty(), "{name}");
        files.iter().for_each(|file| target(&std::fs::read(file).unwrap()));
    }
}
