/* A client's datablocks. Their files go into a pack in memory, so no name from a server ever meets
 * the file system; on disk they are named by hashes alone. */
#pragma once
#include "asset/store.h"
#include "net/transport/protocol.h"

#define ORR_MAX_DOWNLOADED (2048 * ORR_MB) /* Held at one time. */
#define ORR_DATABLOCK_CACHE (2048 * ORR_MB)

typedef struct OrrOfferedFile {
    char *name;
    uint32_t block; /* Its place in `offered`. */
    uint8_t hash[ORR_HASH_BYTES];
    size_t size, room;
    OrrBytes bytes; /* As much as has come. */
    size_t twin;    /* An earlier file with the same contents, plus one; or 0. */
    bool is_wanted;
} OrrOfferedFile;

typedef struct OrrKnownBlock {
    uint32_t number;
    const OrrAssetKind *kind;
    OrrBlockSource source;
    char *name;
    OrrBytes generated;
} OrrKnownBlock;

/* Set the first three, and zero the rest. */
typedef struct OrrDownload {
    OrrAssets *assets;
    OrrPack *pack;    /* The one that the store reads. */
    const char *host; /* The server's. With NULL, there is no cache. */

    ORR_ARRAY(OrrKnownBlock) known; /* By rising number. */
    ORR_ARRAY(OrrKnownBlock) offered;
    ORR_ARRAY(OrrOfferedFile) files;
    size_t next_file, offered_bytes, generated_bytes;
    size_t wanted_bytes, received_bytes; /* Of the latest offer. */
    size_t all_bytes, cached_count; /* Of every offer: what has come, and the files in the cache. */
    enum { ORR_DOWNLOAD_IDLE, ORR_DOWNLOAD_RECEIVING, ORR_DOWNLOAD_COMPLETE } state;
    size_t cached_bytes, next_trim; /* Written to the cache, in all. */
    bool is_full;                   /* The server has offered more than may be held. */
    OrrPath client_script;
} OrrDownload;

/* False if the message is out of place, or beyond a limit. */
bool orr_download_receive(OrrDownload *download, const OrrMessage *message, const OrrPipe *pipe);
/* Puts a complete offer's files in the pack. Then have the store read again what it holds. */
void orr_download_unpack(OrrDownload *download);
/* After that, loads what is new, and tells the server. */
bool orr_download_finish(OrrDownload *download, const OrrPipe *pipe, OrrError *err);
void orr_download_free(OrrDownload *download);

/* The asset with this number, loaded again if it has been swept. False if there is none. */
bool orr_download_find(OrrDownload *download, uint32_t number, OrrAssetId *out);
