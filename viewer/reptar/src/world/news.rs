//! The three queues: what the caller hears, what the rules hear, and what waits for a frame's end.

use super::ActorId;
use crate::body::Incident;
use crate::disc::Finale;
use crate::fixtures::Spray;
use crate::game::Message;
use crate::levels::ScoreCard;
use crate::maths::Vector;
use crate::scene::ObjectId;
use crate::shared::Shared;
use crate::things::Item;

/// How a level ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Its objective was met.
    Won,
    /// The race was lost, or the last try.
    Lost,
}

/// Something for the caller to play or show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// A level has been loaded, with new objects.
    LevelStarted(u8),
    /// A level has been decided. Its rewards and the next level follow.
    LevelEnded {
        /// Its number.
        level: u8,
        /// How it went.
        outcome: Outcome,
    },
    /// An activity is over, and has been loaded again.
    ActivityEnded,
    /// An effect.
    Sound(u16),
    /// A spoken line. The game drops one while another plays, and says most only once in a level.
    Say(u16),
    /// A song of the level's set.
    Song(u8),
    /// The song ends.
    StopMusic,
    /// Something has been collected here, or asks to be noticed.
    Sparks(Vector),
    /// A foot has come down on a dusty floor here.
    Dust(Vector),
    /// A pie has hit something here.
    Splat(Vector),
    /// An emitter has fired.
    Spray(Spray),
    /// Something has broken here.
    Explosion(Vector),
    /// The picture shakes.
    Shake,
    /// The camera has jumped, so this tick should not be blended with the last.
    CameraCut,
    /// There is new progress to save.
    ProgressChanged,
}

/// Something that a level's rules may answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Happening {
    /// The level is set up, and its first cinematic has yet to play.
    Loaded,
    /// That cinematic and its card are over.
    Started,
    CinematicStarts(u8),
    CinematicEnds(u8),
    /// A cinematic's card has been closed.
    After(u8),
    EnteredRoom(usize),
    Script(u8),
    /// The player has come within an object's trigger, or left it.
    Approached(ObjectId),
    Left(ObjectId),
    Used(ObjectId),
    Collected(ObjectId, Item),
    Player(Incident),
    PickedUp(ActorId, ObjectId),
    PutDown(ActorId, ObjectId),
    Thrown(ObjectId),
    /// A thing in flight has hit an object, or with none the field.
    Struck {
        thing: ObjectId,
        object: Option<ObjectId>,
    },
    Rested(ObjectId),
    Staggered(ActorId),
    /// Damage has landed.
    Hurt(ActorId),
    Died(ActorId),
    Bites(ActorId),
    Lunges(ActorId),
    Woke(ActorId),
    Waits(ActorId),
    /// A character has cut a wait short because the player is ahead.
    Overtaken(ActorId),
    GoalPost(ActorId),
    PlayerBlocksDoor,
    TimeUp,
    Cries,
    /// A cry is over, and there is a try left.
    Recovered,
    OutOfTries,
}

/// A step of the level's flow. They are carried out in order, and some take many ticks.
#[derive(Debug, Clone, Hash)]
pub(crate) enum Order {
    Tell(Happening),
    Damage(ActorId, i32),
    EnterRoom(usize),
    /// A whole cinematic, which becomes the four steps after it and its card.
    Cinematic(u8),
    /// The same for one that opens a level, which has no fade, and nothing after its card.
    Opening(u8),
    Fade,
    PrepareCinematic(u8),
    ShowCinematic {
        number: u8,
        ticks: u32,
    },
    ConcludeCinematic(u8, Shared<Finale>),
    Card(u16),
    Training(u16),
    Message(Message),
    Puzzle,
    ScoreCard(ScoreCard),
    Credits,
    Cry,
    Recover,
    /// Decides the level, records that, and gives its reward.
    Finish(Outcome),
    /// Decides the level, and records nothing.
    Declare(Outcome),
    Prize(u8),
    BuyPieces,
    Travel(u8),
}
