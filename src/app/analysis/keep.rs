//! The Keep tab: checks that guard the level, and bookmarks that a lecturer pages through.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::{Desk, State, Tab};
use crate::app::commands::Command;
use crate::app::look::{color, theme};
use crate::app::widgets::{self, Param};
use crate::app::worker::Worker;
use crate::audit::{Verdict, run_checks};
use crate::machine::{Position, Role, Timeline};
use crate::scene::{Bookmark, Check, LabError, Moment, Overrides, Viewpoint};

#[derive(Default)]
pub struct Keep {
    checked: Option<State>,
    checker: Worker<Result<Vec<Verdict>, LabError>>,
    verdicts: Vec<Verdict>,
    /// The check whose expectations are open for editing.
    opened: Option<usize>,
    /// The bookmark that is shown, and its caption.
    page: Option<(usize, String)>,
    /// Its step and camera, until the lab that it is in has been asked for them.
    wanted: Option<(Moment, Option<Viewpoint>)>,
    pager: Worker<Result<Timeline, LabError>>,
    paged: Option<Timeline>,
}

fn algorithm_name(desk: &Desk) -> Option<String> {
    desk.level()
        .scene
        .algorithm()
        .and_then(|index| desk.lab.study().algorithms().get(index).map(|name| name.to_string()))
}

impl Keep {
    pub fn update(&mut self, desk: &mut Desk, tab: Tab) -> bool {
        if tab == Tab::Keep && self.checked.replace(desk.state()) != Some(desk.state()) {
            let level = desk.document.level().clone();
            // Verdicts go by place, so they must not outlive a check that is added or deleted.
            if self.verdicts.len() != level.scene.checks.len() {
                self.verdicts.clear();
            }
            self.checker.submit(move |progress| run_checks(&level, progress));
        }
        if let Some((moment, camera)) = self.wanted.take() {
            let level = desk.level();
            desk.stage.look_from(camera);
            self.pager.submit(move |progress| {
                let mut timeline = level.scene.lab().study().timeline(&level, progress)?;
                moment.find(&mut timeline).map(|()| timeline)
            });
        }
        match self.checker.poll() {
            Some(Ok(verdicts)) => self.verdicts = verdicts,
            Some(Err(error)) => desk.notices.error(error),
            None => {}
        }
        match self.pager.poll() {
            Some(Ok(timeline)) => self.paged = Some(timeline),
            Some(Err(error)) => desk.notices.error(error),
            None => {}
        }
        if let Some(timeline) = self.paged.take_if(|_| desk.is_settled) {
            desk.debugger.load(timeline);
            desk.debugger.pause();
        }
        self.paged.is_some() || self.checker.doing().or(self.pager.doing()).is_some()
    }

    pub fn caption(&self) -> Option<&str> {
        self.page.as_ref().map(|(_, caption)| caption.as_str())
    }

    pub fn obey(&mut self, command: Command, desk: &mut Desk) -> bool {
        let (page, count) = (self.page.as_ref().map(|(page, _)| *page), desk.document.scene().bookmarks.len());
        match command {
            Command::NextBookmark | Command::PreviousBookmark if count == 0 => {
                desk.notices.say("This scene has no bookmarks. Add some in the Keep tab.")
            }
            Command::NextBookmark => self.turn_to(page.map_or(0, |page| page + 1).min(count - 1), desk),
            Command::PreviousBookmark => self.turn_to(page.map_or(count - 1, |page| page.saturating_sub(1)), desk),
            Command::Cancel if page.is_some() => self.page = None,
            _ => return false,
        }
        true
    }

