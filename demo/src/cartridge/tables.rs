//! The kart, character and CPU tables, filled with the demo's own numbers.

use cartwheel_core::{Fx16, Result};
use cartwheel_mkds::characters::{CHARACTERS, KART_COUNT};
use cartwheel_mkds::tables::{
    CharacterPhysics, CharacterPhysicsTable, CpuPace, CpuParams, CpuParamsTable, KartPhysics,
    KartPhysicsTable,
};

use super::{Files, fixed};

const PACED_COURSES: usize = 40;

pub(super) fn files() -> Result<Files> {
    let karts =
        KartPhysicsTable { karts: (0..KART_COUNT).map(kart).collect(), ..Default::default() };
    let character =
        CharacterPhysics { name: None, off_road_multiplier: fixed(1.0), weight: fixed(0.5) };
    let characters = CharacterPhysicsTable {
        characters: vec![character; CHARACTERS.len()],
        ..Default::default()
    };
    let pace = |class: usize, level: usize| CpuPace {
        extra_speed: fixed([-0.35, -0.15, 0.05][level]),
        gap_scale: fixed(0.25),
        lowest_speed: fixed([4.1, 5.1, 6.1][class]),
    };
    let course = CpuParams {
        name: None,
        grand_prix: [0, 1, 2].map(|class| pace(class, class)),
        versus: [0, 1, 2].map(|class| [0, 1, 2].map(|level| pace(class, level))),
    };
    let paces = CpuParamsTable { courses: vec![course; PACED_COURSES], ..Default::default() };
    Ok(vec![
        ("KartModelMenu/charphysicalparam.bin".into(), characters.write()?),
        ("KartModelMenu/kartAIparam.bin".into(), paces.write()?),
        ("KartModelMenu/kartphysicalparam.bin".into(), karts.write()?),
    ])
}

/// A character's second and third karts trade top speed for acceleration, each its own way.
fn kart(index: usize) -> KartPhysics {
    let pace = [0.0, -1.0, 1.0][index % 3];
    KartPhysics {
        name: None,
        radius: fixed(11.0),
        contact_lift: fixed(-2.5),
        item_distance: fixed(12.0),
        weight: Fx16::from_f64(0.6),
        mini_turbo: 32,
        top_speed: fixed(7.0 + 0.2 * pace),
        acceleration: fixed(0.06 - 0.01 * pace),
        late_acceleration: fixed(0.025),
        acceleration_switch: fixed(0.75),
        drift_acceleration: fixed(0.06),
        drift_late_acceleration: fixed(0.025),
        drift_acceleration_switch: fixed(0.75),
        coast: fixed(0.985),
        turn: 380,
        drift_turn: 290,
        slip_return: 400,
        grip: [0.8, 0.8, 0.6, 0.5, 0.5, 0.15, 0.04, 0.8, 0.8, 0.8, 0.5, 0.8].map(fixed),
        speed_factor: [1.0, 1.0, 0.8, 0.55, 0.35, 0.95, 0.9, 1.0, 1.0, 1.0, 1.0, 1.0].map(fixed),
    }
}
