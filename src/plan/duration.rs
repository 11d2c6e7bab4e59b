//! Durations as Go and Google's APIs write them.

/// Reads a duration such as `1h30m` or `3600s`, in whole seconds.
pub fn seconds(text: &str) -> Option<u32> {
    if text.is_empty() {
        return None;
    }
    let mut total: u32 = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let unit_start = rest.find(|c: char| c.is_ascii_alphabetic())?;
        let (number, from_unit) = rest.split_at(unit_start);
        rest = from_unit.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let unit = &from_unit[..from_unit.len() - rest.len()];
        total = total.checked_add(seconds_in(number, unit)?)?;
    }
    Some(total)
}

fn seconds_in(number: &str, unit: &str) -> Option<u32> {
    let seconds_per_unit: u64 = match unit {
        "h" => 3600,
        "m" => 60,
        "s" => 1,
        "ms" => 0,
        _ => return None,
    };
    // Counting in thousandths keeps a fraction such as `1.1h` exact.
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let thousandths: u64 = format!("{whole}{fraction:0<3.3}").parse().ok()?;
    (thousandths.checked_mul(seconds_per_unit)? / 1000).try_into().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_go_durations() {
        let read = ["45m", "1h30m5s", "1.5h", "3600.5s", "", "5", "1d"].map(super::seconds);
        assert_eq!(read, [Some(2700), Some(5405), Some(5400), Some(3600), None, None, None]);
    }
}
