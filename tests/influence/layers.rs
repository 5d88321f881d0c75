use std::sync::Arc;

use navlab::glam::{DVec2, dvec2, ivec2};
use navlab::influence::{Curve, Imprint, Maps, Painting, Stroke, THREAT, contours};
use rand::Rng;

use crate::common::seeded;
use crate::{cells, ground, random_ground, threat, wall};

fn open_maps() -> Maps {
    Maps::new(ground(dvec2(60.0, 40.0), vec![], 0.0))
}

fn linear(radius: f64) -> [Imprint; 1] {
    [Imprint::new(THREAT, radius, Curve::Linear)]
}

#[test]
fn after_any_moves_and_new_walls_the_layers_equal_a_fresh_painting_and_unpaint_to_zero() {
    let mut rng = seeded(3);
    let mut maps = Maps::new(random_ground(&mut rng));
    let imprints: Vec<_> =
        (0..20).map(|unit| [Imprint::new(THREAT, rng.random_range(1.0..45.0), Curve::ALL[unit % 5])]).collect();
    let ids: Vec<_> = imprints.iter().map(|imprints| maps.add(Some(0), imprints)).collect();
    let mut places = vec![[DVec2::ZERO; 2]; ids.len()];
    for round in 0..30 {
        if round % 7 == 6 {
            assert!(maps.set_ground(random_ground(&mut rng)));
        }
        for (id, place) in ids.iter().zip(&mut places) {
            *place = [(); 2].map(|()| dvec2(rng.random_range(0.0..99.0), rng.random_range(0.0..75.0)));
            maps.place(*id, place[0], place[1]);
        }
        maps.repaint(rng.random_range(0..50));
        maps.age(0.1);
    }
    let mut fresh = Maps::new(Arc::clone(maps.ground()));
    for (imprints, [at, ahead]) in imprints.iter().zip(places) {
        let id = fresh.add(Some(0), imprints);
        fresh.place(id, at, ahead);
    }
    let values = |maps: &Maps| cells(maps.ground()).map(|cell| maps.value(&threat(0), cell)).collect::<Vec<_>>();
    maps.repaint(usize::MAX);
    fresh.repaint(usize::MAX);
    assert!(values(&maps) == values(&fresh) && values(&maps).iter().any(|value| *value > 1.0));

    maps.set_ground(random_ground(&mut rng));
    for id in ids {
        maps.remove(id);
    }
    assert!(values(&maps).iter().all(|value| *value == 0.0));
}

#[test]
fn half_of_a_stamp_goes_where_the_velocity_leads_but_not_through_a_wall() {
    let mut maps = Maps::new(ground(dvec2(60.0, 40.0), vec![wall((40.0, -1.0), (40.0, 41.0), 0.1)], 0.0));
    let id = maps.add(None, &linear(3.0));
    maps.place(id, dvec2(10.5, 10.5), dvec2(20.5, 10.5));
    maps.repaint(2);
    assert_eq!([10, 15, 20].map(|x| maps.value(&threat(None), ivec2(x, 10))), [0.5, 0.0, 0.5]);
    maps.place(id, dvec2(30.5, 10.5), dvec2(45.5, 10.5));
    maps.repaint(2);
    assert_eq!([30, 39, 40, 45].map(|x| maps.value(&threat(None), ivec2(x, 10))), [0.5, 0.5, 0.0, 0.0]);
}

#[test]
fn only_a_change_of_cell_is_repainted_and_within_the_budget() {
    let mut maps = open_maps();
    let ids: Vec<_> = (0..5).map(|_| maps.add(None, &linear(5.0))).collect();
    for id in &ids {
        maps.place(*id, dvec2(10.1, 10.1), dvec2(10.1, 10.1));
    }
    assert_eq!([3, 3, 3, 3, 3].map(|budget| maps.repaint(budget)), [3, 3, 3, 1, 0]);
    maps.place(ids[0], dvec2(10.9, 10.9), dvec2(10.9, 10.9));
    maps.place(ids[1], dvec2(10.9, 10.9), dvec2(12.0, 10.9));
    assert_eq!((maps.waiting(), maps.repaint(100)), (1, 1));
}

