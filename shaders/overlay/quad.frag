// How much of a pixel a panel or a glyph of the overlay covers.
#include "lib/frame.glsl"

uniform sampler2D glyph_atlas;

flat in vec4 v_box;
flat in vec4 v_color;
flat in ivec4 v_glyph;
flat in float v_shape;
out vec4 result;

float glyph_texel(ivec2 at) {
    return texelFetch(glyph_atlas, v_glyph.xy + clamp(at, ivec2(0), v_glyph.zw - 1), 0).r;
}

// Filtered by hand, so that a glyph's place in the atlas cannot change how it rounds.
float glyph_coverage(vec2 pixel) {
    vec2 place = (pixel - v_box.xy) * v_shape - 0.5;
    ivec2 at = ivec2(floor(place));
    vec2 part = place - floor(place);
    float coverage = mix(mix(glyph_texel(at), glyph_texel(at + ivec2(1, 0)), part.x),
                         mix(glyph_texel(at + ivec2(0, 1)), glyph_texel(at + 1), part.x), part.y);
    return clamp((coverage - 0.5) / v_shape + 0.5, 0.0, 1.0); // Keeps magnified edges sharp.
}

float panel_coverage(vec2 pixel) {
    vec2 beyond = max(v_box.xy - pixel, pixel - v_box.zw) + v_shape;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - v_shape;
    return clamp(0.5 - outside, 0.0, 1.0);
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, frame.picture_size.y - gl_FragCoord.y);
    result = v_color * (v_glyph.z > 0 ? glyph_coverage(pixel) : panel_coverage(pixel));
}
