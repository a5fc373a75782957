/* An archive is a header, the caller's values, each object's fields, the links, and the shape.
 * - The header has the size, its complement and a checksum of the rest.
 * - Objects are numbered from 1 as owning references first reach them, and such a reference names the class.
 * - Links are the borrowed and weak references. They come last and can only name an object that is owned, so none dangles.
 * - The shape is a checksum of every type met on the way, so the two ends must agree on those.
 * A reader trusts none of it: it goes by its own descriptions, and checks each number, length and class. */
#define _GNU_SOURCE
#include "archive.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DESCRIPTIONS = 32, LONGEST_CLASS_NAME = 128 };

typedef struct {
    uint32_t size, complement, checksum;
} Header;

typedef struct {
    const void *object;
    uint32_t number;
} Numbered;

typedef struct {
    const msv_field *field;
    void *place;
} Link;

static bool refuse(Archive *archive, const char *problem) {
    if (!archive->problem)
        archive->problem = problem;
    return false;
}

static uint32_t crc32(uint32_t crc, const void *bytes, size_t size) {
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= ((const unsigned char *)bytes)[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
    }
    return ~crc;
}

static bool append(Archive *archive, Buffer *buffer, const void *bytes, size_t size) {
    if (size > ARCHIVE_LARGEST - buffer->size)
        return refuse(archive, "it is too large");
    if (!buffer->items || buffer->size + size > buffer->capacity) {
        size_t capacity = 2 * (buffer->size + size) + 64;
        void *items = realloc(buffer->items, capacity);
        if (!items)
            return refuse(archive, "out of memory");
        buffer->items = items;
        buffer->capacity = capacity;
    }
    memcpy((char *)buffer->items + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

/* ---- Bytes and strings ---- */

size_t archive_size(const void *header) {
    Header given;
    memcpy(&given, header, sizeof given);
    bool is_sound = given.size == ~given.complement && given.size >= sizeof given && given.size <= ARCHIVE_LARGEST;
    return is_sound ? given.size : 0;
}

static Header header_for(const void *bytes, size_t size) {
    return (Header){size, ~size, crc32(0, (const char *)bytes + sizeof(Header), size - sizeof(Header))};
}

static bool is_intact(const void *bytes, size_t size) {
    if (size < sizeof(Header) || archive_size(bytes) != size)
        return false;
    Header expected = header_for(bytes, size);
    return memcmp(bytes, &expected, sizeof expected) == 0;
}

Archive archive_open(const void *bytes, size_t size) {
    Archive archive = {.is_reading = true, .position = sizeof(Header)};
    if (is_intact(bytes, size))
        append(&archive, &archive.bytes, bytes, size);
    else
        refuse(&archive, "it is damaged");
    return archive;
}

static const char *take(Archive *archive, size_t size) {
    if (archive->problem || (size > archive->bytes.size - archive->position && !refuse(archive, "it ends too soon")))
        return NULL;
    archive->position += size;
    return (const char *)archive->bytes.items + archive->position - size;
}

static void put(Archive *archive, const void *bytes, size_t size) {
    if (!archive->problem && !archive->bytes.size)
        append(archive, &archive->bytes, &(Header){0}, sizeof(Header));
    if (!archive->problem)
        append(archive, &archive->bytes, bytes, size);
}

void archive_bytes(Archive *archive, void *bytes, size_t size) {
    if (!archive->is_reading) {
        put(archive, bytes, size);
        return;
    }
    const char *taken = take(archive, size);
    if (taken)
        memcpy(bytes, taken, size);
    else
        memset(bytes, 0, size);
}

/* The size counts the terminator, and is 0 for NULL. */
void archive_string(Archive *archive, const char **string) {
    uint64_t size = !archive->is_reading && *string ? strlen(*string) + 1 : 0;
    archive_bytes(archive, &size, sizeof size);
    if (!archive->is_reading) {
        if (size)
            put(archive, *string, size);
        return;
    }
    *string = size ? take(archive, size) : NULL;
    if (*string && strnlen(*string, size) != size - 1) {
        refuse(archive, "a string has the wrong length");
        *string = NULL;
    }
}

/* ---- References to objects ---- */

static size_t count_objects(const Archive *archive) { return archive->objects.size / sizeof(void *); }
static void *object_at(const Archive *archive, size_t number) { return ((void **)archive->objects.items)[number - 1]; }

static int compare_objects(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const Numbered *)a)->object, second = (uintptr_t)((const Numbered *)b)->object;
    return (first > second) - (first < second);
}

static uint32_t number_of(const Archive *archive, const void *object) {
    Numbered *const *found = tfind(&(Numbered){object, 0}, &archive->numbers, compare_objects);
    return found ? (*found)->number : 0;
}

