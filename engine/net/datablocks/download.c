#include "net/datablocks/download.h"
#include "core/hash.h"
#include "net/datablocks/generated.h"
#include "platform/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIM_INTERVAL (16 * ORR_MB) /* A trim lists the whole cache. */

/* The host is part of the name, so that no server can tell what another has sent. */
static bool cache_path(const OrrDownload *download, const OrrOfferedFile *file, OrrPath *out) {
    uint8_t hashes[2][ORR_HASH_BYTES], key[ORR_HASH_BYTES];
    char name[2 * ORR_HASH_BYTES + 1];
    if (!download->host)
        return false;
    memcpy(hashes[0], file->hash, ORR_HASH_BYTES);
    orr_content_hash(download->host, strlen(download->host), hashes[1]);
    orr_content_hash(hashes, sizeof hashes, key);
    for (size_t i = 0; i < ORR_HASH_BYTES; i++)
        snprintf(name + 2 * i, 3, "%02x", key[i]);
    return orr_cache_path("datablocks", name, out);
}

static bool has_right_contents(const OrrOfferedFile *file) {
    uint8_t hash[ORR_HASH_BYTES];
    orr_content_hash(file->bytes.data, file->bytes.size, hash);
    return file->bytes.size == file->size && memcmp(hash, file->hash, sizeof hash) == 0;
}

static bool read_cached(const OrrDownload *download, OrrOfferedFile *file) {
    OrrPath path;
    if (cache_path(download, file, &path) && orr_cache_read(&path, file->size, &file->bytes) &&
        has_right_contents(file))
        return true;
    orr_bytes_free(&file->bytes);
    return false;
}

static int compare_numbers(const void *number, const void *block) {
    uint32_t a = *(const uint32_t *)number, b = ((const OrrKnownBlock *)block)->number;
    return (a > b) - (a < b);
}

static OrrKnownBlock *find_known(const OrrDownload *download, uint32_t number) {
    return download->known.count ? bsearch(&number, download->known.items, download->known.count,
                                           sizeof(OrrKnownBlock), compare_numbers)
                                 : NULL;
}

static void free_block(OrrDownload *download, OrrKnownBlock *block) {
    download->generated_bytes -= block->generated.size;
    orr_bytes_free(&block->generated);
    free(block->name);
    block->name = NULL;
}

/* Names count too, so that nothing a server says can grow without bound. */
static bool make_room(OrrDownload *download, const OrrMessage *message, size_t size) {
    download->offered_bytes += size + strlen(message->name.text) + sizeof(OrrOfferedFile);
    download->is_full =
        download->offered_bytes + download->generated_bytes + download->pack->bytes >
        ORR_MAX_DOWNLOADED;
    return !download->is_full;
}

static bool take_block(OrrDownload *download, const OrrMessage *message) {
    size_t count = download->offered.count, known = download->known.count;
    uint32_t last = count ? download->offered.items[count - 1].number : 0;
    if (message->number > UINT32_MAX || message->number < ORR_FIRST_LOADED_ASSET ||
        message->number <= last || count + known >= 2 * (size_t)ORR_MAX_ASSETS ||
        !orr_assets_kind(download->assets, message->asset_kind) ||
        !make_room(download, message, 0) ||
        (known && message->number < download->known.items[known - 1].number &&
         !find_known(download, (uint32_t)message->number)))
        return false;
    ORR_PUSH(download->offered,
             (OrrKnownBlock){(uint32_t)message->number,
                             orr_assets_kind(download->assets, message->asset_kind),
                             message->source, .name = orr_strdup(message->name.text)});
    return true;
}

static bool take_file(OrrDownload *download, const OrrMessage *message) {
    if (!download->offered.count || message->number > ORR_MAX_ASSET_FILE ||
        download->files.count == ORR_MAX_OFFERED_FILES ||
        !make_room(download, message, message->number))
        return false;
    OrrOfferedFile file = {orr_strdup(message->name.text), (uint32_t)download->offered.count - 1,
                           .size = message->number};
    memcpy(file.hash, message->hash, sizeof file.hash);
    ORR_PUSH(download->files, file);
    return true;
}

