//! What the mouse does in the Flock lab: add and send walkers, lure and scare boids, and drag starts and goals.

use egui_phosphor::regular as icons;
use glam::{DVec2, DVec3, Vec3Swizzles};
use macroquad::input::KeyCode;

use crate::app::commands::Tool;
use crate::app::labs::Bench;
use crate::app::stage::{Claim, Pointer};
use crate::flock::{self, Simulation};
use crate::geometry::Bounds2;
use crate::machine::{Layer, Position, Probe, Role, Sketch};
use crate::scene::Scene;
use crate::scene::flock::{FlockSettings, WalkerSettings};

pub const WALKERS: Tool = Tool { name: "Add walkers", icon: icons::USER_PLUS, key: KeyCode::H };
pub const GROUP: Tool = Tool { name: "Choose and send walkers", icon: icons::USERS_THREE, key: KeyCode::M };
pub const LURE: Tool = Tool { name: "Lure", icon: icons::MAGNET, key: KeyCode::L };
pub const SCARECROW: Tool = Tool { name: "Scarecrow", icon: icons::GHOST, key: KeyCode::K };
pub const GOAL: Tool = Tool { name: "Send the flock", icon: icons::FLAG, key: KeyCode::B };
pub const ALL: [Tool; 5] = [WALKERS, GROUP, LURE, SCARECROW, GOAL];

/// The most walkers that one drag adds.
const MOST_ADDED: usize = 2000;
/// The distance between new walkers, in radii.
const SPACING: f64 = 3.5;

/// A point of the scene that can be dragged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handle {
    FlockStart(usize),
    FlockGoal(usize),
    WalkerStart(usize),
    WalkerGoal(usize),
}

impl Handle {
    /// The handles that are shown, each with its place. A walker has them while it alone is chosen.
    fn all(scene: &Scene, group: &[usize]) -> Vec<(Self, DVec3)> {
        let mut all = Vec::new();
        for (index, flock) in scene.flock.flocks().iter().enumerate() {
            let places = [(Self::FlockStart(index), flock.at), (Self::FlockGoal(index), flock.to)];
            all.extend(places.into_iter().filter_map(|(handle, at)| Some((handle, flock.lifted(at?, scene)))));
        }
        if let &[id] = group
            && let Some(walker) = scene.flock.walkers.get(id)
        {
            all.push((Self::WalkerStart(id), walker.at.in_space()));
            all.extend(walker.to.map(|to| (Self::WalkerGoal(id), to.in_space())));
        }
        all
    }

    fn put(self, own: &mut FlockSettings, at: DVec2) {
        match self {
            Self::FlockStart(index) => own.flocks_mut()[index].at = Some(at),
            Self::FlockGoal(index) => own.flocks_mut()[index].to = Some(at),
            Self::WalkerStart(id) => own.walkers[id].at = at,
            Self::WalkerGoal(id) => own.walkers[id].to = Some(at),
        }
    }

    fn is_start(self) -> bool {
        matches!(self, Self::FlockStart(_) | Self::WalkerStart(_))
    }
}

/// Where the cursor's ray meets the level plane at a height, snapped. Over a plan, that is the point under it.
fn on_level(Pointer { probe, .. }: &Pointer, height: f64, bench: &Bench) -> Option<DVec2> {
    if !FlockSettings::is_in_space(bench.document.scene()) {
        return Some(bench.plan.grid.snap(probe.plan()));
    }
    let along = (height - probe.origin.y) / probe.direction.y;
    (along >= 0.0 && along.is_finite()).then(|| bench.space.snap(probe.origin + probe.direction * along).xz())
}

/// The state of the mouse between frames.
#[derive(Default)]
pub struct Hand {
    held: Option<Handle>,
    hovered: Option<DVec3>,
    /// The corners of the box that is being dragged.
    corners: Option<[DVec2; 2]>,
    /// The lure or scarecrow of this frame, and whether it is held down.
    bait: Option<(flock::Pointer, bool)>,
}

