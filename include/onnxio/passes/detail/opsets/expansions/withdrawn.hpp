#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxio/passes/detail/opsets/body.hpp"

// Experimental operators of the first releases. They have no signatures, and runtimes refuse them from opset
// 10 on.
namespace onnxio::detail::opsets {

inline void expand_scaled_activation(Step& step) {
    const std::string_view op_type = step.node.op_type();
    Body body(step, "X");
    body.with(make_attribute("alpha", step.has("alpha") ? step.real("alpha") : 1.0F));
    body.with(make_attribute("beta", step.real("beta")));
    if (op_type == "Affine") {
        body.add("Y = Mul (X, alpha)  Y = Add (Y, beta)");
    } else if (step.require(step.has("alpha") && step.has("beta"), "it lacks an attribute")) {
        body.add("Y = Mul (X, beta)")
            .add(op_type == "ScaledTanh" ? "Y = Tanh (Y)" : "Y = Softplus (Y)")
            .add("Y = Mul (Y, alpha)");
    }
    body.replace("Y");
}

inline void expand_scaler(Step& step) {
    Body body(step, "X");
    body.add_if(step.has("scale"), "X = Mul (X, scale)");
    if (const std::vector<float> bias = step.reals("bias"); !bias.empty()) {
        body.let("Bias",
                 step.constant(try_make_tensor("", step.type(), {std::ssize(bias), 1, 1}, bias), "bias"));
        body.add("X = Add (X, Bias)");
    }
    body.replace("X");
}

/// `border` is left, top, right and bottom. `scale` is a height and a width, in place of the last two.
inline void expand_crop(Step& step) {
    const Ints border = step.integers("border");
    const Ints size = step.integers("scale");
    if (step.require(border.size() == 4 && (size.empty() || size.size() == 2),
                     "its attributes do not fit it")) {
        Body body(step, "X");
        body.with("starts", Ints{border[1], border[0]}).with("margins", Ints{border[3], border[2]});
        body.add(size.empty() ? "Sizes = Shape <start = 2> (X)  Ends = Sub (Sizes, margins)"
                              : "Ends = Add (starts, scale)");
        body.add(R"(Y = Slice (X, starts, Ends, "[2, 3]"))").replace("Y");
    }
}

inline void expand_dynamic_slice(Step& step) {
    Body(step, "X Starts Ends Axes").add("Y = Slice (X, Starts, Ends, Axes)").replace("Y");
}

inline constexpr Expansion withdrawn_expansions[] = {
    {"Affine ParametricSoftplus ScaledTanh", expand_scaled_activation},
    {"ImageScaler Scale", expand_scaler},
    {"Crop", expand_crop},
    {"DynamicSlice", expand_dynamic_slice},
};

}  // namespace onnxio::detail::opsets