static void seek_wanted(OrrDownload *download) {
    while (download->next_file < download->files.count &&
           !download->files.items[download->next_file].is_wanted)
        download->next_file++;
    download->state = download->next_file < download->files.count ? ORR_DOWNLOAD_RECEIVING
                                                                  : ORR_DOWNLOAD_COMPLETE;
}

static bool is_in_pack(const OrrDownload *download, OrrOfferedFile *file) {
    const OrrPackedFile *held = orr_pack_get(download->pack, file->name);
    if (!held || held->bytes.size != file->size)
        return false;
    file->bytes = held->bytes;
    file->bytes = has_right_contents(file) ? orr_bytes_copy(held->bytes) : (OrrBytes){0};
    return file->bytes.data;
}

static void ask_for_files(OrrDownload *download, const OrrPipe *pipe) {
    uint8_t *bits = orr_alloc(download->files.count / 8 + 1, 1);
    OrrMap firsts = {0};
    download->wanted_bytes = download->received_bytes = download->next_file = 0;
    for (size_t i = 0; i < download->files.count; i++) {
        OrrOfferedFile *file = &download->files.items[i];
        uint64_t *first =
            orr_map_at(&firsts, orr_hash_bytes(file->size, file->hash, sizeof file->hash));
        if ((file->twin = *first))
            continue;
        *first = i + 1;
        bool is_held = is_in_pack(download, file);
        bool is_cached = !is_held && read_cached(download, file);
        file->is_wanted = !is_held && !is_cached;
        bits[i / 8] |= (uint8_t)(file->is_wanted << i % 8);
        download->wanted_bytes += file->is_wanted ? file->size : 0;
        download->cached_count += is_cached;
    }
    orr_pipe_say(pipe, &(OrrMessage){ORR_MESSAGE_WANT,
                                     .bytes = {(const char *)bits, download->files.count / 8 + 1}});
    orr_map_free(&firsts);
    free(bits);
    seek_wanted(download);
}

static bool take_chunk(OrrDownload *download, OrrString chunk) {
    OrrOfferedFile *file = &download->files.items[download->next_file];
    OrrPath path;
    if (chunk.length > file->size - file->bytes.size)
        return false;
    /* Memory is taken as the bytes come, not as they are promised. */
    if (!file->bytes.data || file->bytes.size + chunk.length > file->room) {
        file->room = ORR_MIN(2 * (file->bytes.size + chunk.length), file->size);
        file->bytes.data = orr_realloc(file->bytes.data, file->room + 1, 1);
    }
    memcpy(file->bytes.data + file->bytes.size, chunk.text, chunk.length);
    file->bytes.data[file->bytes.size + chunk.length] = '\0';
    download->received_bytes += chunk.length;
    download->all_bytes += chunk.length;
    if ((file->bytes.size += chunk.length) < file->size)
        return true;
    if (!has_right_contents(file))
        return false;
    if (cache_path(download, file, &path) &&
        orr_file_write(path.text, file->bytes.data, file->size, &(OrrError){0}))
        download->cached_bytes += file->size + ORR_CACHE_FILE_OVERHEAD;
    download->next_file++;
    seek_wanted(download);
    return true;
}

bool orr_download_receive(OrrDownload *download, const OrrMessage *message, const OrrPipe *pipe) {
    OrrKnownBlock *block;
    if (download->state !=
        (message->kind == ORR_MESSAGE_CHUNK ? ORR_DOWNLOAD_RECEIVING : ORR_DOWNLOAD_IDLE))
        return false;
    switch (message->kind) {
    case ORR_MESSAGE_DATABLOCK:
        return take_block(download, message);
    case ORR_MESSAGE_FILE:
        return take_file(download, message);
    case ORR_MESSAGE_RETIRE: /* Its files stay in the pack, since a ghost may still show them. */
        if ((block = find_known(download, (uint32_t)message->number)))
            free_block(download, block);
        return block;
    case ORR_MESSAGE_OFFER_END:
        download->client_script = message->name;
        ask_for_files(download, pipe);
        return true;
    case ORR_MESSAGE_CHUNK:
        return take_chunk(download, message->bytes);
    default:
        return false;
    }
}

