//! Space: the 3D cameras, picture and editor.

pub type SpaceStage = super::plan::PlanStage;
