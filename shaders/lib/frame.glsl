// What every pass knows about the picture.
//
// llvmpipe reads a uniform once for each pixel, and a flat input once for eight. So with RELAY, a
// mesh's vertex shader hands `frame` on, and the linker drops the members that are not read.
#if defined(RELAY) && defined(FRAGMENT_STAGE)
in Relayed {
#define MEMBER(type, name) flat type name;
#include "lib/frame_members.glsl"
} frame;
#else
layout(std140) uniform Frame {
#define MEMBER(type, name) type name;
#include "lib/frame_members.glsl"
} frame;
#endif

#if defined(RELAY) && !defined(FRAGMENT_STAGE)
out Relayed {
#define MEMBER(type, name) flat type name;
#include "lib/frame_members.glsl"
} relayed;

void relay_frame() {
#define MEMBER(type, name) relayed.name = frame.name;
#include "lib/frame_members.glsl"
}
#endif

const float PI = 3.14159265359;
const float BRIGHTEST_GLARE = 500.0; // Stored as 1. It keeps a glint from flooding the picture.

// From the world's axes to those of the environment's image.
vec3 to_environment(vec3 d) {
    vec2 turn = frame.environment_turn;
    return vec3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}

// From a depth to a measure of it in which a lens's blur is linear, and back again.
float levelled(float depth) {
#ifdef ORTHOGRAPHIC
    return depth;
#else
    return -1.0 / depth;
#endif
}
