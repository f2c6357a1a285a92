// The loop of a replay, for a game that hands over its callbacks.

#include <cstdio>
#include <map>

#include "recorder/hooks/c_struct.hpp"

namespace forkpoint::detail {
namespace {

class GameLoop {
public:
    GameLoop(forkpoint_recorder* replay, const forkpoint_game& game) : replay_(replay), game_(game) {}

    void play(const forkpoint_options* given) {
        if (!game_.advance) return refuse("its forkpoint_game has no `advance`");
        if (game_.start) game_.start(replay_);
        forkpoint_options options = forkpoint_make_options();
        if (const Status read = given ? read_struct(given, given->struct_size, "options", options) : Status(); !read)
            return refuse(read.message());
        options.struct_size = sizeof options;
        if (game_.state_size == 0) game_.state_size = options.state_size;
        if (!game_.observe && (game_.state ? game_.state_size == 0 : game_.state_size != 0 || !options.layout))
            return refuse("its forkpoint_game needs `state` with `state_size`, or else `observe`");
        if (!game_.adopt && !loads_states()) options.loadable = 0;
        forkpoint_replay_begin(replay_, &options);
        while (const forkpoint_step* step = forkpoint_replay_next(replay_)) take(*step);
    }

private:
    using Buffer = std::vector<std::max_align_t>;

    void refuse(const std::string& reason) { forkpoint_replay_refuse(replay_, reason.c_str()); }
    bool loads_states() const { return game_.load && game_.save_size == 0 && game_.state_size != 0; }

    /// As aligned as any struct that holds vector registers.
    static void* place_in(Buffer& buffer, std::size_t size) {
        constexpr std::size_t alignment = 64;
        buffer.resize((size + alignment) / sizeof(std::max_align_t) + 1);
        void* place = buffer.data();
        std::size_t room = buffer.size() * sizeof(std::max_align_t);
        return std::align(alignment, size, place, room);
    }

    void take(const forkpoint_step& step) {
        if (step.action == FORKPOINT_STEP_ADVANCE) return advance(*step.tick);
        if (step.action == FORKPOINT_STEP_ADOPT) return adopt(step);
        if (step.action == FORKPOINT_STEP_OBSERVE)
            return game_.observe ? game_.observe(replay_)
                                 : void(forkpoint_observe(replay_, game_.state, game_.state_size));
        const std::size_t size = game_.save_size != 0 ? game_.save_size : game_.state_size;
        if (!game_.save || !game_.load || size == 0)
            return refuse("to roll back, its forkpoint_game needs `save`, `load`, and `state_size` or `save_size`");
        void* buffer = place_in(slots_[step.slot], size);
        step.action == FORKPOINT_STEP_SAVE ? game_.save(buffer) : game_.load(buffer);
    }

    void advance(const forkpoint_tick& tick) {
        if (game_.players != 0 && tick.players != game_.players)
            return refuse(fmt::format("the recording has {} players, and this game {}", tick.players, game_.players));
        for (const std::size_t size : std::span(tick.input_sizes, tick.players)) {
            if (game_.input_size != 0 && size != game_.input_size)
                return refuse(fmt::format("a recorded input has {} bytes, and this game's {}", size, game_.input_size));
        }
        game_.advance(&tick);
    }

    void adopt(const forkpoint_step& step) {
        if (!game_.adopt && !loads_states())
            return refuse("to load a recorded state, its forkpoint_game needs `adopt`");
        if (!game_.adopt && step.state_size != game_.state_size) {
            return refuse(
                fmt::format("the recorded state has {} bytes, and this game's {}", step.state_size, game_.state_size));
        }
        Buffer buffer;
        const void* state = std::memcpy(place_in(buffer, step.state_size + 1), step.state, step.state_size);
        game_.adopt ? game_.adopt(state, step.state_size) : game_.load(state);
    }

    forkpoint_recorder* replay_;
    forkpoint_game game_;
    std::map<std::uint32_t, Buffer> slots_;
};

}  // namespace
}  // namespace forkpoint::detail

int forkpoint_replay_game(int argc, char* const* argv, const forkpoint_options* options, const forkpoint_game* game,
                          size_t game_size) {
    forkpoint_recorder* replay = forkpoint_replay_open(argc, argv);
    if (!replay) return -1;
    try {
        forkpoint_game known{};
        const forkpoint::Status read =
            game ? forkpoint::detail::read_struct(game, game_size, "game", known) : forkpoint::Status();
        if (!read) forkpoint_replay_refuse(replay, read.message().c_str());
        if (forkpoint_status(replay) == FORKPOINT_OK) forkpoint::detail::GameLoop(replay, known).play(options);
    } catch (const std::exception& error) {
        forkpoint_replay_refuse(replay, error.what());
    }
    if (forkpoint_close(&replay) == FORKPOINT_OK) return 0;
    std::fprintf(stderr, "%s\n", forkpoint_last_error());
    return 2;
}