#[test]
fn breadcrumbs_stay_behind_and_fade_to_nothing() {
    let mut maps = open_maps();
    let id = maps.add(None, &[Imprint { fade: Some(2.0), ..Imprint::new(THREAT, 2.0, Curve::Linear) }]);
    for at in [dvec2(10.5, 10.5), dvec2(30.5, 10.5)] {
        maps.place(id, at, at);
        maps.repaint(10);
        maps.age(2.0);
    }
    assert_eq!([10, 30].map(|x| maps.value(&threat(None), ivec2(x, 10))), [0.25, 0.5]);
    for _ in 0..400 {
        maps.age(0.1);
    }
    assert!(maps.bytes() < 1024, "an empty layer keeps no tiles");
}

#[test]
fn a_vast_level_pays_only_for_its_walls_and_what_is_touched() {
    let mut maps = Maps::new(ground(dvec2(4096.0, 4096.0), vec![], 0.0));
    let id = maps.add(None, &linear(30.0));
    maps.place(id, dvec2(3000.5, 3000.5), dvec2(3000.5, 3000.5));
    maps.repaint(10);
    assert_eq!(maps.value(&threat(None), ivec2(3015, 3000)), 0.5);
    assert!(maps.bytes() + maps.ground().bytes() < 4096 * 4096 / 8);
    assert_eq!(maps.heat_map(|_| 1.0).width, 512);
}

#[test]
fn the_brush_paints_attracts_and_erases_on_valid_cells_only() {
    let ground = ground(dvec2(60.0, 40.0), vec![wall((30.0, 0.0), (30.0, 40.0), 4.0)], 0.0);
    let line = Stroke {
        size: 4.0,
        points: vec![dvec2(10.5, 10.5), dvec2(50.5, 10.5), dvec2(10.5, 10.5)],
        ..Stroke::default()
    };
    let dab = |x, y| Stroke { size: 3.0, points: vec![dvec2(x, y)], ..Stroke::default() };
    let strokes =
        [line, Stroke { strength: Some(-2.0), ..dab(10.5, 30.5) }, Stroke { erase: Some(true), ..dab(45.5, 10.5) }];
    let painting = Painting::new(&ground, &strokes);
    let read =
        [(20, 10), (20, 14), (30, 10), (10, 30), (45, 10)].map(|cell| painting.value(&threat(None), cell.into()));
    assert_eq!(read, [1.0, 0.0, 0.0, -2.0, 0.0]);
    assert!((0.1..0.9).contains(&painting.value(&threat(None), ivec2(20, 12))), "the edge is soft");

    // Growing, undoing and redoing strokes gives what painting afresh gives.
    let grown = [strokes[0].clone(), dab(20.0, 12.0)];
    let mut revised = Painting::default();
    for strokes in [&strokes[..1], &strokes[..2], &grown, &strokes, &strokes[..2], &strokes[..1], &[], &strokes] {
        revised = revised.revised(&ground, strokes);
        let fresh = Painting::new(&ground, strokes);
        assert!(cells(&ground).all(|cell| revised.value(&threat(None), cell) == fresh.value(&threat(None), cell)));
    }
}

#[test]
fn the_contours_of_a_stamp_in_the_open_are_circles() {
    let (mut maps, at) = (open_maps(), dvec2(30.5, 20.5));
    let id = maps.add(None, &linear(15.0));
    maps.place(id, at, at);
    maps.repaint(2);
    let lines = contours(&maps.heat_map(|_| 1.0));
    assert!(lines.len() > 100);
    for end in lines.into_iter().flatten() {
        let rings = end.distance(at) / 3.0;
        assert!((rings - rings.round()).abs() < 0.05, "{end}");
    }
}
