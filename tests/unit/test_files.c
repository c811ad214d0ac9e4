/* Text as it is saved, the folders that may be read, and the store of assets. */
#include "asset/store.h"
#include "asset/text/plain_text.h"
#include "core/snapshot.h"
#include "core/text.h"
#include "scratch_folder.h"

#include <stdlib.h>
#include <sys/stat.h>

#define BYTES(literal) ((OrrBytes){(uint8_t *)(literal), sizeof(literal) - 1})

static void text_loses_its_mark_and_gets_plain_line_ends(ORR_UNUSED void **state) {
    const struct {
        OrrBytes file;
        const char *text;
    } cases[] = {
        {BYTES(""), ""},
        {BYTES("\xef\xbb\xbfx\r\n\r\ny\rz\n"), "x\n\ny\nz\n"},
        {BYTES("\xe9t\xe9 \xc3\xa9"), "\xe9t\xe9 é"},
        {BYTES("\x93x\x94 \x80\x97"), "\x93x\x94 \x80\x97"},
        {BYTES("\xff\xfex\0\r\0\n\0"), NULL},
        {BYTES("\xfe\xff\0x\x20\xac"), NULL},
        {BYTES("x\0y\0"), NULL},
        {BYTES("\0x\0y"), NULL},
    };
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        OrrBytes text;
        assert_int_equal(orr_plain_text_read(cases[i].file, &text, &(OrrError){0}),
                         !!cases[i].text);
        if (!cases[i].text)
            continue;
        assert_string_equal((char *)text.data, cases[i].text);
        assert_int_equal(text.size, strlen(cases[i].text));
        orr_bytes_free(&text);
    }
}

static void writing_a_file_keeps_its_links_and_permissions(ORR_UNUSED void **state) {
    struct stat info;
    put_file("private", "old");
    assert_int_equal(chmod("private", 0600) || symlink("private", "link"), 0);
    put_file("link", "longer");
    assert_int_equal(lstat("private", &info), 0);
    assert_int_equal(info.st_size, 6);
    assert_int_equal(info.st_mode & 0777, 0600);
}

static void open_roots(OrrRoots *roots) {
    put_file("engine/scripts/a.lua", "engine");
    put_file("engine/scripts/b.lua", "engine");
    put_file("game/a.lua", "game");
    put_file("game/sub/a.lua", "sub");
    put_file("game2/a.lua", "outside");
    *roots = (OrrRoots){0};
    assert_true(orr_roots_init(roots, "engine", &(OrrError){0}));
    assert_true(orr_path_real(&roots->scene, "game"));
}

static void
a_path_is_tried_beside_its_file_then_in_the_scene_then_the_engine(ORR_UNUSED void **state) {
    OrrRoots roots;
    OrrPath path, from;
    OrrError err;
    open_roots(&roots);
    assert_true(orr_path_real(&from, "game/sub/a.lua"));
    const char *const cases[][3] = {{from.text, "a.lua", "/game/sub/a.lua"},
                                    {from.text, "../a.lua", "/game/a.lua"},
                                    {from.text, "sub\\a.lua", "/game/sub/a.lua"},
                                    {NULL, "a.lua", "/game/a.lua"},
                                    {from.text, "b.lua", "/engine/scripts/b.lua"}};
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        assert_true(orr_roots_find(&roots, cases[i][0], cases[i][1], &path, &err));
        assert_true(orr_ends_with(path.text, cases[i][2]));
    }
    assert_false(orr_roots_find(&roots, NULL, "sub/A.lua", &path, &err));
    assert_string_equal(err.message, "no such file; did you mean 'sub/a.lua'?");
    orr_roots_free(&roots);
}

static void only_regular_files_inside_the_roots_are_found(ORR_UNUSED void **state) {
    static const char *const refused[] = {"../game2/a.lua",
                                          "../game2/absent.lua",
                                          "out/a.lua",
                                          "out/absent.lua",
                                          "dangling",
                                          "pipe",
                                          "sub"};
    OrrRoots roots;
    OrrPath path;
    OrrError err;
    open_roots(&roots);
    assert_int_equal(symlink("../game2", "game/out") || symlink("../absent", "game/dangling") ||
                         mkfifo("game/pipe", 0600),
                     0);
    for (size_t i = 0; i < ORR_COUNT(refused); i++) {
        assert_false(orr_roots_find(&roots, NULL, refused[i], &path, &err));
        assert_int_equal(err.code, ORR_ERROR_DENIED);
    }
    assert_true(orr_roots_allow(&roots, "game2", &err));
    assert_true(orr_roots_find(&roots, NULL, "out/a.lua", &path, &err));
    orr_roots_free(&roots);
}

