//! A Mario Kart DS course's collision and map.

use cartwheel_core::{Fx32, Rgba};
use cartwheel_mkds::kcl::{Attribute, Kcl, Surface};
use cartwheel_mkds::nkm::{AreaShape, CHECKPOINT_COLOR, Nkm, Point, Route, metres, orientation};
use cartwheel_mkds::{Vector, WORLD_UNITS_PER_MODEL_UNIT};
use glam::{Affine3A, DVec3, Vec3};
use serde::Serialize;

use super::{Layer, Record};

/// The name of the collision's layer.
pub(crate) const COLLISION: &str = "Collision";
/// The name of the checkpoints' layer.
pub(crate) const CHECKPOINTS: &str = "Checkpoints";
/// The name of the layer of the CPU drivers' route in a race.
pub(crate) const CPU_ROUTE: &str = "CPU route";

/// What a kart passes through is see-through, so that it hides none of the track.
const TRIGGER_OPACITY: u8 = 70;
const KEY_CHECKPOINT_COLOR: Rgba = [200, 90, 255, 255];
/// In metres: how high a checkpoint's gate is drawn, how long a heading is, and an arrow's head.
const GATE_HEIGHT: f32 = 3.0;
const HEADING: f32 = 4.0;
const HEAD: f32 = 1.2;
/// Half the side of an area of size 1, in metres.
const AREA_REACH: f32 = 50.0 / WORLD_UNITS_PER_MODEL_UNIT;

/// Every prism, in the colour of its surface.
pub(crate) fn collision(kcl: &Kcl) -> Layer {
    let mut layer = Layer::new(COLLISION, Surface::Road.color());
    let mut whole = kcl.clone();
    let kcl = whole.add_new_triangles().map_or(kcl, |()| &whole);
    let mut prisms: Vec<_> = kcl.prisms.iter().copied().enumerate().collect();
    // This puts the legend in the surfaces' order.
    prisms.sort_by_key(|(_, prism)| prism.attribute.surface);
    for (index, prism) in prisms {
        let Some(triangle) = kcl.triangle(&prism) else { continue };
        let surface = prism.attribute.surface;
        layer.use_color(&surface_name(surface), surface.color());
        if !surface.is_floor() && !surface.is_wall() {
            layer.color[3] = TRIGGER_OPACITY;
        }
        layer.mark(move || {
            Record::new(format!("{} · prisms[{index}]", describe(prism.attribute)), prism)
        });
        layer.face(
            triangle.corners.map(|it| DVec3::from(it).as_vec3() / WORLD_UNITS_PER_MODEL_UNIT),
        );
    }
    layer
}

fn surface_name(surface: Surface) -> String {
    surface.name().map_or(format!("surface {}", surface.number()), |name| name.replace('_', " "))
}

fn describe(attribute: Attribute) -> String {
    let variant = attribute
        .variant_name()
        .map_or(format!("variant {}", attribute.variant.get()), str::to_owned);
    format!("{} ({variant})", surface_name(attribute.surface))
}

/// A layer for each kind of record that the map has.
pub(crate) fn map(map: &Nkm) -> Vec<Layer> {
    let headed = |name, color, section, points: &[Point]| {
        section_layer(name, color, section, points, |layer, it| {
            heading(layer, it.position, it.rotation)
        })
    };
    let layers = [
        checkpoints(map),
        route(CPU_ROUTE, map, Route::Cpu, &map.cpu_points),
        route("Battle route", map, Route::Battle, &map.battle_points),
        route("Item route", map, Route::Item, &map.item_points),
        route("Object paths", map, Route::Path, &map.path_points),
        headed("Starts", [255, 255, 255, 255], "starts", &map.starts),
        section_layer(
            "Respawn points",
            [0, 225, 225, 255],
            "respawns",
            &map.respawns,
            |layer, it| {
                heading(layer, it.position, it.rotation);
            },
        ),
        headed(
            "Cannon targets",
            Surface::CannonTrigger.color(),
            "cannon_targets",
            &map.cannon_targets,
        ),
        headed("Mission ends", [255, 150, 190, 255], "mission_ends", &map.mission_ends),
        areas(map),
        objects(map),
        section_layer("Cameras", [175, 175, 255, 255], "cameras", &map.cameras, |layer, it| {
            layer.dot(metres(it.position));
        }),
    ];
    layers.into_iter().filter(|layer| !layer.is_empty()).collect()
}

