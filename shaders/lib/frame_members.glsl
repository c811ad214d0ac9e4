// The members of `frame`, as MEMBER(type, name). OrrFrameBlock in engine/render/frame.h mirrors them.
// Positions are "relative": along the world's axes, from the eye, which keeps them precise.
MEMBER(mat4, clip_from_relative)
MEMBER(vec3, eye)
MEMBER(float, exposure)
MEMBER(vec3, ray_right) // The ray through clip position (x, y) is forward + x * right + y * up.
MEMBER(float, far_z)    // The far plane's z in clip space.
MEMBER(vec3, ray_up)
MEMBER(float, ambient)
MEMBER(vec3, ray_forward)
MEMBER(int, unbounded_light_count)
MEMBER(vec2, environment_turn) // Cosine and sine.
MEMBER(float, environment_scale)
MEMBER(float, sky_scale)
MEMBER(vec2, picture_size)
MEMBER(vec2, slice_from_log_depth) // A factor and an offset.
MEMBER(ivec3, cluster_counts)
MEMBER(float, tiles_per_pixel)
MEMBER(vec3, fog_color)
MEMBER(float, fog_density)
MEMBER(float, fog_falloff)    // One over the height in which it thins.
MEMBER(float, background_gap) // How far the background is transparent, or 0 if there is a sky.
MEMBER(float, bloom)
MEMBER(float, time)
MEMBER(float, shadow_side) // In texels.
MEMBER(float, max_taps)    // Of anisotropic filtering.
MEMBER(vec2, occlusion_size)
// The main lights: each is an OrrGpuLight.
MEMBER(vec4, place0) MEMBER(vec4, color0) MEMBER(vec4, cone0) MEMBER(vec4, shadow0)
MEMBER(vec4, place1) MEMBER(vec4, color1) MEMBER(vec4, cone1) MEMBER(vec4, shadow1)
MEMBER(vec4, place2) MEMBER(vec4, color2) MEMBER(vec4, cone2) MEMBER(vec4, shadow2)
MEMBER(vec4, place3) MEMBER(vec4, color3) MEMBER(vec4, cone3) MEMBER(vec4, shadow3)
// Of the one among them that has cascades.
MEMBER(vec4, cascade0) MEMBER(vec4, cascade1) MEMBER(vec4, cascade2)
MEMBER(vec4, cascade3) MEMBER(vec4, cascade4) MEMBER(vec4, cascade5)
#undef MEMBER
