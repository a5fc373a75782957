/* Hash tables with chained buckets, which double when they have as many nodes as buckets. */
#include "support.h"

enum { MOST_IN_ONLY_BUCKET = 4 };

static void push(msv_node **bucket, msv_node *node) {
    node->next = *bucket;
    node->back = bucket;
    if (*bucket)
        (*bucket)->back = &node->next;
    *bucket = node;
}

static void free_buckets(const msv_table *table) {
    if (table->mask)
        msv_free(table->buckets);
}

__attribute__((noinline)) static void grow(msv_table *table) {
    uint32_t size = table->mask ? 2 * (table->mask + 1) : 2 * MOST_IN_ONLY_BUCKET;
    msv_node **buckets = msv_calloc(size, sizeof *buckets);
    if (!buckets)
        return;
    for (size_t i = 0; i <= table->mask; i++)
        EACH_NODE (node, msv_bucket(table, i))
            push(&buckets[node->hash & (size - 1)], node);
    free_buckets(table);
    table->buckets = buckets;
    table->mask = size - 1;
}

void msv_table_add(msv_table *table, msv_node *node, size_t hash) {
    table->count++;
    if (table->count > MOST_IN_ONLY_BUCKET && table->count > table->mask)
        grow(table);
    node->hash = hash;
    push(table->mask ? &table->buckets[hash & table->mask] : &table->only_bucket, node);
}

void msv_table_remove(msv_table *table, msv_node *node) {
    *node->back = node->next;
    if (node->next)
        node->next->back = node->back;
    node->back = NULL;
    table->count--;
}

msv_node *msv_table_next(const msv_table *table, const msv_node *previous) {
    msv_node *next = previous ? previous->next : NULL;
    for (size_t i = previous ? (previous->hash & table->mask) + 1 : 0; !next && i <= table->mask; i++)
        next = msv_bucket(table, i);
    return next;
}

void msv_table_free(msv_table *table) {
    free_buckets(table);
    *table = (msv_table){0};
}

/* FNV-1a. */
size_t msv_hash_text(const char *text) {
    size_t hash = 0xcbf29ce484222325U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash ^ hash >> 32;
}
