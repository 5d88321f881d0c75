//! `navlab audit`, and the checks that `navlab check` runs.

use serde_json::Value;

use crate::{Desk, PILLAR};

const WRONG_CORRIDOR: &str = include_str!("../../scenes/navmesh/02-wrong-corridor.ron");

#[test]
fn an_audit_fails_over_its_threshold_and_its_worst_case_can_be_asked_again() {
    let desk = Desk::with(&[("a.ron", WRONG_CORRIDOR)]);
    desk.ends(0, "audit a.ron --count 300 --algorithm polyanya --max-excess 0");
    let line = "audit a.ron --count 300 --algorithm astar-centroid --max-excess 5 --json --csv a.csv --shrink b.ron";
    let report: Value = serde_json::from_str(desk.ends(1, line).lines().next().unwrap()).unwrap();
    let excess = |file: &str| {
        let [long, short] =
            ["astar-centroid", "polyanya"].map(|name| desk.lengths(&format!("{file} --algorithm {name}")));
        long.iter().zip(short).map(|(long, short)| 100.0 * (long / short - 1.0)).fold(0.0, f64::max)
    };
    assert!((excess("a.ron --queries a.csv") - report["algorithms"][0]["worst_excess"].as_f64().unwrap()).abs() < 0.05);
    assert!(excess("b.ron") > 5.0);
}

#[test]
fn an_audit_never_writes_over_what_it_reads() {
    let desk = Desk::with(&[("a.ron", WRONG_CORRIDOR)]);
    for option in ["--shrink", "--csv"] {
        desk.ends(2, &format!("audit a.ron --count 100 {option} a.ron"));
        assert_eq!(desk.read("a.ron"), WRONG_CORRIDOR);
    }
}

#[test]
fn a_logged_path_is_judged_by_its_walls_and_its_length() {
    let desk =
        Desk::with(&[("a.ron", PILLAR), ("through.log", "(-6, 0) (6, 0)"), ("round.csv", "x,y\n-6,0\n0,8\n6,0\n")]);
    assert!(desk.ends(1, "audit a.ron --path through.log --max-excess 50").contains("clips"));
    assert!(desk.ends(0, "audit a.ron --path round.csv --max-excess 50").contains("42.9% more"));
}

#[test]
fn check_exits_with_1_once_a_kept_query_gets_too_long() {
    for (most, code) in [(14.1, 0), (13.9, 1)] {
        let check = format!("checks: [(name: \"round\", from: (-6, 0), to: (6, 0), max_length: {most})], navmesh:");
        let desk = Desk::with(&[("a.ron", &PILLAR.replace("navmesh:", &check))]);
        assert_eq!(desk.ends(code, "check a.ron").contains("FAIL"), code == 1);
    }
}

#[test]
fn one_query_is_explained_and_a_clean_audit_has_nothing_to_shrink() {
    let desk = Desk::with(&[("a.ron", WRONG_CORRIDOR)]);
    let line = "audit a.ron --from 35,45 --to 65,45 --max-excess 5 --shrink b.ron";
    assert!(desk.ends(0, &format!("{line} --algorithm polyanya")).contains("is the shortest."));
    desk.ends(0, "audit a.ron --count 100 --algorithm polyanya --shrink b.ron");
    assert_eq!(desk.read("b.ron"), "");
    assert!(desk.ends(1, line).contains("The centre rule priced"));
    assert!(desk.ends(1, "check b.ron").contains("FAIL"));
}

#[test]
fn a_level_with_no_free_space_does_not_pass_an_audit() {
    let desk = Desk::with(&[("a.ron", include_str!("../cases/all-covered.ron"))]);
    assert!(desk.ends(2, "audit a.ron --max-excess 0").contains("no free space"));
}

#[test]
fn a_case_that_needs_the_triangles_of_an_imported_mesh_is_not_shrunk_to_another() {
    // An empty square in small triangles, where the centre rule strays. As outlines it is two triangles.
    let vertices: String = (0..81).map(|at| format!("v {} 0 {}\n", at % 9, at / 9)).collect();
    let corners = (1..=72).filter(|at| at % 9 != 0);
    let faces: String = corners.map(|at| format!("f {at} {} {} {}\n", at + 9, at + 10, at + 1)).collect();
    let desk = Desk::with(&[("a.obj", &format!("o navmesh\n{vertices}{faces}"))]);
    let said = desk.ends(2, "audit a.obj --walkable navmesh --count 100 --algorithm astar-centroid --shrink b.ron");
    assert!(said.contains("needs the imported mesh's own triangles") && desk.read("b.ron").is_empty(), "{said}");
}
