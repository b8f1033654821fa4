// This header declares the part of libcurl's stable ABI that the transport uses. It is loaded at run
// time, so a build needs no libcurl, and a run that sends nothing does not pay for starting it.

#include <dlfcn.h>
#include <netinet/in.h>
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
    int (*easy_getinfo)(void *easy, int info, ...);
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
        && LOAD(easy_getinfo) && LOAD(easy_cleanup) && LOAD(slist_append) && LOAD(slist_free_all) && LOAD(multi_init)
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

static inline long libcurl_get_number(Libcurl curl, void *easy, int info) {
    long value = 0;
    curl.easy_getinfo(easy, info, &value);
    return value;
}

typedef struct {
    int family, type, protocol;
    unsigned size;
    // The port is in the same place in an IPv6 address.
    struct sockaddr_in address;
} CurlAddress;

static inline int libcurl_open_socket(long *port, int purpose, CurlAddress *peer) {
    *port = ntohs(peer->address.sin_port);
    return socket(peer->family, peer->type | SOCK_CLOEXEC, peer->protocol);
}

// Has libcurl write the port that it connects to. Before version 8.7, nothing else tells whether
// it used a proxy.
static inline void libcurl_note_port(Libcurl curl, void *easy, long *port) {
    const int open_socket_function = 20163, open_socket_data = 10164;
    curl.easy_setopt(easy, open_socket_function, libcurl_open_socket);
    curl.easy_setopt(easy, open_socket_data, port);
}

// zlib's `z_stream`.
typedef struct {
    const void *next_in;
    unsigned avail_in;
    unsigned long total_in;
    void *next_out;
    unsigned avail_out;
    unsigned long total_out;
    long others[8];
} ZlibStream;

// Unpacks gzip or deflate with zlib, which libcurl brings. Returns how many bytes it wrote, or -1
// if the input is neither.
static inline long zlib_unpack(const void *input, long count, void *output, long capacity) {
    const int either_format = 47, finish = 4, stream_end = 1;
    void *library = dlopen("libz.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library) return -1;
    int (*start)(ZlibStream *, int, const char *, int) = dlsym(library, "inflateInit2_");
    int (*run)(ZlibStream *, int) = dlsym(library, "inflate");
    int (*end)(ZlibStream *) = dlsym(library, "inflateEnd");
    ZlibStream stream = {.next_in = input, .avail_in = count, .next_out = output, .avail_out = capacity};
    if (start(&stream, either_format, "1", sizeof stream) != 0) return -1;
    int is_unpacked = run(&stream, finish) == stream_end || stream.avail_out == 0;
    end(&stream);
    return is_unpacked ? (long)stream.total_out : -1;
}

#pragma clang assume_nonnull end
