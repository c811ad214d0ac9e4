// The overlay's lines in the world.
#include "lib/frame.glsl"
#include "lib/color.glsl"

// One OrrOverlayLine for each instance.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 color;

flat out vec4 v_color;

void main() {
    // Slightly nearer along the same ray, so that a line lying on a surface shows.
    vec3 relative = (gl_VertexID == 0 ? from : to) - frame.eye;
#ifdef ORTHOGRAPHIC
    relative -= frame.ray_forward * (0.006 * length(frame.ray_up));
#else
    relative *= 0.997;
#endif
    gl_Position = frame.clip_from_relative * vec4(relative, 1.0);
#ifdef UPSCALED
    v_color = vec4(color.rgb * color.a, color.a);
#else
    v_color = vec4(srgb_to_linear(color.rgb) * color.a, color.a);
#endif
}
