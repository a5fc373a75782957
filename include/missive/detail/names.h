/* The symbols, and the starts of symbols, by which the pass knows what the macros and the runtime have made.
 * A macro cannot paste a string into an identifier, so test/pass/names.test checks that the headers do make each one. */
#ifndef MISSIVE_NAMES_H
#define MISSIVE_NAMES_H

#define MSV_NAME_PREFIX "msv_" /* of every record and helper */
#define MSV_NAME_RECORDS_SECTION "msv_records"
#define MSV_NAME_LOAD_IMAGE "msv_load_image"
#define MSV_NAME_UNLOAD_IMAGE "msv_unload_image"

/* Sends. */
#define MSV_NAME_CLASS_PREFIX "msv_cls_"
#define MSV_NAME_OFFSET_PREFIX "msv_offset_of_" /* a class's private fields */
#define MSV_NAME_ROOT_CLASS "msv_object"
#define MSV_NAME_RECEIVER_PREFIX "msv_receiver." /* then the symbol of the receiver's static class */
#define MSV_NAME_SUPER "msv_super"               /* is in the name of whatever makes a super send's site */
#define MSV_NAME_NEXT "msv_next_site"            /* and likewise for MSV_NEXT, */
#define MSV_NAME_OPTIONAL "msv_optional_site"    /* and for an optional send */
#define MSV_NAME_CLASSES_BY_TAG "msv_classes_by_tag"
#define MSV_NAME_RENAMING "_msv_from_" /* from here on, a selector's name is only its file's */
#define MSV_NAME_LOOKUP "msv_lookup"
#define MSV_NAME_IMPLEMENT "msv_implement"
#define MSV_NAME_GATE_PREFIX "msv_gate_for_"
#define MSV_NAME_COUNT_SEND "msv_count_send"

/* Reference counts. */
#define MSV_NAME_RETAIN "msv_retain"
#define MSV_NAME_RELEASE "msv_release"
#define MSV_NAME_RELEASE_LOCAL "msv_release_local"

/* Generics and existentials. */
#define MSV_NAME_TYPE_PREFIX "msv_type_"
#define MSV_NAME_WITNESS_TABLE_PREFIX "msv_witnesses_"
#define MSV_NAME_WITNESS_PREFIX "msv_witness_"
#define MSV_NAME_DEFAULT_PREFIX "msv_default_"
#define MSV_NAME_DEFAULT_WITNESS_PREFIX "msv_default_witness_"
#define MSV_NAME_EXISTENTIAL_PREFIX "struct.msv_any_" /* of its LLVM type */
#define MSV_NAME_BUFFER "msv_buffer"
#define MSV_NAME_HOLD_COPY "msv_hold_copy"
#define MSV_NAME_REQUIRE_CONTENT "msv_require_content"

#endif
