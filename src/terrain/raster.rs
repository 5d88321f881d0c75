//! Finds how low and how high a triangle is in every column that it touches.
//!
//! A ray down the middle of a column would miss a fence rail and every upright wall. This misses nothing: within a
//! column the triangle lies in the range of its plane, of its row and of its file, and those three together are tight.

use glam::{DVec2, DVec3, IVec2};

use crate::space::normal;

/// A triangle that ends this close to the side of a column does not reach into the next one.
const GRAZE: f64 = 1e-6;

/// The part of a triangle that is in one column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Range {
    pub low: f32,
    pub high: f32,
    /// Its height nearest to the column's middle.
    pub middle: f32,
}

/// Hands over each column from `first` to `last` that a triangle in column space touches. A rise of `flat` over
/// half a column does not matter, and `files` is scratch memory.
#[inline]
pub(super) fn rasterise(
    corners: [DVec3; 3],
    [first, last]: [IVec2; 2],
    flat: f64,
    files: &mut Vec<[f32; 2]>,
    mut each: impl FnMut(IVec2, Range),
) {
    let up = normal(corners);
    let is_upright = up.y.abs() <= 1e-9 * (up.x.abs() + up.z.abs());
    // A wall that stands exactly between two columns belongs to the one behind it.
    let nudge = if is_upright { up.normalize_or_zero() * 10.0 * GRAZE } else { DVec3::ZERO };
    let [a, b, c] = [corners[0] - nudge, corners[1] - nudge, corners[2] - nudge];
    let (left, right) = touched(lesser(lesser(a.x, b.x), c.x), greater(greater(a.x, b.x), c.x), first.x, last.x);
    let (top, bottom) = touched(lesser(lesser(a.z, b.z), c.z), greater(greater(a.z, b.z), c.z), first.y, last.y);
    if left > right || top > bottom {
        return;
    }
    let slope = if is_upright { DVec2::ZERO } else { DVec2::new(up.x, up.z) / -up.y };
    let spread = if is_upright { f64::INFINITY } else { slope.abs().element_sum() / 2.0 };
    // Files say nothing that the plane does not where that hardly rises, or that the rows do not where there is only
    // one.
    let is_in_one_file = left == right && left > first.x && right < last.x;
    files.clear();
    if spread > flat && !is_in_one_file {
        let along_x = Sweep::new([a, b, c], |at| (at.x, DVec2::new(at.z, at.y)));
        files.extend((left..=right).map(|x| along_x.slab(x)).map(|[least, most]| [least.y as f32, most.y as f32]));
    }
    let along_z = Sweep::new([a, b, c], |at| (at.z, DVec2::new(at.x, at.y)));
    for z in top..=bottom {
        let [least, most] = along_z.slab(z);
        let (from, to) = touched(least.x, most.x, left, right);
        let row = corners[0].y + slope.y * (f64::from(z) + 0.5 - corners[0].z) + slope.x * (0.5 - corners[0].x);
        for x in from..=to {
            let [file_low, file_high] = *files.get((x - left) as usize).unwrap_or(&[f32::MIN, f32::MAX]);
            let plane = row + slope.x * f64::from(x);
            let low = greater(greater((plane - spread) as f32, least.y as f32), file_low);
            let high = greater(lesser(lesser((plane + spread) as f32, most.y as f32), file_high), low);
            each(IVec2::new(x, z), Range { low, high, middle: lesser(greater(plane as f32, low), high) });
        }
    }
}

/// The first and last column that a stretch touches, within limits.
#[inline]
fn touched(from: f64, to: f64, first: i32, last: i32) -> (i32, i32) {
    // Columns are not negative, so after adding 1 a cast rounds down wherever it matters.
    let (from, to) = ((from + 1.0 + GRAZE) as i32, (to + 1.0 - GRAZE) as i32);
    (from.max(first + 1) - 1, to.max(from).clamp(first, last + 1) - 1)
}

/// Unlike `min` this makes no promise about NaN, and so is one instruction.
#[inline]
pub(super) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline]
pub(super) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// A triangle with its corners in order along one axis, and each one's other two coordinates.
struct Sweep {
    at: [f64; 3],
    rest: [DVec2; 3],
    /// How those change along the long edge, the first short one and the second.
    slopes: [DVec2; 3],
}

impl Sweep {
    #[inline]
    fn new([a, b, c]: [DVec3; 3], split: impl Fn(DVec3) -> (f64, DVec2)) -> Self {
        let (a, b, c) = (split(a), split(b), split(c));
        let ordered = |a: (f64, DVec2), b: (f64, DVec2)| if a.0 <= b.0 { (a, b) } else { (b, a) };
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let slope = |from: (f64, DVec2), to: (f64, DVec2)| (to.1 - from.1) * (1.0 / greater(to.0 - from.0, 1e-200));
        Self { at: [a.0, b.0, c.0], rest: [a.1, b.1, c.1], slopes: [slope(a, c), slope(a, b), slope(b, c)] }
    }

    /// The least and greatest of the other coordinates between `index` and the next whole number.
    #[inline]
    fn slab(&self, index: i32) -> [DVec2; 2] {
        let (Self { at, rest, slopes }, index) = (self, f64::from(index));
        let clamp = |value: f64, low: f64, high: f64| lesser(greater(value, low), high);
        let (from, to) = (clamp(index, at[0], at[2]), clamp(index + 1.0, at[0], at[2]));
        let short = |to: f64| rest[1] + slopes[if to < at[1] { 1 } else { 2 }] * (to - at[1]);
        // An edge across the axis has no slope, so the long edge is measured from the end that it is near.
        let ends = [rest[0] + slopes[0] * (from - at[0]), rest[2] + slopes[0] * (to - at[2]), short(from), short(to)];
        let bend = short(clamp(at[1], from, to));
        let pick = |a: DVec2, b: DVec2, by: fn(f64, f64) -> f64| DVec2::new(by(a.x, b.x), by(a.y, b.y));
        ends.into_iter().fold([bend; 2], |[least, most], end| [pick(least, end, lesser), pick(most, end, greater)])
    }
}
