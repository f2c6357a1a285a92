#pragma once

// Folders hold user names, so what is made to be passed around keeps none but those inside the game's source root.

#include <forkpoint/detail/record.hpp>
#include <map>

namespace forkpoint::formats {

/// A site's file as it is if it lies inside the source root; otherwise its name alone.
std::string shareable_source(std::string_view file);
/// The same for a site, which may be null.
detail::SitePtr shareable_site(const detail::SitePtr& site);
/// The same for every site of a step.
void make_sites_shareable(detail::Step& step);

/// Tells the source root among the folders of a source file. Four hex digits: too few to confirm a guess at a user's
/// name. Slashes of either kind, and one at the end, make no difference.
std::string source_root_hash(std::string root);

/// Takes the folders out of free text, such as a warning, a command or what a game printed.
class FolderCutter {
public:
    /// Names a path that the text may hold, even a relative one or one with spaces, and what is to stand for it.
    void replace(const std::string& path, const std::string& name);

    /// Any other path that starts at a root, at a home folder or with `..` becomes `.../NAME`.
    std::string cut(std::string_view text) const;

private:
    /// Descending, so that a path comes before those that it starts with.
    std::map<std::string, std::string, std::greater<>> known_;
};

}  // namespace forkpoint::formats
