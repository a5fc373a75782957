/* A chained hash table with keys of two classes, in which every field is reached through an accessor. */
#pragma once
#include "../../layer/objects.h"

FORWARD(Key);
FORWARD(Entry);

enum { NUMBER_KEY, PAIR_KEY };

SELECTOR(int, get_kind);
SELECTOR(uint64_t, hash);
SELECTOR(bool, equals, Key *);
SELECTOR(long, get_number);
SELECTOR(long, get_first);
SELECTOR(long, get_second);
SELECTOR(Key *, get_key);
SELECTOR(uint64_t, get_key_hash);
SELECTOR(long, get_value);
SELECTOR(void, set_value, long);
SELECTOR(Entry *, get_next);
SELECTOR(void, set_next, Entry *);
SELECTOR(long, get_size);
SELECTOR(void, set_size, long);
SELECTOR(long, get_capacity);
SELECTOR(Entry *, get_bucket, long);
SELECTOR(void, set_bucket, long, Entry *);
SELECTOR(Entry **, replace_buckets, long);
SELECTOR(void, link_entry, Entry *);
SELECTOR(void, grow);
SELECTOR(Entry *, find, Key *, uint64_t);
SELECTOR(long, at, Key *, long);
SELECTOR(void, put, Key *, long);

CLASS(Key, Root)
    ABSTRACT(get_kind);
    ABSTRACT(hash);
    ABSTRACT(equals);
METHODS(Key)

CLASS(NumberKey, Key)
    long number;
METHODS(NumberKey, get_kind, hash, equals, get_number)

CLASS(PairKey, Key)
    long first, second;
METHODS(PairKey, get_kind, hash, equals, get_first, get_second)

CLASS(Entry, Root)
    Key *key;
    uint64_t key_hash;
    long value;
    Entry *next;
METHODS(Entry, get_key, get_key_hash, get_value, set_value, get_next, set_next)

CLASS(Dictionary, Root)
    long size;
    long capacity; /* a power of two */
    Entry **buckets;
METHODS(Dictionary, get_size, set_size, get_capacity, get_bucket, set_bucket, replace_buckets, link_entry, grow, find,
        at, put)

static inline uint64_t scramble(uint64_t bits) { return (bits * 0x9e3779b97f4a7c15U) >> 32; }
