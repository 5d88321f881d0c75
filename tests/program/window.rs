//! The real window under Xvfb, driven by xdotool. Nothing here is timed: each step waits for its effect.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Desk, PILLAR};

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    pub display: String,
    _server: Process,
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Whether some window has a copy of unsaved work.
fn is_kept(desk: &Desk) -> bool {
    let windows = desk.path("home/navlab/unsaved").read_dir().into_iter().flatten().flatten();
    windows.map(|window| window.path().join("scene.ron")).any(|copy| copy.exists())
}

impl Screen {
    pub fn new() -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0 1600x900x24".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let mut server = Process(server.expect("the window's tests need Xvfb; see the README"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, line: &str) -> bool {
        Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output().unwrap().status.success()
    }

    fn open(&self, desk: &Desk, line: &str) -> Process {
        let program = Process(desk.command(line).env("DISPLAY", &self.display).spawn().unwrap());
        eventually("the window opens", || self.xdotool("search --onlyvisible --name navlab"));
        self.xdotool("mousemove 480 200");
        program
    }

    /// Presses a key until something holds, since a window that is still starting may not be listening yet.
    fn press_until(&self, key: &str, what: &str, mut holds: impl FnMut() -> bool) {
        eventually(what, || holds() || !self.xdotool(&format!("key {key} sleep 0.4")));
    }

    /// Waits until the window answers, by having it save a scene that is not laid out as it would be.
    fn await_answer(&self, desk: &Desk) {
        self.press_until("ctrl+s", "the scene is saved", || desk.read("a.ron") != PILLAR);
    }

    fn draw_rectangle(&self) {
        assert!(self.xdotool("key r mousemove 560 150 mousedown 1 mousemove 600 400 mousemove 620 700 mouseup 1"));
    }
}

#[test]
fn an_obstacle_is_drawn_saved_and_undone() {
    let (screen, desk) = (Screen::new(), Desk::with(&[("a.ron", PILLAR)]));
    let mut program = screen.open(&desk, "a.ron");
    screen.await_answer(&desk);
    screen.draw_rectangle();
    screen.press_until("ctrl+s", "the rectangle is saved", || desk.read("a.ron").contains("Rect("));
    assert!(desk.read("a.ron").contains("the pillar") && desk.lengths("a.ron")[0] > 14.0);

    screen.xdotool("key ctrl+z");
    screen.press_until("ctrl+s", "the rectangle is gone", || !desk.read("a.ron").contains("Rect("));
    assert_eq!(desk.lengths("a.ron"), [14.0]);
    screen.press_until("ctrl+q", "it quits", || program.0.try_wait().unwrap().is_some_and(|status| status.success()));
}

#[test]
fn unsaved_work_is_offered_back_after_a_kill() {
    let (screen, desk) = (Screen::new(), Desk::with(&[("a.ron", PILLAR)]));
    let program = screen.open(&desk, "a.ron");
    screen.await_answer(&desk);
    screen.draw_rectangle();
    eventually("the work is kept aside", || is_kept(&desk));
    drop(program);
    assert!(!desk.read("a.ron").contains("Rect("));

    let _program = screen.open(&desk, "");
    screen.press_until("Return sleep 0.4 key ctrl+s", "the work is back in its file", || {
        desk.read("a.ron").contains("Rect(")
    });
    eventually("the copy is dropped", || !is_kept(&desk));
}

#[test]
fn a_picture_of_the_result_has_the_path_in_it_and_one_of_the_first_step_has_not() {
    let (screen, desk) = (Screen::new(), Desk::with(&[("a.ron", PILLAR)]));
    let orange = ["--step 1", ""].map(|step| {
        assert!(
            desk.command(&format!("render a.ron --out a.png {step}"))
                .env("DISPLAY", &screen.display)
                .status()
                .unwrap()
                .success()
        );
        image::open(desk.path("a.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .filter(|pixel| pixel.0 == [0xE6, 0x9F, 0x00])
            .count()
    });
    assert!(orange[0] == 0 && orange[1] > 300, "{orange:?}");
}

#[test]
fn a_recovered_scene_still_finds_its_mesh_however_often_it_is_saved() {
    let solids = r#"solids: [(shape: Mesh(path: "hut.obj"))]"#;
    let scene =
        PILLAR.replace("navmesh:", &format!("space: (bounds: (min: (0, 0, 0), max: (9, 9, 9)), {solids}), navmesh:"));
    let (screen, desk) =
        (Screen::new(), Desk::with(&[("a.ron", &scene), ("hut.obj", include_str!("../fixtures/hut.obj"))]));
    let program = screen.open(&desk, "a.ron");
    screen.press_until("ctrl+s", "the scene is saved", || desk.read("a.ron") != scene);
    screen.draw_rectangle();
    eventually("the work is kept aside", || is_kept(&desk));
    drop(program);

    let _program = screen.open(&desk, "");
    screen.press_until("Return sleep 0.4 key ctrl+s", "the work is back", || desk.read("a.ron").contains("Rect("));
    eventually("the copy is dropped", || !is_kept(&desk));
    screen.draw_rectangle();
    screen.press_until("ctrl+s", "it is saved again", || desk.read("a.ron").matches("Rect(").count() == 2);
    assert!(desk.read("a.ron").contains(solids), "{}", desk.read("a.ron"));
}

#[test]
fn a_gif_has_a_new_picture_for_each_step() {
    let (screen, desk) = (Screen::new(), Desk::with(&[("a.ron", PILLAR)]));
    let mut render = desk.command("render a.ron --steps 2..6 --size 640x480 --window --out a.gif");
    assert!(render.env("DISPLAY", &screen.display).status().unwrap().success());
    let frames = gif::Decoder::new(std::fs::File::open(desk.path("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = frames.into_iter().map(Result::unwrap).collect();
    let has_changes = |frame: &gif::Frame| frame.buffer.iter().any(|entry| Some(*entry) != frame.transparent);
    assert!(frames.len() == 5 && frames.iter().all(has_changes) && frames[0].width == 640);
}
