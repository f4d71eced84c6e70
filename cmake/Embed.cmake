# The script behind clq_embed.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${BASE} ${file})
  file(READ ${file} contents)
  string(APPEND entries "{\"${name}\", R\"clq_embedded(${contents})clq_embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <map>
#include <string_view>
namespace clq {
const std::map<std::string_view, std::string_view>& ${FUNCTION}() {
static const std::map<std::string_view, std::string_view> files{
${entries}};
return files;
}
}
")
