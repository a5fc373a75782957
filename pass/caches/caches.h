/* Caches: lower each plain send that no guard or direct call has taken, so that a hit skips the relay.
 * plans.c chooses each send's form, and caches.c builds it. */
#ifndef MISSIVE_PASS_CACHES_H
#define MISSIVE_PASS_CACHES_H

#include "model/model.h"

/* plans.c */
void cache_sends(program *);

typedef enum { BY_RELAY, BY_FAST_TABLE, BY_PROBE } send_form;
typedef struct {
    LLVMValueRef call;
    send_form form;
    unsigned ways;             /* tried before the probe */
    bool tests_accessor;       /* before anything else */
    LLVMValueRef class_holder; /* from an earlier test of the receiver's tag, or NULL */
} send_plan;
typedef LIST(send_plan) plan_list;
send send_of(program *, const send_plan *);

/* tag_tests.c */
void share_tag_tests(program *, LLVMValueRef function, plan_list *);

/* caches.c */
void build_send(program *, const send *, const send_plan *);

/* probes.c. The first two take any receiver, and go on in a new block; NULL goes to `if_null`, if there is one. */
LLVMValueRef build_class_holder(program *, LLVMValueRef receiver); /* something whose isa is the receiver's class */
LLVMValueRef build_class_of(program *, LLVMValueRef receiver, LLVMBasicBlockRef if_null);
LLVMValueRef build_class_of_object(program *, LLVMValueRef object);
LLVMValueRef build_key(program *, LLVMValueRef declaration);
LLVMValueRef build_entry(program *, LLVMValueRef cls, LLVMValueRef key);

/* fields.c. Each adds a path that touches the field, and goes on building where that does not apply. */
void build_field_access_by_site(program *, const send_fork *, LLVMValueRef cls, LLVMValueRef site);
void build_field_access_by_entry(program *, const send_fork *, LLVMValueRef entry, LLVMValueRef key);

/* accessors.c */
void find_accessors(program *);
LLVMTypeRef accessed_type(const send *); /* as it is passed, or NULL if the send does not have an accessor's shape */
void note_accessor_forecast(program *, const send *);
bool may_reach_accessor(program *, const send *);

#endif
