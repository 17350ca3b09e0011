#pragma once

#include <filesystem>
#include <iterator>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "onnxio/onnxio.hpp"
#include "onnxio/runtime/detail/engine.hpp"
#include "onnxio/runtime/detail/loading.hpp"
#include "onnxio/runtime/detail/shown_type.hpp"

namespace onnxio::runtime {

/// A model that ONNX Runtime is ready to run. It needs nothing of what it was made from.
/// Copies share the session, and any number of threads may run it at once.
class Session {
public:
    explicit Session(ModelProto model, const SessionOptions& options = {})
        : Session(try_create(std::move(model), options).value()) {}

    /// From a path, `Bytes` or a `std::istream`, in any format. The template parameter keeps apart
    /// the files of a program that can read JSON and those that cannot.
    template <class Codecs = detail::AllCodecs>
    explicit Session(const detail::Source& source, const SessionOptions& options = {})
        : Session(try_create<Codecs>(source, options).value()) {}

    static Result<Session> try_create(ModelProto model, const SessionOptions& options = {}) {
        if (const Result<void> whole = detail::ort::complete_model(model, options.load); !whole) {
            return detail::ort::load_failure(whole.error(), "the ModelProto");
        }
        return start(std::move(model), {}, options);
    }

    template <class Codecs = detail::AllCodecs>
    static Result<Session> try_create(const detail::Source& source, const SessionOptions& options = {}) {
        LoadOptions load = options.load;
        load.load_external_data = true;  // ONNX Runtime must get no reference that loading has not checked.
        Result<ModelProto> model = detail::load_with<Codecs, ModelProto>(source, load);
        const Result<void> whole = model ? detail::ort::complete_model(*model, load) : model.error();
        if (!whole) {
            return source.named(detail::ort::load_failure(whole.error(), detail::ort::origin_of(source)));
        }
        std::filesystem::path folder = detail::ort::data_folder_of(source, load);
        if (!folder.empty()) {
            folder = detail::ort::leave_on_disk(model->graph.edit(), folder);
        }
        Result<Session> session = start(*std::move(model), folder, options);
        return session ? session : source.named(session.error());
    }

    /// The inputs that have no initializer. Those that have one may be given too.
    const std::vector<ValueInfoProto>& inputs() const noexcept { return engine_->signature().required(); }

    /// What a run returns, in order, with the types that the model declares.
    const std::vector<ValueInfoProto>& fetches() const noexcept { return engine_->fetches(); }

    /// Under their whole names, in the order asked.
    const std::vector<Provider>& providers() const noexcept { return engine_->providers(); }

    /// Each tensor is for the input of its name or, if it has none, of its position in `inputs()`.
    /// Returns a named tensor for each fetch.
    std::vector<TensorProto> run(std::vector<TensorProto> tensors) const {
        return try_run(std::move(tensors)).value();
    }

    Result<std::vector<TensorProto>> try_run(std::vector<TensorProto> tensors) const {
        Result<std::vector<Value>> values = try_run_values(
            {std::make_move_iterator(tensors.begin()), std::make_move_iterator(tensors.end())});
        if (!values) {
            return values.error();
        }
        std::vector<TensorProto> results;
        for (Value& value : *values) {
            if (!std::holds_alternative<TensorProto>(value)) {
                return Error(ErrorKind::invalid_argument,
                             detail::concat("result ", detail::quote(name_of(value)), " is ",
                                            to_string(detail::ort::shown_type(value)),
                                            ", not a tensor; call run_values"));
            }
            results.push_back(std::get<TensorProto>(std::move(value)));
        }
        return results;
    }

    /// `run` for a model that takes or gives sequences, maps or optionals. An optional input may also be
    /// given as the value that it holds, or be left out.
    std::vector<Value> run_values(const std::vector<Value>& values) const {
        return try_run_values(values).value();
    }

    Result<std::vector<Value>> try_run_values(const std::vector<Value>& values) const {
        return engine_->run(values);
    }

private:
    Session() = default;

    static Result<Session> start(ModelProto model, const std::filesystem::path& data_folder,
                                 const SessionOptions& options) {
        const auto engine = std::make_shared<detail::ort::Engine>();
        if (const Result<void> started = engine->start(std::move(model), data_folder, options); !started) {
            return started.error();
        }
        Session session;
        session.engine_ = engine;
        return session;
    }

    std::shared_ptr<const detail::ort::Engine> engine_;
};

}  // namespace onnxio::runtime
