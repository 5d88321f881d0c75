//! The words of a text format, each with its line for error messages.

use std::str::FromStr;

use crate::scene::FileError;

/// The lines that hold something, trimmed and numbered from 1.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Reads words in order, however they are spread over lines.
pub(super) struct Words<'a> {
    lines: std::str::Lines<'a>,
    words: std::str::SplitWhitespace<'a>,
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines(), words: "".split_whitespace(), line: 0 }
    }

    /// An error on the line of the latest word.
    pub fn error(&self, cause: impl ToString) -> FileError {
        FileError::new(cause).on_line(self.line.max(1))
    }

    /// The next word, as the thing that `what` names.
    pub fn read<T: FromStr>(&mut self, what: &str) -> Result<T, FileError> {
        let word = self.next().ok_or_else(|| self.error(format!("the file ends where {what} should be")))?;
        word.parse().map_err(|_| self.error(format!("expected {what}, found `{word:.40}`")))
    }

    /// Passes a word that must be there, in any letter case.
    pub fn keyword(&mut self, keyword: &str) -> Result<(), FileError> {
        let word: String = self.read(&format!("`{keyword}`"))?;
        if word.eq_ignore_ascii_case(keyword) {
            Ok(())
        } else {
            Err(self.error(format!("expected `{keyword}`, found `{word:.40}`")))
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.words.next() {
                return Some(word);
            }
            self.words = self.lines.next()?.split_whitespace();
            self.line += 1;
        }
    }
}
