/* The format of a profile, for the runtime that writes one, the pass that labels its sites, and reader.c.
 * docs/profiles.md says what each field means. A run is lines of fields, with a tab between each two:
 *     missive-profile  VERSION
 *     site   MODULE  FUNCTION  SHAPE  PLACE  FILE  LINE  SELECTOR  SPELLING  FAST  SENDS  MISSES
 *     class  SENDS   -NAME
 *     end    SITES */
#ifndef MISSIVE_MSVPROF_FORMAT_H
#define MISSIVE_MSVPROF_FORMAT_H

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define MSVPROF_DEFAULT_PATH "missive.msvprof"
enum { MSVPROF_VERSION = 1 };

/* The first field of each kind of line. */
#define MSVPROF_RUN "missive-profile"
#define MSVPROF_SITE "site"
#define MSVPROF_CLASS "class"
#define MSVPROF_END "end"

/* What comes before a class's name, if the receiver was an instance of it or the class itself. */
enum { MSVPROF_INSTANCE_MARK = '-', MSVPROF_CLASS_MARK = '+' };

/* Gives the form that one character has in a field: itself, or %XX for '%' and for a control character. */
typedef struct {
    char text[sizeof "%XX"];
} msvprof_letter;

static inline msvprof_letter msvprof_escape(unsigned char letter) {
    msvprof_letter escaped = {{(char)letter}};
    if (letter < ' ' || letter == '%')
        (void)snprintf(escaped.text, sizeof escaped.text, "%%%02X", letter);
    return escaped;
}

/* Undoes that for a whole field, in place. */
static inline void msvprof_unescape(char *field) {
    char *to = field;
    const char *from = field;
    while (*from) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            char digits[] = {from[1], from[2], '\0'};
            *to++ = (char)strtol(digits, NULL, 16);
            from += 3;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

#endif
