#include "server/admin/request.h"

#include "box2d/base/error.h"
#include "server/scene/file.h"

#include <curl/curl.h>
#include <string.h>

enum { CONNECT_LIMIT_MS = 3000 };

static size_t take_bytes(
    char* bytes, size_t size, size_t count, void* context) // NOLINT(readability-non-const-parameter)
{
    Bytes* answer = context;
    if (answer->count + size * count > MAX_FILE_BYTES)
        return 0;
    bytes_append(answer, bytes, size * count);
    return size * count;
}

static bool check_status(long status, const Bytes* answer, rtk_error* error)
{
    if (status >= 200 && status < 300)
        return true;
    json_t* json = answer->count ? json_loadb((const char*)answer->items, answer->count, 0, NULL) : NULL;
    const char* words = json_text_at(json, json_object_get(json, "error") ? "error" : "message");
    error_set(error, RTK_ERROR_REFUSED, words[0] ? "%.400s (HTTP %ld)" : "%sthe answer was HTTP %ld", words, status);
    json_decref(json);
    return false;
}

bool request_bytes(const Request* request, Bytes* answer, rtk_error* error)
{
    char url[2048], reason[CURL_ERROR_SIZE] = "";
    size_t base_length = strlen(request->base_url);
    base_length -= base_length > 0 && request->base_url[base_length - 1] == '/';
    (void)snprintf(url, sizeof url, "%.*s%s", (int)base_length, request->base_url, request->path);
    if (request->token && strpbrk(request->token, "\r\n"))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a token has only one line");
    CURL* curl = curl_easy_init();
    char* body = request->body ? json_dumps(request->body, JSON_COMPACT) : NULL;
    struct curl_slist* headers =
        curl_slist_append(curl_slist_append(NULL, "Content-Type: application/json"), "Expect:");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* A proxy from the environment would be shown the token. */
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request->token);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_LIMIT_MS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, request->limit_ms);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason);
    long status = 0;
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    free(body);
    return result == CURLE_OK ? check_status(status, answer, error)
                              : FAIL(error, RTK_ERROR_NETWORK, "%.200s: %s", request->base_url,
                                  reason[0] ? reason : curl_easy_strerror(result));
}

json_t* request_json(const Request* request, rtk_error* error)
{
    Bytes bytes = { 0 };
    bool is_answered = request_bytes(request, &bytes, error);
    json_t* json = is_answered && bytes.count ? json_loadb((const char*)bytes.items, bytes.count, 0, NULL) : NULL;
    if (is_answered && !json)
        error_set(error, RTK_ERROR_FORMAT, "%.200s: the answer is not JSON", request->base_url);
    ARRAY_FREE(bytes);
    return json;
}

void escape_for_path(const char* text, char* escaped, size_t capacity)
{
    char* copy = curl_easy_escape(NULL, text, 0);
    /* Left as it is, this name would be taken for a step up the path. */
    (void)snprintf(escaped, capacity, "%s",
        strcmp(text, ".") == 0        ? "%2E"
            : strcmp(text, "..") == 0 ? "%2E%2E"
            : copy                    ? copy
                                      : "");
    curl_free(copy);
}
