/* Render proxies: what the passes need to know of each mesh, whatever the view. They are kept from
 * picture to picture, and worked out again only for the entities that have changed. */
#pragma once
#include "render/material/material_block.h"
#include "render/renderer.h"
#include "scene/skinning/pose.h"

enum { ORR_GROUP_SIZE = 64, ORR_FEW_CHANGES = 1024 };

typedef struct OrrSphere {
    float centre[3], radius;
} OrrSphere;

typedef struct OrrProxy {
    OrrSphere sphere;
    uint64_t serial;
    uint64_t state,
        depth_state; /* Equal for meshes that can share a draw, in colour and in depth. */
    float unit;      /* A metre in the mesh's own space, or 0 if it has no levels of detail. */
    uint8_t shadows; /* OrrShadowFlags */
    bool blocks_light : 1, is_mirrored : 1, is_blended : 1, glows : 1;
    bool is_smooth : 1;     /* Some of it may reflect sharply. */
    bool is_matt : 1;       /* Its roughness is 1. */
    bool is_dielectric : 1; /* Its metalness is 0. */
    bool is_black : 1;
    bool is_concave : 1;   /* One of its faces may be behind another, */
    bool hides_itself : 1; /* and it is blended. */
    bool catches_shadows : 1, is_billboard : 1;
    bool is_deformed : 1; /* By its shader. */
    bool uses_uvs : 1;
    bool is_new : 1; /* Its last change put another entity here, or changed one of its batch's
                        flags. */
} OrrProxy;

/* Entities of neighbouring indices. Those made together tend to be near each other. */
typedef struct OrrProxyGroup {
    OrrSphere sphere;        /* Around its proxies. */
    uint64_t drawn, changed; /* A bit for each entity. Only those that are drawn have a proxy. */
} OrrProxyGroup;

/* A mesh asset's bounding sphere. */
typedef struct OrrMeshBound {
    uint64_t picture;            /* The last that it was looked up for. */
    const OrrGeometry *geometry; /* NULL if there is nothing to draw. */
    OrrSphere sphere;
    bool has_levels;
    bool deforms;   /* It is no mesh, but a shader with a `vertex`. */
    bool reads_uvs; /* Of a shader, in any version so far. */
} OrrMeshBound;

/* Zeroed is empty. */
typedef struct OrrProxies {
    ORR_ARRAY(OrrProxy) list; /* By entity index. */
    ORR_ARRAY(OrrProxyGroup) groups;
    uint64_t picture; /* Counts the updates. */
    /* If only a few proxies differ from the last picture's: their entities, and the spheres of
     * those that cast shadows, both then and now. */
    bool has_few_changes;
    OrrIndexList changed;
    ORR_ARRAY(OrrSphere) disturbed;

    OrrChangeReader reader;
    OrrIndexList changed_groups, posed;
    ORR_ARRAY(OrrMeshBound) bounds; /* By OrrAssetId. */
} OrrProxies;

void orr_proxies_update(OrrProxies *proxies, const OrrPicture *picture, const OrrPoses *poses,
                        OrrJobs *jobs);
void orr_proxies_free(OrrProxies *proxies);

/* NULL if the entity is not drawn. */
static inline const OrrProxy *orr_proxy_of(const OrrProxies *proxies, uint32_t index) {
    return proxies->groups.items[index / ORR_GROUP_SIZE].drawn >> index % ORR_GROUP_SIZE & 1
               ? &proxies->list.items[index]
               : NULL;
}
