//! Fills a comment up to its size. Items are added in order of importance, and come out in reading order.

use crate::groups::Map;
use crate::prose::count;

/// The most that the note on what was left out can take, in bytes.
pub const NOTE_SIZE: usize = 300;
/// The note names this many kinds of thing, worst first, so that it stays within its size.
const MOST_KINDS: usize = 5;

/// What stands around some items. It is written only if it holds one, so nothing is left open or empty.
#[derive(Clone, Default)]
pub struct Frame {
    pub opening: String,
    pub closing: String,
}

impl Frame {
    pub fn new(opening: &str, closing: &str) -> Self {
        Self { opening: opening.into(), closing: closing.into() }
    }

    fn size(&self) -> usize {
        self.opening.len() + self.closing.len()
    }
}

/// A place for items, such as a table.
#[derive(Clone, Copy)]
pub struct Slot {
    region: usize,
    part: usize,
}

/// A fold, or a stretch of the comment without one.
struct Region {
    frame: Frame,
    parts: Vec<Part>,
}

struct Part {
    frame: Frame,
    text: String,
}

impl Region {
    fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.text.is_empty())
    }
}

pub struct Layout {
    regions: Vec<Region>,
    room: usize,
    /// How many things had no room, by their noun.
    left_out: Map<&'static str, usize>,
}

impl Layout {
    pub fn new(size: usize) -> Self {
        Self { regions: Vec::new(), room: size, left_out: Map::default() }
    }

    /// Starts a region below the others. The slots that are made next are inside it.
    pub fn region(&mut self, frame: Frame) {
        self.regions.push(Region { frame, parts: Vec::new() });
    }

    pub fn slot(&mut self, frame: Frame) -> Slot {
        let region = self.regions.len() - 1;
        let parts = &mut self.regions[region].parts;
        parts.push(Part { frame, text: String::new() });
        Slot { region, part: parts.len() - 1 }
    }

    /// A slot in a region of its own.
    pub fn section(&mut self, frame: Frame) -> Slot {
        self.region(Frame::default());
        self.slot(frame)
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// Adds all of an item or none of it.
    pub fn add(&mut self, slot: Slot, item: &str) -> bool {
        if item.is_empty() {
            return true;
        }
        let region = &mut self.regions[slot.region];
        let mut size = item.len();
        if region.is_empty() {
            size += region.frame.size();
        }
        let part = &mut region.parts[slot.part];
        if part.text.is_empty() {
            size += part.frame.size();
        }
        if size > self.room {
            return false;
        }
        self.room -= size;
        part.text.push_str(item);
        true
    }

    pub fn leave_out(&mut self, number: usize, noun: &'static str) {
        if number > 0 {
            *self.left_out.get_or_default(noun) += number;
        }
    }

    pub fn is_whole(&self) -> bool {
        self.left_out.is_empty()
    }

    pub fn finish(self) -> String {
        let mut text = String::new();
        for region in self.regions.iter().filter(|region| !region.is_empty()) {
            text += &region.frame.opening;
            for part in region.parts.iter().filter(|part| !part.text.is_empty()) {
                text.extend([&part.frame.opening, &part.text, &part.frame.closing].map(String::as_str));
            }
            text += &region.frame.closing;
        }
        if !self.is_whole() {
            text += &self.note();
        }
        text.truncate(text.trim_end().len());
        text + "\n"
    }

    fn note(&self) -> String {
        let kinds = self.left_out.iter().take(MOST_KINDS).map(|(noun, number)| count(*number, noun));
        let more = if self.left_out.len() > MOST_KINDS { " and more" } else { "" };
        let what = kinds.collect::<Vec<_>>().join(", ");
        format!("**Left out for size:** {what}{more}. `nodequake explain --all` shows everything.\n")
    }
}
