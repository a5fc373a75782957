/* Tagged values. A send's test for NULL also turns them aside, so they cost other receivers nothing. They find their
 * class in a table, and go on as any receiver does. */
#include "classes.h"
#include <inttypes.h>

const msv_class msv_no_class = {.entries = msv_no_entries, .fast = msv_no_fast_methods};

#define FOUR_WITH_NO_CLASS &msv_no_class, &msv_no_class, &msv_no_class, &msv_no_class
const msv_class *msv_classes_by_tag[2 * MSV_TAGS] = {FOUR_WITH_NO_CLASS, FOUR_WITH_NO_CLASS, FOUR_WITH_NO_CLASS,
                                                     FOUR_WITH_NO_CLASS};

static const msv_class **class_of_tag(unsigned tag) { return &msv_classes_by_tag[MSV_TAGS + tag]; }

void msv_pass_tags_on(const msv_class *cls, const msv_class *heir) {
    for (unsigned tag = 0; tag < MSV_TAGS; tag++)
        if (*class_of_tag(tag) == cls)
            PUBLISH(*class_of_tag(tag), heir);
}

#define NO_SUCH_TAG "there is no tag %u: tags are 0 to %d"

void *msv_refuse_tagged(unsigned tag, int64_t payload) {
    if (tag >= MSV_TAGS)
        msv_report(NO_SUCH_TAG, tag, MSV_TAGS - 1);
    else
        msv_report("%" PRId64 " does not fit in the %d bits of a tagged value", payload, MSV_PAYLOAD_BITS);
    return NULL;
}

/* A library's constructor claims its tags again in each version, which gets them when it goes live. */
static bool is_next_version(const msv_class *cls, const msv_class *holder) {
    return msv_is_staged(cls) && holder->flags & MSV_CLASS_RELOADABLE && strcmp(cls->name, holder->name) == 0;
}

static bool may_serve(unsigned tag, const msv_class *cls) {
    if (tag >= MSV_TAGS)
        return msv_refuse(NO_SUCH_TAG, tag, MSV_TAGS - 1);
    if (cls->object || cls->instance_size != sizeof(msv_object) || msv_private_depth(cls))
        return msv_refuse("tagged values have no fields, so they cannot be instances of %s", cls->name);
    const msv_class *holder = *class_of_tag(tag);
    if (holder != &msv_no_class && holder != cls && !is_next_version(cls, holder))
        return msv_refuse("tag %u is claimed by both %s and %s", tag, holder->name, cls->name);
    return true;
}

bool msv_set_tag_class(unsigned tag, msv_class *cls) {
    msv_enter();
    bool allowed = msv_usable(cls) && msv_settle(cls, NULL) && may_serve(tag, cls);
    if (allowed && *class_of_tag(tag) == &msv_no_class)
        PUBLISH(*class_of_tag(tag), cls);
    if (allowed && msv_has_class_hooks)
        msv_initialise_if_final(cls);
    msv_leave();
    return allowed;
}
