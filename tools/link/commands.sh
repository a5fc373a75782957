# shellcheck shell=bash
# Reading and running the command lines of compilers and linkers, for missive-cc and the link step.

fail() {
    echo "missive: error: $1" >&2
    exit 1
}

warn() {
    echo "missive: warning: $1" >&2
}

# Prints the words of a response file, each ended by a NUL. Quotes and backslashes are as clang and gcc read them.
split_response_file() {
    perl -0777 -ne '
        s/^\xEF\xBB\xBF//;
        if (s/^\xFF\xFE//) { $_ = pack "W*", unpack "v*", $_; utf8::encode $_ }
        my $piece = qr/\\(.)|(["\x27])((?:\\.|(?!\g-2).)*)\g-2?|([^ \t\r\n])/s;
        while (/((?:$piece)+)/g) {
            my $word = $1;
            $word =~ s{$piece}{$1 // $4 // $3 =~ s/\\(.)/$1/gsr}ge;
            print "$word\0";
        }' <"$1"
}

# read_words ARGUMENT... appends them to `words`, with each response file replaced by what it holds.
words=() response_depth=0
read_words() {
    local word inner
    for word; do
        if [[ $word == @* && -f ${word#@} || $word == @* && -p ${word#@} ]]; then
            ((++response_depth < 20)) || fail "the response file '${word#@}' includes itself"
            mapfile -d '' inner < <(split_response_file "${word#@}")
            read_words "${inner[@]}"
            response_depth=$((response_depth - 1))
        else
            words+=("$word")
        fi
    done
}

is_too_long() {
    local line=$*
    ((${#line} > 100000))
}

# run PROGRAM ARGUMENT... passes the arguments in a response file if they might be too long for the system.
run() {
    if ! is_too_long "$@"; then
        "$@"
        return
    fi
    local file status=0
    file=$(mktemp)
    printf '%s\0' "${@:2}" | sed -z 's/["\\]/\\&/g; s/.*/"&"/' | tr '\0' '\n' >"$file"
    "$1" "@$file" || status=$?
    rm -f "$file"
    return $status
}

# As run, but in place of this process where it can be, so that signals reach the program.
finish_with() {
    is_too_long "$@" || exec "$@"
    run "$@"
    exit
}

# ask_for_link CLANG ARGUMENT... returns whether that command would link. If so, it sets `link_line` to the linker's
# command, with each word in double quotes, and `linker` to the program.
ask_for_link() {
    local line job='^ "((\\.|[^"\\])*)"'
    link_line=''
    while IFS= read -r line; do
        [[ $line != ' "'* ]] || link_line=$line
    done <<<"$(run "$1" '-###' "${@:2}" 2>&1)"
    [[ $link_line == *' "-m" '* && $link_line =~ $job ]] || return 1 # of clang's jobs, only a link has an emulation
    # shellcheck disable=SC2162 # read removes the backslashes
    IFS= read linker <<<"${BASH_REMATCH[1]}"
}

# insert_link_step ARGUMENT... sets `through_link_step` to the option that has clang run the link step, which in turn
# runs `linker`. It also hands on any request for remarks, as clang does only if the link has -flto.
# shellcheck disable=SC2034 # the callers use it
insert_link_step() {
    local word step=${BASH_SOURCE[0]%/*}/ld
    [[ $linker != */ld.lld ]] || step+=.lld # clang goes by the name
    through_link_step=--ld-path=$step
    export MISSIVE_LINKER=$linker MISSIVE_REMARKS=''
    for word; do
        [[ $word != -Rpass=* && $word != -Rpass-missed=* ]] || MISSIVE_REMARKS+=${word/#-Rpass/-pass-remarks}$'\n'
    done
}
