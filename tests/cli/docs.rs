//! The manual's examples are run, and its command reference is generated.

use crate::support::{BINARY, Table, project_file};
use crate::terminal::commands;
use std::path::PathBuf;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(project_file("docs")).unwrap().map(|file| file.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([project_file("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each command in a page's `console` blocks, with the lines shown after it.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut examples: Vec<(String, Vec<&str>)> = Vec::new();
    for line in page
        .split("```console\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines())
    {
        match (line.strip_prefix("$ "), line.strip_prefix("> "), examples.last_mut()) {
            (Some(command), ..) => examples.push((command.into(), Vec::new())),
            (_, Some(more), Some((command, _))) => command.extend(["\n", more]),
            (.., last) => last.expect("a command comes first").1.push(line),
        }
    }
    examples
}

/// A line of `...` stands for any lines.
fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skip| fits(rest, &printed[skip..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[cfg(unix)]
#[test]
fn every_example_runs_and_prints_what_is_shown() {
    let path = format!(
        "{}:{}",
        std::path::Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut checked = 0;
    for (name, page) in pages() {
        let (examples, table) = (examples(&page), Table::empty());
        let script: String =
            examples.iter().map(|(command, _)| format!("{command}\necho \"@@$?@@\"\n")).collect();
        let mut bash = table.program("bash");
        bash.env("PATH", &path).env("ROLLBOOK_NOW", "2026-01-06T19:00:00+00:00");
        let out = Table::finish(
            bash.args(["-c", &format!("exec 2>&1; mkdir here; cd here\n{script}")]),
            "",
        )
        .out;
        let parts: Vec<&str> = out.split("@@").collect();
        assert_eq!(parts.len(), 2 * examples.len() + 1);
        for ((command, shown), ran) in examples.iter().zip(parts.chunks(2)) {
            let printed: Vec<&str> = ran[0].trim_start_matches('\n').lines().collect();
            assert!(
                ran[1] == "0" && (shown.is_empty() || fits(shown, &printed)),
                "{}: {command}\n{}",
                name.display(),
                ran[0]
            );
            checked += 1;
        }
    }
    assert!(checked > 50);
}

#[test]
fn every_link_leads_to_a_file() {
    for (name, page) in pages() {
        for target in page.split("](").skip(1).map(|link| link.split([')', '#']).next().unwrap()) {
            assert!(name.parent().unwrap().join(target).exists(), "{}: {target}", name.display());
        }
    }
}

#[test]
fn the_command_reference_is_current() {
    let path = project_file("docs/commands.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut reference = page[..page.find("-->\n").unwrap() + 4].to_owned();
    let shared = commands(&Table::new("generic", ""));
    for (rules, heading) in [
        ("generic", "Every game"),
        ("serpentine", "Swords of the Serpentine"),
        ("dragonquest", "DragonQuest"),
    ] {
        let table = Table::new(rules, "");
        reference += &format!("\n## {heading}\n");
        for command in commands(&table)
            .iter()
            .filter(|command| rules == "generic" || !shared.contains(command))
        {
            // The short help has a line a flag, and the long one has the whole description.
            let (short, long) =
                (table.ok(&format!("{command} -h")), table.ok(&format!("{command} --help")));
            if !short.contains("Commands:") {
                let (about, usage) =
                    (long.split("Usage:").next().unwrap(), &short[short.find("Usage:").unwrap()..]);
                let lines = usage.lines().map(str::trim_end).filter(|line| {
                    let is_bare_name = line.starts_with(' ')
                        && !line.trim().contains(' ')
                        && line.contains(['<', '[']);
                    !is_bare_name
                        && !line.contains("--help")
                        && !["", "Options:", "Arguments:"].contains(line)
                });
                reference += &format!(
                    "\n### {command}\n\n{about}```text\n{}\n```\n",
                    lines.collect::<Vec<_>>().join("\n")
                );
            }
        }
    }
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &reference).unwrap();
    } else {
        assert!(page == reference, "docs/commands.md is out of date: run `UPDATE=1 cargo test`");
    }
}

#[test]
fn imports_point_one_way_as_the_architecture_page_lists_them() {
    let page = std::fs::read_to_string(project_file("docs/architecture.md")).unwrap();
    let rows = page
        .split("| Module |")
        .nth(1)
        .unwrap()
        .lines()
        .skip(2)
        .take_while(|line| !line.is_empty());
    let layers: Vec<Vec<&str>> = rows
        .map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect())
        .collect();
    let mut files = vec![project_file("src")];
    while let Some(path) = files.pop() {
        let relative = path.strip_prefix(project_file("src")).unwrap().with_extension("");
        let layer =
            layers.iter().position(|names| names.iter().any(|name| relative.starts_with(name)));
        if path.is_dir() {
            files.extend(std::fs::read_dir(path).unwrap().map(|file| file.unwrap().path()));
        } else if let Some(layer) = layer.filter(|_| !relative.ends_with("catalogue")) {
            let source = std::fs::read_to_string(&path).unwrap();
            assert_eq!(
                layers[..layer]
                    .concat()
                    .iter()
                    .find(|above| source.contains(&format!("crate::{above}::"))),
                None,
                "{}",
                path.display()
            );
            assert!(
                relative.starts_with("log") || !source.contains("rusqlite"),
                "{}",
                path.display()
            );
            assert!(
                relative.starts_with("cli") || !source.contains("println!"),
                "{}",
                path.display()
            );
        }
    }
    assert_eq!(layers.len(), 11);
}
