//! The Flight lab.

use super::{Bench, LabView};

#[derive(Default)]
pub struct FlightLab;

impl LabView for FlightLab {
    fn update(&mut self, _: &mut Bench) -> bool {
        false
    }

    fn doing(&self) -> Option<String> {
        None
    }

    fn panel(&mut self, ui: &mut egui::Ui, _: &mut Bench) {
        crate::app::widgets::note(ui, "This lab is not built yet.");
    }
}
