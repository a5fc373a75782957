/* The parser: from tokens to a tree, by recursive descent. After a syntax error it skips to the next statement and
 * goes on, to find more errors; that tree is never used. */
#include "tree.h"
#include <setjmp.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 255 };

typedef struct {
    const Token *previous, *next;
    jmp_buf *recovery; /* in the innermost declaration */
} Parser;

static const Token *advance(Parser *parser) {
    if (parser->next->kind != END) {
        parser->previous = parser->next;
        parser->next = parser->next->next;
    }
    return parser->previous;
}

static bool sees(const Parser *parser, int kind) { return parser->next->kind == kind; }

static const Token *accept(Parser *parser, int kind) { return sees(parser, kind) ? advance(parser) : NULL; }

__attribute__((noreturn)) static void fail(Parser *parser, const char *wanted) {
    compile_error(parser->next, "Expect %s.", wanted);
    longjmp(*parser->recovery, 1);
}

static const Token *expect(Parser *parser, int kind, const char *wanted) {
    if (!sees(parser, kind))
        fail(parser, wanted);
    return advance(parser);
}

/* ---- Expressions ---- */

static Node *expression(Parser *parser);

static Node *literal(const Token *token, Value value) { return NEW_NODE(Literal, token, .value = value); }

static Node *variable(const Token *name) { return NEW_NODE(Variable, name, ); }

static Node *super_property(Parser *parser, const Token *keyword) {
    expect(parser, '.', "'.' after 'super'");
    const Token *name = expect(parser, IDENTIFIER, "superclass method name");
    return NEW_NODE(Super, name, .keyword = keyword);
}

static Node *primary(Parser *parser) {
    const Token *token = parser->next;
    if (accept(parser, IDENTIFIER) || accept(parser, KEYWORD_THIS))
        return variable(token);
    if (accept(parser, NUMBER))
        return literal(token, from_double(strtod(keep_text(token->start, token->length), NULL)));
    if (accept(parser, STRING))
        return literal(token, new_string(token->start + 1, token->length - 2));
    if (accept(parser, KEYWORD_TRUE) || accept(parser, KEYWORD_FALSE))
        return literal(token, from_bool(token->kind == KEYWORD_TRUE));
    if (accept(parser, KEYWORD_NIL))
        return literal(token, NIL);
    if (accept(parser, KEYWORD_SUPER))
        return super_property(parser, token);
    expect(parser, '(', "expression");
    Node *inner = expression(parser);
    expect(parser, ')', "')' after expression");
    return inner;
}

/* The class of the node that calls this one. */
MSV_SELECTOR(msv_class *, call_class);
MSV_METHOD(Expression, msv_class *, call_class) { return MSV_CLASS(Call); }
MSV_METHOD(Get, msv_class *, call_class) { return MSV_CLASS(MethodCall); }
MSV_METHOD(Super, msv_class *, call_class) { return MSV_CLASS(SuperCall); }

static Node *finish_call(Parser *parser, Node *callee) {
    Call *call = KEEP(Call, .callee = callee);
    if (!sees(parser, ')')) {
        do {
            if (call->arguments.count >= MOST_ARGUMENTS)
                compile_error(parser->next, "Can't have more than %d arguments.", MOST_ARGUMENTS);
            append(&call->arguments, expression(parser));
        } while (accept(parser, ','));
    }
    return init_node(call, MSV_SEND(callee, call_class), expect(parser, ')', "')' after arguments"));
}

static Node *postfix(Parser *parser) {
    Node *node = primary(parser);
    for (;;) {
        if (accept(parser, '('))
            node = finish_call(parser, node);
        else if (accept(parser, '.'))
            node = NEW_NODE(Get, expect(parser, IDENTIFIER, "property name after '.'"), .object = node);
        else
            return node;
    }
}

static Node *unary(Parser *parser) {
    const Token *sign = parser->next;
    check_nesting(sign);
    if (!accept(parser, '!') && !accept(parser, '-'))
        return postfix(parser);
    Unary *node = KEEP(Unary, .operand = unary(parser));
    return init_node(node, sign->kind == '!' ? MSV_CLASS(Not) : MSV_CLASS(Negate), sign);
}

