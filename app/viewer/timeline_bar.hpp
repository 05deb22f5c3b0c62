#pragma once

#include "session.hpp"
#include "widgets.hpp"

namespace weft::viewer {

/// Space plays and pauses, and the arrows step.
void takeTimelineKeys(Session& session);

/// Along the bottom of the area, if anything depends on the time.
void drawTimelineBar(Session& session, const Area& area);

}  // namespace weft::viewer
