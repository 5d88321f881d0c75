//! Fonts, and the theme as egui's style.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Visuals, vec2};

use crate::picture::{Color, Theme};

const STRONG: &str = "strong";

pub fn color(Color([r, g, b, a]): Color) -> Color32 {
    // Multiplied as the renderer blends, so that a swatch matches its shapes.
    Color32::from_rgb(r, g, b).gamma_multiply_u8(a)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// The theme that the window has now.
pub fn theme(ctx: &egui::Context) -> &'static Theme {
    if ctx.style().visuals.dark_mode { &Theme::DARK } else { &Theme::LIGHT }
}

pub fn install_fonts(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("icons".into(), Arc::new(egui_phosphor::Variant::Regular.font_data()));
    let fallbacks = [vec!["text".into(), "icons".into()], fonts.families[&FontFamily::Proportional].clone()].concat();
    let faces: [(_, _, &[u8]); 3] = [
        (FontFamily::Proportional, "text", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
        (FontFamily::Name(STRONG.into()), STRONG, include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
        (FontFamily::Monospace, "code", include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf")),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    ctx.set_fonts(fonts);
}

pub fn apply(ctx: &egui::Context, theme: &Theme) {
    let mut style = egui::Style { visuals: visuals(theme), animation_time: 0.0, ..Default::default() };
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, strong(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    style.drag_value_text_style = TextStyle::Monospace;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 4.0), vec2(8.0, 3.0), vec2(40.0, 22.0));
    (spacing.menu_margin, spacing.window_margin) = (8.into(), 14.into());
    (spacing.slider_rail_height, spacing.icon_spacing, spacing.tooltip_width) = (4.0, 8.0, 340.0);
    spacing.scroll =
        egui::style::ScrollStyle { floating_allocated_width: 0.0, bar_width: 7.0, ..egui::style::ScrollStyle::thin() };
    ctx.set_theme(if theme.is_dark { egui::Theme::Dark } else { egui::Theme::Light });
    ctx.set_style(style);
}

fn visuals(theme: &Theme) -> Visuals {
    let mut visuals = if theme.is_dark { Visuals::dark() } else { Visuals::light() };
    let [canvas, panel, control, border, text, accent] =
        [theme.canvas, theme.panel, theme.control, theme.border, theme.text, theme.accent].map(color);
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
        (panel, panel, canvas, control);
    (visuals.window_stroke, visuals.hyperlink_color) = (Stroke::new(1.0, border), accent);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(10), CornerRadius::same(8));
    visuals.selection =
        egui::style::Selection { bg_fill: color(theme.accent.faded(0.22)), stroke: Stroke::new(1.0, accent) };
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, panel),
        (&mut widgets.inactive, control),
        (&mut widgets.hovered, border),
        (&mut widgets.active, border),
        (&mut widgets.open, control),
    ];
    for (state, fill) in states {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke, state.fg_stroke) =
            (fill, fill, Stroke::NONE, Stroke::new(1.4, text));
        (state.corner_radius, state.expansion) = (CornerRadius::same(6), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, color(theme.border.faded(0.8)));
    visuals
}
