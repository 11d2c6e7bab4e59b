//! Patterns of plan names and resource types.

/// Whether the pattern covers the whole text. `*` stands for any characters, slashes too, and is the
/// only special character, because a plan's name may hold brackets and question marks.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let Some(mut rest) = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end)) else {
        return false;
    };
    for piece in middle.split('*') {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_characters() {
        for (pattern, text) in [
            ("*", ""),
            ("prod/*", "prod/eu/plan.json"),
            ("*/prod/*", "envs/prod/a"),
            ("a*b*c", "abc"),
            ("[a]", "[a]"),
        ] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [
            ("prod", "prod/a"),
            ("prod/*", "envs/prod/a"),
            ("ab*ba", "aba"),
            ("a*b*b*c", "abc"),
            ("a?", "ab"),
        ] {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }
}
