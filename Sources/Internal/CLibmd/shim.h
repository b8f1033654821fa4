// libmd supplies SHA-1 and SHA-2 on Linux, where the toolchain has neither.

#include <sha1.h>
#include <sha2.h>