static OrrAssetId add_pixels(OrrAssets *assets, uint32_t width, uint32_t height, int grey) {
    OrrImage image = {.width = width, .height = height};
    OrrAssetId id = 0;
    image.pixels = memset(orr_alloc(width, (size_t)height * 4), grey, (size_t)width * height * 4);
    assert_true(orr_assets_add_texture(assets, &image, &id, &(OrrError){0}));
    return id;
}

static bool is_kept(void *user, OrrAssetId id) {
    return id == *(OrrAssetId *)user;
}

static void equal_assets_share_an_id_and_a_sweep_frees_the_unused(ORR_UNUSED void **state) {
    OrrRoots roots;
    OrrError err;
    OrrAssetId text, again;
    open_roots(&roots);
    OrrAssets *assets = orr_assets_create(&roots, &(OrrLog){0}, &err);
    assert_true(orr_assets_load(assets, ORR_ASSET_TEXT, NULL, "a.lua", &text, &err));
    assert_true(orr_assets_load(assets, ORR_ASSET_TEXT, NULL, "sub/../a.lua", &again, &err));
    assert_int_equal(text, again);
    assert_int_equal(orr_assets_disk_reads(assets), 1);
    OrrAssetId wide = add_pixels(assets, 2, 1, 9), tall = add_pixels(assets, 1, 2, 9);
    assert_int_not_equal(wide, tall);
    assert_int_equal(add_pixels(assets, 2, 1, 9), wide);

    orr_assets_sweep(assets, is_kept, &tall);
    assert_null(orr_assets_get(assets, wide));
    assert_true(orr_assets_get(assets, tall) && orr_assets_get(assets, text));
    assert_int_equal(add_pixels(assets, 1, 1, 0), wide);
    assert_int_not_equal(add_pixels(assets, 2, 1, 9), wide);
    assert_false(orr_assets_check_room(assets, ORR_MAX_ASSET_BYTES, &err));
    assert_false(orr_assets_load(assets, ORR_ASSET_TEXTURE, NULL, "a.lua", &again, &err));
    assert_non_null(strstr(err.message, "texture 'a.lua': "));
    orr_assets_destroy(assets);
    orr_roots_free(&roots);
}

static void a_snapshot_brings_back_the_version_that_it_named(ORR_UNUSED void **state) {
    OrrRoots roots;
    OrrError err;
    OrrAssetId id;
    OrrAsset *version;
    OrrArenaList arenas = {0};
    size_t bytes = 0;
    open_roots(&roots);
    OrrAssets *assets = orr_assets_create(&roots, &(OrrLog){0}, &err);
    orr_assets_list_arenas(assets, &arenas);
    assert_true(orr_assets_load(assets, ORR_ASSET_TEXT, NULL, "a.lua", &id, &err));
    assert_true(orr_assets_read_again(assets, id, &version, &err) && !version);
    OrrSnapshot *snapshot = orr_snapshot_take(&arenas, NULL, &bytes);
    OrrAssetPins pins = orr_assets_pin(assets);

    put_file("game/a.lua", "edited");
    assert_true(orr_assets_read_again(assets, id, &version, &err));
    orr_assets_replace(assets, id, version);
    assert_string_equal((char *)orr_assets_get(assets, id)->bytes.data, "edited");
    OrrAssetId later = add_pixels(assets, 1, 1, 0);

    orr_assets_begin_restore(assets);
    orr_snapshot_restore(snapshot, &arenas);
    orr_assets_end_restore(assets);
    orr_assets_unpin(&pins);
    assert_string_equal((char *)orr_assets_get(assets, id)->bytes.data, "game");
    assert_null(orr_assets_get(assets, later));
    assert_int_equal(orr_assets_get(assets, id)->references, 1);
    assert_int_equal(version->references, 1);
    orr_asset_release(version);
    orr_snapshot_free(snapshot);
    orr_assets_destroy(assets);
    orr_roots_free(&roots);
    free(arenas.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_loses_its_mark_and_gets_plain_line_ends),
        IN_SCRATCH_FOLDER(writing_a_file_keeps_its_links_and_permissions),
        IN_SCRATCH_FOLDER(a_path_is_tried_beside_its_file_then_in_the_scene_then_the_engine),
        IN_SCRATCH_FOLDER(only_regular_files_inside_the_roots_are_found),
        IN_SCRATCH_FOLDER(equal_assets_share_an_id_and_a_sweep_frees_the_unused),
        IN_SCRATCH_FOLDER(a_snapshot_brings_back_the_version_that_it_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
