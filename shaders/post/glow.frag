// The last step of bloom: the light of all its levels, from 0 to 1. The square root of that is
// stored, so that ten bits are enough for the faintest.
uniform sampler2D finest, rest;
uniform float share; // The finest level's.

in vec2 v_place;
out vec4 result;

void main() {
    vec3 own = texelFetch(finest, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 light = mix(textureLod(rest, v_place, 0.0).rgb, own, share);
    result = vec4(sqrt(max(1.0 - exp(-light), 0.0)), 1.0);
}
