use navlab::scene::Level;
use rand::Rng;

use crate::common::seeded;
use crate::{TYPED, parse, text};

#[test]
fn a_tidy_scene_is_written_back_to_the_letter() {
    assert_eq!(text(&parse(TYPED)), TYPED);
}

#[test]
fn other_spellings_give_the_same_file() {
    let forms = [
        TYPED.replace('\n', "\r\n"),
        TYPED.replace("    ", "\t"),
        TYPED.replace("Scene(", "("),
        TYPED.replace("radius: 0.5", "radius: Some(5e-1)"),
        TYPED.replace("Scene(", "#![enable(implicit_some)]\nScene("),
        TYPED.replace(r#""cart""#, r##"r#"cart"#"##),
    ];
    for form in &forms {
        assert_eq!(text(&parse(form)), TYPED);
    }
}

#[test]
fn a_comment_survives_wherever_it_is_put() {
    let bare = text(&Level::from(parse(TYPED).scene.as_ref().clone()))
        .replace("a // b /* c */ \\\"d\\\"", "yard")
        .replace("0.5", "Some(0.5)");
    for (at, _) in bare.match_indices([' ', '(', ')', '[', ']', ',', ':', '\n']) {
        for comment in ["/* mark */", "// mark\n"] {
            let level = parse(&[&bare[..at], comment, &bare[at..]].concat());
            let saved = text(&level);
            assert_eq!(saved.matches("mark").count(), 1, "before {:?}:\n{saved}", &bare[at..]);
            assert_eq!((&parse(&saved).scene, text(&parse(&saved))), (&level.scene, saved));
        }
    }
}

#[test]
fn a_fault_is_reported_with_its_file_place_and_cause() {
    let faults = [
        (("obstacles", "obstacels"), "yard.ron:7:", "obstacels"),
        (("(70, 40)", "(NaN, 40)"), "yard.ron:9:14:", "plan.obstacles[0].shape"),
        (("radius: 0.5", "radius: -1"), "yard.ron:16:9:", "navmesh.radius"),
        (("(100, 60)", "(-30, 60)"), "yard.ron:6:9:", "`max` must be above `min`"),
        (("thickness: 1", "thickness: 0"), "yard.ron:11:58:", "thickness"),
        (("version: 1", "version: 2, hologram: true"), "yard.ron:", "version 2"),
    ];
    for ((good, bad), place, cause) in faults {
        let message = Level::parse(&TYPED.replace(good, bad), "yard.ron".as_ref()).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_scene_is_refused_or_saved_whole() {
    let (mut rng, mut accepted) = (seeded(1), 0);
    for _ in 0..4000 {
        let mut letters: Vec<_> = TYPED.chars().collect();
        for _ in 0..rng.random_range(1..4) {
            let (at, other) = (rng.random_range(0..letters.len()), letters[rng.random_range(0..letters.len())]);
            if rng.random() { letters[at] = other } else { letters.insert(at, other) }
        }
        if let Ok(level) = Level::parse(&letters.iter().collect::<String>(), "yard.ron".as_ref()) {
            assert_eq!(parse(&text(&level)).scene, level.scene);
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