impl Hand {
    pub fn pointer(&mut self, pointer: &Pointer, bench: &mut Bench, flock: usize, group: &mut Vec<usize>) -> Claim {
        let (button, floor) = (pointer.input.left, on_level(pointer, 0.0, bench));
        match *bench.tool {
            LURE | SCARECROW => {
                self.bait = Some((bait(&pointer.probe, bench), button.held && !button.released));
                Some(if *bench.tool == LURE { "Hold: draw the boids" } else { "Hold: scare the boids" })
            }
            GOAL => {
                let scene = bench.document.scene();
                let height = scene.flock.flocks().get(flock)?.lifted(DVec2::ZERO, scene).y;
                if let Some(at) = on_level(pointer, height, bench).filter(|_| button.held) {
                    bench.document.edit("Send the flock", |scene| Handle::FlockGoal(flock).put(&mut scene.flock, at));
                }
                Some("Click or drag: send the flock that the panel shows")
            }
            WALKERS => {
                if let Some(region) = self.drag_box(pointer, floor) {
                    *group = add_walkers(region, bench);
                }
                Some("Click: add a walker  •  Drag: fill a box with walkers")
            }
            GROUP => {
                match self.drag_box(pointer, floor) {
                    Some(region) if button.dragged => *group = walkers_in(region, bench),
                    Some(region) => send(group, region.min, bench),
                    None => {}
                }
                Some("Drag: choose the walkers in a box  •  Click: send the chosen ones there")
            }
            Tool::SELECT => {
                if let Some(goal) = floor.filter(|_| pointer.input.right.clicked()) {
                    send(group, goal, bench);
                }
                self.drag_handle(pointer, bench, group)
            }
            _ => None,
        }
    }

    /// Follows a drag on the floor, and gives its box when it ends. A click gives a box with no size.
    fn drag_box(&mut self, pointer: &Pointer, floor: Option<DVec2>) -> Option<Bounds2> {
        let button = pointer.input.left;
        self.corners = match self.corners {
            _ if button.pressed => floor.map(|at| [at; 2]),
            Some([first, last]) if button.dragged => Some([first, floor.unwrap_or(last)]),
            corners => corners,
        };
        self.corners.take_if(|_| button.released).map(Bounds2::around)
    }

    fn drag_handle(&mut self, pointer: &Pointer, bench: &mut Bench, group: &[usize]) -> Claim {
        let (button, handles) = (pointer.input.left, Handle::all(bench.document.scene(), group));
        let under =
            handles.iter().rfind(|(_, at)| pointer.probe.miss(*at) <= pointer.probe.reach).map(|(handle, _)| *handle);
        self.held = if button.pressed { under } else { self.held.filter(|_| button.held) };
        let active = if button.held { self.held } else { under };
        let (handle, place) = handles.into_iter().find(|(handle, _)| Some(*handle) == active)?;
        self.hovered = Some(place);
        if let Some(at) = on_level(pointer, place.y, bench).filter(|_| button.held && button.dragged) {
            bench.document.edit("Move a start or goal", |scene| handle.put(&mut scene.flock, at));
        }
        Some(if handle.is_start() { "Drag: move the start" } else { "Drag: move the goal" })
    }

    /// Tells the simulation where the bait is. It is taken away only at the end, so that a rewind can replay it.
    pub fn update(&self, bench: &mut Bench) {
        let wanted = self.bait.filter(|(_, held)| *held).map(|(bait, _)| bait);
        let differs = bench.debugger.machine::<Simulation>().is_some_and(|now| now.pointer() != wanted);
        if differs && (wanted.is_some() || bench.debugger.is_at_end()) {
            bench.debugger.act(move |simulation: &mut Simulation| simulation.point(wanted));
        }
    }

