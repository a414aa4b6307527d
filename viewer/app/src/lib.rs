//! Shows what is in a Cartwheel library. It reads converted files only.

mod labels;
pub mod particles;
