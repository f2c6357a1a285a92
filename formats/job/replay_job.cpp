#include "formats/job/replay_job.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/base/path_text.hpp"
#include "formats/base/replace_file.hpp"

namespace forkpoint::formats {
namespace {

constexpr const char* job_format = "forkpoint-replay-job";
constexpr std::uint32_t job_version = 1;

std::filesystem::path status_file_of(std::filesystem::path job_file) {
    return job_file += ".status";
}

/// Takes the members out of a job one by one, so that whatever is left over is known to be unknown.
class JobMembers {
public:
    explicit JobMembers(const std::filesystem::path& file) : file_(file) {
        std::ifstream in(file, std::ios::binary);
        std::error_code ignored;
        if (!in || std::filesystem::is_directory(file, ignored)) refuse(Code::not_found, "cannot open the job file");
        try {
            members_ = nlohmann::json::parse(in);
        } catch (const nlohmann::json::exception& error) {
            refuse(Code::damaged, fmt::format("a job file is JSON, and this is not: {}", error.what()));
        }
    }

    [[noreturn]] void refuse(Code code, const std::string& why) const {
        throw Error(code, fmt::format("{}: {}", path_text(file_), why));
    }

    template <class T>
    std::optional<T> take(const char* name) {
        const auto found = members_.find(name);
        if (found == members_.end()) return {};
        std::optional<T> value;
        if (!found->is_null()) convert(name, *found, value.emplace());
        members_.erase(found);
        return value;
    }

    /// Leaves the value as it is if the job lacks the member.
    template <class T>
    void take_into(const char* name, T& value) {
        if (std::optional<T> given = take<T>(name)) value = std::move(*given);
    }
    template <class T>
    void take_into(const char* name, std::optional<T>& value) {
        value = take<T>(name);
    }

    std::filesystem::path take_path(const char* name) {
        const auto path = take<std::filesystem::path>(name);
        if (!path) refuse(Code::invalid_argument, fmt::format("the job needs \"{}\"", name));
        return *path;
    }

    /// An experiment that quietly left out part of its job would give a wrong verdict.
    void refuse_the_rest() const {
        if (members_.empty()) return;
        refuse(Code::unsupported, fmt::format("this game does not know the job's \"{}\"; check the spelling, or "
                                              "rebuild the game with a later Forkpoint",
                                              members_.begin().key()));
    }

private:
    void expect(bool fits, const char* name, const char* what) const {
        if (!fits) refuse(Code::invalid_argument, fmt::format("\"{}\" takes {}", name, what));
    }
    void convert(const char* name, const nlohmann::json& json, bool& value) const {
        expect(json.is_boolean(), name, "true or false");
        value = json.get<bool>();
    }
    void convert(const char* name, const nlohmann::json& json, std::string& value) const {
        expect(json.is_string(), name, "text");
        value = json.get<std::string>();
    }
    void convert(const char* name, const nlohmann::json& json, std::filesystem::path& value) const {
        expect(json.is_string(), name, "paths, as text");
        value = file_.parent_path() / path_from_text(json.get<std::string>());
    }
    void convert(const char* name, const nlohmann::json& json, ReplayMode& value) const {
        std::string text;
        convert(name, json, text);
        const std::optional<ReplayMode> mode = mode_named(text);
        if (!mode) {
            refuse(Code::unsupported,
                   fmt::format("there is no mode \"{}\"; use straight, guessed, as-played, cold or rechecked", text));
        }
        value = *mode;
    }
    template <std::integral T>
    void convert(const char* name, const nlohmann::json& json, T& value) const {
        expect(json.is_number_unsigned() && std::in_range<T>(json.get<std::uint64_t>()), name, "whole numbers from 0");
        value = json.get<T>();
    }
    template <class T>
    void convert(const char* name, const nlohmann::json& json, std::vector<T>& values) const {
        expect(json.is_array(), name, "a list");
        for (const nlohmann::json& element : json) convert(name, element, values.emplace_back());
    }

