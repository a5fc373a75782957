# shellcheck shell=bash
# shellcheck disable=SC2154 # tools/link/ld shares these variables
# ThinLTO: each of the linker's back ends runs the pass on one file, and imports method bodies from all the inputs.

bundle_start=missive-bodies: # see pass/bodies/bundles.c
sources=()                   # the inputs with bundles, each led by + if the link is sure to have all of it, or else by ?

find_sources() {
    local place path
    local -A has_bundles
    while IFS= read -rd '' path; do
        has_bundles[$path]=1
    done < <(files_that_mention $bundle_start "${inputs[@]}")
    for place in "${!inputs[@]}"; do
        path=${inputs[place]}
        [ -n "${has_bundles[$path]-}" ] || continue
        has_bundles[$path]=''
        if [[ -n ${taken_whole[place]-} || -z ${is_lazy[place]-} && ($path == *.o || $(kind_of "$path") == object) ]]; then
            sources+=("+$path")
        else
            sources+=("?$path")
        fi
    done
}

list_checksums() {
    LC_ALL=C grep -aohE "${bundle_start}[0-9a-f]{16}" -- "$@" || true
}

# Prints all that a back end's output depends on and the linker does not know of.
describe_sources() {
    local source option objects=()
    cat "$MISSIVE_PLUGIN"
    while IFS= read -r option; do
        echo "$option"
        [[ $option != import=* || ! -f ${option#*=} ]] || cat -- "${option#*=}"
    done <<<"${MISSIVE_LINK_OPTIONS-}"
    for source in "${sources[@]}"; do
        printf %s "${source:0:1}"
        if [[ $source == *.o ]]; then
            objects+=("${source:1}")
        elif [ "$(kind_of "${source:1}")" = archive ]; then
            "$ar" p "${source:1}" | list_checksums
        else
            cat -- "${source:1}" # which symbols a library exports matters too
        fi
    done
    [ ${#objects[@]} = 0 ] || list_checksums "${objects[@]}"
}

prepare_thin_lto() {
    local list descriptor digest
    find_sources
    # The list may be too long for the environment. The file has no name, so nothing need be there to remove it.
    list=$(mktemp)
    printf '%s\0' "${sources[@]}" >"$list"
    exec {descriptor}<"$list"
    rm "$list"
    export MISSIVE_LINK_INPUTS=/dev/fd/$descriptor

    # LLVM's options are part of the key of ThinLTO's cache, and no pass that a linker runs draws a random number.
    if [[ ${words[*]} == *cache-dir* ]]; then
        digest=$(describe_sources | sha256sum)
        words+=(-mllvm "-rng-seed=$((16#${digest:0:15}))")
    fi
    # At level 0 a back end runs no plugin. Functions that were compiled with -O0 stay as they are at any level.
    words=("${words[@]/#-plugin-opt=O0/-plugin-opt=O1}")
    words=("${words[@]/#--lto-O0/--lto-O1}")
}
