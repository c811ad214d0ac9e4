// A panorama of the Earth's clear sky, for a sun of one lux. Light is scattered once, by air and by
// haze, and a share is added for all later scattering. Lengths are in kilometres.
#include "lib/frame.glsl"

uniform vec4 sun;

in vec2 v_place;
out vec4 result;

const float GROUND = 6360.0, TOP = 6440.0, AIR_HEIGHT = 8.0, HAZE_HEIGHT = 1.2, STEPS = 16.0;
const vec3 AIR = vec3(5.8e-3, 13.5e-3, 33.1e-3), OZONE = vec3(1.2e-3, 3.4e-3, 0.15e-3);
const float HAZE = 4e-3, FORWARDNESS = 0.76, GAIN = 2.2;

// How much of a layer lies along a ray to space, in kilometres at its densest. It is Schuler's
// approximation of the Chapman function (2012).
float column(float radius, float cosine, float height) {
    float c = sqrt(radius / height * PI / 2.0), density = exp((GROUND - radius) / height);
    if (cosine >= 0.0)
        return height * density * c / ((c - 1.0) * cosine + 1.0);
    float lowest = radius * sqrt(1.0 - cosine * cosine);
    return height * c * (2.0 * exp(min((GROUND - lowest) / height, 30.0)) - density / (1.0 - (c - 1.0) * cosine));
}

vec3 passed(float air, float haze) {
    return exp(-(AIR + OZONE) * air - 1.1 * HAZE * haze);
}

vec3 sunlight(vec3 point) {
    float radius = length(point), cosine = dot(point, sun.xyz) / radius;
    return passed(column(radius, cosine, AIR_HEIGHT), column(radius, cosine, HAZE_HEIGHT));
}

vec3 scattered(vec3 ray) {
    const vec3 EYE = vec3(0.0, GROUND + 0.2, 0.0);
    float rise = EYE.y * ray.y, reach = sqrt(rise * rise + TOP * TOP - EYE.y * EYE.y) - rise;
    float cosine = dot(ray, sun.xyz), g = FORWARDNESS;
    float air_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    float haze_phase = (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
    vec3 light = vec3(0.0), left = vec3(1.0);
    for (float i = 0.5; i < STEPS; i++) {
        vec3 point = EYE + ray * (reach * i * i / (STEPS * STEPS));
        vec2 amounts = exp((GROUND - length(point)) / vec2(AIR_HEIGHT, HAZE_HEIGHT)) * (2.0 * reach * i / (STEPS * STEPS));
        vec3 half_way = sqrt(passed(amounts.x, amounts.y));
        // What has been scattered before comes from higher up, where the sun sets later.
        vec3 again = sunlight(point + vec3(0.0, 14.0, 0.0)) * vec3(0.016, 0.024, 0.042) * (0.25 + max(sun.y, 0.0));
        light += left * half_way * (sunlight(point) * (AIR * (amounts.x * air_phase) + HAZE * amounts.y * haze_phase) +
                                    again * (AIR * amounts.x + HAZE * amounts.y));
        left *= half_way * half_way;
    }
    return light * GAIN;
}

void main() {
    const vec3 NIGHT = vec3(1.5e-3, 2.2e-3, 5e-3), SOIL = vec3(0.2, 0.19, 0.17);
    float longitude = (v_place.x - 0.5) * 2.0 * PI, angle = v_place.y * PI;
    vec3 ray = vec3(cos(longitude) * sin(angle), cos(angle), sin(longitude) * sin(angle));
    vec3 light = scattered(normalize(vec3(ray.x, max(ray.y, 0.012), ray.z + 1e-6))) + NIGHT;
    vec3 ground = SOIL * (sunlight(vec3(0.0, GROUND, 0.0)) * max(sun.y, 0.0) / PI + 0.3 * light);
    result = vec4(mix(ground, light, exp(min(ray.y, 0.0) * 14.0)), 1.0);
}
