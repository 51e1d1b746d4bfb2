/* Preloaded into a runner. It notes every change to the files in FAULT_FOLDER, and every sync,
   in FAULT_TRACE. While the file FAULT_FULL exists, nothing in that folder can grow. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *folder, *full;
static int trace = -1;

__attribute__((constructor)) static void begin(void) {
    unsetenv("LD_PRELOAD");
    folder = getenv("FAULT_FOLDER");
    full = getenv("FAULT_FULL");
    trace = open(getenv("FAULT_TRACE"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
}

static int is_watched(const char *path) {
    return trace >= 0 && !strncmp(path, folder, strlen(folder));
}

static int watched_name(int fd, char *path) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = 0;
    return is_watched(path);
}

static long size_of(int fd) {
    struct stat status;
    return fstat(fd, &status) ? 0 : status.st_size;
}

/* A line, then the data. The size of stderr tells what had been announced by then. */
static void note(const char *kind, const char *path, long offset, const void *data, size_t size) {
    char line[PATH_MAX + 99];
    size_t length = snprintf(
        line, sizeof line, "%s %ld %ld %zu %s\n", kind, size_of(2), offset, size, path);
    struct iovec parts[] = {{line, length}, {(void *)data, size}};
    if (is_watched(path) && writev(trace, parts, 2) < 0) abort();
}

static ssize_t put(int fd, const void *data, size_t size, long offset, int is_placed) {
    char path[PATH_MAX];
    int watched = watched_name(fd, path);
    if (watched && !is_placed)
        offset = fcntl(fd, F_GETFL) & O_APPEND ? size_of(fd) : lseek(fd, 0, SEEK_CUR);
    if (watched && offset + (long)size > size_of(fd) && !access(full, F_OK)) {
        long room = (size_of(fd) + 4095) / 4096 * 4096 - offset; /* up to the last block's end */
        if (room <= 0) return errno = ENOSPC, -1;
        if (room < (long)size) size = room;
    }
    if (watched) note("write", path, offset, data, size);
    return syscall(is_placed ? SYS_pwrite64 : SYS_write, fd, data, size, offset);
}

static int synced(int fd) {
    char path[PATH_MAX];
    int result = syscall(SYS_fsync, fd);
    if (!result && watched_name(fd, path)) note("sync", path, 0, "", 0);
    return result;
}

int ftruncate64(int fd, off64_t size) {
    char path[PATH_MAX];
    if (watched_name(fd, path)) note("truncate", path, size, "", 0);
    return syscall(SYS_ftruncate, fd, size);
}

int unlink(const char *path) {
    note("unlink", path, 0, "", 0);
    return unlinkat(AT_FDCWD, path, 0);
}

int rename(const char *from, const char *to) {
    note("rename", from, 0, to, strlen(to));
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

ssize_t write(int fd, const void *data, size_t size) { return put(fd, data, size, 0, 0); }
ssize_t pwrite(int fd, const void *data, size_t size, off_t at) { return put(fd, data, size, at, 1); }
ssize_t pwrite64(int fd, const void *data, size_t size, off64_t at) { return put(fd, data, size, at, 1); }
int ftruncate(int fd, off_t size) { return ftruncate64(fd, size); }
int fsync(int fd) { return synced(fd); }
int fdatasync(int fd) { return synced(fd); }
