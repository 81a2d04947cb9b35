/* The libelf.a of elfutils 0.192 calls these, but leaves them out. `make portable` links this file
 * only in that case. The tree starts with its root, and lanesmith has no use for its lock. */
#include <search.h>
#include <stddef.h>

typedef int CompareFn(const void *a, const void *b);

void eu_search_tree_init(void **root);
void eu_search_tree_fini(void **root, void (*free_key)(void *key));
void *eu_tsearch(const void *key, void **root, CompareFn *compare);
void *eu_tdelete(const void *key, void **root, CompareFn *compare);

void eu_search_tree_init(void **root) {
    *root = NULL;
}

void eu_search_tree_fini(void **root, void (*free_key)(void *key)) {
    tdestroy(*root, free_key);
    *root = NULL;
}

void *eu_tsearch(const void *key, void **root, CompareFn *compare) {
    return tsearch(key, root, compare);
}

void *eu_tdelete(const void *key, void **root, CompareFn *compare) {
    return tdelete(key, root, compare);
}
