//! The search as a tree: cost runs to the right, and each leaf has a line of its own.

use egui::{Pos2, Sense, Stroke, Ui, pos2, vec2};

use crate::app::look::{color, theme};
use crate::machine::{Role, Subject, Tree};

/// Beyond this many nodes, only the trunk and the earliest are drawn.
const MOST_DRAWN: usize = 2500;
const HEIGHT: f32 = 190.0;

/// Each node's place from top to bottom: leaves in depth-first order, and a parent level with its first child.
fn rows(tree: &Tree, is_drawn: &[bool]) -> (Vec<usize>, usize) {
    let (mut children, mut stack) = (vec![Vec::new(); tree.nodes.len()], Vec::new());
    for (node, branch) in tree.nodes.iter().enumerate().filter(|(node, _)| is_drawn[*node]) {
        if branch.parent == node { stack.push(node) } else { children[branch.parent].push(node) }
    }
    let (mut rows, mut leaves) = (vec![usize::MAX; tree.nodes.len()], 0);
    while let Some(node) = stack.pop() {
        rows[node] = leaves;
        leaves += usize::from(children[node].is_empty());
        stack.append(&mut children[node]);
    }
    (rows, leaves)
}

/// Returns the subject that is hovered.
pub fn show(ui: &mut Ui, tree: &Tree) -> Option<Subject> {
    let ((rect, response), theme) =
        (ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover()), theme(ui.ctx()));
    ui.painter().rect_filled(rect, 7.0, color(theme.canvas));
    let mut is_drawn: Vec<_> = (0..tree.nodes.len()).map(|node| node < MOST_DRAWN).collect();
    for node in tree.trunk() {
        is_drawn[node] = true;
    }
    let ((rows, leaves), inner) = (rows(tree, &is_drawn), rect.shrink(10.0));
    let dearest = tree.nodes.iter().map(|branch| branch.cost).fold(f64::MIN_POSITIVE, f64::max);
    let place = |node: usize| {
        pos2(
            egui::lerp(inner.x_range(), (tree.nodes[node].cost / dearest) as f32),
            egui::lerp(inner.y_range(), (rows[node] as f32 + 0.5) / leaves as f32),
        )
    };
    let link = |node: usize, role: Role, width: f32| {
        ui.painter().line_segment(
            [place(tree.nodes[node].parent), place(node)],
            Stroke::new(width, color(theme.style(role.into()).stroke)),
        );
    };
    let drawn = (0..rows.len()).filter(|node| rows[*node] != usize::MAX);
    for node in drawn.clone() {
        link(node, Role::Parent, 1.0);
    }
    for node in tree.trunk() {
        link(node, Role::Path, 2.0);
    }
    let nearest = |at: Pos2| drawn.min_by(|a, b| place(*a).distance(at).total_cmp(&place(*b).distance(at)));
    let hovered = response.hover_pos().and_then(nearest)?;
    ui.painter().circle_filled(place(hovered), 3.5, color(theme.text));
    response.on_hover_text_at_pointer(tree.nodes[hovered].subject.to_string());
    Some(tree.nodes[hovered].subject)
}