static bool has_description_of(const msv_class *cls, const msv_description **descriptions, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (descriptions[i]->cls == cls && !descriptions[i]->private_offset)
            return true;
    return false;
}

/* Whether it has a description, and so does each ancestor that adds fields. */
static bool is_described(msv_class *cls) {
    const msv_description *descriptions[MOST_DESCRIPTIONS];
    size_t count = cls ? msv_list_descriptions(cls, descriptions, MOST_DESCRIPTIONS) : 0;
    if (count == 0 || count > MOST_DESCRIPTIONS)
        return false;
    for (msv_class *parent; (parent = msv_class_parent(cls)); cls = parent)
        if (msv_class_instance_size(cls) > msv_class_instance_size(parent) &&
            !has_description_of(cls, descriptions, count))
            return false;
    return true;
}

static void write_new_object(Archive *archive, void *object) {
    msv_class *cls = msv_class_of(object);
    const char *name = msv_class_name(cls);
    if (!is_described(cls) || msv_class_named(name) != cls) {
        refuse(archive, "an object is not of a public, described class");
        return;
    }
    archive_string(archive, &name);
    if (!append(archive, &archive->objects, &object, sizeof object))
        return;
    msv_retain(object);
    Numbered *entry = malloc(sizeof *entry);
    if (entry)
        *entry = (Numbered){object, count_objects(archive)};
    if (!entry || !tsearch(entry, &archive->numbers, compare_objects)) {
        free(entry);
        refuse(archive, "out of memory");
    }
}

static void read_new_object(Archive *archive) {
    const char *name = NULL;
    archive_string(archive, &name);
    msv_class *cls = msv_class_named(name);
    if (!is_described(cls)) {
        refuse(archive, "an object is not of a public, described class");
        return;
    }
    void *object = msv_new(cls);
    if (!object)
        refuse(archive, "out of memory");
    else if (!append(archive, &archive->objects, &object, sizeof object))
        msv_release(object);
}

static void *checked_object(Archive *archive, uint32_t number, const msv_class *cls) {
    if (number > count_objects(archive))
        refuse(archive, "a reference is to no object");
    else if (number && cls && !msv_is_kind_of(object_at(archive, number), cls))
        refuse(archive, "an object is of the wrong class");
    return number && !archive->problem ? object_at(archive, number) : NULL;
}

void archive_object(Archive *archive, void **object, msv_class *cls) {
    uint32_t number = 0, next = count_objects(archive) + 1;
    if (!archive->is_reading && *object) {
        number = number_of(archive, *object);
        number = number ? number : next;
    }
    archive_bytes(archive, &number, sizeof number);
    if (archive->is_reading) {
        if (number == next)
            read_new_object(archive);
        *object = checked_object(archive, number, cls);
    } else if (number == next && !archive->problem) {
        write_new_object(archive, *object);
    }
}

/* A weak reference out of the graph is left behind. */
static void write_link(Archive *archive, Link link) {
    bool is_weak = link.field->role == MSV_ROLE_WEAK;
    void *target = is_weak ? msv_weak_load(link.place) : *(void **)link.place;
    uint32_t number = number_of(archive, target);
    if (is_weak)
        msv_release(target);
    else if (target && !number)
        refuse(archive, "a borrowed object is owned by none of the others");
    archive_bytes(archive, &number, sizeof number);
}

static void read_link(Archive *archive, Link link) {
    uint32_t number;
    archive_bytes(archive, &number, sizeof number);
    void *target = checked_object(archive, number, link.field->cls);
    if (link.field->role != MSV_ROLE_WEAK)
        *(void **)link.place = target;
    else if (!msv_weak_store(link.place, target))
        refuse(archive, "out of memory");
}

/* ---- Values ---- */

static void note_shape(Archive *archive, const char *name, msv_passed_type type, size_t length, msv_role role) {
    size_t figures[] = {type.kind, type.size, length, role};
    archive->shape = crc32(crc32(archive->shape, name, strlen(name)), figures, sizeof figures);
}

static void carry_plain(Archive *archive, msv_passed_type type, void *value) {
    switch (type.kind) {
    case MSV_TYPE_VOID:
        break;
    case MSV_TYPE_BOOL:
        archive_bytes(archive, value, 1);
        if (*(unsigned char *)value > 1) {
            *(bool *)value = false;
            refuse(archive, "a bool is neither true nor false");
        }
        break;
    case MSV_TYPE_STRING:
        if (archive->is_in_object)
            refuse(archive, "an object has a string that it does not own");
        else
            archive_string(archive, value);
        break;
    case MSV_TYPE_POINTER:
    case MSV_TYPE_STRUCT:
    case MSV_TYPE_OTHER:
        refuse(archive, "a type has no description");
        break;
    default:
        archive_bytes(archive, value, type.size);
    }
}

