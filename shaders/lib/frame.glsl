// What every pass knows about the picture. OrrFrameBlock in engine/render/frame.h mirrors it.
// Positions are "relative": along the world's axes, from the eye, which keeps them precise.
layout(std140) uniform Frame {
    mat4 clip_from_relative;
    vec3 eye;
    float exposure;
    vec3 ray_right; // The ray through clip position (x, y) is forward + x * right + y * up.
    float far_z;    // The far plane's z in clip space.
    vec3 ray_up;
    float ambient;
    vec3 ray_forward;
    int unbounded_light_count;
    vec3 to_sun;
    float environment_scale;
    vec3 sun_color;
    float sky_scale;
    vec2 environment_turn; // Cosine and sine.
    vec2 picture_size;
    ivec3 cluster_counts;
    float tiles_per_pixel;
    vec2 slice_from_log_depth; // A factor and an offset.
    int light_count;
    float bloom;
    vec3 fog_color;
    float fog_density;
    float fog_start;    // How far an orthographic camera is ahead of the eye.
    float background_gap; // How far the background is transparent, or 0 if there is a sky.
} frame;

const float PI = 3.14159265359;

// From the world's axes to those of the environment's image.
vec3 to_environment(vec3 d) {
    vec2 turn = frame.environment_turn;
    return vec3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}
