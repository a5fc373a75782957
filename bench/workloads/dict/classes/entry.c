#include "../dict.h"

DEFINE_CLASS(Entry, Root);

METHOD(Entry, Key *, get_key) { return self->key; }
METHOD(Entry, uint64_t, get_key_hash) { return self->key_hash; }
METHOD(Entry, long, get_value) { return self->value; }
METHOD(Entry, void, set_value, long value) { self->value = value; }
METHOD(Entry, Entry *, get_next) { return self->next; }
METHOD(Entry, void, set_next, Entry *next) { self->next = next; }
