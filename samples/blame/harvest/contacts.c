/* Workers that touch fall into step. The contacts follow from their positions, so they are not saved. */
#include <stdlib.h>

#include "samples/blame/harvest/rules.h"

typedef struct Contact {
    struct Contact* next;
    Worker* a;
    Worker* b;
} Contact;

static Contact* contact_list;

static bool touch(const Worker* a, const Worker* b) {
    return is_near(a->at, b->at, 4);
}

static bool is_listed(const Worker* a, const Worker* b) {
    for (const Contact* contact = contact_list; contact; contact = contact->next) { /* ~list-order */
        if (contact->a == a && contact->b == b) return true;                        /* ~list-order */
    }
    return false;
}

static void add_new_contacts(void) {
    for (Worker* a = world.workers; a < world.workers + WORKERS; ++a) {
        for (Worker* b = a + 1; b < world.workers + WORKERS; ++b) {
            if (!touch(a, b) || is_listed(a, b)) continue;
            Contact* contact = allocate(sizeof *contact);
            *contact = (Contact){contact_list, a, b};
            contact_list = contact;
        }
    }
}

static void drop_contacts(bool all) {
    for (Contact** link = &contact_list; *link;) {
        Contact* contact = *link;
        if (all || !touch(contact->a, contact->b)) {
            *link = contact->next;
            free(contact);
        } else {
            link = &contact->next;
        }
    }
}

void rebuild_contacts(void) {
    drop_contacts(true);
    add_new_contacts();
}

void update_contacts(void) {
    drop_contacts(fault != FAULT_LIST_ORDER);
    add_new_contacts();
}

void solve_contacts(void) {
    for (const Contact* contact = contact_list; contact; contact = contact->next) { /* @list-order */
        const int32_t shared = (contact->a->pace + contact->b->pace) / 2;           /* @list-order */
        contact->a->pace = contact->b->pace = shared;                               /* @list-order */
    }
}
