use navlab::flight::*;
use navlab::glam::{IVec3, UVec3};
use navlab::machine::{Progress, Subject, Timeline};
use navlab::space::{Ray, Voxels, corners};

use super::*;

fn free_leaves(volume: &Volume) -> Vec<Leaf> {
    (0..volume.node_count() as u32).filter_map(|id| volume.leaf(id)).collect()
}

#[test]
fn every_free_leaf_keeps_the_radius_and_blocked_ones_are_near_a_solid() {
    let mut rng = common::seeded(1);
    for _ in 0..3 {
        let volume = volume(random_solids(&mut rng));
        let (space, mut room) = (volume.space(), 0.0);
        volume.leaves(
            |_| true,
            |cube, fill| {
                let bounds = volume.frame().bounds_of(cube);
                room += bounds.size().element_product();
                match fill {
                    Fill::Free(_) => corners(bounds).into_iter().for_each(|at| assert_roomy(space, at, 0.4)),
                    Fill::Inside => assert!(space.contains(bounds.center())),
                    Fill::Skin => {
                        assert!(space.distance(bounds.center(), 9.0) < 0.4 * 3_f64.sqrt() + bounds.size().length())
                    }
                }
            },
        );
        assert!((room - (SIZE - 0.8).element_product()).abs() < 1e-6, "the leaves do not tile the bounds");
        for at in (0..5000).map(|_| anywhere(&mut rng)).filter(|at| volume.leaf_at(*at).is_some()) {
            assert_roomy(space, at, 0.4);
        }
    }
}

#[test]
fn neighbours_found_through_the_tree_equal_brute_force() {
    let mut rng = common::seeded(2);
    let volume = volume(random_solids(&mut rng));
    let (leaves, mut found) = (free_leaves(&volume), Vec::new());
    for leaf in leaves.iter().filter(|leaf| leaf.cube.size > 2 || leaf.id % 16 == 0) {
        let shares_a_face = |other: &&Leaf| {
            let shared = (leaf.cube.min + leaf.cube.size).min(other.cube.min + other.cube.size)
                - leaf.cube.min.max(other.cube.min);
            shared.min_element() == 0 && shared.cmpeq(IVec3::ZERO).bitmask().count_ones() == 1
        };
        volume.neighbours(leaf.cube, &mut found);
        found.sort_by_key(|leaf| leaf.id);
        assert!(found.iter().eq(leaves.iter().filter(shares_a_face)), "{leaf:?}");
    }
}

#[test]
fn islands_are_exactly_what_neighbours_connect() {
    let mut rng = common::seeded(3);
    let volume = volume([random_solids(&mut rng), vec![wall(10.0, 1.0), wall(20.0, 0.1)]].concat());
    let mut flood = navlab::search::Components::new(volume.node_count());
    let beside = |id| {
        let mut found = Vec::new();
        volume.neighbours(volume.leaf(id).unwrap().cube, &mut found);
        found.into_iter().map(|leaf| leaf.id)
    };
    while flood.flood(beside).is_some() {}
    assert!(flood.count() >= 3 && free_leaves(&volume).iter().all(|leaf| volume.island(*leaf) == flood.label(leaf.id)));
}

#[test]
fn line_of_sight_equals_brute_force_on_the_octree_and_the_grid() {
    let mut rng = common::seeded(4);
    let octree = volume(random_solids(&mut rng));
    let grid =
        Volume::new(Arc::clone(octree.space()), VolumeSettings { structure: Structure::Grid, ..octree.settings() })
            .unwrap();
    let mut blocked = Vec::new();
    octree.leaves(
        |_| true,
        |cube, fill| blocked.extend((!matches!(fill, Fill::Free(_))).then(|| octree.frame().bounds_of(cube))),
    );
    for _ in 0..400 {
        let [from, to] = [(); 2].map(|()| octree.frame().bounds().nearest(anywhere(&mut rng)));
        let ray = Ray::between(from, to);
        let first = blocked.iter().map(|bounds| ray.entry(bounds.grown(1e-12))).fold(f64::INFINITY, f64::min);
        for hit in [octree.look(from, to).hit, grid.look(from, to).hit] {
            assert_eq!(hit.is_some(), first < 1.0, "{from} to {to}");
            assert!(hit.is_none_or(|hit| hit.distance(ray.at(first)) < 1e-6));
        }
    }
}

