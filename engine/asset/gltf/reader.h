/* Private to the glTF reader.
 *
 *   gltf.c             the container, the version, and the order of it all
 *   json.c        checked members of JSON objects
 *   buffers.c     URIs, buffers and buffer views
 *   accessors.c   typed arrays in those
 *   draco.c       compressed primitives
 *   textures.c    textures and their images
 *   the other files    one each for meshes, nodes, skins, animations, materials, lights and cameras
 *
 * The first fault is kept, with the place that was being read. After it every getter still gives
 * a harmless value, so code asks `failed` only before it uses an index or starts long work. A part
 * that the model can do without is read with no fault standing, and then forgives its own. */
#pragma once
#include "asset/model/model.h"

#include <jansson.h>

typedef enum OrrGltfComponent {
    ORR_GLTF_BYTE = 5120,
    ORR_GLTF_UNSIGNED_BYTE = 5121,
    ORR_GLTF_SHORT = 5122,
    ORR_GLTF_UNSIGNED_SHORT = 5123,
    ORR_GLTF_UNSIGNED_INT = 5125,
    ORR_GLTF_FLOAT = 5126,
} OrrGltfComponent;

/* A buffer, a buffer view or an image's file. `data` is NULL until it is first needed. */
typedef struct OrrGltfSpan {
    const uint8_t *data;
    size_t size, stride; /* A stride of 0: packed. */
    OrrBytes owned;
    bool is_lost;           /* An image that is missing or damaged. */
    const uint8_t *decoded; /* Of a view that holds a Draco stream: its OrrDracoMesh. */
} OrrGltfSpan;

/* Every element that it describes lies inside its buffer. */
typedef struct OrrGltfAccessor {
    uint32_t index, count, width; /* `count` is 0 until it is first needed. */
    OrrGltfComponent component;
    bool is_normalized;
    const uint8_t *data; /* NULL: zeros. */
    size_t stride;
    uint32_t sparse_count;
    OrrGltfComponent sparse_component;
    const uint8_t *sparse_indices, *sparse_values;
    const float *track; /* All of it, once an animation has read it. */
    bool is_ordered;    /* `track` is known never to decrease. */
} OrrGltfAccessor;

typedef struct OrrGltfPlace {
    const char *list; /* NULL: the file as a whole. */
    size_t index;
} OrrGltfPlace;

typedef struct OrrGltf {
    OrrModelSource *source;
    OrrModel *model;
    OrrError *err;
    bool failed;
    bool is_fatal;      /* A file is missing, cut off or over a limit. */
    OrrError last_flaw; /* The fault that was forgiven last. */
    OrrGltfPlace place;

    json_t *root;
    OrrBytes binary; /* The container's own buffer, borrowed. */
    /* Long base64 texts, borrowed. The parser never sees them: a URI has "#" and its index instead.
     */
    ORR_ARRAY(OrrBytes) payloads;
    size_t read_bytes, built_bytes; /* Of files, and of the arrays made from them. */
    size_t passing_bytes;           /* What was paid for and is not kept, so is paid back. */
    OrrGltfSpan *buffers, *views, *images;
    OrrGltfAccessor *accessors;
    OrrBytes draco;        /* What all its Draco streams hold. */
    uint32_t *node_places; /* Where each of the file's nodes is among the model's. */
} OrrGltf;

/* Always false. */
bool orr_gltf_fail(OrrGltf *gltf, const char *format, ...) ORR_PRINTF(2, 3);
bool orr_gltf_refuse(OrrGltf *gltf, const OrrError *cause);
/* Makes a standing fault a flaw of the model, unless it is fatal. Returns whether it did. */
bool orr_gltf_forgive(OrrGltf *gltf, const char *remedy);
size_t orr_gltf_budget(const OrrGltf *gltf); /* What may still be spent. */
/* Pays for an array, within the source's room and in proportion to the size of the files. */
bool orr_gltf_spend(OrrGltf *gltf, size_t count, size_t size);
/* Zeroed and paid for, or NULL. */
void *orr_gltf_alloc(OrrGltf *gltf, size_t count, size_t size);

/* The object at an index of one of the root's lists, which becomes the place of faults. */
json_t *orr_gltf_enter(OrrGltf *gltf, const char *list, size_t index);
uint32_t orr_gltf_count(OrrGltf *gltf, const char *list);

/* `object` may be NULL. A member that is missing gives NULL or `fallback`; one of the wrong type or
 * out of range is a fault. */
