#include <atomic>
#include <sstream>
#include <thread>

#include "models.hpp"

using namespace models;
using runtime::Fetches;
using runtime::Provider;
using runtime::Session;

namespace {

/// sum = x + y, and twice = sum + sum, which is the output.
ModelProto adder() {
    Builder builder;
    const String x = builder.input("x", TensorProto::FLOAT, {"N", 2});
    const String y = builder.input("y", TensorProto::FLOAT, {"N", 2});
    const String sum = builder.op("Add", {x, y});
    builder.output("sum", sum, TensorProto::FLOAT, {"N", 2});
    builder.output("twice", builder.op("Add", {sum, sum}), TensorProto::FLOAT, {"N", 2});
    ModelProto model = builder.build();
    std::vector<ValueInfoProto>& outputs = model.graph.edit().output;
    outputs.erase(outputs.begin());
    return model;
}

TensorProto row(const char* name, float first, float second) {
    return make_tensor(name, {1, 2}, {first, second});
}

std::vector<TensorProto> run(const Session& session) {
    return session.run({row("x", 1, 2), row("y", 10, 20)});
}

void check_adds(const Session& session) {
    const std::vector<TensorProto> results = run(session);
    REQUIRE(results.size() == 1);
    CHECK(results[0] == row("twice", 22, 44));
}

}  // namespace

TEST_CASE("a session is made from a struct, bytes, a stream, or a file in any format") {
    const ModelProto model = adder();
    check_adds(Session(model));
    check_adds(Session(Bytes::adopt(serialize(model))));
    check_adds(
        Session(std::istringstream(serialize(model, {.format = "json"})), {.load = {.format = "json"}}));
    const support::TempFolder folder;
    for (const char* name : {"m.onnx", "m.json", "m.textproto", "m.onnxtxt"}) {
        save_model(model, folder / name);
        check_adds(Session(folder / name));
    }
}

TEST_CASE("what is no model is reported before any bad option") {
    const runtime::SessionOptions bad{.providers = {"none"}, .fetches = {}};
    const Result<Session> missing = Session::try_create("nothing", bad);
    check_error(missing, "nothing: no model could be loaded from this path: cannot open");
    CHECK(missing.error().kind() == ErrorKind::io);

    const Result<Session> garbage = Session::try_create(Bytes::copy(std::string("\x3a\x7f?")), bad);
    check_error(garbage, "no model could be loaded from a buffer of 3 bytes");
    CHECK(garbage.error().kind() == ErrorKind::decode);

    check_error(Session::try_create(Bytes(), bad), "a buffer of 0 bytes: it has no graph");
    check_error(Session::try_create(ModelProto{}, bad), "no model could be loaded from the ModelProto");
    CHECK_THROWS_AS(Session("nothing"), IoError);
}

TEST_CASE("ONNX Runtime's errors arrive with their text") {
    ModelProto model = adder();
    model.graph.edit().node[0].op_type = "Summon";
    const Result<Session> session = Session::try_create(model);
    check_error(session, "Summon");
    CHECK(session.error().kind() == ErrorKind::runtime);

    const auto rows = [](const char* name, int count) {
        return make_tensor(name, {count, 2}, Floats(static_cast<std::size_t>(2 * count)));
    };
    check_error(Session(adder()).try_run({rows("x", 2), rows("y", 3)}), "broadcast");
}

TEST_CASE("providers") {
    const std::vector<Provider> cpu{"CPUExecutionProvider"};
    CHECK(Session(adder()).providers() == cpu);
    for (const char* name : {"cpu", "CPU", "CPUExecutionProvider"}) {
        CHECK(Session(adder(), {.providers = {name}}).providers() == cpu);
    }

    const Session tuned(adder(), {.providers = {{"cpu", {{"use_arena", "0"}}}}});
    CHECK(tuned.providers() == std::vector{Provider("CPUExecutionProvider", {{"use_arena", "0"}})});
    check_adds(tuned);

    const auto after_a_valid_one = Session::try_create(adder(), {.providers = {"cpu", "abacus"}});
    check_error(after_a_valid_one, "'abacus' matches no provider; the available providers are ");
    check_error(after_a_valid_one, "CPUExecutionProvider");
    check_error(Session::try_create(adder(), {.providers = {""}}), "matches no provider");
    check_error(Session::try_create(adder(), {.providers = {"cpu", "CPU"}}), "listed twice");
}

TEST_CASE("names are matched among several providers, and keep their order") {
    const std::vector<std::string> all{"TensorrtExecutionProvider", "CUDAExecutionProvider",
                                       "CPUExecutionProvider", "CPUExecutionProviderPlus"};
    using detail::ort::resolve_providers;
    const std::vector<Provider> expected{{all[1], {{"device_id", "1"}}}, all[2], all[0]};
    CHECK(*resolve_providers({{"cuda", {{"device_id", "1"}}}, all[2], "tensorrt"}, all) == expected);
    check_error(resolve_providers({"cpu"}, all),
                "several providers (CPUExecutionProvider, CPUExecutionProviderPlus)");
}

