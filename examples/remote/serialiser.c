/* Saves a graph of objects that has sharing and a cycle, and loads it again. Nothing in archive.c knows of Town. */
#include "archive.h"
#include "town.h"
#include <stdio.h>

static Town *load(const Buffer *saved) {
    Archive archive = archive_open(saved->items, saved->size);
    void *root;
    archive_object(&archive, &root, MSV_CLASS(Town));
    Town *town = archive_finish(&archive) ? msv_retain(root) : NULL;
    if (!town)
        printf("refused: %s\n", archive.problem);
    archive_close(&archive);
    return town;
}

int main(void) {
    Town *port = new_town("Port", (Point){3, 4}, NULL, NULL);
    Town *mill = new_town("Mill", (Point){1, 2}, msv_retain(port), NULL);
    MSV_AUTO(Town, city, new_town("City", (Point){0, 0}, mill, port));
    port->capital = mill->capital = city.object;

    Archive archive = {0};
    archive_object(&archive, &(void *){city.object}, MSV_CLASS(Town));
    if (!archive_finish(&archive))
        return 1;

    MSV_AUTO(Town, loaded, load(&archive.bytes));
    if (!loaded.object)
        return 1;
    Town *const *roads = loaded.object->roads;
    char text[200];
    msv_format_object(text, sizeof text, roads[1]);
    puts(text);
    printf("the port is shared: %d\n", roads[0]->roads[0] == roads[1]);
    printf("its capital is the new city: %d\n", roads[1]->capital == loaded.object);

    ((char *)archive.bytes.items)[40] ^= 1;
    msv_release(load(&archive.bytes));
    archive_close(&archive);
}
