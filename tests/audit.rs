//! The audit can fail: planners with planted faults are found out, explained and shrunk.
#![cfg(test)]

use std::sync::Arc;

use navlab::audit::{
    Audit, Contender, Diagnosis, Flaw, Log, LoggedPath, Referee, Run, Survey, first_difference, run_checks, shrink,
    with, with_query,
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
    let wall = "space: (bounds: (min: (0, 0, 0), max: (20, 8, 20)), \
                solids: [(shape: Box(center: (10, 4, 7), size: (2, 8, 14)))])";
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
    assert!(text.contains("6.00 wide") && text.ends_with("passes is 2.99."), "{text}");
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
    let trace = "UnityEngine.Debug:Log (object)\nWalker:Update () (at Assets/Walker.cs:23)\n";
    let unity = [35, 50, 65].map(|x| format!("[12:34:56] Corner 1: ({x}.00, 0.08, 45.00)\n{trace}")).concat();
    let unreal = [35, 50, 65].map(|x| format!("[2024.01.15-10.30.45:123][456]LogTemp: X={x}.000 Y=45.000 Z=2.000\n"));
    let forms = [
        "(35, 45) (50, 45.0) (65, 45)",
        "x,y\r\n35,45\r\n\r\n50;45\r\n65\t45",
        "path: [[35,45],[50,45],[65,45]]",
        "p0 (35 45)\np1 Vector2(50f, 45f)\n<65, 45>",
        &unity,
        &unreal.concat(),
        "Godot Engine v4.2.1 (c) 2007\n[(35, 45), (50, 45), (65, 45)]",
        "PackedVector2Array(35, 45, 50, 45, 65, 45)",
        "[{\n\"x\": 35,\n\"y\": 45\n}, {\"x\":50,\"y\":45}, {\"x\": 65, \"y\": 45}]",
        "Run 7\n\"Time\";\"Pos.X\";\"Pos.Y\"\n0,1;35,0;45\n0,2;50;45,0\n;;\n0,3;65;45",
        "id,max,x,z\n1,9,35,45\n2,9,50,45\n3,9,65,45",
        "2024-01-15 10:30:45.1 [7] 35, 45\n2024-01-15 10:30:45.2 [8] 50, 45\n2: 65 45",
    ];
    for form in forms {
        assert_eq!(Log::read(form, false).unwrap().points, [35.0, 50.0, 65.0].map(|x| dvec3(x, 0.0, 45.0)), "{form}");
    }
    assert_eq!(Log::read(&unity, true).unwrap().points, [35.0, 50.0, 65.0].map(|x| dvec3(x, 0.08, 45.0)));
    let level = gallery("navmesh/02-wrong-corridor");
    let judged = LoggedPath::judge(&level, &Log::read(&unity, false).unwrap()).unwrap();
    assert!(judged.clips.len() == 2 && judged.excess.unwrap() < -18.0, "{}", judged.text);
    assert!(judged.text.ends_with("Its y was taken for the height."), "{}", judged.text);
}

