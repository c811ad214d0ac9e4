// Walls in the evening sun, with a cornice and a row of arched windows on every floor.
#include "clouds.glsl"

uniform vec3 size = vec3(0.0); // Of the block, in metres. With none, it has no windows.
uniform float bank = 9.0;      // The bank of cloud that it stands behind.

void surface(inout Surface s) {
    vec3 sunlit = vec3(1.0, 0.72, 0.55) * max(dot(s.normal, vec3(-0.45, 0.3, 0.84)), 0.0);
    vec3 light = vec3(0.26, 0.22, 0.46) + sunlit + vec3(0.56, 0.52, 0.3) * max(s.normal.y, 0.0);
    vec3 color = s.color * light;

    vec3 p = s.local_position, edge = abs(p);
    if (size.y > 0.0 && edge.y < max(edge.x, edge.z)) {
        float width = edge.x > edge.z ? size.z : size.x, count = floor(width / 0.55);
        float along = ((edge.x > edge.z ? p.z : p.x) + 0.5) * count, up = (p.y + 0.5) * size.y;
        vec2 q = vec2((fract(along) - 0.5) * width / max(count, 1.0), fract(up));
        float arch = max(length(vec2(q.x, max(q.y - 0.52, 0.0))) - 0.125, 0.2 - q.y);
        float luck = fract(sin(floor(along) * 7.1 + floor(up) * 3.7 + s.color.g * 91.0) * 437.5);
        vec3 pane = luck > 0.4 ? vec3(1.0, 0.85 - 0.6 * q.y, 0.4 - 0.45 * q.y) : color * 0.25;
        color *= 1.0 - 0.3 * smoothstep(0.7, 0.88, q.y) + 0.65 * smoothstep(0.87, 0.89, q.y);
        color = mix(pane, color, smoothstep(-0.008, 0.008, arch));
    } else if (size.y > 0.0) {
        vec2 inset = (0.5 - edge.xz) * size.xz;
        color *= 1.1 - 0.22 * smoothstep(0.13, 0.15, min(inset.x, inset.y));
    }

    // Far towers are hazy, and are cut off where a cloud is in front of them.
    float away = length(s.position.xz);
    s.color = mix(color, vec3(0.62, 0.24, 0.38), 0.8 * smoothstep(0.0, 55.0, away));
    s.alpha = float(depth_in(bank, in_view(s), s.time) < 0.0);
}
