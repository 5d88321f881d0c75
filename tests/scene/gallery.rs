use std::path::Path;

use navlab::scene::{Lab, Level};

use crate::{parse, text};

#[test]
fn every_gallery_scene_says_what_it_teaches_and_survives_a_save() {
    for lab in Lab::ALL {
        for file in Path::new("scenes").join(lab.name()).read_dir().unwrap() {
            let file = file.unwrap().path();
            let level = Level::read(&file).unwrap();
            assert!(level.scene.lab() == lab && level.scene.name.is_some() && level.scene.note.is_some(), "{file:?}");
            assert_eq!(parse(&text(&level)).scene, level.scene, "{file:?}");
        }
    }
}
