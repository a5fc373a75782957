/* Messages as text. values/format.c writes each value. */
#include "messages.h"
#include <stdio.h>

typedef struct {
    char *text;
    size_t capacity, length; /* the length counts what did not fit */
} line;

static size_t room_in(const line *out) { return out->length < out->capacity ? out->capacity - out->length : 0; }
static char *end_of(const line *out) { return room_in(out) ? out->text + out->length : NULL; }

static void add_text(line *out, const char *text) { out->length += snprintf(end_of(out), room_in(out), "%s", text); }

static void add_value(line *out, msv_passed_type type, const void *value) {
    out->length += msv_format_value(end_of(out), room_in(out), type, value);
}

static void add_receiver(line *out, const void *receiver) {
    const msv_class *cls = msv_class_of(receiver);
    if (cls == MSV_CLASS(msv_class)) {
        add_text(out, ((const msv_class *)receiver)->name);
        return;
    }
    add_text(out, cls ? cls->name : "?");
    if (msv_is_tagged(receiver))
        out->length += snprintf(end_of(out), room_in(out), "(%lld)", (long long)msv_payload(receiver));
    else
        out->length += snprintf(end_of(out), room_in(out), "(%p)", receiver);
}

size_t msv_format_message(char *text, size_t capacity, const msv_message *message) {
    line out = {text, capacity, 0};
    add_text(&out, "");
    if (!msv_check_message(message))
        return 0;
    add_receiver(&out, message->receiver);
    add_text(&out, " ");
    add_text(&out, message->selector->name);
    add_text(&out, "(");
    for (size_t i = 0, count = msv_argument_count(message->selector); i < count; i++) {
        add_text(&out, i ? ", " : "");
        add_value(&out, msv_argument_type(message->selector, i), message->arguments[i]);
    }
    add_text(&out, ")");
    return out.length;
}

size_t msv_format_result(char *text, size_t capacity, const msv_message *message) {
    line out = {text, capacity, 0};
    add_text(&out, "");
    if (!msv_check_message(message))
        return 0;
    msv_passed_type type = msv_result_type(message->selector);
    if (type.kind == MSV_TYPE_VOID)
        return 0;
    if (!message->result)
        return msv_report("the message %s has no room for its result", message->selector->name);
    add_value(&out, type, message->result);
    return out.length;
}
