// Makes FlatBuffers by hand, for the tests and the fuzzer of the ORT format.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxio/core/detail/bits.hpp"

namespace support {

/// An offset leads only forward, so each object is put in front of those that it refers to.
class FlatBuilder {
public:
    struct Object {
        std::size_t from_end;
    };
    /// By position in the schema. A number takes 8 bytes, so it can be read at any width.
    using Fields = std::map<std::size_t, std::variant<int, Object>>;

    Object text(std::string_view bytes) { return prepend(little(bytes.size(), 4) + std::string(bytes)); }

    Object integers(const std::vector<std::uint64_t>& values) {
        std::string bytes = little(values.size(), 4);
        for (const std::uint64_t value : values) {
            bytes += little(value, 8);
        }
        return prepend(bytes);
    }

    Object list(const std::vector<Object>& objects) {
        std::string bytes = little(objects.size(), 4);
        for (const Object object : objects) {
            bytes += little(bytes_.size() + 4 + 4 * objects.size() - bytes.size() - object.from_end, 4);
        }
        return prepend(bytes);
    }

    Object names(const std::vector<std::string_view>& texts) {
        std::vector<Object> objects;
        for (const std::string_view name : texts) {
            objects.push_back(text(name));
        }
        return list(objects);
    }

    Object table(const Fields& fields) {
        const std::size_t size = 4 + 8 * fields.size();
        const std::size_t places_size = 4 + 2 * (fields.empty() ? 0 : fields.rbegin()->first + 1);
        std::string places = little(places_size, 2) + little(size, 2) + std::string(places_size - 4, '\0');
        std::string bytes = little(places_size, 4);
        for (const auto& [position, value] : fields) {
            places.replace(4 + 2 * position, 2, little(bytes.size(), 2));
            const Object* object = std::get_if<Object>(&value);
            bytes += little(object != nullptr ? bytes_.size() + size - bytes.size() - object->from_end
                                              : static_cast<std::uint64_t>(std::get<int>(value)),
                            8);
        }
        const Object made = prepend(bytes);
        prepend(places);
        return made;
    }

    /// An ORT file whose model has this graph.
    std::string ort_file(Object graph, int ir_version = 8, std::string_view version = "6") {
        const Object opsets = list({table({{0, text("")}, {1, 17}})});
        const Object root =
            table({{0, text(version)}, {1, table({{0, ir_version}, {1, opsets}, {7, graph}})}});
        return little(8 + bytes_.size() - root.from_end, 4) + "ORTM" + bytes_;
    }

private:
    static std::string little(std::uint64_t value, std::size_t width) {
        std::string bytes(width, '\0');
        onnxio::detail::store_low_bytes(bytes.data(), value, width);
        return bytes;
    }

    Object prepend(const std::string& bytes) {
        bytes_.insert(0, bytes);
        return {bytes_.size()};
    }

    std::string bytes_;
};

/// A graph with most that the format has. Its first node reads what the second makes, but only in a subgraph.
inline FlatBuilder::Object sample_ort_graph(FlatBuilder& make, int node_type = 0) {
    const auto shape =
        make.table({{0, make.list({make.table({{0, make.table({{0, 2}, {2, make.text("N")}})}}),
                                   make.table({{0, make.table({{0, 1}, {1, 2}})}})})}});
    const auto matrix = make.table({{1, 1}, {2, make.table({{0, 3}, {1, shape}})}});
    const auto map = make.table({{1, 3}, {2, make.table({{0, 7}, {1, matrix}})}});
    const auto maps = make.table({{1, 2}, {2, make.table({{0, map}})}});
    const auto value = [&](const char* name, FlatBuilder::Object type) {
        return make.table({{0, make.text(name)}, {2, type}});
    };
    const auto tensor = [&](const char* name, int type, std::uint64_t count, std::string_view raw) {
        return make.table(
            {{0, make.text(name)}, {2, make.integers({count})}, {3, type}, {4, make.text(raw)}});
    };
    const auto branch = make.table({{1, make.list({value("sum", matrix)})}, {6, make.names({"sum"})}});
    const auto choose =
        make.table({{0, make.text("choose")},
                    {5, make.text("If")},
                    {6, node_type},
                    {8, make.names({"yes"})},
                    {9, make.names({"y"})},
                    {10, make.list({make.table({{0, make.text("then_branch")}, {2, 5}, {7, branch}}),
                                    make.table({{0, make.text("zero")}, {2, 2}})})},
                    {12, make.names({"sum"})}});
    const auto add =
        make.table({{5, make.text("Add")}, {8, make.names({"x", "w"})}, {9, make.names({"sum"})}});
    const auto words = make.table({{0, make.text("words")}, {3, 8}, {5, make.names({"hello"})}});
    const auto sparse =
        make.table({{0, tensor("s", 3, 1, "\x09")}, {1, tensor("", 3, 1, "\2")}, {2, make.integers({3})}});
    return make.table({{0, make.list({tensor("w", 3, 2, "\x07\x08"), words})},
                       {1, make.list({value("gone", matrix), value("sum", matrix), value("y", matrix),
                                      value("x", matrix), value("maps", maps), value("w", matrix)})},
                       {2, make.list({choose, add})},
                       {5, make.names({"x", "maps", "w"})},
                       {6, make.names({"y"})},
                       {7, make.list({sparse})}});
}

}  // namespace support
