#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/core/detail/system/unnamed_file.hpp"
#include "onnxio/io/detail/data_origin.hpp"
#include "onnxio/io/detail/staged_file.hpp"

// How a pass computes new weights from old ones without holding a model's worth of either:
//
//     TensorProto folded = transpose(weight);  // in memory, with its values in raw_data
//     folded = derive_tensor(std::move(folded), {&weight});
//
// The result is an ordinary loaded tensor, which any code can read, copy and save. Free your own buffers
// before you compute the next one. The serializer does not include this file.
namespace onnxio::detail {

/// Counts an amount towards a total of the whole process, for as long as some bytes live.
class CountedBytes {
public:
    static Bytes count(const Bytes& bytes, std::atomic<std::size_t>& total, std::size_t amount) {
        return Bytes::borrow(bytes.view(), std::make_shared<const CountedBytes>(bytes, total, amount));
    }

    CountedBytes(Bytes bytes, std::atomic<std::size_t>& total, std::size_t amount) noexcept
        : bytes_(std::move(bytes)), total_(total), amount_(amount) {
        total_ += amount_;
    }
    CountedBytes(const CountedBytes&) = delete;
    CountedBytes& operator=(const CountedBytes&) = delete;
    ~CountedBytes() { total_ -= amount_; }

private:
    Bytes bytes_;
    std::atomic<std::size_t>& total_;
    std::size_t amount_;
};

/// The same values in a mapped file without a name, or absent bytes where the system has no room for one.
inline Bytes park_in_file(std::string_view values) {
    const std::filesystem::path folder = native::folder_for_large_files();
    if (folder.empty()) {
        return {};
    }
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    const std::filesystem::path path =
        folder / concat("onnxio-", now, '-', reinterpret_cast<std::uintptr_t>(values.data()), ".tmp");
    const File file(native::create_unnamed(path));
    if (!file.is_open()) {
        return {};
    }
    const std::size_t size = values.size();
    native::preallocate(file.handle(), size);
    Meter meter;
    const char* start = write_all(file, values, path, meter) ? native::map(file.handle(), size) : nullptr;
    if (start == nullptr) {
        return {};
    }
    const std::shared_ptr<const void> owner(start,
                                            [size](const char* mapped) { native::unmap(mapped, size); });
    return LoadedDataFile::track(Bytes::borrow(std::string_view(start, size), owner), {}, 0, true);
}

/// The first few megabytes of derived values stay in memory, so that small models never touch the disk.
/// Each tensor after those gets a file of its own, which goes when the tensor's last copy does.
inline Bytes hold_derived(const Bytes& values) {
    constexpr std::size_t most_in_memory = std::size_t{16} << 20U;
    constexpr std::size_t smallest_file = std::size_t{16} << 10U;
    constexpr std::size_t most_files = 30'000;  // Linux gives a process about 65,000 mappings
    static std::atomic<std::size_t> in_memory{0};
    static std::atomic<std::size_t> files{0};
    if (values.size() < smallest_file) {
        return values;
    }
    if (in_memory + values.size() > most_in_memory && files < most_files) {
        if (const Bytes parked = park_in_file(values.view()); parked.has_value()) {
            return CountedBytes::count(parked, files, 1);
        }
    }
    return CountedBytes::count(values, in_memory, values.size());
}

/// Takes the mapped values of a tensor out of resident memory; they stay readable. Call it after reading
/// a weight from which you derive nothing, as when you hash or compare it.
inline void release_values(const TensorProto& tensor) {
    const Result<Bytes> values = is_deferred(tensor) ? external_bytes(tensor) : tensor.raw_data;
    if (values && !values->empty()) {
        LoadedDataFile::release(values->view());
    }
}

/// Says that the values of `tensor` were computed from those of `sources`, among which null ones are skipped.
/// Large values leave memory, the sources' pages are released, and what derives from external tensors is
/// external: a save puts it in a data file. It cannot fail; without a temporary folder it uses memory.
inline TensorProto derive_tensor(TensorProto tensor, const std::vector<const TensorProto*>& sources) {
    const bool is_large = tensor.raw_data.size() >= SaveOptions().size_threshold;
    bool belongs_outside = false;
    bool shares_values = false;  // as the result of a Reshape may
    for (const TensorProto* source : sources) {
        if (source != nullptr) {
            belongs_outside =
                belongs_outside || (is_external(*source) && (is_large || source->dims == tensor.dims));
            shares_values = shares_values || source->raw_data.data() == tensor.raw_data.data();
            release_values(*source);
        }
    }
    if (!shares_values) {
        tensor.raw_data = hold_derived(tensor.raw_data);
    }
    if (belongs_outside && !tensor.raw_data.empty()) {
        tensor.data_location = TensorProto::EXTERNAL;
        tensor.external_data = {{.key = derived_key}};
    }
    return tensor;
}

}  // namespace onnxio::detail
