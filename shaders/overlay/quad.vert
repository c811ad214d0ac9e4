// Places the overlay's panels and glyphs or, with TEXTURED, its images.
#include "lib/frame.glsl"

// One for each instance: OrrQuad, in engine/render/overlay/overlay_pass.h.
layout(location = 0) in vec4 box; // Left, top, right and bottom, in pixels.
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 glyph; // Left, top, width and height in the atlas. Zero for a panel.
// A panel's corner radius; a glyph's texels for each pixel, negated if it has its own colours; or
// an image's turn.
layout(location = 3) in float shape;

flat out vec4 v_box;
flat out vec4 v_color;
flat out ivec4 v_glyph;
flat out float v_shape;

void main() {
    vec4 covered = box;
#ifdef TEXTURED
    vec2 middle = (box.xy + box.zw) / 2.0, side = abs(box.zw - middle);
    vec2 reach = side * abs(cos(shape)) + side.yx * abs(sin(shape));
    covered = vec4(middle - reach, middle + reach);
#endif
    vec2 pixel = mix(floor(covered.xy), ceil(covered.zw), bvec2(gl_VertexID & 1, gl_VertexID >> 1));
    vec2 across = clamp(pixel / frame.picture_size, 0.0, 1.0);
    gl_Position = vec4(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0);
    v_box = box;
    v_color = color;
    v_glyph = ivec4(glyph);
    v_shape = shape;
}
