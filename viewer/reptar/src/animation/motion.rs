//! The states of the game's animation tables, by what they are used for.

/// Something that a body can be asked to play.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Motion(pub u8);

impl Motion {
    pub(crate) const STAND: Self = Self(0);
    pub(crate) const WALK: Self = Self(1);
    pub(crate) const RUN: Self = Self(3);
    /// The start of a standing jump.
    pub(crate) const CROUCH: Self = Self(5);
    /// The rest of it.
    pub(crate) const DESCEND: Self = Self(6);
    pub(crate) const FALL: Self = Self(7);
    pub(crate) const LAND: Self = Self(8);
    pub(crate) const PICK_UP: Self = Self(15);
    pub(crate) const PUT_DOWN: Self = Self(16);
    pub(crate) const CARRY: Self = Self(19);
    pub(crate) const FIDGETS: [Self; 2] = [Self(23), Self(24)];
    pub(crate) const THROW: Self = Self(26);
    pub(crate) const KICK: Self = Self(27);
    pub(crate) const BUMP_RUNNING: Self = Self(28);
    pub(crate) const STAGGER: Self = Self(30);
    pub(crate) const WAIT: Self = Self(31);
    pub(crate) const BUMP: Self = Self(32);
    pub(crate) const WAKE: Self = Self(38);
    pub(crate) const LIE_DOWN: Self = Self(39);
    /// A moving jump.
    pub(crate) const LEAP: Self = Self(41);
    pub(crate) const STEP_UP: Self = Self(42);
    pub(crate) const ADDRESS_BALL: Self = Self(43);
    pub(crate) const PUTT: Self = Self(44);
    pub(crate) const SLIP: Self = Self(45);
    pub(crate) const CATCH: Self = Self(48);
    pub(crate) const BITE: Self = Self(49);
    pub(crate) const ZAP: Self = Self(50);
    pub(crate) const DRINK: Self = Self(51);
    pub(crate) const EAT: Self = Self(53);
    pub(crate) const LUNGE: Self = Self(54);
    pub(crate) const HIDE: Self = Self(56);
    pub(crate) const FOUND: Self = Self(57);
    pub(crate) const STUNNED: Self = Self(58);
    pub(crate) const CHOMP: Self = Self(59);
    pub(crate) const CRY: Self = Self(60);
    pub(crate) const USE: Self = Self(61);
    pub(crate) const BREATHE_FIRE: Self = Self(62);
    pub(crate) const TURN_LEFT: Self = Self(63);
    pub(crate) const TURN_RIGHT: Self = Self(64);

    /// The lowest of the six climbs that clears a rise.
    pub(crate) fn climb(rise: i32) -> Self {
        let higher = (0..5).take_while(|step| rise >= 394 + 128 * step).count();
        Self(9 + higher as u8)
    }

    /// Whether the arms can play it while the legs do something else.
    pub(super) fn is_overlay(self) -> bool {
        matches!(self, Self::CARRY | Self::THROW | Self::ZAP | Self::DRINK | Self::EAT)
    }

    /// Whether a standing body is left to play it.
    pub(crate) fn is_restful(self) -> bool {
        self == Self::STAND || self == Self::CRY || Self::FIDGETS.contains(&self)
    }
}
