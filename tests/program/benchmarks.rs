//! The file formats of the published benchmarks.

use crate::Desk;

/// A ring of rock round a lake, and two rocks that touch at a corner.
const MAP: &str = "type octile\nheight 5\nwidth 8\nmap\n......@.\n.TTT..@.\n.T.T...W\n.TTT...W\n.......W\n";
const SCEN: &str =
    "version 1\n0\tmy map.map\t8\t5\t0\t0\t4\t0\t4\n\n0 m 8 5 1 1 4 4 6\n0 m 8 5 0 0 2 2 0\n0 m 8 5 6 3 8 0 0\n";

/// Three unit squares in an L. Between the last two is a wall with no thickness.
const MESH_2: &str = "mesh\n2\n8 3\n0 0 0\n1 0 0\n2 0 0\n0 1 0\n1 1 0\n2 1 0\n1 2 0\n2 2 0\n\
    4 0 1 4 3 -1 -1 1 -1\n4 1 2 5 4 0 -1 -1 -1\n4 4 5 7 6 -1 -1 -1 -1\n";
/// The same, counted from 1, with the fourth square listed as blocked and no wall.
const MESH_3: &str = "mesh\n3\n9 4\n0 0\n1 0\n2 0\n0 1\n1 1\n2 1\n1 2\n2 2\n0 2\n\
    1 4 1 2 5 4 0 0 2 -4\n1 4 2 3 6 5 1 0 0 3\n1 4 5 6 8 7 -4 2 0 0\n0 4 4 5 7 9 0 -1 -3 0\n";

#[test]
fn a_grid_map_and_its_conversion_give_the_lengths_worked_out_by_hand() {
    let desk = Desk::with(&[("a.map", MAP), ("B.MAP", &MAP.to_lowercase().replace('\n', "\r\n")), ("a.scen", SCEN)]);
    desk.ends(0, "convert a.map a.ron");
    for level in ["a.map", "B.MAP", "a.ron"] {
        assert_eq!(desk.lengths(&format!("{level} --queries a.scen")), [4.0, 6.0, -1.0, -1.0]);
    }
}

#[test]
fn a_mesh_keeps_its_triangles_and_walls_until_it_is_outlined() {
    let desk = Desk::with(&[("2.mesh", MESH_2), ("3.mesh", MESH_3)]);
    for (version, length) in [(2, -1.0), (3, 2.0)] {
        desk.ends(0, &format!("convert {version}.mesh kept.ron"));
        assert!(desk.ends(0, "check kept.ron").contains("6 triangles"));
        for level in [&format!("{version}.mesh"), "kept.ron", "kept.ron --outlines"] {
            assert_eq!(desk.lengths(&format!("{level} --from 0.2,0.4 --to 1.6,1.8")), [length], "{level}");
        }
    }
    assert!(desk.ends(2, "path 3.mesh --radius 0.1").contains("outlines"));
    assert_eq!(desk.lengths("3.mesh --outlines --radius 0.1 --from 0.5,0.5 --to 1.5,0.5"), [1.0]);
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let damaged = [
        ("a.map", MAP.replace(".T.T...W", ".T.T..W"), "a.map:7"),
        ("a.map", MAP.replace('W', "?"), "a.map:7"),
        ("a.map", MAP.replace("height 5", "height 4000000000"), "a.map:4"),
        ("a.map", MAP.replace("height 5", "height 6"), "5 of its 6 rows"),
        ("a.mesh", MESH_2.replace("4 5 7 6", "4 5 7 8"), "a.mesh:14"),
        ("a.mesh", MESH_2.replace("8 3", "99999999999 3"), "a.mesh:3"),
        ("a.mesh", MESH_2.replace("2 2 0", "nan 2 0"), "a.mesh"),
        ("a.scen", SCEN.replace("1 1 4 4", "1 one 4 4"), "a.scen:4"),
    ];
    for (name, contents, place) in damaged {
        let said = Desk::with(&[(name, &contents)]).ends(2, &format!("check {name}"));
        assert!(said.contains(place), "{said}");
    }
}
