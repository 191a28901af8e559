/* The small parsers: tokens, key files, addresses, config files, and records and requests in JSON. */
#include "server/cli/keys.h"
#include "server/daemon/match_settings.h"
#include "server/daemon/settings.h"
#include "tests/fuzz/harness/fuzz.h"
#include "tests/support/scratch.h"

#include <sodium.h>

enum { TOKEN, TOKEN_BYTES_IN_BASE64, CLAIMS, KEY_FILE, ADDRESS, CONFIG, RECORD, SETTINGS_JSON, REQUEST, VERB_COUNT };

static const KeyRing KEYS = { { { { 1 } } }, 1 };

/* It has every type of field, and no padding. */
typedef struct {
    uint64_t u64;
    int64_t i64[2];
    uint32_t u32;
    int32_t i32;
    float real, ranged;
    rtk_vec2 path[2];
    float rotation[2];
    rtk_body handle;
    uint16_t u16;
    int16_t i16[2];
    uint8_t u8;
    int8_t i8;
    bool flag;
    char text[7];
} Sampler;

static const rtk_field SAMPLER_FIELDS[] = {
    { RTK_FIELD(Sampler, u64, RTK_U64) },
    { RTK_FIELD(Sampler, i64, RTK_I64), .min = -9e18, .max = 9e18 },
    { RTK_FIELD(Sampler, u32, RTK_U32) },
    { RTK_FIELD(Sampler, i32, RTK_I32) },
    { RTK_FIELD(Sampler, real, RTK_FLOAT) },
    { RTK_FIELD(Sampler, ranged, RTK_FLOAT), .min = -1, .max = 1, .precision = 0.25f },
    { RTK_FIELD(Sampler, path, RTK_VEC2) },
    { RTK_FIELD(Sampler, rotation, RTK_ROTATION) },
    { RTK_FIELD(Sampler, handle, RTK_HANDLE) },
    { RTK_FIELD(Sampler, u16, RTK_U16), .max = 1000 },
    { RTK_FIELD(Sampler, i16, RTK_I16) },
    { RTK_FIELD(Sampler, u8, RTK_U8) },
    { RTK_FIELD(Sampler, i8, RTK_I8) },
    { RTK_FIELD(Sampler, flag, RTK_BOOL) },
    { RTK_FIELD(Sampler, text, RTK_TEXT) },
};

static const rtk_layout SAMPLER = RTK_LAYOUT(Sampler, SAMPLER_FIELDS);

static bool read_token(const char* text)
{
    Token token;
    Claims claims;
    rtk_error error;
    return token_parse(text, &token, &error) && match_name_check(token.match, &error)
        && token_open_claims(&KEYS.keys[0], token.nonce, &token.sealed_claims, &claims);
}

static void read_token_bytes(Slice bytes)
{
    char text[2 * TOKEN_TEXT_BYTES] = "rtk1.";
    sodium_bin2base64(text + strlen(text), sizeof text - strlen(text), bytes.bytes,
        MIN(bytes.size, (size_t)TOKEN_TEXT_BYTES + 1), sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    read_token(text);
}

/* Sealed as docs/protocol.md tells a backend to. */
static void read_claims(Slice plain)
{
    enum { FOR_CLAIMS = 2 };
    const uint8_t nonce[NONCE_BYTES] = { 0 };
    Key key;
    Claims claims;
    size_t size = MIN(plain.size, (size_t)MAX_BLOB_BYTES - crypto_aead_xchacha20poly1305_ietf_ABYTES);
    Blob sealed = { .size = size + crypto_aead_xchacha20poly1305_ietf_ABYTES };
    crypto_kdf_derive_from_key(key.bytes, sizeof key, FOR_CLAIMS, "rtktoken", KEYS.keys[0].bytes);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.bytes, NULL, plain.bytes, size, NULL, 0, NULL, nonce, key.bytes);
    if (token_open_claims(&KEYS.keys[0], nonce, &sealed, &claims))
        assert_true(strlen(claims.account) < sizeof claims.account && strlen(claims.ticket) < sizeof claims.ticket);
}

static void read_key_file(Slice file)
{
    KeyRing keys;
    rtk_error error;
    uint8_t* bytes = copy_exactly(file);
    if (key_ring_parse(&keys, (const char*)bytes, file.size, &error))
        assert_in_range(keys.count, 1, MAX_KEYS);
    memory_free(bytes);
}

static void read_address(const char* text)
{
    rtk_address address, again;
    rtk_error error;
    if (!udp_parse_address(text, DEFAULT_PORT, false, &address, &error))
        return;
    assert_true(udp_parse_address(udp_format_address(&address).text, 0, false, &again, &error));
    assert_int_equal(udp_port_of(&again), udp_port_of(&address));
    assert_int_equal(udp_is_loopback(&again), udp_is_loopback(&address));
    assert_int_equal(udp_is_wildcard(&again), udp_is_wildcard(&address));
}

