//! The numbers by which the game knows its characters.

/// The numbers of skeletons, which also choose animations and habits.
pub(crate) mod character {
    pub(crate) const TOMMY: u16 = 1;
    pub(crate) const CHUCKIE: u16 = 2;
    pub(crate) const ANGELICA: u16 = 3;
    pub(crate) const LIL: u16 = 4;
    pub(crate) const PHIL: u16 = 5;
    pub(crate) const SPIKE: u16 = 6;
    pub(crate) const REPTAR: u16 = 9;
    pub(crate) const BROTHERS: [u16; 2] = [10, 11];
    pub(crate) const GOOSE: u16 = 12;
    pub(crate) const MR_FRIEND: u16 = 16;
    pub(crate) const LEAD_GOOSE: u16 = 21;
    pub(crate) const LOBSTER: u16 = 23;
    pub(crate) const BOSS_LOBSTER: u16 = 33;
    pub(crate) const TRICYCLE: u16 = 34;
    pub(crate) const ROBOT: u16 = 35;
    pub(crate) const SUSIE: u16 = 37;
    pub(crate) const RAT: u16 = 39;
    pub(crate) const CLOWN: u16 = 41;
    pub(crate) const SHADOW: u16 = 43;
}

/// The ids of the placements that recur from level to level.
pub(crate) mod id {
    pub(crate) const SPIKE: u16 = 14;
    pub(crate) const ANGELICA: u16 = 600;
    pub(crate) const PHIL: u16 = 608;
    pub(crate) const LIL: u16 = 609;
    pub(crate) const TOMMY: u16 = 1492;
    pub(crate) const CHUCKIE: u16 = 1776;
}