    fn turn_to(&mut self, page: usize, desk: &mut Desk) {
        let Some(Bookmark { caption, lab, algorithm, step, camera }) =
            desk.document.scene().bookmarks.get(page).cloned()
        else {
            return;
        };
        *desk.lab = lab.unwrap_or(desk.document.scene().lab());
        let algorithm = algorithm
            .and_then(|name| desk.lab.algorithm_called(&name).ok())
            .filter(|index| desk.level().scene.algorithm() != Some(*index));
        desk.configure("Go to a bookmark", Overrides { algorithm, ..Overrides::default() });
        (self.page, self.wanted) = (Some((page, caption)), Some((step.map_or(Moment::End, Moment::Step), camera)));
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Tab> {
        widgets::section(ui, "Checks");
        let (mut checks, mut next) = (desk.document.scene().checks.clone(), None);
        if checks.is_empty() {
            widgets::note(
                ui,
                "A check is a query with expectations, which “navlab check” runs. Add one from the Why tab.",
            );
        }
        let mut places = 0..;
        checks.retain_mut(|check| {
            places.next().is_some_and(|index| {
                ui.push_id(("check", index), |ui| self.check(ui, index, check, desk, &mut next)).inner
            })
        });
        if checks != desk.document.scene().checks {
            desk.document.edit("Change a check", |scene| scene.checks = checks);
        }
        self.bookmarks(ui, desk);
        next
    }

    /// Returns whether the check stays.
    fn check(&mut self, ui: &mut Ui, index: usize, check: &mut Check, desk: &mut Desk, next: &mut Option<Tab>) -> bool {
        let (theme, verdict) = (theme(ui.ctx()), self.verdicts.get(index));
        let (icon, role) = verdict.map_or((icons::CIRCLE, Role::Mesh), |verdict| {
            if verdict.passed { (icons::CHECK_CIRCLE, Role::Good) } else { (icons::X_CIRCLE, Role::Bad) }
        });
        let row = widgets::marked_row(ui, &check.name, true, |painter, at| {
            painter.text(
                at,
                egui::Align2::CENTER_CENTER,
                icon,
                egui::FontId::proportional(17.0),
                color(theme.ink(theme.style(role.into()))),
            );
        });
        if row.on_hover_text("Click to show or change its expectations").clicked() {
            self.opened = Some(index).filter(|_| self.opened != Some(index));
        }
        if let Some(verdict) = verdict {
            widgets::note(ui, &verdict.detail);
        }
        if self.opened != Some(index) {
            return true;
        }
        ui.add(egui::TextEdit::singleline(&mut check.name).desired_width(f32::INFINITY));
        widgets::toggle(ui, "There must be a path", "Untick this if there must be none", &mut check.reachable, true);
        let direct = check.from.in_space().distance(check.to.in_space());
        Param::new("Length", "The longest that the path may be. Reset it for no limit", 0.0..=4.0 * direct)
            .unit("u")
            .show(ui, &mut check.max_length, f64::INFINITY);
        Param::new("Excess", "The most that it may exceed the reference. Reset it for no limit", 0.0..=50.0)
            .unit("%")
            .show(ui, &mut check.max_excess, f64::INFINITY);
        let clicked = widgets::buttons(
            ui,
            &[("Load", "Make it the scene's query, and explain it"), ("Delete", "Take it out of the scene")],
        );
        if clicked == Some(0) {
            *desk.lab = check.lab.unwrap_or(desk.document.scene().lab());
            let (from, to, algorithm) = (
                Some(check.from.in_space()),
                Some(check.to.in_space()),
                check.algorithm.as_ref().and_then(|name| desk.lab.algorithm_called(name).ok()),
            );
            desk.configure(
                "Load a check",
                Overrides { algorithm, radius: check.radius, from, to, ..Overrides::default() },
            );
            *next = Some(Tab::Why);
        }
        ui.add_space(8.0);
        self.opened.take_if(|_| clicked == Some(1)).is_none()
    }

    fn bookmarks(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::section(ui, "Bookmarks");
        let (mut bookmarks, mut shown, mut places) = (desk.document.scene().bookmarks.clone(), None, 0..);
        bookmarks.retain_mut(|bookmark| {
            let index = places.next().unwrap_or(0);
            let row = ui.horizontal(|ui| {
                let is_shown = self.page.as_ref().is_some_and(|(page, _)| *page == index);
                shown = ui
                    .selectable_label(is_shown, RichText::new(icons::PLAY))
                    .on_hover_text("Show it")
                    .clicked()
                    .then_some(index)
                    .or(shown);
                ui.add(
                    egui::TextEdit::singleline(&mut bookmark.caption)
                        .id_salt(index)
                        .desired_width(ui.available_width() - 44.0),
                );
                ui.button(icons::TRASH).on_hover_text("Delete it").clicked()
            });
            !row.inner
        });
        if widgets::buttons(
            ui,
            &[("Bookmark this step", "Keep the step and the camera, with a caption that you can rewrite")],
        )
        .is_some()
        {
            let (step, caption) =
                desk.debugger.root().map(|timeline| (timeline.position(), timeline.sentence())).unzip();
            bookmarks.push(Bookmark {
                caption: caption.unwrap_or_default(),
                lab: Some(*desk.lab),
                algorithm: algorithm_name(desk),
                step,
                camera: Some(desk.stage.viewpoint()),
            });
        }
        widgets::note(
            ui,
            format!(
                "{} and {} page through them in large letters.",
                Command::NextBookmark.key(),
                Command::PreviousBookmark.key()
            ),
        );
        if bookmarks != desk.document.scene().bookmarks {
            desk.document.edit("Change the bookmarks", |scene| scene.bookmarks = bookmarks);
        }
        if let Some(page) = shown {
            self.turn_to(page, desk);
        }
    }
}
