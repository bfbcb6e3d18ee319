//! A scene's objects: which are kept, and the model that stands for each.

use super::{Scene, instances};
use crate::codecs::mesh::Mesher;
use crate::codecs::write::glb::opaque;
use crate::codecs::write::gltf::Gltf;
use crate::codecs::write::objects::{self, Placed};
use crate::codecs::write::{make_room, pace};
use crate::codecs::{ModelDetail, ObjectModel};
use crate::field::random;
use crate::materials::{LandCover, Object, ObjectKind, Scatter, Tints};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Each kind has this many models, from the darkest to the lightest.
const VARIANTS: usize = 3;
/// In metres: the size of the patches in which trees are darker or lighter.
const PATCH: f32 = 350.0;
/// A set of more objects than this gets the models with few triangles.
const MOST_DETAILED: usize = 20_000;
/// Importers would take many minutes over more nodes.
const MOST_NODES: usize = 1_000_000;

/// Those of every set, thinned to the scene's limit.
pub async fn place<'a>(scene: &Scene<'a>, progress: &Progress) -> Result<Vec<Placed<'a>>> {
    if scene.most_objects == Some(0) {
        return Ok(Vec::new());
    }
    let cover = LandCover::of_color_map(scene.terrain, scene.scenery, scene.overview);
    let mut sets = objects::place(scene.scenery, &cover, progress).await?;
    if let Some(most) = scene.most_objects {
        thin(&mut sets, most);
    }
    let count: usize = sets.iter().map(|(_, objects)| objects.len()).sum();
    if !scene.is_instanced && count > MOST_NODES {
        return Err(Error::Refused(format!(
            "the map has {count} objects, and at most {MOST_NODES} can be plain nodes: limit them, or use instancing"
        )));
    }
    Ok(sets)
}

/// The largest sets give way first, so that a forest does not crowd out a few placed things.
fn thin(sets: &mut [Placed], most: usize) {
    let mut order = Vec::from_iter(0..sets.len());
    order.sort_by_key(|&set| sets[set].1.len());
    let mut left = most;
    for (done, &set) in order.iter().enumerate() {
        let objects = &mut sets[set].1;
        let count = objects.len();
        let kept = count.min(left / (order.len() - done));
        left -= kept;
        let mut owed = 0;
        objects.retain(|_| {
            owed = owed % count + kept;
            owed >= count
        });
    }
}

/// Stands them on the mesh, which lies a little above or below the ground. Gives how many there are.
pub async fn add(
    file: &mut Gltf,
    scene: &Scene<'_>,
    sets: Vec<Placed<'_>>,
    mesher: &mut Mesher<'_>,
    progress: &Progress,
) -> Result<usize> {
    let set_count = sets.len();
    let mut groups = Vec::new();
    let mut count = 0;
    for (index, (scatter, objects)) in sets.into_iter().enumerate() {
        let progress = progress.nth(index, set_count);
        let detail = if objects.len() > MOST_DETAILED { ModelDetail::Far } else { ModelDetail::Near };
        let mut by_model = vec![Vec::new(); Object::KINDS.len() * VARIANTS];
        for (index, object) in objects.iter().enumerate() {
            if let Some(elevation) = mesher.height_at(object.x, object.y) {
                let own = &mut by_model[object.kind as usize * VARIANTS + variant(object)];
                make_room(own, 1)?;
                own.push(Object { elevation, ..*object });
                count += 1;
            }
            pace(&progress, index, objects.len(), 2).await;
        }
        drop(objects);
        let mut nodes = Vec::new();
        for (model, objects) in by_model.into_iter().enumerate().filter(|(_, objects)| !objects.is_empty()) {
            let (name, mesh) = add_model(file, scene, scatter, model, detail)?;
            match scene.is_instanced {
                true => instances::add_instanced(file, scene, (&name, mesh), &objects, &mut nodes)?,
                false => instances::add_plain(file, (&scatter.name, mesh), &objects, &mut nodes)?,
            }
            progress.reach(1, 1).await;
        }
        groups.extend(file.add_group(&scatter.name, &nodes)?);
    }
    let group = file.add_group("Objects", &groups)?;
    file.show(group);
    Ok(count)
}

fn variant(object: &Object) -> usize {
    if object.kind() == ObjectKind::StandIn {
        return 0;
    }
    let own = random::at(object.x.to_bits() as usize, object.y.to_bits() as usize, 0);
    let patch = random::smooth(splat(object.x / PATCH), splat(object.y / PATCH), 0).to_array()[0];
    (((0.5 + 0.4 * own + 0.4 * patch) * VARIANTS as f32) as usize).min(VARIANTS - 1)
}

/// `model` counts the variants of each kind in turn. Gives its name and its mesh.
fn add_model(
    file: &mut Gltf,
    scene: &Scene,
    scatter: &Scatter,
    model: usize,
    detail: ModelDetail,
) -> Result<(String, usize)> {
    let kind = Object::KINDS[model / VARIANTS];
    let variant = model % VARIANTS;
    let color = Tints::of(scene.scenery).of_object(kind, scatter.color, (variant as f32 + 0.5) / VARIANTS as f32);
    let ObjectModel { positions, normals, colors, indices } = ObjectModel::new(kind, color, detail, variant as u32)?;
    // The material holds the color and the vertices only darken it, as some importers pass over theirs.
    let brightest = [0, 1, 2].map(|part| colors.iter().map(|color| color[part]).fold(f32::EPSILON, f32::max));
    let shades = Vec::from_iter(colors.iter().flat_map(|color| [0, 1, 2].map(|part| color[part] / brightest[part])));
    let word = serde_json::json!(kind);
    let name = format!("{}_{}_{}", scatter.name, word.as_str().expect("a choice is text"), variant + 1);
    let look = file.add("materials", opaque(&name, brightest));
    let attributes = [("NORMAL", 3, normals.as_flattened()), ("COLOR_0", 3, &shades)];
    let mesh = file.add_mesh(&name, &positions, &attributes, &indices, look)?;
    Ok((name, mesh))
}
