//! RON as a tree of brackets, which serde does not keep: for placing comments and faults, and for laying text out.
//!
//! Only text that ron has read or written comes here, so its nesting is bounded and nothing needs to be refused.

use super::Comments;

/// The name of an entry within its brackets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Field(String),
    Index(usize),
}

/// A value, with its field's name if it has one.
#[derive(Debug, Default)]
pub(super) struct Node<'a> {
    pub field: Option<&'a str>,
    /// The value's whole text, and where the entry starts.
    pub text: &'a str,
    pub offset: usize,
    /// A number, string or name; for a group, the name before its bracket, if any.
    pub word: &'a str,
    /// A group's opening and closing bracket.
    pub brackets: Option<(char, char)>,
    pub entries: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> (Self, Comments) {
        let mut parser = Parser { tokens: Tokens::new(text) };
        let mut comments = Comments::default();
        let root = parser.entry(&mut comments);
        comments.after.extend(parser.comments(false));
        comments.below = parser.comments(true);
        (root, comments)
    }

    /// The entries with their keys.
    pub fn keyed(&self) -> impl Iterator<Item = (Key, &Self)> {
        self.entries.iter().enumerate().map(|(index, entry)| (entry.key(index), entry))
    }

    pub fn get(&self, key: &Key) -> Option<&Self> {
        match key {
            Key::Field(name) => self.entries.iter().find(|entry| entry.field == Some(name)),
            Key::Index(index) => self.entries.get(*index).filter(|entry| entry.field.is_none()),
        }
    }

    /// The node at a path, or the last one on the way that exists.
    pub fn toward(&self, path: &[Key]) -> &Self {
        path.split_first().and_then(|(key, rest)| Some(self.get(key)?.toward(rest))).unwrap_or(self)
    }

    pub fn is_list(&self) -> bool {
        self.brackets == Some(('[', ']'))
    }

    fn key(&self, index: usize) -> Key {
        self.field.map_or(Key::Index(index), |name| Key::Field(name.into()))
    }
}

/// Brackets, commas, colons, comments, strings and words.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    /// The end of the last token.
    end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, end: 0 }
    }

    fn rest(&self) -> &'a str {
        self.text[self.end..].trim_start()
    }

    fn start(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    fn is_on_new_line(&self) -> bool {
        self.text[self.end..self.start()].contains('\n')
    }

    fn next_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let mut ahead = self.clone();
        let token = ahead.next().filter(|token| wanted(token))?;
        *self = ahead;
        Some(token)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        const MARKS: &str = "()[]{},:";
        let rest = self.rest();
        let length = match rest.as_bytes() {
            [] => return None,
            [b'/', b'/', ..] => rest.find(['\r', '\n']),
            [b'/', b'*', ..] => block_comment_length(rest),
            [b'#', ..] => rest.find(']').map(|end| end + 1),
            [b'"', ..] => string_length(rest),
            [b'r', ..] if rest[1..].trim_start_matches('#').starts_with('"') => raw_string_length(rest),
            _ if rest.starts_with(|letter| MARKS.contains(letter)) => Some(1),
            _ => rest
                .char_indices()
                .skip(1)
                .find(|(_, letter)| letter.is_whitespace() || MARKS.contains(*letter) || *letter == '/')
                .map(|(end, _)| end),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        self.end = self.start() + token.len();
        Some(token)
    }
}

pub(super) fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

fn string_length(text: &str) -> Option<usize> {
    let mut escaped = true;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'"' && !escaped {
            return Some(at + 1);
        }
        escaped = !escaped && byte == b'\\';
    }
    None
}

fn raw_string_length(text: &str) -> Option<usize> {
    let (opening, body) = text.split_once('"')?;
    let closing = format!("\"{}", &opening[1..]);
    Some(opening.len() + 1 + body.find(&closing)? + closing.len())
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
}

impl<'a> Parser<'a> {
    /// The comments that come next: all of them, or only those that end the present line.
    fn comments(&mut self, all: bool) -> Vec<String> {
        let (mut ahead, mut found) = (self.tokens.clone(), Vec::new());
        while (all || !ahead.is_on_new_line())
            && let Some(token) = ahead.next_if(|token| is_comment(token) || token.starts_with('#'))
        {
            found.extend(is_comment(token).then(|| token.trim_end().replace('\r', "")));
        }
        // With more on the same line, as in `a, /* why */ b`, they belong to what follows.
        if !all
            && !ahead.is_on_new_line()
            && !ahead.rest().is_empty()
            && !ahead.rest().starts_with([',', ')', ']', '}'])
        {
            return Vec::new();
        }
        self.tokens = ahead;
        found
    }

    /// Takes the next token that is no comment if it is `wanted`, and then keeps the comments before it.
    fn take(&mut self, wanted: impl Fn(&str) -> bool, comments: &mut Vec<String>) -> Option<&'a str> {
        let before = self.tokens.clone();
        let (passed, token) = (self.comments(true), self.tokens.next_if(wanted));
        if token.is_some() {
            comments.extend(passed)
        } else {
            self.tokens = before
        }
        token
    }

    fn entry(&mut self, comments: &mut Comments) -> Node<'a> {
        comments.above.extend(self.comments(true));
        let offset = self.tokens.start();
        let node = self.value(comments);
        if self.take(|token| token == ":", &mut comments.above).is_some() {
            return Node { field: Some(node.text), offset, ..self.value(comments) };
        }
        Node { offset, ..node }
    }

    fn value(&mut self, comments: &mut Comments) -> Node<'a> {
        let is_opening = |token: &str| ["(", "[", "{"].contains(&token);
        comments.above.extend(self.comments(true));
        let start = self.tokens.start();
        let mut node =
            Node { word: self.tokens.next_if(|token| !is_opening(token)).unwrap_or_default(), ..Node::default() };
        if let Some(opening) = self.take(is_opening, &mut comments.above) {
            if node.word == "Some" {
                node = self.value(comments);
                self.take(|token| token == ",", &mut comments.after);
                self.take(|token| token == ")", &mut comments.after);
                return node;
            }
            node.brackets =
                [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|(bracket, _)| opening.starts_with(*bracket));
            self.entries(&mut node, comments);
        }
        Node { text: &self.tokens.text[start..self.tokens.end.max(start)], ..node }
    }

    fn entries(&mut self, group: &mut Node<'a>, comments: &mut Comments) {
        comments.opening = self.comments(false);
        while self.take(|token| [")", "]", "}"].contains(&token), &mut comments.closing).is_none()
            && !self.tokens.rest().is_empty()
        {
            let mut own = Comments::default();
            let entry = self.entry(&mut own);
            self.take(|token| token == ",", &mut own.after);
            own.after.extend(self.comments(false));
            if own != Comments::default() {
                comments.inner.insert(entry.key(group.entries.len()), own);
            }
            group.entries.push(entry);
        }
    }
}
