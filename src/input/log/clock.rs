//! The timestamps that loggers put before each line.

const DAYS_AND_MONTHS: &[&str] = &[
    "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug",
    "Sep", "Oct", "Nov", "Dec",
];
/// As in `Mon, 12 Jan 2026`.
const MOST_DATE_WORDS: usize = 4;

/// What follows a leading time, such as `2026-01-12T09:14:07.1Z `, `[10:02:11] ` or
/// `Mon, 12 Jan 2026 09:14:07 GMT `.
pub fn after_time(line: &str) -> Option<&str> {
    let (mut word, mut rest) = first_word(line);
    for _ in 0..MOST_DATE_WORDS {
        if !is_date(word) {
            break;
        }
        // Some formats pad the day of the month with a space.
        (word, rest) = first_word(rest.trim_start());
    }
    if !is_numeric(word) || word.matches(':').count() < 2 {
        return None;
    }
    let (zone, after_zone) = first_word(rest);
    if matches!(zone.trim_end_matches(']'), "GMT" | "UTC" | "AM" | "PM" | "+0000") {
        rest = after_zone;
    }
    // Terragrunt adds a level, and GitLab a stream number.
    let (tag, after_tag) = first_word(rest);
    Some(match tag.as_bytes() {
        b"STDOUT" | b"STDERR" | b"INFO" | b"WARN" => after_tag.trim_start(),
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] => after_tag,
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b'+', ..] => &rest["00O+".len()..],
        _ => rest,
    })
}

fn is_date(word: &str) -> bool {
    DAYS_AND_MONTHS.contains(&word.trim_matches(['[', ','])) || (is_numeric(word) && !word.contains(':'))
}

fn is_numeric(word: &str) -> bool {
    word.trim_start_matches('[').starts_with(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || "[]-/:.,+TZ".contains(c))
}

pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}
