/* A model or a template that is given as the scene is shown by a script, so it reloads and rewinds
 * like any. */
#include "runtime/simulation/simulation.h"
#include "scene/document/document.h"

/* The default view frames the first pose, so it is widened for an animation that strays far. */
static const char play_first_animation[] =
    "local first = model:GetAnimations()[1]\n"
    "if not first then return end\n"
    "local low, high, size\n"
    "local function each(pick, a, b)\n"
    "  return Vec3(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z))\n"
    "end\n"
    "for step = 0, 12 do\n"
    "  local time = math.min(first.duration, 1e9) * step / 12\n"
    "  model:PlayAnimation(1, {time = time, loop = false})\n"
    "  local min, max = model:GetBounds()\n"
    "  low, high = each(math.min, min, low or min), each(math.max, max, high or max)\n"
    "  size = size or (max - min):Length()\n"
    "end\n"
    "model:PlayAnimation(1, {time = 0})\n"
    "local reach = (high - low):Length()\n"
    "if reach > 1.2 * size and reach < 1e12 then\n"
    "  Render.focus, Render.focusRadius = (low + high) / 2, reach / 2\n"
    "end\n";

bool orr_viewer_write(OrrAssets *assets, const char *path, OrrAssetId *script, OrrError *err) {
    const char *name = orr_path_name(path);
    bool is_template = orr_ends_with(name, ORR_TEMPLATE_SUFFIX);
    OrrAssetId model; /* Read here, so that no script's time limit or line number comes into it. */
    if (!orr_assets_load(assets, is_template ? ORR_ASSET_TEXT : ORR_ASSET_MODEL, NULL, name, &model,
                         err))
        return false;
    orr_assets_put_off_sweep(assets); /* Nothing uses it yet, and it would be read twice. */
    OrrText lua = {0};
    orr_text_put(&lua, is_template ? "model = Spawn(\"" : "model = CreateModel(\"");
    for (const char *at = name; *at; at++)
        orr_text_printf(&lua, "\\%03d", (unsigned char)*at);
    orr_text_printf(&lua, "\")\n%s", is_template ? "" : play_first_animation);
    bool ok = orr_assets_add_text(assets, "<viewer>", lua.data, script, err);
    orr_text_free(&lua);
    return ok;
}
