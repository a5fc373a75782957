// The example's archives keep sharing and cycles, and refuse whatever is damaged or cannot be carried.
// RUN: %each_build %t %s %S/../../examples/remote/archive.c
#include "../../examples/remote/archive.h"
#include "Inputs/sealing.h"
#include "fixtures.h"

typedef struct Node {
    msv_object base;
    bool flag;
    char *name;
    struct Node *left, *right, *up;
    msv_weak seen;
} Node;
static long deaths;
MSV_DECLARE_CLASS(Node);
MSV_DEFINE_CLASS(Node, msv_object);
MSV_DESCRIBE_CLASS(Node, flag, MSV_OWNED(name), MSV_OWNED(left, Node), MSV_OWNED(right, Node), MSV_BORROWED(up, Node),
                   MSV_WEAK(seen));
MSV_METHOD(Node, void, dealloc) { deaths++; }

// Its name differs from Node's in one bit.
typedef struct {
    msv_object base;
    long number;
} Nodd;
MSV_DECLARE_CLASS(Nodd);
MSV_DEFINE_CLASS(Nodd, msv_object);
MSV_DESCRIBE_CLASS(Nodd, number);

typedef struct {
    short secret;
} LeafFields;
EMPTY_CLASS(Leaf, Node);
MSV_DEFINE_PRIVATE(Leaf, LeafFields);
MSV_DESCRIBE_PRIVATE(Leaf, secret);

typedef struct {
    Node base;
    long unknown;
} Undescribed;
MSV_DECLARE_CLASS(Undescribed);
MSV_DEFINE_CLASS(Undescribed, Node);

static Archive save(void *root) {
    Archive archive = {0};
    archive_object(&archive, &root, MSV_CLASS(Node));
    archive_finish(&archive);
    return archive;
}

static Node *load(const void *bytes, size_t size) {
    Archive archive = archive_open(bytes, size);
    void *root;
    archive_object(&archive, &root, MSV_CLASS(Node));
    Node *node = archive_finish(&archive) ? msv_retain(root) : NULL;
    archive_close(&archive);
    return node;
}

static Node *new_graph(void) {
    Leaf *shared = MSV_NEW(Leaf, .base.flag = true, .base.name = strdup(""));
    MSV_PRIVATE(Leaf, shared)->secret = 77;
    Node *root = MSV_NEW(Node, .name = strdup("root"), .left = MSV_NEW(Node), .right = &shared->base);
    root->left->left = msv_retain(shared);
    root->left->right = msv_retain(root);
    shared->base.up = root;
    msv_weak_store(&root->seen, shared);
    return root;
}

// Whatever shape it has been given.
static void release_graph(Node *node) {
    if (!node)
        return;
    Node *left = MSV_MOVE(node->left), *right = MSV_MOVE(node->right);
    release_graph(left);
    release_graph(right);
    msv_release(node);
}

static void round_trip(const Buffer *saved) {
    Node *root = load(saved->items, saved->size);
    Leaf *shared = MSV_CAST(Leaf, root->right);
    EXPECT(strcmp(root->name, "root") == 0 && !root->left->name && strcmp(shared->base.name, "") == 0);
    EXPECT(root->left->left == root->right && root->left->right == root && shared->base.up == root);
    EXPECT(shared->base.flag && MSV_PRIVATE(Leaf, shared)->secret == 77);
    Leaf *seen = msv_weak_load(&root->seen);
    EXPECT(seen == shared);
    msv_release(seen);
    deaths = 0;
    release_graph(root);
    EXPECT(deaths == 3);
}

// With its checksum put right, a change may give another graph, but only a sound one. The sanitizers watch this too.
static void damage(const Buffer *saved) {
    unsigned char bytes[saved->size];
    size_t refused = 0;
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        memcpy(bytes, saved->items, sizeof bytes);
        bytes[bit / 8] ^= 1 << bit % 8;
        EXPECT(!load(bytes, sizeof bytes));
        seal(bytes, sizeof bytes);
        Node *root = load(bytes, sizeof bytes);
        refused += !root;
        EXPECT(!root || (MSV_CAST(Node, root) && (!root->right || MSV_CAST(Node, root->right))));
        release_graph(root);
    }
    EXPECT(refused > 4 * sizeof bytes);
    for (size_t size = 0; size < sizeof bytes; size++) {
        memcpy(bytes, saved->items, sizeof bytes);
        EXPECT(!load(bytes, size));
        if (size >= ARCHIVE_HEADER_SIZE)
            seal(bytes, size);
        EXPECT(!load(bytes, size));
    }
}

static void expect_unsaved(Node *root, const char *problem) {
    Archive archive = save(root);
    EXPECT(strstr(archive.problem, problem));
    archive_close(&archive);
    msv_release(root);
}

static void long_chain(void) {
    Node *head = NULL;
    for (int i = 0; i < 50000; i++)
        head = MSV_NEW(Node, .left = head);
    Archive archive = save(head);
    deaths = 0;
    msv_release(load(archive.bytes.items, archive.bytes.size));
    EXPECT(deaths == 50000);
    archive_close(&archive);
    msv_release(head);
}

int main(void) {
    Node *root = new_graph();
    Archive archive = save(root);
    EXPECT(!archive.problem);
    round_trip(&archive.bytes);
    damage(&archive.bytes);
    archive_close(&archive);

    expect_unsaved(MSV_NEW(Node, .up = root), "a borrowed object is owned by none of the others");
    expect_unsaved(MSV_NEW(Node, .left = &MSV_NEW(Undescribed)->base), "not of a public, described class");
    release_graph(root);
    long_chain();
}
