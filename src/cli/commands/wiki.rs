use crate::cli::grammar::Plan;
use crate::cli::progress;
use crate::cli::session::Session;
use crate::error::Result;
use crate::pages::{self, Format};
use crate::text::count;
use serde_json::json;
use std::path::PathBuf;

/// Write the campaign's pages: wiki text, a web site or Markdown
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook wiki --format html --out site")]
pub struct Wiki {
    /// The folder; only files that Rollbook wrote there are replaced or removed
    #[arg(long, short, value_name = "DIR", default_value = "wiki")]
    out: PathBuf,
    /// What to write them as
    #[arg(long, short, default_value = "mediawiki", ignore_case = true)]
    format: Format,
    /// Print one page instead: its title, or Talk, a date or a character's name
    #[arg(long, short, value_name = "TITLE")]
    page: Option<String>,
}

impl Wiki {
    pub fn plan(self) -> Result<Plan> {
        Plan::outside(move |session| self.write(session))
    }

    fn write(self, session: &mut Session) -> Result<()> {
        let (scope, mut output) = session.look()?;
        if let Some(title) = &self.page {
            let page = |title: &str| pages::one_page(&scope.past, &scope.state, self.format, title);
            let (title, text) = page(title)
                .or_else(|error| page(&scope.night(title).map_err(|_| error)?.to_string()))?;
            return output.show(|| json!({ "title": title, "text": text }), |out| out.raw(&text));
        }
        let progress = progress::bar("Writing pages", scope.past.tip.seq, 20_000);
        let written =
            pages::write_folder(&scope.past, &scope.state, self.format, &self.out, &|seq| {
                progress.set_position(seq)
            })?;
        drop(progress);
        for name in &written.left_alone {
            output.out.notice(&format!("{name} is not as Rollbook wrote it, and was left alone. Move it away to have it written."));
        }
        let pages =
            written.pages.iter().map(|(title, file)| json!({ "title": title, "file": file }));
        let first = if self.format == Format::Mediawiki { "talk" } else { "index" };
        output.show(
            || json!({ "folder": self.out.to_string_lossy(), "pages": pages.collect::<Vec<_>>(), "removed": written.removed, "left_alone": written.left_alone }),
            |out| {
                let start = self.out.join(format!("{first}.{}", self.format.extension()));
                out.line(&format!("Wrote {}. Start with {}", count(written.pages.len(), "page"), start.display()));
            },
        )
    }
}
