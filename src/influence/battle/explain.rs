use std::sync::Arc;

use super::unit::Ask;
use super::{BLAST_TICKS, Battle, BattleEvent as Event, Sample, State, Unit};
use crate::influence::picture::HEAT;
use crate::influence::{Decision, Duty, Imprint, Stamping, Template, contours};
use crate::machine::{
    At, Count, Cue, Explain, Layer, Num, Phase, Plot, Probe, Progress, Role, Row, Subject, Table, Timeline, View,
};

static BATTLE: Phase = Phase {
    name: "Squads",
    title: "Squads",
    summary: "Units paint the maps, and decide from them.",
    code: &[
        "on the timer: queue who moved cell",
        "repaint the queue, within budget",
        "each unit whose turn it is:",
        "  asks its recipes",
        "  may change its state",
        "  may use its weapon",
        "all steer along their paths",
        "  an attacker may make a catch",
    ],
};

/// What a unit is called as a [`Subject`].
pub const UNIT: &str = "unit";
/// With more units than this, their states are not written beside them.
const MOST_LABELS: usize = 24;

fn subject(unit: usize) -> Subject {
    Subject { kind: UNIT, id: unit as u32 }
}

impl Duty {
    /// The layer that its units are drawn on: green, blue or red.
    pub fn layer(self) -> Layer {
        Layer::new(["Flee", "Defend", "Attack"][self as usize], Role::Series(self as u8))
    }
}

impl Battle {
    fn unit(&self, subject: Subject) -> Option<(usize, &Unit)> {
        self.units.get(subject.id as usize).filter(|_| subject.kind == UNIT).map(|unit| (subject.id as usize, unit))
    }

    fn called(&self, unit: usize) -> String {
        let noun = self
            .setup
            .units
            .get(unit)
            .map_or("Unit", |orders| ["Runner", "Defender", "Attacker"][orders.duty as usize]);
        format!("{noun} {unit}")
    }

    fn news(&self, event: Event) -> Option<String> {
        Some(match event {
            Event::Caught { unit, prey } => format!("{} catches unit {prey}, and turns for home", self.called(unit)),
            Event::Fired { unit, at, hits: [enemies, allies] } => {
                format!("{} strikes at {}. Enemies hit: {enemies}; allies hit: {allies}", self.called(unit), At(at))
            }
            Event::Changed { unit, state, alarm } => {
                let alarm = Num(alarm);
                let what = match state {
                    State::Calm => format!("reads a danger of only {alarm}, and calms down"),
                    State::Fleeing => format!("reads a danger of {alarm}, and runs"),
                    State::Cornered => format!("reads a danger of {alarm}, but no place within reach is better"),
                    State::Guarding => format!("reads a threat of only {alarm} on its ward, and stands easy"),
                    State::Blocking => format!("reads a threat of {alarm} on its ward, and moves to block it"),
                    State::Chasing => "goes for its prey".into(),
                    State::Retreating => format!("meets a threat of {alarm}, and breaks off"),
                    State::Returning | State::Waiting => "waits for its next chance".into(),
                };
                format!("{} {what}", self.called(unit))
            }
            _ => return None,
        })
    }

    fn draw_units(&self, view: &mut View) {
        let scale = self.setup.scale;
        for (unit, orders) in self.units.iter().zip(&self.setup.units) {
            let (layer, at) = (orders.duty.layer(), unit.body.position);
            // A unit stands in the hottest part of its own influence, and needs a plain ground to show against.
            view.sketch.on(Layer { role: Role::Veil, ..layer }).disc(at, 1.3 * scale);
            view.sketch.on(layer.opacity(45).weight(70)).disc(at, 1.3 * scale);
            view.sketch.on(layer).dart(at, unit.body.heading, 1.7 * scale);
            if self.units.len() <= MOST_LABELS && orders.limits.speed > 0.0 {
                view.sketch.on(Layer { name: "States", ..layer }).label(at, unit.state.name());
                let paths = view.sketch.on(Layer { name: "Paths", ..layer }.opacity(55).weight(80));
                if let Some(next) = unit.path.ahead().first() {
                    paths.line(at, *next).polyline(unit.path.ahead());
                }
                if orders.caution > 0.0 {
                    view.sketch.on(Layer::new("Flanking", Role::Rough)).polyline(&unit.flank);
                }
            }
        }
        for &(tick, at, radius) in &self.blasts {
            let left = 100 - 100 * (self.ticks - tick).min(BLAST_TICKS) / BLAST_TICKS;
            view.sketch.on(Layer::new("Blasts", Role::Current).opacity(left as u16)).disc(at, radius);
        }
    }

    fn plot(&self, view: &mut View) {
        let curve = |name: &str, role, of: &dyn Fn(&Sample) -> Option<f64>| {
            (
                name.to_owned(),
                role,
                self.samples.iter().filter_map(|sample| Some([sample.seconds, of(sample)?])).collect(),
            )
        };
        if self.setup.units.iter().any(|orders| orders.duty == Duty::Attack) {
            let gap = curve("nearest attacker", Duty::Flee.layer().role, &|sample| sample.gap);
            let catches = curve("catches", Duty::Attack.layer().role, &|sample| Some(sample.catches.into()));
            view.plots.push(Plot { title: "Outcome", top: None, curves: vec![gap, catches] });
        }
        if self.setup.units.iter().any(|orders| orders.weapon.is_some()) {
            let enemies = curve("enemies", Role::Good, &|sample| Some(sample.hits[0].into()));
            let allies = curve("allies", Role::Bad, &|sample| Some(sample.hits[1].into()));
            view.plots.push(Plot { title: "Hits", top: None, curves: vec![enemies, allies] });
            view.total("Enemies hit", self.hits()[0]);
            view.total("Allies hit", self.hits()[1]);
        }
    }

