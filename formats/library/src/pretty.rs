//! The layout of JSON text: indented, but with a run of numbers kept on one line.

use std::io::{Result, Write};

use serde_json::ser::Formatter;

/// An open array or object.
#[derive(Debug, Clone, Copy, Default)]
struct Level {
    has_items: bool,
    /// Decided by the first item: an array of numbers or flags stays on its line.
    is_inline: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Pretty {
    levels: Vec<Level>,
    /// An array has been opened, and what its first item is has yet to show.
    first_item_pending: bool,
}

impl Pretty {
    fn new_line<W: ?Sized + Write>(&self, writer: &mut W) -> Result<()> {
        writer.write_all(b"\n")?;
        self.levels.iter().try_for_each(|_| writer.write_all(b"  "))
    }

    /// Starts a string, array or object: as a first item, it puts its array on several lines.
    fn begin_long_value<W: ?Sized + Write>(&mut self, writer: &mut W, open: &[u8]) -> Result<()> {
        if std::mem::take(&mut self.first_item_pending) {
            if let Some(level) = self.levels.last_mut() {
                level.is_inline = false;
            }
            self.new_line(writer)?;
        }
        writer.write_all(open)
    }

    fn open<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> Result<()> {
        self.begin_long_value(writer, bracket)?;
        self.levels.push(Level::default());
        Ok(())
    }

    fn close<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> Result<()> {
        if self.levels.pop().is_some_and(|level| level.has_items && !level.is_inline) {
            self.new_line(writer)?;
        }
        writer.write_all(bracket)
    }

    fn begin_first_item(&mut self, is_inline: bool) {
        if let Some(level) = self.levels.last_mut() {
            *level = Level { has_items: true, is_inline };
        }
    }
}

impl Formatter for Pretty {
    fn begin_string<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.begin_long_value(writer, b"\"")
    }

    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.open(writer, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> Result<()> {
        if first {
            self.begin_first_item(true);
            self.first_item_pending = true;
            Ok(())
        } else if self.levels.last().is_some_and(|level| level.is_inline) {
            writer.write_all(b", ")
        } else {
            writer.write_all(b",")?;
            self.new_line(writer)
        }
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> Result<()> {
        self.first_item_pending = false;
        Ok(())
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.open(writer, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> Result<()> {
        if first {
            self.begin_first_item(false);
        } else {
            writer.write_all(b",")?;
        }
        self.new_line(writer)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        writer.write_all(b": ")
    }
}
