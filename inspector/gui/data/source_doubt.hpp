#pragma once

#include "inspector/gui/data/source_excerpt.hpp"

namespace forkpoint::gui {

struct Document;

/// Why the excerpt may show another line than the one that ran, or empty. The site is looked up among the records of
/// the tick that made `frame`, and of the guilty tick. Blocks.
QString source_doubt(const Document& document, Frame frame, const detail::Site& site, const SourceExcerpt& excerpt);

}  // namespace forkpoint::gui
