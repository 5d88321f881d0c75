//! Lays RON out as a person would type it: an item a line, short values inline, and comments where they were.

use super::Comments;
use super::syntax::{Key, Node};

const WIDTH: usize = 120;
const INDENT: &str = "    ";

pub(super) fn lay_out(root: &Node, comments: &Comments) -> String {
    let mut page = Page::default();
    page.lines(&comments.above);
    page.new_line();
    page.text.push_str("Scene");
    page.broken(root, comments);
    page.line_end(&comments.after);
    page.lines(&comments.below);
    page.text.trim_start().to_owned() + "\n"
}

#[derive(Default)]
struct Page {
    text: String,
    line_start: usize,
    depth: usize,
}

impl Page {
    fn room(&self) -> usize {
        WIDTH.saturating_sub(self.text.len() - self.line_start + 1)
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }

    fn lines<'a>(&mut self, comments: impl IntoIterator<Item = &'a String>) {
        for comment in comments {
            self.new_line();
            self.text.push_str(comment);
        }
    }

    fn line_end(&mut self, comments: &[String]) {
        for comment in comments {
            self.text.extend([" ", comment]);
        }
    }

    /// Writes an entry on the present line, if it suits one line and fits.
    fn inline(&mut self, node: &Node) -> bool {
        let (start, limit) = (self.text.len(), self.text.len() + self.room());
        let fits = write_inline(&mut self.text, node, limit);
        if !fits {
            self.text.truncate(start);
        }
        fits
    }

    fn entry(&mut self, node: &Node, comments: &Comments) {
        let bare = comments.opening.is_empty() && comments.closing.is_empty();
        if bare && comments.inner.is_empty() && self.inline(node) {
            return;
        }
        write_head(&mut self.text, node);
        let (Some((opening, closing)), none) = (node.brackets, &Comments::default()) else { return };
        match &node.entries[..] {
            // Brackets round a single value hug it: `(shape: Polygon([`.
            [only] if bare && !node.is_list() && comments.inner.is_empty() && only.brackets.is_some() => {
                self.text.push(opening);
                self.entry(only, none);
                self.text.push(closing);
            }
            _ => self.broken(node, comments),
        }
    }

    /// Writes a group's brackets with its entries on the lines between.
    fn broken(&mut self, group: &Node, comments: &Comments) {
        let ((opening, closing), none) = (group.brackets.unwrap_or(('(', ')')), &Comments::default());
        self.text.push(opening);
        self.line_end(&comments.opening);
        self.depth += 1;
        let mut can_share_line = false;
        for (key, entry) in group.keyed() {
            let own = comments.inner.get(&key).unwrap_or(none);
            let flows = group.is_list() && is_plain(entry) && own == none;
            self.text.push(' ');
            if !(flows && can_share_line && self.inline(entry)) {
                self.text.pop();
                self.lines(&own.above);
                if entry.brackets.is_none() {
                    // A word has no inside for comments to go in.
                    self.lines(own.inside());
                }
                self.new_line();
                self.entry(entry, own);
            }
            self.text.push(',');
            self.line_end(&own.after);
            can_share_line = flows;
        }
        let is_gone = |key: &Key| group.get(key).is_none();
        self.lines(
            comments
                .inner
                .iter()
                .filter(|(key, _)| is_gone(key))
                .flat_map(|(_, gone)| gone.all())
                .chain(&comments.closing),
        );
        self.depth -= 1;
        self.new_line();
        self.text.push(closing);
    }
}

/// Whether a value is a word, a point or the like, of which a line can hold many.
fn is_plain(node: &Node) -> bool {
    node.entries.iter().all(|entry| entry.field.is_none() && entry.brackets.is_none())
}

fn write_head(text: &mut String, node: &Node) {
    text.extend(node.field.into_iter().flat_map(|field| [field, ": "]));
    text.push_str(node.word.strip_suffix(".0").map_or(node.word, |whole| if whole == "-0" { "0" } else { whole }));
}

/// Writes an entry on one line. Gives up past `limit`, and on a list whose items each deserve a line.
fn write_inline(text: &mut String, node: &Node, limit: usize) -> bool {
    if node.is_list() && node.entries.len() > 1 && !node.entries.iter().take(WIDTH).all(is_plain) {
        return false;
    }
    write_head(text, node);
    if let Some((opening, closing)) = node.brackets {
        text.push(opening);
        for (index, entry) in node.entries.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { ", " });
            if !write_inline(text, entry, limit) {
                return false;
            }
        }
        text.push(closing);
    }
    text.len() <= limit
}
