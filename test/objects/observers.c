// An observer's old value outlives the setter, and one that has been removed is not told.
// RUN: %each_build %t %s
#include "fixtures.h"
#include <setjmp.h>

typedef struct {
    msv_object base;
    char text[8];
} Text;
MSV_DEFINE_STATIC_CLASS(Text, msv_object);
typedef struct {
    long length;
    void *object;
} Span;
MSV_SELECTOR(void *, title);
MSV_SELECTOR(const char *, letters);
MSV_SELECTOR(Span, span);
MSV_SELECTOR(void, set_title, const char *);

typedef struct {
    msv_object base;
    Text *title;
} Window;
MSV_DEFINE_STATIC_CLASS(Window, msv_object);
static jmp_buf escape;
MSV_METHOD(Window, void *, title) { return self->title; }
MSV_METHOD(Window, const char *, letters) { return self->title->text; }
MSV_METHOD(Window, Span, span) { return (Span){1, self->title}; }
MSV_METHOD(Window, void, dealloc) { msv_release(self->title); }
MSV_METHOD(Window, void, set_title, const char *text) {
    if (!text)
        longjmp(escape, 1);
    MSV_ADOPT(self->title, MSV_NEW(Text));
    (void)snprintf(self->title->text, sizeof self->title->text, "%s", text);
}
MSV_FUNCTION(Text, void, note_death) { trace("~%s ", self->text); }

static void *undo;
MSV_OBSERVER(Window, by_object, title, set_title) {
    trace("%s>%s ", ((Text *)old_value)->text, ((Text *)new_value)->text);
}
MSV_OBSERVER(Window, by_letters, letters, set_title) { trace("%s>%s ", old_value, new_value); }
MSV_OBSERVER(Window, by_span, span, set_title) { trace("%s ", ((Text *)old_value.object)->text); }
MSV_OBSERVER(Window, remember, title, set_title) { undo = msv_retain(old_value); }
MSV_OBSERVER(Window, remove_other, title, set_title) { EXPECT(msv_unwrap(*(msv_token *)MSV_CONTEXT)); }

static Window *new_window(void) {
    Window *window = MSV_NEW(Window);
    MSV_SEND(window, set_title, "a");
    return window;
}

static void expect_retitling(Window *window, const char *expected) {
    EXPECT_TRACE(MSV_SEND(window, set_title, "b"), expected);
    msv_release(window);
    trace_text[0] = '\0';
}

/* With no dealloc, a release would free the object straight away. */
static void check_plain_old_value(void) {
    Window *window = new_window();
    msv_release(MSV_NEW(Text));
    MSV_OBSERVE(window, by_object, NULL);
    MSV_OBSERVE(window, remember, NULL);
    expect_retitling(window, "a>b ");
    Text *reuser = MSV_NEW(Text, .text = "c");
    EXPECT(reuser != undo && strcmp(((Text *)undo)->text, "a") == 0);
    msv_release(reuser), msv_release(undo);
}

static void check_old_values(void) {
    Window *window = new_window();
    MSV_OBSERVE(window, by_letters, NULL);
    expect_retitling(window, "a>b ~a ");
    MSV_OBSERVE(window = new_window(), by_span, NULL);
    MSV_OBSERVE(window, by_object, NULL);
    expect_retitling(window, "a a>b ~a ");
    MSV_OBSERVE(window = new_window(), remember, NULL);
    expect_retitling(window, "");
    EXPECT_TRACE(msv_release(undo), "~a ");
}

static void check_removal(void) {
    Window *window = new_window();
    msv_token later;
    MSV_OBSERVE(window, remove_other, &later);
    later = MSV_OBSERVE(window, by_object, NULL);
    MSV_OBSERVE(window, by_span, NULL);
    expect_retitling(window, "a ~a ");
}

NOINLINE void retitle(Window *window, const char *text) {
    if (!setjmp(escape))
        MSV_SEND(window, set_title, text);
}

static void check_setter_that_escapes(void) {
    Window *window = new_window();
    MSV_OBSERVE(window, by_object, NULL);
    long before = heap_in_use();
    for (int i = 0; i < 10000; i++)
        retitle(window, NULL);
    EXPECT(heap_in_use() - before < 10000);
    retitle(window, "b");
    EXPECT(trace_was("a>b ", false));
    msv_release(window);
}

int main(void) {
    check_plain_old_value();
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Text), dealloc, note_death));
    check_old_values();
    check_removal();
    check_setter_that_escapes();
}
