#include "io/models.hpp"
#include "support/deep.hpp"

using namespace io_test;

namespace {

const std::string formats[] = {"protobuf", "textproto", "json", "onnxtxt"};

void check_refused(const std::string& bytes, const std::string& format, std::string_view limit,
                   const Limits& limits = {}) {
    CAPTURE(format);
    check_error(try_load_from_string<ModelProto>(bytes, {.format = format, .limits = limits}),
                format == "protobuf" ? ErrorKind::decode : ErrorKind::parse, {limit});
}

std::string repeat(std::string_view text, std::size_t count) {
    std::string result;
    for (std::size_t i = 0; i < count; ++i) {
        result += text;
    }
    return result;
}

/// A graph, a node, an attribute, a graph and so on, which no struct could hold on a small stack.
std::string nested_protobuf(std::size_t graphs) {
    std::string reversed;
    const auto wrap = [&](char tag) {
        std::string head(1, tag);
        std::size_t size = reversed.size();
        for (; size >= 0x80; size >>= 7U) {
            head += static_cast<char>(size | 0x80U);
        }
        head += static_cast<char>(size);
        reversed.append(head.rbegin(), head.rend());
    };
    for (std::size_t i = 0; i < graphs; ++i) {
        wrap('\x32');  // AttributeProto.g
        wrap('\x2A');  // NodeProto.attribute
        wrap('\x0A');  // GraphProto.node
    }
    wrap('\x3A');  // ModelProto.graph
    return {reversed.rbegin(), reversed.rend()};
}

}  // namespace

TEST_CASE("the deepest models are saved, loaded, copied, compared and freed on a small stack") {
    const TempFolder folder;
    CHECK(support::run_on_small_stack([&] {
        for (const ModelProto& model : {support::nested_ifs(), support::nested_types()}) {
            for (const std::string& format : formats) {
                CAPTURE(format);
                CHECK(try_save(model, folder / "deep", {.format = format, .sync = false}));
                const Result<ModelProto> loaded = try_load<ModelProto>(folder / "deep", {.format = format});
                CHECK(bool(loaded.value_or({}) == model));
                // They are the deepest: one level less does not do.
                check_refused(support::read_file(folder / "deep"), format, "max_depth", {.max_depth = 99});
            }
        }
    }));
}

TEST_CASE("one level more is refused, until the limit is raised") {
    const Limits raised{.max_depth = 101};
    const TypeProto::Tensor scalar{.elem_type = TensorProto::FLOAT, .shape = TensorShapeProto()};
    const GraphProto branch{.node = {{.output = {"z"}, .op_type = "Constant"}}, .name = "innermost"};
    for (const ModelProto& model : {support::nested_ifs(branch), support::nested_types(scalar)}) {
        for (const std::string& format : formats) {
            const std::string bytes = serialize(model, {.format = format, .limits = raised});
            check_refused(bytes, format, "max_depth");
            CHECK(bool(load_model_from_string(bytes, {.format = format, .limits = raised}) == model));
        }
    }
}

TEST_CASE("endless nesting is refused on a small stack") {
    CHECK(support::run_on_small_stack([] {
        constexpr std::size_t count = 20'000;
        check_refused(nested_protobuf(count), "protobuf", "max_depth");
        check_refused("graph {" + repeat("node { attribute { g {", count), "textproto", "max_depth");
        check_refused(R"({"graph": {)" + repeat(R"("node": [{"attribute": [{"g": {)", count), "json",
                      "max_depth");
        check_refused(repeat("g () => () { y = If <b = ", count), "onnxtxt", "max_depth");
        check_refused("g (" + repeat("seq(", count), "onnxtxt", "max_depth");
        // A note goes on from the depth of its element.
        check_refused(repeat("g () => () { y = If <b = ", 32) + "\n#@ graph {" +
                          repeat("node { attribute { g {", 2) + "}}}}}} }\ng () => () {}",
                      "onnxtxt", "max_depth");
    }));
}

TEST_CASE("a file of empty messages is refused once they outgrow the limit on memory") {
    const ModelProto model = support::model_around({.node = std::vector<NodeProto>(2000), .name = "g"});
    const Limits tight{.max_expansion = 2, .base_bytes = 4096};
    for (const std::string& format : formats) {
        const std::string bytes = serialize(model, {.format = format});
        check_refused(bytes, format, "max_expansion", tight);
        CHECK(try_load_from_string<ModelProto>(bytes, {.format = format}));
    }
}
