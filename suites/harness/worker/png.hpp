#pragma once

#include <string>
#include <vector>

namespace clq {

// `rgb` holds three bytes a pixel, row by row.
std::string base64_png(int width, int height, const std::vector<unsigned char>& rgb);

}  // namespace clq
