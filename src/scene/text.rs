//! Scenes to and from RON.

use ron::extensions::Extensions;

use super::syntax::{Node, Tokens, is_comment};
use super::{Comments, FileError, Scene, VERSION, print};

/// In a text of this many bytes a fault is named by its fields only, since finding its line would take seconds.
const LONG: usize = 4 << 20;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(super) fn parse(text: &str) -> Result<(Scene, Comments), FileError> {
    // A newer scene may have fields that are unknown here, and should not be blamed for them.
    if let Some(version) = stated_version(text).filter(|version| *version > u64::from(VERSION)) {
        return Err(FileError::new(format!(
            "this scene has version {version}, and needs a newer navlab: this one reads version {VERSION}"
        )));
    }
    if Tokens::new(text).all(is_comment) {
        return Err(FileError::new("the file holds no scene"));
    }
    let scene: Scene = options().from_str(text).map_err(|error| {
        let at = error.span.end;
        FileError { column: Some(at.col), ..FileError::new(error.code).on_line(at.line) }
    })?;
    scene.validate().map_err(|fault| match text.len() {
        0..LONG => FileError::new(&fault).at_byte(text, Node::parse(text).0.toward(&fault.path).offset),
        _ => FileError::new(fault),
    })?;
    let comments = if text.contains('/') { Node::parse(text).1 } else { Comments::default() };
    Ok((scene, comments))
}

pub(super) fn print(scene: &Scene, comments: &Comments) -> Result<String, ron::Error> {
    Ok(print::lay_out(&Node::parse(&options().to_string(scene)?).0, comments))
}

/// The comments of one scene, placed in the scene that one edit made of it.
pub(super) fn carry_comments(comments: &Comments, before: &Scene, after: &Scene) -> Option<Comments> {
    let [before, after] = [before, after].map(|scene| options().to_string(scene).ok());
    let mut carried = comments.clone();
    carried.follow(&Node::parse(&before?).0, &Node::parse(&after?).0);
    Some(carried)
}

fn stated_version(text: &str) -> Option<u64> {
    let mut tokens = Tokens::new(text).filter(|token| !is_comment(token));
    tokens.find(|token| *token == "version")?;
    tokens.nth(1)?.parse().ok()
}
