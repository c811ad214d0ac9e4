// The share of its light that other meshes take from a white, matt surface here. Needs lights.glsl
// and ambient.glsl.
#ifdef SHADOW_CATCHER
float darkness(Surface s) {
    s.color = vec3(1.0);
    s.roughness = 1.0;
    s.metallic = 0.0;
    vec3 left = direct_light(s) + diffuse_surroundings(s.normal);
    ignores_shadows = true;
    vec3 all = direct_light(s) + irradiance(s.normal);
    return clamp((dot(all - left, vec3(1.0)) / max(dot(all, vec3(1.0)), 1e-20) - 0.004) / 0.996, 0.0, 1.0);
}
#endif
