// Threads clone, print and release one described object while its class's dealloc is wrapped and unwrapped.
// RUN: %each_build %t %s
#include "fixtures.h"

typedef struct {
    msv_object base;
    char *name;
    msv_object *shared;
    msv_weak watched;
} Note;
MSV_DEFINE_STATIC_CLASS(Note, msv_object);
MSV_DESCRIBE_CLASS(Note, MSV_OWNED(name), MSV_OWNED(shared), MSV_WEAK(watched));
MSV_METHOD(Note, void, msv_cloned) { self->name[0] = 'c'; }
MSV_FUNCTION(Note, void, check_name) { EXPECT(strcmp(self->name, "copy") == 0); }

static void *make_copies(void *original) {
    for (int i = 0; i < 2000; i++) {
        Note *copy = msv_clone(original);
        char text[100];
        msv_format_object(text, sizeof text, copy);
        EXPECT(strstr(text, "Note{name = \"copy\", shared = msv_object("));
        msv_release(copy);
    }
    return NULL;
}

int main(void) {
    Note *note = MSV_NEW(Note, .shared = MSV_NEW(msv_object));
    EXPECT(note);
    note->name = strdup("?opy");
    msv_weak shared = {0};
    EXPECT(msv_weak_store(&note->watched, note->shared) && msv_weak_store(&shared, note->shared));

    pthread_t first = start_thread(make_copies, note), second = start_thread(make_copies, note);
    for (int i = 0; i < 2000; i++)
        EXPECT(msv_unwrap(MSV_WRAP(MSV_CLASS(Note), dealloc, check_name)));
    EXPECT(pthread_join(first, NULL) == 0 && pthread_join(second, NULL) == 0);

    msv_release(note);
    EXPECT(!msv_weak_load(&shared));
    msv_weak_store(&shared, NULL);
}
