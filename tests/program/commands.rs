use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Desk, PILLAR};

#[test]
fn options_override_the_scene() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    assert_eq!(desk.lengths("a.ron"), [14.0]);
    assert_eq!(desk.lengths("a.ron --from -6,-5 --to -3,-9 --algorithm astar-edge"), [5.0]);
    assert_eq!(desk.lengths("a.ron --radius 3.6"), [-1.0]);
    assert_eq!(desk.answers("a.ron --budget 3")[0]["status"], "gave_up");
    assert_eq!(desk.answers("a.ron --from 0,0")[0]["snapped"], true);
}

#[test]
fn bad_usage_ends_with_2_and_names_the_cause() {
    let desk = Desk::with(&[("a.ron", PILLAR), ("a.txt", "")]);
    let mistakes = [
        ("path a.ron --algorithm dijkstra", "astar-centroid"),
        ("path a.ron --radius -1", "radius"),
        ("path a.ron --from 1,2,3", "X,Y"),
        ("path a.ron --cell 2", "--cell"),
        ("check a.ron missing.ron", "missing.ron"),
        ("path a.txt", "a.txt"),
        ("render a.ron --out a.svg --step 99999", "no step 99999"),
        ("a.ron", "display"),
    ];
    for (line, word) in mistakes {
        assert!(desk.ends(2, line).contains(word), "{line}");
    }
}

#[test]
fn queries_read_as_spreadsheets_save_them() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    let plain = "from_x,from_y,to_x,to_y\n-6,0,6,0\n5.5,1,5.5,4.5\n";
    let forms = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace(',', ";").replace('.', ","),
        plain.replace(',', "\t").to_uppercase(),
        format!("Запросы, 三月\n\n{plain},,,\n"),
        "To X,To Y,note,From X,From Y\n6,0,\"a, b\",-6,0\n5.5,4.5,,5.5,1".into(),
    ];
    for form in forms {
        desk.write("q.csv", &form);
        assert_eq!(desk.lengths("a.ron --queries q.csv"), [14.0, 3.5], "{form:?}");
    }
    desk.write("q.csv", format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(desk.lengths("a.ron --queries q.csv"), [14.0, 3.5]);
    for (bad, place) in [
        (plain.replace('.', ","), "q.csv:3"),
        (plain.replace("6,0\n", "6,\n"), "q.csv:2"),
        ("1,2,3,4".into(), "header"),
    ] {
        desk.write("q.csv", bad);
        assert!(desk.ends(2, "path a.ron --queries q.csv").contains(place));
    }
}

#[test]
fn a_trace_and_a_picture_tell_of_the_same_step() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    let trace = desk.ends(0, "trace a.ron --algorithm astar-midpoint");
    assert!(trace.lines().last().unwrap().contains("14.0 long, with 2 turns"), "{trace}");
    desk.ends(0, "render a.ron --step 2 --out a.svg");
    let first_words = "The padded obstacles are united";
    assert!(trace.lines().nth(1).unwrap().contains(first_words) && desk.read("a.svg").contains(first_words));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let rows = format!("from_x,from_y,to_x,to_y\n{}", "-6,0,6,0\n".repeat(20_000));
    let desk = Desk::with(&[("a.ron", PILLAR), ("q.csv", &rows)]);
    let mut child =
        desk.command("path a.ron --queries q.csv").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap().starts_with("found"));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn convert_and_render_say_in_json_what_they_wrote() {
    let desk = Desk::with(&[("a.ron", PILLAR)]);
    for (line, file) in [("convert a.ron b.obj --json", "b.obj"), ("render a.ron --out b.svg --json", "b.svg")] {
        let report: serde_json::Value = serde_json::from_str(&desk.ends(0, line)).unwrap();
        assert_eq!(report, serde_json::json!({ "wrote": file, "bytes": desk.read(file).len() }));
    }
}
