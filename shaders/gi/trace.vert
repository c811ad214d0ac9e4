// Covers the viewport, and sums up the G-buffer for trace.frag: here, that is done only three times.
#include "lib/frame.glsl"
#include "gi/gbuffer.glsl"
#include "gi/samples.glsl"

uniform sampler2DArray occlusion; // Of the round before.

out vec2 v_place;
flat out vec3 v_room_light; // The mean of what falls on the surfaces in view.
flat out vec4 v_room_color; // Their mean colour, and how surely they are the inside of a room.

void main() {
    const int SAMPLES = 2048;
    vec3 light = vec3(0.0);
    vec4 color = vec4(1e-30);
    float total = 1e-30;
    for (int i = 0; i < SAMPLES; i++) {
        vec2 place = vec2((float(i) + 0.5) / SAMPLES, fract(float(i) * 0.618034));
        ivec2 texel = ivec2(place * frame.picture_size);
        vec4 shown = read_gbuffer(texel, LIGHT_LAYER);
        float depth = read_gbuffer(texel, FACE_LAYER).w / map_texel;
        float area = read_gbuffer(texel, NORMAL_LAYER).xyz == vec3(0.0) ? 0.0 : depth * depth;
        light += shown.rgb * (1.0 - abs(shown.a)) * area;
        float enclosure = texelFetch(occlusion, ivec3(texel, 1), 0).a;
        color += vec4(read_gbuffer(texel, COLOR_LAYER).rgb, enclosure) * area;
        total += area;
    }
    v_room_light = light / color.rgb;
    v_room_color = vec4(color.rgb / total, smoothstep(0.5, 0.7, color.a / total));
    v_place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(v_place * 2.0 - 1.0, 0.0, 1.0);
}
