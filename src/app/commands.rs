//! Everything that a key or a menu can ask for. The menus, the tooltips and the help all read this one table.

use egui::Modifiers;
use macroquad::input::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Gallery,
    Save,
    SaveAs,
    Export,
    Screenshot,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    SelectAll,
    Finish,
    Cancel,
    ToggleSnap,
    FrameAll,
    FrameTimes,
    NextBookmark,
    PreviousBookmark,
    Help,
    NextAlgorithm,
    Play,
    StepForward,
    StepBack,
    NextPhase,
    PreviousPhase,
    First,
    Last,
    StepInto,
    StepOut,
}

pub struct Binding {
    pub command: Command,
    pub label: &'static str,
    modifiers: Modifiers,
    key: KeyCode,
}

const fn bind(command: Command, label: &'static str, modifiers: Modifiers, key: KeyCode) -> Binding {
    Binding { command, label, modifiers, key }
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// Under the headings of the help. A command's first binding is the one that is shown.
pub const BINDINGS: &[(&str, &[Binding])] = &[
    (
        "Debugger",
        &[
            bind(Command::Play, "Play or pause", PLAIN, KeyCode::Space),
            bind(Command::StepForward, "Step forward", PLAIN, KeyCode::Right),
            bind(Command::StepBack, "Step back", PLAIN, KeyCode::Left),
            bind(Command::NextPhase, "Next phase", SHIFT, KeyCode::Right),
            bind(Command::PreviousPhase, "Previous phase", SHIFT, KeyCode::Left),
            bind(Command::First, "First step", PLAIN, KeyCode::Home),
            bind(Command::Last, "Result", PLAIN, KeyCode::End),
            bind(Command::StepInto, "Step into the chosen agent", PLAIN, KeyCode::Down),
            bind(Command::StepOut, "Step out", PLAIN, KeyCode::Up),
            bind(Command::NextAlgorithm, "Next algorithm", PLAIN, KeyCode::T),
        ],
    ),
    (
        "Editing",
        &[
            bind(Command::Undo, "Undo", CTRL, KeyCode::Z),
            bind(Command::Redo, "Redo", CTRL_SHIFT, KeyCode::Z),
            bind(Command::Redo, "Redo", CTRL, KeyCode::Y),
            bind(Command::Duplicate, "Duplicate", CTRL, KeyCode::D),
            bind(Command::Delete, "Delete", PLAIN, KeyCode::Delete),
            bind(Command::Delete, "Delete", PLAIN, KeyCode::Backspace),
            bind(Command::SelectAll, "Select all", CTRL, KeyCode::A),
            bind(Command::Finish, "Finish the shape", PLAIN, KeyCode::Enter),
            bind(Command::Finish, "Finish the shape", PLAIN, KeyCode::KpEnter),
            bind(Command::Cancel, "Cancel", PLAIN, KeyCode::Escape),
            bind(Command::ToggleSnap, "Snap to the grid", PLAIN, KeyCode::G),
        ],
    ),
    (
        "Files and view",
        &[
            bind(Command::New, "New", CTRL, KeyCode::N),
            bind(Command::Open, "Open…", CTRL, KeyCode::O),
            bind(Command::Gallery, "Gallery…", CTRL, KeyCode::G),
            bind(Command::Save, "Save", CTRL, KeyCode::S),
            bind(Command::SaveAs, "Save as…", CTRL_SHIFT, KeyCode::S),
            bind(Command::Export, "Export…", CTRL, KeyCode::E),
            bind(Command::Screenshot, "Screenshot", PLAIN, KeyCode::F12),
            bind(Command::Quit, "Quit", CTRL, KeyCode::Q),
            bind(Command::FrameAll, "Frame all", PLAIN, KeyCode::F),
            bind(Command::FrameTimes, "Frame times", PLAIN, KeyCode::F3),
            bind(Command::NextBookmark, "Next bookmark", PLAIN, KeyCode::PageDown),
            bind(Command::PreviousBookmark, "Previous bookmark", PLAIN, KeyCode::PageUp),
            bind(Command::Help, "Keys and mouse", PLAIN, KeyCode::F1),
        ],
    ),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().flat_map(|(_, group)| *group)
}

impl Command {
    pub fn of_key(key: KeyCode, with: Modifiers) -> Option<Self> {
        let matches = |binding: &&Binding| {
            binding.key == key && binding.modifiers.command == with.command && binding.modifiers.shift == with.shift
        };
        bindings().find(matches).map(|binding| binding.command)
    }

    pub fn label(self) -> &'static str {
        bindings().find(|binding| binding.command == self).map_or("", |binding| binding.label)
    }

    /// Its key, as the user would write it.
    pub fn key(self) -> String {
        let named = |binding: &Binding| {
            let ctrl = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
            let [ctrl, shift] = [(binding.modifiers.command, ctrl), (binding.modifiers.shift, "Shift+")]
                .map(|(is_held, name)| if is_held { name } else { "" });
            format!("{ctrl}{shift}{:?}", binding.key)
        };
        bindings().find(|binding| binding.command == self).map(named).unwrap_or_default()
    }

    pub fn tooltip(self) -> String {
        format!("{}  ({})", self.label(), self.key())
    }

    /// Whether holding its key does it again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::StepForward | Self::StepBack | Self::Undo | Self::Redo)
    }

    /// Whether its key means the same in a text field.
    pub fn works_while_typing(self) -> bool {
        matches!(self, Self::Save | Self::SaveAs | Self::Quit | Self::Screenshot | Self::Help)
    }
}

/// What the left button does in the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    pub name: &'static str,
    pub icon: &'static str,
    pub key: KeyCode,
}

impl Tool {
    pub const SELECT: Self = Self { name: "Select", icon: egui_phosphor::regular::CURSOR, key: KeyCode::V };
}