#[test]
fn a_log_that_could_be_misread_is_refused_with_the_cause() {
    for (text, line, cause) in [
        ("1, 2\n3, 4, 5", Some(2), "3 numbers"),
        ("0.1, 1, 2\n0.2, 3, 4", Some(1), "header"),
        ("(1, 2)\n(NaN, NaN)", Some(2), "not a number"),
        ("pos=(1, 2) vel=(0, 1)\npos=(1, 3) vel=(0, 1)", Some(1), "`vel`"),
        ("time,id,x,y\n0,0,1,1\n0,1,5,5\n1,0,2,2\n1,1,6,6", None, "2 paths"),
        ("x,y\n1,2\n3,", Some(3), "lacks"),
    ] {
        let error = Log::read(text, false).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_right_path_is_not_blamed_for_the_rounding_of_its_log() {
    for scene in ["navmesh/01-courtyard", "navmesh/03-cones-of-sight", "navmesh/07-dead-ends"] {
        let level = gallery(scene);
        let mut router = Lab::Navmesh.study().router(&level).unwrap();
        let [from, to] = router.query();
        let path = router.route(from, to, u64::MAX).points;
        for decimals in 1..=3 {
            let text: String = path.iter().map(|at| format!("({:.decimals$}, {:.decimals$})", at.x, at.z)).collect();
            let judged = LoggedPath::judge(&level, &Log::read(&text, false).unwrap()).unwrap();
            assert!(judged.clips.is_empty(), "{scene}, {decimals} decimals: {}", judged.text);
        }
    }
}

#[test]
fn the_referee_lets_a_path_start_in_a_corner_of_the_bounds() {
    let plan = parse("plan: (bounds: (min: (0, 0), max: (100, 60))), navmesh: (radius: 0.8)");
    let corner = dvec3(0.8_f64.next_down(), 0.0, 0.8);
    assert_eq!(Referee::of(&plan).unwrap().clips(&[corner, dvec3(9.0, 0.0, 9.0)]).count(), 0);
}

#[test]
#[cfg(feature = "app")]
fn the_referee_blames_only_an_inside_that_is_sure_and_filled() {
    let space = "space: (bounds: (min: (0, 0, 0), max: (20, 20, 20)), solids: [(shape: Mesh(path: \"cup.obj\"))])";
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit > 0 { 15 } else { 5 }));
    let cup = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect::<String>()
        + "f 1 3 4 2\nf 5 6 8 7\nf 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cup.obj"), cup).unwrap();
    for (fill, height, clips) in [(true, 14.5, 0), (true, 5.6, 1), (false, 5.6, 0)] {
        let scene = format!("(version: 1, lab: Flight, {space}, flight: (radius: 0.2, fill: {fill}))");
        std::fs::write(folder.path().join("cup.ron"), scene).unwrap();
        let level = navlab::formats::open(&folder.path().join("cup.ron")).unwrap();
        let leg = [dvec3(10.0, height, 10.0), dvec3(11.0, height, 10.0)];
        assert_eq!(Referee::of(&level).unwrap().clips(&leg).count(), clips, "{fill} {height}");
    }
}

#[test]
fn a_closed_door_bars_the_reference_too() {
    let query = [dvec3(67.0, 0.0, 50.0), dvec3(73.0, 0.0, 50.0)];
    let level = with_query(&gallery("traffic/03-doors"), query).unwrap();
    let finding = Diagnosis::of(&level, &Progress::default()).unwrap().finding;
    assert!(finding.length.unwrap() > 80.0 && finding.excess < 30.0, "{finding:?}");
}

#[test]
fn the_radius_that_is_said_to_pass_does_in_every_lab() {
    let wall = |from, to| format!("(shape: Wall(points: [(10, {from}), (10, {to})], thickness: 1), height: 99)");
    let plan = format!("plan: (bounds: (min: (0, 0), max: (20, 12)), obstacles: [{}, {}])", wall(-1, 4), wall(7, 13));
    for (lab, ends) in [
        ("Navmesh", "from: (4, 6), to: (16, 6)"),
        ("Traffic", "from: (4, 6), to: (16, 6)"),
        ("Flight", "cell: 0.25, from: (4, 4, 6), to: (16, 4, 6)"),
        ("Terrain", "cell: 0.25, from: (4, 0, 6), to: (16, 0, 6)"),
    ] {
        let space = "space: (bounds: (min: (0, 0, 0), max: (20, 8, 12)))";
        let level = parse(&format!("{plan}, {space}, lab: {lab}, {}: (radius: 2, {ends})", lab.to_lowercase()));
        let text = Diagnosis::of(&level, &Progress::default()).unwrap().text;
        let radius = text.rsplit_once("passes is ").expect(&text).1.trim_end_matches('.').parse::<f64>().unwrap();
        for (radius, passes) in [(radius, true), (radius * 1.02, false)] {
            let level = with(&level, Overrides { radius: Some(radius), ..Overrides::default() }).unwrap();
            let mut router = level.scene.lab().study().router(&level).unwrap();
            let [from, to] = router.query();
            assert_eq!(router.route(from, to, u64::MAX).outcome == Outcome::Found, passes, "{lab} {radius}: {text}");
        }
    }
}

