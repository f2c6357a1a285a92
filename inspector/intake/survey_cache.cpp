#include "inspector/intake/survey_cache.hpp"

#include <istream>
#include <nlohmann/json.hpp>

namespace forkpoint::analysis {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PeerMark, id, name, seat, is_own, start, opening, habits, closing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, shown, unpacked, archive, number, match_id, round, is_log, bytes, peers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unreadable, file, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, sightings, unreadable, ignored)

void write_survey(std::ostream& out, const std::string& stamp, const Survey& survey) {
    try {
        out << nlohmann::json{stamp, survey}.dump() << '\n';
    } catch (const nlohmann::json::type_error&) {
        // A name that is not UTF-8 would come back as another.
    }
}

void read_surveys(std::istream& in, const std::function<void(const std::string&, Survey)>& take) {
    for (std::string line; std::getline(in, line);) {
        try {
            const nlohmann::json json = nlohmann::json::parse(line);
            take(json.at(0).get<std::string>(), json.at(1).get<Survey>());
        } catch (const nlohmann::json::exception&) {
            continue;
        }
    }
}

}  // namespace forkpoint::analysis
