/* missive-report: a profile's hottest sites and selectors, and the fast selectors that are worth declaring. */
#include "../../msvprof/reader.h"
#include <getopt.h>
#include <inttypes.h>
#include <missive/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROWS = 20, CLASSES_SHOWN = 4, WORTHWHILE_MISSES = 200 /* one in this many of all sends */ };

static const char usage[] = "usage: missive-report [-n ROWS] [PROFILE]\n"
                            "\n"
                            "Prints the hottest sites and selectors of a profile (default missive.msvprof), and the\n"
                            "MSV_FAST_SELECTOR lines that are worth adding.\n"
                            "\n"
                            "  -n, --rows ROWS   the most rows in each table (default 20)\n";

typedef struct {
    const profile_site *example;
    uint64_t sends, misses;
    size_t sites;
} selector_total;

static double percent(uint64_t part, uint64_t whole) {
    return part >= whole ? 100 : 100 * (double)part / (double)whole;
}

/* Names come from the profiled program, so none may steer the terminal. */
static void print_text(const char *text) {
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' || *text == '\x7f' ? '?' : *text);
}

static int by_falling_sends(const void *a, const void *b) {
    const profile_site *first = a, *second = b;
    if (first->sends != second->sends)
        return first->sends < second->sends ? 1 : -1;
    return compare_profile_sites(a, b);
}

static int by_spelling(const void *a, const void *b) {
    return strcmp(((const profile_site *)a)->spelling, ((const profile_site *)b)->spelling);
}

static int by_falling_total(const void *a, const void *b) {
    const selector_total *first = a, *second = b;
    if (first->sends != second->sends)
        return first->sends < second->sends ? 1 : -1;
    return by_spelling(first->example, second->example);
}

static void print_classes(const profile_site *site) {
    for (size_t i = 0; i < site->class_count && i < CLASSES_SHOWN; i++) {
        printf("%s%s", i ? ", " : " to ", site->classes[i].name[0] == MSVPROF_CLASS_MARK ? "class " : "");
        print_text(site->classes[i].name + 1);
        printf(" %.0f%%", percent(site->classes[i].sends, site->sends));
    }
    if (site->class_count > CLASSES_SHOWN)
        printf(" and %zu more", site->class_count - CLASSES_SHOWN);
}

static void print_sites(profile *whole, size_t rows) {
    qsort(whole->sites, whole->site_count, sizeof *whole->sites, by_falling_sends);
    printf("\nHottest sites\n%14s %7s %7s  %s\n", "sends", "share", "hits", "site");
    size_t count = whole->site_count < rows ? whole->site_count : rows;
    for (const profile_site *site = whole->sites; site < whole->sites + count && site->sends; site++) {
        printf("%14" PRIu64 " %6.1f%% %6.1f%%  ", site->sends, percent(site->sends, whole->sends),
               100 - percent(site->misses, site->sends));
        print_text(site->file);
        printf(":%" PRIu64 ": ", site->line);
        print_text(site->selector);
        print_classes(site);
        putchar('\n');
    }
}

static size_t total_by_selector(profile *whole, selector_total *totals) {
    size_t count = 0;
    qsort(whole->sites, whole->site_count, sizeof *whole->sites, by_spelling);
    for (const profile_site *site = whole->sites; site < whole->sites + whole->site_count; site++) {
        if (!count || by_spelling(totals[count - 1].example, site) != 0)
            totals[count++].example = site;
        totals[count - 1].sends += site->sends;
        totals[count - 1].misses += site->misses;
        totals[count - 1].sites++;
    }
    qsort(totals, count, sizeof *totals, by_falling_total);
    return count;
}

static void print_selectors(const selector_total *totals, size_t count, uint64_t all_sends) {
    printf("\nSelectors\n%14s %7s %7s %7s  %s\n", "sends", "share", "hits", "sites", "selector");
    for (const selector_total *total = totals; total < totals + count && total->sends; total++) {
        printf("%14" PRIu64 " %6.1f%% %6.1f%% %7zu  ", total->sends, percent(total->sends, all_sends),
               100 - percent(total->misses, total->sends), total->sites);
        print_text(total->example->selector);
        puts(total->example->fast_entry ? " (fast)" : "");
    }
}