TEST_CASE("fetches") {
    const std::vector<TensorProto> sum_first{row("sum", 11, 22), row("twice", 22, 44)};
    CHECK(run(Session(adder(), {.fetches = Fetches::all()})) == sum_first);
    CHECK(run(Session(adder(), {.fetches = {"sum", "twice"}})) == sum_first);
    CHECK(run(Session(adder(), {.fetches = {"sum", "x", "sum"}})) ==
          std::vector{sum_first[0], row("x", 1, 2), sum_first[0]});
    CHECK(to_string(*Session(adder()).fetches().at(0).type) == "float[N,2]");

    check_error(Session::try_create(adder(), {.fetches = {}}), "at least one value must be fetched");
    check_error(Session::try_create(adder(), {.fetches = std::vector<std::string>()}), "at least one value");
    check_error(Session::try_create(adder(), {.fetches = {"twise"}}), "did you mean 'twice'?");
}

TEST_CASE("an input that is missing or does not fit is named, with what was expected") {
    const Session session(adder());
    const TensorProto x = row("x", 1, 2);
    check_error(session.try_run({x}), "input 'y' is missing; it must be float[N,2]");
    check_error(session.try_run({x, make_tensor("y", {1, 2}, {1, 2})}),
                "'y' must be float[N,2], not int32[1,2]");
    check_error(session.try_run({x, make_tensor("y", {2}, {1.F, 2.F})}),
                "'y' must be float[N,2], not float[2]");
    check_error(session.try_run({x, make_tensor("y", {1, 1}, {1.F})}),
                "'y' must be float[N,2], not float[1,1]");
    check_error(session.try_run({x, x}), "input 'x' is given twice");
    check_error(session.try_run({x, row("Y", 1, 2)}), "the model has no input 'Y'; did you mean 'y'?");
    check_error(session.try_run({x, row("", 1, 2), row("", 1, 2)}), "the model takes 2 inputs");
    check_error(session.try_run({x, {.dims = {1, 2}, .data_type = TensorProto::FLOAT, .name = "y"}}),
                "input 'y': tensor 'y': float[1,2] needs 2 values");
}

TEST_CASE("unnamed inputs go by position, and an initializer is a default") {
    ModelProto model = adder();
    CHECK(Session(model).run({row("", 1, 2), row("", 0, 0)}).at(0) == row("twice", 2, 4));

    model.graph.edit().initializer = {row("y", 1, 1)};
    const Session session(model);
    CHECK(session.inputs().size() == 1);
    CHECK(session.run({row("x", 1, 2)}).at(0) == row("twice", 4, 6));
    check_adds(session);
}

TEST_CASE("several threads run one session") {
    const Session session(adder(), {.threads = 2});
    std::atomic<int> right = 0;
    std::vector<std::thread> threads;
    for (const float base : {1.F, 2.F, 3.F, 4.F}) {
        threads.emplace_back([&, base] {
            for (int i = 0; i < 200; ++i) {
                const auto step = static_cast<float>(i);
                const auto results = session.run({row("x", base, step), row("y", base, 0)});
                right += results.at(0) == row("twice", 4 * base, 2 * step) ? 1 : 0;
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(right == 800);
}

TEST_CASE("two models are compared on the same inputs") {
    ModelProto spoilt = adder();
    spoilt.graph.edit().node[0].op_type = "Sub";
    const runtime::Comparer comparer(adder(), spoilt, {.timed_runs = 2});
    CHECK(comparer.run({row("", 1, 2), row("", 0, 0)}).agrees());

    const runtime::Comparison found = comparer.run({row("y", 0, 1), row("x", 1, 2)});
    CHECK_FALSE(found.agrees());
    CHECK(found.outputs.at(0).max_absolute_error == 4);
    CHECK(found.first_difference.value_or(runtime::FirstDifference()).value.name == "sum");
    CHECK(found.timing_b.runs == 2);

    check_error(comparer.try_run({row("x", 1, 2)}), "model A: input 'y' is missing");
    check_error(runtime::try_compare(adder(), ModelProto(), {}), "model B: no model could be loaded");
    check_error(runtime::try_compare(adder(), adder(), {}, {.atol = -1}), "not negative");
}

TEST_CASE("the log gets ONNX Runtime's messages from the level chosen") {
    ModelProto model = adder();
    model.graph.edit().initializer = {row("spare", 0, 0)};
    const auto messages_at = [&](LogLevel chosen) {
        std::vector<std::string> messages;
        const auto record = [&](LogLevel level, std::string_view message) {
            CHECK(level >= chosen);
            messages.emplace_back(message);
        };
        check_adds(Session(model, {.log = Log(record, chosen)}));
        return messages;
    };
    CHECK(messages_at(LogLevel::error).empty());
    const std::vector<std::string> warnings = messages_at(LogLevel::warning);
    CHECK(detail::join(warnings, "\n").find("'spare'") != std::string::npos);
    CHECK(messages_at(LogLevel::info).size() > warnings.size());
}
