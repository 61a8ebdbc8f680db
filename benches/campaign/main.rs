//! `cargo bench`: whole processes, on generated campaigns of 100 to 1,000,000 events, beside the floor.
//! `cargo bench -- dragonquest` measures one game. Logs and scripts are kept under `target/tmp`.

mod table;

use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SIZES: [u64; 4] = [100, 10_000, 100_000, 1_000_000];
const LONG_RUNS: usize = 3;
const SHORT_RUNS: usize = 101;

fn rollbook(log: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollbook"));
    command
        .env("ROLLBOOK_LOG", log)
        .env("ROLLBOOK_NOW", "2026-01-06T19:00:00+00:00")
        .current_dir(log.parent().expect("a folder"));
    command
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

fn time(log: &Path, line: &str) -> f64 {
    let started = Instant::now();
    assert!(
        rollbook(log)
            .args(line.split(' '))
            .stdout(Stdio::null())
            .status()
            .expect("it runs")
            .success(),
        "{line}"
    );
    started.elapsed().as_secs_f64()
}

/// The most memory that a command holds, in MB, as Linux reports it. Watching takes time, so it is a run of its own.
fn memory(log: &Path, line: &str) -> Option<u64> {
    let mut child =
        rollbook(log).args(line.split(' ')).stdout(Stdio::null()).spawn().expect("it runs");
    let mut peak = None;
    while child.try_wait().expect("it is ours").is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = peak.max(
            status
                .split("VmHWM:")
                .nth(1)
                .and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok()),
        );
        std::thread::sleep(Duration::from_millis(1));
    }
    peak.map(|kibibytes| kibibytes * 1024 / 1_000_000)
}

/// Reads every row, parses its JSON and hashes it, on one thread. Gives the seconds, the rows and their mean body size.
fn floor(log: &Path) -> rusqlite::Result<(f64, u64, u64)> {
    let started = Instant::now();
    let db = rusqlite::Connection::open(log)?;
    let mut select =
        db.prepare("SELECT seq, action, at, kind, version, body, hash FROM events ORDER BY seq")?;
    let (mut rows, mut hash, mut count, mut bytes) = (select.query([])?, [0; 32], 0, 0);
    while let Some(row) = rows.next()? {
        let (number, text) = (
            |column| row.get::<_, i64>(column),
            |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?),
        );
        let (head, body) = (
            format!("{}\n{}\n{}\n{}\n{}\n", number(0)?, number(1)?, text(2)?, text(3)?, number(4)?),
            text(5)?,
        );
        std::hint::black_box(serde_json::from_str::<serde_json::Value>(body).expect("JSON"));
        hash = Sha256::new()
            .chain_update(hash)
            .chain_update(head)
            .chain_update(body)
            .finalize()
            .into();
        assert_eq!(row.get_ref(6)?.as_blob()?, hash);
        (count, bytes) = (count + 1, bytes + body.len() as u64);
    }
    Ok((started.elapsed().as_secs_f64(), count, bytes / count))
}

const LONG_WORK: [&str; 5] =
    ["run script.txt", "audit", "wiki", "wiki --format html", "wiki --format markdown"];

/// Takes away what a line is about to make.
fn clear(log: &Path, line: &str) {
    let _ = std::fs::remove_dir_all(log.with_file_name("wiki"));
    let _ = line.starts_with("run").then(|| std::fs::remove_file(log));
}

/// The seconds of the floor and of each long job, for each log. Every round goes through all the
/// sizes, with floors in between, so that a busy spell on the machine falls on all alike.
fn long_work(logs: &[(PathBuf, table::Script)]) -> Vec<Vec<f64>> {
    let mut seconds = vec![vec![Vec::new(); LONG_WORK.len() + 1]; logs.len()];
    for (row, line) in (1..).zip(LONG_WORK).collect::<Vec<_>>().repeat(LONG_RUNS) {
        for ((log, _), seconds) in logs.iter().zip(&mut seconds) {
            clear(log, line);
            seconds[row].push(time(log, line));
            seconds[0].extend((row % 2 == 1).then(|| floor(log).expect("the log reads").0));
        }
    }
    seconds.into_iter().map(|rows| rows.into_iter().map(median).collect()).collect()
}

