use navlab::flight::*;
use navlab::machine::{Progress, Timeline};
use navlab::search::{Outcome, Path, Reason};

use super::*;

fn assert_flyable(volume: &Volume, path: &Path<DVec3>) {
    for leg in path.points.windows(2) {
        let samples = (leg[0].distance(leg[1]) * 8.0) as u32 + 1;
        for at in (0..=samples).map(|sample| leg[0].lerp(leg[1], f64::from(sample) / f64::from(samples))) {
            assert_roomy(volume.space(), at, 0.4);
            assert!(volume.frame().bounds().grown(1e-9).contains(at));
        }
    }
}

#[test]
fn every_kind_of_search_joins_the_true_ends_and_keeps_the_radius() {
    let mut rng = common::seeded(1);
    for structure in [Structure::Octree, Structure::Octree, Structure::Octree, Structure::Grid] {
        let settings = VolumeSettings { structure, ..VolumeSettings::new(0.4, 0.5) };
        let volume = Arc::new(Volume::new(level(random_solids(&mut rng)), settings).unwrap());
        let island = volume.largest_island();
        for round in 0..96 {
            let options = Options {
                algorithm: Algorithm::ALL[round % 4],
                nodes: [Nodes::Entries, Nodes::Centers][round / 4 % 2],
                both_ends: round / 8 % 2 == 0,
                smoothing: [Smoothing::Straight, Smoothing::CatmullRom, Smoothing::Bezier][round / 16 % 3],
                ..Options::default()
            };
            let ends = [(); 2].map(|()| volume.random_point(&mut rng, island).unwrap());
            let path = Pathfinder::new(Arc::clone(&volume), options).find(ends[0], ends[1]);
            assert_eq!((path.outcome, path.snapped), (Outcome::Found, false), "{options:?}");
            assert_eq!([path.points[0], path.points[path.points.len() - 1]], ends);
            assert_flyable(&volume, &path);
        }
    }
}

#[test]
fn any_angle_searches_come_close_to_the_true_way_round_a_wall() {
    let volume = volume(vec![Solid::cuboid(DVec3::new(15.0, 6.0, 5.0), DVec3::new(2.0, 30.0, 20.0))]);
    let (from, to) = (DVec3::new(3.0, 2.0, 3.0), DVec3::new(27.0, 11.0, 3.0));
    let unpadded = (2.0 * 11_f64.hypot(12.0) + 2.0).hypot(9.0);
    for (algorithm, slack) in [(Algorithm::AStarPost, 1.04), (Algorithm::Theta, 1.07), (Algorithm::LazyTheta, 1.07)] {
        let length =
            Pathfinder::new(Arc::clone(&volume), Options { algorithm, ..Options::default() }).find(from, to).length();
        assert!((unpadded..unpadded * slack).contains(&length), "{algorithm:?} gives {length} for {unpadded}");
    }
}

#[test]
fn grid_a_star_at_weight_one_is_as_short_as_dijkstra() {
    let mut rng = common::seeded(2);
    let settings = VolumeSettings { structure: Structure::Grid, ..VolumeSettings::new(0.4, 1.0) };
    let volume = Arc::new(Volume::new(level(random_solids(&mut rng)), settings).unwrap());
    let island = volume.largest_island();
    for _ in 0..12 {
        let mut center =
            || volume.frame().bounds_of(volume.leaf_at(volume.random_point(&mut rng, island).unwrap()).unwrap().cube);
        let [from, to] = [(); 2].map(|()| {
            std::iter::repeat_with(&mut center).find(|cell| cell.size().min_element() > 0.99).unwrap().center()
        });
        let length = |weight, both_ends| {
            let options = Options { algorithm: Algorithm::AStar, weight, both_ends, ..Options::default() };
            Pathfinder::new(Arc::clone(&volume), options).find(from, to).length()
        };
        // The last cells are cut short, which the estimate does not know.
        assert!([true, false].iter().all(|both| (length(1.0, *both) - length(0.0, false)).abs() < 0.2));
    }
}

#[test]
fn a_sealed_goal_is_refused_with_a_way_to_the_nearest_place() {
    let path = Pathfinder::new(volume(vec![wall(15.0, 0.01)]), Options::default())
        .find(DVec3::splat(5.0), DVec3::new(25.0, 5.0, 5.0));
    assert_eq!((path.outcome, path.expanded), (Outcome::Unreachable(Reason::SeparateIslands { start: 0, goal: 1 }), 0));
    assert!(path.points[1].distance(DVec3::new(14.4, 5.0, 5.0)) < 0.01);
}

#[test]
fn odd_queries_get_plain_answers() {
    let volume = volume(vec![Solid::sphere(SIZE / 2.0, 5.0)]);
    let (mut finder, from) = (Pathfinder::new(Arc::clone(&volume), Options::default()), DVec3::new(2.0, 6.0, 10.0));
    assert_eq!(finder.find(from, from).points, [from, from]);
    assert_eq!(finder.find(DVec3::NAN, from), Path::nowhere());
    for outside in [SIZE / 2.0, DVec3::splat(-1e9)] {
        let path = finder.find(from, outside);
        assert!(path.snapped && path.outcome == Outcome::Found);
        assert_flyable(&volume, &path);
    }
    let path = finder.find_within(from, SIZE - from, 20);
    assert_eq!((path.outcome, path.points[0]), (Outcome::GaveUp, from));
    assert_flyable(&volume, &path);
}

#[test]
fn the_trial_shows_what_each_search_pays() {
    let space = level(random_solids(&mut common::seeded(3)));
    let trial =
        Trial::run(space, VolumeSettings::new(0.4, 0.5), Options::default(), 40, 1, &Progress::default()).unwrap();
    let [a_star, theta, lazy, post] = trial.scores[..] else { panic!("four searches") };
    assert!(trial.queries == 40 && a_star.sight_tests == 0.0 && lazy.sight_tests < theta.sight_tests);
    assert!(post.length < a_star.length && theta.length < a_star.length);
}

#[test]
fn every_search_rewinds() {
    let volume = volume(vec![Solid::sphere(SIZE / 2.0, 3.0)]);
    for algorithm in Algorithm::ALL {
        let mut finder = Pathfinder::new(
            Arc::clone(&volume),
            Options { algorithm, smoothing: Smoothing::Bezier, ..Options::default() },
        );
        finder.restart(DVec3::new(2.0, 6.0, 10.0), DVec3::new(27.0, 6.0, 10.0));
        common::assert_rewinds(Timeline::record(finder, &Progress::default()).unwrap());
    }
}
