//! The planned nights as an iCalendar file (RFC 5545).

use crate::app::scope::Look;
use crate::engine::state::NightState;
use crate::error::Result;
use crate::history::attendance::Attendance;
use crate::text::{and_list, capitalised, printable};

fn escaped(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace(';', "\\;")
        .replace(',', "\\,")
        .replace('\n', "\\n")
}

/// A line may be 75 bytes long, and goes on after a line break and a space.
fn folded(line: &str) -> String {
    let (mut text, mut length) = (String::new(), 0);
    for letter in line.chars() {
        if length + letter.len_utf8() > 75 {
            text.push_str("\r\n ");
            length = 1;
        }
        text.push(letter);
        length += letter.len_utf8();
    }
    text + "\r\n"
}

pub fn planned_nights(record: &Attendance, look: &Look<'_>) -> Result<String> {
    // The same for every copy of the campaign, so that a calendar updates a night and adds no twin.
    let campaign = hex::encode(&look.past.after(1)?.tip.hash[..8]);
    let (title, day) = (escaped(&look.state.campaign.title), "%Y%m%d");
    let mut lines: Vec<String> =
        ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Rollbook//Nights//EN"].map(Into::into).into();
    lines.push(format!("X-WR-CALNAME:{title}"));
    for (date, night) in
        record.nights.iter().filter(|(_, night)| night.state == NightState::Planned)
    {
        let answered = record.answers(*date).into_iter().filter(|(_, names)| !names.is_empty());
        let answers = answered
            .map(|(answer, names)| format!("{}: {}.", capitalised(answer.into()), and_list(names)));
        let about: Vec<String> = night.summary.iter().cloned().chain(answers).collect();
        lines.extend([
            "BEGIN:VEVENT".into(),
            format!("UID:{date}-{campaign}@rollbook"),
            format!("DTSTAMP:{}T000000Z", look.today.format(day)),
            format!("DTSTART;VALUE=DATE:{}", date.format(day)),
            format!("DTEND;VALUE=DATE:{}", date.succ_opt().unwrap_or(*date).format(day)),
            format!("SUMMARY:{title}"),
        ]);
        lines.extend(
            (!about.is_empty()).then(|| format!("DESCRIPTION:{}", escaped(&about.join("\n")))),
        );
        lines.push("END:VEVENT".into());
    }
    lines.push("END:VCALENDAR".into());
    Ok(lines.iter().map(|line| folded(line)).collect())
}