#[test]
fn a_line_cannot_slip_between_voxels_that_touch_along_an_edge() {
    let voxels = Voxels::new([UVec3::new(4, 2, 5), UVec3::new(5, 2, 4)]);
    let space = level(vec![Solid::new(Form::Voxels(Arc::new(voxels)), DVec3::ZERO)]);
    let volume = Volume::new(space, VolumeSettings::new(0.0, 1.0)).unwrap();
    assert_eq!(volume.census().blocked_leaves, 2);
    let (a, b) = (DVec3::new(4.5, 2.5, 4.5), DVec3::new(5.5, 2.5, 5.5));
    assert!(!volume.sees(a, b) && !volume.sees(b, a) && volume.sees(a + DVec3::Y, b + DVec3::Y));
}

#[test]
fn an_edit_equals_a_full_rebuild() {
    let mut rng = common::seeded(5);
    for structure in [Structure::Octree, Structure::Grid] {
        let (mut solids, settings) =
            (random_solids(&mut rng), VolumeSettings { structure, ..VolumeSettings::new(0.3, 0.4) });
        let mut volume = Volume::new(level(solids.clone()), settings).unwrap();
        for round in 0..24 {
            let index = rng.random_range(0..solids.len());
            match round % 4 {
                0 => solids.insert(index, random_solid(&mut rng)),
                1 => _ = solids.remove(index),
                2 => solids[index].pose.position += anywhere(&mut rng) / 20.0,
                _ => {
                    solids[index] =
                        if round % 8 == 3 { wall(anywhere(&mut rng).x, 0.2) } else { random_solid(&mut rng) }
                }
            }
            volume = volume.edited(level(solids.clone())).unwrap();
            assert!(volume == Volume::new(level(solids.clone()), settings).unwrap(), "round {round}");
        }
    }
}

#[test]
fn only_leaves_near_a_moved_solid_are_fresh() {
    let ball = |x| Solid::sphere(DVec3::new(x, 4.0, 4.0), 1.0);
    let edited = volume(vec![wall(25.0, 1.0), ball(4.0)]).edited(level(vec![wall(25.0, 1.0), ball(5.0)])).unwrap();
    let fresh = edited.fresh_leaves();
    assert!(!fresh.is_empty() && fresh.iter().all(|(cube, _)| edited.frame().bounds_of(*cube).max.x < 9.0));
}

#[test]
fn a_sheet_thinner_than_a_cell_seals_wherever_it_lies_and_at_any_radius() {
    for (x, radius) in [(10.0, 0.0), (10.25, 0.0), (10.1, 0.01), (10.0, 0.5)] {
        for sheet in
            [wall(x, 0.0), Solid::mesh(mesh_of(&wall(x + 0.5, 1.0), |corners| corners.iter().all(|at| at.x == x)))]
        {
            assert_eq!(Volume::new(level(vec![sheet]), VolumeSettings::new(radius, 0.5)).unwrap().census().islands, 2);
        }
    }
}

#[test]
fn insides_are_blocked_even_through_a_hole_unless_filling_is_off_or_it_is_a_room() {
    let (middle, ball) = (SIZE / 2.0, Solid::sphere(SIZE / 2.0, 6.0));
    let leaky = Solid::mesh(mesh_of(&ball, |corners| corners[0].x < middle.x + 5.0));
    let room = Solid::mesh(Mesh::of_triangles(mesh_of(&ball, |_| true).triangles().map(|[a, b, c]| [a, c, b])));
    assert!(volume(vec![room]).leaf_at(middle).is_some());
    for solid in [ball, leaky] {
        let filled = volume(vec![solid]);
        let hollow =
            Volume::new(Arc::clone(filled.space()), VolumeSettings { fill: false, ..filled.settings() }).unwrap();
        assert!(hollow.leaf_at(middle).is_some() && filled.leaf_at(middle + DVec3::X * 8.0).is_some());
        for at in free_leaves(&filled).iter().map(|leaf| filled.frame().bounds_of(leaf.cube).center()) {
            assert!(at.distance(middle) > 4.0, "{at} is free");
        }
    }
}

