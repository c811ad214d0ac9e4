/* A world owns entities, their hierarchy, their names and their components. All of it is in arenas
 * and holds no pointers, so a world can be snapshotted or copied into another. Worlds share no
 * mutable state.
 *
 * Functions that take an OrrError check their handles. The others need live ones. */
#pragma once
#include "core/heap.h"
#include "core/math.h"
#include "core/memory.h"
#include "reflect/declare.h"

enum {
    ORR_MAX_ENTITIES = 4000000,
    ORR_MAX_COMPONENTS = 2000, /* Types. A handle has 11 bits for one. */
    ORR_MAX_NAME = 1024,
    ORR_INDEX_BITS = 23,
    ORR_GENERATION_BITS = 30,
};

/* The invisible parent of all top-level entities. It holds the scene's settings. */
#define ORR_ROOT ((OrrEntity){0, 0})

/* A component type's place in the list that the world was made with. */
typedef uint32_t OrrComponentId;

/* An entity's place in the hierarchy. Links are entity indices, and 0 is none. */
typedef struct OrrNode {
    uint32_t first_child, next_sibling;
    uint32_t previous_sibling;           /* The first child's is the last child. */
    uint32_t name;                       /* Offset of its entry in `names`. */
    uint32_t next_named, previous_named; /* Entities of one name, linked like siblings. */
    uint64_t components;                 /* See orr_component_has. */
    uint64_t serial : 63;                /* Orders entities by creation. */
    uint64_t is_listed_free : 1;
} OrrNode;

/* A transform relative to the parent, as three rows that the vector code loads whole. */
typedef struct OrrLocal {
    _Alignas(16) float position[3];
    uint32_t parent;
    float rotation[4]; /* A quaternion, or Euler angles if [3] is ORR_EULER_MARK. */
    float scale[4];
} OrrLocal;

#define ORR_EULER_MARK 2.0F

typedef enum OrrEntityFlags {
    ORR_ENTITY_STALE = 1 << 0, /* Its world matrix is out of date. */
    ORR_ENTITY_HAS_PARENT = 1 << 1,
    ORR_ENTITY_HAS_CHILDREN = 1 << 2,
} OrrEntityFlags;

/* The components of one type, packed. Removing one moves the last into its place. */
typedef struct OrrPool {
    const OrrComponentType *type;
    OrrArena items;    /* The structs. */
    OrrArena owners;   /* uint32_t: the entity index of each item. */
    OrrArena places;   /* uint32_t: the item of each entity index. */
    uint64_t revision; /* Goes up as items come and go. It is no part of the simulation. */
    OrrArena
        *announced; /* A system's, or NULL. Removal zeroes the entity index's uint32_t there. */
} OrrPool;

typedef struct OrrWorldState {
    uint32_t index_count; /* Entity indices are below this. */
    uint32_t entity_count;
    uint64_t next_serial;
    uint32_t name_count, name_buckets; /* The offset of the names' hash table, */
    uint32_t name_bucket_count;        /* and its size. */
    bool has_stale;                    /* Some world matrix is out of date. */
    bool stale_is_partial;             /* Some stale entity's descendants are not marked. */
    bool order_is_stale;
} OrrWorldState;

typedef enum OrrWorldArena {
    ORR_WORLD_STATE,
    ORR_WORLD_GENERATIONS,
    ORR_WORLD_NODES,
    ORR_WORLD_LOCALS,
    ORR_WORLD_MATRICES,
    ORR_WORLD_FLAGS,
    ORR_WORLD_FREE_INDICES, /* uint32_t: indices to use again. */
    ORR_WORLD_ORDER,        /* uint32_t: the entities that have a parent, shallowest first. */
    ORR_WORLD_LEVELS,       /* uint32_t: where each depth ends in the order. */
    ORR_WORLD_ASSET_USES,   /* uint32_t for each OrrAssetId: the fields that name it. */
    ORR_WORLD_ARENA_COUNT,
} OrrWorldArena;

typedef ORR_ARRAY(uint32_t) OrrIndexList;

enum { ORR_CHANGE_LISTS = 16 };

