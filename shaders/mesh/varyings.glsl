// What mesh.vert hands to mesh.frag. Each defines VARYING as its own end.
#if defined(NORMAL_MAP) || defined(CLEARCOAT_NORMAL_MAP) || defined(ANISOTROPY) || defined(USER_SURFACE)
#define TANGENTS
#endif
#if !defined(UNLIT) || defined(USER_SURFACE)
#define HAS_SURFACE
#endif

#ifdef TEXTURED
VARYING vec2 v_uv;
#endif
#ifdef SECOND_UVS
VARYING vec2 v_second_uv;
#endif

flat VARYING vec4 v_color;
#ifdef USER_SURFACE
VARYING vec3 v_local_position;
#endif
#if defined(HAS_SURFACE) || defined(ORTHOGRAPHIC)
#define HAS_POSITION
VARYING vec3 v_position;
#endif
#ifdef HAS_SURFACE
VARYING vec3 v_normal; // Of any length.
flat VARYING vec2 v_finish; // Roughness and metalness.
#endif
#ifdef EMISSIVE
flat VARYING vec3 v_emissive;
#endif
#ifdef TRANSMISSION
flat VARYING float v_scale; // From the mesh's lengths to metres.
#endif
#ifdef TANGENTS
VARYING vec4 v_tangent;
#endif
#if defined(VERTEX_COLORS) && defined(POINTS)
flat VARYING vec4 v_vertex_color;
#elif defined(VERTEX_COLORS)
centroid VARYING vec4 v_vertex_color;
#endif
#ifdef ALPHA_MASK
flat VARYING vec2 v_alpha_cutoff; // And a number that differs between instances.
#endif
#ifdef BACK_THEN_FRONT
flat VARYING int v_shows_front;
#endif
#ifdef STROKED
flat VARYING vec4 v_stroke; // Its ends, in pixels.
flat VARYING float v_stroke_radius;
#endif
