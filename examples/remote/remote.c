/* Sends to an object in another process, through a proxy that knows none of its selectors. */
#include "proxy.h"
#include "town.h"
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

MSV_SELECTOR(void, found, const char *, Point);
MSV_SELECTOR(Town *, newest);
MSV_SELECTOR(Point, way_to, const Town *);
MSV_SELECTOR(void, draw_on, FILE *);
MSV_SELECTOR(void, burn);

typedef struct {
    msv_object base;
    Town *newest;
} Atlas;
MSV_DEFINE_STATIC_CLASS(Atlas, msv_object);
MSV_DESCRIBE_CLASS(Atlas, MSV_OWNED(newest));
MSV_METHOD(Atlas, void, found, const char *name, Point at) { self->newest = new_town(name, at, self->newest, NULL); }
MSV_METHOD(Atlas, Town *, newest) { return self->newest; }
MSV_METHOD(Atlas, Point, way_to, const Town *town) {
    return (Point){town->at.x - self->newest->at.x, town->at.y - self->newest->at.y};
}

static int be_server(int input, int output) {
    MSV_AUTO(Atlas, atlas, MSV_NEW(Atlas));
    return !serve(atlas.object, input, output);
}

static void be_client(int input, int output) {
    MSV_AUTO(Proxy, proxy, MSV_NEW(Proxy, .input = input, .output = output));
    Proxy *atlas = proxy.object;
    if (!atlas)
        return;
    MSV_SEND(atlas, found, "Mill", (Point){1, 2});
    MSV_SEND(atlas, found, "Port", (Point){4, 6});
    const Town *port = MSV_SEND(atlas, newest);
    printf("%s has a road to %s\n", port->name, port->roads[0]->name);
    Point way = MSV_SEND(atlas, way_to, port->roads[0]);
    printf("which lies at %g, %g from it\n", way.x, way.y);

    printf("responds to newest: %d, to burn: %d\n", MSV_RESPONDS(atlas, newest), MSV_RESPONDS(atlas, burn));
    if (!MSV_TRY_SEND(atlas, burn))
        printf("burn: %s\n", atlas->problem);
    if (!MSV_TRY_SEND(atlas, draw_on, stdout))
        printf("draw_on: %s\n", atlas->problem);
}

int main(void) {
    int requests[2], replies[2], status;
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || pipe(requests) != 0 || pipe(replies) != 0)
        return 1;
    pid_t server = fork();
    if (server < 0)
        return 1;
    close(server ? requests[0] : requests[1]);
    close(server ? replies[1] : replies[0]);
    if (!server)
        return be_server(requests[0], replies[1]);
    be_client(replies[0], requests[1]);
    close(requests[1]);
    return waitpid(server, &status, 0) != server || status != 0;
}
