#include "util/suggest.h"
