//! Signs of life during long work. They show only on a terminal, and clear themselves away.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

/// Going through this many events takes long enough to show.
pub const MANY_EVENTS: u64 = 50_000;

fn styled(bar: ProgressBar, template: &str, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// A bar, for work that is long enough to need one.
pub fn bar(doing: &'static str, total: u64, worth_showing: u64) -> ProgressBar {
    if total < worth_showing {
        return ProgressBar::hidden();
    }
    styled(ProgressBar::new(total), "{msg} {bar:40} {percent}%", doing)
}

/// A count, for work whose size is not known ahead.
pub fn counter(counting: &'static str) -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {msg}: {pos}", counting)
}

/// Runs work that cannot say how far it has got, with a spinner if it is long.
pub fn spinning<T>(doing: &'static str, is_long: bool, work: impl FnOnce() -> T) -> T {
    let _spinner = is_long.then(|| {
        let spinner = styled(ProgressBar::new_spinner(), "{spinner} {msg}", doing);
        spinner.tick();
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner
    });
    work()
}
