//! The light that a floor gives to what stands on it.
//!
//! How the game applies it is not published. Here an object on a floor of the level's usual
//! brightness keeps its colours, so no scale can make everything too dark to see.

use cartwheel_reptar::collision::{CELL, Collision, Probe};
use cartwheel_reptar::space::UNITS_PER_METRE;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};

const DARKEST: f32 = 0.5;
const BRIGHTEST: f32 = 1.25;

pub(super) struct Shade {
    usual: f32,
}

impl Shade {
    /// Nothing for a level whose floors are all alike.
    pub(super) fn of(field: &Collision) -> Option<Self> {
        let mut all: Vec<_> = field.cells().flat_map(|it| it.2).map(|it| it.brightness).collect();
        all.sort_unstable();
        let usual = *all.get(all.len() / 2)?;
        (usual != 0 && all.first() != all.last()).then_some(Self { usual: usual.into() })
    }

    /// What colours are multiplied by at a place in metres. It blends the four nearest cells.
    pub(super) fn at(&self, field: &Collision, place: Vec3) -> f32 {
        let place = place * vec3(1.0, -1.0, -1.0) * UNITS_PER_METRE;
        let cells = place.xz() / CELL as f32 - 0.5;
        let (mut light, mut weights) = (0.0, 0.0);
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| cells.floor() + it) {
            let IVec2 { x, y: z } = ((corner + 0.5) * CELL as f32).as_ivec2();
            if let Probe::Span(span) = field.probe([x, place.y as i32, z]) {
                let weight = (1.0 - (corner - cells).abs()).element_product();
                light += weight * f32::from(span.tile.brightness) / self.usual;
                weights += weight;
            }
        }
        if weights > 0.0 { (light / weights).clamp(DARKEST, BRIGHTEST) } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_reptar::collision::{CollisionBuilder, Floor};

    use super::*;

    #[test]
    fn a_dim_cell_dims_what_is_on_it_and_fades_into_its_neighbours() {
        let mut builder = CollisionBuilder::default();
        builder.floor(&Floor { x: 0..4096, z: 0..1024, ceiling: Some(-4096), ..Floor::default() });
        let mut field = builder.build().unwrap();
        assert!(Shade::of(&field).is_none());
        let cells = field.columns.values_mut().flat_map(|rows| rows.values_mut());
        cells.flatten().zip([96, 0]).for_each(|(tile, level)| tile.brightness = level);
        let shade = Shade::of(&field).unwrap();
        let lights = [0.5, 1.5, 2.25, 3.5, 9.0].map(|x| shade.at(&field, vec3(x, 0.25, -0.5)));
        assert_eq!(lights, [0.75, 0.5, 0.75, 1.0, 1.0]);
    }
}
