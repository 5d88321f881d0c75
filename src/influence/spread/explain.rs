use std::sync::Arc;

use glam::IVec2;

use super::{STRAIGHT, Spread, SpreadEvent};
use crate::influence::picture::{CELL, HEAT, heat_of};
use crate::influence::{Ground, Stamp, Template};
use crate::machine::{
    At, Count, Cue, Explain, Layer, Machine, Num, Observer, Phase, Plot, Probe, Role, Status, Subject, View,
};

static SWEEP: Phase = Phase {
    name: "Sweep",
    title: "Spread by row sweeps",
    summary: "Finds each cell's distance round the walls.",
    code: &[
        "centre = 0; spread it sideways",
        "sweep down, then up, in turn:",
        "  offer each row to the next:",
        "    +5 straight, +7 diagonal",
        "    if any distance fell:",
        "      spread it sideways",
        "    else: leave the row",
        "until no row gains sideways",
    ],
};

static FRONT: Phase = Phase {
    name: "Wavefront",
    title: "Wavefront",
    summary: "Reads the curve at each cell's reach, nearest first.",
    code: &[
        "for each cell, by reach:",
        "  detour = distance - open distance",
        "  reach = straight line + detour",
        "  value = curve(reach / radius)",
    ],
};

const WAVEFRONT: Layer = Layer::new("Wavefront", Role::Current);

/// One step of a [`Stamping`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StampingEvent {
    /// A step of the flood.
    Spread(SpreadEvent),
    /// The wavefront grew to this many cells from the centre.
    Front(u32),
}

/// One stamp for the debugger: its [`Spread`], and then the finished stamp uncovered a cell's distance at a time.
#[derive(Clone, Debug)]
pub struct Stamping {
    ground: Arc<Ground>,
    template: Arc<Template>,
    spread: Spread,
    stamp: Option<Stamp>,
    front: u32,
}

impl Stamping {
    /// Begins a template's stamp on a cell.
    pub fn new(ground: Arc<Ground>, center: IVec2, template: Arc<Template>) -> Self {
        let mut spread = Spread::default();
        spread.restart(&ground, center, &template);
        Self { ground, template, spread, stamp: None, front: 0 }
    }

    /// The stamp, once the flood has ended.
    pub fn stamp(&self) -> Option<&Stamp> {
        self.stamp.as_ref()
    }

    fn is_done(&self) -> bool {
        f64::from(self.front) >= self.template.radius
    }

    fn reached(&self) -> impl Iterator<Item = (IVec2, f32)> {
        self.template.reached(&self.spread)
    }

    fn ring(&self) -> impl Iterator<Item = IVec2> {
        self.reached().filter(|(_, reach)| *reach as u32 + 1 == self.front).map(|(cell, _)| cell)
    }

    /// The first and last cell of a row of the window.
    fn row(&self, row: usize) -> [IVec2; 2] {
        let half = self.spread.window.half;
        [-half, half].map(|x| self.spread.center + IVec2::new(x, row as i32 - half))
    }

    fn show_sweep(&self, event: SpreadEvent, view: &mut View) {
        let side = self.ground.side() as f32;
        let distances = self.reached().map(|(cell, reach)| (cell, reach * side));
        let heat = heat_of(&self.ground, distances, Some([0.0, self.template.radius as f32 * side]));
        view.sketch.on(Layer::new("Distance", Role::Field)).heat_maps.push(heat);
        if let SpreadEvent::Offered { from, to, .. } = event {
            for (name, row, role) in [("from row", from, Role::Portal), ("to row", to, Role::Current)] {
                let [first, last] = self.row(row);
                view.drawn_variable(name, first.y, role);
                view.sketch.on(role).outline(&self.ground.area(first, last).corners());
            }
            view.variable("sweep", if to > from { "down" } else { "up" });
        }
    }

    fn show_front(&self, stamp: &Stamp, view: &mut View) {
        let passed = self.reached().filter(|(_, reach)| *reach < self.front as f32);
        let range = [0.0, self.template.strength as f32];
        view.sketch.on(HEAT).heat_maps.push(heat_of(
            &self.ground,
            passed.map(|(cell, _)| (cell, stamp.at(cell))),
            Some(range),
        ));
        view.drawn_variable("reach", Num(f64::from(self.front) * self.ground.side()), Role::Current);
        if !self.is_done() {
            let marks = view.sketch.on(WAVEFRONT);
            for cell in self.ring() {
                marks.fan(&self.ground.area(cell, cell).corners());
            }
        }
    }
}

