#include "../dict.h"

DEFINE_CLASS(Dictionary, Root);

METHOD(Dictionary, long, get_size) { return self->size; }
METHOD(Dictionary, void, set_size, long size) { self->size = size; }
METHOD(Dictionary, long, get_capacity) { return self->capacity; }
METHOD(Dictionary, Entry *, get_bucket, long index) { return self->buckets[index]; }
METHOD(Dictionary, void, set_bucket, long index, Entry *entry) { self->buckets[index] = entry; }

/* Installs empty buckets and hands the old ones to the caller. */
METHOD(Dictionary, Entry **, replace_buckets, long capacity) {
    Entry **old = self->buckets;
    self->buckets = (Entry **)allocate(capacity, sizeof(Entry *));
    self->capacity = capacity;
    return old;
}

METHOD(Dictionary, Entry *, find, Key *key, uint64_t key_hash) {
    long index = (long)key_hash & (SEND(self, get_capacity) - 1);
    for (Entry *entry = SEND(self, get_bucket, index); entry; entry = SEND(entry, get_next)) {
        if (SEND(entry, get_key_hash) == key_hash && SEND(key, equals, SEND(entry, get_key)))
            return entry;
    }
    return NULL;
}

METHOD(Dictionary, void, link_entry, Entry *entry) {
    long index = (long)SEND(entry, get_key_hash) & (SEND(self, get_capacity) - 1);
    SEND(entry, set_next, SEND(self, get_bucket, index));
    SEND(self, set_bucket, index, entry);
}

METHOD(Dictionary, void, grow) {
    long old_capacity = SEND(self, get_capacity);
    Entry **old = SEND(self, replace_buckets, 2 * old_capacity);
    for (long i = 0; i < old_capacity; i++) {
        while (old[i]) {
            Entry *entry = old[i];
            old[i] = SEND(entry, get_next);
            SEND(self, link_entry, entry);
        }
    }
    free(old);
}

METHOD(Dictionary, long, at, Key *key, long absent) {
    Entry *entry = SEND(self, find, key, SEND(key, hash));
    return entry ? SEND(entry, get_value) : absent;
}

METHOD(Dictionary, void, put, Key *key, long value) {
    uint64_t key_hash = SEND(key, hash);
    Entry *entry = SEND(self, find, key, key_hash);
    if (!entry) {
        if (SEND(self, get_size) >= SEND(self, get_capacity))
            SEND(self, grow);
        entry = NEW(Entry);
        entry->key = key;
        entry->key_hash = key_hash;
        SEND(self, link_entry, entry);
        SEND(self, set_size, SEND(self, get_size) + 1);
    }
    SEND(entry, set_value, value);
}
