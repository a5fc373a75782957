/* The methods that a value has unless its class says otherwise, and the classes of nil and the booleans. */
#include "objects.h"
#include <stdio.h>

MSV_DEFINE_CLASS(Object, msv_object);

MSV_METHOD(Object, bool, equals, Value other) { return self == other; }
MSV_METHOD(Object, Value, call, const Call *call, Frame *caller) { refuse_call(call, caller, NOT_CALLABLE); }
MSV_METHOD(Object, String *, as_string) { return NULL; }
MSV_METHOD(Object, Class *, as_class) { return NULL; }
MSV_METHOD(Object, bool, is_instance) { return false; }

typedef struct {
    Object base;
} Nil, Boolean;
MSV_DEFINE_STATIC_CLASS(Nil, Object);
MSV_DEFINE_STATIC_CLASS(Boolean, Object);

void register_constants(void) {
    msv_set_tag_class(NIL_TAG, MSV_CLASS(Nil));
    msv_set_tag_class(BOOLEAN_TAG, MSV_CLASS(Boolean));
}

MSV_METHOD(Nil, void, print) { fputs("nil", stdout); }
MSV_METHOD(Boolean, void, print) { fputs(msv_payload(self) ? "true" : "false", stdout); }
