use navlab::formats::{self, Choices};

use crate::{cells, fixture, import, solid};

#[test]
fn values_are_solid_but_ladders_and_entities_are_not_unless_named() {
    let read = |choices: &Choices| cells(&import(&fixture("cave.ldtk"), choices).unwrap(), 8.0);
    assert_eq!(read(&Choices::default()), "#.#. #...");
    assert_eq!(read(&solid(&["Collisions"])), "#.#. #...");
    assert_eq!(read(&solid(&["2", "Collisions/ice"])), ".##. ....");
    assert_eq!(read(&solid(&["SecretWall"])), ".... ...#");
    assert_eq!(read(&Choices { ignore: vec!["rock".into()], ..Choices::default() }), "..#. ....");
}

#[test]
fn a_level_is_chosen_by_name_or_number_or_opened_from_its_own_file() {
    let level = |name: &str| import(&fixture("cave.ldtk"), &Choices { level: Some(name.into()), ..Choices::default() });
    for depths in [level("depths"), level("1"), formats::open(&fixture("cave/Depths.ldtkl"))] {
        assert_eq!(cells(&depths.unwrap(), 8.0), "..#");
    }
    assert!(level("Attic").unwrap_err().cause.contains("Mouth, Depths"));
}
