#include "runtime/output_check.h"
#include "asset/model_loader.h"
#include "platform/streams.h"
#include "scene/document/document.h"

static bool has_source_name(const char *path) {
    static const char *const suffixes[] = {".lua",  ORR_SCENE_SUFFIX, ORR_TEMPLATE_SUFFIX,
                                           ".glsl", ".mtl",           ".hdr"};
    for (size_t i = 0; i < ORR_COUNT(suffixes); i++)
        if (orr_ends_with_any_case(path, suffixes[i]))
            return true;
    return orr_model_reader_for(path);
}

bool orr_output_check(const OrrAssets *assets, const char *path, OrrError *err) {
    OrrPath real;
    bool exists = orr_path_real(&real, path), is_writable;
    const char *cause = NULL;
    if (has_source_name(path) || (exists && has_source_name(real.text)))
        cause = "scenes are made of such files";
    else if (exists && assets && orr_assets_have_read(assets, real.text))
        cause = "the scene reads that file";
    else if (orr_streams_find(path, &is_writable) >= 0 && !is_writable)
        cause = "it is this run's input";
    return !cause || ORR_FAIL(err, ORR_ERROR_DENIED,
                              "will not write '%s': %s, so choose another name", path, cause);
}
