//! The examples in `--help`, and the completions.

use crate::{Desk, PILLAR};

#[test]
fn every_command_has_examples_and_those_that_need_no_display_run() {
    let desk = Desk::with(&[
        ("level.ron", PILLAR),
        ("queries.csv", "from_x,from_y,to_x,to_y\n-6,0,6,0\n"),
        ("town.tmx", include_str!("../fixtures/town.tmx")),
        ("town.tsx", include_str!("../fixtures/town.tsx")),
        ("well.tx", include_str!("../fixtures/well.tx")),
    ]);
    for command in ["check", "path", "simulate", "audit", "convert", "render", "trace", "completions"] {
        let help = desk.ends(0, &format!("{command} --help"));
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  navlab ")).collect();
        assert!(examples.len() > 1, "{help}");
        for example in examples {
            // After the command comes what it is for, or where its output goes.
            let line = example.split("  ").next().unwrap().split('>').next().unwrap();
            let output = desk.command(line).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() != Some(2) || said.contains("no display"), "{line}: {said}");
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_values() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Desk::with(&[]).ends(0, &format!("completions {shell}"));
        assert!(["convert", "walkable", "lazy-theta", "influence"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
