/* One immutable version of a texture, mesh, model, environment or text. It lives outside the
 * simulation, for as long as the store, a snapshot or the renderer holds it. Use it from one
 * thread. */
#pragma once
#include "asset/model/model.h"

struct OrrAsset;

/* A kind of asset. Loading, watching, reloading, rewinding and serving all go by this. */
typedef struct OrrAssetKind {
    const char *name;            /* For messages, and unique. */
    const char *const *suffixes; /* Of the files to offer for it. It ends with NULL. */
    size_t max_file_size;        /* 0: ORR_MAX_ASSET_FILE. */
    /* Fills the asset and its `size`, which may be `room` at most. It may take the file's bytes, as
     * the asset's. The error gives the cause alone. NULL for what is read as a model. The bytes
     * are as saved, with a NUL after them: for text, see orr_plain_text_read. */
    bool (*decode)(struct OrrAsset *asset, OrrBytes *file, size_t room, OrrError *err);
    void (*free_data)(void *data);
    bool keeps_bytes;     /* `bytes` can stand for its file. */
    bool stays_loaded;    /* Its files are named anew at each use, so a sweep leaves them. */
    bool affects_scripts; /* A set-up can tell its contents, so a save runs that again. */
} OrrAssetKind;

extern const OrrAssetKind orr_texture_kind, orr_mesh_kind, orr_environment_kind, orr_text_kind,
    orr_model_kind, orr_font_kind;

#define ORR_ASSET_TEXTURE (&orr_texture_kind) /* image.pixels */
#define ORR_ASSET_MESH (&orr_mesh_kind)       /* geometry */
/* bytes: as a Radiance file, with a sound header, that the renderer decodes only if it has not
 * cached the result under `hash` */
#define ORR_ASSET_ENVIRONMENT (&orr_environment_kind)
#define ORR_ASSET_TEXT (&orr_text_kind)   /* bytes: a script or a data file, with no BOM */
#define ORR_ASSET_MODEL (&orr_model_kind) /* model, whose geometries and images are in `parts` */

#define ORR_ASSET_FONT (&orr_font_kind) /* data: the OrrFace of its bytes */

/* A file that a model asked for. */
typedef struct OrrNamedFile {
    char *name, *path; /* As the model gave it; and where it was found, or NULL. */
    OrrBytes bytes;    /* Only if the roots keep files. */
} OrrNamedFile;

typedef struct OrrAsset {
    const OrrAssetKind *kind;
    char *name;    /* For messages, and what scripts read back. */
    char *path;    /* The file that it came from, absolute, or NULL. */
    uint64_t hash; /* Of its contents; of a file, as they are on disk. */
    size_t size;   /* Bytes that it holds. */
    void *data;    /* As its kind has it. */
    OrrImage image;
    OrrGeometry geometry;
    OrrBytes bytes;
    OrrBytes file; /* Of a texture, a mesh or a model, if the roots keep files. */
    OrrModel *model;
    /* A reference to a mesh for each of a model's primitives, and then to a texture, or NULL, for
     * each of its images. A part is named as in "fox.glb#mesh1". */
    ORR_ARRAY(struct OrrAsset *) parts;
    ORR_ARRAY(OrrNamedFile) named_files; /* `hash` covers these too. */
    OrrStrings warnings;                 /* Of flaws in its file. The store logs them. */
    uint64_t own_hash;                   /* Of a model's file alone. */
    bool is_optional;                    /* A text that is empty while there is no file. */
    bool is_script;                      /* A text that has been compiled as Lua. */
    bool is_generated;                   /* There is no file at its path. */

    /* A cache that holds the last reference knows that nothing can name the asset again. */
    uint32_t references;
    uint32_t pins;                /* How many of those are snapshots', or a model's. */
    uint32_t gpu_index;           /* The renderer's own note of where its copy is; 0 at first. */
    struct OrrMeshBvh *bvh;       /* Owned: one block, made for the first ray. */
    struct OrrGlsl *glsl;         /* Owned: a text as a shader, once it has been used as one. */
    struct OrrDocument *document; /* Owned: likewise, as a scene file or a template. */
    void (*destroy_document)(struct OrrDocument *document);

    /* A mesh's levels of detail, which scene/lod/lod.h makes. */
    struct OrrAsset *coarser;  /* Owned: the next level, if it has been made. */
    struct OrrAsset *finer;    /* Owned: likewise the other way, for a round primitive. */
    struct OrrAsset *geodesic; /* Owned: for the sphere, the coarsest of a chain that has no UVs. */
    bool is_coarsest;
    uint32_t level;  /* 0 for the mesh itself. Finer ones count down from 256. */
    float errors[2]; /* How far it strays from the mesh: with no texture, and with one. */

} OrrAsset;

/* For maps of assets: by the path of its file, or by its name if it has none. */
uint64_t orr_asset_key(const OrrAssetKind *kind, const char *path_or_name);
bool orr_has_suffix(const char *name, const char *const *suffixes); /* In any case. */

OrrAsset *orr_asset_create(const OrrAssetKind *kind,
                           const char *name); /* Empty, with one reference. */
/* A text with the same contents, as if it were another file. It has one reference. */
OrrAsset *orr_asset_copy_text(const OrrAsset *text, const char *path, const char *name);
OrrAsset *orr_asset_retain(OrrAsset *asset);
void orr_asset_release(OrrAsset *asset);
