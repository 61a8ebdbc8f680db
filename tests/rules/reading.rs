//! Plays one command and reads what came of it.

pub use super::table::Played;
use super::table::{Table, sorted};
use serde_json::Value;

pub const NONE: [&str; 0] = [];

/// Logs a command that must use every face typed for it, so each test also pins the number of dice.
#[track_caller]
pub fn play(table: &Table, line: &str) -> Played {
    let played = table.run(line);
    assert_eq!(played.spare, 0, "{line}: a die was not needed");
    played
}

/// Plays a command on a copy, leaving this table as it was.
#[track_caller]
pub fn try_out(table: &Table, line: &str) -> Played {
    play(&table.copy(), line)
}

/// A copy of the table after a command.
#[track_caller]
pub fn after(table: &Table, line: &str) -> Table {
    let copy = table.copy();
    play(&copy, line);
    copy
}

/// A copy of the table after a script.
#[track_caller]
pub fn given(table: &Table, script: &str) -> Table {
    let copy = table.copy();
    copy.script(script);
    copy
}

pub fn round(table: &Table) -> i64 {
    table.status()["fight"]["round"].as_i64().expect("a fight")
}

/// In alphabetical order.
pub fn yet_to_act(table: &Table) -> Vec<String> {
    sorted(&table.status()["fight"]["yet_to_act"])
}

impl Played {
    pub fn all(&self, kind: &str) -> Vec<Value> {
        let events = self.events.iter().filter(|event| event.kind() == kind);
        events.map(|event| serde_json::to_value(event).unwrap()).collect()
    }

    /// The result of the command's own roll.
    #[track_caller]
    pub fn result(&self) -> String {
        self.all("resolved")[0]["result"].as_str().expect("a result").to_owned()
    }

    /// The first sum of this name in the working.
    #[track_caller]
    pub fn sum(&self, name: &str) -> Value {
        let resolved = self.all("resolved");
        let mut sums = resolved.iter().filter_map(|body| body["working"].as_array()).flatten();
        let found = sums.find(|sum| sum["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} in {resolved:?}")).clone()
    }

    #[track_caller]
    pub fn total(&self, name: &str) -> i64 {
        self.sum(name)["total"].as_i64().unwrap()
    }

    /// The remarks on the command's own roll, in lower case.
    pub fn remarks(&self) -> String {
        self.all("resolved")[0]["remarks"].to_string().to_lowercase()
    }

    /// The points that damage took from pools, over all targets.
    pub fn lost(&self) -> i64 {
        self.all("damaged").iter().map(|body| body["lost"].as_i64().unwrap()).sum()
    }

    pub fn dice(&self) -> usize {
        self.all("rolled").iter().map(|body| body["faces"].as_array().unwrap().len()).sum()
    }
}
