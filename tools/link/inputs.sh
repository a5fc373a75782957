# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # tools/link/ld shares these variables
# The files that a linker's command line names.

# Each of these is indexed by the place in `words` where the input starts.
inputs=()      # its path
input_ends=()  # the place of its last word
as_needed=()   # set if --as-needed is in force there
taken_whole=() # set if --whole-archive is
is_lazy=()     # set between --start-lib and --end-lib
is_partial_link=false

nm=${MISSIVE_NM:-nm}
ar=${MISSIVE_AR:-ar}

# files_that_mention TEXT FILE... prints their paths, each ended by a NUL. It is a quick sieve: the names of symbols
# are plain text in objects, bitcode and archives. A thin archive holds no members, and always passes.
files_that_mention() {
    [ $# = 1 ] || printf '%s\0' "${@:2}" | LC_ALL=C xargs -0 grep -lsZF -e "$1" -e '!<thin>' --
}

# Prints archive, shared, or object.
kind_of() {
    case $(od -An -tx1 -N18 -w18 -- "$1") in
    ' 21 3c '*) echo archive ;;
    ' 7f 45 4c 46 '*' 03 00') echo shared ;;
    *) echo object ;;
    esac
}

# Every -L counts for every -l, wherever it stands.
find_folders() {
    local place word sysroot=''
    folders=()
    for place in "${!words[@]}"; do
        word=${words[place]}
        case $word in
        --sysroot=*) sysroot=${word#*=} ;;
        -L | --library-path) folders+=("${words[place + 1]-}") ;;
        -L*) folders+=("${word#-L}") ;;
        --library-path=*) folders+=("${word#*=}") ;;
        esac
    done
    folders=("${folders[@]/#=/"$sysroot"}" "$sysroot/usr/local/lib") # GNU ld looks there unasked
}

# find_library NAME IS_STATIC sets `path` to what -lNAME means, or to nothing.
find_library() {
    local folder file files=("lib$1.so" "lib$1.a")
    ! $2 || files=("lib$1.a")
    [[ $1 != :* ]] || files=("${1#:}")
    for folder in "${folders[@]}"; do
        for file in "${files[@]}"; do
            path=$folder/$file
            [ ! -f "$path" ] || return 0
        done
    done
    path=''
}

find_inputs() {
    local place start word path folders static=false needed=false whole=false lazy=false states=()
    find_folders
    for ((place = 0; place < ${#words[@]}; place++)); do
        start=$place word=${words[place]} path=''
        case ${word/#--/-} in # most options take one dash or two
        -Bstatic | -static | -dn | -non_shared) static=true ;;
        -Bdynamic | -dy | -call_shared) static=false ;;
        -as-needed) needed=true ;;
        -no-as-needed) needed=false ;;
        -whole-archive) whole=true ;;
        -no-whole-archive) whole=false ;;
        -start-lib) lazy=true ;;
        -end-lib) lazy=false ;;
        -push-state) states=("$static $needed $whole" "${states[@]}") ;;
        -pop-state)
            read -r static needed whole <<<"${states[0]-false false false}"
            states=("${states[@]:1}")
            ;;
        -r | -i | -Ur | -relocatable) is_partial_link=true ;;
        # The value of each of these may name an object or a library that is no input.
        -o | -output | -h | -soname | -plugin | -dynamic-linker | -R | -just-symbols | -exclude-libs | -[fFy] | -filter | \
            -auxiliary | -Map | -T | -script) place=$((place + 1)) ;;
        -l | -library) find_library "${words[++place]-}" "$static" ;;
        -library=*) find_library "${word#*=}" "$static" ;;
        -l*) find_library "${word#-l}" "$static" ;;
        -*) ;;
        *) path=$word ;;
        esac
        [ -f "$path" ] || continue
        inputs[start]=$path input_ends[start]=$place
        ! $needed || as_needed[start]=1
        ! $whole || taken_whole[start]=1
        ! $lazy || is_lazy[start]=1
    done
}
