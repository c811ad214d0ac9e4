#include "render/gi/mirrors.h"

enum { MOST_MIRRORS = 6 };

static const float roughest_followed = 0.2F;

/* Where a ray ends, once it has gone from mirror to mirror. */
typedef struct Seen {
    OrrRaySurface surface;
    OrrLanes tint, light; /* What the mirrors leave of that surface's light; and all else. */
    float distance;
    float hides_sky; /* The share of it. */
    bool has_surface;
} Seen;

/* As in shaders/lib/pixel.glsl and, for a ray that has no end, shaders/sky/sky.frag. */
static float pass_fog(const OrrTracer *tracer, const OrrRay *ray, float distance, Seen *seen) {
    const float layer = 20;
    if (tracer->fog_density <= 0)
        return 1;
    float falloff = tracer->fog_falloff, way = distance;
    float rise = ray->direction[1] * fminf(distance, 1e9F), climb = fabsf(rise) * falloff + 1e-3F;
    if (falloff > 0)
        way = fminf(distance, 1e9F) *
              expf(fminf(-(ray->origin[1] + fminf(rise, 0)) * falloff, 40)) * -expm1f(-climb) /
              climb;
    else if (distance == INFINITY)
        way = layer / fmaxf(ray->direction[1], 1e-6F);
    float clear = expf(-tracer->fog_density * way);
    seen->light += seen->tint * tracer->fog_light * (1 - clear);
    seen->tint *= clear;
    return clear;
}

static Seen look_into(const OrrTracer *tracer, const OrrSurfel *mirror) {
    Seen seen = {.tint = orr_lanes(1)};
    OrrRay ray = orr_surfel_ray(
        mirror, orr_above(orr_reflect(mirror->incoming, mirror->bumped), mirror->face), 1e30F);
    OrrRayHit hit;
    for (int count = 1; orr_ray_find_hit(&tracer->scene, &ray, &hit); count++) {
        seen.surface = orr_ray_surface(&tracer->scene, &ray, &hit);
        seen.distance += hit.at.distance;
        pass_fog(tracer, &ray, hit.at.distance, &seen);
        seen.light += seen.tint * seen.surface.emitted;
        seen.hides_sky = 1;
        if ((seen.has_surface = !seen.surface.is_mirror ||
                                seen.surface.roughness > roughest_followed ||
                                count == MOST_MIRRORS))
            return seen;
        seen.tint *= seen.surface.albedo;
        ray = (OrrRay){
            seen.surface.position,
            orr_above(orr_reflect(ray.direction, seen.surface.normal), seen.surface.face), 1e30F};
    }
    float clear = pass_fog(tracer, &ray, INFINITY, &seen);
    if (seen.hides_sky > 0)
        seen.light += seen.tint * orr_sky_base(&tracer->sky, ray.direction);
    else
        seen.hides_sky = 1 - clear;
    return seen;
}

OrrSurfel orr_mirrored_surfel(const OrrTracer *tracer, const OrrSurfel *mirror, float pixel) {
    Seen seen = mirror->is_sharp ? look_into(tracer, mirror) : (Seen){0};
    if (!seen.has_surface || seen.surface.instance->is_unlit)
        return (OrrSurfel){0};
    return (OrrSurfel){seen.surface.position,
                       seen.surface.face,
                       seen.surface.normal,
                       seen.surface.normal,
                       .depth = mirror->depth + seen.distance,
                       .size = mirror->size + seen.distance * pixel,
                       .roughness = 1};
}

typedef struct Tracing {
    const OrrMirrorDesc *desc;
    OrrLanes *out;
    int stride; /* Texels to a surfel. */
} Tracing;

/* From the four surfels around a texel, by how like the surface they are. */
static OrrLanes light_around(const Tracing *job, const OrrRaySurface *surface, int x, int y) {
    const OrrMirrorDesc *desc = job->desc;
    const OrrSurfelGrid *grid = desc->mirrored;
    const int middle = job->stride / 2;
    float across = (float)(x - middle) / (float)job->stride + 1,
          up = (float)(y - middle) / (float)job->stride + 1;
    const OrrSurfelLight *own = &desc->light[y / job->stride * grid->width + x / job->stride];
    OrrLanes sky = orr_sky_irradiance(&desc->tracer->sky, surface->normal);
    float total = 1e-12F;
    OrrLanes sum = (own->open * sky + own->bounced) * total;
    for (int i = 0; i < 4; i++) {
        int column = (int)across + i % 2, row = (int)up + i / 2;
        int index = ORR_CLAMP(row - 1, 0, grid->height - 1) * grid->width +
                    ORR_CLAMP(column - 1, 0, grid->width - 1);
        const OrrSurfel *surfel = &grid->surfels.items[index];
        if (!(surfel->size > 0))
            continue;
        float off =
            orr_lanes_dot(surfel->position - surface->position, surface->face) / surfel->size;
        float like = ORR_MAX(orr_lanes_dot(surfel->normal, surface->normal) - 0.5F, 0.01F);
        float weight = (1.01F - fabsf(across - (float)column)) * (1.01F - fabsf(up - (float)row)) *
                       like * like / (1 + ORR_MIN(off * off, 1e4F));
        sum +=
            (desc->mirrored_light[index].open * sky + desc->mirrored_light[index].bounced) * weight;
        total += weight;
    }
    return sum / total;
}