/// One command at a time, in milliseconds, going round the logs so that all meet the same machine.
fn short_work(logs: &[(PathBuf, table::Script)]) {
    let names = ["roll", "attack", "undo", "status", "explain", "replay"];
    let mut seconds = vec![vec![Vec::new(); logs.len()]; names.len()];
    for (log, _) in logs {
        for line in [
            "fight end",
            "night end",
            "night start 2070-01-07",
            "character add Sparring",
            "foe add Dummy",
            "fight start Bench Sparring Dummy",
        ] {
            // The first two are refused where the script stopped outside a fight or a night.
            let _ = rollbook(log)
                .args(line.split(' '))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
        }
    }
    for run in 0..SHORT_RUNS {
        for (size, (log, script)) in logs.iter().enumerate() {
            let anywhere = |numbers: &[u64]| numbers[run * numbers.len() / SHORT_RUNS];
            let (explain, replay) = (
                format!("explain {}", anywhere(&script.blows)),
                format!("replay {}", anywhere(&script.fights)),
            );
            for (seconds, line) in seconds.iter_mut().zip([
                "roll 2d6",
                "attack Sparring Dummy",
                "undo",
                "status",
                &explain,
                &replay,
            ]) {
                seconds[size].push(time(log, line) * 1000.0);
            }
        }
    }
    println!(
        "\n| One command, ms | 100 | 10,000 | 100,000 | 1,000,000 | Last over first | 90th percentile at 1,000,000 |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, sizes) in names.iter().zip(seconds) {
        let mut largest = sizes[sizes.len() - 1].clone();
        largest.sort_by(f64::total_cmp);
        let medians: Vec<f64> = sizes.into_iter().map(median).collect();
        let cells: String = medians.iter().map(|ms| format!(" {ms:.1} |")).collect();
        println!(
            "| `{name}` |{cells} {:.2} | {:.1} |",
            medians[medians.len() - 1] / medians[0],
            largest[SHORT_RUNS * 9 / 10]
        );
    }
}

fn measure(game: &str) {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join(game);
    let played = table::play(game, &home, SIZES[SIZES.len() - 1]);
    let prepare = |size: u64| {
        let (folder, script) = (home.join(size.to_string()), played.first(size));
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(folder.join("script.txt"), &script.text))
            .expect("room for the script");
        (folder.join("bench.rollbook"), script)
    };
    let logs = SIZES.map(prepare);
    let all = long_work(&logs);
    let (largest, script) = &logs[logs.len() - 1];
    let (_, events, body) = floor(largest).expect("the log reads");
    let (nights, megabytes) = (
        script.text.matches("night start").count(),
        largest.metadata().map_or(0, |file| file.len() / 1_000_000),
    );
    println!(
        "\n{game}: {events} events of {body} bytes, {nights} nights, {} fights, {megabytes} MB\n",
        script.fights.len()
    );
    println!(
        "| Whole log, s | 10,000 | 100,000 | 1,000,000 | Over the floor | Last over the one before | Peak MB |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (row, line) in ["floor"].into_iter().chain(LONG_WORK).enumerate() {
        let (small, middle, seconds) = (all[1][row], all[2][row], all[3][row]);
        clear(largest, line);
        let peak = (row > 0)
            .then(|| memory(largest, line))
            .flatten()
            .map(|peak| peak.to_string())
            .unwrap_or_default();
        println!(
            "| `{line}` | {small:.3} | {middle:.2} | {seconds:.2} | {:.1} | {:.1} | {peak} |",
            seconds / all[3][0],
            seconds / middle
        );
    }
    short_work(&logs);
}

fn main() {
    let games = ["serpentine", "dragonquest"];
    let asked: Vec<String> =
        std::env::args().filter(|argument| games.contains(&argument.as_str())).collect();
    // `cargo test --all-targets` runs this too, but without --bench.
    if std::env::args().any(|argument| argument == "--bench") {
        games
            .into_iter()
            .filter(|game| asked.is_empty() || asked.iter().any(|name| name == game))
            .for_each(measure);
    }
}
