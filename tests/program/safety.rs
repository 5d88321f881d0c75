//! What must never be lost or overwritten.

use crate::{Desk, PILLAR};

#[test]
fn a_result_is_never_written_over_the_level_or_its_mesh() {
    let hut = include_str!("../fixtures/hut.obj");
    let desk = Desk::with(&[("hut.obj", hut), ("a.ron", PILLAR)]);
    desk.ends(0, "convert hut.obj hut.ron");
    let lines = [
        "convert hut.obj ./hut.obj --lab navmesh",
        "convert hut.ron hut.obj --lab navmesh",
        "simulate a.ron --lab flock --tracks a.ron",
    ];
    for line in lines {
        assert!(desk.ends(2, line).contains("overwrite"), "{line}");
    }
    assert_eq!([desk.read("hut.obj"), desk.read("a.ron")], [hut, PILLAR]);
}

/// A limit on the size of files kills the program in the middle of its write, or fails that write as a full disk does.
#[cfg(unix)]
#[test]
fn a_save_that_is_killed_or_runs_out_of_room_leaves_the_old_file_whole() {
    let long = format!("// {}\n{PILLAR}", "a long comment ".repeat(2000));
    for (prelude, code) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let desk = Desk::with(&[("a.ron", PILLAR), ("long.ron", &long)]);
        let script = format!("{prelude} ulimit -c 0; ulimit -f 4; exec \"$0\" convert long.ron a.ron");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_navlab")]).current_dir(desk.path("")).output();
        assert_eq!((output.unwrap().status.code(), desk.read("a.ron").as_str()), (code, PILLAR));
    }
}

#[test]
fn a_read_only_scene_is_not_replaced() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    let mut permissions = desk.path("a.ron").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("a.ron"), permissions).unwrap();
    assert!(desk.ends(2, "convert a.ron a.ron --radius 1").contains("read-only") && desk.read("a.ron") == PILLAR);
}

#[test]
fn an_option_past_a_limit_is_refused() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    let lines = [
        ("path a.ron --from 2e9,0", "from"),
        ("path a.ron --radius nan", "radius"),
        ("path a.ron --lab flight --cell 0.0001", "cell"),
        ("path a.ron --lab terrain --cell 0.0001", "cell"),
        ("simulate a.ron --lab influence --cell 0.0001", "cell"),
        ("simulate a.ron --lab flock --seconds 1e12", "604800"),
        ("render a.ron --lab flock --seconds inf --out a.svg", "604800"),
        ("convert a.ron a.png --lab influence --seconds -1", "604800"),
        ("render a.ron --size 90000x90000 --out a.png", "8000"),
    ];
    for (line, word) in lines {
        assert!(desk.ends(2, line).contains(word), "{line}");
    }
}
