/* Archives: values and graphs of described objects, as bytes for a process on the same kind of machine.
 * The same calls write an archive and read it back. After a problem they do nothing more, so only the last need be checked. */
#ifndef ARCHIVE_H
#define ARCHIVE_H

#include <missive.h>

enum { ARCHIVE_HEADER_SIZE = 12, ARCHIVE_LARGEST = 64 << 20 };

typedef struct {
    void *items;
    size_t size, capacity; /* in bytes */
} Buffer;

/* A zeroed archive is ready for writing. */
typedef struct {
    const char *problem; /* the first, or NULL; a constant */
    Buffer bytes;
    /* The rest is archive.c's. */
    bool is_reading, is_in_object;
    size_t position;
    uint32_t shape;
    Buffer objects, links;
    void *numbers;
} Archive;

/* The size of the whole archive that starts with this header, or 0 if the header is damaged. */
size_t archive_size(const void *header);

/* Checks the bytes, and copies them for reading. */
Archive archive_open(const void *bytes, size_t size);

/* Each writes what is at the address, or reads into it. A string or object that is read is borrowed from the archive. What the
 * fields of a struct own is the caller's, even after a problem; it must start as zeros. */
void archive_bytes(Archive *archive, void *bytes, size_t size);
void archive_string(Archive *archive, const char **string);
void archive_object(Archive *archive, void **object, msv_class *cls);
void archive_value(Archive *archive, msv_passed_type type, void *value);

/* Carries the objects' fields, and says whether all went well. The addresses that were given must still be valid. */
bool archive_finish(Archive *archive);
void archive_close(Archive *archive);

#endif