#[test]
fn a_kept_check_passes_until_a_detour_or_a_buried_end_spoils_the_level() {
    for (lab, ends) in [
        ("Navmesh", "from: (4, 10), to: (36, 10)"),
        ("Flight", "cell: 0.5, from: (4, 3, 10), to: (36, 3, 10)"),
        ("Terrain", "cell: 0.5, from: (4, 0, 10), to: (36, 0, 10)"),
    ] {
        let level = |obstacles: &str| {
            let plan = format!("plan: (bounds: (min: (0, 0), max: (40, 30)), obstacles: [{obstacles}])");
            let space = "space: (bounds: (min: (0, 0, 0), max: (40, 8, 30)))";
            parse(&format!("{plan}, {space}, lab: {lab}, {}: (radius: 0.5, {ends})", lab.to_lowercase()))
        };
        let check = Diagnosis::of(&level(""), &Progress::default()).unwrap().check;
        for (obstacles, detail) in [
            ("", "over the"),
            ("(shape: Rect(center: (20, 10), size: (2, 22)), height: 99)", "may be"),
            ("(shape: Rect(center: (36, 10), size: (12, 12)), height: 99)", "the goal is"),
        ] {
            let mut level = level(obstacles);
            Arc::make_mut(&mut level.scene).checks.push(check.clone());
            let verdict = run_checks(&level, &Progress::default()).unwrap().remove(0);
            assert!(verdict.passed == obstacles.is_empty() && verdict.detail.contains(detail), "{lab}: {verdict:?}");
        }
    }
}

#[test]
fn searches_with_different_names_part_only_when_they_touch_different_things() {
    let timeline = |name| {
        let algorithm = Lab::Flight.algorithm_called(name).ok();
        let level = with(&gallery("flight/01-ruins"), Overrides { algorithm, ..Overrides::default() }).unwrap();
        Run::of(&level, &Progress::default()).unwrap().timeline
    };
    let timelines = ["theta", "astar-post"].map(timeline);
    let step = first_difference(timelines.to_vec(), &Progress::default()).unwrap();
    let cues = |step| timelines.clone().map(|mut timeline| (timeline.seek(step), timeline.cue().unwrap()).1);
    let ([a, b], [c, d]) = (cues(step - 1), cues(step));
    assert!(a.phase != b.phase && a.subject == b.subject && c.subject != d.subject);
}

#[test]
fn the_reference_does_not_share_a_naive_method_or_a_greedy_weight() {
    let mut well = gallery("terrain/05-well");
    Arc::make_mut(&mut well.scene).terrain.naive = Some(navlab::terrain::Naive::NearestNode);
    let diagnosis = Diagnosis::of(&well, &Progress::default()).unwrap();
    assert_eq!((diagnosis.finding.flaw, diagnosis.check.reachable), (Some(Flaw::Missed), None), "{}", diagnosis.text);

    let best = |weight| {
        let level = with(&gallery("flight/03-race"), Overrides { weight, ..Overrides::default() }).unwrap();
        let [from, to] = Lab::Flight.study().router(&level).unwrap().query();
        navlab::audit::Reference::of(&level).unwrap().route(from, to).points
    };
    assert_eq!(best(Some(5.0)), best(None));
}

#[test]
fn a_run_of_traffic_has_a_path_only_while_the_lab_shows_one() {
    let level = gallery("traffic/03-doors");
    let routed = with_query(&level, [dvec3(6.0, 0.0, 14.0), dvec3(94.0, 0.0, 14.0)]).unwrap();
    assert_eq!(
        [level, routed].map(|level| Run::of(&level, &Progress::default()).unwrap().answer.is_some()),
        [false, true]
    );
}
