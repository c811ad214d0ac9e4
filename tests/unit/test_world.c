/* Entities, their handles, hierarchy, names and components. */
#include "world/entity_image.h"
#include "world/names.h"
#include "world_fixture.h"

#include <stdio.h>
#include <stdlib.h>

static int set_up(void **state) {
    *state = new_world(NULL);
    return 0;
}

static int tear_down(void **state) {
    orr_world_destroy(*state);
    return 0;
}

static void a_stale_handle_is_refused_after_its_index_is_used_again(void **state) {
    OrrWorld *world = *state;
    OrrError err;
    OrrEntity old = new_entity(world, NULL, ORR_ROOT), child = new_entity(world, NULL, old);
    orr_entity_destroy(world, old);
    OrrEntity fresh = new_entity(world, NULL, ORR_ROOT);
    assert_int_equal(fresh.index, old.index);
    assert_false(orr_entity_is_alive(world, old) || orr_entity_is_alive(world, child));
    assert_false(orr_entity_is_alive(world, (OrrEntity){UINT32_MAX, 1}));
    assert_false(orr_entity_set_parent(world, fresh, old, false, &err));
    assert_int_equal(err.code, ORR_ERROR_STALE);
}

static void an_index_whose_generations_are_spent_is_retired(void **state) {
    OrrWorld *world = *state;
    OrrEntity last = {3, (1U << ORR_GENERATION_BITS) - 1};
    assert_true(orr_entity_create_as(world, NULL, last, &(OrrError){0}));
    orr_entity_destroy(world, last);
    for (int i = 0; i < 5; i++)
        assert_int_not_equal(new_entity(world, NULL, ORR_ROOT).index, last.index);
    assert_int_equal(world->state->index_count, 7);
}

static void a_chain_100000_deep_refuses_a_cycle_and_is_placed_and_destroyed(void **state) {
    OrrWorld *world = *state;
    OrrError err;
    OrrEntity top = new_entity(world, NULL, ORR_ROOT), leaf = top;
    for (int i = 0; i < 100000; i++)
        orr_entity_set_position(world, leaf = new_entity(world, NULL, leaf), (float[]){1, 0, 0});
    assert_false(orr_entity_set_parent(world, top, leaf, false, &err));
    assert_int_equal(err.code, ORR_ERROR_CYCLE);
    assert_true(orr_entity_is_none(orr_entity_parent(world, top)));
    assert_near(orr_entity_matrix(world, leaf)->rows[0][3], 100000, 0);
    orr_entity_set_position(world, top, (float[]){5, 0, 0});
    orr_transforms_update(world);
    assert_near(world->matrices[leaf.index].rows[0][3], 100005, 0);
    orr_entity_destroy(world, top);
    assert_int_equal(world->state->entity_count, 0);
}

static void keeping_the_world_transform_works_under_a_mirror(void **state) {
    OrrWorld *world = *state;
    OrrEntity parent = new_entity(world, NULL, ORR_ROOT), child = new_entity(world, NULL, ORR_ROOT);
    orr_entity_set_euler(world, parent, (float[]){20, 130, -70});
    orr_entity_set_scale(world, parent, (float[]){3, -3, 3});
    orr_entity_set_position(world, child, (float[]){1, 2, 3});
    orr_entity_set_euler(world, child, (float[]){90, 10, 0});
    orr_entity_set_scale(world, child, (float[]){1, 2, 0});
    OrrMatrix before = *orr_entity_matrix(world, child);
    assert_true(orr_entity_set_parent(world, child, parent, true, &(OrrError){0}));
    for (int i = 0; i < 12; i++)
        assert_near(orr_entity_matrix(world, child)->rows[i / 4][i % 4], before.rows[i / 4][i % 4],
                    1e-5);
}

static bool add_digit(void *user, OrrEntity entity) {
    *(uint32_t *)user = *(uint32_t *)user * 10 + entity.index;
    return true;
}

/* The indices of the matches, as the digits of a number. */
static uint32_t found(const OrrWorld *world, OrrEntity top, const char *path) {
    uint32_t digits = 0;
    orr_world_find(world, top, path, add_digit, &digits);
    return digits;
}

static void a_path_finds_every_match_oldest_first(void **state) {
    OrrWorld *world = *state;
    OrrEntity left = new_entity(world, "arm", ORR_ROOT), right = new_entity(world, "arm", ORR_ROOT);
    OrrEntity hand = new_entity(world, "hand", right);
    new_entity(world, "hand", left);
    new_entity(world, "thumb", hand);
    assert_int_equal(found(world, ORR_ROOT, "hand"), 34);
    assert_int_equal(found(world, ORR_ROOT, "arm/hand"), 43);
    assert_int_equal(found(world, ORR_ROOT, "arm/hand/thumb"), 5);
    assert_int_equal(found(world, left, "hand"), 4);
    static const char *const nothing[] = {"", "/", "arm/", "arm/thumb", "Arm", "ar"};
    for (size_t i = 0; i < ORR_COUNT(nothing); i++)
        assert_int_equal(found(world, ORR_ROOT, nothing[i]), 0);
    assert_false(orr_entity_create(world, "a/b", &hand, &(OrrError){0}));
    orr_entity_destroy(world, right);
    assert_int_equal(found(world, ORR_ROOT, "hand"), 4);
    assert_int_equal(world->state->entity_count, 2);
}

