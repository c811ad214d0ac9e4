#include "net/transport/cipher.h"

#include <sodium.h>
#include <string.h>

#define MAGIC 0x5952524FU /* "ORRY" */

enum { COUNTER_BYTES = 6, TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES };

_Static_assert(ORR_CIPHER_KEY_BYTES == crypto_core_ristretto255_BYTES, "a public key fits");
_Static_assert(ORR_CIPHER_KEY_BYTES == crypto_core_ristretto255_SCALARBYTES, "a secret key fits");
_Static_assert(ORR_CIPHER_KEY_BYTES == crypto_aead_chacha20poly1305_ietf_KEYBYTES,
               "a session key fits");
_Static_assert(ORR_CIPHER_SALT_BYTES == crypto_pwhash_SALTBYTES, "a salt fits");
_Static_assert(ORR_CIPHER_OVERHEAD == COUNTER_BYTES + TAG_BYTES, "a sealed message fits");

typedef struct Greeting {
    uint32_t magic, version;
    bool has_key;
    uint8_t public_key[ORR_CIPHER_KEY_BYTES], salt[ORR_CIPHER_SALT_BYTES];
} Greeting;

static OrrSecret unstretched_secret(const char *key) {
    static const uint8_t purpose[] = "Orrery's generator";
    OrrSecret secret = {.is_set = key};
    uint8_t hash[crypto_core_ristretto255_HASHBYTES];
    if (key) {
        crypto_generichash(hash, sizeof hash, (const uint8_t *)key, strlen(key), purpose,
                           sizeof purpose);
        crypto_core_ristretto255_from_hash(secret.generator, hash);
        sodium_memzero(hash, sizeof hash);
    }
    return secret;
}

bool orr_secret_init(OrrSecret *secret, const char *key, const uint8_t *salt, OrrError *err) {
    if (sodium_init() < 0)
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "libsodium could not start");
    *secret = unstretched_secret(key);
    if (salt)
        memcpy(secret->salt, salt, sizeof secret->salt);
    else if (key)
        randombytes_buf(secret->salt, sizeof secret->salt);
    return !key ||
           crypto_pwhash(secret->stretched, sizeof secret->stretched, key, strlen(key),
                         secret->salt, 2, 64 * ORR_MB, crypto_pwhash_ALG_ARGON2ID13) == 0 ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "there is not enough memory to prepare the key");
}

/* Every version must begin its greeting with the same two numbers. */
static void wire_greeting(OrrWire *wire, Greeting *greeting) {
    greeting->magic = (uint32_t)orr_wire_bits(wire, MAGIC, 32);
    greeting->version = (uint32_t)orr_wire_bits(wire, ORR_PROTOCOL_VERSION, 16);
    if ((greeting->has_key = orr_wire_flag(wire, greeting->has_key))) {
        orr_wire_block(wire, greeting->public_key, sizeof greeting->public_key);
        orr_wire_block(wire, greeting->salt, sizeof greeting->salt);
    }
}

static void write_greeting(OrrCipher *cipher, const OrrSecret *secret, OrrWire *wire) {
    Greeting greeting = {.has_key = cipher->is_keyed = secret->is_set};
    if (cipher->is_keyed) {
        crypto_core_ristretto255_scalar_random(cipher->secret_key);
        if (crypto_scalarmult_ristretto255(cipher->public_key, cipher->secret_key,
                                           secret->generator))
            sodium_memzero(cipher->public_key,
                           sizeof cipher->public_key); /* The other refuses it. */
    }
    memcpy(greeting.public_key, cipher->public_key, sizeof greeting.public_key);
    memcpy(greeting.salt, secret->salt, sizeof greeting.salt);
    wire_greeting(wire, &greeting);
}

static OrrDisconnectReason read_greeting(OrrString bytes, Greeting *out) {
    OrrWire wire = orr_wire_reader(bytes.text, bytes.length);
    *out = (Greeting){0};
    wire_greeting(&wire, out);
    if (out->magic == MAGIC && out->version != ORR_PROTOCOL_VERSION)
        return ORR_DISCONNECT_VERSION;
    return out->magic == MAGIC && orr_wire_is_done(&wire) ? ORR_DISCONNECT_NONE
                                                          : ORR_DISCONNECT_MALFORMED;
}

static OrrDisconnectReason agree(OrrCipher *cipher, const OrrSecret *secret, const Greeting *other,
                                 bool is_server) {
    if (cipher->is_keyed) {
        struct {
            uint8_t point[ORR_CIPHER_KEY_BYTES], ends[2][ORR_CIPHER_KEY_BYTES], is_from_server;
        } shared;
        if (crypto_scalarmult_ristretto255(shared.point, cipher->secret_key, other->public_key) !=
            0)
            return ORR_DISCONNECT_MALFORMED;
        memcpy(shared.ends[is_server], cipher->public_key, ORR_CIPHER_KEY_BYTES);
        memcpy(shared.ends[!is_server], other->public_key, ORR_CIPHER_KEY_BYTES);
        for (shared.is_from_server = 0; shared.is_from_server < 2; shared.is_from_server++)
            crypto_generichash(shared.is_from_server == is_server ? cipher->sending
                                                                  : cipher->receiving,
                               ORR_CIPHER_KEY_BYTES, (const uint8_t *)&shared, sizeof shared,
                               secret->stretched, sizeof secret->stretched);
        sodium_memzero(&shared, sizeof shared);
        sodium_memzero(cipher->secret_key, sizeof cipher->secret_key);
    }
    cipher->is_open = true;
    return ORR_DISCONNECT_NONE;
}

