//! The audit can fail: planners with planted faults are found out, explained and shrunk.
#![cfg(test)]

use std::sync::Arc;

use navlab::audit::{
    Audit, Contender, Diagnosis, Flaw, LoggedPath, Referee, Run, Survey, first_difference, run_checks, shrink, with,
};
use navlab::glam::{DVec3, dvec3};
use navlab::machine::Progress;
use navlab::scene::{Lab, Level, Overrides, Router};
use navlab::search::{Outcome, Path, Reason};

fn gallery(name: &str) -> Level {
    Level::read(format!("scenes/{name}.ron").as_ref()).unwrap()
}

fn parse(body: &str) -> Level {
    Level::parse(&format!("(version: 1, {body})"), "test.ron".as_ref()).unwrap()
}

/// The lab's own router, with something done to each of its answers.
struct Sabotaged(Box<dyn Router>, fn(&mut Path<DVec3>));

impl Router for Sabotaged {
    fn query(&self) -> [DVec3; 2] {
        self.0.query()
    }

    fn route(&mut self, from: DVec3, to: DVec3, budget: u64) -> Path<DVec3> {
        let mut path = self.0.route(from, to, budget);
        self.1(&mut path);
        path
    }

    fn fork(&self) -> Box<dyn Router> {
        Box::new(Self(self.0.fork(), self.1))
    }
}

fn planted(fault: fn(&mut Path<DVec3>)) -> Contender {
    let planner = move |level: &Level| {
        Ok(Box::new(Sabotaged(level.scene.lab().study().router(level)?, fault)) as Box<dyn Router>)
    };
    Contender { name: "planted".into(), algorithm: None, planner: Arc::new(planner) }
}

fn cut_a_corner(path: &mut Path<DVec3>) {
    if path.points.len() > 2 {
        path.points.remove(1);
    }
}

#[test]
fn each_planted_fault_is_found_and_shrunk_to_what_it_needs() {
    let give_up = |path: &mut Path<DVec3>| {
        path.outcome = if path.points.len() > 3 { Outcome::Unreachable(Reason::Exhausted) } else { path.outcome }
    };
    let stop_short = |path: &mut Path<DVec3>| path.points.truncate(2);
    let faults: [(fn(&mut _), _); 3] =
        [(cut_a_corner, Flaw::Clips), (give_up, Flaw::Missed), (stop_short, Flaw::WrongEnds)];
    for ((fault, flaw), scene) in
        faults.into_iter().flat_map(|fault| ["01-courtyard", "03-cones-of-sight"].map(|scene| (fault, scene)))
    {
        let (level, contender) = (gallery(&format!("navmesh/{scene}")), planted(fault));
        let audit =
            Audit::run(&level, &[contender.clone(), Contender::chosen_in(&level.scene)], 200, &Progress::default())
                .unwrap();
        assert_eq!((audit.scores[0].flaws(), audit.scores[1].contender.name.as_str()), (0, "planted"));
        let worst = audit.scores[1].worst()[0];
        assert_eq!(worst.flaw, Some(flaw));
        let small = shrink(&level, &contender, worst.query, &Progress::default()).unwrap();
        assert!((1..=2).contains(&small.scene.solid_count()), "{flaw} in {scene} needs {}", small.scene.solid_count());
    }
}

#[test]
fn a_planted_fault_is_found_in_space_too() {
    let wall = "space: (bounds: (min: (0, 0, 0), max: (20, 8, 20)), solids: [(shape: Box(center: (10, 4, 7), size: (2, 8, 14)))])";
    for lab in [
        "lab: Flight, flight: (radius: 0.5, cell: 0.5)",
        "lab: Terrain, terrain: (radius: 0.5, height: 2, climb: 0.5, cell: 0.25)",
    ] {
        let level = parse(&format!("{wall}, {lab}"));
        let straight =
            planted(|path| path.points = path.points.first().into_iter().chain(path.points.last()).copied().collect());
        let audit =
            Audit::run(&level, &[straight, Contender::chosen_in(&level.scene)], 60, &Progress::default()).unwrap();
        assert_eq!((audit.reference, audit.scores[0].flaws()), ("the best known", 0), "{lab}");
        assert_eq!(audit.scores[1].worst()[0].flaw, Some(Flaw::Clips), "{lab}");
    }
}

#[test]
fn no_algorithm_is_wrong_on_the_hard_cases_and_exact_ones_have_no_excess() {
    for file in std::fs::read_dir("tests/cases").unwrap() {
        let level = Level::read(&file.unwrap().path()).unwrap();
        for score in Audit::run(&level, &Contender::all_of(Lab::Navmesh), 150, &Progress::default()).unwrap().scores {
            assert_eq!(score.flaws(), 0, "{} in {:?}: {:?}", score.contender.name, level.scene.plan, score.worst()[0]);
            assert!(score.contender.name.starts_with("astar") || score.worst_excess() == 0.0);
        }
    }
}