static void names_and_components_stay_with_their_entities_in_a_copy_too(void **state) {
    enum { COUNT = 3000 };
    OrrWorld *world = *state, *copy = new_world(NULL);
    OrrError err;
    char name[16];
    for (uint32_t i = 1; i <= COUNT; i++) {
        snprintf(name, sizeof name, "e%u", i);
        OrrEntity entity = new_entity(world, name, ORR_ROOT);
        ((OrrNet *)orr_component_add(world, entity, ORR_COMPONENT_NET, &err))->priority = (float)i;
    }
    for (uint32_t i = 3; i <= COUNT; i += 3)
        orr_entity_destroy(world, orr_entity_at(world, i));
    assert_true(orr_world_copy(copy, world, &err));
    orr_entity_destroy(world, ORR_ROOT);
    assert_int_equal(world->state->name_count, 0);
    assert_int_equal(orr_component_list(world, ORR_COMPONENT_NET).count, 0);
    assert_non_null(orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER));
    for (uint32_t i = 1; i <= COUNT; i++) {
        snprintf(name, sizeof name, "e%u", i);
        assert_int_equal(found(copy, ORR_ROOT, name), i % 3 ? i : 0);
        const OrrNet *net = orr_component_get(copy, orr_entity_at(copy, i), ORR_COMPONENT_NET);
        assert_near(net ? net->priority : 0, i % 3 ? i : 0, 0);
    }
    orr_world_destroy(copy);
}

static void an_asset_is_in_use_until_the_last_field_lets_go(void **state) {
    OrrWorld *world = *state;
    OrrError err;
    OrrEntity a = new_entity(world, NULL, ORR_ROOT), b = new_entity(world, NULL, ORR_ROOT);
    const OrrField *maps = orr_material_map_fields;
    const OrrValue texture = {.type = ORR_TYPE_TEXTURE, .asset = 77};
    assert_false(orr_world_uses_asset(world, 77));
    assert_true(orr_field_set(world, a, ORR_COMPONENT_MATERIAL, &maps[0], &texture, &err));
    assert_true(orr_field_set(world, a, ORR_COMPONENT_MATERIAL, &maps[1], &texture, &err));
    assert_true(orr_field_set(world, b, ORR_COMPONENT_MATERIAL, &maps[0], &texture, &err));
    orr_entity_destroy(world, a);
    assert_true(orr_world_uses_asset(world, 77));
    assert_true(orr_field_set(world, b, ORR_COMPONENT_MATERIAL, &maps[0], &(OrrValue){0}, &err));
    assert_false(orr_world_uses_asset(world, 77));
}

static void an_image_aligns_its_components_to_16_wherever_it_lies(void **state) {
    OrrWorld *world = *state;
    OrrError err;
    OrrEntity entity = new_entity(world, "lamp", ORR_ROOT);
    const OrrComponentId ids[] = {ORR_COMPONENT_MESH, ORR_COMPONENT_MATERIAL, ORR_COMPONENT_LIGHT,
                                  ORR_COMPONENT_NET};
    for (size_t i = 0; i < ORR_COUNT(ids); i++)
        assert_non_null(orr_component_add(world, entity, ids[i], &err));
    for (size_t offset = 0; offset <= 8; offset += 8) {
        char *block = orr_alloc(offset + orr_entity_image_size(world, entity), 1);
        OrrEntityImage *image = (OrrEntityImage *)(block + offset);
        orr_entity_image_take(world, entity, image);
        for (size_t i = 0; i < ORR_COUNT(ids); i++) {
            const void *copy = orr_entity_image_component(world, image, ids[i]);
            assert_int_equal((uintptr_t)copy % 16, 0);
            assert_memory_equal(copy, orr_component_get(world, entity, ids[i]),
                                world->pools[ids[i]].type->size);
        }
        assert_null(orr_entity_image_component(world, image, ORR_COMPONENT_CAMERA));
        assert_string_equal(orr_entity_image_name(world, image), "lamp");
        assert_true(orr_entity_image_is_current(world, entity, image));
        free(block);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_stale_handle_is_refused_after_its_index_is_used_again),
        TEST(an_index_whose_generations_are_spent_is_retired),
        TEST(a_chain_100000_deep_refuses_a_cycle_and_is_placed_and_destroyed),
        TEST(keeping_the_world_transform_works_under_a_mirror),
        TEST(a_path_finds_every_match_oldest_first),
        TEST(names_and_components_stay_with_their_entities_in_a_copy_too),
        TEST(an_asset_is_in_use_until_the_last_field_lets_go),
        TEST(an_image_aligns_its_components_to_16_wherever_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
