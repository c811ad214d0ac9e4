/* The handshake that opens a link and, if there is a key, the encryption of all that follows.
 *
 * It is a password-authenticated key exchange after CPace: Diffie-Hellman in ristretto255, from a
 * generator that the key chooses, so whoever lacks the key can test one guess for each handshake
 * and none offline. The session keys are hashed under the key once Argon2id has stretched that with
 * the server's salt, which makes each such guess costly. The client speaks first under them, so one
 * with a wrong key is sent nothing. */
#pragma once
#include "net/transport/protocol.h"

enum { ORR_CIPHER_KEY_BYTES = 32, ORR_CIPHER_SALT_BYTES = 16, ORR_CIPHER_OVERHEAD = 16 + 6 };

typedef struct OrrSecret {
    bool is_set;
    uint8_t salt[ORR_CIPHER_SALT_BYTES], stretched[ORR_CIPHER_KEY_BYTES];
    uint8_t generator[ORR_CIPHER_KEY_BYTES];
} OrrSecret;

/* Readies libsodium. `key` may be NULL. With no `salt`, it picks one. */
bool orr_secret_init(OrrSecret *secret, const char *key, const uint8_t *salt, OrrError *err);

/* One end of one link. Zeroed is new. */
typedef struct OrrCipher {
    bool is_open, is_keyed;
    uint8_t public_key[ORR_CIPHER_KEY_BYTES], secret_key[ORR_CIPHER_KEY_BYTES];
    uint8_t sending[ORR_CIPHER_KEY_BYTES], receiving[ORR_CIPHER_KEY_BYTES];
    uint64_t sent[ORR_CHANNEL_COUNT], received[ORR_CHANNEL_COUNT];
    bool seen[ORR_CHANNEL_COUNT][ORR_ACK_SPAN]; /* Of an unreliable channel's latest. */
} OrrCipher;

/* The client writes a hello, the server answers it, and the client takes the answer. */
void orr_cipher_greet(OrrCipher *cipher, const char *key, OrrWire *hello);
OrrDisconnectReason orr_cipher_answer(OrrCipher *cipher, const OrrSecret *secret, OrrString hello,
                                      OrrWire *answer);
OrrDisconnectReason orr_cipher_take_answer(OrrCipher *cipher, const char *key, OrrString answer);

/* `out` has room for ORR_CIPHER_OVERHEAD more. Returns the size. */
size_t orr_cipher_close(OrrCipher *cipher, int channel, const void *data, size_t size,
                        uint8_t *out);

typedef enum OrrUnsealed { ORR_UNSEALED, ORR_REPEATED, ORR_FORGED } OrrUnsealed;

/* It works in place. */
OrrUnsealed orr_cipher_open(OrrCipher *cipher, int channel, uint8_t *data, size_t size,
                            OrrString *out);
