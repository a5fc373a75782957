/* Tagged values. A send's test for NULL also turns them aside, so they cost other receivers nothing, and their own
 * sends go through the class's cache. */
#include "runtime.h"
#include <inttypes.h>

msv_class *msv_tag_classes[MSV_TAGS];

#define NO_SUCH_TAG "there is no tag %u: tags are 0 to %d"

void *msv_refuse_tagged(unsigned tag, int64_t payload) {
    if (tag >= MSV_TAGS)
        msv_report(NO_SUCH_TAG, tag, MSV_TAGS - 1);
    else
        msv_report("%" PRId64 " does not fit in the %d bits of a tagged value", payload, MSV_PAYLOAD_BITS);
    return NULL;
}

static bool may_serve(unsigned tag, const msv_class *cls) {
    if (tag >= MSV_TAGS)
        return msv_refuse(NO_SUCH_TAG, tag, MSV_TAGS - 1);
    if (cls->object || cls->instance_size != sizeof(msv_object))
        return msv_refuse("tagged values have no fields, so they cannot be instances of %s", cls->name);
    if (msv_tag_classes[tag] && msv_tag_classes[tag] != cls)
        return msv_refuse("tag %u is claimed by both %s and %s", tag, msv_tag_classes[tag]->name, cls->name);
    return true;
}

bool msv_set_tag_class(unsigned tag, msv_class *cls) {
    msv_enter();
    bool allowed = msv_usable(cls) && may_serve(tag, cls);
    if (allowed)
        PUBLISH(msv_tag_classes[tag], cls);
    msv_leave();
    return allowed;
}