    pub fn draw(&mut self, bench: &Bench, group: &[usize], sketch: &mut Sketch) {
        for (handle, at) in Handle::all(bench.document.scene(), group) {
            let layer = if handle.is_start() { Layer::new("Starts", Role::Handle) } else { Role::Goal.into() };
            sketch.on(layer.weight(70)).dot(at);
            if at.y != 0.0 {
                bench.space.drop_line(at, sketch);
            }
        }
        if let Some(at) = self.hovered.take() {
            sketch.on(Layer::from(Role::Portal).weight(320).opacity(60)).dot(at);
        }
        if let Some(corners) =
            self.corners.filter(|_| bench.input.left.held).map(|ends| Bounds2::around(ends).corners())
        {
            sketch.on(Role::Handle).fan(&corners).outline(&corners);
        }
        if let Some((bait, false)) = self.bait.take() {
            sketch.on(Role::Guide).circle(bait.at, bait.radius);
        }
        let walkers = bench.debugger.machine::<Simulation>().map_or(&[][..], |now| now.crowd().walkers());
        for walker in group.iter().filter_map(|id| walkers.get(*id)) {
            sketch
                .on(Layer::from(Role::Selected).opacity(80))
                .disc(walker.body().position, 1.25 * walker.brief().radius);
        }
    }
}

/// The lure or scarecrow under the cursor. In space it is as far away as the middle of the level.
fn bait(probe: &Probe, bench: &Bench) -> flock::Pointer {
    let scene = bench.document.scene();
    let urge = scene.flock.pointer.or(FlockSettings::usual_pointer(scene));
    let depth = if FlockSettings::is_in_space(scene) {
        (scene.space().bounds.center() - probe.origin).dot(probe.direction)
    } else {
        0.0
    };
    let pull = if *bench.tool == LURE { urge.weight } else { -urge.weight };
    flock::Pointer { at: probe.origin + probe.direction * depth, radius: urge.radius, pull }
}

/// Fills a box with walkers of the last one's build, and gives their numbers.
fn add_walkers(region: Bounds2, bench: &mut Bench) -> Vec<usize> {
    let scene = bench.document.scene();
    let (plan, first) = (scene.plan(), scene.flock.walkers.len());
    let (radius, speed) = scene.flock.walkers.last().map_or((None, None), |last| (last.radius, last.speed));
    let like = WalkerSettings { radius, speed, ..Default::default() };
    let (region, gap) = (region.intersection(plan.bounds), SPACING * like.radius(&plan));
    let counts = if region.is_empty() {
        glam::UVec2::ZERO
    } else {
        (region.size() / gap).as_uvec2().saturating_add(glam::UVec2::ONE)
    };
    let spots = (0..counts.y)
        .flat_map(|row| (0..counts.x).map(move |column| region.min + DVec2::new(column.into(), row.into()) * gap));
    let is_free = |at: &DVec2| bench.debugger.machine::<Simulation>().is_none_or(|now| now.is_free(*at));
    let added: Vec<_> =
        spots.take(MOST_ADDED).filter(is_free).map(|at| WalkerSettings { at, ..like.clone() }).collect();
    bench.document.edit("Add walkers", |scene| {
        // The default flock would otherwise leave when the first walker comes.
        if scene.flock.boid_count() > 0 && !added.is_empty() {
            scene.flock.flocks_mut();
        }
        scene.flock.walkers.extend(added);
    });
    (first..bench.document.scene().flock.walkers.len()).collect()
}

fn walkers_in(region: Bounds2, bench: &mut Bench) -> Vec<usize> {
    bench.debugger.pin(None);
    let walkers = bench.debugger.machine::<Simulation>().map_or(&[][..], |now| now.crowd().walkers());
    let is_in = |id: &usize| region.grown(walkers[*id].brief().radius).contains(walkers[*id].body().position);
    (0..walkers.len()).filter(is_in).collect()
}

fn send(group: &[usize], goal: DVec2, bench: &mut Bench) {
    let places =
        bench.debugger.machine::<Simulation>().map(|now| now.crowd().formation(group, goal)).unwrap_or_default();
    bench.document.edit("Send walkers", |scene| {
        for (id, place) in places {
            if let Some(walker) = scene.flock.walkers.get_mut(id) {
                walker.to = Some(place);
            }
        }
    });
}
