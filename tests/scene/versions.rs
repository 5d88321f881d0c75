//! A scene that a release saved opens, whole, in every later release.

use std::collections::BTreeMap;

use crate::{parse, text};

const VERSION_1: [&str; 2] =
    [include_str!("../fixtures/version-1.ron"), include_str!("../fixtures/version-1-mesh.ron")];

#[test]
fn a_version_1_scene_opens_and_saves_with_every_word_and_number() {
    let words = |text: &str| text.replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    for fixture in VERSION_1 {
        assert_eq!(words(&text(&parse(fixture))), words(fixture));
    }
}

#[test]
fn the_version_1_scenes_set_every_field() {
    let printed = format!("{:#?}", VERSION_1.map(|fixture| parse(fixture).scene));
    let (mut within, mut is_set) = (Vec::new(), BTreeMap::new());
    for line in printed.lines() {
        within.truncate((line.len() - line.trim_start().len()) / 4);
        if let Some((field, value)) = line.trim().split_once(": ") {
            *is_set.entry((within.last().copied(), field)).or_insert(false) |= !["None,", "[],"].contains(&value);
        }
        within.push(line.trim().rsplit(": ").next().unwrap());
    }
    assert!(is_set.len() > 150);
    is_set.retain(|_, is_set| !*is_set);
    assert!(is_set.is_empty(), "{:?}", is_set.keys());
}
