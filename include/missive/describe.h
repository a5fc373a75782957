/* Descriptions: the fields of a struct or class, for printing, cloning, teardown and bindings. They are optional.
 *     MSV_DESCRIBE(Point, x, y);
 *     MSV_DESCRIBE_CLASS(Node, weight, MSV_NESTED(at, Point), MSV_OWNED(name), MSV_OWNED(next, Node)); */
#ifndef MISSIVE_DESCRIBE_H
#define MISSIVE_DESCRIBE_H

#include "automatic.h"
#include "message.h"
#include "private.h"

/* MSV_DESCRIBE(Type, fields...) describes 1 to 32 fields of a struct's typedef. Write it beside that; a header will do. */
#define MSV_DESCRIBE(Type, ...) MSV_DESCRIBE_(Type, Type, #Type, NULL, NULL, NULL, __VA_ARGS__)
#define MSV_DESCRIPTION(Type) ((const msv_description *)&msv_description_##Type)

/* These describe the fields that a class adds to its parent's, and its private fields, in one file of the library that
 * defines it. The class then needs no dealloc or msv_cloned for what they own.
 * - A clone has its share before any msv_cloned runs.
 * - They are released, and set to NULL, after the class's own dealloc; and whenever a construction fails.
 * So whoever releases such a field by hand must leave NULL in it. */
#define MSV_DESCRIBE_CLASS(Class, ...) MSV_DESCRIBE_PART(Class, Class, msv_##Class##_fields, NULL, 0, __VA_ARGS__)
#define MSV_DESCRIBE_PRIVATE(Class, ...)                                                                  \
    MSV_DESCRIBE_PART(Class, msv_fields_of_##Class, msv_##Class##_private_fields, &msv_offset_of_##Class, \
                      msv_offset_of_##Class, __VA_ARGS__)

/* A field is given by its name, or by one of these. Any may be an array. A class is optional, and only tells readers. */
#define MSV_OWNED(...) MSV_REFERRING(MSV_ROLE_OWNED, __VA_ARGS__)       /* (field, Class); or a string of malloc's */
#define MSV_BORROWED(...) MSV_REFERRING(MSV_ROLE_BORROWED, __VA_ARGS__) /* (field, Class): it has no reference */
#define MSV_WEAK(...) MSV_REFERRING(MSV_ROLE_WEAK, __VA_ARGS__)         /* (field, Class): an msv_weak */
#define MSV_NESTED(field, Type) (field, MSV_ROLE_NESTED, Type, #Type, NULL, &msv_description_##Type, msv_owns_##Type)

typedef enum {
    MSV_ROLE_PLAIN,
    MSV_ROLE_NESTED,
    MSV_ROLE_BORROWED,
    MSV_ROLE_OWNED,
    MSV_ROLE_OWNED_STRING,
    MSV_ROLE_WEAK
} msv_role;

typedef struct msv_description msv_description;
typedef struct {
    const char *name;
    size_t offset;
    size_t length;        /* of an array, over all its dimensions; 0 for any other field */
    msv_passed_type type; /* of one element. Its spelling is "" unless it is a built-in type, or was given. */
    msv_role role;
    bool needs_release;
    msv_class *cls;                /* of an object, or NULL if it was not given */
    const msv_description *nested; /* or NULL */
} msv_field;

/* One lasts until the library that it was written in is unloaded. */
struct msv_description {
    uint32_t tag;
    uint32_t count;
    const msv_field *fields;
    const char *name;
    size_t size;
    msv_class *cls;                   /* NULL for a struct */
    const msv_offset *private_offset; /* NULL unless the fields are a class's private ones */
    /* The rest is the runtime's. */
    const msv_class *releaser;
    bool (*load)(msv_description *);
    void (*unload)(msv_description *);
    const void *image;
    uint64_t serial;
    msv_node node, by_releaser;
};

/* The description of a struct in a selector's signature, by its spelling and size. NULL if there is none, or if loaded files
 * describe different structs that way. */
MSV_API const msv_description *msv_find_description(msv_passed_type type);

/* The descriptions of all that an instance of the class has: its ancestors' fields first, with mixins' and private ones.
 * Stores up to `capacity`, and returns how many there are. */
MSV_API size_t msv_list_descriptions(msv_class *cls, const msv_description **descriptions, size_t capacity);

/* Where the offsets of a description count from, in a struct or an object that it describes. */
MSV_API void *msv_fields_in(const msv_description *description, const void *value);

/* For structs. The first gives a bytewise copy its share in what the fields own; if that fails, the copy owns nothing. Both ignore NULL. */
MSV_API bool msv_retain_fields(const msv_description *description, void *copy);
MSV_API void msv_release_fields(const msv_description *description, void *value);

/* These write as snprintf would, and send nothing. A value is of any type: "2.5", "{x = 1, y = 2}". Only its strings are
 * followed, and only if they can be read. An object shows the objects that it owns too, to a depth of three. */
MSV_API size_t msv_format_value(char *text, size_t capacity, msv_passed_type type, const void *value);
MSV_API size_t msv_format_object(char *text, size_t capacity, const void *object);

#include "detail/describe.h"

#endif
