// Copies a view's picture into its textures, whose first row is the top one.
#include "lib/color.glsl"

uniform sampler2D source;

layout(location = 0) out vec4 as_color;
layout(location = 1) out vec4 as_data;

void main() {
    as_color = texelFetch(source, ivec2(gl_FragCoord.x, float(textureSize(source, 0).y) - gl_FragCoord.y), 0);
#ifndef ENCODED
    as_color.rgb = linear_to_srgb(as_color.rgb);
#endif
    as_data = as_color;
}
