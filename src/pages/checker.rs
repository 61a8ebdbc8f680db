//! `check.html`: one file that checks an export in a browser, and shares no code with the audit.

macro_rules! part {
    ($name:literal) => {
        include_str!(concat!("../../templates/check/", $name))
    };
}

/// The checking code and any more parts, in a scope of their own.
macro_rules! script {
    ($($more:literal)?) => {
        concat!(
            "(() => {\n\"use strict\";\n",
            part!("primitives.js"),
            part!("rows.js"),
            part!("tally.js"),
            part!("seals.js"),
            part!("secrets.js"),
            part!("amends.js"),
            part!("check.js"),
            $(part!($more),)?
            "})();\n"
        )
    };
}

/// The exact text of the page's one script element, for a content security policy to hash.
pub const PAGE_SCRIPT: &str = script!("page.js");
/// The exact text of its one style element.
pub const PAGE_STYLE: &str = part!("page.css");

pub fn check_page() -> String {
    part!("page.html").replacen("<style>", &format!("<style>{PAGE_STYLE}"), 1).replacen(
        "<script>",
        &format!("<script>{PAGE_SCRIPT}"),
        1,
    )
}

/// The checks without the page. It defines `window.rollbookCheck`, and nothing else.
pub const SCRIPT: &str = script!();
