//! The built program, through its command line and its window.
#![cfg(test)]
#![cfg(feature = "app")]

mod audits;
mod benchmarks;
mod commands;
mod docs;
mod help;
mod safety;
#[cfg(target_os = "linux")]
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A scratch folder to run the program in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, contents) in files {
            desk.write(name, contents);
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_navlab")));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, self.path("home"))));
        command
    }

    /// What a command printed, once it has ended with this code.
    fn ends(&self, code: i32, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(code), "navlab {line}: {said}");
        said
    }

    fn answers(&self, line: &str) -> Vec<Value> {
        let said = self.ends(0, &format!("path --json {line}"));
        said.lines().filter(|line| line.starts_with('{')).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// To three decimals, and -1 where the goal is out of reach.
    fn lengths(&self, line: &str) -> Vec<f64> {
        let length = |answer: &Value| {
            if answer["status"] == "found" { (answer["length"].as_f64().unwrap() * 1e3).round() / 1e3 } else { -1.0 }
        };
        self.answers(line).iter().map(length).collect()
    }
}

/// A pillar between the ends, so that the path is 5 + 4 + 5 long.
const PILLAR: &str = "Scene(
    version: 1,
    plan: (
        bounds: (min: (-10, -10), max: (10, 10)),
        obstacles: [(shape: Polygon([(-2, -3), (2, -3), (2, 3), (-2, 3)]))], // the pillar
    ),
    navmesh: (radius: 0, from: (-6, 0), to: (6, 0)),
)";
