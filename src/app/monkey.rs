//! A seeded monkey at the panels and the viewport of every lab, with no window. `MONKEY_SEEDS` lengthens the run.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Modifiers, Pos2, Rect, Vec2, pos2, vec2};
use macroquad::input::{KeyCode, MouseButton};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::commands::{BINDINGS, Command};
use super::gallery::GALLERY;
use super::input::{Event, Gestures};
use super::look;
use super::panels::Panels;
use super::prefs::Prefs;
use super::window::is_covered;
use super::workspace::Workspace;
use crate::scene::{Document, Lab, Level};

const SCREEN: Vec2 = vec2(1280.0, 900.0);
const ACTIONS: usize = 150;
/// Work that takes longer than this has hung.
const HUNG: Duration = Duration::from_secs(120);

struct Monkey {
    rng: Pcg64Mcg,
    ctx: egui::Context,
    workspace: Workspace,
    panels: Panels,
    prefs: Prefs,
    gestures: Gestures,
    viewport: Rect,
}

impl Monkey {
    fn new(level: Level, seed: u64) -> Self {
        let (ctx, prefs) = (egui::Context::default(), Prefs::default());
        look::install_fonts(&ctx);
        look::apply(&ctx, prefs.theme());
        let workspace = Workspace::new(Document::new(level, None), "Monkey".into());
        let (panels, gestures, viewport) = (Panels::default(), Gestures::default(), Rect::NOTHING);
        Self { rng: Pcg64Mcg::seed_from_u64(seed), ctx, workspace, panels, prefs, gestures, viewport }
    }

    fn frame(&mut self, events: Vec<egui::Event>) {
        let Self { ctx, workspace, panels, prefs, gestures, viewport, .. } = self;
        let raw =
            egui::RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SCREEN)), events, ..Default::default() };
        let _drawn = ctx.run(raw, |ctx| {
            (*viewport, _) = panels.show(ctx, workspace, prefs, &gestures.input);
            gestures.advance(ctx, *viewport, is_covered(ctx), false);
            gestures.input.seconds = 1.0 / 30.0;
            let (lens, _) = workspace.update(ctx, &gestures.input, *viewport);
            if !gestures.input.is_any_held() {
                workspace.document.settle();
            }
            panels.legend.read(&workspace.picture(&gestures.input, &lens));
        });
    }

    fn catch_up(&mut self) {
        let began = Instant::now();
        self.frame(Vec::new());
        while self.workspace.view().doing().is_some() {
            assert!(began.elapsed() < HUNG, "the {} lab hangs", self.workspace.lab);
            std::thread::sleep(Duration::from_millis(2));
            self.frame(Vec::new());
        }
    }

    fn point_in(&mut self, rect: Rect) -> Pos2 {
        rect.lerp_inside(vec2(self.rng.random(), self.rng.random()))
    }

    fn move_to(&mut self, at: Pos2) {
        self.gestures.push(Event::Move(at));
        self.frame(vec![egui::Event::PointerMoved(at)]);
    }

    /// A press, and a release after a short drag or none.
    fn gesture(&mut self, within: Rect, which: MouseButton) {
        let from = self.point_in(within);
        let near = Rect::from_center_size(from, Vec2::splat(240.0)).intersect(within);
        let to = if self.rng.random() { from } else { self.point_in(near) };
        let button =
            if which == MouseButton::Left { egui::PointerButton::Primary } else { egui::PointerButton::Secondary };
        for (pos, pressed) in [(from, true), (to, false)] {
            self.move_to(pos);
            self.gestures.push(Event::Button(which, pressed));
            self.frame(vec![egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
        }
        // It must not wander through the file system.
        let escape = egui::Key::Escape;
        self.frame(Vec::new());
        for pressed in [true, false].into_iter().filter(|_| is_covered(&self.ctx)).collect::<Vec<_>>() {
            let modifiers = Modifiers::NONE;
            self.frame(vec![egui::Event::Key { key: escape, physical_key: None, pressed, repeat: false, modifiers }]);
        }
    }

    fn obey(&mut self, command: Command) {
        self.workspace.obey(command, &self.gestures.input);
        self.workspace.document.settle();
    }

    fn act(&mut self, home: Lab) {
        let view = self.viewport;
        let left = Rect::from_min_max(pos2(0.0, 50.0), pos2(view.left() - 8.0, view.bottom()));
        let right = Rect::from_min_max(pos2(view.right() + 8.0, 50.0), pos2(SCREEN.x, 400.0));
        let transport = Rect::from_min_max(pos2(0.0, view.bottom()), pos2(SCREEN.x, SCREEN.y - 26.0));
        match self.rng.random_range(0..20) {
            0..6 => self.gesture(view, MouseButton::Left),
            6 => self.gesture(view, MouseButton::Right),
            7..10 if !is_covered(&self.ctx) => self.gesture(left, MouseButton::Left),
            10 if !is_covered(&self.ctx) => self.gesture(right, MouseButton::Left),
            11 if !is_covered(&self.ctx) => self.gesture(transport, MouseButton::Left),
            12..14 => self.workspace.tool = *self.workspace.tools().choose(&mut self.rng).unwrap(),
            14 => self.workspace.lab = *[home, *Lab::ALL.choose(&mut self.rng).unwrap()].choose(&mut self.rng).unwrap(),
            15 => {
                self.gestures.push(Event::Wheel(vec2(0.0, self.rng.random_range(-2.0..2.0))));
                self.workspace.choose(KeyCode::V);
            }
            _ => {
                let commands = BINDINGS.iter().flat_map(|(_, group)| *group).map(|binding| binding.command);
                let command = *commands.collect::<Vec<_>>().choose(&mut self.rng).unwrap();
                self.obey(command);
            }
        }
        self.frame(Vec::new());
    }
}

fn let_loose(level: &Level, seed: u64) {
    let folder = tempfile::tempdir().unwrap();
    let file = &folder.path().join("monkey.ron");
    let case = format!("seed {seed} in {:?}", level.scene.name);
    let mut monkey = Monkey::new(Level { folder: folder.path().into(), ..level.clone() }, seed);
    monkey.catch_up();
    for action in 1..=ACTIONS {
        monkey.act(level.scene.lab());
        if action % 25 == 0 {
            monkey.catch_up();
            monkey.workspace.document.save_as(file).unwrap();
            assert_eq!(&read(file).scene, monkey.workspace.document.scene(), "{case}");
            monkey.workspace.document.reload(crate::formats::open).unwrap();
        }
    }
    assert!(monkey.workspace.document.undo_label().is_some(), "{case} edited nothing");
    monkey.obey(Command::Cancel);
    while monkey.workspace.document.undo_label().is_some() {
        monkey.workspace.document.undo();
    }
    monkey.catch_up();
    assert_eq!(monkey.workspace.document.scene(), &level.scene, "{case}");
}

fn read(file: &Path) -> Level {
    Level::read(file).unwrap()
}

#[test]
fn random_use_of_every_lab_saves_reloads_and_undoes_exactly() {
    let seeds = std::env::var("MONKEY_SEEDS").map_or(1, |count| count.parse().unwrap());
    for (seed, lab) in (0..seeds).flat_map(|seed| Lab::ALL.map(|lab| (seed, lab))) {
        let scenes: Vec<_> = GALLERY.iter().filter(|level| level.scene.lab() == lab).collect();
        if let Some(level) = scenes.iter().cycle().nth(seed) {
            let_loose(level, (6 * seed + lab as usize) as u64);
        }
    }
}
