/* Turns the Phong materials of MTL libraries into the nearest physical ones. */
#include "asset/obj/mtl.h"

#include <math.h>

static float greatest(const float color[3]) {
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

static float fraction(const OrrMtl *written, OrrMtlValue value, float otherwise) {
    return written->has[value] ? fminf(written->values[value][0], 1) : otherwise;
}

static float roughness_of(const OrrMtl *written) {
    float exponent = written->values[ORR_MTL_NS][0];
    if (written->has[ORR_MTL_PR] || !written->has[ORR_MTL_NS])
        return fraction(written, ORR_MTL_PR, 0.5F);
    if (written->is_blenders) /* The inverse of how it exports roughness. */
        return 1 - sqrtf(fminf(exponent / 1000, 1));
    return powf(2 / (exponent + 2), 0.25F); /* The GGX lobe that is as wide as Blinn-Phong's. */
}

static void set_reflection(const OrrMtl *written, OrrModelMaterial *out) {
    const float *ks = written->values[ORR_MTL_KS];
    float illum = written->values[ORR_MTL_ILLUM][0], shine = greatest(ks);
    bool mirrors = illum == 3 || illum == 5 || illum == 6;
    out->roughness = roughness_of(written);
    out->metallic =
        fraction(written, ORR_MTL_PM,
                 written->is_blenders && mirrors ? fraction(written, ORR_MTL_KA, 0) : 0);
    if (written->values[ORR_MTL_NI][0] > 1) /* Exporters write 0 or 1 when they have no opinion. */
        out->ior = fminf(written->values[ORR_MTL_NI][0], 10);
    if (!written->has[ORR_MTL_KS] || written->has[ORR_MTL_PR] || written->has[ORR_MTL_PM])
        return;
    out->specular = fminf(2 * shine, 1); /* Exporters write 0.5 for an ordinary surface. */
    for (int i = 0; i < 3 && shine > 0; i++)
        out->specular_color[i] = ks[i] / shine;
    if (mirrors && !written->is_blenders && shine > 0 && greatest(out->color) < 0.05F) {
        out->metallic = 1;
        for (int i = 0; i < 3; i++)
            out->color[i] = fminf(ks[i], 1);
    }
}

static OrrModelMaterial convert(const OrrMtl *written) {
    OrrModelMaterial out = orr_model_default_material();
    out.double_sided = true; /* OBJ cannot say, and modellers show both sides. */
    out.emissive_strength = fmaxf(greatest(written->values[ORR_MTL_KE]), 1);
    for (int i = 0; i < 3; i++) {
        out.color[i] = written->has[ORR_MTL_KD] ? fminf(written->values[ORR_MTL_KD][i], 1) : 1;
        out.emissive[i] = written->values[ORR_MTL_KE][i] / out.emissive_strength;
        out.sheen_color[i] = fminf(written->values[ORR_MTL_PS][i], 1);
    }
    /* Some exporters write "Tr 1" for opaque, and nobody exports what cannot be seen. */
    float clearness = fraction(written, ORR_MTL_TR, 0);
    out.color[3] = fraction(written, ORR_MTL_D, clearness < 1 ? 1 - clearness : 1);
    out.alpha_mode = out.color[3] < 1 ? ORR_MODEL_BLEND : ORR_MODEL_OPAQUE;
    set_reflection(written, &out);
    out.sheen_roughness = greatest(out.sheen_color) > 0 ? out.roughness : 0;
    out.clearcoat = fraction(written, ORR_MTL_PC, 0);
    out.clearcoat_roughness = fraction(written, ORR_MTL_PCR, 0);
    return out;
}

/* In a modeller a map takes the place of a value, which exporters then write whatever it is. */
static void let_maps_replace_values(OrrModelMaterial *out) {
    const struct {
        OrrModelSlot slot;
        int count;
        float *values;
    } pairs[] = {
        {ORR_MODEL_MAP_COLOR, 3, out->color},
        {ORR_MODEL_MAP_EMISSIVE, 3, out->emissive},
        {ORR_MODEL_MAP_ROUGHNESS, 1, &out->roughness},
        {ORR_MODEL_MAP_METALLIC, 1, &out->metallic},
        {ORR_MODEL_MAP_SPECULAR_COLOR, 1, &out->specular},
        {ORR_MODEL_MAP_SPECULAR_COLOR, 3, out->specular_color},
        {ORR_MODEL_MAP_SHEEN_COLOR, 3, out->sheen_color},
    };
    for (size_t i = 0; i < ORR_COUNT(pairs); i++)
        for (int c = 0; c < pairs[i].count && out->maps[pairs[i].slot].image != ORR_MODEL_NONE; c++)
            pairs[i].values[c] = 1;
}

static bool add_material(OrrObj *obj, const OrrMtl *written, OrrError *err) {
    OrrModelMaterial material = convert(written);
    for (int i = 0; i < ORR_MTL_MAPS; i++) {
        const OrrObjMap *map = &written->maps[i];
        if (i == ORR_MTL_OPACITY_MAP)
            let_maps_replace_values(&material);
        if (map->file &&
            !(i == ORR_MTL_OPACITY_MAP    ? orr_obj_set_opacity(obj, map, &material, err)
              : i == ORR_MODEL_MAP_NORMAL ? orr_obj_set_bump(obj, map, &material, err)
                                          : orr_obj_set_map(obj, map, &material.maps[i], err)))
            return ORR_FAIL_IN(err, "%s:%u: texture '%s'", map->library, map->line, map->file);
    }
    ORR_PUSH(obj->model->materials, material);
    return true;
}

bool orr_obj_make_materials(OrrObj *obj, OrrError *err) {
    size_t count = obj->materials.count;
    if (!orr_model_spend(obj->source, count, sizeof(OrrMtl) + sizeof(OrrModelMaterial), err))
        return false;
    OrrMtlLibraries libraries = orr_mtl_libraries_read(obj);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_material(obj, &libraries.materials[i], err);
    orr_mtl_libraries_free(&libraries);
    return ok;
}
