// A pixel of one of the overlay's panels, glyphs or images. The result is premultiplied.
#include "lib/frame.glsl"
#include "lib/color.glsl"

uniform sampler2D glyph_atlas, image;

flat in vec4 v_box;
flat in vec4 v_color;
flat in ivec4 v_glyph;
flat in float v_shape;
out vec4 result;

vec4 glyph_texel(ivec2 at) {
    return texelFetch(glyph_atlas, v_glyph.xy + clamp(at, ivec2(0), v_glyph.zw - 1), 0);
}

// Filtered by hand, so that a glyph's place in the atlas cannot change how it rounds.
vec4 glyph_color(vec2 pixel) {
    vec2 place = (pixel - v_box.xy) * abs(v_shape) - 0.5;
    ivec2 at = ivec2(floor(place));
    vec2 part = place - floor(place);
    vec4 ink = mix(mix(glyph_texel(at), glyph_texel(at + ivec2(1, 0)), part.x),
                   mix(glyph_texel(at + ivec2(0, 1)), glyph_texel(at + 1), part.x), part.y);
    float coverage = clamp((ink.a - 0.5) / abs(v_shape) + 0.5, 0.0, 1.0); // Keeps magnified edges sharp.
    return vec4(v_shape < 0.0 ? ink.rgb / max(ink.a, 1e-3) : v_color.rgb, v_color.a * coverage);
}

vec4 panel_color(vec2 pixel) {
    vec2 beyond = max(v_box.xy - pixel, pixel - v_box.zw) + v_shape;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - v_shape;
    return vec4(v_color.rgb, v_color.a * clamp(0.5 - outside, 0.0, 1.0));
}

vec4 image_color(vec2 pixel) {
    vec2 size = v_box.zw - v_box.xy;
    vec2 place = mat2(cos(v_shape), sin(v_shape), -sin(v_shape), cos(v_shape)) * (pixel - v_box.xy - size / 2.0);
    vec2 inside = clamp(abs(size) / 2.0 - abs(place) + 0.5, 0.0, 1.0);
    vec4 texel = texture(image, place / size + 0.5);
    return vec4(linear_to_srgb(min(texel.rgb / max(texel.a, 1e-4), 1.0)), texel.a * inside.x * inside.y) * v_color;
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, frame.picture_size.y - gl_FragCoord.y);
#ifdef TEXTURED
    vec4 color = image_color(pixel);
#else
    vec4 color = v_glyph.z > 0 ? glyph_color(pixel) : panel_color(pixel);
#endif
#ifdef LINEAR_BLEND
    color.rgb = srgb_to_linear(color.rgb);
#endif
    result = vec4(color.rgb, 1.0) * color.a;
}