impl Machine for Stamping {
    type Event = StampingEvent;

    fn step(&mut self, observer: &mut impl Observer<StampingEvent>) -> Status {
        if self.stamp.is_none() {
            if self.spread.step(&mut |event| observer.on(StampingEvent::Spread(event))) == Status::Done {
                self.template.cut(&self.spread, self.stamp.insert(Stamp::default()));
            }
        } else if !self.is_done() {
            self.front += 1;
            observer.on(StampingEvent::Front(self.front));
        }
        Status::done_if(self.is_done())
    }
}

impl Explain for Stamping {
    fn cue(event: &StampingEvent) -> Cue {
        match event {
            StampingEvent::Spread(SpreadEvent::Seeded) => SWEEP.line(0),
            StampingEvent::Spread(SpreadEvent::Offered { fell, .. }) => SWEEP.line(if *fell { 5 } else { 6 }),
            StampingEvent::Front(_) => FRONT.line(3),
        }
    }

    fn sentence(&self, event: &StampingEvent) -> String {
        let (side, Template { curve, radius, strength, .. }) = (self.ground.side(), &*self.template);
        let in_row = |row| Count(self.reached().filter(|(cell, _)| cell.y == self.row(row)[0].y).count(), CELL);
        match *event {
            StampingEvent::Spread(SpreadEvent::Seeded) => {
                let (at, along) =
                    (At(self.ground.center(self.spread.center)), in_row(self.spread.window.half as usize));
                format!("The flood starts at {at} with distance 0, and reaches {along} along its own row.")
            }
            StampingEvent::Spread(SpreadEvent::Offered { from, to, fell }) => {
                let (from_y, to_y) = (self.row(from)[0].y, self.row(to)[0].y);
                let end = if self.stamp.is_some() { " No row is left to sweep." } else { "" };
                if fell {
                    format!(
                        "Row {from_y} offers shorter ways to row {to_y}, which now has {} within reach.{end}",
                        in_row(to)
                    )
                } else {
                    format!("Row {from_y} has no shorter way to offer row {to_y}.{end}")
                }
            }
            StampingEvent::Front(_) if self.is_done() => {
                let cells = Count(self.reached().count(), CELL);
                format!("The wavefront ends at the radius, {}. The stamp covers {cells}.", Num(radius * side))
            }
            StampingEvent::Front(front) => format!(
                "The wavefront takes in {} more on its way to {}, where the {} curve gives {}.",
                Count(self.ring().count(), CELL),
                Num(f64::from(front) * side),
                curve.name(),
                Num(curve.at(f64::from(front) / radius) * strength)
            ),
        }
    }

    fn show(&self, event: &StampingEvent, view: &mut View) {
        let (center, radius) = (self.ground.anchor(self.spread.center), self.template.radius * self.ground.side());
        match (event, &self.stamp) {
            (StampingEvent::Spread(event), _) => self.show_sweep(*event, view),
            (_, Some(stamp)) => self.show_front(stamp, view),
            _ => {}
        }
        view.variable("radius", Num(radius));
        view.total("Cells reached", self.reached().count());
        view.sketch.on(Role::Guide).circle(center, radius);
        view.sketch.on(Role::Start).dot(center);
        let points = self.template.curve.plot(radius, self.template.strength);
        view.plots.push(Plot {
            title: "Falloff",
            top: None,
            curves: vec![(self.template.curve.name().into(), Role::Path, points)],
        });
    }

    fn bytes(&self) -> usize {
        self.spread.bytes() + self.stamp.as_ref().map_or(0, Stamp::bytes)
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        self.ground.pick(probe)
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        let Some(cell) = self.ground.light(subject, view) else { return };
        let Some(((_, reach), distance)) = self.reached().find(|(at, _)| *at == cell).zip(self.spread.distance(cell))
        else {
            return view.variable("reach", "not reached");
        };
        let (side, straight) = (self.ground.side(), (cell - self.spread.center).as_dvec2().length());
        view.variable("distance", format!("{distance} / {STRAIGHT} cells"));
        view.variable("straight line", Num(straight * side));
        view.variable("reach", Num(f64::from(reach) * side));
        if let Some(stamp) = &self.stamp {
            view.variable("value", Num(stamp.at(cell).into()));
        }
    }
}
