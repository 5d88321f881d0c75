//! The manual is true: its scenes open, its commands run, its links lead somewhere, and its map is the code's.

use std::path::{Path, PathBuf};

use navlab::scene::Level;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let files = files_in("docs".as_ref()).into_iter().chain(["README.md".into()]);
    files.map(|file| (file.clone(), std::fs::read_to_string(file).unwrap()))
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn every_scene_in_the_manual_opens() {
    let mut count = 0;
    for (file, page) in pages() {
        for block in blocks(&page, "ron").map(str::trim) {
            let has_plan = block.lines().any(|line| line.starts_with("plan:"));
            let plan = if has_plan { "" } else { "plan: (bounds: (min: (0, 0), max: (100, 60)))," };
            let scene =
                if block.contains("version:") { block.into() } else { format!("(version: 1, {plan} {block}\n)") };
            Level::parse(&scene, &file).unwrap_or_else(|error| panic!("{error}, in\n{scene}"));
            count += 1;
        }
    }
    assert!(count >= 8);
}

#[test]
#[cfg(target_os = "linux")]
fn every_command_in_the_manual_runs() {
    let (screen, mut count) = (crate::window::Screen::new(), 0);
    for (file, page) in pages() {
        let desk = crate::Desk::with(&[]);
        for folder in ["scenes", "tests"] {
            std::os::unix::fs::symlink(std::path::absolute(folder).unwrap(), desk.path(folder)).unwrap();
        }
        for line in blocks(&page, "sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("navlab ")) {
            let words = line.split(['#', '|', '>']).next().unwrap();
            // A line that opens the window would never end, so its file and options are checked instead.
            let opens = words.split(' ').next().unwrap().contains('.');
            let mut command = desk.command(&format!("{} {words}", if opens { "check" } else { "" }));
            let output = command.env("DISPLAY", &screen.display).output().unwrap();
            let (code, said) = (line.ends_with("exits with 1").into(), String::from_utf8_lossy(&output.stderr));
            assert_eq!(output.status.code(), Some(code), "{file:?}: navlab {line}: {said}");
            count += 1;
        }
    }
    assert!(count >= 15);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    for (file, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { file.clone() } else { file.with_file_name(name) };
            assert!(target.exists(), "{file:?} links to {link}");
            let is_heading = |line: &str| line.to_lowercase().ends_with(&format!("# {}", anchor.replace('-', " ")));
            let has_heading = || std::fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(anchor.is_empty() || has_heading(), "{file:?} links to {link}");
        }
    }
}

#[test]
fn each_folder_uses_only_those_below_it_in_the_map() {
    let map = std::fs::read_to_string("docs/architecture.md").unwrap();
    let order: Vec<_> = map.lines().filter_map(|line| line.strip_prefix("| `src/")?.split_once("` |")).collect();
    let order: Vec<_> = order.into_iter().map(|(folder, _)| folder).filter(|name| !name.contains('.')).collect();
    for file in files_in("src".as_ref()).into_iter().filter(|file| file.components().count() > 2) {
        let folder = file.iter().nth(1).unwrap();
        let place = order.iter().position(|name| folder == *name).unwrap_or_else(|| panic!("{folder:?} is unlisted"));
        let code = std::fs::read_to_string(&file).unwrap();
        for above in &order[..place] {
            let uses = |line: &str| !line.trim_start().starts_with("//") && line.contains(&format!("crate::{above}::"));
            assert!(!code.lines().any(uses), "{file:?} uses {above}");
        }
    }
}
