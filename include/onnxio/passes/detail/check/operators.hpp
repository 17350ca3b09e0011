#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "onnxio/graph/detail/functions.hpp"
#include "onnxio/ops/detail/containers.hpp"
#include "onnxio/passes/detail/check/signature.hpp"

namespace onnxio::detail {

using ValueTypes = std::vector<ops::ValueType>;

/// Finds the signatures for the nodes of a model, or of one of its functions, and checks them.
class OperatorChecker {
public:
    /// What the checkers of one model share.
    struct Shared {
        CheckReport& report;
        const ops::Catalogue& catalogue;
        const FunctionTable& functions;
        /// For each domain, the operators that have had their one warning.
        NameMap<NameTable> mentioned = NameMap<NameTable>();
    };

    explicit OperatorChecker(Shared& shared) noexcept : shared_(shared) {}

    /// `is_binding` says whether a runtime holds the nodes to this version.
    void import_opset(std::string_view domain, std::int64_t version, bool is_binding = true) {
        Import& opset = imports_[canonical_domain(domain)];
        const std::optional<std::int64_t> newest = shared_.catalogue.newest_opset(domain);
        opset.version = newest ? version : 0;
        opset.severity = is_binding && version <= newest ? Severity::error : Severity::warning;
    }

    /// Says whether the domain was imported. From then on it counts as such, and is passed over.
    bool adopt(std::string_view domain) { return !imports_.insert(canonical_domain(domain), {}).second; }

    /// `outputs` comes with the declared types, and leaves with all that is known. `yielded` has the types
    /// of the outputs of each attribute's subgraph.
    void run(const SignatureChecker::Subject& subject, const std::vector<ValueTypes>& yielded,
             ValueTypes& outputs) {
        const NodeProto& node = subject.node;
        const Import& opset = imports_[canonical_domain(node.domain)];
        const bool is_blank = node.op_type.empty() || (node.input.empty() && node.output.empty());
        if (opset.version < 1 || is_blank || shared_.functions.find(node)) {
            return;
        }
        const signatures::History versions = shared_.catalogue.versions(node.domain, node.op_type);
        const ops::Signature* signature = signatures::nearest(versions, opset.version);
        if (signature == nullptr) {
            return report_unknown(subject);
        }
        const bool is_unofficial = signature->is(ops::Trait::unofficial);
        if (is_unofficial && signature->domain.empty() && shared_.mentioned[""].insert(node.op_type).second) {
            shared_.report.misfit(Severity::warning, subject.path, advice::unofficial(*signature, versions));
        }
        if (signature->since > opset.version) {
            return report_too_new(subject, *signature, opset);
        }
        // The reference does not know ONNX Runtime's own operators. That in turn makes an initializer of a
        // Constant's first attribute, and never looks at its signature.
        const bool is_lifted = is_op(node, "Constant") && !node.attribute.empty();
        const SignatureChecker checker(shared_.report, subject, *signature, versions,
                                       is_unofficial || is_lifted ? Severity::warning : opset.severity);
        checker.run();
        const ValueTypes from_subgraphs = subgraph_types(node, yielded, checker);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (!node.output[i].empty()) {
                outputs[i] = checker.check_output(
                    i, i < from_subgraphs.size() ? from_subgraphs[i] : ops::ValueType(), outputs[i]);
            }
        }
    }

private:
    struct Import {
        std::int64_t version = 0;  ///< Zero where the nodes are passed over.
        Severity severity = Severity::warning;
    };

    /// ONNX Runtime's domain has many more operators than the catalogue lists.
    void report_unknown(const SignatureChecker::Subject& subject) {
        constexpr std::size_t most_searches = 100;  // Each compares the name with all others.
        const NodeProto& node = subject.node;
        NameTable& mentioned = shared_.mentioned[canonical_domain(node.domain)];
        if (node.domain != "com.microsoft" && mentioned.insert(node.op_type).second) {
            const bool may_search = mentioned.size() <= most_searches;
            shared_.report.misfit(Severity::warning, subject.path,
                                  advice::unknown_operator(shared_.catalogue, node, may_search));
        }
    }

    /// A plug-in may have had the name before an opset that we know only in part.
    void report_too_new(const SignatureChecker::Subject& subject, const ops::Signature& first,
                        const Import& opset) {
        const bool is_certain = first.since <= shared_.catalogue.newest_opset(first.domain);
        shared_.report.misfit(is_certain ? opset.severity : Severity::warning, subject.path,
                              concat(first.name, " needs opset ", first.since,
                                     first.domain.empty() ? "" : " of domain " + quote(first.domain),
                                     ", but the import is of ", opset.version));
    }

    static ValueTypes yielded_by(const NodeProto& node, const std::vector<ValueTypes>& yielded,
                                 std::string_view name) {
        const AttributeProto* attribute = find_attribute(node, name);
        const auto position = attribute != nullptr
                                  ? static_cast<std::size_t>(attribute - node.attribute.data())
                                  : yielded.size();
        return position < yielded.size() ? yielded[position] : ValueTypes();
    }

    /// The types of the outputs of the operators that pass on those of a subgraph.
    static ValueTypes subgraph_types(const NodeProto& node, const std::vector<ValueTypes>& yielded,
                                     const SignatureChecker& checker) {
        if (yielded.empty() || !is_default_domain(node.domain)) {
            return {};
        }
        if (node.op_type == "If") {
            return merged(yielded_by(node, yielded, "then_branch"), yielded_by(node, yielded, "else_branch"),
                          checker);
        }
        ValueTypes types = yielded_by(node, yielded, "body");
        if (node.op_type == "Loop" && !types.empty()) {
            types.erase(types.begin());  // the condition
        } else if (node.op_type == "SequenceMap") {
            for (ops::ValueType& type : types) {
                type = signatures::wrapped(ops::Container::sequence, type);
            }
        } else if (node.op_type != "Scan") {
            types.clear();
        }
        return types;
    }

    static ValueTypes merged(ValueTypes then, const ValueTypes& otherwise, const SignatureChecker& checker) {
        for (std::size_t i = 0; i < (std::min)(then.size(), otherwise.size()); ++i) {
            if (!then[i].is_known()) {
                then[i] = otherwise[i];
            } else if (otherwise[i].is_known() && then[i] != otherwise[i]) {
                checker.fault(concat("the branches give ", to_string(then[i]), " and ",
                                     to_string(otherwise[i]), " for output ", i));
                then[i] = {};
            }
        }
        return then;
    }

    Shared& shared_;
    NameMap<Import> imports_;
};

}  // namespace onnxio::detail
