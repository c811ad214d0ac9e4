// Places the overlay's panels and glyphs.
#include "lib/frame.glsl"
#include "lib/color.glsl"

// One panel or glyph for each instance: OrrQuad, in engine/render/overlay/overlay_pass.h.
layout(location = 0) in vec4 box; // Left, top, right and bottom, in pixels.
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 glyph; // Left, top, width and height in the atlas. Zero for a panel.
layout(location = 3) in float shape; // A panel's corner radius, or a glyph's texels for each pixel.

flat out vec4 v_box;
flat out vec4 v_color;
flat out ivec4 v_glyph;
flat out float v_shape;

void main() {
    vec2 pixel = mix(floor(box.xy), ceil(box.zw), bvec2(gl_VertexID & 1, gl_VertexID >> 1));
    vec2 across = clamp(pixel / frame.picture_size, 0.0, 1.0);
    gl_Position = vec4(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0);
    v_box = box;
#ifdef LINEAR_BLEND
    v_color = vec4(srgb_to_linear(color.rgb) * color.a, color.a);
#else
    v_color = vec4(color.rgb * color.a, color.a);
#endif
    v_glyph = ivec4(glyph);
    v_shape = shape;
}
