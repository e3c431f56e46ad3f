/* Preloaded into a program, this stands in for a Pi's kernel, so that the real lgpio, spidev and smbus2 drive the
 * twin. The Pi's own files are looked for under $TWIN_ROOT. Its devices are sockets there, and each ioctl on one is
 * sent to kernel.py as its number and its bytes. The reply is an errno and the bytes to give back. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/gpio.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <linux/spi/spidev.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define NEXT(name) ({ static __typeof__(&name) found; found ?: (found = dlsym(RTLD_NEXT, #name)); })
#define MOST_FILES 1024

/* A GPIO line's own socket carries only its events, so its calls go through another. */
static struct { ino_t inode; int calls; pthread_mutex_t lock; } devices[MOST_FILES];

static const char *on_the_pi(const char *path, char *moved)
{
    static const char *const its_own[] = {"/dev/spidev", "/dev/i2c-", "/dev/gpiochip", "/proc/device-tree",
                                          "/sys/bus/i2c", "/sys/class/hwmon", "/boot/firmware", NULL};
    for (const char *const *start = its_own; *start; start++)
        if (!strncmp(path, *start, strlen(*start)) || !strcmp(path, "/dev")) {
            snprintf(moved, PATH_MAX, "%s%s", getenv("TWIN_ROOT"), path);
            return moved;
        }
    return path;
}

#define MOVED(path) on_the_pi(path, (char[PATH_MAX]){0})
int stat(const char *path, struct stat *to) { return NEXT(stat)(MOVED(path), to); }
int stat64(const char *path, struct stat64 *to) { return NEXT(stat64)(MOVED(path), to); }
int lstat64(const char *path, struct stat64 *to) { return NEXT(lstat64)(MOVED(path), to); }
int access(const char *path, int mode) { return NEXT(access)(MOVED(path), mode); }
DIR *opendir(const char *path) { return NEXT(opendir)(MOVED(path)); }

static int note(int file, int calls)
{
    struct stat found;
    if (file >= MOST_FILES || fstat(file, &found))
        abort();
    if (devices[file].inode && devices[file].calls != file)
        close(devices[file].calls);
    devices[file].inode = found.st_ino;
    devices[file].calls = calls;
    return file;
}

int open64(const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    mode_t mode = va_arg(more, mode_t);
    va_end(more);
    const char *moved = MOVED(path);
    if (moved == path || strncmp(path, "/dev/", 5))
        return NEXT(open64)(moved, flags, mode);
    struct sockaddr_un device = {.sun_family = AF_UNIX};
    strncpy(device.sun_path, moved, sizeof device.sun_path - 1);
    int file = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (!connect(file, (struct sockaddr *)&device, sizeof device))
        return note(file, file);
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}
int open(const char *path, int flags, ...) __attribute__((alias("open64")));

static int call(int file, uint32_t request, struct iovec *given, int parts, void *back, size_t room, int *passed)
{
    int32_t error = ENODEV;
    char control[CMSG_SPACE(2 * sizeof(int))];
    struct iovec reply[] = {{&error, sizeof error}, {back, room}};
    struct msghdr out = {.msg_iov = given, .msg_iovlen = 1 + parts};
    struct msghdr in = {.msg_iov = reply, .msg_iovlen = 2, .msg_control = control, .msg_controllen = sizeof control};
    given[0] = (struct iovec){&request, sizeof request};
    pthread_mutex_lock(&devices[file].lock);
    if (sendmsg(devices[file].calls, &out, MSG_NOSIGNAL) > 0)
        while (recvmsg(devices[file].calls, &in, MSG_CMSG_CLOEXEC) < 0 && errno == EINTR) {}
    pthread_mutex_unlock(&devices[file].lock);
    if (passed && !error)
        memcpy(passed, CMSG_DATA(CMSG_FIRSTHDR(&in)), 2 * sizeof(int));
    errno = error;
    return error ? -1 : 0;
}

int ioctl(int file, unsigned long number, ...)
{
    va_list more;
    va_start(more, number);
    void *argument = va_arg(more, void *);
    va_end(more);
    struct stat found;
    if (file < 0 || file >= MOST_FILES || !devices[file].inode || fstat(file, &found) ||
        found.st_ino != devices[file].inode || !S_ISSOCK(found.st_mode))
        return NEXT(ioctl)(file, number, argument);

    uint32_t request = number;
    struct iovec given[4] = {{0}, {argument, _IOC_SIZE(request)}};
    switch (request) {
    case SPI_IOC_MESSAGE(1): {
        struct spi_ioc_transfer *transfer = argument;
        given[1] = (struct iovec){(void *)(uintptr_t)transfer->tx_buf, transfer->len};
        return call(file, request, given, 1, (void *)(uintptr_t)transfer->rx_buf, transfer->len, NULL) ?: (int)transfer->len;
    }
    case I2C_SLAVE:
        given[1] = (struct iovec){&argument, 1};
        return call(file, request, given, 1, NULL, 0, NULL);
    case I2C_FUNCS:
        *(unsigned long *)argument = I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
        return 0;
    case I2C_SMBUS: {
        struct i2c_smbus_ioctl_data *smbus = argument;
        size_t size = smbus->data ? sizeof *smbus->data : 0;
        given[1] = (struct iovec){smbus, 8}; /* read or write, the command, and the kind */
        given[2] = (struct iovec){smbus->data, size};
        return call(file, request, given, 2, smbus->data, size, NULL);
    }
    case I2C_RDWR: {
        struct i2c_rdwr_ioctl_data *all = argument;
        if (all->nmsgs != 1 || all->msgs->flags)
            return errno = EOPNOTSUPP, -1;
        given[1] = (struct iovec){&all->msgs->addr, 1};
        given[2] = (struct iovec){all->msgs->buf, all->msgs->len};
        return call(file, request, given, 2, NULL, 0, NULL) ?: 1;
    }
    case GPIO_V2_GET_LINE_IOCTL: {
        int line[2];
        if (call(file, request, given, 1, NULL, 0, line))
            return -1;
        ((struct gpio_v2_line_request *)argument)->fd = note(line[0], line[1]);
        return 0;
    }
    default:
        return call(file, request, given, 1, argument, _IOC_DIR(request) & _IOC_READ ? _IOC_SIZE(request) : 0, NULL);
    }
}
