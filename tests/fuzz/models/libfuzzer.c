/* What libFuzzer calls. FUZZ_FORMAT names the reader. */
#include "core/hash.h"
#include "readers.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
/* NOLINTEND(readability-identifier-naming) */

/* A member of an object, or with no key an item of an array. */
typedef struct Place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Place;

typedef ORR_ARRAY(Place) Places;

static size_t roll(uint64_t *dice, size_t sides) {
    *dice = orr_hash_mix(*dice, 1);
    return *dice % sides;
}

static void list_places(json_t *parent, Places *places) {
    for (size_t i = 0; i < json_array_size(parent); i++) {
        ORR_PUSH(*places, (Place){parent, json_array_get(parent, i), NULL, i});
        list_places(json_array_get(parent, i), places);
    }
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at)) {
        ORR_PUSH(*places, (Place){parent, json_object_iter_value(at), json_object_iter_key(at), 0});
        list_places(json_object_iter_value(at), places);
    }
}

static json_t *odd_number(uint64_t *dice, const json_t *old) {
    static const json_int_t integers[] = {
        -1,   255,   256,   4096,      5120,       5121,       5122,       5123,       5125,
        5126, 65535, 65536, 100000000, 1073741824, 2147483647, 4294967295, 4294967296, INT64_MAX};
    static const double reals[] = {0.5, -0.5, 1e-30, 1e-45, 1e20, 3e38, -3e38, 1e39, 1e300};
    switch (roll(dice, 5)) {
    case 0:
        return json_integer(integers[roll(dice, ORR_COUNT(integers))]);
    case 1:
        return json_real(reals[roll(dice, ORR_COUNT(reals))]);
    case 2:
        return json_integer(json_integer_value(old) % 100000 + (json_int_t)roll(dice, 9) - 4);
    default:
        return json_integer((json_int_t)roll(dice, 1 + roll(dice, 20)));
    }
}

/* Removes a value, adds one from elsewhere beside it, or replaces it. */
static void mutate_place(uint64_t *dice, const Places *places) {
    Place place = places->items[roll(dice, places->count)];
    Place other = places->items[roll(dice, places->count)];
    for (int tries = 0; tries < 40 && json_typeof(other.value) != json_typeof(place.value); tries++)
        other = places->items[roll(dice, places->count)];
    size_t action = roll(dice, 8);
    json_t *value = action == 0 ? NULL
                    : action < 3 || (!json_is_number(place.value) && action < 7)
                        ? json_deep_copy(other.value)
                        : odd_number(dice, place.value);
    const char *key = action == 1 && other.key ? other.key : place.key;
    if (!value)
        place.key ? json_object_del(place.parent, key)
                  : json_array_remove(place.parent, place.index);
    else if (place.key)
        json_object_set_new(place.parent, key, value);
    else
        (action == 1 ? json_array_insert_new : json_array_set_new)(place.parent, place.index,
                                                                   value);
}

/* Random bytes rarely leave JSON well formed, so most changes to it are made to its values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    uint64_t dice = seed;
    size_t old = main_file_size(data, size), rest = size - old, result = 0;
    json_t *root = roll(&dice, 4) ? json_loadb((const char *)data, old, 0, NULL) : NULL;
    if (root && rest > 0 && roll(&dice, 4) == 0) {
        json_decref(root);
        return old + LLVMFuzzerMutate(data + old, rest, rest);
    }
    Places places = {0};
    list_places(root, &places);
    if (places.count > 0) {
        mutate_place(&dice, &places);
        char *text = json_dumps(root, JSON_COMPACT);
        size_t length = text ? strlen(text) : 0;
        if (text && length + rest <= max_size) {
            memmove(data + length, data + old, rest);
            memcpy(data, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
            result = length + rest;
        }
        free(text);
    }
    free(places.items);
    json_decref(root);
    return result ? result : LLVMFuzzerMutate(data, size, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    OrrError err;
    read_input(FUZZ_FORMAT, data, size, &err);
    return 0;
}
