#pragma once

#include <QDateTime>

#include "inspector/gui/data/rows.hpp"

namespace forkpoint::gui {

struct SourceExcerpt {
    /// The numbered lines around a site, with the site's own as the focus.
    Rows lines;
    QDateTime modified;
};

/// Throws formats::Error if the file is missing, too short or, by `..`, an absolute path or a link, outside `folder`.
SourceExcerpt read_source_excerpt(const QString& folder, const detail::Site& site);

}  // namespace forkpoint::gui
