use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use navlab::glam::DVec2;
use navlab::scene::{DiskChange, Document, Level, Scene};
use tempfile::TempDir;

use crate::{TYPED, parse, text};

fn on_disk() -> (TempDir, PathBuf, Document) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.ron");
    fs::write(&path, TYPED).unwrap();
    (folder, path.clone(), Document::new(Level::read(&path).unwrap(), Some(path)))
}

fn nudge(scene: &mut Scene, obstacle: usize) {
    for at in Arc::make_mut(&mut scene.plan_mut().obstacles[obstacle]).shape.points_mut() {
        *at += DVec2::X;
    }
}

#[test]
fn a_drag_is_one_step_and_undoing_everything_gives_the_first_scene() {
    let mut document = Document::new(parse(TYPED), None);
    for drag in 0..2 {
        for _ in 0..5 {
            assert!(document.edit("Move", |scene| nudge(scene, drag)));
        }
        document.settle();
    }
    let last = Arc::clone(document.scene());
    document.undo();
    assert!(document.is_edited());
    document.undo();
    assert_eq!((text(document.level()).as_str(), document.is_edited(), document.undo_label()), (TYPED, false, None));
    document.redo();
    document.redo();
    assert_eq!(*document.scene(), last);
}

#[test]
fn an_edit_that_would_not_load_again_is_refused() {
    let mut document = Document::new(parse(TYPED), None);
    assert!(!document.edit("Radius", |scene| scene.navmesh.radius = Some(f64::NAN)));
    assert!(document.take_refusal().unwrap().to_string().starts_with("navmesh.radius"));
    assert!(!document.is_edited());
}

#[test]
fn comments_stay_on_their_items_through_edits_and_come_back_with_undo() {
    let mut document = Document::new(parse(TYPED), None);
    document.edit("Delete", |scene| drop(scene.plan_mut().obstacles.remove(0)));
    document.edit("Move", |scene| nudge(scene, 0));
    document.edit("Reorder", |scene| scene.plan_mut().obstacles.reverse());
    document.edit("Reset", |scene| scene.navmesh.radius = None);
    document.settle();
    let saved = text(document.level());
    let line = |word| saved.lines().find(|line| line.contains(word)).unwrap_or_default();
    assert!(line("act two").contains("Rect(center: (51, 30)") && line("fence").contains("Wall("), "{saved}");
    assert!(!saved.contains("the well") && saved.contains("shoulders"), "{saved}");
    for _ in 0..4 {
        document.undo();
    }
    assert_eq!(text(document.level()), TYPED);
}

#[test]
fn a_change_on_disk_is_followed_but_never_over_unsaved_edits() {
    let (_folder, path, mut document) = on_disk();
    assert_eq!(document.watch(Level::read), None);
    fs::write(&path, TYPED.replace("0.5", "0.75")).unwrap();
    assert_eq!(
        (document.watch(Level::read), document.scene().navmesh.radius),
        (Some(DiskChange::Reloaded), Some(0.75))
    );

    fs::write(&path, "Scene(").unwrap();
    assert!(matches!(document.watch(Level::read), Some(DiskChange::Unreadable(_))));
    document.edit("Radius", |scene| scene.navmesh.radius = Some(2.0));
    fs::write(&path, TYPED).unwrap();
    assert_eq!((document.watch(Level::read), document.watch(Level::read)), (Some(DiskChange::Conflict), None));
    assert!(document.is_stale() && document.scene().navmesh.radius == Some(2.0));
}

#[test]
fn of_two_windows_on_one_file_the_second_to_save_is_warned_even_after_a_crash() {
    let (_folder, path, mut first) = on_disk();
    let open = || Document::new(Level::read(&path).unwrap(), Some(path.clone()));
    let mut second = open();
    second.edit("Move", |scene| nudge(scene, 0));
    first.edit("Radius", |scene| scene.navmesh.radius = Some(0.125));
    first.save_as(&path).unwrap();
    assert!(second.is_stale() && !first.is_stale());

    let mut recovered = open();
    recovered.recover(second.level().clone(), second.stamp());
    assert!(recovered.is_stale() && recovered.scene() == second.scene());
    recovered.undo();
    assert_eq!(recovered.scene(), first.scene());
}

#[test]
fn a_failed_save_keeps_the_old_file_and_the_work() {
    let (folder, path, mut document) = on_disk();
    let cut_short = navlab::scene::write_atomically(&path, |out| {
        out.write_all(b"Sce").and(Err(std::io::ErrorKind::StorageFull.into()))
    });
    assert!(cut_short.unwrap_err().to_string().contains("yard.ron"));
    document.edit("Move", |scene| nudge(scene, 0));
    assert!(document.save_as(&folder.path().join("missing/yard.ron")).is_err());
    assert!(document.is_edited() && document.path() == Some(&path));
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), folder.path().read_dir().unwrap().count()), (TYPED, 1));
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_keeps_the_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path, mut document) = on_disk();
    let link = folder.path().join("link.ron");
    symlink(&path, &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    document.edit("Move", |scene| nudge(scene, 0));
    document.save_as(&link).unwrap();
    assert!(link.is_symlink() && Level::read(&path).unwrap().scene == *document.scene());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
