#pragma once

#include "inspector/gui/data/rows.hpp"

namespace forkpoint::gui {

struct Document;

struct SourceView {
    /// The numbered lines around a site, with the site's own as the focus.
    Rows lines;
    /// Why they may not be the lines that ran, or empty.
    QString doubt;
    /// Absolute.
    QString file;
};

/// Each of `remarks` goes below its line. The site is held against the records of the tick that made `frame`, and of
/// the guilty tick. Blocks, and throws as analysis::read_source_excerpt() does.
SourceView view_source(const Document& document, Frame frame, const QString& folder, const detail::Site& site,
                       const std::vector<Cell>& remarks);

}  // namespace forkpoint::gui
