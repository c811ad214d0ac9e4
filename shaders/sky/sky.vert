// The rays along which the environment's image is seen.
#include "lib/frame.glsl"

out vec3 v_ray;

// One triangle that covers the far plane.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
#ifdef ORTHOGRAPHIC
    v_ray = to_environment(frame.ray_forward);
#else
    v_ray = to_environment(frame.ray_forward + corner.x * frame.ray_right + corner.y * frame.ray_up);
#endif
    gl_Position = vec4(corner, frame.far_z, 1.0);
}
