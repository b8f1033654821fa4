// This header declares the part of libcurl's stable ABI that the transport uses. It is loaded at run
// time, so a build needs no libcurl, and a run that sends nothing does not pay for starting it.

#include <dlfcn.h>
#include <stddef.h>

#pragma clang assume_nonnull begin

typedef size_t (*CurlWriter)(const char *bytes, size_t size, size_t count, void *context);

typedef struct {
    int kind;
    void *easy;
    union {
        void *_Nullable other;
        int result;
    } data;
} CurlMessage;

// Each field is the function of that name, less its prefix `curl_`.
typedef struct __attribute__((swift_attr("@Sendable"))) {
    int (*global_init)(long flags);
    void *_Nullable (*_Nonnull easy_init)(void);
    int (*easy_setopt)(void *easy, int option, ...);
    void (*easy_cleanup)(void *easy);
    void *_Nullable (*_Nonnull slist_append)(void *_Nullable list, const char *line);
    void (*slist_free_all)(void *_Nullable list);
    void *_Nullable (*_Nonnull multi_init)(void);
    int (*multi_add_handle)(void *multi, void *easy);
    int (*multi_perform)(void *multi, int *running);
    int (*multi_poll)(void *multi, void *_Nullable fds, unsigned count, int ms, int *_Nullable ready);
    int (*multi_wakeup)(void *multi);
    CurlMessage *_Nullable (*_Nonnull multi_info_read)(void *multi, int *left);
    int (*multi_remove_handle)(void *multi, void *easy);
    int (*multi_cleanup)(void *multi);
} Libcurl;

// Loads libcurl, and must be called only once. Returns NULL if libcurl is missing, or
// older than 7.68.
static inline const Libcurl *_Nullable libcurl_load(void) {
    static Libcurl curl;
    const long global_default = 3;
    void *library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
#define LOAD(name) (curl.name = (__typeof__(curl.name))dlsym(library, "curl_" #name))
    int is_loaded = library && LOAD(global_init) && LOAD(easy_init) && LOAD(easy_setopt)
        && LOAD(easy_cleanup) && LOAD(slist_append) && LOAD(slist_free_all) && LOAD(multi_init)
        && LOAD(multi_add_handle) && LOAD(multi_perform) && LOAD(multi_poll) && LOAD(multi_wakeup)
        && LOAD(multi_info_read) && LOAD(multi_remove_handle) && LOAD(multi_cleanup);
#undef LOAD
    return is_loaded && curl.global_init(global_default) == 0 ? &curl : NULL;
}

// Swift cannot call a variadic function, so each type of option has a function here.

static inline void libcurl_set_number(Libcurl curl, void *easy, int option, long value) {
    curl.easy_setopt(easy, option, value);
}

static inline void libcurl_set_pointer(
    Libcurl curl, void *easy, int option, const void *_Nullable value
) {
    curl.easy_setopt(easy, option, value);
}

static inline void libcurl_set_writer(Libcurl curl, void *easy, int option, CurlWriter value) {
    curl.easy_setopt(easy, option, value);
}

#pragma clang assume_nonnull end
