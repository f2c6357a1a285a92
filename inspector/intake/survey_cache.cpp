#include "inspector/intake/survey_cache.hpp"

#include <istream>
#include <nlohmann/json.hpp>

namespace forkpoint::analysis {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PeerMark, id, name, seat, is_own, start, opening, habits, closing, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, shown, unpacked, archive, number, match_id, round, is_log, bytes, peers,
                                   fills_folder, dump_kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unreadable, file, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, sightings, unreadable, ignored)

void write_survey(std::ostream& out, const std::string& stamp, const Survey& survey) {
    try {
        out << nlohmann::json{stamp, survey}.dump() << '\n';
    } catch (const nlohmann::json::type_error&) {
        // A name that is not UTF-8 would come back as another.
    }
}

nlohmann::json parse_cache_line(const std::string& line) {
    nlohmann::json json = nlohmann::json::parse(line);
    for (std::vector<const nlohmann::json*> open{&json}; !open.empty();) {
        const nlohmann::json& value = *open.back();
        open.pop_back();
        if (value.is_number_float()) return nullptr;
        if (!value.is_structured()) continue;
        for (const nlohmann::json& child : value) open.push_back(&child);
    }
    return json;
}

void read_surveys(std::istream& in, const std::function<void(const std::string&, Survey)>& take) {
    for (std::string line; std::getline(in, line);) {
        try {
            const nlohmann::json json = parse_cache_line(line);
            take(json.at(0).get<std::string>(), json.at(1).get<Survey>());
        } catch (const nlohmann::json::exception&) {
            continue;
        }
    }
}

}  // namespace forkpoint::analysis
