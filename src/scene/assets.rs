//! The contents of the files that a scene refers to, and the solids that a scene makes with them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::space::{Body, Shape};
use super::{Level, Obstacle, Scene};
use crate::geometry::Filled;
use crate::space::{Form, HeightField, Mesh, Primitive, Solid, Space, Voxels, hills};

/// The samples along the longer side of a terrain, unless it says otherwise or has an image.
pub const TERRAIN_SAMPLES: u32 = 129;

/// What one file holds.
#[derive(Clone, Debug)]
pub enum Asset {
    /// Triangles.
    Mesh(Arc<Mesh>),
    /// Blocked voxels.
    Voxels(Arc<Voxels>),
    /// An image of this many pixels, as heights from 0 to 1 over a square of side 1.
    Image(UVec2, Arc<HeightField>),
}

/// Loaded meshes and images, by the path that the scene gives. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    files: Arc<BTreeMap<PathBuf, Asset>>,
    /// The scene that was made into solids last. An edit leaves most of them as they are.
    latest: Arc<Mutex<Option<Made>>>,
}

#[derive(Debug)]
struct Made {
    scene: Arc<Scene>,
    space: Arc<Space>,
}

impl Assets {
    /// What a file holds, if it has been loaded.
    pub fn get(&self, path: &Path) -> Option<&Asset> {
        self.files.get(path)
    }

    /// Keeps what a file holds.
    pub fn insert(&mut self, path: PathBuf, asset: Asset) {
        Arc::make_mut(&mut self.files).insert(path, asset);
        self.latest = Arc::default();
    }

    /// A body's solid. One whose file is not loaded is empty.
    fn solid(&self, body: &Body, scene: &Scene, floor: f64) -> Solid {
        let asset = body.shape.asset_key().and_then(|key| self.get(&key));
        let form = match (&body.shape, asset) {
            (Shape::Box { size, .. }, _) => Form::Primitive(Primitive::Box(*size)),
            (Shape::Sphere { radius, .. }, _) => Form::Primitive(Primitive::Sphere(*radius)),
            (&Shape::Cylinder { radius, height, .. }, _) => Form::Primitive(Primitive::Cylinder { radius, height }),
            (Shape::Terrain { center, size, seed, hill, samples, dabs, .. }, _) => {
                let image = if let Some(Asset::Image(pixels, image)) = asset {
                    Some((pixels.max_element(), image))
                } else {
                    None
                };
                let (across, noise) = (size.xz(), hills(seed.unwrap_or(scene.seed())));
                let most =
                    samples.or(image.map(|(pixels, _)| pixels.clamp(TERRAIN_SAMPLES, 513))).unwrap_or(TERRAIN_SAMPLES);
                let samples = (across / across.max_element() * f64::from(most - 1)).round().as_uvec2() + 1;
                let share = |at: DVec2| match image {
                    Some((_, image)) => image.height_at(at - 0.5).unwrap_or(0.0),
                    None => noise(at * across / hill.unwrap_or(across.max_element() / 4.0)),
                };
                let floor = (floor - center.y).min(-size.y / 2.0);
                let mut field = HeightField::new(across, samples, floor, |at| (share(at) - 0.5) * size.y);
                for dab in dabs {
                    field.sculpt(*dab);
                }
                Form::Heights(Arc::new(field))
            }
            (_, Some(Asset::Mesh(mesh))) => Form::Mesh(Arc::clone(mesh)),
            (_, Some(Asset::Voxels(voxels))) => Form::Voxels(Arc::clone(voxels)),
            _ => Form::Mesh(Arc::new(Mesh::of_triangles([]))),
        };
        Solid { form, pose: body.pose(), motion: body.motion, flags: body.flags() }
    }

    fn make(&self, scene: &Scene, earlier: Option<&Made>) -> Space {
        let (space, plan) = (scene.space(), scene.plan());
        let is_alike = |made: &&Made| {
            (made.scene.space().bounds, made.scene.plan().bounds, made.scene.seed)
                == (space.bounds, plan.bounds, scene.seed)
        };
        let (mut bodies, mut obstacles) = (HashMap::new(), HashMap::new());
        if let Some(made) = earlier.filter(is_alike) {
            let mut solids = made.space.solids().iter();
            bodies.extend(made.scene.space().solids.iter().map(Arc::as_ptr).zip(&mut solids));
            obstacles.extend(made.scene.plan().obstacles.iter().map(Arc::as_ptr).zip(solids));
        }
        let placed = space.solids.iter().map(|body| match bodies.get(&Arc::as_ptr(body)) {
            Some(known) => Solid::clone(known),
            None => self.solid(body, scene, space.bounds.min.y),
        });
        let raised = plan.outlined().into_iter().map(|obstacle| match obstacles.get(&Arc::as_ptr(&obstacle)) {
            Some(known) => Solid::clone(known),
            None => {
                let (bottom, top) =
                    (space.bounds.min.y.min(0.0), obstacle.height.unwrap_or(Obstacle::DEFAULT_HEIGHT * plan.unit()));
                Solid::new(Form::Mesh(Arc::new(Mesh::prism(&Filled::of(&obstacle.shape), bottom, top))), DVec3::ZERO)
            }
        });
        Space::new(space.bounds, placed.chain(raised).collect())
    }
}

impl Level {
    /// The solid that a body would be in this level.
    pub fn solid(&self, body: &Body) -> Solid {
        self.assets.solid(body, &self.scene, self.scene.space().bounds.min.y)
    }

    /// The level in 3D at time 0: the space's solids in order, and then the plan's obstacles as prisms. The same `Arc`
    /// comes back until the geometry changes.
    pub fn space(&self) -> Arc<Space> {
        fn is_same<T>(a: &Option<Arc<T>>, b: &Option<Arc<T>>) -> bool {
            a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
        }
        let (scene, mut latest) = (&self.scene, self.assets.latest.lock().unwrap_or_else(PoisonError::into_inner));
        let is_current = |made: &&Made| {
            is_same(&made.scene.space, &scene.space)
                && is_same(&made.scene.plan, &scene.plan)
                && made.scene.seed == scene.seed
        };
        if let Some(made) = latest.as_ref().filter(is_current) {
            return Arc::clone(&made.space);
        }
        let space = Arc::new(self.assets.make(scene, latest.as_ref()));
        *latest = Some(Made { scene: Arc::clone(scene), space: Arc::clone(&space) });
        space
    }
}
