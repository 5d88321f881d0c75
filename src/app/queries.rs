//! Paging through a file of queries, in any lab that answers them.

use egui::Ui;

use super::widgets::{self, Param};
use crate::formats::QuerySet;
use crate::scene::{Document, Lab, Overrides};

pub struct QueryList {
    set: QuerySet,
    /// `None` until the first has been set in the scene.
    current: Option<u32>,
}

impl From<QuerySet> for QueryList {
    fn from(set: QuerySet) -> Self {
        Self { set, current: None }
    }
}

impl QueryList {
    /// Returns whether the user is done with the list.
    pub fn show(&mut self, ui: &mut Ui, lab: Lab, document: &mut Document) -> bool {
        widgets::section(ui, &format!("{} queries", self.set.queries.len()));
        if self.set.in_space != lab.study().takes_xyz(document.scene()) {
            widgets::note(ui, if self.set.in_space { "These are for a 3D lab." } else { "These are for a 2D lab." });
            return widgets::buttons(ui, &[("Close", "Put the list away")]).is_some();
        }
        let (last, mut chosen) = (self.set.queries.len().saturating_sub(1) as u32, self.current);
        Param::new("Query", "Its place in the file, counted from 0", 0.0..=f64::from(last.max(1))).show_whole(
            ui,
            &mut chosen,
            0,
        );
        let clicked = widgets::buttons(ui, &[("Previous", ""), ("Next", ""), ("Close", "Put the list away")]);
        let index = chosen.unwrap_or(0).saturating_add_signed(clicked.map_or(0, |button| [-1, 1, 0][button])).min(last);
        if let Some(query) = self.set.queries.get(index as usize) {
            if let Some(length) = query.published {
                widgets::figure(ui, "Length in the file", &format!("{length:.3}"), None);
            }
            if self.current.replace(index) != Some(index) {
                let mut ends = Overrides { from: Some(query.from), to: Some(query.to), ..Overrides::default() };
                // A lab that has no query leaves them untaken, and the scene as it was.
                document.edit("Choose a query", |scene| _ = lab.study().configure(scene, &mut ends));
            }
        }
        clicked == Some(2)
    }
}