enum { NO_OPERATOR, DISJUNCTION, CONJUNCTION, EQUALITY, COMPARISON, SUM, PRODUCT };
static const struct {
    int precedence;
    msv_class *cls;
} operators[KEYWORD_WHILE + 1] = {
    [KEYWORD_OR] = {DISJUNCTION, MSV_CLASS(Or)},
    [KEYWORD_AND] = {CONJUNCTION, MSV_CLASS(And)},
    [EQUAL] = {EQUALITY, MSV_CLASS(Equal)},
    [NOT_EQUAL] = {EQUALITY, MSV_CLASS(NotEqual)},
    ['<'] = {COMPARISON, MSV_CLASS(Less)},
    [LESS_OR_EQUAL] = {COMPARISON, MSV_CLASS(LessOrEqual)},
    ['>'] = {COMPARISON, MSV_CLASS(Greater)},
    [GREATER_OR_EQUAL] = {COMPARISON, MSV_CLASS(GreaterOrEqual)},
    ['+'] = {SUM, MSV_CLASS(Add)},
    ['-'] = {SUM, MSV_CLASS(Subtract)},
    ['*'] = {PRODUCT, MSV_CLASS(Multiply)},
    ['/'] = {PRODUCT, MSV_CLASS(Divide)},
};

/* Takes the operators that bind more tightly than `weakest`. */
static Node *binary(Parser *parser, int weakest) {
    Node *left = unary(parser);
    while (operators[parser->next->kind].precedence > weakest) {
        const Token *sign = advance(parser);
        Node *right = binary(parser, operators[sign->kind].precedence);
        left = init_node(KEEP(Binary, .left = left, .right = right), operators[sign->kind].cls, sign);
    }
    return left;
}

/* The node that assigns to this one. Only a valid target responds. */
MSV_SELECTOR(Node *, assignment, Node *);
MSV_METHOD(Variable, Node *, assignment, Node *value) { return NEW_NODE(Assign, token_of(self), .value = value); }
MSV_METHOD(Get, Node *, assignment, Node *value) {
    return NEW_NODE(Set, token_of(self), .object = self->object, .value = value);
}

static Node *expression(Parser *parser) {
    Node *target = binary(parser, NO_OPERATOR);
    bool ends_in_name = parser->previous->kind == IDENTIFIER; /* so it is neither `this` nor in brackets */
    const Token *sign = accept(parser, '=');
    if (!sign)
        return target;
    Node *value = expression(parser);
    Node *node = ends_in_name ? MSV_SEND_OR(NULL, target, assignment, value) : NULL;
    if (!node)
        compile_error(sign, "Invalid assignment target.");
    return node ? node : target;
}

static Node *expression_before(Parser *parser, int kind, const char *wanted) {
    Node *node = expression(parser);
    expect(parser, kind, wanted);
    return node;
}

static Node *optional_expression_before(Parser *parser, int kind, const char *wanted) {
    return accept(parser, kind) ? NULL : expression_before(parser, kind, wanted);
}

/* ---- Statements ---- */

static Node *statement(Parser *parser);
static Node *declaration_or_recovery(Parser *parser);

static List finish_block(Parser *parser) {
    List statements = {0};
    while (!sees(parser, '}') && !sees(parser, END))
        append(&statements, declaration_or_recovery(parser));
    expect(parser, '}', "'}' after block");
    return statements;
}

static Node *variable_declaration(Parser *parser) {
    const Token *name = expect(parser, IDENTIFIER, "variable name");
    Node *value = accept(parser, '=') ? expression(parser) : literal(name, NIL);
    expect(parser, ';', "';' after variable declaration");
    return NEW_NODE(Declare, name, .value = value);
}

static Node *expression_statement(Parser *parser) { return expression_before(parser, ';', "';' after expression"); }

static Node *for_statement(Parser *parser, const Token *keyword) {
    List statements = {0};
    expect(parser, '(', "'(' after 'for'");
    if (!accept(parser, ';'))
        append(&statements, accept(parser, KEYWORD_VAR) ? variable_declaration(parser) : expression_statement(parser));
    Node *condition = optional_expression_before(parser, ';', "';' after loop condition");
    Node *step = optional_expression_before(parser, ')', "')' after for clauses");
    Node *body = statement(parser);
    append(&statements, NEW_NODE(Loop, keyword, condition ? condition : literal(keyword, TRUE), body, step));
    return NEW_NODE(Block, keyword, .statements = statements);
}

static Node *while_statement(Parser *parser, const Token *keyword) {
    expect(parser, '(', "'(' after 'while'");
    Node *condition = expression_before(parser, ')', "')' after condition");
    return NEW_NODE(Loop, keyword, .condition = condition, .body = statement(parser));
}

