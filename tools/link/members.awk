# Chooses the archive members to keep: those with classes or methods, unless the link has their definitions already.
#
# In:  the output of nm -P for each input, after a line "== objects", "== shared" or "== archive PLACE".
# Out: a line for each member, whose fields are separated by tabs:
#          symbol   PLACE  MEMBER  SYMBOL    it alone defines the symbol, so -u brings it in
#          extract  PLACE  MEMBER  COUNT     it has no such symbol; it is the COUNTth member of that name
#          clash    PLACE  MEMBER  SYMBOL    it is overridden in part, and its other methods are lost

function start_file(name) {
    files++
    kind_of[files] = kind
    place_of[files] = place
    name_of[files] = name
    count_of[files] = ++named[place, name]
}

/^== / {
    kind = $2
    place = $3
    start_file("")
    next
}

/:$/ {
    name = substr($0, 1, length($0) - 1)
    if (name ~ /\]$/) # GNU nm writes ARCHIVE[MEMBER]
        name = substr(name, index(name, "[") + 1, length(name) - index(name, "[") - 1)
    start_file(name)
    next
}

$2 == "U" {
    needs[files, ++need_count[files]] = $1
}

$2 ~ /^[A-Z]$/ && $1 ~ /^msv_cls_/ {
    global_classes[files] = global_classes[files] " " substr($1, length("msv_cls_") + 1)
}

$2 ~ /^[ABCDGRSTVWiu]$/ {
    defines[files, ++define_count[files]] = $1
    is_strong[files, $1] = $2 ~ /[ABDGRST]/
    definers[$1]++
    if (kind == "archive" && !($1 in first_member))
        first_member[$1] = files
    if (kind == "shared")
        is_in_shared[$1] = 1
    if (is_record($1))
        has_records[files] = 1
}

function is_record(symbol) {
    return symbol ~ /^msv_(cls|has)_/ && symbol !~ /^msv_cls_msv_(object|class)$/
}

function starts_with(text, start) {
    return index(text, start) == 1
}

# Whether the symbol is the marker of a method, mixin list or conformance of a class that other files can see. Static
# classes may share a name, and so their markers say nothing about each other.
function marks_global_class(file, symbol,    classes, i) {
    if (!is_record(symbol))
        return 0
    for (i = split(global_classes[file], classes, " "); i > 0; i--)
        if (starts_with(symbol, "msv_has_" classes[i] "__") || symbol == "msv_has_mixins_" classes[i] ||
            starts_with(symbol, "msv_has_class_conformance_" classes[i] "_to_"))
            return 1
    return 0
}

# Whether it would be a mistake for another file to define the symbol too. A marker is weak, yet one image cannot have
# a method twice. It may shadow a shared library's method, but not repeat its mixins.
function is_exclusive(file, symbol) {
    if (is_strong[file, symbol])
        return 1
    if (kind_of[file] == "shared" && !starts_with(symbol, "msv_has_mixins_"))
        return 0
    return marks_global_class(file, symbol)
}

function take(file,    i, symbol) {
    is_taken[file] = 1
    for (i = 1; i <= define_count[file]; i++) {
        symbol = defines[file, i]
        is_defined[symbol] = 1
        if (is_exclusive(file, symbol))
            is_claimed[symbol] = 1
    }
    queue[++queued] = file
}

# Takes the members that the linker would, for what the files taken so far refer to.
function follow_references(    file, i, symbol) {
    while (followed < queued) {
        file = queue[++followed]
        for (i = 1; i <= need_count[file]; i++) {
            symbol = needs[file, i]
            if (!(symbol in is_defined) && symbol in first_member)
                take(first_member[symbol])
        }
    }
}

function clash_of(file,    i, symbol) {
    for (i = 1; i <= define_count[file]; i++) {
        symbol = defines[file, i]
        if (symbol in is_claimed && is_exclusive(file, symbol))
            return symbol
    }
    return ""
}

# Whether the member has a method that no other input has, for a class that is defined elsewhere.
function has_own_method(file,    i, symbol, found) {
    for (i = 1; i <= define_count[file]; i++) {
        symbol = defines[file, i]
        if (symbol ~ /^msv_cls_/ && symbol in is_claimed)
            return 0
        if (definers[symbol] == 1 && marks_global_class(file, symbol))
            found = 1
    }
    return found
}

# An archive whose classes or functions a shared library defines has been linked into that library. A second copy of its methods
# would shadow whatever overrides them.
function find_absorbed_archives(    file, i, symbol) {
    for (file = 1; file <= files; file++)
        for (i = 1; i <= define_count[file]; i++) {
            symbol = defines[file, i]
            if (kind_of[file] == "archive" && is_strong[file, symbol] && symbol in is_in_shared)
                is_absorbed[place_of[file]] = 1
        }
}

function is_absorbed_member(file,    i, symbol) {
    for (i = 1; i <= define_count[file]; i++) {
        symbol = defines[file, i]
        if (is_record(symbol) && !(symbol in is_in_shared))
            return 0
    }
    return place_of[file] in is_absorbed
}

function report(verdict, file, detail) {
    print verdict "\t" place_of[file] "\t" name_of[file] "\t" detail
}

function keep(file,    i) {
    take(file)
    follow_references()
    for (i = 1; i <= define_count[file]; i++)
        if (definers[defines[file, i]] == 1)
            return report("symbol", file, defines[file, i])
    report("extract", file, count_of[file])
}

END {
    for (file = 1; file <= files; file++)
        if (kind_of[file] != "archive")
            take(file)
    follow_references()
    find_absorbed_archives()
    for (file = 1; file <= files; file++) {
        if (file in is_taken || !(file in has_records) || is_absorbed_member(file))
            continue
        if (clash_of(file) == "")
            keep(file)
        else if (has_own_method(file))
            report("clash", file, clash_of(file))
    }
}
