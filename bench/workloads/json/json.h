/* A recursive-descent JSON parser that builds a tree of values, and two visitors of that tree. */
#pragma once
#include "../../layer/objects.h"
#include "../collections.h"

FORWARD(Value);
FORWARD(Visitor);
FORWARD(Literal);
FORWARD(Number);
FORWARD(String);
FORWARD(Array);
FORWARD(Record);

/* Part of the source text. Strings keep their escapes, and numbers their spelling. */
typedef struct {
    const char *start;
    long length;
} Span;

SELECTOR(void, accept_visitor, Visitor *);
SELECTOR(void, dispose);
SELECTOR(Span, get_text);
SELECTOR(void, set_text, Span);
SELECTOR(int, get_count);
SELECTOR(Value *, value_at, int);
SELECTOR(String *, name_at, int);
SELECTOR(void, add_value, Value *);
SELECTOR(void, add_name, String *);

SELECTOR(void, visit_literal, Literal *);
SELECTOR(void, visit_number, Number *);
SELECTOR(void, visit_string, String *);
SELECTOR(void, visit_array, Array *);
SELECTOR(void, visit_record, Record *);

SELECTOR(char, peek);
SELECTOR(void, advance);
SELECTOR(const char *, get_position);
SELECTOR(void, set_position, const char *);
SELECTOR(void, put_char, char);
SELECTOR(void, put_span, Span);

SELECTOR(bool, take, char);
SELECTOR(bool, take_token, char);
SELECTOR(void, take_digits);
SELECTOR(void, skip_space);
SELECTOR(Value *, parse_literal, const char *);
SELECTOR(Value *, parse_number);
SELECTOR(String *, parse_string);
SELECTOR(Value *, parse_array);
SELECTOR(Value *, parse_record);
SELECTOR(Value *, parse_value);
SELECTOR(Value *, parse_document, const char *);

/* dispose frees what a value owns, but not the value. */
CLASS(Value, Root)
    ABSTRACT(accept_visitor);
METHODS(Value, dispose)

CLASS(Scalar, Value)
    Span text;
METHODS(Scalar, get_text, set_text)

/* true, false or null */
CLASS(Literal, Scalar)
METHODS(Literal, accept_visitor)

CLASS(Number, Scalar)
METHODS(Number, accept_visitor)

CLASS(String, Scalar)
METHODS(String, accept_visitor)

CLASS(Container, Value)
    List values;
METHODS(Container, get_count, value_at, add_value, dispose)

CLASS(Array, Container)
METHODS(Array, accept_visitor)

/* What JSON calls an object. */
CLASS(Record, Container)
    List names;
METHODS(Record, accept_visitor, name_at, add_name, dispose)

CLASS(Visitor, Root)
    ABSTRACT(visit_literal);
    ABSTRACT(visit_number);
    ABSTRACT(visit_string);
    ABSTRACT(visit_array);
    ABSTRACT(visit_record);
METHODS(Visitor)

/* Counts the values of each kind. */
CLASS(Census, Visitor)
    long literals, numbers, strings, arrays, records;
METHODS(Census, visit_literal, visit_number, visit_string, visit_array, visit_record)

/* Writes the tree with no white space, to a buffer that must be large enough. */
CLASS(Writer, Visitor)
    char *end;
METHODS(Writer, put_char, put_span, visit_literal, visit_number, visit_string, visit_array, visit_record)

CLASS(Parser, Root)
    const char *position; /* in text that ends with a zero byte */
METHODS(Parser, peek, advance, get_position, set_position, take, take_token, take_digits, skip_space, parse_literal,
        parse_number, parse_string, parse_array, parse_record, parse_value, parse_document)

/* Frees the values and the list. */
void delete_values(List *values);
