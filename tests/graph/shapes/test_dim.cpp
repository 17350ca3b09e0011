// The algebra of sizes, against plain integers.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "onnxio/graph.hpp"
#include "onnxio/shapes/detail/algebra/division.hpp"
#include "support/support.hpp"

using namespace onnxio;
using shapes::Dim;

namespace {

using Plain = std::optional<std::int64_t>;  ///< Nothing where a run would fail.

constexpr std::size_t point_count = 12;

/// An expression, and what plain integers give for it at each of some values of the symbols.
struct Sample {
    Dim dim;
    std::vector<Plain> values;
};

enum class Operator { add, subtract, multiply, divide, remainder, minimum, maximum, broadcast, given, count };

std::int64_t floored(std::int64_t a, std::int64_t b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Plain on_integers(Operator op, std::int64_t a, std::int64_t b) {
    switch (op) {
        case Operator::add:
            return a + b;
        case Operator::subtract:
            return a - b;
        case Operator::multiply:
            return a * b;
        case Operator::divide:
            return b != 0 ? Plain(floored(a, b)) : std::nullopt;
        case Operator::remainder:
            return b != 0 ? Plain(a - floored(a, b) * b) : std::nullopt;
        case Operator::minimum:
            return (std::min)(a, b);
        case Operator::maximum:
            return (std::max)(a, b);
        case Operator::broadcast:
            return a >= 0 && b >= 0 && (a == b || a == 1 || b == 1) ? Plain(a == 1 ? b : a) : std::nullopt;
        default:
            return a >= b ? Plain(a) : std::nullopt;
    }
}

Dim on_dims(Operator op, const Dim& a, const Dim& b) {
    switch (op) {
        case Operator::add:
            return a + b;
        case Operator::subtract:
            return detail::algebra::with_halves_merged(a - b);
        case Operator::multiply:
            return a * b;
        case Operator::divide:
            return a / b;
        case Operator::remainder:
            return a % b;
        case Operator::minimum:
            return minimum(a, b);
        case Operator::maximum:
            return maximum(a, b);
        case Operator::broadcast:
            return detail::algebra::broadcast(a, b);
        default:
            return detail::algebra::given_at_least(a, b);
    }
}

Sample combined(Operator op, const Sample& a, const Sample& b) {
    Sample result{on_dims(op, a.dim, b.dim), {}};
    for (std::size_t i = 0; i < point_count; ++i) {
        const Plain value =
            a.values[i] && b.values[i] ? on_integers(op, *a.values[i], *b.values[i]) : Plain();
        result.values.push_back(value > -100'000 && value < 100'000 ? value : Plain());
    }
    return result;
}

}  // namespace

TEST_CASE("random expressions agree with plain integers") {
    const int rounds = std::stoi(support::environment("ONNXIO_TEST_ROUNDS", "10")) * 20;
    std::mt19937 random(1);
    int compared = 0;
    for (int round = 0; round < rounds; ++round) {
        std::vector<Sample> samples;
        std::vector<std::vector<shapes::Binding>> points(point_count);
        for (const char* name : {"a", "b"}) {
            samples.push_back({Dim(name), {}});
            for (std::size_t i = 0; i < point_count; ++i) {
                samples.back().values.emplace_back(random() % (i < point_count / 2 ? 4 : 40));
                points[i].push_back({name, *samples.back().values.back()});
            }
        }
        for (int step = 0; step < 16; ++step) {
            const std::int64_t number = static_cast<std::int64_t>(random() % 9) - 2;
            const Sample constant{number, std::vector<Plain>(point_count, number)};
            const auto op = static_cast<Operator>(random() % static_cast<unsigned>(Operator::count));
            const Sample& a = random() % 8 == 0 ? constant : samples[random() % samples.size()];
            const Sample& b = random() % 2 == 0 ? constant : samples[random() % samples.size()];
            const Sample result = combined(op, a, b);
            const bool is_negative = result.dim.is_negative();
            const bool is_nonnegative = result.dim.is_nonnegative();
            for (std::size_t i = 0; i < point_count && result.dim.is_known(); ++i) {
                const Plain value = result.values[i];
                if (value && (result.dim.evaluate(points[i]) != *value ||
                              (*value < 0 ? is_nonnegative : is_negative))) {
                    FAIL(a.dim.str(), " and ", b.dim.str(), " give ", result.dim.str(), " by operator ",
                         static_cast<int>(op), ", which is not ", *value, " at ", points[i][0].value.str(),
                         ", ", points[i][1].value.str());
                }
                compared += value ? 1 : 0;
            }
            samples.push_back(result);
        }
    }
    CHECK(compared > rounds * 100);
}

TEST_CASE("expressions have a normal form") {
    const Dim n("N");
    const Dim m("M");
    CHECK((n + m) * (n - m) == n * n - m * m);
    CHECK(((n * 4 + 6) / 2).str() == "2*N+3");
    CHECK(n + 3 - n == 3);
    CHECK(n * 6 / (n * 2) == 3);
    CHECK((n + 1) * (n + m) * 64 / ((n + m) * 16) == n * 4 + 4);
    CHECK((n * 2 + 1) / 4 == n / 2);
    CHECK((n * 4 + 1) % 2 == 1);
    CHECK(detail::algebra::with_halves_merged(n / 4 + n / 4 % 2) == (n + 4) / 8 * 2);
    CHECK(minimum(n, m) == minimum(m, n));
    CHECK(maximum(maximum(n - 1, 0) - 1, 0) == maximum(n - 2, 0));
    CHECK(minimum(minimum(n, 5), 3) == minimum(n, 3));

    Dim strided = n;
    for (int layer = 0; layer < 5; ++layer) {
        strided = (strided - 1) / 2 + 1;
    }
    CHECK(strided == divide_up(n, 32));
    CHECK(strided.str() == "(N+31)//32");
    CHECK(minimum(n + (4 - n % 4) % 4, n) == n);
}

TEST_CASE("expressions are written as Python reads them") {
    const Dim n("N");
    const Dim m("M");
    CHECK((4 - n).str() == "4-N");
    CHECK((-(n / 2)).str() == "-(N//2)");
    CHECK((n / 2 * 2 * m).str() == "2*M*(N//2)");
    CHECK((n % 4 + 1).str() == "N%4+1");
    CHECK((-3 / (n + m)).str() == "(-3)//(M+N)");
    CHECK(minimum(64, n).str() == "min(N,64)");
    CHECK(detail::algebra::broadcast(n, m).str() == "max(M,N)*min(M,N,1)");
}

TEST_CASE("a dim is evaluated as far as its symbols are given") {
    const Dim area = Dim("H") / 2 * Dim("W");
    CHECK(area.evaluate({{"H", 7}, {"W", 5}}) == 15);
    CHECK(area.evaluate({{"H", 7}}) == Dim("W") * 3);
    CHECK(area.evaluate({{"H", Dim("W") * 2}}).str() == "W*W");
    CHECK((Dim("N") * 2 + 1).symbol() == "N");
}

TEST_CASE("arithmetic on dimensions is exact or unknown") {
    const Dim n("N");
    constexpr std::int64_t most = (std::numeric_limits<std::int64_t>::max)();
    CHECK(Dim(-7) / 2 == -4);
    CHECK(divide_up(Dim(7), most) == 1);
    CHECK(Dim() * 0 == 0);
    Dim growing = n;
    for (int i = 0; i < 100; ++i) {
        growing = growing * (growing + 1) / 2;
    }
    for (const Dim& unknown : {growing, n / 0, Dim(1) / 0, Dim(most) + 1, Dim(most) * 2, n * most,
                               n / (-most - 1), Dim(-most - 1) / -1, Dim() - Dim(), Dim(~std::uint64_t{0})}) {
        CHECK_FALSE(unknown.is_known());
    }
}
