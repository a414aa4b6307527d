//! What is chosen before a race.

use cartwheel_mkds::tables::{CharacterPhysics, CpuPace, CpuParams, KartPhysics};

use crate::cpu::Level;
use crate::kart::Class;
use crate::math::Vector;

/// A kind of race.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contest {
    /// CPUs are as good as the class is fast.
    GrandPrix,
    /// CPUs are as good as this.
    Versus(Level),
    /// One kart, alone.
    TimeTrial,
}

/// A kart and its driver.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// How the kart drives.
    pub kart: KartPhysics,
    /// What the driver adds.
    pub character: CharacterPhysics,
    /// Where its left and right rear tyres are, for the drift effects.
    pub rear_tires: [Vector; 2],
}

impl Entrant {
    /// One whose tyres are where a small kart's would be.
    pub fn new(kart: KartPhysics, character: CharacterPhysics) -> Self {
        Self { kart, character, rear_tires: [Vector::whole(7, 0, -6), Vector::whole(-7, 0, -6)] }
    }
}

/// A race, before it starts.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The first is the player, who starts last. The next two are the rivals, who start first.
    pub entrants: Vec<Entrant>,
    /// The course's row of the CPUs' table.
    pub cpu_params: CpuParams,
    /// The kind of race.
    pub contest: Contest,
    /// The engine class.
    pub class: Class,
    /// Replaces the course's number of laps.
    pub laps: Option<u16>,
    /// Starts the random numbers.
    pub seed: u32,
    /// A CPU drives the player's kart.
    pub has_autopilot: bool,
    /// Left and right are swapped, for a picture that is flipped.
    pub is_mirrored: bool,
}

impl Setup {
    /// A Grand Prix race at 150cc.
    pub fn new(entrants: Vec<Entrant>, cpu_params: CpuParams) -> Self {
        Self {
            entrants,
            cpu_params,
            contest: Contest::GrandPrix,
            class: Class::Cc150,
            laps: None,
            seed: 0,
            has_autopilot: false,
            is_mirrored: false,
        }
    }

    pub(crate) fn level(&self) -> Level {
        match (self.contest, self.class) {
            (Contest::Versus(level), _) => level,
            (_, Class::Cc50) => Level::Easy,
            (_, Class::Cc100) => Level::Normal,
            (_, Class::Cc150) => Level::Hard,
        }
    }

    pub(crate) fn cpu_pace(&self) -> &CpuPace {
        match self.contest {
            Contest::GrandPrix => &self.cpu_params.grand_prix[self.class as usize],
            _ => &self.cpu_params.versus[self.class as usize][self.level() as usize],
        }
    }
}
