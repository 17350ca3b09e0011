#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "onnxio/shapes/dim.hpp"

// What inference asks of a `Dim` beyond its public interface. The bodies are under `algebra/`.
namespace onnxio::detail::algebra {

using shapes::Dim;

/// A symbol that is told from others by a serial number, and is never written to a model.
ONNXIO_API Dim nameless(std::uint32_t serial) noexcept;
ONNXIO_API bool holds_nameless(const Dim& dim) noexcept;

/// How many numbers, symbols and operators it takes to write.
ONNXIO_API std::size_t weight_of(const Dim& dim) noexcept;
/// The greatest magnitude among the numbers in it.
ONNXIO_API std::int64_t largest_number_in(const Dim& dim) noexcept;
/// The names of its symbols, some perhaps more than once.
ONNXIO_API std::vector<String> symbols_in(const Dim& dim);
/// In Python's syntax, with the names as they are.
ONNXIO_API std::string formula_of(const Dim& dim);

/// The same size, for a node that fails unless it is at least `least`. Its symbols take on what follows
/// from that, and pass it to whatever is computed from the result.
ONNXIO_API Dim given_at_least(const Dim& size, const Dim& least);
/// Undoes `given_at_least`, for a size that comes from nodes that may not have run.
ONNXIO_API Dim without_givens(const Dim& size);
/// Whether it is above zero whenever all its symbols are.
ONNXIO_API bool is_positive_with_symbols(const Dim& size);

/// What two sizes broadcast to in every run that succeeds. Different numbers, neither 1, give one of them.
ONNXIO_API Dim broadcast(const Dim& a, const Dim& b);

}  // namespace onnxio::detail::algebra