static OrrLanes reflection(const Tracing *job, const OrrSurfel *mirror, int x, int y,
                           uint64_t *random) {
    const OrrTracer *tracer = job->desc->tracer;
    Seen seen = look_into(tracer, mirror);
    if (seen.has_surface && orr_lanes_sum(seen.surface.albedo) > 0)
        seen.light += seen.tint * seen.surface.albedo *
                      (orr_trace_lights(tracer, &seen.surface, random) +
                       light_around(job, &seen.surface, x, y));
    OrrLanes light =
        orr_lanes_min(orr_lanes_max(seen.light, orr_lanes(0)), orr_lanes(tracer->brightest * 8));
    return orr_lanes_with(light, seen.hides_sky);
}

static bool has_mirror(const OrrGBuffer *gbuffer, int x, int y) {
    return x >= 0 && y >= 0 && x < gbuffer->width && y < gbuffer->height &&
           orr_gbuffer_is_sharp(gbuffer, x, y);
}

/* Moves a part of the way to a neighbour, if that is of the same mirror. */
static void lean(const OrrGBuffer *gbuffer, const OrrSurfel *own, int x, int y, float share,
                 OrrSurfel *out) {
    OrrSurfel other = has_mirror(gbuffer, x, y) ? orr_gbuffer_surfel(gbuffer, x, y) : *own;
    if (orr_lanes_dot(other.bumped, own->bumped) < 0.95F ||
        fabsf(orr_lanes_dot(other.position - own->position, own->face)) > 0.3F * own->size)
        return;
    out->position += (other.position - own->position) * share;
    out->bumped = orr_lanes_unit(out->bumped + (other.bumped - own->bumped) * share);
    out->incoming = orr_lanes_unit(out->incoming + (other.incoming - own->incoming) * share);
}

static OrrLanes trace_texel(const Tracing *job, int x, int y) {
    static const int offsets[4][2] = {{-3, -1}, {1, -3}, {3, 1}, {-1, 3}}; /* In eighths. */
    const OrrGBuffer *gbuffer = job->desc->gbuffer;
    OrrSurfel own = orr_gbuffer_surfel(gbuffer, x, y);
    uint64_t random = orr_hash_mix(0, (uint64_t)y << 32 | (uint64_t)x);
    if (!job->desc->is_antialiased)
        return reflection(job, &own, x, y, &random);
    OrrLanes sum = {0};
    for (int i = 0; i < 4; i++) {
        OrrSurfel part = own;
        lean(gbuffer, &own, x + (offsets[i][0] > 0 ? 1 : -1), y, fabsf((float)offsets[i][0]) / 8,
             &part);
        lean(gbuffer, &own, x, y + (offsets[i][1] > 0 ? 1 : -1), fabsf((float)offsets[i][1]) / 8,
             &part);
        sum += reflection(job, &part, x, y, &random);
    }
    return sum / 4;
}

static void trace_rows(void *user, size_t begin, size_t end) {
    const Tracing *job = user;
    const OrrGBuffer *gbuffer = job->desc->gbuffer;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < gbuffer->width; x++)
            if (orr_gbuffer_is_sharp(gbuffer, x, y))
                job->out[y * gbuffer->width + x] = trace_texel(job, x, y);
}

static bool column_has_mirror(const OrrGBuffer *gbuffer, int x, int y) {
    return has_mirror(gbuffer, x, y - 1) || has_mirror(gbuffer, x, y) ||
           has_mirror(gbuffer, x, y + 1);
}

/* Filtering reaches the texels beside a mirror, and a thin one may have none of its own. */
static void fill_rows(void *user, size_t begin, size_t end) {
    static const int around[8][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                     {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const Tracing *job = user;
    const OrrGBuffer *gbuffer = job->desc->gbuffer;
    for (int y = (int)begin; y < (int)end; y++) {
        unsigned columns = column_has_mirror(gbuffer, 0, y); /* A bit for each of the last three. */
        for (int x = 0; x < gbuffer->width; x++) {
            columns = (columns << 1 | column_has_mirror(gbuffer, x + 1, y)) & 7;
            if (columns && orr_gbuffer_is_sharp(gbuffer, x, y))
                continue;
            const OrrSurfelLight *own =
                &job->desc->light[y / job->stride * job->desc->mirrored->width + x / job->stride];
            size_t i = columns ? 0 : ORR_COUNT(around);
            while (i < ORR_COUNT(around) &&
                   !has_mirror(gbuffer, x + around[i][0], y + around[i][1]))
                i++;
            job->out[y * gbuffer->width + x] =
                i < ORR_COUNT(around)
                    ? job->out[(y + around[i][1]) * gbuffer->width + x + around[i][0]]
                    : orr_lanes_with(own->reflected, 1 - own->open[3]);
        }
    }
}

void orr_mirrors_trace(const OrrMirrorDesc *desc, OrrJobs *jobs, OrrLanes *out) {
    Tracing job = {desc, out, desc->gbuffer->width / desc->mirrored->width};
    orr_jobs_for(jobs, (size_t)desc->gbuffer->height, 2, trace_rows, &job);
    orr_jobs_for(jobs, (size_t)desc->gbuffer->height, 16, fill_rows, &job);
}