static void carry_owned_string(Archive *archive, char **place) {
    const char *string = *place;
    archive_string(archive, &string);
    if (!archive->is_reading || !string)
        return;
    *place = strdup(string);
    if (!*place)
        refuse(archive, "out of memory");
}

static void carry_fields(Archive *archive, const msv_description *description, void *value);

static void carry_element(Archive *archive, const msv_field *field, void *element) {
    switch (field->role) {
    case MSV_ROLE_PLAIN:
        carry_plain(archive, field->type, element);
        break;
    case MSV_ROLE_NESTED:
        carry_fields(archive, field->nested, element);
        break;
    case MSV_ROLE_OWNED_STRING:
        carry_owned_string(archive, element);
        break;
    case MSV_ROLE_OWNED:
        archive_object(archive, element, field->cls);
        if (archive->is_reading)
            msv_retain(*(void **)element);
        break;
    case MSV_ROLE_BORROWED:
    case MSV_ROLE_WEAK:
        append(archive, &archive->links, &(Link){field, element}, sizeof(Link));
        break;
    }
}

static void carry_fields(Archive *archive, const msv_description *description, void *value) {
    char *fields = msv_fields_in(description, value);
    for (const msv_field *field = description->fields; field < description->fields + description->count; field++) {
        note_shape(archive, field->name, field->type, field->length, field->role);
        for (size_t i = 0; i < (field->length ? field->length : 1) && !archive->problem; i++)
            carry_element(archive, field, fields + field->offset + i * field->type.size);
    }
}

/* The class that a type such as "const Node *" points to, or NULL. */
static msv_class *class_behind(msv_passed_type type) {
    if (type.kind != MSV_TYPE_POINTER)
        return NULL;
    const char *start =
        type.spelling + (strncmp(type.spelling, "const ", strlen("const ")) == 0 ? strlen("const ") : 0);
    size_t length = strcspn(start, " *");
    if (length >= LONGEST_CLASS_NAME || strcmp(start + length + strspn(start + length, " "), "*") != 0)
        return NULL;
    char name[LONGEST_CLASS_NAME] = "";
    memcpy(name, start, length);
    return msv_class_named(name);
}

void archive_value(Archive *archive, msv_passed_type type, void *value) {
    const msv_description *description = msv_find_description(type);
    msv_class *cls = class_behind(type);
    note_shape(archive, "", type, 0, MSV_ROLE_PLAIN);
    if (description)
        carry_fields(archive, description, value);
    else if (cls)
        archive_object(archive, value, cls);
    else
        carry_plain(archive, type, value);
}

/* ---- The end ---- */

static size_t list_descriptions(const void *object, const msv_description **descriptions) {
    size_t count = msv_list_descriptions(msv_class_of(object), descriptions, MOST_DESCRIPTIONS);
    return count < MOST_DESCRIPTIONS ? count : MOST_DESCRIPTIONS;
}

/* Objects join the list as it is walked, so a long chain needs no long stack. */
static void carry_objects(Archive *archive) {
    archive->is_in_object = true;
    for (size_t number = 1; number <= count_objects(archive) && !archive->problem; number++) {
        const msv_description *descriptions[MOST_DESCRIPTIONS];
        size_t count = list_descriptions(object_at(archive, number), descriptions);
        for (size_t i = 0; i < count; i++)
            carry_fields(archive, descriptions[i], object_at(archive, number));
    }
    for (size_t i = 0; i < archive->links.size / sizeof(Link) && !archive->problem; i++)
        (archive->is_reading ? read_link : write_link)(archive, ((Link *)archive->links.items)[i]);
}

bool archive_finish(Archive *archive) {
    carry_objects(archive);
    uint32_t shape = archive->shape;
    archive_bytes(archive, &shape, sizeof shape);
    if (archive->problem)
        return false;
    if (!archive->is_reading) {
        *(Header *)archive->bytes.items = header_for(archive->bytes.items, archive->bytes.size);
        return true;
    }
    if (shape != archive->shape || archive->position != archive->bytes.size)
        return refuse(archive, "it was written with other types");
    return true;
}

/* What was read from a refused archive may own itself in a ring. */
static void empty_objects(Archive *archive) {
    for (size_t number = 1; number <= count_objects(archive); number++) {
        const msv_description *descriptions[MOST_DESCRIPTIONS];
        size_t count = list_descriptions(object_at(archive, number), descriptions);
        for (size_t i = 0; i < count; i++)
            msv_release_fields(descriptions[i], object_at(archive, number));
    }
}

void archive_close(Archive *archive) {
    if (archive->is_reading && archive->problem)
        empty_objects(archive);
    for (size_t number = 1; number <= count_objects(archive); number++)
        msv_release(object_at(archive, number));
    tdestroy(archive->numbers, free);
    free(archive->objects.items);
    free(archive->links.items);
    free(archive->bytes.items);
    *archive = (Archive){0};
}
