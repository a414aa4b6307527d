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
    let paces = [0.0, 0.05, 0.1].map(|extra| CpuPace {
        extra_speed: fixed(extra),
        gap_scale: fixed(1.0),
        lowest_speed: fixed(0.85),
    });
    let course = CpuParams {
        name: None,
        grand_prix: paces.clone(),
        versus: [(); 3].map(|()| paces.clone()),
    };
    let paces = CpuParamsTable { courses: vec![course; PACED_COURSES], ..Default::default() };
    Ok(vec![
        ("KartModelMenu/charphysicalparam.bin".into(), characters.write()?),
        ("KartModelMenu/kartAIparam.bin".into(), paces.write()?),
        ("KartModelMenu/kartphysicalparam.bin".into(), karts.write()?),
    ])
}

/// Each character's three karts trade acceleration for top speed.
fn kart(index: usize) -> KartPhysics {
    let pace = (index % 3) as f32 - 1.0;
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
        turn: 200,
        drift_turn: 260,
        slip_return: 400,
        grip: [fixed(0.8); 12],
        speed_factor: [1.0, 1.0, 0.8, 0.55, 0.35, 0.95, 0.9, 1.0, 1.0, 1.0, 1.0, 1.0].map(fixed),
    }
}
