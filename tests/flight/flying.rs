use navlab::flight::*;
use navlab::machine::{Machine, Subject, Timeline};
use navlab::space::Motion;

use super::*;

const START: DVec3 = DVec3::new(2.0, 2.0, 2.0);
const GOAL: DVec3 = DVec3::new(28.0, 11.0, 2.0);

fn baffles() -> Vec<Solid> {
    (0..4)
        .map(|n| {
            Solid::cuboid(
                DVec3::new(6.0 + 6.0 * f64::from(n), 6.0, 7.0 + 7.0 * f64::from(n % 2)),
                DVec3::new(0.2, 30.0, 20.0),
            )
        })
        .collect()
}

fn launch(solids: Vec<Solid>) -> Flight {
    Flight::new(volume(solids), [(Craft::with_speed(8.0), START)], GOAL, 1)
}

/// Flies for some seconds, holding every flyer clear of the still solids. Returns why they planned.
fn fly(flight: &mut Flight, seconds: u32) -> Vec<Cause> {
    let (still, mut causes) = (flight.volume().space().filtered(|solid| solid.motion.is_none()), Vec::new());
    for _ in 0..seconds * 60 {
        flight.step(&mut |event| {
            causes.extend(if let FlightEvent::Planned(_, cause) = event { Some(cause) } else { None })
        });
        for flyer in flight.flyers() {
            assert_roomy(&still, flyer.body.position, 0.4);
        }
    }
    causes
}

fn assert_arrived(flight: &Flight) {
    for flyer in flight.flyers() {
        assert!(
            flyer.body.position.distance(flight.target()) < 0.05,
            "{:?} is at {}",
            flyer.craft.options,
            flyer.body.position
        );
    }
}

#[test]
fn racers_of_every_kind_arrive_without_stalling_or_snapping() {
    let crafts = Algorithm::ALL.into_iter().flat_map(|algorithm| {
        [Smoothing::Straight, Smoothing::CatmullRom].map(|smoothing| Craft {
            options: Options { algorithm, smoothing, ..Options::default() },
            ..Craft::with_speed(8.0)
        })
    });
    let mut flight = Flight::new(volume(baffles()), crafts.map(|craft| (craft, START)), GOAL, 1);
    let space = Arc::clone(flight.volume().space());
    for _ in 0..25 * 60 {
        let before: Vec<_> = flight.flyers().iter().map(|flyer| flyer.body).collect();
        flight.advance(1);
        for (Flyer { body, craft, .. }, before) in flight.flyers().iter().zip(before) {
            assert_roomy(&space, body.position, 0.4);
            assert!(body.speed() <= craft.limits.speed + 1e-9);
            assert!(
                body.heading.angle_between(before.heading).to_degrees() <= craft.limits.turn_rate * Flight::TICK + 1e-3
            );
            assert!(body.velocity.distance(before.velocity) <= 1.5 * craft.limits.acceleration * Flight::TICK);
        }
    }
    assert_arrived(&flight);
}

#[test]
fn a_flyer_gets_from_any_wall_to_any_other() {
    let mut rng = common::seeded(1);
    for _ in 0..6 {
        let volume = volume(random_solids(&mut rng));
        let island = volume.largest_island();
        let mut by_a_wall =
            || volume.nearest_free(volume.space().solids()[rng.random_range(0..14)].pose.position, island).unwrap().0;
        let crafts = Algorithm::ALL.map(|algorithm| {
            (Craft { options: Options { algorithm, ..Options::default() }, ..Craft::with_speed(12.0) }, by_a_wall())
        });
        let mut flight = Flight::new(Arc::clone(&volume), crafts, by_a_wall(), 1);
        fly(&mut flight, 12);
        assert_arrived(&flight);
    }
}

#[test]
fn a_solid_that_crosses_the_path_causes_a_replan() {
    let motion = Some(Motion::Shuttle { by: DVec3::Z * -14.0, period: 4.0 });
    let mut flight =
        launch(vec![Solid { motion, ..Solid::cuboid(DVec3::new(22.0, 6.0, 16.0), DVec3::new(1.0, 20.0, 6.0)) }]);
    assert!(fly(&mut flight, 10).contains(&Cause::Cut));
    assert_arrived(&flight);
}

#[test]
fn a_flyer_that_is_struck_gets_out_and_returns_without_entering_a_still_solid() {
    let motion = Some(Motion::Shuttle { by: DVec3::Z * -13.0, period: 16.0 });
    let ram = Solid { motion, ..Solid::sphere(DVec3::new(27.5, 11.0, 15.0), 2.0) };
    let mut flight = Flight::new(
        volume(vec![ram, Solid::cuboid(DVec3::new(25.0, 9.0, 3.0), DVec3::new(1.0, 9.0, 6.0))]),
        [(Craft::with_speed(8.0), GOAL)],
        GOAL,
        1,
    );
    assert!(fly(&mut flight, 15).contains(&Cause::Struck));
    assert_arrived(&flight);
}

