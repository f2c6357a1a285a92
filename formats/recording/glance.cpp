#include "formats/recording/glance.hpp"

#include "formats/base/path_text.hpp"
#include "formats/recording/file.hpp"

namespace forkpoint::formats {

std::optional<Glance> glance_at(const std::filesystem::path& path) {
    std::optional<Glance> glance;
    try {
        recording::File file(path, path_text(path));
        file.verify();
        file.database().run(
            "SELECT game, peer, EXISTS (SELECT 1 FROM notes WHERE kind = 'alarm') FROM tracks WHERE id = 1 AND origin "
            "= "
            "'own'",
            {}, [&](recording::Row& row) {
                recording::Cells cells(row);
                glance = Glance{cells.text(), cells.text(), cells.flag()};
                return false;
            });
    } catch (const Error&) {
        return {};
    }
    return glance;
}

}  // namespace forkpoint::formats
