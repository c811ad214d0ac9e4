// The overlay's lines in the world.
#include "lib/frame.glsl"

uniform sampler2D scene_depth;

flat in vec4 v_color;
out vec4 result;

void main() {
#ifdef UPSCALED
    // The scene was drawn smaller than this. Its farthest depth here lets a line on a slope show.
    vec4 depths = textureGather(scene_depth, gl_FragCoord.xy / frame.picture_size);
    if (gl_FragCoord.z < min(min(depths.x, depths.y), min(depths.z, depths.w)))
        discard;
#endif
    result = v_color;
}
