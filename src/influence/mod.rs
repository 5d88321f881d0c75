//! Influence maps, and squads that decide from them.
