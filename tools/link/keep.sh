# shellcheck shell=bash
# shellcheck disable=SC2154 # tools/link/ld shares these variables
# Keeping the libraries and archive members that hold classes or methods. Such a file defines a symbol that starts with
# msv_cls_ or msv_has_.

libraries=() # by place in `words`: set for a shared library that --as-needed must not drop
members=()   # lines from members.awk
scratch=''

keep_libraries() {
    local place path candidates=()
    local -A has_records
    for place in "${!as_needed[@]}"; do
        [[ ${inputs[place]} == *.[oa] || ${inputs[place]} == */libmissive.so* ]] || candidates+=("${inputs[place]}")
    done
    while IFS= read -rd '' path; do
        [ "$(kind_of "$path")" != shared ] || has_records[$path]=1
    done < <(files_that_mention msv_records "${candidates[@]}")
    for place in "${!as_needed[@]}"; do
        [ -z "${has_records[${inputs[place]}]-}" ] || libraries[place]=1
    done
}

list_file() {
    "$nm" -Pp "$@" 2>/dev/null || warn "$nm cannot read all of $1, so methods may be left out of the link"
}

# Prints the input of members.awk. An archive that is named twice is listed once.
list_symbols() {
    local place path kind objects=()
    local -A uses_missive listed
    while IFS= read -rd '' path; do
        uses_missive[$path]=1
    done < <(files_that_mention msv_ "${inputs[@]}")
    for place in "${!inputs[@]}"; do
        path=${inputs[place]}
        if [[ $path == *.o ]]; then
            objects+=("$path")
        elif [[ -n ${uses_missive[$path]-} && $path != */libmissive.* && -z ${listed[$path]-} ]]; then
            listed[$path]=1
            kind=$(kind_of "$path")
            [[ $kind != archive || -z ${taken_whole[place]-} ]] || kind=object
            case $kind in
            object) objects+=("$path") ;;
            shared) echo "== shared" && list_file "$path" --dynamic ;;
            archive) echo "== archive $place" && list_file "$path" ;;
            esac
        fi
    done
    echo "== objects"
    [ ${#objects[@]} = 0 ] || run "$nm" -Pp "${objects[@]}" 2>/dev/null
}

has_archive_to_search() {
    local place path candidates=()
    for place in "${!inputs[@]}"; do
        path=${inputs[place]}
        [[ $path == *.o || $path == *.so || $path == */libmissive.a || -n ${taken_whole[place]-} ]] || candidates+=("$path")
    done
    while IFS= read -rd '' path; do
        [ "$(kind_of "$path")" != archive ] || return 0
    done < <(files_that_mention msv_ "${candidates[@]}")
    return 1
}

choose_members() {
    has_archive_to_search || return 0
    command -v "$nm" >/dev/null || fail "$nm is needed to find the methods in static libraries, and is not installed"
    local line verdict place member detail
    while IFS= read -r line; do
        IFS=$'\t' read -r verdict place member detail <<<"$line"
        if [ "$verdict" = clash ]; then
            warn "the methods in ${inputs[place]}($member) are left out, because the link has another $detail"
        else
            members+=("$line")
        fi
    done < <(list_symbols | LC_ALL=C awk -f "$here/members.awk")
}

# extract PLACE MEMBER COUNT sets `extracted` to a file that holds the COUNTth member of that name.
extract() {
    local archive folder=$scratch/$1-$3
    archive=$(realpath -s -- "${inputs[$1]}")
    if [ "$(head -c 7 "$archive")" = '!<thin>' ]; then
        extracted=$2
        [ -f "$extracted" ] || extracted=${archive%/*}/$2
    else
        extracted=$folder/${2##*/}
        mkdir -p "$folder"
        (cd "$folder" && "$ar" xN "$3" "$archive" "$2")
    fi
}

# write_command MEMBER... sets `link_command` to the link with those members, and with the libraries.
write_command() {
    local line verdict place member detail extracted extra=() before=() pop_after=-1
    link_command=("$linker")
    for line; do
        IFS=$'\t' read -r verdict place member detail <<<"$line"
        if [ "$verdict" = symbol ]; then
            link_command+=(-u "$detail")
        else
            extract "$place" "$member" "$detail"
            before[place]+=$extracted$'\n'
        fi
    done
    for place in "${!words[@]}"; do
        if [ -n "${before[place]-}" ]; then
            mapfile -t extra <<<"${before[place]%$'\n'}"
            link_command+=("${extra[@]}")
        fi
        if [ -n "${libraries[place]-}" ]; then
            link_command+=(--push-state --no-as-needed)
            pop_after=${input_ends[place]}
        fi
        link_command+=("${words[place]}")
        [ "$place" != "$pop_after" ] || link_command+=(--pop-state)
    done
}

links_with() {
    write_command "$@"
    run "${link_command[@]}" >"$scratch/output" 2>"$scratch/errors"
}

# Adds to `linkable` those of the members that do not break the link, by halving.
find_linkable() {
    local place member half=$(($# / 2))
    if links_with "${linkable[@]}" "$@"; then
        linkable+=("$@")
    elif [ $# -gt 1 ]; then
        find_linkable "${@:1:half}"
        find_linkable "${@:half+1}"
    else
        IFS=$'\t' read -r _ place member _ <<<"$1"
        warn "the classes and methods in ${inputs[place]}($member) are left out, because it does not link:"
        sed 's/^/    /' "$scratch/errors" >&2
    fi
}

# A member that nothing refers to may need what the link lacks. That alone does not fail the link.
link_with_members() {
    if [ ${#members[@]} = 0 ]; then
        write_command
        finish_with "${link_command[@]}"
    fi
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    local linkable=() status=0
    if ! links_with "${members[@]}"; then
        if links_with; then
            find_linkable "${members[@]}"
        fi
        links_with "${linkable[@]}" || status=$?
    fi
    cat "$scratch/output"
    cat "$scratch/errors" >&2
    return $status
}
