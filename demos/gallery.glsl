// A card of the gallery: a picture cropped to fit, with round corners and a shade under its name.
uniform sampler2D picture;
uniform vec2 size = vec2(16.0, 9.0); // In pixels, like `unit`, which is the size of the text.
uniform float unit = 1.0;
uniform float lift = 0.0; // 1 for the chosen card.

void surface(inout Surface s) {
    vec2 whole = vec2(textureSize(picture, 0));
    vec2 pixel = (s.uv - 0.5) * size;
    float zoom = max(size.x / whole.x, size.y / whole.y) * (1.0 + 0.04 * lift);
    vec2 kept = size / (zoom * whole);
    vec2 uv = s.uv * kept + (1.0 - kept) * vec2(0.5, 0.2); // The foot is shaded, so it loses most.
    vec3 color = srgb_to_linear(texture(picture, uv).rgb);
    color *= mix(0.8, 1.0, lift);
    color *= mix(0.07, 1.0, smoothstep(1.2 * unit, 4.4 * unit, size.y / 2.0 - pixel.y));

    float radius = 0.6 * unit;
    vec2 beyond = abs(pixel) - size / 2.0 + radius;
    float depth = radius - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    float rim = clamp(mix(1.5, 0.16 * unit + 1.0, lift) - depth, 0.0, 1.0);
    s.color = mix(color, mix(vec3(0.03, 0.034, 0.045), vec3(1.0, 0.55, 0.11), lift), rim);
    s.alpha = clamp(depth, 0.0, 1.0);
}