#[test]
fn a_flyer_gets_out_of_a_still_solid_that_is_put_on_it() {
    let mut flight = launch(Vec::new());
    flight.change_level(volume(vec![Solid::sphere(START - 1.0, 3.0)]));
    flight.advance(10 * 60);
    assert_arrived(&flight);
}

#[test]
fn a_flyer_follows_its_target_out_of_the_volume_while_it_can_see_it_and_comes_back() {
    let screen = Solid::cuboid(DVec3::new(36.0, 6.0, 5.0), DVec3::new(1.0, 60.0, 14.0));
    let mut flight = launch(vec![screen]);
    let hidden = DVec3::new(40.0, 6.0, 5.0);
    flight.move_target(hidden);
    fly(&mut flight, 6);
    assert!(flight.flyers()[0].body.position.distance(DVec3::new(29.6, 6.0, 5.0)) < 0.1);
    for target in [DVec3::new(34.0, 6.0, 16.0), DVec3::new(41.0, 6.0, 16.0), hidden, START] {
        flight.move_target(target);
        fly(&mut flight, 10);
        assert_arrived(&flight);
    }
}

#[test]
fn a_wandering_target_keeps_moving_and_is_kept_up_with() {
    let mut flight = launch(baffles());
    flight.set_wandering(true);
    fly(&mut flight, 40);
    assert!(flight.flyers()[0].flown > 100.0 && flight.flyers()[0].body.position.distance(flight.target()) < 12.0);
}

#[test]
fn a_flight_rewinds_with_its_inputs_and_a_replan_can_be_stepped_into() {
    let motion = Some(Motion::Spin { axis: DVec3::Y, period: 5.0 });
    let mut timeline = Timeline::simulate(
        launch(vec![Solid { motion, ..Solid::cuboid(DVec3::new(15.0, 6.0, 3.0), DVec3::new(6.0, 8.0, 1.0)) }]),
        Flight::TICK,
    );
    timeline.seek(40);
    timeline.act(|flight: &mut Flight| flight.move_target(GOAL + DVec3::Z));
    timeline.seek(100);
    let planned = timeline.machine::<Flight>().unwrap().flyers()[0].detour.clone().unwrap();
    let replan = timeline.step_into(Subject { kind: layers::FLYER, id: 0 }).unwrap();
    assert_eq!(replan.result::<Pathfinder>().unwrap().path(), planned.path);
    common::assert_rewinds(timeline);
}

#[test]
fn a_change_shows_in_the_path_before_the_next_tick() {
    let mut flight = launch(baffles());
    fly(&mut flight, 1);
    let at = flight.flyers()[0].body.position;
    flight.change_level(volume(Vec::new()));
    flight.move_target(DVec3::splat(10.0));
    flight.replan();
    assert_eq!(flight.flyers()[0].plan.as_ref().unwrap().path.points, [at, DVec3::splat(10.0)]);
}

#[test]
fn the_default_ends_are_inside_a_level_that_is_modelled_from_within() {
    let hall = Solid::cuboid(DVec3::new(15.0, 6.0, 10.0), DVec3::new(26.0, 6.0, 8.0));
    let (outside, placed) = hall.surface();
    let inward = outside.triangles().map(|[a, b, c]| [a, c, b].map(|at| placed.transform_point3(at)));
    let room = Solid::mesh(navlab::space::Mesh::of_triangles(inward));
    let ends = navlab::scene::flight::FlightSettings::default().ends(&volume(vec![room]));
    assert!(ends.iter().all(|end| hall.contains(*end)) && ends[0].distance(ends[1]) > 20.0, "{ends:?}");
}

#[test]
fn a_flyer_keeps_its_speed_along_the_rough_walls_of_the_canyon() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/flight/04-canyon.ron");
    let level = navlab::scene::Level::read(file.as_ref()).unwrap();
    let (mut settings, space) = (level.scene.flight.clone(), level.space());
    let volume = Arc::new(Volume::new(Arc::clone(&space), settings.volume(space.bounds())).unwrap());
    for smoothing in [Smoothing::Straight, Smoothing::CatmullRom, Smoothing::Bezier] {
        settings.smoothing = Some(smoothing);
        let mut flight = settings.flight(&volume, 1);
        flight.advance(30);
        for _ in 0..480 {
            flight.advance(1);
            let body = flight.flyers()[0].body;
            assert!(body.speed() > 4.0, "{smoothing:?}: {body:?}");
        }
    }
}

#[test]
fn in_every_gallery_scene_the_flyers_keep_clear_and_get_as_near_as_there_is_a_way() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/flight")).unwrap() {
        let level = navlab::scene::Level::read(&file.unwrap().path()).unwrap();
        let (settings, space) = (&level.scene.flight, level.space());
        let mut flight =
            settings.flight(&Arc::new(Volume::new(Arc::clone(&space), settings.volume(space.bounds())).unwrap()), 1);
        fly(&mut flight, 18);
        let is_done =
            |flyer: &Flyer| flyer.flown > 30.0 && (space.has_motion() || flyer.follower.has_arrived(&flyer.body));
        assert!(flight.flyers().iter().all(is_done), "{:?}", level.scene.name);
    }
}
