#include "net/datablocks/upload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINGER_SECONDS 0.5

enum { MOST_BACKLOG = 512 << 10 };

static void say(const OrrPipe *pipe, OrrMessage *message, const char *name) {
    snprintf(message->name.text, sizeof message->name.text, "%s", name);
    orr_pipe_say(pipe, message);
}

static void offer_block(OrrUpload *upload, OrrDatablock *block, const OrrPipe *pipe) {
    block->references++;
    ORR_PUSH(upload->blocks, block);
    say(pipe,
        &(OrrMessage){ORR_MESSAGE_DATABLOCK, block->number, block->kind_number,
                      .source = block->source},
        block->name);
    for (size_t i = 0; i < block->files.count; i++) {
        const OrrServedFile *file = &block->files.items[i];
        OrrMessage message = {ORR_MESSAGE_FILE, .number = file->bytes.size};
        memcpy(message.hash, file->hash, sizeof message.hash);
        say(pipe, &message, file->name);
    }
}

/* A mesh that changes in every frame is gone by the time that it has arrived, and is to be shown
 * even so. So the client keeps each block a little longer than the catalog does. */
static void retire(OrrUpload *upload, const OrrCatalog *catalog, const OrrPipe *pipe, double now) {
    size_t kept = 0;
    for (size_t i = 0, at = 0; i < upload->numbers.count; i++) {
        OrrOfferedNumber offered = upload->numbers.items[i];
        while (at < catalog->blocks.count && catalog->blocks.items[at]->number < offered.number)
            at++;
        if (!offered.gone_at &&
            (at == catalog->blocks.count || catalog->blocks.items[at]->number != offered.number))
            offered.gone_at = now;
        if (offered.gone_at && (!offered.is_generated || now - offered.gone_at > LINGER_SECONDS))
            say(pipe, &(OrrMessage){ORR_MESSAGE_RETIRE, .number = offered.number}, "");
        else
            upload->numbers.items[kept++] = offered;
    }
    upload->numbers.count = kept;
}

void orr_upload_offer(OrrUpload *upload, const OrrCatalog *catalog, const OrrPipe *pipe,
                      double now) {
    if (upload->state != ORR_UPLOAD_IDLE || upload->revision == catalog->revision)
        return;
    retire(upload, catalog, pipe, now);
    for (size_t i = 0; i < catalog->blocks.count; i++) {
        OrrDatablock *block = catalog->blocks.items[i];
        if (block->number >= upload->offered_end)
            ORR_PUSH(upload->numbers,
                     (OrrOfferedNumber){block->number, block->source == ORR_BLOCK_GENERATED});
        if (block->revision > upload->revision)
            offer_block(upload, block, pipe);
    }
    say(pipe, &(OrrMessage){.kind = ORR_MESSAGE_OFFER_END}, catalog->client_script.text);
    upload->revision = catalog->revision;
    upload->offered_end = ORR_FIRST_LOADED_ASSET + catalog->next_number;
    upload->state = ORR_UPLOAD_OFFERED;
}

void orr_upload_send(OrrUpload *upload, const OrrPipe *pipe) {
    while (upload->next_wanted < upload->wanted.count && pipe->backlog(pipe->user) < MOST_BACKLOG) {
        OrrBytes file = upload->wanted.items[upload->next_wanted]->bytes;
        OrrString chunk = {(const char *)file.data + upload->bytes_sent,
                           ORR_MIN(file.size - upload->bytes_sent, ORR_CHUNK_BYTES)};
        say(pipe, &(OrrMessage){ORR_MESSAGE_CHUNK, .bytes = chunk}, "");
        if ((upload->bytes_sent += chunk.length) == file.size) {
            upload->next_wanted++;
            upload->bytes_sent = 0;
        }
    }
}

static void end_offer(OrrUpload *upload) {
    while (upload->blocks.count)
        orr_datablock_release(upload->blocks.items[--upload->blocks.count]);
    upload->wanted.count = upload->next_wanted = 0;
    upload->state = ORR_UPLOAD_IDLE;
}

bool orr_upload_receive(OrrUpload *upload, const OrrMessage *message) {
    if (message->kind == ORR_MESSAGE_READY && upload->state == ORR_UPLOAD_SENDING &&
        upload->next_wanted == upload->wanted.count) {
        end_offer(upload);
        upload->ready_end = upload->offered_end;
        upload->ready_revision = upload->revision;
        return true;
    }
    if (message->kind != ORR_MESSAGE_WANT || upload->state != ORR_UPLOAD_OFFERED)
        return false;
    const uint8_t *bits = (const uint8_t *)message->bytes.text;
    size_t place = 0;
    for (size_t i = 0; i < upload->blocks.count; i++)
        for (size_t j = 0; j < upload->blocks.items[i]->files.count; j++, place++)
            if (place / 8 < message->bytes.length && bits[place / 8] >> place % 8 & 1)
                ORR_PUSH(upload->wanted, &upload->blocks.items[i]->files.items[j]);
    upload->state = ORR_UPLOAD_SENDING;
    return true;
}

void orr_upload_free(OrrUpload *upload) {
    end_offer(upload);
    free(upload->numbers.items);
    free(upload->blocks.items);
    free(upload->wanted.items);
}
