// onnxio inspect --stats: what each weight holds.
#include <cstdio>
#include <optional>
#include <utility>

#include "console.hpp"
#include "format.hpp"
#include "inspect.hpp"

namespace onnxio::cli {
namespace {

std::string number_text(const std::optional<double>& number) {
    if (!number) {
        return "-";
    }
    char text[32];
    std::snprintf(text, sizeof text, "%.4g", *number);
    return text;
}

void write_number(JsonWriter& json, std::string_view key, const std::optional<double>& number) {
    if (number) {
        json.field(key, *number);
    } else {
        json.key(key).null();
    }
}

}  // namespace

std::vector<WeightStatistics> read_statistics(const Arguments& arguments, const ModelProto& model) {
    ProgressBar bar("Reading weights", arguments.log);
    Result<std::vector<WeightStatistics>> weights = try_weight_statistics(model, bar.callback());
    if (!weights) {
        detail::raise(weights.error().in_file(arguments.value("IN")));
    }
    return *std::move(weights);
}

void print_statistics(const std::vector<WeightStatistics>& weights) {
    if (weights.empty()) {
        return;
    }
    std::vector<Align> columns(8, Align::right);
    columns[0] = columns[1] = Align::left;
    TextTable table(columns);
    table.add({"Name", "Type", "Minimum", "Maximum", "Mean", "Zeros", "NaNs", "Infinities"});
    std::size_t not_finite = 0;
    for (const WeightStatistics& weight : weights) {
        table.add({weight.name, to_string(weight.type), number_text(weight.minimum),
                   number_text(weight.maximum), number_text(weight.mean), grouped(weight.zeros),
                   grouped(weight.nans), grouped(weight.infinities)});
        not_finite += weight.nans + weight.infinities != 0 ? 1U : 0U;
    }
    table.print_section("Weights");
    print(detail::concat("  Weights with a NaN or an infinity: ", not_finite, " of ", weights.size(), '\n'));
}

void write_statistics(JsonWriter& json, const std::vector<WeightStatistics>& weights) {
    json.begin_array();
    for (const WeightStatistics& weight : weights) {
        json.begin_object().field("name", weight.name).field("type", to_string(weight.type));
        json.field("elements", weight.elements);
        write_number(json, "minimum", weight.minimum);
        write_number(json, "maximum", weight.maximum);
        write_number(json, "mean", weight.mean);
        json.field("zeros", weight.zeros)
            .field("nans", weight.nans)
            .field("infinities", weight.infinities)
            .end();
    }
    json.end();
}

}  // namespace onnxio::cli
