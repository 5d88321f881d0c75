//! Best-first search, connected components and the answer to a path query, written once for every graph.

mod answer;
mod batch;
mod best_first;
mod components;
mod explain;
mod open_list;
mod pull;
mod visits;

pub use answer::{Outcome, Path, Reason};
pub use batch::Pool;
pub use best_first::{BestFirst, Graph, SearchEvent};
pub use components::{Components, Labelled};
pub use explain::SEARCH_CODE;
pub use open_list::OpenList;
pub use pull::{PULLS, Pull, Tug};
pub use visits::{Visit, Visits};
