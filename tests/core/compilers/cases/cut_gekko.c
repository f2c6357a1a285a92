/* A model of the events that GekkoNet gives when a peer is lost. recipe.inc is the manual's code. */

#include "cut_link.h"

enum { GekkoAdvanceEvent, GekkoSaveEvent, GekkoLoadEvent };
enum { GekkoPlayerDisconnected, GekkoDesyncDetected };

typedef struct GekkoGameEvent {
    int type;
    struct {
        struct {
            unsigned char inputs[PLAYERS];
        } adv;
        struct {
            unsigned *checksum, *state_len;
            void* state;
        } save, load;
    } data;
} GekkoGameEvent;

typedef struct GekkoSessionEvent {
    int type;
    struct {
        struct {
            int handle, frame;
        } disconnected, desynced;
    } data;
} GekkoSessionEvent;

typedef struct GekkoSession {
    int frame;
    World saves[END + 1];
    unsigned checksum, state_len;
    GekkoGameEvent events[4 * WINDOW], *event_list[4 * WINDOW];
    GekkoSessionEvent news, *news_list;
    int event_count, news_count;
} GekkoSession;

static void disconnect(GekkoSession* session, int handle) {
    session->news = (GekkoSessionEvent){GekkoPlayerDisconnected, {.disconnected = {handle}}};
    session->news_count = 1;
    given_up = handle < PLAYERS;
}

static void add_event(GekkoSession* session, int type) {
    GekkoGameEvent* event = &session->events[session->event_count];
    session->event_list[session->event_count++] = event;
    event->type = type;
    event->data.save.state = event->data.load.state = &session->saves[session->frame];
    event->data.save.checksum = &session->checksum;
    event->data.save.state_len = &session->state_len;
    if (type == GekkoAdvanceEvent) inputs_of(session->frame++, event->data.adv.inputs);
}

static GekkoGameEvent** gekko_update_session(GekkoSession* session, int* count) {
    const int next = session->frame + 1;
    /* What a poll between two updates has found is forgotten here. */
    session->event_count = session->news_count = 0;
    if (session->frame == 0) add_event(session, GekkoSaveEvent);
    if (session->frame == CUT / 2) disconnect(session, SPECTATOR);
    if (session->frame == CUT + WINDOW) {
        if (!given_up) disconnect(session, other_player());
        session->frame = CUT;
        add_event(session, GekkoLoadEvent);
    }
    while (session->frame < next) {
        add_event(session, GekkoAdvanceEvent);
        add_event(session, GekkoSaveEvent);
    }
    *count = session->event_count;
    return session->event_list;
}

static GekkoSessionEvent** gekko_session_events(GekkoSession* session, int* count) {
    *count = session->news_count;
    session->news_list = &session->news;
    return &session->news_list;
}

#include "recipe.inc"

/* With a third argument the loss is noticed between two updates, as by gekko_network_poll. */
int main(int argc, char** argv) {
    static GekkoSession session;
    if (argc < 3) return 2;
    start_recording(argv);
    while (session.frame < END) {
        if (argc > 3 && session.frame == CUT + WINDOW) disconnect(&session, other_player());
        update(&session, true);
    }
    stop_recording();
    return 0;
}
