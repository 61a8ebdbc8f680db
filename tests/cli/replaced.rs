//! A sync client replaces or removes the log while the prompt has it open.

use crate::forgery::shared;
use crate::support::{LOG, Table, has};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

struct Prompt(Child, BufReader<ChildStdout>);

impl Prompt {
    /// It has logged a note and a secret.
    fn open(table: &Table) -> Self {
        let mut play = table.command(&["play", "--json"]);
        play.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = play.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut prompt = Self(child, replies);
        prompt.logs("note ours");
        prompt.logs("note hush --secret");
        prompt
    }

    fn types(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn logs(&mut self, line: &str) {
        self.types(line);
        let mut reply = String::new();
        self.1.read_line(&mut reply).unwrap();
        has(&reply, line.split(' ').nth(1).filter(|_| !line.contains("--")).unwrap_or("events"));
    }

    /// Gives all its errors and notices.
    fn leaves(mut self) -> String {
        drop(self.0.stdin.take());
        String::from_utf8(self.0.wait_with_output().unwrap().stderr).unwrap()
    }
}

fn assert_rescued(table: &Table) {
    has(&table.ok("audit --log test.rescued-1"), "nothing wrong in 4 actions");
    has(&table.ok("log --log test.rescued-1"), "ours");
    has(&table.ok("reveal 4 --log test.rescued-1"), "hush");
    assert!(!table.path("test.rescued-2").exists());
}

#[test]
fn a_copy_that_has_gone_its_own_way_is_noticed_and_neither_loses_an_action() {
    for by_renaming in [false, true] {
        let table = Table::new("generic", "note first");
        let other = table.copy();
        // As many writes as the prompt's, so that SQLite's own count of changes is the same.
        other.ok("note theirs");
        other.ok("note hers --secret");
        let mut prompt = Prompt::open(&table);
        match by_renaming {
            true => std::fs::rename(other.path(LOG), table.path(LOG)).unwrap(),
            false => drop(std::fs::copy(other.path(LOG), table.path(LOG)).unwrap()),
        }
        prompt.types("note refused");
        prompt.logs("note after");
        let said = prompt.leaves();
        has(
            &said,
            "replaced by a copy that lacks the last 2 actions and has 2 actions of its own, after #2",
        );
        has(&said, "saved as test.rescued-1");
        assert_rescued(&table);
        let log = table.ok("log");
        assert!(
            log.contains("theirs") && log.contains("after") && !log.contains("refused"),
            "{log}"
        );
        has(&table.ok("audit"), "nothing wrong");
    }
}

#[test]
fn whatever_becomes_of_the_file_it_is_saved_even_if_the_next_word_is_quit() {
    let another =
        |table: &Table, other: Table| drop(std::fs::copy(other.path(LOG), table.path(LOG)));
    type Mishap<'a> = (&'a dyn Fn(&Table), &'a str);
    let mishaps: [Mishap<'_>; 5] = [
        (&|table| std::fs::remove_file(table.path(LOG)).unwrap(), "was moved or removed"),
        (&|table| table.write(LOG, "half"), "replaced by a file that cannot be read"),
        (&|table| another(table, shared(table)), "replaced by a copy without the seed"),
        (&|table| another(table, Table::new("generic", "note first")), "lacks the last 2 actions,"),
        (&|table| another(table, Table::new("serpentine", "")), "another campaign's log"),
    ];
    for (mishap, because) in mishaps {
        let table = Table::new("generic", "note first");
        let prompt = Prompt::open(&table);
        mishap(&table);
        has(&prompt.leaves(), because);
        assert_rescued(&table);
    }
}

#[test]
fn play_goes_on_in_a_copy_that_continues_the_log() {
    let table = Table::new("generic", "note first");
    let mut prompt = Prompt::open(&table);
    let other = table.copy();
    other.ok("note theirs");
    std::fs::rename(other.path(LOG), table.path(LOG)).unwrap();
    prompt.logs("note after");
    has(&prompt.leaves(), "replaced by a copy that holds all that it did");
    has(&table.ok("audit"), "nothing wrong in 6 actions");
    assert!(!table.path("test.rescued-1").exists());
}
