/* The handshake that opens a link and, if there is a key, the encryption of all that follows.
 *
 * It is a password-authenticated key exchange after CPace: Diffie-Hellman in ristretto255, from a
 * generator that the key chooses, so whoever lacks the key can test one guess for each handshake
 * and none offline. The session keys are hashed under the key once Argon2id has stretched that with
 * the server's salt, which makes each such guess costly. The client speaks first under them, so one
 * with a wrong key is sent nothing. */
#pragma once
#include "net/transport/protocol.h"

enum { ORR_SEAL_KEY_BYTES = 32, ORR_SEAL_SALT_BYTES = 16, ORR_SEAL_OVERHEAD = 16 + 6 };

typedef struct OrrSecret {
    bool is_set;
    uint8_t salt[ORR_SEAL_SALT_BYTES], stretched[ORR_SEAL_KEY_BYTES];
    uint8_t generator[ORR_SEAL_KEY_BYTES];
} OrrSecret;

/* Readies libsodium. `key` may be NULL. With no `salt`, it picks one. */
bool orr_secret_init(OrrSecret *secret, const char *key, const uint8_t *salt, OrrError *err);

/* One end of one link. Zeroed is new. */
typedef struct OrrSeal {
    bool is_open, is_keyed;
    uint8_t public_key[ORR_SEAL_KEY_BYTES], secret_key[ORR_SEAL_KEY_BYTES];
    uint8_t sending[ORR_SEAL_KEY_BYTES], receiving[ORR_SEAL_KEY_BYTES];
    uint64_t sent[ORR_CHANNEL_COUNT], received[ORR_CHANNEL_COUNT];
    bool seen[ORR_CHANNEL_COUNT][ORR_ACK_SPAN]; /* Of an unreliable channel's latest. */
} OrrSeal;

/* The client writes a hello, the server answers it, and the client takes the answer. */
void orr_seal_greet(OrrSeal *seal, const char *key, OrrWire *hello);
OrrParting orr_seal_answer(OrrSeal *seal, const OrrSecret *secret, OrrString hello,
                           OrrWire *answer);
OrrParting orr_seal_take_answer(OrrSeal *seal, const char *key, OrrString answer);

/* `out` has room for ORR_SEAL_OVERHEAD more. Returns the size. */
size_t orr_seal_close(OrrSeal *seal, int channel, const void *data, size_t size, uint8_t *out);

typedef enum OrrUnsealed { ORR_UNSEALED, ORR_REPEATED, ORR_FORGED } OrrUnsealed;

/* It works in place. */
OrrUnsealed orr_seal_open(OrrSeal *seal, int channel, uint8_t *data, size_t size, OrrString *out);