/* A miss costs the ways' tests and then the probe. The fast table is cheaper than that, but no cheaper than a way. */
static bool is_worth_an_entry(const selector_total *total, uint64_t all_sends) {
    uint64_t first_fills = total->sites * MSV_DEFAULT_WAYS;
    return !total->example->fast_entry && total->misses > first_fills + all_sends / WORTHWHILE_MISSES;
}

static void print_declaration(const selector_total *total, int entry) {
    size_t cache_size = sizeof(msv_inline_cache) + MSV_DEFAULT_WAYS * sizeof(msv_way);
    printf("MSV_FAST_SELECTOR(%d, ", entry - MSV_RESERVED_FAST_ENTRIES);
    print_text(total->example->spelling);
    printf("); /* saves %" PRIu64
           " misses and up to %zu bytes of caches; costs up to %zu bytes in each file that declares it */\n",
           total->misses, total->sites * cache_size, sizeof(void *) + sizeof(msv_declaration));
}

static void print_advice(const selector_total *totals, size_t count, uint64_t all_sends) {
    bool is_taken[MSV_FAST_ENTRIES] = {false};
    for (size_t i = 0; i < count; i++) {
        uint64_t entry_plus_one = totals[i].example->fast_entry;
        if (entry_plus_one >= 1 && entry_plus_one <= MSV_FAST_ENTRIES)
            is_taken[entry_plus_one - 1] = true;
    }
    puts("\nFast selectors worth declaring");
    int entry = MSV_RESERVED_FAST_ENTRIES;
    bool any_worth_it = false;
    for (const selector_total *total = totals; total < totals + count; total++) {
        if (!is_worth_an_entry(total, all_sends))
            continue;
        any_worth_it = true;
        while (entry < MSV_FAST_ENTRIES && is_taken[entry])
            entry++;
        if (entry == MSV_FAST_ENTRIES) {
            puts("More would be, but every index is taken.");
            break;
        }
        print_declaration(total, entry++);
    }
    if (any_worth_it)
        printf("A class gets a table of %zu bytes at the first fast send to it.\n",
               MSV_FAST_ENTRIES * sizeof(msv_method *));
    else
        puts("None: the caches hit.");
}

static bool report(profile *whole, size_t rows) {
    printf("%" PRIu64 " sends at %zu sites\n", whole->sends, whole->site_count);
    if (!whole->site_count)
        return true;
    selector_total *totals = calloc(whole->site_count, sizeof *totals);
    if (!totals)
        return false;
    print_sites(whole, rows);
    size_t count = total_by_selector(whole, totals);
    print_selectors(totals, count < rows ? count : rows, whole->sends);
    print_advice(totals, count, whole->sends);
    free(totals);
    return true;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"rows", required_argument, NULL, 'n'}, {"help", no_argument, NULL, 'h'}, {0}};
    long rows = DEFAULT_ROWS;
    char *end = "";
    for (int option; (option = getopt_long(argc, argv, "n:h", options, NULL)) != -1;) {
        if (option != 'n') {
            (void)fputs(usage, option == 'h' ? stdout : stderr);
            return option == 'h' ? 0 : 2;
        }
        rows = strtol(optarg, &end, 10);
    }
    if (rows < 1 || *end || argc > optind + 1) {
        (void)fprintf(stderr, "missive-report: give one profile, and a number of rows above 0\n%s", usage);
        return 2;
    }
    const char *path = optind < argc ? argv[optind] : MSVPROF_DEFAULT_PATH;
    profile whole;
    bool done = read_profile(&whole, path) && report(&whole, rows);
    if (!done)
        (void)fprintf(stderr, "missive-report: %s: %s\n", path, whole.error[0] ? whole.error : "out of memory");
    free_profile(&whole);
    return done ? 0 : 1;
}
