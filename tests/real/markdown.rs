use crate::mediawiki::text_of;
use crate::support::Table;
use crate::support::campaigns::{assert_reads_as_typed, demo_campaigns, hostile_campaign};

/// A page as GitHub's parser renders it, with the extensions that GitHub turns on.
fn rendered(table: &Table, stem: &str) -> String {
    let mut parser = table.program("cmark-gfm");
    for extension in ["table", "strikethrough", "autolink", "tasklist", "footnotes"] {
        parser.args(["--extension", extension]);
    }
    let ran = Table::finish(parser.args(["--unsafe", &format!("wiki/{stem}.md")]), "");
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out
}

#[test]
#[ignore = "needs cmark-gfm"]
fn names_and_notes_read_as_typed() {
    let table = hostile_campaign();
    table.ok("wiki --format markdown");
    assert_reads_as_typed(|stem| text_of(&rendered(&table, stem)));
}

#[test]
#[ignore = "needs cmark-gfm"]
fn both_demo_campaigns_render_with_no_stray_markup() {
    for table in demo_campaigns() {
        for page in table.json("wiki --format markdown")["pages"].as_array().unwrap() {
            let stem = page["file"].as_str().unwrap().trim_end_matches(".md");
            let text = text_of(&rendered(&table, stem));
            // The Audit page ends with a shell script, which has these marks of its own.
            let prose = text.split("run this in bash").next().unwrap();
            for mark in ["**", "](", "| ", "\\", "\n- ", "# "] {
                assert!(!prose.contains(mark), "{mark:?} in {stem}: {prose}");
            }
        }
    }
}