static bool read_config(Slice file, rtk_error* error)
{
    static char key[KEY_TEXT_BYTES];
    if (!key[0]) {
        key_create_text(key);
        write_scratch("keys", key, strlen(key));
    }
    DaemonSettings settings;
    (void)remove(scratch_path("retickd.conf"));
    char* argv[] = { "retickd", "--config", strdup(write_scratch("retickd.conf", file.bytes, file.size)), NULL };
    char* path = argv[2];
    bool is_read = settings_read(&settings, COUNT_OF(argv) - 1, argv, error);
    settings_free(&settings);
    free(path);
    return is_read;
}

static void read_json(uint32_t verb, Slice text)
{
    json_t *json = json_loadb((const char*)text.bytes, text.size, JSON_DECODE_ANY, NULL), *answer = NULL;
    rtk_error error;
    Sampler record = { 0 };
    ServerConfig config = server_defaults();
    if (verb == RECORD && record_from_json(&SAMPLER, json, &record, &error)) {
        assert_true(layout_check_record(&SAMPLER, (const uint8_t*)&record, &error));
        answer = json_with_record(json_object(), &SAMPLER, (const uint8_t*)&record, false);
    } else if (verb == RECORD) {
        bytes_from_json(json, &record, MIN(json_bytes_size(json), sizeof record));
    } else if (verb == SETTINGS_JSON && settings_from_json(json, &config, &error)) {
        answer = json_of_settings(&config);
    } else if (verb == REQUEST && (answer = token_from_request(&KEYS, json, &error)) != NULL) {
        assert_true(read_token(json_text_at(answer, "token")));
    }
    json_decref(answer);
    json_decref(json);
}

void fuzz_run(Slice input)
{
    uint32_t verb = take_byte(&input) % VERB_COUNT;
    char* text = copy_as_text(input);
    if (verb == TOKEN)
        read_token(text);
    else if (verb == TOKEN_BYTES_IN_BASE64)
        read_token_bytes(input);
    else if (verb == CLAIMS)
        read_claims(input);
    else if (verb == KEY_FILE)
        read_key_file(input);
    else if (verb == ADDRESS)
        read_address(text);
    else if (verb == CONFIG)
        read_config(input, &(rtk_error) { 0 });
    else
        read_json(verb, input);
    memory_free(text);
}

/* ---- Seeds ---- */

static void save(uint32_t verb, const void* bytes, size_t size)
{
    Bytes seed = { 0 };
    seed_add(&seed, verb, bytes, size);
    seed_save(&seed);
}

static void save_text(uint32_t verb, const char* text)
{
    save(verb, text, strlen(text));
}

static void save_json(uint32_t verb, json_t* json)
{
    char* text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    save_text(verb, text);
    free(text);
    json_decref(json);
}

static void save_tokens(void)
{
    static const char claims[] = "12345678\0match\0account\0{}";
    char text[TOKEN_TEXT_BYTES], key[KEY_TEXT_BYTES];
    uint8_t bytes[TOKEN_TEXT_BYTES];
    size_t size = 0;
    token_write(&KEYS.keys[0], &(Claims) { 1, false, "match", "account", "{}" }, text);
    save_text(TOKEN, text);
    const char* encoded = strchr(text, '.') + 1;
    assert_false(sodium_base642bin(
        bytes, sizeof bytes, encoded, strlen(encoded), NULL, &size, NULL, sodium_base64_VARIANT_URLSAFE_NO_PADDING));
    save(TOKEN_BYTES_IN_BASE64, bytes, size);
    save(CLAIMS, claims, sizeof claims);
    key_create_text(key);
    (void)snprintf(text, sizeof text, "# Newest first\n%s\r\n\n %s\n%s\n%s", key, key, key, key);
    save_text(KEY_FILE, text);
}

void fuzz_make_seeds(void)
{
    static const char* const addresses[] = { "192.0.2.1:7777", "[::1]:1", "localhost", "::ffff:127.0.0.1", "0.0.0.0" };
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        save_text(ADDRESS, addresses[i]);
    save_tokens();

    rtk_error error;
    Text config = read_whole("tests/fuzz/samples/retickd.conf");
    if (!read_config((Slice) { (const uint8_t*)config.items, config.count }, &error))
        fail_msg("%s", error.message);
    save(CONFIG, config.items, config.count);
    ARRAY_FREE(config);

    const Sampler record = { UINT64_MAX, { -1, INT64_MIN / 2 }, 4000000000, -2000000000, 1e30f, 0.5f, { { 1, 2 } },
        { 0, 1 }, { 3, 1 }, 999, { -32000, 1 }, 250, -120, true, "text" };
    ServerConfig defaults = server_defaults();
    save_json(RECORD, json_with_record(json_object(), &SAMPLER, (const uint8_t*)&record, false));
    save_json(RECORD, json_of_bytes(&record, sizeof record));
    save_json(SETTINGS_JSON, json_of_settings(&defaults));
    save_text(REQUEST, "{\"match\":\"m\",\"account\":\"a\",\"data\":{\"hat\":3},\"seconds\":60,\"only_watches\":true}");
}
