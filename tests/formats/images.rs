use std::f64::consts::PI;
use std::path::PathBuf;

use image::{GrayAlphaImage, LumaA};
use navlab::formats::{self, Choices};
use navlab::geometry::signed_area;
use navlab::glam::dvec2;

use crate::{Folder, cells, import, mesh_of, solid};

fn draw(folder: &Folder, [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 2]) -> PathBuf {
    GrayAlphaImage::from_fn(width, height, |x, y| LumaA(pixel(x, y))).save(folder.path("a.png")).unwrap();
    folder.path("a.png")
}

fn grey(is_dark: bool) -> [u8; 2] {
    [if is_dark { 0 } else { 255 }, 255]
}

#[test]
fn dark_or_opaque_is_solid_and_the_threshold_moves_the_line() {
    let folder = Folder::new();
    let greys = draw(&folder, [4, 1], |x, _| [[0, 100, 180, 255][x as usize], 255]);
    let read = |choices: &Choices| cells(&import(&greys, choices).unwrap(), 1.0);
    assert_eq!(read(&Choices::default()), "##..");
    assert_eq!(read(&Choices { threshold: Some(0.8), ..Choices::default() }), "###.");
    assert_eq!(read(&solid(&["light"])), "..##");

    let cut_out = draw(&folder, [3, 1], |x, _| if x == 1 { [255, 255] } else { [0, 0] });
    assert_eq!(cells(&formats::open(&cut_out).unwrap(), 1.0), ".#.");
    for (is_dark, doubt) in [(true, "floor would be solid"), (false, "--solid")] {
        assert!(formats::open(&draw(&folder, [3, 3], |_, _| grey(is_dark))).unwrap_err().cause.contains(doubt));
    }
}

#[test]
fn a_disc_is_traced_into_few_points_with_the_same_area() {
    let is_in = |x, y| dvec2(f64::from(x) + 0.5, f64::from(y) + 0.5).distance(dvec2(150.0, 150.0)) < 100.0;
    let level = formats::open(&draw(&Folder::new(), [300, 300], |x, y| grey(is_in(x, y)))).unwrap();
    let [outline] = &level.scene.plan().obstacles[0].shape.rings()[..] else { panic!("a disc has one outline") };
    assert!(outline.len() < 100, "{} points", outline.len());
    assert!((signed_area(outline).abs() / (PI * 1e4) - 1.0).abs() < 0.01);
}

#[test]
fn smoothing_opens_no_thin_wall_and_closes_no_thin_passage() {
    let folder = Folder::new();
    let wall = draw(&folder, [200, 200], |x, y| grey(x == 40 + y / 2));
    assert_eq!(mesh_of(&formats::open(&wall).unwrap()).island_count(), 2);
    let passage = draw(&folder, [200, 200], |x, y| grey(!(x == y || x == y + 1)));
    assert_eq!(mesh_of(&formats::open(&passage).unwrap()).island_count(), 1);
}
