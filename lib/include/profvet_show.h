#include "profvet.h"
