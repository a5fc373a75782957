/* Things that a process must have one of, but that linking can give it two of: the runtime, and a class.
 * Neither twin would know of changes to the other, so finding one stops the process. Libraries may have runtimes of their
 * own only in a program that has none, and only while they share no class. */
#include "loading.h"
#include <dlfcn.h>
#include <stdio.h>

/* Symbols can be hidden, but notes cannot. Each copy of the runtime has one that holds the distance to its role. */
enum { IDLE, SERVES_LIBRARIES, SERVES_PROGRAM };
__attribute__((used)) int msv_runtime_role;
typedef struct {
    ElfW(Nhdr) header;
    char owner[8];
    int32_t distance;
} role_note;
__asm__(".pushsection " MSV_RUNTIME_NOTE ", \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 4, 1\n"
        ".asciz \"Missive\"\n"
        ".long msv_runtime_role - .\n"
        ".popsection");

static size_t round_up(size_t size, size_t alignment) { return (size + alignment - 1) & -alignment; }

static const int *role_in(const char *notes, const ElfW(Phdr) * segment) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(role_note) <= segment->p_memsz;) {
        const role_note *note = (const role_note *)(notes + at);
        if (note->header.n_namesz == sizeof note->owner && memcmp(note->owner, "Missive", sizeof note->owner) == 0)
            return (const int *)((const char *)&note->distance + note->distance);
        at += round_up(round_up(sizeof note->header + note->header.n_namesz, alignment) + note->header.n_descsz,
                       alignment);
    }
    return NULL;
}

static int check_image(struct dl_phdr_info *image, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum; segment++) {
        const char *notes = (const char *)(image->dlpi_addr + segment->p_vaddr);
        const int *role = segment->p_type == PT_NOTE ? role_in(notes, segment) : NULL;
        if (role && role != &msv_runtime_role && *role != IDLE &&
            (*role == SERVES_PROGRAM || msv_runtime_role == SERVES_PROGRAM))
            msv_fatal(MSV_TWO_RUNTIMES, image->dlpi_name[0] ? image->dlpi_name : "the program");
    }
    return 0;
}

/* The loader runs constructors one at a time. */
void msv_check_for_other_runtime(bool loading_program) {
    int role = loading_program ? SERVES_PROGRAM : SERVES_LIBRARIES;
    if (role > msv_runtime_role) {
        msv_runtime_role = role;
        dl_iterate_phdr(check_image, NULL);
    }
}

bool msv_check_runtime_of(const msv_class *cls, const char *image) {
    while (cls->parent)
        cls = cls->parent;
    return cls == MSV_CLASS(msv_object) || cls == MSV_CLASS(msv_class) || msv_refuse(MSV_TWO_RUNTIMES, image);
}

/* A statically linked program has no libraries, and should not be made to carry the loader. */
#pragma weak dlsym
#pragma weak dlerror

/* A program may have its own copy of a library's variable, which everyone then uses unless the library binds its own
 * symbols. A copy, unlike another class of that name, has the very same pointer to its name. */
void msv_check_for_copy_of(const msv_class *cls, const char *image) {
    char *symbol;
    if (asprintf(&symbol, "msv_cls_%s", cls->name) < 0)
        msv_fatal("out of memory while loading %s", image);
    const msv_class *seen = dlsym(RTLD_DEFAULT, symbol);
    if (!seen)
        dlerror();
    else if (seen != cls && seen->name == cls->name)
        msv_fatal("the program has a copy of class %s that %s does not use, being linked with -Bsymbolic or the like: "
                  "link it with -Bsymbolic-functions instead, or compile the program with -fPIC",
                  cls->name, image);
    free(symbol);
}
