#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxio/passes/detail/float16/node_sites.hpp"
#include "onnxio/passes/float16.hpp"

// Finds the sites and the float constants of a graph and its subgraphs.
namespace onnxio::detail::half {

class SiteFinder {
public:
    SiteFinder(Plan& plan, const Float16Options& options)
        : plan_(plan),
          operators_(options.keep_operators.begin(), options.keep_operators.end()),
          names_(options.keep_nodes.begin(), options.keep_nodes.end()) {}

    void add_block(const ir::Block& block, bool is_all_kept) {
        for (ir::Value* value : block.initializers()) {
            add_constant(*value, asks_for(names_, value->name()) || is_all_kept);
        }
        for (ir::Node* node : block.nodes()) {
            add_node(*node, asks_for(*node) || is_all_kept);
        }
        plan_.nodes.push_back(&block.exit());
    }

    /// Whether a name or an operator from the options has been seen.
    bool has_found(std::string_view name) const { return found_.contains(name); }

private:
    using Names = std::set<std::string_view>;

    bool asks_for(const Names& names, std::string_view name) {
        const auto found = names.find(name);
        if (found != names.end()) {
            found_.insert(*found);
        }
        return found != names.end();
    }

    bool asks_for(const ir::Node& node) {
        bool is_asked = asks_for(operators_, node.op_type());
        is_asked = (!node.proto().name.empty() && asks_for(names_, node.proto().name)) || is_asked;
        for (const ir::Value* output : node.outputs()) {
            is_asked = (output != nullptr && asks_for(names_, output->name())) || is_asked;
        }
        return is_asked;
    }

    void add_constant(ir::Value& value, bool is_kept) {
        if (value.constant() != nullptr && value.constant()->data_type == TensorProto::FLOAT) {
            plan_.constants.push_back(&value);
            plan_[value].is_exact = plan_[value].is_exact || is_kept;
        }
    }

    void add_node(ir::Node& node, bool is_kept) {
        plan_.nodes.push_back(&node);
        if (node.is("Constant") && node.output() != nullptr) {
            add_constant(*node.output(), is_kept);
        }
        for (ir::Value* input : is_kept ? node.inputs() : std::vector<ir::Value*>()) {
            if (input != nullptr && input->constant() != nullptr) {
                plan_[*input].is_exact = true;
            }
        }
        if (node.blocks().empty()) {
            return add_node_site(plan_, node, is_kept);
        }
        const std::vector<Site> passages = is_kept ? std::vector<Site>() : passages_of(node);
        add_passages(passages, true);
        for (const ir::Block* block : node.blocks()) {
            add_block(*block, is_kept);
        }
        add_passages(passages, false);
    }

    /// Adds those that bring floats into a subgraph, or those that only take floats out.
    void add_passages(const std::vector<Site>& passages, bool inwards) {
        for (Site site : passages) {
            std::erase(site.outputs, nullptr);
            const bool leads_in = !site.inputs.front().node->is_exit();
            const auto reads_float = [](const ir::Use& use) { return is_float(use.node->input(use.index)); };
            if (leads_in == inwards && std::all_of(site.inputs.begin(), site.inputs.end(), reads_float)) {
                const bool is_carried = leads_in && site.inputs.size() > 1;
                site.is_passage = true;
                site.follows = !is_carried;
                // A single number that a loop carries is likely to count or to add up.
                site.least = is_carried && is_single(value_of(site.inputs[0])) ? Range::count : site.least;
                plan_.add(std::move(site));
            }
        }
    }

    static bool is_single(const ir::Value& value) {
        const shapes::Shape& shape = value.shape();
        return shape.rank() == 0 || (shape.rank() == 1 && shape[0] == shapes::Dim(1));
    }

    /// None for an operator that is not known here, or a node whose counts are wrong: its subgraphs keep
    /// their float inputs and outputs.
    static std::vector<Site> passages_of(ir::Node& node) {
        const ir::Block* body = node.subgraph("body");
        if (node.is("Loop") && body != nullptr && node.inputs().size() >= 2) {
            return body_passages(node, *body, 2, 1, node.inputs().size() - 2);
        }
        if (node.is("Scan") && body != nullptr && node.opset() >= 9) {
            const auto scanned = node.view().try_get<std::int64_t>("num_scan_inputs").value_or(-1);
            const bool fits = scanned >= 0 && std::cmp_less_equal(scanned, node.inputs().size());
            return fits ? body_passages(node, *body, 0, 0,
                                        node.inputs().size() - static_cast<std::size_t>(scanned))
                        : std::vector<Site>();
        }
        std::vector<Site> passages;
        for (std::size_t i = 0; node.is("If") && i < node.outputs().size(); ++i) {
            Site& site = passages.emplace_back(Site{.node = &node, .outputs = {node.output(i)}});
            for (const ir::Block* branch : node.blocks()) {
                site.inputs.push_back({&branch->exit(), i});
            }
        }
        return passages;
    }

    /// The `carried` values start at `first_input` among the inputs of the node and of its body, and at
    /// `first_output` among the body's outputs. Those after them are scanned.
    static std::vector<Site> body_passages(ir::Node& node, const ir::Block& body, std::size_t first_input,
                                           std::size_t first_output, std::size_t carried) {
        const std::vector<ir::Value*> inside = body.inputs();
        std::vector<Site> passages;
        if (inside.size() != node.inputs().size() || body.outputs().size() < first_output + carried) {
            return passages;
        }
        for (std::size_t i = first_input; i < inside.size(); ++i) {
            passages.push_back({.node = &node, .inputs = {{&node, i}}, .outputs = {inside[i]}});
        }
        for (std::size_t i = 0; first_output + i < body.outputs().size(); ++i) {
            Site& site = i < carried ? passages[i] : passages.emplace_back(Site{.node = &node});
            site.inputs.push_back({&body.exit(), first_output + i});
            site.outputs.push_back(node.output(i));
        }
        return passages;
    }

    Plan& plan_;
    Names operators_;
    Names names_;
    Names found_;
};

}  // namespace onnxio::detail::half
