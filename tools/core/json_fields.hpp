// Lists a record's JSON fields once, for both reading and writing.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "model.hpp"

namespace clq {

using Json = nlohmann::json;

// JSON that parses but does not have the expected shape. The message leads with the path to the field.
struct ShapeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <SpelledEnum E>
void to_json(Json& json, E value) {
  json = name_of(value);
}

template <SpelledEnum E>
void from_json(const Json& json, E& value) {
  const auto parsed = parse_enum<E>(json.get_ref<const std::string&>());
  if (!parsed) throw ShapeError("unknown word " + json.dump());
  value = *parsed;
}

template <class Tag>
void to_json(Json& json, const Id<Tag>& id) {
  json = id.text;
}

template <class Tag>
void from_json(const Json& json, Id<Tag>& id) {
  json.get_to(id.text);
}

inline void to_json(Json& json, Version version) { json = version.text(); }

inline void from_json(const Json& json, Version& version) {
  version = parse_version("OpenCL " + json.get<std::string>());
  if (json != version.text()) throw ShapeError("expected a version such as \"3.1\"");
}

class FieldWriter {
 public:
  explicit FieldWriter(Json& json) : json_(json = Json::object()) {}

  template <class T>
  void required(const char* key, const T& value) {
    json_[key] = value;
  }

  template <class T>
  void required(const char* key, const std::optional<T>& value) {
    json_[key] = value ? Json(*value) : Json();
  }

  // Left out when it is empty, false or zero.
  template <class T>
  void optional(const char* key, const T& value) {
    if (!(value == T{})) required(key, value);
  }

 private:
  Json& json_;
};

class FieldReader {
 public:
  explicit FieldReader(const Json& json) : json_(json) {
    if (!json.is_object()) throw ShapeError(std::string("expected an object, found ") + json.type_name());
  }

  template <class T>
  void required(const char* key, T& value) {
    if (!json_.contains(key)) throw ShapeError(std::string(key) + ": is missing");
    optional(key, value);
  }

  template <class T>
  void optional(const char* key, T& value) {
    try {
      if (const auto found = json_.find(key); found != json_.end()) read(*found, value);
    } catch (const Json::exception& error) {
      const std::string message = error.what();
      throw ShapeError(std::string(key) + ":" + message.substr(message.find(']') + 1));
    } catch (const ShapeError& error) {
      throw ShapeError(std::string(key) + ": " + error.what());
    }
  }

 private:
  template <class T>
  static void read(const Json& json, T& value) {
    json.get_to(value);
  }

  template <class T>
  static void read(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) value = json.get<T>();
  }

  const Json& json_;
};

}  // namespace clq

#define CLQ_DECLARE_JSON(Type)                 \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value)  // NOLINT(bugprone-macro-parentheses): names a type

// Followed by a body that calls `field.required` or `field.optional` for each member of `value`.
#define CLQ_DEFINE_JSON(Type)                                                                      \
  static void fields_of_##Type(auto field, auto& value);                                           \
  void to_json(Json& json, const Type& value) { fields_of_##Type(FieldWriter(json), value); }      \
  void from_json(const Json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses): a type */ \
    fields_of_##Type(FieldReader(json), value);                                                    \
  }                                                                                                \
  static void fields_of_##Type(auto field, auto& value)
