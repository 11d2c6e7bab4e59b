//! Sets of addresses.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::sort;

/// Whole numbers, as sorted spans that neither overlap nor touch.
#[derive(Clone, Default, PartialEq)]
pub struct Spans(Vec<RangeInclusive<u128>>);

impl Spans {
    pub fn of(mut spans: Vec<RangeInclusive<u128>>) -> Self {
        if !spans.is_sorted_by_key(|span| *span.start()) {
            sort::by_key(&mut spans, |span| *span.start());
        }
        spans.dedup_by(|later, earlier| {
            let touches = *later.start() <= earlier.end().saturating_add(1);
            if touches {
                *earlier = *earlier.start()..=*later.end().max(earlier.end());
            }
            touches
        });
        Self(spans)
    }

    pub fn spans(&self) -> &[RangeInclusive<u128>] {
        &self.0
    }

    pub fn overlaps(&self, span: &RangeInclusive<u128>) -> bool {
        let first = self.0.partition_point(|own| own.end() < span.start());
        self.0.get(first).is_some_and(|own| own.start() <= span.end())
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for span in &self.0 {
            let mut start = Some(*span.start());
            let first = other.0.partition_point(|hole| hole.end() < span.start());
            for hole in other.0[first..].iter().take_while(|hole| hole.start() <= span.end()) {
                left.extend(start.filter(|start| start < hole.start()).map(|start| start..=hole.start() - 1));
                start = hole.end().checked_add(1);
            }
            left.extend(start.filter(|start| start <= span.end()).map(|start| start..=*span.end()));
        }
        Self(left)
    }

    pub fn covers(&self, span: &RangeInclusive<u128>) -> bool {
        let first = self.0.partition_point(|own| own.end() < span.start());
        self.0.get(first).is_some_and(|own| own.start() <= span.start() && span.end() <= own.end())
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Ranges {
    v4: Spans,
    v6: Spans,
}

pub struct Range {
    is_v4: bool,
    addresses: RangeInclusive<u128>,
}

/// Reads `10.0.0.0/8`, or a single address.
pub fn parse(text: &str) -> Option<Range> {
    let (address, length) = match text.split_once('/') {
        Some((address, length)) => (address, Some(length.parse().ok()?)),
        None => (text, None),
    };
    let (number, bits) = match address.parse().ok()? {
        IpAddr::V4(address) => (u128::from(address.to_bits()), u32::BITS),
        IpAddr::V6(address) => (address.to_bits(), u128::BITS),
    };
    let free_bits = bits.checked_sub(length.unwrap_or(bits))?;
    let mask = u128::MAX.checked_shr(u128::BITS - free_bits).unwrap_or(0);
    Some(Range { is_v4: bits == u32::BITS, addresses: (number & !mask)..=(number | mask) })
}

impl Ranges {
    /// Text that is no range is left out.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of_texts(&mut texts.into_iter())
    }

    fn of_texts(texts: &mut dyn Iterator<Item = &str>) -> Self {
        let (mut v4, mut v6) = (Vec::new(), Vec::new());
        for range in texts.filter_map(parse) {
            if range.is_v4 {
                v4.push(range.addresses);
            } else {
                v6.push(range.addresses);
            }
        }
        Self { v4: Spans::of(v4), v6: Spans::of(v6) }
    }

    pub fn covers(&self, text: &str) -> bool {
        parse(text).is_some_and(|range| self.contain(&range))
    }

    pub fn contain(&self, range: &Range) -> bool {
        let spans = if range.is_v4 { &self.v4 } else { &self.v6 };
        spans.covers(&range.addresses)
    }

    pub fn overlap(&self, range: &Range) -> bool {
        let spans = if range.is_v4 { &self.v4 } else { &self.v6 };
        spans.overlaps(&range.addresses)
    }

    pub fn is_world(&self) -> bool {
        self.v4.covers(&(0..=u32::MAX.into())) || self.v6.covers(&(0..=u128::MAX))
    }
}

/// Whether a range is a sixteenth of all addresses or more, as `0.0.0.0/1` is.
pub fn is_vast(text: &str) -> bool {
    let length = text.split_once('/').and_then(|(_, length)| length.parse::<u8>().ok());
    length.is_some_and(|length| length <= 4) && parse(text).is_some()
}

pub fn is_private(text: &str) -> bool {
    static PRIVATE: LazyLock<Ranges> = LazyLock::new(|| {
        Ranges::of(["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"])
    });
    PRIVATE.covers(text)
}