    fn describe_unit(&self, index: usize, unit: &Unit, view: &mut View) {
        let orders = &self.setup.units[index];
        view.drawn_variable("state", unit.state.name(), orders.duty.layer().role);
        view.variable("team", orders.team);
        if let Some(target) = unit.target {
            view.variable(if orders.duty == Duty::Attack { "prey" } else { "ward" }, subject(target));
        }
        for decision in unit.decisions() {
            view.variable(&decision.recipe().name, decision.verdict());
        }
        if orders.weapon.is_some() {
            view.variable("enemies, allies hit", format!("{}, {}", unit.hits[0], unit.hits[1]));
        }
        let shown =
            [Ask::Weapon, Ask::Place, Ask::Alarm].into_iter().find_map(|ask| unit.decisions[ask as usize].as_ref());
        if let Some(decision) = shown {
            view.sketch.on(Layer::from(Role::Veil).opacity(90)).fan(&self.setup.ground.mesh().bounds().corners());
            decision.present(view);
        }
        view.sketch.on(Role::Selected).circle(unit.body.position, 1.8 * self.setup.scale).polyline(unit.path.points());
    }

    /// The spread of the widest imprint that any unit has, or of an attacker's threat.
    fn stamping(&self, subject: Subject) -> Option<Stamping> {
        let (ground, usual) = (&self.setup.ground, Duty::Attack.imprints(self.setup.scale));
        let imprints = self.setup.units.iter().flat_map(|orders| &orders.imprints);
        let imprint: &Imprint = imprints.max_by(|a, b| a.radius.total_cmp(&b.radius)).or(usual.first())?;
        Some(Stamping::new(Arc::clone(ground), ground.cell_called(subject)?, Arc::new(Template::of(imprint, ground))))
    }
}

impl Explain for Battle {
    fn cue(event: &Event) -> Cue {
        match *event {
            Event::Queued(_) => BATTLE.line(0),
            Event::Repainted(_) => BATTLE.line(1),
            Event::Decided(unit) => BATTLE.line(3).touching(subject(unit)),
            Event::Changed { unit, .. } => BATTLE.line(4).touching(subject(unit)),
            Event::Fired { unit, .. } => BATTLE.line(5).touching(subject(unit)),
            Event::Moved => BATTLE.line(6),
            Event::Caught { unit, .. } => BATTLE.line(7).touching(subject(unit)),
        }
    }

    fn sentence(&self, _: &Event) -> String {
        match self.news.and_then(|(tick, event)| Some((tick as f64 * Self::TICK, self.news(event)?))) {
            Some((seconds, news)) => format!("{seconds:.1} s: {news}."),
            None if self.units.is_empty() => "There are no units yet: place some, or paint a layer.".into(),
            None => {
                let (units, stamps) = (Count(self.units.len(), UNIT), Count(self.stamps, "stamp"));
                format!("Of {units}, none has changed state yet. This tick repainted {stamps}.")
            }
        }
    }

    fn show(&self, _: &Event, view: &mut View) {
        let heat = self.maps.heat_map(|layer| self.setup.weight(layer));
        if self.setup.contours {
            view.sketch.on(Layer::new("Contours", Role::Wall).opacity(45).weight(65)).segments(contours(&heat));
        }
        view.sketch.on(HEAT).heat_maps.push(Arc::new(heat));
        self.draw_units(view);
        view.variable("stamps this tick", format!("{} of {}", self.stamps, self.setup.budget));
        view.variable("units waiting", self.maps.waiting());
        view.total("Catches", self.catches);
        self.plot(view);
        view.total("Memory", format!("{} KiB", self.maps.bytes() >> 10));
        let rows = self.units.iter().enumerate().map(|(index, unit)| Row {
            cells: vec![
                self.called(index),
                unit.state.name().into(),
                unit.decisions[Ask::Alarm as usize]
                    .as_ref()
                    .and_then(|alarm| alarm.choice())
                    .map_or(String::new(), |alarm| Num(alarm.value).to_string()),
            ],
            subject: Some(subject(index)),
            current: false,
        });
        view.tables.push(Table::new(&["Units", "state", "alarm"], self.units.len(), rows));
    }

    fn bytes(&self) -> usize {
        let units =
            self.units.iter().map(|unit| size_of::<Unit>() + unit.decisions().map(Decision::bytes).sum::<usize>());
        units.sum::<usize>() + self.maps.bytes() + self.finder.bytes() + self.samples.len() * size_of::<Sample>()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let near = Probe { reach: probe.reach.max(self.setup.scale), ..*probe };
        near.nearest(UNIT, (0..).zip(self.units.iter().map(|unit| unit.body.position)))
            .or_else(|| self.setup.ground.pick(probe))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        if let Some((index, unit)) = self.unit(subject) {
            self.describe_unit(index, unit, view);
        } else if let Some(cell) = self.setup.ground.light(subject, view) {
            let values: Vec<_> =
                self.maps.names().into_iter().map(|name| (name, f64::from(self.maps.value(name, cell)))).collect();
            view.variable("shown", Num(values.iter().map(|(name, value)| self.setup.weight(name) * value).sum()));
            for (name, value) in values.iter().filter(|(_, value)| *value != 0.0) {
                view.variable(name.to_string(), Num(*value));
            }
        }
    }

    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        let Some((_, unit)) = self.unit(subject) else {
            return Timeline::record(self.stamping(subject)?, &Progress::default());
        };
        unit.decisions()
            .filter_map(|decision| Timeline::record(decision.rewound(), &Progress::default()))
            .reduce(Timeline::then)
    }
}
