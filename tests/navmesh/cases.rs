//! Small scenes that break navigation code. Each states its right answer in a comment.

use std::path::Path;

use navlab::glam::DVec3;
use navlab::scene::{Lab, Level, Overrides};
use navlab::search::{self, Outcome};

fn answer(level: &Level, algorithm: usize) -> (search::Path<DVec3>, DVec3) {
    let mut scene = level.scene.as_ref().clone();
    Overrides { algorithm: Some(algorithm), ..Overrides::default() }.apply(&mut scene).unwrap();
    let mut router = Lab::Navmesh.study().router(&scene.into()).unwrap();
    let [from, to] = router.query();
    (router.route(from, to, u64::MAX), to)
}

#[test]
fn every_hard_case_gives_the_answer_that_it_states() {
    let files: Vec<_> = Path::new("tests/cases").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 18);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let stated = text.lines().find_map(|line| line.strip_prefix("// Right answer: ")).unwrap();
        let numbers: Vec<f64> = stated.split(' ').filter_map(|word| word.trim_end_matches('.').parse().ok()).collect();
        for (index, name) in Lab::Navmesh.study().algorithms().into_iter().enumerate() {
            let ((path, goal), case) = (answer(&Level::read(&file).unwrap(), index), format!("{file:?} by {name}"));
            assert_eq!(path.outcome == Outcome::Found, stated.starts_with("found"), "{case}");
            match numbers[..] {
                [] => assert!(path.points.is_empty(), "{case}"),
                [gap] if path.outcome != Outcome::Found => {
                    assert!((path.points.last().unwrap().distance(goal) - gap).abs() < 0.1, "{case}")
                }
                _ => {
                    let slack = if numbers.len() == 1 { 1e-4 } else { 0.01 };
                    let most =
                        if name.starts_with("astar") { f64::INFINITY } else { numbers[numbers.len() - 1] + slack };
                    assert!((numbers[0] - slack..most).contains(&path.length()), "{case}: {}", path.length());
                    assert_eq!(path.snapped, stated.contains("snapped"), "{case}");
                }
            }
        }
    }
}

#[test]
fn a_path_that_grazes_three_blocks_has_no_turn() {
    let level = Level::read("tests/cases/collinear-corners.ron".as_ref()).unwrap();
    assert_eq!(answer(&level, 0).0.points.len(), 2);
}

#[test]
fn the_centre_rule_takes_the_wrong_corridor_in_the_scene_that_says_so() {
    let level = Level::read("scenes/navmesh/02-wrong-corridor.ron".as_ref()).unwrap();
    assert!(answer(&level, 2).0.length() > 1.25 * answer(&level, 0).0.length());
}
