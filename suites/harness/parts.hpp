// A probe's body is called once for each part. Code outside these blocks runs every time.
#pragma once

namespace clq {

enum class Part { reference, control, trigger, workaround };

}  // namespace clq

#define REFERENCE if (part == Part::reference)
#define CONTROL if (part == Part::control)
#define TRIGGER if (part == Part::trigger)
#define WORKAROUND if (part == Part::workaround)
