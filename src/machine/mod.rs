//! The contract that every algorithm follows, and the timeline that plays one forward and back.
//!
//! An algorithm is a [`Machine`]: a struct whose `step` makes one decision that a person can follow. Running it is a
//! loop over `step`, so the code that a game ships is the code that the debugger shows. A machine that also implements
//! [`Explain`] can be put on a [`Timeline`].

mod explain;
mod history;
mod progress;
mod sketch;
mod timeline;
mod tree;
mod view;
mod words;

pub use crate::geometry::Position;
pub use explain::{Cue, Explain, Phase, Probe, Subject};
pub use progress::Progress;
pub use sketch::{Dart, HeatMap, Layer, Marks, Role, Sketch};
pub use timeline::{Halt, Span, Stops, Timeline};
pub use tree::{Branch, Fate, Reached, Tree};
pub use view::{Plot, Row, Table, Variable, View};
pub use words::{At, Count, Num};

/// Whether a machine has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Another step will follow.
    Running,
    /// That was the last step. Further steps do nothing and report nothing.
    Done,
}

impl Status {
    /// `Done` if `done`, else `Running`.
    #[inline]
    pub fn done_if(done: bool) -> Self {
        if done { Self::Done } else { Self::Running }
    }
}

/// Hears what a machine does. Any closure over the event is an observer, and `()` is the one that costs nothing.
pub trait Observer<E> {
    /// Takes one event.
    fn on(&mut self, event: E);
}

impl<E> Observer<E> for () {
    #[inline(always)]
    fn on(&mut self, _: E) {}
}

impl<E, F: FnMut(E)> Observer<E> for F {
    #[inline(always)]
    fn on(&mut self, event: E) {
        self(event);
    }
}

/// A deterministic algorithm that advances one decision at a time.
///
/// ```
/// use navlab::machine::{Machine, Observer, Status};
///
/// struct Euclid(u32, u32);
///
/// impl Machine for Euclid {
///     type Event = u32;
///
///     fn step(&mut self, observer: &mut impl Observer<u32>) -> Status {
///         if self.1 != 0 {
///             *self = Euclid(self.1, self.0 % self.1);
///             observer.on(self.1);
///         }
///         Status::done_if(self.1 == 0)
///     }
/// }
///
/// let mut euclid = Euclid(1071, 462);
/// assert_eq!(euclid.advance(1), Status::Running);
/// euclid.run();
/// assert_eq!(euclid.0, 21);
/// ```
pub trait Machine {
    /// What a step reports: a few plain numbers, cheap to make. Details stay in the machine.
    type Event;

    /// Makes one decision, and reports it as one or more events.
    fn step(&mut self, observer: &mut impl Observer<Self::Event>) -> Status;

    /// Steps to the end. A simulation has none; give it a budget with [`Machine::advance`].
    #[inline]
    fn run(&mut self) {
        while self.step(&mut ()) == Status::Running {}
    }

    /// Makes at most `budget` steps, so that a game can spread the work over frames.
    #[inline]
    fn advance(&mut self, budget: u64) -> Status {
        Status::done_if((0..budget).any(|_| self.step(&mut ()) == Status::Done))
    }
}
