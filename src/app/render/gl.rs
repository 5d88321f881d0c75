//! The few calls that macroquad and miniquad offer only as `unsafe`.
#![allow(unsafe_code, reason = "the GL boundary")]

use macroquad::miniquad::{RenderingBackend, gl};

/// What a draw does with the depth buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Ignore,
    Test,
    Write,
}

/// The GL context. Use it within one call, and call nothing of macroquad's meanwhile.
pub fn context<'a>() -> &'a mut dyn RenderingBackend {
    // SAFETY: macroquad checks that this is its own thread, and the renderer holds the only use while it draws.
    unsafe { macroquad::window::get_internal_gl() }.quad_context
}

/// miniquad cannot test depth without writing it, so this follows every change of pipeline.
pub fn set_depth(depth: Depth) {
    // SAFETY: both calls only set state in the current context, and miniquad caches neither.
    unsafe {
        gl::glDepthFunc(if depth == Depth::Ignore { gl::GL_ALWAYS } else { gl::GL_LEQUAL });
        gl::glDepthMask(u8::from(depth == Depth::Write));
    }
}

/// What has been drawn in this frame.
pub fn screenshot() -> image::RgbImage {
    let screen = macroquad::texture::get_screen_data();
    let (width, height) = (u32::from(screen.width), u32::from(screen.height));
    image::RgbImage::from_fn(width, height, |x, y| {
        // GL's rows run from the bottom up.
        let [r, g, b, _] = screen.get_image_data()[((height - 1 - y) * width + x) as usize];
        image::Rgb([r, g, b])
    })
}
