//! A list that goes into the comment a few items at a time, worst first.

use super::layout::{Layout, Slot};

/// Where a list's items go. The first few are in view, and the rest may be behind a fold.
#[derive(Clone, Copy)]
pub struct Destination {
    pub first: Slot,
    pub in_view: usize,
    pub rest: Slot,
}

impl From<Slot> for Destination {
    fn from(slot: Slot) -> Self {
        Self { first: slot, in_view: 0, rest: slot }
    }
}

/// Items are written only when their turn comes, since most of a large plan never gets one.
pub struct Queue<'a> {
    noun: &'static str,
    destination: Destination,
    length: usize,
    added: usize,
    /// How many of the first items are dangerous.
    pub dangers: usize,
    write: Box<dyn Fn(usize) -> String + 'a>,
    /// Writes a shorter form, for an item that does not fit.
    write_short: Option<Box<dyn Fn(usize) -> String + 'a>>,
}

impl<'a> Queue<'a> {
    pub fn new<T>(
        noun: &'static str,
        destination: impl Into<Destination>,
        items: &'a [T],
        write: impl Fn(&'a T) -> String + 'a,
    ) -> Self {
        Self::numbered(noun, destination, items.len(), move |index| write(&items[index]))
    }

    pub fn numbered(
        noun: &'static str,
        destination: impl Into<Destination>,
        length: usize,
        write: impl Fn(usize) -> String + 'a,
    ) -> Self {
        Self {
            noun,
            destination: destination.into(),
            length,
            added: 0,
            dangers: 0,
            write: Box::new(write),
            write_short: None,
        }
    }

    pub fn with_dangers(self, dangers: usize) -> Self {
        Self { dangers, ..self }
    }

    pub fn or_shorter(self, write_short: impl Fn(usize) -> String + 'a) -> Self {
        Self { write_short: Some(Box::new(write_short)), ..self }
    }

    /// Adds items until `total` of them are in, or one does not fit. Returns whether all fitted.
    pub fn fill(&mut self, layout: &mut Layout, total: usize) -> bool {
        while self.added < total.min(self.length) {
            if !self.add_next(layout) {
                return false;
            }
            self.added += 1;
        }
        true
    }

    fn add_next(&self, layout: &mut Layout) -> bool {
        let Destination { first, in_view, rest } = self.destination;
        let slot = if self.added < in_view { first } else { rest };
        if layout.add(slot, &(self.write)(self.added)) {
            return true;
        }
        let Some(write_short) = &self.write_short else { return false };
        let fits = layout.add(slot, &write_short(self.added));
        if fits {
            layout.leave_out(1, "long snippet");
        }
        fits
    }

    /// Counts what was never added.
    pub fn close(&self, layout: &mut Layout) {
        layout.leave_out(self.length - self.added, self.noun);
    }
}
