/* Loading a library without running it.
 * dlopen maps a truncated file and then faults, and a constructor cannot make it fail. So the private copy is checked first, and
 * the sizes of its lists of constructors and destructors are zeroed. If its records are then accepted, the constructors are run
 * from here, and the dynamic linker is shown the destructors again. */
#include "loading.h"
#include <dlfcn.h>
#include <errno.h>
#include <missive/detail/names.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
#define THIS_MACHINE EM_AARCH64
#else
#define THIS_MACHINE EM_X86_64
#endif

static const char truncated[] = "the file is truncated", damaged[] = "the file is damaged";

typedef struct {
    char *bytes;
    size_t size;
} file;

static void *part_of(file whole, size_t offset, size_t size) {
    return offset <= whole.size && size <= whole.size - offset ? whole.bytes + offset : NULL;
}

static file contents_of(file whole, const Elf64_Shdr *section) {
    char *bytes = part_of(whole, section->sh_offset, section->sh_size);
    return (file){bytes, bytes ? section->sh_size : 0};
}

static bool is_named(const Elf64_Shdr *section, file names, const char *name) {
    const char *text = part_of(names, section->sh_name, strlen(name) + 1);
    return text && memcmp(text, name, strlen(name) + 1) == 0;
}

static bool mentions(file strings, const char *text) {
    return strings.bytes && memmem(strings.bytes, strings.size, text, strlen(text));
}

static size_t take_size(Elf64_Dyn *entry) {
    size_t size = entry->d_un.d_val;
    entry->d_un.d_val = 0;
    return size;
}

static void disarm_dynamic_section(file section, msv_outline *outline) {
    Elf64_Dyn *entries = (Elf64_Dyn *)section.bytes;
    for (size_t i = 0; i < section.size / sizeof *entries && entries[i].d_tag != DT_NULL; i++)
        if (entries[i].d_tag == DT_INIT_ARRAY)
            outline->constructors.address = entries[i].d_un.d_ptr;
        else if (entries[i].d_tag == DT_INIT_ARRAYSZ)
            outline->constructors.size = take_size(&entries[i]);
        else if (entries[i].d_tag == DT_FINI_ARRAYSZ)
            outline->size_of_destructors = take_size(&entries[i]);
}

static const char *read_segments(file whole, const Elf64_Ehdr *header, msv_outline *outline) {
    const Elf64_Phdr *segments = part_of(whole, header->e_phoff, header->e_phnum * sizeof *segments);
    if (!segments)
        return truncated;
    for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum; segment++) {
        if (segment->p_type == PT_LOAD && !part_of(whole, segment->p_offset, segment->p_filesz))
            return truncated;
        if (segment->p_type == PT_LOAD) {
            outline->start = outline->end ? outline->start : segment->p_vaddr;
            outline->end = segment->p_vaddr + segment->p_memsz;
        }
        if (segment->p_type == PT_GNU_RELRO)
            outline->made_read_only = (msv_span){segment->p_vaddr, segment->p_memsz};
    }
    return NULL;
}

static const char *read_sections(file whole, const Elf64_Ehdr *header, msv_outline *outline) {
    const Elf64_Shdr *sections = part_of(whole, header->e_shoff, header->e_shnum * sizeof *sections);
    if (!sections)
        return truncated;
    if (header->e_shstrndx >= header->e_shnum)
        return "it has no table of sections";
    file names = contents_of(whole, &sections[header->e_shstrndx]);
    bool is_disarmed = false;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_NOBITS && !contents_of(whole, section).bytes)
            return truncated;
        if (is_named(section, names, MSV_NAME_RECORDS_SECTION))
            outline->records = (msv_span){section->sh_addr, section->sh_size};
        outline->has_runtime |= is_named(section, names, MSV_RUNTIME_NOTE);
        if (section->sh_type != SHT_DYNAMIC)
            continue;
        if (section->sh_link >= header->e_shnum || section->sh_offset % _Alignof(Elf64_Dyn))
            return damaged;
        disarm_dynamic_section(contents_of(whole, section), outline);
        file strings = contents_of(whole, &sections[section->sh_link]);
        outline->uses_origin = mentions(strings, "$ORIGIN") || mentions(strings, "${ORIGIN}");
        is_disarmed = true;
    }
    /* A file that was given its full size first, and then left unfinished, ends in zeros. */
    return is_disarmed && names.size ? NULL : damaged;
}

static const char *read_file(file whole, msv_outline *outline) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)whole.bytes;
    if (memcmp(whole.bytes, ELFMAG, whole.size < SELFMAG ? whole.size : SELFMAG) != 0)
        return "it is not a shared library";
    if (whole.size < sizeof *header)
        return truncated;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != THIS_MACHINE || header->e_type != ET_DYN)
        return "it is not a shared library for this machine";
    if (header->e_phoff % _Alignof(Elf64_Phdr) || header->e_shoff % _Alignof(Elf64_Shdr))
        return damaged;
    const char *problem = read_segments(whole, header, outline);
    return problem ? problem : read_sections(whole, header, outline);
}

const char *msv_disarm(int descriptor, msv_outline *outline) {
    *outline = (msv_outline){0};
    file whole = {.size = lseek(descriptor, 0, SEEK_END)};
    if (!whole.size)
        return truncated;
    whole.bytes = mmap(NULL, whole.size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (whole.bytes == MAP_FAILED)
        return strerror(errno);
    const char *problem = read_file(whole, outline);
    munmap(whole.bytes, whole.size);
    return problem;
}

/* glibc gives every constructor the program's arguments. */
typedef void constructor(int count, char **arguments, char **environment);
static int argument_count;
static char **arguments;

__attribute__((constructor(101))) static void keep_arguments(int count, char **given) {
    argument_count = count;
    arguments = given;
}

static bool rearm_destructors(const struct link_map *map, const msv_outline *outline) {
    Elf64_Dyn *entry = map->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != DT_FINI_ARRAYSZ)
        entry++;
    if (entry->d_tag == DT_NULL)
        return true;
    uintptr_t page_size = getpagesize(), page = (uintptr_t)&entry->d_un & -page_size;
    if (mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    entry->d_un.d_val = outline->size_of_destructors;
    uintptr_t start = map->l_addr + outline->made_read_only.address, end = start + outline->made_read_only.size;
    if ((start & -page_size) <= page && page < (end & -page_size))
        mprotect((void *)page, page_size, PROT_READ);
    return true;
}

MSV_CALLS_METHODS bool msv_construct(const struct link_map *map, const msv_outline *outline) {
    constructor *const *constructors = (constructor *const *)(map->l_addr + outline->constructors.address);
    for (size_t i = 0; i < outline->constructors.size / sizeof *constructors; i++)
        constructors[i](argument_count, arguments, environ);
    return rearm_destructors(map, outline);
}