#[test]
fn the_referee_lets_a_point_graze_but_not_pass_between_walls_that_touch() {
    let referee = Referee::of(&Level::read("tests/cases/corner-touch.ron".as_ref()).unwrap()).unwrap();
    let clips = |from: [f64; 2], to: [f64; 2]| referee.clips(&[from, to].map(|[x, y]| dvec3(x, 0.0, y))).count();
    assert_eq!([clips([16.0, 2.0], [16.0, 18.0]), clips([14.0, 8.0], [18.0, 12.0])], [0, 0]);
    assert_eq!(
        [clips([18.0, 12.0], [22.0, 8.0]), clips([20.0, 5.0], [20.0, 15.0]), clips([16.0, 0.0], [20.0, 10.0])],
        [1, 1, 1]
    );
}

#[test]
fn a_detour_is_put_down_to_the_prices_of_two_corridors() {
    let diagnosis = Diagnosis::of(&gallery("navmesh/02-wrong-corridor"), &Progress::default()).unwrap();
    let priced = diagnosis.text.split_once("The centre rule priced the south corridor at ").unwrap().1;
    let numbers: Vec<f64> =
        priced.split(' ').filter_map(|word| word.trim_end_matches([';', '.']).parse().ok()).collect();
    assert!(numbers[0] < numbers[1] && numbers[2..] == [52.1, 36.8], "{}", diagnosis.text);
    assert_eq!(diagnosis.deciding.unwrap().cue().unwrap().phase.name, "A*");
}

#[test]
fn closed_doors_are_listed_and_the_widest_gives_the_radius_that_passes() {
    let level = with(&gallery("navmesh/05-doors"), Overrides { radius: Some(3.5), ..Overrides::default() }).unwrap();
    let survey = Survey::of(&level.scene).unwrap().unwrap();
    assert_eq!(
        (survey.islands.len(), survey.gaps.iter().map(|gap| gap.opens_at()).collect::<Vec<_>>()),
        (2, vec![3.0, 2.0, 1.0])
    );
    let text = Diagnosis::of(&level, &Progress::default()).unwrap().text;
    assert!(text.contains("6.00 wide") && text.ends_with("passes is 3.00."), "{text}");
}

#[test]
fn runs_part_at_their_first_different_decision() {
    let timeline = |algorithm| {
        let level =
            with(&gallery("navmesh/01-courtyard"), Overrides { algorithm: Some(algorithm), ..Overrides::default() })
                .unwrap();
        Run::of(&level, &Progress::default()).unwrap().timeline
    };
    assert_eq!(first_difference(vec![timeline(3), timeline(3)], &Progress::default()), None);
    let step = first_difference(vec![timeline(2), timeline(4)], &Progress::default()).unwrap();
    let cues = |step| [2, 4].map(timeline).map(|mut timeline| (timeline.seek(step), timeline.cue()));
    assert!(cues(step - 1)[0] == cues(step - 1)[1] && cues(step)[0] != cues(step)[1]);
}

#[test]
fn checks_pass_and_fail_by_what_they_expect() {
    let expectations = [
        "",
        "max_length: 14",
        "max_length: 13.9",
        "reachable: false",
        "radius: 3.6, reachable: false",
        "radius: 3.6",
        "algorithm: \"astar-edge\", max_excess: 0",
    ];
    let checks =
        expectations.map(|expected| format!("(name: \"x\", from: (-6, 0), to: (6, 0), {expected})")).join(", ");
    let plan =
        "plan: (bounds: (min: (-10, -10), max: (10, 10)), obstacles: [(shape: Rect(center: (0, 0), size: (4, 6)))])";
    let verdicts =
        run_checks(&parse(&format!("{plan}, navmesh: (radius: 0), checks: [{checks}]")), &Progress::default()).unwrap();
    assert_eq!(
        verdicts.iter().map(|verdict| verdict.passed).collect::<Vec<_>>(),
        [true, true, false, false, true, false, true]
    );
}

#[test]
fn a_logged_path_reads_in_the_ways_that_games_print_it() {
    let forms = [
        "(35, 45) (50, 45.0) (65, 45)",
        "x,y\r\n35,45\r\n\r\n50;45\r\n65\t45",
        "path: [[35,45],[50,45],[65,45]]",
        "p0 (X=35 Y=45)\np1 Vector2(50f, 45f)\n<65, 45>",
    ];
    for form in forms {
        assert_eq!(LoggedPath::points(form, false).unwrap(), [35.0, 50.0, 65.0].map(|x| dvec3(x, 0.0, 45.0)), "{form}");
    }
    assert_eq!(LoggedPath::points("1, 2\n3, 4, 5", false).unwrap_err().line, Some(2));
    let judged =
        LoggedPath::judge(&gallery("navmesh/02-wrong-corridor"), &LoggedPath::points(forms[0], false).unwrap())
            .unwrap();
    assert!(judged.clips.len() == 2 && judged.excess.unwrap() < -18.0, "{}", judged.text);
}
