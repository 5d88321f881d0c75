//! A file on its way from the disk to the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::app::workspace::Workspace;
use crate::formats::{self, Choices, Import, Imported, QuerySet};
use crate::machine::Progress;
use crate::scene::{Document, FileError, Overrides};

/// A file that has been read, and any queries that came with it.
pub struct Read {
    pub import: Import,
    pub queries: Option<QuerySet>,
}

impl Read {
    /// Reads a level, or a benchmark's queries together with the level beside them.
    pub fn new(path: &Path, choices: &Choices, progress: &Progress) -> Result<Self, FileError> {
        if !QuerySet::is_one(path) {
            return Ok(Self { import: Import::read(path, choices, progress)?, queries: None });
        }
        let missing = || FileError::new("these are queries; open their level first").in_file(path);
        let (queries, path) = (QuerySet::read(path)?, QuerySet::level_beside(path).ok_or_else(missing)?);
        Ok(Self { import: Import::read(&path, choices, progress)?, queries: Some(queries) })
    }

    pub fn finish(&self, choices: &Choices, progress: &Progress) -> Result<Opened, FileError> {
        let (path, queries) = (self.import.path.clone(), self.queries.clone());
        Ok(Opened { imported: self.import.finish(choices, progress)?, path, queries })
    }
}

pub struct Opened {
    pub imported: Imported,
    pub path: PathBuf,
    pub queries: Option<QuerySet>,
}

impl Opened {
    pub fn into_workspace(mut self) -> Workspace {
        // The list begins at its first query, and that is no edit of the user's.
        if let Some(first) = self.queries.as_ref().and_then(|set| set.queries.first()) {
            let (scene, mut ends) = (
                Arc::make_mut(&mut self.imported.level.scene),
                Overrides { from: Some(first.from), to: Some(first.to), ..Overrides::default() },
            );
            _ = scene.lab().study().configure(scene, &mut ends);
        }
        let title = self.path.file_name().unwrap_or_default().to_string_lossy().into();
        // An imported level has no file of its own yet, so that saving never overwrites its source.
        let path = Some(self.path).filter(|path| formats::is_scene(path));
        let mut workspace = Workspace::new(Document::new(self.imported.level, path), title);
        workspace.queries = self.queries.map(Into::into);
        workspace
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_queries_opens_at_its_first_with_nothing_to_save() {
        let (choices, progress) = (Choices::default(), Progress::default());
        let read = Read::new("tests/fixtures/room.scen".as_ref(), &choices, &progress).unwrap();
        let document = read.finish(&choices, &progress).unwrap().into_workspace().document;
        let from = read.queries.unwrap().queries[0].from;
        assert_eq!((document.scene().navmesh.from, document.is_edited()), (Some(glam::dvec2(from.x, from.z)), false));
    }
}
