//! Turns bytes into text. Every file that nodequake reads comes through here.

use std::borrow::Cow;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Some bytes were not valid in the encoding, and became U+FFFD.
    pub is_lossy: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("This holds bytes that are not UTF-8, as in a file saved as Windows-1252. Save it as UTF-8.")]
pub struct NotUnicode;

/// Reads UTF-16 if a byte order mark says so, and UTF-8 otherwise.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match simdutf8::basic::from_utf8(rest) {
            Ok(text) => Decoded { text: text.into(), is_lossy: false },
            Err(_) => Decoded { text: String::from_utf8_lossy(rest), is_lossy: true },
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded<'static> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) => Decoded { text: text.into(), is_lossy: !odd_byte.is_empty() },
        Err(_) => Decoded { text: String::from_utf16_lossy(&units).into(), is_lossy: true },
    }
}

impl<'a> Decoded<'a> {
    /// For JSON, where two lost characters could make different values look equal.
    pub fn strict(self) -> Result<Cow<'a, str>, NotUnicode> {
        if self.is_lossy { Err(NotUnicode) } else { Ok(self.text) }
    }
}
