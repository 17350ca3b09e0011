#pragma once

// The bodies of the passes that `edit.hpp` adds to `graph.hpp`.
