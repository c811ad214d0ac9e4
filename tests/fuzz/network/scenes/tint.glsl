#include "gain.glsl"
uniform vec3 tint;
uniform sampler2D map;
void surface(inout Surface s) { s.color = gain * tint * texture(map, s.uv).rgb; }
