use glam::{DVec2, DVec3};

use super::{Walk, WalkEvent as Event};
use crate::machine::{At, Cue, Explain, Layer, Num, Phase, Position, Probe, Progress, Role, Subject, Timeline, View};
use crate::search::Outcome;
use crate::steering::Pull;
use crate::terrain::layers::{PATH, WALKER};

static WALK: Phase = Phase {
    name: "Walk",
    title: "Walk",
    summary: "Follows the path, on whichever storey the feet are.",
    code: &["if it has no path, or is lost:", "  plan", "steer at the look-ahead point", "step onto the surface there"],
};

impl Walk {
    fn show_walker(&self, view: &mut View) {
        view.drawn_variable("feet", At(self.position()), Role::Agent);
        view.variable("speed", Num(self.body.speed()));
        view.drawn_variable("path left", Num(self.follower.remaining()), PATH.role);
    }
}

impl Explain for Walk {
    fn cue(event: &Event) -> Cue {
        match event {
            Event::Planned => WALK.line(1).touching(Subject { kind: WALKER, id: 0 }),
            Event::Moved => WALK.line(2),
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let Some((_, path)) = self.plan.as_deref() else { return "The walker has not planned yet.".into() };
        match (event, path.outcome, self.follower.has_arrived(&self.body)) {
            (_, Outcome::Unreachable(reason), true) => format!("The walker can get no nearer: {reason}."),
            (_, Outcome::Unreachable(reason), false) => format!("The walker goes as near as it can: {reason}."),
            (_, Outcome::GaveUp, _) => "The search gave up, so the walker goes only as far as it had come.".into(),
            (Event::Planned, ..) => format!("The walker plans a path of {}.", Num(path.length())),
            (.., true) => format!("The walker has arrived, after walking {}.", Num(self.walked)),
            _ => format!(
                "The walker moves at {}, with {} of its path left.",
                Num(self.body.speed()),
                Num(self.follower.remaining())
            ),
        }
    }

    fn show(&self, _: &Event, view: &mut View) {
        let (feet, agent) = (self.position(), self.ground.settings().agent);
        view.sketch.include(self.ground.sketch());
        let path: Vec<_> = self.plan.iter().flat_map(|plan| &plan.1.points).map(|at| self.ground.lifted(*at)).collect();
        view.sketch.on(PATH).polyline(&path);
        let head = feet + DVec3::Y * agent.height;
        view.sketch.on(Role::Agent).dart(
            feet.lerp(head, 0.5),
            self.heading(),
            (2.5 * agent.radius).max(agent.height / 2.0),
        );
        view.sketch
            .on(Layer::from(Role::Agent).weight(70))
            .circle(self.ground.lifted(feet), agent.radius)
            .circle(head, agent.radius)
            .line(feet, head);
        if let Some(aim) = self.follower.aim().filter(|_| !self.follower.has_arrived(&self.body)) {
            let [from, to] = [feet, DVec3 { y: feet.y, ..aim.in_space() }].map(|at| self.ground.lifted(at));
            view.sketch.on(Layer::new("Look-ahead", Role::Current).weight(70)).line(from, to).dot(to);
        }
        self.show_walker(view);
        view.total("Nodes", self.ground.nodes().len());
        view.total("Islands", self.ground.island_count());
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }

    fn pick(&self, probe: &Probe) -> Option<Subject> {
        let agent = self.ground.settings().agent;
        let wide = Probe { reach: probe.reach.max(agent.radius), ..*probe };
        wide.nearest(WALKER, [(0, self.position() + DVec3::Y * agent.height / 2.0)]).or_else(|| self.ground.pick(probe))
    }

    fn describe(&self, subject: Subject, view: &mut View) {
        self.ground.describe(subject, view);
        if subject.kind == WALKER {
            let lifted = |pull: &Pull<DVec2>| Pull {
                name: pull.name,
                velocity: Position::in_space(pull.velocity),
                say: pull.say,
            };
            view.variable("walked", Num(self.walked));
            Pull::show(&self.pulls.iter().map(lifted).collect::<Vec<_>>(), self.ground.lifted(self.position()), view);
        }
    }

    /// The walker's latest search.
    fn step_into(&self, subject: Subject) -> Option<Timeline> {
        let (from, _) = self.plan.as_deref().filter(|_| subject.kind == WALKER)?;
        Timeline::record(self.finder(*from), &Progress::default())
    }
}
