//! Scene files, and documents that are edited, undone and saved.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod documents;
mod gallery;
mod text;
mod versions;

use navlab::scene::Level;

const TYPED: &str = r#"// A yard: café ✓
Scene(
    version: 1,
    name: "a // b /* c */ \"d\"",
    plan: (
        bounds: (min: (-20, 0), max: (100, 60)),
        obstacles: [ // west to east
            // the well
            (shape: Circle(center: (70, 40), radius: 5)),
            (shape: Rect(center: (50, 30), size: (30, 4), angle: 0), name: "cart"), // moves in act two
            (shape: Wall(points: [(0, 20), (30, 20.25)], thickness: 1)), /* the /* old */ fence */
            // more to come
        ],
    ),
    navmesh: (
        radius: 0.5, // shoulders
        from: (-5, 5),
    ),
) // end
// after the end
"#;

fn parse(text: &str) -> Level {
    Level::parse(text, "yard.ron".as_ref()).unwrap()
}

fn text(level: &Level) -> String {
    level.to_text("yard.ron".as_ref()).unwrap()
}