#[test]
fn the_nearest_free_point_equals_brute_force() {
    let mut rng = common::seeded(6);
    let volume = volume([random_solids(&mut rng), vec![wall(12.0, 5.0)]].concat());
    let leaves = free_leaves(&volume);
    for round in 0..60 {
        let (at, island) = (anywhere(&mut rng) * 1.4 - 3.0, (round % 2 == 0).then_some(1));
        let eligible = leaves.iter().filter(|leaf| island.is_none() || volume.island(**leaf) == island);
        let least = eligible
            .map(|leaf| volume.frame().bounds_of(leaf.cube).nearest(at).distance(at))
            .fold(f64::INFINITY, f64::min);
        assert!((volume.nearest_free(at, island).unwrap().0.distance(at) - least).abs() < 2e-3);
    }
}

#[test]
fn impossible_settings_are_refused_and_an_agent_too_large_gets_no_space() {
    let build = |radius, cell| Volume::new(level(Vec::new()), VolumeSettings::new(radius, cell));
    for (radius, cell) in [(-1.0, 1.0), (0.0, 0.0), (f64::NAN, 1.0), (0.0, f64::INFINITY)] {
        assert_eq!(build(radius, cell).err(), Some(VolumeError::Invalid));
    }
    assert!(matches!(build(0.0, 1e-9), Err(VolumeError::TooFine { least, .. }) if (0.01..0.02).contains(&least)));
    let none = build(7.0, 1.0).unwrap();
    assert!(none.nearest_free(DVec3::ONE, None).is_none() && !none.sees(SIZE / 2.0, SIZE / 2.0));
}

#[test]
fn the_lens_narrows_what_is_drawn() {
    let volume = volume(vec![Solid::sphere(SIZE / 2.0, 4.0), wall(27.0, 0.5)]);
    let all = Lens { cut: None, depths: 0..=5, showing: Showing::All };
    let boxes = |lens: Lens| lens.sketch(&volume).layers().map(|(_, marks)| marks.boxes.len()).sum::<usize>();
    let census = volume.census();
    assert_eq!(boxes(Lens { showing: Showing::Free, ..all.clone() }), census.free_leaves);
    assert_eq!(boxes(Lens { showing: Showing::Blocked, ..all.clone() }), census.blocked_leaves);
    assert!(boxes(Lens { depths: 0..=2, ..all.clone() }) < census.free_leaves / 4);
    let cut = Lens { cut: Some(Cut { axis: 1, at: 6.0 }), ..all }.sketch(&volume);
    assert!(cut.layers().all(|(_, marks)| marks.lines.iter().flatten().all(|at| at.y == 6.0)));
    assert!(cut.layers().any(|(layer, _)| layer == layers::POCKETS));
}

#[test]
fn the_build_and_the_neighbour_search_rewind() {
    let solids = vec![Solid::sphere(SIZE / 2.0, 5.0), wall(26.0, 1.0)];
    let timeline =
        Timeline::record(Build::new(level(solids), VolumeSettings::new(0.4, 1.0)).unwrap(), &Progress::default())
            .unwrap();
    let leaf = timeline.result::<Build>().unwrap().volume().leaf_at(DVec3::new(7.0, 6.0, 10.0)).unwrap();
    common::assert_rewinds(timeline.step_into(Subject { kind: layers::LEAF, id: leaf.id }).unwrap());
    common::assert_rewinds(timeline);
}