static Node *if_statement(Parser *parser, const Token *keyword) {
    expect(parser, '(', "'(' after 'if'");
    Node *condition = expression_before(parser, ')', "')' after if condition");
    Node *then = statement(parser);
    return NEW_NODE(If, keyword, condition, then, accept(parser, KEYWORD_ELSE) ? statement(parser) : NULL);
}

static Node *statement(Parser *parser) {
    const Token *token = parser->next;
    check_nesting(token);
    if (accept(parser, KEYWORD_FOR))
        return for_statement(parser, token);
    if (accept(parser, KEYWORD_WHILE))
        return while_statement(parser, token);
    if (accept(parser, KEYWORD_IF))
        return if_statement(parser, token);
    if (accept(parser, KEYWORD_PRINT))
        return NEW_NODE(Print, token, .value = expression_before(parser, ';', "';' after value"));
    if (accept(parser, KEYWORD_RETURN))
        return NEW_NODE(Return, token, .value = optional_expression_before(parser, ';', "';' after return value"));
    if (accept(parser, '{'))
        return NEW_NODE(Block, token, .statements = finish_block(parser));
    return expression_statement(parser);
}

/* ---- Declarations ---- */

static Definition *definition(Parser *parser, bool is_method) {
    check_nesting(parser->next);
    Definition *made =
        KEEP(Definition, .name = expect(parser, IDENTIFIER, is_method ? "method name" : "function name"));
    made->is_initialiser = is_method && strcmp(made->name->name->text, "init") == 0;
    expect(parser, '(', is_method ? "'(' after method name" : "'(' after function name");
    if (!sees(parser, ')')) {
        do {
            if (made->parameters.count >= MOST_ARGUMENTS)
                compile_error(parser->next, "Can't have more than %d parameters.", MOST_ARGUMENTS);
            append(&made->parameters, (void *)expect(parser, IDENTIFIER, "parameter name"));
        } while (accept(parser, ','));
    }
    expect(parser, ')', "')' after parameters");
    expect(parser, '{', is_method ? "'{' before method body" : "'{' before function body");
    made->body = finish_block(parser);
    return made;
}

static Node *function_declaration(Parser *parser) {
    Definition *function = definition(parser, false);
    return NEW_NODE(Declare, function->name, .value = NEW_NODE(FunctionValue, function->name, function));
}

static Node *class_declaration(Parser *parser) {
    const Token *name = expect(parser, IDENTIFIER, "class name");
    Node *superclass = accept(parser, '<') ? variable(expect(parser, IDENTIFIER, "superclass name")) : NULL;
    expect(parser, '{', "'{' before class body");
    List methods = {0};
    while (!sees(parser, '}') && !sees(parser, END))
        append(&methods, definition(parser, true));
    expect(parser, '}', "'}' after class body");
    return NEW_NODE(Declare, name, .value = NEW_NODE(ClassValue, name, .superclass = superclass, .methods = methods));
}

static Node *declaration(Parser *parser) {
    if (accept(parser, KEYWORD_CLASS))
        return class_declaration(parser);
    if (accept(parser, KEYWORD_FUN))
        return function_declaration(parser);
    if (accept(parser, KEYWORD_VAR))
        return variable_declaration(parser);
    return statement(parser);
}

static bool is_between_statements(const Parser *parser) {
    switch (parser->next->kind) {
    case KEYWORD_CLASS:
    case KEYWORD_FUN:
    case KEYWORD_VAR:
    case KEYWORD_FOR:
    case KEYWORD_IF:
    case KEYWORD_WHILE:
    case KEYWORD_PRINT:
    case KEYWORD_RETURN:
    case END:
        return true;
    default:
        return parser->previous->kind == ';';
    }
}

static Node *declaration_or_recovery(Parser *parser) {
    jmp_buf recovery, *outer = parser->recovery;
    parser->recovery = &recovery;
    if (setjmp(recovery) == 0) {
        Node *node = declaration(parser);
        parser->recovery = outer;
        return node;
    }
    parser->recovery = outer;
    do
        advance(parser);
    while (!is_between_statements(parser));
    return NULL;
}

Definition *parse(const Token *tokens) {
    Parser parser = {.previous = tokens, .next = tokens};
    Definition *script = KEEP(Definition, .name = tokens);
    while (!sees(&parser, END))
        append(&script->body, declaration_or_recovery(&parser));
    return script;
}
