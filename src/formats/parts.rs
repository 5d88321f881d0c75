//! The layers, objects and values of a file, and the choice of what each is for.

use std::collections::HashMap;
use std::fmt;

use crate::machine::Count;
use crate::scene::{FileError, Lab};

/// Lists of parts in messages are cut short after this many.
const LISTED: usize = 30;

/// What a part of a file becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// An obstacle, or a solid in space.
    Solid,
    /// The floor. Once any part is walkable, nothing outside the walkable parts is.
    Walkable,
    /// Nothing.
    Ignored,
}

impl Use {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Solid, Self::Walkable, Self::Ignored];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["solid", "walkable", "ignored"][self as usize]
    }
}

/// What the user has said about an import. Whatever is left out is guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// The parts that are solid, in place of the guess. `none` makes nothing solid.
    pub solid: Vec<String>,
    /// The parts that are the floor.
    pub walkable: Vec<String>,
    /// The parts to leave out.
    pub ignore: Vec<String>,
    /// The level of an LDtk project.
    pub level: Option<String>,
    /// The brightness or opacity, from 0 to 1, that divides the pixels of an image.
    pub threshold: Option<f64>,
    /// Whether an image's outlines follow its pixels exactly. By default they do in a small image only.
    pub keep_pixels: Option<bool>,
    /// The lab that the level is for, which decides whether a model is a navmesh.
    pub lab: Option<Lab>,
}

/// What a file itself says of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Hint {
    Solid,
    Navmesh,
    Floor,
    /// Solid, if nothing else in the file could be.
    Likely,
    Unknown,
    /// Not in the way.
    Open,
}

/// A hint, with the evidence for it.
pub(super) type Clue = (Hint, &'static str);

pub(super) const NO_CLUE: Clue = (Hint::Unknown, "");

/// A layer, a group of objects or a value, to which a [`Use`] can be given.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its name after those of its groups and layer, with slashes between.
    pub name: String,
    /// Other names that choose it.
    aliases: Vec<String>,
    count: usize,
    noun: &'static str,
    pub(super) clue: Clue,
}

impl Part {
    pub(super) fn new(name: impl Into<String>, count: usize, noun: &'static str, clue: Clue) -> Self {
        Self { name: name.into(), aliases: Vec::new(), count, noun, clue }
    }

    pub(super) fn also_called(mut self, aliases: impl IntoIterator<Item = impl ToString>) -> Self {
        self.aliases.extend(aliases.into_iter().map(|alias| alias.to_string().to_lowercase()));
        self
    }

    /// What it holds, and what the file says of it: `120 tiles, by a property`.
    pub fn holds(&self) -> String {
        let (count, evidence) = (Count(self.count, self.noun), self.clue.1);
        if evidence.is_empty() { count.to_string() } else { format!("{count}, {evidence}") }
    }

    fn answers_to(&self, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase();
        format!("/{}/", self.name.to_lowercase()).contains(&format!("/{wanted}/")) || self.aliases.contains(&wanted)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({})", self.name, self.holds())
    }
}

/// Parts with their geometry. Those with the same name and hint are one.
#[derive(Debug, Default)]
pub(super) struct Gathered<T> {
    pub parts: Vec<Part>,
    pub contents: Vec<T>,
    places: HashMap<(String, Hint), usize>,
}

impl<T: Default> Gathered<T> {
    /// Counts a part in, and returns the geometry to add to.
    pub fn add(&mut self, part: Part) -> &mut T {
        let place = *self.places.entry((part.name.clone(), part.clue.0)).or_insert(self.parts.len());
        match self.parts.get_mut(place) {
            Some(known) => known.count += part.count,
            None => {
                self.parts.push(part);
                self.contents.push(T::default());
            }
        }
        &mut self.contents[place]
    }
}

/// What a name says, by the words in it: `Collisions`, `wallShadows`, `not-walkable`.
pub(super) fn hint_in(name: &str) -> Option<Hint> {
    const NOT: &[&str] = &["no", "non", "not"];
    const OPEN: &[&str] =
        &["background", "bg", "deco", "decor", "decoration", "ladder", "sensor", "shadow", "spawn", "trigger"];
    const SOLID: &[&str] = &[
        "barrier",
        "blocked",
        "blocker",
        "blocking",
        "collidable",
        "collide",
        "collider",
        "collision",
        "impassable",
        "obstacle",
        "solid",
        "unwalkable",
        "wall",
    ];
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    let spaced = spaced.to_lowercase().replace("nav mesh", "navmesh");
    let has = |words: &[&str]| spaced.split(' ').any(|word| words.contains(&word.strip_suffix('s').unwrap_or(word)));
    match (has(SOLID), has(&["navmesh", "navigation", "walkable", "passable"]), has(NOT)) {
        _ if has(OPEN) => Some(Hint::Open),
        (true, _, true) => Some(Hint::Open),
        (true, _, false) | (_, true, true) => Some(Hint::Solid),
        (_, true, false) => Some(Hint::Navmesh),
        _ => has(&["floor"]).then_some(Hint::Floor),
    }
}