fn mark<T: Serialize + Copy + Send + Sync + 'static>(
    layer: &mut Layer,
    section: &str,
    index: usize,
    record: T,
) {
    let title = format!("{section}[{index}]");
    layer.mark(move || Record::new(&title, record));
}

fn section_layer<T: Serialize + Copy + Send + Sync + 'static>(
    name: &'static str,
    color: Rgba,
    section: &str,
    records: &[T],
    mut draw: impl FnMut(&mut Layer, &T),
) -> Layer {
    let mut layer = Layer::new(name, color);
    for (index, record) in records.iter().enumerate() {
        mark(&mut layer, section, index, *record);
        draw(&mut layer, record);
    }
    layer
}

fn heading(layer: &mut Layer, position: Vector, rotation: Vector) {
    let place = metres(position);
    layer.dot(place);
    layer.arrow([place, place + orientation(rotation) * Vec3::Z * HEADING], HEAD);
}

fn checkpoints(map: &Nkm) -> Layer {
    let mut lines = map.checkpoint_lines().into_iter();
    section_layer(CHECKPOINTS, CHECKPOINT_COLOR, "checkpoints", &map.checkpoints, |layer, it| {
        match it.key.get() {
            Some(_) => layer.use_color("key checkpoint", KEY_CHECKPOINT_COLOR),
            None => layer.use_color("checkpoint", CHECKPOINT_COLOR),
        }
        let Some([left, right]) = lines.next() else { return };
        let ([x, z], middle) = (it.direction.map(Fx32::to_f32), left.midpoint(right));
        layer.line([left, right]);
        [left, right].into_iter().for_each(|end| layer.line([end, end + Vec3::Y * GATE_HEIGHT]));
        layer.arrow(
            [middle, middle + Vec3::new(x, 0.0, z).normalize_or_zero() * HEADING / 2.0],
            HEAD,
        );
    })
}

fn route<T: Serialize + Copy + Send + Sync + 'static>(
    name: &'static str,
    map: &Nkm,
    route: Route,
    records: &[T],
) -> Layer {
    let (places, mut links) = map.route(route);
    links.sort_unstable();
    let (mut links, mut indices) = (links.into_iter().peekable(), 0..places.len());
    section_layer(name, route.color(), &format!("{}_points", route.name()), records, |layer, _| {
        let Some(index) = indices.next() else { return };
        layer.dot(places[index]);
        while let Some([_, next]) = links.next_if(|link| link[0] == index) {
            layer.line([places[index], places[next]]);
        }
    })
}

fn areas(map: &Nkm) -> Layer {
    section_layer("Areas", [255, 140, 30, 255], "areas", &map.areas, |layer, area| {
        let [x, y, z] = area.axes.map(|axis| Vec3::from(axis.map(Fx32::to_f32)).into());
        let place = Affine3A::from_cols(x, y, z, metres(area.position).into());
        let reach = Vec3::from(area.size.map(Fx32::to_f32)) * AREA_REACH;
        layer.dot(metres(area.position));
        if area.shape == AreaShape::Cylinder {
            layer.cylinder(place, reach.x, reach.y);
        } else {
            layer.placed_box(place, -reach.with_y(0.0), reach.with_y(reach.y * 2.0));
        }
    })
}

fn objects(map: &Nkm) -> Layer {
    let mut layer = Layer::new("Objects", [255, 235, 120, 255]);
    for (index, &object) in map.objects.iter().enumerate() {
        let name = object.kind().map_or("unknown object", |kind| kind.name);
        mark(&mut layer, &format!("{name} · objects"), index, object);
        layer.dot(metres(object.position));
    }
    layer
}
