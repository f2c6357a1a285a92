#pragma once

// The project file, in which a team keeps how its logs are read, compared and drawn. It names no program: a folder that
// someone has sent must not choose what is executed.

#include <filesystem>
#include <map>

#include "inspector/cli/input_options.hpp"

namespace forkpoint::cli {

inline constexpr const char* project_file_name = "forkpoint.json";

/// The values of options, by their names without dashes. A flag that is set has one value, which is empty.
using Project = std::map<std::string, std::vector<std::string>>;

/// The one in the working folder, or in the nearest above it as far as the root of a Git checkout. Empty if none.
std::filesystem::path find_project();
/// Both throw formats::Error, which names the file.
Project read_project(const std::filesystem::path& file);
void write_project(const std::filesystem::path& file, const Project& project);

/// Replaces the scene's settings, or all the others, and leaves the rest of the file as it is.
void keep_in_project(const std::filesystem::path& file, Project changes, bool of_the_scene);

/// Throws formats::Error if the settings are malformed.
analysis::SceneSettings scene_in(const Project& project);

/// Without what is as by default.
Project project_of(const analysis::SceneSettings& scene);
Project project_of(const formats::OpenOptions& reading, const detail::DiffOptions& rules);
/// Stores the values that these options take. Throws formats::Error if one refuses.
void apply_project(const Project& project, const Options& options);
void apply_project(const Project& project, formats::OpenOptions& reading, detail::DiffOptions& rules);

/// Brings a command line and a project file together.
class ProjectChoice {
public:
    /// These options with those that a project may give held back; then --project and --no-project, if there are any.
    Options declare(Options options);
    /// Stores the project's values and then the command line's, and returns them. Throws formats::Error.
    Project settle(const Options& options, bool may_be_new = false);
    /// The file that settle() has read, or that --project names. Empty if there is none.
    const std::filesystem::path& file() const { return file_; }

private:
    Project given_;
    std::string named_;
    bool is_refused_ = false;
    std::filesystem::path file_;
};

}  // namespace forkpoint::cli
