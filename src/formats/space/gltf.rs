//! glTF 2.0 and GLB: the triangles of one scene in their places, with a part for each node that has a mesh.
//!
//! Only what holds geometry is checked, so a missing or broken material, texture or animation does not matter.

mod buffers;

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Root};

use super::{MAX_TRIANGLES, Surface, too_many};
use crate::formats::parts::Gathered;
use crate::formats::{parse_json, report};
use crate::machine::Progress;
use crate::scene::{FileError, read_bytes};
use buffers::{Buffers, found};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// The required extensions that are read, and the beginnings of those that cannot change geometry.
const HARMLESS: [&str; 7] =
    [INSTANCING, "KHR_mesh_quantization", "KHR_materials", "KHR_texture", "EXT_texture", "KHR_lights", "MSFT_texture"];

/// The parts of the file's default scene.
pub fn read(path: &Path, progress: &Progress) -> Result<Gathered<Surface>, FileError> {
    let bytes = read_bytes(path)?;
    let (root, blob) = split(&bytes)?;
    if let Some(name) = root.extensions_required.iter().find(|name| !HARMLESS.iter().any(|it| name.starts_with(it))) {
        return Err(FileError::new(format!("it needs {name}, which is not supported; export it without that")));
    }
    let buffers = Buffers::new(&root, path, blob.as_deref());
    let (mut gathered, mut is_placed, mut total) = (Gathered::default(), vec![false; root.nodes.len()], 0);
    // Each node that is still to be placed, with its parent's transform and the name of the node at the top.
    let mut waiting: Vec<_> = tops(&root).into_iter().rev().map(|top| (top, DMat4::IDENTITY, None)).collect();
    while let Some((index, parent, top)) = waiting.pop() {
        let node = found(&root.nodes, index, "node")?;
        if std::mem::replace(&mut is_placed[index.value()], true) {
            return Err(FileError::new(format!("node {index} has two parents, or is its own ancestor")));
        }
        let (world, own) = (parent * transform(node), node.name.as_deref());
        waiting.extend(node.children.iter().flatten().rev().map(|child| (*child, world, top.or(own))));
        let Some(mesh) = node.mesh.map(|mesh| found(&root.meshes, mesh, "mesh")).transpose()? else { continue };
        let name = own.or(mesh.name.as_deref()).map_or(format!("node {index}"), str::to_owned);
        report(progress, format!("Reading {name}"))?;
        // A skinned mesh stands where its vertices say, whatever its node does.
        let (world, instances) =
            (if node.skin.is_some() { DMat4::IDENTITY } else { world }, instances(node, &buffers)?);
        for primitive in &mesh.primitives {
            let local = triangles(primitive, &buffers)?;
            total += local.len() * instances.len();
            if total > MAX_TRIANGLES {
                return Err(too_many());
            }
            let placed = instances.iter().flat_map(|instance| moved(&local, world * *instance)).collect();
            let aliases: Vec<_> = mesh.name.as_deref().into_iter().chain(top).collect();
            Surface::gather(&name, &aliases, placed, &mut gathered)?;
        }
    }
    Ok(gathered)
}

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), FileError> {
    const HEADER: u32 = 12;
    let parse = |json| parse_json(&encoding_rs::UTF_8.decode(json).0, "a glTF 2.0 file");
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes)?, None));
    }
    let length = bytes.as_chunks().0.get(2).map_or(0, |length| u32::from_le_bytes(*length));
    if !(HEADER as usize..=bytes.len()).contains(&(length as usize)) {
        return Err(FileError::new(format!("its header claims {length} bytes, but it has {}", bytes.len())));
    }
    let glb =
        gltf::Glb::from_slice(bytes).map_err(|error| FileError::new(format!("this is not a valid GLB: {error}")))?;
    Ok((parse(&glb.json)?, glb.bin.map(Into::into)))
}

/// The nodes of the default scene. A file with no scene is a library, of which every node without a parent is taken.
fn tops(root: &Root) -> Vec<Index<Node>> {
    root.scenes.get(root.scene.map_or(0, |scene| scene.value())).map(|scene| scene.nodes.clone()).unwrap_or_else(|| {
        let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let children: std::collections::HashSet<_> = children.map(Index::value).collect();
        (0..root.nodes.len()).filter(|node| !children.contains(node)).map(|node| Index::new(node as u32)).collect()
    })
}

fn transform(node: &Node) -> DMat4 {
    let [at, scale] = [(node.translation, 0.0), (node.scale, 1.0)].map(|(own, usual)| own.unwrap_or([usual; 3]));
    let turn = node.rotation.map_or(Quat::IDENTITY, |turn| Quat::from_array(turn.0)).as_dquat();
    let parts = || DMat4::from_scale_rotation_translation(Vec3::from(scale).into(), turn, Vec3::from(at).into());
    node.matrix.map_or_else(parts, |matrix| Mat4::from_cols_array(&matrix).as_dmat4())
}

/// The transforms of a node's instances. A plain node is one instance.
fn instances(node: &Node, buffers: &Buffers) -> Result<Vec<DMat4>, FileError> {
    let extension = node.extensions.as_ref().and_then(|extensions| extensions.others.get(INSTANCING));
    let accessor = |name: &str| Some(Index::new(extension?["attributes"][name].as_u64()? as u32));
    let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |accessor| buffers.read::<3>(accessor));
    let (places, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let turns = accessor("ROTATION").map_or(Ok(Vec::new()), |accessor| buffers.read::<4>(accessor))?;
    let instance = |index| {
        DMat4::from_scale_rotation_translation(
            scales.get(index).copied().map_or(DVec3::ONE, DVec3::from),
            turns.get(index).copied().map_or(DQuat::IDENTITY, DQuat::from_array),
            places.get(index).copied().map_or(DVec3::ZERO, DVec3::from),
        )
    };
    Ok((0..places.len().max(scales.len()).max(turns.len()).max(1)).map(instance).collect())
}

/// A mirror turns faces inside out, so their corners are reversed with it.
fn moved(triangles: &[[DVec3; 3]], transform: DMat4) -> impl Iterator<Item = [DVec3; 3]> {
    let is_mirror = transform.determinant() < 0.0;
    let wound = triangles.iter().map(move |&[a, b, c]| if is_mirror { [a, c, b] } else { [a, b, c] });
    wound.map(move |corners| corners.map(|at| transform.transform_point3(at)))
}

fn triangles(primitive: &Primitive, buffers: &Buffers) -> Result<Vec<[DVec3; 3]>, FileError> {
    let (Some(positions), Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))) =
        (primitive.attributes.get(&Valid(Semantic::Positions)), primitive.mode)
    else {
        return Ok(Vec::new());
    };
    let mut corners: Vec<_> = buffers.read(*positions)?.into_iter().map(DVec3::from).collect();
    if let Some(indices) = primitive.indices {
        let missing = |index| FileError::new(format!("accessor {indices} names vertex {index}, which does not exist"));
        let corner = |[index]: [f64; 1]| corners.get(index as usize).copied().ok_or_else(|| missing(index));
        corners = buffers.read(indices)?.into_iter().map(corner).collect::<Result<_, _>>()?;
    }
    let threes = corners.windows(3);
    Ok(match mode {
        Mode::TriangleStrip => {
            threes.enumerate().map(|(index, three)| [0, 1 + index % 2, 2 - index % 2].map(|at| three[at])).collect()
        }
        Mode::TriangleFan => threes.map(|three| [corners[0], three[1], three[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    })
}
