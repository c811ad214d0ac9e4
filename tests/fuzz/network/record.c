/* record-network FOLDER: writes what each end hears in real exchanges, as seeds, in FOLDER/server
 * and FOLDER/client. */
#include "ends.h"
#include "net/transport/cipher.h"

static const char *const scenes[] = {"main.lua", "rig.lua", "surfaces.lua", "files.lua",
                                     "stage.lua"};

/* All that one end has been sent, and how much of it has been delivered. */
typedef struct Tape {
    OrrText records;
    size_t heard;
} Tape;

static size_t add_to_tape(void *user, int channel, const void *data, size_t size) {
    add_record(&((Tape *)user)->records, (Record){(unsigned)channel, {data, size}});
    return size;
}

/* One of `session` and `client` is NULL. */
static void deliver(Tape *tape, OrrSession *session, OrrClient *client) {
    OrrString rest = {orr_text_string(&tape->records) + tape->heard,
                      tape->records.length - tape->heard};
    for (Record record; take_record(&rest, &record);)
        require((session ? orr_session_receive(session, (int)record.kind, record.bytes)
                         : orr_client_receive(client, (int)record.kind, record.bytes)) ==
                    ORR_DISCONNECT_NONE,
                "each end takes what the other sends", "");
    add_record(&tape->records, (Record){.kind = RECORD_TICK});
    tape->heard = tape->records.length;
}

static void save(const char *folder, const char *side, const char *name, OrrText *records) {
    OrrPath within, path;
    OrrError err = {0};
    require(orr_path_join(&within, folder, side) && orr_folder_create(within.text, &err) &&
                orr_path_join(&path, within.text, name) &&
                orr_file_write(path.text, records->data, records->length, &err),
            "a seed is saved", err.message);
    orr_text_free(records);
}

static void record_scene(const char *folder, const char *scene) {
    End server, client;
    Tape up = {0}, down = {0};
    OrrError err = {0};
    end_create(&server, scene);
    end_create(&client, NULL);
    server_start(&server);
    OrrSession *session = orr_server_add(server.server, (OrrPipe){&down, add_to_tape, no_backlog});
    client_start(&client, (OrrPipe){&up, add_to_tape, no_backlog});
    for (int tick = 0; tick < RESTART_TICK + 3; tick++) {
        deliver(&up, session, NULL);
        server_tick(&server, ORR_TICK_SECONDS);
        deliver(&down, NULL, orr_engine_client(client.engine));
        require(client_tick(&client, ORR_TICK_SECONDS, &err), "the link lasts", err.message);
        server.engine->has_failed |= client.engine->has_failed;
    }
    require(client.engine->is_started && !server.engine->has_failed, "the scene runs", scene);
    end_destroy(&client);
    end_destroy(&server);
    save(folder, "client", scene, &down.records);
    if (scene == scenes[0])
        save(folder, "server", scene, &up.records);
    orr_text_free(&up.records);
}

static void record_greeting(const char *folder, const char *name, const char *key) {
    const char *sides[] = {"server", "client"};
    OrrWire hello = {0};
    orr_cipher_greet(&(OrrCipher){0}, key, &hello);
    OrrString bytes = orr_wire_written(&hello);
    for (size_t i = 0; i < ORR_COUNT(sides); i++) {
        OrrText records = {0};
        add_record(&records, (Record){RECORD_GREETING, bytes});
        add_record(&records, (Record){RECORD_SEALED, bytes});
        save(folder, sides[i], name, &records);
    }
    orr_wire_free(&hello);
}

int main(int argc, char **argv) {
    require(argc == 2 && orr_secret_init(&(OrrSecret){0}, NULL, NULL, &(OrrError){0}),
            "usage: record-network FOLDER", "");
    for (size_t i = 0; i < ORR_COUNT(scenes); i++)
        record_scene(argv[1], scenes[i]);
    record_greeting(argv[1], "open-greeting", NULL);
    record_greeting(argv[1], "keyed-greeting", "key");
    return 0;
}
