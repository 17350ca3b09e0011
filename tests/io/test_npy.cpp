// NumPy's own files are compared in tests/runtime/test_run_command.py.
#include <random>
#include <sstream>

#include "onnxio/npy.hpp"
#include "onnxio/tensor/make_tensor.hpp"
#include "support/support.hpp"

using namespace onnxio;

namespace {

Bytes npy_file(const std::string& dictionary, const std::string& data = "") {
    return Bytes::adopt(
        detail::concat("\x93NUMPY\1", '\0', static_cast<char>(dictionary.size()), '\0', dictionary, data));
}

Bytes npy_array(const std::string& descr, const std::string& shape, const std::string& data = "") {
    return npy_file("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", data);
}

template <class T>
void check_refused(const Result<T>& result, const std::string& part) {
    const std::string message = result ? "no error" : result.error().what();
    CHECK_MESSAGE(message.find(part) != std::string::npos, message << " should say: " << part);
}

std::vector<TensorProto> npy_samples() {
    return {
        make_tensor({}, {}, {1.5}),
        make_tensor({}, {3}, {true, false, true}),
        make_tensor({}, {2, 0}, std::vector<std::int64_t>()),
        make_tensor({}, TensorProto::FLOAT16, {1, 2}, {0.5F, -2.F}),
        make_tensor({}, TensorProto::COMPLEX128, {1}, {3.0}),
        make_tensor({}, {3}, std::vector<std::string>{"", "\xf0\x9f\x90\x8d", std::string("a\0b", 3)}),
        make_tensor({}, {2}, std::vector<std::string>{"\xff", "bytes"}),
    };
}

}  // namespace

TEST_CASE("tensors survive an .npy file") {
    const support::TempFolder folder;
    for (const TensorProto& tensor : npy_samples()) {
        save_npy(tensor, folder / "t.npy");
        CHECK(load_npy(folder / "t.npy") == tensor);
        CHECK(support::read_file(folder / "t.npy") == serialize_npy(tensor));
    }
}

TEST_CASE("an .npy file is read from a stream, or without a mapping") {
    const TensorProto ones = make_tensor({}, {1 << 17}, std::vector<float>(1 << 17, 1));
    const std::string contents = serialize_npy(ones);
    CHECK(load_npy(std::istringstream(contents)) == ones);

    const support::TempFolder folder;
    support::write_file(folder / "t.npy", contents);
    const TensorProto loaded = load_npy(folder / "t.npy", {.map_files = false});
    support::write_file(folder / "t.npy", std::string(contents.size(), 'x'));
    CHECK(loaded == ones);
}

TEST_CASE("plain .npy data is aligned and shared") {
    const Bytes file = Bytes::adopt(serialize_npy(make_tensor({}, {2}, {1.F, 2.F})));
    CHECK(load_npy(file).raw_data.data() == file.data() + 128);
}

TEST_CASE("column-major, big-endian .npy data is put in order") {
    const Bytes file = npy_file(R"({"shape":(2L,3L),"fortran_order":True,"descr":">i2"})",
                                std::string("\0\1\0\4\0\2\0\5\0\3\1\0", 12));
    CHECK(load_npy(file) == make_tensor({}, TensorProto::INT16, {2, 3}, {1, 2, 3, 4, 5, 256}));
}

TEST_CASE("a bad .npy file is refused with its cause") {
    check_refused(try_load_npy("nothing.npy"), "nothing.npy: cannot open");
    check_refused(try_load_npy(Bytes()), "empty");
    check_refused(try_load_npy(Bytes::adopt(std::string("PK\3\4"))), ".npz");
    check_refused(try_load_npy(Bytes::adopt(std::string("\x93NUMPY\4.......", 14))), "version 4");
    check_refused(try_load_npy(npy_file("{'descr': '<f4'}")), "all of");
    check_refused(try_load_npy(npy_array("'|O'", "(1,)")), "pickle");
    check_refused(try_load_npy(npy_array("[('a', '<f4')]", "(1,)")), "structured");
    check_refused(try_load_npy(npy_array("'<M8[s]'", "(1,)")), "'<M8[s]'");
    check_refused(try_load_npy(npy_array("'<f4'", "(-1,)")), "a size");
    check_refused(try_load_npy(npy_array("'<f4'", "(2,)", "1234")),
                  "needs 8 bytes of data, but the file has 4");
    check_refused(try_load_npy(npy_array("'<f4'", "()", "12345")), "but the file has 5");
    check_refused(try_load_npy(npy_array("'<f4'", "(4294967296, 4294967296)")), "too many elements");
    check_refused(try_load_npy(npy_array("'<U0'", "(1000000000000,)")), "max_expansion");
    check_refused(try_load_npy(npy_array("'<U1'", "(1,)", "abcd")), "not Unicode");
}

TEST_CASE("what NumPy cannot hold is refused, and the old file stays") {
    const support::TempFolder folder;
    support::write_file(folder / "t.npy", "old");
    check_refused(try_save_npy(make_tensor("w", TensorProto::BFLOAT16, {1}, {1.F}), folder / "t.npy"),
                  "t.npy: tensor 'w': NumPy has no bfloat16");
    CHECK(support::read_file(folder / "t.npy") == "old");
    check_refused(try_serialize_npy(make_tensor({}, {1}, {std::string(1, '\0')})), "zero bytes");
    check_refused(try_serialize_npy({.dims = {2}, .data_type = TensorProto::FLOAT}), "needs 2 values");
}

TEST_CASE("a damaged .npy file gives an error, or a tensor that can be written") {
    std::mt19937 random(1);
    int loaded = 0;
    for (const TensorProto& tensor : npy_samples()) {
        const std::string whole = serialize_npy(tensor);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            CHECK_FALSE(try_load_npy(Bytes::adopt(whole.substr(0, size))).has_value());
        }
        for (int round = 0; round < 1000; ++round) {
            std::string damaged = whole;
            const char letter = whole[random() % whole.size()];
            damaged[random() % whole.size()] = round % 2 == 0 ? letter : static_cast<char>(random());
            if (const Result<TensorProto> read = try_load_npy(Bytes::copy(damaged))) {
                CHECK(try_load_npy(Bytes::adopt(serialize_npy(*read))).has_value());
                ++loaded;
            }
        }
    }
    CHECK(loaded > 100);
}