json_t *orr_gltf_object(OrrGltf *gltf, const json_t *object, const char *key);
json_t *orr_gltf_array(OrrGltf *gltf, const json_t *object, const char *key);
json_t *orr_gltf_extension(OrrGltf *gltf, const json_t *object, const char *name);
const char *orr_gltf_string(OrrGltf *gltf, const json_t *object, const char *key,
                            const char *fallback);
char *orr_gltf_name(const json_t *object); /* A copy, or NULL. */
bool orr_gltf_bool(OrrGltf *gltf, const json_t *object, const char *key);
uint32_t orr_gltf_integer(OrrGltf *gltf, const json_t *object, const char *key, uint32_t fallback);
/* These leave `out` as it is if the member is missing. */
void orr_gltf_number(OrrGltf *gltf, const json_t *object, const char *key, float *out);
void orr_gltf_numbers(OrrGltf *gltf, const json_t *object, const char *key, float *out,
                      size_t count);
/* The place of a string in `names`, which ends with NULL. None if it is missing or another. */
uint32_t orr_gltf_choice(OrrGltf *gltf, const json_t *object, const char *key,
                         const char *const *names);
/* An index into one of the root's lists, or none. `what` names the value in a fault. */
uint32_t orr_gltf_index_of(OrrGltf *gltf, const json_t *value, const char *what, const char *list);
uint32_t orr_gltf_index(OrrGltf *gltf, const json_t *object, const char *key, const char *list);
/* A fault unless the member is there. False after any fault. */
bool orr_gltf_require(OrrGltf *gltf, const json_t *object, const char *key);

/* What a data URI holds, or the file that another URI names. Unless `loss` is NULL, a file that is
 * missing or unreadable is no fault, and the cause goes there. */
bool orr_gltf_read_uri(OrrGltf *gltf, const char *uri, OrrBytes *out, OrrError *loss);
/* The view that the object's `bufferView` names, or NULL after a fault. */
const OrrGltfSpan *orr_gltf_view(OrrGltf *gltf, const json_t *object);

/* The accessor that a member names, with from `least` to `most` numbers in an element. NULL if the
 * member is missing, and after a fault. */
OrrGltfAccessor *orr_gltf_accessor(OrrGltf *gltf, const json_t *object, const char *key,
                                   uint32_t least, uint32_t most);
size_t orr_gltf_component_size(OrrGltfComponent component); /* 0 if there is no such. */
bool orr_gltf_is_unsigned(const OrrGltfAccessor *accessor);
/* Writes `count` elements, `stride` floats apart: those that `picks` lists or, if it is NULL, the
 * first ones. For the second of these, a number that is not finite is a fault. */
void orr_gltf_copy_floats(const OrrGltfAccessor *accessor, const uint32_t *picks, size_t count,
                          float *out, size_t stride);
bool orr_gltf_get_floats(OrrGltf *gltf, const OrrGltfAccessor *accessor, const uint32_t *picks,
                         size_t count, float *out, size_t stride);
uint32_t orr_gltf_get_index(const OrrGltfAccessor *accessor, uint32_t element); /* If unsigned. */

/* The primitive's Draco extension, unless it has plain data too. */
const json_t *orr_gltf_draco_of(OrrGltf *gltf, const json_t *primitive);
/* These describe what was decoded. The second is false if the stream lacks the attribute. */
OrrGltfAccessor orr_gltf_draco_indices(OrrGltf *gltf, const json_t *draco);
bool orr_gltf_draco_attribute(OrrGltf *gltf, const json_t *primitive, const json_t *draco,
                              const char *name, OrrGltfAccessor *out);

/* Returns the texture's description, where some kinds have a factor of their own. */
const json_t *orr_gltf_read_map(OrrGltf *gltf, const json_t *holder, const char *key,
                                OrrModelMap *map);
void orr_gltf_decode_images(OrrGltf *gltf); /* Those that the maps have named. */

OrrMatrix orr_gltf_matrix(const float columns[16]);

/* In the order in which they are called. */
void orr_gltf_check_extensions(OrrGltf *gltf);
void orr_gltf_decode_draco(OrrGltf *gltf);
void orr_gltf_read_meshes(OrrGltf *gltf);
void orr_gltf_read_lights_and_cameras(OrrGltf *gltf);
void orr_gltf_read_nodes(OrrGltf *gltf);
void orr_gltf_read_skins(OrrGltf *gltf);
void orr_gltf_read_animations(OrrGltf *gltf);
void orr_gltf_read_materials(OrrGltf *gltf);
