/* Loading and painting textures. */
#include "api/modules.h"
#include "core/hash.h"

#include <math.h>
#include <string.h>

static void get_width(OrrOwner owner, OrrValue *out) {
    out->integer = ((const OrrAsset *)owner.data)->image.width;
}

static void get_height(OrrOwner owner, OrrValue *out) {
    out->integer = ((const OrrAsset *)owner.data)->image.height;
}

static const OrrField fields[] = {
    ORR_FIELD("width", INT, "In pixels.", .get = get_width),
    ORR_FIELD("height", INT, "In pixels.", .get = get_height),
};

const OrrObjectType orr_texture_type = {
    .name = "Texture",
    .doc = "A picture for a material. It is freed once no script or material holds it.",
    .example = "local dot = CreateTexture(1, 1, function() return 1, 0, 0 end)\nprint(dot.width)",
    .see = "CreateTexture SetTexture",
    .size = sizeof(OrrAssetId),
    ORR_FIELDS(fields),
    .builtin = ORR_TYPE_TEXTURE,
};

ORR_BINDING(load_texture) {
    orr_call_sweep_assets(call);
    return orr_call_load_asset(call, ORR_ASSET_TEXTURE, args[0].string.text,
                               &call->results[0].asset, err);
}

static bool paint_pixel(OrrCall *call, OrrRef function, int64_t x, int64_t y, uint8_t out[4],
                        OrrError *err) {
    static const OrrField any_color = {.type = ORR_TYPE_COLOR, .flags = ORR_FIELD_UNBOUNDED};
    const OrrValue place[] = {{.type = ORR_TYPE_INT, .integer = x},
                              {.type = ORR_TYPE_INT, .integer = y}};
    OrrValue color;
    if (!orr_call_function(call, function, place, 2, &any_color, &color, err))
        return false;
    for (int i = 0; i < 4; i++) {
        /* Sums of noise overshoot a little; a part above 2 is a mistake, such as 255. */
        if (!(fabsf(color.vec[i]) <= 2))
            return orr_value_check(&(OrrField){0}, &color, err);
        out[i] = (uint8_t)(ORR_CLAMP(color.vec[i], 0, 1) * 255 + 0.5F);
    }
    return true;
}

ORR_BINDING(paint_texture) {
    OrrImage image = {.width = (uint32_t)args[0].integer, .height = (uint32_t)args[1].integer};
    size_t size = (size_t)image.width * image.height * 4;
    orr_call_sweep_assets(call);
    if (!orr_assets_check_room(orr_call_assets(call), size, err))
        return false;
    uint8_t *pixels = orr_call_scratch(call, size, 1, err), *at = pixels;
    if (!pixels)
        return false;
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++, at += 4) {
            if (paint_pixel(call, args[2].ref, x, y, at, err))
                continue;
            if (err->code != ORR_ERROR_SCRIPT)
                orr_error_prefix(err, "pixel (%u, %u)", x, y);
            return false;
        }
    }
    image.pixels = memcpy(orr_alloc(size, 1), pixels, size);
    return orr_assets_add_texture(orr_call_assets(call), &image, &call->results[0].asset, err);
}

#define SIDE(side_name, least, most) ORR_FIELD(side_name, INT, "In pixels.", ORR_RANGE(least, most))

static const OrrFunction painted = {
    .name = "CreateTexture",
    .call = paint_texture,
    .doc = "Paints a texture, a pixel at a time.",
    .params = {SIDE("width", 1, ORR_MAX_IMAGE_SIDE), SIDE("height", 1, ORR_MAX_IMAGE_SIDE),
               ORR_FIELD(
                   "paint", FUNCTION,
                   "Returns the colour of a pixel, counted from 0 at the top left.",
                   .signature =
                       "fun(x: integer, y: integer): number|ColorLike, number?, number?, number?")},
    .results = {ORR_FIELD("texture", TEXTURE, "The texture.")},
};

const OrrFunction orr_api_create_texture = {
    .name = "CreateTexture",
    .call = load_texture,
    .doc = "Loads a PNG, JPEG, TGA or BMP file, once however often it is asked for.",
    .example = "local checks = CreateTexture(8, 8, function(x, y)\n"
               "  return (x + y) % 2 == 0 and \"#ffffff\" or \"#203040\"\nend)\n"
               "CreateCube():SetTexture(checks)",
    .see = "SetTexture Texture",
    .params = {ORR_FIELD("path", STRING, "The file.")},
    .results = {ORR_FIELD("texture", TEXTURE, "The texture.")},
    .overload = &painted,
};

/* The renderer shows the view in its place. It is black but for the camera's handle, in its lowest
 * bits, since textures with equal pixels are one. */
static OrrImage make_placeholder(OrrEntity camera, uint32_t width, uint32_t height) {
    OrrImage image = {width, height, orr_alloc((size_t)width * height, 4)};
    for (size_t i = 0; i < (size_t)width * height; i++) {
        image.pixels[4 * i + 2] = i < 64 ? orr_entity_bits(camera) >> i & 1 : 0;
        image.pixels[4 * i + 3] = 255;
    }
    return image;
}

ORR_BINDING(create_view_texture) {
    OrrEntity camera = args[0].entity;
    OrrValue *made = &call->results[0];
    if (!orr_component_has(call->world, camera, ORR_COMPONENT_CAMERA))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the entity has no Camera component");
    orr_call_sweep_assets(call);
    OrrImage image = make_placeholder(camera, (uint32_t)args[1].integer, (uint32_t)args[2].integer);
    if (!orr_assets_add_texture(orr_call_assets(call), &image, &made->asset, err))
        return false;
    orr_assets_get(orr_call_assets(call), made->asset)->hash = /* The handle is no part of it. */
        orr_hash_mix((uint64_t)args[1].integer, (uint64_t)args[2].integer);
    const OrrViewTextures *had =
        orr_component_or_defaults(call->world, camera, ORR_COMPONENT_VIEW_TEXTURES);
    size_t slot = 0;
    while (slot < ORR_MAX_VIEW_TEXTURES && had->textures[slot] &&
           had->textures[slot] != made->asset)
        slot++;
    return slot < ORR_MAX_VIEW_TEXTURES
               ? orr_field_set(call->world, camera, ORR_COMPONENT_VIEW_TEXTURES,
                               &orr_view_textures_type.fields[slot], made, err)
               : ORR_FAIL(err, ORR_ERROR_LIMIT,
                          "over the limit of %d sizes of texture for one camera",
                          ORR_MAX_VIEW_TEXTURES);
}

const OrrFunction orr_api_create_view_texture = {
    .name = "CreateViewTexture",
    .call = create_view_texture,
    .doc = "Makes a texture that shows what a camera sees, for a monitor or a minimap. While "
           "anything uses it, each frame costs another picture.",
    .example = "CreateMonkey()\nlocal above = CreateCamera()\nabove:SetPosition(0, 3, 0.1)\n"
               "above:LookAt(0, 0, 0)\nSetActiveCamera(nil)\n"
               "local map = CreateViewTexture(above, 160, 160)\n"
               "function Update() DrawImage(map, 10, 10) end",
    .see = "CreateCamera DrawImage SetTexture",
    .params = {ORR_FIELD("camera", ENTITY, "An entity with a Camera."), SIDE("width", 8, 4096),
               SIDE("height", 8, 4096)},
    .results = {ORR_FIELD("texture", TEXTURE, "Black once the camera is gone.")},
};
