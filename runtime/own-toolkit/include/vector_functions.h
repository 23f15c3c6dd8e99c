// Programs include this by name; its contents are in vector_types.h.
#pragma once

#include <vector_types.h>