/// The clue in the first of these names that has one.
pub(super) fn clue_in<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Clue> {
    names.into_iter().find_map(hint_in).map(|hint| (hint, "by its name"))
}

/// The uses of a plan's parts, as far as the file tells. Where it does not, all are ignored.
pub(super) fn guess_in_plan(parts: &[Part]) -> Vec<Use> {
    let count = |hint| parts.iter().filter(|part| part.clue.0 == hint).count();
    let chosen = match () {
        () if count(Hint::Solid) > 0 => Some((Hint::Solid, Use::Solid)),
        () if count(Hint::Navmesh) > 0 => Some((Hint::Navmesh, Use::Walkable)),
        () if count(Hint::Likely) == 1 => Some((Hint::Likely, Use::Solid)),
        () => (count(Hint::Likely) + count(Hint::Unknown) == 0).then_some((Hint::Floor, Use::Walkable)),
    };
    parts.iter().map(|part| chosen.filter(|(hint, _)| *hint == part.clue.0).map_or(Use::Ignored, |it| it.1)).collect()
}

/// A model is a navmesh in the Navmesh lab, and in any other lab solid but for its navmesh.
pub(super) fn guess_in_model(parts: &[Part], choices: &Choices) -> Vec<Use> {
    let is_navmesh = |part: &Part| part.clue.0 == Hint::Navmesh;
    let (any, all) = (parts.iter().any(is_navmesh), parts.iter().all(is_navmesh));
    let as_navmesh = match choices.lab {
        _ if !choices.walkable.is_empty() => true,
        Some(Lab::Flight | Lab::Terrain) => false,
        Some(Lab::Navmesh) => choices.solid.is_empty(),
        _ => all && choices.solid.is_empty(),
    };
    let used = |part| match (as_navmesh, is_navmesh(part)) {
        (true, named) if named || !any => Use::Walkable,
        (false, named) if !named || all => Use::Solid,
        _ => Use::Ignored,
    };
    parts.iter().map(used).collect()
}

impl Choices {
    /// Overrides the guessed uses with the names that were given.
    pub(super) fn apply(&self, parts: &[Part], uses: &mut [Use]) -> Result<(), FileError> {
        let named = [(Use::Solid, &self.solid), (Use::Walkable, &self.walkable), (Use::Ignored, &self.ignore)];
        for (wanted, _) in named.iter().filter(|(_, names)| !names.is_empty()) {
            for used in uses.iter_mut().filter(|used| **used == *wanted) {
                *used = Use::Ignored;
            }
        }
        for (wanted, name) in named.iter().flat_map(|(wanted, names)| names.iter().map(move |name| (*wanted, name))) {
            let mut found: Vec<_> = (0..parts.len()).filter(|part| parts[*part].answers_to(name)).collect();
            if found.is_empty() && !name.eq_ignore_ascii_case("none") {
                return Err(FileError::new(format!("nothing in it is called {name:?}. It has:{}", lines(parts))));
            }
            // Naming a layer does not make its ladders and triggers solid. Naming them does.
            let is_open = |part: &usize| parts[*part].clue.0 == Hint::Open;
            if wanted == Use::Solid && !found.iter().all(is_open) {
                found.retain(|part| !is_open(part));
            }
            for part in found {
                uses[part] = wanted;
            }
        }
        Ok(())
    }
}

/// Each on a line of its own.
pub(super) fn lines(parts: &[Part]) -> String {
    let more = (parts.len() > LISTED).then(|| format!("and {} more", parts.len() - LISTED));
    parts.iter().take(LISTED).map(Part::to_string).chain(more).flat_map(|line| ["\n  ".into(), line]).collect()
}

/// The place of a level among those of a file: the first, unless another is asked for by name or by number from 0.
pub(super) fn choose_level(levels: &[String], wanted: Option<&str>) -> Result<usize, FileError> {
    let Some(wanted) = wanted else { return Ok(0) };
    let named = levels.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    named
        .or(wanted.parse().ok().filter(|number| *number < levels.len()))
        .ok_or_else(|| FileError::new(format!("it has no level called {wanted:?}, only {}", levels.join(", "))))
}