    std::filesystem::path file_;
    nlohmann::json members_;
};

nlohmann::json job_value(ReplayMode mode) {
    return mode_name(mode);
}

template <class T>
nlohmann::json job_value(const T& value) {
    return value;
}

template <class T>
nlohmann::json job_value(const std::optional<T>& value) {
    return value.value();
}

}  // namespace

void require_same_game(const Setup& track, const Setup& program) {
    if (track.game.empty() || program.game == track.game) return;
    throw Error(Code::refused,
                fmt::format(R"(this is another game, "{}"; name the program of "{}")", program.game, track.game));
}

std::string track_key(const detail::TrackInfo& info) {
    return fmt::format("{:016x}", info.id);
}

ReplayJob read_replay_job(const std::filesystem::path& file) {
    JobMembers members(file);
    if (members.take<std::string>("format") != job_format) {
        members.refuse(Code::unsupported, fmt::format(R"(not a replay job: "format" must be "{}")", job_format));
    }
    if (const auto version = members.take<std::uint32_t>("version").value_or(0); version != job_version) {
        members.refuse(Code::unsupported, fmt::format("the job has version {}, and this game reads version {}; "
                                                      "rebuild the game with the tool's Forkpoint",
                                                      version, job_version));
    }
    ReplayJob job;
    job.recording = members.take_path("recording");
    job.track = members.take<std::string>("track").value_or("");
    job.lenders = members.take<decltype(job.lenders)>("lenders").value_or(job.lenders);
    job.output = members.take_path("output");
    job.overwrite = members.take<bool>("overwrite").value_or(false);
    for (const VariationMember& member : variation_members()) {
        if (member.from_outside) continue;
        std::visit([&](auto field) { members.take_into(member.name, job.variation.*field); }, member.field);
    }
    if (const auto range = members.take<std::vector<Frame>>("detail")) {
        if (range->size() != 2) members.refuse(Code::invalid_argument, "\"detail\" takes [first, last]");
        job.detail = FrameRange{range->front(), range->back()};
    }
    members.take_into("states_at", job.states_at);
    members.take_into("layout", job.layout);
    members.refuse_the_rest();
    return job;
}

void write_replay_job(const std::filesystem::path& file, const ReplayJob& job) {
    nlohmann::json json{
        {"format", job_format}, {"version", job_version},          {"recording", path_text(job.recording)},
        {"track", job.track},   {"output", path_text(job.output)}, {"overwrite", job.overwrite}};
    for (const std::filesystem::path& lender : job.lenders) json["lenders"].push_back(path_text(lender));
    if (job.detail) json["detail"] = {job.detail->first, job.detail->last};
    // Only those that are set, since a game refuses a member that came after its time.
    if (!job.states_at.empty()) json["states_at"] = job.states_at;
    if (!job.layout.empty()) json["layout"] = job.layout;
    for (const VariationMember& member : variation_members()) {
        if (member.from_outside || !member.is_set(job.variation)) continue;
        json[member.name] = std::visit([&](auto field) { return job_value(job.variation.*field); }, member.field);
    }
    std::ofstream out(file, std::ios::binary);
    try {
        out << json.dump(2) << std::endl;
    } catch (const nlohmann::json::type_error&) {
        throw Error(Code::invalid_argument, "a recording's path is not UTF-8, so no job can name it; rename the file");
    }
    if (!out) throw Error(Code::io, path_text(file) + ": cannot write the job; check the free space there");
}

std::optional<ReplayStatus> read_replay_status(const std::filesystem::path& job_file) {
    std::ifstream in(status_file_of(job_file), std::ios::binary);
    if (!in) return {};
    try {
        const nlohmann::json json = nlohmann::json::parse(in);
        for (const char* name : {"frame", "until", "code"}) {
            if (!json.at(name).is_number_integer()) return {};
        }
        return ReplayStatus{json.at("finished").get<bool>(), json.at("frame").get<Frame>(),
                            json.at("until").get<Frame>(),
                            Status(json.at("code").get<Code>(), json.at("message").get<std::string>())};
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

void write_replay_status(const std::filesystem::path& job_file, const ReplayStatus& status) {
    const nlohmann::json json{{"finished", status.finished},
                              {"frame", status.frame},
                              {"until", status.until},
                              {"code", status.result.code()},
                              {"message", status.result.message()}};
    // The tool reads it while the game runs, so it must never be half written.
    const std::filesystem::path draft = status_file_of(job_file) += ".part";
    std::ofstream(draft, std::ios::binary)
        << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    (void)replace_file(draft, status_file_of(job_file));
}

}  // namespace forkpoint::formats
