/* The grammar of RFC 8259. A syntax error ends the program. */
#include "../json.h"

#include <ctype.h>
#include <string.h>

DEFINE_CLASS(Parser, Root);

METHOD(Parser, char, peek) { return *self->position; }
METHOD(Parser, void, advance) { self->position++; }
METHOD(Parser, const char *, get_position) { return self->position; }
METHOD(Parser, void, set_position, const char *position) { self->position = position; }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

/* Gives the scalar the text from `start` to where the parser is. */
static Value *capture(Parser *parser, Scalar *scalar, const char *start) {
    Span text = {start, SEND(parser, get_position) - start};
    SEND(scalar, set_text, text);
    return (Value *)scalar;
}

METHOD(Parser, bool, take, char expected) {
    if (SEND(self, peek) != expected)
        return false;
    SEND(self, advance);
    return true;
}

METHOD(Parser, void, skip_space) {
    while (is_space(SEND(self, peek)))
        SEND(self, advance);
}

METHOD(Parser, bool, take_token, char expected) {
    SEND(self, skip_space);
    return SEND(self, take, expected);
}

METHOD(Parser, void, take_digits) {
    require(is_digit(SEND(self, peek)), "expected a digit");
    while (is_digit(SEND(self, peek)))
        SEND(self, advance);
}

METHOD(Parser, Value *, parse_literal, const char *word) {
    const char *start = SEND(self, get_position);
    for (; *word; word++)
        require(SEND(self, take, *word), "expected true, false or null");
    return capture(self, (Scalar *)NEW(Literal), start);
}

METHOD(Parser, Value *, parse_number) {
    const char *start = SEND(self, get_position);
    SEND(self, take, '-');
    if (!SEND(self, take, '0'))
        SEND(self, take_digits);
    if (SEND(self, take, '.'))
        SEND(self, take_digits);
    if (SEND(self, take, 'e') || SEND(self, take, 'E')) {
        if (!SEND(self, take, '+'))
            SEND(self, take, '-');
        SEND(self, take_digits);
    }
    return capture(self, (Scalar *)NEW(Number), start);
}

static void take_escape(Parser *parser) {
    if (SEND(parser, take, 'u')) {
        for (int i = 0; i < 4; i++) {
            unsigned char digit = SEND(parser, peek);
            require(isxdigit(digit), "expected a hexadecimal digit");
            SEND(parser, advance);
        }
        return;
    }
    char escaped = SEND(parser, peek);
    require(escaped != '\0' && strchr("\"\\/bfnrt", escaped), "unknown escape");
    SEND(parser, advance);
}

METHOD(Parser, String *, parse_string) {
    require(SEND(self, take_token, '"'), "expected a string");
    const char *start = SEND(self, get_position);
    for (unsigned char c; (c = SEND(self, peek)) != '"';) {
        require(c >= ' ', "a string is unfinished, or holds a control character");
        SEND(self, advance);
        if (c == '\\')
            take_escape(self);
    }
    String *string = (String *)capture(self, (Scalar *)NEW(String), start);
    SEND(self, advance);
    return string;
}

METHOD(Parser, Value *, parse_array) {
    Array *array = NEW(Array);
    SEND(self, advance);
    if (SEND(self, take_token, ']'))
        return (Value *)array;
    do {
        SEND(array, add_value, SEND(self, parse_value));
    } while (SEND(self, take_token, ','));
    require(SEND(self, take, ']'), "expected a comma or a closing bracket");
    return (Value *)array;
}

METHOD(Parser, Value *, parse_record) {
    Record *record = NEW(Record);
    SEND(self, advance);
    if (SEND(self, take_token, '}'))
        return (Value *)record;
    do {
        SEND(record, add_name, SEND(self, parse_string));
        require(SEND(self, take_token, ':'), "expected a colon");
        SEND(record, add_value, SEND(self, parse_value));
    } while (SEND(self, take_token, ','));
    require(SEND(self, take, '}'), "expected a comma or a closing brace");
    return (Value *)record;
}

METHOD(Parser, Value *, parse_value) {
    SEND(self, skip_space);
    switch (SEND(self, peek)) {
    case '{':
        return SEND(self, parse_record);
    case '[':
        return SEND(self, parse_array);
    case '"':
        return (Value *)SEND(self, parse_string);
    case 't':
        return SEND(self, parse_literal, "true");
    case 'f':
        return SEND(self, parse_literal, "false");
    case 'n':
        return SEND(self, parse_literal, "null");
    default:
        return SEND(self, parse_number);
    }
}

METHOD(Parser, Value *, parse_document, const char *text) {
    SEND(self, set_position, text);
    Value *value = SEND(self, parse_value);
    SEND(self, skip_space);
    require(SEND(self, peek) == '\0', "text follows the document");
    return value;
}