/* See world/changes.h. */
typedef struct OrrChanges {
    OrrArena marks;   /* uint16_t for each entity index: a bit for each list that it is in. */
    uint16_t readers; /* A bit for each list that is whole. */
    uint64_t reads;
    struct OrrChangeList {
        OrrIndexList indices;
        const void *reader; /* Only ever compared. */
        uint64_t last_read;
    } lists[ORR_CHANGE_LISTS];
} OrrChanges;

struct OrrWorld {
    OrrWorldState *state;
    /* By entity index. */
    uint32_t *generations; /* Odd while the entity lives. */
    OrrNode *nodes;
    OrrLocal *locals;
    OrrMatrix *matrices; /* All current after orr_transforms_update. */
    /* On a client: whether the server owns the entity. */
    bool (*is_ghost)(const void *replica, OrrEntity entity);
    const void *replica;
    uint8_t *flags; /* OrrEntityFlags */
    OrrChanges changes;

    const struct OrrKernels *kernels;
    struct OrrJobs *jobs;
    OrrArena arenas[ORR_WORLD_ARENA_COUNT];
    OrrHeap names;
    OrrPool *pools;
    uint32_t pool_count, most_entities;
    uint64_t required_components;
    OrrArenaList all_arenas;
    uint64_t reparent_count;    /* Tells a walk that called a script whether anything moved. */
    OrrIndexList *set_settings; /* Or NULL. Each that is set adds its orr_setting_key. */
    OrrIndexList path;          /* Scratch for walks up the hierarchy. */
};

/* `jobs` may be NULL. It and the types must outlive the world. */
OrrWorld *orr_world_create(const OrrComponentType *const *types, size_t type_count,
                           struct OrrJobs *jobs, OrrError *err);
void orr_world_destroy(OrrWorld *world);
/* Makes it as new. Handles from before may then name new entities. */
bool orr_world_reset(OrrWorld *world, OrrError *err);
/* Both must have been made with the same types. */
bool orr_world_copy(OrrWorld *to, OrrWorld *from, OrrError *err);
void orr_world_list_arenas(const OrrWorld *world, OrrArenaList *list);
/* Makes room for the entity indices below `count`. */
bool orr_world_fit_indices(OrrWorld *world, size_t count, OrrError *err);

static inline bool orr_entity_is_alive(const OrrWorld *world, OrrEntity entity) {
    return entity.index < world->state->index_count && (entity.generation & 1) &&
           world->generations[entity.index] == entity.generation;
}

static inline bool orr_entity_is_ghost(const OrrWorld *world, OrrEntity entity) {
    return world->is_ghost && world->is_ghost(world->replica, entity);
}

/* For keys of maps. */
static inline uint64_t orr_entity_bits(OrrEntity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

static inline OrrEntity orr_entity_of_bits(uint64_t bits) {
    return (OrrEntity){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

/* The handle of the live entity at an index. Index 0 gives ORR_ROOT, which is also none. */
static inline OrrEntity orr_entity_at(const OrrWorld *world, uint32_t index) {
    return (OrrEntity){index, world->generations[index]};
}

/* Steps to the live entity with the next higher index. Start at ORR_ROOT. False at the end. */
static inline bool orr_world_next_entity(const OrrWorld *world, OrrEntity *at) {
    while (++at->index < world->state->index_count)
        if ((at->generation = world->generations[at->index]) & 1)
            return true;
    return false;
}

/* Fails with ORR_ERROR_STALE unless the entity is alive. */
bool orr_entity_check(const OrrWorld *world, OrrEntity entity, OrrError *err);

/* `name` may be NULL or empty. */
bool orr_entity_create(OrrWorld *world, const char *name, OrrEntity *out, OrrError *err);
/* Makes the entity with this very handle, whose index must be free. */
bool orr_entity_create_as(OrrWorld *world, const char *name, OrrEntity entity, OrrError *err);
/* The handle that orr_entity_create would give. */
OrrEntity orr_entity_next(OrrWorld *world);
/* The handle that an entity made at a free index would have, or none if the index is taken. */
OrrEntity orr_entity_next_at(const OrrWorld *world, uint32_t index);
/* With its descendants. ORR_ROOT destroys every entity, and keeps the settings. */
void orr_entity_destroy(OrrWorld *world, OrrEntity entity);
