#include "runtime/output_check.h"
#include "asset/model_loader.h"
#include "platform/streams.h"
#include "scene/document/document.h"

#include <string.h>

static bool has_source_name(const char *path) {
    static const char *const suffixes[] = {
        ".lua", ORR_SCENE_SUFFIX, ORR_TEMPLATE_SUFFIX, ".glsl", ".mtl", ".hdr", ".exr"};
    for (size_t i = 0; i < ORR_COUNT(suffixes); i++)
        if (orr_ends_with_any_case(path, suffixes[i]))
            return true;
    return orr_model_reader_for(path);
}

/* A level that is loaded late, say, which this run has not come to. */
static bool is_named_in_quotes(const OrrAssets *assets, const char *name) {
    for (OrrAssetCursor file = {0}; orr_assets_next(assets, &file);) {
        const char *text =
            file.asset->kind == ORR_ASSET_TEXT ? (const char *)file.asset->bytes.data : "";
        for (const char *at = text; (at = strstr(at, name)); at++)
            if (at > text && strchr("\"'/", at[-1]) && at[strlen(name)] &&
                strchr("\"'", at[strlen(name)]))
                return true;
    }
    return false;
}

bool orr_output_check(const OrrAssets *assets, const char *path, OrrError *err) {
    OrrPath real;
    bool exists = orr_path_real(&real, path), is_writable;
    const char *cause = NULL;
    if (has_source_name(path) || (exists && has_source_name(real.text)))
        cause = "scenes are made of such files";
    else if (exists && assets &&
             (orr_assets_have_read(assets, real.text) ||
              (orr_file_kind(real.text) == ORR_FILE_REGULAR &&
               is_named_in_quotes(assets, orr_path_name(real.text)))))
        cause = "the scene reads that file";
    else if (orr_streams_find(path, &is_writable) >= 0 && !is_writable)
        cause = "it is this run's input";
    return !cause || ORR_FAIL(err, ORR_ERROR_DENIED,
                              "will not write '%s': %s, so choose another name", path, cause);
}