static void free_files(OrrDownload *download) {
    while (download->files.count) {
        OrrOfferedFile *file = &download->files.items[--download->files.count];
        free(file->name);
        orr_bytes_free(&file->bytes);
    }
    download->offered_bytes = 0;
}

void orr_download_unpack(OrrDownload *download) {
    /* Backwards, so that a twin is still there. */
    for (size_t i = download->files.count; i-- > 0;) {
        OrrOfferedFile *file = &download->files.items[i];
        OrrKnownBlock *block = &download->offered.items[file->block];
        if (file->twin)
            file->bytes = orr_bytes_copy(download->files.items[file->twin - 1].bytes);
        if (block->source == ORR_BLOCK_FILES) {
            orr_pack_put(download->pack, file->name, &file->bytes);
        } else if (block->source == ORR_BLOCK_ALIAS) {
            orr_pack_alias(download->pack, block->name, (const char *)file->bytes.data);
        } else if (!block->generated.data) {
            block->generated = file->bytes;
            download->generated_bytes += file->size;
            file->bytes = (OrrBytes){0};
        }
    }
    free_files(download);
    if (download->cached_bytes > download->next_trim) {
        orr_cache_trim("datablocks", ORR_DATABLOCK_CACHE);
        download->next_trim = download->cached_bytes + TRIM_INTERVAL;
    }
}

static bool load_part(OrrAssets *assets, const OrrKnownBlock *block, OrrAssetId *out,
                      OrrError *err) {
    char *model = orr_strdup(block->name), *sign = strrchr(model, '#');
    if (sign)
        *sign = '\0';
    bool ok = orr_assets_load(assets, ORR_ASSET_MODEL, NULL, model, out, err);
    free(model);
    /* A part that a save took out of its model may linger on the server. */
    *out = orr_assets_find_named(assets, block->kind, block->name);
    return ok;
}

static bool load(OrrAssets *assets, const OrrKnownBlock *block, OrrAssetId *out, OrrError *err) {
    *out = 0;
    if (block->source == ORR_BLOCK_ALIAS)
        return true;
    if (block->source == ORR_BLOCK_FILES)
        return orr_assets_load(assets, block->kind, NULL, block->name, out, err);
    if ((*out = orr_assets_find_named(assets, block->kind, block->name)))
        return true;
    if (block->source == ORR_BLOCK_PART)
        return load_part(assets, block, out, err);
    if (orr_generated_unpack(assets, block->kind, block->generated, out, err))
        return true;
    return ORR_FAIL_IN(err, "'%s'", block->name);
}

bool orr_download_finish(OrrDownload *download, const OrrPipe *pipe, OrrError *err) {
    bool ok = true;
    for (size_t i = 0; i < download->offered.count; i++) {
        const OrrKnownBlock *block = &download->offered.items[i];
        OrrKnownBlock *old = find_known(download, block->number);
        OrrAssetId id;
        ok = ok && load(download->assets, block, &id, err);
        if (old) {
            free_block(download, old);
            *old = *block;
        } else {
            ORR_PUSH(download->known, *block);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < download->known.count; i++)
        if (download->known.items[i].name)
            download->known.items[kept++] = download->known.items[i];
    download->known.count = kept;
    download->offered.count = 0;
    download->state = ORR_DOWNLOAD_IDLE;
    if (ok)
        orr_pipe_say(pipe, &(OrrMessage){.kind = ORR_MESSAGE_READY});
    return ok;
}

void orr_download_free(OrrDownload *download) {
    free_files(download);
    while (download->known.count)
        free_block(download, &download->known.items[--download->known.count]);
    while (download->offered.count)
        free_block(download, &download->offered.items[--download->offered.count]);
    free(download->known.items);
    free(download->offered.items);
    free(download->files.items);
}

bool orr_download_find(OrrDownload *download, uint32_t number, OrrAssetId *out) {
    const OrrKnownBlock *block = find_known(download, number);
    *out = number;
    return number < ORR_FIRST_LOADED_ASSET ||
           (block && block->name && load(download->assets, block, out, &(OrrError){0}));
}
