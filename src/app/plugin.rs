//! A machine from another crate, in the place of a lab.

use std::rc::Rc;
use std::sync::Arc;

use super::labs::{Bench, LabView};
use super::widgets;
use super::worker::Worker;
use super::workspace::Workspace;
use crate::machine::{Progress, Timeline};
use crate::scene::{Lab, Level, Scene};

type Record = dyn Fn(&Level, &Progress) -> Option<Timeline> + Send + Sync;

pub struct Plugin {
    pub title: String,
    pub lab: Lab,
    pub record: Arc<Record>,
}

impl Plugin {
    /// Takes the lab's place, unless it has it already. Each document that is opened has labs of its own.
    pub fn keep_in(self: &Rc<Self>, workspace: &mut Workspace) {
        if Rc::strong_count(self) == 1 {
            workspace
                .plug(self.lab, Box::new(View { plugin: Rc::clone(self), asked: None, worker: Worker::default() }));
        }
    }
}

struct View {
    plugin: Rc<Plugin>,
    asked: Option<Arc<Scene>>,
    worker: Worker<Option<Timeline>>,
}

impl LabView for View {
    fn update(&mut self, bench: &mut Bench) -> bool {
        let level = bench.document.level();
        if !self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(asked, &level.scene)) {
            let (level, record) = (level.clone(), Arc::clone(&self.plugin.record));
            self.asked = Some(Arc::clone(&level.scene));
            self.worker.submit(move |progress| record(&level, progress));
        }
        match self.worker.poll() {
            Some(Some(timeline)) => bench.debugger.load(timeline),
            Some(None) => bench.debugger.clear(),
            None => {}
        }
        false
    }

    fn doing(&self) -> Option<String> {
        self.worker.doing()
    }

    fn panel(&mut self, ui: &mut egui::Ui, _: &mut Bench) {
        widgets::section(ui, &self.plugin.title);
        widgets::note(ui, "It runs again whenever the level changes.");
    }
}
