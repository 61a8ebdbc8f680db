use crate::cli::console::Console;
use crate::cli::grammar::Plan;
use crate::cli::session::Session;
use crate::engine::event::Event;
use crate::error::Result;
use crate::history::dice_stats::{Counts, Histogram};
use crate::history::story::Cast;
use serde_json::json;

/// Show how each player's dice have fallen
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook dice-stats --by Ana")]
pub struct DiceStats {
    /// Only this player's or character's
    #[arg(long, short, value_name = "NAME")]
    by: Option<String>,
    /// Only this night's
    #[arg(long, short, value_name = "DATE")]
    night: Option<String>,
}

impl DiceStats {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |session| self.show(session))
    }

    fn show(self, session: &mut Session) -> Result<()> {
        let (scope, mut output) = session.look()?;
        let (past, cast) = (&scope.past, Cast::of(&scope.state));
        let by = self.by.map(|name| scope.state.find_actor(&name)).transpose()?;
        let mut counts = Counts::default();
        for span in self.night.map_or(Ok(vec![1..=past.tip.action]), |night| {
            scope.night_spans(&night).map(|(_, spans)| spans)
        })? {
            for found in past.of_kind_in(
                "rolled",
                past.after(span.start() - 1)?.tip.seq..=past.after(*span.end())?.tip.seq,
            ) {
                match found?.1 {
                    Event::Rolled(rolled) if by.is_none_or(|by| by.covers(rolled.by)) => {
                        counts.add(&rolled)
                    }
                    _ => {}
                }
            }
        }
        let histograms = counts.histograms();
        let json = |h: &Histogram| {
            let bars = h.bars.iter().map(
                |bar| json!({ "faces": bar.label(), "seen": bar.seen, "expected": bar.expected }),
            );
            json!({
                "by": h.owner(&cast), "sides": h.die.sides, "source": if h.die.typed { "typed" } else { "seeded" },
                "rolls": h.rolls, "mean": h.mean, "bars": bars.collect::<Vec<_>>(),
                "p_value": h.p_value, "unusual": h.unusual, "verdict": h.verdict(),
            })
        };
        output.show(
            || json!({ "dice": histograms.iter().map(json).collect::<Vec<_>>() }),
            |out| {
                histograms.iter().for_each(|histogram| print(out, histogram, &cast));
                out.line(if histograms.is_empty() {
                    "No dice have been rolled."
                } else {
                    "| marks the count expected of fair dice. Undone rolls count too."
                });
            },
        )
    }
}

fn print(out: &mut Console, histogram: &Histogram, cast: &Cast<'_>) {
    out.heading(&format!("{}, {}", histogram.owner(cast), histogram.caption()));
    let scale = (30.0 / histogram.tallest()).min(3.0);
    for bar in &histogram.bars {
        let (seen, expected) =
            ((bar.seen as f64 * scale).round() as usize, (bar.expected * scale).round() as usize);
        let drawn: String = (0..=30)
            .map(|at| {
                if at == expected {
                    '|'
                } else if at < seen + usize::from(at > expected) {
                    '#'
                } else {
                    ' '
                }
            })
            .collect();
        out.line(&format!(
            "{:>14} {drawn} {:>6} (expected {:.1})",
            bar.label(),
            bar.seen,
            bar.expected
        ));
    }
    out.indented(2, &histogram.verdict());
    out.blank();
}
