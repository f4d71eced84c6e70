#include "values.hpp"