void orr_cipher_greet(OrrCipher *cipher, const char *key, OrrWire *hello) {
    OrrSecret secret = unstretched_secret(key);
    write_greeting(cipher, &secret, hello);
    sodium_memzero(&secret, sizeof secret);
}

OrrDisconnectReason orr_cipher_answer(OrrCipher *cipher, const OrrSecret *secret, OrrString hello,
                                      OrrWire *answer) {
    Greeting other;
    OrrDisconnectReason disconnect_reason = read_greeting(hello, &other);
    if (disconnect_reason != ORR_DISCONNECT_NONE)
        return disconnect_reason;
    if (other.has_key != secret->is_set)
        return secret->is_set ? ORR_DISCONNECT_NEEDS_KEY : ORR_DISCONNECT_HAS_NO_KEY;
    write_greeting(cipher, secret, answer);
    return agree(cipher, secret, &other, true);
}

OrrDisconnectReason orr_cipher_take_answer(OrrCipher *cipher, const char *key, OrrString answer) {
    Greeting other;
    OrrSecret secret;
    OrrDisconnectReason disconnect_reason = read_greeting(answer, &other);
    if (disconnect_reason != ORR_DISCONNECT_NONE)
        return disconnect_reason;
    if (other.has_key != cipher->is_keyed)
        return other.has_key ? ORR_DISCONNECT_NEEDS_KEY : ORR_DISCONNECT_HAS_NO_KEY;
    disconnect_reason = orr_secret_init(&secret, key, other.salt, &(OrrError){0})
                            ? agree(cipher, &secret, &other, false)
                            : ORR_DISCONNECT_WRONG_KEY;
    sodium_memzero(&secret, sizeof secret);
    return disconnect_reason;
}

typedef struct Nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

static Nonce nonce_of(int channel, uint64_t counter) {
    Nonce nonce = {.bytes[COUNTER_BYTES] = (uint8_t)channel};
    for (int i = 0; i < COUNTER_BYTES; i++)
        nonce.bytes[i] = (uint8_t)(counter >> 8 * i);
    return nonce;
}

/* A reliable channel's messages are counted at both ends, so none can be left out or repeated. */
size_t orr_cipher_close(OrrCipher *cipher, int channel, const void *data, size_t size,
                        uint8_t *out) {
    if (!cipher->is_keyed) {
        memcpy(out, data, size);
        return size;
    }
    Nonce nonce = nonce_of(channel, ++cipher->sent[channel]);
    size_t lead = orr_channel_is_reliable(channel) ? 0 : COUNTER_BYTES;
    memcpy(out, nonce.bytes, lead);
    crypto_aead_chacha20poly1305_ietf_encrypt(out + lead, NULL, data, size, NULL, 0, NULL,
                                              nonce.bytes, cipher->sending);
    return lead + size + TAG_BYTES;
}

static bool is_first_sight(OrrCipher *cipher, int channel, uint64_t counter) {
    uint64_t *newest = &cipher->received[channel];
    bool *seen = cipher->seen[channel];
    for (uint64_t i = *newest + 1; i <= counter && i <= *newest + ORR_ACK_SPAN; i++)
        seen[i % ORR_ACK_SPAN] = false;
    *newest = ORR_MAX(*newest, counter);
    if (counter + ORR_ACK_SPAN <= *newest || seen[counter % ORR_ACK_SPAN])
        return false;
    return seen[counter % ORR_ACK_SPAN] = true;
}

OrrUnsealed orr_cipher_open(OrrCipher *cipher, int channel, uint8_t *data, size_t size,
                            OrrString *out) {
    *out = (OrrString){(const char *)data, size};
    if (!cipher->is_keyed)
        return ORR_UNSEALED;
    size_t lead = orr_channel_is_reliable(channel) ? 0 : COUNTER_BYTES;
    uint64_t counter = lead ? 0 : cipher->received[channel] + 1;
    if (size < lead + TAG_BYTES)
        return ORR_FORGED;
    for (size_t i = 0; i < lead; i++)
        counter |= (uint64_t)data[i] << 8 * i;
    Nonce nonce = nonce_of(channel, counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(data + lead, NULL, NULL, data + lead, size - lead,
                                                  NULL, 0, nonce.bytes, cipher->receiving) != 0)
        return ORR_FORGED;
    *out = (OrrString){(const char *)data + lead, size - lead - TAG_BYTES};
    return is_first_sight(cipher, channel, counter) ? ORR_UNSEALED : ORR_REPEATED;
}
