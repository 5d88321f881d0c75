use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use navlab::glam::{IVec2, dvec2, ivec2};
use navlab::influence::{Curve, Ground, Spread, Stamp, Stamping, Template};
use navlab::machine::{Machine, Progress, Status, Timeline};
use navlab::navmesh::{Algorithm, Pathfinder};
use navlab::search::Outcome;
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::common::{assert_rewinds, seeded};
use crate::{cells, ground, random_ground, wall};

fn dijkstra(ground: &Ground, from: IVec2) -> BTreeMap<[i32; 2], u16> {
    let (mut found, mut open) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, from.to_array()))]));
    while let Some(Reverse((distance, cell))) = open.pop() {
        if found.contains_key(&cell) {
            continue;
        }
        found.insert(cell, distance);
        for step in (0..9).map(|index| ivec2(index % 3 - 1, index / 3 - 1)).filter(|step| *step != IVec2::ZERO) {
            if ground.is_joined(cell.into(), step) {
                let cost = if step.x * step.y == 0 { 5 } else { 7 };
                open.push(Reverse((distance + cost, (IVec2::from(cell) + step).to_array())));
            }
        }
    }
    found
}

fn stamp(ground: &Ground, center: IVec2, template: &Template) -> Stamp {
    let (mut spread, mut stamp) = (Spread::default(), Stamp::default());
    spread.restart(ground, center, template);
    spread.run();
    template.cut(&spread, &mut stamp);
    stamp
}

#[test]
fn distances_equal_dijkstras_and_values_follow_from_them() {
    let (mut rng, mut spread, mut stamp, mut detours) = (seeded(1), Spread::default(), Stamp::default(), 0);
    for _ in 0..12 {
        let ground = random_ground(&mut rng);
        for center in cells(&ground).filter(|cell| ground.is_valid(*cell)).choose_multiple(&mut rng, 8) {
            let radius = 2f64.powf(rng.random_range(-1.0..6.5));
            let template = Template::new(Curve::Linear, radius, 1.0);
            spread.restart(&ground, center, &template);
            if rng.random() {
                spread.run();
            }
            while spread.step(&mut ()) == Status::Running {}
            template.cut(&spread, &mut stamp);
            let truth = dijkstra(&ground, center);
            for cell in cells(&ground) {
                let (to, distance) = ((cell - center).abs(), truth.get(&cell.to_array()).copied());
                let open = f64::from(5 * to.max_element() + 2 * to.min_element());
                let detour = distance.map_or(f64::INFINITY, |distance| (f64::from(distance) - open) / 5.0);
                let reach = to.as_dvec2().length() + detour;
                if reach < radius {
                    assert_eq!(spread.distance(cell), distance, "{cell} from {center} within {radius}");
                    detours += usize::from(detour > 0.0);
                }
                let expected = (1.0 - reach / radius).max(0.0);
                assert!((f64::from(stamp.at(cell)) - expected).abs() < 0.001 + 0.08 / radius, "{cell} from {center}");
            }
        }
    }
    assert!(detours > 5000, "only {detours} cells lay behind a wall");
}

#[test]
fn cells_are_joined_only_where_one_can_walk_between_them_directly() {
    let ground = random_ground(&mut seeded(2));
    let mut finder = Pathfinder::new(Arc::clone(ground.mesh()), Algorithm::Shortest);
    for cell in cells(&ground) {
        assert!(ground.is_valid(cell) || ground.mesh().locate(ground.center(cell)).is_none());
        assert!(!ground.is_valid(cell) || ground.mesh().locate(ground.anchor(cell)).is_some());
        for step in [IVec2::X, IVec2::Y] {
            let (from, to, pair) = (ground.anchor(cell), ground.anchor(cell + step), ground.area(cell, cell + step));
            if ground.is_joined(cell, step) {
                let path = finder.find(from, to);
                assert!(
                    path.outcome == Outcome::Found && !path.snapped && path.length() < 2.0 * pair.extent(),
                    "{cell}"
                );
            } else {
                assert!(
                    !(ground.is_valid(cell) && ground.is_valid(cell + step) && ground.mesh().sees(from, to)),
                    "{cell}"
                );
            }
        }
    }
}

#[test]
fn in_the_open_a_stamp_is_round_with_the_curve_applied_once() {
    let (ground, center) = (ground(dvec2(80.0, 80.0), vec![], 0.0), ivec2(40, 40));
    for curve in Curve::ALL {
        let stamp = stamp(&ground, center, &Template::new(curve, 30.0, 2.0));
        let [along, slanted] = [ivec2(25, 0), ivec2(-15, 20)].map(|offset| stamp.at(center + offset));
        assert_eq!(along, slanted);
        assert!((f64::from(along) - 2.0 * curve.at(25.0 / 30.0)).abs() < 0.001);
        assert!(cells(&ground).all(|cell| stamp.at(cell) >= 0.0));
        assert_eq!(stamp.at(center + ivec2(18, 24)), 0.0);
    }
    assert_eq!([0.0, 0.39, 0.7, 1.0].map(|t| Curve::Ring(0.4).at(t).round()), [0.0, 0.0, 1.0, 0.0]);
    assert_eq!([0.0, 0.5].map(|t| Curve::Logistic(10.0).at(t)), [1.0, 0.5]);
}

#[test]
fn a_wall_thinner_than_a_cell_stops_it_at_any_slant() {
    for slant in [0.0, 0.3, 7.0, 20.0] {
        let ground = ground(dvec2(40.0, 40.0), vec![wall((20.2 - slant, -1.0), (20.2 + slant, 41.0), 0.01)], 0.0);
        // So near the wall that it may share a cell with the other side.
        let at = dvec2(20.17, 20.0);
        let stamp = stamp(&ground, ground.cell_of(at).unwrap(), &Template::new(Curve::Constant, 60.0, 1.0));
        let island = |at| ground.mesh().island(ground.mesh().locate(at).unwrap().triangle);
        for cell in cells(&ground).filter(|cell| stamp.at(*cell) > 0.0) {
            assert_eq!(island(ground.anchor(cell)), island(at), "{cell} at a slant of {slant}");
        }
        assert_eq!(stamp.at(ivec2(2, 35)), 1.0);
    }
}

#[test]
fn a_door_narrower_than_a_cell_lets_it_through() {
    for offset in [0.05, 0.3, 0.5, 0.82] {
        let jambs = vec![wall((10.0, -1.0), (10.0, 9.0 + offset), 3.0), wall((10.0, 9.1 + offset), (10.0, 21.0), 3.0)];
        let stamp =
            stamp(&ground(dvec2(20.0, 20.0), jambs, 0.0), ivec2(5, 5), &Template::new(Curve::Constant, 30.0, 1.0));
        assert_eq!(stamp.at(ivec2(15, 5)), 1.0, "with the door at {offset}");
    }
}

#[test]
fn a_stamp_can_be_stepped_and_rewound() {
    let ground = ground(dvec2(40.0, 30.0), vec![wall((20.0, 5.0), (20.0, 20.0), 1.0)], 0.0);
    for radius in [f64::NAN, 0.7, 18.0] {
        let stamping =
            Stamping::new(Arc::clone(&ground), ivec2(16, 12), Arc::new(Template::new(Curve::Linear, radius, 1.0)));
        assert_rewinds(Timeline::record(stamping, &Progress::default()).unwrap());
    }
}
