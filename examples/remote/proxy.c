/* Each request and each reply is one archive.
 * - A request has its purpose, the selector's name, the arguments, and a result of zeros, so that both ends have checked
 *   every type before the method runs.
 * - A reply has the reason for a refusal, or NULL and the result. */
#include "proxy.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { SEND, ASK } Purpose;

/* ---- The pipe ---- */

static bool write_archive(int output, const Archive *archive) {
    for (size_t done = 0; done < archive->bytes.size;) {
        ssize_t written = write(output, (const char *)archive->bytes.items + done, archive->bytes.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? written : 0;
    }
    return true;
}

static size_t read_fully(int input, char *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = read(input, bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        done += got > 0 ? got : 0;
    }
    return done;
}

/* After a damaged header, there is no telling where the next archive starts. */
typedef enum { IN_STEP, ENDED, OUT_OF_STEP } Stream;

static Stream read_archive(int input, Archive *archive) {
    char header[ARCHIVE_HEADER_SIZE];
    size_t got = read_fully(input, header, sizeof header);
    size_t size = got == sizeof header ? archive_size(header) : 0;
    char *bytes = size ? malloc(size) : NULL;
    if (!bytes) {
        *archive = (Archive){.is_reading = true, .problem = got ? "it is damaged" : "the other end has gone"};
        return got ? OUT_OF_STEP : ENDED;
    }
    memcpy(bytes, header, sizeof header);
    got += read_fully(input, bytes + got, size - got);
    *archive = archive_open(bytes, got);
    free(bytes);
    return got == size ? IN_STEP : OUT_OF_STEP;
}

/* ---- Messages of any selector ---- */

typedef struct {
    msv_message message;
    void *arguments[MSV_MAX_ARGUMENTS];
} Call;

static void *zeroed_value(msv_passed_type type) {
    size_t alignment = type.alignment > sizeof(void *) ? type.alignment : sizeof(void *);
    void *value;
    return posix_memalign(&value, alignment, type.size + 1) == 0 ? memset(value, 0, type.size) : NULL;
}

static void release_value(msv_passed_type type, void *value) { msv_release_fields(msv_find_description(type), value); }

/* Makes a message of zeros. It must be ended even if there was no memory for that. */
static bool begin_call(Call *call, void *receiver, const msv_selector *selector) {
    size_t count = msv_argument_count(selector);
    *call =
        (Call){.message = {.receiver = receiver, .selector = selector, .arguments = call->arguments, .count = count}};
    for (size_t i = 0; i < count; i++) {
        call->arguments[i] = zeroed_value(msv_argument_type(selector, i));
        if (!call->arguments[i])
            return false;
    }
    if (msv_result_type(selector).kind == MSV_TYPE_VOID)
        return true;
    call->message.result = zeroed_value(msv_result_type(selector));
    return call->message.result != NULL;
}

static void end_call(Call *call) {
    for (size_t i = 0; i < call->message.count; i++) {
        release_value(msv_argument_type(call->message.selector, i), call->arguments[i]);
        free(call->arguments[i]);
    }
    release_value(msv_result_type(call->message.selector), call->message.result);
    free(call->message.result);
}

static bool carry_values(Archive *request, const msv_message *message) {
    for (size_t i = 0; i < msv_argument_count(message->selector); i++)
        archive_value(request, msv_argument_type(message->selector, i), message->arguments[i]);
    archive_value(request, msv_result_type(message->selector), message->result);
    return archive_finish(request);
}

/* ---- The near end ---- */

MSV_DEFINE_CLASS(Proxy, msv_object);
MSV_METHOD(Proxy, void, dealloc) { archive_close(&self->reply); }

/* This and the next give the problem, or NULL. */
static const char *write_request(Proxy *proxy, Purpose purpose, const msv_message *message) {
    Archive request = {0};
    const char *name = msv_selector_name(message->selector);
    archive_bytes(&request, &purpose, sizeof purpose);
    archive_string(&request, &name);
    if (carry_values(&request, message) && !write_archive(proxy->output, &request))
        request.problem = "the other end has gone";
    const char *problem = request.problem;
    archive_close(&request);
    return problem;
}

static const char *read_reply(Proxy *proxy, const msv_message *message) {
    Archive *reply = &proxy->reply;
    msv_passed_type type = msv_result_type(message->selector);
    archive_close(reply);
    if (read_archive(proxy->input, reply) != IN_STEP)
        proxy->input = proxy->output = -1;
    const char *refusal = NULL;
    archive_string(reply, &refusal);
    if (!refusal)
        archive_value(reply, type, message->result);
    if (archive_finish(reply))
        return refusal;
    release_value(type, message->result);
    if (message->result)
        memset(message->result, 0, type.size);
    return reply->problem;
}

static bool exchange(Proxy *proxy, Purpose purpose, const msv_message *message) {
    proxy->problem = write_request(proxy, purpose, message);
    if (!proxy->problem)
        proxy->problem = read_reply(proxy, message);
    return !proxy->problem;
}

MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) { return exchange(self, SEND, message); }

MSV_METHOD(Proxy, bool, msv_accepts, const msv_selector *selector) {
    Call call;
    bool accepts = begin_call(&call, self, selector) && exchange(self, ASK, &call.message);
    end_call(&call);
    return accepts;
}

/* ---- The far end ---- */

static const char *answer_call(Archive *request, Purpose purpose, const msv_message *message, Archive *reply) {
    if (!carry_values(request, message))
        return request->problem;
    if (purpose == SEND && !msv_send_message(message))
        return "the object did not take it";
    archive_string(reply, &(const char *){NULL});
    archive_value(reply, msv_result_type(message->selector), message->result);
    return archive_finish(reply) ? NULL : reply->problem;
}

/* Writes the reply, or gives the reason for a refusal. */
static const char *answer(void *object, Archive *request, Archive *reply) {
    Purpose purpose = SEND;
    const char *name = NULL;
    archive_bytes(request, &purpose, sizeof purpose);
    archive_string(request, &name);
    if (request->problem)
        return request->problem;
    const msv_selector *selector = name ? msv_find_selector(object, name) : NULL; /* never dealloc or its kin */
    if (!selector || (purpose != SEND && purpose != ASK))
        return "the object has no such method";
    Call call;
    bool has_room = begin_call(&call, object, selector);
    const char *refusal = has_room ? answer_call(request, purpose, &call.message, reply) : "out of memory";
    end_call(&call);
    return refusal;
}

static bool reply_to(void *object, Archive *request, int output) {
    Archive reply = {0};
    const char *refusal = answer(object, request, &reply);
    if (refusal) {
        archive_close(&reply);
        archive_string(&reply, &refusal);
        archive_finish(&reply);
    }
    bool written = !reply.problem && write_archive(output, &reply);
    archive_close(&reply);
    return written;
}

bool serve(void *object, int input, int output) {
    for (;;) {
        Archive request;
        Stream stream = read_archive(input, &request);
        if (stream == ENDED)
            return true;
        bool has_replied = reply_to(object, &request, output);
        archive_close(&request);
        if (!has_replied || stream == OUT_OF_STEP)
            return false;
    }
}
